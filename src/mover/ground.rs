//! Decides whether the capsule stands.

use super::motion::Motion;
use crate::contact::Capsule;
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::{self, Plane, Planes};
use rapier3d::math::{Real, Vector};

/// A normal with less upward part than this belongs to a wall that is upright but for rounding.
pub(super) const UPRIGHT: Real = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub contact: Contact,
    /// The normal of the surface stood on.
    pub surface: Vector,
    /// The normal of the plane to walk in, when the contact's own is no guide: on an edge, or
    /// between the sides of a trough.
    pub guide: Option<Vector>,
}

impl Motion<'_> {
    /// The ground under the capsule: a walkable contact, a trough that holds it, or the edge of a
    /// step that the round foot rolls over. `heading` is the way that it is going.
    #[inline]
    pub fn ground(&mut self, heading: Vector) -> Option<Ground> {
        match self.flattest(|contact| self.is_walkable(contact)) {
            Some(floor) => Some(self.standing_on(floor)),
            None if self.contacts.is_empty() => None,
            None => self.trough().or_else(|| self.step_edge(heading)),
        }
    }

    /// The contact, not fit to stand on, that the capsule leans on.
    pub fn leaning_on(&self) -> Option<Contact> {
        self.flattest(|contact| !self.is_walkable(contact))
    }

    #[inline]
    fn flattest(&self, counts: impl Fn(&Contact) -> bool) -> Option<Contact> {
        self.contacts
            .iter()
            .filter(|contact| contact.normal.y > UPRIGHT && counts(contact))
            .reduce(|best, next| if next.normal.y > best.normal.y { next } else { best })
            .copied()
    }

    #[inline]
    pub fn standing_on(&mut self, contact: Contact) -> Ground {
        if contact.on_face {
            let (surface, guide) = (contact.normal, None);
            return Ground { contact, surface, guide };
        }
        Ground {
            contact,
            surface: self.surface_past(&contact).unwrap_or(contact.normal),
            guide: Some(Vector::Y),
        }
    }

    /// The normal of the walkable face just past an edge.
    fn surface_past(&mut self, edge: &Contact) -> Option<Vector> {
        let size = 0.02 * self.rules.radius;
        let inward = -level(edge.normal).normalize_or_zero();
        let probe = Capsule::ball(edge.point + (inward * 0.5 + Vector::Y) * size, 0.1 * size);
        self.nearby
            .nearest(&probe, 2.0 * size, self.rules.slop)
            .filter(|face| face.on_face && self.is_walkable(face))
            .map(|face| face.normal)
    }

    /// Steep faces are ground when together they stop a fall. A trough that runs downhill at more
    /// than a quarter of the walkable steepness is a slide, or gullies would be ladders.
    fn trough(&self) -> Option<Ground> {
        let is_steep = |contact: &Contact| contact.normal.y < self.rules.walkable;
        let contact = self.flattest(is_steep)?;
        let mut planes = Planes::new();
        for contact in self.contacts.iter().filter(|contact| is_steep(contact)) {
            planes.add(Plane::through(Vector::ZERO, self.plane(contact).normal), Vector::ZERO);
        }
        let reaction = planes::nearest(Vector::NEG_Y, &planes, 1e-5)? + Vector::Y;
        let holds = reaction.y > UPRIGHT
            && level(reaction).length() <= 0.25 * self.rules.steepness.min(1.0) * reaction.y;
        holds.then(|| Ground {
            contact,
            surface: reaction.normalize(),
            guide: Some(reaction.normalize()),
        })
    }

    /// A ledge that is too high to climb but within the snap holds the capsule only on its way
    /// down, so that it never hangs there.
    fn step_edge(&mut self, heading: Vector) -> Option<Ground> {
        let rules = self.rules;
        (0..self.contacts.len()).find_map(|i| {
            let contact = self.contacts[i];
            if contact.normal.y <= UPRIGHT {
                return None;
            }
            let leaving = level(heading).dot(contact.normal) > 0.0;
            let step = self.step_limit(&contact);
            let ledge = self.ledge(&contact, if leaving { step.max(rules.snap) } else { step })?;
            Some(Ground { contact, surface: ledge.tread, guide: Some(Vector::Y) })
        })
    }
}
