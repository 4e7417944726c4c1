//! Finds a free place for a capsule that planes cannot push out: one buried among several parts,
//! each of which sends it into another.

use super::motion::Motion;
use crate::contact::Capsule;
use crate::nearby::{Mobility, Sweep};
use rapier3d::math::{Real, Vector};

/// How far a buried capsule looks, in heights. One that is only squeezed looks one height.
const BURIED_RANGE: Real = 64.0;

/// Up first, since that is where a level's air mostly is.
const DIRECTIONS: [[Real; 3]; 14] = [
    [0.0, 1.0, 0.0],
    [1.0, 0.0, 0.0],
    [-1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0],
    [0.0, 0.0, -1.0],
    [1.0, 0.0, 1.0],
    [-1.0, 0.0, 1.0],
    [1.0, 0.0, -1.0],
    [-1.0, 0.0, -1.0],
    [1.0, 1.0, 0.0],
    [-1.0, 1.0, 0.0],
    [0.0, 1.0, 1.0],
    [0.0, 1.0, -1.0],
    [0.0, -1.0, 0.0],
];

impl Motion<'_> {
    /// The nearest free place found, if there is one. A squeeze by something that moves is a crush,
    /// and has no escape.
    #[cold]
    pub fn escape(&mut self) -> Option<Vector> {
        let overlapped = || self.contacts.iter().filter(|contact| self.is_crushing(contact));
        if overlapped().any(|contact| contact.source.mobility != Mobility::Still) {
            return None;
        }
        let buried = overlapped().any(|contact| contact.gap <= -0.99 * self.rules.radius);
        self.find_free_place(buried)
    }

    /// Prefers a place that the axis can reach without entering anything new. Only a buried capsule
    /// may do without.
    fn find_free_place(&mut self, buried: bool) -> Option<Vector> {
        let rules = self.rules;
        let mut range = rules.height * if buried { BURIED_RANGE } else { 1.0 };
        let mut fallback = None;
        let mut distance = 0.5 * rules.radius;
        while distance <= range {
            for direction in DIRECTIONS {
                let delta = self.in_plane(Vector::from_array(direction).normalize() * distance);
                let place = self.capsule.base + delta;
                if self.nearby.nearest(&self.capsule.at(place), 0.0, 0.0).is_some() {
                    continue;
                }
                if self.axis_can_pass(delta) {
                    return Some(place);
                }
                // Under a floor there is nothing to stand on.
                if buried && fallback.is_none() && delta.y >= 0.0 {
                    fallback = Some(place);
                    range = range.min(2.0 * distance + rules.height);
                }
            }
            distance += (0.25 * distance).max(0.5 * rules.radius);
        }
        fallback
    }

    fn axis_can_pass(&mut self, delta: Vector) -> bool {
        let axis = Capsule { radius: 0.02 * self.rules.radius, ..self.capsule };
        let sweep = Sweep {
            ignores: |contact| contact.gap < 0.0,
            ..Sweep::bare(axis, delta, self.rules.slop)
        };
        self.nearby.sweep(&sweep).is_none()
    }
}
