//! The component that holds surefoot's character.

use super::events::Met;
use super::solver::Decoy;
use super::{CharacterStatus, lifecycle};
use crate::context::ContextItem;
use bevy::prelude::*;
use std::ops::Deref;
use surefoot::{Character, CharacterState, Error};

/// The [`Character`] behind a [`CharacterController`](crate::CharacterController). The plugin adds it in the first run
/// of the physics. It lends every reading of a `Character`, and takes knocks.
///
/// A teleport keeps the knocks and launches of its own frame: to respawn at rest whatever has just hit it, launch
/// it at zero.
#[derive(Component, Debug)]
#[component(on_discard = lifecycle::forget_body)]
pub struct CharacterBody {
    pub(crate) character: Character,
    pub(crate) context: Entity,
    pub(super) decoy: Decoy,
    pub(super) met: Met,
    pub(crate) orders: Orders,
    pub(super) is_enabled: bool,
}

/// What the game has done to a body since the plugin last looked at its `Transform`. A teleport is found only then,
/// and must not undo a launch that came with it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orders {
    /// The body and the picture have yet to follow the state.
    pub is_restored: bool,
    /// The velocity that its knocks and launches would give it from rest.
    pub thrown: Option<Vec3>,
}

impl Deref for CharacterBody {
    type Target = Character;

    fn deref(&self) -> &Character {
        &self.character
    }
}

impl CharacterBody {
    /// Adds to its velocity: a blast. See [`Character::knock_back`].
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `velocity` is not finite, or too fast.
    pub fn knock_back(&mut self, velocity: Vec3) -> Result<(), Error> {
        self.character.knock_back(velocity)?;
        *self.orders.thrown.get_or_insert_default() += velocity;
        Ok(())
    }

    /// Replaces its fall: a jump pad. See [`Character::launch`].
    ///
    /// # Errors
    /// As for [`knock_back`](Self::knock_back).
    pub fn launch(&mut self, velocity: Vec3) -> Result<(), Error> {
        self.character.launch(velocity)?;
        self.orders.thrown = Some(velocity);
        Ok(())
    }

    /// Gives back its air jumps and dashes.
    pub fn refill_moves(&mut self) {
        self.character.refill_moves();
    }

    /// Goes back to an earlier [`state`](Character::state), and its `Transform` follows, whatever else was written to
    /// that in this frame. If the level was spawned anew,
    /// give it the state [without its handles](CharacterState::without_handles).
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] if the state's up lies along the config's plane lock.
    pub fn restore(&mut self, state: &CharacterState) -> Result<(), Error> {
        self.character.set_state(state)?;
        self.orders = Orders { is_restored: true, thrown: None };
        Ok(())
    }

    /// The entity of the physics context that it lives in.
    pub fn context(&self) -> Entity {
        self.context
    }

    /// Brings the body and the list of sensors to a state that the game has [restored](Self::restore).
    pub(crate) fn follow_restored_state(
        &mut self,
        context: &mut ContextItem<'_, '_>,
        status: Option<&mut Mut<CharacterStatus>>,
    ) -> Result<(), Error> {
        self.place(context, |character, context| {
            character.restore(context, &character.state().clone())
        })?;
        self.met.recall_sensors(self.character.sensors(), &context.colliders.colliders);
        status.into_iter().for_each(|status| self.met.show_sensors(status));
        Ok(())
    }

    pub(super) fn hide_solver_collider(&mut self, context: &mut ContextItem<'_, '_>) {
        self.decoy.hide(&self.character, &mut context.colliders.colliders);
    }

    /// For a call that places the body, outside the step.
    pub(crate) fn place(
        &mut self,
        context: &mut ContextItem<'_, '_>,
        call: impl FnOnce(&mut Character, &mut ContextItem<'_, '_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.decoy
            .reveal(&self.character, &mut context.colliders.colliders)
            .ok_or(Error::MissingBody)?;
        let outcome = call(&mut self.character, context);
        self.hide_solver_collider(context);
        outcome
    }
}
