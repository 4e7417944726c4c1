//! Remembers where the fast bodies near it were.
//!
//! A body's velocity does not always tell its way: CCD stops one and leaves it its speed. Nor does a look back along
//! that way, which can meet what has only come there since.

use super::Props;
use crate::character::company::{Company, Neighbour};
use crate::character::state::CharacterState;
use crate::character::watch::{Heading, Sighting, Watch};
use crate::math::share_of;
use crate::nearby::Scope;
use crate::rigid::step_shift;
use crate::tolerances::{DEEP, TELEPORT};
use rapier3d::math::{Real, Vector};

/// A sighted body's last step, against the frame.
struct Flight {
    moved: Vector,
    /// By its velocity.
    told: Vector,
    /// The share of that which it has gone, if it has gone straight. One that was turned or teleported has not.
    made: Option<Real>,
    /// It has gone the way that it was headed when it was seen.
    keeps_heading: bool,
}

impl Props<'_> {
    /// Notes the nearest bodies that the next step may take deep into the capsule, as this tick leaves them.
    pub fn note_sightings(&self, state: &mut CharacterState, scope: &Scope<'_>, company: &Company) {
        let (centre, frame) = (state.centre(self.rules), state.ride.velocity);
        let sighting = |it: &Neighbour| {
            let (place, velocity) = self.leaves(scope, it.body);
            let place = place - centre;
            let is_fast = velocity.distance(frame) * self.dt > DEEP * self.rules.radius;
            let sighting =
                || Sighting { collider: it.collider, place, heading: Heading::of(velocity) };
            (is_fast && place.is_finite()).then(sighting)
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
        let Flight { moved, told, made, .. } = self.flight(state, scope, neighbour)?;
        // The rest of the way is its spin's.
        Some(moved + (way - told) * made?)
    }

    /// How a body has flown past the capsule, if it was turned only after that: by a bounce, or by another character.
    pub(super) fn way_before_turn(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
    ) -> Option<Vector> {
        let Flight { moved, made, keeps_heading, .. } = self.flight(state, scope, neighbour)?;
        let centre = scope.queries.known_body(neighbour.body).center_of_mass();
        // A shorter way has not taken it past the axis.
        let has_passed = (self.rules.radius..=TELEPORT * self.rules.height)
            .contains(&moved.length())
            && self.leads_away(state, scope, centre, moved);
        (made.is_none() && keeps_heading && has_passed).then_some(moved)
    }

    fn flight(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
    ) -> Option<Flight> {
        let mut sightings = state.watch.sightings().into_iter().flatten();
        let seen = sightings.find(|it| scope.body_of(it.collider) == Some(neighbour.body))?;
        let (body, carry) =
            (scope.queries.known_body(neighbour.body), scope.drift.velocity * self.dt);
        let moved = body.center_of_mass() - state.centre(self.rules) - seen.place - carry;
        let shift = step_shift(body, self.dt);
        let told = shift - carry;
        let unmade = share_of((told - moved).dot(shift) / shift.length_squared());
        let is_straight = (told - moved).distance(shift * unmade) <= self.most_lean();
        let keeps_heading = seen.heading.is_kept_by(moved + carry, self.most_lean());
        Some(Flight { moved, told, made: is_straight.then_some(1.0 - unmade), keeps_heading })
    }
}
