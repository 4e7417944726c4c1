//! A copy of the colliders and bodies in a region, as they were in one tick.
//!
//! Inside its region it is the truth: what has been removed since is there, and what has come since is
//! not. Outside, the present stands in.

use super::{Joints, Queries, Region};
use rapier3d::dynamics::{RigidBody, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::Vector;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::Bvh;

#[derive(Clone)]
pub(crate) struct Snapshot {
    region: Region,
    /// Those that met the region, with their boxes as the broad phase had them.
    leaves: Vec<(u32, Aabb)>,
    /// In the order of their indices, like the bodies.
    colliders: Vec<(ColliderHandle, Collider)>,
    bodies: Vec<(RigidBodyHandle, RigidBody)>,
    /// Kept only for their memory.
    wanted_colliders: Vec<ColliderHandle>,
    wanted_bodies: Vec<RigidBodyHandle>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            region: Region { core: Aabb::new(Vector::ZERO, Vector::ZERO), reach: 0.0 },
            leaves: Vec::new(),
            colliders: Vec::new(),
            bodies: Vec::new(),
            wanted_colliders: Vec::new(),
            wanted_bodies: Vec::new(),
        }
    }
}

/// A fixed body may hold a whole level, and no move reads its list of colliders.
fn copy_of(body: &RigidBody) -> RigidBody {
    if body.is_fixed() && !body.is_moving() {
        let fixed = RigidBodyBuilder::fixed().pose(*body.position());
        fixed.enabled(body.is_enabled()).build()
    } else {
        body.clone()
    }
}

impl Snapshot {
    /// Becomes a copy of what meets `region`, and of the `named` colliders wherever they are.
    pub fn take(
        &mut self,
        queries: Queries<'_>,
        joints: Option<Joints<'_>>,
        region: Region,
        named: impl Iterator<Item = ColliderHandle>,
    ) {
        let Self { leaves, colliders, bodies, wanted_colliders, wanted_bodies, .. } = self;
        self.region = region;
        leaves.clear();
        queries.each_leaf(&region, |leaf, bounds| leaves.push((leaf, bounds)));
        // A later collider may take the index of one that is gone.
        leaves.retain(|(leaf, _)| queries.at_leaf(*leaf).is_some());

        let near = leaves.iter().filter_map(|(leaf, _)| Some(queries.at_leaf(*leaf)?.1));
        for handle in near.chain(named) {
            let Some(collider) = queries.collider(handle) else { continue };
            wanted_colliders.push(handle);
            let Some((parent, body)) = queries.parent(collider) else { continue };
            wanted_bodies.push(parent);
            // A character is known by both of its colliders, and a hinge by both of its bodies.
            wanted_colliders.extend(queries.character_colliders(body).into_iter().flatten());
            if let Some(joints) = joints.filter(|_| body.is_dynamic()) {
                let joined = joints.impulse.attached_joints(parent);
                wanted_bodies.extend(joined.flat_map(|(first, second, ..)| [first, second]));
            }
        }
        wanted_colliders.sort_unstable_by_key(|it| it.into_raw_parts());
        wanted_colliders.dedup();
        wanted_bodies.sort_unstable_by_key(|it| it.into_raw_parts());
        wanted_bodies.dedup();

        colliders.clear();
        colliders.extend(
            wanted_colliders.drain(..).filter_map(|it| Some((it, queries.collider(it)?.clone()))),
        );
        bodies.clear();
        bodies.extend(
            wanted_bodies.drain(..).filter_map(|it| Some((it, copy_of(queries.body(it)?)))),
        );
    }

    #[inline(never)]
    pub(super) fn body(&self, handle: RigidBodyHandle) -> Option<&RigidBody> {
        let parts = handle.into_raw_parts();
        let place = self.bodies.binary_search_by_key(&parts, |(it, _)| it.into_raw_parts());
        Some(&self.bodies[place.ok()?].1)
    }

    #[inline(never)]
    pub(super) fn at_leaf(&self, leaf: u32) -> Option<(&Collider, ColliderHandle)> {
        let place = self.colliders.binary_search_by_key(&leaf, |(it, _)| it.into_raw_parts().0);
        let (handle, collider) = &self.colliders[place.ok()?];
        Some((collider, *handle))
    }

    #[inline(never)]
    pub(super) fn collider(&self, handle: ColliderHandle) -> Option<&Collider> {
        let (collider, found) = self.at_leaf(handle.into_raw_parts().0)?;
        (found == handle).then_some(collider)
    }

    /// Calls `visit` for each leaf that met `region`. `now` is the present broad phase.
    #[inline(never)]
    pub(super) fn each_leaf(&self, now: &Bvh, region: &Region, visit: &mut dyn FnMut(u32, Aabb)) {
        for (leaf, bounds) in self.leaves.iter().filter(|(_, bounds)| region.meets(bounds)) {
            visit(*leaf, *bounds);
        }
        if !self.region.covers(region) {
            region.for_leaf_boxes(now, |leaf, bounds| {
                let was_near = || self.at_leaf(leaf).is_some() && self.has_leaf(leaf);
                if !self.region.meets(&bounds) && !was_near() {
                    visit(leaf, bounds);
                }
                true
            });
        }
    }

    fn has_leaf(&self, leaf: u32) -> bool {
        self.leaves.iter().any(|(it, _)| *it == leaf)
    }
}
