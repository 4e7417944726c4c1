//! Ten thousand characters on a heightfield, beside what their bodies alone would cost.

use arena::level::heightfield;
use arena::levels::hills;
use arena::{Level, Spec, Stage};
use rayon::ThreadPoolBuilder;
use std::f32::consts::TAU;
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;
use surefoot::{Batch, Character, Intent, forward};

/// Ticks to land, and for those that are idle to fall asleep.
const WARM_UP: usize = 150;
const TICKS: usize = 120;
const SPEED: Real = 3.0;
/// Radians a second. Each walks in a circle, so that the density stays.
const TURN: Real = 0.5;

pub struct March {
    pub name: &'static str,
    /// The median tick, with the step: ours on two threads, and that of bare capsules.
    pub ticks: [Duration; 2],
    /// Our step alone.
    pub step: Duration,
}

struct Scene {
    name: &'static str,
    spacing: Real,
    /// One in this many walks.
    one_in: usize,
    /// The angle over which their headings lie.
    spread: Real,
}

pub fn run(count: usize) -> Vec<March> {
    let threads = ThreadPoolBuilder::new().num_threads(2).build().expect("threads start");
    let scenes = [
        Scene { name: "4 m apart, all walking", spacing: 4.0, one_in: 1, spread: TAU },
        Scene { name: "1.2 m apart, all walking one way", spacing: 1.2, one_in: 1, spread: 0.0 },
        Scene { name: "1.2 m apart, each its own way", spacing: 1.2, one_in: 1, spread: TAU },
        Scene { name: "4 m apart, nine in ten idle", spacing: 4.0, one_in: 10, spread: TAU },
    ];
    scenes.map(|scene| threads.install(|| march(scene, count))).into()
}

/// In each tick, every bare capsule is placed where a character went.
fn march(Scene { name, spacing, one_in, spread }: Scene, count: usize) -> March {
    let (spec, side) = (Spec::default(), (count as Real).sqrt().ceil());
    let (size, height) = (side * spacing + 32.0, |x, z| 0.4 * hills(x, z));
    let level = Level::default().with(heightfield(size, size as usize, height));
    let (mut ours, mut bare) = (Stage::ready(&level), Stage::ready(&level));
    let spawn = |i: usize| {
        let [x, z] = [i as Real % side, (i as Real / side).floor()];
        let [x, z] = [x, z].map(|cell| (cell - 0.5 * side) * spacing);
        let feet = Vector::new(x, height(x, z) + 0.3, z);
        let body = RigidBodyBuilder::kinematic_position_based().pose(spec.pose(feet));
        (
            Character::spawn(&mut ours.world, spec.character(), feet).expect("a valid spec"),
            bare.world.insert(body, ColliderBuilder::new(spec.shape())).0,
        )
    };
    let (mut characters, bodies): (Vec<_>, Vec<_>) = (0..count).map(spawn).unzip();
    let mut random = fastrand::Rng::with_seed(1);
    let headings: Vec<Real> = (0..count).map(|_| spread * random.f32()).collect();

    let mut batch = Batch::new();
    let tick = |tick: usize| {
        let intent = |(i, heading): (usize, &Real)| match i % one_in {
            0 => Intent::velocity(forward(heading + TURN * spec.dt * tick as Real) * SPEED),
            _ => Intent::idle(),
        };
        let intents: Vec<Intent> = headings.iter().enumerate().map(intent).collect();
        let started = Instant::now();
        ours.world.step();
        let step = started.elapsed();
        batch.update(&mut ours.world, &mut characters, &intents).expect("an intent each");
        let whole = started.elapsed();

        let places: Vec<Vector> =
            characters.iter().map(|it| spec.pose(it.feet()).translation).collect();
        let started = Instant::now();
        for (body, place) in bodies.iter().zip(places) {
            bare.world.bodies[*body].set_translation(place, true);
        }
        bare.world.step();
        [whole, started.elapsed(), step]
    };
    let mut times = (0..WARM_UP + TICKS).map(tick).collect::<Vec<_>>().split_off(WARM_UP);
    let [ours, bare, step] = [0, 1, 2].map(|i| {
        times.sort_by_key(|it| it[i]);
        times[TICKS / 2][i]
    });
    March { name, ticks: [ours, bare], step }
}
