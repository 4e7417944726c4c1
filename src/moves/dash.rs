//! The dash.

use super::{Activity, Answer, Memory, Situation};
use crate::Intent;
use crate::error::{self, Error};
use crate::math::{PI, wrap};
use crate::tolerances::TRACE;
use rapier3d::math::{Real, Vector};

/// Share of a tick. A dash of a whole number of ticks must not gain one by rounding.
const LAST_TICK: Real = 1.001;

/// A press of the [dash button](crate::Intent::dash) goes a set distance, level and with no gravity: the way
/// of the stick, or else the way last asked for. In the air, one at a wall that it touches goes off that wall.
///
/// In [water](super::Swim) it is a stroke, which no jump of the air follows.
///
/// A jump cuts it short, and wins if both are pressed at once. A press within the jump buffer of the cooldown's end
/// waits for that.
///
/// The dash is [root motion](crate::Intent::root_motion): the character's velocity stays what the stick asks for, and so
/// it comes out at that speed however it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dash {
    /// Default 4.
    pub distance: Real,
    /// In seconds. Default 0.2.
    pub duration: Real,
    /// The seconds from the end of one to the start of the next. Default 0.3.
    pub cooldown: Real,
    /// How many it can start in the air, before it next stands or holds on. Default 1.
    pub in_air: u8,
}

impl Default for Dash {
    fn default() -> Self {
        Self { distance: 4.0, duration: 0.2, cooldown: 0.3, in_air: 1 }
    }
}

impl Dash {
    setters! {
        with_distance => distance: Real,
        with_duration => duration: Real,
        with_cooldown => cooldown: Real,
        with_in_air => in_air: u8,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        self.with_distance(self.distance * factor)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::positive(self.distance, "dash.distance")?;
        error::positive(self.duration, "dash.duration")?;
        error::positive(self.distance / self.duration, "dash.duration")?;
        error::not_negative(self.cooldown, "dash.cooldown")
    }

    pub(super) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let jumps = now.wants_jump && now.can_jump && now.config.jump_height > 0.0;
        let (way, left) = match memory.activity {
            Activity::Dash { left, .. } if left > 0.0 && jumps => return Ok(None),
            Activity::Dash { way, left } if left > 0.0 => (way, left),
            _ if !jumps && self.can_start(memory, now) => {
                let (way, left) = (way_out(memory, now)?, self.duration);
                (memory.air_dashes, memory.dash_held) =
                    (memory.air_dashes + u8::from(!now.can_jump), true);
                memory.begins(Activity::Dash { way, left });
                (way, left)
            }
            _ => return Ok(None),
        };
        let way = now.probe.rules.in_plane(now.level(way)).normalize_or_zero();
        let is_last = left <= LAST_TICK * now.dt;
        memory.goes_on(Activity::Dash { way, left: if is_last { 0.0 } else { left - now.dt } });
        memory.dash_wait = self.cooldown + now.dt;

        let speed = self.distance / self.duration;
        let own = now.wish(now.config.speed).dot(way).clamp(0.0, speed);
        // The last tick has only what is left, so that the length does not depend on where the ticks fall.
        let rest = (speed - own) * if is_last { left } else { now.dt };
        Ok(Some(now.facing(now.intent.undriven(), way).drive(way * own).root_motion(way * rest)))
    }

    /// After any tick. `intent` is the one that won.
    pub(super) fn note_input(memory: &mut Memory, now: &Situation<'_>, intent: &Intent) {
        let waits = memory.dash_wait > 0.0 && memory.dash_wait <= now.config.jump_buffer;
        memory.dash_held = now.intent.dash && (memory.dash_held || !waits);
        if let Some(goal) = intent.face.or_else(|| now.heading().map(|way| now.yaw_of(way))) {
            let (turn, most) = (wrap(goal - now.yaw), now.config.turn_rate * now.dt);
            memory.turn_left = turn - turn.clamp(-most, most);
        }
    }

    fn can_start(&self, memory: &Memory, now: &Situation<'_>) -> bool {
        let is_ready = memory.dash_wait <= (LAST_TICK - 1.0) * now.dt;
        now.intent.dash
            && !memory.dash_held
            && is_ready
            && (now.can_jump || memory.air_dashes < self.in_air)
    }
}

fn way_out(memory: &Memory, now: &Situation<'_>) -> Result<Vector, Error> {
    let turn = now.intent.face.map_or(memory.turn_left, |face| face - now.yaw);
    // A side-scroller's hero starts out facing into the screen.
    let ahead = now.probe.rules.in_plane(now.forward(turn));
    let ahead =
        if ahead.length() > TRACE { ahead.normalize() } else { now.forward(turn - 0.5 * PI) };
    let way = now.heading().unwrap_or(ahead);
    let wall = if now.ground.is_none() { now.wall_against(way)? } else { None };
    Ok(wall.map_or(way, |it| way.reflect(now.level(it.normal).normalize_or_zero())))
}
