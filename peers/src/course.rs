//! The same input for every contender: several wanderers, which take turns in each tick.

use crate::contender::{Contender, Outcome};
use arena::wander::Wanderer;
use arena::{Command, Level, Spec};
use std::hint::black_box;
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;

pub const WALKERS: usize = 8;
/// Twice the largest cache of the machine that the manual's figures are from.
const FLUSHED_BYTES: usize = 64 << 20;
/// One move in this many is timed cold. It shares no factor with the walkers' number.
const COLD_EVERY: usize = 61;

pub struct Course {
    ticks: Vec<[Command; WALKERS]>,
    spawns: [Vector; WALKERS],
    /// Whoever falls below this starts again.
    lowest: Real,
}

/// What shows that a contender did the work.
#[derive(Clone, Copy, Default)]
pub struct Conduct {
    /// The share of its ticks that ended on the ground.
    pub grounded: f64,
    /// The share of the way asked for that it went, seen from above.
    pub progress: f64,
}

impl Course {
    pub fn new(level: &Level, spec: &Spec, ticks: usize) -> Self {
        let mut wanderers: [Wanderer; WALKERS] =
            std::array::from_fn(|i| Wanderer::new(1 + i as u64, spec.dt));
        let lift = Vector::Y * (0.5 * spec.mover.radius);
        Self {
            ticks: (0..ticks).map(|_| wanderers.each_mut().map(Wanderer::command)).collect(),
            spawns: std::array::from_fn(|i| level.spawns[i % level.spawns.len()] + lift),
            lowest: level.bounds().mins.y - 1.0,
        }
    }

    /// Plays it from the start. `round` makes one tick of every walker.
    fn play(
        &self,
        contender: &mut dyn Contender,
        mut round: impl FnMut(&mut dyn Contender, &[Command; WALKERS]) -> [Outcome; WALKERS],
    ) {
        self.spawns.iter().enumerate().for_each(|(walker, feet)| contender.place(walker, *feet));
        for commands in &self.ticks {
            contender.step();
            for (walker, outcome) in round(contender, commands).into_iter().enumerate() {
                if outcome.feet.y < self.lowest {
                    contender.place(walker, self.spawns[walker]);
                }
            }
        }
    }

    /// The time of each round of moves.
    pub fn warm(&self, contender: &mut dyn Contender) -> Vec<Duration> {
        let mut times = Vec::with_capacity(self.ticks.len());
        self.play(contender, |contender, commands| {
            let started = Instant::now();
            let outcomes = std::array::from_fn(|walker| contender.tick(walker, commands[walker]));
            times.push(started.elapsed());
            outcomes
        });
        times
    }

    /// The times of some single moves, each after the caches were filled with something else.
    pub fn cold(&self, contender: &mut dyn Contender) -> Vec<Duration> {
        let (mut other, mut times, mut moves) = (vec![1u8; FLUSHED_BYTES], Vec::new(), 0);
        self.play(contender, |contender, commands| {
            std::array::from_fn(|walker| {
                moves += 1;
                if moves % COLD_EVERY != 0 {
                    return contender.tick(walker, commands[walker]);
                }
                black_box(&mut other).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
                // The clock's own code is cold too.
                black_box(Instant::now().elapsed());
                let started = Instant::now();
                let outcome = contender.tick(walker, commands[walker]);
                times.push(started.elapsed());
                outcome
            })
        });
        times
    }

    pub fn conduct(&self, contender: &mut dyn Contender, spec: &Spec) -> Conduct {
        let (mut last, mut grounded, mut made, mut asked) = (self.spawns, 0, 0.0, 0.0);
        self.play(contender, |contender, commands| {
            std::array::from_fn(|walker| {
                let outcome = contender.tick(walker, commands[walker]);
                grounded += usize::from(outcome.grounded);
                made += f64::from((outcome.feet - last[walker]).with_y(0.0).length());
                asked += f64::from(commands[walker].velocity.length() * spec.dt);
                let has_fallen = outcome.feet.y < self.lowest;
                last[walker] = if has_fallen { self.spawns[walker] } else { outcome.feet };
                outcome
            })
        });
        let grounded = grounded as f64 / (WALKERS * self.ticks.len()) as f64;
        Conduct { grounded, progress: made / asked }
    }
}
