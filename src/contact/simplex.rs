//! The point of a simplex nearest to the origin, for GJK.
//!
//! In double precision: in single, the normal of a long face is off by enough to slow a character
//! that walks along it.

use rapier3d::glamx::DVec3;
use rapier3d::math::{Real, Vector};

#[inline]
pub(super) fn widen(v: Vector) -> DVec3 {
    let wide = |value: Real| -> f64 { Into::into(value) };
    DVec3::new(wide(v.x), wide(v.y), wide(v.z))
}

#[inline]
pub(super) fn narrow(v: DVec3) -> Vector {
    Vector::new(v.x as Real, v.y as Real, v.z as Real)
}

/// A point of the shape, paired with an end of the axis.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    pub point: Vector,
    pub top: bool,
}

/// The pairs that the last question about a shape ended with. The next is mostly answered by the
/// same ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Warmth {
    pairs: [Pair; 3],
    len: u8,
}

/// Up to four ways from the shape to the axis, and the mix of them that is shortest.
pub(super) struct Simplex {
    pairs: [Pair; 4],
    offsets: [DVec3; 4],
    len: usize,
    best: Mix,
}

/// A point within up to three of the vertices.
#[derive(Clone, Copy)]
struct Mix {
    offset: DVec3,
    squared: f64,
    /// The share of it that belongs to the top of the axis.
    top: f64,
    /// One bit for each vertex used.
    used: u8,
}

impl Simplex {
    /// `offset` gives the way from a pair's point to its end of the axis.
    #[inline]
    pub fn new(
        warmth: &Warmth,
        first: impl FnOnce() -> Pair,
        offset: impl Fn(Pair) -> DVec3,
    ) -> Self {
        let [a, b, c] = if warmth.len == 0 { [first(); 3] } else { warmth.pairs };
        let best = Mix { offset: DVec3::ZERO, squared: f64::INFINITY, top: 0.0, used: 0 };
        let mut simplex = Self {
            pairs: [a, b, c, c],
            offsets: [offset(a), offset(b), offset(c), DVec3::ZERO],
            len: warmth.len.max(1).into(),
            best,
        };
        match simplex.len {
            1 => simplex.try_segment(0, 0),
            2 => simplex.try_segment(0, 1),
            _ => {
                if !simplex.try_triangle(0, 1, 2) {
                    simplex.try_segment(1, 2);
                }
            }
        }
        simplex.drop_unused();
        simplex
    }

    #[inline]
    pub fn warmth(&self) -> Warmth {
        let [a, b, c, _] = self.pairs;
        Warmth { pairs: [a, b, c], len: self.len as u8 }
    }

    /// The shortest way so far, its squared length, and how far up the axis it ends, from 0 to 1.
    #[inline]
    pub fn nearest(&self) -> (DVec3, f64, f64) {
        (self.best.offset, self.best.squared, self.best.top)
    }

    /// Three points of the shape against one end of the axis.
    pub fn is_face(&self) -> bool {
        let [a, b, c, _] = self.pairs;
        self.len == 3 && a.top == b.top && b.top == c.top
    }

    /// Adds a vertex, and drops those no longer needed. Returns false if the origin is enclosed.
    #[inline]
    pub fn add(&mut self, pair: Pair, offset: DVec3) -> bool {
        let new = self.len;
        (self.pairs[new], self.offsets[new]) = (pair, offset);
        match new {
            1 => self.try_segment(1, 0),
            2 => _ = self.try_triangle(2, 0, 1),
            _ => {
                let mut outside = false;
                for (a, b, opposite) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                    let normal = (self.offsets[a] - offset).cross(self.offsets[b] - offset);
                    if normal.dot(offset) * normal.dot(self.offsets[opposite] - offset) >= 0.0 {
                        outside = true;
                        self.try_triangle(3, a, b);
                    }
                }
                if !outside {
                    return false;
                }
            }
        }
        self.drop_unused();
        true
    }

    #[inline]
    fn drop_unused(&mut self) {
        self.len = 0;
        for i in 0..4 {
            if self.best.used & (1 << i) != 0 {
                (self.pairs[self.len], self.offsets[self.len]) = (self.pairs[i], self.offsets[i]);
                self.len += 1;
            }
        }
        self.best.used = (1 << self.len) - 1;
    }

    #[inline]
    fn top(&self, i: usize) -> f64 {
        u8::from(self.pairs[i].top).into()
    }

    #[inline]
    fn offer(&mut self, offset: DVec3, top: f64, used: u8) {
        let squared = offset.length_squared();
        if squared < self.best.squared {
            self.best = Mix { offset, squared, top, used };
        }
    }

    #[inline]
    fn try_segment(&mut self, a: usize, b: usize) {
        let (start, edge) = (self.offsets[a], self.offsets[b] - self.offsets[a]);
        let (along, squared) = (-start.dot(edge), edge.length_squared());
        let (t, used) = if along <= 0.0 {
            (0.0, 1 << a)
        } else if along >= squared {
            (1.0, 1 << b)
        } else {
            (along / squared, 1 << a | 1 << b)
        };
        self.offer(start + edge * t, self.top(a) + (self.top(b) - self.top(a)) * t, used);
    }

    /// Tries the face or, if the origin is not over it, the two edges at `a`. When `a` is new, nothing
    /// else can be nearer. Returns whether it was the face.
    #[inline]
    fn try_triangle(&mut self, a: usize, b: usize, c: usize) -> bool {
        let corner = self.offsets[a];
        let (ab, ac) = (self.offsets[b] - corner, self.offsets[c] - corner);
        let normal = ab.cross(ac);
        let (squared, across) = (normal.length_squared(), corner.cross(normal));
        let (u, v) = (ac.dot(across), -ab.dot(across));
        let over = u > 0.0 && v > 0.0 && u + v < squared;
        if over {
            let top = self.top(a)
                + ((self.top(b) - self.top(a)) * u + (self.top(c) - self.top(a)) * v) / squared;
            self.offer(normal * (corner.dot(normal) / squared), top, 1 << a | 1 << b | 1 << c);
        } else {
            self.try_segment(a, b);
            self.try_segment(a, c);
        }
        over
    }
}
