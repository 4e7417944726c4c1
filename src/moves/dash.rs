//! The dash.

use super::{Activity, Answer, Memory, Situation};
use crate::error::{self, Error};
use rapier3d::math::Real;

/// Share of a tick. A dash of a whole number of ticks must not gain one by rounding.
const LAST_TICK: Real = 1.001;

/// A press of the [dash button](crate::Intent::dash) goes a set distance, level and with no gravity: the way
/// of the stick, or else the way that it faces. It comes out at no more than the speed that the stick asks
/// for. A jump from the ground cuts it short.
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

    pub(super) fn check(&self) -> Result<(), Error> {
        error::positive(self.distance, "dash.distance")?;
        error::positive(self.duration, "dash.duration")?;
        error::positive(self.distance / self.duration, "dash.duration")?;
        error::not_negative(self.cooldown, "dash.cooldown")
    }

    pub(super) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let jumps = now.wants_jump && now.ground.is_some() && now.config.jump_height > 0.0;
        let (way, left) = match memory.activity {
            Activity::Dash { left, .. } if left > 0.0 && jumps => return Ok(None),
            Activity::Dash { way, left } if left > 0.0 => (way, left),
            _ if self.can_start(memory, now) => {
                let (way, left) = (now.heading().unwrap_or(now.forward()), self.duration);
                memory.air_dashes += u8::from(!now.can_jump);
                memory.begins(Activity::Dash { way, left });
                (way, left)
            }
            _ => return Ok(None),
        };
        let way = now.probe.rules.in_plane(now.level(way)).normalize_or_zero();
        let is_last = left <= LAST_TICK * now.dt;
        memory.goes_on(Activity::Dash { way, left: if is_last { 0.0 } else { left - now.dt } });
        memory.dash_wait = self.cooldown + now.dt;

        let (speed, intent) =
            (self.distance / self.duration, now.facing(now.intent.undriven(), way));
        if !is_last {
            return Ok(Some(intent.drive(way * speed)));
        }
        // The rest of the way is root motion, so that the length does not depend on where the ticks fall.
        let exit = now.wish(now.config.speed).dot(way).clamp(0.0, speed);
        let rest = speed * left - exit * left.min(now.dt);
        Ok(Some(intent.drive(way * exit).root_motion(way * rest)))
    }

    fn can_start(&self, memory: &Memory, now: &Situation<'_>) -> bool {
        let is_ready = memory.dash_wait <= (LAST_TICK - 1.0) * now.dt;
        now.intent.dash
            && !memory.dash_held
            && is_ready
            && (now.can_jump || memory.air_dashes < self.in_air)
    }
}
