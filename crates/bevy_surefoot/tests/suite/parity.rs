//! The plugin's path is plain `Character`'s.

use crate::harness::*;
use bevy_surefoot::surefoot::moves::{AirJump, Dash};
use bevy_surefoot::surefoot::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use bevy_surefoot::surefoot::{Character, Intent};

const TICKS: usize = 600;
const START: Vec3 = Vec3::new(0.0, 0.5, 0.0);
const LIFT: ([f32; 3], [f32; 3]) = ([11.0, 0.0, 0.0], [2.0, 0.1, 3.0]);
const LIFT_VELOCITY: Vec3 = Vec3::new(0.0, 0.05, 0.1);
const CRATE: ([f32; 3], [f32; 3]) = ([16.0, 0.4, 0.0], [0.4; 3]);

/// A floor, five stairs and a wall, along +X.
fn blocks() -> Vec<([f32; 3], [f32; 3])> {
    let stair = |i: u8| ([2.0 + 0.4 * f32::from(i), 0.0, 0.0], [0.2, 0.15 * f32::from(i + 1), 2.0]);
    let others = [([0.0, -1.0, 0.0], [100.0, 1.0, 100.0]), ([22.0, 2.0, 0.0], [0.5, 2.0, 9.0])];
    others.into_iter().chain((0..5).map(stair)).collect()
}

fn moves() -> Moves {
    Moves::default().with_air_jump(AirJump::default()).with_dash(Dash::default().with_distance(1.0))
}

/// The stick, and whether it jumps, crouches and dashes.
fn script(tick: usize) -> (Vec2, [bool; 3]) {
    let stick = Vec2::new(if (200..260).contains(&tick) { 0.0 } else { 0.7 }, 0.0);
    let jump = (90..100).contains(&tick) || (105..115).contains(&tick);
    (stick, [jump, (150..170).contains(&tick), tick == 180])
}

fn plain_path() -> Vec<(Vec3, f32)> {
    let mut world = PhysicsWorld::new();
    let cuboid = |half: [f32; 3]| ColliderBuilder::cuboid(half[0], half[1], half[2]);
    for (centre, half) in blocks() {
        world.insert_collider(cuboid(half).translation(centre.into()), None);
    }
    let lift = RigidBodyBuilder::kinematic_velocity_based().linvel(LIFT_VELOCITY);
    world.insert(lift.translation(LIFT.0.into()), cuboid(LIFT.1));
    let (prop, _) =
        world.insert(RigidBodyBuilder::dynamic().translation(CRATE.0.into()), cuboid(CRATE.1));
    let mut hero = Character::spawn(&mut world, CharacterConfig::default(), START).unwrap();
    hero.set_moves(moves()).unwrap();
    let tick = |tick| {
        let (stick, [jump, crouch, dash]) = script(tick);
        world.step();
        let intent = Intent::camera_relative(stick, 0.0).jump(jump).crouch(crouch).dash(dash);
        hero.update(&mut world, intent).unwrap();
        (hero.feet(), hero.yaw())
    };
    let path: Vec<_> = (0..TICKS).map(tick).collect();
    assert!(path.iter().any(|(feet, _)| feet.z > 0.05), "it did ride the lift");
    assert!(
        world.bodies[prop].translation().distance(CRATE.0.into()) > 1.0,
        "it did push the crate"
    );
    path
}

#[derive(Resource, Default)]
struct Path(Vec<(Vec3, f32)>);

fn plugin_path(pace: Pace) -> Vec<(Vec3, f32)> {
    let mut game = Game::empty(pace);
    for (centre, half) in blocks() {
        game.spawn(block(centre, half));
    }
    let lift = (RigidBody::KinematicVelocityBased, Velocity::linear(LIFT_VELOCITY));
    game.spawn((block(LIFT.0, LIFT.1), lift));
    game.spawn((block(CRATE.0, CRATE.1), RigidBody::Dynamic));
    game.spawn((hero_at(START), CharacterMoves(moves())));

    let steer = |mut intent: Single<&mut CharacterIntent>, path: Res<Path>| {
        let (stick, [jump, crouch, dash]) = script(path.0.len());
        **intent =
            CharacterIntent { jump, crouch, dash, ..CharacterIntent::camera_relative(stick, 0.0) };
    };
    let note = |status: Single<&CharacterStatus>, mut path: ResMut<Path>| {
        path.0.push((status.feet, status.yaw));
    };
    let systems = (steer.before(SurefootSet::Prepare), note.after(SurefootSet::Move));
    match pace.in_fixed_update {
        true => game.app.add_systems(FixedUpdate, systems),
        false => game.app.add_systems(PostUpdate, systems),
    };
    game.app.init_resource::<Path>();
    while game.world().resource::<Path>().0.len() < TICKS {
        game.frame();
    }
    game.world().resource::<Path>().0[..TICKS].to_vec()
}

#[test]
fn the_path_is_plain_characters_bit_for_bit_at_any_frame_rate() {
    let plain = plain_path();
    for pace in [Pace::PLAIN, Pace::fixed_update(144.0), Pace::fixed_update(25.0)] {
        let path = plugin_path(pace);
        let parting = (0..TICKS).find(|tick| path[*tick] != plain[*tick]);
        assert_eq!(parting.map(|tick| (tick, path[tick], plain[tick])), None, "{pace:?}");
    }
}
