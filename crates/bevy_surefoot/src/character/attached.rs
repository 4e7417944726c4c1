//! The colliders on a character's children, which are part of its body.

use super::lifecycle::Furnished;
use bevy::ecs::event::EventPattern;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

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
