//! One query of the world, flattened to convex parts; contacts and sweeps over them.
//!
//! Parts are kept in a frame with the character near the origin and up along Y. A question that
//! reaches outside the gathered region gathers again, so a guess about the reach of a move only
//! ever costs time.

mod bounds;
mod contacts;
mod drift;
mod fingerprint;
mod flatten;
mod frame;
mod gather;
mod heightfield;
mod held;
mod lone;
mod looks;
mod one_way;
mod order;
mod own;
mod pins;
mod queries;
mod region;
mod scope;
mod scouted;
mod snapshot;
mod stirring;
mod sweep;
mod triangles;

pub(crate) use bounds::Bounds;
pub(crate) use contacts::Contact;
pub(crate) use drift::Drift;
pub(crate) use fingerprint::{Fingerprint, Purpose};
pub(crate) use frame::Frame;
pub(crate) use held::{HeldBack, Setback, Turn};
pub(crate) use lone::InReach;
pub(crate) use order::Leaf;
pub(crate) use own::{Joints, Own};
pub(crate) use queries::Queries;
pub(crate) use region::Region;
pub(crate) use scope::{Among, Layer, Mobility, Scope, Source};
pub(crate) use scouted::Scouted;
pub(crate) use snapshot::{Snapshot, Wanted};
pub(crate) use stirring::Stirring;
pub(crate) use sweep::{Guard, Hit, Sweep};

use crate::contact::{Capsule, Indexes, Proximity, Solid};
use crate::planes::Plane;
use crate::tolerances::{CULLING, SOLID_COST};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::SubShapeId;
use smallvec::SmallVec;
use std::cell::Cell;
use triangles::Triangles;

/// What a query looks for, and how.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub layer: Layer,
    pub among: Among,
    /// A gather stops at this [cost](Nearby::cost), and is then [partial](Nearby::partial).
    pub limit: usize,
    /// How much more than is asked for a later region takes in.
    pub room: Real,
    /// How far past the region to look for moving bodies, until it is [complete](Nearby::complete).
    pub beyond: Real,
    /// An error in length too small to correct.
    pub slop: Real,
    /// The least upward part of a normal at which a one-way collider holds.
    pub one_way_normal: Real,
    /// How deep the capsule may be in a one-way collider at rest, and still be held.
    pub one_way_depth: Real,
}

#[derive(Clone, Debug)]
struct Part {
    solid: Solid,
    rounding: Real,
    bounds: Bounds,
    source: Source,
    /// A plane that it lies behind, from the last question about it. It rules the part out of the
    /// next one at a fraction of the cost.
    behind: Cell<Plane>,
}

impl Part {
    /// Exact up to a gap of `margin`.
    #[inline]
    fn proximity(&self, capsule: &Capsule, margin: Real) -> Proximity {
        let near = self.solid.proximity(self.rounding, capsule, margin);
        if self.solid.is_convex() {
            self.behind.set(Plane::through(near.point, near.normal));
        }
        near
    }

    /// Whether it may reach into `region`, which is around the capsule as it moves by `delta`.
    #[inline(always)]
    fn may_reach(&self, region: &Region, capsule: &Capsule, delta: Vector) -> bool {
        let behind = self.behind.get();
        let nearest = -behind.depth(capsule.base)
            + (behind.normal.y * capsule.length).min(0.0)
            + behind.normal.dot(delta).min(0.0);
        nearest <= region.reach * (1.0 + CULLING) && region.meets_bounds(self.bounds)
    }
}

/// The list of parts, kept between moves for its memory, and for the indexes of large hulls.
#[derive(Default)]
pub(crate) struct Parts {
    parts: Vec<Part>,
    /// The triangles of meshes and heightfields, which are not among `parts`.
    triangles: Triangles,
    leaves: Vec<Leaf>,
    /// The triangles of one mesh, between the search for them and the fetching of their corners.
    found: Vec<SubShapeId>,
    hulls: Indexes,
}

pub(crate) struct Nearby<'a> {
    pub scope: &'a Scope<'a>,
    pub frame: Frame,
    /// The moving bodies in and around the region.
    pub movers: SmallVec<[RigidBodyHandle; 8]>,
    /// Whether a soft collider was passed over.
    pub saw_soft: bool,
    /// The gather stopped at its limit. What is found is there, but there may be more.
    pub partial: bool,
    search: Search,
    memory: &'a mut Parts,
    /// Every part that reaches into it has been gathered.
    region: Region,
    /// The capsule that most questions are about.
    focus: Capsule,
}

impl<'a> Nearby<'a> {
    /// It has nothing until it is told to [gather](Self::gather), which spares a large copy.
    #[inline]
    pub fn new(
        scope: &'a Scope<'a>,
        search: Search,
        frame: Frame,
        memory: &'a mut Parts,
        focus: Capsule,
        region: Region,
    ) -> Self {
        let (movers, saw_soft, partial) = (SmallVec::new(), false, false);
        Self { scope, frame, movers, saw_soft, partial, search, memory, region, focus }
    }

    /// Lifts the limit, and gathers what it left out.
    #[inline]
    pub fn complete(&mut self) {
        self.search.limit = usize::MAX;
        if self.partial {
            self.gather_again();
        }
        self.search.beyond = 0.0;
    }

    /// The work of the gather, or of one question about all of it, in triangles.
    pub fn cost(&self) -> usize {
        let Parts { parts, triangles, leaves, .. } = &*self.memory;
        (parts.len() + 1) * SOLID_COST + triangles.facets.len() + leaves.len()
    }

    /// Whether it has gathered all of `region`, and found nothing.
    #[inline]
    pub fn is_empty(&self, region: &Region) -> bool {
        let Parts { parts, triangles, .. } = &*self.memory;
        parts.is_empty() && triangles.facets.is_empty() && self.region.covers(region)
    }

    /// Starts over with another frame, which keeps coordinates small on a long move.
    pub fn recentre(&mut self, frame: Frame, focus: Capsule, region: Region) {
        (self.frame, self.focus, self.region) = (frame, focus, region);
        self.gather_again();
    }

    /// Returns whether it had to gather again.
    #[inline(always)]
    fn cover(&mut self, region: &Region) -> bool {
        let covered = self.region.covers(region);
        if !covered {
            self.extend(*region);
        }
        !covered
    }

    #[inline(never)]
    fn extend(&mut self, region: Region) {
        self.region = self.region.extended(&region, self.search.room);
        self.gather_again();
    }
}

impl Drop for Nearby<'_> {
    /// Parts hold shared shapes, which must not outlive the move.
    fn drop(&mut self) {
        self.memory.parts.clear();
    }
}
