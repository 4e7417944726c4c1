//! A short stand-in for all that a move can know of some still colliders, to tell whether any has changed.

use super::{Bounds, Frame, Mobility, Region, Scope, Scouted, Source, heightfield, pins};
use crate::badge::{self, Drive};
use crate::response::Solidity;
use rapier3d::geometry::Collider;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::TypedShape;
use smallvec::SmallVec;
use std::sync::Arc;

/// 64 bits of the values that it was given, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    /// Odd, and with no pattern: digits of π and of the golden ratio.
    const KEYS: [u64; 2] = [0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15];

    /// The two halves of a long product depend on every bit of its factors.
    #[inline(always)]
    pub fn word(self, word: u64) -> Self {
        let product = u128::from(self.0 ^ word ^ Self::KEYS[0]) * u128::from(Self::KEYS[1]);
        Self(product as u64 ^ (product >> 64) as u64)
    }

    #[inline(always)]
    pub fn numbers<const N: usize>(self, numbers: [Real; N]) -> Self {
        let word = |all: &[Real]| {
            all.iter().fold(0, |word: u64, it| word.rotate_left(32) | u64::from(it.to_bits()))
        };
        numbers.chunks(8 / size_of::<Real>()).map(word).fold(self, Self::word)
    }

    #[inline(always)]
    pub fn vectors(self, a: Vector, b: Vector) -> Self {
        self.numbers([a.x, a.y, a.z, b.x, b.y, b.z])
    }

    #[inline(always)]
    pub fn flags<const N: usize>(self, flags: [bool; N]) -> Self {
        self.word(flags.into_iter().fold(0, |word, flag| word << 1 | u64::from(flag)))
    }

    /// Takes in a member of a set, whose order does not count.
    #[inline(always)]
    fn member(self, member: Self) -> Self {
        Self(self.0.wrapping_add(member.0))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The shapes that it knows only by their addresses are [pinned](pins).
    ToKeep,
    ToCompare,
}

impl Scope<'_> {
    /// `print` with all that a query can meet within `reach` of the core of what was `scouted`. None if any of that is
    /// of a kind that can change unseen.
    #[inline]
    pub fn fingerprint(
        &self,
        print: Fingerprint,
        scouted: &Scouted,
        reach: Real,
        purpose: Purpose,
    ) -> Option<Fingerprint> {
        let outer = scouted.region().core.grown(reach);
        let mut leaves = scouted.leaves()?.iter().filter(|it| !outer.is_apart_from(it.1));
        let mut fields = SmallVec::<[Vector; 8]>::new();
        leaves.try_fold(print, |print, (leaf, bounds)| {
            let (source, collider, by_part) = self.whole_source(*leaf)?;
            // Of two heightfields in one place, any cell can decide which comes first.
            if purpose == Purpose::ToKeep && collider.shape().as_heightfield().is_some() {
                (!fields.contains(&collider.translation()))
                    .then(|| fields.push(collider.translation()))?;
            }
            let own = self.of_collider(source, collider, *bounds).filter(|_| !by_part)?;
            Some(print.member(of_shape(own, collider, outer, purpose)?))
        })
    }

    #[inline]
    fn of_collider(
        &self,
        source: Source,
        collider: &Collider,
        bounds: Bounds,
    ) -> Option<Fingerprint> {
        let Source { collider: handle, mobility, layer, walkable, one_way, .. } = source;
        let ((index, generation), pose) = (handle.into_raw_parts(), collider.position());
        let (bounds, user_data) = (bounds.aabb(), collider.user_data);
        let mut print = Fingerprint::default()
            .word(u64::from(index) << 32 | u64::from(generation))
            .word((layer as u64) << 2 | u64::from(walkable) << 1 | u64::from(one_way))
            .vectors(bounds.mins, bounds.maxs)
            .vectors(pose.translation, pose.rotation.xyz())
            .numbers([pose.rotation.w])
            .word(user_data as u64)
            .word((user_data >> 64) as u64);
        match self.queries.parent(collider) {
            Some((_, body)) if body.is_moving() => return None,
            Some(_) if mobility == Mobility::Character => {
                let Drive { velocity: [x, z], heft } = Drive::of(collider).unwrap_or_default();
                print = print.word(collider.solver_groups().filter.bits().into());
                print = print.numbers([x, z, heft, badge::skin_of(handle, self.queries)?]);
            }
            Some((_, body)) if !body.is_fixed() => return None,
            _ => {}
        }
        if self.hooks.is_some() {
            let response = self.response(handle, collider);
            let (push, clips) = match response.solidity {
                Solidity::Soft { push_speed, clips_velocity } => (push_speed, clips_velocity),
                _ => (0.0, false),
            };
            let rates = Vector::new(response.traction.unwrap_or(-1.0), push, 0.0);
            print = print.vectors(response.surface_velocity, rates).flags([clips]);
        }
        Some(print)
    }
}

/// What of a collider's shape is in `bounds`. An edit of a pinned shape copies it, so none is pinned of which
/// a game can edit a small part cheaply.
#[inline]
fn of_shape(
    print: Fingerprint,
    collider: &Collider,
    bounds: Bounds,
    purpose: Purpose,
) -> Option<Fingerprint> {
    let shape = collider.shared_shape();
    match shape.as_typed_shape() {
        TypedShape::Cuboid(it) => Some(print.word(0).numbers(it.half_extents.to_array())),
        TypedShape::Ball(it) => Some(print.word(1).numbers([it.radius])),
        TypedShape::Capsule(it) => {
            Some(print.word(2).vectors(it.segment.a, it.segment.b).numbers([it.radius]))
        }
        TypedShape::HeightField(field) => {
            let at = Frame::new(Vector::ZERO, Vector::Y).world().child(collider.position());
            let region = Region { core: bounds, reach: 0.0 }.to_shape(&at);
            let (rows, columns) = field.num_cells_ij();
            let own = print.word(4).word(rows as u64).word(columns as u64);
            let own = own.numbers(field.scale().to_array());
            let mut print = own;
            heightfield::for_triangles(field, &region, |id, [a, b, c]| {
                let split = field.cells_statuses().data()[id as usize % (rows * columns)].bits();
                let triangle = own.word(u64::from(id) << 8 | u64::from(split));
                print = print.member(triangle.numbers([a.y, b.y, c.y]));
                true
            });
            Some(print)
        }
        TypedShape::Voxels(_) | TypedShape::Custom(_) => None,
        _ => {
            let era = pins::era() as u64;
            if purpose == Purpose::ToKeep {
                pins::pin(shape);
            }
            Some(print.word(era << 3 | 3).word(Arc::as_ptr(&shape.0).addr() as u64))
        }
    }
}
