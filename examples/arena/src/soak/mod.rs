//! Tries to break the controller: random worlds, configs, input and time steps, with every tick
//! checked against the `oracle` crate.
//!
//! A trial is a function of its seed, so a fault is found again from the seed alone.

mod checks;
mod scene;
mod script;
mod subject;
mod witness;
mod worlds;

pub use checks::{Fault, FaultKind};
pub use scene::Scene;

use crate::{Level, Stage};
use checks::Examiner;
use fastrand::Rng;
use rapier3d::prelude::*;
use script::{Cue, Script};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use subject::{Deed, Subject};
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
        let witness = Arc::new(Witness::new(&level));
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
        let (coverage, path) = self.run(seed)?;
        if seed.is_multiple_of(8) && self.run(seed)?.1 != path {
            return Err(Fault::new(FaultKind::Replay, TICKS, "a second run differs".into()));
        }
        Ok(coverage)
    }

    fn start(&self, script: &mut Script<'_>) -> Play<'_> {
        Play::new(self, script.dt, |world| Subject::spawn(world, script))
    }

    /// Also returns a hash of the path taken.
    fn run(&self, seed: u64) -> Result<(Coverage, u64), Fault> {
        let mut script = Script::new(self, seed);
        let (mut play, mut path) = (self.start(&mut script), DefaultHasher::new());
        for _ in 0..TICKS {
            let deed = play.tick(&script.cue(play.examiner.is_lost()))?;
            deed.to.to_array().map(Real::to_bits).hash(&mut path);
        }
        Ok((play.examiner.coverage, path.finish()))
    }
}

/// A trial or a scene, under way.
struct Play<'a> {
    site: &'a Site,
    stage: Stage,
    subject: Subject,
    examiner: Examiner<'a>,
    ticks: u32,
}

impl<'a> Play<'a> {
    /// Steps the world by `dt`, and then calls `spawn`.
    fn new(site: &'a Site, dt: Real, spawn: impl FnOnce(&mut PhysicsWorld) -> Subject) -> Self {
        let mut stage = Stage::new(&site.level, dt);
        stage.world.gravity = site.frame.rotation * Vector::new(0.0, -9.81 * site.scale, 0.0);
        stage.world.integration_parameters.length_unit = site.scale;
        stage.step();
        let subject = spawn(&mut stage.world);
        Self { site, stage, subject, examiner: Examiner::new(site), ticks: 0 }
    }

    fn tick(&mut self, cue: &Cue) -> Result<Deed, Fault> {
        self.stage.world.integration_parameters.dt = cue.dt;
        if self.subject.needs_steps() || self.site.witness.has_motion() {
            self.stage.step();
        }
        let (deed, tick) = (self.subject.act(&mut self.stage.world, cue), self.ticks);
        self.ticks += 1;
        match self.examiner.examine(&self.stage, &deed) {
            Ok(()) => Ok(deed),
            Err((kind, what)) => Err(Fault::new(kind, tick, format!("{what}\n{deed:?}"))),
        }
    }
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
    }
}
