//! What a server lets a client's intent ask for.

use crate::character::intent::{Intent, Seam, Way};
use crate::error::{self, Error};
use crate::tolerances::TRACE;
use rapier3d::math::{Real, Vector};

/// The most that an intent may ask for: see [`Intent::capped`].
///
/// By default that is a stick, a facing and the buttons, which the character's config and its
/// [moves](crate::moves) limit already. Allow only what the game's client sends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IntentLimits {
    /// The highest [speed factor](Intent::speed_factor): a sprint's. Default 1.
    pub speed_factor: Real,
    /// The fastest [velocity](Intent::velocity), before the speed factor. A crouch does not slow one. Default 0: only a
    /// stick moves it.
    pub speed: Real,
    /// The fastest that the game's [own velocity](Intent::drive) may be. That can fly, so it is safer to
    /// work it out on the server. Default none: it is dropped.
    pub driven_speed: Option<Real>,
    /// The longest [root motion](Intent::root_motion) in one tick. That can fly too. Default 0.
    pub root_motion: Real,
    /// The fastest [jump of its own](Intent::jump_at), which works in the air. Default none: it is dropped.
    pub jump_speed: Option<Real>,
    /// Whether it may move [freely](Intent::free). Default off.
    pub free: bool,
    /// Whether it may change how it falls and rides, by [`gravity`](Intent::gravity),
    /// [`max_fall_speed`](Intent::max_fall_speed), [`leave_ground`](Intent::leave_ground),
    /// [`hold`](Intent::hold) and [`keep_ride_velocity`](Intent::keep_ride_velocity). Default off.
    pub overrides: bool,
}

impl Default for IntentLimits {
    fn default() -> Self {
        Self {
            speed_factor: 1.0,
            speed: 0.0,
            driven_speed: None,
            root_motion: 0.0,
            jump_speed: None,
            free: false,
            overrides: false,
        }
    }
}

impl IntentLimits {
    setters! {
        with_speed_factor => speed_factor: Real,
        with_speed => speed: Real,
        with_driven_speed => driven_speed: Option<Real>,
        with_root_motion => root_motion: Real,
        with_jump_speed => jump_speed: Option<Real>,
        with_free => free: bool,
        with_overrides => overrides: bool,
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::not_negative(self.speed_factor, "speed_factor")?;
        error::not_negative(self.speed, "speed")?;
        error::not_negative(self.driven_speed.unwrap_or(0.0), "driven_speed")?;
        error::not_negative(self.root_motion, "root_motion")?;
        error::not_negative(self.jump_speed.unwrap_or(0.0), "jump_speed")
    }
}

/// One that is over only by rounding is left as it is, since the client has played that.
fn no_longer(vector: Vector, most: Real) -> Vector {
    // A length that is too small to square must not pass a limit of zero.
    let is_within = vector.length().max(vector.abs().max_element()) <= most * (1.0 + TRACE);
    if is_within { vector } else { vector.normalize_or_zero() * most }
}

impl Intent {
    /// The same, cut down to `limits`: for a server, before it plays a client's intent. One that is within them
    /// is unchanged to the bit, so an honest client is not corrected.
    ///
    /// ```
    /// use surefoot::{Intent, net::IntentLimits};
    ///
    /// let limits = IntentLimits::default().with_speed_factor(1.5);
    /// let walk = Intent::camera_relative([0.0, 1.0], 0.0);
    /// let cheat = walk.speed_factor(50.0).free(1.0).jump_at(99.0);
    /// assert_eq!(cheat.capped(&limits)?, walk.speed_factor(1.5));
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a limit that is negative or not finite; [`Error::InvalidInput`] names such
    /// a value of the intent.
    pub fn capped(self, limits: &IntentLimits) -> Result<Self, Error> {
        limits.check()?;
        self.check()?;
        let way = match self.way {
            Way::Velocity(velocity) => Way::Velocity(no_longer(velocity, limits.speed)),
            stick @ Way::Stick { .. } => stick,
        };
        let cap = |seam: Seam| Seam {
            velocity: seam.velocity.zip(limits.driven_speed).map(|(it, most)| no_longer(it, most)),
            root_motion: no_longer(seam.root_motion, limits.root_motion),
            jump_speed: seam.jump_speed.zip(limits.jump_speed).map(|(it, most)| it.min(most)),
            ..if limits.overrides { seam } else { Seam::NONE }
        };
        let is_emptied = |seam: &Seam| *seam == Seam::NONE && self.seam != Some(Seam::NONE);
        Ok(Self {
            way,
            speed_factor: self.speed_factor.min(limits.speed_factor),
            climb: self.climb.clamp(-1.0, 1.0),
            free: self.free.filter(|_| limits.free),
            seam: self.seam.map(cap).filter(|seam| !is_emptied(seam)),
            ..self
        })
    }
}
