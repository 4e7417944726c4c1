//! Tries to break the controller: random worlds, configs, input and time steps, with every tick
//! checked against the `oracle` crate.
//!
//! A trial is a function of its seed, so a fault is found again from the seed alone.

mod checks;
mod script;
mod subject;
mod witness;
mod worlds;

pub use checks::{Fault, FaultKind};

use crate::{Level, Stage};
use checks::Examiner;
use fastrand::Rng;
use rapier3d::prelude::*;
use script::Script;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use subject::Subject;
use witness::Witness;

/// The length of one trial.
pub const TICKS: u32 = 2000;

/// A level to hold trials in.
#[derive(Clone)]
pub struct Site {
    level: Level,
    /// Where the level's own frame, with Y up, stands in the world.
    frame: Pose,
    /// The length of a metre.
    scale: Real,
    /// The half extents of the thin shell that encloses it, if one does.
    shell: Option<Vector>,
    witness: Arc<Witness>,
}

impl Site {
    /// The random world of this seed.
    pub fn random(seed: u64) -> Self {
        worlds::generate(&mut Rng::with_seed(seed))
    }

    /// A level in metres, with Y up and at least one spawn.
    pub fn of(level: Level) -> Self {
        Self::new(level, Pose::IDENTITY, 1.0, None)
    }

    fn new(level: Level, frame: Pose, scale: Real, shell: Option<Vector>) -> Self {
        let witness = Arc::new(Witness::new(&level, &[]));
        Self { level, frame, scale, shell, witness }
    }

    fn encloses(&self, point: Vector) -> Option<bool> {
        let local = self.frame.inverse_transform_point(point);
        self.shell.map(|half| local.abs().cmplt(half).all())
    }

    /// Runs the trial of this seed. One in eight is run again, and must go the same way.
    ///
    /// # Errors
    /// The first fault found.
    pub fn trial(&self, seed: u64) -> Result<Coverage, Fault> {
        let (coverage, path) = self.run(seed, None)?;
        if seed.is_multiple_of(8) && self.run(seed, None)?.1 != path {
            return Err(Fault::new(FaultKind::Replay, TICKS, "a second run differs".into()));
        }
        Ok(coverage)
    }

    /// The pieces that a fault needs: each other one can be taken away just before its tick.
    pub fn shrink(&self, seed: u64, fault: &Fault) -> Vec<&Collider> {
        let mut cut = Cut { tick: fault.tick, pieces: Vec::new() };
        let mut needed = Vec::new();
        for (index, piece) in self.level.pieces.iter().enumerate() {
            cut.pieces.push(index);
            let again = self.run(seed, Some(&cut)).err();
            if again.is_none_or(|again| (again.kind, again.tick) != (fault.kind, fault.tick)) {
                cut.pieces.pop();
                needed.push(&piece.collider);
            }
        }
        needed
    }

    /// Also returns a hash of the path taken.
    fn run(&self, seed: u64, cut: Option<&Cut>) -> Result<(Coverage, u64), Fault> {
        let mut script = Script::new(self, seed);
        let mut stage = Stage::new(&self.level, script.dt);
        stage.world.gravity = self.frame.rotation * Vector::new(0.0, -9.81 * self.scale, 0.0);
        stage.world.integration_parameters.length_unit = self.scale;
        stage.step();
        let mut subject = Subject::spawn(&mut stage.world, &mut script);
        let mut examiner = Examiner::new(self);
        let mut path = DefaultHasher::new();
        for tick in 0..cut.map_or(TICKS, |cut| TICKS.min(cut.tick + 1)) {
            let cue = script.cue(examiner.is_lost());
            stage.world.integration_parameters.dt = cue.dt;
            if subject.needs_steps() || self.witness.has_motion() {
                stage.step();
            }
            if let Some(cut) = cut.filter(|cut| cut.tick == tick) {
                for piece in &cut.pieces {
                    stage.world.colliders[stage.colliders[*piece]].set_enabled(false);
                }
                examiner.witness = Arc::new(Witness::new(&self.level, &cut.pieces));
            }
            let deed = subject.act(&mut stage.world, &cue);
            examiner
                .examine(&stage, &deed)
                .map_err(|(kind, what)| Fault::new(kind, tick, format!("{what}\n{deed:?}")))?;
            deed.to.to_array().map(Real::to_bits).hash(&mut path);
        }
        Ok((examiner.coverage, path.finish()))
    }
}

/// Pieces that are taken away before a tick.
struct Cut {
    tick: u32,
    pieces: Vec<usize>,
}

/// What trials went through. Ticks that meet nothing would prove nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    /// Ticks checked.
    pub ticks: u64,
    /// Ticks that ended on the ground.
    pub grounded: u64,
    /// Ticks that ended against something too steep to walk on.
    pub at_wall: u64,
    /// Ticks that began in an overlap.
    pub overlapped: u64,
    /// Ticks that reported a crush.
    pub crushed: u64,
    /// Ticks on a moving body.
    pub carried: u64,
    /// Dead ends from which the way out was tried.
    pub dead_ends: u64,
    /// Spells of eight ticks or more in which a steady push made it go to and fro by over 2 mm.
    pub shakes: u64,
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.ticks += other.ticks;
        self.grounded += other.grounded;
        self.at_wall += other.at_wall;
        self.overlapped += other.overlapped;
        self.crushed += other.crushed;
        self.carried += other.carried;
        self.dead_ends += other.dead_ends;
        self.shakes += other.shakes;
    }
}
