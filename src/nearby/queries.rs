//! The one way to read rapier's sets in a move: as they are, or as they were in an earlier tick.

use super::{Bounds, Region, Snapshot};
use crate::badge;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::Ray;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::pipeline::{QueryFilter, QueryFilterFlags, QueryPipeline};

#[derive(Clone, Copy)]
pub(crate) struct Queries<'a> {
    now: &'a QueryPipeline<'a>,
    /// What it holds comes in place of the present.
    then: Option<&'a Snapshot>,
}

impl<'a> From<&'a QueryPipeline<'a>> for Queries<'a> {
    #[inline]
    fn from(now: &'a QueryPipeline<'a>) -> Self {
        Self { now, then: None }
    }
}

impl<'a> Queries<'a> {
    #[inline]
    pub fn new(now: &'a QueryPipeline<'a>, then: Option<&'a Snapshot>) -> Self {
        Self { now, then }
    }

    /// The arguments of [`new`](Self::new).
    #[inline]
    pub fn parts(self) -> (&'a QueryPipeline<'a>, Option<&'a Snapshot>) {
        (self.now, self.then)
    }

    #[inline]
    pub fn body(self, handle: RigidBodyHandle) -> Option<&'a RigidBody> {
        // Unlike `get`, this is inlined.
        let now = || self.now.bodies.get_unknown_gen(handle.into_raw_parts().0);
        let now = || now().and_then(|(body, found)| (found == handle).then_some(body));
        self.then.and_then(|then| then.body(handle)).or_else(now)
    }

    #[inline]
    pub fn collider(self, handle: ColliderHandle) -> Option<&'a Collider> {
        let now = || self.now.colliders.get_unknown_gen(handle.into_raw_parts().0);
        let now = || now().and_then(|(collider, found)| (found == handle).then_some(collider));
        self.then.and_then(|then| then.collider(handle)).or_else(now)
    }

    /// The body of a handle that this tick has met already.
    #[inline]
    pub fn known_body(self, handle: RigidBodyHandle) -> &'a RigidBody {
        self.body(handle).expect("the sets do not change within a tick")
    }

    /// The same for a collider.
    #[inline]
    pub fn known_collider(self, handle: ColliderHandle) -> &'a Collider {
        self.collider(handle).expect("the sets do not change within a tick")
    }

    /// The collider at a leaf of the broad phase.
    #[inline(always)]
    pub fn at_leaf(self, leaf: u32) -> Option<(&'a Collider, ColliderHandle)> {
        let then = self.then.and_then(|then| then.at_leaf(leaf));
        then.or_else(|| self.now.colliders.get_unknown_gen(leaf))
    }

    /// The body of a collider.
    #[inline]
    pub fn parent(self, collider: &Collider) -> Option<(RigidBodyHandle, &'a RigidBody)> {
        let handle = collider.parent()?;
        Some((handle, self.body(handle)?))
    }

    /// See [`badge::character_colliders`].
    #[inline]
    pub fn character_colliders(self, body: &RigidBody) -> Option<[ColliderHandle; 2]> {
        badge::character_colliders(body, |handle| self.collider(handle))
    }

    /// The body that the filter leaves out.
    #[inline]
    pub fn excluded_body(self) -> Option<RigidBodyHandle> {
        self.now.filter.exclude_rigid_body
    }

    #[inline(always)]
    pub fn passes_filter(self, handle: ColliderHandle, collider: &Collider) -> bool {
        match self.then {
            None => self.now.filter.test(self.now.bodies, handle, collider),
            Some(_) => self.passed_filter(handle, collider),
        }
    }

    /// rapier's own test would read the body's type from the present.
    #[inline(never)]
    fn passed_filter(self, handle: ColliderHandle, collider: &Collider) -> bool {
        let QueryPipeline { bodies, filter, .. } = *self.now;
        let own_type = match self.parent(collider) {
            Some((_, body)) if body.is_dynamic() => QueryFilterFlags::EXCLUDE_DYNAMIC,
            Some((_, body)) if body.is_kinematic() => QueryFilterFlags::EXCLUDE_KINEMATIC,
            _ => QueryFilterFlags::EXCLUDE_FIXED,
        };
        let flags =
            filter.flags & (QueryFilterFlags::EXCLUDE_SENSORS | QueryFilterFlags::EXCLUDE_SOLIDS);
        !filter.flags.contains(own_type)
            && QueryFilter { flags, ..filter }.test(bodies, handle, collider)
    }

    /// Calls `visit` for each leaf of the broad phase whose box meets `region`.
    #[inline]
    pub fn each_leaf(self, region: &Region, mut visit: impl FnMut(u32, Bounds)) {
        match self.then {
            Some(then) => then.each_leaf(self.now.bvh, region, &mut visit),
            None => region.for_leaf_boxes(
                self.now.bvh,
                #[inline(always)]
                |leaf, bounds| {
                    visit(leaf, bounds);
                    true
                },
            ),
        }
    }

    /// The share of a ray that is clear of the colliders that `stops` picks, whatever the filter says. Those that
    /// it starts in do not count.
    pub fn clear_share(self, ray: &Ray, stops: impl Fn(&Collider) -> bool) -> Real {
        let cast = |it: &Collider| it.shape().cast_ray(it.position(), ray, 1.0, true);
        self.earliest(&Region::along(ray), stops, cast)
    }

    /// The same for the way of a whole collider, by a `cast` against each of those.
    #[cold]
    pub fn clear_way(
        self,
        moving: &Collider,
        way: Vector,
        stops: impl Fn(&Collider) -> bool,
        cast: impl Fn(&Collider) -> Option<Real>,
    ) -> Real {
        self.earliest(&swept(moving, way), stops, cast)
    }

    /// Whether a collider that goes on by `way` meets one that `stops` picks, or goes deeper into one.
    #[cold]
    pub fn meets_on_way(
        self,
        moving: &Collider,
        way: Vector,
        stops: impl Fn(&Collider) -> bool,
    ) -> bool {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let options = ShapeCastOptions { stop_at_penetration: false, ..options };
        let mut meets = false;
        self.each_leaf(&swept(moving, way), |leaf, _| {
            let other = self.at_leaf(leaf).filter(|(it, _)| !meets && stops(it));
            meets |= other.is_some_and(|(it, _)| cast(moving, way, it, options).is_some());
        });
        meets
    }

    /// The same, along `way` or against it.
    pub fn meets_either_way(
        self,
        moving: &Collider,
        way: Vector,
        stops: impl Fn(&Collider) -> bool,
    ) -> bool {
        self.meets_on_way(moving, way, &stops) || self.meets_on_way(moving, -way, &stops)
    }

    /// The least share of a way, above zero, at which a `cast` hits a collider that `stops` it. It is 1 if none does.
    fn earliest(
        self,
        region: &Region,
        stops: impl Fn(&Collider) -> bool,
        cast: impl Fn(&Collider) -> Option<Real>,
    ) -> Real {
        let mut share = 1.0;
        self.each_leaf(region, |leaf, _| {
            let hit = self.at_leaf(leaf).filter(|(it, _)| stops(it)).and_then(|(it, _)| cast(it));
            share = hit.filter(|hit| *hit > 0.0).map_or(share, |hit| hit.min(share));
        });
        share
    }
}

fn swept(moving: &Collider, way: Vector) -> Region {
    let pose = moving.position();
    let ends = [*pose, pose.append_translation(way)].map(|it| moving.shape().compute_aabb(&it));
    Region { core: ends[0].merged(&ends[1]).into(), reach: 0.0 }
}

/// The share of `way` at which one collider hits another.
fn cast(
    moving: &Collider,
    way: Vector,
    other: &Collider,
    options: ShapeCastOptions,
) -> Option<Real> {
    let (pose, shape) = (moving.position(), moving.shape());
    let hit = cast_shapes(pose, way, shape, other.position(), Vector::ZERO, other.shape(), options);
    hit.ok().flatten().map(|hit| hit.time_of_impact)
}
