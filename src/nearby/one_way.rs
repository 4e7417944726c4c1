//! A one-way collider holds only a capsule that comes down on its top.
//!
//! A collider of many parts has other surfaces that face up: the inside of a closed mesh's bottom,
//! the top of a lower voxel, the diagonal of a side. None of those holds.

use super::{Contact, Nearby, Source};
use crate::contact::Capsule;
use crate::tolerances::{OPEN_AIR, SEAM};
use rapier3d::math::{Real, Vector};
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
                && !self.is_covered(contact))
    }

    /// Whether the capsule is too deep in it to be held, even if it has just risen into the capsule.
    fn is_through(&self, contact: &Contact) -> bool {
        let velocity = self
            .scope
            .velocity_at(contact.source.collider, self.frame.point_to_world(contact.point));
        let risen = self.frame.to_frame(velocity).dot(contact.normal).max(0.0) * self.scope.dt;
        contact.gap < -self.search.one_way_depth - risen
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
        self.memory.triangles.for_each_near(&ball, Vector::ZERO, 0.0, |facet| {
            covered |= is_sibling(&facet.source) && facet.contact(&ball).gap < 0.0;
        });
        covered
    }
}

/// Whether the mesh's inside is above this triangle. `up` is in the mesh's space.
///
/// Count the faces that a line along up crosses, as 1 or −1 by their winding. Over a top, closed
/// solids cancel out, and sheets are wound as it is. So this holds whichever way the mesh is wound.
#[cold]
#[inline(never)]
pub(super) fn is_underside(mesh: &TriMesh, id: u32, up: Vector, slop: Real) -> bool {
    let own = mesh.triangle(id);
    // Off the middle, where the edges of a regular mesh would be met exactly.
    let point = own.a + (own.b - own.a) * 0.318 + (own.c - own.a) * 0.271;
    let is_on_line = |node: &BvhNode| {
        [up, -up].iter().any(|way| node.cast_ray(&Ray::new(point, *way), Real::MAX) < Real::MAX)
    };
    let (mut above, mut all) = (0, 0);
    for other in mesh.bvh().leaves(is_on_line) {
        if let Some((height, winding)) = crossing(&mesh.triangle(other), point, up) {
            above += if height > SEAM * slop { winding } else { 0 };
            all += winding;
        }
    }
    let is_closed = all == 0;
    above != 0 && (is_closed || (above > 0) != (own.scaled_normal().dot(up) > 0.0))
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
