//! Makes the moves of bevy_rapier's `KinematicCharacterController`, just before rapier's controller would.

pub(crate) mod backlog;
mod controlled;

use crate::clock::Clocks;
use crate::context::{Context, ContextItem, entity_at};
use crate::fault::Fault;
use crate::hierarchy::{Hierarchy, Parent, Place};
use backlog::Backlog;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{RigidBody as RawBody, RigidBodyType};
use controlled::{Controlled, ControlledItem, Subject};
use surefoot::control::{self, EffectiveCharacterMovement};

/// The `Transform`s that controllers move.
#[derive(SystemParam)]
pub(crate) struct Moved<'w, 's> {
    transforms: ParamSet<
        'w,
        's,
        (Hierarchy<'static, 'static>, Query<'static, 'static, &'static mut Transform>),
    >,
    parents: Query<'w, 's, &'static ChildOf>,
    backlog: ResMut<'w, Backlog>,
}

impl Moved<'_, '_> {
    fn parent_of(&mut self, entity: Entity) -> Option<Parent> {
        self.parents.get(entity).ok().map(|child_of| self.transforms.p0().parent(child_of))
    }

    /// `body` is the entity's, if its context is running.
    fn shift(
        &mut self,
        entity: Entity,
        parent: Option<Parent>,
        body: Option<&RawBody>,
        mut by: Vec3,
    ) {
        let mut transforms = self.transforms.p1();
        let Ok(mut transform) = transforms.get_mut(entity) else { return };
        if let Some(body) =
            body.filter(|it| it.body_type() == RigidBodyType::KinematicPositionBased)
            && self.backlog.is_put_back(entity, &transform)
        {
            let drawn = Place::new(&transform, parent).in_world();
            by += body.next_position().translation - drawn.translation;
        }
        let by = parent.map_or(by, |parent| parent.to_local(by));
        if by.is_finite() {
            transform.translation += by;
        }
    }
}

/// Takes the `translation` of each controller whose shape is surefoot's, and leaves the others' to rapier.
pub(crate) fn move_shapes(
    mut commands: Commands,
    mut contexts: Query<Context>,
    mut controlled: Query<Controlled>,
    mut moved: Moved,
    ignored: Query<Entity, With<ControllerIgnored>>,
    clocks: Res<Clocks>,
    mut collisions: Local<Vec<control::CharacterCollision>>,
) {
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

        let entity = subject.body.and_then(|body| context.bodies.rigid_body_entity(body));
        let entity = entity.unwrap_or(it.entity);
        let parent = moved.parent_of(entity);
        // The child of a platform goes with it already.
        let is_carried = parent.is_some_and(|parent| parent.is_mobile);
        let asked = (desired, if is_carried { 0.0 } else { clocks.of(context.entity).stepped });
        let ignored = ignored_set.get_or_insert_with(|| ignored.iter().collect());
        match it.make_move(&mut context, &subject, ignored, asked, &mut collisions) {
            Ok(movement) => {
                let body = subject.body.filter(|_| context.configuration.physics_pipeline_active);
                let body = body.and_then(|body| context.bodies.bodies.get(body));
                moved.shift(entity, parent, body, movement.translation);
                let collisions = collisions.iter().map(|it| with_entity(it, &context));
                write_output(&mut it, desired, &movement, collisions, &mut commands);
            }
            Err(error) => {
                Fault::Refused("KinematicCharacterController", error).log(it.entity, &mut commands);
            }
        }
    }
}

fn write_output(
    it: &mut ControlledItem<'_, '_>,
    desired: Vec3,
    movement: &EffectiveCharacterMovement,
    collisions: impl Iterator<Item = CharacterCollision>,
    commands: &mut Commands,
) {
    let mut output = it.output.as_deref_mut().map(std::mem::take).unwrap_or_default();
    output.desired_translation = desired;
    output.effective_translation = movement.translation;
    output.grounded = movement.grounded;
    output.is_sliding_down_slope = movement.is_sliding_down_slope;
    output.collisions.clear();
    output.collisions.extend(collisions);
    match &mut it.output {
        Some(old) => **old = output,
        None => _ = commands.entity(it.entity).try_insert(output),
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
