//! Remembers where the fast bodies near it were.
//!
//! A body's velocity does not always tell its way: CCD stops one and leaves it its speed. Nor does a look back along
//! that way, which can meet what has only come there since.

use super::Props;
use crate::character::company::{Company, Neighbour};
use crate::character::rough::Rough;
use crate::character::state::CharacterState;
use crate::character::watch::{Sighting, Watch};
use crate::math::share_of;
use crate::nearby::{Layer, Scope};
use crate::rigid::step_shift;
use crate::tolerances::DEEP;
use rapier3d::math::{Real, Vector};

/// A sighted body's last step, in the world.
pub(super) struct Flight {
    moved: Vector,
    /// Its move by the velocity that it has now, and by the one that it was seen with.
    told: Vector,
    foretold: Vector,
    /// The move of the character's frame.
    carry: Vector,
    /// How far gravity and the solver can have taken it from a straight line.
    leeway: Real,
}

impl Flight {
    /// The share of a `shift` that it has gone, if it has kept to that. One that was turned or teleported has not.
    fn kept_to(&self, shift: Vector, error: Real) -> Option<Real> {
        let unmade = share_of((shift - self.moved).dot(shift) / shift.length_squared());
        let is_straight = (shift - self.moved).distance(shift * unmade) <= self.leeway + error;
        is_straight.then_some(1.0 - unmade)
    }

    /// From where it was seen to where it is, against the frame.
    pub fn chord(&self) -> Vector {
        self.moved - self.carry
    }

    /// How it has really moved against the frame, in place of the `way` that its velocity gives, if it has gone straight.
    pub fn straight(&self, way: Vector) -> Option<Vector> {
        // The rest of the way is its spin's.
        let spun = way - (self.told - self.carry);
        self.kept_to(self.told, 0.0).map(|share| self.chord() + spun * share)
    }

    /// Whether it has flown on as it was seen to, and was turned only then: by a bounce, or by another character.
    pub fn is_turned_since(&self) -> bool {
        let Self { moved, told, foretold, leeway, .. } = *self;
        let error = Rough::ERROR * foretold.length();
        // One that is short of its place, and only slower, was not stopped and turned: the game has fired it anew.
        let is_refired = moved.distance(foretold) > leeway + error
            && told.distance(foretold.normalize_or_zero() * told.length()) <= leeway + error;
        self.kept_to(told, 0.0).is_none() && self.kept_to(foretold, error).is_some() && !is_refired
    }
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
                || Sighting { collider: it.collider, place, velocity: Rough::of(velocity) };
            (is_fast && (place + velocity).is_finite()).then(sighting)
        };
        let mut sightings = [None; 2];
        let is_near =
            |it: &&Neighbour| company.is_in_sight(it) || self.way_in(state, scope, it).is_some();
        for new in company.in_layer(Layer::Loose).filter(is_near).filter_map(sighting) {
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

    /// A body's next step against the frame, if that may take it to the capsule.
    pub(super) fn way_in(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        it: &Neighbour,
    ) -> Option<Vector> {
        let way = (self.leaves(scope, it.body).1 - state.ride.velocity) * self.dt;
        let may_hit = self.rules.region([state.feet, state.feet - way], 0.0).meets(&it.bounds)
            && way.dot(state.centre(self.rules) - it.bounds.center()) > 0.0;
        may_hit.then_some(way)
    }

    /// None unless it was seen in the last tick.
    pub(super) fn flight(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour: &Neighbour,
    ) -> Option<Flight> {
        let mut sightings = state.watch.sightings().into_iter().flatten();
        let seen = sightings.find(|it| scope.body_of(it.collider) == Some(neighbour.body))?;
        let body = scope.queries.known_body(neighbour.body);
        Some(Flight {
            moved: body.center_of_mass() - state.centre(self.rules) - seen.place,
            told: step_shift(body, self.dt),
            foretold: seen.velocity.vector() * self.dt,
            carry: scope.drift.velocity * self.dt,
            leeway: self.most_lean(),
        })
    }
}
