//! What an earlier tick shows, after the game has changed the world.

use super::*;
use surefoot::UpdateOptions;
use surefoot::net::History;

/// Walks east at a thing at x = 1 for 30 ticks, lets `change` have the world, and replays from the start.
/// Returns where the walk ended.
#[track_caller]
fn replay_after(
    level: &Level,
    options: UpdateOptions<'_>,
    change: impl FnOnce(&mut PhysicsWorld, ColliderHandle),
) -> Real {
    let Game { mut stage, mut hero, .. } = Game::standing(level, CharacterConfig::default());
    let (mut history, mut ghost) = (History::new(30).unwrap(), hero.clone());
    let play = |tick| {
        stage.step();
        history.record(tick, &hero, &stage.world).unwrap();
        (hero.update_with(&mut stage.world, east(5.0), options).unwrap(), hero.state().clone())
    };
    let played: Vec<_> = (0..30).map(play).collect();
    change(&mut stage.world, *stage.colliders.last().unwrap());
    stage.world.step();
    for (tick, first) in (0..).zip(played) {
        let then = history.at(tick, &stage.world).unwrap();
        let report = ghost.predict_with(then, east(5.0), options).unwrap();
        assert_eq!((report, ghost.state().clone()), first, "tick {tick}");
    }
    ghost.feet().x
}

fn door() -> ColliderBuilder {
    ColliderBuilder::cuboid(0.1, 1.0, 1.0).translation(v(1.1, 1.0, 0.0))
}

#[test]
fn what_was_there_is_there_whatever_has_become_of_it() {
    type Change = fn(&mut PhysicsWorld, ColliderHandle);
    let changes: [Change; 8] = [
        |world, it| _ = world.remove_collider(it),
        |world, it| {
            world.remove_collider(it);
            // It takes the old one's index.
            world.insert_collider(ColliderBuilder::ball(0.5), None);
        },
        |world, it| world.colliders[it].set_enabled(false),
        |world, it| world.colliders[it].set_sensor(true),
        |world, it| world.colliders[it].set_collision_groups(InteractionGroups::none()),
        |world, it| world.colliders[it].shape_mut().as_cuboid_mut().unwrap().half_extents.x = 0.9,
        |world, it| match world.colliders[it].parent() {
            Some(body) => _ = world.remove_body(body),
            None => world.colliders[it].set_translation(Vector::Z * 50.0),
        },
        |world, _| (world.gravity, world.integration_parameters.dt) = (Vector::X, 0.1),
    ];
    let levels = [
        Level::floor().with(door()),
        Level::floor().with_body(RigidBodyBuilder::fixed(), door()),
        Level::floor().with_machine(door(), |time| Pose::translation(0.0, 0.0, time)),
        Level::floor().with_body(RigidBodyBuilder::dynamic(), door().mass(5000.0)),
    ];
    for (level, change) in levels.iter().flat_map(|level| changes.map(|it| (level, it))) {
        assert_near(replay_after(level, UpdateOptions::default(), change), 0.64, 0.05);
    }
}

#[test]
fn what_has_come_since_is_not_there() {
    let far = Level::floor().with(door().translation(Vector::Z * 50.0));
    let added = |world: &mut PhysicsWorld, _| _ = world.insert_collider(door(), None);
    let brought = |world: &mut PhysicsWorld, it: ColliderHandle| {
        world.colliders[it].set_position(door().position)
    };
    assert_near(replay_after(&far, UpdateOptions::default(), added), 2.5, 1e-3);
    assert_near(replay_after(&far, UpdateOptions::default(), brought), 2.5, 1e-3);
}

#[test]
fn a_filter_goes_by_the_body_as_it_was() {
    let level = Level::floor().with_body(RigidBodyBuilder::dynamic().lock_translations(), door());
    let ghostly = UpdateOptions::default().with_filter(QueryFilter::exclude_dynamic());
    let removed = |world: &mut PhysicsWorld, it: ColliderHandle| {
        world.remove_body(world.colliders[it].parent().unwrap());
    };
    assert_near(replay_after(&level, ghostly, removed), 2.5, 1e-3);
}

#[test]
fn beyond_the_reach_the_present_stands_in() {
    let island = ColliderBuilder::cuboid(2.0, 1.0, 2.0).translation(v(300.0, 4.0, 0.0));
    let mut link = Link::new(&Level::floor().with(island), Vector::ZERO);
    link.tick(Intent::idle());
    link.server.hero.teleport(&mut link.server.stage.world, v(300.0, 5.1, 0.0)).unwrap();
    (0..12).for_each(|_| _ = link.tick(east(1.0)));
    assert!(link.deliver(1).unwrap().unwrap().is_teleport);
    assert!(link.agree() && link.client.hero.is_grounded());
}

#[test]
fn a_respawn_on_a_far_ship_is_replayed_exactly() {
    let level = ship(|time| Pose::new(v(12.0 * time, 5.0, 300.0), Vector::Y * time));
    let mut link = Link::new(&level.with(Block::floor().cuboid()), Vector::ZERO);
    link.tick(Intent::idle());
    link.server.hero.teleport(&mut link.server.stage.world, v(2.0, 5.1, 300.0)).unwrap();
    (0..16).for_each(|tick| _ = link.tick(restless(tick)));
    assert!(link.deliver(1).unwrap().unwrap().is_teleport);
    assert!(link.agree() && link.client.hero.is_grounded());
}

#[test]
fn a_ride_that_was_not_kept_does_not_throw_it() {
    let barge = RigidBodyBuilder::dynamic().translation(Vector::Z * 300.0).linvel(Vector::X * 5.0);
    let deck = ColliderBuilder::cuboid(2.0, 0.5, 2.0).mass(1e5);
    let mut link =
        Link::new(&Level::floor().with_body(barge.gravity_scale(0.0), deck), Vector::ZERO);
    link.tick(Intent::idle());
    link.server.hero.teleport(&mut link.server.stage.world, v(0.0, 0.51, 300.0)).unwrap();
    (0..15).for_each(|_| _ = link.tick(Intent::idle()));

    let (mut ghost, world) = (link.client.hero.clone(), &link.client.stage.world);
    let mut history = History::new(1).unwrap();
    history.record(7, &ghost, world).unwrap();
    ghost.set_state(&link.state_of(1)).unwrap();
    let refused = ghost.predict(history.at(7, world).unwrap(), Intent::idle());
    assert!(matches!(refused, Err(Error::RideNotKept { tick: 7, .. })), "{refused:?}");

    for tick in 1..40 {
        link.deliver(tick).unwrap();
        link.tick(Intent::idle());
        assert_at(link.client.hero.feet(), link.server.hero.feet(), 0.01);
        assert_at(link.client.hero.ride_velocity(), Vector::X * 5.0, 0.1);
    }
}

#[test]
fn its_memory_does_not_grow_with_time_or_with_the_world() {
    let held = |count: u16, ticks: u64| {
        let level = (0..count).fold(Level::floor(), |level, i| {
            let place = v(20.0 + Real::from(i % 50) * 3.0, 0.0, Real::from(i / 50) * 3.0);
            let level = level.with_machine(door(), move |_| Pose::from_translation(place));
            level.with_body(RigidBodyBuilder::dynamic().translation(-place), door())
        });
        let game = Game::standing(&level, CharacterConfig::default());
        let fill = || {
            let mut history = History::new(32).unwrap();
            (0..ticks)
                .for_each(|tick| history.record(tick, &game.hero, &game.stage.world).unwrap());
        };
        allocation_counter::measure(fill).bytes_max
    };
    let least = held(300, 100);
    assert!(held(300, 1000) <= least + 100 && held(2000, 100) < least + least / 10, "{least}");
}

#[test]
fn a_wider_reach_keeps_what_is_further_off() {
    let far = door().translation(v(21.1, 1.0, 0.0));
    let ends = [None, Some(30.0)].map(|reach| {
        let mut game =
            Game::standing(&Level::floor().with(far.clone()), CharacterConfig::default());
        let (mut history, world) = (History::new(1).unwrap(), &mut game.stage.world);
        reach.inspect(|reach| history.set_reach(*reach).unwrap());
        history.record(0, &game.hero, &*world).unwrap();
        world.remove_collider(game.stage.colliders[1]);
        let blink = Intent::idle().root_motion(Vector::X * 25.0);
        game.hero.predict(history.at(0, &*world).unwrap(), blink).unwrap();
        game.hero.feet().x
    });
    assert_near(ends[0], 25.0, 0.01);
    assert_near(ends[1], 20.64, 0.01);
}

#[test]
fn it_keeps_the_last_ticks_and_no_others() {
    let game = Game::standing(&Level::floor(), CharacterConfig::default());
    let (mut history, world) = (History::new(4).unwrap(), &game.stage.world);
    (u64::MAX - 9..=u64::MAX).for_each(|tick| history.record(tick, &game.hero, world).unwrap());
    let is_kept = |tick| match history.at(tick, world) {
        Err(Error::TickNotKept { tick: named, .. }) if named == tick => false,
        kept => kept.map(|_| true).unwrap(),
    };
    assert_eq!(
        [0, 1, 2, 3, 4, 8].map(|back| is_kept(u64::MAX - back)),
        [true, true, true, true, false, false]
    );
    assert!(!is_kept(0));
    assert!(History::new(0).is_err() && History::new(usize::MAX).is_err());
    assert!(
        [0.0, -1.0, Real::NAN, Real::INFINITY].iter().all(|it| history.set_reach(*it).is_err())
    );
    assert_eq!(history.record(u64::MAX, &game.hero, &PhysicsWorld::new()), Err(Error::MissingBody));
    assert!(history.at(u64::MAX, world).is_ok());
}

/// A box that is set between steps sticks out of its branch of rapier's tree by its margin.
#[test]
fn a_body_at_the_edge_of_its_lookout_is_seen_as_the_update_saw_it() {
    let ball = RigidBodyBuilder::dynamic().linvel(Vector::Z).soft_ccd_prediction(0.01);
    let level = (0..8u8).fold(Level::floor(), |level, i| {
        level.with(ColliderBuilder::ball(0.1).translation(v(20.0 + Real::from(i), 1.0, 0.0)))
    });
    let level = level.with_body(ball.translation(v(19.0, 1.0, 0.0)), ColliderBuilder::ball(0.1));
    // The margin is rapier's, and so no less for a small character.
    let cases = (300..380u16).map(|it| (1.0, it)).chain((25..60).map(|it| (0.1, it)));
    for (scale, centimetres) in cases {
        let Game { stage: Stage { mut world, colliders, .. }, mut hero, .. } =
            Game::standing(&level, CharacterConfig::default().scaled(scale));
        let bounds = Aabb::from_half_extents(
            v(0.01 * Real::from(centimetres), scale, 0.0),
            Vector::splat(0.1),
        );
        world.broad_phase.set_aabb(&world.integration_parameters, colliders[9], bounds);
        let (mut history, mut ghost) = (History::new(1).unwrap(), hero.clone());
        history.record(0, &hero, &world).unwrap();
        ghost.predict(history.at(0, &world).unwrap(), Intent::idle()).unwrap();
        hero.update(&mut world, Intent::idle()).unwrap();
        assert!(ghost.state() == hero.state(), "{scale}: {centimetres}");
    }
}
