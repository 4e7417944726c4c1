use super::*;
use rapier3d::prelude::ColliderBuilder as B;

#[test]
fn a_standing_capsule_starts_at_its_feet() {
    let standing = Capsule::standing(V::x(), V::z(), 2.0, 0.25).shifted(V::y());
    assert_eq!((standing.a, standing.b), (v(1.0, 1.0, 0.25), v(1.0, 1.0, 1.75)));
}

#[test]
fn within_sorts_and_names_the_colliders() {
    let mut set = ColliderSet::new();
    let handles = [4.0, -2.0, 9.0].map(|x| set.insert(B::ball(1.0).translation(f(x, 0.0, 0.0))));
    let found = Geometry::new(set.iter()).within(ball(V::zeros(), 0.5), 2.5);
    let found: Vec<_> = found.iter().map(|n| (n.collider, n.gap)).collect();
    assert_eq!(found, [(handles[1], 0.5), (handles[0], 2.5)]);
}

#[test]
fn sensors_and_disabled_colliders_are_left_out() {
    let level = level([B::ball(1.0).sensor(true), B::ball(1.0).enabled(false)]);
    assert_eq!(level.gap(ball(V::zeros(), 1.0), 3.0), 3.0);
}

#[test]
fn gap_is_capped_by_any_margin() {
    let level = level([B::cuboid(1.0, 1.0, 1.0)]);
    close(level.gap(ball(v(4.0, 5.0, 0.0), 0.5), f64::INFINITY), 4.5);
    close(level.gap(ball(v(4.0, 5.0, 0.0), 0.5), 4.0), 4.0);
    close(level.gap(ball(v(1.25, 0.0, 0.0), 0.5), -0.125), -0.25);
}

#[test]
fn least_gap_along_finds_the_middle_and_the_ends() {
    let level = level([B::cylinder(0.25, 1.0)]);
    let start = Capsule::standing(v(-7.0, -1.0, 2.0), V::y(), 3.0, 0.5);
    close(level.least_gap_along(start, v(100.0, 0.0, 0.0), 9.0), 0.5);
    close(level.least_gap_along(start, v(100.0, 0.0, 0.0), 0.25), 0.25);
    close(level.least_gap_along(start, v(5.5, 0.0, 0.0), 9.0), 1.0);
    close(level.least_gap_along(start, -V::x(), 9.0), 53.0_f64.sqrt() - 1.5);
}

#[test]
fn a_point_cannot_tunnel_through_a_triangle() {
    let level = level([B::triangle(f(0.0, -1.0, -1.0), f(0.0, -1.0, 1.0), f(0.0, 1.0, 0.0))]);
    let (point, by) = (ball(v(-300.0, 0.0, 0.0), 0.0), v(1000.0, 0.0, 0.0));
    assert_eq!(level.least_gap_along(point, by, 1.0), 0.0);
    close(level.first_hit(point, by, 0.0).unwrap(), 0.3);
}

#[test]
fn first_hit_is_the_earliest() {
    let level = level([20.0, 10.0, 30.0].map(|x| B::ball(4.0).translation(f(x, 0.0, 0.0))));
    let start = Capsule::standing(v(0.0, -1.0, 3.0), V::y(), 2.0, 0.75);
    close(level.first_hit(start, v(40.0, 0.0, 0.0), 0.25).unwrap(), 6.0 / 40.0);
    assert_eq!(level.first_hit(start, v(5.9, 0.0, 0.0), 0.25), None);
    assert_eq!(level.first_hit(start, v(40.0, 0.0, 0.0), -2.0), None);
    assert_eq!(level.first_hit(start, V::zeros(), 0.25), None);
    assert_eq!(level.first_hit(start, -V::x(), 6.0), Some(0.0));
}

#[test]
#[should_panic(expected = "not finite")]
fn a_lost_capsule_is_not_reported_as_clear() {
    level([B::ball(1.0)]).gap(ball(V::repeat(f64::NAN), 0.5), 1.0);
}
