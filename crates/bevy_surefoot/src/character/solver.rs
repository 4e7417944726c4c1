//! Shows a character's second collider to rapier's step alone.
//!
//! bevy_rapier knows one collider of an entity. A query would name a character twice, and `exclude_collider` would
//! leave its [solver's collider](Character::solver_collider) in the way. So outside the step, a far-off decoy has
//! that collider's place in rapier's set. To move the collider itself would wake all that it touches.

use super::CharacterBody;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderSet};
use surefoot::Character;

/// Off every axis and diagonal, so that no ray goes there.
const FAR_OFF: Vec3 = Vec3::new(3.1e11, -7.3e11, 1.7e11);

/// Whichever of the decoy and the solver's collider is not in the set.
#[derive(Debug)]
pub(super) struct Decoy {
    spare: RawCollider,
    is_in_set: bool,
}

impl Decoy {
    /// Not in the set yet.
    pub fn new(character: &Character, colliders: &ColliderSet) -> Self {
        Self { spare: colliders[character.solver_collider()].clone(), is_in_set: false }
    }

    pub fn hide(&mut self, character: &Character, colliders: &mut ColliderSet) {
        if !self.is_in_set
            && let Some(slot) = colliders.get_mut(character.solver_collider())
        {
            std::mem::swap(slot, &mut self.spare);
            slot.set_translation(FAR_OFF);
            self.is_in_set = true;
        }
    }

    /// Gives the solver's collider, unless that or its body has been removed.
    pub fn reveal<'a>(
        &mut self,
        character: &Character,
        colliders: &'a mut ColliderSet,
    ) -> Option<&'a mut RawCollider> {
        let slot = colliders.get_mut(character.solver_collider())?;
        slot.parent().filter(|body| *body == character.body())?;
        if std::mem::take(&mut self.is_in_set) {
            std::mem::swap(slot, &mut self.spare);
        }
        Some(slot)
    }
}

/// The components that bevy_rapier gives only to the first collider, or cannot give to a masked body.
#[derive(QueryData)]
pub(crate) struct Shared {
    events: Option<&'static ActiveEvents>,
    hooks: Option<&'static ActiveHooks>,
    threshold: Option<&'static ContactForceEventThreshold>,
    is_collider_disabled: Has<ColliderDisabled>,
    is_body_disabled: Has<RigidBodyDisabled>,
    is_entity_disabled: Has<Disabled>,
}

/// Just before the step. The [tick](super::tick) hides them again.
pub(crate) fn reveal(
    mut contexts: Query<(&mut RapierContextColliders, &mut RapierRigidBodySet)>,
    mut characters: Query<(&mut CharacterBody, Shared)>,
) {
    let mut last = None;
    for (mut body, shared) in &mut characters {
        let body = body.bypass_change_detection();
        if last.as_ref().is_none_or(|(context, _)| *context != body.context) {
            last = contexts.get_mut(body.context).ok().map(|sets| (body.context, sets));
        }
        let Some((_, (colliders, bodies))) = &mut last else { continue };
        let Some(collider) = body.decoy.reveal(&body.character, &mut colliders.colliders) else {
            continue;
        };
        collider.set_active_events(shared.events.copied().unwrap_or_default().into());
        collider.set_active_hooks(shared.hooks.copied().unwrap_or_default().into());
        collider.set_contact_force_event_threshold(shared.threshold.map_or(0.0, |it| it.0));
        collider.set_enabled(!shared.is_collider_disabled);

        let is_enabled = !(shared.is_body_disabled || shared.is_entity_disabled);
        // bevy_rapier enables a body when its `RigidBodyDisabled` goes, even if that is back by now.
        if !(is_enabled && body.is_enabled)
            && let Some(raw) = bodies.bodies.get_mut(body.body())
        {
            raw.set_enabled(is_enabled);
        }
        body.is_enabled = is_enabled;
    }
}
