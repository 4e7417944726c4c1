//! The ride on a platform: a swept move of its own, before the one asked for.

use super::motion::{Leash, Motion};
use crate::nearby::Mobility;
use crate::planes::Planes;
use crate::rigid;
use rapier3d::math::{Real, Vector};

/// How the capsule is carried.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carry {
    /// By this much, in world space.
    By(Vector),
    /// With whichever moving body it stood on before the last step.
    Inferred,
}

impl Motion<'_> {
    /// Returns how far it went, in the frame.
    #[inline]
    pub fn carry(&mut self, carry: Carry) -> Vector {
        let delta = match carry {
            Carry::By(delta) => self.nearby.frame.to_frame(delta),
            Carry::Inferred if self.nearby.movers.is_empty() => Vector::ZERO,
            Carry::Inferred => self.infer_carry().unwrap_or(Vector::ZERO),
        };
        if delta == Vector::ZERO {
            return delta;
        }
        let from = self.capsule.base;
        let target = from + self.in_plane(delta);
        let mut planes = Planes::new();
        // Whatever moves is already where the ride ends. If it is in the way there, push-out sees it.
        self.contacts.clear();
        for _ in 0..4 {
            let base = self.capsule.base;
            let goal =
                self.solve(base, target, &planes, Leash { start: from, length: delta.length() });
            let clearance = self.rules.sweep_clearance();
            let hit = self
                .cast(goal - base, clearance, |contact| contact.source.mobility != Mobility::Still);
            let Some(hit) = hit else {
                self.capsule.base = goal;
                break;
            };
            self.capsule.base = base.lerp(goal, hit.fraction);
            planes.add(self.plane(&hit.contact), base);
        }
        self.refresh();
        self.capsule.base - from
    }

    /// Tries each moving body in turn: had the capsule been fixed to it during the step, would it
    /// now stand on it? The flattest such footing wins, unless still ground is as flat.
    fn infer_carry(&mut self) -> Option<Vector> {
        let (rules, frame, scope) = (self.rules, self.nearby.frame, self.nearby.scope);
        let still = self.contacts.iter().filter(|contact| {
            contact.source.mobility == Mobility::Still && self.is_walkable(contact)
        });
        let mut flattest =
            still.map(|contact| contact.normal.y + 1e-6).fold(rules.walkable, Real::max);
        let mut best = None;
        for handle in self.nearby.movers.clone() {
            let centre = frame.point_to_world(self.capsule.base);
            let delta =
                rigid::step_displacement(scope.queries.bodies.get(handle)?, centre, scope.dt);
            // Faster than this is a teleport.
            if delta.length_squared() > 4.0 * rules.height * rules.height || !delta.is_finite() {
                continue;
            }
            let delta = frame.to_frame(delta);
            let carried = self.capsule.at(self.capsule.base + delta);
            self.nearby.each_contact(&carried, 2.0 * rules.skin + self.touch, |contact| {
                let parent = scope
                    .queries
                    .colliders
                    .get(contact.source.collider)
                    .and_then(|collider| collider.parent());
                let stands = contact.source.walkable && contact.gap >= -rules.skin;
                if stands && parent == Some(handle) && contact.normal.y >= flattest {
                    (flattest, best) = (contact.normal.y, Some(delta));
                }
            });
        }
        best
    }
}
