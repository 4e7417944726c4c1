//! Momentum and energy, which only a world with no friction keeps: after each trial, its character
//! meets one body in empty space.

use super::script::Script;
use super::{Fault, FaultKind};
use crate::levels::between;
use crate::shapes::{point, rotation, shape};
use rapier3d::prelude::*;
use surefoot::{Character, Intent, Response, UpdateOptions, VelocityMode};

/// What one collision left, seen from the centre of mass.
#[derive(Debug)]
pub struct Outcome {
    /// The momentum gained, and the energy left, as shares of what the two met with.
    pub momentum: Real,
    pub energy: Real,
    /// The share of momentum that rounding and the solver's noise account for.
    pub noise: Real,
}

impl Outcome {
    /// The solver may stop a body dead that should keep 2% of its speed.
    pub fn is_lawful(&self) -> bool {
        self.momentum <= 0.02 + self.noise && self.energy <= 1.02
    }
}

pub fn collide(script: &mut Script<'_>) -> Result<(), Fault> {
    // rapier finds contacts that are not there between shapes a hundredth of a unit across.
    let (scale, dt, random) = (script.site.scale.max(0.1), script.dt, &mut script.random);
    let mut config = script
        .config
        .scaled(scale / script.site.scale)
        .with_gravity(0.0)
        .with_skid_deceleration(0.0);
    (config.mover.plane_lock, config.velocity_mode) = (None, VelocityMode::Clipped);
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    (world.integration_parameters.dt, world.integration_parameters.length_unit) = (dt, scale);

    let mass = Real::powf(10.0, between(random, -2.0, 5.0));
    let size = between(random, 0.2, 0.8) * scale;
    let way = point(random, 1.0).normalize_or(Vector::X);
    let speed = (Real::powf(25.0, random.f32()) * scale).min(config.mover.height / dt);
    let middle = config.mover.up * (0.5 * config.mover.height);
    let kind = [0, 2, 2, 7, 11][random.usize(..5)];
    // A character that is spawned within a snap of a deck starts with its velocity.
    let clearance = (0.3 * scale).max(config.mover.snap_distance + config.mover.skin);
    let distance = 0.5 * config.mover.height + 2.0 * size + clearance + 2.0 * speed * dt;
    let start =
        middle + point(random, config.mover.radius) - way * (distance + config.mover.radius);
    let collider = ColliderBuilder::new(shape(random, kind, size))
        .mass(mass)
        .restitution([0.0, 0.0, 0.5, 1.0][random.usize(..4)])
        .restitution_combine_rule(CoefficientCombineRule::Max);
    let body = RigidBodyBuilder::dynamic().pose(Pose::from_parts(start, rotation(random)));
    let body = world.insert(body.linvel(way * speed).can_sleep(false), collider).0;
    world.step();

    let mut hero = Character::spawn(&mut world, config, Vector::ZERO).expect("a valid config");
    // Its grip on a floor would be friction.
    let slippery = |_, _: &Collider| Response::SOLID.with_walkable(false);
    let (total, before) = (mass + config.mass, way * speed);
    let (centre, reduced) = (before * (mass / total), config.mass * mass / total);
    let energy = |body: &RigidBody, hero: &Character| {
        let inertia = body.mass_properties().effective_angular_inertia();
        config.mass * hero.velocity().distance_squared(centre)
            + mass * body.linvel().distance_squared(centre)
            + body.angvel().dot(inertia.mul_vec(body.angvel()))
    };
    // What rapier adds to a body that tumbles freely.
    let mut drift = 0.0;
    for _ in 0..((2.0 * distance / speed + 0.1) / dt) as u32 + 10 {
        let (velocity, had) = (world.bodies[body].linvel(), energy(&world.bodies[body], &hero));
        world.step();
        if world.bodies[body].linvel() == velocity {
            drift += energy(&world.bodies[body], &hero) - had;
        }
        let options = UpdateOptions::default().with_hooks(&slippery);
        hero.update_with(&mut world, Intent::idle(), options).expect("valid input");
    }

    let body = &world.bodies[body];
    let gained = hero.velocity() * config.mass + (body.linvel() - before) * mass;
    let left = energy(body, &hero) - drift;
    // A velocity has seven digits. And a lighter body that closes at under a twentieth of a radius a
    // second is left to the solver.
    let left_out = if mass > config.mass { 0.0 } else { 0.05 * config.mover.radius * mass };
    let noise = 1e-5 * config.mass.max(mass) * speed + left_out;
    let outcome = Outcome {
        momentum: gained.length() / (reduced * speed),
        energy: left / (reduced * speed * speed),
        noise: noise / (reduced * speed),
    };
    let what =
        || format!("{mass} kg of kind {kind} at {speed}, dt {dt}: {outcome:?}\n{:?}", config.mover);
    outcome
        .is_lawful()
        .then_some(())
        .ok_or_else(|| Fault::new(FaultKind::Unconserved, script.site.ticks, what()))
}
