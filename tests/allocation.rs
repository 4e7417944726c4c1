//! A move allocates nothing once warm. This is a binary of its own, as it replaces the allocator.

use arena::burials::{Burial, burials};
use arena::levels::{self, USUAL_SIZE};
use arena::wander::{Keeper, Wanderer};
use arena::{Driver, Level, Spec, Stage, Tick};
use surefoot::moves::{LedgeGuard, Moves};
use surefoot::rapier3d::prelude::*;
use surefoot::{Batch, Character, Intent};

fn assert_control_allocates_nothing(name: &str, level: &Level) {
    let spec = Spec::default();
    let ticks: Vec<Tick> =
        arena::wander::wander(level, Driver::Control, spec, 1).take(20_000).collect();
    let (stage, shape, controller) =
        (Stage::ready(level), spec.shape(), Driver::Control.controller(&spec));
    let queries = stage.world.query_pipeline();
    let replay = || {
        for tick in &ticks {
            controller.move_shape(
                spec.dt,
                &queries,
                &*shape.0,
                &spec.pose(tick.from),
                tick.request,
                |_| {},
            );
        }
    };
    replay();
    assert_eq!(allocation_counter::measure(replay).count_total, 0, "{name}");
}

#[test]
fn control_on_built_in_levels() {
    for (name, level) in levels::all(USUAL_SIZE) {
        assert_control_allocates_nothing(name, &level);
    }
}

#[test]
#[ignore = "needs a folder of level files in SUREFOOT_LEVELS"]
fn control_on_level_files() {
    let levels = arena::file::for_a_test();
    levels.iter().for_each(|(name, level)| assert_control_allocates_nothing(name, level));
}

#[test]
fn character_updates() {
    assert_character_allocates_nothing(Moves::default());
    assert_character_allocates_nothing(
        Moves::all().with_ledge_guard(LedgeGuard::default().with_only_crouched(false)),
    );
}

fn assert_character_allocates_nothing(moves: Moves) {
    let points = levels::rock_points(&mut fastrand::Rng::with_seed(1), 500, Vector::ONE);
    let rock = ColliderBuilder::convex_hull(&points).unwrap().translation(Vector::X * 1.5);
    let (spec, level) = (Spec::default(), levels::building(USUAL_SIZE).with(rock));
    let mut stage = Stage::new(&level, spec.dt);
    let start: Vector = Keeper::new(&level).spawn(&spec);
    let mut hero = Character::spawn(&mut stage.world, spec.character(), start).unwrap();
    hero.set_moves(moves).unwrap();
    let mut lap = || {
        hero.teleport(&mut stage.world, start).unwrap();
        let mut wanderer = Wanderer::new(1, spec.dt);
        let tick = |tick| {
            stage.step();
            let command = wanderer.command();
            let intent =
                Intent::velocity(command.velocity).jump(command.jump).crouch(tick % 100 > 80);
            mark_as_changed(&mut stage.world, &hero);
            allocation_counter::measure(|| drop(hero.update(&mut stage.world, intent).unwrap()))
                .count_total
        };
        (0..10_000).map(tick).sum::<u64>()
    };
    lap();
    assert_eq!(lap(), 0);
}

/// rapier starts each step's list of changed bodies empty, so whoever changes one first allocates it.
fn mark_as_changed(world: &mut PhysicsWorld, character: &Character) {
    world.bodies.get_mut(character.body());
    for collider in world.bodies[character.body()].colliders() {
        world.colliders.get_mut(*collider);
    }
}

/// A square of characters on flat ground, a metre apart.
fn crowd(stage: &mut Stage, side: u16) -> Vec<Character> {
    let spawn = |i: u16| {
        let feet = Vector::new((i % side).into(), 0.01, (i / side).into());
        Character::spawn(&mut stage.world, Default::default(), feet).unwrap()
    };
    (0..side * side).map(spawn).collect()
}

#[test]
fn a_batch_that_crowds_together() {
    let (mut stage, mut batch) = (Stage::ready(&Level::floor()), Batch::new());
    // Too few to go to other threads, whose allocations would not be counted.
    let mut characters = crowd(&mut stage, 4);
    let start: Vec<_> = characters.iter().map(|it| it.state().clone()).collect();
    let mut lap = || {
        for (character, state) in characters.iter_mut().zip(&start) {
            character.restore(&mut stage.world, state).unwrap();
        }
        let tick = |_| {
            stage.step();
            characters.iter().for_each(|it| mark_as_changed(&mut stage.world, it));
            let inward = |it: &Character| Intent::velocity(Vector::new(1.5, 0.0, 1.5) - it.feet());
            let intents: Vec<Intent> = characters.iter().map(inward).collect();
            let update = || _ = batch.update(&mut stage.world, &mut characters, &intents).unwrap();
            allocation_counter::measure(update).count_total
        };
        (0..300).map(tick).sum::<u64>()
    };
    lap();
    assert_eq!(lap(), 0);
}

#[test]
fn buried_in_voxels_or_anything_else_an_update_takes_little_memory() {
    for Burial { name, level, feet } in burials() {
        let mut stage = Stage::ready(&level);
        let mut hero = Character::spawn(&mut stage.world, Default::default(), feet).unwrap();
        let update = || drop(hero.update(&mut stage.world, Intent::idle()).unwrap());
        // A new thread has no memory left over from other moves.
        let used = std::thread::scope(|scope| {
            scope.spawn(|| allocation_counter::measure(update)).join().unwrap()
        });
        assert!(used.bytes_max < 4_000_000, "{name}: {} bytes", used.bytes_max);
    }
}

/// As in the benchmark's largest crowd. Most of this is rapier's, whose lists grow by doubling.
#[test]
fn a_character_takes_at_most_3408_bytes_with_its_body() {
    let place = |i: u16| Vector::new((i % 100).into(), 0.0, (i / 100).into()) * 4.0;
    let level = (0..10_000).step_by(3).fold(Level::default(), |level, i| {
        level.with(ColliderBuilder::cuboid(0.5, 1.0, 0.5).translation(place(i) + 2.0))
    });
    let (mut stage, mut crowd) = (Stage::ready(&level), Vec::new());
    let used = allocation_counter::measure(|| {
        let spawn = |i| Character::spawn(&mut stage.world, Spec::default().character(), place(i));
        crowd = (0..10_000).map(spawn).map(Result::unwrap).collect();
        stage.step();
    });
    assert!(used.bytes_current / 10_000 <= 3408, "{} bytes each", used.bytes_current / 10_000);
}
