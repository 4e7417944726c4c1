//! The loose bodies around an idle character, and how each of them moves.

use super::joints::is_motorised;
use super::loose_body;
use crate::character::company::{Company, Neighbour};
use crate::character::limits::{RATTLE, RATTLING};
use crate::character::state::CharacterState;
use crate::nearby::Scope;
use crate::rigid;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) struct Loose<'a> {
    pub handle: RigidBodyHandle,
    pub body: &'a RigidBody,
    collider: ColliderHandle,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum OwnMotion {
    None,
    /// The lull waits for it.
    Spin,
    /// It sets the lull back. The bodies' places are added up, in which two that go or swing opposite ways do not show.
    Travel,
}

impl Loose<'_> {
    /// How it moves that the character does not cause. What that touches can roll on the spot for ever.
    pub fn own_motion(&self, state: &CharacterState, scope: &Scope<'_>, least: Real) -> OwnMotion {
        let is_its = |it: &ColliderHandle| scope.body_of(*it) == Some(self.handle);
        let is_ridden = state.ride.anchor.is_some_and(|it| is_its(&it.collider));
        let is_free =
            !(is_ridden || state.touching.iter().any(is_its)) || is_motorised(scope, self.handle);
        let spin = match is_free {
            true => self.body.angvel().length(),
            // A turntable. One that grinds its rider against a wall would be stopped by that.
            false if is_ridden && state.presence.badge.pushed == 0 => {
                let (turn, tilt) =
                    (self.body.angvel().dot(state.up), self.body.angvel().cross(state.up));
                // One that tilts faster than it turns is rocking, and its place tells how far.
                if turn.abs() > tilt.length() { turn.abs() } else { 0.0 }
            }
            false => 0.0,
        };
        let shape = scope.queries.known_collider(self.collider).shape();
        let size = || shape.compute_local_bounding_sphere().radius;
        // A jammed one can have a velocity and not move, which rapier sees through.
        let motion = match self.is_slow() {
            false if is_free && self.body.linvel().length() > least => OwnMotion::Travel,
            false if spin * size() > least => OwnMotion::Spin,
            _ => return OwnMotion::None,
        };
        if self.rattles(state, scope) { OwnMotion::None } else { motion }
    }

    /// Whether it rattles against a far heavier body that the character holds up.
    fn rattles(&self, state: &CharacterState, scope: &Scope<'_>) -> bool {
        let is_held_up = |it: &&ColliderHandle| {
            state.support.ground().is_none_or(|ground| ground.collider != **it)
                && loose_body(scope, **it)
                    .is_some_and(|it| it.1.mass() > RATTLING * self.body.mass())
        };
        let (own, way) = (scope.queries.known_collider(self.collider), self.body.linvel() * RATTLE);
        state.touching.iter().filter(is_held_up).any(|it| {
            let body = scope.body_of(*it);
            scope.queries.meets_either_way(own, way, |it| it.parent() == body)
        })
    }

    /// A point that goes with it, and goes as far as a plank's ends do when that tilts. A ball or a wheel that rolls on
    /// the spot leaves it where it is.
    pub fn place(&self, up: Vector) -> Vector {
        let own = &self.body.mass_properties().local_mprops;
        let axes = self.body.rotation() * own.principal_inertia_local_frame;
        let spread = own.principal_inertia() * own.inv_mass;
        let tilt = axes * (spread * (axes.inverse() * up)) * (3.0 / rigid::reach(self.body));
        self.body.center_of_mass() + if tilt.is_finite() { tilt } else { Vector::ZERO }
    }

    /// About the most that the last step moved that point.
    pub fn last_move(&self, dt: Real) -> Real {
        (self.body.linvel().length() + self.body.angvel().length() * rigid::reach(self.body)) * dt
    }

    /// Whether the last step counted toward its sleep, by rapier's own measure.
    pub fn is_slow(&self) -> bool {
        self.body.activation().time_since_can_sleep > 0.0
    }

    pub fn stirs(&self) -> bool {
        !rigid::is_asleep(self.body)
    }

    /// Not under a force of the game's, which is likely to wake it in each tick: a mark would only jolt it.
    pub fn can_sleep(&self) -> bool {
        let activation = self.body.activation();
        activation.normalized_linear_threshold.min(activation.angular_threshold) >= 0.0
            && [self.body.user_force(), self.body.user_torque()] == [Vector::ZERO; 2]
    }
}

/// The loose bodies within its lookout, and any that it rides, which is no neighbour while it goes with the frame.
pub(super) fn around<'a>(
    state: &CharacterState,
    scope: &Scope<'a>,
    company: &Company,
) -> SmallVec<[Loose<'a>; 8]> {
    let loose = |collider| {
        let (handle, body) = loose_body(scope, collider)?;
        Some(Loose { handle, body, collider })
    };
    let ridden = state.ride.anchor.filter(|_| state.is_held_up()).and_then(|it| loose(it.collider));
    let is_other = |it: &&Neighbour| ridden.is_none_or(|ridden| ridden.handle != it.body);
    let near = company.loose_in_sight().filter(is_other).filter_map(|it| loose(it.collider));
    ridden.into_iter().chain(near).collect()
}
