//! Where the built-in moves meet a tick: what they are shown, and what is made of their answers.

use super::limits::LEVEL_NOISE;
use super::seam::Outset;
use super::state::CharacterState;
use super::{Character, Intent};
use crate::error::Error;
use crate::mover::survey::{self, Colliders};
use crate::mover::{Footing, Movement, Request, Support, TouchKind};
use crate::moves::{Arrival, Move, Moves, Situation};
use crate::nearby::{Among, Scope};
use crate::probe::{Probe, Surface};
use rapier3d::math::{Real, Vector};
use std::sync::Arc;

impl Character {
    /// The [built-in moves](crate::moves) that are on.
    pub fn moves(&self) -> &Moves {
        self.setup.moves.as_deref().unwrap_or(&Moves::NONE)
    }

    /// Turns [built-in moves](crate::moves) on and off, at any time. One that is turned off under way ends at
    /// the next update. Like the config, they are no part of the [state](Self::state).
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range.
    pub fn set_moves(&mut self, moves: Moves) -> Result<(), Error> {
        moves.check()?;
        self.state.rest = None;
        match &mut Arc::make_mut(&mut self.setup).moves {
            slot if moves == Moves::NONE => *slot = None,
            Some(old) => **old = moves,
            slot => *slot = Some(Box::new(moves)),
        }
        Ok(())
    }

    /// Whether it was in a built-in move after the last update.
    pub fn is_doing(&self, kind: Move) -> bool {
        self.state.moves.is_doing(kind)
    }

    /// The move that [had the character](crate::moves#which-move-wins) in the last update, for an animation.
    /// The crouch jump, the ledge guard and the flat foot only go with another, and are never that.
    pub fn current_move(&self) -> Option<Move> {
        use Move::*;
        [Mantle, Hang, Dash, Ladder, Swim, WallJump, AirJump, WallSlide]
            .into_iter()
            .find(|it| self.is_doing(*it))
    }

    /// How many [air jumps](crate::moves::AirJump) it has before it must stand or hold on.
    pub fn air_jumps_left(&self) -> u8 {
        self.moves().air_jump.map_or(0, |it| it.count.saturating_sub(self.state.moves.air_jumps))
    }

    /// The same for [dashes](crate::moves::Dash) in the air.
    pub fn air_dashes_left(&self) -> u8 {
        self.moves().dash.map_or(0, |it| it.in_air.saturating_sub(self.state.moves.air_dashes))
    }

    /// Gives back its air jumps and dashes, as the ground does, and ends the dash's cooldown: for a pick-up, or
    /// a bounce off an enemy.
    pub fn refill_moves(&mut self) {
        self.state.moves.refill();
        self.state.moves.dash_wait = 0.0;
    }

    /// None if there is nothing for them to do.
    #[inline]
    pub(super) fn moves_in_play(&self) -> Option<&Moves> {
        (self.setup.moves.is_some() || self.state.moves.is_busy()).then(|| self.moves())
    }

    fn probe_at<'a>(&self, state: &CharacterState, scope: &Scope<'a>, feet: Vector) -> Probe<'a> {
        Probe::new(scope, self.shaped(state.crouched), feet)
    }

    /// The intent that the moves put in place of the game's.
    #[inline(never)]
    pub(super) fn steer(
        &self,
        moves: &Moves,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        feet: Vector,
        intent: &Intent,
    ) -> Result<Intent, Error> {
        let [press, ground] = state.jump_windows(&self.setup.config, intent.jump);
        let (mut memory, probe) = (state.moves, self.probe_at(state, scope, feet));
        let (footing, sensors) = state.surroundings(&probe, moves)?;
        let situation = Situation {
            config: &self.setup.config,
            probe,
            crouched_height: self.shaped(true).height,
            intent: *intent,
            push: self.setup.rules.in_plane(state.frame * intent.wish(state.frame, 1.0)?),
            dt: scope.dt,
            up: state.up,
            frame: state.frame,
            yaw: state.yaw,
            velocity: state.velocity(),
            ride_velocity: state.ride.velocity,
            ground: footing.filter(|_| !state.is_rising()),
            sensors: &sensors,
            is_crouched: state.crouched,
            is_crushed: state.crushed,
            is_jump_new: intent.jump && !state.jump.held,
            wants_jump: press.is_some(),
            can_jump: ground.is_some(),
            has_walked_off: footing.is_none() && !state.free && state.jump.since_ground.is_some(),
        };
        let intent = moves.steer(&mut memory, &situation)?;
        state.moves = memory;
        if moves.guard(&memory).is_some() {
            state.ascent = 0.0;
        }
        Ok(intent)
    }

    /// Lets them cut its walk short, and say where the move starts.
    #[inline(never)]
    pub(super) fn restrain(
        &self,
        moves: &Moves,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        feet: Vector,
        outset: &mut Outset,
    ) -> Result<(), Error> {
        let walks = state.is_grounded()
            && outset.translation.dot(state.up) <= 0.0
            && !state.is_rising()
            && !state.free
            && outset.snaps;
        outset.sink = if walks && state.pivot.is_none() {
            state.moves.perch.min(self.setup.rules.radius)
        } else {
            0.0
        };
        let own = if walks {
            (state.walk * outset.pace + outset.stride) * scope.dt
        } else {
            Vector::ZERO
        };
        let probe = self.probe_at(state, scope, feet - state.up * outset.sink);
        let back = moves.restrain(&mut state.moves, &probe, own)?;
        if let Some(way) = back.try_normalize() {
            outset.translation += back;
            state.walk -= way * state.walk.dot(way).min(0.0);
        }
        Ok(())
    }

    /// As much of a flat foot's `sink` as there is room for at `feet`, where the last step has taken it, and
    /// among whatever has come since.
    #[cold]
    pub(super) fn room_to_sink(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        feet: Vector,
        sink: Real,
    ) -> Result<Real, Error> {
        Ok(-self.probe_at(state, scope, feet).free_part(-state.up * sink)?.dot(state.up))
    }

    /// Lets them place the feet at the end of a move, and returns by how much they lifted them.
    #[inline(never)]
    pub(super) fn settle(
        &self,
        moves: &Moves,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        request: &Request,
        movement: &mut Movement,
    ) -> Result<Real, Error> {
        let (sink, up) = (-request.feet_height, state.up);
        movement.translation -= up * sink;
        let arrival = Arrival {
            config: &self.setup.config,
            probe: self.probe_at(state, scope, request.origin + movement.translation),
            crouched_height: self.shaped(true).height,
            support: movement.support,
            gain: movement.translation.dot(up),
            sink,
            was_grounded: state.is_grounded(),
            is_rising: state.is_rising() || request.translation.dot(up) > self.setup.rules.slop,
            is_held: state.free || movement.crushed || movement.stuck,
            is_crouched: state.crouched,
        };
        let Some(stance) = moves.settle(&mut state.moves, &arrival)? else {
            movement.stepped -= sink;
            return Ok(0.0);
        };
        let lift = stance.lift - sink;
        movement.translation += up * stance.lift;
        state.crouched = stance.is_crouched;
        if let Some(floor) = &stance.floor {
            movement.stepped = if movement.is_grounded() { movement.stepped + lift } else { 0.0 };
            movement.stand_on(footing_on(floor), self.setup.rules.skin);
            // It stands still, but for the rounding of its way down and up again.
            // On a curved edge, the level that it finds depends on where it looks from, by more.
            let (rules, blur) = (&self.setup.rules, LEVEL_NOISE * self.setup.rules.radius);
            let rise = movement.translation.dot(up);
            let noise =
                if state.moves.perch.min(sink) > blur { rise.clamp(-blur, blur) } else { 0.0 };
            // Far from the origin, a real move can be as short as that.
            let is_moved = state.walk != Vector::ZERO
                || state.skid != Vector::ZERO
                || movement.pushed_out.length() > rules.touch_reach(request.origin);
            if !is_moved
                && movement.translation.distance(up * noise) <= rules.same_move(request.origin)
            {
                movement.translation = Vector::ZERO;
            }
            return Ok(0.0);
        }
        movement.stepped += lift;
        Ok(lift)
    }
}

impl CharacterState {
    /// What it stands on, and the sensors that it is in, in order. After a spawn, a teleport or a load with no handles, no move
    /// has found those yet.
    fn surroundings(
        &self,
        probe: &Probe<'_>,
        moves: &Moves,
    ) -> Result<(Option<Footing>, Colliders), Error> {
        let is_new = self.support == Support::Air && self.rise == 0.0 && !self.free;
        let ground = match is_new {
            true => {
                let below = probe.sweep(-self.up * probe.rules.skin)?;
                below.filter(|it| it.kind == TouchKind::Floor).as_ref().map(footing_on)
            }
            false => self.support.ground().copied(),
        };
        let has_lost_water = self.moves.is_doing(Move::Swim) && self.sensors.is_empty();
        let scope = probe.scope();
        let sensors = match moves.swim.is_some() && (is_new || has_lost_water) {
            true => {
                let here = std::iter::once((Among::All, Vector::ZERO));
                scope.queries.in_order(&survey::sensors(&probe.rules, scope, probe.feet(), here).0)
            }
            false => scope.queries.in_order(&self.sensors),
        };
        Ok((ground, sensors))
    }
}

fn footing_on(floor: &Surface) -> Footing {
    let Surface { collider, subshape, point, normal, velocity, .. } = *floor;
    Footing { collider, subshape, point, normal, surface_normal: normal, velocity }
}
