//! Remembers where the fast bodies near it were.
//!
//! A body's velocity does not always tell its way: CCD stops one and leaves it its speed. Nor does a look back along
//! that way, which can meet what has only come there since.

use super::Props;
use crate::character::company::{Company, Neighbour};
use crate::character::state::CharacterState;
use crate::character::watch::{Sighting, Watch};
use crate::math::share_of;
use crate::nearby::Scope;
use crate::rigid::step_shift;
use crate::tolerances::DEEP;
use rapier3d::math::Vector;

impl Props<'_> {
    /// Notes the nearest bodies that the next step may take deep into the capsule, as this tick leaves them.
    pub fn note_sightings(&self, state: &mut CharacterState, scope: &Scope<'_>, company: &Company) {
        let (centre, frame) = (state.centre(self.rules), state.ride.velocity);
        let sighting = |it: &Neighbour| {
            let (place, velocity) = self.leaves(scope, it.body);
            let place = place - centre;
            let is_fast = velocity.distance(frame) * self.dt > DEEP * self.rules.radius;
            (is_fast && place.is_finite()).then_some(Sighting { collider: it.collider, place })
        };
        let mut sightings = [None; 2];
        for new in company.loose_in_sight().filter_map(sighting) {
            let is_further = |it: &Option<Sighting>| {
                it.is_none_or(|it| new.place.length_squared() < it.place.length_squared())
            };
            if let Some(i) = sightings.iter().position(is_further) {
                sightings[i..].rotate_right(1);
                sightings[i] = Some(new);
            }
        }
        state.watch = Watch::new(state.watch.presses(), sightings);
    }

    /// How a body has really moved against the frame, if it was seen, in place of the `way` that its velocity gives.
    pub(super) fn seen_way(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
        way: Vector,
    ) -> Option<Vector> {
        let mut sightings = state.watch.sightings().into_iter().flatten();
        let seen = sightings.find(|it| scope.body_of(it.collider) == Some(neighbour.body))?;
        let (body, carry) =
            (scope.queries.known_body(neighbour.body), scope.drift.velocity * self.dt);
        let moved = body.center_of_mass() - state.centre(self.rules) - seen.place - carry;
        let shift = step_shift(body, self.dt);
        let told = shift - carry;
        // It has gone straight, for all of the step or a part. One that was turned or teleported did not come by that line.
        let unmade = share_of((told - moved).dot(shift) / shift.length_squared());
        let is_straight = (told - moved).distance(shift * unmade) <= self.most_lean();
        // The rest of the way is its spin's.
        is_straight.then(|| moved + (way - told) * (1.0 - unmade))
    }
}
