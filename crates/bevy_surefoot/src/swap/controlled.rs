//! One entity's `KinematicCharacterController`, read as rapier's controller would read it.

use crate::context::{ContextItem, entity_of};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{RigidBody as RawBody, RigidBodyHandle, RigidBodyType};
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle, SharedShape};
use bevy_rapier3d::rapier::{self, math::Pose};
use std::f32::consts::PI;
use surefoot::control::{self, EffectiveCharacterMovement};

/// Seconds. Platforms have not moved in this time. A time of 0 would be a pause, in which bevy_rapier's
/// controller still moves.
const INSTANT: f32 = 1e-7;
/// rapier's controller takes any larger length for no limit, and surefoot refuses the largest.
const ENDLESS: f32 = 1e12;

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Controlled {
    pub entity: Entity,
    pub link: &'static RapierContextEntityLink,
    pub controller: &'static mut KinematicCharacterController,
    pub output: Option<&'static mut KinematicCharacterControllerOutput>,
    collider: Option<&'static RapierColliderHandle>,
    body: Option<&'static RapierRigidBodyHandle>,
    global: Option<&'static GlobalTransform>,
}

/// What a controller moves.
pub(super) struct Subject {
    pub shape: SharedShape,
    pub pose: Pose,
    pub body: Option<RigidBodyHandle>,
}

/// The pose that a body is bound for. Moves that no step has made yet are part of it.
fn bound_for(body: &RawBody) -> &Pose {
    match body.body_type() {
        RigidBodyType::KinematicPositionBased => body.next_position(),
        _ => body.position(),
    }
}

impl ControlledItem<'_, '_> {
    pub(super) fn subject(&self, context: &ContextItem<'_, '_>) -> Option<Subject> {
        let collider = self.collider.and_then(|it| context.colliders.colliders.get(it.0));
        let body = self.body.map(|it| it.0).or_else(|| collider?.parent());
        let pose_of = |body| context.bodies.bodies.get(body).map(bound_for);
        let (shape, pose) = match &self.controller.custom_shape {
            Some((shape, translation, rotation)) => {
                let of_entity = self.body.and_then(|it| pose_of(it.0).copied()).or_else(|| {
                    let (_, rotation, translation) = self.global?.to_scale_rotation_translation();
                    Some(Pose::from_parts(translation, rotation))
                });
                let offset = Pose::from_parts(*translation, *rotation);
                (&shape.raw, of_entity.unwrap_or_default() * offset)
            }
            None => {
                let collider = collider?;
                let on_body =
                    collider.parent().and_then(pose_of).zip(collider.position_wrt_parent());
                let pose = on_body.map_or(*collider.position(), |(body, offset)| body * offset);
                (collider.shared_shape(), pose)
            }
        };
        Some(Subject { shape: shape.clone(), pose, body })
    }

    pub(super) fn stand_in(&self) -> control::KinematicCharacterController {
        let it = &*self.controller;
        let bounded = |length| match length {
            CharacterLength::Absolute(it) => CharacterLength::Absolute(it.clamp(f32::MIN, ENDLESS)),
            CharacterLength::Relative(it) => CharacterLength::Relative(it.clamp(f32::MIN, ENDLESS)),
        };
        control::KinematicCharacterController {
            up: it.up.normalize_or(it.up),
            offset: it.offset,
            slide: it.slide,
            autostep: (it.autostep)
                .map(|step| CharacterAutostep { max_height: bounded(step.max_height), ..step }),
            max_slope_climb_angle: it.max_slope_climb_angle.clamp(-PI, PI),
            min_slope_slide_angle: it.min_slope_slide_angle.clamp(-PI, PI),
            snap_to_ground: it.snap_to_ground.map(bounded),
            normal_nudge_factor: it.normal_nudge_factor,
        }
    }

    /// Works out the move, and pushes what it runs into. `stepped` is the time that platforms have moved for.
    pub(super) fn make_move(
        &self,
        context: &mut ContextItem<'_, '_>,
        subject: &Subject,
        ignored: &EntityHashSet,
        (desired, stepped): (Vec3, f32),
        collisions: &mut Vec<control::CharacterCollision>,
    ) -> Result<EffectiveCharacterMovement, surefoot::Error> {
        let it = &*self.controller;
        let bodies: Vec<_> = (it.exclude_rigid_bodies.iter().chain(ignored))
            .filter_map(|entity| context.bodies.entity2body().get(entity).copied())
            .collect();
        let is_met = |_: ColliderHandle, collider: &RawCollider| {
            let entity = entity_of(collider);
            !(it.exclude_colliders.contains(&entity) || ignored.contains(&entity))
                && collider.parent().is_none_or(|body| !bodies.contains(&body))
                && it.filter_predicate.as_ref().is_none_or(|it| it.test(entity, collider))
        };
        let meets_all = it.exclude_colliders.is_empty()
            && it.exclude_rigid_bodies.is_empty()
            && it.filter_predicate.is_none()
            && ignored.is_empty();
        let filter = rapier::pipeline::QueryFilter {
            flags: it.filter_flags,
            groups: it.filter_groups.map(Into::into),
            exclude_collider: self.collider.map(|it| it.0),
            exclude_rigid_body: subject.body,
            predicate: if meets_all { None } else { Some(&is_met) },
        };
        let of_body = || Some(context.bodies.bodies.get(subject.body?)?.mass());
        let mass = it.custom_mass.or_else(of_body).unwrap_or(0.0);

        let RapierContextSimulation { broad_phase, narrow_phase, integration_parameters, .. } =
            &mut *context.simulation;
        let mut queries = broad_phase.as_query_pipeline_mut(
            narrow_phase.query_dispatcher(),
            &mut context.bodies.bodies,
            &mut context.colliders.colliders,
            filter,
        );
        let (stand_in, shape) = (self.stand_in(), &*subject.shape);
        collisions.clear();
        let movement = stand_in.try_move_shape(
            stepped.max(INSTANT),
            &queries.as_ref(),
            shape,
            &subject.pose,
            desired,
            |collision| collisions.push(collision),
        )?;
        if it.apply_impulse_to_dynamic_bodies {
            let dt = integration_parameters.dt;
            stand_in.solve_character_collision_impulses(
                dt,
                &mut queries,
                shape,
                mass,
                &*collisions,
            );
        }
        Ok(movement)
    }
}
