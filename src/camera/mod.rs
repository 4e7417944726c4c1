//! An orbit, chase and first-person camera, with no renderer.

mod arm;
mod config;
mod eye;
mod ride;
mod sight;
mod target;

pub use config::CameraConfig;
pub use eye::SmoothEye;
pub use target::CameraTarget;

use crate::error::{self, Error};
use crate::math::{decay, mean_decay, sin_cos, wrap};
use crate::mover::{MoverConfig, Rules};
use crate::nearby::{Frame, Scope};
use crate::{Hooks, yaw};
use rapier3d::math::{Pose, Real, Rotation, Vector};
use rapier3d::pipeline::QueryPipeline;
use sight::Sight;

/// Tries for the shoulder that leaves the arm whole. All but the first halve it.
const TUCKS: usize = 5;

/// A camera that orbits a character, chases it, or sees from its eyes. A wall pulls it in at once,
/// and it eases back out. Sensors and [`Character`](crate::Character)s never block it.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// # let (mouse_right, mouse_up, frame_seconds) = (0.01, 0.0, 0.016);
/// let mut camera = FollowCamera::new(CameraConfig::default())?;
/// // Each frame:
/// camera.look(mouse_right, mouse_up)?;
/// hero.update(&mut world, Intent::camera_relative([0.0, 1.0], camera.yaw()))?;
/// let eye = camera.update(&world.query_pipeline(), &hero, frame_seconds)?;
/// let view_matrix = eye.inverse().to_mat4();
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FollowCamera {
    config: CameraConfig,
    yaw: Real,
    elevation: Real,
    /// None until the first update.
    trail: Option<Trail>,
    pose: Pose,
}

/// What the last update left.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Trail {
    pivot: Vector,
    height: Real,
    /// From the pivot to the point looked at.
    lag: Vector,
    shoulder: Real,
    arm: Real,
}

impl FollowCamera {
    /// At yaw 0, a little above the character.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range.
    pub fn new(config: CameraConfig) -> Result<Self, Error> {
        config.check()?;
        Ok(Self {
            config,
            yaw: 0.0,
            elevation: config.max_elevation.min(0.3),
            trail: None,
            pose: Pose::IDENTITY,
        })
    }

    /// Its present config.
    pub fn config(&self) -> &CameraConfig {
        &self.config
    }

    /// Changes the config: to zoom, for one, or to go into first person.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range.
    pub fn set_config(&mut self, config: CameraConfig) -> Result<(), Error> {
        config.check()?;
        self.config = config;
        self.set_angles(self.yaw, self.elevation)
    }

    /// Turns the view to the right and upward, by these many radians.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if either is not finite.
    pub fn look(&mut self, right: Real, up: Real) -> Result<(), Error> {
        self.set_angles(self.yaw - right, self.elevation - up)
    }

    /// Sets the [`yaw`](Self::yaw) and the [`elevation`](Self::elevation).
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if either is not finite.
    pub fn set_angles(&mut self, yaw: Real, elevation: Real) -> Result<(), Error> {
        error::input(yaw.is_finite(), "yaw", "finite")?;
        error::input(elevation.is_finite(), "elevation", "finite")?;
        let most = self.config.max_elevation;
        (self.yaw, self.elevation) = (wrap(yaw), elevation.clamp(-most, most));
        Ok(())
    }

    /// The azimuth: the yaw that it looks along, in the character's frame. This is all that
    /// [`Intent::camera_relative`](crate::Intent::camera_relative) takes, so looking up or down never
    /// affects walking.
    pub fn yaw(&self) -> Real {
        self.yaw
    }

    /// How far it looks down, in radians, within the config's limit.
    pub fn elevation(&self) -> Real {
        self.elevation
    }

    /// The eye after the last update. It looks along its −Z, with +Y up and +X to the right.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Makes the next update jump into place. Call it after a teleport.
    pub fn reset(&mut self) {
        self.trail = None;
    }

    /// Follows the target for a frame of `dt` seconds, and returns the [`pose`](Self::pose). Leave
    /// out, by the queries' filter or by [hooks](Self::update_with), whatever it should pass through: one-way
    /// platforms, other collision groups, and the target's own collider if that is no [`Character`](crate::Character).
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `dt` is negative or a value is not finite.
    pub fn update(
        &mut self,
        queries: &QueryPipeline<'_>,
        target: impl Into<CameraTarget>,
        dt: Real,
    ) -> Result<Pose, Error> {
        self.follow(queries, None, &target.into(), error::time_step(dt)?)
    }

    /// [`update`](Self::update), with hooks: the character's, or its own. Only what they call
    /// [solid](crate::Solidity::Solid) blocks it.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn update_with(
        &mut self,
        queries: &QueryPipeline<'_>,
        target: impl Into<CameraTarget>,
        dt: Real,
        hooks: &dyn Hooks,
    ) -> Result<Pose, Error> {
        self.follow(queries, Some(hooks), &target.into(), error::time_step(dt)?)
    }

    fn follow(
        &mut self,
        queries: &QueryPipeline<'_>,
        hooks: Option<&dyn Hooks>,
        target: &CameraTarget,
        dt: Real,
    ) -> Result<Pose, Error> {
        let config = self.config;
        error::input(
            target.yaw.is_finite() && target.frame.is_normalized(),
            "target",
            "finite, with a frame of unit length",
        )?;
        let share = if config.first_person { config.eye_fraction } else { config.look_fraction };
        // Eased, or a crouch would jolt the view from the eyes.
        let height = self.trail.filter(|_| config.first_person).map_or(target.height, |trail| {
            target.height + (trail.height - target.height) * decay(config.follow_rate, dt)
        });
        let pivot =
            error::finite(target.feet + target.frame * Vector::Y * (share * height), "target")?;
        let ball = MoverConfig {
            height: 2.0 * config.radius,
            radius: config.radius,
            skin: 0.02 * config.radius,
            ..MoverConfig::default()
        };
        let ball = Rules::new(&ball.with_step_height(0.0).with_snap_distance(0.0))?;

        self.yaw =
            wrap(self.yaw + wrap(target.yaw - self.yaw) * (1.0 - decay(config.chase_rate, dt)));
        let (sin, cos) = sin_cos(0.5 * self.elevation);
        let rotation =
            target.frame * yaw::rotation(self.yaw) * Rotation::from_xyzw(-sin, 0.0, 0.0, cos);
        let sight = Sight { queries: queries.into(), hooks };
        let scope = Scope { hooks: Some(&sight), ..Scope::new(queries, 0.0) };
        if config.first_person {
            let (eye, lowered) = target.eye(&ball, scope, pivot, share);
            // Or it would spring back up past the end of the roof.
            let height =
                if lowered > 0.0 { (height - lowered / share).max(target.height) } else { height };
            self.trail =
                Some(Trail { pivot: eye, height, lag: Vector::ZERO, shoulder: 0.0, arm: 0.0 });
            self.pose = Pose::from_parts(eye, rotation);
            return Ok(self.pose);
        }

        let lag = self.trail.map_or(Vector::ZERO, |trail| {
            let moved = pivot - trail.pivot;
            trail.lag_after(moved - target.ride.part_of(moved, dt), config.follow_rate, dt)
        });
        let lag = lag.clamp_length_max(config.distance);
        let ahead = target.ride.ahead_of(target.feet);
        let root = arm::root(&ball, scope, pivot + ahead, pivot + ahead + lag);
        let shoulder = self.trail.map_or(config.shoulder, |trail| {
            config.shoulder + (trail.shoulder - config.shoulder) * decay(config.follow_rate, dt)
        });
        let right = (rotation * Vector::X).normalize();
        let shoulder = shoulder.signum()
            * arm::straight(&ball, scope, root, right * shoulder.signum(), shoulder.abs());
        let room_from = |shoulder: Real| {
            let along_arm = Frame::new(root + right * shoulder, (rotation * Vector::Z).normalize());
            let sideways = along_arm.to_frame(rotation * Vector::X);
            arm::reach(&ball, scope, along_arm, sideways, config.distance, config.thin_width)
        };
        let (shoulder, room) = match self.trail {
            Some(trail) => trail.tuck(shoulder, ball.radius, room_from),
            None => (shoulder, room_from(shoulder)),
        };
        let root = root + right * shoulder;
        let arm = self.trail.map_or(room, |trail| {
            room - (room - trail.arm).max(0.0) * decay(config.ease_out_rate, dt)
        });
        self.trail = Some(Trail { pivot, height, lag, shoulder, arm });
        self.pose = Pose::from_parts(root - ahead + rotation * Vector::Z * arm, rotation);
        Ok(self.pose)
    }
}

impl Trail {
    /// As much of a `shoulder` as does not cut the arm by a `jolt`, and the room that the arm then has. So the eye
    /// follows through a doorway and past a pillar.
    fn tuck(&self, shoulder: Real, jolt: Real, room_from: impl Fn(Real) -> Real) -> (Real, Real) {
        let room = room_from(shoulder);
        if shoulder == 0.0 || room >= self.arm - jolt {
            return (shoulder, room);
        }
        let mut best = (0.0, room_from(0.0));
        let least = best.1.min(self.arm) - jolt;
        if room >= least {
            return (shoulder, room);
        }
        // The last one first, so that it keeps still.
        let last = (self.shoulder / shoulder).clamp(0.0, 1.0) * shoulder;
        let (mut tried, mut cuts) = (last, last);
        for _ in 0..TUCKS {
            match room_from(tried) {
                room if room < least => cuts = tried,
                room if tried == last => return (last, room),
                room => best = (tried, room),
            }
            tried = Real::midpoint(best.0, cuts);
        }
        best
    }

    /// Exact for a pivot that moved at a constant speed during the frame, so that the lag behind a
    /// running character does not depend on the frame rate.
    fn lag_after(&self, moved: Vector, rate: Real, dt: Real) -> Vector {
        self.lag * decay(rate, dt) - moved * mean_decay(rate, dt)
    }
}
