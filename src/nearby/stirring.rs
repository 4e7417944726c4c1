//! A coarse map of where bodies move, made once for a whole batch.
//!
//! Each character looks far around for what moves. In a crowd that is most of its search, and mostly finds nothing.

use super::Bounds;
use rapier3d::dynamics::RigidBodySet;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::partitioning::Bvh;

/// The cells share this many bits. Two that share one only cost a search.
const BITS: usize = 1 << 18;
/// A box over more cells is kept whole, and one that is asked about gets a yes.
const MOST_CELLS: i64 = 64;
const MOST_LARGE: usize = 16;

#[derive(Default)]
pub(crate) struct Stirring {
    cells_in_a_length: Real,
    bits: Vec<u64>,
    large: Vec<Bounds>,
}

impl Stirring {
    /// Marks the leaves of each body that has a velocity. None if the map would tell nothing.
    pub fn of(&mut self, bodies: &RigidBodySet, leaves: &Bvh, cell: Real) -> Option<&Self> {
        self.cells_in_a_length = 1.0 / cell;
        self.large.clear();
        self.bits.clear();
        self.bits.resize(BITS / 64, 0);
        let moving = bodies.iter().filter(|(_, body)| body.is_moving());
        for collider in moving.flat_map(|(_, body)| body.colliders()) {
            let Some(leaf) = leaves.leaf_node(collider.into_raw_parts().0) else { continue };
            let bounds = Bounds::from(leaf.aabb());
            match self.bits_of(bounds) {
                Some(bits) => bits.for_each(|bit| self.bits[bit / 64] |= 1 << (bit % 64)),
                None if self.large.len() < MOST_LARGE => self.large.push(bounds),
                None => return None,
            }
        }
        Some(self)
    }

    /// False only if no leaf of a moving body meets `bounds`.
    #[inline]
    pub(super) fn may_meet(&self, bounds: Bounds) -> bool {
        let is_set = |bit: usize| self.bits[bit / 64] >> (bit % 64) & 1 == 1;
        self.bits_of(bounds).is_none_or(|mut bits| bits.any(is_set))
            || self.large.iter().any(|it| !it.is_apart_from(bounds))
    }

    #[inline]
    fn bits_of(&self, bounds: Bounds) -> Option<impl Iterator<Item = usize> + use<>> {
        let bounds = bounds.aabb();
        // A cast makes the cell at zero twice as wide, which does no harm.
        let cell = |at: Vector| (at * self.cells_in_a_length).to_array().map(|it| it as i32 as i64);
        let ([x0, y0, z0], [x1, y1, z1]) = (cell(bounds.mins), cell(bounds.maxs));
        let count =
            [x1 - x0, y1 - y0, z1 - z0].map(|it| it + 1).into_iter().fold(1, i64::saturating_mul);
        let bit = |x: i64, y: i64, z: i64| (x + 521 * z + 131_101 * y) as usize % BITS;
        let row = move |x, y| (z0..z1 + 1).map(move |z| bit(x, y, z));
        let all = (x0..x1 + 1).flat_map(move |x| (y0..y1 + 1).flat_map(move |y| row(x, y)));
        (count <= MOST_CELLS && bounds.extents().is_finite()).then_some(all)
    }
}
