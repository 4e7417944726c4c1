//! Crowds that collide with each other, on a heightfield with boxes, at one character to 16 m².

use crate::timing::race;
use arena::level::heightfield;
use arena::levels::hills;
use arena::wander::Wanderer;
use arena::{Block, Command, Driver, Level, Spec, Stage, Walker};
use criterion::Criterion;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::RefCell;
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;
use surefoot::{Batch, Character, Intent};

/// Ticks for a crowd to land and spread.
const WARM_UP: usize = 30;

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

/// surefoot's characters on a field.
struct Ours {
    field: Field,
    characters: Vec<Character>,
    batch: Batch,
    bytes_each: u64,
}

impl Ours {
    fn new(count: usize) -> Self {
        let (mut field, mut characters) = (Field::new(count), Vec::new());
        let memory = allocation_counter::measure(|| {
            let spawn = |feet: &Vector| {
                Character::spawn(&mut field.stage.world, Spec::default().character(), *feet)
                    .expect("a valid spec")
            };
            characters = field.places.iter().map(spawn).collect();
            field.stage.step();
        });
        let bytes_each = memory.bytes_current.unsigned_abs() / count as u64;
        Self { field, characters, batch: Batch::new(), bytes_each }
    }

    /// The time with the step, and without.
    fn tick(&mut self, threads: &ThreadPool) -> [Duration; 2] {
        let commands = self.field.commands(self.characters.iter().map(Character::feet));
        let intent = |command: &Command| Intent::velocity(command.velocity).jump(command.jump);
        let intents: Vec<Intent> = commands.iter().map(intent).collect();
        let world = &mut self.field.stage.world;
        threads.install(|| {
            let started = Instant::now();
            world.step();
            let stepped = Instant::now();
            self.batch.update(world, &mut self.characters, &intents).expect("an intent each");
            [started.elapsed(), stepped.elapsed()]
        })
    }
}

/// One tick of rapier's walkers on a field, with the step.
fn rapier_crowd(count: usize) -> impl FnMut() -> Duration {
    let mut field = Field::new(count);
    let spawn = |feet: &Vector| {
        Walker::spawn(&mut field.stage.world, Driver::RapierLight, Spec::default(), *feet)
    };
    let mut walkers: Vec<Walker> = field.places.iter().map(spawn).collect();
    move || {
        let commands = field.commands(walkers.iter().map(Walker::feet));
        let started = Instant::now();
        field.stage.step();
        for (walker, command) in walkers.iter_mut().zip(commands) {
            walker.tick(&mut field.stage.world, command);
        }
        started.elapsed()
    }
}

/// Also gives the cost of each character in the largest crowd, over that in the smallest.
pub fn run(criterion: &mut Criterion, scale: usize) -> (Vec<Crowd>, Option<f64>) {
    let pools = [1, 2].map(|threads| {
        ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start")
    });
    let counts = [100, 1000, 2000, 10_000].map(|count| count / scale);
    let crowds = counts.into_iter().filter_map(|count| crowd(criterion, count, &pools)).collect();

    // The small crowd does as many updates in a row, so that it has the caches to itself.
    let (mut few, mut many) = (Ours::new(counts[0]), Ours::new(counts[3]));
    (0..WARM_UP).for_each(|_| _ = many.tick(&pools[0]));
    let mut few = || (0..counts[3] / counts[0]).map(|_| few.tick(&pools[0])[0]).sum();
    let times = race(
        criterion,
        "10,000 updates",
        [("in a small crowd", &mut few), ("in one crowd", &mut || many.tick(&pools[0])[0])],
    );
    (crowds, times.map(|[few, many]| many / few))
}

fn crowd(criterion: &mut Criterion, count: usize, [one, two]: &[ThreadPool; 2]) -> Option<Crowd> {
    let (group, ours) = (format!("crowd of {count}"), RefCell::new(Ours::new(count)));
    let (tick, mut rapier) = (|threads| ours.borrow_mut().tick(threads), rapier_crowd(count));
    (0..WARM_UP).for_each(|_| _ = (tick(one), rapier()));
    let [with_step, rapier] = race(
        criterion,
        &group,
        [("surefoot with the step", &mut || tick(one)[0]), ("rapier with the step", &mut rapier)],
    )?;
    let alone = race(
        criterion,
        &group,
        [
            ("surefoot alone, one thread", &mut || tick(one)[1]),
            ("surefoot alone, two threads", &mut || tick(two)[1]),
        ],
    )?;
    Some(Crowd { count, ours: with_step, rapier, alone, bytes_each: ours.borrow().bytes_each })
}
