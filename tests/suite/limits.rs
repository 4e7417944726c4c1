//! The stated limits, and worlds and states that are broken.

use crate::bad_input::{FIELDS, NOT_FINITE};
use crate::harness::*;
use arena::level::{height_mesh, heightfield};
use arena::shapes::{KINDS, shape};
use fastrand::Rng;
use surefoot::control::KinematicCharacterController;
use surefoot::{CameraConfig, Error, FollowCamera, UpdateOptions};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, why: &str) {
    let error = result.unwrap_err();
    assert!(
        matches!(error, Error::InvalidInput { .. }) && error.to_string().contains(why),
        "{error}"
    );
}

fn control_move(world: &PhysicsWorld, centre: Vector, request: Vector) -> Vector {
    let (queries, pose) = (world.query_pipeline(), Pose::from_translation(centre));
    KinematicCharacterController::default()
        .move_shape(DT, &queries, &Capsule::new_y(0.55, 0.35), &pose, request, |_| {})
        .translation
}

#[test]
fn a_move_of_up_to_20_000_radii_is_made_and_a_longer_one_refused() {
    let level = Level::default().with(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)));
    let Game { mut stage, mut hero, .. } = Game::standing(&level, CharacterConfig::default());
    let (mover, feet) = (Mover::new(MoverConfig::default()).unwrap(), v(1.0, 0.01, 0.0));
    let made = mover.move_by(&stage.world.query_pipeline(), feet, Vector::X * 6999.0).unwrap();
    assert!(made.is_grounded());
    assert_at(made.translation, Vector::X * 6999.0, 0.7);

    let before = hero.state().clone();
    for length in [7001.0, 1e9] {
        let request = Vector::X * length;
        assert_refused(mover.move_by(&stage.world.query_pipeline(), feet, request), "20,000");
        assert_refused(hero.update(&mut stage.world, Intent::velocity(request / DT)), "20,000");
        assert_eq!(control_move(&stage.world, v(5.0, 5.0, 0.0), request), Vector::ZERO);
    }
    let hour = UpdateOptions::default().with_dt(3600.0);
    assert_refused(hero.update_with(&mut stage.world, east(5.0), hour), "20,000");
    assert_eq!(hero.state(), &before);
}

#[test]
fn a_position_past_a_million_radii_is_refused() {
    let Game { mut stage, mut hero, .. } =
        Game::standing(&Level::floor(), CharacterConfig::default());
    let (world, mover) = (&mut stage.world, Mover::new(MoverConfig::default()).unwrap());
    let (near, far) = (Vector::Y * -350e3, Vector::Y * -370e3);
    assert!(mover.move_by(&world.query_pipeline(), near, Vector::X).is_ok());
    assert_refused(mover.move_by(&world.query_pipeline(), far, Vector::X), "origin");
    assert_refused(mover.fits_at(&world.query_pipeline(), far), "origin");
    assert_refused(Character::spawn(world, CharacterConfig::default(), far), "origin");
    assert_refused(hero.teleport(world, far), "origin");
    assert_eq!(control_move(world, far, Vector::X), Vector::ZERO);

    // One that falls for ever is refused in the end, and can be brought back.
    hero.teleport(world, near).unwrap();
    let error = (0..1_000_000).find_map(|_| hero.update(world, Intent::idle()).err());
    assert_refused(error.map_or(Ok(()), Err), "origin");
    hero.teleport(world, Vector::ZERO).unwrap();
    assert!(hero.update(world, Intent::idle()).unwrap().movement.is_grounded());
}

#[test]
fn the_smallest_skin_walks_stairs_and_a_smaller_one_is_refused() {
    for case in cases() {
        let case = case.with(|mover| mover.with_skin(1.8e-4));
        let mut run = case.on_floor(Block::stairs(5, 0.2, 0.3, 9.0), -1.0, 0.0);
        let ticks = run.walk(Vector::X * 4.0, 1.0);
        assert_every(&ticks, "at full speed", |tick| tick.grounded && tick.progress() > 0.99);
        assert!(run.least_gap(&ticks) > 0.0);
    }
    assert!(Mover::new(MoverConfig::default().with_skin(1.7e-4)).is_err());
}

/// Walks, jumps and looks about. An update may be refused, but what is kept stays finite.
fn exercise(world: &mut PhysicsWorld, hero: &mut Character, dt: Real) {
    let mut camera = FollowCamera::new(CameraConfig::default()).unwrap();
    for tick in 0..12 {
        let intent = Intent::camera_relative([1.0, 0.3], 0.0).jump(tick == 6).crouch(tick > 8);
        let before = hero.state().clone();
        match hero.update_with(world, intent, UpdateOptions::default().with_dt(dt)) {
            Ok(report) => assert!(report.movement.translation.is_finite()),
            Err(_) => assert_eq!(hero.state(), &before),
        }
        assert!((hero.feet() + hero.velocity() + hero.yaw()).is_finite(), "{hero:?}");
        let eye = camera.update(&world.query_pipeline(), &*hero, dt);
        assert!(eye.is_err() || eye.is_ok_and(|eye| eye.translation.is_finite()));
    }
    assert!(control_move(world, v(1.0, 0.9, 1.0), Vector::NEG_ONE).is_finite());
}

#[test]
fn extreme_configs_and_time_steps_are_refused_or_survived() {
    let level = arena::levels::boxes(12.0).with_body(
        RigidBodyBuilder::dynamic().translation(v(1.0, 0.5, 0.0)),
        ColliderBuilder::cuboid(0.5, 0.5, 0.5),
    );
    let extremes = [0.0, 1e-44, 1e-15, 1e-6, 1.0, 1.57, 300.0, 1e6, 1e15, Real::MAX];
    let (mut random, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut extreme = || extremes[random.usize(..extremes.len())];
        let (values, [scale, dt]) = ([extreme(), extreme()], [extreme(), extreme()]);
        let mut config = CharacterConfig::default().scaled(if random.bool() { scale } else { 1.0 });
        values
            .into_iter()
            .for_each(|value| FIELDS[random.usize(..FIELDS.len())].1(&mut config, value));
        let mut stage = Stage::ready(&level);
        if let Ok(mut hero) = Character::spawn(&mut stage.world, config, Vector::ZERO) {
            exercise(&mut stage.world, &mut hero, if random.bool() { dt } else { DT });
            accepted += 1;
        }
    }
    assert!(accepted > 400, "{accepted}");
}

#[test]
fn a_collider_whose_pose_or_velocity_is_not_finite_causes_no_panic() {
    let bodies = [
        RigidBodyBuilder::fixed(),
        RigidBodyBuilder::kinematic_velocity_based(),
        RigidBodyBuilder::dynamic().gravity_scale(0.0),
    ];
    for (kind, body, bad, damage) in (0..KINDS).flat_map(|kind| {
        let each = bodies.iter().flat_map(|body| NOT_FINITE.map(|bad| (body, bad)));
        each.flat_map(move |(body, bad)| (0..3).map(move |damage| (kind, body, bad, damage)))
    }) {
        let collider = ColliderBuilder::new(shape(&mut Rng::with_seed(1), kind, 1.0));
        let level = Level::floor().with_body(body.clone(), collider);
        let Game { mut stage, mut hero, .. } =
            Game::new(&level, CharacterConfig::default(), Vector::Y);
        stage.step();
        exercise(&mut stage.world, &mut hero, DT);
        let (handle, collider, world) =
            (stage.body_handle(1), stage.colliders[1], &mut stage.world);
        match damage {
            0 => world.colliders[collider].set_translation(Vector::X * bad),
            1 => world.colliders[collider].set_rotation(Rotation::from_xyzw(bad, 0.0, 0.0, 1.0)),
            _ => world.bodies[handle].set_linvel(Vector::splat(bad), true),
        }
        exercise(world, &mut hero, DT);
        assert!(hero.feet().y > 0.0 || kind == arena::shapes::HALF_SPACE, "kind {kind}: {hero:?}");
    }
}

#[test]
fn a_mesh_with_a_vertex_that_is_not_a_number_causes_no_panic() {
    let holed = |x: Real, z: Real| if x == 1.0 && z == 0.0 { Real::NAN } else { 0.0 };
    for ground in [heightfield(8.0, 8, holed), height_mesh(8.0, 8, holed)] {
        let level = Level::floor().with(ground);
        let Game { mut stage, mut hero, .. } = Game::standing(&level, CharacterConfig::default());
        exercise(&mut stage.world, &mut hero, 2.0 * DT);
        assert!(hero.feet().x > 1.5 && hero.feet().y > 0.0, "{hero:?}");
    }
}

#[test]
fn a_foreign_world_is_an_error() {
    let Game { mut hero, .. } = Game::standing(&Level::floor(), CharacterConfig::default());
    let ball = || (RigidBodyBuilder::dynamic(), ColliderBuilder::ball(1.0));
    let busy = (0..5).fold(Level::floor(), |level, _| level.with_body(ball().0, ball().1));
    for mut world in [PhysicsWorld::new(), Stage::ready(&busy).world] {
        let (state, bodies) = (hero.state().clone(), world.bodies.len());
        assert_eq!(hero.update(&mut world, east(1.0)), Err(Error::MissingBody));
        assert_eq!(hero.restore(&mut world, &state), Err(Error::MissingBody));
        assert_eq!(hero.clone().despawn(&mut world), Err(Error::MissingBody));
        assert_eq!((hero.state(), world.bodies.len()), (&state, bodies));
    }
}

/// On a turning deck, against a wall and in a sensor.
pub fn entangled() -> Game {
    let deck = ColliderBuilder::cuboid(30.0, 0.5, 30.0).translation(Vector::Y * -0.5);
    let level = Level::default()
        .with_machine(deck, |time| Pose::rotation(Vector::Y * time))
        .with(ColliderBuilder::ball(2.0).sensor(true))
        .with(Block::wall(3.0).moved([1.0, 0.0, 0.0]).cuboid());
    let mut game = Game::standing(&level, CharacterConfig::default());
    game.play(east(2.0), 30);
    game
}

#[test]
fn a_state_with_stale_handles_ends_its_touches_and_goes_on() {
    let state = entangled().hero.state().clone();
    let mut game = Game::new(&Level::default(), CharacterConfig::default(), Vector::ZERO);
    game.hero.restore(&mut game.stage.world, &state).unwrap();
    let events = game.events(Intent::idle(), 2);
    let ended = |event: &&CharacterEvent| {
        matches!(event, CharacterEvent::TouchEnded { .. } | CharacterEvent::SensorLeft { .. })
    };
    assert_eq!(events.iter().filter(ended).count(), 3, "{events:?}");
    assert!(!game.hero.is_grounded());
}

#[cfg(feature = "serde-serialize")]
#[test]
fn a_damaged_state_is_refused_or_survived() {
    let Game { mut stage, mut hero, .. } = entangled();
    let sound = postcard::to_allocvec(hero.state()).unwrap();
    let (mut random, mut opened) = (Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let mut bytes = sound.clone();
        (0..random.u8(1..4)).for_each(|_| bytes[random.usize(..sound.len())] = random.u8(..));
        if let Ok(state) = postcard::from_bytes(&bytes) {
            hero.restore(&mut stage.world, &state).unwrap();
            exercise(&mut stage.world, &mut hero, DT);
            opened += 1;
        }
    }
    assert!((500..4500).contains(&opened), "{opened}");
    for length in 0..sound.len() {
        assert!(postcard::from_bytes::<surefoot::CharacterState>(&sound[..length]).is_err());
    }
}
