//! What is ground, and what is not.

use crate::harness::*;

const RATES: [Real; 4] = [30.0, 60.0, 144.0, 240.0];

fn unwalkable() -> Response {
    Response::SOLID.with_walkable(false)
}

#[test]
fn unwalkable_edge_is_never_ground() {
    for (build, hz) in Build::ALL.into_iter().flat_map(|build| RATES.map(|hz| (build, hz))) {
        for (height, speed, degrees) in
            [(0.3, 1.0, 0.0), (0.1, 0.3, 20.0), (0.39, 4.0, 45.0), (0.6, 1.0, 200.0)]
        {
            let level = Level::floor()
                .with_blocks(build, [Block::between([-0.5, 0.0, -0.5], [0.5, height, 0.5])]);
            let mut game =
                Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * (height + 0.01))
                    .responding(1, unwalkable());
            for _ in 0..(hz * (1.0 + 1.5 / speed)) as usize {
                let report = game.tick(Intent::velocity(toward(degrees) * speed));
                let ground = report.movement.support.ground().map(|ground| ground.collider);
                assert_ne!(ground, Some(game.stage.colliders[1]), "{build:?}, {hz} Hz, {height}");
            }
            assert!(game.hero.is_grounded() && game.hero.feet().y < 0.011);
        }
    }
}

#[test]
fn an_unwalkable_trough_is_never_ground() {
    let sides = [0.0, 180.0].map(|yaw| Block::slope(60.0, 9.0).turned(Vector::Y, yaw));
    for build in [Build::Mesh, Build::Compound] {
        let mut game =
            Game::new(&Level::of(build, sides), CharacterConfig::default(), v(0.1, 1.0, 0.0))
                .responding(0, unwalkable());
        assert!((0..90).all(|_| !game.tick(Intent::idle()).movement.is_grounded()));
        assert!(matches!(game.hero.support(), Support::Steep(_)));
    }
}

#[test]
fn stairs_from_the_side_are_ground_throughout() {
    for (build, hz) in Build::ALL.into_iter().flat_map(|build| RATES.map(|hz| (build, hz))) {
        for (rise, tread) in [(0.18, 0.28), (0.15, 0.3), (0.2, 0.25), (0.3, 0.35)] {
            let level = Level::floor().with_blocks(build, Block::stairs(10, rise, tread, 4.0));
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::X * -9.0);
            for (speed, degrees) in
                [(3.0, 30.0), (1.0, 15.0), (3.0, 45.0), (6.0, 60.0), (3.0, 80.0)]
            {
                // Where the capsule first meets the side, along the way up.
                for x in (-10..30i8).map(|i| 0.03 * Real::from(i)) {
                    let way = toward(-degrees);
                    let start = v(x, 0.01, 2.36) - way * 0.3;
                    game.hero.teleport(&mut game.stage.world, start).unwrap();
                    for tick in 0..(hz * 1.5 / speed) as usize {
                        assert!(
                            game.tick(Intent::velocity(way * speed)).movement.is_grounded(),
                            "{build:?}, {hz} Hz, steps of {rise}, {speed} m/s at {degrees}°, \
                             from {start}: tick {tick}, at {}",
                            game.hero.feet()
                        );
                    }
                }
            }
        }
    }
}

/// The side is a step at first, and a wall further up.
#[test]
fn the_side_of_a_ramp_is_climbed_or_followed() {
    for (build, hz) in Build::ALL.into_iter().flat_map(|build| RATES.map(|hz| (build, hz))) {
        for slope in [10.0, 25.0, 40.0] {
            let level = Level::floor().with_blocks(build, [Block::slope(slope, 8.0)]);
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::X * -9.0);
            let too_high = MoverConfig::default().step_height / Real::to_radians(slope).tan();
            for (speed, degrees) in [(2.0, 15.0), (3.0, 30.0), (3.0, 45.0), (6.0, 60.0)] {
                for x in (-15..3i8).map(|i| too_high + 0.06 * Real::from(i)) {
                    let way = toward(-degrees);
                    let start = v(x, 0.01, 8.36) - way * 0.3;
                    game.hero.teleport(&mut game.stage.world, start).unwrap();
                    game.play(Intent::velocity(way * speed), (hz * 5.0 / speed) as usize);
                    assert!(
                        game.hero.feet().x - start.x > 0.5 * 5.0 * way.x,
                        "{build:?}, {hz} Hz, a ramp of {slope}°, {speed} m/s at {degrees}°, \
                         from {start}: held at {}",
                        game.hero.feet()
                    );
                }
            }
        }
    }
}

/// A bank is a step where it is low. Part of the way up it, a walk can come to where it is too high.
#[test]
fn a_steep_bank_that_grows_is_climbed_or_followed() {
    for (hz, degrees) in RATES.into_iter().flat_map(|hz| [52.0, 60.0].map(|it| (hz, it))) {
        let (length, height) = (12.0, 3.0);
        let width = height / Real::to_radians(degrees).tan();
        let ridge = [0.0, -4.0].map(|z| [v(0.0, 0.0, z), v(length, height, z), v(length, 0.0, z)]);
        let corners = [ridge.as_flattened(), &[v(length, 0.0, width)]].concat();
        let level = Level::floor().with(ColliderBuilder::convex_hull(&corners).unwrap());
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::X * -9.0);
        for (speed, heading) in [(2.0, 30.0), (2.0, 60.0), (3.0, 45.0), (6.0, 60.0)] {
            for x in (0..40u8).map(|i| 0.05 * Real::from(i)) {
                let (way, start) = (toward(-heading), v(x - 0.5, 0.01, 0.9));
                game.hero.teleport(&mut game.stage.world, start).unwrap();
                game.play(Intent::velocity(way * speed), (hz * 2.0 / speed) as usize);
                let before = game.hero.feet();
                game.play(Intent::velocity(way * speed), (hz * 2.0 / speed) as usize);
                assert!(
                    game.hero.feet().x - before.x > 0.1,
                    "{hz} Hz, a bank of {degrees}°, {speed} m/s at {heading}°, from {start}: \
                     held at {}",
                    game.hero.feet()
                );
            }
        }
    }
}

/// To find a ride, a move looks where each moving body would have carried the capsule, which may be empty.
#[test]
fn a_fast_body_that_passes_by_does_not_hide_a_wall() {
    let touches = |speed: Real| {
        let mut world = PhysicsWorld::new();
        let wall = ColliderBuilder::cuboid(1.0, 1.0, 0.3).translation(v(1.25, 1.0, 0.0));
        world.insert_collider(wall, None);
        let body = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Z * speed);
        world.insert(body.translation(v(-0.8, 1.0, -speed * DT)), ColliderBuilder::ball(0.1));
        world.step();
        let (mover, options) =
            (surefoot::Mover::new(Default::default()), surefoot::MoveOptions::new(DT));
        let queries = world.query_pipeline();
        let movement =
            mover.unwrap().move_with(&queries, Vector::ZERO, Vector::ZERO, options).unwrap();
        (movement.pushed_out, movement.touches().len())
    };
    assert!(touches(0.0).0.x < -0.1);
    assert_eq!(touches(150.0), touches(0.0));
}
