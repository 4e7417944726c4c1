//! The scenes of Box3D's mover tests. Its movers lie on their side, so up is turned to match. The
//! plane solver's cases are in the library's own tests.

use crate::harness::*;
use surefoot::Touch;

/// What a capsule from `centre - half` to `centre + half` touches.
fn touches(level: Level, centre: Vector, half: Vector, radius: Real) -> Vec<Touch> {
    let config = MoverConfig::default()
        .with_radius(radius)
        .with_height(2.0 * (half.length() + radius))
        .with_up(half);
    let feet = centre - half - half.normalize() * radius;
    let touches = Mover::new(config)
        .unwrap()
        .touches_at(&Stage::ready(&level).world.query_pipeline(), feet)
        .unwrap();
    assert!(touches.iter().all(|touch| touch.normal.is_normalized()));
    touches
}

#[track_caller]
fn only(touches: &[Touch], depth: Real, tolerance: Real) -> Vector {
    assert_eq!(touches.len(), 1);
    assert_near(-touches[0].gap, depth, tolerance);
    touches[0].normal
}

fn one(collider: ColliderBuilder) -> Level {
    Level::default().with(collider)
}

#[test]
fn sphere_separated_touching_and_deep_overlap() {
    let at = |centre| touches(one(ColliderBuilder::ball(0.5)), centre, Vector::X, 0.2);
    assert_eq!(at(v(5.0, 3.0, 0.0)), []);
    assert!(only(&at(v(0.0, 0.6, 0.0)), 0.1, 1e-5).y > 0.99);
    assert_near(only(&at(Vector::ZERO), 0.7, 1e-5).x, 0.0, 1e-5);
}

#[test]
fn capsule_separated_touching_deep_and_parallel_overlap() {
    let at =
        |y, half| touches(one(ColliderBuilder::capsule_x(1.0, 0.3)), v(0.0, y, 0.0), half, 0.2);
    assert_eq!(at(5.0, Vector::X), []);
    assert!(only(&at(0.4, Vector::X), 0.1, 1e-5).y > 0.99);
    assert_at(only(&at(0.0, Vector::Z), 0.5, 1e-5).abs(), Vector::Y, 1e-5);
    assert_near(only(&at(0.0, Vector::X), 0.5, 1e-5).x, 0.0, 1e-5);
}

#[test]
fn hull_separated_touching_and_deep_overlap() {
    for build in [Build::Hulls, Build::Cuboids] {
        let at = |y, half, radius| {
            touches(
                Level::of(build, [Block::new(Vector::ZERO, [1.0; 3])]),
                v(0.0, y, 0.0),
                Vector::X * half,
                radius,
            )
        };
        assert_eq!(at(5.0, 0.3, 0.2), []);
        assert!(only(&at(0.6, 0.3, 0.2), 0.1, 1e-4).y > 0.99);
        let normal = only(&at(0.0, 0.2, 0.1), 0.6, 1e-4).abs();
        assert!(normal.y.max(normal.z) > 0.999);
    }
}

#[test]
fn mover_touches_box_separated_and_rotated_body() {
    let body = |degrees: Real| {
        Level::default().with_body(
            RigidBodyBuilder::fixed().rotation(Vector::X * degrees.to_radians()),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5),
        )
    };
    let half = Vector::X * 0.3;
    assert!(only(&touches(body(0.0), v(0.0, 0.6, 0.0), half, 0.2), 0.1, 1e-4).y > 0.99);
    assert_eq!(touches(body(0.0), v(0.0, 5.0, 0.0), half, 0.2), []);
    assert!(only(&touches(body(90.0), v(0.0, 0.0, 0.6), half, 0.2), 0.1, 1e-4).z > 0.99);
}

#[test]
fn mover_capacity() {
    let ball = |x| ColliderBuilder::ball(0.5).translation(v(x, 0.6, 0.0));
    assert_eq!(touches(one(ball(0.4)).with(ball(-0.4)), Vector::ZERO, Vector::X, 0.2).len(), 2);
}

#[test]
fn compound_mover() {
    let cubes =
        Level::of(Build::Compound, [1.0, -1.0].map(|x| Block::new([x, 0.0, 0.0], [1.0; 3])));
    let touches = touches(cubes, v(0.0, 0.6, 0.0), Vector::X, 0.2);
    assert!(touches.iter().filter(|touch| touch.normal.y > 0.9).count() >= 2, "{touches:?}");
}

#[test]
fn large_world() {
    let cube = one(ColliderBuilder::cuboid(1.0, 1.0, 1.0));
    let mover = Mover::new(MoverConfig::default().with_radius(0.25).with_height(1.1)).unwrap();
    let movement = mover
        .move_by(&Stage::ready(&cube).world.query_pipeline(), [-5.0, -0.55, 0.0], [10.0, 0.0, 0.0])
        .unwrap();
    assert_at(movement.translation, v(3.74, 0.0, 0.0), 1e-4);
    assert!(only(&touches(cube, v(-1.1, 0.0, 0.0), Vector::Y * 0.3, 0.3), 0.2, 1e-5).x < -0.99);
}
