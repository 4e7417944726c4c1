//! Where the stand-in differs from rapier's controller on purpose, and where it hands over to it.

use crate::harness::*;
use arena::driver::Controller;

/// What surefoot's and rapier's controllers give for one move.
fn both(
    level: &Level,
    shape: &dyn Shape,
    at: Vector,
    request: Vector,
    nudge: Real,
) -> [(Vector, bool); 2] {
    let stage = Stage::ready(level);
    let settings = surefoot::rapier3d::control::KinematicCharacterController {
        normal_nudge_factor: nudge,
        ..Default::default()
    };
    [Controller::Ours(settings.into()), Controller::Rapier(settings)].map(|controller| {
        let movement = controller.move_shape(
            DT,
            &stage.world.query_pipeline(),
            shape,
            &Pose::from_translation(at),
            request,
            |_| {},
        );
        (movement.translation, movement.grounded)
    })
}

#[test]
fn grounded_means_walkable_support() {
    let [ours, rapier] = both(
        &Level::of(Build::Cuboids, [Block::slope(70.0, 9.0)]),
        &Ball::new(0.5),
        v(0.0, 1.6, 0.0),
        v(0.0, -0.3, 0.0),
        1e-4,
    );
    assert_eq!((ours.1, rapier.1), (false, true));
}

#[test]
fn the_nudge_is_ignored() {
    let with =
        |nudge| both(&Level::floor(), &Ball::new(0.5), v(0.0, 0.6, 0.0), v(0.3, -0.3, 0.0), nudge);
    assert_eq!(with(1e-4)[0], with(0.1)[0]);
    assert_ne!(with(1e-4)[1], with(0.1)[1]);
}

#[test]
fn other_shapes_get_exactly_rapiers_answer() {
    for shape in [
        SharedShape::cuboid(0.3, 0.8, 0.3),
        SharedShape::capsule_x(0.5, 0.3),
        SharedShape::cylinder(0.8, 0.3),
    ] {
        let [ours, rapier] = both(
            &Level::of(Build::Cuboids, [Block::slope(20.0, 9.0)]),
            &*shape.0,
            v(0.0, 1.2, 0.0),
            v(0.5, -1.0, 0.2),
            1e-4,
        );
        assert_eq!(ours, rapier);
    }
}
