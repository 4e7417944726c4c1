//! What a `Character` that stands still costs, beside one that walks.

use arena::wander::Wanderer;
use arena::{Command, Level, Spec, Stage};
use std::hint::black_box;
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, Intent};

const CHARACTERS: usize = 8;
/// Ticks in which they wander apart, and then come to rest or set out.
const WARM_UP: [usize; 2] = [240, 120];

pub struct Rest {
    pub name: String,
    /// Microseconds an update.
    pub standing: f64,
    pub walking: f64,
}

/// Each tick takes the least of `passes`, which leaves out the machine's interruptions.
pub fn run(name: &str, level: &Level, ticks: usize, passes: usize) -> Rest {
    let mut least = [(); 2].map(|()| vec![Duration::MAX; ticks]);
    for _ in 0..passes {
        for (stands, least) in [true, false].into_iter().zip(&mut least) {
            let times = play(level, stands, ticks);
            least.iter_mut().zip(times).for_each(|(least, time)| *least = time.min(*least));
        }
    }
    let mean = |all: Vec<Duration>| {
        all.iter().sum::<Duration>().as_secs_f64() * 1e6 / (ticks * CHARACTERS) as f64
    };
    let [standing, walking] = least.map(mean);
    Rest { name: name.into(), standing, walking }
}

/// The time of each round of updates, after the warm-up.
fn play(level: &Level, stands: bool, ticks: usize) -> Vec<Duration> {
    let (spec, mut stage) = (Spec::default(), Stage::ready(level));
    let lowest = level.bounds().mins.y - 1.0;
    let place = |i: usize| level.spawns[i % level.spawns.len()] + Vector::Y * spec.mover.radius;
    let mut all: [_; CHARACTERS] = std::array::from_fn(|i| {
        let character = Character::spawn(&mut stage.world, spec.character(), place(i));
        (character.expect("a valid spec"), Wanderer::new(1 + i as u64, spec.dt))
    });
    let tick = |tick: usize| {
        let intents = all.each_mut().map(|(_, wanderer)| match wanderer.command() {
            _ if stands && tick >= WARM_UP[0] => Intent::idle(),
            Command { velocity, .. } => Intent::velocity(velocity),
        });
        stage.step();
        let started = Instant::now();
        for ((character, _), intent) in all.iter_mut().zip(intents) {
            black_box(&character.update(&mut stage.world, intent)).as_ref().expect("valid input");
        }
        let time = started.elapsed();
        for (i, (character, _)) in all.iter_mut().enumerate() {
            if character.feet().y < lowest {
                character.teleport(&mut stage.world, place(i)).expect("a finite place");
            }
        }
        time
    };
    let warm_up = WARM_UP[0] + WARM_UP[1];
    (0..warm_up + ticks).map(tick).collect::<Vec<_>>().split_off(warm_up)
}
