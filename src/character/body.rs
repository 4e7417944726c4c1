//! The character's kinematic body.
//!
//! Its own moves place it, since a kinematic body with a velocity pushes with unlimited force, and
//! moves only at the next step, so that two characters could enter one gap. It has only the velocity
//! of its frame. So cargo meets a wall that moves with it, and fellow riders see it carried already.
//!
//! The solver takes it for immovable, and would brake a dynamic lift under it. So the whole capsule is
//! a collider that the solver ignores, and a core that stops short of the feet is what light things
//! bounce off and rest on. The core leaves the solver while it would stop what can move the character.

use super::WorldView;
use super::leeway::Leeway;
use super::limits::NOISE;
use super::state::{CharacterState, Presence};
use crate::badge::{self, Badge, Drive, Signs};
use crate::error::Error;
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::dynamics::{MassProperties, RigidBodySet, RigidBodyType};
use rapier3d::geometry::{
    Aabb, BoundingVolume, Capsule, Collider, ColliderBuilder, ColliderHandle, ColliderSet,
    InteractionGroups, Shape, SharedShape, TypedShape,
};
use rapier3d::math::{Pose, Real, Vector};
use std::cell::RefCell;
use std::hint::black_box;

/// The whole capsule and the core, which come first on its body.
const OWN_COLLIDERS: usize = 2;

/// What the body's colliders are made from.
#[derive(Clone, Copy)]
pub(super) struct Build {
    pub height: Real,
    pub radius: Real,
    pub skin: Real,
    pub mass: Real,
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
    pub fn core(&self) -> Capsule {
        let (bottom, top) = (0.6 * self.radius, self.height - self.inset());
        Self::capsule(bottom, top, (self.radius - self.inset()).min(0.5 * (top - bottom)))
    }

    /// Where the core's collider stands on the body. rapier keeps a pair's old contacts for as long as
    /// neither collider moves, so a crouch must move it.
    fn core_offset(&self) -> Pose {
        Pose::from_translation(Vector::Y * self.height)
    }

    pub fn inset(&self) -> Real {
        0.1 * self.skin
    }

    /// The solver holds bodies outside the whole capsule, but nearer than the character ever comes
    /// to them. Any further out, walking up to a body would push it with unlimited force.
    pub fn contact_skin(&self) -> Real {
        badge::CORE_SKIN * self.skin
    }

    /// For other characters to read. With its centre at the feet, a step does not round the pose.
    fn mass_properties(&self) -> MassProperties {
        MassProperties::new(Vector::ZERO, self.mass, Vector::splat(self.mass * self.radius.powi(2)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub core: ColliderHandle,
}

impl Body {
    pub fn spawn(world: &mut WorldView<'_>, build: &Build, pose: Pose) -> Self {
        let handle = world.bodies.insert(RigidBodyBuilder::kinematic_velocity_based().pose(pose));
        let whole = ColliderBuilder::new(shared(build.whole()));
        let collider = world.colliders.insert_with_parent(whole, handle, world.bodies);
        Self::complete(world, build, handle, collider)
    }

    /// Makes it of a collider of the game's, and of that collider's body.
    pub fn adopt(
        world: &mut WorldView<'_>,
        build: &Build,
        collider: ColliderHandle,
        pose: Pose,
    ) -> Result<Self, Error> {
        let parent = world.colliders.get(collider).and_then(Collider::parent);
        let is_free = |handle: &RigidBodyHandle| {
            world.bodies.get(*handle).is_some_and(|body| !body.is_soft_frame())
                && Self::find(world.bodies, world.colliders, *handle).is_err()
        };
        let handle = parent.filter(is_free).ok_or(Error::InvalidInput {
            argument: "collider",
            expected: "on a rigid body that is no character's yet",
        })?;

        // A character's own two colliders come first on its body.
        let others: Vec<_> = (world.bodies[handle].colliders().iter())
            .filter(|other| **other != collider)
            .filter_map(|other| Some((*other, *world.colliders[*other].position_wrt_parent()?)))
            .collect();
        for (other, _) in &others {
            world.colliders.set_parent(*other, None, world.bodies);
        }
        world.bodies[handle].set_position(pose, true);
        let whole = &mut world.colliders[collider];
        whole.set_sensor(false);
        whole.set_contact_skin(0.0);
        whole.set_solver_groups(InteractionGroups::all());
        whole.set_position_wrt_parent(Pose::IDENTITY);
        whole.set_position(pose);
        let body = Self::complete(world, build, handle, collider);
        for (other, place) in others {
            world.colliders.set_parent(other, Some(handle), world.bodies);
            world.colliders[other].set_position_wrt_parent(place);
        }
        Ok(body)
    }

    /// Adds the core to a body that has one collider, with no badge.
    fn complete(
        world: &mut WorldView<'_>,
        build: &Build,
        handle: RigidBodyHandle,
        collider: ColliderHandle,
    ) -> Self {
        // The rebuild gives the core its own shape.
        let core = ColliderBuilder::new(shared(build.whole()))
            .user_data(world.colliders[collider].user_data);
        let core = world.colliders.insert_with_parent(core, handle, world.bodies);
        let body = Self { handle, collider, core };
        body.rebuild(world, build);
        if world.colliders[collider].is_enabled() && world.bodies[handle].is_enabled() {
            let bounds = bounds(world, build, world.bodies[handle].position());
            world.broad_phase.set_aabb(world.parameters, collider, bounds);
        }
        body
    }

    #[inline]
    pub fn find(
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        handle: RigidBodyHandle,
    ) -> Result<Self, Error> {
        let own = bodies
            .get(handle)
            .and_then(|body| badge::character_colliders(body, |it| colliders.get(it)));
        let [collider, core] =
            own.filter(|[_, core]| colliders.contains(*core)).ok_or(Error::MissingBody)?;
        Ok(Self { handle, collider, core })
    }

    #[inline]
    pub fn check(&self, bodies: &RigidBodySet, colliders: &ColliderSet) -> Result<(), Error> {
        let found = Self::find(bodies, colliders, self.handle)?;
        ((found.collider, found.core) == (self.collider, self.core))
            .then_some(())
            .ok_or(Error::MissingBody)
    }

    /// Reads what [`placing`](Self::placing) will, so that it is on its way from memory.
    #[inline(always)]
    pub fn fetch(&self, world: &WorldView<'_>) {
        let [whole, core] = [self.collider, self.core].map(|it| &world.colliders[it]);
        let body = &world.bodies[self.handle];
        black_box(body.linvel().x + body.translation().x + whole.translation().x + whole.mass());
        black_box((core.contact_skin(), core.solver_groups()));
    }

    /// A body with no badge is new, or comes from a world that was saved with format 1.
    #[cold]
    fn rebuild(&self, world: &mut WorldView<'_>, build: &Build) {
        if Badge::of(&world.colliders[self.collider]).is_none() {
            let body = &mut world.bodies[self.handle];
            body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
            body.set_vels(Default::default(), true);
            // At any higher dominance, the solver would take it for motionless.
            body.set_dominance_group(0);
            world.colliders[self.collider]
                .set_solver_groups(Badge::default().solver_groups(Signs::default()));
            // What the solver gives a body sideways, the character would never take.
            let core = &mut world.colliders[self.core];
            core.set_friction(0.0);
            core.set_friction_combine_rule(CoefficientCombineRule::Min);
            core.set_density(0.0);
        }
        let core = build.core().transform_by(&build.core_offset().inverse());
        let pose = world.bodies[self.handle].position() * build.core_offset();
        world.colliders[self.core].set_position_wrt_parent(build.core_offset());
        world.colliders[self.core].set_position(pose);
        for (handle, shape) in [(self.collider, build.whole()), (self.core, core)] {
            world.colliders[handle].set_shape(shared(shape));
            world.colliders[handle].set_collision_groups(build.groups);
        }
        // Setting them allocates, and a crouch leaves them as they are.
        if world.colliders[self.collider].mass_properties() != build.mass_properties() {
            world.colliders[self.collider].set_mass_properties(build.mass_properties());
        }
        world.colliders[self.core].set_contact_skin(build.contact_skin());
    }

    /// What it takes to bring the body to a state, if anything. The body must have passed
    /// [`check`](Self::check).
    #[inline]
    pub fn placing(
        &self,
        world: &WorldView<'_>,
        build: Build,
        state: &CharacterState,
    ) -> Option<Placing> {
        // Read from the world and not remembered, since a rollback may have replaced the world.
        let (whole, core) = (&world.colliders[self.collider], &world.colliders[self.core]);
        let (body, wanted, pose) = (&world.bodies[self.handle], build.whole(), state.pose());
        let is_built = whole.collision_groups() == build.groups
            && core.contact_skin() == build.contact_skin()
            && Badge::of(whole).is_some()
            && (whole.mass() - build.mass).abs() <= 4.0 * Real::EPSILON * build.mass
            && is_shaped(whole.shape(), &wanted);

        let presence = Presence { velocity: state.body_velocity(build.radius), ..state.presence };
        let leeway = Leeway::new(state, &build, presence.velocity);
        let is_placed = |now: &Pose| leeway.allows(now, &pose);
        let (rides, parries) = (state.ride.anchor.is_some(), state.parries(build.radius));
        let groups = presence.badge.solver_groups(Signs { rides, parries });
        let shows = whole.solver_groups() == groups
            && Drive::of(whole).is_none_or(|drive| drive == presence.drive)
            && (core.solver_groups() == InteractionGroups::none()) == presence.yields;
        if is_built
            && shows
            && body.linvel() == presence.velocity
            && is_placed(whole.position())
            && is_placed(body.position())
        {
            return None;
        }
        // An entry would bring a disabled collider back into rapier's queries.
        let bounds =
            (whole.is_enabled() && body.is_enabled()).then(|| bounds(world, &build, &pose));
        let rebuild = (!is_built).then_some(build);
        Some(Placing { body: *self, pose, presence, groups, bounds, rebuild })
    }
}

impl CharacterState {
    /// The velocity that its body is given for the step.
    #[inline]
    pub(super) fn body_velocity(&self, radius: Real) -> Vector {
        let velocity = self.ride.velocity + self.presence.velocity;
        if velocity.length_squared() <= (NOISE * radius).powi(2) { Vector::ZERO } else { velocity }
    }
}

#[inline]
fn is_shaped(shape: &dyn Shape, wanted: &Capsule) -> bool {
    let TypedShape::Capsule(it) = shape.as_typed_shape() else { return false };
    (it.segment, it.radius) == (wanted.segment, wanted.radius)
}

/// Characters of one build share their shapes: two standing, and two crouched.
fn shared(capsule: Capsule) -> SharedShape {
    thread_local! {
        static LATEST: RefCell<[Option<SharedShape>; 4]> = const { RefCell::new([const { None }; 4]) };
    }
    let is_it = |it: &Option<SharedShape>| it.as_ref().is_some_and(|it| is_shaped(&**it, &capsule));
    let find = |latest: &RefCell<[Option<SharedShape>; 4]>| {
        let mut latest = latest.borrow_mut();
        let place = latest.iter().position(is_it);
        latest[..=place.unwrap_or(3)].rotate_right(1);
        let known = latest[0].take().filter(|_| place.is_some());
        latest[0].insert(known.unwrap_or_else(|| SharedShape::new(capsule))).clone()
    };
    LATEST.try_with(find).unwrap_or_else(|_| SharedShape::new(capsule))
}

/// The capsule's box, as rapier's broad phase would make it.
#[inline]
fn bounds(world: &WorldView<'_>, build: &Build, pose: &Pose) -> Aabb {
    build.whole().aabb(pose).loosened(0.5 * world.parameters.prediction_distance())
}

/// The changes that place a body. Working them out only reads the world, so threads can share it.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    body: Body,
    pose: Pose,
    /// With the body's whole velocity.
    presence: Presence,
    /// Its badge, as its collider holds that.
    groups: InteractionGroups,
    bounds: Option<Aabb>,
    rebuild: Option<Build>,
}

impl Placing {
    /// Moves the colliders and the broad-phase entry too, so that queries see it before the next step.
    #[inline]
    pub fn carry_out(&self, world: &mut WorldView<'_>) {
        if let Some(build) = &self.rebuild {
            self.body.rebuild(world, build);
        }
        let body = &mut world.bodies[self.body.handle];
        body.set_position(self.pose, true);
        body.set_linvel(self.presence.velocity, true);
        if body.colliders().len() > OWN_COLLIDERS && body.is_enabled() {
            self.bring_along(world);
        }
        let core = &mut world.colliders[self.body.core];
        core.set_position(self.pose * core.position_wrt_parent().copied().unwrap_or_default());
        if (core.solver_groups() == InteractionGroups::none()) != self.presence.yields {
            let groups = [InteractionGroups::all(), InteractionGroups::none()];
            core.set_solver_groups(groups[usize::from(self.presence.yields)]);
        }
        let whole = &mut world.colliders[self.body.collider];
        whole.set_position(self.pose);
        whole.set_solver_groups(self.groups);
        if self.presence.badge.shoves {
            self.presence.drive.show_on(whole);
        }
        if let Some(bounds) = self.bounds {
            world.broad_phase.set_aabb(world.parameters, self.body.collider, bounds);
        }
    }

    /// Places the colliders that the game has put on the body. rapier would do so a tick late for a ray at a hitbox.
    #[inline(never)]
    fn bring_along(&self, world: &mut WorldView<'_>) {
        for i in OWN_COLLIDERS..world.bodies[self.body.handle].colliders().len() {
            let handle = world.bodies[self.body.handle].colliders()[i];
            let place = world.colliders[handle].position_wrt_parent().copied().unwrap_or_default();
            world.move_collider(handle, self.pose * place);
        }
    }
}
