//! Finds the colliders in a region, and has each flattened in turn.

use super::flatten::Flattener;
use super::order::Leaf;
use super::{Layer, Mobility, Nearby, Parts, Region};
use crate::rigid;
use crate::tolerances::OVERSEARCH;

impl Nearby<'_> {
    /// Inlined, since a processor is slow to read back in whole what it has just stored in pieces.
    #[inline(always)]
    pub fn gather(&mut self) {
        let Parts { parts, triangles, leaves, .. } = &mut *self.memory;
        parts.clear();
        triangles.clear();
        leaves.clear();
        self.partial = false;
        self.find_leaves(self.region.to_shape(&self.frame.world()));
        if !self.scope.held_back.is_empty() {
            self.find_held_back();
        }
        if !self.memory.leaves.is_empty() {
            self.flatten_leaves();
        }
    }

    #[inline(never)]
    pub(super) fn gather_again(&mut self) {
        self.gather();
    }

    /// `near` is in world space.
    #[inline(always)]
    fn find_leaves(&mut self, near: Region) {
        let (scope, beyond, leaves) = (self.scope, self.search.beyond, &mut self.memory.leaves);
        let is_calm =
            beyond == 0.0 || scope.is_calm(near.bounds().grown((1.0 + OVERSEARCH) * beyond));
        let beyond = if is_calm { 0.0 } else { beyond };
        scope.each_leaf(&Region { reach: near.reach + beyond, ..near }, |leaf, bounds| {
            if is_calm || near.meets_bounds(bounds) || scope.moves(leaf) {
                leaves.push(Leaf::new(leaf));
            }
        });
    }

    #[cold]
    fn find_held_back(&mut self) {
        let near = self.region.to_shape(&self.frame.world());
        for held in self.scope.held_back {
            self.find_leaves(held.by.source_region(near));
        }
        self.memory.leaves.sort_unstable_by_key(|leaf| leaf.index);
        self.memory.leaves.dedup_by_key(|leaf| leaf.index);
    }

    fn flatten_leaves(&mut self) {
        let Parts { parts, triangles, leaves, found, hulls } = &mut *self.memory;
        let (world, mut sorted) = (self.frame.world(), 0);
        for place in 0..leaves.len() {
            if place == sorted {
                sorted = self.scope.queries.sort_more(leaves, sorted);
            }
            let leaf = leaves[place];
            let Some((source, collider, by_part)) = self.scope.whole_source(leaf.index) else {
                continue;
            };
            self.saw_soft |= source.layer == Layer::Soft;
            if !(by_part || source.is_in(self.search.layer))
                || !self.search.among.has(&source, collider)
            {
                continue;
            }
            let (mut pose, mut padding) = (*collider.position(), 0.0);
            if source.mobility != Mobility::Fixed || !self.scope.held_back.is_empty() {
                if self.search.beyond > 0.0
                    && matches!(source.mobility, Mobility::Driven | Mobility::Dynamic)
                    && let Some(body) = collider.parent().filter(|it| !self.movers.contains(it))
                    && self.scope.queries.body(body).is_some_and(rigid::is_under_way)
                {
                    self.movers.push(body);
                }
                pose = self.scope.seen_pose(&source, collider);
                padding = self.scope.padding(&source, collider);
            }
            let placement = world.child(&pose);
            if !placement.origin.is_finite() {
                continue;
            }
            let region = Region { reach: self.region.reach + padding, ..self.region };
            let mut flattener = Flattener {
                parts,
                facets: &mut triangles.facets,
                found,
                hulls,
                search: &self.search,
                region,
                source,
                numbered: false,
                dropped: 0,
                padding,
            };
            let (first_part, first) = (flattener.parts.len(), flattener.facets.len());
            flattener.shared(collider.shared_shape(), &placement);
            if by_part {
                self.saw_soft |= flattener.sort_out(self.scope, &placement, [first_part, first]);
            }
            if padding > 0.0 {
                flattener.pad_facets(first);
            }
            if !flattener.has_room() {
                self.partial = true;
                break;
            }
        }
        triangles.pack();
    }
}
