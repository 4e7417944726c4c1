//! Tells a step from a wall or a steep slope, by feeling the ground around a contact with a small
//! ball.
//!
//! A step is a place where the ground levels off at most a step's height above walkable ground in
//! front of it. That depends on the level alone, so it holds at any speed and tick rate, and for
//! bevelled, rounded and open steps as for square ones.

use super::Rules;
use super::motion::Motion;
use super::trial::Stance;
use crate::contact::Capsule;
use crate::math::level;
use crate::nearby::{Contact, Hit, Mobility, Own, Sweep};
use crate::planes::Plane;
use crate::tolerances::{ACROSS, FOOT_REACH, LONGEST_RISER, OVERHANG, PROBE, WAIST};
use rapier3d::math::{Real, Vector};

pub(super) struct Ledge {
    /// The height of its upper edge.
    pub top: Real,
    /// The normal of the surface past that edge.
    pub tread: Vector,
}

impl Motion<'_> {
    /// The highest ledge that the rules let it climb onto this part.
    pub fn step_limit(&self, contact: &Contact) -> Real {
        let scope = self.nearby.scope;
        let tumbles = |own: &Own<'_>| {
            scope.body_of(contact.source.collider).is_some_and(|it| own.tumbling.contains(&it))
        };
        let barred = contact.source.mobility == Mobility::Dynamic
            && (!self.rules.steps_on_dynamic || scope.own.is_some_and(tumbles));
        if barred || !contact.source.walkable { 0.0 } else { self.rules.step }
    }

    /// The height of flat ground that the capsule would rest on.
    pub fn ground_level(&self, stance: Stance) -> Real {
        stance.base.y - self.rules.radius - self.rules.skin
    }

    /// Rules out, at no cost, a contact that is too high to be part of a ledge of at most `limit`.
    pub fn may_be_ledge(&self, stance: Stance, contact: &Contact, limit: Real) -> bool {
        let (rules, feet) = (self.rules, self.ground_level(stance));
        // The ground may rise between the feet and the foot of the ledge.
        let slope = (rules.radius + rules.skin) * rules.steepness;
        limit > 0.0
            && contact.normal.y > -OVERHANG
            && contact.point.y - feet <= limit + slope + self.touch_reach
    }

    /// The ledge of at most `limit` that `contact` belongs to.
    pub fn ledge(&mut self, stance: Stance, contact: &Contact, limit: Real) -> Option<Ledge> {
        if !self.may_be_ledge(stance, contact, limit) {
            return None;
        }
        let inward = -level(contact.normal).try_normalize()?;
        let ledge = self.find_top(stance, contact.point, inward, limit)?;
        let lowest = ledge.top - limit - self.touch_reach;
        let is_low = self.has_foot(stance, contact.point, inward, lowest)
            || self.is_crevice(stance, contact.point, inward, lowest);
        is_low.then_some(ledge)
    }

    /// Whether nothing stands at waist height within the rules' room past the edge of a ledge.
    pub fn has_room_past(&mut self, stance: Stance, contact: &Contact, top: Real) -> bool {
        let rules = self.rules;
        if rules.step_room <= 0.0 {
            return true;
        }
        let waist = top + rules.step.max(WAIST * rules.height) + rules.tread();
        let from = self.probe_start(stance, waist);
        let inward = -level(contact.normal).normalize_or_zero();
        let end = contact.point + inward * (rules.step_room - self.probe_size());
        self.probe(from, level(end - from)).is_none()
    }

    /// Drops the probe at each tread's width past the edge, until the ground levels off or ends.
    fn find_top(&mut self, at: Stance, edge: Vector, inward: Vector, limit: Real) -> Option<Ledge> {
        let (width, steepness, size) =
            (self.rules.tread(), self.rules.steepness, self.probe_size());
        let centre = |landing: &Contact| landing.point + landing.normal * (size + landing.gap);
        let mut from = self.probe_start(at, edge.y + limit + size + self.touch_reach);
        let mut last = None;
        for treads in 1..=LONGEST_RISER {
            let spot = (edge + inward * (width * Real::from(treads))).with_y(from.y);
            if self.probe(from, spot - from).is_some() {
                return None;
            }
            let rim = last.or_else(|| self.drop_probe(edge.with_y(from.y), edge.y - width))?;
            let thin = Ledge { top: rim.point.y, tread: Vector::Y };
            (from, last) = (spot, self.drop_probe(spot, thin.top - width * (1.0 + steepness)));
            let Some(far) = last else { return Some(thin) };
            let rise = centre(&far).y - centre(&rim).y;
            if rise <= width * steepness + self.touch_reach {
                if self.is_floor(&far) {
                    // On a bevel the rim is below the tread, and the tread's height is what counts.
                    let tread = if far.on_face { far.normal } else { Vector::Y };
                    let at_rim = Plane::through(far.point, tread).lift(centre(&rim)).y;
                    return Some(Ledge { top: thin.top.max(at_rim.min(far.point.y)), tread });
                } else if rise <= self.touch_reach || !far.on_face {
                    return Some(thin);
                }
            }
        }
        None
    }

    /// Whether there is walkable ground no lower than `lowest` in front of the edge, within the
    /// capsule's width.
    fn has_foot(&mut self, stance: Stance, edge: Vector, inward: Vector, lowest: Real) -> bool {
        let width = self.rules.tread();
        let reach = level(edge - stance.base).length() + FOOT_REACH * self.rules.radius;
        let most_rise = (width + self.probe_size()) * self.rules.steepness;
        let height = edge.y.max(stance.base.y);
        (1..=(reach / width) as u8).any(|treads| {
            let spot = (edge - inward * (width * Real::from(treads))).with_y(height);
            self.drop_probe(spot, lowest - most_rise).is_some_and(|contact| {
                // A ledge at the end of a slope is measured from where the slope meets it.
                let normal = if contact.on_face { contact.normal } else { Vector::Y };
                let foot = Plane::through(contact.point, normal).lift(edge).y;
                self.is_floor(&contact) && foot.min(contact.point.y + most_rise) >= lowest
            })
        })
    }

    /// Whether a capsule that rolled off the edge would be caught by something across from it, with
    /// its feet no lower than `lowest`. A crevice needs no bottom to be stepped out of.
    fn is_crevice(&mut self, stance: Stance, edge: Vector, inward: Vector, lowest: Real) -> bool {
        let Rules { radius, skin, .. } = *self.rules;
        if self.ground_level(stance) < lowest {
            return false;
        }
        let above = (lowest + radius + skin - edge.y).max(0.0);
        let out = ((radius + skin).powi(2) - above * above).max(0.0).sqrt();
        let rolled = self.capsule.at(edge - inward * out + Vector::Y * above);
        let mut caught = false;
        self.nearby.each_contact(&rolled, skin, |contact| {
            let across = level(contact.normal).normalize_or_zero().dot(inward) > ACROSS;
            caught |= across && contact.normal.y > -OVERHANG && !contact.is_character();
        });
        caught
    }

    fn probe_size(&self) -> Real {
        PROBE * self.rules.tread()
    }

    /// The point of the axis's line at `height`, or as near to it as the ceiling allows.
    fn probe_start(&mut self, stance: Stance, height: Real) -> Vector {
        let head = stance.base + Vector::Y * self.capsule.length;
        if height <= head.y {
            return head.with_y(height);
        }
        let rise = Vector::Y * (height - head.y);
        head + rise * self.probe(head, rise).map_or(1.0, |hit| hit.fraction)
    }

    /// Lets the probe fall until its underside is at `lowest`.
    fn drop_probe(&mut self, from: Vector, lowest: Real) -> Option<Contact> {
        let fall = Vector::Y * (lowest + self.probe_size() - from.y).min(0.0);
        self.probe(from, fall).map(|hit| hit.contact)
    }

    fn probe(&mut self, from: Vector, delta: Vector) -> Option<Hit> {
        let ball = Capsule::ball(from, self.probe_size());
        self.nearby.sweep(&Sweep::bare(ball, delta, self.rules.slop))
    }
}
