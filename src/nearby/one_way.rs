//! A one-way collider holds only a capsule that comes down on its top.
//!
//! A collider of many parts has other surfaces that face up: the inside of a closed mesh's bottom,
//! the top of a lower voxel, the diagonal of a side. None of those catches a fall. A deck does, even
//! under something that stands on it, since a capsule that passes into that must not lose its floor.

use super::{Contact, Nearby, Part, Search, Source};
use crate::contact::Capsule;
use crate::math::rounding;
use crate::tolerances::{OPEN_AIR, RESTING, SEAM};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query::Ray;
use rapier3d::parry::shape::{TriMesh, Triangle};

impl Nearby<'_> {
    /// Whether a contact counts.
    #[inline]
    pub(super) fn holds(&self, contact: &Contact) -> bool {
        !contact.source.one_way
            || (contact.normal.y >= self.search.one_way_normal
                && !self.is_through(contact)
                && (self.is_deck(contact) || !self.is_covered(contact)))
    }

    /// Whether the capsule is too deep in it to be held, even if it has just risen into the capsule.
    fn is_through(&self, contact: &Contact) -> bool {
        let velocity =
            self.scope.relative_velocity(&contact.source, self.frame.point_to_world(contact.point));
        let risen = self.frame.to_frame(velocity).dot(contact.normal).max(0.0) * self.scope.dt;
        contact.gap < -self.search.one_way_depth - risen
    }

    /// Whether it is a face that holds whatever covers it here: one that no other part covers whole,
    /// or that the capsule stands on already.
    fn is_deck(&self, contact: &Contact) -> bool {
        let Search { slop, one_way_depth: skin, .. } = self.search;
        let gap = (self.focus.base - contact.point).dot(contact.normal) - self.focus.radius;
        let rounding = rounding(self.frame.origin);
        let stands = (gap - skin).abs() <= RESTING * slop + rounding;
        let siblings =
            || self.memory.parts.iter().filter(|it| it.source.collider == contact.source.collider);
        let is_under_another = |own: &Part| {
            let Aabb { mins, maxs } = own.bounds.aabb();
            let top = Aabb::new(mins.with_y(maxs.y), maxs);
            let higher = siblings().map(|it| it.bounds.aabb());
            let mut higher = higher.filter(|it| it.maxs.y > top.maxs.y + SEAM * slop);
            higher.any(|it| it.loosened(SEAM * slop + rounding).contains(&top))
        };
        let mut own = siblings().filter(|it| it.source.subshape == contact.source.subshape);
        contact.on_face && (stands || !own.any(is_under_another))
    }

    /// Whether more of the collider lies right over the point of contact. A small ball just over
    /// that point then overlaps it.
    fn is_covered(&self, contact: &Contact) -> bool {
        let size = OPEN_AIR * self.focus.radius;
        let ball =
            Capsule::ball(contact.point + contact.normal * size, size - SEAM * self.search.slop);
        let is_sibling = |source: &Source| source.collider == contact.source.collider;
        let mut solids = self.memory.parts.iter().filter(|part| is_sibling(&part.source));
        let mut covered = solids.any(|part| part.proximity(&ball, 0.0).gap < 0.0);
        self.memory.triangles.for_each_near(&ball, None, 0.0, |facet| {
            covered |= is_sibling(&facet.source) && facet.contact(&ball).gap < 0.0;
        });
        covered
    }
}

/// Whether this triangle is the bottom of a solid. `up` is in the mesh's space, and `is_one_way` picks
/// the triangles that the solid may be made of.
///
/// Count the faces above it, as 1 or −1 by their winding. Whole solids cancel out, which leaves tops
/// and sheets, and only a bottom is wound against those. So the mesh may be wound either way.
#[cold]
#[inline(never)]
pub(super) fn is_underside(
    mesh: &TriMesh,
    id: u32,
    up: Vector,
    slop: Real,
    is_one_way: impl Fn(u32) -> bool,
) -> bool {
    let own = mesh.triangle(id);
    // Off the middle, where the edges of a regular mesh would be met exactly.
    let point = own.a + (own.b - own.a) * 0.323 + (own.c - own.a) * 0.271;
    let is_on_line = |node: &BvhNode| node.cast_ray(&Ray::new(point, up), Real::MAX) < Real::MAX;
    let crossings = mesh
        .bvh()
        .leaves(is_on_line)
        .filter(|id| is_one_way(*id))
        .filter_map(|id| crossing(&mesh.triangle(id), point, up));
    let above: i32 = crossings.filter(|(height, _)| *height > SEAM * slop).map(|it| it.1).sum();
    above != 0 && (above > 0) != (own.scaled_normal().dot(up) > 0.0)
}

/// How far above `point` the line crosses the triangle, if it does, and 1 if that faces up or else −1.
fn crossing(triangle: &Triangle, point: Vector, up: Vector) -> Option<(Real, i32)> {
    let [a, b, c] = triangle.vertices().map(|corner| corner - point);
    let normal = triangle.scaled_normal();
    let facing = normal.dot(up);
    let is_inside = |(from, to): (Vector, Vector)| from.cross(to).dot(up) * facing > 0.0;
    let crosses = [(a, b), (b, c), (c, a)].into_iter().all(is_inside);
    crosses.then(|| (normal.dot(a) / facing, facing.signum() as i32))
}
