//! The parts of a rapier world that a character needs.

use super::net::Moment;
use crate::error::{self, Error};
use crate::nearby::{Joints, Queries, Scope};
use rapier3d::dynamics::{ImpulseJointSet, IntegrationParameters, MultibodyJointSet, RigidBodySet};
use rapier3d::geometry::{BroadPhaseBvh, ColliderHandle, ColliderSet};
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::pipeline::{PhysicsWorld, QueryFilter, QueryPipeline};

/// A borrowed view of rapier's loose sets, for games that have no [`PhysicsWorld`].
///
/// ```
/// use surefoot::rapier3d::prelude::*;
/// use surefoot::{Character, CharacterConfig, Intent, WorldView};
///
/// let (gravity, parameters) = (Vector::new(0.0, -9.81, 0.0), IntegrationParameters::default());
/// let mut broad_phase = BroadPhaseBvh::new();
/// let (mut bodies, mut colliders) = (RigidBodySet::new(), ColliderSet::new());
///
/// let mut view = WorldView::new(gravity, &parameters, &mut broad_phase, &mut bodies, &mut colliders);
/// let mut hero = Character::spawn(&mut view, CharacterConfig::default(), Vector::ZERO)?;
/// hero.update(&mut view, Intent::idle())?;
/// # Ok::<(), surefoot::Error>(())
/// ```
pub struct WorldView<'a> {
    pub(super) gravity: Vector,
    pub(super) parameters: &'a IntegrationParameters,
    pub(super) broad_phase: &'a mut BroadPhaseBvh,
    pub(super) bodies: &'a mut RigidBodySet,
    pub(super) colliders: &'a mut ColliderSet,
    pub(super) joints: Option<Joints<'a>>,
}

impl<'a> WorldView<'a> {
    /// Takes the same values as `PhysicsPipeline::step`, in its order.
    pub fn new(
        gravity: impl Into<Vector>,
        integration_parameters: &'a IntegrationParameters,
        broad_phase: &'a mut BroadPhaseBvh,
        bodies: &'a mut RigidBodySet,
        colliders: &'a mut ColliderSet,
    ) -> Self {
        Self {
            gravity: gravity.into(),
            parameters: integration_parameters,
            broad_phase,
            bodies,
            colliders,
            joints: None,
        }
    }

    /// Adds the joints. A character then passes through a body that is joined to its own with contacts
    /// off, such as a backpack. The view of a [`PhysicsWorld`] has them already.
    #[must_use]
    pub fn with_joints(
        mut self,
        impulse_joints: &'a ImpulseJointSet,
        multibody_joints: &'a MultibodyJointSet,
    ) -> Self {
        self.joints = Some(Joints { impulse: impulse_joints, multibody: multibody_joints });
        self
    }

    pub(super) fn queries<'b>(&'b self, filter: QueryFilter<'b>) -> QueryPipeline<'b> {
        WorldRef::from(self).queries(filter)
    }

    /// Moves a collider of an enabled body and its broad-phase entry, so that queries see it before the next step.
    pub(super) fn move_collider(&mut self, handle: ColliderHandle, pose: Pose) {
        let collider = &mut self.colliders[handle];
        collider.set_position(pose);
        // An entry would bring a disabled collider back into rapier's queries.
        if collider.is_enabled() {
            let margin = 0.5 * self.parameters.prediction_distance();
            let bounds = collider.compute_collision_aabb(margin);
            self.broad_phase.set_aabb(self.parameters, handle, bounds);
        }
    }
}

impl std::fmt::Debug for WorldView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldView").finish_non_exhaustive()
    }
}

/// A world that characters can live in. Implement it for a game's own bundle of rapier's sets.
pub trait AsWorldView {
    /// Lends the sets.
    fn as_world_view(&mut self) -> WorldView<'_>;
}

impl AsWorldView for PhysicsWorld {
    fn as_world_view(&mut self) -> WorldView<'_> {
        WorldView::new(
            self.gravity,
            &self.integration_parameters,
            &mut self.broad_phase,
            &mut self.bodies,
            &mut self.colliders,
        )
        .with_joints(&self.impulse_joints, &self.multibody_joints)
    }
}

impl AsWorldView for WorldView<'_> {
    fn as_world_view(&mut self) -> WorldView<'_> {
        let Self { gravity, parameters, broad_phase, bodies, colliders, joints } = self;
        WorldView {
            joints: *joints,
            ..WorldView::new(*gravity, parameters, broad_phase, bodies, colliders)
        }
    }
}

/// A world to read and not to change, for [`Character::probe`](crate::Character::probe) and
/// [`predict`](crate::Character::predict). A `&PhysicsWorld` or a `&WorldView` turns into one, and a
/// [`History`](crate::net::History) gives one of an earlier tick.
#[derive(Clone, Copy)]
pub struct WorldRef<'a> {
    pub(super) gravity: Vector,
    pub(super) parameters: &'a IntegrationParameters,
    broad_phase: &'a BroadPhaseBvh,
    pub(super) bodies: &'a RigidBodySet,
    pub(super) colliders: &'a ColliderSet,
    pub(super) joints: Option<Joints<'a>>,
    /// The earlier tick that it is seen in. The sets themselves are always the present's.
    pub(super) then: Option<&'a Moment>,
}

impl<'a> WorldRef<'a> {
    /// Takes the same values as [`WorldView::new`].
    pub fn new(
        gravity: impl Into<Vector>,
        integration_parameters: &'a IntegrationParameters,
        broad_phase: &'a BroadPhaseBvh,
        bodies: &'a RigidBodySet,
        colliders: &'a ColliderSet,
    ) -> Self {
        let (gravity, parameters) = (gravity.into(), integration_parameters);
        Self { gravity, parameters, broad_phase, bodies, colliders, joints: None, then: None }
    }

    /// The `dt` that was asked for, or else the world's, if it is valid.
    #[inline]
    pub(super) fn time_step(&self, asked: Option<Real>) -> Result<Real, Error> {
        error::time_step(asked.unwrap_or(self.parameters.dt))
    }

    /// The world's, for a call that has no need of a valid one.
    pub(super) fn time_step_or_zero(&self) -> Real {
        self.time_step(None).unwrap_or(0.0)
    }

    /// As [`WorldView::with_joints`].
    #[must_use]
    pub fn with_joints(
        mut self,
        impulse_joints: &'a ImpulseJointSet,
        multibody_joints: &'a MultibodyJointSet,
    ) -> Self {
        self.joints = Some(Joints { impulse: impulse_joints, multibody: multibody_joints });
        self
    }

    #[inline]
    pub(super) fn queries(self, filter: QueryFilter<'a>) -> QueryPipeline<'a> {
        self.broad_phase.as_query_pipeline(
            &DefaultQueryDispatcher,
            self.bodies,
            self.colliders,
            filter,
        )
    }

    /// `now` is its own [queries](Self::queries).
    #[inline]
    pub(super) fn seen_through<'b>(&self, now: &'b QueryPipeline<'b>) -> Queries<'b>
    where
        'a: 'b,
    {
        Queries::new(now, self.then.map(|it| &it.snapshot))
    }

    #[inline]
    pub(super) fn scope<'b>(&self, now: &'b QueryPipeline<'b>, dt: Real) -> Scope<'b>
    where
        'a: 'b,
    {
        Scope { length_unit: self.parameters.length_unit, ..Scope::new(self.seen_through(now), dt) }
    }
}

impl<'a> From<&'a PhysicsWorld> for WorldRef<'a> {
    fn from(world: &'a PhysicsWorld) -> Self {
        let PhysicsWorld {
            gravity, integration_parameters, broad_phase, bodies, colliders, ..
        } = world;
        Self::new(*gravity, integration_parameters, broad_phase, bodies, colliders)
            .with_joints(&world.impulse_joints, &world.multibody_joints)
    }
}

impl<'a> From<&'a WorldView<'_>> for WorldRef<'a> {
    #[inline]
    fn from(view: &'a WorldView<'_>) -> Self {
        let WorldView { gravity, parameters, broad_phase, bodies, colliders, joints } = view;
        Self { joints: *joints, ..Self::new(*gravity, parameters, broad_phase, bodies, colliders) }
    }
}

impl std::fmt::Debug for WorldRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldRef").finish_non_exhaustive()
    }
}
