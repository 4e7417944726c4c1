//! Tries to break the controller: random worlds, configs, input and time steps, with every tick
//! checked against the `oracle` crate.
//!
//! A trial is a function of its seed, so a fault is found again from the seed alone.

mod afloat;
mod checks;
mod focus;
mod life;
mod moves;
mod play;
mod rest;
mod scene;
mod script;
mod subject;
mod witness;
mod worlds;

pub use checks::{Fault, FaultKind};
pub use focus::Focus;
pub use scene::Scene;

use crate::Level;
use fastrand::Rng;
use life::Life;
use play::Play;
use rapier3d::prelude::*;
use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use witness::Survey;

/// rapier 0.36.1 loses track of the contacts between a dynamic ball and voxels, with no character in the world.
fn is_rapiers_own(panic: &(dyn Any + Send), world: &PhysicsWorld) -> bool {
    let of_shape =
        |shape| world.colliders.iter().filter(move |it| it.1.shape().shape_type() == shape);
    panic.downcast_ref::<&str>().is_some_and(|it| it.starts_with("stale ContactRef"))
        && of_shape(ShapeType::Voxels).next().is_some()
        && of_shape(ShapeType::Ball)
            .filter_map(|it| it.1.parent())
            .any(|it| world.bodies[it].is_dynamic())
}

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
    survey: Arc<Survey>,
    /// Only one that [shapes](Focus::shaping) its trials.
    focus: Option<Focus>,
    /// The length of a trial.
    ticks: u32,
}

impl Site {
    /// The random world of this seed.
    pub fn random(seed: u64, focus: Option<Focus>) -> Self {
        worlds::generate(&mut Rng::with_seed(seed), Focus::cramping(focus)).with_focus(focus)
    }

    /// A level in metres, with Y up and at least one spawn.
    pub fn of(level: Level) -> Self {
        Self::new(level, Pose::IDENTITY, 1.0, None)
    }

    /// The same level, for trials with this focus.
    pub fn with_focus(self, focus: Option<Focus>) -> Self {
        Self { focus: Focus::shaping(focus), ticks: Focus::ticks(focus), ..self }
    }

    fn new(level: Level, frame: Pose, scale: Real, shell: Option<Vector>) -> Self {
        let survey = Arc::new(Survey::new(&level));
        Self { level, frame, scale, shell, survey, focus: None, ticks: Focus::ticks(None) }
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
        let mut play = None;
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(seed, &mut play)));
        let (coverage, path) = match outcome {
            Ok(outcome) => outcome?,
            Err(panic) if play.is_some_and(|it| is_rapiers_own(&*panic, &it.stage.world)) => {
                return Ok(Coverage { abandoned: 1, ..Coverage::default() });
            }
            Err(_) => {
                return Err(Fault::new(FaultKind::Panic, self.ticks, "see its message".into()));
            }
        };
        if seed.is_multiple_of(8) && self.run(seed, &mut None)?.1 != path {
            return Err(Fault::new(FaultKind::Replay, self.ticks, "a second run differs".into()));
        }
        Ok(coverage)
    }

    /// Also returns a hash of the paths taken. The play is put in `kept`, to outlast a panic.
    fn run<'a>(&'a self, seed: u64, kept: &mut Option<Play<'a>>) -> Result<(Coverage, u64), Fault> {
        let ((play, mut scripts), mut path) = (Play::trial(self, seed), DefaultHasher::new());
        let play = kept.insert(play);
        for _ in 0..self.ticks {
            play.live(Life::stir);
            for deed in play.tick(&play.cues(&mut scripts))? {
                deed.to.to_array().map(Real::to_bits).hash(&mut path);
            }
        }
        let mut coverage = play.coverage();
        coverage.among_others = if play.cast.len() > 1 { coverage.ticks } else { 0 };
        if self.focus != Some(Focus::Shots) {
            coverage.rests = play.come_to_rest(scripts[0].dt)?.into();
            afloat::collide(&mut scripts[0])?;
        }
        Ok((coverage, path.finish()))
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
    /// Ticks with other characters in the world.
    pub among_others: u64,
    /// Sensors entered.
    pub sensed: u64,
    /// Built-in moves begun.
    pub moves: u64,
    /// Trials that ended with everything at rest.
    pub rests: u64,
    /// Trials that a panic of rapier's own cut short. They count for nothing else.
    pub abandoned: u64,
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
        self.among_others += other.among_others;
        self.sensed += other.sensed;
        self.moves += other.moves;
        self.rests += other.rests;
        self.abandoned += other.abandoned;
    }
}
