//! The axis against a box at any rotation.

use super::{Capsule, Placement, Proximity};
use crate::tolerances::{ON_FACE, UPRIGHT_BOX_EDGE};
use rapier3d::math::{Matrix, Real, Vector};

/// A box along the axes of `basis`, with its faces measured from the frame's origin, so that a
/// huge box is as precise as a small one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    basis: Matrix,
    mins: Vector,
    maxs: Vector,
}

impl Cuboid {
    #[inline]
    pub fn new(placement: &Placement, mins: Vector, maxs: Vector) -> Self {
        Self {
            basis: placement.basis,
            mins: mins - placement.origin,
            maxs: maxs - placement.origin,
        }
    }

    #[inline]
    pub(super) fn proximity(&self, capsule: &Capsule) -> Proximity {
        let base = self.basis.transpose() * capsule.base;
        let up = self.basis.row(1);
        let offset_at = |height: Real| {
            let point = base + up * height;
            point - point.max(self.mins).min(self.maxs)
        };
        let height = self.nearest_height(base, up, capsule.length, |h| offset_at(h).dot(up));
        let offset = offset_at(height);
        let distance = offset.length();
        if distance <= capsule.core() {
            return self.way_out(capsule, base, up);
        }
        let direction = offset / distance;
        let size = direction.abs();
        let on_face = size.element_sum() - size.max_element() < ON_FACE;
        Proximity::new(capsule.axis(height), self.basis * direction, distance, on_face)
    }

    /// The lowest point of the axis at which the distance stops falling. `slope`, the derivative
    /// of half its square, only rises, and is linear between the heights where the axis crosses
    /// the plane of a face.
    #[inline]
    fn nearest_height(
        &self,
        base: Vector,
        up: Vector,
        length: Real,
        slope: impl Fn(Real) -> Real,
    ) -> Real {
        let mut low = (0.0, slope(0.0));
        if low.1 >= 0.0 {
            return 0.0;
        }
        let mut high = (length, slope(length));
        if high.1 < 0.0 {
            return length;
        }
        let (lows, highs) = ((self.mins - base) / up, (self.maxs - base) / up);
        for height in [lows.x, lows.y, lows.z, highs.x, highs.y, highs.z] {
            if height > low.0 && height < high.0 {
                let at = (height, slope(height));
                *(if at.1 < 0.0 { &mut low } else { &mut high }) = at;
            }
        }
        low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1))
    }

    /// The shortest way out for the whole axis: through a face, or past an edge.
    #[cold]
    fn way_out(&self, capsule: &Capsule, base: Vector, up: Vector) -> Proximity {
        let past_edges = Vector::AXES.into_iter().filter_map(|axis| {
            let across = up.cross(axis);
            (across.length_squared() > UPRIGHT_BOX_EDGE).then(|| across.normalize())
        });
        let directions = Vector::AXES.into_iter().chain(past_edges);
        super::buried::shortest(capsule, &self.basis, directions, |direction| {
            let (mins, maxs) = (self.mins - base, self.maxs - base);
            (mins * direction).max(maxs * direction).element_sum()
        })
    }
}
