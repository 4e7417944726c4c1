//! One search of the broad phase, kept for all the queries of a tick.

use super::{Bounds, Region, Scope, Source};
use crate::shortcuts::Shortcut;
use crate::tolerances::OVERSEARCH;
use rapier3d::geometry::Collider;
use rapier3d::math::{Real, Vector};
use std::cell::Cell;

/// Each query goes through the whole list. Among more leaves than this, it searches the tree instead.
const MOST_LEAVES: usize = 256;

type Leaves = Vec<(u32, Bounds)>;

thread_local! {
    /// The list of the last tick, for its memory.
    static SPARE: Cell<Leaves> = const { Cell::new(Vec::new()) };
}

/// The leaves of the broad phase that count within a region.
pub(crate) struct Scouted {
    region: Region,
    leaves: Leaves,
    is_whole: bool,
    /// Around every query so far, if the list has answered them all.
    asked: Cell<Option<Bounds>>,
}

impl Scouted {
    /// It has nothing until it is [filled](Scope::scout).
    #[inline]
    pub fn new(region: Region) -> Self {
        let mut leaves = SPARE.try_with(Cell::take).unwrap_or_default();
        leaves.clear();
        Self { region, leaves, is_whole: false, asked: Cell::new(Some(region.core)) }
    }

    pub fn region(&self) -> &Region {
        &self.region
    }

    /// How far past the region's core the queries so far have gone, if the list has answered them all.
    pub fn reach_asked(&self) -> Option<Real> {
        let (asked, core) = (self.asked.get()?.aabb(), self.region.core.aabb());
        let reach = (core.mins - asked.mins).max(asked.maxs - core.maxs).max(Vector::ZERO);
        // A trace more, for the rounding of the way back.
        Some(
            reach.max_element()
                + 4.0 * crate::math::rounding(asked.mins.abs().max(asked.maxs.abs())),
        )
    }

    /// Its leaves, unless some were left out.
    #[inline]
    pub(super) fn leaves(&self) -> Option<&[(u32, Bounds)]> {
        self.is_whole.then_some(&self.leaves)
    }
}

impl Drop for Scouted {
    #[inline]
    fn drop(&mut self) {
        // That fails only while the thread shuts down.
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.leaves)));
    }
}

impl Scope<'_> {
    /// Calls `visit` for each collider that counts and whose box may reach into the region of `scouted`,
    /// which is in world space, in no lasting order. Those that move are looked for `beyond` it too. Keeps
    /// what later queries can reuse, without those for which `visit` returns false.
    #[inline]
    pub fn scout(
        &self,
        scouted: &mut Scouted,
        beyond: Real,
        mut visit: impl FnMut(Source, &Collider, Bounds) -> bool,
    ) {
        let (region, leaves) = (scouted.region, &mut scouted.leaves);
        let wide = Region { reach: region.reach + beyond, ..region };
        let margin = OVERSEARCH * wide.reach.max(self.length_unit);
        let mut searched = Region { reach: wide.reach + margin, ..wide };
        let is_calm = self.is_calm(searched.bounds());
        if is_calm {
            searched.reach -= beyond;
        }
        self.queries.each_leaf(&searched, |leaf, bounds| {
            let is_near = region.meets_bounds(bounds);
            if (is_near || !is_calm && self.moves(leaf) && wide.meets_bounds(bounds))
                && let Some((source, collider)) = self.source(leaf)
                && visit(source, collider, bounds)
                && is_near
                && leaves.len() <= MOST_LEAVES
            {
                leaves.push((leaf, bounds));
            }
        });
        scouted.is_whole = scouted.leaves.len() <= MOST_LEAVES && Shortcut::Scouting.is_on();
    }

    /// Calls `visit` for each leaf of the broad phase that counts and reaches into `region`, and
    /// perhaps for some that do not count.
    #[inline(always)]
    pub(super) fn each_leaf(&self, region: &Region, mut visit: impl FnMut(u32, Bounds)) {
        if let Some(Scouted { region: scouted, leaves, is_whole, asked }) = self.scouted {
            let answers = *is_whole && scouted.covers(region);
            asked.set(asked.get().filter(|_| answers).map(|it| it.merged(region.bounds())));
            if answers {
                let near = leaves.iter().filter(|(_, bounds)| region.meets_bounds(*bounds));
                return Shortcut::Scouting.taken(near).for_each(|it| visit(it.0, it.1));
            }
        }
        self.queries.each_leaf(region, visit);
    }
}
