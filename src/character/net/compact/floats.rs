//! Floats on the wire, exact to the bit.
//!
//! A guess only shortens a float, but both ends must make the same one. So guesses use arithmetic and square
//! roots alone, which every platform rounds alike.

use super::wire::{Coded, Wire};
use crate::error::Error;
use rapier3d::math::{Real, Rotation, Vector};

const WIDTH: u32 = 8 * size_of::<Real>() as u32;
const MANTISSA: u32 = Real::MANTISSA_DIGITS - 1;

/// A float starts with its sign and one of these, or with a higher class that stands for an exponent.
const ZERO: u64 = 0;
const ONE: u64 = 1;
const THOUSANDTHS: u64 = 2;
const ANY: u64 = 3;
const CLASS_BITS: u32 = 5;
const EXPONENTS: u64 = (1 << CLASS_BITS) - ANY - 1;
/// A float of class `ANY` may leave out this many zeros at its end.
const FEW: u32 = MANTISSA - 7;
const THOUSANDTHS_GROUP: u32 = 6;
/// More thousandths than this are no shorter than a mantissa.
const MOST_THOUSANDTHS: Real = 250_000.0;

/// The bits that say how many more a difference from a guess has. Their last value means no guess.
const LENGTH_BITS: u32 = WIDTH.ilog2();
const UNGUESSED: u64 = WIDTH as u64 - 1;

fn bits_of(value: Real) -> u64 {
    value.to_bits().into()
}

fn from_bits(bits: u64) -> Real {
    Real::from_bits(bits as _)
}

/// Unlike `==`, it tells the two zeros apart.
pub(super) fn is_same(a: Real, b: Real) -> bool {
    a.to_bits() == b.to_bits()
}

pub(super) fn is_same_vector(a: Vector, b: Vector) -> bool {
    a.to_array().map(Real::to_bits) == b.to_array().map(Real::to_bits)
}

pub(super) fn is_same_rotation(a: Rotation, b: Rotation) -> bool {
    a.to_array().map(Real::to_bits) == b.to_array().map(Real::to_bits)
}

/// The nearest value of those that are short for being whole thousandths.
pub(super) fn to_thousandths(value: Real) -> Real {
    let count = (value * 1000.0).round();
    if count.abs() <= MOST_THOUSANDTHS { count / 1000.0 } else { value }
}

impl Wire<'_> {
    /// Six bits for 0 and ±1, and 29 for an `f32` from 2⁻²⁰ up to 256.
    pub fn real(&mut self, value: Real) -> Coded<Real> {
        self.real_below(value, 256.0)
    }

    /// The same from 2⁻²⁷ up to 2, which takes in the cosine of a right angle.
    pub fn share(&mut self, value: Real) -> Coded<Real> {
        self.real_below(value, 2.0)
    }

    /// The classes that stand for exponents are those just below `limit`, which is a power of two.
    fn real_below(&mut self, value: Real, limit: Real) -> Coded<Real> {
        let least = (bits_of(limit) >> MANTISSA) - EXPONENTS;
        let (size, is_negative) = (value.abs(), self.flag(value.is_sign_negative())?);
        let count = (size * 1000.0).round();
        let exponent = (bits_of(size) >> MANTISSA).wrapping_sub(least);
        let class = match size {
            0.0 => ZERO,
            1.0 => ONE,
            _ if count <= MOST_THOUSANDTHS && count / 1000.0 == size => THOUSANDTHS,
            _ if exponent < EXPONENTS => ANY + 1 + exponent,
            _ => ANY,
        };
        let size = match self.bits(class, CLASS_BITS)? {
            ZERO => 0.0,
            ONE => 1.0,
            THOUSANDTHS => self.number(count as u64, THOUSANDTHS_GROUP, "number")? as Real / 1000.0,
            ANY => {
                // What is left of a difference has few digits.
                let dropped = u32::from(self.flag(bits_of(size).trailing_zeros() >= FEW)?) * FEW;
                from_bits(self.bits(bits_of(size) >> dropped, WIDTH - 1 - dropped)? << dropped)
            }
            class => {
                let exponent = class - ANY - 1 + least;
                from_bits(exponent << MANTISSA | self.bits(bits_of(size), MANTISSA)?)
            }
        };
        Ok(if is_negative { -size } else { size })
    }

    /// As the count of floats between it and `guess`, where that is shorter.
    pub fn near(&mut self, value: Real, guess: Real) -> Coded<Real> {
        // The bits of what is no number differ between platforms.
        let guess = bits_of(if guess.is_finite() { guess } else { 0.0 });
        let apart = bits_of(value).wrapping_sub(guess) as i64;
        let folded = ((apart << 1) ^ (apart >> 63)) as u64;
        let length = u64::from(u64::BITS - folded.leading_zeros());
        let folded = match self.bits(length.min(UNGUESSED), LENGTH_BITS)? {
            UNGUESSED => return self.real(value),
            0 => 0,
            length => 1 << (length - 1) | self.bits(folded, length as u32 - 1)?,
        };
        Ok(from_bits(guess.wrapping_add((folded >> 1) ^ (folded & 1).wrapping_neg())))
    }

    /// One bit for a zero with no sign.
    pub fn mostly_zero(&mut self, value: Real) -> Coded<Real> {
        self.unless(is_same(value, 0.0), 0.0, |wire| wire.real(value))
    }

    /// A time that is mostly one tick, at a whole number of ticks a second.
    pub fn time(&mut self, value: Real) -> Coded<Real> {
        let rate = (1.0 / value).round();
        match self.flag((1.0..=1000.0).contains(&rate) && 1.0 / rate == value)? {
            true => Ok(1.0 / self.number(rate as u64, 6, "time")? as Real),
            false => self.real(value),
        }
    }

    pub fn vector(&mut self, value: Vector) -> Coded<Vector> {
        Ok(Vector::new(self.real(value.x)?, self.real(value.y)?, self.real(value.z)?))
    }

    pub fn mostly_still(&mut self, value: Vector) -> Coded<Vector> {
        self.unless(is_same_vector(value, Vector::ZERO), Vector::ZERO, |wire| wire.vector(value))
    }

    /// Numbers whose squares add up to about 1. The greatest follows from the others.
    fn unit<const N: usize>(&mut self, value: [Real; N]) -> Coded<[Real; N]> {
        let greatest = (0..N).max_by(|a, b| value[*a].abs().total_cmp(&value[*b].abs()));
        let greatest = self.bits(greatest.unwrap_or(0) as u64, 2)? as usize;
        if greatest >= N {
            return Err(Error::Damaged { field: "direction" });
        }
        let (mut parts, mut left) = ([0.0; N], 1.0 as Real);
        for i in (0..N).filter(|i| *i != greatest) {
            parts[i] = self.real(value[i])?;
            left -= parts[i] * parts[i];
        }
        let is_negative = self.flag(value[greatest].is_sign_negative())?;
        parts[greatest] =
            self.near(value[greatest], if is_negative { -left.sqrt() } else { left.sqrt() })?;
        Ok(parts)
    }

    /// Of unit length. One bit if it is the `usual` one.
    pub fn direction(&mut self, value: Vector, usual: Vector) -> Coded<Vector> {
        let code = |wire: &mut Self| wire.unit(value.to_array()).map(Vector::from);
        self.unless(is_same_vector(value, usual), usual, code)
    }

    pub fn rotation(&mut self, value: Rotation) -> Coded<Rotation> {
        let code = |wire: &mut Self| wire.unit(value.to_array()).map(Rotation::from_array);
        self.unless(is_same_rotation(value, Rotation::IDENTITY), Rotation::IDENTITY, code)
    }
}
