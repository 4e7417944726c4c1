//! A wall that is built in courses, each a little behind the last, has no ledges.

use super::{Setting, changes, plateau, settings};
use crate::harness::*;
use surefoot::moves::{FlatFoot, Hang, Move, Moves};

/// Up to 6 m, from x = 0 on.
fn courses(setting: &Setting, rise: Real, set_back: Real) -> Level {
    let numbers = (0..(6.0 / rise) as u8).map(Real::from);
    setting.level(numbers.map(|i| plateau(rise).moved([i * set_back, i * rise, 0.0])))
}

/// Its moves, as it runs at the wall and jumps twice a second.
fn assault(setting: &Setting, game: &mut Game) -> Vec<(Move, bool)> {
    let run = Intent::velocity(setting.east(5.0));
    let jump = |_| [(true, 0.4), (false, 0.1)];
    let play = |(held, time)| changes(&game.events(run.jump(held), setting.ticks(time)));
    (0..4).flat_map(jump).flat_map(play).collect()
}

#[test]
fn neither_a_hand_nor_a_flat_foot_holds_on_a_seam() {
    let moves = Moves::default().with_hang(Hang::default()).with_flat_foot(FlatFoot::default());
    for setting in settings() {
        for (rise, set_back) in [(0.3, 0.01), (0.3, 0.03), (1.0, 0.02), (0.3, 0.045), (1.0, 0.045)]
        {
            let level = courses(&setting, rise, set_back);
            let mut game = setting.hero(&level, moves, v(-1.0, 0.01, 0.0));
            assert_eq!(assault(&setting, &mut game), [], "{rise} up and {set_back} back");
            assert_near(
                game.play(Intent::idle(), setting.ticks(1.5)).last().unwrap().y,
                0.01,
                1e-3,
            );
        }
    }
}

#[test]
fn both_hold_on_a_narrow_ledge() {
    for setting in settings() {
        for (rise, moves, kind) in [
            (2.5, Moves::default().with_hang(Hang::default()), Move::Hang),
            (1.0, Moves::default().with_flat_foot(FlatFoot::default()), Move::FlatFoot),
        ] {
            let mut game = setting.hero(&courses(&setting, rise, 0.06), moves, v(-1.0, 0.01, 0.0));
            assert!(assault(&setting, &mut game).contains(&(kind, true)), "{kind:?}");
        }
    }
}
