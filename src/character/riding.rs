//! Riding a platform, and leaving it.

use super::RidingConfig;
use super::state::{Anchor, CharacterState};
use crate::math::{atan2, wrap};
use crate::mover::{Rules, Support};
use crate::nearby::Scope;
use crate::rigid;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Pose, Real, Vector};

/// What the platform did during the last step.
#[derive(Clone, Copy, Default)]
pub(super) struct Leg {
    pub body: Option<RigidBodyHandle>,
    pub carry: Vector,
    /// About up.
    pub turn: Real,
    /// What the character keeps if it leaves now.
    pub parting_velocity: Vector,
}

/// The pose and body of a collider that can be ridden.
fn platform(scope: &Scope<'_>, handle: ColliderHandle) -> Option<(Pose, RigidBodyHandle)> {
    let collider = scope.queries.colliders.get(handle).filter(|collider| collider.is_enabled())?;
    let (parent, body) = rigid::parent(scope.queries.bodies, collider)?;
    let pose = *collider.position();
    let sound = pose.translation.is_finite() && pose.rotation.is_finite();
    (sound && (body.is_kinematic() || rigid::is_loose(body))).then_some((pose, parent))
}

impl CharacterState {
    fn centre(&self, rules: &Rules) -> Vector {
        self.feet + self.up * rules.radius
    }

    /// Follows the anchor to where the step has put it.
    pub(super) fn begin_ride(
        &mut self,
        config: &RidingConfig,
        gravity: Real,
        rules: &Rules,
        scope: &Scope<'_>,
    ) -> Leg {
        let (dt, before) = (scope.dt, std::mem::take(&mut self.ride.velocity));
        let Some(anchor) = self.ride.anchor.take() else {
            return Leg::default();
        };
        let Some((pose, body)) = platform(scope, anchor.collider) else {
            return Leg::default();
        };
        let carry = pose.transform_point(anchor.local) - self.centre(rules);
        // No platform changes its move by a whole height from one tick to the next: it was
        // teleported, and the character stays behind.
        let jolt = carry.distance(before * dt);
        if jolt > rules.height {
            return Leg::default();
        }
        let velocity = carry / dt;
        if config.inertia && (before - velocity).dot(self.up) > 1.5 * gravity * dt {
            self.leave_with(before, rules);
            self.support = Support::Air;
            return Leg::default();
        }

        let spin = pose.rotation * anchor.rotation.inverse();
        self.ride.anchor = Some(Anchor { rotation: pose.rotation, ..anchor });
        self.ride.velocity = velocity;
        // A shorter teleport carries the character, but must not throw it.
        let sudden =
            jolt > 0.25 * rules.radius && velocity.length_squared() > before.length_squared();
        Leg {
            body: Some(body),
            carry,
            turn: if pose.rotation == anchor.rotation {
                0.0
            } else {
                wrap(2.0 * atan2(spin.xyz().dot(self.up), spin.w))
            },
            parting_velocity: if sudden { before } else { velocity },
        }
    }

    /// Anchors to the ground that the move ended on. `shift` is the move, less the platform's.
    pub(super) fn end_ride(&mut self, rules: &Rules, scope: &Scope<'_>, shift: Vector) {
        let ground = self.support.ground().map(|ground| ground.collider);
        if ground.is_some() && ground == self.ride.anchor.map(|anchor| anchor.collider) {
            return self.shift_anchor(shift);
        }
        let centre = self.centre(rules);
        self.ride.anchor = ground.and_then(|collider| {
            let (pose, _) = platform(scope, collider)?;
            Some(Anchor {
                collider,
                local: pose.inverse_transform_point(centre),
                rotation: pose.rotation,
            })
        });
        let velocity = self.ride.anchor.map(|anchor| scope.velocity_at(anchor.collider, centre));
        // A platform that has just been teleported by its next position has an absurd velocity.
        self.ride.velocity = velocity
            .filter(|velocity| velocity.length() * scope.dt <= 4.0 * rules.height)
            .unwrap_or(Vector::ZERO);
    }

    /// Moves the anchor by a translation in world space.
    pub(super) fn shift_anchor(&mut self, shift: Vector) {
        if let Some(anchor) = &mut self.ride.anchor {
            anchor.local += anchor.rotation.inverse() * shift;
        }
    }

    /// Takes on the ground's velocity, until it lands.
    pub(super) fn leave_with(&mut self, velocity: Vector, rules: &Rules) {
        self.slide += rules.in_plane(velocity.reject_from_normalized(self.up));
        self.rise += self.rise_of(velocity);
    }
}
