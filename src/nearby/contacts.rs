//! What the capsule touches where it stands.

use super::{Nearby, Source, grown};
use crate::contact::{Capsule, Proximity};
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A part within reach of the capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub near: Proximity,
    pub source: Source,
    /// How much of the gap is pretended, so that push-out leaves that much of an overlap alone.
    pub eased: Real,
}

impl std::ops::Deref for Contact {
    type Target = Proximity;

    #[inline]
    fn deref(&self) -> &Proximity {
        &self.near
    }
}

impl Contact {
    #[inline]
    pub(super) fn new(near: Proximity, source: Source) -> Self {
        Self { near, source, eased: 0.0 }
    }

    /// Whether `point` lies on or behind this contact's plane.
    #[inline]
    pub fn hides(&self, point: Vector, tolerance: Real) -> bool {
        self.normal.dot(point - self.point) <= tolerance
    }
}

impl Nearby<'_> {
    /// Calls `visit` for each part whose gap is at most `margin`.
    #[inline]
    pub fn each_contact(
        &mut self,
        capsule: &Capsule,
        margin: Real,
        mut visit: impl FnMut(Contact),
    ) {
        let axis = capsule.axis_bounds(Vector::ZERO);
        let reach = capsule.radius + margin;
        self.cover(&grown(&axis, reach));
        for part in self.parts.iter().filter(|part| part.may_reach(&axis, reach)) {
            let contact = Contact::new(part.proximity(capsule), part.source);
            if contact.gap <= margin && self.holds(&contact) {
                visit(contact);
            }
        }
    }

    /// The nearest contact with each collider within `margin`.
    pub fn nearest_of_each(&mut self, capsule: &Capsule, margin: Real) -> SmallVec<[Contact; 16]> {
        let mut nearest = SmallVec::<[Contact; 16]>::new();
        // A collider's parts come in a row.
        self.each_contact(capsule, margin, |contact| match nearest.last_mut() {
            Some(last) if last.source.collider == contact.source.collider => {
                if contact.gap < last.gap {
                    *last = contact;
                }
            }
            _ => nearest.push(contact),
        });
        nearest
    }

    /// The contact with the least gap, if that is at most `margin`. A face wins a tie within `slop`.
    pub fn nearest(&mut self, capsule: &Capsule, margin: Real, slop: Real) -> Option<Contact> {
        let mut best: Option<Contact> = None;
        self.each_contact(capsule, margin, |contact| {
            if best.is_none_or(|best| rank(&contact, slop) < rank(&best, slop)) {
                best = Some(contact);
            }
        });
        best
    }
}

/// The edge between two triangles of a floor is as near as the floor but for rounding, and its
/// normal is a little off, so faces get a head start.
#[inline]
fn rank(contact: &Contact, slop: Real) -> Real {
    if contact.on_face { contact.gap - slop } else { contact.gap }
}

/// Sorts contacts nearest first, and drops each one whose point lies on or behind the plane of a
/// nearer one that `may_hide` it: a seam, which the capsule would otherwise catch on.
///
/// This needs no mesh adjacency, so it also cures the joints between separate colliders.
#[inline]
pub(crate) fn drop_seams(
    contacts: &mut Vec<Contact>,
    tolerance: Real,
    may_hide: impl Fn(&Contact, &Contact) -> bool,
) {
    if contacts.len() < 2 {
        return;
    }
    contacts
        .sort_unstable_by(|a, b| rank(a, tolerance * 0.25).total_cmp(&rank(b, tolerance * 0.25)));
    let mut kept = 1;
    for i in 1..contacts.len() {
        let contact = contacts[i];
        let hidden =
            |nearer: &Contact| nearer.hides(contact.point, tolerance) && may_hide(nearer, &contact);
        if !contacts[..kept].iter().any(hidden) {
            contacts[kept] = contact;
            kept += 1;
        }
    }
    contacts.truncate(kept);
}
