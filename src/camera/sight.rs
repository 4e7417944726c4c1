//! What blocks the camera.

use crate::nearby::Queries;
use crate::{Hooks, Response, Solidity};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::parry::shape::SubShapeId;

/// Hooks that leave out characters, and all that the game's own hooks do not call solid.
pub(super) struct Sight<'a> {
    pub queries: Queries<'a>,
    pub hooks: Option<&'a dyn Hooks>,
}

fn if_solid(response: Option<Response>) -> Response {
    Some(response.unwrap_or_default())
        .filter(|it| it.solidity == Solidity::Solid)
        .unwrap_or(Response::IGNORED)
}

impl Hooks for Sight<'_> {
    fn response(&self, handle: ColliderHandle, collider: &Collider) -> Response {
        let body = self.queries.parent(collider);
        match body.and_then(|(_, body)| self.queries.character_colliders(body)) {
            Some(_) => Response::IGNORED,
            None => if_solid(self.hooks.map(|hooks| hooks.response(handle, collider))),
        }
    }

    fn part_response(
        &self,
        handle: ColliderHandle,
        collider: &Collider,
        id: SubShapeId,
    ) -> Response {
        if_solid(self.hooks.map(|hooks| hooks.part_response(handle, collider, id)))
    }
}
