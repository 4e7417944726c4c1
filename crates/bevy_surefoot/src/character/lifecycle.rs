//! Gives a character its body, and takes that away.
//!
//! bevy_rapier makes the body from the entity's own `RigidBody` and `Collider`, and surefoot [adopts](super::adoption) it. So filters,
//! joints, child colliders and a change of context all know the entity.

use super::attached::remake_colliders;
use super::intent::Presses;
use super::mask::Unmasked;
use super::{CharacterBody, CharacterController, CharacterIntent, CharacterStatus};
use crate::drawing::Drawn;
use crate::fault::{Fault, Logged};
use crate::hierarchy::Hierarchy;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::query::QueryData;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::RapierContextLinkResolver;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::ColliderHandle;

/// The entity's `RigidBody` and `Collider` are the plugin's.
#[derive(Component)]
pub(crate) struct Furnished;

#[derive(QueryData)]
pub(crate) struct Candidate {
    entity: Entity,
    link: Option<&'static RapierContextEntityLink>,
    controller: &'static CharacterController,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    is_furnished: Has<Furnished>,
    drawn: Option<&'static Drawn>,
    has_parts: (Has<RigidBody>, Has<Collider>),
}

/// Before bevy_rapier reads the components. It would panic at a body with no context.
pub(crate) fn furnish(
    mut commands: Commands,
    resolver: RapierContextLinkResolver,
    contexts: Query<(), With<RapierContextSimulation>>,
    hierarchy: Hierarchy,
    candidates: Query<Candidate>,
) {
    let mut last_good = None;
    for it in &candidates {
        let context = resolver.resolve(it.entity, it.link, &mut commands);
        if !context.is_some_and(|context| last_good == Some(context) || contexts.contains(context))
        {
            Fault::NoContext(context).log(it.entity, &mut commands);
            commands.entity(it.entity).queue_silenced(unfurnish);
            continue;
        }
        last_good = context;
        // bevy_rapier misses a link that changed while the entity was `Disabled`.
        if it.drawn.is_some_and(|drawn| Some(drawn.context) != context) {
            commands.entity(it.entity).queue_silenced(|mut entity: EntityWorldMut| {
                remake_colliders(entity.remove::<RapierRigidBodyHandle>());
            });
        }
        if it.is_furnished && it.has_parts == (true, true) {
            continue;
        }
        let refusal = it.controller.check().err();
        let fault =
            refusal.map(|error| Fault::Refused("CharacterController", error)).or_else(|| {
                let is_finite = hierarchy.place(it.transform, it.child_of).in_world().is_finite();
                (!is_finite).then_some(Fault::TransformNotFinite)
            });
        if let Some(fault) = fault.filter(|_| it.drawn.is_none()) {
            fault.log(it.entity, &mut commands);
            continue;
        }
        commands.entity(it.entity).queue_silenced(|mut entity: EntityWorldMut| {
            if !entity.contains::<RapierRigidBodyHandle>() {
                remake_colliders(&mut entity);
            }
            // The adoption gives the collider its shape.
            let collider = (Collider::ball(0.5), ColliderScale::Absolute(Vec3::ONE));
            entity.insert((Furnished, RigidBody::KinematicVelocityBased, collider));
        });
    }
}

/// With its handles gone too, a `RigidBody` that the game inserts next gets a new body.
fn unfurnish(mut entity: EntityWorldMut) {
    if entity.contains::<Furnished>() {
        entity.remove::<(Furnished, CharacterBody, Unmasked, Drawn, Presses)>();
        entity.remove::<(RigidBody, RapierRigidBodyHandle, ReadMassProperties)>();
        entity.remove::<(Collider, ColliderScale, ReadColliderMassProperties)>();
        remake_colliders(&mut entity);
    }
}

pub(super) fn release(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
        entity.remove::<(CharacterIntent, CharacterStatus, Logged)>();
        unfurnish(entity);
    });
}

pub(super) fn forget_body(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(body) = world.get::<CharacterBody>(entity) else { return };
    let (context, collider) = (body.context, body.solver_collider());
    world.commands().queue(move |world: &mut World| {
        type Sets<'a> = (
            &'a mut RapierContextSimulation,
            &'a mut RapierContextColliders,
            &'a mut RapierRigidBodySet,
        );
        if let Ok(mut context) = world.get_entity_mut(context)
            && let Ok((mut simulation, mut colliders, mut bodies)) =
                context.get_components_mut::<Sets<'_>>()
        {
            remove_collider(collider, &mut simulation, &mut colliders, &mut bodies);
        }
    });
}

/// For the solver's collider, which bevy_rapier does not know.
pub(super) fn remove_collider(
    collider: ColliderHandle,
    simulation: &mut RapierContextSimulation,
    colliders: &mut RapierContextColliders,
    RapierRigidBodySet { bodies, soft_bodies, .. }: &mut RapierRigidBodySet,
) {
    colliders.colliders.remove(collider, &mut simulation.islands, bodies, soft_bodies, true);
}
