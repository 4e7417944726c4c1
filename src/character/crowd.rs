//! Other characters that move against this one.
//!
//! One that something stronger pushes goes into whoever is behind it. Its badge shows its place in
//! that line, and its body has the pusher's speed. The next in line gives way to that, as to a wall.

use super::company::Neighbour;
use super::limits::{LONGEST_LINE, NOISE};
use super::state::CharacterState;
use super::{CharacterConfig, props};
use crate::badge::Badge;
use crate::mover::impacts::{Passage, Passer};
use crate::mover::{Movement, Rules};
use crate::nearby::{Mobility, Scope};
use crate::tolerances::DEEP;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

fn badge_of(scope: &Scope<'_>, collider: ColliderHandle) -> Option<Badge> {
    Badge::of(scope.queries.collider(collider)?)
}

impl CharacterState {
    /// What another character is to this one's capsule. Two that are merely carried against each other
    /// give way by their masses.
    pub(super) fn as_passer(
        &self,
        other: &Neighbour,
        config: &CharacterConfig,
        rules: &Rules,
        scope: Scope<'_>,
    ) -> Option<Passer> {
        let (own, theirs) = (self.presence.badge.pushed, badge_of(&scope, other.collider)?.pushed);
        let insists = theirs > 0 && (own == 0 || theirs < own);
        if !insists && own.max(theirs) > 0 {
            return None;
        }
        let source = scope.source(other.collider.into_raw_parts().0)?.0;
        let start = scope.relative_velocity(&source, self.feet) * scope.dt;
        // What is lighter than a character does not carry one into the next.
        let is_light =
            |(body, _)| scope.queries.body(body).is_some_and(|it| props::is_light(it, config));
        let mass = config.mass;
        let their_mass = scope.queries.known_collider(other.collider).mass();
        Some(Passer {
            start,
            travel: start.length(),
            firmness: if insists { mass } else { 0.0 },
            share: if insists || scope.drift.platform.is_some_and(is_light) {
                1.0
            } else {
                their_mass / (their_mass + mass)
            },
            is_character: true,
            insists,
            ..Passer::body(rules, scope, self.feet, other.body)?
        })
    }

    /// Shows the others whether it is pushed along, and how fast. Reports a crush between them.
    #[inline]
    pub(super) fn pass_push_on(
        &mut self,
        rules: &Rules,
        scope: &Scope<'_>,
        passage: &Passage,
        movement: &mut Movement,
    ) {
        let was = self.presence.badge;
        (self.presence.badge.pushed, self.presence.badge.crushed) = (0, false);
        if was.pushed > 0 || !passage.impacts.is_empty() {
            self.take_place_in_line(was, rules, scope, passage, movement);
        }
    }

    fn take_place_in_line(
        &mut self,
        was: Badge,
        rules: &Rules,
        scope: &Scope<'_>,
        passage: &Passage,
        movement: &mut Movement,
    ) {
        let (mut place, mut speed) = (None::<u8>, 0.0);
        let way = passage.push.normalize_or_zero();
        for impact in passage.impacts.iter().filter(|it| it.depth > 0.0 && it.share > 0.5) {
            let after = match impact.source.mobility {
                Mobility::Character => badge_of(scope, impact.source.collider).map(|it| it.pushed),
                _ => Some(0),
            };
            if let Some(after) =
                after.filter(|it| *it > 0 || impact.source.mobility != Mobility::Character)
            {
                place = Some(place.map_or(after, |place| place.min(after)));
                speed = Real::max(speed, impact.start.dot(way) / scope.dt);
            }
        }
        // To show a push wakes the pusher. One that its legs have all but stopped may fall asleep, if it
        // concerns no one else.
        let is_alone =
            || movement.touches().iter().all(|it| badge_of(scope, it.collider).is_none());
        let is_creep = self.leaning.is_some()
            && speed <= NOISE * rules.radius
            && !movement.crushed
            && is_alone();
        if place.is_none() && was.pushed == 0 || is_creep {
            return;
        }

        // A pusher that has stopped still holds it against whoever it overlaps.
        let (mut overlaps, mut leans) = (false, false);
        for touch in movement.touches() {
            let Some(theirs) = badge_of(scope, touch.collider) else {
                leans |= touch.kind != crate::TouchKind::Floor;
                continue;
            };
            leans |= (1..was.pushed).contains(&theirs.pushed);
            if touch.gap < -rules.touch_reach(self.feet) {
                overlaps = true;
                let is_deadlock = theirs.pushed == was.pushed
                    && was.pushed > 0
                    && touch.gap < -DEEP * rules.radius;
                self.presence.badge.crushed |=
                    is_deadlock || theirs.crushed && theirs.pushed > was.pushed;
            }
        }
        let held = (overlaps && leans).then_some(was.pushed);
        let badge = &mut self.presence.badge;
        badge.pushed =
            place.map(|after| after + 1).or(held).filter(|it| *it <= LONGEST_LINE).unwrap_or(0);
        if badge.crushed && badge.pushed > 0 {
            movement.crush();
        }
        badge.crushed = movement.crushed && badge.pushed > 0;
        // In the air, the frame has taken on a firm pusher's speed already.
        let taken: Vector = self.ride.velocity - scope.drift.velocity;
        if !movement.crushed {
            self.presence.velocity += way * (speed - taken.dot(way)).max(0.0);
        }
    }
}
