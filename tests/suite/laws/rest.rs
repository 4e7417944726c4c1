//! With nothing asked, everything comes to rest and falls asleep, and wakes when it should.

use super::play::{Entry, Play, View};
use super::scene::{Aboard, Scene, direction};
use super::seeds;
use crate::harness::*;

/// Seconds. A ball that is kicked at 8 m/s takes about 20 to roll out against its damping.
const PATIENCE: Real = 40.0;

fn is_asleep(play: &Play<'_>) -> bool {
    let bodies = play.cast.iter().map(Character::body).chain(play.props.iter().copied());
    bodies.map(|body| &play.world.bodies[body]).all(RigidBody::is_sleeping)
}

fn assert_holds(entry: Entry, aboard: Aboard, has_moves: bool) {
    for seed in seeds(100) {
        let scene = Scene { by_velocity: true, ..Scene::random(seed, aboard, 150) };
        let scene = if has_moves { scene.with_moves(seed) } else { scene };
        let place = direction(&mut fastrand::Rng::with_seed(seed)) * 50.0;
        let mut play =
            Play::new(&scene, View { may_sleep: true, ..View::plain(entry) }.placed_at(place));
        (0..150).for_each(|_| drop(play.tick()));
        let slept = (0..(PATIENCE / scene.dt) as usize).any(|_| {
            play.tick();
            is_asleep(&play)
        });
        assert!(slept, "seed {seed} stays awake");

        let places: Vec<Vector> = play.cast.iter().map(Character::feet).collect();
        for _ in 0..60 {
            play.tick();
            assert!(is_asleep(&play), "seed {seed} wakes by itself");
        }
        assert!(play.cast.iter().map(Character::feet).eq(places), "seed {seed} creeps");

        // What it touches may have leant on it.
        let touched = play.cast[0].update(&mut play.world, Intent::idle()).unwrap();
        play.cast[0].teleport(&mut play.world, place + Vector::Y * 99.0).unwrap();
        play.world.step();
        for touch in touched.movement.touches() {
            let body = &play.world.bodies[play.world.colliders[touch.collider].parent().unwrap()];
            assert!(!(body.is_dynamic() && body.is_sleeping()), "seed {seed} sleeps on");
        }
    }
}

#[test]
fn among_props() {
    assert_holds(Entry::Character, Aboard::Props, false);
}

#[test]
fn among_characters() {
    assert_holds(Entry::Character, Aboard::Characters, false);
    assert_holds(Entry::Batch, Aboard::Characters, false);
}

#[test]
fn with_every_move_on() {
    assert_holds(Entry::Character, Aboard::Props, true);
    assert_holds(Entry::Batch, Aboard::Characters, true);
}

#[test]
fn a_plank_that_trembles_nearby_does_not_keep_it_awake() {
    let mut world = PhysicsWorld::new();
    world.insert_collider(Block::floor().cuboid(), None);
    // It lies aslant, so that its box holds the capsule, though it is half a metre off.
    let pose =
        Pose::from_parts(v(0.6, 0.5, 0.6), Rotation::from_rotation_y(Real::to_radians(45.0)));
    let plank = RigidBodyBuilder::dynamic().pose(pose).gravity_scale(0.0);
    let (plank, _) = world.insert(plank, ColliderBuilder::cuboid(2.0, 0.05, 0.05));
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
    for tick in 0..120 {
        let speed = [0.08, -0.04, -0.04][tick % 3];
        world.bodies[plank].set_linvel(Vector::Y * speed, true);
        world.step();
        hero.update(&mut world, Intent::idle()).unwrap();
    }
    assert!(world.bodies[hero.body()].is_sleeping());
}
