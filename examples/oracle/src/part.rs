//! A capsule against one convex part of a collider.

use crate::convert::{Frame, to_local};
use crate::search::{TOUCH, nearest_along};
use crate::solid::Solid;
use crate::triangle::{Triangle, segment_offset};
use crate::{Capsule, V};
use rapier3d::geometry::ColliderHandle;

/// How a capsule stands to one convex part of a collider.
///
/// A part is a core (a ball's centre, a round cuboid's inner box) grown by a rounding radius, which
/// is zero for sharp shapes. Depth inside the core is not measured.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// The distance between the surfaces, negative when they overlap. When the capsule's axis meets
    /// the core, it is minus the sum of the capsule's radius and the rounding radius.
    pub gap: f64,
    /// The part's surface point nearest to the axis, or a point where the axis meets the core.
    pub point: V,
    /// Unit, from the part towards the capsule. Zero when the axis meets the core.
    pub normal: V,
    /// The collider that the part belongs to.
    pub collider: ColliderHandle,
}

/// A convex set in world space.
pub(crate) enum Core {
    Segment(V, V),
    Triangle(Triangle),
    Solid(Frame, Solid),
}

impl Core {
    fn offset(&self, point: V) -> V {
        match self {
            Self::Segment(a, b) => segment_offset(*a, *b, point),
            Self::Triangle(triangle) => triangle.offset(point),
            Self::Solid(frame, solid) => frame.rotation * solid.offset(to_local(frame, point)),
        }
    }
}

/// All points within `rounding` of a core.
pub(crate) struct Part {
    pub core: Core,
    pub rounding: f64,
    pub collider: ColliderHandle,
}

impl Part {
    pub fn nearest(&self, capsule: Capsule) -> Nearest {
        let (on_axis, offset) = self.nearest_on_axis(capsule);
        let normal = offset.try_normalize(TOUCH).unwrap_or_default();
        Nearest {
            gap: self.gap(capsule, offset),
            point: on_axis - offset + normal * self.rounding,
            normal,
            collider: self.collider,
        }
    }

    /// The fraction of the translation at which the gap is least, and that gap.
    pub fn least_gap_along(&self, capsule: Capsule, by: V) -> (f64, f64) {
        // The shifts that make the axis meet the core form a convex set too, and the offset to the
        // axis is the offset from that set.
        let (at, offset) = nearest_along(by, |t| self.nearest_on_axis(capsule.shifted(by * t)).1);
        (at, self.gap(capsule, offset))
    }

    pub fn first_hit(&self, capsule: Capsule, by: V, clearance: f64) -> Option<f64> {
        let (mut hit, least) = self.least_gap_along(capsule, by);
        if least > clearance {
            return None;
        }
        let hits = |t: f64| self.nearest(capsule.shifted(by * t)).gap <= clearance;
        if hits(0.0) {
            return Some(0.0);
        }
        // Being convex, the gap only falls until it is least, so it crosses the clearance once.
        let mut clear = 0.0;
        while hit - clear > 1e-12 {
            let middle = 0.5 * (clear + hit);
            if hits(middle) {
                hit = middle;
            } else {
                clear = middle;
            }
        }
        Some(hit)
    }

    /// The axis point nearest to the core, and the offset from the core to it.
    fn nearest_on_axis(&self, capsule: Capsule) -> (V, V) {
        let axis = capsule.b - capsule.a;
        let (at, offset) = nearest_along(axis, |t| self.core.offset(capsule.a + axis * t));
        (capsule.a + axis * at, offset)
    }

    fn gap(&self, capsule: Capsule, offset: V) -> f64 {
        let distance = if offset.norm() <= TOUCH { 0.0 } else { offset.norm() };
        distance - (capsule.radius + self.rounding)
    }
}
