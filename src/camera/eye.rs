//! A first-person eye that does not jolt.

use super::CameraTarget;
use crate::error::{self, Error};
use crate::math::share_of;
use crate::net::Correction;
use crate::{Character, Report, SmoothPose};
use rapier3d::math::{Pose, Real, Vector};

/// A first-person eye. It is eased over stairs and crouches, stays put in
/// a [crouch jump](crate::moves::CrouchJump), and follows slopes, jumps and lifts with no lag.
///
/// Give it to a [`FollowCamera`](crate::FollowCamera) in first person, which keeps the eye out of any roof.
/// After a teleport, start a new one.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// # let (dt, alpha, frame_seconds) = (1.0 / 60.0, 0.5, 0.007);
/// let mut camera = FollowCamera::new(CameraConfig::default().with_first_person(true))?;
/// let mut eye = SmoothEye::new(&hero);
/// // Each tick:
/// let report = hero.update(&mut world, Intent::idle())?;
/// eye.push(&hero, &report, dt)?;
/// // Each frame:
/// let view = camera.update(&world.query_pipeline(), eye.target(&hero, alpha), frame_seconds)?;
/// # assert!((view.translation.y - 1.62).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmoothEye {
    head: SmoothPose,
    feet: [Vector; 2],
    height: Real,
}

fn head_of(character: &Character) -> Pose {
    character.pose() * Pose::from_translation(Vector::Y * character.height())
}

impl SmoothEye {
    /// At rest on the character.
    pub fn new(character: &Character) -> Self {
        let (feet, height) = ([character.feet(); 2], character.height());
        Self { head: SmoothPose::new(head_of(character)), feet, height }
    }

    /// How fast it catches up after a step, a crouch or a correction, as a rate per second. Default 15.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] unless `rate` is finite and above zero.
    pub fn set_rate(&mut self, rate: Real) -> Result<(), Error> {
        error::positive(rate, "rate")?;
        self.head.set_correction_rate(rate)?;
        self.head.set_step_rate(rate)
    }

    /// As [`SmoothPose::hide`], for its place. The view's turn is the camera's, so a corrected up shows at once.
    pub fn hide(&mut self, correction: &Correction) {
        let leap = self.head.hide_or_leap(correction);
        self.feet = self.feet.map(|feet| feet + leap);
    }

    /// Adds a tick: the character after its update, and that update's report.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `dt` is negative or not finite.
    pub fn push(&mut self, character: &Character, report: &Report, dt: Real) -> Result<(), Error> {
        let jolt = report.movement.stepped + character.height() - self.height;
        self.head.push(head_of(character), jolt, dt)?;
        let feet = character.feet() + self.head.hidden_shift();
        (self.feet, self.height) = ([self.feet[1], feet], character.height());
        Ok(())
    }

    /// What the camera follows at `alpha`, from 0, the tick before the last, to 1, the last.
    pub fn target(&self, character: &Character, alpha: Real) -> CameraTarget {
        let mut target = CameraTarget::from(character);
        target.feet = self.feet[0].lerp(self.feet[1], share_of(alpha));
        target.head = Some((self.head.at(alpha).translation, character.config().mover.height));
        target
    }
}
