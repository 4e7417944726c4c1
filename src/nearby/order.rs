//! The order in which colliders are taken, which settles every tie and every rounding in a move.
//!
//! The broad phase's order depends on its history, and that of the handles on how the world was built. So
//! the level and its machines are ordered by where and what they are. Loose bodies and characters come last,
//! by their handles: they move among each other, and rapier's solver goes by handles too.

use super::Queries;
use crate::mover::survey::Colliders;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::shape::{Shape, TypedShape};
use std::cmp::Ordering;

/// A leaf of the broad phase, with a key that orders most pairs.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    key: u64,
    pub index: u32,
}

impl Leaf {
    #[inline]
    pub fn new(index: u32) -> Self {
        Self { key: 0, index }
    }
}

const LAST: u64 = u64::MAX;

/// In the order of the numbers, at a precision that is the same in `f64`.
#[inline]
fn rank(value: Real) -> u64 {
    let bits = (value as f32 + 0.0).to_bits();
    u64::from(if bits >> 31 == 0 { bits | 1 << 31 } else { !bits })
}

fn by_numbers(a: impl IntoIterator<Item = Real>, b: impl IntoIterator<Item = Real>) -> Ordering {
    let rank = |value: Real| (value + 0.0).to_bits();
    a.into_iter().map(rank).cmp(b.into_iter().map(rank))
}

fn by_pose(a: &Pose, b: &Pose) -> Ordering {
    by_numbers(a.translation.to_array(), b.translation.to_array())
        .then_with(|| by_numbers(a.rotation.to_array(), b.rotation.to_array()))
}

/// Levels often bake each piece's place into its points.
fn points_of(shape: &dyn Shape) -> Option<&[Vector]> {
    match shape.as_typed_shape() {
        TypedShape::ConvexPolyhedron(hull) => Some(hull.points()),
        TypedShape::RoundConvexPolyhedron(round) => Some(round.inner_shape.points()),
        TypedShape::TriMesh(mesh) => Some(mesh.vertices()),
        _ => None,
    }
}

fn by_shape(a: &dyn Shape, b: &dyn Shape) -> Ordering {
    let by_points = |a: &[Vector], b: &[Vector]| {
        by_numbers(a.iter().flat_map(Vector::to_array), b.iter().flat_map(Vector::to_array))
    };
    let outline = |shape: &dyn Shape| match shape.as_typed_shape() {
        TypedShape::Triangle(triangle) => *triangle.vertices(),
        TypedShape::HalfSpace(half_space) => [half_space.normal; 3],
        _ => {
            let bounds = shape.compute_local_aabb();
            [bounds.mins, bounds.maxs, Vector::ZERO]
        }
    };
    (a.shape_type() as u8).cmp(&(b.shape_type() as u8)).then_with(|| {
        match points_of(a).zip(points_of(b)) {
            Some((a, b)) => by_points(a, b),
            None => by_points(&outline(a), &outline(b)),
        }
    })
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
    fn key_of(self, leaf: u32) -> u64 {
        let place = self.at_leaf(leaf).and_then(|(collider, _)| self.place_of(collider));
        let key = |Vector { x, z, .. }| (rank(x) << 32 | rank(z)).min(LAST - 1);
        place.map_or(LAST, |place| key(place.translation))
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

    fn break_tie(self, key: u64, a: u32, b: u32) -> Ordering {
        let by_looks = || self.by_looks(self.at_leaf(a)?.0, self.at_leaf(b)?.0);
        (key != LAST).then(by_looks).flatten().unwrap_or(Ordering::Equal).then(a.cmp(&b))
    }

    #[inline]
    pub(super) fn sort(self, leaves: &mut [Leaf]) {
        if leaves.len() > 1 {
            leaves.iter_mut().for_each(|leaf| leaf.key = self.key_of(leaf.index));
            leaves.sort_unstable_by(|a, b| {
                a.key.cmp(&b.key).then_with(|| self.break_tie(a.key, a.index, b.index))
            });
        }
    }

    pub fn order(self, a: ColliderHandle, b: ColliderHandle) -> Ordering {
        let [a, b] = [a, b].map(|it| it.into_raw_parts().0);
        let key = self.key_of(a);
        key.cmp(&self.key_of(b)).then_with(|| self.break_tie(key, a, b))
    }

    pub fn in_order(self, colliders: &[ColliderHandle]) -> Colliders {
        let mut colliders = Colliders::from_slice(colliders);
        colliders.sort_unstable_by(|a, b| self.order(*a, *b));
        colliders
    }
}
