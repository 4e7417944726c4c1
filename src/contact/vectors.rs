//! Arithmetic on four vectors at once: the edges of one triangle, or one edge each of four.

use crate::math::Wide;
use crate::tolerances::UPRIGHT_EDGE;
use rapier3d::math::Vector;
use std::ops::{Add, Mul, Neg, Sub};

/// Four vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vectors {
    pub x: Wide,
    pub y: Wide,
    pub z: Wide,
}

impl Vectors {
    #[inline(always)]
    pub fn splat(v: Vector) -> Self {
        Self { x: Wide::splat(v.x), y: Wide::splat(v.y), z: Wide::splat(v.z) }
    }

    #[inline(always)]
    pub fn new([a, b, c, d]: [Vector; 4]) -> Self {
        Self {
            x: Wide::from([a.x, b.x, c.x, d.x]),
            y: Wide::from([a.y, b.y, c.y, d.y]),
            z: Wide::from([a.z, b.z, c.z, d.z]),
        }
    }

    #[inline(always)]
    fn zip(self, other: Self, both: impl Fn(Wide, Wide) -> Wide) -> Self {
        Self { x: both(self.x, other.x), y: both(self.y, other.y), z: both(self.z, other.z) }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, Wide::fast_min)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, Wide::fast_max)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vector {
        Vector::new(self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane])
    }

    /// The offsets and heights of four [links](super::segment::Link), from segments that start here.
    #[inline(always)]
    pub fn links(self, edge: Self, length: Wide) -> (Self, Wide) {
        // With no NaN left, the least of two is the same on every platform.
        let clamp = |value: Wide, max: Wide| (value & value.simd_gt(Wide::ZERO)).fast_min(max);
        let level = edge.x * edge.x + edge.z * edge.z;
        let squared = level + edge.y * edge.y;
        let t = level.simd_gt(squared * Wide::splat(UPRIGHT_EDGE)).select(
            clamp(-(self.x * edge.x + self.z * edge.z) / level, Wide::ONE),
            edge.y.simd_lt(Wide::ZERO) & Wide::ONE,
        );
        let to_axis = Self { y: clamp(self.y + edge.y * t, length) - self.y, ..-self };
        let point = self + edge * clamp(to_axis.dot(edge) / squared, Wide::ONE);
        let height = clamp(point.y, length);
        (Self { y: height - point.y, ..-point }, height)
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Wide::add)
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Wide::sub)
    }
}

impl Mul<Wide> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: Wide) -> Self {
        Self { x: self.x * by, y: self.y * by, z: self.z * by }
    }
}

impl Neg for Vectors {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

#[test]
fn four_links_at_once_are_those_made_one_by_one() {
    use rapier3d::math::Real;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let mut point = || Vector::from_array([(); 3].map(|()| 4.0 * random.f64() as Real - 2.0));
        let (starts, length) = ([(); 4].map(|()| point()), point().x.max(0.0));
        let edges = [point(), point().with_y(0.0), point() * Vector::Y, Vector::ZERO];
        let (offsets, heights) =
            Vectors::new(starts).links(Vectors::new(edges), Wide::splat(length));
        for lane in 0..4 {
            let link = super::segment::Link::new(starts[lane], edges[lane], length);
            assert_eq!((offsets.lane(lane), heights.to_array()[lane]), (link.offset, link.height));
        }
    }
}
