//! Crowds that collide with each other, on a heightfield with boxes, at one character to 16 m².

use crate::replay::measure;
use arena::level::heightfield;
use arena::levels::hills;
use arena::wander::Wanderer;
use arena::{Block, Command, Driver, Level, Spec, Stage, Walker};
use criterion::Criterion;
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;
use surefoot::{Batch, Character, Intent};

/// Microseconds a tick.
pub struct Crowd {
    pub count: usize,
    /// With the world's step.
    pub ours: f64,
    pub rapier: f64,
    /// The batched update alone, on one thread and on two.
    pub alone: [f64; 2],
    /// What a character adds to the heap, its body in rapier included.
    pub bytes_each: u64,
}

struct Field {
    stage: Stage,
    places: Vec<Vector>,
    wanderers: Vec<Wanderer>,
    half: Real,
}

impl Field {
    fn new(count: usize) -> Self {
        let side = (count as Real).sqrt().ceil();
        let half = 2.0 * side;
        let height = |x, z| 0.4 * hills(x, z);
        let place = |i: usize| {
            let [x, z] =
                [i as Real % side, (i as Real / side).floor()].map(|cell| 4.0 * cell + 2.0 - half);
            Vector::new(x, height(x, z) + 0.3, z)
        };
        let places: Vec<Vector> = (0..count).map(place).collect();
        let ground = Level::default().with(heightfield(
            2.0 * half + 8.0,
            (2.0 * half + 8.0) as usize,
            height,
        ));
        let level = places.iter().step_by(3).fold(ground, |level, place| {
            level.with(Block::new(*place + Vector::new(2.0, 0.0, 2.0), [1.0, 2.0, 1.0]).cuboid())
        });
        let wanderers =
            (0..count as u64).map(|seed| Wanderer::new(seed, Spec::default().dt)).collect();
        Self { stage: Stage::ready(&level), places, wanderers, half }
    }

    /// Whoever strays out is sent back in, so that the density stays.
    fn commands(&mut self, feet: impl Iterator<Item = Vector>) -> Vec<Command> {
        let command = |(wanderer, feet): (&mut Wanderer, Vector)| match wanderer.command() {
            _ if feet.x.abs().max(feet.z.abs()) > self.half => {
                Command::go(-feet.with_y(0.0).normalize() * 4.0)
            }
            command => command,
        };
        self.wanderers.iter_mut().zip(feet).map(command).collect()
    }
}

pub fn run(criterion: &mut Criterion, scale: usize) -> Vec<Crowd> {
    [100, 1000, 2000, 10_000]
        .into_iter()
        .filter_map(|count| crowd(criterion, count / scale))
        .collect()
}

fn crowd(criterion: &mut Criterion, count: usize) -> Option<Crowd> {
    let (group, spec) = (format!("crowd of {count}"), Spec::default());
    let mut field = Field::new(count);
    let mut characters = Vec::new();
    let memory = allocation_counter::measure(|| {
        let spawn = |feet: &Vector| {
            Character::spawn(&mut field.stage.world, spec.character(), *feet).expect("a valid spec")
        };
        characters = field.places.iter().map(spawn).collect();
        field.stage.step();
    });
    let mut batch = Batch::new();
    let mut tick = |threads: &rayon::ThreadPool| {
        let commands = field.commands(characters.iter().map(Character::feet));
        let intents: Vec<Intent> = commands
            .iter()
            .map(|command| Intent::velocity(command.velocity).jump(command.jump))
            .collect();
        let world = &mut field.stage.world;
        threads.install(|| {
            let started = Instant::now();
            world.step();
            let stepped = Instant::now();
            batch.update(world, &mut characters, &intents).expect("an intent each");
            [started.elapsed(), stepped.elapsed()]
        })
    };
    let [one, two] = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start")
    });
    (0..60).for_each(|_| _ = tick(&one));
    let ours = measure(criterion, &group, "surefoot with the step", || tick(&one)[0])?;
    let on_one = measure(criterion, &group, "surefoot alone, one thread", || tick(&one)[1])?;
    let on_two = measure(criterion, &group, "surefoot alone, two threads", || tick(&two)[1])?;

    let mut field = Field::new(count);
    let spawn =
        |feet: &Vector| Walker::spawn(&mut field.stage.world, Driver::RapierLight, spec, *feet);
    let mut walkers: Vec<Walker> = field.places.iter().map(spawn).collect();
    let mut tick = || -> Duration {
        let commands = field.commands(walkers.iter().map(Walker::feet));
        let started = Instant::now();
        field.stage.step();
        walkers
            .iter_mut()
            .zip(commands)
            .for_each(|(walker, command)| _ = walker.tick(&mut field.stage.world, command));
        started.elapsed()
    };
    (0..20).for_each(|_| _ = tick());
    let rapier = measure(criterion, &group, "rapier with the step", tick)?;
    Some(Crowd {
        count,
        ours,
        rapier,
        alone: [on_one, on_two],
        bytes_each: memory.bytes_current.unsigned_abs() / count as u64,
    })
}
