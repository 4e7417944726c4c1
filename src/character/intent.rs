//! What the player or the AI wants this tick.

use crate::error::{self, Error};
use crate::yaw;
use rapier3d::math::{Real, Rotation, Vector};

/// What the player or the AI wants this tick.
///
/// ```
/// use surefoot::Intent;
///
/// let player = Intent::camera_relative([0.0, 1.0], 0.3).jump(true);
/// let guard = Intent::velocity([1.5, 0.0, 0.0]).face(0.0);
/// # assert_ne!(player, guard);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Intent {
    drive: Drive,
    speed_factor: Real,
    pub(super) face: Option<Real>,
    pub(super) jump: bool,
    pub(super) crouch: bool,
    pub(super) drop_through: bool,
    /// In free movement, the share of the speed that goes up.
    pub(super) free: Option<Real>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Drive {
    Stick { stick: [Real; 2], yaw: Real },
    Velocity(Vector),
}

impl Default for Intent {
    fn default() -> Self {
        Self::idle()
    }
}

impl Intent {
    fn new(drive: Drive) -> Self {
        Self {
            drive,
            speed_factor: 1.0,
            face: None,
            jump: false,
            crouch: false,
            drop_through: false,
            free: None,
        }
    }

    /// Stands still.
    pub fn idle() -> Self {
        Self::velocity(Vector::ZERO)
    }

    /// Follows a stick, `[right, forward]`, as seen by a camera at `camera_yaw` in the character's
    /// [frame](crate::Character::frame).
    ///
    /// A stick pushed half way gives half speed. One longer than 1, as two keys give, is no faster.
    pub fn camera_relative(stick: impl Into<[Real; 2]>, camera_yaw: Real) -> Self {
        Self::new(Drive::Stick { stick: stick.into(), yaw: camera_yaw })
    }

    /// Goes at a velocity in world space, whatever the config's speed: for AI and root motion. The
    /// part along up counts only in [free](Self::free) movement.
    pub fn velocity(velocity: impl Into<Vector>) -> Self {
        Self::new(Drive::Velocity(velocity.into()))
    }

    /// Whether the jump button is held. A press jumps once, and an early release cuts it short:
    /// hold it while rising for the full height.
    pub fn jump(mut self, held: bool) -> Self {
        self.jump = held;
        self
    }

    /// Whether it wants to crouch. It stands up again only where there is room.
    pub fn crouch(mut self, held: bool) -> Self {
        self.crouch = held;
        self
    }

    /// Drops through the [one-way](crate::Response::ONE_WAY) platform underfoot. One tick is enough;
    /// while it is held, the character falls through all of them. A jump pressed with it on such a
    /// platform is spent on the drop.
    pub fn drop_through(mut self, held: bool) -> Self {
        self.drop_through = held;
        self
    }

    /// Moves freely this tick, with no gravity, jump, step or snap: for flying, swimming and
    /// ladders. `up`, from −1 to 1, is the share of the speed that goes up, and lasts only while it
    /// is given. A [`velocity`](Self::velocity) is followed whole.
    ///
    /// For the coyote time after the last free tick, a press still jumps: off a ladder, or out of water.
    pub fn free(mut self, up: Real) -> Self {
        self.free = Some(up);
        self
    }

    /// Multiplies the speed, to sprint or to sneak.
    pub fn speed_factor(mut self, factor: Real) -> Self {
        self.speed_factor = factor;
        self
    }

    /// Turns toward this yaw rather than toward the way it goes.
    pub fn face(mut self, yaw: Real) -> Self {
        self.face = Some(yaw);
        self
    }

    /// Whether it goes at a share of the config's speed.
    pub(super) fn is_stick(&self) -> bool {
        matches!(self.drive, Drive::Stick { .. })
    }

    /// The velocity wanted, in the character's frame.
    pub(super) fn wish(&self, frame: Rotation, speed: Real) -> Result<Vector, Error> {
        error::input(self.face.is_none_or(Real::is_finite), "face", "finite")?;
        let factor = (0.0..=error::LARGEST).contains(&self.speed_factor);
        error::input(factor, "speed_factor", "finite and not negative")?;
        let up = error::finite(Vector::Y * self.free.unwrap_or(0.0), "up")?.clamp_length_max(1.0);
        let velocity = match self.drive {
            Drive::Stick { stick: [x, y], yaw } => {
                error::finite(Vector::new(x, y, 0.0), "stick")?;
                error::input(yaw.is_finite(), "camera_yaw", "finite")?;
                (yaw::stick_direction([x, y], yaw) + up).clamp_length_max(1.0) * speed
            }
            Drive::Velocity(velocity) => {
                frame.inverse() * error::finite(velocity, "velocity")? + up * speed
            }
        };
        error::finite(velocity * self.speed_factor, "velocity")
    }
}
