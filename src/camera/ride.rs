//! The camera goes with what its character rides.

use crate::Character;
use rapier3d::math::{Real, Vector};

/// Seconds. A drawn pose is at most a tick behind, and no game ticks slower than this.
const LONGEST_TICK: Real = 0.1;
/// Share of the ride's speed. A character that goes slower in the world tells nothing of the time.
const SLOWEST: Real = 0.25;
/// Share of a frame. A change of pace within the frame puts the time out by less.
const SAME_TIME: Real = 0.25;

/// A character's last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ride {
    /// None for what is no character.
    feet: Option<Vector>,
    velocity: Vector,
    /// With the character's own.
    whole_velocity: Vector,
}

impl Ride {
    pub fn of(character: &Character) -> Self {
        let [velocity, own] = character.last_velocities();
        Self { feet: Some(character.feet()), velocity, whole_velocity: velocity + own }
    }

    /// The game's time over which the character makes a move. The frame's own time would be wrong in
    /// a pause or in slow motion.
    fn time_of(&self, moved: Vector) -> Real {
        let least = (SLOWEST * SLOWEST * self.velocity.length_squared()).max(Real::MIN_POSITIVE);
        (moved.dot(self.whole_velocity) / self.whole_velocity.length_squared().max(least)).max(0.0)
    }

    /// The part of a move that is the ride's, in a frame of `dt`. It is never more than a whole frame's: a crouch
    /// or an eased step moves the view too, and would pass for a long time.
    pub fn part_of(&self, moved: Vector, dt: Real) -> Vector {
        let time = self.time_of(moved);
        if self.velocity == Vector::ZERO {
            return Vector::ZERO;
        }
        self.velocity * if dt - time < SAME_TIME * dt { dt } else { time }
    }

    /// How far the ride's colliders are ahead of where it is drawn, if the feet are drawn at `feet`.
    pub fn ahead_of(&self, feet: Vector) -> Vector {
        self.velocity * self.time_of(self.feet_or(feet) - feet).min(LONGEST_TICK)
    }

    /// Where the character truly is.
    pub fn feet_or(&self, drawn: Vector) -> Vector {
        self.feet.unwrap_or(drawn)
    }
}
