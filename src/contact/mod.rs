//! An upright capsule against one convex part, in a frame where up is +Y.
//!
//! Each shape answers for the capsule's axis; radii are taken off afterwards.

mod buried;
mod cuboid;
mod curved;
mod half_space;
mod hull;
mod indexes;
mod segment;
mod simplex;
mod support;
mod triangle;
mod vectors;

pub(crate) use cuboid::Cuboid;
pub(crate) use curved::Curved;
pub(crate) use half_space::HalfSpace;
pub(crate) use hull::Hull;
pub(crate) use indexes::Indexes;
pub(crate) use segment::Segment;
pub(crate) use triangle::{Normals, Triangle};
pub(crate) use vectors::Vectors;

use crate::tolerances::{CORE, LEVEL};
use rapier3d::math::{Matrix, Pose, Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;

/// A vertical segment with a radius.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    /// The centre of the lower sphere.
    pub base: Vector,
    /// The distance between the two spheres' centres.
    pub length: Real,
    pub radius: Real,
}

impl Capsule {
    pub fn ball(base: Vector, radius: Real) -> Self {
        let length = 0.0;
        Self { base, length, radius }
    }

    /// The point of the axis at `height` above the base.
    #[inline]
    pub fn axis(&self, height: Real) -> Vector {
        Vector::new(self.base.x, self.base.y + height, self.base.z)
    }

    #[inline]
    pub fn at(&self, base: Vector) -> Self {
        Self { base, ..*self }
    }

    /// See [`CORE`].
    #[inline]
    fn core(&self) -> Real {
        self.radius * CORE
    }
}

/// Where a part comes nearest to the capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proximity {
    /// Negative in an overlap: moving that far along the normal ends it.
    pub gap: Real,
    /// Points at the capsule.
    pub normal: Vector,
    /// On the part.
    pub point: Vector,
    /// The normal is the surface's own, not that of an edge or a corner.
    pub on_face: bool,
}

impl Proximity {
    /// From the nearest point of the axis, and the direction and distance to it.
    #[inline]
    fn new(on_axis: Vector, normal: Vector, gap: Real, on_face: bool) -> Self {
        let point = on_axis - normal * gap;
        Self { gap, normal, point, on_face }
    }

    /// From the axis and a part's core to the capsule and the part.
    #[inline]
    pub fn with_radii(self, rounding: Real, capsule: &Capsule) -> Self {
        Self {
            gap: self.gap - rounding - capsule.radius,
            point: self.point + self.normal * rounding,
            on_face: self.on_face || rounding > 0.0,
            ..self
        }
    }

    /// Against a plane that lies `base_gap` behind the axis's base.
    #[inline]
    fn to_plane(capsule: &Capsule, normal: Vector, base_gap: Real) -> Self {
        // A wall that is upright but for rounding touches low, where a step is looked for.
        let height = if normal.y < -LEVEL { capsule.length } else { 0.0 };
        let gap = base_gap + normal.y * height;
        Self::new(capsule.axis(height), normal, gap, true)
    }
}

/// Where a shape stands in the capsule's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// Turns the shape's directions into the frame's.
    pub basis: Matrix,
    /// The frame's origin in the shape's space. Subtracting it first keeps precision far out.
    pub origin: Vector,
    /// Whether `basis` is anything but the identity.
    pub turned: bool,
}

impl Placement {
    /// The placement of a shape that has `pose` in this one's space.
    #[inline]
    pub fn child(&self, pose: &Pose) -> Self {
        let origin = self.origin - pose.translation;
        if pose.rotation.xyz() == Vector::ZERO {
            return Self { origin, ..*self };
        }
        let turn = Matrix::from_quat(pose.rotation);
        let basis = if self.turned { self.basis * turn } else { turn };
        Self { basis, origin: turn.transpose() * origin, turned: true }
    }

    #[inline]
    pub fn to_frame(self, point: Vector) -> Vector {
        if self.turned { self.basis * (point - self.origin) } else { point - self.origin }
    }

    #[inline]
    pub fn to_shape(self, point: Vector) -> Vector {
        self.basis.transpose() * point + self.origin
    }

    /// The frame's up, in the shape's space.
    #[inline]
    pub fn up(&self) -> Vector {
        self.basis.row(1)
    }

    #[inline(always)]
    pub fn bounds_to_frame(&self, bounds: &Aabb) -> Aabb {
        if !self.turned {
            return Aabb::new(bounds.mins - self.origin, bounds.maxs - self.origin);
        }
        let half = self.basis.abs() * bounds.half_extents();
        Aabb::from_half_extents(self.to_frame(bounds.center()), half)
    }

    pub fn bounds_to_shape(&self, bounds: &Aabb) -> Aabb {
        let half = self.basis.abs().transpose() * bounds.half_extents();
        Aabb::from_half_extents(self.to_shape(bounds.center()), half)
    }
}

/// One piece of a collider.
#[derive(Clone, Debug)]
pub(crate) enum Solid {
    Triangle(Triangle),
    Cuboid(Cuboid),
    Segment(Segment),
    HalfSpace(HalfSpace),
    Hull(Hull),
    Curved(Curved),
}

impl Solid {
    /// Against this solid grown by `rounding`.
    /// Where the gap is over `margin`, the answer may be only a plane that proves it.
    pub fn proximity(&self, rounding: Real, capsule: &Capsule, margin: Real) -> Proximity {
        let to_axis = match self {
            Self::Triangle(triangle) => triangle.proximity(capsule),
            Self::Cuboid(cuboid) => cuboid.proximity(capsule),
            Self::Segment(segment) => segment.proximity(capsule),
            Self::HalfSpace(half_space) => half_space.proximity(capsule),
            Self::Hull(hull) => hull.proximity(capsule, margin + rounding + capsule.radius),
            Self::Curved(curved) => curved.proximity(capsule),
        };
        to_axis.with_radii(rounding, capsule)
    }

    /// What [`proximity`](Self::proximity) would give after a sweep, with no effect on later answers. A
    /// hull's answers build on each other, so it gives none if it `is_swept`.
    #[inline]
    pub fn peek(
        &self,
        rounding: Real,
        capsule: &Capsule,
        margin: Real,
        is_swept: impl FnOnce() -> bool,
    ) -> Option<Proximity> {
        let ask = || self.proximity(rounding, capsule, margin);
        match self {
            Self::Hull(hull) => (!is_swept()).then(|| hull.without_trace(ask)),
            _ => self.is_convex().then(ask),
        }
    }

    /// Only a custom shape can be concave.
    #[inline]
    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Curved(curved) if !curved.shape.is_convex())
    }
}
