//! Offsets from segments and triangles to a point.
//!
//! An *offset* is the vector from a shape's nearest point to the given point. It is worked out
//! directly, not as a difference of two positions, so its direction stays good far from the origin.

use crate::V;

/// Below this ratio of width to length, rounding spoils a triangle's normal by more than is lost
/// by taking it as its three edges.
const SLIVER: f64 = 1e-8;

pub(crate) fn segment_offset(a: V, b: V, point: V) -> V {
    let (edge, from_a) = (b - a, point - a);
    let along = from_a.dot(&edge);
    if along <= 0.0 {
        from_a
    } else if along >= edge.norm_squared() {
        point - b
    } else {
        from_a - edge * (along / edge.norm_squared())
    }
}

pub(crate) fn shorter(a: V, b: V) -> V {
    if a.norm_squared() <= b.norm_squared() { a } else { b }
}

/// A two-sided triangle, which may be degenerate.
pub(crate) struct Triangle {
    pub corners: [V; 3],
    /// Unit, or `None` for a sliver.
    normal: Option<V>,
}

impl Triangle {
    pub fn new(corners: [V; 3]) -> Self {
        let [a, b, c] = corners;
        let longest = (b - a).norm().max((c - b).norm()).max((a - c).norm());
        let normal = (b - a).cross(&(c - a)).try_normalize(SLIVER * longest * longest);
        Self { corners, normal }
    }

    pub fn offset(&self, point: V) -> V {
        let [a, b, c] = self.corners;
        if let Some(normal) = self.normal {
            let inside = |from: V, to: V| (to - from).cross(&(point - from)).dot(&normal) >= 0.0;
            if inside(a, b) && inside(b, c) && inside(c, a) {
                return normal * (point - a).dot(&normal);
            }
        }
        let edge = |from, to| segment_offset(from, to, point);
        shorter(edge(a, b), shorter(edge(b, c), edge(c, a)))
    }
}
