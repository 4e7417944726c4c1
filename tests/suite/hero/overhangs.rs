//! Walls that lean, mostly over the character.

use super::settings;
use crate::harness::*;
use surefoot::moves::{Hang, Move, Moves};

/// Its face rises from x = 0.
fn leaning(height: Real, degrees: Real) -> Block {
    Block::between([0.0, -3.0, -10.0], [10.0, height, 10.0]).turned(Vector::Z, degrees)
}

#[test]
fn a_push_at_one_takes_little_from_a_jump() {
    for (setting, degrees) in settings().flat_map(|it| [2.0, 10.0, 25.0].map(|lean| (it, lean))) {
        let level = setting.level([leaning(9.0, degrees)]);
        let height = |speed: Real, is_driven: bool| {
            let config = CharacterConfig::default().with_surfing(false);
            let mut game = setting.game(&level, config, v(-2.0, 0.01, 0.0));
            game.play(Intent::velocity(setting.east(5.0)), setting.ticks(0.5));
            let mut tick = |_| {
                let (walk, rise) = (setting.east(speed), Vector::Y * game.hero.velocity().y);
                let own = Intent::driven(walk + rise).gravity(true);
                game.tick(if is_driven { own } else { Intent::velocity(walk) }.jump(true));
                game.hero.feet().y - 0.01
            };
            (0..setting.ticks(0.6)).map(&mut tick).fold(0.0, Real::max)
        };
        // With no push, the wall takes only the part of the jump that goes into it.
        let kept = Real::to_radians(degrees).cos().powi(2);
        for (speed, is_driven) in [(0.0, false), (5.0, false), (5.0, true)] {
            let height = height(speed, is_driven);
            let bounds = 1.17 * kept.powi(3)..1.21 * kept;
            assert!(bounds.contains(&height), "{degrees}°, {speed}, {is_driven}: {height}");
        }
    }
}

#[test]
fn it_hangs_from_one_and_climbs_it() {
    for (setting, degrees) in
        settings().flat_map(|it| [-13.0, 3.0, 10.0, 25.0].map(|lean| (it, lean)))
    {
        let height = 2.4 / Real::to_radians(degrees).cos();
        let moves = Moves::default().with_hang(Hang::default());
        let level = setting.level([leaning(height, degrees)]);
        let mut game =
            setting.hero(&level, moves, v(if degrees < 0.0 { -0.9 } else { -1.8 }, 0.01, 0.0));
        game.play(Intent::velocity(setting.east(2.0)).jump(true), setting.ticks(0.8));
        game.play(Intent::idle(), setting.ticks(0.5));
        assert!(game.hero.is_doing(Move::Hang), "{degrees}°: {}", game.hero.feet());
        assert_near(game.hero.feet().y, 0.6, 0.01);
        game.play(Intent::idle().jump(true), setting.ticks(1.5));
        assert!(game.hero.is_grounded() && game.hero.feet().y > 2.3, "{}", game.hero.feet());
    }
}
