//! The camera, the clock, the controls and the debug lines.

use crate::harness::*;
use oracle::{Geometry, wide};
use surefoot::{
    Action, CameraConfig, CameraTarget, Controls, DebugLineKind, FixedStep, FollowCamera,
    SmoothPose,
};

#[test]
fn camera_in_wall() {
    let wall = Block::between([0.31, 0.0, -9.0], [0.36, 9.0, 9.0]);
    let roof = Block::between([-9.0, 1.9, -9.0], [9.0, 1.95, 9.0]);
    let rooms = [
        vec![wall],
        vec![wall, wall.turned(Vector::Y, 90.0)],
        vec![roof],
        vec![wall, wall.turned(Vector::Y, 90.0), roof],
    ];
    let (pivot, target) = (v(0.0, 1.6, 0.0), CameraTarget::new(Vector::ZERO, 1.8));
    for (build, room) in [Build::Cuboids, Build::Mesh]
        .into_iter()
        .flat_map(|build| rooms.iter().map(move |room| (build, room)))
    {
        let stage = Stage::ready(&Level::floor().with_blocks(build, room.clone()));
        let geometry = Geometry::new(stage.world.colliders.iter());
        let point = |at: Vector| oracle::Capsule { a: wide(at), b: wide(at), radius: 0.0 };
        for (radius, thin) in [(0.2, 0.0), (0.4, 0.0), (0.2, 0.4)] {
            let config = CameraConfig::default()
                .with_distance(3.0)
                .with_radius(radius)
                .with_look_fraction(1.6 / 1.8)
                .with_thin_width(thin);
            let mut camera = FollowCamera::new(config).unwrap();
            let mut longest: Real = 0.0;
            for (yaw, pitch) in
                (0..360i16).flat_map(|yaw| (-80..=80i16).map(move |pitch| (yaw, pitch)))
            {
                camera
                    .set_angles(Real::from(yaw).to_radians(), Real::from(pitch).to_radians())
                    .unwrap();
                camera.reset();
                let eye =
                    camera.update(&stage.world.query_pipeline(), target, DT).unwrap().translation;
                assert!(
                    geometry.gap(point(eye), 1.0) >= radius.into(),
                    "{build:?}, {radius}, {yaw}, {pitch}: in a wall at {eye}"
                );
                let beyond = room.iter().any(|block| {
                    block.pose.inverse_transform_point(eye).dot(
                        block.pose.inverse_transform_point(pivot) * block.half.recip().powf(4.0),
                    ) < 0.0
                });
                assert!(
                    !beyond && eye.y > 0.0,
                    "{build:?}, {radius}, {yaw}, {pitch}: beyond a wall at {eye}"
                );
                longest = longest.max(eye.distance(pivot));
            }
            assert!(longest > 2.9);
        }
    }
}

/// The eye's distance behind a character that strafes past `block` at 4 m/s, for each tick.
fn arms(build: Build, block: Block, thin: Real) -> Vec<Real> {
    let mut game = Game::new(
        &Level::floor().with_blocks(build, [block]),
        CharacterConfig::default(),
        v(-4.0, 0.0, 0.0),
    );
    let mut camera = FollowCamera::new(CameraConfig::default().with_thin_width(thin)).unwrap();
    camera.set_angles(0.0, 0.0).unwrap();
    let tick = |_| {
        game.tick(east(4.0));
        camera.update(&game.stage.world.query_pipeline(), &game.hero, DT).unwrap().translation.z
    };
    (0..240).map(tick).collect()
}

#[test]
fn camera_thin_pillar() {
    let shortest = |arms: Vec<Real>| arms.into_iter().fold(Real::MAX, Real::min);
    for build in Build::ALL {
        let pillar = Block::new([0.0, 2.0, 2.0], [0.2, 4.0, 0.2]);
        assert!(shortest(arms(build, pillar, 0.0)) < 2.0);
        assert!(shortest(arms(build, pillar, 0.35)) > 4.99);
        let wall = Block::new([0.0, 2.0, 2.0], [3.0, 4.0, 0.2]);
        let arms_at_wall = arms(build, wall, 0.35);
        assert_eq!(arms_at_wall, arms(build, wall, 0.0));
        let pulled = arms_at_wall.iter().position(|arm| *arm < 4.99).unwrap();
        assert!(arms_at_wall[pulled] < 2.0, "in at once");
        assert!(
            arms_at_wall.windows(2).all(|pair| pair[1] - pair[0] < 0.25)
                && arms_at_wall[239] > 4.99,
            "and out by degrees"
        );
    }
}

#[test]
fn it_looks_at_the_chest_and_follows_alike_at_any_frame_rate() {
    let world = PhysicsWorld::new();
    let [slow, fast] = [20u16, 500].map(|rate| {
        let mut camera = FollowCamera::new(CameraConfig::default().with_chase_rate(1.0)).unwrap();
        let at = |x: Real| CameraTarget::new([x, 0.0, 0.0], 2.0).with_yaw(1.0);
        let eye = camera.update(&world.query_pipeline(), at(0.0), 0.0).unwrap();
        assert_at(eye * v(0.0, 0.0, -5.0), v(0.0, 1.3, 0.0), 1e-5);
        for frame in 1..=rate / 4 {
            camera
                .update(
                    &world.query_pipeline(),
                    at(6.0 * Real::from(frame) / Real::from(rate)),
                    1.0 / Real::from(rate),
                )
                .unwrap();
        }
        assert_near(camera.yaw(), 1.0 - Real::exp(-0.25), 1e-4);
        camera.pose() * v(0.0, 0.0, -5.0)
    });
    assert_at(slow, fast, 1e-3);
    assert_near(slow.x, 1.5 - 0.5 * (1.0 - Real::exp(-3.0)), 1e-3);
}

#[test]
fn it_follows_up_holds_its_elevation_and_sees_from_the_eyes() {
    let mut world = PhysicsWorld::new();
    let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO).unwrap();
    hero.set_up(Vector::X).unwrap();
    let mut camera = FollowCamera::new(CameraConfig::default().with_first_person(true)).unwrap();
    for (up, degrees) in [(9.0, -80.0), (-9.0, 80.0)] {
        camera.look(0.4, up).unwrap();
        assert_near(camera.elevation().to_degrees(), degrees, 1e-4);
    }
    camera.set_angles(0.7, 0.0).unwrap();
    let eye = camera.update(&world.query_pipeline(), &hero, DT).unwrap();
    assert_at(eye.translation, hero.feet() + Vector::X * 1.62, 1e-5);
    assert_at(eye.rotation * Vector::Y, Vector::X, 1e-5);
    hero.update(&mut world, Intent::camera_relative([0.0, 1.0], camera.yaw())).unwrap();
    assert_at(hero.velocity().with_x(0.0), eye.rotation * v(0.0, 0.0, -5.0), 1e-4);

    let before = camera.clone();
    assert!(
        camera.look(Real::NAN, 0.0).is_err()
            && camera.update(&world.query_pipeline(), &hero, -1.0).is_err()
    );
    assert!(
        camera.update(&world.query_pipeline(), CameraTarget::new(Vector::NAN, 1.0), DT).is_err()
    );
    assert!(
        camera
            .set_config(CameraConfig::default().with_distance(Real::NAN))
            .unwrap_err()
            .to_string()
            .contains("distance")
    );
    assert_eq!(camera, before);
}

#[test]
fn the_clock_owes_whole_ticks_and_caps_its_catching_up() {
    let mut clock = FixedStep::new(0.01).unwrap().with_max_ticks(4);
    assert_eq!([0.004, 0.004, 0.025].map(|frame| clock.advance(frame).unwrap()), [0, 0, 3]);
    assert_near(clock.alpha(), 0.3, 1e-4);
    assert_eq!([3600.0, 0.0].map(|frame| clock.advance(frame).unwrap()), [4, 0]);
    assert!(
        clock.advance(Real::NAN).is_err()
            && clock.advance(-1.0).is_err()
            && FixedStep::new(0.0).is_err()
    );
}

#[test]
fn a_drawn_pose_lies_between_ticks_and_eases_over_a_step() {
    let mut game = Game::standing(
        &Level::floor().with(Block::between([1.0, 0.0, -5.0], [9.0, 0.4, 5.0]).cuboid()),
        CharacterConfig::default(),
    );
    let mut smooth = SmoothPose::new(game.hero.pose());
    let (mut true_jolt, mut drawn_jolt): (Real, Real) = (0.0, 0.0);
    for _ in 0..60 {
        let movement = game.tick(east(5.0)).movement;
        smooth.push(game.hero.pose(), movement.stepped, DT).unwrap();
        assert_near(smooth.at(0.25).translation.x, game.hero.feet().x - 0.75 * 5.0 * DT, 1e-5);
        true_jolt = true_jolt.max(movement.translation.y);
        drawn_jolt = drawn_jolt.max(smooth.at(1.0).translation.y - smooth.at(0.0).translation.y);
    }
    assert!(true_jolt > 0.15 && drawn_jolt < 0.07, "{true_jolt} and {drawn_jolt}");
    assert_at(smooth.at(1.0).translation, game.hero.feet(), 1e-4);
}

#[test]
fn controls_keep_taps_share_actions_and_have_a_dead_zone() {
    let mut controls =
        Controls::new([('w', Action::Forward), ('^', Action::Forward), (' ', Action::Jump)]);
    controls.set_dead_zone(0.2).unwrap();
    let mut ticks = |events: &[(char, bool)], action| {
        events.iter().for_each(|(key, down)| assert!(controls.set_key(key, *down)));
        [(); 3].map(|()| controls.take().is_held(action))
    };
    assert_eq!(ticks(&[(' ', true), (' ', false)], Action::Jump), [true, false, false]);
    assert_eq!(ticks(&[(' ', true)], Action::Jump), [true; 3]);
    assert_eq!(ticks(&[(' ', true)], Action::Jump), [true; 3], "auto-repeat");
    assert_eq!(
        ticks(&[(' ', false), (' ', true), (' ', false)], Action::Jump),
        [false, true, false]
    );
    assert_eq!(ticks(&[('w', true), ('^', true), ('w', false)], Action::Forward), [true; 3]);
    controls.set_stick([0.6, 0.0]).unwrap();
    assert!(controls.set_stick([Real::NAN, 0.0]).is_err() && !controls.set_key(&'x', true));
    let [x, y] = controls.take().stick();
    assert_at(v(x, y, 0.0), v(0.5, 1.0, 0.0), 1e-6);
    controls.clear();
    assert_eq!(controls.take().stick(), [0.0; 2]);
    controls.set_stick([0.1, -0.1]).unwrap();
    assert_eq!(controls.take().stick(), [0.0; 2]);
}

#[test]
fn debug_lines_show_the_capsule_its_contacts_the_ground_and_a_step() {
    let mut game = Game::standing(
        &Level::floor().with(Block::wall(0.3).moved([0.38, 0.0, 0.0]).cuboid()),
        CharacterConfig::default(),
    );
    let movement = game.tick(east(5.0)).movement;
    let mut lines = Vec::new();
    game.hero.debug_lines(&movement, |line| lines.push(line));
    let of = |kind| lines.iter().filter(move |line| line.kind == kind);
    let (feet, footing) = (game.hero.feet(), movement.support.ground().unwrap());
    let axis = Segment::new(feet + Vector::Y * 0.35, feet + Vector::Y * 1.45);
    assert!(of(DebugLineKind::Capsule).count() > 40);
    of(DebugLineKind::Capsule)
        .for_each(|line| assert_near(axis.distance_to_local_point(line.from, true), 0.35, 1e-5));
    assert!(
        of(DebugLineKind::Contact)
            .any(|line| line.from.midpoint(line.to).distance(footing.point) < 1e-5)
    );
    assert!(
        of(DebugLineKind::Normal)
            .any(|line| degrees_between(line.to - line.from, footing.normal) < 0.01)
    );
    assert!(
        of(DebugLineKind::Ground)
            .any(|line| degrees_between(line.to - line.from, Vector::Y) < 0.01)
    );
    assert_near(
        of(DebugLineKind::Step).map(|line| line.to.y - line.from.y).sum(),
        feet.y - 0.01,
        1e-4,
    );
}

#[test]
fn a_crouch_lowers_the_eyes_smoothly() {
    let mut camera = FollowCamera::new(CameraConfig::default().with_first_person(true)).unwrap();
    let world = PhysicsWorld::new();
    let mut eye = |height| {
        let target = CameraTarget::new(Vector::ZERO, height);
        camera.update(&world.query_pipeline(), target, DT).unwrap().translation.y
    };
    assert_near(eye(1.8), 1.62, 1e-5);
    assert_near(eye(1.1), 0.99 + 0.63 * (-12.0 * DT).exp(), 1e-4);
    assert_near((0..60).map(|_| eye(1.1)).fold(Real::MAX, Real::min), 0.99, 1e-4);
}
