//! No one moves much faster than what pushed them. The bounds are those of an elastic bounce, which
//! adds twice the speed at which two things close.

use super::{Evidence, FaultKind, Sample, Verdict, require};
use crate::soak::witness::{Nature, Witness};
use rapier3d::prelude::*;
use surefoot::Movement;

/// Metres a second. A character's weight can press a body down by eight gravities for a tick.
const SLACK: Real = 0.5;

/// Its speed grows only by what it asks for, and by what moves close by.
pub(super) fn check_throw(evidence: &Evidence<'_>, sample: &Sample<'_>, scale: Real) -> Verdict {
    let Sample { deed, end, moved, .. } = *sample;
    let Some(bodily) = &deed.bodily else { return Ok(()) };
    if bodily.speed <= bodily.pace + SLACK * scale {
        return Ok(());
    }
    let near =
        evidence.witness.each(evidence.world, &[Nature::Machine, Nature::Loose]).filter(|it| {
            let way = 2.0 * (it.speed() + bodily.pace) * deed.cue.dt;
            let reach = f64::from(way + bodily.grasp) + end.radius;
            // A wedge can squeeze it out further than that.
            [end, end.shifted(-moved)].iter().any(|at| it.gap(evidence.world, *at, reach) < reach)
                || deed.movement.as_ref().is_some_and(|made| is_pressed_by(made, it.collider))
        });
    let landing = deed.movement.as_ref().filter(|_| !deed.was_grounded);
    let landing = landing.and_then(|it| it.support.ground()).map(|it| it.collider);
    let (mut boarded, mut other) = (0.0, evidence.others);
    for it in near {
        let speed = if Some(it.collider) == landing { &mut boarded } else { &mut other };
        *speed = it.speed().max(*speed);
    }
    let pusher = other.max(boarded) + evidence.hooks;
    // It can land on one body and bounce off another in one tick.
    let most = (bodily.pace + 2.0 * pusher).max(boarded + 2.0 * other);
    require(bodily.speed <= most + SLACK * scale, FaultKind::Thrown, || {
        format!("at {}, from {} and by {pusher}", bodily.speed, bodily.pace)
    })
}

/// A press goes on however far its body has gone past.
fn is_pressed_by(movement: &Movement, collider: ColliderHandle) -> bool {
    movement.crushed && movement.touches().iter().any(|it| it.collider == collider && it.gap < 0.0)
}

/// A loose body after the step, before any character has touched it.
pub struct Flight {
    body: RigidBodyHandle,
    velocity: Vector,
    /// The greatest speed of its own points, and of all that may push a character into it.
    speed: Real,
}

pub fn loose_velocities(witness: &Witness, world: &PhysicsWorld) -> Vec<Flight> {
    let movers = witness.each(world, &[Nature::Machine, Nature::Loose]);
    let speed = movers.map(|it| it.speed()).fold(0.0, Real::max);
    let bodies = witness
        .each(world, &[Nature::Loose])
        .filter_map(|it| world.colliders[it.collider].parent());
    bodies.map(|body| Flight { body, velocity: world.bodies[body].linvel(), speed }).collect()
}

/// `pace` is the most that any character can go at.
pub fn check_flings(world: &PhysicsWorld, before: &[Flight], pace: Real, scale: Real) -> Verdict {
    let weight = 8.0 * world.gravity.length() * world.integration_parameters.dt;
    before.iter().try_for_each(|Flight { body, velocity, speed }| {
        let gain = world.bodies[*body].linvel().distance(*velocity);
        require(gain <= 2.0 * (pace + speed) + weight + SLACK * scale, FaultKind::Flung, || {
            format!("{body:?} gained {gain}, from {pace} and {speed}")
        })
    })
}
