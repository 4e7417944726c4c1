//! The nearest point in an intersection of half-spaces.

use crate::V;
use nalgebra::Matrix3;

/// Unit normals that span less area or volume than this are taken as dependent.
const DEPENDENT: f64 = 1e-12;

/// The point nearest to `target` with `normal · x >= offset` for every `(normal, offset)`, or
/// `None` if there is no such point.
///
/// Normals are unit. To allow for rounding, a plane may be missed by 1e-10 plus 1e-14 of the
/// point's distance from the origin.
pub fn nearest_in_planes(target: V, planes: &[(V, f64)]) -> Option<V> {
    // The answer is the projection of the target onto at most three of the planes, so try them all.
    let mut candidates = vec![target];
    for (i, &first) in planes.iter().enumerate() {
        let (normal, offset) = first;
        candidates.push(target + normal * ((offset - normal.dot(&target)) / normal.norm_squared()));
        for (j, &second) in planes.iter().enumerate().skip(i + 1) {
            if let Some(line) = normal.cross(&second.0).try_normalize(DEPENDENT) {
                candidates.extend(corner([first, second, (line, line.dot(&target))]));
            }
            candidates
                .extend(planes[j + 1..].iter().filter_map(|&third| corner([first, second, third])));
        }
    }
    candidates
        .into_iter()
        .filter(|x| {
            let slack = 1e-10 + 1e-14 * x.norm();
            planes.iter().all(|(normal, offset)| normal.dot(x) >= offset - slack)
        })
        .min_by(|a, b| (a - target).norm().total_cmp(&(b - target).norm()))
}

fn corner(planes: [(V, f64); 3]) -> Option<V> {
    // Unlike an inverse, pivoting lands on all three planes even when they are nearly parallel.
    let lu = Matrix3::from_rows(&planes.map(|(normal, _)| normal.transpose())).lu();
    if lu.determinant().abs() < DEPENDENT {
        return None;
    }
    lu.solve(&V::from(planes.map(|(_, offset)| offset)))
}
