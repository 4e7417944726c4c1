//! bevy_rapier's own queries and events name a character once.

use crate::harness::*;

/// Of the events between two entities, whether each is a start.
pub fn starts_between(game: &mut Game, pair: [Entity; 2]) -> Vec<bool> {
    let of_pair = |event| {
        let (CollisionEvent::Started(a, b, _) | CollisionEvent::Stopped(a, b, _)) = event;
        ([a, b] == pair || [b, a] == pair).then_some(matches!(event, CollisionEvent::Started(..)))
    };
    game.take::<CollisionEvent>().into_iter().filter_map(of_pair).collect()
}

/// What a ray, a ball and a point each meet, a metre above `feet`.
fn met_at(context: &RapierContext<'_>, feet: Vec3, filter: QueryFilter<'_>) -> [Vec<Entity>; 3] {
    let (middle, ball) = (feet + Vec3::Y, Collider::ball(0.2));
    context.with_query_pipeline(filter, |queries| {
        [
            queries
                .intersect_ray(middle - Vec3::Z, Vec3::Z, f32::MAX, true)
                .map(|it| it.0)
                .collect(),
            queries.intersect_shape(middle, Quat::IDENTITY, &*ball.raw).map(|it| it.0).collect(),
            queries.intersect_point(middle).map(|it| it.0).collect(),
        ]
    })
}

fn check_queries(context: ReadRapierContext, heroes: Query<(Entity, &CharacterBody)>) {
    let context = context.single().unwrap();
    for (hero, body) in &heroes {
        let met = |filter| met_at(&context, body.feet(), filter);
        assert_eq!(met(QueryFilter::new()), [[hero]; 3]);
        assert_eq!(met(QueryFilter::new().exclude_collider(hero)), [[]; 3]);
        assert_eq!(met(QueryFilter::new().exclude_rigid_body(hero)), [[]; 3]);
    }
}

#[test]
fn queries_meet_it_once_and_can_leave_it_out_in_any_schedule() {
    for pace in Pace::all() {
        let mut game = Game::empty(pace);
        game.app.add_systems(Update, check_queries).add_systems(FixedUpdate, check_queries);
        for set in [PhysicsSet::SyncBackend, PhysicsSet::StepSimulation] {
            game.app.add_systems(PostUpdate, check_queries.after(set));
        }
        game.spawn(floor());
        let hero = game.spawn((hero_at(Vec3::ZERO), CharacterIntent::velocity(Vec3::X)));
        game.run(0.3);
        game.edit::<CharacterIntent>(hero).crouch = true;
        game.edit::<Transform>(hero).translation.z = 5.0;
        game.run(0.3);
        let hit = game.system(|context: ReadRapierContext| {
            context.single().unwrap().cast_ray(
                Vec3::new(9.0, 0.5, 5.0),
                Vec3::NEG_X,
                99.0,
                true,
                default(),
            )
        });
        assert_eq!(hit.unwrap().0, hero);
    }
}

#[test]
fn a_sensor_tells_of_it_once_each_way_at_any_pace() {
    for pace in Pace::all() {
        let (mut game, hero) = Game::with_hero(pace);
        let gate = game.spawn(trigger([2.0, 1.0, 0.0], [0.5, 1.0, 1.0]));
        game.walk(hero, Vec3::X * 2.0);
        game.run(1.0);
        assert_eq!(starts_between(&mut game, [hero, gate]), [true], "{pace:?}");
        assert!(game.get::<CollidingEntities>(gate).contains(hero));
        game.run(1.0);
        assert_eq!(starts_between(&mut game, [hero, gate]), [false], "{pace:?}");
        assert!(!game.get::<CollidingEntities>(gate).contains(hero));
    }
}

#[test]
fn a_ball_that_bounces_off_it_starts_and_stops_once_whichever_asks() {
    for asker in 0..2 {
        let (mut game, hero) = Game::with_hero(Pace::PLAIN);
        game.record::<ContactForceEvent>();
        let flight = (RigidBody::Dynamic, GravityScale(0.0), Velocity::linear(Vec3::NEG_X * 3.0));
        let ball = (Transform::from_xyz(1.0, 1.0, 0.0), Collider::ball(0.1), Restitution::new(1.0));
        let ball = game.spawn((ball, flight));
        game.insert([ball, hero][asker], ActiveEvents::all());
        game.run(1.0);
        assert!(game.get::<Velocity>(ball).linear.x > 1.0, "it did bounce");
        assert_eq!(starts_between(&mut game, [hero, ball]), [true, false], "{asker}");
        let forces = game.take::<ContactForceEvent>();
        assert!(
            !forces.is_empty()
                && forces.iter().all(|it| [it.collider1, it.collider2].contains(&hero))
        );
    }
}

#[test]
fn each_start_has_one_stop_whichever_is_despawned() {
    for pace in [Pace::PLAIN, Pace::interpolated(300.0), Pace::fixed_update(300.0)] {
        for gone in [&[0][..], &[1], &[0, 1]] {
            let (mut game, hero) = Game::with_hero(pace);
            let gate = game.spawn(trigger([0.0, 1.5, 0.0], [0.5; 3]));
            game.run(0.1);
            gone.iter().for_each(|it| _ = game.world().despawn([hero, gate][*it]));
            game.run(0.1);
            assert_eq!(
                starts_between(&mut game, [hero, gate]),
                [true, false],
                "{gone:?}: {pace:?}"
            );
        }
    }
}

#[test]
fn a_sensor_whose_events_were_off_as_it_left_tells_of_it_again() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let gate = game.spawn(trigger([0.0, 1.5, 0.0], [0.5; 3]));
    game.run(0.1);
    game.remove::<ActiveEvents>(gate);
    game.walk(hero, Vec3::X * 2.0);
    game.run(1.0);
    game.insert(gate, ActiveEvents::COLLISION_EVENTS);
    game.walk(hero, Vec3::X * -2.0);
    game.run(1.0);
    assert_eq!(starts_between(&mut game, [hero, gate]), [true, false, true]);
}

#[test]
fn the_events_of_other_entities_are_untouched() {
    let events = [Game::without_plugin, Game::empty].map(|game| {
        let mut game = game(Pace::interpolated(25.0));
        let floor = game.spawn((floor(), ActiveEvents::COLLISION_EVENTS));
        let ball = (Transform::from_xyz(0.0, 1.0, 0.0), Collider::ball(0.1), Restitution::new(1.5));
        let ball = game.spawn((ball, RigidBody::Dynamic));
        game.run(2.0);
        starts_between(&mut game, [floor, ball])
    });
    assert!(events[0].len() > 3 && events[0] == events[1]);
}
