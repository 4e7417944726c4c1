//! What the capsule touches where it stands.

use super::{Nearby, Region, Source};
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
    /// Calls `visit` for each part whose gap is at most `margin`, but for some triangles that lie
    /// wholly behind a face of their own mesh that has been visited.
    #[inline]
    pub fn each_contact(
        &mut self,
        capsule: &Capsule,
        margin: Real,
        mut visit: impl FnMut(Contact),
    ) {
        let region = Region::around(capsule, Vector::ZERO, margin);
        self.cover(&region);
        let mut offer = |near: Proximity, source: Source| {
            let contact = Contact::new(near, source);
            let counts = near.gap <= margin && self.holds(&contact);
            if counts {
                visit(contact);
            }
            counts
        };
        for part in &self.memory.parts {
            if part.may_reach(&region, capsule, Vector::ZERO) {
                offer(part.proximity(capsule, margin), part.source);
            }
        }
        let mut face: Option<Contact> = None;
        self.memory.triangles.for_each_near(capsule, Vector::ZERO, margin, |facet| {
            if face.is_some_and(|face| {
                face.source.collider == facet.source.collider && facet.height_over(&face) <= 0.0
            }) {
                return;
            }
            let near = facet.triangle().proximity(capsule).with_radii(0.0, capsule);
            if offer(near, facet.source) && near.on_face && near.gap >= 0.0 {
                face = Some(Contact::new(near, facet.source));
            }
        });
    }

    /// The nearest contact with each collider within `margin`.
    pub fn nearest_of_each(&mut self, capsule: &Capsule, margin: Real) -> SmallVec<[Contact; 16]> {
        let mut nearest = SmallVec::<[Contact; 16]>::new();
        self.each_contact(capsule, margin, |contact| {
            match nearest.iter_mut().rfind(|last| last.source.collider == contact.source.collider) {
                Some(last) => {
                    if contact.gap < last.gap {
                        *last = contact;
                    }
                }
                None => nearest.push(contact),
            }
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
