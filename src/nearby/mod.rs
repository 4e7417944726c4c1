//! One query of the world, flattened to convex parts; contacts and sweeps over them.
//!
//! Parts are kept in a frame with the character near the origin and up along Y. A question that
//! reaches outside the gathered region gathers again, so a guess about the reach of a move only
//! ever costs time.

mod contacts;
mod frame;
mod gather;
mod scope;
mod sweep;

pub(crate) use contacts::{Contact, drop_seams};
pub(crate) use frame::Frame;
pub(crate) use scope::{Layer, Mobility, Scope, Source};
pub(crate) use sweep::{Hit, Sweep};

use crate::contact::{Capsule, Proximity, Solid};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::BoundingVolume;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use smallvec::SmallVec;

/// What a query looks for, and how.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub layer: Layer,
    /// How much more than is asked for a later region takes in.
    pub room: Real,
    /// How far below the first region to look for moving bodies.
    pub below: Real,
    /// The least upward part of a normal at which a one-way collider holds.
    pub one_way_normal: Real,
    /// How deep the capsule may be in a one-way collider at rest, and still be held.
    pub one_way_depth: Real,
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
pub(crate) struct Parts {
    parts: Vec<Part>,
    leaves: Vec<u32>,
}

pub(crate) struct Nearby<'a> {
    pub scope: Scope<'a>,
    pub frame: Frame,
    /// The moving bodies in and below the region.
    pub movers: SmallVec<[RigidBodyHandle; 8]>,
    /// Whether a soft collider was passed over.
    pub saw_soft: bool,
    sight: Sight,
    parts: &'a mut Vec<Part>,
    leaves: &'a mut Vec<u32>,
    /// Every part that reaches into this box is in `parts`.
    region: Aabb,
    /// The first region, which later ones keep.
    home: Aabb,
}

impl<'a> Nearby<'a> {
    #[inline]
    pub fn new(
        scope: Scope<'a>,
        sight: Sight,
        frame: Frame,
        memory: &'a mut Parts,
        region: Aabb,
    ) -> Self {
        let (Parts { parts, leaves }, movers) = (memory, SmallVec::new());
        let mut nearby = Self {
            scope,
            frame,
            movers,
            saw_soft: false,
            sight,
            parts,
            leaves,
            region,
            home: region,
        };
        nearby.gather();
        nearby.sight.below = 0.0;
        nearby
    }

    /// Whether a contact counts. A one-way collider holds only what is on top of it.
    #[inline]
    fn holds(&self, contact: &Contact) -> bool {
        !contact.source.one_way
            || (contact.normal.y >= self.sight.one_way_normal && !self.is_through(contact))
    }

    /// Whether the capsule is too deep in a one-way collider to be held, even if that has just risen
    /// into it.
    fn is_through(&self, contact: &Contact) -> bool {
        let velocity = self
            .scope
            .velocity_at(contact.source.collider, self.frame.point_to_world(contact.point));
        let risen = self.frame.to_frame(velocity).dot(contact.normal).max(0.0) * self.scope.dt;
        contact.gap < -self.sight.one_way_depth - risen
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
            self.region = grown(bounds, self.sight.room);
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
