//! The thresholds that the pages on tuning and on moving from rapier name, from both sides.

use crate::harness::*;
use arena::driver::Controller;
use surefoot::rapier3d::control::{CharacterLength, KinematicCharacterController};

/// Where the default character gets to in three seconds, from 2 m west of the origin.
fn after(level: &Level, intent: Intent) -> Vector {
    let mut game = Game::new(level, CharacterConfig::default(), v(-2.0, 0.01, 0.0));
    game.play(intent, 180)[179]
}

fn on_floor(blocks: impl IntoIterator<Item = Block>) -> Level {
    Level::floor().with_blocks(Build::Cuboids, blocks)
}

#[test]
fn treads_under_two_fifths_of_the_step_height_are_a_slope() {
    let top = |tread| after(&on_floor(Block::stairs(8, 0.3, tread, 9.0)), east(2.0)).y;
    assert_near(top(0.17), 2.41, 1e-3);
    assert_near(top(0.15), 0.01, 1e-3);
}

#[test]
fn a_door_needs_the_skin_on_both_sides_unless_its_posts_are_round() {
    let flat = |width: Real| {
        on_floor([-1.0, 1.0].map(|it| Block::new([0.0, 1.0, it * (0.5 * width + 1.0)], [2.0; 3])))
    };
    let post = |z: Real| ColliderBuilder::cylinder(2.0, 0.05).translation(Vector::Z * z);
    let round =
        |width: Real| Level::floor().with(post(0.5 * width + 0.05)).with(post(-0.5 * width - 0.05));
    let passes = |level: Level, speed| after(&level, east(speed)).x > 1.5;
    assert!(passes(flat(0.721), 2.0) && !passes(flat(0.712), 8.0));
    assert!(passes(round(0.716), 5.0) && !passes(round(0.716), 2.0) && !passes(round(0.712), 8.0));
}

#[test]
fn the_round_foot_adds_11_cm_to_a_jump() {
    let gets_up = |height| {
        let ledge = Block::between([-1.64, 0.0, -9.0], [20.0, height, 9.0]);
        let mut game =
            Game::new(&on_floor([ledge]), CharacterConfig::default(), v(-2.0, 0.01, 0.0));
        game.play(Intent::idle(), 2);
        game.play(east(5.0).jump(true), 90)[89].y > 1.0
    };
    assert_eq!([1.29, 1.33].map(gets_up), [true, false]);
}

#[test]
fn a_gully_is_ground_up_to_a_quarter_of_the_walkable_steepness_and_14_degrees() {
    let holds = |limit: Real, degrees: Real| {
        let side = |yaw| Block::slope(75.0, 20.0).turned(Vector::Y, yaw).turned(Vector::X, degrees);
        let mover = MoverConfig::default().with_slope_limit(limit.to_radians());
        let level = Level::of(Build::Cuboids, [0.0, 180.0].map(side));
        let mut game =
            Game::new(&level, CharacterConfig::default().with_mover(mover), Vector::Y * 1.2);
        game.play(Intent::idle(), 40);
        game.hero.is_grounded()
    };
    assert_eq!([holds(30.0, 7.9), holds(30.0, 8.5)], [true, false]);
    assert_eq!([holds(60.0, 13.7), holds(60.0, 14.3)], [true, false]);
}

/// What surefoot's and rapier's controllers do with a ball of 1 m across: its translation, and whether it is grounded.
fn both(offset: Real, centre: Vector, request: Vector) -> [(Vector, bool); 2] {
    let (stage, pose) = (Stage::ready(&Level::floor()), Pose::from_translation(centre));
    let settings = KinematicCharacterController {
        offset: CharacterLength::Absolute(offset),
        snap_to_ground: None,
        ..Default::default()
    };
    [Controller::Ours(settings.into()), Controller::Rapier(settings)].map(|controller| {
        let queries = stage.world.query_pipeline();
        let made = controller.move_shape(DT, &queries, &Ball::new(0.5), &pose, request, |_| {});
        (made.translation, made.grounded)
    })
}

#[test]
fn rapier_is_grounded_up_to_5_cm_past_its_offset() {
    let grounded = |gap: Real| both(0.01, Vector::Y * (0.51 + gap), Vector::X * 0.1).map(|it| it.1);
    assert_eq!([0.045, 0.055].map(grounded), [[false, true], [false, false]]);
}

#[test]
fn rapier_leaves_an_overlap_by_a_quarter_of_the_height_a_call() {
    let [ours, rapier] = both(0.01, Vector::Y * 0.1, Vector::ZERO);
    assert_near(ours.0.y, 0.41, 1e-3);
    assert_near(rapier.0.y, 0.25, 1e-3);
}

#[test]
fn the_offset_is_held_between_a_ten_thousandth_of_the_height_and_the_radius() {
    let gap = |offset| 1.5 + both(offset, Vector::Y * 2.0, Vector::Y * -2.0)[0].0.y;
    assert_near(gap(1e-7), 1e-4, 2e-5);
    assert_near(gap(0.9), 0.5, 1e-4);
}
