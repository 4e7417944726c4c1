//! The lull: an idle character puts to sleep what only trembles around it, and nothing else.

use crate::harness::*;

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

fn dozing() -> (PhysicsWorld, Character, RigidBodyHandle) {
    let (mut world, mut hero, door) = under_a_door(60.0, 2.0);
    play(&mut world, &mut hero, Intent::idle(), 5.0);
    assert!(world.bodies[door].is_sleeping());
    (world, hero, door)
}

#[test]
fn a_knock_or_a_belt_ends_a_doze() {
    let (mut world, mut hero, door) = dozing();
    hero.knock_back(Vector::NEG_Z * 0.5).unwrap();
    play(&mut world, &mut hero, Intent::idle(), DT);
    assert!(!world.bodies[door].is_sleeping() && world.bodies[door].is_moving());

    let (mut world, mut hero, _) = dozing();
    let (start, floor) = (hero.feet(), hero.support().ground().unwrap().collider);
    let belt = |it, _: &Collider| {
        Response::SOLID.with_surface_velocity(Vector::Z * 0.02 * Real::from(it == floor))
    };
    for _ in 0..600 {
        world.step();
        let options = surefoot::UpdateOptions::default().with_hooks(&belt);
        hero.update_with(&mut world, Intent::idle(), options).unwrap();
        assert_at(world.bodies[hero.body()].translation(), hero.feet(), 0.02);
    }
    assert!(hero.feet().z > start.z + 0.19, "{}", hero.feet());
}

#[test]
fn a_wheel_that_it_does_not_touch_spins_on_and_so_does_one_with_a_motor() {
    for (gap, motor) in [(0.2, 0.0), (0.0, 50.0)] {
        let mut world = Stage::new(&Level::floor(), DT).world;
        let place = v(0.76 + gap, 1.0, 0.0);
        let post = world.insert_body(RigidBodyBuilder::fixed().translation(place));
        let wheel = RigidBodyBuilder::dynamic().translation(place).angvel(Vector::Y * 3.0);
        let wheel = world.insert(wheel, ColliderBuilder::ball(0.4).mass(200.0)).0;
        let axle = RevoluteJointBuilder::new(Vector::Y);
        world.insert_impulse_joint(
            post,
            wheel,
            if motor > 0.0 { axle.motor_velocity(3.0, motor) } else { axle },
        );
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
        play(&mut world, &mut hero, Intent::idle(), 12.0);
        assert_near(world.bodies[wheel].angvel().y, 3.0, 0.1);
    }
}

/// A body that a motor drives along `velocity`.
fn on_a_rail(
    world: &mut PhysicsWorld,
    place: Vector,
    half: Vector,
    velocity: Vector,
) -> RigidBodyHandle {
    let post = world.insert_body(RigidBodyBuilder::fixed().translation(place));
    let shape = ColliderBuilder::cuboid(half.x, half.y, half.z).mass(200.0);
    let body = world.insert(RigidBodyBuilder::dynamic().translation(place), shape).0;
    let (way, speed) = velocity.normalize_and_length();
    world.insert_impulse_joint(
        post,
        body,
        PrismaticJointBuilder::new(way).motor_velocity(speed, 1000.0),
    );
    body
}

#[test]
fn bodies_that_go_opposite_ways_go_on() {
    for (hz, speed) in [30.0, 60.0, 144.0].into_iter().flat_map(|hz| [0.15, 0.5].map(|it| (hz, it)))
    {
        // It waits at the seam of a gate.
        let mut world = Stage::new(&Level::floor(), 1.0 / hz).world;
        let leaves = [-1.0, 1.0].map(|side| {
            on_a_rail(
                &mut world,
                v(1.01 * side, 1.3, -0.41),
                v(1.0, 1.2, 0.05),
                Vector::X * side * speed,
            )
        });
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
        play(&mut world, &mut hero, Intent::idle(), 10.0);
        assert_near(world.bodies[leaves[1]].translation().x, 1.01 + 10.0 * speed, 0.05);

        // It rides a lift between two counterweights.
        let mut world = Stage::new(&Level::default(), 1.0 / hz).world;
        on_a_rail(&mut world, Vector::ZERO, v(0.5, 0.1, 0.5), Vector::Y * speed);
        for side in [-1.0, 1.0] {
            on_a_rail(
                &mut world,
                v(0.65 * side, 6.0, 0.0),
                v(0.1, 6.0, 0.3),
                Vector::NEG_Y * speed,
            );
        }
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.11).unwrap();
        play(&mut world, &mut hero, Intent::idle(), 10.0);
        assert_near(hero.feet().y, 0.11 + 10.0 * (speed - 0.014), 0.1);
    }
}

#[test]
fn a_slow_seesaw_tips_all_the_way_under_one_that_stands_near_its_pivot() {
    let planks = [(1000.0, 0.5, 0.6), (2000.0, 0.0, 0.6), (100.0, 5.0, 0.3), (300.0, 2.0, 0.3)];
    for (hz, (mass, damping, arm)) in
        [30.0, 60.0, 144.0].into_iter().flat_map(|hz| planks.map(|it| (hz, it)))
    {
        let (mut world, pivot) = (Stage::new(&Level::floor(), 1.0 / hz).world, Vector::Y * 1.5);
        let post = world.insert_body(RigidBodyBuilder::fixed().translation(pivot));
        let plank = RigidBodyBuilder::dynamic().translation(pivot).angular_damping(damping);
        let plank = world.insert(plank, ColliderBuilder::cuboid(4.0, 0.1, 1.0).mass(mass)).0;
        world.insert_impulse_joint(post, plank, RevoluteJointBuilder::new(Vector::Z));
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), v(arm, 1.61, 0.0)).unwrap();
        play(&mut world, &mut hero, Intent::idle(), 20.0);
        let (plank, case) = (&world.bodies[plank], format!("{hz} Hz, {mass} kg"));
        let tip = plank.position() * (Vector::X * 4.0);
        assert!(tip.y < 0.12 && plank.is_sleeping(), "{case}: {tip}");
    }
}

#[test]
fn a_boulder_that_creeps_against_it_falls_asleep_as_it_would_alone() {
    for (hz, is_alone) in [30.0, 60.0].into_iter().flat_map(|hz| [(hz, true), (hz, false)]) {
        let mut world = Stage::new(&Level::floor(), 1.0 / hz).world;
        world.gravity.x = 0.17;
        let boulder = RigidBodyBuilder::dynamic().translation(v(-0.69, 0.5, 0.0));
        let boulder = boulder.linear_damping(3.0).angular_damping(3.0);
        let boulder = world.insert(boulder, ColliderBuilder::ball(0.5).mass(1e5)).0;
        let feet = v(0.0, 0.01, if is_alone { 9.0 } else { 0.0 });
        let child = CharacterConfig::default().with_mover(MoverConfig::default().with_radius(0.17));
        let mut hero = Character::spawn(&mut world, child, feet).unwrap();
        // It is kept awake until it has come up.
        for _ in 0..3 * hz as usize {
            world.bodies[boulder].wake_up(true);
            play(&mut world, &mut hero, Intent::idle(), 1.0 / hz);
        }
        assert_near(world.bodies[boulder].linvel().x, 0.04, 0.005);
        play(&mut world, &mut hero, Intent::idle(), 10.0);
        assert!(world.bodies[boulder].is_sleeping(), "{hz} Hz, at {}", hero.feet());
    }
}

#[test]
fn a_lift_that_is_slow_enough_to_sleep_takes_its_rider_all_the_way() {
    for hz in [30.0, 60.0] {
        let mut world = Stage::new(&Level::default(), 1.0 / hz).world;
        on_a_rail(&mut world, Vector::ZERO, v(0.5, 0.1, 0.5), Vector::Y * 0.08);
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.11).unwrap();
        play(&mut world, &mut hero, Intent::idle(), 20.0);
        assert_near(hero.feet().y, 0.11 + 20.0 * (0.08 - 0.014), 0.1);
    }
}

/// Each step of a running mean is then less than a rounding of the place.
#[test]
fn a_lull_passes_as_soon_far_from_the_origin_at_a_high_rate() {
    let ticks = |origin: Vector| {
        let mut world = Stage::new(&Level::default(), 1.0 / 240.0).world;
        let deck = RigidBodyBuilder::dynamic().translation(origin).gravity_scale(0.0);
        let shape = ColliderBuilder::cuboid(2.0, 0.5, 2.0).mass(1e5);
        let deck = world.insert(deck.lock_rotations(), shape).0;
        let feet = origin + Vector::Y * 0.51;
        let mut hero = Character::spawn(&mut world, CharacterConfig::default(), feet).unwrap();
        (0..240 * 20).find(|tick| {
            // It comes to a new place, and trembles there.
            let speed = if *tick < 240 || tick % 2 == 0 { 0.5 } else { -0.5 };
            world.bodies[deck].set_linvel(Vector::Z * speed, true);
            play(&mut world, &mut hero, Intent::idle(), 1.0 / 240.0);
            world.bodies[deck].is_sleeping()
        })
    };
    let [near, far] = [Vector::ZERO, v(5000.0, 0.0, 5000.0)].map(ticks);
    assert!(near.zip(far).is_some_and(|(near, far)| far <= near + 60), "{near:?} {far:?}");
}
