//! A client that the server corrects.

use super::*;
use std::collections::HashSet;
use surefoot::{CameraConfig, CameraTarget, FollowCamera, SmoothEye, SmoothPose, UpdateOptions};

fn ferry() -> Level {
    ship(|time| Pose::new(v(12.0 * time, time.sin(), 0.0), Vector::Y * 0.2 * time))
}

#[test]
fn a_right_prediction_is_never_corrected() {
    let mut link =
        Link::new(&ferry().with(Block::floor().moved([0.0, -9.0, 0.0]).cuboid()), Vector::ZERO);
    for tick in 0..600 {
        link.tick(restless(tick));
        assert_eq!(tick.checked_sub(16).map_or(Ok(None), |it| link.deliver(it)), Ok(None));
    }
}

#[test]
fn one_correction_brings_it_to_the_servers_bits() {
    let mut link = Link::new(&ferry(), Vector::ZERO);
    let mut corrected = Vec::new();
    for tick in 0..300 {
        if tick % 50 == 20 {
            link.server.hero.knock_back([1.0, 3.0, -2.0]).unwrap();
        }
        link.tick(restless(tick));
        let before = link.client.hero.pose();
        if let Some(correction) = tick.checked_sub(12).and_then(|it| link.deliver(it).unwrap()) {
            let (hero, world) = (&link.client.hero, &link.client.stage.world);
            assert!(link.agree() && correction.replayed == 12 && !correction.is_teleport);
            assert_at(before.translation + correction.shift, hero.feet(), 1e-5);
            assert_eq!(world.bodies[hero.body()].translation(), hero.feet());
            corrected.push(tick - 12);
        }
    }
    assert_eq!(corrected, [20, 70, 120, 170, 220, 270]);
}

#[test]
fn states_may_come_late_twice_or_not_at_all() {
    let mut link = Link::new(&Level::floor(), Vector::ZERO);
    let not_kept = |result| matches!(result, Err(Error::TickNotKept { .. }));
    (0..30).for_each(|_| _ = link.tick_apart(east(1.0), east(2.0)));
    let (before, state) = (link.client.hero.state().clone(), link.state_of(29));
    assert!(not_kept(link.deliver(12)), "17 ticks ago");
    for tick in [30, u64::MAX] {
        let Game { stage, hero, .. } = &mut link.client;
        assert!(not_kept(link.predictor.correct(tick, &state, hero, &mut stage.world)));
    }
    assert_eq!(link.client.hero.state(), &before);

    assert_eq!(link.deliver(13).unwrap().unwrap().replayed, 16);
    assert_eq!(link.deliver(20).unwrap().unwrap().replayed, 9);
    assert_eq!([20, 19, 0].map(|tick| link.deliver(tick)), [Ok(None), Ok(None), Ok(None)]);
    assert_eq!(link.deliver(29).unwrap().unwrap().replayed, 0);
    assert!(link.agree());
}

#[test]
fn a_clock_that_jumps_starts_anew() {
    for restart in [3, 1000] {
        let Game { mut stage, mut hero, .. } = Game::standing(&Level::floor(), Default::default());
        let (mut predictor, start) = (Predictor::new(16).unwrap(), hero.state().clone());
        for tick in (0..8).chain(restart..restart + 3) {
            predictor.update(tick, &mut hero, &mut stage.world, east(6.0)).unwrap();
        }
        assert_eq!(predictor.correct(2, &start, &mut hero, &mut stage.world), Ok(None));
        predictor.correct(restart, &start, &mut hero, &mut stage.world).unwrap();
        assert_near(hero.feet().x, 0.2, 1e-5);
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut link = Link::new(&Level::floor(), Vector::ZERO);
    link.tick_apart(east(1.0), east(2.0));
    (0..16).for_each(|_| _ = link.tick(east(2.0)));
    let (state, Game { stage: Stage { world, .. }, hero, .. }) =
        (link.state_of(0), &mut link.client);
    let before = (hero.state().clone(), dump(world));
    assert!(link.predictor.update(17, hero, world, east(Real::NAN)).is_err());
    let failing = link.predictor.correct_by(0, &state, hero, world, |tick, hero, then, intent| {
        hero.predict(then, if tick == 9 { east(Real::NAN) } else { intent }).map(drop)
    });
    assert!(failing.is_err() && before == (hero.state().clone(), dump(world)));
    assert!(link.deliver(0).unwrap().is_some() && link.agree());
}

#[test]
fn a_replay_has_the_hooks_and_each_ticks_dt() {
    let ice = |_, _: &Collider| Response::SOLID.with_traction(Some(2.0));
    let [mut server, mut client] =
        [(); 2].map(|()| Game::standing(&Level::floor(), Default::default()));
    let (mut predictor, mut states) = (Predictor::new(16).unwrap(), Vec::new());
    server.hero.knock_back(Vector::Z).unwrap();
    for tick in 0..12 {
        let options =
            UpdateOptions::default().with_hooks(&ice).with_dt(0.01 * (1 + tick % 3) as Real);
        server.hero.update_with(&mut server.stage.world, east(5.0), options).unwrap();
        states.push(server.hero.state().clone());
        predictor
            .update_with(tick, &mut client.hero, &mut client.stage.world, east(5.0), options)
            .unwrap();
    }
    let options = UpdateOptions::default().with_hooks(&ice).with_dt(1.0);
    predictor
        .correct_with(0, &states[0], &mut client.hero, &mut client.stage.world, options)
        .unwrap();
    assert_eq!(client.hero.state(), server.hero.state());
}

/// The game reads its velocity, probes, and launches the character from a pad.
#[test]
fn a_games_own_movement_is_replayed_by_the_game() {
    let steer = |hero: &mut Character, world: surefoot::WorldRef<'_>| {
        let probe = hero.probe(world).unwrap();
        let deck = probe.ground_below(probe.feet(), 9.0).unwrap().unwrap();
        if hero.is_grounded() && hero.relative_velocity().x > 1.0 {
            hero.launch([0.0, 4.0, 0.0]).unwrap();
        }
        let thrust = if deck.distance < 0.2 { 0.2 } else { -0.05 };
        Intent::driven(hero.relative_velocity() + Vector::X * thrust).gravity(true)
    };
    let mut link =
        Link::new(&ship(|time| Pose::translation(12.0 * time, time, 0.0)), Vector::Y * 0.01);
    (0..3).for_each(|_| _ = link.tick(Intent::idle()));
    link.server.hero.knock_back([-0.5, 0.0, 1.0]).unwrap();
    for tick in 3..18 {
        let (server, client) = (&mut link.server, &mut link.client);
        _ = (server.stage.step(), client.stage.step());
        let intent = steer(&mut server.hero, (&server.stage.world).into());
        server.hero.update(&mut server.stage.world, intent).unwrap();
        link.sent.push(encoded(server.hero.state(), &link.ids[0]));
        let intent = steer(&mut client.hero, (&client.stage.world).into());
        link.predictor.update(tick, &mut client.hero, &mut client.stage.world, intent).unwrap();
    }
    let (state, Game { stage, hero, .. }) = (link.state_of(3), &mut link.client);
    let replay = |_, hero: &mut Character, then: surefoot::WorldRef<'_>, _| {
        let intent = steer(hero, then);
        hero.predict(then, intent).map(drop)
    };
    link.predictor.correct_by(3, &state, hero, &mut stage.world, replay).unwrap().unwrap();
    assert!(link.agree() && !link.client.hero.is_grounded());
}

#[test]
fn replayed_ticks_send_no_event_twice() {
    let coin = ColliderBuilder::ball(0.2).translation(v(0.7, 1.0, 0.0)).sensor(true);
    let mut link = Link::new(&Level::floor().with(coin), Vector::ZERO);
    let mut events = Vec::new();
    for tick in 0..60 {
        // The server has it drift sideways, so that every state is a correction.
        let intent = |z| Intent::velocity([5.0, 0.0, z]).jump(tick == 20);
        events.extend_from_slice(link.tick_apart(intent(0.01), intent(0.0)).events());
        if tick >= 12 {
            events.extend_from_slice(link.deliver(tick - 12).unwrap().unwrap().events());
        }
    }
    let count = |name: &str| events.iter().filter(|it| format!("{it:?}").starts_with(name)).count();
    let counts = ["SensorEntered", "SensorLeft", "Jumped", "LeftGround", "Landed"].map(count);
    assert_eq!(counts, [1, 1, 1, 1, 2], "{events:?}");
}

/// What a game knows from events alone.
#[derive(Default)]
struct Told {
    is_grounded: bool,
    sensors: HashSet<ColliderHandle>,
    touching: HashSet<ColliderHandle>,
    moves: HashSet<surefoot::moves::Move>,
}

impl Told {
    fn hear(&mut self, events: &[CharacterEvent], hero: &Character) {
        for event in events {
            let is_news = match *event {
                CharacterEvent::Landed { .. } => !std::mem::replace(&mut self.is_grounded, true),
                CharacterEvent::LeftGround => std::mem::take(&mut self.is_grounded),
                CharacterEvent::SensorEntered { collider, .. } => self.sensors.insert(collider),
                CharacterEvent::SensorLeft { collider, .. } => self.sensors.remove(&collider),
                CharacterEvent::TouchBegan { collider, .. } => self.touching.insert(collider),
                CharacterEvent::TouchEnded { collider, .. } => self.touching.remove(&collider),
                CharacterEvent::MoveBegan { kind, .. } => self.moves.insert(kind),
                CharacterEvent::MoveEnded { kind, .. } => self.moves.remove(&kind),
                _ => true,
            };
            assert!(is_news, "{event:?} comes twice");
        }
        assert_eq!(self.is_grounded, hero.is_grounded());
        assert_eq!(self.sensors, hero.sensors().iter().copied().collect());
        assert!(hero.current_move().is_none_or(|it| self.moves.contains(&it)));
    }
}

#[test]
fn events_stay_in_step_with_the_character_through_any_corrections() {
    let level = (0..36u8).fold(Level::floor(), |level, i| {
        let place = v(Real::from(i % 6) - 2.5, 0.0, Real::from(i / 6) - 2.5) * 2.0;
        level.with(ColliderBuilder::cuboid(0.5, 0.7, 0.5).translation(place).sensor(i % 3 > 0))
    });
    let (mut link, mut told, mut news) = (Link::new(&level, Vector::ZERO), Told::default(), 0);
    for game in [&mut link.server, &mut link.client] {
        game.hero.set_moves(surefoot::moves::Moves::all()).unwrap();
    }
    for tick in 0..3000 {
        let intent = restless(tick).dash(tick % 130 == 0);
        let lost = if tick % 23 < 3 { Intent::idle().jump(tick % 2 == 0) } else { intent };
        told.hear(link.tick_apart(lost, intent).events(), &link.client.hero);
        if let Some(correction) = tick.checked_sub(10).and_then(|it| link.deliver(it).unwrap()) {
            told.hear(correction.events(), &link.client.hero);
            news += correction.events().len();
        }
    }
    assert!(news > 100, "{news}");
}

/// Of the model, of a camera behind it and of the eye: the greatest move in a tick, against the ship, after a
/// correction by `error`. Then the model's greatest turn, and how far off it is half a second later.
fn jolts(error: Real, hides: bool) -> ([Real; 3], Real, Real) {
    let mut link =
        Link::new(&ship(|time| Pose::translation(12.0 * time, 0.0, 0.0)), Vector::Y * 0.01);
    let (mut drawn, mut eye) =
        (SmoothPose::new(link.client.hero.pose()), SmoothEye::new(&link.client.hero));
    let mut cameras = [false, true]
        .map(|it| FollowCamera::new(CameraConfig::default().with_first_person(it)).unwrap());
    let (mut last, mut jolts, mut twist) = ([Pose::IDENTITY; 3], [0.0_f32; 3], 0.0_f32);
    for tick in 0..100 {
        if tick == 60 {
            let Game { stage, hero, .. } = &mut link.server;
            hero.teleport(&mut stage.world, hero.feet() + v(0.6, 0.0, 0.8) * error).unwrap();
            hero.set_yaw(1.0).unwrap();
        } else if tick == 70 {
            let correction = link.deliver(62).unwrap().unwrap();
            if hides {
                _ = (drawn.hide(&correction), eye.hide(&correction));
            }
        }
        let report = link.tick(Intent::idle());
        let (hero, queries) = (&link.client.hero, link.client.stage.world.query_pipeline());
        drawn.push(hero.pose(), report.movement.stepped, DT).unwrap();
        eye.push(hero, &report, DT).unwrap();
        let model = drawn.at(0.5);
        let behind = CameraTarget::from(hero).with_feet(model.translation);
        let now = [
            model,
            cameras[0].update(&queries, behind, DT).unwrap(),
            cameras[1].update(&queries, eye.target(hero, 0.5), DT).unwrap(),
        ];
        for i in (0..3).filter(|_| tick > 50) {
            jolts[i] =
                jolts[i].max((now[i].translation - last[i].translation).distance(Vector::X * 0.2));
            twist = twist.max(now[0].rotation.angle_between(last[0].rotation));
        }
        last = now;
    }
    (jolts, twist, drawn.at(1.0).translation.distance(link.client.hero.feet()))
}

#[test]
fn a_hidden_correction_is_spread_over_the_drawn_pose_and_the_cameras() {
    let (([model, _, eye], twist, _), (hidden, eased, left)) =
        (jolts(1.0, false), jolts(1.0, true));
    assert!(model > 0.49 && eye > 0.49 && twist > 0.49);
    assert!(hidden.iter().all(|it| *it < 0.21) && eased < 0.21, "{hidden:?} {eased}");
    assert!(left < 1e-3, "{left}");
}

#[test]
fn a_teleport_is_not_hidden() {
    let ([model, _, eye], ..) = jolts(8.0, true);
    assert_near(model, 8.0, 1e-3);
    assert_near(eye, 8.0, 1e-3);
}

/// The client's feet from the server's in the same tick, at most, while it pushes a crate for 3 s with a round
/// trip of 12 ticks. `meddle` changes the client's world before each tick, and is shown the server's crate.
fn error_in_a_push(mass: Real, mut meddle: impl FnMut(u64, &mut RigidBody, Pose)) -> Real {
    let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass);
    let level =
        Level::floor().with_body(RigidBodyBuilder::dynamic().translation(v(2.0, 0.5, 0.0)), cube);
    let (mut link, mut poses, mut worst) = (Link::new(&level, Vector::ZERO), Vec::new(), 0.0_f32);
    for tick in 0..180 {
        poses.push(*link.server.stage.body(1).position());
        let own = link.client.stage.body_handle(0);
        meddle(
            tick,
            &mut link.client.stage.world.bodies[own],
            poses[tick.saturating_sub(12) as usize],
        );
        link.tick(east(5.0));
        tick.checked_sub(12).inspect(|it| _ = link.deliver(*it).unwrap());
        worst = worst.max(link.client.hero.feet().distance(link.server.hero.feet()));
    }
    worst
}

/// The manual quotes these.
#[test]
fn a_pushed_prop_is_off_by_no_more_than_the_prop_itself() {
    let same = error_in_a_push(20.0, |_, _, _| {});
    let misplaced = error_in_a_push(20.0, |tick, body, _| {
        if tick == 0 {
            body.set_translation(v(2.1, 0.5, 0.0), true);
        }
    });
    let shown_late = error_in_a_push(20.0, |_, body, pose| {
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        body.set_next_kinematic_position(pose);
    });
    println!("same crate {same:.4}, 10 cm off {misplaced:.4}, shown 12 ticks late {shown_late:.4}");
    assert!(same < 1e-3 && misplaced < 0.15);
    assert!((0.5..=5.0 * 13.0 * DT).contains(&shown_late));
}

#[test]
fn a_prop_that_is_only_passed_costs_no_correction() {
    let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(200.0);
    let level =
        Level::floor().with_body(RigidBodyBuilder::dynamic().translation(v(3.0, 0.5, 1.1)), cube);
    let mut link = Link::new(&level, Vector::ZERO);
    let own = link.client.stage.body_handle(0);
    link.client.stage.world.remove_body(own);
    for tick in 0..120 {
        link.tick(east(3.0).jump(tick > 40));
        assert_eq!(link.deliver(tick), Ok(None), "tick {tick}");
    }
}

#[test]
fn a_sensor_that_one_side_lacks_costs_no_correction() {
    let mut link = Link::new(&Level::floor(), Vector::ZERO);
    link.client.stage.world.insert_collider(ColliderBuilder::ball(9.0).sensor(true), None);
    for tick in 0..30 {
        link.tick(restless(tick));
        assert_eq!((link.deliver(tick), link.client.hero.sensors().len()), (Ok(None), 1));
    }
}

#[test]
fn twins_in_one_place_cost_no_correction() {
    let belts =
        |_, it: &Collider| Response::SOLID.with_surface_velocity(Vector::X * it.user_data as Real);
    for speeds in [[1, 1], [1, 2]] {
        let twin = |level: Level, speed| level.with(Block::floor().cuboid().user_data(speed));
        let level = speeds.into_iter().fold(Level::default(), twin);
        let mut link = Link::new(&level, Vector::ZERO);
        (link.server.hooks, link.client.hooks) = (Box::new(belts), Box::new(belts));
        for tick in 0..100 {
            link.tick(restless(tick));
            assert_eq!(link.deliver(tick), Ok(None));
        }
    }
}

#[test]
fn a_state_that_is_too_old_can_be_taken_for_the_present() {
    let zone = ColliderBuilder::ball(1.0).sensor(true).translation(v(0.0, 0.0, 50.0));
    let pad = ColliderBuilder::cuboid(2.0, 0.1, 2.0).translation(Vector::Y * -0.1);
    let level = Level::default().with_machine(pad, |time| Pose::translation(10.0 * time, 0.0, 0.0));
    let mut link = Link::new(
        &level.with(zone).with(Block::floor().moved(Vector::NEG_Y).cuboid()),
        Vector::Y * 0.01,
    );
    link.client.hero.teleport(&mut link.client.stage.world, v(0.0, -0.99, 50.0)).unwrap();
    let mut told = Told::default();
    (0..40).for_each(|_| told.hear(link.tick(Intent::idle()).events(), &link.client.hero));
    assert!(matches!(link.deliver(10), Err(Error::TickNotKept { .. })) && told.sensors.len() == 1);

    let (state, Game { stage, hero, .. }) = (link.state_of(10), &mut link.client);
    let correction = link.predictor.reset(10, &state, hero, &mut stage.world).unwrap();
    told.hear(correction.events(), hero);
    assert!(correction.is_teleport && told.sensors.is_empty());
    for _ in 0..10 {
        assert_eq!(link.tick(Intent::idle()).events(), []);
        assert_at(link.client.hero.feet(), link.server.hero.feet(), 1e-4);
    }
    assert_eq!(link.deliver(39), Ok(None), "it is from before the reset");
    link.deliver(40).unwrap();
    assert!(link.agree());
}

/// The line has stalled, and the states that it held come all at once, the oldest first.
#[test]
fn a_reset_is_undone_by_a_newer_state_of_the_same_burst() {
    let zone = ColliderBuilder::ball(1.0).sensor(true).translation(v(1.0, 0.0, 0.0));
    let (mut link, mut told) =
        (Link::new(&Level::floor().with(zone), Vector::ZERO), Told::default());
    (0..80).for_each(|_| told.hear(link.tick(east(5.0)).events(), &link.client.hero));
    for tick in 10..70 {
        let correction = link.deliver(tick).or_else(|_| {
            let (state, Game { stage, hero, .. }) = (link.state_of(tick), &mut link.client);
            link.predictor.reset(tick, &state, hero, &mut stage.world).map(Some)
        });
        correction.unwrap().inspect(|it| told.hear(it.events(), &link.client.hero));
    }
    assert!(link.agree() && told.sensors.is_empty());
    link.tick(east(5.0));
    assert_eq!([75, 80].map(|tick| link.deliver(tick)), [Ok(None), Ok(None)]);
}

/// The client has stalled, and takes each of the states that have queued up since.
#[test]
fn a_backlog_of_states_is_not_hidden_nor_undone_by_an_older_one() {
    let mut link = Link::new(&Level::floor(), Vector::ZERO);
    link.tick(Intent::idle());
    let Link { server, client: Game { stage, hero, .. }, predictor, .. } = &mut link;
    let (mut drawn, mut eye) = (SmoothPose::new(hero.pose()), SmoothEye::new(hero));
    let old = hero.state().clone();
    for tick in 1..120 {
        server.tick(east(6.0));
        let state = server.hero.state();
        let refused = predictor.correct(tick, state, hero, &mut stage.world);
        assert!(matches!(refused, Err(Error::TickNotKept { .. })));
        let correction = predictor.reset(tick, state, hero, &mut stage.world).unwrap();
        _ = (drawn.hide(&correction), eye.hide(&correction));
        assert_eq!(predictor.correct(tick - 1, &old, hero, &mut stage.world), Ok(None));
    }
    let most = 2.0 * hero.height();
    assert!(hero.feet().x > 3.0 * most);
    assert_at(drawn.at(0.5).translation, hero.feet(), most);
    assert_at(eye.target(hero, 0.5).feet, hero.feet(), most);
    let before = drawn.at(1.0).translation;
    drawn.push(hero.pose(), 0.0, DT).unwrap();
    assert_at(drawn.at(1.0).translation, before, 0.25 * most);
}

#[test]
fn a_respawn_from_a_long_fall_is_no_hard_landing() {
    let mut link = Link::new(&Level::floor(), Vector::Y * 90.0);
    for tick in 0..112 {
        if tick == 100 {
            link.server.hero.teleport(&mut link.server.stage.world, Vector::Y * 0.01).unwrap();
        }
        link.tick(Intent::idle());
    }
    let correction = link.deliver(100).unwrap().unwrap();
    assert!(
        matches!(correction.events()[0], CharacterEvent::Landed { speed: 0.0, .. }),
        "{correction:?}"
    );
}

#[test]
fn the_last_tick_of_all_is_settled_like_any_other() {
    let Game { mut stage, mut hero, .. } = Game::standing(&Level::floor(), Default::default());
    let (mut predictor, start) = (Predictor::new(16).unwrap(), hero.state().clone());
    predictor.update(u64::MAX, &mut hero, &mut stage.world, east(6.0)).unwrap();
    let mut correct = || predictor.correct(u64::MAX, &start, &mut hero, &mut stage.world);
    assert!(correct().unwrap().is_some());
    assert_eq!(correct(), Ok(None));
}

#[test]
fn a_portal_is_replayed() {
    let level = ship(|time| Pose::translation(12.0 * time, 0.0, 0.0));
    let (mut link, exit) = (Link::new(&level, Vector::Y * 0.01), v(5.0, 0.2, 5.0));
    for tick in 0..12 {
        for game in [&mut link.server, &mut link.client].into_iter().filter(|_| tick == 6) {
            game.stage.step();
            game.hero.teleport(&mut game.stage.world, exit).unwrap();
        }
        match tick {
            6 => {
                let (Game { stage, hero, .. }, client) = (&mut link.server, &mut link.client);
                hero.update(&mut stage.world, east(1.0)).unwrap();
                link.sent.push(encoded(hero.state(), &link.ids[0]));
                link.predictor
                    .update(6, &mut client.hero, &mut client.stage.world, east(1.0))
                    .unwrap();
            }
            _ => _ = link.tick_apart(east(1.0), east(if tick == 2 { 9.0 } else { 1.0 })),
        }
    }
    let (state, Game { stage, hero, .. }) = (link.state_of(2), &mut link.client);
    let replay = |tick, hero: &mut Character, then: surefoot::WorldRef<'_>, intent| {
        if tick == 6 {
            hero.predict_teleport(then, exit)?;
        }
        hero.predict(then, intent).map(drop)
    };
    link.predictor.correct_by(2, &state, hero, &mut stage.world, replay).unwrap().unwrap();
    assert!(link.agree());
}
