//! The part of space that has been gathered, or that a question is about.

use super::bounds::{Bounds, length_squared, row};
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
    pub core: Bounds,
    pub reach: Real,
}

impl Region {
    /// Within `margin` of the capsule, as it moves by `delta`.
    #[inline(always)]
    pub fn around(capsule: &Capsule, delta: Vector, margin: Real) -> Self {
        let Self { core, reach } = Self::at(capsule, margin);
        Self { core: core.swept(delta), reach }
    }

    /// The same, where it stands.
    #[inline(always)]
    pub fn at(capsule: &Capsule, margin: Real) -> Self {
        let core = Bounds::new(capsule.base, capsule.axis(capsule.length));
        Self { core, reach: capsule.radius + margin }
    }

    /// From a ray's origin to its point at 1.
    pub fn along(ray: &Ray) -> Self {
        Self { core: Bounds::between(ray.origin, ray.point_at(1.0)), reach: 0.0 }
    }

    #[inline(always)]
    pub fn meets(&self, bounds: &Aabb) -> bool {
        self.meets_bounds((*bounds).into())
    }

    #[inline(always)]
    pub fn meets_bounds(&self, bounds: Bounds) -> bool {
        let apart = (bounds.mins - self.core.maxs).fast_max(self.core.mins - bounds.maxs);
        length_squared(apart) <= self.reach * self.reach
    }

    #[inline(always)]
    pub fn covers(&self, other: &Self) -> bool {
        let beyond = (self.core.mins - other.core.mins).fast_max(other.core.maxs - self.core.maxs);
        let room = self.reach - other.reach;
        room >= 0.0 && length_squared(beyond) <= room * room
    }

    /// A region that covers `other`, with `room` to spare, and this one too unless it is far off.
    pub fn extended(&self, other: &Self, room: Real) -> Self {
        let reach = self.reach.max(other.reach + room);
        if !self.meets_bounds(other.core.grown(self.reach)) {
            return Self { core: other.core, reach: other.reach + room };
        }
        // A thin probe's way lies mostly within this region's reach already.
        let Bounds { mins, maxs } = self.core;
        let below = (mins - other.core.mins).fast_max(Wide::ZERO);
        let above = (other.core.maxs - maxs).fast_max(Wide::ZERO);
        let beyond = length_squared(below.fast_max(above)).sqrt();
        let spare = (self.reach - other.reach - room).max(0.0);
        let share = Wide::splat(if beyond > spare { 1.0 - spare / beyond } else { 0.0 });
        Self { core: Bounds { mins: mins - below * share, maxs: maxs + above * share }, reach }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        self.core.grown(self.reach)
    }

    /// Padded by the rounding of the shape's coordinates.
    #[inline(always)]
    pub fn to_shape(self, placement: &Placement) -> Self {
        let rounding = row(placement.origin).abs() * Wide::splat(2.0 * Real::EPSILON);
        let Bounds { mins, maxs } = match placement.turned {
            true => placement.bounds_to_shape(&self.core.aabb()).into(),
            false => self.core.moved(placement.origin),
        };
        Self { core: Bounds { mins: mins - rounding, maxs: maxs + rounding }, ..self }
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
    pub fn for_leaf_boxes(&self, bvh: &Bvh, mut visit: impl FnMut(u32, Bounds) -> bool) {
        let (region, outer, mut leaves) = (*self, self.bounds(), 0u32);
        bvh.traverse_indexed(
            None,
            #[inline(always)]
            move |node, _| {
                let bounds = Bounds::new(node.mins(), node.maxs());
                if outer.is_apart_from(bounds) {
                    return TraversalAction::Prune;
                }
                // The closer test pays on a branch only where leaves are many.
                let leaf = node.leaf_data();
                if (leaf.is_some() || leaves > 16) && !region.meets_bounds(bounds) {
                    return TraversalAction::Prune;
                }
                if let Some(leaf) = leaf {
                    leaves += 1;
                    if !visit(leaf, bounds) {
                        return TraversalAction::EarlyExit;
                    }
                }
                TraversalAction::Continue
            },
        );
    }
}

#[test]
fn an_extended_region_covers_what_it_was_extended_by() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..10_000 {
        let mut size = |most: Real| most * random.f64() as Real;
        let mut region = |spread: Real| {
            let mut point = || Vector::new(size(spread), size(spread), size(spread));
            let (a, b) = (point(), point());
            Region { core: Bounds::between(a, b), reach: size(0.5) }
        };
        let (old, new) = (region(1.0), region([0.0, 1.0, 9.0][round % 3]));
        for new in [new, Region { core: old.core, ..new }] {
            assert!(old.extended(&new, 0.07).covers(&new), "{old:?} by {new:?}");
        }
    }
}
