//! What every controller is asked to do, and the game's side of those that only move a capsule.

use arena::{Command, Spec};
use surefoot::rapier3d::prelude::*;

/// Where a tick left a walker.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub feet: Vector,
    pub grounded: bool,
}

/// One controller on one level, with several walkers that pass through each other.
pub trait Contender {
    /// Puts a walker at `feet`, at rest.
    fn place(&mut self, walker: usize, feet: Vector);

    /// What a game does between ticks. It is not timed.
    fn step(&mut self) {}

    fn tick(&mut self, walker: usize, command: Command) -> Outcome;
}

/// A controller with no gravity or jump of its own.
pub trait Slider {
    fn place(&mut self, walker: usize, feet: Vector);

    fn slide(&mut self, walker: usize, feet: Vector, request: Vector) -> Outcome;
}

/// Whether a walker on the ground asks to go down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gravity {
    Always,
    InTheAir,
}

/// A slider with the same falling and jumping as every other.
pub struct Driven<S> {
    slider: S,
    spec: Spec,
    gravity: Gravity,
    /// Each walker's last outcome, and its speed along up.
    walkers: Vec<(Outcome, Real)>,
}

impl<S> Driven<S> {
    pub fn new(slider: S, spec: Spec, gravity: Gravity, walkers: usize) -> Self {
        Self { slider, spec, gravity, walkers: vec![Default::default(); walkers] }
    }
}

impl<S: Slider> Contender for Driven<S> {
    fn place(&mut self, walker: usize, feet: Vector) {
        self.walkers[walker] = (Outcome { feet, grounded: false }, 0.0);
        self.slider.place(walker, feet);
    }

    fn tick(&mut self, walker: usize, command: Command) -> Outcome {
        let Spec { gravity, jump_speed, dt, .. } = self.spec;
        let (last, rise) = self.walkers[walker];
        let stands = last.grounded && rise <= 0.0;
        let rise = match stands {
            true if command.jump => jump_speed,
            true if self.gravity == Gravity::InTheAir => 0.0,
            true => -gravity * dt,
            false => rise - gravity * dt,
        };
        let request = command.velocity.with_y(rise) * dt;
        let outcome = self.slider.slide(walker, last.feet, request);
        let meets_ceiling = rise > 0.0 && outcome.feet.y - last.feet.y < 0.5 * request.y;
        self.walkers[walker] = (outcome, if meets_ceiling { 0.0 } else { rise });
        outcome
    }
}
