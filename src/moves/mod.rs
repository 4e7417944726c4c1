//! The moves that players expect, each off until it is [turned on](crate::Character::set_moves).
//!
//! ```
//! # use surefoot::{rapier3d::prelude::*, *};
//! use surefoot::moves::{AirJump, Dash, Move, Moves};
//!
//! # let mut world = PhysicsWorld::new();
//! let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
//! let dash = Dash::default().with_distance(6.0);
//! hero.set_moves(Moves::default().with_air_jump(AirJump::default()).with_dash(dash))?;
//! hero.update(&mut world, Intent::camera_relative([0.0, 1.0], 0.0).dash(true))?;
//! assert!(hero.is_doing(Move::Dash));
//! # Ok::<(), Error>(())
//! ```
//!
//! Each sends [`MoveBegan`](crate::CharacterEvent::MoveBegan) and
//! [`MoveEnded`](crate::CharacterEvent::MoveEnded), and rolls back with the character's state. A move asks a
//! [`Probe`] and rewrites the [`Intent`], as a game's own would.
//!
//! # Which move wins
//!
//! In each tick, the first of these that applies has the character:
//!
//! 1. the game's [free](Intent::free) movement;
//! 2. a [`Mantle`] that is under way;
//! 3. a [`Hang`] that is under way;
//! 4. the [`Dash`], unless it jumps;
//! 5. a [`Ladder`];
//! 6. [`Swim`];
//! 7. a jump from the ground, within the coyote time, or kept for a landing that comes within the buffer,
//!    unless it would not clear a ledge that a mantle can reach;
//! 8. a [`WallJump`];
//! 9. an [`AirJump`];
//! 10. a new [`Mantle`], and then a new [`Hang`];
//! 11. a [`WallSlide`];
//! 12. running, or the game's [own velocity](Intent::drive).
//!
//! Those from 2 to 6 and 10 take the place of the game's velocity and root motion; the rest act on them.
//! [`CrouchJump`] and [`FlatFoot`] go with any move that is not on a ledge, on a ladder or in water.
//! [`LedgeGuard`] holds back only the last. A knock, a teleport or the game's [own jump](Intent::jump_at)
//! ends all from 2 to 5, and none from 2 to 11 applies in a crush.

mod air_jump;
mod config;
mod crouch_jump;
mod dash;
mod flat_foot;
mod hang;
mod ladder;
mod ledge_guard;
mod mantle;
mod memory;
mod situation;
mod swim;
mod wall_jump;
mod wall_slide;

pub use air_jump::AirJump;
pub use config::Moves;
pub use crouch_jump::CrouchJump;
pub use dash::Dash;
pub use flat_foot::FlatFoot;
pub use hang::Hang;
pub use ladder::Ladder;
pub use ledge_guard::LedgeGuard;
pub use mantle::Mantle;
pub use memory::Move;
pub use swim::Swim;
pub use wall_jump::WallJump;
pub use wall_slide::WallSlide;

pub(crate) use memory::{Activity, Memory};
pub(crate) use situation::{Arrival, Situation, Stance};

use crate::{Error, Intent, Probe};
use rapier3d::math::Vector;

/// The intent of a move that applies.
type Answer = Result<Option<Intent>, Error>;

/// Returns from the function with a move's answer, if it is on and has one.
macro_rules! first {
    ($config:expr, $method:ident, $memory:expr, $now:expr) => {
        if let Some(config) = &$config
            && let Some(intent) = config.$method($memory, $now)?
        {
            return Ok(intent);
        }
    };
}

impl Moves {
    /// Before the move: the intent to use in place of the game's.
    pub(crate) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Result<Intent, Error> {
        memory.begin_tick(now);
        let is_off = now.intent.free.is_some() || now.is_crushed;
        let intent = if is_off { now.intent } else { self.choose(memory, now)? };
        memory.end_steering(&intent);
        self.dash.inspect(|_| Dash::note_input(memory, now, &intent));
        Ok(self.crouch_jump.map_or(intent, |_| CrouchJump::steer(memory, now, intent)))
    }

    fn choose(&self, memory: &mut Memory, now: &Situation<'_>) -> Result<Intent, Error> {
        // A hang and a swim end in a climb, with or without the mantle.
        let climb = self.mantle.unwrap_or_else(|| Mantle::at_pace_of(now.config));
        let climbs = self.mantle.is_some() || self.hang.is_some() || self.swim.is_some();
        first!(climbs.then_some(climb), go_on, memory, now);
        first!(self.hang.map(|hang| hang.with(climb)), go_on, memory, now);
        // A jump cuts a dash short, so it is asked first then.
        let is_dashing = matches!(memory.activity, Activity::Dash { .. });
        first!(is_dashing.then_some(self), jump_in_air, memory, now);
        if let Some(dash) = self.dash.map(|it| it.steer(memory, now)).transpose()?.flatten() {
            return self.swim.map_or(Ok(dash), |it| it.bear(now, dash));
        }
        first!(self.ladder.map(|ladder| ladder.with(self.swim)), steer, memory, now);
        first!(self.swim.map(|swim| swim.with(climb)), steer, memory, now);
        first!((!is_dashing).then_some(self), jump_in_air, memory, now);
        first!(self.mantle, start, memory, now);
        first!(self.hang, start, memory, now);
        first!(self.ladder, leap_on, memory, now);
        first!(self.wall_jump, go_on, memory, now);
        first!(self.wall_slide, steer, memory, now);
        first!(self.air_jump, go_on, memory, now);
        Ok(now.intent)
    }

    fn jump_in_air(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let has_jumps = self.wall_jump.is_some() || self.air_jump.is_some();
        if !has_jumps || !now.wants_jump || now.can_jump || now.lands_soon()? {
            return Ok(None);
        }
        match self.wall_jump.map(|it| it.start(memory, now)).transpose()?.flatten() {
            None => self.air_jump.map_or(Ok(None), |it| it.start(memory, now)),
            jump => Ok(jump),
        }
    }

    /// The ledge guard, if it is at work.
    pub(crate) fn guard(&self, memory: &Memory) -> Option<LedgeGuard> {
        self.ledge_guard.filter(|it| memory.crouch_held || !it.only_crouched)
    }

    /// What to add to a walk by `own`, to keep it from a drop.
    pub(crate) fn restrain(
        &self,
        memory: &mut Memory,
        probe: &Probe<'_>,
        own: Vector,
    ) -> Result<Vector, Error> {
        match self.guard(memory).filter(|_| own != Vector::ZERO && !memory.is_doing(Move::Dash)) {
            Some(guard) => guard.restrain(memory, probe, own),
            None => Ok(Vector::ZERO),
        }
    }

    /// After the move: another place for the feet.
    pub(crate) fn settle(
        &self,
        memory: &mut Memory,
        end: &Arrival<'_>,
    ) -> Result<Option<Stance>, Error> {
        memory.perch = 0.0;
        let mut stance = None;
        if let Some(flat_foot) = self.flat_foot.filter(|_| !end.is_held) {
            stance = flat_foot.settle(memory, end)?;
        }
        match self.crouch_jump {
            Some(it) if stance.is_none() && end.support.ground().is_none() && !end.is_held => {
                it.settle(memory, end)
            }
            _ => {
                memory.tuck = 0.0;
                Ok(stance)
            }
        }
    }
}
