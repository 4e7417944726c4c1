//! The contenders that live in a rapier world: rapier's own, `control` and `Character`.

use crate::contender::{Contender, Outcome, Slider};
use arena::driver::Controller;
use arena::{Command, Driver, Level, Spec, Stage};
use std::hint::black_box;
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, Intent};

/// Either controller that has `move_shape`.
pub struct Shapes {
    stage: Stage,
    spec: Spec,
    shape: SharedShape,
    controller: Controller,
}

impl Shapes {
    pub fn new(level: &Level, spec: Spec, driver: Driver) -> Self {
        let (shape, controller) = (spec.shape(), driver.controller(&spec));
        Self { stage: Stage::ready(level), spec, shape, controller }
    }
}

impl Slider for Shapes {
    fn place(&mut self, _: usize, _: Vector) {}

    fn slide(&mut self, _: usize, feet: Vector, request: Vector) -> Outcome {
        let pose = Pose::from_translation(feet + Vector::Y * (0.5 * self.spec.mover.height));
        let (queries, on_hit) = (self.stage.world.query_pipeline(), |hit| _ = black_box(hit));
        let made = self.controller.move_shape(
            self.spec.dt,
            &queries,
            &*self.shape,
            &pose,
            request,
            on_hit,
        );
        Outcome { feet: feet + made.translation, grounded: made.grounded }
    }
}

/// Whole characters, each with its body.
pub struct Characters {
    stage: Stage,
    all: Vec<Character>,
}

impl Characters {
    pub fn new(level: &Level, spec: Spec, walkers: usize) -> Self {
        let mut stage = Stage::ready(level);
        let apart = InteractionGroups::all().with_memberships(Group::GROUP_2);
        let config = spec.character().with_collision_groups(apart.with_filter(Group::GROUP_1));
        let spawn =
            |_| Character::spawn(&mut stage.world, config, Vector::ZERO).expect("a valid spec");
        Self { all: (0..walkers).map(spawn).collect(), stage }
    }
}

impl Contender for Characters {
    fn place(&mut self, walker: usize, feet: Vector) {
        self.all[walker].teleport(&mut self.stage.world, feet).expect("a finite place");
    }

    fn step(&mut self) {
        self.stage.step();
    }

    fn tick(&mut self, walker: usize, command: Command) -> Outcome {
        let character = &mut self.all[walker];
        let intent = Intent::velocity(command.velocity).jump(command.jump);
        black_box(&character.update(&mut self.stage.world, intent)).as_ref().expect("valid input");
        Outcome { feet: character.feet(), grounded: character.is_grounded() }
    }
}
