//! A median-split box tree over the bounded parts.

use crate::bounds::{Bounds, Sweep};

pub(crate) struct Tree {
    bounds: Bounds,
    content: Content,
}

enum Content {
    Leaf(usize),
    Halves(Box<[Tree; 2]>),
}

impl Tree {
    /// A tree over `(index, bounds)` pairs, or `None` if there are none.
    pub fn new(items: &mut [(usize, Bounds)]) -> Option<Self> {
        match *items {
            [] => return None,
            [(index, bounds)] => {
                return Some(Self { bounds, content: Content::Leaf(index) });
            }
            _ => {}
        }
        // Going by centres keeps one huge triangle from choosing the axis for all the small ones.
        let centres = Bounds::around(items.iter().map(|(_, bounds)| bounds.centre()));
        let axis = (centres.max - centres.min).imax();
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |(_, a), (_, b)| {
            a.centre()[axis].total_cmp(&b.centre()[axis])
        });
        let (left, right) = items.split_at_mut(middle);
        let halves = [Self::new(left)?, Self::new(right)?];
        let bounds = Bounds::around(halves.iter().flat_map(|t| [t.bounds.min, t.bounds.max]));
        Some(Self { bounds, content: Content::Halves(Box::new(halves)) })
    }

    /// Calls `visit` for every item that the sweep may meet. It may shrink the sweep as it goes.
    pub fn visit(&self, sweep: &mut Sweep, visit: &mut impl FnMut(usize, &mut Sweep)) {
        if !sweep.may_meet(&self.bounds) {
            return;
        }
        match &self.content {
            Content::Leaf(index) => visit(*index, sweep),
            Content::Halves(halves) => {
                // The nearer half first, so that the sweep has shrunk before the farther one.
                let distance = |i: usize| halves[i].bounds.distance_squared(sweep.capsule.a);
                let near = usize::from(distance(1) < distance(0));
                halves[near].visit(sweep, visit);
                halves[1 - near].visit(sweep, visit);
            }
        }
    }
}
