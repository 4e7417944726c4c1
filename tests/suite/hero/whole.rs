//! What holds for all the moves together: bad configs, rollback, events, and calm under a steady push.

use super::{changes, plateau, settings};
use crate::harness::*;
use arena::levels;
use arena::wander::{Keeper, Wanderer};
use std::collections::HashSet;
use surefoot::moves::*;
use surefoot::{Error, MomentumConfig};

#[test]
fn a_bad_config_is_refused_by_name_and_changes_nothing() {
    let mut game =
        Game::standing(&Level::floor(), CharacterConfig::default()).with_moves(Moves::all());
    macro_rules! refuses {
        ($($name:ident: $($field:ident)*,)*) => {$($(
            for bad in [Real::NAN, Real::INFINITY, -1.0] {
                let mut moves = Moves::all();
                moves.$name.as_mut().unwrap().$field = bad;
                let name = concat!(stringify!($name), ".", stringify!($field));
                let error = game.hero.set_moves(moves);
                assert!(matches!(error, Err(Error::InvalidConfig { field, .. }) if field == name), "{name}");
                assert_eq!(game.hero.moves(), &Moves::all());
            }
        )*)*};
    }
    refuses! {
        air_jump: height,
        dash: distance duration cooldown,
        wall_slide: speed,
        wall_jump: height speed lock_time reach,
        crouch_jump: share,
        mantle: height reach speed,
        hang: hands reach shimmy_speed,
        ladder: speed leap_speed leap_height,
        swim: speed drag buoyancy draft bank_height jump_height,
        ledge_guard: drop,
        flat_foot: size,
    }
}

/// Blocks of every height on a deck that turns, with ladders and a pool.
fn yard() -> Game {
    let mut stage = Stage::new(
        &Level::default()
            .with_machine(Block::floor().cuboid(), |time| Pose::rotation(Vector::Y * 0.05 * time)),
        DT,
    );
    let (deck, random) = (stage.body_handle(0), &mut fastrand::Rng::with_seed(5));
    for i in 0..64u8 {
        let height = levels::between(random, 0.6, 3.2);
        let place = v(Real::from(i % 8) - 3.5, 0.0, Real::from(i / 8) - 3.5) * 4.0;
        let block = Block::new(place + Vector::Y * 0.5 * height, [2.5, height, 2.5]).cuboid();
        stage.world.insert_collider(block.user_data(random.u128(..5)), Some(deck));
    }
    let pool = Block::between([2.0, 0.0, 2.0], [99.0, 2.0, 99.0]).cuboid().sensor(true);
    stage.world.insert_collider(pool, Some(deck));
    let config = CharacterConfig::default().with_momentum(MomentumConfig::KEPT);
    let mut game = Game::on(stage, config, Vector::ZERO).with_moves(Moves::all());
    game.hooks = Box::new(|_, it: &Collider| match it.user_data {
        _ if it.is_sensor() => Response::WATER,
        1 => Response::LADDER,
        _ => Response::SOLID,
    });
    game
}

/// Goes round and round the middle, and mashes the buttons.
fn masher(hero: &Character, tick: usize) -> Intent {
    let random = &mut fastrand::Rng::with_seed(tick as u64 / 40);
    let goal = arena::shapes::point(random, 12.0);
    let intent = Intent::velocity(level_part(goal - hero.feet()).clamp_length_max(4.0));
    intent
        .jump(random.bool() && tick % 20 > 1)
        .crouch(random.u8(..4) == 0)
        .dash(random.u8(..6) == 0)
}

#[test]
fn each_move_begins_and_ends_in_turn_and_rolls_back() {
    let (mut game, mut doing, mut seen) = (yard(), HashSet::new(), HashSet::new());
    for tick in 0..30_000 {
        game.stage.step();
        if tick % 997 == 0 {
            game.hero.teleport(&mut game.stage.world, Vector::Y * 4.0).unwrap();
        }
        let (saved, intent) = (game.hero.state().clone(), masher(&game.hero, tick));
        #[cfg(feature = "serde-serialize")]
        let saved = {
            let text = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
            let binary = postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
            assert!(saved == text && saved == binary);
            binary
        };
        let options = surefoot::UpdateOptions::default().with_hooks(&*game.hooks);
        let mut twin = game.hero.clone();
        let report = game.hero.update_with(&mut game.stage.world, intent, options).unwrap();
        twin.teleport(&mut game.stage.world, Vector::Y * 99.0).unwrap();
        twin.restore(&mut game.stage.world, &saved).unwrap();
        let again = twin.update_with(&mut game.stage.world, intent, options).unwrap();
        assert_eq!((&report, game.hero.state()), (&again, twin.state()));

        for (kind, began) in changes(report.events()) {
            assert!(
                if began { doing.insert(kind) } else { doing.remove(&kind) },
                "tick {tick}: {kind:?}"
            );
            seen.insert(kind);
        }
        assert!(seen.iter().all(|kind| game.hero.is_doing(*kind) == doing.contains(kind)));
    }
    assert_eq!(seen.len(), 11, "{seen:?}");
}

#[test]
fn a_steady_push_neither_shakes_it_nor_makes_a_move_flicker() {
    let guard = LedgeGuard::default().with_only_crouched(false);
    let mut faults = Vec::new();
    for (number, (name, level)) in levels::all(30.0).into_iter().enumerate() {
        for (hz, moves) in [
            (60.0, Moves::all()),
            (30.0, Moves::all().with_ledge_guard(guard)),
            (144.0, Moves::all().with_ledge_guard(guard)),
        ] {
            let (spec, mut wanderer) = (Spec::default(), Wanderer::new(number as u64, 1.0));
            let mut game = Game::at_rate(
                hz,
                &level,
                CharacterConfig::default(),
                Keeper::new(&level).spawn(&spec),
            )
            .with_moves(moves);
            for leg in 0..150 {
                let intent = Intent::velocity(wanderer.command().velocity);
                (0..4).for_each(|i| {
                    drop(game.play(intent.jump(i % 2 == 0 && leg % 3 == 0), hz as usize / 6))
                });
                let (mut path, mut events) = (Vec::new(), Vec::new());
                for _ in 0..hz as usize {
                    events.extend(changes(game.tick(intent).events()));
                    path.push(game.hero.feet());
                }
                let swings = path.windows(3).filter(|it| {
                    it[0].distance(it[1]) > 2e-3
                        && it[0].distance(it[2]) < 0.25 * it[0].distance(it[1])
                });
                let stays = path[0].distance(path[path.len() - 1]) < 0.3;
                if swings.count() > 7 || stays && events.len() > 8 {
                    faults.push(format!(
                        "{name}, {hz} Hz, leg {leg}: {:?} {:?}",
                        &path[path.len() - 3..],
                        &events[..events.len().min(4)]
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn under_a_plane_lock_it_hangs_and_climbs_in_its_plane() {
    let setting = settings().nth(4).unwrap();
    let config =
        CharacterConfig::default().with_mover(MoverConfig::default().with_plane_lock(Vector::Z));
    let level = setting.level([plateau(2.8).turned(Vector::Y, 25.0)]);
    let mut game = setting.game(&level, config, v(-1.2, 0.01, 0.0)).with_moves(Moves::all());
    let path = game.play(east(2.0).jump(true).climb(1.0), 120);
    assert!(path.iter().all(|feet| feet.z.abs() < 1e-4) && game.hero.is_grounded());
    assert_near(game.hero.feet().y, 2.81, 1e-3);
}

#[test]
fn the_largest_configs_end_in_a_move_or_an_error() {
    for factor in [1e-9, 1e3, 1e13] {
        let mut game = yard().with_moves(Moves::all().scaled(factor));
        for tick in 0..3000 {
            game.stage.step();
            let (saved, intent) = (game.hero.state().clone(), masher(&game.hero, tick));
            let options = surefoot::UpdateOptions::default().with_hooks(&*game.hooks);
            match game.hero.update_with(&mut game.stage.world, intent, options) {
                Ok(report) => assert!(report.movement.translation.is_finite()),
                Err(_) => assert_eq!(game.hero.state(), &saved),
            }
            if tick % 200 == 0 {
                game.hero.teleport(&mut game.stage.world, Vector::Y * 4.0).unwrap();
            }
        }
    }
}
