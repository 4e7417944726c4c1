//! What the plugin costs over `Batch` alone, for a thousand characters.
//!
//! Three games take a tick in turn: a plain rapier world with a `Batch`, a Bevy app with the same level, characters and
//! intents, and that app with no characters. All that the characters add to the app's frame counts, but rapier's step.

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_rapier3d::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use bevy_surefoot::surefoot::{Batch, Character, Intent};
use std::time::{Duration, Instant};

const COUNT: usize = 1000;
const SIDE: usize = 32;
/// Metres between characters, at the start.
const SPACING: f32 = 4.0;
const HALF: f32 = 0.5 * SPACING * SIDE as f32;
const DT: f32 = 1.0 / 60.0;
/// Ticks for a crowd to land and spread.
const WARM_UP: usize = 120;

#[derive(Clone, Copy)]
struct Scene {
    name: &'static str,
    is_hilly: bool,
    speed: f32,
    in_fixed_update: bool,
}

impl Scene {
    fn height(&self, x: f32, z: f32) -> f32 {
        if self.is_hilly { 0.6 * (0.31 * x).sin() * (0.23 * z).cos() } else { 0.0 }
    }

    fn places(&self) -> impl Iterator<Item = Vec3> {
        (0..COUNT).map(|i| {
            let [x, z] = [i % SIDE, i / SIDE].map(|cell| SPACING * (cell as f32 + 0.5) - HALF);
            Vec3::new(x, self.height(x, z) + 0.3, z)
        })
    }

    /// A heightfield with a box for every third character, or one flat floor.
    fn level(&self) -> Vec<(Vec3, Collider)> {
        let width = 2.0 * HALF + 16.0;
        if !self.is_hilly {
            return vec![(Vec3::NEG_Y, Collider::cuboid(0.5 * width, 1.0, 0.5 * width))];
        }
        let rows = width as usize + 1;
        let along = |index: usize| index as f32 - 0.5 * width;
        let heights = (0..rows * rows).map(|i| self.height(along(i / rows), along(i % rows)));
        let ground =
            Collider::heightfield(heights.collect(), rows, rows, Vec3::new(width, 1.0, width));
        let block = |place| (place + Vec3::new(2.0, 0.0, 2.0), Collider::cuboid(0.5, 1.0, 0.5));
        self.places().step_by(3).map(block).chain([(Vec3::ZERO, ground)]).collect()
    }

    /// Each walks straight for a second or so, and back in if it strays out.
    fn velocity(&self, character: usize, tick: usize, feet: Vec3) -> Vec3 {
        if feet.xz().abs().max_element() > HALF {
            return -self.speed * feet.with_y(0.0).normalize();
        }
        let leg = (tick + character) / 70;
        let turn = fastrand::Rng::with_seed((leg * COUNT + character) as u64).f32();
        Quat::from_rotation_y(std::f32::consts::TAU * turn) * Vec3::X * self.speed
    }
}

/// A tick's time, in two parts.
#[derive(Clone, Copy)]
struct Times {
    step: Duration,
    rest: Duration,
}

struct Plain {
    world: PhysicsWorld,
    characters: Vec<Character>,
    batch: Batch,
}

impl Plain {
    fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        for (place, collider) in scene.level() {
            world.insert_collider(ColliderBuilder::new(collider.raw).translation(place), None);
        }
        let spawn = |feet| Character::spawn(&mut world, CharacterConfig::default(), feet).unwrap();
        let characters = scene.places().map(spawn).collect();
        Self { world, characters, batch: Batch::new() }
    }

    fn tick(&mut self, scene: &Scene, tick: usize) -> Times {
        let intent =
            |(i, it): (usize, &Character)| Intent::velocity(scene.velocity(i, tick, it.feet()));
        let intents: Vec<_> = self.characters.iter().enumerate().map(intent).collect();
        let started = Instant::now();
        self.world.step();
        let step = started.elapsed();
        self.batch.update(&mut self.world, &mut self.characters, &intents).unwrap();
        Times { step, rest: started.elapsed() - step }
    }
}

struct InBevy {
    app: App,
    characters: Vec<Entity>,
}

impl InBevy {
    fn new(scene: &Scene, count: usize) -> Self {
        let (mut app, physics) = (App::new(), RapierPhysicsPlugin::<NoUserData>::default());
        app.insert_resource(TimestepMode::Fixed { dt: DT, substeps: 1 })
            .add_plugins((TransformPlugin, TimePlugin, SurefootPlugin))
            .add_plugins(if scene.in_fixed_update { physics.in_fixed_schedule() } else { physics })
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // Bevy's first frame takes no time, and so has no fixed tick.
        app.update();
        let world = app.world_mut();
        for (place, collider) in scene.level() {
            world.spawn((Transform::from_translation(place), collider));
        }
        let spawn = |feet| {
            world.spawn((CharacterController::default(), Transform::from_translation(feet))).id()
        };
        let characters = scene.places().take(count).map(spawn).collect();
        Self { app, characters }
    }

    fn feet(&self, character: usize) -> Vec3 {
        self.app.world().get::<CharacterStatus>(self.characters[character]).unwrap().feet
    }

    fn tick(&mut self, scene: &Scene, tick: usize) -> Times {
        for i in 0..self.characters.len() {
            let intent = CharacterIntent::velocity(scene.velocity(i, tick, self.feet(i)));
            *self.app.world_mut().get_mut(self.characters[i]).unwrap() = intent;
        }
        let started = Instant::now();
        self.app.update();
        let (frame, world) = (started.elapsed(), self.app.world_mut());
        let stats = world.query::<&RapierContextSimulation>().single(world).unwrap().step_stats();
        let step = Duration::from_secs_f64(1e-3 * stats.step_time_ms);
        Times { step, rest: frame - step }
    }
}

fn race(scene: &Scene, ticks: usize) {
    let (mut plain, mut full, mut empty) =
        (Plain::new(scene), InBevy::new(scene, COUNT), InBevy::new(scene, 0));
    let round = |tick| [plain.tick(scene, tick), full.tick(scene, tick), empty.tick(scene, tick)];
    let rounds: Vec<_> = (0..WARM_UP + ticks).map(round).collect();
    let same = (0..COUNT).filter(|i| full.feet(*i) == plain.characters[*i].feet()).count();
    assert_eq!(same, COUNT, "both did the same work");

    let median = |of: &dyn Fn([[f64; 2]; 3]) -> f64| {
        let millis = |times: Times| [times.step, times.rest].map(|it| 1e3 * it.as_secs_f64());
        let mut values: Vec<_> = rounds[WARM_UP..].iter().map(|it| of(it.map(millis))).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    println!(
        "| {} | {:.2} | {:.2} | {:.0}% | {:.0}% |",
        scene.name,
        median(&|[[_, batch], _, _]| batch),
        median(&|[_, [_, full], [_, empty]]| full - empty),
        median(&|[[_, batch], [_, full], [_, empty]]| 100.0 * ((full - empty) / batch - 1.0)),
        median(&|[[a, b], [c, d], [_, empty]]| 100.0 * ((c + d - empty) / (a + b) - 1.0)),
    );
}

fn main() {
    // `cargo test` leaves the flag out, and wants only to see it run.
    let ticks = if std::env::args().any(|it| it == "--bench") { 1500 } else { 1 };
    let hills = Scene {
        name: "Walking on hills among boxes",
        is_hilly: true,
        speed: 4.0,
        in_fixed_update: false,
    };
    println!("| {COUNT} characters | `Batch`, ms | Plugin, ms | Overhead | With the step |");
    println!("|---|--:|--:|--:|--:|");
    for scene in [
        hills,
        Scene { name: "The same, in `FixedUpdate`", in_fixed_update: true, ..hills },
        Scene { name: "Walking on one flat floor", is_hilly: false, ..hills },
        Scene { name: "Standing on the hills", speed: 0.0, ..hills },
    ] {
        race(&scene, ticks);
    }
}
