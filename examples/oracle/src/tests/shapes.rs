use super::*;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{ColliderBuilder as B, IVector, Pose, Rotation, SharedShape};

/// Checks a ball, and a capsule lying across the normal, at `distance` from a surface point.
#[track_caller]
fn surface(shape: B, point: V, normal: V) {
    let (level, normal, distance) = (level([shape]), normal.normalize(), 0.375);
    let centre = point + normal * distance;
    let across = normal.cross(&v(0.3, 0.5, 0.7));
    for probe in [ball(centre, 0.25), capsule(centre - across * 0.1, centre + across * 0.3, 0.25)] {
        let nearest = level.within(probe, 0.2)[0];
        close(nearest.gap, distance - 0.25);
        close_vector(nearest.normal, normal);
    }
    close_vector(level.within(ball(centre, 0.0), 1.0)[0].point, point);
}

/// The same for a sharp shape and for its twin that is rounded by 0.5.
#[track_caller]
fn sharp_and_round(sharp: &B, round: &B, point: V, normal: V) {
    surface(sharp.clone(), point, normal);
    surface(round.clone(), point + normal.normalize() * 0.5, normal);
}

#[test]
fn balls_capsules_and_lines() {
    surface(B::ball(5.0), v(3.0, 4.0, 0.0), v(3.0, 4.0, 0.0));
    surface(B::capsule_x(1.0, 0.5), v(0.5, 0.5, 0.0), V::y());
    surface(B::capsule_x(1.0, 0.5), v(1.3, 0.4, 0.0), v(3.0, 4.0, 0.0));
    let points = vec![f(0.0, 0.0, 0.0), f(2.0, 0.0, 0.0), f(2.0, 2.0, 0.0)];
    surface(B::segment(points[0], points[1]), V::x(), v(0.0, 1.0, 1.0));
    surface(B::polyline(points, None), v(2.0, 1.0, 0.0), V::z());
}

#[test]
fn cuboids_and_their_hulls() {
    let corners = box_corners(f(1.0, 2.0, 3.0));
    for (sharp, round) in [
        (B::cuboid(1.0, 2.0, 3.0), B::round_cuboid(1.0, 2.0, 3.0, 0.5)),
        (B::convex_hull(&corners).unwrap(), B::round_convex_hull(&corners, 0.5).unwrap()),
    ] {
        sharp_and_round(&sharp, &round, v(0.5, 2.0, 1.0), V::y());
        sharp_and_round(&sharp, &round, v(-1.0, 2.0, 1.0), v(-1.0, 2.0, 0.0));
        sharp_and_round(&sharp, &round, v(1.0, -2.0, 3.0), v(1.0, -2.0, 1.0));
    }
}

#[test]
fn cylinders() {
    let (sharp, round) = (B::cylinder(1.0, 5.0), B::round_cylinder(1.0, 5.0, 0.5));
    sharp_and_round(&sharp, &round, V::y(), V::y());
    sharp_and_round(&sharp, &round, v(3.0, 0.5, 4.0), v(3.0, 0.0, 4.0));
    sharp_and_round(&sharp, &round, v(3.0, -1.0, 4.0), v(3.0, -2.0, 4.0));
}

#[test]
fn cones() {
    let (sharp, round) = (B::cone(2.0, 3.0), B::round_cone(2.0, 3.0, 0.5));
    sharp_and_round(&sharp, &round, v(0.0, 2.0, 0.0), V::y());
    sharp_and_round(&sharp, &round, v(0.0, 0.0, 1.5), v(0.0, 3.0, 4.0));
    sharp_and_round(&sharp, &round, v(3.0, -2.0, 0.0), v(1.0, -1.0, 0.0));
    sharp_and_round(&sharp, &round, v(1.0, -2.0, 1.0), -V::y());
}

#[test]
fn half_spaces() {
    let floor = B::new(SharedShape::halfspace(Vector::Y)).translation(f(0.0, 2.0, 0.0));
    surface(floor, v(5000.0, 2.0, -70.0), V::y());
}

#[test]
fn triangles_have_two_sides() {
    let [a, b, c] = [f(0.0, 0.0, 0.0), f(4.0, 0.0, 0.0), f(0.0, 0.0, 4.0)];
    let (sharp, round) = (B::triangle(a, b, c), B::round_triangle(a, b, c, 0.5));
    sharp_and_round(&sharp, &round, v(1.0, 0.0, 1.0), V::y());
    sharp_and_round(&sharp, &round, v(1.0, 0.0, 1.0), -V::y());
    sharp_and_round(&sharp, &round, v(2.0, 0.0, 2.0), v(1.0, 1.0, 1.0));
    sharp_and_round(&sharp, &round, v(4.0, 0.0, 0.0), V::x());
}

#[test]
fn meshes_may_be_degenerate_huge_or_far() {
    let line = vec![f(0.0, 0.0, 0.0), f(1.0, 0.0, 0.0), f(2.0, 0.0, 0.0)];
    let mesh = B::trimesh(line, vec![[0, 1, 2], [0, 0, 1], [2, 2, 2]]).unwrap();
    surface(mesh, v(1.5, 0.0, 0.0), V::y());
    let slope = vec![f(0.0, 0.0, 0.0), f(8000.0, 6000.0, 0.0), f(0.0, 0.0, 8000.0)];
    let mesh = B::trimesh(slope, vec![[0, 1, 2]]).unwrap().translation(f(5000.0, 0.0, 0.0));
    surface(mesh, v(5400.0, 300.0, 900.0), v(-3.0, 4.0, 0.0));
}

#[test]
fn heightfields() {
    let ramp = B::heightfield(Array2::new(2, 2, vec![0.0, 0.0, 1.0, 1.0]), f(4.0, 3.0, 4.0));
    surface(ramp.clone(), v(0.0, 1.5, 1.0), v(-3.0, 4.0, 0.0));
    surface(ramp, v(0.0, 1.5, -1.0), v(3.0, -4.0, 0.0));
}

#[test]
fn voxels() {
    let cells = [IVector::new(0, 0, 0), IVector::new(7, 7, 7), IVector::new(-9, 0, 0)];
    let voxels = B::voxels(f(1.0, 2.0, 0.5), &cells);
    surface(voxels.clone(), v(8.0, 16.0, 4.0), v(1.0, 1.0, 1.0));
    surface(voxels.clone(), v(-9.0, 1.0, 0.25), -V::x());
    assert_eq!(level([voxels]).within(ball(V::zeros(), 0.0), f64::INFINITY).len(), 3);
}

#[test]
fn compounds_compose_poses() {
    // A third of a turn that takes x to y, y to z and z to x, and is exact in `f32`.
    let turn = Rotation::from_xyzw(0.5, 0.5, 0.5, 0.5);
    let child = (Pose::from_parts(f(10.0, 0.0, 0.0), turn), SharedShape::cuboid(1.0, 2.0, 3.0));
    let compound = B::compound(vec![child]).position(Pose::from_parts(f(0.0, 0.0, 5.0), turn));
    surface(compound, v(2.0, 13.0, 6.0), v(1.0, 1.0, 1.0));
}

#[test]
fn hulls_keep_shallow_ridges() {
    let mut points = box_corners(Vector::ONE);
    let rise = 1.0 / 256.0;
    points.extend([f(0.0, 1.0 + rise, -1.0), f(0.0, 1.0 + rise, 1.0)]);
    let rise = f64::from(rise);
    surface(B::convex_hull(&points).unwrap(), v(0.5, 1.0 + rise / 2.0, 0.0), v(rise, 1.0, 0.0));
}

#[test]
fn flat_hulls_end_at_their_rim() {
    let square = [v(0.0, 0.0, 0.0), v(1.0, 0.0, 0.0), v(1.0, 0.0, 1.0), v(0.0, 0.0, 1.0)];
    let hull = crate::hull::Hull::new(&square);
    close_vector(hull.offset(v(3.0, 0.0, 0.5)), v(2.0, 0.0, 0.0));
    close_vector(hull.offset(v(0.25, -1.0, 0.5)), -V::y());
}

#[test]
fn an_axis_that_meets_the_core_has_no_normal() {
    let corners = box_corners(Vector::ONE);
    for (shape, rounding) in [
        (B::round_cuboid(1.0, 1.0, 1.0, 0.5), 0.5),
        (B::ball(1.0), 1.0),
        (B::cylinder(1.0, 1.0), 0.0),
        (B::cone(1.0, 1.0), 0.0),
        (B::convex_hull(&corners).unwrap(), 0.0),
        (B::triangle(f(-1.0, 0.0, -1.0), f(1.0, 0.0, -1.0), f(0.0, 0.0, 1.0)), 0.0),
        (B::new(SharedShape::halfspace(Vector::Y)), 0.0),
    ] {
        let through = capsule(v(0.3, 3.0, 0.0), v(-0.7, -7.0, 0.0), 0.25);
        let nearest = level([shape]).within(through, 0.0)[0];
        assert_eq!((nearest.gap, nearest.normal), (-0.25 - rounding, V::zeros()));
    }
}
