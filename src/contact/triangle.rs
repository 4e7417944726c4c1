//! The axis against a two-sided triangle.

use super::segment::{Link, across};
use super::{Capsule, Proximity, Vectors};
use crate::math::Wide;
use crate::tolerances::{DEGENERATE, ON_FACE, SLIVER};
use rapier3d::math::{Real, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    corners: [Vector; 3],
    /// Zero for a triangle too thin to have a face.
    normal: Vector,
    /// The normal's side is known to be the outside, as on a heightfield.
    oriented: bool,
}

/// The normals of four triangles.
pub(crate) struct Normals {
    /// Zero for one that is too thin to have a face.
    pub normals: Vectors,
    /// A bit for each that is just what [`Triangle::new`] would find. A sliver's is coarser.
    pub are_exact: u32,
}

impl Normals {
    #[inline(always)]
    pub fn of([a, b, c]: [Vectors; 3]) -> Self {
        let (ab, ac) = (b - a, c - a);
        let (longest_squared, cross) = (ab.dot(ab).fast_max(ac.dot(ac)), ab.cross(ac));
        let area = cross.dot(cross).sqrt();
        let is_wider = |least: Real| area.simd_gt(longest_squared * Wide::splat(least));
        let part = |of: Wide| is_wider(DEGENERATE) & (of / area);
        let normals = Vectors { x: part(cross.x), y: part(cross.y), z: part(cross.z) };
        Self { normals, are_exact: is_wider(SLIVER).to_bitmask() }
    }
}

impl Triangle {
    /// For a normal that is known already.
    #[inline(always)]
    pub fn with_normal(corners: [Vector; 3], normal: Vector, oriented: bool) -> Self {
        Self { corners, normal, oriented }
    }

    /// `oriented` says that the corners run anticlockwise seen from the outside.
    #[inline(always)]
    pub fn new(corners: [Vector; 3], oriented: bool) -> Self {
        let [a, b, c] = corners;
        let (ab, ac) = (b - a, c - a);
        let longest_squared = ab.length_squared().max(ac.length_squared());
        let cross = ab.cross(ac);
        let area = cross.length();
        let normal = if area > longest_squared * SLIVER {
            cross / area
        } else if area > longest_squared * DEGENERATE {
            sliver_normal(corners)
        } else {
            Vector::ZERO
        };
        Self { corners, normal, oriented }
    }

    #[inline(always)]
    pub fn proximity(&self, capsule: &Capsule) -> Proximity {
        let [a, b, c] = self.corners;
        let (a, b, c) = (a - capsule.base, b - capsule.base, c - capsule.base);
        let starts = Vectors::new([a, b, c, c]);
        let edges = Vectors::new([b, c, a, a]) - starts;
        let normal = self.normal;

        // The point of the axis nearest to the triangle's plane.
        let base_gap = -normal.dot(a);
        let top_gap = base_gap + normal.y * capsule.length;
        let pierced = base_gap * top_gap < 0.0;
        let height = if pierced {
            -base_gap / normal.y
        } else if top_gap.abs() < base_gap.abs() {
            capsule.length
        } else {
            0.0
        };
        let nearest = Vectors::splat(Vector::new(0.0, height, 0.0));
        let inside = edges.cross(nearest - starts).dot(Vectors::splat(normal)).simd_ge(Wide::ZERO);
        if normal != Vector::ZERO && inside.all() {
            return self.face(capsule, base_gap, top_gap);
        }

        let (offsets, heights) = starts.links(edges, Wide::splat(capsule.length));
        let squares = offsets.dot(offsets).to_array();
        let nearer = |i: usize, j: usize| if squares[j] < squares[i] { j } else { i };
        let edge = nearer(nearer(0, 1), 2);
        let best = Link { offset: offsets.lane(edge), height: heights.to_array()[edge] };
        if squares[edge] <= capsule.core() * capsule.core() && normal != Vector::ZERO {
            return self.face(capsule, base_gap, top_gap);
        }
        let mut proximity = best.proximity(capsule, || across(if a == b { c - a } else { b - a }));
        // Beside an upright face, an edge is as near as the face is.
        proximity.on_face = normal != Vector::ZERO
            && proximity.normal.cross(normal).length_squared() < ON_FACE * ON_FACE;
        proximity
    }

    /// Whether the capsule keeps over `gap` from the triangle's whole plane as it moves by `delta`.
    #[inline]
    pub fn stays_clear(&self, capsule: &Capsule, delta: Vector, gap: Real) -> bool {
        let from_base = self.normal.dot(capsule.base - self.corners[0]);
        let normal = self.normal * from_base.signum();
        let nearer = (normal.y * capsule.length).min(0.0) + normal.dot(delta).min(0.0);
        from_base.abs() + nearer > capsule.radius + gap.max(0.0)
    }

    /// A triangle is a piece of a surface, so the way out of it is along its normal, never
    /// sideways into its neighbours.
    #[inline(always)]
    fn face(&self, capsule: &Capsule, base_gap: Real, top_gap: Real) -> Proximity {
        let (front, back) = (base_gap.min(top_gap), -base_gap.max(top_gap));
        let in_front = if front >= 0.0 || back >= 0.0 {
            front >= back
        } else {
            // Half sunk in a floor, come out on top.
            self.oriented || front + self.normal.y * capsule.radius >= back
        };
        let side = if in_front { 1.0 } else { -1.0 };
        Proximity::to_plane(capsule, self.normal * side, base_gap * side)
    }
}

/// In single precision a sliver's normal leans along its length, by centimetres at its far end.
#[cold]
fn sliver_normal(corners: [Vector; 3]) -> Vector {
    let [a, b, c] = corners.map(super::simplex::widen);
    super::simplex::narrow((b - a).cross(c - a).normalize_or_zero())
}
