//! The axis against a segment: the core of a ball or a capsule, or a triangle's edge.

use super::{Capsule, Proximity};
use crate::tolerances::UPRIGHT_EDGE;
use rapier3d::math::{Real, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub a: Vector,
    pub b: Vector,
}

/// The shortest way from a segment to the axis.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub offset: Vector,
    /// Where on the axis it ends.
    pub height: Real,
}

impl Link {
    /// From the segment that starts at `start`, relative to the axis's base, and runs along `edge`.
    #[inline]
    pub fn new(start: Vector, edge: Vector, length: Real) -> Self {
        // Seen from above, the axis is a point. An upright edge has no nearest place, so take its
        // lower end.
        let level_squared = edge.x * edge.x + edge.z * edge.z;
        let squared = level_squared + edge.y * edge.y;
        let t = if level_squared > squared * UPRIGHT_EDGE {
            clamp(-(start.x * edge.x + start.z * edge.z) / level_squared, 1.0)
        } else if edge.y < 0.0 {
            1.0
        } else {
            0.0
        };
        let height = clamp(start.y + edge.y * t, length);
        let to_axis = Vector::new(-start.x, height - start.y, -start.z);
        let t = clamp(to_axis.dot(edge) / squared, 1.0);
        let point = start + edge * t;
        let height = clamp(point.y, length);
        let offset = Vector::new(-point.x, height - point.y, -point.z);
        Self { offset, height }
    }

    /// `sideways` gives the way out when the axis runs through the segment.
    #[inline(always)]
    pub fn proximity(self, capsule: &Capsule, sideways: impl FnOnce() -> Vector) -> Proximity {
        let distance = self.offset.length();
        let on_axis = capsule.axis(self.height);
        if distance > capsule.core() {
            return Proximity::new(on_axis, self.offset / distance, distance, false);
        }
        let normal = sideways();
        Proximity::new(on_axis, normal, normal.dot(self.offset), false)
    }
}

/// Within `0..=max`, and zero for the NaN that a segment of no length gives.
#[inline]
fn clamp(value: Real, max: Real) -> Real {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < max { value } else { max }
}

/// A level direction square to `edge`.
pub(super) fn across(edge: Vector) -> Vector {
    Vector::Y.cross(edge).normalize_or(Vector::X)
}

impl Segment {
    pub(super) fn proximity(&self, capsule: &Capsule) -> Proximity {
        let edge = self.b - self.a;
        Link::new(self.a - capsule.base, edge, capsule.length).proximity(capsule, || across(edge))
    }
}
