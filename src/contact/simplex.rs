//! The point of a simplex nearest to the origin, for GJK.
//!
//! In double precision: in single, the normal of a long face is off by enough to slow a character
//! that walks along it.

use rapier3d::glamx::DVec3;
use rapier3d::math::{Real, Vector};

#[inline]
pub(super) fn widen(v: Vector) -> DVec3 {
    DVec3::from_array(v.to_array().map(Into::into))
}

#[inline]
pub(super) fn narrow(v: DVec3) -> Vector {
    Vector::new(v.x as Real, v.y as Real, v.z as Real)
}

/// From a point of the shape to an end of the axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Vertex {
    pub offset: DVec3,
    /// The height of that end above the base.
    pub height: f64,
}

impl Vertex {
    #[inline]
    fn lerp(self, other: Self, t: f64) -> Self {
        Self {
            offset: self.offset + (other.offset - self.offset) * t,
            height: self.height + (other.height - self.height) * t,
        }
    }
}

/// Up to three vertices, and the mix of them that is nearest to the origin.
#[derive(Clone, Copy)]
pub(super) struct Simplex {
    vertices: [Vertex; 3],
    len: usize,
    pub nearest: Vertex,
}

impl Simplex {
    #[inline]
    pub fn point(a: Vertex) -> Self {
        Self { vertices: [a; 3], len: 1, nearest: a }
    }

    /// Three points of the shape against one end of the axis.
    pub fn is_face(&self) -> bool {
        let [a, b, c] = self.vertices;
        self.len == 3 && a.height == b.height && b.height == c.height
    }

    #[inline]
    pub fn distance_squared(&self) -> f64 {
        self.nearest.offset.length_squared()
    }

    /// With one more vertex, less those no longer needed. None if it encloses the origin.
    #[inline]
    pub fn with(&self, new: Vertex) -> Option<Self> {
        let [a, b, c] = self.vertices;
        match self.len {
            1 => Some(Self::segment(new, a)),
            2 => Some(Self::triangle(new, a, b)),
            _ => [(a, b, c), (b, c, a), (c, a, b)]
                .into_iter()
                .filter(|(a, b, opposite)| {
                    let normal = (a.offset - new.offset).cross(b.offset - new.offset);
                    normal.dot(new.offset) * normal.dot(opposite.offset - new.offset) >= 0.0
                })
                .map(|(a, b, _)| Self::triangle(new, a, b))
                .reduce(Self::nearer),
        }
    }

    #[inline]
    fn nearer(self, other: Self) -> Self {
        if other.distance_squared() < self.distance_squared() { other } else { self }
    }

    #[inline]
    fn segment(a: Vertex, b: Vertex) -> Self {
        let edge = b.offset - a.offset;
        let (along, squared) = (-a.offset.dot(edge), edge.length_squared());
        if along <= 0.0 {
            Self::point(a)
        } else if along >= squared {
            Self::point(b)
        } else {
            Self { vertices: [a, b, b], len: 2, nearest: a.lerp(b, along / squared) }
        }
    }

    /// `a` is the new vertex, which the answer must use if it is to be any nearer.
    #[inline]
    fn triangle(a: Vertex, b: Vertex, c: Vertex) -> Self {
        let (ab, ac) = (b.offset - a.offset, c.offset - a.offset);
        let normal = ab.cross(ac);
        let squared = normal.length_squared();
        let (u, v) = (ac.cross(a.offset).dot(normal), a.offset.cross(ab).dot(normal));
        if !(u > 0.0 && v > 0.0 && u + v < squared) {
            return Self::segment(a, b).nearer(Self::segment(a, c));
        }
        let nearest = Vertex {
            offset: normal * (a.offset.dot(normal) / squared),
            height: a.height + ((b.height - a.height) * u + (c.height - a.height) * v) / squared,
        };
        Self { vertices: [a, b, c], len: 3, nearest }
    }
}
