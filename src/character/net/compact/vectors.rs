//! Vectors and rotations on the wire, exact to the bit.

use super::floats::Scale;
use super::wire::{Coded, Wire};
use crate::error::Error;
use rapier3d::math::{Real, Rotation, Vector};

pub(super) fn is_same_vector(a: Vector, b: Vector) -> bool {
    a.to_array().map(Real::to_bits) == b.to_array().map(Real::to_bits)
}

fn is_same_rotation(a: Rotation, b: Rotation) -> bool {
    a.to_array().map(Real::to_bits) == b.to_array().map(Real::to_bits)
}

/// Which part is furthest from zero.
pub(super) fn greatest_of<const N: usize>(parts: [Real; N]) -> usize {
    (0..N).max_by(|a, b| parts[*a].abs().total_cmp(&parts[*b].abs())).unwrap_or(0)
}

pub(super) fn other_axes(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

impl Wire<'_> {
    pub fn vector(&mut self, value: Vector) -> Coded<Vector> {
        Ok(Vector::new(self.real(value.x)?, self.real(value.y)?, self.real(value.z)?))
    }

    pub fn vector_about(&mut self, value: Vector, scale: Scale) -> Coded<Vector> {
        let mut code = |part| self.about(part, scale);
        Ok(Vector::new(code(value.x)?, code(value.y)?, code(value.z)?))
    }

    /// A velocity that mostly has no part along the `upward` axis.
    pub fn level(&mut self, value: Vector, upward: usize) -> Coded<Vector> {
        self.unless(is_same_vector(value, Vector::ZERO), Vector::ZERO, |wire| {
            let mut level = Vector::ZERO;
            level[upward] = wire.mostly_zero(value[upward])?;
            for axis in other_axes(upward) {
                level[axis] = wire.about(value[axis], Scale::SPEED)?;
            }
            Ok(level)
        })
    }

    pub fn mostly_still(&mut self, value: Vector) -> Coded<Vector> {
        self.unless(is_same_vector(value, Vector::ZERO), Vector::ZERO, |wire| wire.vector(value))
    }

    /// Numbers whose squares add up to about 1. The greatest follows from the others.
    fn unit<const N: usize>(&mut self, value: [Real; N]) -> Coded<[Real; N]> {
        let greatest = self.bits(greatest_of(value) as u64, 2)? as usize;
        if greatest >= N {
            return Err(Error::Damaged { field: "direction" });
        }
        let (mut parts, mut left) = ([0.0; N], 1.0 as Real);
        for i in (0..N).filter(|i| *i != greatest) {
            parts[i] = self.about(value[i], Scale::SMALL)?;
            left -= parts[i] * parts[i];
        }
        let is_negative = self.flag(value[greatest].is_sign_negative())?;
        let guess = if is_negative { -left.sqrt() } else { left.sqrt() };
        parts[greatest] = self.near(value[greatest], guess, Scale::SMALL)?;
        Ok(parts)
    }

    /// Of unit length. One bit if it is the `usual` one.
    pub fn direction(&mut self, value: Vector, usual: Vector) -> Coded<Vector> {
        let code = |wire: &mut Self| wire.unit(value.to_array()).map(Vector::from);
        self.unless(is_same_vector(value, usual), usual, code)
    }

    /// A rotation that is mostly the shortest from +Y to `up`. `math::arc` would not do for that guess: it
    /// normalises in SIMD, where platforms add in different orders.
    pub fn frame(&mut self, value: Rotation, up: Vector) -> Coded<Rotation> {
        let length = (2.0 + 2.0 * up.y).sqrt();
        let shortest = [up.z / length, 0.0, -up.x / length + 0.0, 0.5 * length];
        let shortest = Rotation::from_array(shortest);
        let is_shortest = shortest.is_finite() && is_same_rotation(value, shortest);
        self.unless(is_shortest, shortest, |wire| wire.rotation(value))
    }

    pub fn rotation(&mut self, value: Rotation) -> Coded<Rotation> {
        let code = |wire: &mut Self| wire.unit(value.to_array()).map(Rotation::from_array);
        self.unless(is_same_rotation(value, Rotation::IDENTITY), Rotation::IDENTITY, code)
    }
}
