//! The config, the intent, the status, the messages and the probes.

use crate::harness::*;
use CharacterEventKind::*;
use bevy_surefoot::surefoot::VelocityMode;
use bevy_surefoot::surefoot::moves::{AirJump, Dash};

#[test]
fn one_component_makes_a_character_that_falls_lands_and_walks() {
    let mut game = Game::empty(Pace::PLAIN);
    let floor = game.spawn(floor());
    let hero = game.spawn(hero_at(Vec3::Y * 2.0));
    game.run(1.0);
    let events = game.events_of(hero);
    assert!(
        matches!(events[0], Landed { collider, speed, .. } if collider == floor && speed > 7.0)
    );
    assert!(matches!(events[1..], [TouchBegan { collider, .. }] if collider == floor));

    game.insert(hero, CharacterIntent::camera_relative(Vec2::X, 0.0));
    game.run(1.0);
    let status = game.status(hero);
    assert_near(status.feet, [5.0, SKIN, 0.0], 1e-3);
    assert_near(status.velocity, [5.0, 0.0, 0.0], 1e-3);
    assert_eq!(
        status.ground.map(|ground| (ground.collider, ground.normal)),
        Some((floor, Vec3::Y))
    );
    assert_near(game.drawn(hero), status.feet, 1e-6);
    assert_near(*game.get::<Transform>(hero).forward(), Vec3::X, 1e-5);
}

#[test]
fn a_changed_config_takes_effect_and_the_collider_follows() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let height = |game: &Game| game.get::<Collider>(hero).raw.compute_local_aabb().maxs.y;
    assert!((height(&game) - 1.8).abs() < 1e-5);
    let mut controller = game.edit::<CharacterController>(hero);
    (controller.speed, controller.mover.height) = (2.0, 1.5);
    game.insert(hero, CharacterIntent::camera_relative(Vec2::Y, 0.0));
    game.run(1.0);
    assert_near(game.feet(hero), [0.0, SKIN, -2.0], 1e-3);
    assert!((height(&game) - 1.5).abs() < 1e-5 && game.status(hero).height == 1.5);

    game.edit::<CharacterIntent>(hero).crouch = true;
    game.frame();
    assert!((height(&game) - 1.1).abs() < 1e-5 && game.status(hero).is_crouched);
}

#[test]
fn a_changed_up_stands_it_on_the_ceiling() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let ceiling = game.spawn(block([0.0, 5.0, 0.0], [9.0, 1.0, 9.0]));
    game.edit::<CharacterController>(hero).mover.up = Vec3::NEG_Y;
    game.run(1.0);
    assert_eq!(game.status(hero).ground.unwrap().collider, ceiling);
    assert_near(*game.get::<Transform>(hero).up(), Vec3::NEG_Y, 1e-5);
    assert_near(game.drawn(hero), game.feet(hero), 1e-5);
}

#[test]
fn collision_groups_count_for_as_long_as_they_are_there() {
    let (mut game, hero) = Game::with_hero(Pace::fixed_update(144.0));
    for x in [2.0, 8.0] {
        game.spawn((
            block([x, 1.0, 0.0], [0.2, 1.0, 5.0]),
            CollisionGroups::new(Group::GROUP_2, Group::ALL),
        ));
    }
    game.insert(hero, CollisionGroups::new(Group::ALL, Group::GROUP_1));
    game.walk(hero, Vec3::X * 5.0);
    game.run(1.0);
    game.remove::<CollisionGroups>(hero);
    game.run(1.0);
    assert_near(game.feet(hero), [7.44, SKIN, 0.0], 0.01);
}

#[test]
fn built_in_moves_come_and_go_with_their_component() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let dash =
        CharacterIntent { dash: true, ..CharacterIntent::camera_relative(Vec2::X * 0.2, 0.0) };
    game.insert(hero, (CharacterMoves(Moves::default().with_dash(Dash::default())), dash));
    game.frame();
    assert_eq!(game.status(hero).current_move, Some(Move::Dash));
    assert!(game.status(hero).velocity.x < 1.1);
    game.edit::<CharacterController>(hero).velocity_mode = VelocityMode::FromMove;
    game.frame();
    assert!(game.status(hero).velocity.x > 15.0);
    game.insert(hero, CharacterIntent::default());
    game.run(2.0);
    let events = game.events_of(hero);
    assert!(matches!(
        events[..],
        [MoveBegan { kind: Move::Dash, .. }, MoveEnded { kind: Move::Dash, .. }]
    ));

    game.remove::<CharacterMoves>(hero);
    game.insert(hero, dash);
    game.run(0.2);
    assert_eq!(game.events_of(hero), []);
}

#[test]
fn the_game_can_drive_it_with_its_own_velocity() {
    let (mut game, hero) = Game::with_hero(Pace::fixed_update(25.0));
    let thrust = |mut hero: Single<(&CharacterBody, &mut CharacterIntent)>, time: Res<Time>| {
        let (body, intent) = &mut *hero;
        **intent = CharacterIntent::driven(
            body.relative_velocity() + Vec3::new(2.0, 1.0, 0.0) * time.delta_secs(),
        );
    };
    game.app.add_systems(FixedPreUpdate, thrust);
    game.run(2.0);
    assert_near(game.status(hero).velocity, [4.0, 2.0, 0.0], 0.05);
    assert_near(game.feet(hero), [4.0, 2.0, 0.0], 0.1);
}

#[test]
fn root_motion_and_a_jump_of_the_games_own_count_once_at_any_pace() {
    for pace in Pace::all() {
        let (mut game, hero) = Game::with_hero(pace);
        for _ in 0..20 {
            game.edit::<CharacterIntent>(hero).root_motion += Vec3::X * 0.05;
            game.frame();
        }
        game.edit::<CharacterIntent>(hero).jump_at = Some(3.0);
        game.run(1.0);
        assert_near(game.feet(hero), [1.0, SKIN, 0.0], 1e-3);
        assert_eq!(game.events_of(hero).iter().filter(|it| **it == Jumped).count(), 1, "{pace:?}");
    }
}

#[test]
fn the_rest_of_the_intent_reaches_the_character() {
    let mut game = Game::empty(Pace::PLAIN);
    let rope = (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::Z));
    let rope = game.spawn((block([41.0, 0.0, 0.0], [0.1, 9.0, 0.1]), rope));
    let still = CharacterIntent::default();
    let cases = [
        (CharacterIntent { free: Some(1.0), speed_factor: 0.5, ..still }, [0.0, 2.5, 0.0]),
        (CharacterIntent { gravity: Some(false), face: Some(1.0), ..still }, [0.0; 3]),
        (CharacterIntent { max_fall_speed: Some(0.5), ..still }, [0.0, -0.5, 0.0]),
        (CharacterIntent { drive: Some(Vec3::X), ..still }, [1.0, 0.0, 0.0]),
        (CharacterIntent { gravity: Some(false), hold: Some(rope), ..still }, [0.0, 0.0, 1.0]),
    ];
    let start = |number: usize| Vec3::X * 10.0 * number as f32;
    let heroes: Vec<_> = (0..5).map(|i| game.spawn((hero_at(start(i)), cases[i].0))).collect();
    game.run(1.0);
    for (number, (_, made)) in cases.into_iter().enumerate() {
        assert_near(game.feet(heroes[number]) - start(number), made, 0.05);
    }
    assert!((game.status(heroes[1]).yaw - 1.0).abs() < 1e-5);
}

#[test]
fn its_body_takes_knocks_launches_and_refills() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    game.edit::<CharacterBody>(hero).knock_back(Vec3::X * 10.0).unwrap();
    game.run(1.0);
    assert_near(game.feet(hero), [2.5, SKIN, 0.0], 0.1);

    game.insert(hero, CharacterMoves(Moves::default().with_air_jump(AirJump::default())));
    game.edit::<CharacterBody>(hero).launch(Vec3::Y * 15.0).unwrap();
    game.run(1.0);
    assert!((game.feet(hero).y - 7.5).abs() < 0.05);
    game.edit::<CharacterIntent>(hero).jump = true;
    game.frame();
    assert_eq!(game.get::<CharacterBody>(hero).air_jumps_left(), 0);
    game.edit::<CharacterBody>(hero).refill_moves();
    assert_eq!(game.get::<CharacterBody>(hero).air_jumps_left(), 1);
}

#[test]
fn a_restored_state_replays_and_the_transform_follows_at_once() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let zone = game.spawn((block([0.0, 1.0, 0.0], [1.0; 3]), Sensor));
    game.insert(hero, CharacterIntent { jump: true, ..CharacterIntent::velocity(Vec3::X * 3.0) });
    game.run(0.1);
    let saved = game.get::<CharacterBody>(hero).state().clone();
    let path = game.sample(1.0, |game| game.feet(hero));

    game.pause(true);
    game.edit::<CharacterBody>(hero).restore(&saved).unwrap();
    game.frame();
    assert_eq!([game.drawn(hero), game.feet(hero)], [saved.feet(); 2]);
    assert_eq!(game.status(hero).sensors, [zone]);
    game.pause(false);
    assert_eq!(game.sample(1.0, |game| game.feet(hero)), path);
}

#[test]
fn messages_name_a_pick_up_even_after_it_is_despawned() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let coin = game.spawn((block([0.0, 1.0, 0.0], [0.2; 3]), Sensor));
    game.run(0.1);
    assert!(
        matches!(game.events_of(hero)[..], [SensorEntered { collider, .. }] if collider == coin)
    );
    assert_eq!(game.status(hero).sensors, [coin]);
    game.world().despawn(coin);
    game.run(0.1);
    assert!(matches!(game.events_of(hero)[..], [SensorLeft { collider, .. }] if collider == coin));
    assert_eq!(game.status(hero).sensors, []);
}

#[test]
fn messages_tell_of_a_step_a_ceiling_and_a_crush() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    game.spawn(block([3.0, 0.1, 0.0], [2.0, 0.1, 2.0]));
    let press = (RigidBody::KinematicVelocityBased, Velocity::zero());
    let press = game.spawn((block([3.0, 3.0, 0.0], [2.0, 0.5, 2.0]), press));
    game.walk(hero, Vec3::X * 3.0);
    game.run(1.0);
    game.insert(hero, CharacterIntent { jump: true, ..default() });
    game.run(1.0);
    game.insert(press, Velocity::linear(Vec3::NEG_Y));
    game.run(1.0);
    let mut events = game.events_of(hero);
    events.retain(|it| !matches!(it, TouchBegan { .. } | TouchEnded { .. } | Landed { .. }));
    assert!(
        matches!(events[..], [Stepped { height, .. }, Jumped, LeftGround, HitCeiling { collider, .. }, Crushed]
            if (height - 0.2).abs() < 0.02 && collider == press),
        "{events:?}"
    );
    assert!(game.status(hero).is_crushed);
}

#[test]
fn probes_see_as_the_character_does_and_name_entities() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let wall = game.spawn(block([3.0, 1.0, 0.0], [0.5, 1.0, 5.0]));
    let ghost = ColliderResponse { blocking: Blocking::Ignored, ..default() };
    game.spawn((block([1.0, 1.0, 0.0], [0.1, 1.0, 5.0]), ghost));
    game.frame();
    let (met, distance) =
        game.system(move |probes: CharacterProbes, bodies: Query<&mut CharacterBody>| {
            let body = bodies.get(hero).unwrap();
            let surface = probes.probe(body).unwrap().sweep(Vec3::X * 9.0).unwrap().unwrap();
            (probes.entity(body, surface.collider), surface.distance)
        });
    assert!(met == Some(wall) && (distance - 2.15).abs() < 0.02, "{distance}");
}

#[test]
fn two_that_make_for_one_gap_share_a_batch_whatever_their_order() {
    let places = |sides: [f32; 2]| {
        let mut game = Game::empty(Pace::PLAIN);
        game.spawn(floor());
        let walker = |x: f32| (hero_at(Vec3::X * x), CharacterIntent::velocity(Vec3::X * -x));
        let heroes = sides.map(|x| game.spawn(walker(x)));
        game.run(2.0);
        heroes.map(|hero| game.feet(hero).x)
    };
    let [left, right] = places([-2.0, 2.0]);
    assert!((right - left - 0.7).abs() < 0.02, "{left}, {right}");
    assert_eq!(places([2.0, -2.0]), [right, left]);
}

#[test]
fn an_idle_character_changes_no_component_and_lets_a_crate_sleep() {
    let (mut game, hero) = Game::with_hero(Pace::fixed_update(144.0));
    let prop =
        game.spawn((block([1.5, 0.4, 0.0], [0.4; 3]), RigidBody::Dynamic, Sleeping::default()));
    game.walk(hero, Vec3::X);
    game.run(1.5);
    game.walk(hero, Vec3::ZERO);
    game.run(4.0);
    assert!(game.drawn(prop).x > 2.0 && game.get::<Sleeping>(prop).sleeping);

    let changes = |game: &mut Game| {
        let hero = game.world().entity(hero);
        let ticks =
            [hero.get_change_ticks::<Transform>(), hero.get_change_ticks::<CharacterStatus>()];
        ticks.map(|ticks| ticks.unwrap().changed)
    };
    let before = changes(&mut game);
    game.run(0.5);
    assert_eq!(changes(&mut game), before);
}

#[test]
fn a_state_that_is_restored_as_the_body_comes_counts_in_the_first_tick() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    game.edit::<CharacterBody>(hero).launch(Vec3::new(2.0, 9.0, 0.0)).unwrap();
    game.run(0.1);
    let saved = game.get::<CharacterBody>(hero).state().without_handles();
    let path = game.sample(0.5, |game| game.feet(hero));

    let mut game = Game::empty(Pace::PLAIN);
    let hero = game.spawn(CharacterController::default());
    game.world().entity_mut(hero).observe(
        move |added: On<Add<CharacterBody>>, mut bodies: Query<&mut CharacterBody>| {
            bodies.get_mut(added.entity).unwrap().restore(&saved).unwrap();
        },
    );
    assert_eq!(game.sample(0.5, |game| game.feet(hero)), path);
}
