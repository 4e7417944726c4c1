//! The axis against a half-space.

use super::{Capsule, Proximity};
use rapier3d::math::{Real, Vector};

/// All points with `normal · x <= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub normal: Vector,
    pub offset: Real,
}

impl HalfSpace {
    pub(super) fn proximity(&self, capsule: &Capsule) -> Proximity {
        let base_gap = self.normal.dot(capsule.base) - self.offset;
        Proximity::to_plane(capsule, self.normal, base_gap)
    }
}
