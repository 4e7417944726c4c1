//! Puts a body back out of the capsule, along its way, as rapier's CCD would have stopped it.

use super::Props;
use super::joints::is_jointed;
use super::shots::is_turned_by;
use super::swing::Swing;
use crate::badge::Badge;
use crate::character::limits::NOISE;
use crate::character::state::{CharacterState, Striker};
use crate::error;
use crate::mover::impacts::Passage;
use crate::mover::survey;
use crate::nearby::{HeldBack, Scope, Setback};
use crate::rigid::inverse_mass_at;
use crate::tolerances::DEEP;
use rapier3d::dynamics::RigidBody;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::Vector;
use smallvec::SmallVec;

/// The part of a `shift` that a body's locked axes allow.
pub(super) fn unlocked(body: &RigidBody, shift: Vector) -> Vector {
    let is_free = body.mass_properties().effective_inv_mass.cmpgt(Vector::ZERO);
    Vector::select(is_free, shift, Vector::ZERO)
}

impl Props<'_> {
    /// A long `shift`, up to where it would take a collider deep into another character that it has not come
    /// through. In a frame that moves, back along its way is not where it has been.
    fn short_of_others(
        &self,
        scope: &Scope<'_>,
        collider: ColliderHandle,
        shift: Vector,
    ) -> Vector {
        let (length, deep) = (shift.length(), DEEP * self.rules.radius);
        if length <= deep {
            return shift;
        }
        let moving = scope.queries.known_collider(collider);
        let is_other = |it: &Collider| {
            Badge::of(it).is_some()
                && it.parent() != scope.own.map(|own| own.body)
                && is_turned_by(scope, moving, it) != Some(false)
        };
        let meeting =
            |it: &Collider| survey::meeting(self.rules, *scope, it, (moving.parent()?, shift));
        let share = scope.queries.clear_way(moving, shift, is_other, meeting);
        shift.clamp_length_max(share * length + 0.5 * deep)
    }

    /// How far each body is put back.
    pub fn setbacks(&self) -> SmallVec<[HeldBack; 4]> {
        self.nudges.iter().map(|it| HeldBack { body: it.body, by: it.setback }).collect()
    }

    /// Notes the velocity that this tick leaves to what struck it.
    pub fn see_striker_off(&self, state: &mut CharacterState, scope: &Scope<'_>) {
        state.struck_by = state.struck_by.and_then(|Striker { collider, .. }| {
            let (_, velocity) = self.leaves(scope, super::loose_body(scope, collider)?.0);
            error::finite(velocity, "").ok().map(|velocity| Striker { collider, velocity })
        });
    }

    /// Puts back the loose bodies that the passage holds back. One that cannot be put back all the way
    /// stays pinning.
    pub fn put_back(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        passage: &mut Passage,
    ) {
        let feet = state.feet + passage.shift();
        let (rules, Passage { impacts, held_back, .. }) = (self.rules, passage);
        let loose = |collider| super::loose_body(scope, collider);
        let deepest = impacts.iter().filter(|it| loose(it.source.collider).is_some());
        let deepest = deepest.max_by(|a, b| a.depth.total_cmp(&b.depth));
        state.struck_by = deepest
            .filter(|it| it.depth > 0.0)
            .map(|it| Striker { collider: it.source.collider, velocity: Vector::ZERO });

        for HeldBack { body: handle, by: seen } in held_back {
            let Some(impact) = impacts.iter().find(|it| it.body == Some(*handle)).copied() else {
                continue;
            };
            let Some((_, body)) = loose(impact.source.collider) else { continue };
            let (out, overlap) = (-seen.shift).normalize_and_length();
            let inverse_mass = inverse_mass_at(body, impact.point, out);
            let approach = impact.start.dot(out).max(0.0);
            let mut along = overlap.min(approach);
            let overpowers = self.is_overpowered(scope, *handle, impact.point);
            if impact.braced
                && (overpowers || !self.can_bear(state, approach / self.dt / inverse_mass))
            {
                along = along.min((1.0 - impact.share) * impact.depth.max(0.0));
            }
            // A light body that the capsule is pushed into is shoved ahead, and out of any older overlap.
            // If it was there in the last tick too, it may be against a wall, and goes no faster than the
            // solver brings it back.
            let is_old = state.touching.contains(&impact.source.collider);
            let ahead = match is_old {
                _ if body.mass() > self.config.mass || overpowers => 0.0,
                true => rules.parting_speed() * self.dt,
                false => DEEP * rules.radius,
            };
            // A joint would only bring it back.
            let is_held = is_jointed(scope, scope.queries.known_collider(impact.source.collider));
            let ahead = ahead.min(if is_held { overlap } else { overlap.max(-impact.gap) } - along);
            // One that leans on the capsule keeps the way that it has slid along it.
            let leans = is_old && along <= self.most_lean();
            let back = match along > 0.0 && !leans {
                true => impact.start * (along / approach),
                false => out * along,
            };
            let wanted = -back - out * ahead;
            let shift = unlocked(body, wanted);
            // To move a body wakes it. One that creeps is left to fall asleep, while that does not show.
            let creeps = leans
                && shift.length() < NOISE * rules.radius * self.dt
                && impact.gap > -0.5 * rules.touch_reach(impact.point);
            let shift = if creeps { Vector::ZERO } else { shift };
            let swing = Swing::of(scope, *handle, -out, impact.point).filter(|_| !creeps);
            let setback = match swing {
                Some(swing) => self.swing_back(scope, &swing, shift, overlap, feet),
                None => Setback { turn: None, shift },
            };
            // What its locks or joints leave inside, a capsule with room gets out of by itself. To lie between two
            // characters is not to pin either.
            let made = if impact.braced { setback.shift } else { wanted };
            let pins = !creeps && overlap + made.dot(out) > rules.resting();
            let shift = self.short_of_others(scope, impact.source.collider, setback.shift);
            let setback = Setback { turn: setback.turn.filter(|_| shift == setback.shift), shift };
            let left = (overlap + shift.dot(out)).max(0.0);
            self.nudge(*handle).setback = setback;
            *seen = setback.plus(-out * left);
            for impact in impacts.iter_mut().filter(|it| it.body == Some(*handle)) {
                impact.gap -= shift.dot(impact.normal);
                impact.pinned = pins;
            }
        }
    }
}
