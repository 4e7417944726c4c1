//! Pushes what a move ran into.

use super::CharacterCollision;
use crate::rigid::{self, inelastic_impulse, inverse_mass_at};
use rapier3d::math::Real;
use rapier3d::pipeline::QueryPipelineMut;

/// One inelastic hit at the contact, at the speed of what was left of the move.
pub(super) fn push(
    dt: Real,
    queries: &mut QueryPipelineMut,
    mass: Real,
    collision: &CharacterCollision,
) {
    let Some(collider) = queries.colliders.get(collision.handle) else {
        return;
    };
    let Some((handle, body)) = collider.parent().and_then(|it| Some((it, queries.bodies.get(it)?)))
    else {
        return;
    };
    if !rigid::is_loose(body) || !queries.filter.test(queries.bodies, collision.handle, collider) {
        return;
    }
    let (point, inward) = (collision.hit.witness1, -collision.hit.normal1);
    let closing =
        (collision.translation_remaining / dt - body.velocity_at_point(point)).dot(inward);
    let impulse =
        inward * inelastic_impulse(closing, 1.0 / mass + inverse_mass_at(body, point, inward));
    if closing > 0.0
        && impulse.is_finite()
        && let Some(body) = queries.bodies.get_mut(handle)
    {
        body.apply_impulse_at_point(impulse, point, true);
    }
}
