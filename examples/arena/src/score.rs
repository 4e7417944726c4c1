//! Runs a course for each contender, and scores it.

use crate::courses::Course;
use crate::judge::{Judge, Tally};
use crate::level::Motion;
use crate::wander::Keeper;
use crate::{Driver, Spec, Stage, Tick, Walker};
use oracle::Geometry;
use rapier3d::prelude::*;
use serde::Serialize;
use std::cmp::Ordering;
use std::time::{Duration, Instant};

/// How one contender did on one course.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// How it missed the course's goal, if it did.
    pub missed: Option<String>,
    /// The judge's findings.
    #[serde(flatten)]
    pub tally: Tally,
    /// The mean time inside the controller.
    pub microseconds_per_move: f64,
}

impl Outcome {
    /// Lower is better: a missed goal first, then the number of faults.
    fn badness(&self) -> (bool, u32) {
        (self.missed.is_some(), self.tally.faults())
    }
}

/// Who behaved better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    /// surefoot did.
    Surefoot,
    /// rapier did.
    Rapier,
    /// Neither.
    Tie,
}

/// How all contenders did on one course.
#[derive(Clone, Debug, Serialize)]
pub struct Score {
    /// The course's name.
    pub name: String,
    /// Its goal.
    pub goal: &'static str,
    /// It is one wanderer in a full level, as the benchmarks are.
    pub is_full_level: bool,
    /// `surefoot::control`.
    pub surefoot: Outcome,
    /// rapier's controller with gravity in every request.
    pub rapier_with_gravity: Outcome,
    /// rapier's controller with none while grounded.
    pub rapier_without_gravity: Outcome,
    /// Against rapier's better behaviour.
    pub winner: Winner,
    /// rapier's better time over surefoot's.
    pub speed_ratio: f64,
}

impl Score {
    /// Runs all three. `progress` is told the share done.
    pub fn of(course: &Course, spec: Spec, progress: &mut dyn FnMut(f64)) -> Self {
        let judge = Judge::new(&course.level, spec);
        let mut done = 0.0;
        let [surefoot, with, without] =
            [Driver::Control, Driver::Rapier, Driver::RapierLight].map(|driver| {
                let outcome = outcome(course, &judge, driver, spec, &mut |share| {
                    progress((done + share) / 3.0)
                });
                done += 1.0;
                outcome
            });
        Self {
            name: course.name.clone(),
            goal: course.goal,
            is_full_level: course.is_lone_wander(),
            winner: match surefoot.badness().cmp(&with.badness().min(without.badness())) {
                Ordering::Less => Winner::Surefoot,
                Ordering::Equal => Winner::Tie,
                Ordering::Greater => Winner::Rapier,
            },
            speed_ratio: with.microseconds_per_move.min(without.microseconds_per_move)
                / surefoot.microseconds_per_move,
            surefoot,
            rapier_with_gravity: with,
            rapier_without_gravity: without,
        }
    }

    /// rapier's better behaviour.
    pub fn rapier(&self) -> &Outcome {
        std::cmp::min_by_key(&self.rapier_without_gravity, &self.rapier_with_gravity, |outcome| {
            outcome.badness()
        })
    }
}

/// One tick of a whole stage.
struct Frame {
    /// One for each walker.
    ticks: Vec<Tick>,
    /// The level's moving pieces, as the walkers met them.
    moving: Vec<Collider>,
}

/// Runs a course, and only then judges it, so that the judge does not disturb the timing.
pub fn outcome(
    course: &Course,
    judge: &Judge,
    driver: Driver,
    spec: Spec,
    progress: &mut dyn FnMut(f64),
) -> Outcome {
    let frames = run(course, driver, spec, progress);
    let mut tally = Tally::default();
    for frame in &frames {
        for (i, tick) in frame.ticks.iter().enumerate() {
            let capsule = |tick: &Tick| {
                ColliderBuilder::new(spec.shape()).position(spec.pose(tick.to)).build()
            };
            let close = |other: &&Tick| other.to.distance(tick.to) < 2.0 * spec.mover.height;
            // The walkers that moved before this one are where they ended, and the rest are not yet.
            let waiting = frame.ticks[i + 1..]
                .iter()
                .filter(close)
                .map(|other| Tick { to: other.from, ..*other });
            let walkers: Vec<Collider> = frame.ticks[..i]
                .iter()
                .filter(close)
                .copied()
                .chain(waiting)
                .map(|other| capsule(&other))
                .collect();
            let others = frame
                .moving
                .iter()
                .chain(&walkers)
                .map(|collider| (ColliderHandle::invalid(), collider));
            let alone = frame.moving.is_empty() && walkers.is_empty();
            tally.add(judge.examine(tick, (!alone).then(|| Geometry::new(others)).as_ref()));
        }
    }
    let first: Vec<Tick> = frames.iter().map(|frame| frame.ticks[0]).collect();
    let time: Duration = frames.iter().flat_map(|frame| &frame.ticks).map(|tick| tick.time).sum();
    let each = time.as_secs_f64() / f64::from(tally.ticks) - clock_cost().as_secs_f64();
    Outcome { missed: (course.check)(&first).err(), tally, microseconds_per_move: each * 1e6 }
}

fn run(course: &Course, driver: Driver, spec: Spec, progress: &mut dyn FnMut(f64)) -> Vec<Frame> {
    let (mut stage, mut keeper) = (Stage::new(&course.level, spec.dt), Keeper::new(&course.level));
    let mut walkers: Vec<_> = (0..course.walkers)
        .map(|i| {
            (
                Walker::spawn(&mut stage.world, driver, spec, keeper.spawn(&spec)),
                course.script.commands(&spec, i),
            )
        })
        .collect();
    walkers.iter_mut().for_each(|(walker, _)| walker.places_body = course.walkers > 1);
    let pieces = course.level.pieces.iter().zip(stage.colliders.clone());
    let moving: Vec<ColliderHandle> = pieces
        .filter(|(piece, _)| !matches!(piece.motion, Motion::Fixed))
        .map(|(_, handle)| handle)
        .collect();
    let frame = |number: usize| {
        if number.is_multiple_of(1000) {
            progress(number as f64 / course.ticks as f64);
        }
        stage.step();
        let moving = moving.iter().map(|handle| stage.world.colliders[*handle].clone()).collect();
        let mut ticks = Vec::with_capacity(walkers.len());
        for (walker, commands) in &mut walkers {
            let tick = walker.tick(&mut stage.world, commands.next().unwrap_or_default());
            if course.is_lone_wander() {
                keeper.tend(&mut stage, walker, &tick);
            }
            ticks.push(tick);
        }
        Frame { ticks, moving }
    };
    (0..course.ticks).map(frame).collect()
}

/// The least time that the clock reads for doing nothing.
pub fn clock_cost() -> Duration {
    (0..1000).map(|_| Instant::now().elapsed()).min().unwrap_or_default()
}

/// The geometric mean.
pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
