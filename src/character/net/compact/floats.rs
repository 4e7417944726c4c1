//! Floats on the wire, exact to the bit.
//!
//! A guess only shortens a float, but both ends must make the same one. So guesses use arithmetic and square
//! roots alone, which every platform rounds alike.

use super::wire::{Coded, Wire};
use rapier3d::math::Real;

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

/// The count of floats from a guess has a length: in two bits if it is at most this, and else in `LENGTH_BITS`.
const CLOSE: u64 = 3;
const LENGTH_BITS: u32 = MANTISSA.ilog2();
const LONGEST: u64 = CLOSE + (1 << LENGTH_BITS);

/// A number that is to [scale](Scale) has one of these exponents. The last value of its bits means that it is not.
const SCALE_BITS: u32 = 3;
const SCALE_EXPONENTS: u64 = (1 << SCALE_BITS) - 1;

/// Two powers of two.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// A number is mostly from a 128th of this up to it.
    usual: Real,
    /// It is hardly ever more than this.
    limit: Real,
}

impl Scale {
    pub const PLACE: Self = Self { usual: 128.0, limit: 65536.0 };
    pub const SPEED: Self = Self { usual: 8.0, limit: 64.0 };
    pub const ANGLE: Self = Self { usual: 4.0, limit: 4.0 };
    pub const SMALL: Self = Self { usual: 1.0, limit: 2.0 };
}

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

/// The nearest value of those that are short for being whole thousandths.
pub(super) fn to_thousandths(value: Real) -> Real {
    let count = (value * 1000.0).round();
    if count.abs() <= MOST_THOUSANDTHS { count / 1000.0 } else { value }
}

/// The nearest of those that is no further from zero.
pub(super) fn down_to_thousandths(value: Real) -> Real {
    let nearest = to_thousandths(value);
    if nearest.abs() <= value.abs() {
        nearest
    } else {
        to_thousandths(nearest - Real::copysign(0.001, value))
    }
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

    /// 27 bits for an `f32` that is to scale, and else three more than [`real`](Self::real).
    pub fn about(&mut self, value: Real, scale: Scale) -> Coded<Real> {
        let least = (bits_of(scale.usual) >> MANTISSA) - SCALE_EXPONENTS;
        let exponent = (bits_of(value.abs()) >> MANTISSA).wrapping_sub(least);
        let is_round = value.abs() <= 1.0 && to_thousandths(value) == value;
        let exponent = if is_round { SCALE_EXPONENTS } else { exponent.min(SCALE_EXPONENTS) };
        match self.bits(exponent, SCALE_BITS)? {
            SCALE_EXPONENTS => self.real_below(value, scale.limit),
            exponent => {
                let is_negative = self.flag(value.is_sign_negative())?;
                let mantissa = self.bits(bits_of(value), MANTISSA)?;
                let size = from_bits((least + exponent) << MANTISSA | mantissa);
                Ok(if is_negative { -size } else { size })
            }
        }
    }

    /// The same, or one bit for a zero with no sign.
    pub fn zero_or_about(&mut self, value: Real, scale: Scale) -> Coded<Real> {
        self.unless(is_same(value, 0.0), 0.0, |wire| wire.about(value, scale))
    }

    /// As the count of floats between it and `guess`, where that is shorter.
    pub fn near(&mut self, value: Real, guess: Real, scale: Scale) -> Coded<Real> {
        // The bits of what is no number differ between platforms.
        let guess = bits_of(if guess.is_finite() { guess } else { 0.0 });
        let apart = bits_of(value).wrapping_sub(guess) as i64;
        let folded = ((apart << 1) ^ (apart >> 63)) as u64;
        let length = u64::from(u64::BITS - folded.leading_zeros());
        let length = if self.flag(length <= CLOSE)? {
            self.bits(length, 2)?
        } else if self.flag(length <= LONGEST)? {
            LONGEST - self.bits(LONGEST.wrapping_sub(length), LENGTH_BITS)?
        } else {
            return self.about(value, scale);
        };
        let folded = match length {
            0 => 0,
            _ => 1 << (length - 1) | self.bits(folded, length as u32 - 1)?,
        };
        Ok(from_bits(guess.wrapping_add((folded >> 1) ^ (folded & 1).wrapping_neg())))
    }

    /// A length to guess from, in whole thousandths: one bit if they are the `usual` count.
    pub fn hint(&mut self, value: Real, usual: u64) -> Coded<Real> {
        let count = (value * 1000.0).round() as u64;
        let count = self.unless(count == usual, usual, |wire| wire.number(count, 5, "hint"))?;
        Ok(count as Real / 1000.0)
    }

    /// One bit for a zero with no sign.
    pub fn mostly_zero(&mut self, value: Real) -> Coded<Real> {
        self.unless(is_same(value, 0.0), 0.0, |wire| wire.real(value))
    }

    /// Such as a mass. It is all zeros for a zero.
    pub fn mostly_whole(&mut self, value: Real) -> Coded<Real> {
        let whole = value as u16;
        match self.flag(!is_same(value, whole.into()))? {
            true => self.real(value),
            false => Ok(self.number(whole.into(), 7, "number")? as Real),
        }
    }

    /// A time that is mostly one tick, at a whole number of ticks a second.
    pub fn time(&mut self, value: Real) -> Coded<Real> {
        let rate = (1.0 / value).round();
        match self.flag((1.0..=1000.0).contains(&rate) && 1.0 / rate == value)? {
            true => {
                let other = |wire: &mut Self| wire.number(rate as u64, 6, "time");
                Ok(1.0 / self.unless(rate == 60.0, 60, other)? as Real)
            }
            false => self.real(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::character::net::IdMap;

    #[track_caller]
    fn assert_survives(value: Real, code: impl Fn(&mut Wire<'_>, Real) -> Coded<Real>) {
        let (mut packet, ids) = (Vec::new(), IdMap::new());
        Wire::write(&mut packet, &ids, |wire| code(wire, value)).unwrap();
        let read = Wire::read(&mut packet.as_slice(), &ids, |wire| code(wire, 0.0)).unwrap();
        assert!(is_same(read, value), "{value:e} came as {read:e}");
    }

    #[test]
    fn any_float_survives_each_form_from_any_guess() {
        let random = &mut fastrand::Rng::with_seed(1);
        let powers =
            (-40..20).map(|it| Real::powi(2.0, it)).chain([0.0, 0.35, 65535.0, 1.0 / 60.0]);
        let mut values: Vec<Real> =
            powers.flat_map(|it| [it.next_down(), it, it.next_up(), -it]).collect();
        values.extend((0..5000).map(|_| from_bits(random.u64(..))).filter(|it| it.is_finite()));
        for value in values {
            assert_survives(value, |wire, it| wire.mostly_whole(it));
            assert_survives(value, |wire, it| wire.time(it));
            for scale in [Scale::PLACE, Scale::SPEED, Scale::ANGLE, Scale::SMALL] {
                assert_survives(value, |wire, it| wire.zero_or_about(it, scale));
            }
            for length in 0..WIDTH {
                let guess = from_bits(bits_of(value) ^ random.u64(..) >> (63 - length));
                assert_survives(value, |wire, it| wire.near(it, guess, Scale::SPEED));
            }
        }
    }
}
