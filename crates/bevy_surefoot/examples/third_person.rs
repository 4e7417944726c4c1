//! A third-person game: stairs, a lift, crates and a camera.
//!
//! WASD walks, Shift sprints, Space jumps and C crouches. Drag with the mouse, or use the arrow keys, to look.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_surefoot::prelude::*;

#[derive(Component)]
struct Lift;

fn main() {
    let timestep = TimestepMode::Interpolated { dt: 1.0 / 60.0, time_scale: 1.0, substeps: 1 };
    App::new()
        .insert_resource(timestep)
        .insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)))
        .add_plugins((DefaultPlugins, RapierPhysicsPlugin::<NoUserData>::default(), SurefootPlugin))
        .add_systems(Startup, (build_level, spawn_hero))
        .add_systems(Update, (steer, run_lift, respawn))
        .run();
}

fn build_level(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut block = |centre: [f32; 3], [x, y, z]: [f32; 3], [r, g, b]: [f32; 3]| {
        let mesh = Mesh3d(meshes.add(Cuboid::new(x, y, z)));
        let material = MeshMaterial3d(materials.add(Color::srgb(r, g, b)));
        let collider = Collider::cuboid(x / 2.0, y / 2.0, z / 2.0);
        (mesh, material, collider, Transform::from_translation(centre.into()))
    };
    let (grass, stone, wood) = ([0.35, 0.5, 0.3], [0.7, 0.7, 0.68], [0.7, 0.45, 0.2]);
    commands.spawn(block([0.0, -0.5, 0.0], [40.0, 1.0, 40.0], grass));
    commands.spawn(block([0.0, 1.0, -10.0], [12.0, 2.0, 4.0], stone));
    for step in (1..10u8).map(f32::from) {
        commands.spawn(block([0.0, 0.1 * step, -4.2 - 0.4 * step], [3.0, 0.2 * step, 0.4], stone));
    }
    let smooth = TransformInterpolation::default;
    let lift = (Lift, RigidBody::KinematicVelocityBased, Velocity::zero(), smooth());
    commands.spawn((block([4.0, 0.0, -6.7], [2.5, 0.2, 2.5], [0.9, 0.75, 0.1]), lift));
    for centre in [[-3.0, 0.4, -3.0], [-4.0, 0.4, -3.5], [-3.5, 1.2, -3.3]] {
        let prop = (RigidBody::Dynamic, ColliderMassProperties::Mass(20.0), smooth());
        commands.spawn((block(centre, [0.8; 3], wood), prop));
    }
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(3.0, 8.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

fn spawn_hero(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    // The hero's `Transform` is its feet, so its model is a child.
    let red = MeshMaterial3d(materials.add(Color::srgb(0.8, 0.2, 0.2)));
    let torso = (Mesh3d(meshes.add(Capsule3d::new(0.35, 1.1))), Transform::from_xyz(0.0, 0.9, 0.0));
    let nose = (Mesh3d(meshes.add(Sphere::new(0.12))), Transform::from_xyz(0.0, 1.5, -0.35));
    let model = children![(torso, red.clone()), (nose, red)];
    let hero = commands.spawn((CharacterController::default(), Visibility::default(), model)).id();
    commands.spawn((Camera3d::default(), Tonemapping::Linear, FollowCamera::new(hero)));
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    (buttons, mouse): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
    time: Res<Time>,
    mut camera: Single<&mut FollowCamera>,
    hero: Single<(&mut CharacterIntent, &CharacterStatus, &mut Transform)>,
) {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let drag = if buttons.get_pressed().len() > 0 { 0.004 * mouse.delta } else { Vec2::ZERO };
    let arrows = Vec2::new(axis(ArrowLeft, ArrowRight), axis(ArrowUp, ArrowDown));
    let turn = drag + 2.0 * time.delta_secs() * arrows;
    camera.look(turn.x, -turn.y);

    let (mut intent, status, mut transform) = hero.into_inner();
    let stick = Vec2::new(axis(KeyA, KeyD), axis(KeyS, KeyW));
    *intent = CharacterIntent {
        jump: keys.pressed(Space),
        crouch: keys.pressed(KeyC),
        speed_factor: if keys.pressed(ShiftLeft) { 1.6 } else { 1.0 },
        ..CharacterIntent::camera_relative(stick, camera.yaw)
    };
    // The scale squashes only the model.
    transform.scale.y = if status.is_crouched { status.height / 1.8 } else { 1.0 };
}

fn run_lift(time: Res<Time>, lift: Single<(&mut Velocity, &Transform), With<Lift>>) {
    let (mut velocity, transform) = lift.into_inner();
    let height = (0.95 - 1.3 * (0.8 * time.elapsed_secs()).cos()).clamp(0.0, 1.9);
    velocity.linear.y = 4.0 * (height - transform.translation.y);
}

/// To write the `Transform` is to teleport.
fn respawn(mut hero: Single<&mut Transform, With<CharacterController>>) {
    if hero.translation.y < -20.0 {
        hero.translation = Vec3::Y;
    }
}
