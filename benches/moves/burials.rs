//! The slowest update of a character that is spawned deep inside the level.

use arena::burials::{Burial, burials};
use arena::{Driver, Spec, Stage};
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, Intent};

pub struct Escape {
    pub name: &'static str,
    /// The updates that it took to get out.
    pub updates: usize,
    pub slowest: Duration,
    /// One move of rapier's controller from the same place, and whether that got it out.
    pub rapier: (Duration, bool),
}

/// Each update takes the least of `passes`, which leaves out the machine's interruptions.
pub fn run(passes: usize) -> Vec<Escape> {
    let measure = |Burial { name, level, feet }| {
        let mut stage = Stage::ready(&level);
        let rapier = rapier_move(&stage, feet);
        let mut hero = Character::spawn(&mut stage.world, CharacterConfig::default(), feet)
            .expect("the default config is valid");
        let mut times = escape(&mut stage, &mut hero, feet);
        for _ in 1..passes {
            let again = escape(&mut stage, &mut hero, feet);
            times.iter_mut().zip(again).for_each(|(time, again)| *time = again.min(*time));
        }
        let slowest = times.iter().copied().max().unwrap_or_default();
        Escape { name, updates: times.len(), slowest, rapier }
    };
    burials().map(measure).collect()
}

/// The time of each update until it is out, for at most ten seconds of play.
fn escape(stage: &mut Stage, hero: &mut Character, feet: Vector) -> Vec<Duration> {
    hero.teleport(&mut stage.world, feet).expect("a finite place");
    let mut times = Vec::new();
    loop {
        let started = Instant::now();
        let report = hero.update(&mut stage.world, Intent::idle()).expect("a valid intent");
        times.push(started.elapsed());
        if !report.movement.crushed || times.len() == Spec::default().ticks(10.0) {
            return times;
        }
    }
}

fn rapier_move(stage: &Stage, feet: Vector) -> (Duration, bool) {
    let spec = Spec::default();
    let (controller, shape) = (Driver::RapierLight.controller(&spec), spec.shape());
    let (queries, pose, started) = (stage.world.query_pipeline(), spec.pose(feet), Instant::now());
    let made = controller.move_shape(spec.dt, &queries, &*shape.0, &pose, Vector::ZERO, drop);
    let time = started.elapsed();
    let there = spec.pose(feet + made.translation);
    (time, queries.intersect_shape(there, &*shape.0).next().is_none())
}
