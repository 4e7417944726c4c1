//! Speed that is kept along slopes, and off their lips.

use super::{Setting, plateau, settings};
use crate::harness::*;
use surefoot::MomentumConfig;

fn keeping(momentum: MomentumConfig) -> CharacterConfig {
    CharacterConfig::default().with_momentum(momentum)
}

/// A ramp that comes up out of the floor to a lip at x = 0.
fn ramp(degrees: Real, lip: Real) -> Block {
    Block::between([-20.0, -1.0, -9.0], [0.0, 0.0, 9.0])
        .turned(Vector::Z, degrees)
        .moved([0.0, lip, 0.0])
}

/// Runs at `speed` until it leaves the ground, and then flies with the velocity that it has.
fn flight(
    setting: &Setting,
    blocks: &[Block],
    config: CharacterConfig,
    speed: Real,
    driven: bool,
) -> (Vector, Real) {
    let config = config.with_air_acceleration(Some(0.0));
    let mut game =
        setting.game(&setting.level(blocks.iter().copied()), config, v(-12.0, 0.01, 0.0));
    let run = if driven {
        Intent::driven(setting.east(speed))
    } else {
        Intent::velocity(setting.east(speed))
    };
    while game.hero.is_grounded() {
        assert!(setting.back(game.hero.feet()).x < 1.0, "it never left the ground");
        game.tick(run.gravity(true));
    }
    let (velocity, mut highest) = (game.hero.relative_velocity(), game.hero.feet().y);
    for _ in 0..setting.ticks(1.0) {
        game.tick(if driven {
            Intent::driven(game.hero.relative_velocity()).gravity(true)
        } else {
            Intent::idle()
        });
        highest = highest.max(game.hero.feet().y);
    }
    (setting.back(velocity), highest)
}

#[test]
fn ramp_launch() {
    let (sin, cos) = Real::to_radians(30.0).sin_cos();
    // The round foot leaves the lip with its centre on the ramp's normal.
    let lip = 3.0 + 0.36 * cos - 0.35;
    for (setting, driven) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let plain = flight(&setting, &[ramp(30.0, 3.0)], CharacterConfig::default(), 20.0, driven);
        assert!(plain.0.y <= 0.0 && plain.1 < 3.2, "{plain:?}");
        for blocks in [&[ramp(30.0, 3.0)][..], &[ramp(30.0, 3.0), plateau(3.0)]] {
            for (along, speed) in [(true, 20.0), (false, 20.0), (true, 6.0)] {
                let config = keeping(MomentumConfig::KEPT.with_along_slopes(along));
                let (velocity, highest) = flight(&setting, blocks, config, speed, driven);
                let speed = if along { speed } else { speed / cos };
                assert_near(velocity.x, speed * cos, 0.1);
                let height = (speed * sin).powi(2) / 30.0;
                assert_near(highest, lip + height, 0.01 * height + 0.04);
            }
        }
    }
}

#[test]
fn its_speed_is_along_the_ground_up_down_and_across() {
    for (setting, heading) in
        settings().flat_map(|it| [0.0, 50.0, 180.0].map(|heading| (it, heading)))
    {
        let level = setting.level([Block::slope(35.0, 30.0).moved([0.0, 20.0, 0.0])]);
        let mut game = setting.game(&level, keeping(MomentumConfig::KEPT), v(0.0, 20.09, 0.0));
        game.play(Intent::idle(), setting.ticks(0.5));
        let intent = Intent::velocity(setting.turn() * toward(heading) * 6.0);
        for pair in game.play(intent, setting.ticks(1.0)).windows(2) {
            assert_near(pair[0].distance(pair[1]) * setting.hz, 6.0, 0.01);
        }
        assert!(game.hero.is_grounded());
        assert_near(game.hero.relative_velocity().length(), 6.0, 1e-4);
    }
}

#[test]
fn stairs_bumps_and_gentle_hills_throw_no_one() {
    for setting in settings() {
        let hills = arena::level::height_mesh(60.0, 60, |x, _| 0.5 * (0.3 * x).sin());
        for level in [
            setting.level(Block::stairs(12, 0.18, 0.28, 9.0)),
            setting.level([ramp(30.0, 0.15)]),
            Level::default().with(hills.translation(Vector::Y * -0.5)),
        ] {
            let mut game = setting.game(&level, keeping(MomentumConfig::KEPT), v(-2.0, 0.01, 0.0));
            game.play(Intent::idle(), setting.ticks(0.6));
            let events = game.events(Intent::velocity(setting.east(5.0)), setting.ticks(2.2));
            assert!(!events.contains(&CharacterEvent::LeftGround), "{events:?}");
        }
    }
}

#[test]
fn a_jump_on_the_way_up_adds_to_the_climb() {
    for setting in settings() {
        let mut game = setting.game(
            &setting.level([ramp(30.0, 9.0)]),
            keeping(MomentumConfig::KEPT),
            v(-17.0, 0.01, 0.0),
        );
        let run = Intent::velocity(setting.east(10.0));
        game.play(run, setting.ticks(0.5));
        game.tick(run.jump(true));
        assert_near(game.hero.relative_velocity().y, 5.0 + 6.0 - 15.0 / setting.hz, 0.01);
    }
}

#[test]
fn it_leaves_the_end_of_a_downward_ramp_along_its_line() {
    for setting in settings() {
        let chute = ramp(-30.0, 9.0);
        let config = keeping(MomentumConfig::KEPT).with_air_acceleration(Some(0.0));
        let mut game = setting.game(&setting.level([chute]), config, v(-5.0, 12.0, 0.0));
        game.play(Intent::idle(), setting.ticks(0.6));
        while game.hero.is_grounded() {
            game.tick(Intent::velocity(setting.east(10.0)));
        }
        assert_at(
            setting.back(game.hero.relative_velocity()),
            v(8.66, -5.0 - 7.5 / setting.hz, 0.0),
            0.05 + 7.5 / setting.hz,
        );
    }
}

#[test]
fn steep_run_out() {
    for (setting, kept) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let config = keeping(MomentumConfig::default().with_along_slopes(kept));
        let mut game =
            setting.game(&setting.level([Block::slope(50.0, 20.0)]), config, v(7.95, 9.68, 0.0));
        let mut speed = 0.0;
        while !game.hero.is_grounded() {
            speed = game.hero.velocity().length();
            game.tick(Intent::idle());
        }
        assert_near(speed, 17.0, 0.5);
        let (start, level) = (game.hero.feet(), speed * Real::to_radians(50.0).cos());
        let end = *game.play(Intent::idle(), setting.ticks(1.0)).last().unwrap();
        // The braking is 20, and a tick's move is made at the speed that it ends with.
        let expected = if kept { level * level / 40.0 - 0.5 * level / setting.hz } else { 0.0 };
        assert_near(end.distance(start), expected, 0.05 * expected + 1e-3);
        assert_eq!(game.hero.velocity(), Vector::ZERO);
    }
}

#[test]
fn a_friction_that_never_quite_stops_it_is_no_error() {
    for setting in settings() {
        let mut game = setting
            .game(
                &setting.level([ramp(10.0, 2.0)]),
                keeping(MomentumConfig::KEPT),
                v(-12.0, 0.01, 0.0),
            )
            .with_moves(surefoot::moves::Moves::all());
        // Halved so often, it goes through every size that a float can hold.
        let mut velocity = setting.east(4.0);
        for _ in 0..160 {
            game.tick(Intent::driven(velocity).gravity(true));
            assert!(game.hero.is_grounded() && game.hero.relative_velocity().is_finite());
            velocity *= 0.5;
        }
    }
}

/// An arc of radius 3 that curves up from the floor at x = 0, in `facets`.
fn kicker(degrees: Real, facets: u8) -> Level {
    let rib = |i: u8| {
        let (sin, cos) = (degrees * Real::from(i) / Real::from(facets)).to_radians().sin_cos();
        [-3.0, 3.0].map(|z| v(3.0 * sin, 3.0 - 3.0 * cos, z))
    };
    let quad = |i: u32| [[2 * i, 2 * i + 1, 2 * i + 2], [2 * i + 1, 2 * i + 3, 2 * i + 2]];
    let (points, triangles) = ((0..=facets).flat_map(rib), (0..facets.into()).flat_map(quad));
    Level::floor().with(ColliderBuilder::trimesh(points.collect(), triangles.collect()).unwrap())
}

/// How high it gets, if it comes from `start` at `speed` and keeps the velocity that it has.
fn coast(hz: Real, level: &Level, start: Real, speed: Real) -> Real {
    let mut game = Game::at_rate(hz, level, keeping(MomentumConfig::KEPT), v(start, 0.01, 0.0));
    game.play(Intent::driven(Vector::X * speed).gravity(true), 2);
    let tick = |_| {
        game.tick(Intent::driven(game.hero.relative_velocity()).gravity(true));
        game.hero.feet().y
    };
    (0..(2.0 * hz) as usize).map(tick).fold(0.0, Real::max)
}

#[test]
fn a_curved_ramp_launches_it_wherever_the_ticks_fall() {
    for (hz, facets) in [30.0, 60.0, 144.0].into_iter().flat_map(|hz| [(hz, 8), (hz, 24)]) {
        let level = kicker(40.0, facets);
        for (step, speed) in (0..10u8).flat_map(|it| [(it, 10.0), (it, 18.0)]) {
            let height = coast(hz, &level, -2.0 - 0.061 * Real::from(step), speed) - 0.7;
            let ideal = (speed * Real::to_radians(40.0).sin()).powi(2) / 30.0;
            assert!(
                (0.65..1.05).contains(&(height / ideal)),
                "{hz} Hz, {facets}, {speed}: {height}"
            );
        }
    }
}

#[test]
fn a_quarter_pipe_takes_it_on_past_the_slope_limit() {
    for (hz, step) in
        [30.0, 60.0, 144.0].into_iter().flat_map(|hz| (0..5u8).map(move |it| (hz, it)))
    {
        let height = coast(hz, &kicker(86.0, 24), -2.0 - 0.11 * Real::from(step), 12.0);
        let ideal = 12.0 * 12.0 / 30.0;
        assert!((0.8..1.25).contains(&(height / ideal)), "{hz} Hz: {height}");
    }
}
