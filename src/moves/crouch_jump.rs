//! The crouch jump.

use super::{Arrival, Memory, Move, Situation, Stance};
use crate::Intent;
use crate::error::{self, Error};
use rapier3d::math::Real;

/// A crouch in the air pulls the feet up and does not slow it, so that a jump reaches higher. They come down
/// again when the button is let go, if there is room below. One that jumped from a crouch gains nothing.
/// Free movement ends it, and leaves the feet where they are.
///
/// The change is in [`Movement::stepped`](crate::Movement::stepped), so a smoothed pose or eye does not jolt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrouchJump {
    /// The share of the lost height by which the feet come up, from 0 to 1. Default 1: the head stays.
    pub share: Real,
}

impl Default for CrouchJump {
    fn default() -> Self {
        Self { share: 1.0 }
    }
}

impl CrouchJump {
    setters! {
        with_share => share: Real,
    }

    pub(super) fn scaled(self, _: Real) -> Self {
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::config((0.0..=1.0).contains(&self.share), "crouch_jump.share", "from 0 to 1")
    }

    /// How far the feet come up as the capsule loses this much of its height.
    pub(crate) fn lift(&self, lost: Real) -> Real {
        self.share * lost
    }

    /// Keeps the capsule as it is through a move in the air, for [`settle`](Self::settle) to change. With no room
    /// to stand, it crouches at once.
    pub(super) fn steer(memory: &Memory, now: &Situation<'_>, intent: Intent) -> Intent {
        let jumps = now.wants_jump && now.can_jump || intent.rises(now.up);
        if intent.free.is_some() || now.ground.is_some() && !jumps {
            intent
        } else if memory.tuck > 0.0 && intent.is_stick() {
            // A plain velocity is not slowed.
            intent.going(now.wish(now.config.speed)).crouch(true)
        } else {
            let cannot_wait = || now.is_crouched || !now.probe.fits();
            intent.crouch(memory.tuck > 0.0 || intent.crouch && cannot_wait())
        }
    }

    pub(super) fn settle(
        &self,
        memory: &mut Memory,
        end: &Arrival<'_>,
    ) -> Result<Option<Stance>, Error> {
        let (up, standing) = (end.probe.rules.up, end.config.mover.height);
        let mut stance = None;
        if memory.crouch_held && !end.is_crouched {
            memory.tuck = self.lift(standing - end.crouched_height);
            stance = Some(Stance { lift: memory.tuck, is_crouched: true, floor: None });
        } else if !memory.crouch_held && memory.tuck > 0.0 {
            // Standing up from where the feet are would let each crouch gain its height again.
            let lost = standing - end.crouched_height;
            let down = -up * memory.tuck.min(lost);
            if end.probe.sweep(down)?.is_none()
                && (memory.tuck >= lost || end.probe.has_headroom(lost - memory.tuck))
                && end.probe.moved(down).with_height(standing)?.fits()
            {
                (stance, memory.tuck) =
                    (Some(Stance { lift: down.dot(up), is_crouched: false, floor: None }), 0.0);
            }
        }
        if memory.tuck > 0.0 {
            memory.does(Move::CrouchJump);
        }
        Ok(stance)
    }
}
