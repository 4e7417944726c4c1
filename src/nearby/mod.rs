//! One query of the world, flattened to convex parts; contacts and sweeps over them.
//!
//! Parts are kept in a frame with the character near the origin and up along Y. A question that
//! reaches outside the gathered region gathers again, so a guess about the reach of a move only
//! ever costs time.

mod contacts;
mod frame;
mod gather;
mod sweep;

pub(crate) use contacts::{Contact, drop_seams};
pub(crate) use frame::Frame;
pub(crate) use sweep::{Hit, Sweep};

use crate::contact::{Capsule, Proximity, Solid};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{BoundingVolume, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::pipeline::QueryPipeline;

/// The collider that a part came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub collider: ColliderHandle,
    pub mobility: Mobility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mobility {
    /// Fixed, or kinematic and at rest.
    Still,
    /// Kinematic and moving.
    Driven,
    Dynamic,
}

#[derive(Clone, Debug)]
struct Part {
    solid: Solid,
    rounding: Real,
    bounds: Aabb,
    source: Source,
}

impl Part {
    #[inline]
    fn proximity(&self, capsule: &Capsule) -> Proximity {
        self.solid.proximity(self.rounding, capsule)
    }

    /// Whether the part's box comes within `reach` of `bounds`.
    #[inline]
    fn may_reach(&self, bounds: &Aabb, reach: Real) -> bool {
        let apart = (self.bounds.mins - bounds.maxs).max(bounds.mins - self.bounds.maxs);
        apart.max(Vector::ZERO).length_squared() <= reach * reach
    }
}

/// The list of parts, kept between moves only for its memory.
#[derive(Default)]
pub(crate) struct Parts(Vec<Part>);

pub(crate) struct Nearby<'a> {
    pub queries: &'a QueryPipeline<'a>,
    own_body: Option<RigidBodyHandle>,
    pub frame: Frame,
    parts: &'a mut Vec<Part>,
    /// Every part that reaches into this box is in `parts`.
    region: Aabb,
    /// The first region, which later ones keep.
    home: Aabb,
    /// How much more than is asked for a later region takes in.
    room: Real,
}

impl<'a> Nearby<'a> {
    pub fn new(
        queries: &'a QueryPipeline<'a>,
        own_body: Option<RigidBodyHandle>,
        frame: Frame,
        parts: &'a mut Parts,
        region: Aabb,
        room: Real,
    ) -> Self {
        let mut nearby =
            Self { queries, own_body, frame, parts: &mut parts.0, region, home: region, room };
        nearby.gather();
        nearby
    }

    /// Starts over with another frame, which keeps coordinates small on a long move.
    pub fn recentre(&mut self, frame: Frame, region: Aabb) {
        (self.frame, self.region, self.home) = (frame, region, region);
        self.gather();
    }

    #[inline]
    fn covers(&self, bounds: &Aabb) -> bool {
        self.region.mins.cmple(bounds.mins).all() && self.region.maxs.cmpge(bounds.maxs).all()
    }

    #[inline]
    fn cover(&mut self, bounds: &Aabb) {
        if !self.covers(bounds) {
            self.region = grown(bounds, self.room);
            if self.region.intersects(&self.home) {
                self.region.merge(&self.home);
            }
            self.gather();
        }
    }
}

impl Drop for Nearby<'_> {
    /// Parts hold shared shapes, which must not outlive the move.
    fn drop(&mut self) {
        self.parts.clear();
    }
}

#[inline]
pub(crate) fn grown(bounds: &Aabb, by: Real) -> Aabb {
    Aabb::new(bounds.mins - Vector::splat(by), bounds.maxs + Vector::splat(by))
}
