//! Tells a step from a wall or a steep slope, by feeling the ground around a contact with a small
//! ball.
//!
//! A step is a place where the ground levels off at most a step's height above walkable ground in
//! front of it. That depends on the level alone, so it holds at any speed and tick rate, and for
//! bevelled, rounded and open steps as for square ones.

use super::Rules;
use super::motion::Motion;
use crate::contact::Capsule;
use crate::math::level;
use crate::nearby::{Contact, Hit, Mobility, Sweep};
use crate::planes::Plane;
use rapier3d::math::{Real, Vector};

/// How many treads' widths past the contact the ground may take to level off.
const LONGEST_RISER: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ledge {
    /// The height of its upper edge.
    pub top: Real,
    /// The normal of the surface past that edge.
    pub tread: Vector,
}

/// Where the probe came to rest.
#[derive(Clone, Copy)]
struct Landing {
    centre: Vector,
    contact: Contact,
}

impl Motion<'_> {
    pub fn step_limit(&self, contact: &Contact) -> Real {
        let barred = contact.source.mobility == Mobility::Dynamic && !self.rules.steps_on_dynamic;
        if barred || !contact.source.walkable { 0.0 } else { self.rules.step }
    }

    /// Rules out, at no cost, a contact that is too high to be part of a ledge of at most `limit`.
    #[inline]
    pub fn may_be_ledge(&self, contact: &Contact, limit: Real) -> bool {
        let rules = self.rules;
        let feet = self.capsule.base.y - rules.radius - rules.skin;
        // The ground may rise between the feet and the foot of the ledge.
        let slope = (rules.radius + rules.skin) * rules.steepness;
        limit > 0.0
            && contact.normal.y > -0.5
            && contact.point.y - feet <= limit + slope + self.touch
    }

    /// The ledge of at most `limit` that `contact` belongs to.
    pub fn ledge(&mut self, contact: &Contact, limit: Real) -> Option<Ledge> {
        if !self.may_be_ledge(contact, limit) {
            return None;
        }
        let inward = -level(contact.normal).try_normalize()?;
        let ledge = self.find_top(contact.point, inward, limit)?;
        let lowest = ledge.top - limit - self.touch;
        let is_low = self.has_foot(contact.point, inward, lowest)
            || self.is_crevice(contact.point, inward, lowest);
        is_low.then_some(ledge)
    }

    /// Whether nothing stands at waist height within the rules' room past the edge of a ledge.
    pub fn has_room_past(&mut self, contact: &Contact, ledge: &Ledge) -> bool {
        let rules = self.rules;
        if rules.step_room <= 0.0 {
            return true;
        }
        let from = self.probe_start(ledge.top + rules.step.max(0.5 * rules.height) + rules.tread());
        let inward = -level(contact.normal).normalize_or_zero();
        let end = contact.point + inward * (rules.step_room - self.probe_radius());
        self.probe(from, level(end - from)).is_none()
    }

    fn find_top(&mut self, edge: Vector, inward: Vector, limit: Real) -> Option<Ledge> {
        let width = self.rules.tread();
        let mut from = self.probe_start(edge.y + limit + self.probe_radius() + self.touch);
        let above = |treads: u8, y: Real| (edge + inward * (width * Real::from(treads))).with_y(y);
        let mut near: Option<Landing> = None;
        for treads in 1..=LONGEST_RISER {
            let spot = above(treads, from.y);
            if self.probe(from, spot - from).is_some() {
                return None;
            }
            from = spot;
            let rim = match near {
                Some(near) => near,
                None => self.drop_probe(above(0, from.y), edge.y - width)?,
            };
            let fence = Ledge { top: rim.contact.point.y, tread: Vector::Y };
            let Some(far) = self.drop_probe(spot, fence.top - width * (1.0 + self.rules.steepness))
            else {
                return Some(fence);
            };
            let rise = far.centre.y - rim.centre.y;
            if rise <= width * self.rules.steepness + self.touch {
                if self.is_walkable(&far.contact) {
                    return Some(self.tread_behind(&far.contact, fence, rim.centre));
                } else if rise <= self.touch || !far.contact.on_face {
                    return Some(fence);
                }
            }
            near = Some(far);
        }
        None
    }

    /// The ledge whose tread holds `far`. On a bevel the rim is below the tread, and the tread's
    /// height is what counts.
    fn tread_behind(&self, far: &Contact, rim: Ledge, rim_centre: Vector) -> Ledge {
        let tread = if far.on_face { far.normal } else { rim.tread };
        let at_rim = Plane::through(far.point, tread).lift(rim_centre).y;
        let top = rim.top.max(at_rim.min(far.point.y));
        Ledge { top, tread }
    }

    /// Whether there is walkable ground no lower than `lowest` in front of the edge, within the
    /// capsule's width.
    fn has_foot(&mut self, edge: Vector, inward: Vector, lowest: Real) -> bool {
        let width = self.rules.tread();
        let reach = level(edge - self.capsule.base).length() + 0.9 * self.rules.radius;
        let most_rise = (width + self.probe_radius()) * self.rules.steepness;
        let height = edge.y.max(self.capsule.base.y);
        (1..=(reach / width) as u8).any(|treads| {
            let spot = (edge - inward * (width * Real::from(treads))).with_y(height);
            self.drop_probe(spot, lowest - most_rise).is_some_and(|Landing { contact, .. }| {
                // A ledge at the end of a slope is measured from where the slope meets it.
                let normal = if contact.on_face { contact.normal } else { Vector::Y };
                let foot = Plane::through(contact.point, normal).lift(edge).y;
                self.is_walkable(&contact) && foot.min(contact.point.y + most_rise) >= lowest
            })
        })
    }

    /// Whether a capsule that rolled off the edge would be caught by something across from it, with
    /// its feet no lower than `lowest`. A crevice needs no bottom to be stepped out of.
    fn is_crevice(&mut self, edge: Vector, inward: Vector, lowest: Real) -> bool {
        let Rules { radius, skin, .. } = *self.rules;
        if self.capsule.base.y - radius - skin < lowest {
            return false;
        }
        let above = (lowest + radius + skin - edge.y).max(0.0);
        let out = ((radius + skin).powi(2) - above * above).max(0.0).sqrt();
        let rolled = self.capsule.at(edge - inward * out + Vector::Y * above);
        let mut caught = false;
        self.nearby.each_contact(&rolled, skin, |contact| {
            let across = level(contact.normal).normalize_or_zero().dot(inward) > 0.5;
            caught |=
                across && contact.normal.y > -0.5 && contact.source.mobility != Mobility::Character;
        });
        caught
    }

    fn probe_radius(&self) -> Real {
        0.25 * self.rules.tread()
    }

    /// The point of the axis's line at `height`, or as near to it as the ceiling allows.
    fn probe_start(&mut self, height: Real) -> Vector {
        let head = self.capsule.axis(self.capsule.length);
        if height <= head.y {
            return head.with_y(height);
        }
        let rise = Vector::Y * (height - head.y);
        head + rise * self.probe(head, rise).map_or(1.0, |hit| hit.fraction)
    }

    /// Lets the probe fall until its underside is at `lowest`.
    fn drop_probe(&mut self, from: Vector, lowest: Real) -> Option<Landing> {
        let fall = Vector::Y * (lowest + self.probe_radius() - from.y).min(0.0);
        self.probe(from, fall)
            .map(|hit| Landing { centre: from + fall * hit.fraction, contact: hit.contact })
    }

    fn probe(&mut self, from: Vector, delta: Vector) -> Option<Hit> {
        self.nearby.sweep(&Sweep::bare(
            Capsule::ball(from, self.probe_radius()),
            delta,
            self.rules.slop,
        ))
    }
}
