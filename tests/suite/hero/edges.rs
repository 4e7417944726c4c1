//! At the top of a drop: the ledge guard and the flat foot.

use super::{changes, plateau, settings};
use crate::harness::*;
use surefoot::moves::{FlatFoot, LedgeGuard, Move, Moves};

fn guarded() -> Moves {
    Moves::default().with_ledge_guard(LedgeGuard::default().with_only_crouched(false))
}

#[test]
fn the_guard_stops_a_walk_at_an_edge_and_lets_it_go_along() {
    for (setting, speed) in settings().flat_map(|it| [0.5, 5.0, 30.0].map(|speed| (it, speed))) {
        for moves in [guarded(), guarded().with_flat_foot(FlatFoot::default())] {
            let mut game = setting.hero(&setting.level([plateau(2.0)]), moves, v(0.1, 2.01, 8.0));
            let intent = Intent::velocity(setting.turn() * toward(150.0) * speed);
            let events = game.events(intent, setting.ticks(2.0 / speed));
            // The axis is over the edge by 0.6 of the way at which the foot would slip.
            let over = 0.6 * 0.36 * Real::to_radians(46.0).sin();
            let along = 0.5 * speed * setting.ticks(2.0 / speed) as Real / setting.hz;
            assert_at(level_part(setting.back(game.hero.feet())), v(-over, 0.0, 8.0 + along), 0.02);
            assert!(changes(&events).contains(&(Move::LedgeGuard, true)));
            // Into the corner.
            assert!(
                !game
                    .events(intent, setting.ticks(6.0 / speed))
                    .contains(&CharacterEvent::LeftGround)
            );
            let path = game.play(intent, 10);
            assert!(game.hero.is_grounded() && path[0].distance(path[9]) < 2e-3, "{path:?}");
        }
    }
}

#[test]
fn the_guard_lets_it_down_stairs_slopes_and_low_drops_and_over_cracks() {
    for setting in settings() {
        for (blocks, height) in [
            (Block::stairs(9, 0.2, 0.22, 9.0).collect(), 1.8),
            (vec![plateau(0.48)], 0.48),
            (
                vec![
                    plateau(2.0),
                    Block::between([-9.0, -1.0, -9.0], [0.0, 0.0, 9.0])
                        .turned(Vector::Z, 40.0)
                        .moved([0.0, 2.0, 0.0]),
                ],
                2.0,
            ),
        ] {
            let mut game =
                setting.hero(&setting.level(blocks), guarded(), v(3.0, height + 0.01, 0.0));
            assert_eq!(
                changes(&game.events(Intent::velocity(setting.east(-4.0)), setting.ticks(2.0))),
                []
            );
            assert_near(game.hero.feet().y, 0.01, 1e-3);
        }
        let mut game = setting.hero(
            &setting.level([plateau(2.0), plateau(2.0).moved([-10.4, 0.0, 0.0])]),
            guarded(),
            v(1.0, 2.01, 0.0),
        );
        assert_near(
            setting
                .back(
                    *game
                        .play(Intent::velocity(setting.east(-2.0)), setting.ticks(2.0))
                        .last()
                        .unwrap(),
                )
                .x,
            -3.0,
            0.02,
        );
    }
}

#[test]
fn the_guard_holds_at_a_steep_slope_and_at_a_drop_within_the_snap() {
    for setting in settings() {
        let steep = Block::between([-9.0, -1.0, -9.0], [0.0, 0.0, 9.0])
            .turned(Vector::Z, 55.0)
            .moved([0.0, 2.0, 0.0]);
        for (blocks, height, drop) in [
            (vec![plateau(2.0), steep], 2.0, 0.5),
            (vec![plateau(0.3)], 0.3, 0.2),
            (vec![plateau(0.55)], 0.55, 0.5),
        ] {
            let moves = Moves::default().with_ledge_guard(LedgeGuard::default().with_drop(drop));
            let mut game = setting.hero(&setting.level(blocks), moves, v(1.0, height + 0.01, 0.0));
            let walk = Intent::velocity(setting.east(-4.0));
            game.play(walk.crouch(true), setting.ticks(1.0));
            assert!(
                game.hero.is_grounded() && game.hero.feet().y > height - 0.05,
                "{height}: {}",
                game.hero.feet()
            );
            game.play(walk, setting.ticks(1.5));
            assert_near(game.hero.feet().y, 0.01, 1e-3);
        }
    }
}

#[test]
fn a_jump_and_a_knock_go_over_the_guard() {
    let setting = settings().nth(4).unwrap();
    for knock in [0.0, 5.0] {
        let mut game = setting.hero(&setting.level([plateau(2.0)]), guarded(), v(0.0, 2.01, 0.0));
        game.hero.knock_back(Vector::NEG_X * knock).unwrap();
        assert_near(game.play(east(-2.0).jump(knock == 0.0), 120)[119].y, 0.01, 1e-3);
    }
}

#[test]
fn a_flat_foot_stands_level_to_the_very_edge() {
    for (setting, height) in settings().flat_map(|it| [0.3, 0.45, 2.0].map(|height| (it, height))) {
        let moves = Moves::default().with_flat_foot(FlatFoot::default());
        let mut game =
            setting.hero(&setting.level([plateau(height)]), moves, v(0.16, height + 0.01, 0.0));
        let mut events = Vec::new();
        for (speed, seconds) in [(-0.5, 1.0), (0.0, 3.0), (0.5, 1.0), (-0.5, 1.0)] {
            for _ in 0..setting.ticks(seconds) {
                let report = game.tick(Intent::velocity(setting.east(speed)));
                assert!(
                    game.hero.is_grounded() && report.movement.stepped.abs() < 1e-3,
                    "{report:?}"
                );
                assert_near(game.hero.feet().y, height + 0.01, 1e-3);
                events.extend(report.events());
            }
            assert!(speed != 0.0 || game.stage.world.bodies[game.hero.body()].is_sleeping());
        }
        assert_near(setting.back(game.hero.feet()).x, -0.34, 2e-3);
        let teeters = [true, false, true].map(|began| (Move::FlatFoot, began));
        assert_eq!(changes(&events), if height > 0.4 { &teeters[..] } else { &[] });
        assert_eq!(events.len(), changes(&events).len(), "{events:?}");
        // It jumps from there, comes down there, and then walks off.
        assert_near(
            top(&game.play(Intent::idle().jump(true), setting.ticks(1.0))),
            height + 1.21,
            1e-3,
        );
        assert!(game.hero.is_doing(Move::FlatFoot) || setting.hz < 200.0 || height < 1.0);
        assert_near(
            game.play(Intent::velocity(setting.east(-1.0)), setting.ticks(1.0)).last().unwrap().y,
            0.01,
            1e-3,
        );
    }
}

#[test]
fn a_flat_foot_walks_stairs_and_hills_at_full_speed() {
    for setting in settings() {
        let moves = Moves::default().with_flat_foot(FlatFoot::default());
        let mut game = setting.hero(
            &setting.level(Block::stairs(9, 0.2, 0.22, 9.0)),
            moves,
            v(-1.0, 0.01, 0.0),
        );
        for (speed, end) in [(4.0, v(3.0, 1.81, 0.0)), (-4.0, v(-1.0, 0.01, 0.0))] {
            let (from, mut stepped) = (game.hero.feet().y, 0.0);
            for _ in 0..setting.ticks(1.0) {
                let movement = game.tick(Intent::velocity(setting.east(speed))).movement;
                stepped += movement.stepped;
                assert!(movement.is_grounded());
                assert_near((game.hero.feet().y + 0.09).rem_euclid(0.2), 0.1, 2e-3);
            }
            assert_at(setting.back(game.hero.feet()), end, 0.02);
            assert_near(stepped, end.y - from, 0.01);
        }
        let hills = Level::default()
            .with(arena::level::height_mesh(40.0, 40, |x, z| 0.6 * arena::levels::hills(x, z)));
        let [round, flat] = [Moves::default(), moves].map(|moves| {
            setting
                .hero(&hills, moves, Vector::Y * 4.0)
                .play(Intent::velocity(setting.east(3.0)), setting.ticks(4.0))
        });
        round.into_iter().zip(flat).for_each(|(round, flat)| assert_at(flat, round, 1e-4));
    }
}

#[test]
fn the_guard_holds_on_every_side_of_a_tilted_slab_and_on_a_boulder() {
    for (setting, degrees) in
        settings().flat_map(|it| [2.0, 10.0, 25.0, 40.0, 90.0].map(|degrees| (it, degrees)))
    {
        let slab = Block::new([0.0, -0.1, 0.0], [3.0, 0.2, 3.0])
            .turned(Vector::Z, degrees)
            .moved([0.0, 9.0, 0.0]);
        let boulder = ColliderBuilder::ball(1.5).translation(Vector::Y * 7.5);
        let level =
            if degrees < 90.0 { setting.level([slab]) } else { Level::floor().with(boulder) };
        for heading in (0..12u8).map(|i| 30.0 * Real::from(i) + 4.0) {
            let config = CharacterConfig::default().with_momentum(surefoot::MomentumConfig::KEPT);
            let mut game = setting.game(&level, config, Vector::Y * 9.15).with_moves(guarded());
            game.play(Intent::idle(), setting.ticks(0.3));
            let path = game
                .play(Intent::velocity(setting.turn() * toward(heading) * 5.0), setting.ticks(2.5));
            assert!(
                game.hero.is_grounded() && path.iter().all(|it| it.y > 7.5),
                "{degrees}°, toward {heading}°"
            );
        }
    }
}

/// Each move starts from where a round foot would be, which at an edge is lower.
#[test]
fn a_flat_foot_that_is_pushed_back_from_an_edge_does_not_start_inside_the_floor() {
    let mut world = Stage::ready(&Level::floor().with(Block::wall(0.3).cuboid())).world;
    let ram = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(-0.8, 1.5, 0.0));
    let ram = world.insert(ram, ColliderBuilder::cuboid(0.1, 1.0, 1.0)).0;
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), [-0.3, 0.15, 0.0]).unwrap();
    hero.set_moves(Moves::default().with_flat_foot(FlatFoot::default())).unwrap();
    for tick in 0..12 {
        world.bodies[ram].set_linvel(Vector::X * if tick == 10 { 30.0 } else { 0.0 }, true);
        world.step();
        let movement = hero.update(&mut world, Intent::idle()).unwrap().movement;
        assert!(tick < 10 || movement.pushed_out.y.abs() < 0.001, "{movement:?}");
    }
    assert!(hero.feet().abs_diff_eq(Vector::new(0.16, 0.31, 0.0), 0.01), "{}", hero.feet());
}

#[test]
fn a_flat_foot_at_an_edge_does_not_sink_into_one_who_comes_to_stand_below() {
    let mut world = Stage::ready(&Level::floor().with(plateau(1.85).cuboid())).world;
    let config = CharacterConfig::default();
    let mut hero = Character::spawn(&mut world, config, [0.1, 1.86, 0.0]).unwrap();
    let mut other = Character::spawn(&mut world, config, [-3.0, 0.01, 0.0]).unwrap();
    hero.set_moves(Moves::default().with_flat_foot(FlatFoot::default())).unwrap();
    for tick in 0..150 {
        world.step();
        other.update(&mut world, east(if tick < 80 { 0.0 } else { 10.0 })).unwrap();
        let walk = east(if hero.feet().x > -0.235 { -0.5 } else { 0.0 });
        let movement = hero.update(&mut world, walk).unwrap().movement;
        assert!(movement.pushed_out.length() < 1e-3 && !movement.stuck, "{tick}: {movement:?}");
    }
    assert!(hero.is_grounded() && hero.feet().y > 1.75, "{}", hero.feet());
    assert!(other.feet().x > -0.51, "{}", other.feet());
}

#[test]
fn the_guard_lets_it_along_a_rounded_edge_at_full_speed() {
    for (hz, border) in [30.0, 60.0, 240.0].into_iter().flat_map(|hz| [(hz, 0.2), (hz, 0.5)]) {
        let deck = ColliderBuilder::round_cuboid(5.0 - border, 2.0 - border, 20.0, border);
        let level = Level::floor().with(deck.translation(v(5.0, 1.0, 0.0)));
        for way in (0..12u8).map(|i| toward(105.0 + 4.0 * Real::from(i))) {
            let feet = v(0.6, 3.01, 0.0);
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), feet);
            game.hero.set_moves(guarded()).unwrap();
            game.play(Intent::idle(), 2);
            let end = *game.play(Intent::velocity(way * 2.5), 2 * hz as usize).last().unwrap();
            assert!(game.hero.is_grounded() && end.y > 2.5, "{hz} Hz, {border}, {way}: {end}");
            assert!(end.z / (5.0 * way.z) > 0.95, "{hz} Hz, {border}, {way}: {end}");
        }
    }
}

#[test]
fn the_guard_for_sneaking_takes_no_heed_of_a_crouch_that_a_roof_forces() {
    for setting in settings() {
        let roof = Block::between([-0.5, 3.3, -9.0], [2.0, 4.0, 9.0]);
        let moves = Moves::default().with_ledge_guard(LedgeGuard::default());
        let mut game = setting.hero(&setting.level([plateau(2.0), roof]), moves, v(3.0, 2.01, 0.0));
        let walk = Intent::velocity(setting.east(-4.0));
        game.play(walk.crouch(true), setting.ticks(1.5));
        assert!(game.hero.is_doing(Move::LedgeGuard));
        assert_near(game.play(walk, setting.ticks(1.5)).last().unwrap().y, 0.01, 1e-3);
    }
}

#[test]
fn a_flat_foot_that_has_landed_on_stairs_walks_on_with_no_fall() {
    for (setting, speed) in settings().flat_map(|it| [(it, -1.5), (it, 1.5)]) {
        let level = setting.level(Block::stairs(12, 0.18, 0.28, 9.0));
        let moves = Moves::default().with_flat_foot(FlatFoot::default());
        for x in (0..7u8).map(|i| 1.5 + 0.04 * Real::from(i)) {
            let mut game = setting.hero(&level, moves, v(x, 1.8, 0.0));
            let (from, mut stepped) = (game.play(Intent::idle(), setting.ticks(0.5)), 0.0);
            for _ in 0..setting.ticks(0.5) {
                let movement = game.tick(Intent::velocity(setting.east(speed))).movement;
                assert!(movement.is_grounded(), "from {x} at {speed}: {}", game.hero.feet());
                stepped += movement.stepped;
            }
            assert_near(stepped, game.hero.feet().y - from.last().unwrap().y, 0.01);
        }
    }
}

/// A plateau, and a bank that passes its level at `gap` from its edge.
fn gutter(degrees: Real, gap: Real) -> [Block; 2] {
    let bank = Block::between([-3.0, -0.3, -9.0], [1.0, 0.0, 9.0]).turned(Vector::Z, -degrees);
    [plateau(2.0), bank.moved([-gap, 2.0, 0.0])]
}

#[test]
fn a_flat_foot_keeps_to_an_edge_with_a_steep_bank_across_from_it() {
    for (setting, degrees) in settings().flat_map(|it| [(it, 50.0), (it, 65.0)]) {
        // The round foot is caught between them.
        for gap in [0.42, 0.5] {
            let level = setting.level(gutter(degrees, gap));
            let moves = Moves::default().with_flat_foot(FlatFoot::default());
            let push = Intent::velocity(setting.east(-0.7));
            for (from, intent) in [(v(0.2, 2.01, 0.0), push), (v(-0.4, 2.8, 0.0), Intent::idle())] {
                let mut game = setting.hero(&level, moves, from);
                game.play(intent, setting.ticks(1.5));
                for intent in [intent, Intent::idle()] {
                    for feet in game.play(intent, setting.ticks(0.2)) {
                        assert!((feet.y - 2.01).abs() < 2e-3, "{degrees}°, {gap}, {from}: {feet}");
                    }
                    assert_eq!(game.events(intent, 4), [], "{degrees}°, {gap}, {from}");
                }
            }
        }
    }
}

#[test]
fn a_flat_foot_that_lands_on_an_edge_beside_a_bank_stays_where_it_is() {
    for (setting, degrees) in settings().flat_map(|it| [(it, 48.0), (it, 55.0)]) {
        let moves = Moves::default().with_flat_foot(FlatFoot::default());
        let mut game =
            setting.hero(&setting.level(gutter(degrees, 0.5)), moves, v(-0.34, 2.5, 0.0));
        game.play(Intent::idle(), setting.ticks(0.5));
        let path = game.play(Intent::idle(), setting.ticks(0.5));
        assert!(game.hero.is_grounded());
        assert_at(*path.last().unwrap(), path[0], 1e-4);
    }
}

/// Each tick's move is only a few steps of rounding there, as is the noise that a flat foot leaves out.
#[test]
fn a_flat_foot_on_an_edge_far_from_the_origin_skids_from_a_knock() {
    let level = Level::of(Build::Cuboids, [plateau(2.0).moved([5000.0, 0.0, 0.0])]);
    let (config, feet) =
        (CharacterConfig::default().with_skid_deceleration(1.0), v(4999.9, 2.01, 0.0));
    let moves = Moves::default().with_flat_foot(FlatFoot::default());
    let mut game = Game::at_rate(240.0, &level, config, feet).with_moves(moves);
    game.play(Intent::idle(), 20);
    game.hero.knock_back(Vector::Z * 0.8).unwrap();
    game.play(Intent::idle(), 240);
    assert_at(game.hero.feet(), feet + Vector::Z * 0.32, 0.02);
}
