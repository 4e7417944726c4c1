//! A fixed tick under a varying frame rate, and smooth poses to draw between ticks.

use crate::error::{self, Error};
use crate::math::decay;
use crate::net::Correction;
use rapier3d::math::{Pose, Real, Rotation, Vector};

/// Says how many ticks each frame owes.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// let mut clock = FixedStep::new(world.integration_parameters.dt)?;
/// let mut drawn = SmoothPose::new(hero.pose());
/// # let frame_seconds = 0.04;
/// // Each frame:
/// for _ in 0..clock.advance(frame_seconds)? {
///     world.step();
///     let report = hero.update(&mut world, Intent::idle())?;
///     drawn.push(hero.pose(), report.movement.stepped, clock.dt())?;
/// }
/// let model_pose = drawn.at(clock.alpha());
/// # assert!(model_pose.translation.y > hero.feet().y);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedStep {
    dt: Real,
    max_ticks: u32,
    /// The share of a tick that has passed since the last one.
    owed: Real,
}

impl FixedStep {
    /// For ticks of `dt` seconds, at most 8 a frame.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] unless `dt` is finite and above zero.
    pub fn new(dt: Real) -> Result<Self, Error> {
        error::input(error::positive(dt, "dt").is_ok(), "dt", "finite and above zero")?;
        Ok(Self { dt, max_ticks: 8, owed: 0.0 })
    }

    /// The most ticks in one frame; at least 1. Time beyond them is dropped, so that after a stall
    /// the game slows down, and does not fall further and further behind.
    #[must_use]
    pub fn with_max_ticks(mut self, ticks: u32) -> Self {
        self.max_ticks = ticks.max(1);
        self
    }

    /// Adds a frame's time, and returns how many ticks to run.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `seconds` is negative or not finite.
    pub fn advance(&mut self, seconds: Real) -> Result<u32, Error> {
        error::input(error::time_step(seconds).is_ok(), "seconds", "finite and not negative")?;
        let owed = self.owed + seconds / self.dt;
        self.owed = owed.fract();
        Ok((owed as u32).min(self.max_ticks))
    }

    /// How far the frame is from the last tick to the next, from 0 to 1.
    pub fn alpha(&self) -> Real {
        self.owed
    }

    /// The length of a tick.
    pub fn dt(&self) -> Real {
        self.dt
    }
}

/// A pose to draw: between those of the last two ticks, and eased over steps and corrections. See [`FixedStep`].
///
/// After a teleport, start a new one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmoothPose {
    previous: Pose,
    current: Pose,
    /// How far the drawn pose is above the true one.
    lag: Real,
    step_rate: Real,
    /// What is left of the corrections that it hides, from the true pose to the drawn one.
    hidden_shift: Vector,
    hidden_turn: Rotation,
    correction_rate: Real,
}

impl SmoothPose {
    /// At rest at `pose`, whose +Y is up.
    pub fn new(pose: Pose) -> Self {
        Self {
            previous: pose,
            current: pose,
            lag: 0.0,
            step_rate: 15.0,
            hidden_shift: Vector::ZERO,
            hidden_turn: Rotation::IDENTITY,
            correction_rate: 15.0,
        }
    }

    /// How fast the drawn height catches up after a step, as a rate per second. Too slow, and the
    /// feet sink into stairs; too fast, and each step jolts. Default 15.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] unless `rate` is finite and above zero.
    pub fn set_step_rate(&mut self, rate: Real) -> Result<(), Error> {
        error::positive(rate, "step_rate")?;
        self.step_rate = rate;
        Ok(())
    }

    /// How fast a [hidden](Self::hide) correction is made up, as a rate per second. Too slow, and the model
    /// goes through corners; too fast, and it jolts. Default 15: nine tenths in 0.15 s.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] unless `rate` is finite and above zero.
    pub fn set_correction_rate(&mut self, rate: Real) -> Result<(), Error> {
        error::positive(rate, "correction_rate")?;
        self.correction_rate = rate;
        Ok(())
    }

    /// Turns it at once, and leaves its place to glide on: for a character whose
    /// [yaw is set](crate::Character::set_yaw) between ticks.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] unless `rotation` is of unit length.
    pub fn set_rotation(&mut self, rotation: Rotation) -> Result<(), Error> {
        error::input(rotation.is_normalized(), "rotation", "of unit length")?;
        (self.previous.rotation, self.current.rotation) = (rotation, rotation);
        self.hidden_turn = Rotation::IDENTITY;
        Ok(())
    }

    /// Goes on from where it is drawn, and makes up a correction over the next ticks. One that
    /// [is a teleport](Correction::is_teleport) moves it at once, and so do several that add up to as much.
    pub fn hide(&mut self, correction: &Correction) {
        self.hide_or_leap(correction);
    }

    /// Returns how far it moved at once.
    pub(crate) fn hide_or_leap(&mut self, correction: &Correction) -> Vector {
        self.hidden_shift -= correction.shift;
        self.hidden_turn = (self.hidden_turn * correction.turn.inverse()).normalize();
        if !correction.is_teleport && self.hidden_shift.length() <= correction.longest_hidden {
            return Vector::ZERO;
        }
        let (shift, turn) = (-self.hidden_shift, self.hidden_turn.inverse());
        for pose in [&mut self.previous, &mut self.current] {
            *pose = Pose::from_parts(pose.translation + shift, turn * pose.rotation);
        }
        (self.hidden_shift, self.hidden_turn) = (Vector::ZERO, Rotation::IDENTITY);
        shift
    }

    /// Adds a tick's pose. `stepped` is [`Movement::stepped`](crate::Movement::stepped), or 0 for
    /// anything but a character.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if a value is not finite, or `dt` is negative.
    pub fn push(&mut self, pose: Pose, stepped: Real, dt: Real) -> Result<(), Error> {
        error::finite(pose.translation, "pose")?;
        error::input(pose.rotation.is_finite(), "pose", "finite")?;
        error::finite(Vector::Y * stepped, "stepped")?;
        let dt = error::time_step(dt)?;
        self.lag = (self.lag - stepped) * decay(self.step_rate, dt);
        self.previous = self.current;
        self.current = Pose::from_parts(pose.transform_point(Vector::Y * self.lag), pose.rotation);
        if self.hidden_shift != Vector::ZERO || self.hidden_turn != Rotation::IDENTITY {
            let left = decay(self.correction_rate, dt);
            self.hidden_shift *= left;
            self.hidden_turn = Rotation::IDENTITY.lerp(self.hidden_turn, left);
            self.current.translation += self.hidden_shift;
            self.current.rotation = self.hidden_turn * pose.rotation;
        }
        Ok(())
    }

    /// How far the corrections that it hides put the last tick's pose from the true one.
    pub(crate) fn hidden_shift(&self) -> Vector {
        self.hidden_shift
    }

    /// The pose at `alpha`, which is held from 0, the tick before the last, to 1, the last.
    pub fn at(&self, alpha: Real) -> Pose {
        let (from, to) = (self.previous, self.current);
        let alpha = if alpha > 0.0 { alpha.min(1.0) } else { 0.0 };
        // A pose at rest is the same to the bit at any `alpha`, so an engine sees no change in it.
        let is_turning = from.rotation != to.rotation;
        Pose::from_parts(
            from.translation + (to.translation - from.translation) * alpha,
            if is_turning { from.rotation.lerp(to.rotation, alpha) } else { to.rotation },
        )
    }
}
