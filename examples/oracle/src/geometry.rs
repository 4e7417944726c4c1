//! Queries over a whole level.

use crate::bounds::{Bounds, Sweep};
use crate::convert::frame;
use crate::flatten::flatten;
use crate::part::Part;
use crate::tree::Tree;
use crate::{Capsule, Nearest, V};
use rapier3d::geometry::{Collider, ColliderHandle};

/// A snapshot of colliders in world space, as convex parts.
///
/// Meshes and heightfields are hollow and two-sided. Margins may be negative or infinite. A query
/// panics on a capsule or translation that is not finite, rather than report it as clear.
pub struct Geometry {
    parts: Vec<Part>,
    tree: Option<Tree>,
    /// Half-spaces, which fit in no box.
    unbounded: Vec<usize>,
}

impl Geometry {
    /// Copies the colliders as they stand now, without sensors and disabled ones.
    ///
    /// # Panics
    ///
    /// If a collider has a custom shape.
    pub fn new<'a>(colliders: impl IntoIterator<Item = (ColliderHandle, &'a Collider)>) -> Self {
        let mut parts = Vec::new();
        for (handle, collider) in colliders {
            if collider.is_enabled() && !collider.is_sensor() {
                flatten(collider.shape(), frame(collider.position()), &mut |core, rounding| {
                    parts.push(Part { core, rounding: rounding.into(), collider: handle });
                });
            }
        }
        let (mut bounded, mut unbounded) = (Vec::new(), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            match Bounds::of(part) {
                Some(bounds) => bounded.push((index, bounds)),
                None => unbounded.push(index),
            }
        }
        Self { parts, tree: Tree::new(&mut bounded), unbounded }
    }

    /// Every part whose gap is at most `margin`, nearest first.
    pub fn within(&self, capsule: Capsule, margin: f64) -> Vec<Nearest> {
        let mut found = Vec::new();
        self.visit(&mut Sweep::new(capsule, V::zeros(), margin), |part, _| {
            let nearest = part.nearest(capsule);
            if nearest.gap <= margin {
                found.push(nearest);
            }
        });
        found.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        found
    }

    /// The least gap to any part, or `margin` if nothing is nearer.
    pub fn gap(&self, capsule: Capsule, margin: f64) -> f64 {
        self.least_gap_along(capsule, V::zeros(), margin)
    }

    /// The least gap at any moment of the translation `by`, or `margin` if nothing comes nearer.
    pub fn least_gap_along(&self, capsule: Capsule, by: V, margin: f64) -> f64 {
        let mut sweep = Sweep::new(capsule, by, margin);
        self.visit(&mut sweep, |part, sweep| {
            sweep.margin = sweep.margin.min(part.least_gap_along(capsule, by).1);
        });
        sweep.margin
    }

    /// The first fraction in `0..=1` of the translation `by` at which the gap falls to `clearance`.
    ///
    /// It is `Some(0.0)` if the gap is already that small, even when the capsule moves away.
    pub fn first_hit(&self, capsule: Capsule, by: V, clearance: f64) -> Option<f64> {
        let mut first = None;
        self.visit(&mut Sweep::new(capsule, by, clearance), |part, sweep| {
            // Only the stretch before the earliest hit so far can hold an earlier one.
            if let Some(share) = part.first_hit(capsule, by * sweep.until, clearance) {
                sweep.until *= share;
                first = Some(sweep.until);
            }
        });
        first
    }

    fn visit(&self, sweep: &mut Sweep, mut visit: impl FnMut(&Part, &mut Sweep)) {
        for &index in &self.unbounded {
            visit(&self.parts[index], sweep);
        }
        if let Some(tree) = &self.tree {
            tree.visit(sweep, &mut |index, sweep| visit(&self.parts[index], sweep));
        }
    }
}
