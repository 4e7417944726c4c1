//! The components that say how a character moves, and how a change to them takes effect.

use super::{CharacterBody, CharacterIntent, CharacterStatus, lifecycle, status};
use crate::drawing::{Drawn, Smoothing};
use crate::fault::Fault;
use crate::reflect;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::CollisionGroups;
use surefoot::moves::Moves;
use surefoot::{Character, CharacterConfig};

/// Makes its entity a character, with this size and way of moving. A change takes effect in the next tick.
///
/// The entity's `Transform` is the character's feet, and its −Z is the way that it faces. Write the translation to
/// teleport it, and the rotation to turn it. Its scale is left alone, and does not scale the capsule.
///
/// The plugin gives the entity its `RigidBody` and `Collider`, in place of any that it has, and takes them away
/// with this component. A `CollisionGroups` on the entity comes before the config's groups.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, CharacterIntent, CharacterStatus)]
#[component(on_add = status::start_at_transform, on_remove = lifecycle::release)]
pub struct CharacterController(#[reflect(remote = reflect::Character)] pub CharacterConfig);

/// Turns on a character's [built-in moves](surefoot::moves). Add, change or remove it at any time.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct CharacterMoves(#[reflect(remote = reflect::AllMoves)] pub Moves);

#[derive(QueryData)]
pub(crate) struct Settings {
    entity: Entity,
    controller: &'static CharacterController,
    groups: Option<&'static CollisionGroups>,
    moves: Option<&'static CharacterMoves>,
    smoothing: Option<&'static Smoothing>,
}

type AnyChanged = Or<(
    Changed<CharacterController>,
    Changed<CollisionGroups>,
    Changed<CharacterMoves>,
    Changed<Smoothing>,
)>;

impl SettingsItem<'_, '_> {
    pub fn config(&self) -> CharacterConfig {
        let config = self.controller.0;
        self.groups.map_or(config, |groups| config.with_collision_groups((*groups).into()))
    }

    /// A component that is refused leaves its last good value in effect.
    pub fn give_to(&self, character: &mut Character, drawn: &mut Drawn, commands: &mut Commands) {
        let mut log = |component, outcome: Result<(), surefoot::Error>| {
            if let Err(error) = outcome {
                Fault::Refused(component, error).log(self.entity, commands);
            }
        };
        let (config, feet) = (self.config(), character.feet());
        if config != *character.config() {
            log("CharacterController", character.set_config(config));
        }
        // A half turn of up puts the feet where the head was.
        if character.feet().distance(feet) > character.config().mover.radius {
            drawn.restart(character);
        }
        let moves = self.moves.map_or_else(Moves::default, |moves| moves.0);
        if moves != *character.moves() {
            log("CharacterMoves", character.set_moves(moves));
        }
        log("Smoothing", drawn.set_smoothing(self.smoothing.copied().unwrap_or_default()));
    }
}

pub(crate) fn apply(
    mut commands: Commands,
    mut changed: Query<(Settings, &mut CharacterBody, &mut Drawn), AnyChanged>,
) {
    for (settings, mut body, mut drawn) in &mut changed {
        let body = body.bypass_change_detection();
        settings.give_to(&mut body.character, &mut drawn, &mut commands);
    }
}

/// To remove an optional setting is a change too. And no system saw what changed while the entity was `Disabled`.
pub(crate) fn note_removal(
    removal: On<Remove<(CollisionGroups, CharacterMoves, Smoothing, Disabled)>>,
    mut controllers: Query<&mut CharacterController, Allow<Disabled>>,
) {
    if let Ok(mut controller) = controllers.get_mut(removal.entity) {
        controller.set_changed();
    }
}
