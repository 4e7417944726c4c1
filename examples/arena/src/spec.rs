//! The settings that every contender gets, in each one's terms.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;
use surefoot::{CharacterConfig, MoverConfig};

/// The capsule and the physics that every contender gets.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The capsule and what it may walk on.
    pub mover: MoverConfig,
    /// Along down.
    pub gravity: Real,
    /// The upward speed of a jump.
    pub jump_speed: Real,
    /// The length of a tick.
    pub dt: Real,
}

impl Default for Spec {
    /// surefoot's defaults, at 60 Hz.
    fn default() -> Self {
        Self { mover: MoverConfig::default(), gravity: 15.0, jump_speed: 6.0, dt: 1.0 / 60.0 }
    }
}

impl Spec {
    /// The same settings in rapier's terms. Its autostep works best when asked for little width.
    pub fn controller(&self) -> KinematicCharacterController {
        let mover = &self.mover;
        let length = |value: Real| (value > 0.0).then_some(CharacterLength::Absolute(value));
        KinematicCharacterController {
            up: mover.up,
            offset: CharacterLength::Absolute(mover.skin),
            autostep: length(mover.step_height).map(|max_height| CharacterAutostep {
                max_height,
                min_width: CharacterLength::Absolute(0.3 * mover.radius),
                include_dynamic_bodies: true,
            }),
            max_slope_climb_angle: mover.slope_limit,
            min_slope_slide_angle: mover.slope_limit,
            snap_to_ground: length(mover.snap_distance),
            ..Default::default()
        }
    }

    /// The same settings for a `Character`, whose jumps are always full and never early or late.
    pub fn character(&self) -> CharacterConfig {
        CharacterConfig::default()
            .scaled(self.mover.height / 1.8)
            .with_mover(self.mover)
            .with_gravity(self.gravity)
            .with_jump_height(self.jump_speed * self.jump_speed / (2.0 * self.gravity))
            .with_jump_release_factor(1.0)
            .with_coyote_time(0.0)
            .with_jump_buffer(0.0)
    }

    /// The capsule, about its centre.
    pub fn shape(&self) -> SharedShape {
        SharedShape::capsule_y(0.5 * self.mover.height - self.mover.radius, self.mover.radius)
    }

    /// The pose of that shape with its lowest point at `feet`.
    pub fn pose(&self, feet: Vector) -> Pose {
        let up = self.mover.up;
        Pose::from_parts(
            feet + up * (0.5 * self.mover.height),
            Rotation::from_rotation_arc(Vector::Y, up),
        )
    }

    /// The whole ticks in `seconds`.
    pub fn ticks(&self, seconds: Real) -> usize {
        (seconds / self.dt).round() as usize
    }
}
