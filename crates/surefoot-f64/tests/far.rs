//! Double precision, a long way from the origin.

use surefoot_f64::rapier3d::prelude::*;
use surefoot_f64::{Character, CharacterConfig, Intent, Mover, MoverConfig};

/// One mesh of boxes, each given by two corners relative to `origin`.
fn mesh_world(origin: Vector, boxes: impl IntoIterator<Item = [[Real; 3]; 2]>) -> PhysicsWorld {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for [low, high] in boxes {
        let (corners, faces) =
            Aabb::new(origin + Vector::from(low), origin + Vector::from(high)).to_trimesh();
        triangles.extend(faces.iter().map(|face| face.map(|i| i + vertices.len() as u32)));
        vertices.extend(corners);
    }
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::trimesh(vertices, triangles).unwrap(), None);
    world
}

const FLOOR: [[Real; 3]; 2] = [[-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]];

/// The feet, relative to `origin`, after each of 180 grounded ticks.
fn walk(origin: Vector, boxes: &[[[Real; 3]; 2]], velocity: [Real; 3]) -> Vec<Vector> {
    let mut world = mesh_world(origin, boxes.iter().copied());
    let mut hero = Character::spawn(&mut world, CharacterConfig::default(), origin).unwrap();
    let tick = |_| {
        world.step();
        assert!(
            hero.update(&mut world, Intent::velocity(velocity)).unwrap().movement.is_grounded()
        );
        hero.feet() - origin
    };
    (0..180).map(tick).collect()
}

#[test]
fn stairs_a_thousand_kilometres_out() {
    let step = |i: Real| [[1.0 + 0.3 * i, 0.0, -9.0], [20.0, 0.18 * (i + 1.0), 9.0]];
    let boxes: Vec<_> = (0..10).map(|i| step(i.into())).chain([FLOOR]).collect();
    let [near, far] = [Vector::ZERO, Vector::new(1e6, 3e3, -1e6)]
        .map(|origin| walk(origin, &boxes, [2.0, 0.0, 0.5]));
    assert!(far[179].distance(Vector::new(6.0, 1.81, 1.5)) < 1e-4, "{}", far[179]);
    assert!(near.iter().zip(&far).all(|(near, far)| near.distance(*far) < 1e-4));
}

#[test]
fn far_from_origin() {
    let path = walk(
        Vector::new(0.0, 5000.0, 586_507.0),
        &[FLOOR, [[0.5, 0.0, -50.0], [1.0, 4.0, 50.0]]],
        [2.0, 0.0, 3.0],
    );
    assert!(path[179].distance(Vector::new(0.14, 0.01, 9.0)) < 1e-6, "{}", path[179]);
    assert!(
        path.iter()
            .all(|feet| (feet.y - path[0].y).abs() <= 2.0 * (Real::next_up(5000.0) - 5000.0))
    );
}

/// From Box3D's tests.
#[test]
fn large_world() {
    let [near, far] = [0.0, 1e7].map(|x| {
        let mut world = PhysicsWorld::new();
        world.insert_collider(
            ColliderBuilder::cuboid(1.0, 1.0, 1.0).translation(Vector::X * x),
            None,
        );
        world.step();
        let mover = |radius: Real| {
            Mover::new(MoverConfig::default().with_radius(radius).with_height(0.6 + 2.0 * radius))
                .unwrap()
        };
        let cast = mover(0.25)
            .move_by(&world.query_pipeline(), [x - 5.0, -0.55, 0.0], [10.0, 0.0, 0.0])
            .unwrap();
        (
            cast.translation.x,
            mover(0.3).touches_at(&world.query_pipeline(), [x - 1.1, -0.6, 0.0]).unwrap().len(),
        )
    });
    assert!((near.0 - 3.74).abs() < 1e-6 && (far.0 - near.0).abs() < 1e-6);
    assert_eq!((near.1, far.1), (1, 1));
}
