//! A body that is put back out of a character stays on its joints.

use super::joints::{falls_asleep, world_with};
use super::scene::{between, direction};
use super::seeds;
use crate::harness::*;
use fastrand::Rng;

/// Plays idle. Returns the furthest that an update left a body's anchor from its place, and the least gap.
fn worst_tear(
    (world, body): &mut (PhysicsWorld, RigidBodyHandle),
    hero: &mut Character,
    anchor: Vector,
    seconds: Real,
) -> [Real; 2] {
    let (mut worst, mut least) = (0.0, Real::MAX);
    for _ in 0..(seconds / world.integration_parameters.dt) as usize {
        world.step();
        let before = world.bodies[*body].position() * anchor;
        let movement = hero.update(world, Intent::idle()).unwrap().movement;
        assert!(!movement.crushed);
        least = movement.touches().iter().map(|it| it.gap).fold(least, Real::min);
        worst = (world.bodies[*body].position() * anchor).distance(before).max(worst);
    }
    [worst, least]
}

#[test]
fn a_door_that_slams_on_it_is_turned_back() {
    for (hz, spin) in [20.0, 30.0, 60.0].into_iter().flat_map(|hz| [2.0, 5.0].map(|it| (hz, it))) {
        for (along, ahead) in [(-0.5, 0.7), (-0.1, 0.6), (0.2, 0.8)] {
            let leaf = ColliderBuilder::cuboid(0.7, 0.9, 0.03).mass(10.0);
            let (arm, hinge) = (Vector::X * 0.8, RevoluteJointBuilder::new(Vector::Y).into());
            let mut scene = world_with(hz, leaf, [Vector::Y, arm], hinge);
            let door = &mut scene.0.bodies[scene.1];
            door.set_linear_damping(0.0);
            door.set_angular_damping(0.0);
            door.set_angvel(Vector::Y * spin, true);
            door.set_linvel(Vector::Z * (0.8 * spin), true);
            let feet = v(along, 0.01, ahead);
            let mut hero =
                Character::spawn(&mut scene.0, CharacterConfig::default(), feet).unwrap();
            let [tear, gap] = worst_tear(&mut scene, &mut hero, arm, 1.0);
            let (door, case) = (&scene.0.bodies[scene.1], (hz, spin, along));
            assert!(tear < 0.01 && gap > -0.002, "{case:?}: {tear} m, {gap}");
            assert!(door.angvel().y < 0.5 * spin, "{case:?}: {}", door.angvel());
        }
    }
}

#[test]
fn a_boom_that_falls_on_it_at_a_slant_stays_on_its_hinge() {
    for hz in [20.0, 30.0, 60.0] {
        let (hinge, half) = (Vector::Y * 0.1, Rotation::from_rotation_z(1.3) * Vector::X * 0.5);
        let boom = ColliderBuilder::cuboid(0.5, 0.025, 0.025).rotation(Vector::Z * 1.3).mass(2.0);
        let joint = RevoluteJointBuilder::new(Vector::Z).into();
        let mut scene = world_with(hz, boom, [hinge + half, -half], joint);
        scene.0.bodies[scene.1].set_linear_damping(0.0);
        scene.0.bodies[scene.1].set_angular_damping(1.0);
        let feet = v(0.8, 0.01, 0.3);
        let mut hero = Character::spawn(&mut scene.0, CharacterConfig::default(), feet).unwrap();
        let [tear, _] = worst_tear(&mut scene, &mut hero, -half, 3.0);
        assert!(tear < 0.01, "{hz} Hz: {tear} m");
    }
}

/// It rides a cart past a post, and a sign on that is in its way.
#[test]
fn a_light_body_that_it_is_carried_into_swings_aside_or_stops_it() {
    let joints: [(GenericJoint, bool); 3] = [
        (RevoluteJointBuilder::new(Vector::Y).into(), true),
        (RevoluteJointBuilder::new(Vector::X).into(), false),
        (FixedJointBuilder::new().into(), false),
    ];
    for (hz, start) in [20.0, 30.0].into_iter().flat_map(|hz| [3.0, 3.15, 3.3].map(|it| (hz, it))) {
        for (joint, swings) in joints {
            let (sign, arm) = (ColliderBuilder::cuboid(0.03, 0.3, 0.7).mass(5.0), Vector::Z * 0.8);
            let mut scene = world_with(hz, sign, [v(0.0, 1.3, 0.3), arm], joint);
            scene.0.bodies[scene.1].set_gravity_scale(0.0, true);
            let cart = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 12.0);
            scene.0.insert(cart, ColliderBuilder::cuboid(30.0, 0.2, 1.0));
            let feet = v(-start, 0.21, 0.0);
            let mut hero =
                Character::spawn(&mut scene.0, CharacterConfig::default(), feet).unwrap();
            let [tear, gap] = worst_tear(&mut scene, &mut hero, arm, 0.6);
            let case = (hz, start, joint.locked_axes, swings);
            assert!(tear < 0.02 && gap > -0.01, "{case:?}: {tear} m, {gap}");
            assert_eq!(hero.feet().x > 0.0, swings, "{case:?}: {}", hero.feet());
        }
    }
}

/// The character stands in a corner, with the ball some way inside it.
#[test]
fn a_ball_that_its_joint_keeps_in_the_capsule_is_not_thrown_about_for_ever() {
    let is_sleepless = |seed: &u64| {
        let random = &mut Rng::with_seed(*seed);
        let (radius, depth) = (between(random, 0.3, 0.7), between(random, 0.09, 0.14));
        let place = v(1.0, 0.0, 1.0).normalize() * (radius + 0.35 - depth) + Vector::Y * 1.3;
        let (ball, arm) = (ColliderBuilder::ball(radius).mass(7.0), direction(random) * 0.4);
        let hinge = RevoluteJointBuilder::new(arm.cross(direction(random)).normalize());
        let (mut world, _) = world_with(60.0, ball, [place, arm], hinge.into());
        for wall in [[-0.36, 3.0, 0.1], [0.1, 3.0, -0.36]] {
            world.insert_collider(Block::between([-1.0, 0.0, -1.0], wall).cuboid(), None);
        }
        let hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01);
        !falls_asleep(&mut world, &mut [hero.unwrap()])
    };
    let sleepless: Vec<u64> = seeds(1000).filter(is_sleepless).collect();
    assert!(sleepless.is_empty(), "{} stay awake: {sleepless:?}", sleepless.len());
}

#[test]
fn a_ram_that_pushes_it_into_a_free_door_near_the_hinge_opens_that() {
    for (hz, speed) in [30.0, 60.0].into_iter().flat_map(|hz| [3.0, 4.0].map(|it| (hz, it))) {
        for (mass, arm) in
            [3.0, 25.0].into_iter().flat_map(|mass| [0.42, 0.46].map(|it| (mass, it)))
        {
            let ghost = InteractionGroups::none();
            let leaf = ColliderBuilder::cuboid(0.025, 1.0, 0.6).mass(mass).solver_groups(ghost);
            let (hinge, joint) = (Vector::Z * 0.6, RevoluteJointBuilder::new(Vector::Y).into());
            let mut scene = world_with(hz, leaf, [v(0.0, 1.05, arm - 0.6), hinge], joint);
            let ram = RigidBodyBuilder::kinematic_velocity_based().translation(v(-2.0, 1.0, 0.0));
            scene.0.insert(ram.linvel(Vector::X * speed), ColliderBuilder::cuboid(0.2, 0.5, 1.0));
            let feet = v(-1.0, 0.01, 0.0);
            let mut hero =
                Character::spawn(&mut scene.0, CharacterConfig::default(), feet).unwrap();
            let [tear, _] = worst_tear(&mut scene, &mut hero, hinge, 3.5 / speed);
            let (feet, case) = (hero.feet(), (hz, speed, mass, arm));
            assert!(tear < 0.03 && feet.x > 1.5 && feet.z.abs() < 0.15, "{case:?}: {tear}, {feet}");
        }
    }
}

/// Its joint could not bring it back to its plane.
#[test]
fn a_lamp_with_a_locked_axis_is_not_put_back_along_that() {
    for (hz, aside) in [20.0, 60.0].into_iter().flat_map(|hz| [0.2, 0.4, 0.5].map(|it| (hz, it))) {
        let (lamp, arm) = (ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(5.0), Vector::X * 1.5);
        let chain = SphericalJointBuilder::new().into();
        let mut scene = world_with(hz, lamp, [v(-1.5, 3.0, aside), arm], chain);
        let lamp = &mut scene.0.bodies[scene.1];
        lamp.set_linear_damping(0.0);
        lamp.set_enabled_translations(true, true, false, true);
        let feet = Vector::Y * 0.01;
        let mut hero = Character::spawn(&mut scene.0, CharacterConfig::default(), feet).unwrap();
        worst_tear(&mut scene, &mut hero, arm, 3.0);
        assert_ne!(hero.feet(), feet, "it was not hit");
        assert_near(scene.0.bodies[scene.1].translation().z, aside, 1e-5);
    }
}
