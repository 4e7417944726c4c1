//! What a game engine's binding needs, when the engine owns the bodies and the colliders.

use surefoot::control::{CharacterLength, KinematicCharacterController};
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, Error, Intent, MoverConfig, SmoothPose};

/// A floor, a step and a crate along +X.
fn level() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let cuboid = |half: [Real; 3], at: [Real; 3]| {
        ColliderBuilder::cuboid(half[0], half[1], half[2]).translation(at.into())
    };
    world.insert_collider(cuboid([50.0, 1.0, 50.0], [0.0, -1.0, 0.0]), None);
    world.insert_collider(cuboid([0.5, 0.1, 2.0], [2.0, 0.1, 0.0]), None);
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(5.0, 0.4, 0.0));
    world.insert(body, cuboid([0.4; 3], [0.0; 3]).mass(10.0));
    world
}

fn walk(world: &mut PhysicsWorld, hero: &mut Character) -> Vec<Vector> {
    let tick = |_| {
        world.step();
        hero.update(world, Intent::velocity([3.0, 0.0, 0.0])).unwrap();
        hero.feet()
    };
    (0..180).map(tick).collect()
}

#[test]
fn an_adopted_body_walks_as_a_spawned_one_whatever_it_was() {
    let (mut world, config) = (level(), CharacterConfig::default());
    let mut hero = Character::spawn(&mut world, config, Vector::Y).unwrap();
    let spawned = walk(&mut world, &mut hero);
    assert!(hero.feet().x > 6.0, "it did push the crate");

    let odd = ColliderBuilder::cuboid(1.0, 2.0, 3.0).translation(Vector::X).contact_skin(0.3);
    for (body, collider) in [
        (RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::ball(1.0)),
        (RigidBodyBuilder::dynamic().linvel(Vector::Z).dominance_group(3), odd.clone()),
        (RigidBodyBuilder::fixed().rotation(Vector::X), odd.sensor(true)),
    ] {
        let mut world = level();
        let (body, collider) =
            world.insert(body.translation(Vector::Z * 9.0), collider.user_data(7));
        let mut hero = Character::adopt(&mut world, config, collider, Vector::Y).unwrap();
        assert_eq!((hero.body(), hero.collider()), (body, collider));
        assert_eq!(world.bodies[body].translation(), Vector::Y);
        assert_eq!(world.colliders[hero.solver_collider()].user_data, 7);
        assert_eq!(walk(&mut world, &mut hero), spawned);
    }
}

#[test]
fn an_adopted_body_keeps_its_other_colliders() {
    let (mut world, config) = (level(), CharacterConfig::default());
    let blade = |x| ColliderBuilder::ball(0.1).translation(Vector::X * x).sensor(true);
    let (body, first) = world.insert(RigidBodyBuilder::kinematic_velocity_based(), blade(1.0));
    let own = world.insert_collider(ColliderBuilder::ball(0.5), Some(body));
    let last = world.insert_collider(blade(2.0), Some(body));
    let mut hero = Character::adopt(&mut world, config, own, Vector::ZERO).unwrap();
    assert_eq!(world.bodies[body].colliders(), [own, hero.solver_collider(), first, last]);

    walk(&mut world, &mut hero);
    world.step();
    for (blade, x) in [(first, 1.0), (last, 2.0)] {
        let place = world.colliders[blade].translation();
        assert!(place.abs_diff_eq(hero.pose() * (Vector::X * x), 1e-4));
    }
    assert_eq!(Character::from_body(&mut world, config, body).unwrap().collider(), own);
}

#[test]
fn a_body_that_lost_its_second_collider_can_be_adopted_again() {
    let (mut world, config) = (level(), CharacterConfig::default());
    let old = Character::spawn(&mut world, config, Vector::ZERO).unwrap();
    let friction = world.colliders[old.solver_collider()].friction();
    world.remove_collider(old.solver_collider());
    let mut hero = Character::adopt(&mut world, config, old.collider(), Vector::ZERO).unwrap();
    assert_eq!(world.colliders[hero.solver_collider()].friction(), friction);
    assert!(walk(&mut world, &mut hero)[179].x > 6.0);
}

#[test]
fn a_refused_adoption_changes_nothing() {
    let (mut world, config) = (level(), CharacterConfig::default());
    let hero = Character::spawn(&mut world, config, Vector::ZERO).unwrap();
    let (body, ball) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    let loose = world.insert_collider(ColliderBuilder::ball(0.5), None);
    let colliders = world.colliders.len();
    let mut refusal = |config, collider, feet| {
        Character::adopt(&mut world, config, collider, feet).unwrap_err().to_string()
    };
    for collider in [loose, ColliderHandle::invalid(), hero.collider(), hero.solver_collider()] {
        assert!(refusal(config, collider, Vector::ZERO).contains("`collider`"));
    }
    assert!(refusal(config, ball, Vector::NAN).contains("`feet`"));
    assert!(refusal(config.with_speed(-1.0), ball, Vector::ZERO).contains("`speed`"));
    assert!(world.bodies[body].is_dynamic() && world.colliders[ball].shape().as_ball().is_some());
    assert_eq!(world.colliders.len(), colliders);
}

#[test]
fn a_config_is_checked_as_a_spawn_checks_it() {
    let config = CharacterConfig::default();
    assert_eq!(config.check(), Ok(()));
    for bad in [config.with_mass(0.0), config.with_mover(MoverConfig::default().with_radius(9.0))] {
        let refusal = Character::spawn(&mut level(), bad, Vector::ZERO).unwrap_err();
        assert_eq!(bad.check(), Err(refusal));
    }
}

#[test]
fn the_stand_in_says_which_shapes_it_moves_itself() {
    let controller = KinematicCharacterController::default();
    let (capsule, tilted) = (Capsule::new_y(0.5, 0.3), Pose::rotation(Vector::X));
    assert!(controller.takes_shape(&capsule, &Pose::IDENTITY));
    assert!(controller.takes_shape(&Ball::new(0.5), &tilted));
    assert!(!controller.takes_shape(&capsule, &tilted));
    assert!(!controller.takes_shape(&Cuboid::new(Vector::ONE), &Pose::IDENTITY));
}

#[test]
fn the_stand_in_can_say_why_it_makes_no_move() {
    let mut world = level();
    world.step();
    let (ball, pose) = (Ball::new(0.5), Pose::translation(0.0, 3.0, 0.0));
    let made = |controller: KinematicCharacterController, by| {
        let queries = world.query_pipeline();
        controller.try_move_shape(0.1, &queries, &ball, &pose, by, |_| {}).map(|it| it.translation)
    };
    let good = KinematicCharacterController::default();
    let bad = KinematicCharacterController { offset: CharacterLength::Absolute(-1.0), ..good };
    assert_eq!(made(good, Vector::X), Ok(Vector::X));
    assert!(matches!(made(bad, Vector::X), Err(Error::InvalidConfig { field: "offset", .. })));
    assert!(matches!(
        made(good, Vector::NAN),
        Err(Error::InvalidInput { argument: "desired_translation", .. })
    ));
}

#[test]
fn a_smooth_pose_turns_at_once_and_still_glides() {
    let mut drawn = SmoothPose::new(Pose::IDENTITY);
    drawn.push(Pose::translation(2.0, 0.0, 0.0), 0.0, 0.1).unwrap();
    let turned = Rotation::from_rotation_y(2.0);
    drawn.set_rotation(turned).unwrap();
    assert!(drawn.set_rotation(Rotation::NAN).is_err());
    assert!(drawn.at(0.25).rotation.abs_diff_eq(turned, 1e-6));
    assert_eq!(drawn.at(0.25).translation, Vector::X * 0.5);
}

#[test]
fn a_smooth_pose_at_rest_is_the_same_to_the_bit_at_any_alpha() {
    let pose = Pose::new(Vector::new(0.1, 0.2, 0.3), Vector::Y * 1.234);
    let drawn = SmoothPose::new(pose);
    assert!((0..=100u8).all(|step| drawn.at(Real::from(step) / 100.0) == pose));
}

#[test]
fn an_intent_is_checked_as_an_update_checks_it() {
    let mut world = level();
    let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO).unwrap();
    assert_eq!(Intent::idle().jump(true).check(), Ok(()));
    for bad in [Intent::velocity(Vector::NAN), Intent::idle().jump_at(-1.0)] {
        assert_eq!(bad.check(), Err(hero.update(&mut world, bad).unwrap_err()));
    }
}
