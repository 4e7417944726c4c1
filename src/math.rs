//! Small helpers on rapier's maths types.
//!
//! Trigonometry goes through simba, which rapier's `enhanced-determinism` feature routes to `libm`.

use rapier3d::math::{ComplexField, Real, RealField, Rotation, Vector};

pub(crate) const PI: Real = std::f64::consts::PI as Real;

/// Four of `Real`, whichever float that is.
pub(crate) type Wide = <Real as Widened>::Four;

pub(crate) trait Widened {
    type Four;
}

impl Widened for f32 {
    type Four = wide::f32x4;
}

impl Widened for f64 {
    type Four = wide::f64x4;
}

#[inline]
pub(crate) fn sin_cos(angle: Real) -> (Real, Real) {
    ComplexField::sin_cos(angle)
}

pub(crate) fn atan2(y: Real, x: Real) -> Real {
    RealField::atan2(y, x)
}

/// The same angle within ±π.
pub(crate) fn wrap(angle: Real) -> Real {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(2.0 * PI) - PI }
}

/// `v` without its Y.
#[inline]
pub(crate) fn level(v: Vector) -> Vector {
    Vector::new(v.x, 0.0, v.z)
}

/// How far off a position may be, just for being stored.
#[inline]
pub(crate) fn rounding(position: Vector) -> Real {
    position.abs().max_element() * Real::EPSILON
}

/// Held between 0 and 1. What is no number gives 0.
pub(crate) fn share_of(value: Real) -> Real {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Of the angle between two vectors; zero if either has no direction.
pub(crate) fn cosine(a: Vector, b: Vector) -> Real {
    a.normalize_or_zero().dot(b.normalize_or_zero())
}

/// `rotation * v`. An upright capsule mostly has no rotation, and then this costs next to nothing.
#[inline]
pub(crate) fn turned(rotation: Rotation, v: Vector) -> Vector {
    if rotation.xyz() == Vector::ZERO { v } else { rotation * v }
}

/// The shortest turn from one unit vector to another.
///
/// glam's own rounds turns under 0.03° to none, which would let a frame lag behind a slowly
/// changing up.
pub(crate) fn arc(from: Vector, to: Vector) -> Rotation {
    let halfway = from + to;
    let axis = from.cross(halfway);
    if halfway.length_squared() < 1e-10 {
        let axis = from.any_orthonormal_vector();
        return Rotation::from_xyzw(axis.x, axis.y, axis.z, 0.0);
    }
    Rotation::from_xyzw(axis.x, axis.y, axis.z, 0.5 * halfway.length_squared()).normalize()
}

/// `v` moved toward `goal` by at most `step`.
pub(crate) fn approach(v: Vector, goal: Vector, step: Real) -> Vector {
    let distance = v.distance(goal);
    if distance <= step { goal } else { v + (goal - v) * (step / distance) }
}

/// The share of a difference that is left after closing it at `rate` for `dt`.
pub(crate) fn decay(rate: Real, dt: Real) -> Real {
    ComplexField::exp(-rate * dt)
}

/// The mean of that share over `dt`.
pub(crate) fn mean_decay(rate: Real, dt: Real) -> Real {
    if rate * dt > 1e-3 { (1.0 - decay(rate, dt)) / (rate * dt) } else { 1.0 }
}

/// How far a spin turns about a unit axis, in radians.
#[inline]
pub(crate) fn turn_about(spin: Rotation, axis: Vector) -> Real {
    wrap(2.0 * atan2(spin.xyz().dot(axis), spin.w))
}
