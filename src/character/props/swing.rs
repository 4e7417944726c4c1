//! Puts a body on a joint back by the motion that the joint leaves it.
//!
//! Shifted like a free one, it would show off its hinge, and the next step would snap it back into the capsule.

use super::joints::{Thrust, holder};
use super::setbacks::unlocked;
use super::{Props, loose_body};
use crate::character::limits::{GLANCING, LEVERAGE, OFF_HINGE};
use crate::math::{share_of, sin_cos};
use crate::mover::impacts::{Passage, Passer};
use crate::mover::survey;
use crate::nearby::{HeldBack, Scope, Setback, Turn};
use crate::rigid;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::math::{Real, Rotation, Vector};

/// What its joints let a body do, when a point of it is pushed.
pub(super) struct Swing<'a> {
    handle: RigidBodyHandle,
    body: &'a RigidBody,
    point: Vector,
    push: Vector,
    /// Of that point, after a unit impulse.
    velocity: Vector,
    spin: Vector,
    /// How the last step moved the point, on its joints.
    last_move: Vector,
    /// And by what angle it turned the body.
    last_turn: Real,
}

impl<'a> Swing<'a> {
    /// None unless a joint holds the body to what cannot give way. `push` is a unit vector.
    pub fn of(
        scope: &Scope<'a>,
        handle: RigidBodyHandle,
        push: Vector,
        point: Vector,
    ) -> Option<Self> {
        let body = scope.queries.known_body(handle);
        let arm = point - body.center_of_mass();
        let [velocity, spin] = Thrust::at(push, arm).past_joints(scope, handle)?.effect(body);
        let holder = holder(scope, handle)?;
        let carried = rigid::step_displacement(holder, body.center_of_mass(), scope.dt);
        let shift = rigid::step_shift(body, scope.dt) - carried;
        let turn = (body.angvel() - holder.angvel()) * scope.dt;
        Some(Self {
            handle,
            body,
            point,
            push,
            velocity: velocity + spin.cross(arm),
            spin,
            last_move: shift + turn.cross(arm),
            last_turn: turn.length(),
        })
    }

    /// Between the push and the way that the point goes.
    pub fn cosine(&self) -> Real {
        self.velocity.normalize_or_zero().dot(self.push)
    }

    /// The screw that it has made after this `time`.
    fn after(&self, time: Real) -> Setback {
        let (way, (axis, angle)) =
            (self.velocity * time, (self.spin * time).normalize_and_length());
        if angle == 0.0 {
            return Setback { turn: None, shift: way };
        }
        let ((sin, cos), across) = (sin_cos(0.5 * angle), way.reject_from_normalized(axis));
        let chord = (across * cos + axis.cross(across) * sin) * (2.0 * sin / angle);
        let by = Rotation::from_vec4((axis * sin).extend(cos));
        let screw =
            Setback { turn: Some(Turn { about: self.point, by }), shift: way - across + chord };
        let moved = screw.point(self.body.center_of_mass()) - self.body.center_of_mass();
        screw.plus(unlocked(self.body, moved) - moved)
    }

    /// Takes the point up to `length` with the push. It goes a long way round, or swings the body wide, only if that
    /// has just come as far.
    fn toward(&self, length: Real) -> Setback {
        let furthest = self.last_move.length().max(length / GLANCING);
        let widest =
            self.last_turn.max(LEVERAGE * length / rigid::reach(self.body)).min(rigid::MOST_TURN);
        let most = (furthest / self.velocity.length()).min(widest / self.spin.length());
        let time = length / self.velocity.dot(self.push);
        let time = most * share_of(time / most);
        // The point goes on an arc.
        let time = most * share_of(time * length / self.after(time).shift.dot(self.push) / most);
        Some(self.after(time)).filter(|it| it.shift.is_finite()).unwrap_or_default()
    }

    /// How far it may be shifted straight with the push. To undo its own way takes it no further off its joints than it has been.
    fn leeway(&self, radius: Real) -> Real {
        (-self.last_move.dot(self.push)).max(0.0) + OFF_HINGE * radius
    }
}

impl Props<'_> {
    /// Makes a wall of each passer that would have to be torn off its joints. Returns whether there was one.
    #[cold]
    pub fn stiffen(&self, scope: &Scope<'_>, passage: &Passage, passers: &mut [Passer]) -> bool {
        let is_torn = |handle: RigidBodyHandle| {
            let impact = passage.impacts.iter().find(|it| it.body == Some(handle))?;
            let (push, length) = passage.setback_of(Some(handle)).shift.normalize_and_length();
            loose_body(scope, impact.source.collider)?;
            let swing = Swing::of(scope, handle, push, impact.point)?;
            Some(length - swing.toward(length).shift.dot(push) > swing.leeway(self.rules.radius))
        };
        let mut is_any = false;
        for passer in passers.iter_mut().filter(|it| it.handle().and_then(is_torn) == Some(true)) {
            (passer.share, passer.firmness, is_any) = (1.0, Passer::FIRMEST_LOOSE, true);
        }
        is_any
    }

    /// In place of a `shift`, which takes a body out of a part of its `overlap` with the capsule at `feet`.
    pub(super) fn swing_back(
        &self,
        scope: &Scope<'_>,
        swing: &Swing<'_>,
        shift: Vector,
        overlap: Real,
        feet: Vector,
    ) -> Setback {
        let (length, most) = (shift.dot(swing.push), swing.leeway(self.rules.radius));
        let turned = swing.toward(length);
        let lacking = (length - turned.shift.dot(swing.push)).max(0.0);
        let turned = turned
            .plus(unlocked(swing.body, swing.push * lacking.min(most + self.rules.resting())));
        if turned.turn.is_none() {
            return turned;
        }
        // The turn may bring another part of it in, which only the shift would have left outside.
        let deepest = |by: Setback| {
            let left = (overlap - by.shift.dot(swing.push)).max(0.0);
            let held_back = &[HeldBack { body: swing.handle, by: by.plus(swing.push * left) }];
            survey::overlap_with(self.rules, Scope { held_back, ..*scope }, feet, swing.handle)
        };
        let Some(contact) = deepest(turned) else { return turned };
        let shifted = Setback { turn: None, shift };
        match deepest(shifted).map_or(0.0, |it| it.near.gap) - contact.near.gap {
            deeper if deeper > length => shifted,
            deeper => turned.plus(unlocked(swing.body, -contact.near.normal * deeper.max(0.0))),
        }
    }
}
