//! The part of space that has been gathered, or that a question is about.

use crate::contact::{Capsule, Placement};
use crate::math::Wide;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use rapier3d::parry::query::Ray;

/// All points within `reach` of a box. Around a capsule's axis it is nearly the capsule, and meets a
/// fifth of the floor that its bounding box would.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub core: Aabb,
    pub reach: Real,
}

impl Region {
    /// Within `margin` of the capsule, as it moves by `delta`.
    #[inline]
    pub fn around(capsule: &Capsule, delta: Vector, margin: Real) -> Self {
        Self { core: capsule.axis_bounds(delta), reach: capsule.radius + margin }
    }

    /// From a ray's origin to its point at 1.
    pub fn along(ray: &Ray) -> Self {
        Self { core: Aabb::from_points([ray.origin, ray.point_at(1.0)]), reach: 0.0 }
    }

    #[inline(always)]
    pub fn meets(&self, bounds: &Aabb) -> bool {
        let core = &self.core;
        let apart = (row(bounds.mins) - row(core.maxs))
            .fast_max(row(core.mins) - row(bounds.maxs))
            .fast_max(Wide::ZERO);
        let [x, y, _, z] = (apart * apart).to_array();
        x + y + z <= self.reach * self.reach
    }

    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        let beyond = (self.core.mins - other.core.mins).max(other.core.maxs - self.core.maxs);
        let room = self.reach - other.reach;
        room >= 0.0 && beyond.max(Vector::ZERO).length_squared() <= room * room
    }

    /// A region that covers `other`, with `room` to spare, and this one too unless it is far off.
    pub fn extended(&self, other: &Self, room: Real) -> Self {
        let reach = self.reach.max(other.reach + room);
        if !self.meets(&grown(&other.core, self.reach)) {
            return Self { core: other.core, reach: other.reach + room };
        }
        // A thin probe's way lies mostly within this region's reach already.
        let below = (self.core.mins - other.core.mins).max(Vector::ZERO);
        let above = (other.core.maxs - self.core.maxs).max(Vector::ZERO);
        let (beyond, spare) =
            (below.max(above).length(), (self.reach - other.reach - room).max(0.0));
        let share = if beyond > spare { 1.0 - spare / beyond } else { 0.0 };
        Self {
            core: Aabb::new(self.core.mins - below * share, self.core.maxs + above * share),
            reach,
        }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        grown(&self.core, self.reach)
    }

    /// Padded by the rounding of the shape's coordinates.
    #[inline]
    pub fn to_shape(self, placement: &Placement) -> Self {
        Self { core: placement.bounds_to_shape(&self.core), ..self }
    }

    /// Calls `visit` for each leaf of the tree whose box it meets, until that returns false.
    #[inline]
    pub fn for_leaves(&self, bvh: &Bvh, mut visit: impl FnMut(u32) -> bool) {
        self.for_leaf_boxes(
            bvh,
            #[inline(always)]
            |leaf, _| visit(leaf),
        );
    }

    #[inline]
    pub fn for_leaf_boxes(&self, bvh: &Bvh, mut visit: impl FnMut(u32, Aabb) -> bool) {
        let bounds = self.bounds();
        let (mins, maxs) = (row(bounds.mins), row(bounds.maxs));
        let mut leaves = 0u32;
        bvh.traverse_indexed(
            None,
            #[inline(always)]
            |node, _| {
                if (row(node.mins()).simd_gt(maxs) | row(node.maxs()).simd_lt(mins)).any() {
                    return TraversalAction::Prune;
                }
                // The closer test pays on a branch only where leaves are many.
                let leaf = node.leaf_data();
                if (leaf.is_some() || leaves > 16) && !self.meets(&node.aabb()) {
                    return TraversalAction::Prune;
                }
                if let Some(leaf) = leaf {
                    leaves += 1;
                    if !visit(leaf, node.aabb()) {
                        return TraversalAction::EarlyExit;
                    }
                }
                TraversalAction::Continue
            },
        );
    }
}

/// With Y twice, each half is one load from the vector.
#[inline(always)]
fn row(v: Vector) -> Wide {
    Wide::from([v.x, v.y, v.y, v.z])
}

#[inline]
pub(crate) fn grown(bounds: &Aabb, by: Real) -> Aabb {
    Aabb::new(bounds.mins - Vector::splat(by), bounds.maxs + Vector::splat(by))
}

#[test]
fn an_extended_region_covers_what_it_was_extended_by() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..10_000 {
        let mut size = |most: Real| most * random.f64() as Real;
        let mut region = |spread: Real| {
            let mut point = || Vector::new(size(spread), size(spread), size(spread));
            let (a, b) = (point(), point());
            Region { core: Aabb::new(a.min(b), a.max(b)), reach: size(0.5) }
        };
        let (old, new) = (region(1.0), region([0.0, 1.0, 9.0][round % 3]));
        for new in [new, Region { core: old.core, ..new }] {
            assert!(old.extended(&new, 0.07).covers(&new), "{old:?} by {new:?}");
        }
    }
}
