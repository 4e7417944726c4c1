//! A copy of the colliders and bodies in a region, as they were in one tick.
//!
//! Inside its region it is the truth: what has been removed since is there, and what has come since is
//! not. Outside, it has the nearest machines, on which a respawn may land. For the rest, the present stands in.

use super::{Bounds, Joints, Queries, Region};
use rapier3d::dynamics::{RigidBody, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::partitioning::Bvh;

/// The most colliders of machines that are kept beyond the region.
const FAR_COLLIDERS: usize = 128;

#[derive(Clone)]
pub(crate) struct Snapshot {
    region: Region,
    /// With their boxes as the broad phase had them.
    leaves: Vec<(u32, Bounds)>,
    /// In the order of their indices, like the bodies.
    colliders: Vec<(ColliderHandle, Collider)>,
    bodies: Vec<(RigidBodyHandle, RigidBody)>,
}

/// The lists that [`Snapshot::take`] works in, kept only for their memory.
#[derive(Clone, Default)]
pub(crate) struct Wanted {
    colliders: Vec<ColliderHandle>,
    bodies: Vec<RigidBodyHandle>,
    /// With their squared distances.
    machines: Vec<(Real, RigidBodyHandle)>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            region: Region { core: Bounds::new(Vector::ZERO, Vector::ZERO), reach: 0.0 },
            leaves: Vec::new(),
            colliders: Vec::new(),
            bodies: Vec::new(),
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
        wanted: &mut Wanted,
    ) {
        self.region = region;
        self.leaves.clear();
        queries.each_leaf(&region, |leaf, bounds| self.leaves.push((leaf, bounds)));
        self.add_far_machines(queries, &mut wanted.machines);
        let Self { leaves, colliders, bodies, .. } = self;
        let Wanted { colliders: wanted_colliders, bodies: wanted_bodies, .. } = wanted;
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
        colliders.reserve_exact(wanted_colliders.len());
        colliders.extend(
            wanted_colliders.drain(..).filter_map(|it| Some((it, queries.collider(it)?.clone()))),
        );
        bodies.clear();
        bodies.reserve_exact(wanted_bodies.len());
        bodies.extend(
            wanted_bodies.drain(..).filter_map(|it| Some((it, copy_of(queries.body(it)?)))),
        );
    }

    fn add_far_machines(
        &mut self,
        queries: Queries<'_>,
        machines: &mut Vec<(Real, RigidBodyHandle)>,
    ) {
        let (now, centre) = (queries.parts().0, self.region.core.aabb().center());
        let is_machine = |body: &RigidBody| {
            body.is_kinematic()
                && (1..=FAR_COLLIDERS).contains(&body.colliders().len())
                && queries.character_colliders(body).is_none()
        };
        let all = now.bodies.iter().filter(|(_, body)| is_machine(body));
        machines.clear();
        machines.extend(all.map(|(it, body)| (body.center_of_mass().distance_squared(centre), it)));
        let most = self.leaves.len() + FAR_COLLIDERS;
        let by_distance = |a: &(Real, _), b: &(Real, _)| a.0.total_cmp(&b.0);
        if machines.len() > most {
            machines.select_nth_unstable_by(most, by_distance);
            machines.truncate(most);
        }
        machines.sort_unstable_by(by_distance);

        for (_, machine) in machines {
            let indices = now.bodies[*machine].colliders().iter().map(|it| it.into_raw_parts().0);
            if self.leaves.len() + indices.len() > most {
                break;
            }
            let leaves =
                indices.filter_map(|leaf| Some((leaf, now.bvh.leaf_node(leaf)?.aabb().into())));
            self.leaves.extend(leaves.filter(|(_, bounds)| !self.region.meets_bounds(*bounds)));
        }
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
    pub fn collider(&self, handle: ColliderHandle) -> Option<&Collider> {
        let (collider, found) = self.at_leaf(handle.into_raw_parts().0)?;
        (found == handle).then_some(collider)
    }

    /// Calls `visit` for each leaf that met `region`. `now` is the present broad phase.
    #[inline(never)]
    pub(super) fn each_leaf(&self, now: &Bvh, region: &Region, visit: &mut dyn FnMut(u32, Bounds)) {
        for (leaf, bounds) in self.leaves.iter().filter(|(_, bounds)| region.meets_bounds(*bounds))
        {
            visit(*leaf, *bounds);
        }
        if !self.region.covers(region) {
            region.for_leaf_boxes(now, |leaf, bounds| {
                let is_kept = || self.at_leaf(leaf).is_some() && self.has_leaf(leaf);
                if !self.region.meets_bounds(bounds) && !is_kept() {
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
