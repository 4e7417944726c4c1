//! Jumps in the air.

use super::{Activity, Answer, Memory, Situation};
use crate::error::{self, Error};
use rapier3d::math::Real;

/// A press of the jump button in the air jumps again. The ground, a ledge, a ladder or water gives the
/// jumps back. An early release cuts one short, as it does any jump.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AirJump {
    /// How many. Default 1: a double jump.
    pub count: u8,
    /// How high the feet rise in each, under the config's gravity. Default 1.2.
    pub height: Real,
}

impl Default for AirJump {
    fn default() -> Self {
        Self { count: 1, height: 1.2 }
    }
}

impl AirJump {
    setters! {
        with_count => count: u8,
        with_height => height: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        self.with_height(self.height * factor)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::positive(self.height, "air_jump.height")
    }

    pub(super) fn start(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        if memory.air_jumps >= self.count {
            return Ok(None);
        }
        memory.air_jumps += 1;
        memory.begins(Activity::AirJump);
        Ok(Some(now.intent.jump_at(now.config.speed_to_rise(self.height))))
    }

    pub(super) fn go_on(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let rises = memory.activity == Activity::AirJump && !now.is_spent(now.rise());
        Ok(rises.then(|| {
            memory.goes_on(Activity::AirJump);
            now.intent
        }))
    }
}
