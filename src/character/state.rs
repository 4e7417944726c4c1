//! All that a character carries from one tick to the next.

use crate::math::arc;
use crate::mover::{MoverConfig, Support};
use crate::yaw;
use rapier3d::math::{Pose, Real, Rotation, Vector};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CharacterState {
    pub feet: Vector,
    pub up: Vector,
    /// Turns +Y to `up`. Yaw is measured in it.
    pub frame: Rotation,
    pub yaw: Real,
    /// The velocity that the character makes itself, in world space.
    pub walk: Vector,
    /// The level velocity that it is given, by a knock or a platform that it left.
    pub skid: Vector,
    /// Its speed along up.
    pub rise: Real,
    /// The level velocity that steep slopes have made of its fall. Landing ends it.
    pub slide: Vector,
    pub support: Support,
    pub jump: Jump,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Jump {
    pub held: bool,
    /// Rising from a jump whose button is still held.
    pub rising: bool,
    /// The time since a press that has not been used yet.
    pub since_press: Option<Real>,
    /// The time since it was on the ground, unless it left by jumping.
    pub since_ground: Option<Real>,
}

impl CharacterState {
    pub fn new(feet: Vector, up: Vector) -> Self {
        Self {
            feet,
            up,
            frame: arc(Vector::Y, up),
            yaw: 0.0,
            walk: Vector::ZERO,
            skid: Vector::ZERO,
            rise: 0.0,
            slide: Vector::ZERO,
            support: Support::Air,
            jump: Jump::default(),
        }
    }

    pub fn pose(&self) -> Pose {
        Pose::from_parts(self.feet, self.frame * yaw::rotation(self.yaw))
    }

    pub fn velocity(&self) -> Vector {
        self.walk + self.skid + self.slide + self.up * self.rise
    }

    /// Adds a velocity that is not the character's own doing.
    pub fn add_velocity(&mut self, velocity: Vector) {
        let rise = velocity.dot(self.up);
        self.skid += velocity - self.up * rise;
        // A level velocity has a trace of rise when up is not along an axis.
        if rise.abs() > 1e-4 * velocity.length() {
            self.rise += rise;
        }
    }

    pub fn is_grounded(&self) -> bool {
        self.support.ground().is_some()
    }

    /// Turns the capsule about its feet, and lifts it by what would otherwise swing below them. A
    /// small turn lifts by next to nothing, and a half turn leaves the capsule where it was.
    pub fn turn_up(&mut self, up: Vector, capsule: &MoverConfig) {
        if up == self.up {
            return;
        }
        let cos = self.up.dot(up);
        let lowest_centre = (capsule.radius * cos).min((capsule.height - capsule.radius) * cos);
        self.feet += self.up * (capsule.radius - lowest_centre);

        // From the frame's own up, so that rounding does not pile up over many turns.
        self.frame = (arc(self.frame * Vector::Y, up) * self.frame).normalize();
        let (turn, flight) = (arc(self.up, up), self.velocity() - self.walk);
        self.up = up;
        self.walk = turn * self.walk;
        if self.is_grounded() {
            self.skid = turn * self.skid;
        } else {
            (self.skid, self.slide, self.rise) = (Vector::ZERO, Vector::ZERO, 0.0);
            self.add_velocity(flight);
        }
    }
}
