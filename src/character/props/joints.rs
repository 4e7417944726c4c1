//! What a body's joints make of a push.

use crate::character::limits::{REDUNDANT, UNHINGED, VOID};
use crate::nearby::{Queries, Scope};
use rapier3d::dynamics::{ImpulseJoint, JointAxesMask, RigidBody, RigidBodyHandle};
use rapier3d::geometry::Collider;
use rapier3d::math::{Pose, Real, Vector};
use smallvec::SmallVec;

/// An impulse on a body, with its moment about the centre of mass.
#[derive(Clone, Copy)]
pub(super) struct Thrust {
    pub impulse: Vector,
    pub torque: Vector,
}

impl Thrust {
    pub const NONE: Self = Self { impulse: Vector::ZERO, torque: Vector::ZERO };

    /// `arm` is from the centre of mass.
    pub fn at(impulse: Vector, arm: Vector) -> Self {
        Self { impulse, torque: arm.cross(impulse) }
    }

    pub fn times(self, factor: Real) -> Self {
        Self { impulse: self.impulse * factor, torque: self.torque * factor }
    }

    pub fn less(self, other: Self) -> Self {
        Self { impulse: self.impulse - other.impulse, torque: self.torque - other.torque }
    }

    /// The velocity and the spin that it gives a free body.
    pub fn effect(&self, body: &RigidBody) -> [Vector; 2] {
        let mass = body.mass_properties();
        [
            mass.effective_inv_mass * self.impulse,
            mass.effective_world_inv_inertia.mul_vec(self.torque),
        ]
    }

    /// The speed that it gives a free body, in the way in which `other` acts.
    pub fn speed_along(&self, other: &Self, body: &RigidBody) -> Real {
        let [velocity, spin] = self.effect(body);
        velocity.dot(other.impulse) + spin.dot(other.torque)
    }

    /// The part of it that is borne by the body's joints to what cannot give way. Near a door's hinge that is most
    /// of it, and the rest turns the door the other way than the whole would.
    pub fn borne_by_joints(self, scope: &Scope<'_>, handle: RigidBodyHandle) -> Option<Self> {
        Some(self.less(self.past_joints(scope, handle)?).times(1.0 - UNHINGED))
    }

    /// What those joints leave of it, if there are any.
    pub fn past_joints(self, scope: &Scope<'_>, handle: RigidBodyHandle) -> Option<Self> {
        let (queries, joints) = (scope.queries, scope.own?.joints?.impulse);
        let body = queries.known_body(handle);
        // Thrusts that a joint takes whole, made independent of each other.
        let mut taken = SmallVec::<[Self; 6]>::new();
        let rest = |thrust: Self, taken: &[Self]| {
            taken.iter().fold(thrust, |rest, it| rest.less(it.times(rest.speed_along(it, body))))
        };
        for (.., joint) in joints.attached_joints(handle) {
            // Those of one joint are all needed, however alike they seem on a thin rod.
            let least = if taken.is_empty() { VOID } else { REDUNDANT };
            for lock in locks(joint, queries, handle) {
                let new = rest(lock, &taken);
                let size = new.speed_along(&new, body);
                if size > least * lock.speed_along(&lock, body) && taken.len() < 6 {
                    taken.push(new.times(1.0 / size.sqrt()));
                }
            }
        }
        (!taken.is_empty()).then(|| rest(self, &taken))
    }
}

/// A thrust on `handle` for each axis that the joint locks, unless the body at its other end can give way.
fn locks(
    joint: &ImpulseJoint,
    queries: Queries<'_>,
    handle: RigidBodyHandle,
) -> SmallVec<[Thrust; 6]> {
    let Some((first, second)) = queries.body(joint.body1()).zip(queries.body(joint.body2())) else {
        return SmallVec::new();
    };
    let (own, other) = if joint.body1() == handle { (first, second) } else { (second, first) };
    let turn = first.rotation() * joint.data.local_frame1.rotation;
    let arm = second.position() * joint.data.local_frame2.translation - own.center_of_mass();
    let axes = Vector::AXES.map(|axis| turn * axis);
    let all = axes.map(|axis| Thrust::at(axis, arm)).into_iter();
    let all = all.chain(axes.map(|torque| Thrust { impulse: Vector::ZERO, torque }));
    let holds = joint.data.is_enabled() && !other.is_dynamic();
    let is_locked = |axis: usize| holds && joint.data.locked_axes.bits() & (1 << axis) != 0;
    all.enumerate().filter(|(axis, _)| is_locked(*axis)).map(|(_, lock)| lock).collect()
}

/// What a body is joined to, that cannot give way.
pub(super) fn holder<'a>(scope: &Scope<'a>, handle: RigidBodyHandle) -> Option<&'a RigidBody> {
    let joints = scope.own?.joints?.impulse.attached_joints(handle);
    let ends = joints.filter(|it| it.3.data.is_enabled()).flat_map(|it| [it.0, it.1]);
    ends.filter_map(|it| scope.queries.body(it)).find(|it| !it.is_dynamic())
}

/// A joint may have a motor or a spring.
pub(super) fn is_jointed(scope: &Scope<'_>, collider: &Collider) -> bool {
    let joints = scope.own.and_then(|own| own.joints);
    collider.parent().zip(joints).is_some_and(|(body, joints)| {
        joints.impulse.attached_joints(body).next().is_some()
            || joints.multibody.rigid_body_link(body).is_some()
    })
}

/// Whether a joint that should hold a point of the body in place is off by `most`.
pub(super) fn is_torn(scope: &Scope<'_>, body: RigidBodyHandle, most: Real) -> bool {
    let is_apart = |joint: &ImpulseJoint| {
        let anchor =
            |body, frame: Pose| Some(scope.queries.body(body)?.position() * frame.translation);
        let first = anchor(joint.body1(), joint.data.local_frame1);
        let anchors = first.zip(anchor(joint.body2(), joint.data.local_frame2));
        joint.data.is_enabled()
            && joint.data.locked_axes.contains(JointAxesMask::LIN_AXES)
            && anchors.is_some_and(|(a, b)| a.distance(b) > most)
    };
    let joints = scope.own.and_then(|own| own.joints);
    joints.is_some_and(|it| it.impulse.attached_joints(body).any(|it| is_apart(it.3)))
}

/// Whether the game may be turning a body, by a torque or a motor.
pub(super) fn is_motorised(scope: &Scope<'_>, body: RigidBodyHandle) -> bool {
    scope.queries.known_body(body).user_torque() != Vector::ZERO
        || scope.own.and_then(|own| own.joints).is_none_or(|joints| {
            joints.impulse.attached_joints(body).any(|it| !it.3.data.motor_axes.is_empty())
                || joints.multibody.rigid_body_link(body).is_some()
        })
}
