//! A box along the axes, in two registers.

use crate::math::Wide;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;

/// Each corner is a [`row`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub mins: Wide,
    pub maxs: Wide,
}

/// With Y twice, each half is one load from the vector.
#[inline(always)]
pub(super) fn row(v: Vector) -> Wide {
    Wide::from([v.x, v.y, v.y, v.z])
}

#[inline(always)]
fn vector(row: Wide) -> Vector {
    let [x, y, _, z] = row.to_array();
    Vector::new(x, y, z)
}

/// Of the part of a row that is above zero.
#[inline(always)]
pub(super) fn length_squared(row: Wide) -> Real {
    let row = row.fast_max(Wide::ZERO);
    vector(row * row).element_sum()
}

impl Bounds {
    #[inline(always)]
    pub fn new(mins: Vector, maxs: Vector) -> Self {
        Self { mins: row(mins), maxs: row(maxs) }
    }

    #[inline(always)]
    pub fn between(a: Vector, b: Vector) -> Self {
        let (a, b) = (row(a), row(b));
        Self { mins: a.fast_min(b), maxs: a.fast_max(b) }
    }

    #[inline(always)]
    pub fn aabb(self) -> Aabb {
        Aabb::new(vector(self.mins), vector(self.maxs))
    }

    #[inline(always)]
    pub fn grown(self, by: Real) -> Self {
        Self { mins: self.mins - Wide::splat(by), maxs: self.maxs + Wide::splat(by) }
    }

    #[inline(always)]
    pub fn moved(self, by: Vector) -> Self {
        Self { mins: self.mins + row(by), maxs: self.maxs + row(by) }
    }

    #[inline(always)]
    pub fn merged(self, other: Self) -> Self {
        Self { mins: self.mins.fast_min(other.mins), maxs: self.maxs.fast_max(other.maxs) }
    }

    /// Around all of its places as it moves by `delta`.
    #[inline(always)]
    pub fn swept(self, delta: Vector) -> Self {
        let way = Self::between(delta, Vector::ZERO);
        Self { mins: self.mins + way.mins, maxs: self.maxs + way.maxs }
    }

    #[inline(always)]
    pub fn is_apart_from(self, other: Self) -> bool {
        (other.mins.simd_gt(self.maxs) | other.maxs.simd_lt(self.mins)).any()
    }
}

impl From<Aabb> for Bounds {
    #[inline(always)]
    fn from(aabb: Aabb) -> Self {
        Self::new(aabb.mins, aabb.maxs)
    }
}
