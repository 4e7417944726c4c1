//! The convex hull of a few points, by trying every three of them.
//!
//! Parry's own faces will not do: it merges those that are nearly coplanar.

use crate::V;
use crate::triangle::{Triangle, shorter};

/// How far a point may be above a face's plane, as a share of the hull's size. Generous, because a
/// spare face does no harm: it lies within the hull.
const SLACK: f64 = 1e-11;
/// How near a plane a point must be to count as in it. Strict, because this drops faces.
const COPLANAR: f64 = 1e-15;

pub(crate) struct Hull {
    faces: Vec<Face>,
    slack: f64,
    /// All points lie in one plane, so being under every face does not mean being inside.
    flat: bool,
}

struct Face {
    triangle: Triangle,
    outward: V,
}

impl Face {
    fn height(&self, point: V) -> f64 {
        (point - self.triangle.corners[0]).dot(&self.outward)
    }
}

impl Hull {
    pub fn new(points: &[V]) -> Self {
        let size = points.iter().map(|p| (p - points[0]).norm()).fold(0.0, f64::max);
        let slack = SLACK * size;
        let mut faces = Vec::new();
        for (i, &a) in points.iter().enumerate() {
            for (j, &b) in points.iter().enumerate().skip(i + 1) {
                for &c in &points[j + 1..] {
                    let Some(normal) = (b - a).cross(&(c - a)).try_normalize(0.0) else {
                        continue;
                    };
                    for outward in [normal, -normal] {
                        if points.iter().all(|p| (p - a).dot(&outward) <= slack)
                            && in_fan(points, i, [b, c], normal, size)
                        {
                            faces.push(Face { triangle: Triangle::new([a, b, c]), outward });
                        }
                    }
                }
            }
        }
        assert!(!faces.is_empty(), "a convex hull needs three points that are not in line");
        let flat = faces.iter().any(|face| points.iter().all(|&p| face.height(p) >= -slack));
        Self { faces, slack, flat }
    }

    pub fn corners(&self) -> impl Iterator<Item = V> {
        self.faces.iter().flat_map(|face| face.triangle.corners)
    }

    pub fn offset(&self, point: V) -> V {
        if !self.flat && self.faces.iter().all(|face| face.height(point) <= 0.0) {
            return V::zeros();
        }
        // The nearest point is always on a face that is turned towards the point.
        self.faces
            .iter()
            .filter(|face| face.height(point) >= -2.0 * self.slack)
            .map(|face| face.triangle.offset(point))
            .reduce(shorter)
            .expect("a point outside a hull sees one of its faces")
    }
}

/// Whether a triangle joins its face's first point to an edge of that face's outline. Those cover
/// the face, and the rest would be thousands of triangles for the cap of a prism.
fn in_fan(points: &[V], apex: usize, [b, c]: [V; 2], normal: V, size: f64) -> bool {
    let coplanar = |p: &V| (p - points[apex]).dot(&normal).abs() <= COPLANAR * size;
    let away = (c - b).cross(&normal).normalize();
    let beyond = |p: &V| (p - b).dot(&away) > SLACK * size;
    !points[..apex].iter().any(coplanar) && !points.iter().any(|p| coplanar(p) && beyond(p))
}
