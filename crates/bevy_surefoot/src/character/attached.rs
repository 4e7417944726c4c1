//! The colliders on a character's children, which are part of its body.

use super::lifecycle::Furnished;
use crate::context::ContextItem;
use bevy::ecs::event::EventPattern;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use surefoot::Character;

/// bevy_rapier looks for a collider's body only as it makes the collider.
pub(super) fn remake_colliders(entity: &mut EntityWorldMut) {
    let mut left = vec![entity.id()];
    entity.world_scope(|world| {
        while let Some(next) = left.pop() {
            let children = world.get::<Children>(next).into_iter().flatten();
            left.extend(children.filter(|child| world.get::<RigidBody>(**child).is_none()));
            if let Ok(mut entity) = world.get_entity_mut(next) {
                entity.remove::<RapierColliderHandle>();
            }
        }
    });
}

/// For what a character picks up or drops. Left loose, a child would push its parent away for ever.
pub(crate) fn rehome<E: EventPattern<Event: EntityEvent>>(
    change: On<E>,
    mut commands: Commands,
    parents: Query<&ChildOf>,
    characters: Query<(), With<Furnished>>,
) {
    let entity = change.event_target();
    if parents.iter_ancestors(entity).any(|ancestor| characters.contains(ancestor)) {
        commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
            if !entity.contains::<RigidBody>() {
                remake_colliders(&mut entity);
            }
        });
    }
}

/// Brings them to where the body has been placed. rapier would in its next step, a tick late for a ray at a hitbox.
pub(super) fn bring_along(character: &Character, context: &mut ContextItem<'_, '_>) {
    let Some(body) = context.bodies.bodies.get(character.body()) else { return };
    let RapierContextSimulation { broad_phase, integration_parameters, .. } =
        &mut *context.simulation;
    let colliders = &mut context.colliders.colliders;
    let own = [character.collider(), character.solver_collider()];
    for &handle in body.colliders().iter().filter(|it| !own.contains(it)) {
        let collider = &colliders[handle];
        let pose = body.position() * collider.position_wrt_parent().copied().unwrap_or_default();
        // An entry would bring a disabled collider back into rapier's queries.
        if pose != *collider.position() && collider.is_enabled() && body.is_enabled() {
            colliders[handle].set_position(pose);
            let margin = 0.5 * integration_parameters.prediction_distance();
            let bounds = colliders[handle].compute_collision_aabb(margin);
            broad_phase.set_aabb(integration_parameters, handle, bounds);
        }
    }
}
