//! Questions about rapier's bodies that several modules ask.

use rapier3d::dynamics::RigidBody;
use rapier3d::math::{Real, Vector};

/// The speed along `direction` that a unit impulse that way gives the body's `point`. Locked axes
/// give none.
pub(crate) fn inverse_mass_at(body: &RigidBody, point: Vector, direction: Vector) -> Real {
    let mass = body.mass_properties();
    let torque = (point - mass.world_com).cross(direction);
    direction.dot(mass.effective_inv_mass * direction)
        + torque.dot(mass.effective_world_inv_inertia.mul_vec(torque))
}
