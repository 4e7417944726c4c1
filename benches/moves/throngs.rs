//! The slowest tick of characters that are all spawned at one point.

use arena::{Command, Driver, Level, Spec, Stage, Walker};
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;

const SECONDS: Real = 2.0;

pub struct Throng {
    pub count: usize,
    /// The updates of one tick, with surefoot's `Character` and with rapier's controller.
    pub updates: [Duration; 2],
    /// The world's step, among surefoot's bodies.
    pub step: Duration,
}

/// Each tick takes the least of `passes`, which leaves out the machine's interruptions.
pub fn run(scale: usize, passes: usize) -> Vec<Throng> {
    let measure = |count| {
        let ticks = Spec::default().ticks(SECONDS);
        let [step, ours] = slowest(Driver::Character, count, ticks, passes);
        // rapier's never part, so their ticks are all alike.
        let [_, rapier] = slowest(Driver::RapierLight, count, 3, passes);
        Throng { count, updates: [ours, rapier], step }
    };
    // The step's cost goes with the square of their number, so many more would take minutes.
    [50, 100, 200].map(|count| measure(count / scale)).into()
}

/// The slowest step, and the slowest round of updates.
fn slowest(driver: Driver, count: usize, ticks: usize, passes: usize) -> [Duration; 2] {
    let mut least = vec![[Duration::MAX; 2]; ticks];
    for _ in 0..passes {
        let (spec, mut stage) = (Spec::default(), Stage::ready(&Level::floor()));
        let spawn = |_| Walker::spawn(&mut stage.world, driver, spec, Vector::Y * 0.01);
        let mut walkers: Vec<Walker> = (0..count).map(spawn).collect();
        for [step, updates] in &mut least {
            let started = Instant::now();
            stage.step();
            *step = started.elapsed().min(*step);
            let started = Instant::now();
            for walker in &mut walkers {
                walker.tick(&mut stage.world, Command::go(Vector::ZERO));
            }
            *updates = started.elapsed().min(*updates);
        }
    }
    [0, 1].map(|i| least.iter().map(|it| it[i]).max().unwrap_or_default())
}
