//! A level, running in a rapier world.

use crate::level::{Level, Motion, Path};
use rapier3d::prelude::*;

/// A rapier world with a level in it.
pub struct Stage {
    /// The world.
    pub world: PhysicsWorld,
    /// The collider of each of the level's pieces, in order.
    pub colliders: Vec<ColliderHandle>,
    machines: Vec<(RigidBodyHandle, Path)>,
    time: f64,
}

/// A world that goes on as this one would.
pub fn copy_of(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::new()
    }
}

impl Stage {
    /// Nothing is visible to queries until the first [`step`](Self::step).
    pub fn new(level: &Level, dt: Real) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = dt;
        let mut machines = Vec::new();
        let mut colliders = Vec::new();
        for piece in &level.pieces {
            let body = match &piece.motion {
                Motion::Fixed => None,
                Motion::Driven(path) => {
                    let body = world
                        .insert_body(RigidBodyBuilder::kinematic_position_based().pose(path(0.0)));
                    machines.push((body, path.clone()));
                    Some(body)
                }
                Motion::Free { body, pivot } => {
                    let handle = world.insert_body((**body).clone());
                    if *pivot {
                        let post =
                            world.insert_body(RigidBodyBuilder::fixed().pose(*body.position()));
                        world.insert_impulse_joint(
                            post,
                            handle,
                            RevoluteJointBuilder::new(Vector::Z),
                        );
                    }
                    Some(handle)
                }
            };
            colliders.push(world.insert_collider(piece.collider.clone(), body));
        }
        Self { world, colliders, machines, time: 0.0 }
    }

    /// The level after its first step, ready for queries.
    pub fn ready(level: &Level) -> Self {
        let mut stage = Self::new(level, 1.0 / 60.0);
        stage.step();
        stage
    }

    /// Drives the machines on, and steps the world.
    pub fn step(&mut self) {
        self.time += f64::from(self.world.integration_parameters.dt);
        let time = self.time();
        for (body, path) in &self.machines {
            self.world.bodies[*body].set_next_kinematic_position(path(time));
        }
        self.world.step();
    }

    /// Stops every machine where it is, for good.
    pub fn halt(&mut self) {
        for (body, _) in std::mem::take(&mut self.machines) {
            let body = &mut self.world.bodies[body];
            body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
            body.set_vels(Default::default(), true);
        }
    }

    /// The seconds stepped so far.
    pub fn time(&self) -> Real {
        self.time as Real
    }

    /// The body of the level's piece number `piece`, which must have one.
    pub fn body(&self, piece: usize) -> &RigidBody {
        &self.world.bodies[self.body_handle(piece)]
    }

    /// The handle of that body.
    pub fn body_handle(&self, piece: usize) -> RigidBodyHandle {
        self.world.colliders[self.colliders[piece]].parent().expect("the piece moves")
    }
}
