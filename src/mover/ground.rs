//! What supports the capsule. [`Motion::ground`] decides that, for every trial.

use super::ledge::Ledge;
use super::motion::Motion;
use super::trial::Stance;
use crate::contact::Capsule;
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::{Plane, Planes};
use crate::tolerances::{CLIP, PAST_EDGE, PAST_EDGE_BALL, PAST_EDGE_LIFT, TRACE, TROUGH};
use rapier3d::math::{Real, Vector};

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub contact: Contact,
    /// The normal of the surface stood on.
    pub surface: Vector,
    pub form: Form,
}

/// The ways in which the level can hold the capsule up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    /// A face within the slope limit.
    Face,
    /// An edge or a corner, met within the slope limit.
    Edge,
    /// Steep faces that together stop a fall.
    Trough,
    /// The edge of a step, which the round foot rolls over at any angle.
    Step { top: Real },
    /// The edge of a ledge that is too high for a step, while the capsule is going down it.
    Descent,
}

impl Motion<'_> {
    /// The ground under the capsule, if it has any.
    #[inline(always)]
    pub fn ground(&mut self, stance: Stance) -> Option<Ground> {
        let contact = flattest(self.touched(stance).iter().filter(|it| leans(it)))?;
        if contact.normal.y >= self.rules.walkable {
            if contact.on_face {
                return Some(Ground { contact, surface: contact.normal, form: Form::Face });
            }
            let surface = self.face_past(&contact).unwrap_or(contact.normal);
            return Some(Ground { contact, surface, form: Form::Edge });
        }
        if let Some(surface) = self.trough(stance, 0.0) {
            return Some(Ground { contact, surface, form: Form::Trough });
        }
        let bears = |contact: &Contact| contact.source.walkable && contact.normal.y > TRACE;
        (0..stance.contacts.len()).find_map(|i| {
            let contact = Some(self.touched(stance)[i]).filter(bears)?;
            // A ledge that is too high to climb, but within the snap, holds the capsule only on its
            // way down. So it never hangs there.
            let (step, snap) = (self.step_limit(&contact), self.rules.snap);
            let may_descend = snap > step && self.heads_off(stance, &contact);
            let (ledge, form) = match self.ledge(stance, &contact, step) {
                Some(ledge @ Ledge { top, .. }) => (ledge, Form::Step { top }),
                None if may_descend => (self.ledge(stance, &contact, snap)?, Form::Descent),
                None => return None,
            };
            Some(Ground { contact, surface: ledge.tread, form })
        })
    }

    /// Whether its heading leads off a steep contact. Down a gully it leads off both sides, and it leaves neither.
    fn heads_off(&self, stance: Stance, contact: &Contact) -> bool {
        let leads_off = |it: &Contact| self.heading.dot(it.normal) > 0.0;
        let is_other_side = |it: &Contact| {
            leads_off(it) && it.normal.y > TRACE && level(it.normal).dot(contact.normal) < 0.0
        };
        leads_off(contact) && !self.touched(stance).iter().any(is_other_side)
    }

    /// The ground at the start of a move, which may be as far off as the rules let it cling.
    pub fn first_ground(&mut self, stance: Stance) -> Option<Ground> {
        let ground = self.ground(stance).or_else(|| self.rounded_trough(stance));
        let cling = self.rules.cling();
        if ground.is_some() || cling <= self.touch_reach {
            return ground;
        }
        let wider = self.stance_within(stance.base, cling);
        (wider.contacts.len() > stance.contacts.len()).then(|| self.ground(wider))?
    }

    /// A trough that the last move can have ended in, before its position was rounded.
    fn rounded_trough(&mut self, stance: Stance) -> Option<Ground> {
        if self.rounding <= self.rules.slop {
            return None;
        }
        let contact = flattest(self.touched(stance).iter().filter(|it| leans(it)))?;
        let wider = self.stance_within(stance.base, self.touch_reach + self.rounding);
        let surface = self.trough(wider, self.rounding)?;
        Some(Ground { contact, surface, form: Form::Trough })
    }

    /// Whether a contact is ground all by itself.
    pub fn is_floor(&self, contact: &Contact) -> bool {
        contact.normal.y >= self.rules.walkable && contact.source.walkable
    }

    pub fn rests_on_floor(&self, contact: &Contact) -> bool {
        self.is_floor(contact) && self.rests_on(contact)
    }

    /// What a capsule with no ground leans on.
    pub fn slope_under(&self, stance: Stance) -> Option<Contact> {
        let is_slope = |contact: &&Contact| contact.normal.y > TRACE && !self.is_floor(contact);
        flattest(self.touched(stance).iter().filter(is_slope))
    }

    /// The normal of the walkable face just past an edge.
    fn face_past(&mut self, edge: &Contact) -> Option<Vector> {
        let size = PAST_EDGE * self.rules.radius;
        let inward = -level(edge.normal).normalize_or_zero();
        let centre = edge.point + (inward + PAST_EDGE_LIFT * Vector::Y) * size;
        let ball = Capsule::ball(centre, PAST_EDGE_BALL * size);
        // It looks as far below the edge as it is above it.
        let face = self.nearby.nearest(&ball, 2.0 * PAST_EDGE_LIFT * size, self.rules.slop)?;
        (face.on_face && self.is_floor(&face)).then_some(face.normal)
    }

    /// The direction in which the contacts together push back on a fall, if that is nearly up. What
    /// is not walkable can brace the capsule as a wall does, but bears none of its weight. They may be
    /// further off by `slack`.
    fn trough(&self, stance: Stance, slack: Real) -> Option<Vector> {
        let plane = |contact: &Contact| {
            let bears = contact.source.walkable || contact.normal.y < 0.0;
            let normal = if bears { contact.normal } else { level(contact.normal) };
            let rests = contact.gap <= self.resting_gap() + slack;
            Plane::scaled(self.in_plane(normal), 0.0).filter(|_| rests)
        };
        let planes: Planes = self.touched(stance).iter().filter_map(plane).collect();
        let reaction = planes.clip(Vector::NEG_Y) + Vector::Y;
        let steepest = (TROUGH * self.rules.steepness).min(TROUGH);
        let holds = reaction.y > TRACE && level(reaction).length() <= steepest * reaction.y;
        holds.then(|| reaction.normalize())
    }
}

/// Two walls that are all but upright can still stop a fall, and are then a trough.
#[inline]
fn leans(contact: &Contact) -> bool {
    contact.source.walkable && contact.normal.y > CLIP
}

fn flattest<'a>(contacts: impl Iterator<Item = &'a Contact>) -> Option<Contact> {
    contacts.reduce(|best, next| if next.normal.y > best.normal.y { next } else { best }).copied()
}
