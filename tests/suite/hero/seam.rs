//! The game's own velocity, root motion, and leaving the ground.

use super::{plateau, settings};
use crate::harness::*;
use surefoot::{Error, VelocityMode};

#[test]
fn velocity_feeds_back() {
    for (setting, mode) in settings()
        .flat_map(|it| [VelocityMode::Clipped, VelocityMode::FromMove].map(|mode| (it, mode)))
    {
        let deck = setting.build.colliders(&[Block::floor()]).remove(0);
        let speed = setting.east(3.0);
        let level =
            Level::default().with_machine(deck, move |time| Pose::from_translation(speed * time));
        let mut game = setting.game(
            &level,
            CharacterConfig::default().with_velocity_mode(mode),
            Vector::Y * 0.01,
        );
        let mut total = Vector::ZERO;
        for knock in [v(5.0, 0.0, 1.0), v(-1.0, 4.0, 0.0)] {
            game.hero.knock_back(knock).unwrap();
            total += knock;
            for _ in 0..setting.ticks(0.5) {
                let moved = game.tick(fed_back(&game)).movement.translation;
                assert_at(game.hero.relative_velocity(), total, 1e-4);
                assert_at(moved * setting.hz, total + speed, 5e-3);
            }
        }
        assert!(!game.hero.is_grounded());
        assert_at(game.hero.ride_velocity(), speed, 1e-3);
    }
}

#[test]
fn what_is_left_is_what_walls_and_floors_leave() {
    for setting in settings() {
        let mut game = setting.game(
            &setting.level([plateau(3.0)]),
            CharacterConfig::default(),
            v(-1.0, 0.5, 0.0),
        );
        let mut intent = Intent::driven(setting.turn() * v(4.0, -3.0, 2.0));
        for _ in 0..setting.ticks(0.5) {
            game.tick(intent);
            intent = fed_back(&game);
        }
        assert_at(setting.back(game.hero.relative_velocity()), v(0.0, 0.0, 2.0), 1e-3);
        assert!(game.hero.is_grounded());
    }
}

#[test]
fn a_driven_walk_climbs_stairs_crouches_and_sends_events() {
    for setting in settings() {
        let level = setting.level(Block::stairs(5, 0.18, 0.28, 4.0));
        let mut game = setting.game(&level, CharacterConfig::default(), v(-1.0, 0.01, 0.0));
        let events =
            game.events(Intent::driven(setting.east(3.0)).crouch(true), setting.ticks(1.0));
        assert_at(setting.back(game.hero.feet()), v(2.0, 0.91, 0.0), 0.02);
        assert_eq!(
            events.iter().filter(|it| matches!(it, CharacterEvent::Stepped { .. })).count(),
            5
        );
        assert!(game.hero.is_crouched());
        assert_eq!(game.events(Intent::driven(Vector::Y), 1)[0], CharacterEvent::LeftGround);
    }
}

#[test]
fn with_our_gravity_a_driven_jump_is_as_high_at_any_rate() {
    for setting in settings() {
        let starts = [Intent::driven(Vector::Y * 9.0), Intent::driven(Vector::ZERO).jump_at(9.0)];
        for (start, height) in starts
            .map(|it| (it, 2.7))
            .into_iter()
            .chain([(Intent::driven(Vector::ZERO).jump(true), 1.2)])
        {
            let mut game =
                setting.game(&setting.level([]), CharacterConfig::default(), Vector::Y * 0.01);
            game.tick(start.gravity(true));
            let tick = |_| {
                game.tick(fed_back(&game).gravity(true).jump(true));
                game.hero.feet()
            };
            let path: Vec<Vector> = (0..setting.ticks(0.7)).map(tick).collect();
            assert_near(top(&path), 0.01 + height, 1e-3);
        }
    }
}

#[test]
fn surf_ramp() {
    for setting in settings() {
        let level = setting.level([Block::slope(55.0, 40.0).moved([0.0, 40.0, 0.0])]);
        let mut game = setting.game(&level, CharacterConfig::default(), v(-1.0, 40.0, -20.0));
        let normal = setting.turn() * Rotation::from_rotation_z(Real::to_radians(55.0)) * Vector::Y;
        let (mut velocity, mut met) = (setting.turn() * v(20.0, -3.0, 15.0), None);
        let along = velocity.reject_from(normal);
        for _ in 0..setting.ticks(0.3) {
            game.tick(Intent::driven(velocity));
            velocity = game.hero.relative_velocity();
            if matches!(game.hero.support(), Support::Steep(_)) {
                assert_at(velocity, along, 0.01);
                met = met.or(Some(game.hero.feet()));
            }
        }
        // Under gravity it goes on up the face, and comes back with the speed that it had.
        let (start, mut highest) = (game.hero.feet(), 0.0);
        assert!(along.y > 7.0 && start.y > met.unwrap().y + 1.5);
        while game.hero.feet().y >= start.y {
            game.tick(fed_back(&game).gravity(true));
            highest = Real::max(highest, game.hero.feet().y - start.y);
        }
        let up_the_face = along.y / Real::to_radians(55.0).sin();
        assert_near(highest, up_the_face * up_the_face / 30.0, 0.03);
        let energy =
            game.hero.relative_velocity().length_squared() + 30.0 * (game.hero.feet().y - start.y);
        assert_near(energy.sqrt(), along.length(), 0.05);
    }
}

#[test]
fn root_motion() {
    let config = CharacterConfig::default().with_ground_acceleration(Some(20.0));
    for (setting, mode) in settings()
        .flat_map(|it| [VelocityMode::Clipped, VelocityMode::FromMove].map(|mode| (it, mode)))
    {
        let level = setting
            .level([plateau(0.3).moved([1.0, 0.0, 0.0]), plateau(3.0).moved([3.0, 0.0, 0.0])]);
        let mut game = setting.game(&level, config.with_velocity_mode(mode), Vector::Y * 0.01);
        let ticks = setting.ticks(0.25);
        let lunge = Intent::idle().root_motion(setting.east(2.0) / ticks as Real);
        for end in [2.0, 3.0 - 0.36] {
            game.play(lunge, ticks);
            assert_eq!(game.hero.relative_velocity(), Vector::ZERO);
            assert_at(setting.back(game.play(Intent::idle(), 9)[8]), v(end, 0.31, 0.0), 2e-3);
        }
    }
}

#[test]
fn root_motion_and_a_driven_walk_push_as_a_walk_does() {
    let pushed = |mass: Real, intent: Intent| {
        let body = RigidBodyBuilder::dynamic().translation(v(1.0, 0.5, 0.0));
        let level =
            Level::floor().with_body(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass));
        let mut game = Game::standing(&level, CharacterConfig::default());
        game.play(intent, 120);
        game.stage.body(1).translation().x - 1.0
    };
    for mass in [20.0, 500.0] {
        for intent in
            [Intent::driven(Vector::X * 2.0), Intent::idle().root_motion(Vector::X * 2.0 * DT)]
        {
            assert_near(pushed(mass, intent), pushed(mass, east(2.0)), 0.15);
        }
    }
    assert!(pushed(20.0, east(2.0)) > 3.0);
}

#[test]
fn a_driven_jump_kicks_a_raft_and_a_knock_that_is_fed_back_does_not() {
    let sinks_at = |knock: Real, jump: Real| {
        let raft = RigidBodyBuilder::dynamic().gravity_scale(0.0).lock_rotations();
        let level = Level::default()
            .with_body(raft, Block::new([0.0, -0.1, 0.0], [4.0, 0.2, 4.0]).cuboid().mass(800.0));
        let mut game = Game::standing(&level, CharacterConfig::default());
        game.hero.knock_back(Vector::Y * knock).unwrap();
        game.tick(Intent::driven(game.hero.relative_velocity() + Vector::Y * jump));
        -game.stage.body(0).linvel().y
    };
    assert_near(sinks_at(0.0, 5.0), 5.0 * 80.0 / 880.0, 0.03);
    assert_near(sinks_at(5.0, 0.0), 0.0, 0.03);
}

#[test]
fn it_leaves_the_ground_on_purpose() {
    for (setting, leaves) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = setting.game(
            &setting.level([plateau(0.3)]),
            CharacterConfig::default(),
            v(0.5, 0.31, 0.0),
        );
        let path =
            game.play(Intent::driven(setting.east(-4.0)).leave_ground(leaves), setting.ticks(0.5));
        assert_eq!(game.hero.is_grounded(), !leaves);
        assert_at(
            setting.back(path[path.len() - 1]),
            v(-1.5, if leaves { 0.31 } else { 0.01 }, 0.0),
            2e-3,
        );
    }
}

#[test]
fn a_glider_falls_at_its_own_limit() {
    for intent in [Intent::idle(), Intent::driven(Vector::Y * -9.0)] {
        let mut game = Game::new(&Level::floor(), CharacterConfig::default(), Vector::Y * 50.0);
        game.play(intent.max_fall_speed(1.5), 60);
        assert_eq!(game.hero.relative_velocity(), Vector::Y * -1.5);
    }
}

#[test]
fn it_goes_with_what_it_holds() {
    let path =
        |time: Real| Pose::from_parts(v(3.0, 1.0, 0.0) * time, Rotation::from_rotation_y(time));
    let level = Level::default().with_machine(ColliderBuilder::ball(0.1), path);
    let mut game = Game::new(&level, CharacterConfig::default(), Vector::X * 2.0);
    let intent = Intent::idle().free(0.0).hold(game.stage.colliders[0]);
    game.tick(intent);
    let place =
        |game: &Game| game.stage.body(0).position().inverse_transform_point(game.hero.feet());
    let first = place(&game);
    game.play(intent, 300);
    assert_at(place(&game), first, 1e-3);

    // Its own body and a collider that is gone are not held.
    let gone = game.stage.colliders[0];
    game.stage.halt();
    game.stage.world.remove_collider(gone);
    for collider in [gone, game.hero.collider()] {
        game.play(Intent::idle().free(0.0).hold(collider), 60);
        assert_eq!(game.hero.ride_velocity(), Vector::ZERO);
    }
}

#[test]
fn it_keeps_its_grip_on_a_swing_without_free_movement() {
    let path = |time: Real| {
        Pose::rotation(v(0.0, 0.3 * time, 0.0))
            * Pose::translation(3.0 * (2.0 * time).sin(), (4.0 * time).cos(), 0.0)
    };
    for hz in [30.0, 60.0] {
        let level = Level::default().with_machine(ColliderBuilder::ball(0.1).sensor(true), path);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::ZERO);
        let intent = Intent::driven(Vector::ZERO).hold(game.stage.colliders[0]);
        let place =
            |game: &Game| game.stage.body(0).position().inverse_transform_point(game.hero.feet());
        game.tick(intent);
        let (first, mut turn) = (place(&game), 0.0);
        for _ in 0..(5.0 * hz) as usize {
            turn += game.tick(intent).platform_turn;
            assert_at(place(&game), first, 1e-3);
        }
        assert_near(turn, 1.5, 0.01);
    }
}

#[test]
fn in_flight_it_keeps_its_rides_velocity_only_if_asked() {
    for keeps in [false, true] {
        let level = Level::default().with_machine(Block::floor().cuboid(), |time| {
            Pose::from_translation(Vector::X * 7.0 * time)
        });
        let mut game = Game::standing(&level, CharacterConfig::default());
        game.play(Intent::idle().free(1.0).keep_ride_velocity(keeps), 120);
        assert_near(game.hero.ride_velocity().x, if keeps { 7.0 } else { 0.0 }, 1e-3);
    }
}

#[test]
fn bad_values_are_refused_by_name_and_change_nothing() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let saved = game.hero.state().clone();
    let mut refuses = |intent: Intent, name: &str| {
        let error = game.hero.update(&mut game.stage.world, intent).unwrap_err();
        assert!(
            matches!(error, Error::InvalidInput { argument, .. } if argument == name),
            "{error}"
        );
        assert_eq!(game.hero.state(), &saved);
    };
    for bad in [Real::NAN, Real::INFINITY, Real::NEG_INFINITY] {
        refuses(Intent::idle().drive(Vector::X * bad), "velocity");
        refuses(Intent::idle().root_motion(Vector::X * bad), "root_motion");
        refuses(Intent::idle().jump_at(bad), "jump_at");
        refuses(Intent::idle().max_fall_speed(bad), "max_fall_speed");
        refuses(Intent::idle().climb(bad), "climb");
    }
    refuses(Intent::idle().jump_at(-1.0), "jump_at");
    for far in [
        Intent::driven(Vector::X * 1e9),
        Intent::idle().root_motion(Vector::Y * 1e9),
        Intent::idle().jump_at(1e9),
    ] {
        refuses(far, "velocity × dt");
    }
}

#[test]
fn a_driven_velocity_is_kept_in_the_world_when_it_boards() {
    for (speed, holds) in [0.0, 7.0, 10.0].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let level = Level::default().with_machine(Block::floor().cuboid(), |time| {
            Pose::from_translation(Vector::X * 7.0 * time)
        });
        let mut game = Game::new(
            &level,
            CharacterConfig::default(),
            Vector::Y * if holds { 50.0 } else { 1.0 },
        );
        game.tick(Intent::driven(Vector::X * speed));
        for _ in 0..60 {
            let intent = fed_back(&game).gravity(true);
            let moved = game
                .tick(if holds { intent.hold(game.stage.colliders[0]) } else { intent })
                .movement
                .translation;
            assert_near(moved.x / DT, speed, 1e-2);
        }
        assert_near(game.hero.relative_velocity().x, speed - 7.0, 1e-2);
    }
}

#[test]
fn a_ramp_that_rises_faster_than_its_flight_is_landed_on() {
    for setting in settings() {
        let mut game = setting.game(
            &setting.level([Block::slope(30.0, 30.0)]),
            CharacterConfig::default(),
            v(-1.0, 0.3, 0.0),
        );
        game.tick(Intent::driven(setting.turn() * v(20.0, 3.0, 0.0)));
        (0..setting.ticks(0.15)).for_each(|_| drop(game.tick(fed_back(&game))));
        assert!(game.hero.is_grounded());
        assert_at(game.hero.relative_velocity(), setting.east(20.0), 1e-3);
    }
}

#[test]
fn with_no_surfing_a_stick_that_sets_the_level_velocity_climbs_no_cliff_and_hangs_on_none() {
    let cases = [(50.0, 5.0), (60.0, 0.0), (85.0, 5.0)];
    for (setting, (degrees, speed)) in settings().flat_map(|it| cases.map(|case| (it, case))) {
        let level = setting.level([Block::slope(degrees, 20.0)]);
        let config = CharacterConfig::default().with_surfing(false);
        let mut game = setting.game(&level, config, v(-1.0, 0.01, 0.0));
        let mut play = |speed: Real, jumps: bool, seconds: Real| {
            let tick = |_| {
                let velocity = setting.east(speed).with_y(game.hero.relative_velocity().y);
                game.tick(Intent::driven(velocity).gravity(true).jump(jumps));
                game.hero.feet()
            };
            (0..setting.ticks(seconds)).map(tick).collect::<Vec<_>>()
        };
        play(5.0, false, 0.5);
        let (up, down) = (play(5.0, true, 0.4), play(speed, true, 0.6));
        assert_near(top(&up).max(top(&down)), 1.21, 0.02);
        assert!(game.hero.is_grounded(), "{degrees}°: {}", game.hero.feet());
    }
}

/// On a planet, the velocity of the last tick leans up by a trace.
#[test]
fn a_rise_that_gravity_takes_at_once_does_not_swallow_a_jump() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let intent = Intent::driven(v(5.0, 0.02, 0.0)).gravity(true);
    assert_eq!(game.events(intent, 30), []);
    assert!(game.events(intent.jump(true), 1).contains(&CharacterEvent::Jumped));
}
