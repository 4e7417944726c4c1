//! Shares out the overlap with a body that came into the capsule during the step.
//!
//! The capsule gives way by the body's share of their mass. The body is put back by the rest. So nothing passes through, and no pebble shoves it.

use super::joints::is_jointed;
use super::{Props, is_light};
use crate::character::company::Neighbour;
use crate::character::state::{CharacterState, Striker};
use crate::math::share_of;
use crate::mover::impacts::Passer;
use crate::nearby::Scope;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};

/// Its last hit, if that was by this body.
pub(super) fn striker(
    state: &CharacterState,
    scope: &Scope<'_>,
    body: RigidBodyHandle,
) -> Option<Striker> {
    state.struck_by.filter(|it| scope.body_of(it.collider) == Some(body))
}

impl Props<'_> {
    pub fn as_passer(
        &self,
        state: &CharacterState,
        scope: Scope<'_>,
        neighbour: &Neighbour,
    ) -> Option<Passer> {
        let mut passer = Passer::body(self.rules, scope, state.feet, neighbour.body)?;
        passer.start = self.true_way(state, &scope, neighbour, &passer);
        let body = scope.queries.known_body(neighbour.body);
        let inverse = body.mass_properties().effective_inv_mass;
        let inverse_mass = match passer.start.try_normalize() {
            Some(way) => way.dot(inverse * way),
            None => inverse.min_element(),
        };
        let regained = striker(state, &scope, neighbour.body)
            .map_or(0.0, |it| self.regained(&scope, neighbour, passer.start, it.velocity));
        let is_overpowered = self.is_overpowered(&scope, neighbour.body, state.centre(self.rules));
        let regained = if is_overpowered { 1.0 } else { regained };
        // One that is driven is firmer than the bystanders, and so is a blow that would crush it against them.
        let is_bearable = self.can_bear(state, passer.start.length() / self.dt / inverse_mass);
        let least = if regained > 0.5 || !is_bearable { self.config.mass } else { 0.0 };
        let share = match self.hangs_on(state, &scope, neighbour, passer.start) {
            true => 0.0,
            false => 1.0 / (1.0 + self.config.mass * inverse_mass),
        };
        Some(Passer {
            firmness: (1.0 / inverse_mass).max(least).min(Passer::FIRMEST_LOOSE),
            share: share.max(regained),
            gap: 0.0,
            ..passer
        })
    }

    /// Whether a light body on a joint only leans on a character that stands. It comes a little `way` in with each step,
    /// and to share that would shove the character along.
    fn hangs_on(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
        way: Vector,
    ) -> bool {
        state.is_grounded()
            && state.touching.contains(&neighbour.collider)
            && way.length() <= self.most_lean()
            && is_light(scope.queries.known_body(neighbour.body), self.config)
            && is_jointed(scope, scope.queries.known_collider(neighbour.collider))
    }

    /// The share of an overlap that a body wins by coming on again, on this `way`, after a hit `left` it a velocity.
    /// What has got back the speed that the hit took, and not by falling, has something stronger behind it.
    fn regained(
        &self,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
        way: Vector,
        left: Vector,
    ) -> Real {
        let body = scope.queries.known_body(neighbour.body);
        let pull = self.gravity * body.gravity_scale()
            + body.user_force() * body.mass_properties().effective_inv_mass;
        let ((ahead, travel), fallen) = (way.normalize_and_length(), pull.length() * self.dt);
        let [now, left] = [body.linvel(), left].map(|it| it - scope.drift.velocity);
        // To be stopped on its way off, as by a wall, is no gain.
        let gain = now.dot(ahead) - left.dot(ahead).max(0.0) - fallen;
        let regained = share_of(2.0 * gain * self.dt / travel);
        // A bounce gives it no speed. And with over a half, it would push other characters along too.
        let most = if now.length() > left.length() + fallen { 0.5 } else { 0.0 };
        let is_weak = regained > most && !self.is_driven(scope, neighbour.collider, way);
        if is_weak { most } else { regained }
    }

    /// How far a body that only leans on the capsule can come into it in a step.
    pub(super) fn most_lean(&self) -> Real {
        self.rules.skin + 2.0 * self.gravity.length() * self.dt * self.dt
    }
}
