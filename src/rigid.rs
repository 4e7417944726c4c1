//! Questions about rapier's bodies that several modules ask.

use crate::math::sin_cos;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle, RigidBodySet};
use rapier3d::geometry::{Collider, ColliderHandle, ColliderSet, InteractionGroups};
use rapier3d::math::{Real, Vector};

/// The speed along `direction` that a unit impulse that way gives the body's `point`. Locked axes
/// give none.
pub(crate) fn inverse_mass_at(body: &RigidBody, point: Vector, direction: Vector) -> Real {
    let mass = body.mass_properties();
    let torque = (point - mass.world_com).cross(direction);
    direction.dot(mass.effective_inv_mass * direction)
        + torque.dot(mass.effective_world_inv_inertia.mul_vec(torque))
}

/// The body of a collider.
#[inline]
pub(crate) fn parent<'a>(
    bodies: &'a RigidBodySet,
    collider: &Collider,
) -> Option<(RigidBodyHandle, &'a RigidBody)> {
    let handle = collider.parent()?;
    Some((handle, bodies.get(handle)?))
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

/// The impulse that stops two things from closing at `speed`, given their inverse masses.
pub(crate) fn inelastic_impulse(speed: Real, inverse_masses: Real) -> Real {
    if speed > 0.0 { speed / inverse_masses } else { 0.0 }
}

/// How far the last step carried the point of the body that was at `point` before it. A step turns
/// a body about its centre of mass, so this follows the arc and not its tangent.
pub(crate) fn step_displacement(body: &RigidBody, point: Vector, dt: Real) -> Vector {
    let shift = body.linvel() * dt;
    let (axis, rate) = body.angvel().normalize_and_length();
    if rate == 0.0 {
        return shift;
    }
    let arm = point - (body.center_of_mass() - shift);
    let (sin, cos) = sin_cos(0.5 * rate * dt);
    let across = axis.cross(arm);
    shift + (across * cos + axis.cross(across) * sin) * (2.0 * sin)
}

/// The solver lets nothing push a body of higher dominance, and so a dominant dynamic body would
/// sink into a character.
pub(crate) const CHARACTER_DOMINANCE: i8 = i8::MAX;

/// A character's body is known by its dominance and its first collider: a capsule that the solver
/// ignores. Its second collider stands in for it in the solver. This leaves `user_data` to the game.
#[inline]
pub(crate) fn character_colliders(
    body: &RigidBody,
    colliders: &ColliderSet,
) -> Option<[ColliderHandle; 2]> {
    let &[whole, core, ..] = body.colliders() else {
        return None;
    };
    let is_marked = |first: &Collider| {
        first.solver_groups() == InteractionGroups::none() && first.shape().as_capsule().is_some()
    };
    let is_character = body.dominance_group() == CHARACTER_DOMINANCE
        && body.is_kinematic()
        && colliders.get(whole).is_some_and(is_marked);
    is_character.then_some([whole, core])
}
