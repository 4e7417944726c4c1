//! Tells that nothing moves near a place, with no search of the broad phase.
//!
//! Each move looks far around for what moves. Among many colliders that is most of its search, and mostly finds nothing.
//! So a batch makes a coarse map of where bodies move, and a single move in a world of few bodies asks each of them.

use super::{Bounds, Queries, Scope};
use crate::shortcuts::Shortcut;
use rapier3d::dynamics::{RigidBody, RigidBodySet};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::partitioning::Bvh;
use rapier3d::pipeline::QueryPipeline;

/// The cells share a word of bits for each body, and at least this many. Two that share a bit only cost a search.
const LEAST_WORDS: usize = 16;
/// A box over more cells is kept whole, and one that is asked about gets a yes.
const MOST_CELLS: i64 = 64;
const MOST_LARGE: usize = 16;
/// A roll call goes through this many places for bodies, and as many of one body's colliders, at most.
const LONGEST_ROLL: usize = 32;
/// With fewer colliders than this for each body, the search is short anyway.
const COLLIDERS_FOR_A_CALL: usize = 4;

impl Scope<'_> {
    /// True only if no leaf of a moving body meets `bounds`.
    #[inline]
    pub(super) fn is_calm(&self, bounds: Bounds) -> bool {
        let Some(map) = self.stirring.filter(|_| Shortcut::Stirring.is_on()) else {
            return Shortcut::RollCall.is_on()
                && self.queries.call_roll(bounds)
                && Shortcut::RollCall.taken(true);
        };
        !map.may_meet(bounds) && Shortcut::Stirring.taken(true)
    }
}

impl Queries<'_> {
    /// See [`Scope::is_calm`].
    #[inline]
    fn call_roll(self, bounds: Bounds) -> bool {
        let (&QueryPipeline { bodies, colliders, bvh, .. }, None) = self.parts() else {
            return false;
        };
        let count = bodies.len();
        if count > LONGEST_ROLL || colliders.len() < COLLIDERS_FOR_A_CALL * count {
            return false;
        }
        let is_calm = |body: &RigidBody| {
            !body.is_moving()
                || body.colliders().len() <= LONGEST_ROLL
                    && leaves_of(body, bvh).all(|it| it.is_apart_from(bounds))
        };
        // rapier's own iterator would go through every place that a body has ever had.
        let all = (0..LONGEST_ROLL as u32).filter_map(|place| bodies.get_unknown_gen(place));
        all.take(count).take_while(|(body, _)| is_calm(body)).count() == count
    }
}

fn leaves_of(body: &RigidBody, leaves: &Bvh) -> impl Iterator<Item = Bounds> {
    let nodes = body.colliders().iter().filter_map(|it| leaves.leaf_node(it.into_raw_parts().0));
    nodes.map(|it| it.aabb().into())
}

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
        self.bits.resize(bodies.len().next_power_of_two().max(LEAST_WORDS), 0);
        let moving = bodies.iter().filter(|(_, body)| body.is_moving());
        for bounds in moving.flat_map(|(_, body)| leaves_of(body, leaves)) {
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
    fn may_meet(&self, bounds: Bounds) -> bool {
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
        let mask = 64 * self.bits.len() - 1;
        let bit = move |x: i64, y: i64, z: i64| (x + 521 * z + 131_101 * y) as usize & mask;
        let row = move |x, y| (z0..z1 + 1).map(move |z| bit(x, y, z));
        let all = (x0..x1 + 1).flat_map(move |x| (y0..y1 + 1).flat_map(move |y| row(x, y)));
        (count <= MOST_CELLS && bounds.extents().is_finite()).then_some(all)
    }
}
