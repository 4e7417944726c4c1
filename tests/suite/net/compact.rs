//! The compact forms: their sizes, and that they stay as they are.

use super::*;
use arena::levels::between;
use std::f32::consts::PI;

fn bytes_of(intent: Intent) -> usize {
    let (mut packet, ids) = (Vec::new(), IdMap::new());
    intent.encode(&ids, &mut packet).unwrap();
    let decoded = Intent::decode(&ids, &mut packet.as_slice()).unwrap();
    assert_eq!(format!("{decoded:?}"), format!("{intent:?}"));
    packet.len()
}

#[test]
fn an_ordinary_intent_takes_12_bytes_at_most() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let [x, y] =
            [(); 2].map(|()| between(random, -1.0, 1.0) * Real::powi(0.1, random.i32(0..2)));
        let (yaw, buttons) = (between(random, -200.0, 200.0), random.u8(..));
        let pressed = |it: Intent| {
            let held = |bit: u8| buttons >> bit & 1 == 1;
            it.jump(held(0)).crouch(held(1)).dash(held(2)).drop_through(held(3))
        };
        let [pad, keys] =
            [[x, y], [x.signum(), 0.0]].map(|it| pressed(Intent::camera_relative(it, yaw)));
        assert!(bytes_of(pad.face(yaw)) <= 12, "{pad:?}");
        assert!(bytes_of(pressed(Intent::velocity(v(x, 0.0, y) * 5.0))) <= 12);
        assert!(bytes_of(pressed(Intent::velocity(v(x + 2.0, yaw, y - 2.0)))) <= 12);
        let square = toward(90.0) * (0.6 + 0.4 * x);
        assert!(bytes_of(Intent::camera_relative([square.x, square.z], yaw)) <= 12);
        assert!(bytes_of(keys.face(yaw)) <= 7);
        assert!(bytes_of(keys.face(yaw).speed_factor(1.6)) <= 10);
        assert!(bytes_of(pad.face(yaw).rounded()) <= 9);
        assert!(bytes_of(pad.face(yaw).speed_factor(1.6).rounded()) <= 12);
        assert_eq!(pad.rounded().rounded(), pad.rounded());
    }
}

#[test]
fn a_rounded_intent_goes_nearly_the_same_way() {
    for yaw in [0.12345, 0.0002 - PI, PI.next_up(), 100.0] {
        let intent = Intent::camera_relative([0.31415, -0.5678], yaw).speed_factor(1.2345);
        let [exact, rounded] = [intent, intent.rounded()].map(|intent| {
            Game::standing(&Level::floor(), CharacterConfig::default()).play(intent, 60)[59]
        });
        assert!(exact != rounded && exact.distance(rounded) < 0.01);
    }
}

#[test]
fn any_float_survives_in_an_intent() {
    let random = &mut fastrand::Rng::with_seed(2);
    let edges =
        [0.0, -0.0, 1.0, 256.0, 250.0, 0.001, 1e-45, Real::MIN_POSITIVE, Real::powi(0.5, 20)];
    let edges = edges.into_iter().flat_map(|it| [it.next_down(), it, it.next_up(), -it]);
    let any = std::iter::repeat_with(|| Real::from_bits(random.u32(..)));
    for value in edges.chain(any.filter(|it| it.is_finite()).take(100_000)) {
        bytes_of(Intent::idle().face(value).climb(value));
    }
}

/// It has every field set.
pub fn elaborate(collider: ColliderHandle) -> Intent {
    let intent = Intent::camera_relative([0.25, -1.0], 2.71).face(-0.1).jump(true).dash(true);
    let intent = intent.speed_factor(1.5).climb(-0.3).free(0.7).drive([1e-9, 300.5, -4.0]);
    let intent = intent.root_motion([0.0, 0.01, 0.0]).gravity(false).max_fall_speed(3.0);
    intent.jump_at(6.123_456).leave_ground(true).hold(collider).keep_ride_velocity(true)
}

#[test]
fn several_values_share_a_packet() {
    let mut link =
        Link::new(&Level::floor().with(Block::wall(1.0).moved(Vector::X).cuboid()), Vector::ZERO);
    (0..30).for_each(|_| _ = link.tick(east(5.0)));
    let [on_server, on_client] =
        [0, 1].map(|side| surefoot::net::Ids::collider_of(&link.ids[side], 1).unwrap());
    let mut packet = vec![42];
    elaborate(on_server).encode(&link.ids[0], &mut packet).unwrap();
    link.server.hero.state().encode(&link.ids[0], &mut packet).unwrap();
    packet.push(43);
    let mut bytes = &packet[1..];
    assert_eq!(Intent::decode(&link.ids[1], &mut bytes), Ok(elaborate(on_client)));
    assert_eq!(
        &CharacterState::decode(&link.ids[1], &mut bytes).unwrap(),
        link.client.hero.state()
    );
    assert_eq!((packet[0], bytes), (42, &[43][..]));
}

#[test]
fn a_state_can_leave_out_what_has_no_id() {
    let level = Level::floor().with(ColliderBuilder::ball(3.0).sensor(true));
    let (stage, mut ids) = built(&level, 0);
    let mut game = Game::on(stage, CharacterConfig::default(), Vector::ZERO);
    game.play(Intent::idle(), 2);
    let trigger = ids.remove(1).unwrap();
    assert!(game.hero.state().encode(&ids, &mut Vec::new()).is_err());
    let state = decoded(&encoded(&game.hero.state().keeping(|it| it != trigger), &ids), &ids);
    game.hero.set_state(&state).unwrap();
    assert!(game.hero.is_grounded() && game.hero.sensors().is_empty());
}

#[test]
fn an_id_names_one_collider() {
    let (stage, mut ids) = built(&Level::floor().with(Block::wall(1.0).cuboid()), 0);
    let before = ids.clone();
    assert!(
        ids.insert(0, stage.colliders[1]).is_err() && ids.insert(5, stage.colliders[1]).is_err()
    );
    assert!(ids.insert(1, stage.colliders[1]).is_ok() && ids == before);
    ids.remove(1);
    ids.insert(u64::MAX, stage.colliders[1]).unwrap();
    let (intent, mut packet) = (Intent::idle().hold(stage.colliders[1]), Vec::new());
    intent.encode(&ids, &mut packet).unwrap();
    assert_eq!(Intent::decode(&ids, &mut packet.as_slice()), Ok(intent));
}
