//! The character's kinematic body.
//!
//! It is placed, never given a velocity: a kinematic body with a velocity pushes with unlimited
//! force, and moves only at the next step, so that two characters could enter one gap.

use super::WorldView;
use crate::error::Error;
use rapier3d::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, ColliderHandle, InteractionGroups, SharedShape};
use rapier3d::math::{Pose, Real, Vector};

/// What the body's colliders are made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Build {
    pub height: Real,
    pub radius: Real,
    pub groups: InteractionGroups,
}

impl Build {
    fn shape(&self) -> SharedShape {
        let [low, high] = [self.radius, self.height - self.radius].map(|y| Vector::Y * y);
        SharedShape::capsule(low, high, self.radius)
    }
}

#[derive(Debug)]
pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub collider: ColliderHandle,
    build: Build,
}

impl Body {
    pub fn spawn(world: &mut WorldView<'_>, build: Build, pose: Pose) -> Self {
        let handle = world.bodies.insert(RigidBodyBuilder::kinematic_position_based().pose(pose));
        let collider = ColliderBuilder::new(build.shape()).collision_groups(build.groups);
        let collider = world.colliders.insert_with_parent(collider, handle, world.bodies);
        let body = Self { handle, collider, build };
        body.publish(world, pose);
        body
    }

    pub fn check(&self, world: &WorldView<'_>) -> Result<(), Error> {
        let body = world.bodies.get(self.handle).is_some_and(|body| body.is_kinematic());
        let collider = world
            .colliders
            .get(self.collider)
            .is_some_and(|collider| collider.parent() == Some(self.handle));
        (body && collider).then_some(()).ok_or(Error::MissingBody)
    }

    /// The body must have passed [`check`](Self::check).
    pub fn place(&mut self, world: &mut WorldView<'_>, build: Build, pose: Pose) {
        if build != self.build {
            self.build = build;
            let collider = &mut world.colliders[self.collider];
            collider.set_shape(build.shape());
            collider.set_collision_groups(build.groups);
        } else if *world.bodies[self.handle].position() == pose {
            return;
        }
        world.bodies[self.handle].set_position(pose, true);
        self.publish(world, pose);
    }

    /// Moves the collider and its broad-phase entry, so that queries see it before the next step.
    fn publish(&self, world: &mut WorldView<'_>, pose: Pose) {
        let collider = &mut world.colliders[self.collider];
        collider.set_position(pose);
        let bounds = collider.compute_collision_aabb(0.5 * world.parameters.prediction_distance());
        world.broad_phase.set_aabb(world.parameters, self.collider, bounds);
    }
}
