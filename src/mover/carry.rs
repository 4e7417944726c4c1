//! The ride on a platform: a swept move of its own, before the one asked for.

use super::motion::Motion;
use super::trial::Stance;
use crate::nearby::Guard;
use crate::rigid;
use crate::tolerances::{STILL_GROUND_FIRST, STOOD_ON, TELEPORT};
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
    /// Also returns how far it went.
    #[inline(always)]
    pub fn carry(&mut self, from: Stance, carry: Carry) -> (Stance, Vector) {
        let delta = match carry {
            Carry::By(delta) => self.nearby.frame.to_frame(delta),
            Carry::Inferred if self.nearby.movers.is_empty() => Vector::ZERO,
            Carry::Inferred => self.infer_carry(from).unwrap_or(Vector::ZERO),
        };
        if delta == Vector::ZERO {
            return (from, delta);
        }
        // Whatever moves is already where the ride ends. If it is in the way there, depenetration
        // sees it.
        let still = Guard { ignores: |it| !it.is_still(), ..self.skin() };
        let to = self.slide(from, self.in_plane(delta), still).stance;
        (to, to.base - from.base)
    }

    /// Tries each moving body in turn: had the capsule been fixed to it during the step, would it
    /// now stand on it? The flattest such footing wins, unless still ground is as flat.
    fn infer_carry(&mut self, from: Stance) -> Option<Vector> {
        let (rules, frame, scope) = (self.rules, self.nearby.frame, self.nearby.scope);
        let still = self.touched(from).iter().filter(|it| it.is_still() && self.is_floor(it));
        let mut flattest =
            still.map(|it| it.normal.y + STILL_GROUND_FIRST).fold(rules.walkable, Real::max);
        let mut best = None;
        for handle in self.nearby.movers.clone() {
            let centre = frame.point_to_world(from.base);
            let delta =
                rigid::step_displacement(scope.queries.bodies.get(handle)?, centre, scope.dt);
            if delta.length() > TELEPORT * rules.height || !delta.is_finite() {
                continue;
            }
            let delta = frame.to_frame(delta);
            let carried = self.capsule.at(from.base + delta);
            let [least, most] = STOOD_ON.map(|skins| skins * rules.skin);
            self.nearby.each_contact(&carried, most + self.touch_reach, |contact| {
                let parent = scope.body_of(contact.source.collider);
                let stands = contact.source.walkable && contact.gap >= least;
                if stands && parent == Some(handle) && contact.normal.y >= flattest {
                    (flattest, best) = (contact.normal.y, Some(delta));
                }
            });
        }
        best
    }
}
