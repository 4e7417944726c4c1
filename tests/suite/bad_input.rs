//! Bad input gets a clear error and changes nothing.

use crate::harness::*;
use surefoot::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use surefoot::{Error, UpdateOptions};

pub const NOT_FINITE: [Real; 3] = [Real::NAN, Real::INFINITY, Real::NEG_INFINITY];

pub type Set = fn(&mut CharacterConfig, Real);

pub const FIELDS: &[(&str, Set)] = &[
    ("height", |config, value| config.mover.height = value),
    ("radius", |config, value| config.mover.radius = value),
    ("skin", |config, value| config.mover.skin = value),
    ("up", |config, value| config.mover.up = Vector::Y * (value + 1.0)),
    ("slope_limit", |config, value| config.mover.slope_limit = value),
    ("step_height", |config, value| config.mover.step_height = value),
    ("snap_distance", |config, value| config.mover.snap_distance = value),
    ("speed", |config, value| config.speed = value),
    ("ground_acceleration", |config, value| config.ground_acceleration = Some(value)),
    ("air_acceleration", |config, value| config.air_acceleration = Some(value)),
    ("turn_rate", |config, value| config.turn_rate = value),
    ("gravity", |config, value| config.gravity = value),
    ("max_fall_speed", |config, value| config.max_fall_speed = value),
    ("jump_height", |config, value| config.jump_height = value),
    ("jump_release_factor", |config, value| config.jump_release_factor = value),
    ("coyote_time", |config, value| config.coyote_time = value),
    ("jump_buffer", |config, value| config.jump_buffer = value),
    ("skid_deceleration", |config, value| config.skid_deceleration = value),
    ("crouch_height", |config, value| config.crouch_height = value),
    ("crouch_speed_factor", |config, value| config.crouch_speed_factor = value),
    ("mass", |config, value| config.mass = value),
    ("push_force", |config, value| config.push_force = value),
    ("plane_lock", |config, value| config.mover.plane_lock = Some(v(value + 1.0, 1.0, 0.0))),
];

#[test]
fn a_bad_config_is_refused_by_the_name_of_its_field() {
    let Game { mut stage, mut hero, .. } =
        Game::standing(&Level::floor(), CharacterConfig::default());
    let each = FIELDS
        .iter()
        .flat_map(|field| NOT_FINITE.into_iter().chain([-1.0]).map(move |value| (field, value)));
    let no_capsule = [(&FIELDS[0], 0.5), (&FIELDS[1], 0.0), (&FIELDS[2], 0.0), (&FIELDS[4], 45.0)];
    for ((name, set), value) in each.chain(no_capsule) {
        let mut config = CharacterConfig::default();
        set(&mut config, value);
        let error = Character::spawn(&mut stage.world, config, Vector::ZERO).unwrap_err();
        assert!(
            matches!(error, Error::InvalidConfig { field, .. } if field == *name),
            "{name} = {value}: {error}"
        );
        assert!(error.to_string().contains(name));
        assert_eq!(hero.set_config(config), Err(error));
    }
    assert_eq!((stage.world.bodies.len(), hero.config()), (1, &CharacterConfig::default()));
}

#[test]
fn a_value_that_is_too_great_or_too_small_is_told_the_limit() {
    let config = CharacterConfig::default();
    let up = |length: Real| config.with_mover(config.mover.with_up(v(0.6, 0.8, 0.0) * length));
    let spawn = |config| Character::spawn(&mut PhysicsWorld::new(), config, Vector::ZERO);
    for (config, limit) in
        [(config.with_speed(1e20), "1e15"), (config.with_mass(1e-20), "1e-15"), (up(1e-22), "zero")]
    {
        let error = spawn(config).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
    assert_at(spawn(up(1e-18)).unwrap().up(), v(0.6, 0.8, 0.0), 1e-6);
}

#[test]
fn a_value_that_is_not_finite_changes_nothing() {
    let Game { mut stage, mut hero, .. } =
        Game::standing(&Level::floor(), CharacterConfig::default());
    let world = &mut stage.world;
    let mover = Mover::new(MoverConfig::default()).unwrap();
    let before = format!("{hero:?} {:?}", world.bodies[hero.body()].position());
    let going = Intent::velocity(Vector::X).jump(true);
    for bad in NOT_FINITE {
        let vector = v(0.0, 1.0, bad);
        let errors = [
            mover.move_by(&world.query_pipeline(), vector, Vector::X).err(),
            mover.move_by(&world.query_pipeline(), Vector::X, vector).err(),
            mover.touches_at(&world.query_pipeline(), vector).err(),
            mover.fits_at(&world.query_pipeline(), vector).err(),
            Character::spawn(world, CharacterConfig::default(), vector).err(),
            hero.teleport(world, vector).err(),
            hero.knock_back(vector).err(),
            hero.launch(vector).err(),
            hero.set_yaw(bad).err(),
            hero.update(world, Intent::velocity(vector).jump(true)).err(),
            hero.update(world, Intent::camera_relative([bad, 0.0], 0.0)).err(),
            hero.update(world, Intent::camera_relative([1.0, 0.0], bad)).err(),
            hero.update(world, going.face(bad)).err(),
            hero.update(world, going.free(bad)).err(),
            mover
                .move_with(
                    &world.query_pipeline(),
                    Vector::X,
                    Vector::X,
                    surefoot::MoveOptions::new(bad),
                )
                .err(),
            hero.update(world, going.speed_factor(bad)).err(),
            hero.update_with(world, going, UpdateOptions::default().with_dt(bad)).err(),
            hero.update_with(world, going, UpdateOptions::default().with_dt(-DT)).err(),
        ];
        for (number, error) in errors.into_iter().enumerate() {
            assert!(
                matches!(error, Some(Error::InvalidInput { .. })),
                "call {number} with {bad} gave {error:?}"
            );
        }
    }
    assert_eq!(format!("{hero:?} {:?}", world.bodies[hero.body()].position()), before);
}

#[test]
fn a_dt_of_zero_is_a_pause() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let going = Intent::velocity(Vector::X).jump(true);
    game.play(going, 10);
    let before = format!("{:?}", game.hero);
    game.stage.world.integration_parameters.dt = 0.0;
    assert_eq!(game.tick(going.jump(false)).movement.translation, Vector::ZERO);
    assert_eq!(format!("{:?}", game.hero), before);
    game.stage.world.integration_parameters.dt = DT;
    assert_near(top(&game.play(going, 60)), 1.21, 1e-3);
    assert!(game.hero.is_grounded());
}

#[test]
fn a_body_removed_behind_its_back_is_an_error() {
    for whole_body in [true, false] {
        let Game { mut stage, mut hero, .. } =
            Game::standing(&Level::floor(), CharacterConfig::default());
        let world = &mut stage.world;
        if whole_body {
            world.remove_body(hero.body());
        } else {
            world.remove_collider(hero.collider());
        }
        world.insert(RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::ball(1.0));
        assert_eq!(hero.update(world, Intent::idle()), Err(Error::MissingBody));
        assert_eq!(hero.teleport(world, Vector::Y), Err(Error::MissingBody));
        assert_eq!(hero.despawn(world), Err(Error::MissingBody));
    }
}

#[test]
fn control_makes_no_move_on_bad_input() {
    let stage = Stage::ready(&Level::floor());
    let (good, pose) = (KinematicCharacterController::default(), Pose::translation(0.0, 2.0, 0.0));
    for shape in [SharedShape::capsule_y(0.5, 0.3), SharedShape::cuboid(0.3, 0.8, 0.3)] {
        let moved = |controller: KinematicCharacterController, dt, pose: Pose, request| {
            controller
                .move_shape(dt, &stage.world.query_pipeline(), &*shape.0, &pose, request, |_| {})
                .translation
        };
        assert_at(moved(good, DT, pose, Vector::X), Vector::X, 1e-6);
        for bad in NOT_FINITE {
            let length = CharacterLength::Absolute(bad);
            let moves = [
                moved(good, bad, pose, Vector::X),
                moved(good, -DT, pose, Vector::X),
                moved(good, 0.0, pose, Vector::X),
                moved(good, DT, Pose::translation(bad, 2.0, 0.0), Vector::X),
                moved(
                    good,
                    DT,
                    Pose::from_rotation(Rotation::from_xyzw(bad, 0.0, 0.0, 1.0)),
                    Vector::X,
                ),
                moved(good, DT, pose, v(1.0, bad, 0.0)),
                moved(
                    KinematicCharacterController { up: Vector::ZERO, ..good },
                    DT,
                    pose,
                    Vector::X,
                ),
                moved(KinematicCharacterController { offset: length, ..good }, DT, pose, Vector::X),
                moved(
                    KinematicCharacterController { snap_to_ground: Some(length), ..good },
                    DT,
                    pose,
                    Vector::X,
                ),
                moved(
                    KinematicCharacterController { min_slope_slide_angle: bad, ..good },
                    DT,
                    pose,
                    Vector::X,
                ),
                moved(
                    KinematicCharacterController {
                        autostep: Some(CharacterAutostep {
                            min_width: length,
                            ..Default::default()
                        }),
                        ..good
                    },
                    DT,
                    pose,
                    Vector::X,
                ),
            ];
            assert_eq!(moves, [Vector::ZERO; 11]);
        }
    }
}
