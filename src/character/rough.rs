//! A vector in four bytes.

use rapier3d::math::{Real, Vector};
use std::num::NonZeroU8;

/// Three signed bytes that share a power of two. That is never zero, so an option of this is no larger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rough {
    parts: [i8; 3],
    /// As an `f32` stores it.
    exponent: NonZeroU8,
}

impl Rough {
    /// The most that is lost, as a share of the length.
    pub const ERROR: Real = 1.0 / 64.0;
    /// The bits of an `f32` below its exponent.
    const FRACTION: u32 = f32::MANTISSA_DIGITS - 1;

    pub fn of(vector: Vector) -> Self {
        #[allow(clippy::unnecessary_cast, reason = "it is none in double precision")]
        let unit = (vector.abs().max_element() * Self::ERROR) as f32;
        let blank = Self::from_bytes([0, 0, 0, (unit.to_bits() >> Self::FRACTION) as u8]);
        Self { parts: (vector / blank.unit()).round().to_array().map(|it| it as i8), ..blank }
    }

    pub fn vector(self) -> Vector {
        Vector::from(self.parts.map(Real::from)) * self.unit()
    }

    fn unit(self) -> Real {
        Real::from(f32::from_bits(u32::from(self.exponent.get()) << Self::FRACTION))
    }

    /// An exponent of zero is taken for one.
    pub fn from_bytes([x, y, z, exponent]: [u8; 4]) -> Self {
        let exponent = NonZeroU8::new(exponent).unwrap_or(NonZeroU8::MIN);
        Self { parts: [x, y, z].map(|it| it as i8), exponent }
    }

    pub fn to_bytes(self) -> [u8; 4] {
        let [x, y, z] = self.parts.map(|it| it as u8);
        [x, y, z, self.exponent.get()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_a_vector_of_any_size_to_within_its_error() {
        for i in 0..2000u16 {
            let (angle, size) = (Real::from(i), Real::powf(1.02, Real::from(i) - 1000.0));
            let vector = Vector::new(angle.sin(), (2.3 * angle).cos(), -0.7) * size;
            let rough = Rough::of(vector);
            assert!(rough.vector().distance(vector) <= Rough::ERROR * vector.length(), "{vector}");
            assert_eq!(Rough::from_bytes(rough.to_bytes()), rough);
        }
        assert_eq!(Rough::of(Vector::ZERO).vector(), Vector::ZERO);
    }
}
