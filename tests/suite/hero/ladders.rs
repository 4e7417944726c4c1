//! Ladders.

use super::swimming::water;
use super::{Setting, changes, plateau, settings, with_tags};
use crate::harness::*;
use surefoot::moves::{Ladder, Move, Moves};

/// A wall 4 high with a ladder of this reach on it, all on a ship that goes at `velocity`.
fn at_ladder(
    setting: &Setting,
    is_sensor: bool,
    height: Real,
    velocity: Vector,
    feet: Vector,
) -> Game {
    let ladder =
        Block::between([if is_sensor { -0.3 } else { -0.05 }, 0.0, -0.5], [0.0, height, 0.5]);
    let path = move |time: Real| Pose::from_translation(velocity * time);
    let blocks = [plateau(4.0), Block::floor()].map(|it| it.turned(Vector::Y, setting.yaw));
    let mut stage = Stage::new(
        &Level::default()
            .with_machine(ladder.turned(Vector::Y, setting.yaw).cuboid().sensor(is_sensor), path),
        1.0 / setting.hz,
    );
    for collider in setting.build.colliders(&blocks) {
        stage.world.insert_collider(collider, Some(stage.body_handle(0)));
    }
    let mut game = Game::on(stage, CharacterConfig::default(), setting.turn() * feet)
        .responding(0, Response::LADDER);
    game.hero.set_moves(Moves::default().with_ladder(Ladder::default())).unwrap();
    println!("{setting:?}, sensor: {is_sensor}, ship: {velocity}");
    game.play(Intent::idle(), 2);
    game
}

fn aboard(setting: &Setting, game: &Game) -> Vector {
    setting.back(game.hero.feet() - game.stage.body(0).translation())
}

fn ladders() -> impl Iterator<Item = (Setting, bool, Vector)> {
    settings().flat_map(|it| {
        [false, true]
            .into_iter()
            .flat_map(move |sensor| [Vector::ZERO, v(6.0, 1.0, 2.0)].map(|ship| (it, sensor, ship)))
    })
}

#[test]
fn a_ladder_is_climbed_at_its_speed_and_left_at_both_ends() {
    for (setting, is_sensor, ship) in ladders() {
        let mut game = at_ladder(&setting, is_sensor, 4.0, ship, v(-1.0, 0.01, 0.0));
        let [toward, away] = [3.0, -3.0].map(|speed| Intent::velocity(setting.east(speed)));
        let mut events = game.events(toward, setting.ticks(0.5));
        let from = aboard(&setting, &game);
        events.extend(game.events(toward, setting.ticks(0.5)));
        events.extend(game.events(Intent::idle(), setting.ticks(0.5)));
        assert_at(aboard(&setting, &game) - from, Vector::Y * 1.5, 5e-3);
        events.extend(game.events(toward, setting.ticks(1.2)));
        assert_eq!(changes(&events), [(Move::Ladder, true), (Move::Ladder, false)]);
        assert!(game.hero.is_grounded() && aboard(&setting, &game).x > 0.5);
        assert_near(aboard(&setting, &game).y, 4.01, 2e-3);

        let events = game.events(away, setting.ticks(2.5));
        assert_eq!(changes(&events), [(Move::Ladder, true), (Move::Ladder, false)]);
        assert!(
            events
                .iter()
                .all(|it| !matches!(it, CharacterEvent::Landed { speed, .. } if *speed > 3.01))
        );
        assert!(game.hero.is_grounded() && aboard(&setting, &game).x < -0.8);
    }
}

#[test]
fn it_stops_at_the_top_of_a_short_ladder_and_leaps_off() {
    for (setting, is_sensor, ship) in ladders() {
        let mut game = at_ladder(&setting, is_sensor, 2.0, ship, v(-1.0, 0.01, 0.0));
        let toward = Intent::velocity(setting.east(3.0));
        assert_eq!(changes(&game.events(toward, setting.ticks(2.0))), [(Move::Ladder, true)]);
        let from = aboard(&setting, &game);
        game.play(toward, 10);
        assert_at(aboard(&setting, &game), from, 2e-3);
        assert!((1.5..2.05).contains(&from.y), "{from}");
        let events = game.events(toward.jump(true), setting.ticks(0.25));
        assert!(
            events.contains(&CharacterEvent::Jumped) && changes(&events) == [(Move::Ladder, false)]
        );
        let time = setting.ticks(0.25) as Real / setting.hz;
        assert_at(
            aboard(&setting, &game) - from,
            v(-4.0 * time, 6.0 * time - 7.5 * time * time, 0.0),
            0.01,
        );
    }
}

#[test]
fn a_walk_past_a_ladder_does_not_climb_it() {
    for (setting, is_sensor, ship) in ladders() {
        let mut game = at_ladder(&setting, is_sensor, 4.0, ship, v(-0.45, 0.01, -2.0));
        assert_eq!(
            changes(
                &game
                    .events(Intent::velocity(setting.turn() * Vector::Z * 4.0), setting.ticks(1.0))
            ),
            []
        );
    }
}

#[test]
fn a_side_scrollers_ladder_goes_through_a_one_way_floor() {
    for setting in settings() {
        let rope =
            Block::between([-0.2, 0.0, -0.2], [0.2, 3.0, 0.2]).cuboid().sensor(true).user_data(1);
        let deck = Block::new([0.0, 2.9, 0.0], [6.0, 0.2, 6.0]).cuboid().user_data(2);
        let mut game = setting.hero(
            &setting.level([]).with(rope).with(deck),
            Moves::default().with_ladder(Ladder::default()),
            Vector::Y * 0.01,
        );
        game.hooks = Box::new(|_, it: &Collider| {
            [Response::SOLID, Response::LADDER, Response::ONE_WAY][it.user_data as usize]
        });
        for (climb, end) in [(1.0, 3.01), (-1.0, 0.01)] {
            let events = game.events(Intent::idle().climb(climb), setting.ticks(1.5));
            assert_eq!(changes(&events), [(Move::Ladder, true), (Move::Ladder, false)]);
            assert_at(game.hero.feet(), Vector::Y * end, 2e-3);
            assert!(game.hero.is_grounded());
        }
    }
}

#[test]
fn a_walk_off_the_top_takes_hold_at_any_speed_and_with_any_foot() {
    for (setting, is_sensor) in settings().flat_map(|it| [(it, false), (it, true)]) {
        for (speed, start) in [1.0, 5.0, 8.0, 12.0]
            .into_iter()
            .flat_map(|it| [0.2, 0.27, 0.33, 0.41].map(|x| (it, x)))
        {
            for moves in [Moves::default().with_ladder(Ladder::default()), Moves::all()] {
                let mut game =
                    at_ladder(&setting, is_sensor, 4.0, Vector::ZERO, v(start, 4.01, 0.0))
                        .with_moves(moves);
                let events =
                    game.events(Intent::velocity(setting.east(-speed)), setting.ticks(1.2));
                assert_eq!(
                    changes(&events).iter().filter(|it| it.0 == Move::Ladder).count(),
                    1,
                    "{speed} {start}"
                );
                assert_near(aboard(&setting, &game).x, if is_sensor { -0.36 } else { -0.41 }, 0.03);
            }
        }
    }
}

/// Two metres up a solid ladder.
fn on_ladder(setting: &Setting) -> Game {
    let mut game = at_ladder(setting, false, 4.0, Vector::ZERO, v(-0.42, 0.01, 0.0));
    game.play(Intent::velocity(setting.east(3.0)), setting.ticks(0.7));
    game
}

#[test]
fn on_a_ladder_climb_overrides_the_stick_and_a_slant_does_not_stray() {
    for setting in settings() {
        let (mut game, slant) =
            (on_ladder(&setting), Intent::velocity(setting.turn() * toward(30.0) * 3.0));
        let from = game.hero.feet();
        game.play(slant.climb(-1.0), setting.ticks(0.5));
        assert_at(game.hero.feet() - from, Vector::Y * -1.5, 1e-3);
        game.play(slant, setting.ticks(0.5));
        assert_at(game.hero.feet() - from, Vector::Y * 1.5 * (toward(30.0).x - 1.0), 1e-3);
    }
}

#[test]
fn crouch_drop_and_the_games_own_jump_leave_a_ladder() {
    for setting in settings() {
        for (intent, rise) in [
            (Intent::idle().crouch(true), 0.0),
            (Intent::idle().drop_through(true), 0.0),
            (Intent::idle().jump_at(3.0), 0.3),
        ] {
            let mut game = on_ladder(&setting);
            let from = game.hero.feet().y;
            assert_eq!(changes(&game.events(intent, 1)), [(Move::Ladder, false)]);
            assert_near(
                top(&game.play(Intent::idle(), setting.ticks(1.0))).max(from) - from,
                rise,
                1e-3,
            );
            assert!(game.hero.is_grounded());
        }
    }
}

fn tower(height: Real) -> Level {
    let ladder = Block::between([-0.06, 0.0, -0.4], [0.0, height, 0.4]).cuboid().user_data(1);
    Level::floor().with(plateau(height).cuboid()).with(ladder)
}

#[test]
fn a_ladder_of_any_height_is_left_at_its_top_and_into_a_vent() {
    for (hz, speed) in [(30.0, 1.5), (60.0, 1.5), (60.0, 3.0), (144.0, 3.0), (240.0, 3.0)] {
        for (i, height) in (0..60u8).map(|i| (i, 2.0 + 0.0137 * Real::from(i))) {
            let roof = plateau(1.0).moved([-1.0, height + if i % 4 == 0 { 1.3 } else { 9.0 }, 0.0]);
            let game = Game::at_rate(
                hz,
                &tower(height).with(roof.cuboid()),
                CharacterConfig::default(),
                v(-0.5, 0.01, 0.0),
            );
            let mut game =
                with_tags(game.with_moves(Moves::default().with_ladder(Ladder::default())));
            let events = game.events(east(speed), 3 * hz as usize);
            assert!(
                changes(&events).len() == 2 && game.hero.feet().x > 0.3,
                "{hz} Hz, {speed} m/s, {height} m"
            );
        }
    }
}

#[test]
fn it_swims_off_from_the_foot_of_a_pool_ladder() {
    for setting in
        settings().filter(|it| it.build == Build::Cuboids).map(|it| Setting { yaw: 0.0, ..it })
    {
        let mut game = with_tags(setting.hero(
            &tower(5.0).with(water(0.0, 3.0)),
            Moves::all(),
            v(-0.45, 1.74, 0.0),
        ));
        game.play(east(3.0), setting.ticks(0.3));
        assert_eq!(
            changes(&game.events(east(-3.0), setting.ticks(3.0))),
            [(Move::Ladder, false), (Move::Swim, true)]
        );
        assert_near(game.hero.feet().y, 1.74, 0.05);
    }
}

#[test]
fn a_ladder_that_stands_above_its_roof_is_crossed_both_ways() {
    for (setting, height) in settings().flat_map(|it| [4.5, 5.0].map(|height| (it, height))) {
        let mut game = at_ladder(&setting, false, height, Vector::ZERO, v(1.0, 4.01, 0.0));
        for (speed, level) in [(-5.0, 0.01), (5.0, 4.01)] {
            let walk = Intent::velocity(setting.east(speed));
            let mut fastest: Real = 0.0;
            let arrives = (0..setting.ticks(5.0)).any(|_| {
                fastest = fastest.max(-game.tick(walk).movement.translation.y * setting.hz);
                game.hero.is_grounded() && (game.hero.feet().y - level).abs() < 0.01
            });
            assert!(arrives && fastest < 7.0, "{height}, {speed}: {fastest} {}", game.hero.feet());
        }
    }
}
