//! Replays that do not step the world, and states that cross to other handles.

use super::*;
use std::f32::consts::PI;
use surefoot::net::History;

/// Plays `ticks` ticks, and after each replays the last ten.
fn replay_each_tick(mut game: Game, intent: impl Fn(u64) -> Intent, ticks: u64) -> Game {
    let (mut history, mut states) = (History::new(10).unwrap(), vec![game.hero.state().clone()]);
    for tick in 0..ticks {
        game.stage.step();
        let world = &mut game.stage.world;
        history.record(tick, &game.hero, &*world).unwrap();
        game.hero.update(world, intent(tick)).unwrap();
        states.push(game.hero.state().clone());

        let (first, before) = (tick.saturating_sub(9), dump(world));
        game.hero.set_state(&states[first as usize]).unwrap();
        for tick in first..=tick {
            game.hero.predict(history.at(tick, &*world).unwrap(), intent(tick)).unwrap();
            assert_eq!(
                format!("{:?}", game.hero.state()),
                format!("{:?}", states[tick as usize + 1])
            );
        }
        assert!(before == dump(world));
    }
    game
}

#[test]
fn replay_on_platform() {
    let straight = ship(|time| Pose::translation(12.0 * time, 0.0, 0.0));
    let curved = ship(|time| Pose::new(v(12.0 * time, time.sin(), 0.0), Vector::Y * 0.4 * time));
    for level in [straight, curved] {
        let game = replay_each_tick(Game::standing(&level, Default::default()), restless, 240);
        assert!(game.hero.feet().distance(game.stage.body(0).translation()) < 6.0, "it is aboard");
    }
}

#[test]
fn replay_on_raft() {
    let afloat = || {
        let raft = RigidBodyBuilder::dynamic().translation(Vector::Y * -0.1).gravity_scale(0.0);
        let level = Level::default()
            .with_body(raft.lock_rotations(), ColliderBuilder::cuboid(3.0, 0.1, 3.0).mass(200.0));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
        let (raft, world) = (game.stage.body_handle(0), &mut game.stage.world);
        let post = world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * -0.1));
        let spring = PrismaticJointBuilder::new(Vector::Y)
            .motor_model(MotorModel::ForceBased)
            .motor_position(0.0, 80.0 * 9.81 / 0.2, 1500.0);
        world.insert_impulse_joint(post, raft, spring);
        game
    };
    let (replayed, mut plain) = (replay_each_tick(afloat(), |_| Intent::idle(), 300), afloat());
    plain.play(Intent::idle(), 300);
    assert!(dump(&replayed.stage.world) == dump(&plain.stage.world));
    assert_near(replayed.stage.body(0).translation().y, -0.1 - 0.2, 0.01);
}

#[test]
fn other_handles() {
    let level = [0.0, 1.5].into_iter().fold(Level::default(), |level, x| {
        let pad = ColliderBuilder::cuboid(0.7, 0.1, 0.7);
        level.with_machine(pad, move |time| Pose::translation(x, -0.1, time))
    });
    let mut link = Link::new(&level, Vector::ZERO);
    assert_ne!(link.ids[0], link.ids[1]);
    (0..10).for_each(|_| _ = link.tick(Intent::idle()));
    let state = link.state_of(9);
    link.client.hero.restore(&mut link.client.stage.world, &state).unwrap();
    (0..10).for_each(|_| _ = link.tick(Intent::idle()));
    assert_eq!(link.client.hero.feet(), link.server.hero.feet());
    assert_near(link.client.hero.feet().x, 0.0, 1e-6);

    let (mut few, mut packet) = (link.ids[1].clone(), link.sent[9].as_slice());
    few.remove(0);
    let error = CharacterState::decode(&few, &mut packet).unwrap_err();
    assert!(matches!(error, Error::UnknownId { id: 0, .. }), "{error}");
    assert_eq!(packet, link.sent[9], "a refusal takes no bytes");

    let mut out = vec![7];
    let error = link.client.hero.state().encode(&few, &mut out).unwrap_err();
    let ground = link.client.hero.support().ground().unwrap().collider;
    assert!(matches!(error, Error::NoId { collider, .. } if collider == ground), "{error}");
    assert_eq!(out, [7]);
}

#[test]
fn rounded_state() {
    let (stage, ids) = built(&Level::floor(), 0);
    let mut game = Game::on(stage, CharacterConfig::default(), Vector::ZERO);
    game.play(Intent::idle(), 2);
    for yaw in [PI, -PI, PI.next_down(), PI.next_up(), 3217.0 / 1024.0, -0.0, 1e-40, 1e9] {
        game.hero.set_yaw(yaw).unwrap();
        let state = game.hero.state();
        assert_eq!(format!("{:?}", decoded(&encoded(state, &ids), &ids)), format!("{state:?}"));
    }
}

#[cfg(feature = "serde-serialize")]
#[test]
fn a_stored_yaw_that_was_rounded_past_a_half_turn_opens() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    game.hero.set_yaw(PI).unwrap();
    let mut json = serde_json::to_value(game.hero.state()).unwrap();
    json["format_1"]["yaw"] = (3217.0 / 1024.0).into();
    assert_eq!(&serde_json::from_value::<CharacterState>(json.clone()).unwrap(), game.hero.state());
    json["format_1"]["yaw"] = 3.2.into();
    assert!(
        serde_json::from_value::<CharacterState>(json).unwrap_err().to_string().contains("yaw")
    );
}
