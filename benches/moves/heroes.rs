//! What the game's own velocity and the built-in moves add to an update.

use arena::levels::{self, USUAL_SIZE};
use arena::wander::{Keeper, Wanderer};
use arena::{Driver, Level, Spec, Stage};
use std::time::{Duration, Instant};
use surefoot::moves::*;
use surefoot::{Character, Intent, MomentumConfig};

pub struct Hero {
    pub name: &'static str,
    /// Microseconds an update.
    pub time: f64,
}

#[derive(Clone, Copy, Default)]
struct Kit {
    moves: Moves,
    momentum: MomentumConfig,
    is_driven: bool,
}

/// The first has nothing on. Also returns the microseconds of a move of rapier's, on the same level and input.
pub fn run(ticks: usize, passes: usize) -> (Vec<Hero>, f64) {
    let (level, plain) = (levels::boxes(USUAL_SIZE), Kit::default());
    let with = |moves| Kit { moves, ..plain };
    let (none, guard) = (plain.moves, LedgeGuard::default().with_only_crouched(false));
    let jumps = none.with_air_jump(AirJump::default()).with_dash(Dash::default());
    let kits = [
        ("nothing", plain),
        ("a driven velocity", Kit { is_driven: true, ..plain }),
        ("momentum", Kit { momentum: MomentumConfig::KEPT, ..plain }),
        ("air jump, dash, crouch jump", with(jumps.with_crouch_jump(CrouchJump::default()))),
        (
            "wall slide, wall jump",
            with(none.with_wall_slide(WallSlide::default()).with_wall_jump(WallJump::default())),
        ),
        ("mantle, hang", with(none.with_mantle(Mantle::default()).with_hang(Hang::default()))),
        ("ladder, swim", with(none.with_ladder(Ladder::default()).with_swim(Swim::default()))),
        ("flat foot", with(none.with_flat_foot(FlatFoot::default()))),
        ("ledge guard, always", with(none.with_ledge_guard(guard))),
        ("`Moves::all()`", with(Moves::all())),
    ];
    // They take turns, and each one's best pass counts.
    let (mut least, mut rapier) = (kits.map(|_| Duration::MAX), Duration::MAX);
    for _ in 0..passes {
        least
            .iter_mut()
            .zip(&kits)
            .for_each(|(least, (_, kit))| *least = play(&level, kit, ticks).min(*least));
        for driver in [Driver::Rapier, Driver::RapierLight] {
            rapier =
                rapier.min(crate::wander(&level, driver, ticks).iter().map(|tick| tick.time).sum());
        }
    }
    let each = |time: Duration| time.as_secs_f64() * 1e6 / ticks as f64;
    let hero =
        |((name, _), time): (&(&'static str, Kit), Duration)| Hero { name, time: each(time) };
    (kits.iter().zip(least).map(hero).collect(), each(rapier))
}

fn play(level: &Level, kit: &Kit, ticks: usize) -> Duration {
    let (spec, mut keeper, mut total) = (Spec::default(), Keeper::new(level), Duration::ZERO);
    for seed in 1..=crate::LEGS {
        let (mut stage, mut wanderer) = (Stage::new(level, spec.dt), Wanderer::new(seed, spec.dt));
        let config = spec.character().with_momentum(kit.momentum);
        let mut hero =
            Character::spawn(&mut stage.world, config, keeper.spawn(&spec)).expect("a valid spec");
        hero.set_moves(kit.moves).expect("valid moves");
        for _ in 0..ticks / crate::LEGS as usize {
            stage.step();
            let command = wanderer.command();
            let intent = Intent::velocity(command.velocity).jump(command.jump);
            let own = command.velocity.with_y(hero.relative_velocity().y);
            let intent = if kit.is_driven { intent.drive(own).gravity(true) } else { intent };
            let started = Instant::now();
            hero.update(&mut stage.world, intent).expect("valid input");
            total += started.elapsed();
        }
    }
    total
}
