//! Makes the moves of bevy_rapier's `KinematicCharacterController`, just before rapier's controller would.

use crate::clock::Clocks;
use crate::context::{Context, ContextItem, entity_at, entity_of};
use crate::fault::Fault;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{RigidBody as RawBody, RigidBodyHandle, RigidBodyType};
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle, SharedShape};
use bevy_rapier3d::rapier::{self, math::Pose};
use surefoot::control::{self, EffectiveCharacterMovement};

/// Seconds. With no step since the last move, no platform has moved. A time of 0 would be a pause, in which
/// bevy_rapier's controller still moves.
const INSTANT: f32 = 1e-7;

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Controlled {
    entity: Entity,
    link: &'static RapierContextEntityLink,
    controller: &'static mut KinematicCharacterController,
    output: Option<&'static mut KinematicCharacterControllerOutput>,
    collider: Option<&'static RapierColliderHandle>,
    body: Option<&'static RapierRigidBodyHandle>,
    global: Option<&'static GlobalTransform>,
}

/// What a controller moves.
struct Subject {
    shape: SharedShape,
    pose: Pose,
    body: Option<RigidBodyHandle>,
}

/// The pose that a body is bound for. Moves that no step has made yet are part of it.
fn bound_for(body: &RawBody) -> &Pose {
    match body.body_type() {
        RigidBodyType::KinematicPositionBased => body.next_position(),
        _ => body.position(),
    }
}

impl ControlledItem<'_, '_> {
    fn subject(&self, context: &ContextItem<'_, '_>) -> Option<Subject> {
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

    fn stand_in(&self) -> control::KinematicCharacterController {
        let it = &*self.controller;
        control::KinematicCharacterController {
            up: it.up.normalize_or(it.up),
            offset: it.offset,
            slide: it.slide,
            autostep: it.autostep,
            max_slope_climb_angle: it.max_slope_climb_angle,
            min_slope_slide_angle: it.min_slope_slide_angle,
            snap_to_ground: it.snap_to_ground,
            normal_nudge_factor: it.normal_nudge_factor,
        }
    }

    /// Works out the move, and pushes what it runs into. `stepped` is the time that platforms have moved for.
    fn make_move(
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

/// Takes the `translation` of each controller whose shape is surefoot's, and leaves the others' to rapier.
#[expect(clippy::too_many_arguments, reason = "a system")]
pub(crate) fn move_shapes(
    mut commands: Commands,
    mut contexts: Query<Context>,
    mut controlled: Query<Controlled>,
    mut transforms: Query<(&mut Transform, &GlobalTransform, Option<&ChildOf>)>,
    globals: Query<&GlobalTransform>,
    ignored: Query<Entity, With<ControllerIgnored>>,
    (clocks, mode): (Res<Clocks>, Option<Res<TimestepMode>>),
    mut collisions: Local<Vec<control::CharacterCollision>>,
) {
    let is_interpolated = matches!(mode.as_deref(), Some(TimestepMode::Interpolated { .. }));
    let mut ignored_set = None;
    for mut it in &mut controlled {
        let Some(desired) = it.controller.translation else { continue };
        let Ok(mut context) = contexts.get_mut(it.link.0) else {
            // rapier's controller would panic.
            it.controller.translation = None;
            Fault::NoContext(Some(it.link.0)).log(it.entity, &mut commands);
            continue;
        };
        let is_ours = |subject: &Subject| it.stand_in().takes_shape(&*subject.shape, &subject.pose);
        let Some(subject) = it.subject(&context).filter(is_ours) else { continue };
        it.controller.translation = None;

        let ignored = ignored_set.get_or_insert_with(|| ignored.iter().collect());
        let asked = (desired, clocks.of(context.entity).stepped);
        let movement = match it.make_move(&mut context, &subject, ignored, asked, &mut collisions) {
            Ok(movement) => movement,
            Err(error) => {
                Fault::Refused("KinematicCharacterController", error).log(it.entity, &mut commands);
                continue;
            }
        };

        let moved = subject.body.and_then(|body| context.bodies.rigid_body_entity(body));
        if let Ok((mut transform, global, child_of)) =
            transforms.get_mut(moved.unwrap_or(it.entity))
        {
            // bevy_rapier has put the `Transform` back to where the body is drawn, which is behind its last move.
            let body = subject.body.and_then(|body| context.bodies.bodies.get(body));
            let behind = body
                .filter(|body| body.body_type() == RigidBodyType::KinematicPositionBased)
                .filter(|body| is_interpolated || body.next_position() != body.position())
                .map(|body| body.next_position().translation - global.translation());
            let shift = movement.translation + behind.unwrap_or_default();
            let parent = child_of.and_then(|it| globals.get(it.parent()).ok());
            let shift = parent.map_or(shift, |it| it.affine().inverse().transform_vector3(shift));
            if shift.is_finite() {
                transform.translation += shift;
            }
        }

        let mut output = it.output.as_deref_mut().map(std::mem::take).unwrap_or_default();
        (output.desired_translation, output.effective_translation) =
            (desired, movement.translation);
        output.grounded = movement.grounded;
        output.is_sliding_down_slope = movement.is_sliding_down_slope;
        output.collisions.clear();
        output.collisions.extend(collisions.iter().map(|it| with_entity(it, &context)));
        match &mut it.output {
            Some(old) => **old = output,
            None => _ = commands.entity(it.entity).try_insert(output),
        }
    }
}

fn with_entity(
    collision: &control::CharacterCollision,
    context: &ContextItem<'_, '_>,
) -> CharacterCollision {
    CharacterCollision {
        entity: entity_at(&context.colliders.colliders, collision.handle),
        character_translation: collision.character_pos.translation,
        character_rotation: collision.character_pos.rotation,
        translation_applied: collision.translation_applied,
        translation_remaining: collision.translation_remaining,
        hit: ShapeCastHit::from_rapier(collision.hit, true),
    }
}
