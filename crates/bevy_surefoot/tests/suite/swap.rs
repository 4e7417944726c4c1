//! bevy_rapier's `KinematicCharacterController`, with the plugin added and nothing else changed.

use crate::harness::*;
use bevy::ecs::entity::EntityHashSet;

type Controller = KinematicCharacterController;
type Output = KinematicCharacterControllerOutput;

const CENTRE: Vec3 = Vec3::new(0.0, 0.92, 0.0);

fn walker(controller: Controller) -> impl Bundle {
    (Transform::from_translation(CENTRE), Collider::capsule_y(0.6, 0.3), controller)
}

fn ask(game: &mut Game, walker: Entity, translation: Vec3) {
    game.edit::<Controller>(walker).translation = Some(translation);
    game.frame();
}

/// A rise of 30° along +X, through the origin. rapier's controller loses speed on it, and ours does not.
fn slope() -> impl Bundle {
    let rotation = Quat::from_rotation_z(30f32.to_radians());
    let transform = Transform::from_translation(rotation * Vec3::NEG_Y).with_rotation(rotation);
    (transform, Collider::cuboid(50.0, 1.0, 50.0))
}

/// How far a walker gets up the slope, of 3.
fn climb(mut game: Game, walker: impl Bundle) -> f32 {
    game.spawn(slope());
    let walker = game.spawn(walker);
    game.edit::<Transform>(walker).translation.y = 1.3;
    game.run(0.1);
    ask(&mut game, walker, Vec3::NEG_Y);
    let start = game.drawn(walker).x;
    (0..60).for_each(|_| ask(&mut game, walker, Vec3::new(0.05, -0.01, 0.0)));
    game.drawn(walker).x - start
}

#[test]
fn capsules_balls_and_custom_shapes_get_our_moves() {
    let custom_shape = Some((Collider::capsule_y(0.6, 0.3), Vec3::Y * 0.1, Quat::IDENTITY));
    let cube = Collider::cuboid(0.1, 0.1, 0.1);
    for (collider, custom_shape) in
        [(Collider::capsule_y(0.6, 0.3), None), (Collider::ball(0.9), None), (cube, custom_shape)]
    {
        let bundle = (Transform::IDENTITY, collider, Controller { custom_shape, ..default() });
        let theirs = climb(Game::without_plugin(Pace::PLAIN), bundle.clone());
        let ours = climb(Game::empty(Pace::PLAIN), bundle);
        assert!(theirs < 2.5 && (ours - 3.0).abs() < 1e-3, "{theirs}, {ours}");
    }
}

#[test]
fn other_shapes_stay_with_rapiers_controller() {
    for collider in [Collider::cuboid(0.3, 0.9, 0.3), Collider::capsule_x(0.6, 0.6)] {
        let bundle = (Transform::IDENTITY, collider, Controller::default());
        let theirs = climb(Game::without_plugin(Pace::PLAIN), bundle.clone());
        assert!(theirs > 1.0);
        assert_eq!(climb(Game::empty(Pace::PLAIN), bundle), theirs);
    }
}

#[test]
fn the_output_is_as_rapiers() {
    let outputs = [Game::without_plugin, Game::empty].map(|game| {
        let mut game = game(Pace::PLAIN);
        game.spawn(floor());
        let wall = game.spawn(block([2.0, 1.0, 0.0], [0.5, 1.0, 5.0]));
        let walker = game.spawn(walker(default()));
        game.run(0.1);
        assert!(!game.has::<Output>(walker), "none before the first move");
        ask(&mut game, walker, Vec3::NEG_Y);
        let (before, asked) = (game.drawn(walker), Vec3::new(2.0, 0.0, 1.0));
        ask(&mut game, walker, asked);

        assert_eq!(game.get::<Controller>(walker).translation, None);
        let output = game.get::<Output>(walker);
        assert!(output.grounded && output.desired_translation == asked);
        assert_near(game.drawn(walker), before + output.effective_translation, 1e-6);
        (
            output.effective_translation,
            *output.collisions.iter().find(|it| it.entity == wall).unwrap(),
        )
    });
    let [(their_move, theirs), (our_move, ours)] = outputs;
    assert_near(our_move, their_move, 0.01);
    assert_near(ours.translation_applied, theirs.translation_applied, 0.03);
    assert_near(ours.character_translation, theirs.character_translation, 0.03);
    assert_near(ours.hit.details.unwrap().normal1, theirs.hit.details.unwrap().normal1, 1e-3);
}

#[test]
fn every_filter_is_honoured() {
    type Change = fn(&mut Controller, [Entity; 2], &mut World);
    let changes: [Change; 8] = [
        |_, _, _| {},
        |it, _, _| it.filter_flags |= QueryFilterFlags::EXCLUDE_FIXED,
        |it, _, _| it.filter_groups = Some(CollisionGroups::new(Group::ALL, Group::GROUP_1)),
        |it, [_, wall], _| it.exclude_colliders = EntityHashSet::from_iter([wall]),
        |it, [body, _], _| it.exclude_rigid_bodies = EntityHashSet::from_iter([body]),
        |it, [_, wall], _| {
            it.filter_predicate = Some(ControllerFilterPredicate::new(move |met, _| met != wall));
        },
        |_, [_, wall], world| _ = world.entity_mut(wall).insert(ControllerIgnored),
        |_, [body, _], world| _ = world.entity_mut(body).insert(ControllerIgnored),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut game = Game::empty(Pace::PLAIN);
        let body = game.spawn((Transform::IDENTITY, RigidBody::Fixed));
        let groups = CollisionGroups::new(Group::GROUP_2, Group::ALL);
        let wall = game.spawn((block([2.0, 1.0, 0.0], [0.5, 2.0, 5.0]), groups, ChildOf(body)));
        let mut controller = Controller::default();
        change(&mut controller, [body, wall], game.world());
        let walker = game.spawn(walker(controller));
        game.run(0.1);
        ask(&mut game, walker, Vec3::X * 4.0);
        assert_eq!(game.drawn(walker).x > 3.99, number > 0, "filter {number}");
    }
}

#[test]
fn it_pushes_by_its_mass_unless_told_not_to() {
    let speed_given = |controller: Controller, mass: f32| {
        let mut game = Game::empty(Pace::PLAIN);
        let prop = (RigidBody::Dynamic, GravityScale(0.0), ColliderMassProperties::Mass(20.0));
        let ball = (Transform::from_xyz(0.85, 0.92, 0.0), Collider::ball(0.5));
        let prop = game.spawn((ball, prop, Velocity::zero()));
        let body = (RigidBody::KinematicPositionBased, ColliderMassProperties::Mass(mass));
        let walker = game.spawn((walker(controller), body));
        game.run(0.1);
        ask(&mut game, walker, Vec3::X * 0.1);
        game.get::<Velocity>(prop).linear.x
    };
    let (light, heavy) = (speed_given(default(), 20.0), speed_given(default(), 180.0));
    assert!(light > 1.0 && (heavy / light - 0.9 / 0.5).abs() < 0.05, "{light}, {heavy}");
    assert_eq!(speed_given(Controller { custom_mass: Some(180.0), ..default() }, 20.0), heavy);
    let gentle = Controller { apply_impulse_to_dynamic_bodies: false, ..default() };
    assert!(speed_given(gentle, 180.0) < 0.5 * light);
}

#[test]
fn a_controller_on_a_child_collider_moves_the_body_and_ignores_its_other_colliders() {
    let mut game = Game::empty(Pace::PLAIN);
    let body = game.spawn((Transform::IDENTITY, RigidBody::KinematicPositionBased));
    let walker = game.spawn((walker(default()), ChildOf(body)));
    game.spawn((block([0.5, 1.0, 0.0], [0.3; 3]), ChildOf(body)));
    game.run(0.1);
    ask(&mut game, walker, Vec3::X);
    assert_eq!([game.drawn(body), game.get::<Transform>(walker).translation], [Vec3::X, CENTRE]);
}

#[test]
fn a_move_is_in_world_space_under_a_turned_parent() {
    let mut game = Game::empty(Pace::PLAIN);
    let parent = game
        .spawn(Transform::from_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0)));
    let walker = game.spawn((walker(default()), ChildOf(parent)));
    game.run(0.1);
    ask(&mut game, walker, Vec3::X);
    assert_near(game.drawn(walker), 2.0 * CENTRE + Vec3::X, 1e-5);
}

/// Asks for 2 a second along +X, and a little down.
fn stroll(mut controllers: Query<&mut Controller>, time: Res<Time>) {
    for mut controller in &mut controllers {
        controller.translation = Some(Vec3::new(2.0, -0.5, 0.0) * time.delta_secs());
    }
}

fn add_stroll(game: &mut Game) {
    match game.pace.in_fixed_update {
        true => game.app.add_systems(FixedUpdate, stroll.before(PhysicsSet::SyncBackend)),
        false => game.app.add_systems(Update, stroll),
    };
}

#[test]
fn no_move_and_no_ride_is_lost_or_doubled_at_any_pace() {
    for (pace, has_body) in Pace::all().into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = Game::empty(pace);
        let deck = (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::Z));
        game.spawn((floor(), deck));
        let walker = game.spawn(walker(default()));
        if has_body {
            game.insert(
                walker,
                (RigidBody::KinematicPositionBased, TransformInterpolation::default()),
            );
        }
        add_stroll(&mut game);
        game.run(0.4);
        let start = game.drawn(walker);
        game.run(2.0);
        let made = game.drawn(walker) - start;
        assert!(made.distance(Vec3::new(4.0, 0.0, 2.0)) < 0.06, "{made}: {pace:?}, {has_body}");
    }
}

#[test]
fn a_wall_stops_it_while_the_physics_is_paused() {
    let mut game = Game::empty(Pace::PLAIN);
    game.spawn(block([2.0, 1.0, 0.0], [0.5, 2.0, 5.0]));
    let walker = game.spawn((walker(default()), RigidBody::KinematicPositionBased));
    game.run(0.1);
    game.pause(true);
    (0..30).for_each(|_| ask(&mut game, walker, Vec3::X * 0.1));
    assert!((game.drawn(walker).x - 1.2).abs() < 0.03);
}

#[test]
fn a_system_with_no_order_never_reaches_rapiers_controller() {
    // The schedule sorts such systems as it likes, by where they were added among the others.
    for idle_systems in 0..8 {
        let mut game = Game::empty(Pace::fixed_update(60.0));
        game.spawn(slope());
        let walker = game.spawn(walker(default()));
        game.edit::<Transform>(walker).translation.y = 0.97;
        for _ in 0..idle_systems {
            game.app.add_systems(FixedUpdate, |_: Commands| {});
        }
        game.app.add_systems(FixedUpdate, stroll);
        game.run(2.0);
        assert!(game.drawn(walker).x > 3.85, "{}", game.drawn(walker));
    }
}

#[test]
fn a_teleport_between_moves_holds_wherever_it_is_written() {
    let in_fixed_update = Pace { in_fixed_update: true, ..Pace::interpolated(60.0) };
    for pace in [Pace::PLAIN, Pace::interpolated(60.0), Pace::interpolated(144.0), in_fixed_update]
    {
        for (is_paused, is_late) in [(false, false), (false, true), (true, false), (true, true)] {
            let mut game = Game::empty(pace);
            game.spawn(floor());
            let walker = game.spawn((walker(default()), RigidBody::KinematicPositionBased));
            add_stroll(&mut game);
            let teleport = move |mut transforms: Query<&mut Transform>, mut frame: Local<u32>| {
                *frame += 1;
                if *frame == 20 {
                    transforms.get_mut(walker).unwrap().translation.x = 50.0;
                }
            };
            let late = teleport.after(PhysicsSet::Writeback).before(TransformSystems::Propagate);
            match is_late {
                true => game.app.add_systems(PostUpdate, late),
                false => game.app.add_systems(Update, teleport),
            };
            game.run(0.1);
            game.pause(is_paused);
            game.run(0.5);
            assert!(game.drawn(walker).x > 50.0, "{is_paused}, {is_late}: {pace:?}");
        }
    }
}

#[test]
fn as_a_child_of_its_platform_it_is_carried_once() {
    let mut game = Game::empty(Pace::PLAIN);
    let deck = game.spawn((floor(), RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::Z)));
    let walker = game.spawn((walker(default()), RigidBody::KinematicPositionBased, ChildOf(deck)));
    game.edit::<Transform>(walker).translation.y += 1.0;
    add_stroll(&mut game);
    game.run(2.0);
    assert_near(game.drawn(walker), [4.0, 0.92, 2.0], 0.1);
}

#[test]
fn settings_that_mean_no_limit_still_move() {
    let no_limit = CharacterLength::Absolute(f32::MAX);
    let controller = Controller {
        snap_to_ground: Some(no_limit),
        autostep: Some(CharacterAutostep { max_height: no_limit, ..default() }),
        max_slope_climb_angle: f32::INFINITY,
        min_slope_slide_angle: f32::INFINITY,
        ..default()
    };
    assert!((climb(Game::empty(Pace::PLAIN), walker(controller)) - 3.0).abs() < 1e-3);
}
