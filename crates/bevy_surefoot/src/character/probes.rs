//! Lends a character's capsule out for questions.

use super::CharacterBody;
use crate::context::{ContextReadOnly, entity_of};
use crate::response::Responses;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::rapier::geometry::ColliderHandle;
use surefoot::{Error, Probe, UpdateOptions};

/// Asks where a character's move would end, where it fits, and what ground, walls and ledges are near. It reads the
/// physics contexts, so it cannot share a system with `WriteRapierContext`.
#[derive(SystemParam)]
pub struct CharacterProbes<'w, 's> {
    contexts: Query<'w, 's, ContextReadOnly>,
    responses: Responses<'w, 's>,
}

impl CharacterProbes<'_, '_> {
    /// The character's capsule, which sees as the character does: by its groups, and by each
    /// [`ColliderResponse`](crate::ColliderResponse).
    ///
    /// # Errors
    /// [`Error::MissingBody`] if its body or its context is gone.
    pub fn probe(&self, body: &CharacterBody) -> Result<Probe<'_>, Error> {
        let context = self.contexts.get(body.context).map_err(|_| Error::MissingBody)?;
        body.probe_with(context.world(), UpdateOptions::default().with_hooks(&self.responses))
    }

    /// The entity of a collider that the character or its probe names.
    pub fn entity(&self, body: &CharacterBody, collider: ColliderHandle) -> Option<Entity> {
        let colliders = self.contexts.get(body.context).ok()?.colliders;
        colliders.colliders.get(collider).map(entity_of)
    }
}
