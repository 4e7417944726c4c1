//! Water.

use super::{Setting, changes, plateau, settings, with_tags};
use crate::harness::*;
use surefoot::moves::{AirJump, CrouchJump, Dash, Move, Moves, Swim};

/// Water 10 deep, with a bank 0.5 over it in the east and a beach in the west.
fn in_pool(setting: &Setting, swim: Swim, feet: Vector) -> Game {
    let beach = Block::slope(-20.0, 15.0).moved([-16.0, 10.0, 0.0]);
    let water = Block::between([-30.0, 0.0, -9.0], [0.0, 10.0, 9.0]).turned(Vector::Y, setting.yaw);
    let level = setting.level([plateau(10.5), beach]).with(water.cuboid().sensor(true));
    let piece = level.pieces.len() - 1;
    setting.hero(&level, Moves::default().with_swim(swim), feet).responding(piece, Response::WATER)
}

#[test]
fn swim_at_surface() {
    for setting in settings() {
        let mut game = in_pool(&setting, Swim::default(), v(-1.0, 10.0 + 17.0 * 17.0 / 30.0, 0.0));
        while !game.hero.is_doing(Move::Swim) {
            game.tick(Intent::idle());
        }
        let (from, speed) = (game.hero.feet().y, -game.hero.relative_velocity().y);
        let path = game.play(Intent::idle(), setting.ticks(2.0));
        // Drag of 4 toward a rise of 1. Above where it floats it is braked less, for under a metre.
        let depth = from - path.iter().map(|it| it.y).fold(Real::MAX, Real::min);
        assert_near(depth, (speed - (1.0 + speed).ln()) / 4.0 + 0.08, 0.09);
        assert!(speed > 14.0 && game.hero.feet().y < 8.0);

        let up = Intent::idle().jump(true);
        assert!(top(&game.play(up, setting.ticks(4.0))) < 10.0 - 1.26 + 1e-3);
        assert_eq!(game.events(up, setting.ticks(5.0)), []);
        assert_near(game.hero.feet().y, 10.0 - 0.7 * 1.8, 2e-3);
        assert!(game.stage.world.bodies[game.hero.body()].is_sleeping());

        let events = game.events(Intent::velocity(setting.east(3.0)), setting.ticks(1.5));
        assert_eq!(
            changes(&events),
            [(Move::Swim, false), (Move::Mantle, true), (Move::Mantle, false)]
        );
        assert!(game.hero.is_grounded() && game.hero.feet().y > 10.5);
    }
}

#[test]
fn drag_brakes_it_by_the_closed_form() {
    for setting in settings() {
        let mut game = in_pool(
            &setting,
            Swim::default().with_buoyancy(0.0).with_drag(5.0),
            v(-1.0, 7.0, -3.0),
        );
        game.play(Intent::idle(), setting.ticks(3.0));
        let from = game.hero.feet();
        game.hero.knock_back(setting.turn() * v(0.0, -2.0, 15.0)).unwrap();
        game.play(Intent::idle(), setting.ticks(4.0));
        assert_at(setting.back(game.hero.feet() - from), v(0.0, -2.0, 15.0) / 5.0, 5e-3);
        assert_eq!(game.hero.relative_velocity(), Vector::ZERO);
    }
}

#[test]
fn it_swims_down_at_its_speed_and_floats_up_at_its_buoyancy() {
    for setting in settings() {
        let mut game = in_pool(&setting, Swim::default(), v(-0.5, 8.7, 0.0));
        for (intent, seconds, rise) in
            [(Intent::idle().crouch(true), 0.9, -3.0), (Intent::idle(), 1.5, 1.0)]
        {
            game.play(intent, setting.ticks(seconds));
            assert_near(game.hero.relative_velocity().y, rise, 0.1);
            assert_eq!(game.hero.is_crouched(), rise < 0.0);
        }
    }
}

#[test]
fn it_walks_out_up_a_beach_and_back_in() {
    for setting in settings() {
        let mut game = in_pool(&setting, Swim::default(), v(-9.0, 8.7, 0.0));
        game.play(Intent::idle(), 2);
        let events = game.events(Intent::velocity(setting.east(-2.0)), setting.ticks(5.0));
        assert!(
            changes(&events) == [(Move::Swim, false)]
                && game.hero.is_grounded()
                && game.hero.feet().y > 10.0
        );
        assert_eq!(
            changes(&game.events(Intent::velocity(setting.east(2.0)), setting.ticks(5.0))),
            [(Move::Swim, true)]
        );
        assert_near(game.hero.feet().y, 10.0 - 1.26, 0.02);
    }
}

#[test]
fn a_current_carries_it_and_so_does_a_pool_on_a_ship() {
    for (setting, on_ship) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let (velocity, pool) = (
            setting.east(6.0),
            Block::new([0.0, -5.0, 0.0], [99.0, 10.0, 99.0]).cuboid().sensor(true),
        );
        let (level, response) = match on_ship {
            true => (
                Level::default()
                    .with_machine(pool, move |time| Pose::from_translation(velocity * time)),
                Response::WATER,
            ),
            false => (Level::default().with(pool), Response::WATER.with_surface_velocity(velocity)),
        };
        let mut game = setting
            .hero(&level, Moves::default().with_swim(Swim::default()), Vector::Y * -1.26)
            .responding(0, response);
        let path = game.play(Intent::idle(), setting.ticks(3.0));
        // From rest, it falls behind by the speed over the drag.
        assert_at(level_part(path[path.len() - 1]), velocity * (3.0 - 0.25), 0.3);
        assert!(
            path.windows(3)
                .all(|it| (it[2] - 2.0 * it[1] + it[0]).length() * setting.hz.powi(2) < 50.0)
        );
    }
}

#[test]
fn a_swimmer_jumps_out_by_its_height_or_by_the_games_own_jump() {
    for setting in settings() {
        for (height, intent, rise) in [
            (0.0, Intent::idle().jump(true), 0.0),
            (1.0, Intent::idle().jump(true), 1.0),
            (0.0, Intent::idle().jump_at(9.0), 2.7),
        ] {
            let mut game =
                in_pool(&setting, Swim::default().with_jump_height(height), v(-3.0, 8.74, 0.0));
            game.play(Intent::idle(), setting.ticks(2.0));
            game.tick(intent);
            assert_near(
                top(&game.play(Intent::idle().jump(true), setting.ticks(1.0))),
                8.74 + rise,
                3e-3,
            );
        }
    }
}

pub(super) fn water(bottom: Real, top: Real) -> ColliderBuilder {
    Block::between([-20.0, bottom, -9.0], [20.0, top, 9.0]).cuboid().sensor(true).user_data(2)
}

#[test]
fn it_swims_crouched_through_a_tunnel_and_up_through_stacked_water() {
    for setting in
        settings().filter(|it| it.build == Build::Cuboids).map(|it| Setting { yaw: 0.0, ..it })
    {
        let gate = Block::between([0.0, 1.3, -9.0], [1.0, 20.0, 9.0]).cuboid();
        let level = Level::floor().with(gate).with(water(0.0, 4.0)).with(water(4.0, 8.0));
        let mut game = with_tags(setting.hero(&level, Moves::all(), v(-2.0, 0.01, 0.0)));
        game.play(east(3.0).crouch(true), setting.ticks(2.0));
        game.play(Intent::idle().jump(true), setting.ticks(5.0));
        assert!(game.hero.feet().x > 2.0 && !game.hero.is_crouched());
        assert_near(game.hero.feet().y, 8.0 - 1.26, 5e-3);
    }
}

/// parry's ray casts miss such shapes from inside, in some units.
#[test]
fn it_floats_on_in_round_water_in_any_unit() {
    for scale in [0.03, 1.0, 40.0] {
        let pools = [
            ColliderBuilder::cone(3.0 * scale, 4.0 * scale),
            ColliderBuilder::round_cylinder(2.0 * scale, 3.0 * scale, 0.2 * scale),
            ColliderBuilder::cylinder(2.0 * scale, 3.0 * scale),
        ];
        for pool in pools {
            let mut world = PhysicsWorld::new();
            world.insert_collider(pool.sensor(true).rotation(v(0.3, 0.0, 0.2)), None);
            let config = CharacterConfig::default().scaled(scale);
            let mut hero = Character::spawn(&mut world, config, Vector::NEG_Y * scale).unwrap();
            hero.set_moves(Moves::default().with_swim(Swim::default()).scaled(scale)).unwrap();
            let water = |_, _: &Collider| Response::WATER;
            for tick in 0..600 {
                world.step();
                let options = surefoot::UpdateOptions::default().with_hooks(&water);
                hero.update_with(&mut world, Intent::idle(), options).unwrap();
                assert!(tick < 3 || hero.is_doing(Move::Swim), "{scale}: tick {tick}");
            }
        }
    }
}

#[test]
fn the_depth_of_round_water_is_the_same_in_any_unit() {
    let depths = |scale: Real| {
        let pools = [
            ColliderBuilder::cone(0.7 * scale, 1.2 * scale),
            ColliderBuilder::round_cylinder(0.2 * scale, 1.0 * scale, 0.1 * scale),
        ];
        let depths = pools.into_iter().flat_map(move |pool| {
            (0..60u8).map(move |i| {
                let mut world = PhysicsWorld::new();
                let pool = pool.clone().sensor(true).rotation(v(0.9, 0.0, 0.3));
                let pool = world.insert_collider(pool, None);
                let feet = (toward(37.0 * Real::from(i)) * 0.013 * Real::from(i)).with_y(-0.6);
                let config = CharacterConfig::default().scaled(scale);
                let hero = Character::spawn(&mut world, config, feet * scale).unwrap();
                world.step();
                hero.probe(&world).unwrap().depth_in(pool).map(|depth| depth / scale)
            })
        });
        depths.collect::<Vec<_>>()
    };
    let (large, small) = (depths(1.0), depths(0.01));
    assert!(large.iter().flatten().count() > 60);
    for (large, small) in large.into_iter().zip(small) {
        assert_near(small.unwrap_or(-1.0), large.unwrap_or(-1.0), 0.001);
    }
}

#[test]
fn under_a_roof_that_is_all_but_level_a_swimmer_stays_where_it_floated_up() {
    for (hz, degrees) in [30.0, 60.0, 240.0].into_iter().flat_map(|hz| [(hz, 0.3), (hz, 1.0)]) {
        let roof = Block::new([0.0, 3.5, 0.0], [30.0, 1.0, 9.0]).turned(Vector::Z, degrees);
        let level = Level::floor().with(roof.cuboid()).with(water(0.0, 9.0));
        let game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y);
        let mut game = with_tags(game.with_moves(Moves::default().with_swim(Swim::default())));
        let afloat = *game.play(Intent::idle(), 3 * hz as usize).last().unwrap();
        assert!(game.tick(Intent::idle()).movement.touched(TouchKind::Ceiling));
        game.play(Intent::idle(), 3 * hz as usize);
        assert_eq!(game.hero.feet(), afloat, "{hz} Hz, {degrees}°");
    }
}

#[test]
fn a_diver_swims_on_after_a_load_and_at_once_after_a_teleport() {
    for is_load in [true, false] {
        let pool = Block::new([0.0; 3], [20.0; 3]).cuboid().sensor(true);
        let moves =
            Moves::default().with_swim(Swim::default()).with_crouch_jump(CrouchJump::default());
        let mut game =
            Game::new(&Level::default().with(pool), CharacterConfig::default(), Vector::ZERO)
                .with_moves(moves)
                .responding(0, Response::WATER);
        let dive = Intent::idle().crouch(true);
        game.play(dive, 30);
        let (state, world) = (game.hero.state().without_handles(), &mut game.stage.world);
        match is_load {
            true => game.hero.restore(world, &state).unwrap(),
            false => game.hero.teleport(world, state.feet()).unwrap(),
        }
        game.tick(dive);
        assert!(game.hero.is_doing(Move::Swim) && game.hero.feet().y <= state.feet().y);
    }
}

#[test]
fn a_dash_through_water_gives_no_jump_out_of_it() {
    for (setting, crouches) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = in_pool(&setting, Swim::default(), v(-5.0, 8.7, 0.0));
        let moves = game.hero.moves().with_dash(Dash::default().with_distance(1.0));
        let moves = moves.with_air_jump(AirJump::default()).with_crouch_jump(CrouchJump::default());
        game.hero.set_moves(moves).unwrap();
        let afloat = game.play(Intent::idle(), setting.ticks(3.0)).last().unwrap().y;
        game.play(Intent::idle().dash(true), setting.ticks(0.15));
        assert!(game.hero.is_doing(Move::Dash));
        let path = game.play(Intent::idle().jump(!crouches).crouch(crouches), setting.ticks(0.5));
        assert!(top(&path) < afloat + 0.01, "{crouches}: {} from {afloat}", top(&path));
    }
}

/// The seconds that a swimmer takes to stand above water that is 2 deep, if under 10.
fn time_to_get_out(setting: &Setting, blocks: Vec<Block>, speed: Real) -> Option<Real> {
    let water = Block::between([-9.0, 0.0, -9.0], [9.0, 2.0, 9.0]).turned(Vector::Y, setting.yaw);
    let level = setting.level(blocks).with(water.cuboid().sensor(true));
    let mut game = setting
        .hero(&level, Moves::default().with_swim(Swim::default()), v(-1.0, 0.74, 0.0))
        .responding(level.pieces.len() - 1, Response::WATER);
    let mut events = Vec::new();
    let ticks = (0..setting.ticks(10.0)).position(|_| {
        events.extend(game.events(Intent::velocity(setting.east(speed)), 1));
        game.hero.is_grounded() && game.hero.feet().y > 2.0
    });
    assert!(changes(&events).len() <= 4, "{:?}", changes(&events));
    ticks.map(|it| it as Real / setting.hz)
}

#[test]
fn it_walks_out_up_steps_as_up_a_ramp() {
    for (setting, speed) in settings().flat_map(|it| [(it, 1.0), (it, 3.0)]) {
        for (rise, tread) in [(0.18, 0.28), (0.25, 0.25), (0.35, 0.4)] {
            let stairs = Block::stairs(14, rise, tread, 9.0).collect();
            let time = time_to_get_out(&setting, stairs, speed);
            let most = 0.8 + (1.0 + 2.2 * tread / rise) / speed;
            assert!(time.is_some_and(|it| it < most), "{rise}, {speed}: {time:?} of {most}");
        }
    }
}

#[test]
fn it_climbs_a_low_bank_that_is_too_steep_to_walk() {
    for (setting, degrees) in settings().flat_map(|it| [48.0, 60.0, 80.0].map(|slope| (it, slope)))
    {
        for (top, is_low) in [(2.1, true), (2.5, true), (2.8, false)] {
            let (sin, cos) = Real::to_radians(degrees).sin_cos();
            let face = Block::between([0.0, -0.3, -9.0], [top / sin, 0.0, 9.0]);
            let bank = vec![
                face.turned(Vector::Z, degrees),
                plateau(top).moved([top * cos / sin, 0.0, 0.0]),
            ];
            let time = time_to_get_out(&setting, bank, 3.0);
            assert_eq!(time.is_some_and(|it| it < 2.5), is_low, "{degrees}°, {top}: {time:?}");
        }
    }
}

/// Near the origin, a position holds what rounding leaves of its buoyancy across up.
#[test]
fn afloat_with_a_leaning_up_it_falls_asleep() {
    for degrees in [20.0, 37.0, 55.0, 71.0] {
        let lean = Rotation::from_axis_angle(v(0.6, 0.0, 0.8), Real::to_radians(degrees));
        let pose = Pose::from_rotation(lean) * Pose::translation(0.0, -3.74, 0.0);
        let level = Level::default()
            .with(ColliderBuilder::cuboid(9.0, 5.0, 9.0).position(pose).sensor(true));
        let config = CharacterConfig::default();
        let config = config.with_mover(config.mover.with_up(lean * Vector::Y));
        let mut game = Game::new(&level, config, lean * v(0.001, -0.5, 0.0))
            .with_moves(Moves::default().with_swim(Swim::default()))
            .responding(0, Response::WATER);
        game.play(Intent::idle(), 400);
        assert_eq!(game.hero.velocity(), Vector::ZERO, "{degrees}");
        assert!(
            game.hero.is_doing(Move::Swim)
                && game.stage.world.bodies[game.hero.body()].is_sleeping()
        );
    }
}
