//! The mantle and the hang.

use super::{Setting, changes, plateau, settings};
use crate::harness::*;
use arena::judge::Judge;
use surefoot::moves::{Hang, Mantle, Move, Moves};

fn mantling() -> Moves {
    Moves::default().with_mantle(Mantle::default())
}

fn hanging() -> Moves {
    Moves::default().with_hang(Hang::default())
}

/// Plays until it is in a move.
fn until(game: &mut Game, intent: Intent, kind: Move) {
    let begins = (0..2000).any(|_| {
        game.tick(intent);
        game.hero.is_doing(kind)
    });
    assert!(begins, "no {kind:?}, at {}", game.hero.feet());
}

#[test]
fn a_mantle_takes_its_way_over_its_speed() {
    for (setting, height) in settings().flat_map(|it| [1.5, 2.3].map(|height| (it, height))) {
        let level = setting.level([plateau(height)]);
        let mut game = setting.hero(&level, mantling(), v(-0.36, 0.01, 0.0));
        let (intent, judge) =
            (Intent::velocity(setting.east(2.0)).jump(true), Judge::new(&level, Spec::default()));
        let (mut from, mut ticks) = (Vector::ZERO, 0);
        while ticks == 0 || game.hero.is_doing(Move::Mantle) {
            let before = game.hero.feet();
            game.tick(if ticks == 0 { intent } else { Intent::idle() });
            from = if ticks == 0 { before } else { from };
            ticks += usize::from(game.hero.is_doing(Move::Mantle));
            assert!(game.stage.time() < 3.0 && judge.gap(game.hero.feet()) > 0.0);
        }
        assert_near(
            ticks as Real / setting.hz,
            (height + 0.01 - from.y + 0.36 + 0.175) / 4.0,
            1.01 / setting.hz,
        );
        assert_at(setting.back(game.hero.feet()), v(0.175, height + 0.01, 0.0), 0.01);
        assert!(game.hero.is_grounded());
    }
}

#[test]
fn no_mantle_where_the_jump_will_do_or_it_is_too_high_or_there_is_no_room() {
    for setting in settings() {
        let slot = vec![plateau(1.5), plateau(1.0).moved([0.0, 2.5, 0.0])];
        for (blocks, ends) in
            [(vec![plateau(1.0)], 1.01), (vec![plateau(2.45)], 0.01), (slot, 0.01)]
        {
            let mut game = setting.hero(&setting.level(blocks), mantling(), v(-0.36, 0.01, 0.0));
            let events =
                game.events(Intent::velocity(setting.east(2.0)).jump(true), setting.ticks(1.2));
            assert_eq!(changes(&events), []);
            assert_near(game.hero.feet().y, ends, 1e-3);
        }
    }
}

#[test]
fn it_mantles_into_a_vent_crouched_and_onto_a_crate() {
    for setting in settings() {
        let vent = setting.level([plateau(1.5), plateau(1.0).moved([0.0, 2.7, 0.0])]);
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(setting.turn() * v(0.75, 0.75, 0.0), setting.turn()));
        let cargo = setting
            .level([])
            .with_body(body, ColliderBuilder::cuboid(0.75, 0.75, 0.75).mass(200.0));
        for (level, crouched) in [(vent, true), (cargo, false)] {
            let mut game = setting.hero(&level, mantling(), v(-0.4, 0.01, 0.0));
            until(&mut game, Intent::velocity(setting.east(1.0)).jump(true), Move::Mantle);
            game.play(Intent::idle(), setting.ticks(1.0));
            assert_at(setting.back(game.hero.feet()), v(0.175, 1.51, 0.0), 0.03);
            assert!(game.hero.is_grounded() && game.hero.is_crouched() == crouched);
        }
    }
}

/// Hangs from a ledge that is 2.8 high and 20 long.
fn hang(setting: &Setting, blocks: &[Block]) -> Game {
    let mut game =
        setting.hero(&setting.level(blocks.iter().copied()), hanging(), v(-1.2, 0.01, 0.0));
    until(&mut game, Intent::velocity(setting.east(2.0)).jump(true), Move::Hang);
    game.play(Intent::idle(), setting.ticks(0.2));
    game
}

#[test]
fn it_hangs_with_its_hands_at_the_edge_and_falls_asleep() {
    for setting in settings() {
        for ledge in [plateau(2.8), Block::between([0.0, 2.7, -10.0], [3.0, 2.8, 10.0])] {
            let mut game = hang(&setting, &[ledge]);
            assert_eq!(game.events(Intent::idle(), setting.ticks(3.0)), []);
            assert_at(setting.back(game.hero.feet()), v(-0.36, 2.8 - 1.8, 0.0), 2e-3);
            assert_at(game.hero.forward(), setting.east(1.0), 1e-3);
            assert!(game.stage.world.bodies[game.hero.body()].is_sleeping());
        }
    }
}

#[test]
fn a_fall_at_any_speed_catches_the_ledge() {
    for (setting, from) in settings().flat_map(|it| [2.0, 9.0, 60.0].map(|from| (it, from))) {
        let mut game = setting.hero(&setting.level([plateau(2.8)]), hanging(), v(-0.37, from, 0.0));
        until(&mut game, Intent::velocity(setting.east(0.002)), Move::Hang);
        game.play(Intent::idle(), 5);
        assert_near(game.hero.feet().y, 1.0, 2e-3);
    }
}

#[test]
fn it_shimmies_at_its_speed_and_stops_where_the_ledge_does() {
    for setting in settings() {
        let mut game = hang(&setting, &[plateau(2.8), plateau(9.0).moved([0.0, 0.0, 13.0])]);
        let along = Intent::velocity(setting.turn() * v(1.0, 0.0, 9.0).normalize() * 1.5);
        let path = game.play(along, setting.ticks(3.0));
        assert_near(
            setting.back(path[setting.ticks(1.0) - 1]).z,
            1.5 * 9.0 / Real::hypot(1.0, 9.0),
            0.01,
        );
        assert_near(setting.back(game.hero.feet()).z, 3.0, 0.15);
        assert!(game.hero.is_doing(Move::Hang));
    }
}

#[test]
fn it_lets_go_when_told_knocked_or_the_ledge_is_gone() {
    let setting = settings().nth(4).unwrap();
    let ways: [fn(&mut Game) -> Intent; 5] = [
        |_| east(1.0).crouch(true),
        |_| east(-1.0),
        |game| game.hero.knock_back(Vector::Z).map(|()| east(1.0)).unwrap(),
        |game| {
            game.stage.world.remove_collider(game.stage.colliders[0]).map(|_| east(1.0)).unwrap()
        },
        |game| game.hero.set_moves(Moves::default()).map(|()| east(1.0)).unwrap(),
    ];
    for way in ways {
        let mut game = hang(&setting, &[plateau(2.8)]);
        let intent = way(&mut game);
        assert_eq!(changes(&game.events(intent, 1)), [(Move::Hang, false)]);
        assert_eq!(changes(&game.events(east(1.0), 40)), []);
        assert!(game.hero.is_grounded());
    }
}

#[test]
fn hang_on_moving_ledge() {
    let motions = [
        (v(0.0, 0.0, 2.0), 0.0),
        (v(2.0, 0.0, 0.0), 0.0),
        (v(-2.0, -2.0, 0.0), 0.0),
        (v(0.0, 2.0, 0.0), 0.6),
    ];
    for (setting, (velocity, spin)) in settings().flat_map(|it| motions.map(|motion| (it, motion)))
    {
        let block = Block::between([0.0, -3.0, -4.0], [4.0, 0.0, 4.0]);
        let (turn, collider) = (setting.turn(), setting.build.colliders(&[block]).remove(0));
        let path = move |time: Real| {
            Pose::from_parts(turn * velocity * time, turn * Rotation::from_rotation_y(spin * time))
        };
        let mut game = setting.hero(
            &Level::default().with_machine(collider, path),
            hanging(),
            v(-0.5, -1.0, 0.0),
        );
        let aboard =
            |game: &Game| game.stage.body(0).position().inverse_transform_point(game.hero.feet());
        until(&mut game, Intent::velocity(setting.east(4.0)), Move::Hang);
        game.play(Intent::idle(), setting.ticks(0.2));
        let (place, judge) =
            (aboard(&game), Judge::new(&Level::of(Build::Cuboids, [block]), Spec::default()));
        assert_at(place.with_z(0.0), v(-0.36, -1.8, 0.0), 5e-3);
        for tick in 0..setting.ticks(3.0) {
            let climbs = tick >= setting.ticks(2.0);
            let movement = game.tick(Intent::idle().jump(climbs)).movement;
            assert!(
                climbs || aboard(&game).distance(place) < 5e-3,
                "it slips to {}",
                aboard(&game)
            );
            assert!(judge.gap(aboard(&game)) > 0.0 && !movement.crushed);
        }
        assert_at(aboard(&game), v(0.175, 0.01, place.z), 0.02);
        assert!(game.hero.is_grounded());
    }
}

#[test]
fn it_hangs_still_from_an_edge_that_slopes() {
    for (setting, degrees) in settings().flat_map(|it| [10.0, 25.0].map(|degrees| (it, degrees))) {
        let roof = Block::between([0.0, -4.0, -4.0], [4.0, 0.0, 4.0])
            .turned(Vector::X, degrees)
            .moved([0.0, 2.7, 0.0]);
        let mut game = hang(&setting, &[roof]);
        game.play(Intent::velocity(setting.turn() * toward(15.0) * 5.0), setting.ticks(2.0));
        assert_at(setting.back(game.hero.feet()), v(-0.36, 0.9, 0.0), 0.01);
    }
}

#[test]
fn a_catch_says_how_fast_it_fell() {
    let mut game = Game::new(
        &Level::floor().with(plateau(2.8).cuboid()),
        CharacterConfig::default(),
        v(-0.36, 31.0, 0.0),
    )
    .with_moves(hanging());
    let speeds = game.events(east(0.002), 150).into_iter().filter_map(|it| match it {
        CharacterEvent::MoveBegan { fall_speed, .. } => Some(fall_speed),
        _ => None,
    });
    assert_near(speeds.sum(), 30.0, 0.3);
}

#[test]
fn it_hangs_still_from_a_broken_edge() {
    let (mut hung, mut restless) = (0, Vec::new());
    for (seed, setting) in
        (0..600).zip(settings().filter(|it| it.hz < 100.0).collect::<Vec<_>>().into_iter().cycle())
    {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut about = |most: Real| most * (2.0 * random.f32() - 1.0);
        let rocks = [-0.5, 0.0, 0.5].map(|z| {
            Block::new([0.0; 3], [1.0, 1.0, 0.7])
                .turned(Vector::X, about(20.0))
                .turned(Vector::Y, about(40.0))
                .turned(Vector::Z, about(20.0))
                .moved([0.5 + about(0.15), 4.5 + about(0.1), z])
        });
        let mut game = setting.hero(&setting.level(rocks), hanging(), v(-0.6, 3.6, about(0.4)));
        let catches = |_| {
            game.tick(Intent::velocity(setting.east(1.0)));
            game.hero.is_doing(Move::Hang)
        };
        if (0..setting.ticks(0.5)).any(catches) {
            game.play(Intent::idle(), setting.ticks(3.0));
            hung += u32::from(game.hero.is_doing(Move::Hang));
            if !game.stage.world.bodies[game.hero.body()].is_sleeping()
                && game.hero.is_doing(Move::Hang)
            {
                restless.push(seed);
            }
        }
    }
    assert!(hung > 300 && restless.is_empty(), "of {hung}: {restless:?}");
}

#[test]
fn a_mantle_ends_when_its_ledge_is_teleported() {
    let path = |time: Real| Pose::from_translation(Vector::Z * if time < 0.2 { 0.0 } else { 50.0 });
    let level = Level::floor().with_machine(plateau(2.0).cuboid(), path);
    let mut game =
        Game::new(&level, CharacterConfig::default(), v(-0.4, 0.9, 0.0)).with_moves(mantling());
    until(&mut game, Intent::velocity(Vector::X), Move::Mantle);
    while game.stage.body(1).translation().z == 0.0 {
        assert!(game.hero.is_doing(Move::Mantle));
        game.tick(Intent::idle());
    }
    assert!(!game.hero.is_doing(Move::Mantle));
    game.play(Intent::idle(), 120);
    assert_at(game.hero.feet(), v(-0.4, 0.01, 0.0), 0.1);
}

#[test]
fn a_load_or_a_teleport_at_the_foot_of_a_ledge_starts_no_mantle() {
    for (setting, is_load) in settings().flat_map(|it| [(it, true), (it, false)]) {
        let mut game = setting.hero(&setting.level([plateau(1.0)]), mantling(), v(-1.0, 0.01, 0.0));
        let intent = Intent::velocity(setting.east(2.0));
        game.play(intent, setting.hz as usize);
        let (state, world) = (game.hero.state().without_handles(), &mut game.stage.world);
        match is_load {
            true => game.hero.restore(world, &state).unwrap(),
            false => game.hero.teleport(world, state.feet()).unwrap(),
        }
        assert!(top(&game.play(intent, 30)) < 0.02);
    }
}

#[test]
fn a_shimmy_round_a_corner_does_not_let_go() {
    for setting in settings() {
        let mut game = hang(&setting, &[Block::between([0.0, 0.0, -9.0], [9.0, 2.8, 1.0])]);
        let path =
            game.play(Intent::velocity(setting.turn() * Vector::Z * 1.5), setting.ticks(3.0));
        assert!(game.hero.is_doing(Move::Hang) && setting.back(game.hero.feet()).z > 1.0);
        assert_at(path[path.len() - 10], game.hero.feet(), 1e-3);
    }
}
