//! Where an entity's parent is. It is worked out from `Transform`s, since a `GlobalTransform` is a frame old.

use crate::CharacterBody;
use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBody;
use bevy_rapier3d::rapier::math::Pose;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Parent {
    pub entity: Entity,
    to_world: Affine3A,
    rotation: Quat,
    /// It is a rigid body that can move, or is part of one.
    pub is_mobile: bool,
    /// How many characters it is, or is part of.
    pub characters: u32,
}

impl Parent {
    /// A move in world space, as its child's `Transform` has it.
    pub fn to_local(self, shift: Vec3) -> Vec3 {
        self.to_world.inverse().transform_vector3(shift)
    }
}

/// An entity's place, as the game sees and writes it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    translation: Vec3,
    rotation: Quat,
    pub parent: Option<Parent>,
}

impl Place {
    pub fn new(transform: &Transform, parent: Option<Parent>) -> Self {
        Self { translation: transform.translation, rotation: transform.rotation, parent }
    }

    pub fn is(&self, transform: &Transform, parent: &Option<Parent>) -> bool {
        (self.translation, self.rotation) == (transform.translation, transform.rotation)
            && self.parent == *parent
    }

    pub fn in_world(&self) -> Pose {
        match &self.parent {
            Some(parent) => Pose::from_parts(
                parent.to_world.transform_point3(self.translation),
                parent.rotation * self.rotation,
            ),
            None => Pose::from_parts(self.translation, self.rotation),
        }
    }

    /// How far rounding may have moved [`in_world`](Self::in_world).
    pub fn rounding(&self) -> f32 {
        let parent = self.parent.map_or(0.0, |parent| parent.to_world.translation.length());
        8.0 * f32::EPSILON * (parent + self.in_world().translation.length())
    }

    /// Goes to a pose in the world. The `Transform` keeps its scale, and is marked as changed only if it is.
    pub fn go_to(&mut self, pose: Pose, transform: &mut Mut<Transform>) {
        let (translation, rotation) = match &self.parent {
            Some(parent) => (
                parent.to_world.inverse().transform_point3(pose.translation),
                parent.rotation.inverse() * pose.rotation,
            ),
            None => (pose.translation, pose.rotation),
        };
        // Under a parent of no size, there is no such place.
        if translation.is_finite() && rotation.is_finite() {
            (self.translation, self.rotation) = (translation, rotation);
            transform.set_if_neq(Transform { translation, rotation, scale: transform.scale });
        }
    }
}

type Ancestor =
    (&'static Transform, Option<&'static ChildOf>, Option<&'static RigidBody>, Has<CharacterBody>);

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's, F: QueryFilter + 'static = ()> {
    ancestors: Query<'w, 's, Ancestor, F>,
}

impl<F: QueryFilter> Hierarchy<'_, '_, F> {
    pub fn parent(&self, child_of: &ChildOf) -> Parent {
        let mut parent = Parent {
            entity: child_of.parent(),
            to_world: Affine3A::IDENTITY,
            rotation: Quat::IDENTITY,
            is_mobile: false,
            characters: 0,
        };
        let mut next = Some(child_of);
        while let Some(Ok((transform, above, body, is_character))) =
            next.map(|it| self.ancestors.get(it.parent()))
        {
            parent.to_world = transform.compute_affine() * parent.to_world;
            parent.rotation = transform.rotation * parent.rotation;
            parent.is_mobile |= body.is_some_and(|body| *body != RigidBody::Fixed);
            parent.characters += u32::from(is_character);
            next = above;
        }
        parent
    }

    pub fn place(&self, transform: &Transform, child_of: Option<&ChildOf>) -> Place {
        Place::new(transform, child_of.map(|child_of| self.parent(child_of)))
    }
}
