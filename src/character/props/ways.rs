//! The way by which a loose body has come in the last step, where its velocity belies that.

use super::joints::{is_jointed, is_motorised, is_torn};
use super::overlaps::striker;
use super::shots::{is_met_by_solver, is_turned_by, may_be_put_back};
use super::sightings::Flight;
use super::{Props, is_level_or_machine, is_light};
use crate::character::company::Neighbour;
use crate::character::limits::SUDDEN;
use crate::character::state::CharacterState;
use crate::mover::impacts::Passer;
use crate::nearby::Scope;
use crate::rigid::step_shift;
use crate::tolerances::{BLOCKED, DEEP, TELEPORT};
use rapier3d::geometry::{Collider, Ray};
use rapier3d::math::{Real, Vector};

impl Props<'_> {
    /// How a body has come, where that is not as its velocity tells.
    pub(super) fn true_way(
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

    /// The share of its way that such a body can have come by, by what lies behind it.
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
}
