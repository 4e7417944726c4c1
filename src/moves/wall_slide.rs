//! The slide down a wall.

use super::{Answer, Memory, Move, Situation};
use crate::error::{self, Error};
use rapier3d::math::Real;

/// While it falls along a wall and pushes at it, it falls slowly, and goes with that wall.
///
/// Other characters, bodies lighter than it, and what is not [walkable](crate::Response::walkable) are no walls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallSlide {
    /// The top speed down the wall. At 0 it clings. Default 2.
    pub speed: Real,
}

impl Default for WallSlide {
    fn default() -> Self {
        Self { speed: 2.0 }
    }
}

impl WallSlide {
    setters! {
        with_speed => speed: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        self.with_speed(self.speed * factor)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::not_negative(self.speed, "wall_slide.speed")
    }

    pub(super) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let is_aloft = now.ground.is_none() && !(now.wants_jump && now.can_jump);
        let Some(way) = now.heading().filter(|_| is_aloft) else { return Ok(None) };
        Ok(now.wall_against(way)?.filter(|wall| now.is_spent(now.rise_past(wall))).map(|wall| {
            memory.does(Move::WallSlide);
            now.intent.no_faster_fall(self.speed).hold(wall.collider)
        }))
    }
}
