//! Gives a character its body, and takes that away.
//!
//! bevy_rapier makes the body from the entity's own `RigidBody` and `Collider`, and surefoot adopts it. So filters,
//! joints, child colliders and a change of context all know the entity.

use super::attached::remake_colliders;
use super::body::Orders;
use super::events::Met;
use super::intent::Presses;
use super::mask::Unmasked;
use super::settings::Settings;
use super::solver::Decoy;
use super::{CharacterBody, CharacterController, CharacterEvent, CharacterIntent, CharacterStatus};
use crate::context::Context;
use crate::drawing::{Drawn, writes};
use crate::fault::{Fault, Logged};
use crate::hierarchy::Hierarchy;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::query::QueryData;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::RapierContextLinkResolver;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::ColliderHandle;
use surefoot::Character;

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
fn remove_collider(
    collider: ColliderHandle,
    simulation: &mut RapierContextSimulation,
    colliders: &mut RapierContextColliders,
    RapierRigidBodySet { bodies, soft_bodies, .. }: &mut RapierRigidBodySet,
) {
    colliders.colliders.remove(collider, &mut simulation.islands, bodies, soft_bodies, true);
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Orphan {
    entity: Entity,
    link: &'static RapierContextEntityLink,
    settings: Settings,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    handle: &'static RapierColliderHandle,
    collider: &'static mut Collider,
    status: Option<&'static mut CharacterStatus>,
    earlier: Option<(&'static mut CharacterBody, &'static Drawn)>,
}

/// It is new, or bevy_rapier has made its body again, as in a change of context, or the game has spoilt it.
type NeedsAdoption = (
    With<Furnished>,
    Or<(
        Without<CharacterBody>,
        Changed<RapierRigidBodyHandle>,
        Changed<RapierColliderHandle>,
        Changed<Collider>,
        Changed<SolverGroups>,
    )>,
);

/// After bevy_rapier has made the bodies.
pub(crate) fn adopt(
    mut commands: Commands,
    mut contexts: Query<Context>,
    hierarchy: Hierarchy,
    mut orphans: Query<Orphan, NeedsAdoption>,
    mut events: MessageWriter<CharacterEvent>,
) {
    for mut it in &mut orphans {
        if let Some((body, _)) = &it.earlier
            && let Ok(mut old) = contexts.get_mut(body.context)
        {
            let collider = body.solver_collider();
            remove_collider(collider, &mut old.simulation, &mut old.colliders, &mut old.bodies);
        }
        let Ok(mut context) = contexts.get_mut(it.link.0) else { continue };
        let place = hierarchy.place(it.transform, it.child_of);
        let mut met = Met::default();
        let adopted = match &mut it.earlier {
            None => {
                let (config, pose) = (it.settings.config(), place.in_world());
                Character::adopt(&mut context, config, it.handle.0, pose.translation).and_then(
                    |mut character| {
                        writes::face(&mut character, pose.rotation)?;
                        let drawn = Drawn::new(&character, context.entity, place);
                        Ok((character, drawn))
                    },
                )
            }
            Some((old, drawn)) => {
                let state = if old.context == context.entity {
                    met = std::mem::take(&mut old.met);
                    old.state().clone()
                } else {
                    events.write_batch(old.met.part_from_all(it.entity, it.status.as_mut()));
                    old.state().without_handles()
                };
                Character::adopt(&mut context, *old.config(), it.handle.0, old.feet()).and_then(
                    |mut character| {
                        character.set_moves(*old.moves())?;
                        character.restore(&mut context, &state)?;
                        Ok((character, drawn.in_context(context.entity)))
                    },
                )
            }
        };
        let (mut character, mut drawn) = match adopted {
            Ok(adopted) => adopted,
            Err(error) => {
                let is_of_place = matches!(error, surefoot::Error::InvalidInput { .. });
                let component = if is_of_place { "Transform" } else { "CharacterController" };
                Fault::Refused(component, error).log(it.entity, &mut commands);
                continue;
            }
        };
        it.settings.give_to(&mut character, &mut drawn, &mut commands);

        let colliders = &mut context.colliders.colliders;
        let mut decoy = Decoy::new(&character, colliders);
        decoy.hide(&character, colliders);
        show_shape(&character, &context.colliders, &mut it.collider);
        if let Some(status) = &mut it.status {
            CharacterStatus::update(status, &character, &context.colliders.colliders, None);
        }
        let orders = it.earlier.map_or_else(Orders::default, |(old, _)| old.orders);
        let (context, unmasked) = (context.entity, Unmasked(character.body()));
        let body = CharacterBody { character, context, decoy, met, orders, is_enabled: false };
        commands.entity(it.entity).try_insert((body, drawn, unmasked, Presses::default()));
    }
}

/// Keeps the `Collider` component true, unseen by bevy_rapier, which would hand the shape back.
pub(super) fn show_shape(
    character: &Character,
    colliders: &RapierContextColliders,
    component: &mut Mut<Collider>,
) {
    if let Some(collider) = colliders.colliders.get(character.collider()) {
        *component.bypass_change_detection() = collider.shared_shape().clone().into();
    }
}
