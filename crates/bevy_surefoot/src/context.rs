//! One of bevy_rapier's physics contexts, as a world for surefoot.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle, ColliderSet};
use bevy_rapier3d::rapier::pipeline::{QueryFilter, QueryPipeline};
use surefoot::{AsWorldView, WorldRef, WorldView};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Context {
    pub entity: Entity,
    pub simulation: &'static mut RapierContextSimulation,
    pub colliders: &'static mut RapierContextColliders,
    pub bodies: &'static mut RapierRigidBodySet,
    pub joints: &'static RapierContextJoints,
    pub configuration: &'static RapierConfiguration,
}

impl AsWorldView for ContextItem<'_, '_> {
    fn as_world_view(&mut self) -> WorldView<'_> {
        let RapierContextSimulation { integration_parameters, broad_phase, .. } =
            &mut *self.simulation;
        WorldView::new(
            self.configuration.gravity,
            integration_parameters,
            broad_phase,
            &mut self.bodies.bodies,
            &mut self.colliders.colliders,
        )
        .with_joints(&self.joints.impulse_joints, &self.joints.multibody_joints)
    }
}

impl<'w> ContextReadOnlyItem<'w, '_> {
    pub fn world(&self) -> WorldRef<'w> {
        WorldRef::new(
            self.configuration.gravity,
            &self.simulation.integration_parameters,
            &self.simulation.broad_phase,
            &self.bodies.bodies,
            &self.colliders.colliders,
        )
        .with_joints(&self.joints.impulse_joints, &self.joints.multibody_joints)
    }

    pub fn queries(&self, filter: QueryFilter<'w>) -> QueryPipeline<'w> {
        self.simulation.broad_phase.as_query_pipeline(
            self.simulation.narrow_phase.query_dispatcher(),
            &self.bodies.bodies,
            &self.colliders.colliders,
            filter,
        )
    }
}

/// A collider that the game put into rapier's set by hand may name no entity. It gets `Entity::PLACEHOLDER`.
pub(crate) fn entity_of(collider: &RawCollider) -> Entity {
    Entity::try_from_bits(collider.user_data as u64).unwrap_or(Entity::PLACEHOLDER)
}

pub(crate) fn entity_at(colliders: &ColliderSet, handle: ColliderHandle) -> Entity {
    colliders.get(handle).map_or(Entity::PLACEHOLDER, entity_of)
}
