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

/// A door whose hinge leans by 40° falls against a character.
fn under_a_door(hz: Real, mass: Real) -> (PhysicsWorld, Character, RigidBodyHandle) {
    let mut world = Stage::new(&Level::floor(), 1.0 / hz).world;
    let pose = Pose::from_parts(Vector::Y * 1.2, Rotation::from_rotation_x(Real::to_radians(40.0)));
    let post = world.insert_body(RigidBodyBuilder::fixed().pose(pose));
    let door = RigidBodyBuilder::dynamic().pose(pose * Pose::translation(0.5, 0.0, 0.0));
    let door = world.insert(door, ColliderBuilder::cuboid(0.5, 0.3, 0.02).mass(mass)).0;
    let hinge = RevoluteJointBuilder::new(Vector::Y).local_anchor2(Vector::NEG_X * 0.5);
    world.insert_impulse_joint(post, door, hinge);
    let hero = Character::spawn(&mut world, CharacterConfig::default(), v(0.2, 0.01, 0.6));
    (world, hero.unwrap(), door)
}

fn play(world: &mut PhysicsWorld, hero: &mut Character, intent: Intent, seconds: Real) {
    for _ in 0..(seconds / world.integration_parameters.dt).round() as usize {
        world.step();
        assert!(!hero.update(world, intent).unwrap().movement.crushed);
    }
}

#[test]
fn a_door_that_trembles_on_it_falls_asleep_and_swings_on_when_it_leaves() {
    for (hz, mass) in [30.0, 60.0].into_iter().flat_map(|hz| [0.2, 2.0, 20.0].map(|it| (hz, it))) {
        let (mut world, mut hero, door) = under_a_door(hz, mass);
        play(&mut world, &mut hero, Intent::idle(), 5.0);
        let (leant, case) = (world.bodies[door].translation(), format!("{hz} Hz, {mass} kg"));
        assert!([door, hero.body()].iter().all(|it| world.bodies[*it].is_sleeping()), "{case}");
        play(&mut world, &mut hero, Intent::idle(), 1.0);
        assert_eq!(world.bodies[door].translation(), leant, "{case}");
        assert!(!hero.update(&mut world, Intent::idle()).unwrap().movement.stuck, "{case}");

        play(&mut world, &mut hero, Intent::velocity(Vector::Z * 4.0), 0.5);
        assert!(world.bodies[door].translation().distance(leant) > 0.1, "{case}");
    }
}

#[test]
fn it_puts_nothing_to_sleep_that_may_not_or_that_goes_somewhere() {
    let (mut world, mut hero, door) = under_a_door(60.0, 2.0);
    *world.bodies[door].activation_mut() = RigidBodyActivation::cannot_sleep();
    for _ in 0..300 {
        play(&mut world, &mut hero, Intent::idle(), DT);
        assert!(!world.bodies[door].is_sleeping());
    }

    // It stands at the very middle of a turntable, so neither changes its place.
    let mut world = PhysicsWorld::new();
    let post = world.insert_body(RigidBodyBuilder::fixed());
    let table = world
        .insert(RigidBodyBuilder::dynamic(), ColliderBuilder::cylinder(0.1, 2.0).mass(500.0))
        .0;
    world.insert_impulse_joint(
        post,
        table,
        RevoluteJointBuilder::new(Vector::Y).motor_velocity(0.2, 100.0),
    );
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.11).unwrap();
    for _ in 0..40 {
        play(&mut world, &mut hero, Intent::idle(), 1.0);
        assert_near(world.bodies[table].angvel().y, 0.2, 0.01);
    }
}

/// The door has just been marked as asleep. It is tied to what stays awake, and an island sleeps whole or not at all.
fn under_a_marked_door() -> (PhysicsWorld, Character, RigidBodyHandle) {
    let (mut world, mut hero, door) = under_a_door(60.0, 2.0);
    let far = RigidBodyBuilder::dynamic()
        .translation(v(9.0, 1.0, 0.0))
        .gravity_scale(0.0)
        .can_sleep(false);
    let far = world.insert(far, ColliderBuilder::ball(0.1)).0;
    world.insert_impulse_joint(door, far, RopeJointBuilder::new(20.0));
    let is_marked = (0..600).any(|_| {
        play(&mut world, &mut hero, Intent::idle(), DT);
        world.bodies[door].is_sleeping()
    });
    assert!(is_marked);
    (world, hero, door)
}

#[test]
fn a_mark_that_puts_nothing_to_sleep_comes_off_however_it_goes_on() {
    let (mut world, mut hero, door) = under_a_marked_door();
    play(&mut world, &mut hero, Intent::idle(), DT);
    assert!(!world.bodies[door].is_sleeping() && !world.bodies[hero.body()].is_sleeping());

    let (mut world, mut hero, door) = under_a_marked_door();
    hero.teleport(&mut world, v(-9.0, 0.01, 0.0)).unwrap();
    assert!(!world.bodies[door].is_sleeping());

    let (mut world, hero, door) = under_a_marked_door();
    hero.despawn(&mut world).unwrap();
    assert!(!world.bodies[door].is_sleeping());
}

/// The gap to it is rounded at the scale of its corners.
#[test]
fn it_stands_still_on_a_vast_slope_with_any_up() {
    for seed in 0..900 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (turn, place) = (arena::shapes::rotation(random), arena::shapes::point(random, 1.0));
        let slope = Block::slope(40.0, 300.0).moved(Vector::Z * (120.0 * random.f32()));
        let slope = slope.posed(Pose::from_parts(place, turn));
        let mover = MoverConfig::default().with_up(turn * Vector::Y).with_slope_limit(1.1);
        let config = CharacterConfig::default().with_mover(mover).scaled(0.6);
        let level = Level::of(Build::ALL[seed as usize % 4], [slope]);
        let path = Game::new(&level, config, place + mover.up * 0.25).play(Intent::idle(), 40);
        assert!(path[30..].iter().all(|it| *it == path[30]), "seed {seed}");
    }
}

#[test]
fn jammed_in_a_crevice_it_keeps_no_speed_from_the_lift_that_threw_it() {
    for degrees in [0.03, 3.0, 12.0] {
        let side = |x: Real| {
            Block::new([0.862 * x, 0.0, 0.0], [1.0, 18.0, 18.0]).turned(Vector::Z, -degrees * x)
        };
        let lift = ColliderBuilder::cuboid(0.1, 0.1, 0.1);
        let level = Level::of(Build::Cuboids, [-1.0, 1.0].map(side))
            .with_machine(lift, |time| Pose::translation(0.0, 8.0 * time - 0.1, 0.0));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
        game.play(Intent::idle(), 10);
        assert!(game.hero.ride_velocity().y > 7.0);
        let lift = game.stage.body_handle(2);
        game.stage.world.bodies[lift].set_enabled(false);
        game.play(Intent::idle(), 400);
        assert!(game.stage.world.bodies[game.hero.body()].is_sleeping(), "{degrees}°");
    }
}

/// The solver leaves a velocity to a body that is jammed between its joint and the level. It goes nowhere.
#[test]
fn it_falls_asleep_on_a_body_that_only_seems_to_move() {
    let mut world = PhysicsWorld::new();
    let post = world.insert_body(RigidBodyBuilder::fixed());
    let shape = ColliderBuilder::cuboid(1.0, 0.5, 1.0).mass(5000.0);
    let block = world.insert(RigidBodyBuilder::dynamic(), shape).0;
    world.insert_impulse_joint(post, block, FixedJointBuilder::new());
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.51).unwrap();
    for _ in 0..200 {
        world.step();
        if !world.bodies[block].is_sleeping() {
            world.bodies[block].set_linvel(Vector::X, false);
        }
        hero.update(&mut world, Intent::idle()).unwrap();
    }
    assert!(!world.bodies[block].is_moving() && world.bodies[hero.body()].is_sleeping());
}

#[test]
fn a_raft_that_the_game_keeps_awake_bobs_on_with_no_jolt() {
    let mut world = PhysicsWorld::new();
    let raft = RigidBodyBuilder::dynamic().gravity_scale(0.0).lock_rotations();
    let raft = world.insert(raft, ColliderBuilder::cuboid(2.0, 0.1, 2.0).mass(300.0)).0;
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.11).unwrap();
    let mut speeds = Vec::new();
    for tick in 0..1800u16 {
        let (body, wave) = (&mut world.bodies[raft], 0.03 * (2.0 * DT * Real::from(tick)).sin());
        let lift = 8000.0 * (wave - body.translation().y) - 2000.0 * body.linvel().y;
        body.apply_impulse(Vector::Y * lift * DT, true);
        world.step();
        speeds.push(world.bodies[raft].linvel().y);
        hero.update(&mut world, Intent::idle()).unwrap();
    }
    let jolt = speeds[300..].windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, Real::max);
    assert!(jolt < 0.01, "{jolt} m/s");
}
