//! Keeps the moves that a kinematic body has yet to make.
//!
//! With `TimestepMode::Interpolated`, bevy_rapier puts a body's `Transform` back to where it is drawn, which is behind its
//! last move. A move that was only added to that would undo the ones before it.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::TimestepMode;

/// For each body that a controller has moved, the translation that bevy_rapier last left it.
#[derive(Resource, Default)]
pub(crate) struct Backlog(EntityHashMap<Option<Vec3>>);

impl Backlog {
    /// Whether the `Transform` is as bevy_rapier left it. If the game has written it since, that stands.
    pub(super) fn is_put_back(&mut self, body: Entity, transform: &Transform) -> bool {
        self.0.insert(body, None).flatten() == Some(transform.translation)
    }
}

/// Just after bevy_rapier has written the bodies' `Transform`s.
pub(crate) fn note(
    mut backlog: ResMut<Backlog>,
    transforms: Query<&Transform>,
    mode: Res<TimestepMode>,
) {
    let is_interpolated = matches!(*mode, TimestepMode::Interpolated { .. });
    backlog.0.retain(|body, left| {
        *left = transforms.get(*body).ok().map(|transform| transform.translation);
        is_interpolated && left.is_some()
    });
}
