//! The shape that every query is about.

use crate::V;

/// All points within `radius` of the segment from `a` to `b`, its axis.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    /// One end of the axis: the lower one of a standing capsule.
    pub a: V,
    /// The other end of the axis. It may equal `a`.
    pub b: V,
    /// The distance from the axis to the surface. It may be zero.
    pub radius: f64,
}

impl Capsule {
    /// A capsule whose lowest point is `feet` and whose whole length along `up` is `height`.
    ///
    /// A height under twice the radius gives a ball resting on `feet`.
    pub fn standing(feet: V, up: V, height: f64, radius: f64) -> Self {
        // A direction widened from `f32` is only unit to seven digits.
        let up = up.normalize();
        let a = feet + up * radius;
        let b = a + up * (height - 2.0 * radius).max(0.0);
        Self { a, b, radius }
    }

    /// The same capsule, translated.
    pub fn shifted(self, by: V) -> Self {
        Self { a: self.a + by, b: self.b + by, ..self }
    }
}
