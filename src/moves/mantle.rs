//! The climb onto a ledge.

use super::{Activity, Answer, Memory, Situation};
use crate::error::{self, Error};
use crate::{CharacterConfig, Ledge};
use rapier3d::math::{Real, Vector};

/// Times as long as a climb should take. One that is held up for this long lets go.
const PATIENCE: Real = 1.5;
/// Heights a second: the default speed, for the default character.
const USUAL_PACE: Real = 4.0 / 1.8;

/// In the air or at a press of the jump button, it climbs onto a ledge that it pushes at, if its jump would
/// not get it there. It goes straight up and then straight ahead, with that ledge if it moves, and crouches
/// if it must.
///
/// A body that is lighter than the character is climbed only while at rest. No body feels its weight until it
/// stands there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mantle {
    /// The highest ledge, above the feet as they are then. Default 1.2.
    pub height: Real,
    /// How far off its edge may be. Default 0.2.
    pub reach: Real,
    /// The speed of any climb, from a [hang](super::Hang) or out of [water](super::Swim) too. Default 4.
    pub speed: Real,
}

impl Default for Mantle {
    fn default() -> Self {
        Self { height: 1.2, reach: 0.2, speed: 4.0 }
    }
}

impl Mantle {
    setters! {
        with_height => height: Real,
        with_reach => reach: Real,
        with_speed => speed: Real,
    }

    pub(super) fn at_pace_of(config: &CharacterConfig) -> Self {
        Self { height: 0.0, reach: 0.0, speed: USUAL_PACE * config.mover.height }
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        Self {
            height: self.height * factor,
            reach: self.reach * factor,
            speed: self.speed * factor,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::not_negative(self.height, "mantle.height")?;
        error::not_negative(self.reach, "mantle.reach")?;
        error::positive(self.speed, "mantle.speed")
    }

    pub(super) fn start(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let jumps = now.wants_jump && now.can_jump;
        let is_ready = (jumps || now.ground.is_none()) && memory.grab_wait == 0.0;
        let Some(way) = now.heading().filter(|_| is_ready) else { return Ok(None) };
        let lowest = if now.ground.is_some() { now.probe.rules.step } else { 0.0 };
        let ledge =
            now.ledge(Vector::ZERO, way, self.reach + now.probe.rules.skin, lowest..=self.height)?;
        let is_needed = |ledge: &Ledge| {
            let rise =
                now.rise_past(&ledge.top).max(if jumps { now.config.jump_speed() } else { 0.0 });
            rise <= now.config.speed_to_rise(ledge.height.max(0.0))
        };
        ledge.filter(is_needed).map_or(Ok(None), |ledge| self.climb(memory, now, &ledge))
    }

    /// Starts to climb, if there is room.
    pub(super) fn climb(&self, memory: &mut Memory, now: &Situation<'_>, ledge: &Ledge) -> Answer {
        let room = match ledge.room {
            None => now.probe.with_height(now.crouched_height)?.room_on(ledge)?,
            room => room,
        };
        let collider = ledge.top.collider;
        let Some((room, pose)) = room.zip(now.pose_of(collider)) else { return Ok(None) };
        let way = room - now.probe.feet();
        let left = PATIENCE * (way.dot(now.up).abs() + now.level(way).length()) / self.speed
            + 2.0 * now.dt;
        memory.begins(Activity::Mantle {
            collider,
            goal: pose.inverse_transform_point(room),
            left,
        });
        self.go_on(memory, now)
    }

    pub(super) fn go_on(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let Activity::Mantle { collider, goal, left } = memory.activity else { return Ok(None) };
        // A ledge that is out of reach has been teleported.
        let reach = self.speed * left + now.config.mover.height;
        let way = now.pose_of(collider).map(|pose| pose * goal - now.probe.feet());
        let Some(way) = way.filter(|way| left > 0.0 && way.length() <= reach) else {
            memory.let_go();
            return Ok(None);
        };
        let step = self.speed * now.dt;
        if way.length() <= now.probe.rules.skin.min(0.5 * step) {
            return Ok(None);
        }
        let rise = now.up * way.dot(now.up).clamp(-step, step);
        let across = now.level(way).clamp_length_max(step - rise.length().min(step));
        let is_last = way.distance(rise + across) <= now.probe.rules.touch_reach(now.probe.feet());
        memory.goes_on(Activity::Mantle { collider, goal, left: left - now.dt });
        if is_last {
            // Whatever is left is rounding, and it must not wait on that.
            memory.activity = Activity::Mantle { collider, goal, left: 0.0 };
        }
        let standing = now.probe.with_height(now.config.mover.height)?;
        let must_crouch =
            !standing.moved(way).fits() || !standing.moved(way - now.level(way)).fits();
        let intent = match is_last {
            // It must come out at rest, or it would skid off a narrow top.
            true => now.floating(Vector::ZERO).root_motion(rise + across),
            false => now.floating((rise + across) / now.dt),
        };
        let intent = intent.crouch(must_crouch);
        let faces = now.level(way).try_normalize().unwrap_or(now.forward(0.0));
        Ok(Some(now.holding(now.facing(intent, faces), collider)))
    }
}
