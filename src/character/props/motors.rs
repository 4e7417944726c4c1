//! Whether a body's motor is stronger than the character.
//!
//! A motor gives its body back all of its speed within each step, so its force does not show in the body's momentum.

use super::Props;
use crate::math::turn_about;
use crate::nearby::Scope;
use crate::rigid::reach;
use rapier3d::dynamics::{ImpulseJoint, JointMotor, MotorModel, RigidBody, RigidBodyHandle};
use rapier3d::math::{Real, Vector};

impl Props<'_> {
    /// Whether a motor, from a mount that cannot give way, would push at `point` harder than its legs can resist.
    pub(super) fn is_overpowered(
        &self,
        scope: &Scope<'_>,
        handle: RigidBodyHandle,
        point: Vector,
    ) -> bool {
        let Some(joints) = scope.own.and_then(|own| own.joints) else { return false };
        let is_stronger = |joint: &ImpulseJoint| {
            let ends = scope.queries.body(joint.body1()).zip(scope.queries.body(joint.body2()));
            ends.filter(|(first, second)| !(first.is_dynamic() && second.is_dynamic())).is_some_and(
                |ends| {
                    stall_force(joint, ends, point, self.rules.radius) * self.dt > self.strength()
                },
            )
        };
        let all = joints.impulse.attached_joints(handle).map(|it| it.3);
        all.filter(|it| !it.data.motor_axes.is_empty() && it.data.is_enabled()).any(is_stronger)
    }
}

/// The greatest force of any of a joint's motors on what holds its body still at `point`, with a lever of at least `shortest`.
fn stall_force(
    joint: &ImpulseJoint,
    (first, second): (&RigidBody, &RigidBody),
    point: Vector,
    shortest: Real,
) -> Real {
    let (data, body) = (&joint.data, if first.is_dynamic() { first } else { second });
    let mount = first.position() * data.local_frame1;
    let now = mount.inv_mul(&(second.position() * data.local_frame2));
    let force = |index: usize| {
        let (motor, axis) = (&data.motors[index], Vector::AXES[index % 3]);
        if index < 3 {
            return stall(motor, now.translation.dot(axis), body.mass());
        }
        let lever = |to: Vector| mount.inverse_transform_point(to).reject_from_normalized(axis);
        let spread = lever(body.center_of_mass()).length_squared() + reach(body).powi(2) / 3.0;
        let angle = turn_about(now.rotation, axis);
        stall(motor, angle, body.mass() * spread) / lever(point).length().max(shortest)
    };
    let driven = data.motor_axes.bits() & !data.locked_axes.bits();
    (0..6).filter(|index| driven & (1 << index) != 0).map(force).fold(0.0, Real::max)
}

/// A motor's force or torque while its axis stays at `place`.
fn stall(motor: &JointMotor, place: Real, inertia: Real) -> Real {
    let pull = motor.damping * motor.target_vel + motor.stiffness * (motor.target_pos - place);
    let scale = if motor.model == MotorModel::AccelerationBased { inertia } else { 1.0 };
    (pull.abs() * scale).min(motor.max_force)
}
