//! The frame in which a move is worked out.

use crate::contact::Placement;
use crate::math::arc;
use rapier3d::math::{Matrix, Vector};

/// An origin near the character, with up along Y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub origin: Vector,
    /// From the frame to the world; none when up is the world's Y.
    turn: Option<Matrix>,
}

#[allow(
    clippy::wrong_self_convention,
    reason = "a copy of the matrix in each call shows in a profile"
)]
impl Frame {
    #[inline]
    pub fn new(origin: Vector, up: Vector) -> Self {
        let turn = (up != Vector::Y).then(|| {
            // Built around `up` itself, so that an up along any axis gives an exact matrix.
            let x = (arc(Vector::Y, up) * Vector::X).reject_from_normalized(up).normalize();
            Matrix::from_cols(x, up, x.cross(up))
        });
        Self { origin, turn }
    }

    #[inline(always)]
    pub fn to_world(&self, direction: Vector) -> Vector {
        self.turn.as_ref().map_or(direction, |turn| *turn * direction)
    }

    #[inline(always)]
    pub fn to_frame(&self, direction: Vector) -> Vector {
        self.turn.as_ref().map_or(direction, |turn| turn.transpose() * direction)
    }

    #[inline(always)]
    pub fn point_to_world(&self, point: Vector) -> Vector {
        self.origin + self.to_world(point)
    }

    /// Where the world stands in this frame.
    #[inline]
    pub(super) fn world(&self) -> Placement {
        Placement {
            basis: self.turn.map_or(Matrix::IDENTITY, |turn| turn.transpose()),
            origin: self.origin,
            turned: self.turn.is_some(),
        }
    }
}
