//! How things move, as a character that moves with its own frame sees them.

use super::Mobility;
use crate::rigid;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::math::{Real, Vector};

/// The motion of the character's frame during the last step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drift {
    pub velocity: Vector,
    /// The body that it rides or last rode, and how fast that went at the capsule. This comes from
    /// poses, so it is known of a body that is placed each tick and has no velocity.
    pub platform: Option<(RigidBodyHandle, Vector)>,
    /// Velocities that differ by less are the same, but for rounding.
    pub tolerance: Real,
    /// There has been no step since the capsule was put here, so nothing has moved against it.
    pub is_fresh: bool,
}

impl Drift {
    /// Whether something of this velocity goes with the frame.
    #[inline]
    pub fn matches(&self, velocity: Vector) -> bool {
        velocity.distance_squared(self.velocity) <= self.tolerance * self.tolerance
    }

    /// Whether the body that it rides or last rode still goes with the frame.
    #[inline]
    pub fn is_steady(&self) -> bool {
        self.platform.is_some_and(|(_, velocity)| self.matches(velocity))
    }

    #[inline]
    pub fn velocity_of(&self, body: RigidBodyHandle) -> Option<Vector> {
        self.platform.filter(|(platform, _)| *platform == body).map(|(_, velocity)| velocity)
    }

    /// Of a kinematic body that is no character.
    #[inline]
    pub fn mobility(&self, handle: RigidBodyHandle, body: &RigidBody) -> Mobility {
        let (velocity, spins) = (self.velocity_of(handle), rigid::spins(body));
        let is_ridden = velocity.is_some_and(|velocity| self.matches(velocity));
        let velocity = velocity.unwrap_or_else(|| rigid::linear_velocity(body));
        if !spins && velocity.length_squared() <= self.tolerance * self.tolerance {
            Mobility::Fixed
        } else if is_ridden || (!spins && self.matches(velocity)) {
            Mobility::InFrame
        } else {
            Mobility::Driven
        }
    }
}
