use super::*;
use crate::nearest_in_planes;

#[test]
fn up_to_three_planes_are_active() {
    let planes = [(V::x(), 1.0), (V::y(), 2.0), (V::z(), 3.0), (V::x(), 1.0), (-V::x(), -9.0)];
    for target in [v(5.0, 5.0, 5.0), v(0.0, 5.0, 5.0), v(0.0, 0.0, 5.0), V::zeros()] {
        close_vector(nearest_in_planes(target, &planes).unwrap(), target.sup(&v(1.0, 2.0, 3.0)));
    }
    assert_eq!(nearest_in_planes(V::x(), &[]), Some(V::x()));
}

#[test]
fn a_thin_wedge_pushes_far_along_itself() {
    let (sin, cos) = 1e-4_f64.sin_cos();
    let planes = [(v(cos, sin, 0.0), sin), (v(-cos, sin, 0.0), sin)];
    close_vector(nearest_in_planes(V::z(), &planes).unwrap(), v(0.0, 1.0, 1.0));
}

#[test]
fn opposed_planes_leave_a_sheet_or_nothing() {
    let n = v(1.0, 2.0, 3.0).normalize();
    close_vector(nearest_in_planes(V::zeros(), &[(n, 1.0), (-n, -1.0)]).unwrap(), n);
    assert_eq!(nearest_in_planes(V::zeros(), &[(n, 1.0), (-n, -0.999)]), None);
}
