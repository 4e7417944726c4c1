//! What the last step did to a capsule that has no memory, worked out from velocities.

use super::impacts::{self, Passage, Passer, Passers};
use super::motion::Motion;
use crate::nearby::{Drift, Mobility, Scope};
use crate::rigid;
use crate::tolerances::{STILL_GROUND_FIRST, STOOD_ON, TELEPORT, TRACE};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};

impl Motion<'_> {
    /// The ride and the impacts, if there were any. Dynamic bodies make no impacts, since a capsule
    /// with no mass cannot share one.
    #[cold]
    pub fn follow_step(&mut self) -> Option<(Drift, Passage)> {
        let (rules, frame, scope) = (self.rules, self.nearby.frame, *self.nearby.scope);
        let feet = frame.point_to_world(self.capsule.base - Vector::Y * rules.radius);
        let ride = self.infer_ride();
        let carry = rules.in_plane(ride.map_or(Vector::ZERO, |(_, carry)| carry));
        let drift = Drift {
            velocity: carry / scope.dt,
            platform: ride.map(|(body, carry)| (body, carry / scope.dt)),
            tolerance: rules.same_move(feet) / scope.dt,
            is_fresh: false,
        };
        let scope = Scope { drift, ..scope };
        let mut passers: Passers = Passer::still(carry).collect();
        for handle in &self.nearby.movers {
            let body = scope.queries.known_body(*handle);
            if body.is_kinematic() && drift.mobility(*handle, body) == Mobility::Driven {
                passers.extend(Passer::body(rules, scope, feet, *handle));
            }
        }
        let passage = impacts::pass(rules, scope, feet, carry, &mut passers);
        let is_idle = carry == Vector::ZERO && passage.impacts.is_empty();
        (!is_idle).then_some((drift, passage))
    }

    /// Tries each moving body in turn: had the capsule been fixed to it during the step, would it
    /// now stand on it? The flattest such footing wins, unless still ground is as flat. Returns the
    /// body, and how far it went in world space.
    fn infer_ride(&mut self) -> Option<(RigidBodyHandle, Vector)> {
        let (rules, frame, scope) = (self.rules, self.nearby.frame, *self.nearby.scope);
        let from = self.stance(self.capsule.base);
        let still = self.touched(from).iter().filter(|it| it.is_still() && it.source.walkable);
        let mut flattest = still.map(|it| it.normal.y + STILL_GROUND_FIRST).fold(TRACE, Real::max);
        let (centre, mut best) = (frame.point_to_world(from.base), None);
        for handle in self.nearby.movers.clone() {
            let body = scope.queries.body(handle)?;
            let carry = rigid::step_displacement(body, centre, scope.dt);
            if carry.length() > TELEPORT * rules.height {
                continue;
            }
            // rapier finds a trace of velocity in a position-based body that never moves.
            let is_parked = !rigid::spins(body) && carry.length() < rigid::parked_move(body);
            let ride = (!is_parked).then_some((handle, carry));
            let carried = self.capsule.at(from.base + frame.to_frame(carry));
            let [least, most] = STOOD_ON.map(|skins| skins * rules.skin);
            self.nearby.each_contact(&carried, most + self.touch_reach, |contact| {
                let parent = scope.body_of(contact.source.collider);
                let stands = contact.source.walkable && contact.gap >= least;
                let upward = contact.normal.y + if is_parked { STILL_GROUND_FIRST } else { 0.0 };
                if stands && parent == Some(handle) && upward >= flattest {
                    (flattest, best) = (upward, ride);
                }
            });
        }
        best
    }
}
