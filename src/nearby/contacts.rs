//! What the capsule touches where it stands.

use super::{Frame, Mobility, Nearby, Parts, Region, Source};
use crate::contact::{Capsule, Proximity};
use crate::planes::is_same_normal;
use crate::tolerances::SEAM;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A part within reach of the capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub near: Proximity,
    pub source: Source,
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
        Self { near, source }
    }

    /// At rest, in the world or in the character's frame.
    #[inline]
    pub fn is_still(&self) -> bool {
        matches!(self.source.mobility, Mobility::Fixed | Mobility::InFrame)
    }

    #[inline]
    pub fn is_character(&self) -> bool {
        self.source.mobility == Mobility::Character
    }

    /// Whether it is in the capsule by over `tolerance`. A one-way collider is only being passed through.
    #[inline]
    pub fn overlaps(&self, tolerance: Real) -> bool {
        self.gap < -tolerance && !self.source.one_way
    }

    /// Whether it is on a face that lies the same way as `other`.
    #[inline]
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.on_face && is_same_normal(self.normal, other.normal)
    }

    /// The contact with its plane, after the capsule has moved.
    pub fn after(mut self, moved: Vector) -> Self {
        self.near.gap += self.normal.dot(moved);
        self
    }

    /// From `frame` to world space.
    #[inline]
    pub fn in_world(mut self, frame: Frame) -> Self {
        (self.near.point, self.near.normal) =
            (frame.point_to_world(self.point), frame.to_world(self.normal));
        self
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
        let region = Region::at(capsule, margin);
        self.cover(&region);
        let mut offer = |contact: Contact| {
            let counts = contact.gap <= margin && self.holds(&contact);
            if counts {
                visit(contact);
            }
            counts
        };
        for part in &self.memory.parts {
            if part.may_reach(&region, capsule, Vector::ZERO) {
                offer(Contact::new(part.proximity(capsule, margin), part.source));
            }
        }
        let mut face: Option<Contact> = None;
        self.memory.triangles.for_each_near(capsule, None, margin, |facet| {
            if face.is_some_and(|face| {
                face.source.collider == facet.source.collider && facet.height_over(&face) <= 0.0
            }) {
                return;
            }
            let contact = facet.contact(capsule);
            if offer(contact) && contact.on_face && contact.gap >= 0.0 {
                face = Some(contact);
            }
        });
    }

    /// Adds the contacts within `margin` to `all`, nearest first and [without seams](drop_seams).
    #[inline]
    pub fn contacts(
        &mut self,
        all: &mut Vec<Contact>,
        capsule: &Capsule,
        margin: Real,
        plenty: usize,
        may_hide: impl Fn(&Contact, &Contact) -> bool,
    ) {
        let first = all.len();
        self.each_contact(capsule, margin, |contact| all.push(contact));
        let kept = drop_seams(&mut all[first..], self.search.slop, plenty, may_hide);
        all.truncate(first + kept);
    }

    /// Whether any of the parts at hand is nearer than `margin`. It gathers no more.
    pub fn any_within(&self, capsule: &Capsule, margin: Real) -> bool {
        let counts = |contact: Contact| contact.gap < margin && self.holds(&contact);
        let Parts { parts, triangles, .. } = &*self.memory;
        parts.iter().any(|part| counts(Contact::new(part.proximity(capsule, margin), part.source)))
            || triangles.facets.iter().any(|facet| counts(facet.contact(capsule)))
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

/// Sorts contacts nearest first, moves those worth keeping to the front, and returns their number.
///
/// A contact whose point lies on or behind the plane of a nearer one that `may_hide` it is a seam,
/// which the capsule would catch on. Dropping it needs no mesh adjacency, so this also cures the
/// joints between separate colliders. Once `plenty` are kept, further overlaps and twins go too.
#[inline]
fn drop_seams(
    contacts: &mut [Contact],
    slop: Real,
    plenty: usize,
    may_hide: impl Fn(&Contact, &Contact) -> bool,
) -> usize {
    if contacts.len() < 2 {
        return contacts.len();
    }
    // Either of two gaps may be off by a slop.
    contacts.sort_unstable_by(|a, b| rank(a, 2.0 * slop).total_cmp(&rank(b, 2.0 * slop)));
    let mut kept = 1;
    for i in 1..contacts.len() {
        let contact = contacts[i];
        let hidden = |nearer: &Contact| {
            nearer.hides(contact.point, SEAM * slop) && may_hide(nearer, &contact)
        };
        let is_twin = |nearer: &Contact| contact.is_twin_of(nearer);
        let is_like = |nearer: &Contact| {
            contact.gap < 0.0 && nearer.source.mobility == contact.source.mobility
                || is_twin(nearer)
        };
        let surplus = kept >= plenty && contacts[..kept].iter().any(is_like);
        if !surplus && !contacts[..kept].iter().any(hidden) {
            contacts[kept] = contact;
            kept += 1;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nearby::{Layer, Mobility};
    use rapier3d::geometry::ColliderHandle;

    /// Each contact that is kept is held against all the others, so their number bounds the work.
    #[test]
    fn few_twins_are_kept_and_a_wall_behind_them_is() {
        let contact = |index, normal: Vector, gap| {
            let source = Source {
                collider: ColliderHandle::from_raw_parts(index, 0),
                subshape: 0,
                mobility: Mobility::Fixed,
                layer: Layer::Solid,
                walkable: true,
                one_way: false,
            };
            Contact::new(Proximity { point: -normal, normal, gap, on_face: true }, source)
        };
        let floors = (1..500).map(|index| contact(index, Vector::Y, 0.01));
        let mut contacts: Vec<Contact> = floors.chain([contact(0, Vector::X, 0.011)]).collect();
        let kept = drop_seams(&mut contacts, 1e-5, 16, |_, _| false);
        assert_eq!((kept, contacts[kept - 1].normal), (17, Vector::X));
    }
}
