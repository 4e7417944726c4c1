//! One capsule on a kinematic body, moved by any contender.

use crate::{Driver, Spec};
use rapier3d::control::CharacterCollision;
use rapier3d::prelude::*;
use std::time::{Duration, Instant};
use surefoot::{Character, Intent};

/// One tick's input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// The level velocity wanted.
    pub velocity: Vector,
    /// Jump, if on the ground.
    pub jump: bool,
}

impl Command {
    /// Goes at `velocity`.
    pub fn go(velocity: impl Into<Vector>) -> Self {
        Self { velocity: velocity.into(), jump: false }
    }

    /// The same, with or without a jump.
    pub fn jumping(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// The same, in a scene that is turned.
    pub fn turned(self, turn: Rotation) -> Self {
        Self { velocity: turn * self.velocity, ..self }
    }
}

/// What one tick did.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    /// The feet before.
    pub from: Vector,
    /// The feet after.
    pub to: Vector,
    /// The level move asked for.
    pub asked: Vector,
    /// The whole request, gravity and all. A [`Character`] makes its own, so this is then `asked`.
    pub request: Vector,
    /// What the controller said before the tick.
    pub was_grounded: bool,
    /// What it says now.
    pub grounded: bool,
    /// Whether it reported sliding down a slope.
    pub sliding: bool,
    /// Whether it reported running into something too steep to walk on.
    pub hit_wall: bool,
    /// The time spent inside the controller.
    pub time: Duration,
}

impl Tick {
    /// The move made.
    pub fn moved(&self) -> Vector {
        self.to - self.from
    }

    /// The same, with the turn of its scene taken off its places and its level move.
    pub fn turned_back(self, turn: Rotation) -> Self {
        let back = turn.inverse();
        Self { from: back * self.from, to: back * self.to, asked: back * self.asked, ..self }
    }

    /// The share of the level move that was made.
    pub fn progress(&self) -> Real {
        self.moved().dot(self.asked) / self.asked.length_squared()
    }
}

enum Rig {
    Character(Box<Character>),
    Shape(Shaped),
}

/// A game's side of a rapier-style controller.
struct Shaped {
    body: RigidBodyHandle,
    shape: SharedShape,
    centre: Vector,
    rise: Real,
    collisions: Vec<CharacterCollision>,
}

/// A capsule in a world, and whatever moves it.
pub struct Walker {
    /// Its settings.
    pub spec: Spec,
    /// Whether a rapier-style controller's body moves at once, and not at the next step. In a crowd
    /// it must, or two walkers enter one gap.
    pub places_body: bool,
    /// What moves it. Between rapier's variants it may change at any tick.
    pub driver: Driver,
    rig: Rig,
    grounded: bool,
    held_jump: bool,
}

impl Walker {
    /// Adds a walker to `world`. Panics if `spec` makes no capsule.
    pub fn spawn(world: &mut PhysicsWorld, driver: Driver, spec: Spec, feet: Vector) -> Self {
        let rig = if driver == Driver::Character {
            Rig::Character(Box::new(
                Character::spawn(world, spec.character(), feet).expect("a valid spec"),
            ))
        } else {
            let (pose, shape) = (spec.pose(feet), spec.shape());
            let body = RigidBodyBuilder::kinematic_position_based().pose(pose);
            let (body, _) = world.insert(body, ColliderBuilder::new(shape.clone()));
            Rig::Shape(Shaped {
                body,
                shape,
                centre: pose.translation,
                rise: 0.0,
                collisions: Vec::new(),
            })
        };
        Self { spec, places_body: false, driver, rig, grounded: false, held_jump: false }
    }

    /// The capsule's lowest point.
    pub fn feet(&self) -> Vector {
        match &self.rig {
            Rig::Character(character) => character.feet(),
            Rig::Shape(shaped) => {
                shaped.centre - self.spec.mover.up * (0.5 * self.spec.mover.height)
            }
        }
    }

    /// Its body.
    pub fn body(&self) -> RigidBodyHandle {
        match &self.rig {
            Rig::Character(character) => character.body(),
            Rig::Shape(shaped) => shaped.body,
        }
    }

    /// Puts it at `feet`, at rest.
    pub fn teleport(&mut self, world: &mut PhysicsWorld, feet: Vector) {
        self.grounded = false;
        match &mut self.rig {
            Rig::Character(character) => character.teleport(world, feet).expect("finite feet"),
            Rig::Shape(shaped) => {
                let pose = self.spec.pose(feet);
                (shaped.centre, shaped.rise) = (pose.translation, 0.0);
                world.bodies[shaped.body].set_position(pose, true);
            }
        }
    }

    /// Changes up, about the feet.
    pub fn set_up(&mut self, up: Vector) {
        let feet = self.feet();
        self.spec.mover.up = up;
        match &mut self.rig {
            Rig::Character(character) => character.set_up(up).expect("a valid up"),
            Rig::Shape(shaped) => shaped.centre = self.spec.pose(feet).translation,
        }
    }

    /// Gives a rapier-style controller's capsule this height, if there is room, with the feet planted.
    pub fn try_height(&mut self, world: &mut PhysicsWorld, height: Real) {
        let (feet, spec) =
            (self.feet(), Spec { mover: self.spec.mover.with_height(height), ..self.spec });
        let (Rig::Shape(shaped), true) = (&mut self.rig, height != self.spec.mover.height) else {
            return;
        };
        let (pose, shape) = (spec.pose(feet), spec.shape());
        let queries = world.query_pipeline_with_filter(QueryFilter::only_fixed().exclude_sensors());
        // Lifted by the skin, since rapier's controller may let the feet touch the floor.
        let lifted = spec.pose(feet + spec.mover.up * spec.mover.skin);
        if height < self.spec.mover.height
            || queries.intersect_shape(lifted, &*shape.0).next().is_none()
        {
            let body = &mut world.bodies[shaped.body];
            body.set_position(pose, true);
            world.colliders[body.colliders()[0]].set_shape(shape.clone());
            (shaped.centre, shaped.shape, self.spec) = (pose.translation, shape, spec);
        }
    }

    /// What a rapier-style controller ran into in the last tick.
    pub fn collisions(&self) -> &[CharacterCollision] {
        match &self.rig {
            Rig::Character(_) => &[],
            Rig::Shape(shaped) => &shaped.collisions,
        }
    }

    /// One tick, after the world's step.
    pub fn tick(&mut self, world: &mut PhysicsWorld, command: Command) -> Tick {
        let Spec { gravity, dt, jump_speed, mover } = self.spec;
        let asked = command.velocity * dt;
        let Rig::Shape(shaped) = &mut self.rig else {
            return self.tick_character(world, command);
        };
        let standing = self.grounded && shaped.rise <= 0.0;
        let jumps = standing && command.jump;
        let before = match (standing, jumps) {
            (_, true) => jump_speed,
            (true, _) => 0.0,
            _ => shaped.rise,
        };
        let light = matches!(self.driver, Driver::RapierLight | Driver::RapierNoStep);
        shaped.rise = if light && standing && !jumps { 0.0 } else { before - gravity * dt };
        let rise = if standing && !jumps { shaped.rise } else { 0.5 * (before + shaped.rise) };
        self.request(world, asked + mover.up * (rise * dt))
    }

    fn tick_character(&mut self, world: &mut PhysicsWorld, command: Command) -> Tick {
        let Rig::Character(character) = &mut self.rig else {
            unreachable!("called for a Character")
        };
        // A character jumps once for each press.
        self.held_jump = command.jump && self.grounded && !self.held_jump;
        let (from, asked) = (character.feet(), command.velocity * self.spec.dt);
        let intent = Intent::velocity(command.velocity).jump(self.held_jump);
        let started = Instant::now();
        let report = character.update(world, intent).expect("valid input");
        let time = started.elapsed();
        let movement = &report.movement;
        Tick {
            from,
            to: character.feet(),
            asked,
            request: asked,
            was_grounded: std::mem::replace(&mut self.grounded, movement.is_grounded()),
            grounded: movement.is_grounded(),
            sliding: matches!(movement.support, surefoot::Support::Steep(_)),
            hit_wall: movement
                .touches()
                .iter()
                .any(|touch| touch.blocked && touch.kind == surefoot::TouchKind::Wall),
            time,
        }
    }

    /// Asks a rapier-style controller for exactly `request`. A [`Character`] gets its level part.
    pub fn request(&mut self, world: &mut PhysicsWorld, request: Vector) -> Tick {
        let (from, up, dt) = (self.feet(), self.spec.mover.up, self.spec.dt);
        let asked = request.reject_from_normalized(up);
        let Rig::Shape(shaped) = &mut self.rig else {
            return self.tick_character(world, Command::go(asked / dt));
        };
        let controller = self.driver.controller(&self.spec);
        let mut pose = Pose::from_parts(shaped.centre, self.spec.pose(from).rotation);
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(shaped.body);
        let (shape, collisions) = (&*shaped.shape.0, &mut shaped.collisions);
        collisions.clear();

        let queries = world.query_pipeline_with_filter(filter);
        let started = Instant::now();
        let movement =
            controller.move_shape(dt, &queries, shape, &pose, request, |hit| collisions.push(hit));
        let time = started.elapsed();

        let dispatcher = world.narrow_phase.query_dispatcher();
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            dispatcher,
            &mut world.bodies,
            &mut world.colliders,
            filter,
        );
        controller.push(dt, &mut queries, shape, collisions);
        pose.translation += movement.translation;
        shaped.centre = pose.translation;
        if self.places_body {
            world.bodies[shaped.body].set_position(pose, true);
            let handle = world.bodies[shaped.body].colliders()[0];
            world.colliders[handle].set_position(pose);
            world.broad_phase.set_aabb(
                &world.integration_parameters,
                handle,
                world.colliders[handle].compute_aabb(),
            );
        } else {
            world.bodies[shaped.body].set_next_kinematic_position(pose);
        }

        let upward = || collisions.iter().map(|collision| collision.hit.normal1.dot(up));
        if upward().any(|part| part < -0.7) {
            shaped.rise = shaped.rise.min(0.0);
        }
        let hit_wall =
            upward().any(|part| (-0.7..self.spec.mover.slope_limit.cos() - 0.005).contains(&part));
        Tick {
            from,
            to: self.feet(),
            asked,
            request,
            was_grounded: std::mem::replace(&mut self.grounded, movement.grounded),
            grounded: movement.grounded,
            sliding: movement.is_sliding_down_slope,
            hit_wall,
            time,
        }
    }
}
