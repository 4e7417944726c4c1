//! What blocks the camera.

use crate::{Hooks, Response, Solidity, badge, rigid};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::parry::shape::SubShapeId;
use rapier3d::pipeline::QueryPipeline;

/// Hooks that leave out characters, and all that the game's own hooks do not call solid.
pub(super) struct Sight<'a> {
    pub queries: &'a QueryPipeline<'a>,
    pub hooks: Option<&'a dyn Hooks>,
}

fn if_solid(response: Option<Response>) -> Response {
    Some(response.unwrap_or_default())
        .filter(|it| it.solidity == Solidity::Solid)
        .unwrap_or(Response::IGNORED)
}

impl Hooks for Sight<'_> {
    fn response(&self, handle: ColliderHandle, collider: &Collider) -> Response {
        let body = rigid::parent(self.queries.bodies, collider);
        match body.and_then(|(_, body)| badge::character_colliders(body, self.queries.colliders)) {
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
