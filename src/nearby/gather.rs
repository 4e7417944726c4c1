//! Finds the colliders in a region, and has each flattened in turn.

use super::flatten::Flattener;
use super::order::Leaf;
use super::{Layer, Mobility, Nearby, Parts, Region};
use crate::rigid;
use crate::tolerances::OVERSEARCH;

impl Nearby<'_> {
    pub fn gather(&mut self) {
        let world = self.frame.world();
        let Parts { parts, triangles, leaves, found, hulls } = &mut *self.memory;
        leaves.clear();
        let (near, beyond, scope) = (self.region.to_shape(&world), self.search.beyond, &self.scope);
        let mut search = |near: Region| {
            let is_calm = beyond == 0.0 || scope.is_calm(near.bounds().grown(OVERSEARCH * beyond));
            let beyond = if is_calm { 0.0 } else { beyond };
            scope.each_leaf(&Region { reach: near.reach + beyond, ..near }, |leaf, bounds| {
                if is_calm || near.meets_bounds(bounds) || scope.moves(leaf) {
                    leaves.push(Leaf::new(leaf));
                }
            });
        };
        search(near);
        for (_, offset) in scope.held_back {
            search(Region { core: near.core.moved(-*offset), ..near });
        }
        if !self.scope.held_back.is_empty() {
            leaves.sort_unstable_by_key(|leaf| leaf.index);
            leaves.dedup_by_key(|leaf| leaf.index);
        }

        parts.clear();
        triangles.facets.clear();
        self.partial = false;
        let mut sorted = 0;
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
                pose.translation += self.scope.offset(&source, collider);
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
                self.saw_soft |= flattener.sort_out(&self.scope, &placement, [first_part, first]);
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
