//! Shares out the overlap with a body that came into the capsule during the step.
//!
//! The capsule gives way by the body's share of their mass. The body is put back by the rest. So nothing passes through, and no pebble shoves it.

use super::joints::{is_jointed, is_motorised, is_torn};
use super::shots::{is_met_by_solver, is_turned_by, may_be_put_back};
use super::sightings::Flight;
use super::{Props, is_level_or_machine, is_light};
use crate::character::company::Neighbour;
use crate::character::limits::SUDDEN;
use crate::character::state::{CharacterState, Striker};
use crate::math::share_of;
use crate::mover::impacts::Passer;
use crate::nearby::Scope;
use crate::rigid::step_shift;
use crate::tolerances::{BLOCKED, DEEP, TELEPORT};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{Collider, Ray};
use rapier3d::math::{Real, Vector};

/// Its last hit, if that was by this body.
fn striker(state: &CharacterState, scope: &Scope<'_>, body: RigidBodyHandle) -> Option<Striker> {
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

    /// How a body has come, where that is not as its velocity tells.
    fn true_way(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
        passer: &Passer,
    ) -> Vector {
        let (flight, way) = (self.flight(state, scope, neighbour), passer.start);
        // A shorter way has not taken it past the axis.
        let has_passed = |way: &Vector| {
            let centre = scope.queries.known_body(neighbour.body).center_of_mass();
            (self.rules.radius..=TELEPORT * self.rules.height).contains(&way.length())
                && self.leads_away(state, scope, centre, *way)
        };
        let turned = flight.as_ref().filter(|it| it.is_turned_since()).map(Flight::chord);
        if let Some(way) = turned.filter(has_passed) {
            return way;
        } else if !self.seems_to_leave(state, scope, neighbour, way) {
            return way;
        }
        let guess = || way * self.free_share(state, scope, neighbour, passer);
        match flight {
            // One that has bounced has come from no further off than where it was seen.
            Some(it) => {
                it.straight(way).unwrap_or_else(|| guess().clamp_length_max(it.chord().length()))
            }
            None => guess(),
        }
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

    /// Whether a body's `way` leads from the capsule. rapier ends a step with a bounce, so it may then only seem to have
    /// come through that.
    fn seems_to_leave(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
        way: Vector,
    ) -> bool {
        let body = scope.queries.known_body(neighbour.body);
        // One that has hardly moved in the world was passed by the frame, and has bounced off nothing.
        let is_passed = step_shift(body, self.dt).length() < BLOCKED * way.length();
        !is_passed && self.leads_away(state, scope, body.center_of_mass(), way)
    }

    /// Whether a `way` that ends at `centre` leads from the capsule.
    fn leads_away(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        centre: Vector,
        way: Vector,
    ) -> bool {
        let beside = (centre - state.feet - scope.drift.velocity * self.dt).reject_from(state.up);
        let is_above = (centre - state.centre(self.rules)).dot(state.up) * way.dot(state.up) > 0.0;
        way.length() > self.rules.skin && (beside.dot(way) > 0.0 || is_above)
    }

    /// The share of its way that such a body can have come by, if it was not seen before.
    fn free_share(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
        passer: &Passer,
    ) -> Real {
        let (body, way) = (scope.queries.known_body(neighbour.body), passer.start);
        let (centre, own) = (body.center_of_mass(), scope.own.map(|own| own.body));
        if self.only_seems_through(state, scope, neighbour, passer)
            || self.is_wrenched(scope, neighbour)
            || may_be_put_back(scope, neighbour, way)
        {
            return (DEEP * self.rules.radius / way.length()).min(1.0);
        }
        let meets_core = !state.presence.yields
            && (body.is_ccd_enabled() || state.touching.contains(&neighbour.collider));
        let is_in_way = |other: &Collider| {
            let parent = scope.queries.parent(other);
            let velocity =
                parent.map_or(Vector::ZERO, |(_, it)| it.linvel()) - scope.drift.velocity;
            match parent {
                Some((handle, _)) if Some(handle) == own => meets_core,
                // What goes along with it was not there.
                _ => 2.0 * velocity.dot(way) * self.dt < way.length_squared(),
            }
        };
        let collider = scope.queries.known_collider(neighbour.collider);
        let meets = |other: &Collider| {
            is_turned_by(scope, collider, other)
                .unwrap_or_else(|| is_met_by_solver(collider, other))
        };
        scope.queries.clear_share(&Ray::new(centre, -way), |it| meets(it) && is_in_way(it))
    }

    /// Whether a body that it has just touched only seems to have come through it. A joint, or a stop by CCD,
    /// which rapier gives any fast body at a fixed one, leaves a body a speed that it did not go at.
    fn only_seems_through(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        &Neighbour { body: handle, collider, .. }: &Neighbour,
        passer: &Passer,
    ) -> bool {
        let body = scope.queries.known_body(handle);
        let has_struck = striker(state, scope, handle).is_some();
        // A light one is stopped, unless that was more than the character could bear.
        let may_come_on = has_struck && (!is_light(body, self.config) || state.load > 0.0);
        let shape = scope.queries.known_collider(collider);
        let stops_it = |it: &Collider| {
            !it.is_sensor()
                && scope.queries.parent(it).is_none_or(|(other, it)| {
                    let is_out =
                        scope.own.is_some_and(|own| own.body == other) && state.presence.yields;
                    it.is_fixed() || body.is_ccd_enabled() && other != handle && !is_out
                })
        };
        let may_be_stopped = || {
            let ahead = step_shift(body, self.dt).clamp_length_max(DEEP * self.rules.radius);
            scope.queries.meets_on_way(shape, ahead, stops_it)
        };
        let may_be_held = || match is_jointed(scope, shape) {
            true => !is_motorised(scope, handle),
            false => may_be_stopped() && !self.is_driven(scope, collider, passer.start),
        };
        // By its speed it was nowhere near, when the two touched.
        let is_belied = || {
            let feet = state.feet + scope.drift.velocity * self.dt;
            !passer.was_within(self.rules, *scope, feet, DEEP * self.rules.radius)
        };
        state.touching.contains(&collider) && !may_come_on && (may_be_held() || is_belied())
    }

    /// Whether the level or a machine forces a body off its joint. The solver then leaves it any velocity.
    fn is_wrenched(&self, scope: &Scope<'_>, neighbour: &Neighbour) -> bool {
        let shape = scope.queries.known_collider(neighbour.collider);
        let way = step_shift(scope.queries.known_body(neighbour.body), self.dt)
            .clamp_length_max(DEEP * self.rules.radius);
        is_torn(scope, neighbour.body, SUDDEN * self.rules.radius)
            && scope.queries.meets_either_way(shape, way, |it| is_level_or_machine(scope, it))
    }

    /// How far a body that only leans on the capsule can come into it in a step.
    pub(super) fn most_lean(&self) -> Real {
        self.rules.skin + 2.0 * self.gravity.length() * self.dt * self.dt
    }
}
