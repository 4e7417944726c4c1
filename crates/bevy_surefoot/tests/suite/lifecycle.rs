//! Spawns, despawns, removals and several contexts.

use crate::collisions::starts_between;
use crate::harness::*;
use bevy::ecs::entity_disabling::Disabled;

type Change = fn(&mut Game, Entity);

const PACES: [Pace; 3] = [Pace::PLAIN, Pace::interpolated(300.0), Pace::fixed_update(300.0)];

#[test]
fn a_despawn_leaves_nothing_behind_whenever_it_comes() {
    for (pace, frames) in PACES.into_iter().flat_map(|pace| (0..8).map(move |it| (pace, it))) {
        let mut game = Game::empty(pace);
        game.spawn(floor());
        let gate = game.spawn(trigger([0.0, 1.5, 0.0], [0.5; 3]));
        game.run(0.1);
        let (context, entities) = (game.context(), game.world().entity_count());
        let sword = (block([0.5, 1.0, 0.0], [0.1; 3]), Sensor);
        let hero = game.spawn((hero_at(Vec3::ZERO), children![sword]));
        (0..frames).for_each(|_| game.frame());
        game.world().despawn(hero);
        game.run(0.1);
        assert_eq!(game.population(context), [0, 2], "{frames}: {pace:?}");
        assert_eq!(game.world().entity_count(), entities);
        assert!(game.get::<RapierRigidBodySet>(context).entity2body().is_empty());
        assert!(game.get::<CollidingEntities>(gate).is_empty());
    }
}

#[test]
fn removing_the_component_leaves_the_entity_as_it_was_and_it_can_come_back() {
    for pace in PACES {
        let (mut game, hero) = Game::with_hero(pace);
        let context = game.context();
        let bare = game.spawn((Transform::IDENTITY, RapierContextEntityLink(context)));
        game.remove::<CharacterController>(hero);
        game.edit::<Transform>(hero).translation = Vec3::Y * 3.0;
        game.run(0.2);
        let archetype =
            |game: &mut Game, entity: Entity| game.world().entity(entity).archetype().id();
        assert_eq!(archetype(&mut game, hero), archetype(&mut game, bare));
        assert_eq!((game.population(context), game.drawn(hero)), ([0, 1], Vec3::Y * 3.0));

        for _ in 0..2 {
            game.remove::<CharacterController>(hero);
            game.insert(hero, CharacterController::default());
            game.run(1.0);
            assert!(game.status(hero).is_grounded() && game.population(context) == [1, 3]);
        }
    }
}

#[test]
fn it_can_fall_as_a_dynamic_body_and_get_up_again() {
    for pace in PACES {
        let (mut game, hero) = Game::with_hero(pace);
        let context = game.context();
        game.remove::<CharacterController>(hero);
        let limp = (RigidBody::Dynamic, Collider::ball(0.3), Transform::from_xyz(0.0, 1.0, 0.0));
        game.insert(hero, limp);
        game.run(1.5);
        assert_near(game.drawn(hero), [0.0, 0.3, 0.0], 0.01);

        game.insert(hero, (CharacterController::default(), CharacterIntent::velocity(Vec3::X)));
        game.run(1.0);
        assert_near(game.drawn(hero), [1.0, SKIN, 0.0], 0.05);
        assert_eq!(game.population(context), [1, 3]);
    }
}

#[test]
fn child_colliders_go_with_it_and_never_block_it() {
    for is_late in [false, true] {
        let mut game = Game::empty(Pace::PLAIN);
        game.spawn(floor());
        let shield = game.spawn(block([0.4, 1.0, 0.0], [0.1, 0.5, 0.5]));
        let hero = game.spawn(Transform::IDENTITY);
        game.insert(shield, ChildOf(hero));
        game.run(if is_late { 0.1 } else { 0.0 });
        let intent = CharacterIntent { face: Some(0.0), ..CharacterIntent::velocity(Vec3::X) };
        game.insert(hero, (CharacterController::default(), intent));
        game.run(1.0);
        assert_near(game.feet(hero), [1.0, SKIN, 0.0], 1e-3);
        let context = game.context();
        let colliders = game.get::<RapierContextColliders>(context);
        assert_eq!(colliders.collider_parent(game.get(context), shield), Some(hero));
        assert!((colliders.compute_aabb(shield).unwrap().max.x - 1.5).abs() < 0.03);
    }
}

#[test]
fn a_joint_can_name_it_and_its_handle_is_true() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let mut joint = FixedJointBuilder::new().local_anchor1(Vec3::new(0.0, 1.2, 0.3)).build();
    joint.set_contacts_enabled(false);
    let pack =
        (block([0.0, 1.2, 0.3], [0.2; 3]), RigidBody::Dynamic, ImpulseJoint::new(hero, joint));
    let pack = game.spawn(pack);
    game.walk(hero, Vec3::NEG_Z);
    game.run(2.0);
    assert_near(game.feet(hero), [0.0, SKIN, -2.0], 0.01);
    assert_near(game.drawn(pack), [0.0, 1.2, -1.7], 0.1);
    assert_eq!(game.get::<RapierRigidBodyHandle>(hero).0, game.get::<CharacterBody>(hero).body());
}

#[test]
fn it_walks_on_after_the_game_spoils_its_body() {
    let spoilers: [Change; 6] = [
        |game, hero| game.insert(hero, Collider::cuboid(3.0, 3.0, 3.0)),
        |game, hero| game.insert(hero, SolverGroups::default()),
        |game, hero| game.insert(hero, (RigidBody::Dynamic, Velocity::linear(Vec3::Y * 9.0))),
        Game::remove::<Collider>,
        Game::remove::<RigidBody>,
        Game::remove::<CharacterStatus>,
    ];
    for (pace, number) in PACES.into_iter().flat_map(|pace| (0..6).map(move |it| (pace, it))) {
        let (mut game, hero) = Game::with_hero(pace);
        let context = game.context();
        game.walk(hero, Vec3::X);
        spoilers[number](&mut game, hero);
        game.run(1.0);
        assert!(
            game.drawn(hero).distance(Vec3::X) < 0.06,
            "{}: {number}, {pace:?}",
            game.drawn(hero)
        );
        assert_eq!(game.population(context), [1, 3], "{number}: {pace:?}");
        assert!(game.get::<Collider>(hero).as_capsule().is_some());
    }
}

#[test]
fn a_disabled_character_stands_still_and_blocks_nobody() {
    let switches: [[Change; 2]; 2] = [
        [|game, hero| game.insert(hero, RigidBodyDisabled), Game::remove::<RigidBodyDisabled>],
        [|game, hero| game.insert(hero, Disabled), Game::remove::<Disabled>],
    ];
    for [disable, enable] in switches {
        let (mut game, hero) = Game::with_hero(Pace::PLAIN);
        let other = game.spawn((hero_at(Vec3::Z * 2.0), CharacterIntent::velocity(Vec3::Z * -4.0)));
        game.walk(hero, Vec3::X);
        disable(&mut game, hero);
        game.edit::<CharacterController>(hero).mover.height = 1.5;
        game.run(1.0);
        assert_near(game.feet(hero), [0.0, SKIN, 0.0], 1e-3);
        assert_near(game.feet(other), [0.0, SKIN, -2.0], 1e-3);

        enable(&mut game, hero);
        game.run(1.0);
        assert_near(game.drawn(hero), [1.0, SKIN, 0.0], 1e-3);
        assert_eq!(game.status(hero).height, 1.5);
    }
}

#[test]
fn with_its_collider_disabled_it_walks_and_nothing_meets_it() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    game.insert(hero, ColliderDisabled);
    game.frame();
    let gate = game.spawn(trigger([1.0, 1.5, 0.0], [0.2; 3]));
    game.walk(hero, Vec3::X * 2.0);
    game.run(1.0);
    assert_near(game.feet(hero), [2.0, SKIN, 0.0], 1e-3);
    assert_eq!(starts_between(&mut game, [hero, gate]), []);
}

#[test]
fn each_context_has_its_own_level_and_its_own_pause() {
    let (mut game, first) = Game::with_hero(Pace::PLAIN);
    let link = RapierContextEntityLink(game.spawn(RapierContextSimulation::default()));
    let root = game.spawn((Transform::IDENTITY, link));
    game.spawn((block([0.0, -3.0, 0.0], [50.0, 1.0, 50.0]), link));
    let second = game.spawn((hero_at(Vec3::ZERO), ChildOf(root)));
    let third = game.spawn(hero_at(Vec3::Z * 3.0));
    [first, second, third].into_iter().for_each(|hero| game.walk(hero, Vec3::X));
    game.run(1.0);
    game.pause(true);
    game.run(1.0);
    assert_near(game.drawn(first), [1.0, SKIN, 0.0], 1e-3);
    assert_near(game.drawn(second), [2.0, SKIN - 2.0, 0.0], 1e-3);
    assert_near(game.drawn(third), [1.0, SKIN, 3.0], 1e-3);
    assert_eq!(game.get::<CharacterBody>(second).context(), link.0);
}

#[test]
fn a_new_link_takes_it_to_another_context_in_mid_jump() {
    for pace in PACES {
        let (mut game, hero) = Game::with_hero(pace);
        let (old, new) = (game.context(), game.spawn(RapierContextSimulation::default()));
        let floor = game.spawn((floor(), RapierContextEntityLink(new)));
        let gate = game.spawn(trigger([0.0, 1.5, 0.0], [1.0; 3]));
        game.edit::<CharacterIntent>(hero).jump = true;
        game.run(0.1);
        game.events_of(hero);
        game.insert(hero, RapierContextEntityLink(new));
        game.run(0.3);
        assert_near(game.feet(hero), [0.0, 1.21, 0.0], 0.01);
        game.run(1.0);
        assert_eq!(game.status(hero).ground.unwrap().collider, floor);
        assert_eq!([game.population(old), game.population(new)], [[0, 2], [1, 3]]);
        assert_eq!(starts_between(&mut game, [hero, gate]), [true, false]);
        let left = game.events_of(hero)[0];
        assert!(
            matches!(left, CharacterEventKind::SensorLeft { collider, .. } if collider == gate)
        );
        assert_eq!(game.status(hero).sensors, []);
    }
}

#[test]
fn a_ray_finds_a_child_collider_where_it_is_drawn() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let head = game.spawn((Transform::from_xyz(0.0, 2.0, 0.0), Collider::ball(0.1), ChildOf(hero)));
    let is_hit = |game: &mut Game| {
        let from = game.drawn(head) + Vec3::Z * 3.0;
        let hit = game.system(move |context: ReadRapierContext| {
            context.single().unwrap().cast_ray(from, Vec3::NEG_Z, 9.0, true, default())
        });
        hit.is_some_and(|(entity, _)| entity == head)
    };
    game.walk(hero, Vec3::X * 20.0);
    assert_eq!(game.sample(0.5, is_hit), [true; 30]);
    game.pause(true);
    game.edit::<Transform>(hero).translation.x = -30.0;
    assert_eq!(game.sample(DT, is_hit), [true]);
}

#[test]
fn a_collider_that_it_picks_up_joins_its_body_until_it_is_dropped() {
    for (pace, is_prop) in PACES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut game, hero) = Game::with_hero(pace);
        let (item, context) = (game.spawn(block([3.0, 0.3, 0.0], [0.3; 3])), game.context());
        if is_prop {
            game.insert(item, RigidBody::Dynamic);
        }
        game.run(0.1);
        game.insert(item, (ChildOf(hero), Transform::from_xyz(0.0, 1.0, -0.5)));
        game.remove::<RigidBody>(item);
        game.run(0.5);
        assert_near(game.feet(hero), [0.0, SKIN, 0.0], 1e-3);
        let owner = |game: &Game| {
            game.get::<RapierContextColliders>(context).collider_parent(game.get(context), item)
        };
        assert_eq!(owner(&game), Some(hero));

        game.remove::<ChildOf>(item);
        game.insert(item, Transform::from_xyz(5.0, 0.3, 0.0));
        game.run(0.1);
        assert_eq!((owner(&game), game.population(context)), (None, [1, 4]));
    }
}

#[test]
fn a_disabled_character_lets_go_of_its_sensors_its_speed_and_its_input() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let zone = game.spawn((block([0.0, 1.0, 0.0], [5.0, 0.5, 5.0]), Sensor));
    game.walk(hero, Vec3::X);
    game.run(0.5);
    game.events_of(hero);
    game.insert(hero, (RigidBodyDisabled, CharacterIntent { jump: true, ..default() }));
    game.frame();
    game.insert(hero, CharacterIntent { root_motion: Vec3::Z, jump_at: Some(5.0), ..default() });
    game.run(0.5);
    assert!(game.status(hero).sensors.is_empty() && game.status(hero).velocity == Vec3::ZERO);
    let left = *game.events_of(hero).last().unwrap();
    assert!(matches!(left, CharacterEventKind::SensorLeft { collider, .. } if collider == zone));

    game.remove::<RigidBodyDisabled>(hero);
    game.run(0.1);
    assert_near(game.feet(hero), [0.5, SKIN, 0.0], 1e-3);
    assert_eq!(game.status(hero).sensors, [zone]);

    game.pause(true);
    game.edit::<CharacterIntent>(hero).root_motion = Vec3::Z;
    game.frame();
    game.pause(false);
    game.frame();
    assert_near(game.feet(hero), [0.5, SKIN, 0.0], 1e-3);
}
