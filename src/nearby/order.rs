//! The order in which colliders are taken, which settles every tie and every rounding in a move.
//!
//! The broad phase's order depends on its history, and that of the handles on how the world was built. So
//! the level and its machines are ordered by where and what they are. Loose bodies and characters come last,
//! by their handles: they move among each other, and rapier's solver goes by handles too.

use super::Queries;
use super::looks::{by_pose, by_shape};
use crate::mover::survey::Colliders;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Pose, Real, Vector};
use std::cmp::Ordering;

/// A leaf of the broad phase, with keys that order most pairs.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    key: u64,
    /// For a stack of pieces, their heights. For those that come last, their indices.
    second_key: u32,
    pub index: u32,
}

impl Leaf {
    #[inline]
    pub(super) fn new(index: u32) -> Self {
        Self { key: 0, second_key: 0, index }
    }
}

const LAST: u64 = u64::MAX;
/// The leaves that are sorted at first, and how many more follow for each that is done.
const FIRST_SORTED: usize = 32;
const SORTED_GROWTH: usize = 8;

/// In the order of the numbers, at a precision that is the same in `f64`.
#[inline]
fn rank(value: Real) -> u64 {
    let bits = (value as f32 + 0.0).to_bits();
    u64::from(if bits >> 31 == 0 { bits | 1 << 31 } else { !bits })
}

impl Queries<'_> {
    /// Where a collider is in what it is part of: a machine, or else the world. None if it is loose or a
    /// character.
    #[inline]
    fn place_of(self, collider: &Collider) -> Option<Pose> {
        match self.parent(collider) {
            Some((_, body)) if body.is_dynamic() || self.character_colliders(body).is_some() => {
                None
            }
            Some((_, body)) if body.is_kinematic() => collider.position_wrt_parent().copied(),
            _ => Some(*collider.position()),
        }
    }

    #[inline]
    fn keyed(self, index: u32) -> Leaf {
        let place = self.at_leaf(index).and_then(|(collider, _)| self.place_of(collider));
        let keys = |Vector { x, y, z }| {
            ((rank(x) << 32 | rank(z)).min(LAST - 1), (y as f32 + 0.0).to_bits())
        };
        let (key, second_key) = place.map_or((LAST, index), |place| keys(place.translation));
        Leaf { key, second_key, index }
    }

    /// None if either is loose or a character.
    fn by_looks(self, a: &Collider, b: &Collider) -> Option<Ordering> {
        let by_looks = by_pose(&self.place_of(a)?, &self.place_of(b)?)
            .then_with(|| by_shape(a.shape(), b.shape()))
            .then_with(|| by_pose(a.position(), b.position()))
            .then_with(|| (a.is_sensor(), a.user_data).cmp(&(b.is_sensor(), b.user_data)));
        Some(by_looks)
    }

    /// Whether two pieces of the level are the same thing in the same place, so that only their handles order them.
    pub fn are_twins(self, a: ColliderHandle, b: ColliderHandle) -> bool {
        let both = self.collider(a).zip(self.collider(b));
        both.and_then(|(a, b)| self.by_looks(a, b)) == Some(Ordering::Equal)
    }

    fn break_tie(self, a: u32, b: u32) -> Ordering {
        let by_looks = || self.by_looks(self.at_leaf(a)?.0, self.at_leaf(b)?.0);
        by_looks().unwrap_or(Ordering::Equal).then(a.cmp(&b))
    }

    #[inline]
    pub fn leaf_of(self, collider: ColliderHandle) -> Leaf {
        self.keyed(collider.into_raw_parts().0)
    }

    #[inline]
    pub fn compare(self, a: &Leaf, b: &Leaf) -> Ordering {
        (a.key, a.second_key)
            .cmp(&(b.key, b.second_key))
            .then_with(|| self.break_tie(a.index, b.index))
    }

    /// Puts more leaves in their places than the first `done`, and returns how many are. A search among
    /// thousands mostly ends at one of the first.
    #[inline]
    pub(super) fn sort_more(self, leaves: &mut [Leaf], done: usize) -> usize {
        if done == 0 && leaves.len() > 1 {
            leaves.iter_mut().for_each(|leaf| *leaf = self.keyed(leaf.index));
        }
        let (rest, compare) = (&mut leaves[done..], |a: &Leaf, b: &Leaf| self.compare(a, b));
        let count = (FIRST_SORTED + SORTED_GROWTH * done).min(rest.len());
        if count < rest.len() {
            rest.select_nth_unstable_by(count, compare);
        }
        rest[..count].sort_unstable_by(compare);
        done + count
    }

    pub fn order(self, a: ColliderHandle, b: ColliderHandle) -> Ordering {
        self.compare(&self.leaf_of(a), &self.leaf_of(b))
    }

    pub fn in_order(self, colliders: &[ColliderHandle]) -> Colliders {
        let mut colliders = Colliders::from_slice(colliders);
        colliders.sort_unstable_by(|a, b| self.order(*a, *b));
        colliders
    }
}
