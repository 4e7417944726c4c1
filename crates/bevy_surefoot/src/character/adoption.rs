//! Makes a character of the body that bevy_rapier has made.

use super::body::Orders;
use super::events::Met;
use super::intent::Presses;
use super::lifecycle::{Furnished, remove_collider};
use super::mask::Unmasked;
use super::settings::Settings;
use super::solver::Decoy;
use super::{CharacterBody, CharacterEvent, CharacterStatus};
use crate::context::{Context, ContextItem};
use crate::drawing::{Drawn, writes};
use crate::fault::Fault;
use crate::hierarchy::{Hierarchy, Place};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::ColliderHandle;
use surefoot::{Character, Error};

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

pub(crate) fn adopt(
    mut commands: Commands,
    mut contexts: Query<Context>,
    hierarchy: Hierarchy,
    mut orphans: Query<Orphan, NeedsAdoption>,
    mut events: MessageWriter<CharacterEvent>,
) {
    for mut it in &mut orphans {
        let (mut met, mut orders) = (Met::default(), Orders::default());
        if let Some((body, _)) = &mut it.earlier {
            if let Ok(mut old) = contexts.get_mut(body.context) {
                let collider = body.solver_collider();
                remove_collider(collider, &mut old.simulation, &mut old.colliders, &mut old.bodies);
            }
            if body.context != it.link.0 {
                events.write_batch(body.met.part_from_all(it.entity, it.status.as_mut()));
            }
            (met, orders) = (std::mem::take(&mut body.met), body.orders);
        }

        let Ok(mut context) = contexts.get_mut(it.link.0) else { continue };
        let adopted = match &it.earlier {
            Some((body, drawn)) => go_on(body, it.handle.0, &mut context)
                .map(|character| (character, drawn.in_context(context.entity))),
            None => {
                it.start(hierarchy.place(it.transform, it.child_of), &mut context, &mut commands)
            }
        };
        let (mut character, mut drawn) = match adopted {
            Ok(adopted) => adopted,
            Err(error) => {
                let is_of_place = matches!(error, Error::InvalidInput { .. });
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
        let (context, unmasked) = (context.entity, Unmasked(character.body()));
        // Its first step enables it, unless the game says otherwise.
        let body = CharacterBody { character, context, decoy, met, orders, is_enabled: false };
        commands.entity(it.entity).try_insert((body, drawn, unmasked, Presses::default()));
    }
}

impl OrphanItem<'_, '_> {
    fn start(
        &self,
        place: Place,
        context: &mut ContextItem<'_, '_>,
        commands: &mut Commands,
    ) -> Result<(Character, Drawn), Error> {
        let (config, pose) = (self.settings.config(), place.in_world());
        let mut character = Character::adopt(context, config, self.handle.0, pose.translation)?;
        if let Err(error) = writes::face(&mut character, pose.rotation) {
            Fault::Refused("Transform", error).log(self.entity, commands);
        }
        let drawn = Drawn::new(&character, context.entity, place);
        Ok((character, drawn))
    }
}

/// The same character, on a new collider.
fn go_on(
    old: &CharacterBody,
    collider: ColliderHandle,
    context: &mut ContextItem<'_, '_>,
) -> Result<Character, Error> {
    let is_at_home = old.context == context.entity;
    let state = if is_at_home { old.state().clone() } else { old.state().without_handles() };
    let mut character = Character::adopt(context, *old.config(), collider, old.feet())?;
    character.set_moves(*old.moves())?;
    character.restore(context, &state)?;
    Ok(character)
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
