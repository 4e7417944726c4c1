//! The short cut for a character that stands still.
//!
//! A tick is a function of the state, the intent and the colliders that it asks about. So once a tick has left the
//! state as it was, each tick with the same intent among the same colliders will too, and need not be made.

use super::company::{Company, Others};
use super::state::CharacterState;
use super::{Character, Intent, Report};
use crate::mover::{Movement, Rules, Touch, TouchKind};
use crate::nearby::{Fingerprint, Frame, Purpose, Scope};
use crate::shortcuts::Shortcut;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::SubShapeId;
use std::ops::{Deref, DerefMut};

/// A state, and the rest that it is known to be in. Whoever may change the state ends the rest.
#[derive(Clone, Debug)]
pub(super) struct Kept {
    state: CharacterState,
    pub rest: Option<Rest>,
}

impl From<CharacterState> for Kept {
    fn from(state: CharacterState) -> Self {
        Self { state, rest: None }
    }
}

impl Deref for Kept {
    type Target = CharacterState;

    #[inline(always)]
    fn deref(&self) -> &CharacterState {
        &self.state
    }
}

impl DerefMut for Kept {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut CharacterState {
        self.rest = None;
        &mut self.state
    }
}

/// A tick that changed nothing. Every character has room for one, so it is kept small.
#[derive(Clone, Debug)]
pub(super) struct Rest {
    /// Of all that the tick depended on, but the state.
    print: Fingerprint,
    /// The move that it asked for, and how far from its axis it looked.
    request: Vector,
    reach: Real,
    /// With the state, these give its report.
    gap: Real,
    beside: [Option<Beside>; 2],
}

/// Something that it touches, beside the ground.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(2))]
struct Beside {
    /// Where its collider is among those that the state is touching.
    place: u8,
    subshape: SubShapeId,
    point: Vector,
    normal: Vector,
    gap: Real,
    kind: TouchKind,
}

/// What a tick is given, beside the state and the colliders.
pub(super) struct Given<'a> {
    pub intent: &'a Intent,
    pub wish: Vector,
    pub gravity: Vector,
}

impl Given<'_> {
    /// Only our own running, with nowhere to go, can rest.
    #[inline]
    pub fn is_idle(&self) -> bool {
        let Intent { seam, free, drop_through, .. } = self.intent;
        self.wish == Vector::ZERO && seam.is_none() && free.is_none() && !drop_through
    }

    #[inline]
    fn fingerprint(
        &self,
        scope: &Scope<'_>,
        company: &Company,
        others: &Others,
        reach: Real,
        purpose: Purpose,
    ) -> Option<Fingerprint> {
        if !company.neighbours.is_empty() || others.is_throng() {
            return None;
        }
        let Intent { face, jump, crouch, .. } = *self.intent;
        let print = Fingerprint::default()
            .vectors(self.wish, self.gravity)
            .numbers([face.unwrap_or(0.0), others.fastest.unwrap_or(-1.0), scope.dt])
            .flags([face.is_some(), jump, crouch, scope.hooks.is_some()]);
        scope.fingerprint(print, &company.scouted, reach, purpose)
    }
}

impl Rest {
    /// Fills in a [still](Movement::still) movement.
    #[inline]
    fn report(&self, movement: &mut Movement, state: &CharacterState, rules: &Rules) {
        movement.lock = rules.lock;
        let frame = Frame::new(state.feet, rules.up);
        let rise = frame.to_frame(self.request).y;
        let Some(ground) = state.support.ground() else { return };
        let floor = Touch {
            collider: ground.collider,
            subshape: ground.subshape,
            point: ground.point,
            normal: ground.normal,
            gap: self.gap,
            kind: TouchKind::Floor,
            blocked: rise < 0.0,
            speed: 0.0,
            travelled: Vector::ZERO,
            remaining: if rise < 0.0 { frame.to_world(Vector::Y * rise) } else { Vector::ZERO },
        };
        movement.touches.push(floor);
        for &Beside { place, subshape, point, normal, gap, kind } in self.beside.iter().flatten() {
            let collider = state.touching[usize::from(place)];
            let floor = Touch { blocked: false, remaining: Vector::ZERO, ..floor };
            movement.touches.push(Touch { collider, subshape, point, normal, gap, kind, ..floor });
        }
    }
}

impl Character {
    /// The rest that a tick has shown it to be in, which came to `state` and `report` from a `request`.
    #[inline(never)]
    pub(super) fn rest_after(
        &self,
        (state, report): (&CharacterState, &Report),
        given: &Given<'_>,
        scope: &Scope<'_>,
        (company, others): (&Company, &Others),
        request: Vector,
    ) -> Option<Rest> {
        // The built-in moves, a ride, a conveyor and standing up all ask about more than was scouted.
        let is_simple = self.moves_in_play().is_none()
            && state.ride.anchor.is_none()
            && state.footing().is_none_or(|it| it.velocity == Vector::ZERO)
            && scope.drift.velocity == Vector::ZERO
            && state.crouched == given.intent.crouch;
        if !(is_simple && state.is_grounded() && *state == *self.state) {
            return None;
        }
        let (floor, more) = report.movement.touches().split_first()?;
        let beside = [0, 1].map(|i| {
            let Touch { collider, subshape, point, normal, gap, kind, .. } = *more.get(i)?;
            let place = state.touching.iter().position(|it| *it == collider)?.try_into().ok()?;
            Some(Beside { place, subshape, point, normal, gap, kind })
        });
        let (print, reach) = (Fingerprint::default(), company.scouted.reach_asked()?);
        let rest = Rest { print, request, reach, gap: floor.gap, beside };
        let mut again = Report::still(state);
        rest.report(&mut again.movement, state, &self.setup.rules);
        if again != *report {
            return None;
        }
        let print = given.fingerprint(scope, company, others, reach, Purpose::ToKeep)?;
        Some(Rest { print, ..rest })
    }

    /// Whether it goes on resting in this tick. If so, this has filled in `report` and `others`.
    #[inline]
    pub(super) fn rests_on(
        &self,
        report: &mut Report,
        others: &mut Others,
        given: &Given<'_>,
        scope: &Scope<'_>,
    ) -> bool {
        let Some(rest) = self.state.rest.as_ref().filter(|_| Shortcut::Rest.is_on()) else {
            return false;
        };
        let (rules, feet) = (&self.shaped(self.state.crouched), self.state.feet);
        let mut company = Company::new(rules, [feet; 2], rest.request);
        company.scout(scope, rules, [feet, rest.request], others);
        if given.fingerprint(scope, &company, others, rest.reach, Purpose::ToCompare)
            != Some(rest.print)
        {
            *others = Others::default();
            return false;
        }
        rest.report(&mut report.movement, &self.state, rules);
        Shortcut::Rest.taken(true)
    }
}
