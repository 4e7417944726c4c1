//! Which colliders count in a query, and as what.

use super::Region;
use crate::response::{Hooks, Response, Solidity};
use crate::rigid;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::SubShapeId;
use rapier3d::pipeline::QueryPipeline;
use smallvec::SmallVec;

/// The world as one character sees it in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub queries: &'a QueryPipeline<'a>,
    pub hooks: Option<&'a dyn Hooks>,
    /// Left out, beside whatever the filter leaves out.
    pub own_body: Option<RigidBodyHandle>,
    /// Counts as moving, even if it was placed and so has no velocity.
    pub ridden: Option<RigidBodyHandle>,
    /// One-way colliders are left out.
    pub dropping: bool,
    pub dt: Real,
    /// Saves going through the broad phase again.
    pub scouted: Option<&'a Scouted>,
}

/// The leaves of the broad phase that count within a region.
pub(crate) struct Scouted {
    region: Region,
    leaves: Leaves,
}

type Leaves = SmallVec<[(u32, Aabb); 16]>;

/// The colliders that one kind of question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Solid,
    /// The solid ones that impulses move.
    Loose,
    Soft,
    Sensor,
}

/// Where a part came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub collider: ColliderHandle,
    /// Its triangle, segment, child or voxel, as parry numbers them; 0 in a shape with no parts.
    /// A part of a child has the child's number.
    pub subshape: SubShapeId,
    pub mobility: Mobility,
    pub layer: Layer,
    pub walkable: bool,
    pub one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mobility {
    /// Fixed, or kinematic and at rest.
    Still,
    /// Kinematic and moving.
    Driven,
    Dynamic,
    Character,
}

impl Source {
    /// Whether it moves out of the way of something that overlaps it.
    #[inline]
    pub fn gives_way(&self) -> bool {
        matches!(self.mobility, Mobility::Dynamic | Mobility::Character)
    }

    #[inline]
    pub fn is_in(&self, layer: Layer) -> bool {
        self.layer == layer || (self.layer, layer) == (Layer::Loose, Layer::Solid)
    }
}

impl<'a> Scope<'a> {
    pub fn new(queries: &'a QueryPipeline<'a>, dt: Real) -> Self {
        Self {
            queries,
            hooks: None,
            own_body: None,
            ridden: None,
            dropping: false,
            dt,
            scouted: None,
        }
    }

    #[inline]
    pub fn response(&self, handle: ColliderHandle, collider: &Collider) -> Response {
        self.hooks.map_or(Response::SOLID, |hooks| hooks.response(handle, collider).sanitised())
    }

    /// The response to a collider that may be gone.
    pub fn response_to(&self, handle: ColliderHandle) -> Response {
        self.hooks
            .and(self.queries.colliders.get(handle))
            .map_or(Response::SOLID, |collider| self.response(handle, collider))
    }

    /// The body that a collider is on.
    pub fn body_of(&self, handle: ColliderHandle) -> Option<RigidBodyHandle> {
        self.queries.colliders.get(handle)?.parent()
    }

    /// How fast a collider's body moves at `point`.
    pub fn velocity_at(&self, handle: ColliderHandle, point: Vector) -> Vector {
        let body = self
            .queries
            .colliders
            .get(handle)
            .and_then(|collider| rigid::parent(self.queries.bodies, collider));
        body.map(|(_, body)| body.velocity_at_point(point))
            .filter(|velocity| velocity.is_finite())
            .unwrap_or(Vector::ZERO)
    }

    /// The collider at a leaf of the broad phase, if it counts.
    #[inline(always)]
    pub fn source(&self, leaf: u32) -> Option<(Source, &'a Collider)> {
        let QueryPipeline { bodies, colliders, filter, .. } = self.queries;
        let (collider, handle) = colliders.get_unknown_gen(leaf)?;
        let mut mobility = Mobility::Still;
        let mut layer = Layer::Solid;
        if let Some(parent) = collider.parent() {
            if Some(parent) == self.own_body || Some(parent) == filter.exclude_rigid_body {
                return None;
            }
            // The broad phase keeps what was disabled until the next step.
            let body = bodies.get(parent).filter(|body| body.is_enabled())?;
            if body.is_dynamic() {
                mobility = Mobility::Dynamic;
                layer = if rigid::is_loose(body) { Layer::Loose } else { layer };
            } else if let Some([whole, core]) = rigid::character_colliders(body, colliders) {
                if handle == core {
                    return None;
                }
                mobility = if handle == whole { Mobility::Character } else { Mobility::Driven };
            } else if body.is_kinematic() && (body.is_moving() || Some(parent) == self.ridden) {
                mobility = Mobility::Driven;
            }
        }
        if !collider.is_enabled() || !filter.test(bodies, handle, collider) {
            return None;
        }
        let response = self.response(handle, collider);
        let layer = match response.solidity {
            Solidity::Ignored => return None,
            _ if collider.is_sensor() => Layer::Sensor,
            Solidity::OneWay if self.dropping => return None,
            Solidity::Soft { .. } => Layer::Soft,
            Solidity::Solid | Solidity::OneWay => layer,
        };
        let walkable = response.walkable && mobility != Mobility::Character;
        let one_way = response.solidity == Solidity::OneWay && layer != Layer::Sensor;
        Some((
            Source { collider: handle, subshape: 0, mobility, layer, walkable, one_way },
            collider,
        ))
    }

    /// Calls `visit` for each collider that counts and whose box may reach into `region`, which is
    /// in world space, in no lasting order. Returns what later queries can reuse.
    #[inline]
    pub fn scout(&self, region: Region, mut visit: impl FnMut(Source)) -> Option<Scouted> {
        let (mut leaves, mut all_kept) = (Leaves::new(), true);
        region.for_leaf_boxes(self.queries.bvh, |leaf, bounds| {
            if let Some((source, _)) = self.source(leaf) {
                visit(source);
                all_kept &= leaves.len() < leaves.inline_size();
                leaves.extend(all_kept.then_some((leaf, bounds)));
            }
            true
        });
        all_kept.then_some(Scouted { region, leaves })
    }

    /// Calls `visit` for each leaf of the broad phase that counts and reaches into `region`, and
    /// perhaps for some that do not count.
    #[inline]
    pub(super) fn each_leaf(&self, region: &Region, mut visit: impl FnMut(u32)) {
        match self.scouted.filter(|scouted| scouted.region.covers(region)) {
            Some(Scouted { leaves, .. }) => {
                leaves
                    .iter()
                    .filter(|(_, bounds)| region.meets(bounds))
                    .for_each(|(leaf, _)| visit(*leaf));
            }
            None => region.for_leaves(self.queries.bvh, |leaf| {
                visit(leaf);
                true
            }),
        }
    }
}
