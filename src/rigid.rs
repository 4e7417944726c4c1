//! Questions about rapier's bodies that several modules ask.

use crate::math::{PI, rounding, sin_cos};
use crate::tolerances::{PARKED_SPIN, SAME_MOVE, TRACE};
use rapier3d::dynamics::{RigidBody, RigidBodyType};
use rapier3d::math::{Real, Vector};

/// Radians. rapier lets a body turn no further in a step, unless it allows fast rotation.
pub(crate) const MOST_TURN: Real = 0.25 * PI;

/// The speed along `direction` that a unit impulse that way gives the body's `point`. Locked axes
/// give none.
pub(crate) fn inverse_mass_at(body: &RigidBody, point: Vector, direction: Vector) -> Real {
    let mass = body.mass_properties();
    let torque = (point - mass.world_com).cross(direction);
    direction.dot(mass.effective_inv_mass * direction)
        + torque.dot(mass.effective_world_inv_inertia.mul_vec(torque))
}

/// How far it reaches from its centre of mass, by its inertia: half of the diagonal of a box that has the same.
pub(crate) fn reach(body: &RigidBody) -> Real {
    let own = &body.mass_properties().local_mprops;
    (1.5 * own.principal_inertia().element_sum() * own.inv_mass).sqrt()
}

/// Whether impulses move it. A soft body's frame is dynamic, but only follows its particles.
pub(crate) fn is_loose(body: &RigidBody) -> bool {
    body.is_dynamic() && !body.is_soft_frame()
}

/// Whether the last step moved it by its velocity. A sleeping body can have one too.
#[inline]
pub(crate) fn is_under_way(body: &RigidBody) -> bool {
    body.is_moving() && !body.is_sleeping() && !body.is_soft_frame()
}

/// Zero unless it is [under way](is_under_way).
#[inline]
pub(crate) fn linear_velocity(body: &RigidBody) -> Vector {
    if body.is_sleeping() { Vector::ZERO } else { body.linvel() }
}

/// Whether it turns by more than rounding.
#[inline]
pub(crate) fn spins(body: &RigidBody) -> bool {
    !body.is_sleeping() && body.angvel().length_squared() > PARKED_SPIN * PARKED_SPIN
}

/// Whether its spin tells nothing of the last step, so that its turn counts as a teleport. Where a pose's
/// rotation changes its sign, as it does when an angle wraps, rapier finds nearly a whole turn the other way. By
/// default it then cuts that to an eighth of a turn, and the true spin is lost.
#[inline]
pub(crate) fn has_false_spin(body: &RigidBody, dt: Real) -> bool {
    body.body_type() == RigidBodyType::KinematicPositionBased && {
        let turn = step_turn(body, dt);
        turn > PI || (turn - MOST_TURN).abs() < TRACE
    }
}

/// Whether the last step turned it by its spin.
#[inline]
pub(crate) fn has_spun(body: &RigidBody, dt: Real) -> bool {
    spins(body) && !has_false_spin(body, dt)
}

/// The velocity of its `point`. An impulse since the last step may have left it more spin than the next will let it keep.
#[inline]
pub(crate) fn velocity_at(body: &RigidBody, point: Vector, dt: Real) -> Vector {
    let most = (1.0 + TRACE) * MOST_TURN / dt;
    if body.angvel().length_squared() <= most * most || body.is_fast_rotation_allowed() {
        return body.velocity_at_point(point);
    }
    body.linvel() + body.angvel().clamp_length_max(most).cross(point - body.center_of_mass())
}

/// The impulse that stops two things from closing at `speed`, given their inverse masses.
pub(crate) fn inelastic_impulse(speed: Real, inverse_masses: Real) -> Real {
    if speed > 0.0 { speed / inverse_masses } else { 0.0 }
}

/// How far the last step moved its centre of mass. rapier damps a velocity after it has used it.
pub(crate) fn step_shift(body: &RigidBody, dt: Real) -> Vector {
    linear_velocity(body) * (dt * (1.0 + dt * body.linear_damping()))
}

/// The same for the angle of its spin.
#[inline]
fn step_turn(body: &RigidBody, dt: Real) -> Real {
    body.angvel().length() * dt * (1.0 + dt * body.angular_damping())
}

/// How far the last step carried the point of the body that was at `point` before it. A step turns
/// a body about its centre of mass, so this follows the arc and not its tangent.
pub(crate) fn step_displacement(body: &RigidBody, point: Vector, dt: Real) -> Vector {
    let shift = step_shift(body, dt);
    if !has_spun(body, dt) {
        return shift;
    }
    let (axis, _) = body.angvel().normalize_and_length();
    let arm = point - (body.center_of_mass() - shift);
    let (sin, cos) = sin_cos(0.5 * step_turn(body, dt));
    let across = axis.cross(arm);
    shift + (across * cos + axis.cross(across) * sin) * (2.0 * sin)
}

/// The longest move in a step that rapier's rounding can give a body that is not moved.
pub(crate) fn parked_move(body: &RigidBody) -> Real {
    let is_rounded = body.body_type() == RigidBodyType::KinematicPositionBased
        && body.rotation().xyz() != Vector::ZERO;
    if is_rounded { SAME_MOVE * rounding(body.center_of_mass()) } else { 0.0 }
}

/// It and the rest of its island.
#[inline]
pub(crate) fn is_asleep(body: &RigidBody) -> bool {
    body.is_sleeping() && !body.is_moving()
}

/// A body that is marked as asleep keeps its velocity, until the rest of its island sleeps too.
pub(crate) fn is_only_marked(body: &RigidBody) -> bool {
    body.is_sleeping() && body.is_moving()
}
