//! The jump off a wall.

use super::{Activity, Answer, Memory, Situation};
use crate::Surface;
use crate::error::{self, Error};
use rapier3d::math::Real;

/// A press of the jump button in the air, beside a [wall](super::WallSlide), jumps up and away from it. It
/// keeps its speed along the wall, and goes on in the frame of a wall that moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallJump {
    /// How high the feet rise, under the config's gravity. Default 1.2.
    pub height: Real,
    /// The speed away from the wall. Default 5.
    pub speed: Real,
    /// For how many seconds the stick is then ignored, unless the game has its own velocity. If that lasts for the
    /// whole rise, and the character runs no faster than `speed`, it takes two walls to get higher. Default 0.2.
    pub lock_time: Real,
    /// How far off the wall may be. One that falls away from it has the coyote time as well. Default 0.2.
    pub reach: Real,
}

impl Default for WallJump {
    fn default() -> Self {
        Self { height: 1.2, speed: 5.0, lock_time: 0.2, reach: 0.2 }
    }
}

impl WallJump {
    setters! {
        with_height => height: Real,
        with_speed => speed: Real,
        with_lock_time => lock_time: Real,
        with_reach => reach: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        Self {
            height: self.height * factor,
            speed: self.speed * factor,
            reach: self.reach * factor,
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::positive(self.height, "wall_jump.height")?;
        error::not_negative(self.speed, "wall_jump.speed")?;
        error::not_negative(self.lock_time, "wall_jump.lock_time")?;
        error::not_negative(self.reach, "wall_jump.reach")
    }

    pub(super) fn start(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let (level, reach) = (now.level(now.velocity), self.reach + now.probe.rules.skin);
        let late = if now.is_spent(now.rise()) { now.config.coyote_time } else { 0.0 };
        let has_just_jumped = matches!(memory.activity, Activity::WallJump { .. });
        let counts = |wall: &Surface| {
            let away = level.dot(wall.normal).max(0.0);
            wall.distance <= reach + away * late && !(has_just_jumped && away > 0.5 * self.speed)
        };
        let Some(wall) = now.wall(reach + level.length() * late, counts)? else {
            return Ok(None);
        };
        let out = now.probe.rules.in_plane(now.level(wall.normal)).normalize_or_zero();
        // Its frame becomes the wall's only at the end of this tick.
        let slip = wall.velocity - wall.response.surface_velocity - now.ride_velocity;
        let velocity = now.level(level - slip).reject_from_normalized(out) + out * self.speed;
        memory.begins(Activity::WallJump { left: self.lock_time - now.dt });
        let rise = (now.config.speed_to_rise(self.height) + slip.dot(now.up)).max(0.0);
        let intent = now.flying(velocity + now.level(slip));
        Ok(Some(intent.hold(wall.collider).jump_at(rise)))
    }

    pub(super) fn go_on(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let Activity::WallJump { left } = memory.activity else { return Ok(None) };
        Ok((left > 0.5 * now.dt && now.ground.is_none()).then(|| {
            memory.goes_on(Activity::WallJump { left: left - now.dt });
            now.coasting()
        }))
    }
}
