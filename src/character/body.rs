//! The character's kinematic body.
//!
//! It is placed, never given a velocity: a kinematic body with a velocity pushes with unlimited
//! force, and moves only at the next step, so that two characters could enter one gap.
//!
//! A placed body brakes a dynamic lift under it to a halt. So the whole capsule is a collider that
//! the solver ignores, and a core that stops short of the feet is what things bounce off.

use super::WorldView;
use crate::error::Error;
use crate::rigid;
use rapier3d::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{
    Aabb, BoundingVolume, Capsule, ColliderBuilder, ColliderHandle, InteractionGroups, SharedShape,
};
use rapier3d::math::{Pose, Real, Vector};

/// What the body's colliders are made from.
#[derive(Clone, Copy)]
pub(super) struct Build {
    pub height: Real,
    pub radius: Real,
    pub skin: Real,
    pub groups: InteractionGroups,
}

impl Build {
    fn capsule(bottom: Real, top: Real, radius: Real) -> Capsule {
        Capsule::new(Vector::Y * (bottom + radius), Vector::Y * (top - radius), radius)
    }

    fn whole(&self) -> Capsule {
        Self::capsule(0.0, self.height, self.radius)
    }

    /// A little inside the whole capsule, so that a ray always meets that first.
    fn core(&self) -> Capsule {
        let (bottom, top) = (0.6 * self.radius, self.height - 0.1 * self.skin);
        Self::capsule(bottom, top, (self.radius - 0.1 * self.skin).min(0.5 * (top - bottom)))
    }

    /// The solver holds bodies outside the whole capsule, but nearer than the character ever comes
    /// to them. Any further out, walking up to a body would push it with unlimited force.
    fn contact_skin(&self) -> Real {
        0.5 * self.skin
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub collider: ColliderHandle,
    core: ColliderHandle,
}

impl Body {
    pub fn spawn(world: &mut WorldView<'_>, build: &Build, pose: Pose) -> Self {
        let body = RigidBodyBuilder::kinematic_position_based()
            .dominance_group(rigid::CHARACTER_DOMINANCE);
        let handle = world.bodies.insert(body.pose(pose));
        let whole = ColliderBuilder::new(SharedShape::new(build.whole()))
            .solver_groups(InteractionGroups::none());
        let core =
            ColliderBuilder::new(SharedShape::new(build.core())).contact_skin(build.contact_skin());
        let [collider, core] = [whole, core].map(|collider| {
            world.colliders.insert_with_parent(
                collider.collision_groups(build.groups),
                handle,
                world.bodies,
            )
        });
        let bounds = bounds(world, build, &pose);
        world.broad_phase.set_aabb(world.parameters, collider, bounds);
        Self { handle, collider, core }
    }

    pub fn find(world: &WorldView<'_>, handle: RigidBodyHandle) -> Result<Self, Error> {
        let colliders = world
            .bodies
            .get(handle)
            .and_then(|body| rigid::character_colliders(body, world.colliders));
        let [collider, core] = colliders
            .filter(|[_, core]| world.colliders.contains(*core))
            .ok_or(Error::MissingBody)?;
        Ok(Self { handle, collider, core })
    }

    #[inline]
    pub fn check(&self, world: &WorldView<'_>) -> Result<(), Error> {
        let found = Self::find(world, self.handle)?;
        ((found.collider, found.core) == (self.collider, self.core))
            .then_some(())
            .ok_or(Error::MissingBody)
    }

    /// What it takes to put the body at `pose`, if anything. The body must have passed
    /// [`check`](Self::check).
    #[inline]
    pub fn placing(&self, world: &WorldView<'_>, build: Build, pose: Pose) -> Option<Placing> {
        // Read from the world and not remembered, since a rollback may have replaced the world.
        let (whole, core) = (&world.colliders[self.collider], &world.colliders[self.core]);
        let (body, wanted) = (&world.bodies[self.handle], build.whole());
        let is_built = whole.collision_groups() == build.groups
            && core.contact_skin() == build.contact_skin()
            && whole
                .shape()
                .as_capsule()
                .is_some_and(|now| (now.segment, now.radius) == (wanted.segment, wanted.radius));
        if is_built && *whole.position() == pose && *body.next_position() == pose {
            return None;
        }
        // An entry would bring a disabled collider back into rapier's queries.
        let bounds =
            (whole.is_enabled() && body.is_enabled()).then(|| bounds(world, &build, &pose));
        Some(Placing { body: *self, pose, bounds, rebuild: (!is_built).then_some(build) })
    }
}

/// The capsule's box, as rapier's broad phase would make it.
fn bounds(world: &WorldView<'_>, build: &Build, pose: &Pose) -> Aabb {
    build.whole().aabb(pose).loosened(0.5 * world.parameters.prediction_distance())
}

/// The changes that place a body. Working them out only reads the world, so threads can share it.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    body: Body,
    pose: Pose,
    bounds: Option<Aabb>,
    rebuild: Option<Build>,
}

impl Placing {
    /// Moves the colliders and the broad-phase entry too, so that queries see it before the next step.
    #[inline]
    pub fn carry_out(&self, world: &mut WorldView<'_>) {
        let Body { handle, collider, core } = self.body;
        if let Some(build) = &self.rebuild {
            for (handle, shape) in [(collider, build.whole()), (core, build.core())] {
                world.colliders[handle].set_shape(SharedShape::new(shape));
                world.colliders[handle].set_collision_groups(build.groups);
            }
            world.colliders[core].set_contact_skin(build.contact_skin());
        }
        world.bodies[handle].set_position(self.pose, true);
        world.colliders[core].set_position(self.pose);
        world.colliders[collider].set_position(self.pose);
        if let Some(bounds) = self.bounds {
            world.broad_phase.set_aabb(world.parameters, collider, bounds);
        }
    }
}
