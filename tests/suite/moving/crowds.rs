use super::crowd::Crowd;
use crate::harness::*;

#[test]
fn spawn_overlapped() {
    for second in [v(0.0, 0.01, 0.0), v(0.01, 0.01, 0.0), v(0.0, 1.82, 0.0), v(0.0, 1.6, 0.0)] {
        let places = [v(0.0, 0.01, 0.0), second];
        let mut crowd = Crowd::at(&Level::floor(), places);
        for tick in 0..90 {
            for report in crowd.tick(|_, _| Intent::idle()) {
                assert!(
                    level_part(report.movement.translation).length() < 0.1
                        && !report.movement.crushed,
                    "calmly: {report:?}"
                );
            }
            let apart = crowd.closest_in_space();
            assert!(tick < 30 || apart > 0.6, "{second}: {apart} at tick {tick}");
        }
        for (member, start) in crowd.members.iter().zip(places) {
            assert!(
                level_part(member.feet() - start).length() <= 0.7 && member.feet().y < 0.011,
                "{second}: {}",
                member.feet()
            );
            assert_eq!(member.velocity(), Vector::ZERO);
        }
    }
}

#[test]
fn ten_spawned_in_one_place_spread_out() {
    let mut crowd = Crowd::at(&Level::floor(), [v(0.0, 0.01, 0.0); 10]);
    (0..120).for_each(|_| drop(crowd.tick(|_, _| Intent::idle())));
    assert!(
        crowd.closest() > 0.6
            && crowd
                .members
                .iter()
                .all(|member| member.feet().length() < 3.5 && member.is_grounded())
    );
}

#[test]
fn head_on_they_block_each_other() {
    for speed in [1.0, 5.0, 100.0] {
        let mut crowd = Crowd::at(&Level::floor(), [v(-2.0, 0.01, 0.0), v(2.0, 0.01, 0.0)]);
        for _ in 0..180 {
            crowd.tick(|i, _| east(if i == 0 { speed } else { -speed }));
            assert!(crowd.members[1].feet().x - crowd.members[0].feet().x > 0.6);
        }
        assert_near(crowd.closest(), 0.61, 1e-3);
    }
}

#[test]
fn a_crowd_gets_through_a_door_without_overlapping() {
    let walls =
        [1.0, -1.0].map(|side| Block::between([0.0, 0.0, 0.9 * side], [0.3, 3.0, 20.0 * side]));
    let places =
        (0..30u8).map(|i| v(-2.0 - Real::from(i / 6) * 0.83, 0.01, Real::from(i % 6) * 0.77 - 2.0));
    let mut crowd = Crowd::at(&Level::floor().with_blocks(Build::Mesh, walls), places);
    let through =
        |crowd: &Crowd| crowd.members.iter().filter(|member| member.feet().x > 0.3).count();
    for _ in 0..600 {
        crowd.tick(|_, member| {
            let feet = level_part(member.feet());
            Intent::velocity(
                if feet.x < 0.0 { v(0.6, 0.0, 0.0) - feet } else { Vector::X }.normalize() * 4.0,
            )
        });
        assert!(crowd.closest() > 0.6 && crowd.members.iter().all(Character::is_grounded));
    }
    assert!(through(&crowd) >= 10, "{}", through(&crowd));
}

#[test]
fn riders_side_by_side_keep_their_places_on_a_fast_deck() {
    let deck = Block::new([0.0, -0.1, 0.0], [6.0, 0.2, 6.0]).cuboid();
    let level =
        Level::default().with_machine(deck, |time| Pose::translation(12.0 * (time - DT), 0.0, 0.0));
    let places = [0.0, 0.62, -0.62].map(|x| v(x, 0.01, 0.0));
    let mut crowd = Crowd::at(&level, places);
    (0..120).for_each(|_| drop(crowd.tick(|_, _| Intent::idle())));
    for (member, place) in crowd.members.iter().zip(places) {
        assert_at(member.feet() - crowd.stage.body(0).translation(), place, 1e-3);
    }
}

/// From Jolt's tests. Its paddings add up, and here only the mover's skin counts.
#[test]
fn character_vs_character() {
    let config = |radius, skin| {
        CharacterConfig::default()
            .with_mover(MoverConfig::default().with_radius(radius).with_skin(skin))
    };
    let wall = |x| Block::new([x, 0.0, 0.0], [0.2, 2.0, 2.0]).cuboid();
    for (between, stop) in [(false, 0.46), (true, 0.16)] {
        for (speed, ticks) in [(600.0, 1), (1.0, 61)] {
            let level = Level::floor().with(wall(1.5)).with(wall(if between { 0.5 } else { 50.0 }));
            let mut crowd = Crowd::new(
                &level,
                [(config(0.2, 0.04), v(0.0, 0.04, 0.0)), (config(0.3, 0.03), v(1.0, 0.03, 0.0))],
            );
            let touched = |_| {
                let reports = crowd.tick(|i, _| east(if i == 0 { speed } else { 0.0 }));
                let mut touched: Vec<_> =
                    reports[0].movement.touches().iter().map(|touch| touch.collider).collect();
                touched.sort_by_key(|collider| collider.into_raw_parts());
                touched
            };
            let touched: Vec<_> = (0..ticks).map(touched).collect();
            let floor = crowd.stage.colliders[0];
            assert_near(crowd.members[0].feet().x, stop, 1e-4);
            assert_eq!(
                touched[ticks - 1],
                [
                    floor,
                    if between { crowd.stage.colliders[2] } else { crowd.members[1].collider() }
                ]
            );
            assert!(ticks == 1 || touched[0] == [floor]);
        }
    }
}

/// The feet of 200 wanderers in a tight pen with crates, after each of 240 batched ticks.
fn jostle(threads: usize) -> Vec<Vector> {
    let pen = [0.0, 90.0, 180.0, 270.0]
        .map(|yaw| Block::wall(6.0).moved([8.0, 0.0, 0.0]).turned(Vector::Y, yaw));
    let with_crate = |level: Level, x: i8| {
        level.with_body(
            RigidBodyBuilder::dynamic().translation(v(x.into(), 0.4, 7.0)),
            ColliderBuilder::cuboid(0.4, 0.4, 0.4).mass(9.0),
        )
    };
    let level = (-5..5).fold(Level::floor().with_blocks(Build::Cuboids, pen), with_crate);
    let mut crowd = Crowd::at(
        &level,
        (0..200u8).map(|i| v(Real::from(i % 15) - 7.0, 0.01, Real::from(i / 15) - 7.0)),
    );
    let mut wanderers: Vec<_> =
        (0..200).map(|seed| arena::wander::Wanderer::new(seed, DT)).collect();
    let (mut batch, mut path) = (surefoot::Batch::new(), Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for _ in 0..240 {
        crowd.stage.step();
        let intents: Vec<Intent> = wanderers
            .iter_mut()
            .map(|wanderer| Intent::velocity(wanderer.command().velocity))
            .collect();
        let (world, members) = (&mut crowd.stage.world, &mut crowd.members);
        assert!(pool.install(|| {
            batch.update(world, members, &intents).unwrap().all(|report| report.is_ok())
        }));
        assert!(crowd.closest() > 0.6, "{}", crowd.closest());
        path.extend(crowd.members.iter().map(Character::feet));
    }
    for member in &crowd.members {
        let off = crowd.stage.world.bodies[member.body()].translation().distance(member.feet());
        // One that stands idle among bodies leaves its own alone, so that they can sleep.
        let leeway = if member.velocity() == Vector::ZERO { 0.25 * 0.01 } else { 0.0 };
        assert!(off <= leeway, "{off}");
    }
    path
}

#[test]
fn a_batch_keeps_characters_apart_and_does_not_depend_on_the_threads() {
    let path = jostle(1);
    assert!(
        path[..200]
            .iter()
            .zip(&path[path.len() - 200..])
            .filter(|(from, to)| from.distance(**to) > 1.0)
            .count()
            > 100
    );
    assert!(path == jostle(2) && path == jostle(5));
}

#[test]
fn in_a_batch_strangers_move_as_alone_and_one_bad_intent_stops_only_its_own() {
    let places = [-30.0, 0.0, 30.0].map(|z| v(0.0, 0.5, z));
    let [mut batched, mut alone] = [(); 2].map(|()| {
        Crowd::at(&Level::floor().with(Block::wall(0.2).moved([1.0, 0.0, 0.0]).cuboid()), places)
    });
    let mut batch = surefoot::Batch::new();
    for _ in 0..60 {
        batched.stage.step();
        let reports: Vec<Report> = batch
            .update(&mut batched.stage.world, &mut batched.members, &[east(3.0); 3])
            .unwrap()
            .map(|report| report.unwrap().clone())
            .collect();
        assert_eq!(reports, alone.tick(|_, _| east(3.0)));
    }
    let (world, members) = (&mut batched.stage.world, &mut batched.members);
    assert!(batch.update(world, members, &[east(3.0); 2]).is_err());
    let fine: Vec<bool> = batch
        .update(world, members, &[east(6.0), east(Real::NAN), east(6.0)])
        .unwrap()
        .map(|report| report.is_ok())
        .collect();
    assert_eq!(fine, [true, false, true]);
    members
        .iter()
        .zip([3.1, 3.0, 3.1])
        .for_each(|(member, x)| assert_near(member.feet().x, x, 1e-4));
}

#[test]
fn in_a_batch_fast_characters_do_not_swap_places() {
    for speed in [20.0, 50.0, 300.0] {
        let mut crowd = Crowd::at(&Level::floor(), [v(-2.0, 0.01, 0.0), v(2.1, 0.01, 0.0)]);
        for _ in 0..20 {
            crowd.stage.step();
            surefoot::Batch::new()
                .update(&mut crowd.stage.world, &mut crowd.members, &[east(speed), east(-speed)])
                .unwrap()
                .for_each(drop);
            assert!(crowd.members[1].feet().x - crowd.members[0].feet().x > 0.6);
        }
    }
}

#[test]
fn one_launched_from_a_spawn_on_a_deck_replays_inside_another() {
    let mut world = PhysicsWorld::new();
    let deck = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 3.0);
    world.insert(deck, Block::floor().cuboid());
    world.step();
    let [mut hero, _other] = [0.0, 0.2]
        .map(|z| Character::spawn(&mut world, CharacterConfig::default(), v(0.0, 0.1, z)).unwrap());
    hero.launch(Vector::Y).unwrap();
    world.step();
    let saved = hero.state().clone();
    let first = hero.update(&mut world, Intent::idle()).unwrap();
    hero.restore(&mut world, &saved).unwrap();
    assert_eq!(hero.update(&mut world, Intent::idle()).unwrap(), first);
}
