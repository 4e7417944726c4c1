//! Bytes that are cut short, damaged or made up, and intents that ask for too much.

use super::*;
use arena::fuzz::Target;
use fastrand::Rng;
use surefoot::net::IntentLimits;

/// States from a walk that meets everything in the target's world.
pub fn sound_states() -> Vec<CharacterState> {
    let mut target = Target::default();
    let state = |tick: u64| {
        let way = -target.hero().feet().with_y(0.0) * 0.8 + toward(tick as Real * 0.9) * 5.0;
        let intent = Intent::velocity(way).jump(tick % 45 > 30).dash(tick.is_multiple_of(170));
        target.play(intent).clone()
    };
    (0..1200).map(state).collect()
}

pub fn damaged(random: &mut Rng, sound: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    match random.u8(..8) {
        0 => bytes = std::iter::repeat_with(|| random.u8(..)).take(200).collect(),
        1 => bytes[random.usize(..sound.len())] = random.u8(..),
        _ => (0..random.u8(1..4))
            .for_each(|_| bytes[random.usize(..sound.len())] ^= 1 << random.u8(..8)),
    }
    // Or a damaged length would mostly only run out of bytes.
    bytes.extend(std::iter::repeat_with(|| random.u8(..) & random.u8(..)).take(20));
    bytes
}

#[test]
fn any_bytes_give_an_error_or_a_state_that_can_be_played() {
    let (ids, random) = (Target::default().ids, &mut Rng::with_seed(1));
    let mut opened = 0;
    for packet in sound_states().iter().map(|state| encoded(state, &ids)) {
        for length in 0..packet.len() {
            assert_eq!(CharacterState::decode(&ids, &mut &packet[..length]), Err(Error::CutShort));
        }
        opened +=
            (0..10).filter(|_| Target::default().try_state(&damaged(random, &packet))).count();
    }
    assert!((2000..10_000).contains(&opened), "{opened}");
}

#[test]
fn any_bytes_give_an_error_or_an_intent_that_can_be_played() {
    let (target, random) = (Target::default(), &mut Rng::with_seed(2));
    let mut opened = 0;
    for intent in [restless(99), east(3.0), super::compact::elaborate(target.hero().collider())] {
        let mut packet = Vec::new();
        intent.encode(&target.ids, &mut packet).unwrap();
        for length in 0..packet.len() {
            assert_eq!(Intent::decode(&target.ids, &mut &packet[..length]), Err(Error::CutShort));
        }
        opened +=
            (0..2000).filter(|_| Target::default().try_intent(&damaged(random, &packet))).count();
    }
    assert!((2000..5900).contains(&opened), "{opened}");
}

#[cfg(feature = "serde-serialize")]
#[test]
fn any_bytes_through_serde_give_an_error_or_a_value_that_can_be_played() {
    let (random, mut opened) = (&mut Rng::with_seed(3), [0; 3]);
    let intent =
        postcard::to_allocvec(&super::compact::elaborate(ColliderHandle::invalid())).unwrap();
    let config =
        postcard::to_allocvec(&(CharacterConfig::default(), surefoot::moves::Moves::all()))
            .unwrap();
    for state in sound_states() {
        if let Ok(state) =
            postcard::from_bytes(&damaged(random, &postcard::to_allocvec(&state).unwrap()))
        {
            Target::default().use_state(&state);
            opened[0] += 1;
        }
        if let Ok(intent) = postcard::from_bytes(&damaged(random, &intent)) {
            Target::default().use_intent(intent);
            opened[1] += 1;
        }
        if let Ok((config, moves)) = postcard::from_bytes(&damaged(random, &config)) {
            Target::default().use_config(config, moves);
            opened[2] += 1;
        }
    }
    assert!(opened.iter().all(|it| (200..1100).contains(it)), "{opened:?}");
}

#[test]
fn long_runs_of_any_byte_are_read_only_so_far() {
    let ids = Target::default().ids;
    for (first, filler) in
        [2, 10, 0xFA].into_iter().flat_map(|it| (0..=255).map(move |byte| (it, byte)))
    {
        let mut packet = vec![filler; 1 << 16];
        packet[0] = first;
        let mut rest = packet.as_slice();
        let memory = allocation_counter::measure(|| _ = CharacterState::decode(&ids, &mut rest));
        assert!(memory.bytes_max < 1000 && packet.len() - rest.len() < 1000, "{first} {filler}");
    }
}

#[test]
fn an_intent_that_is_not_finite_is_not_sent() {
    let mut packet = vec![1];
    for intent in
        [east(Real::NAN), Intent::idle().face(Real::INFINITY), Intent::idle().jump_at(-1.0)]
    {
        assert!(matches!(
            intent.encode(&IdMap::new(), &mut packet),
            Err(Error::InvalidInput { .. })
        ));
        assert!(intent.capped(&IntentLimits::default()).is_err());
    }
    assert_eq!(packet, [1]);
}

#[test]
fn a_cap_cuts_each_thing_that_an_intent_can_ask_for() {
    let (rope, walk) = (ColliderHandle::from_raw_parts(1, 0), restless(60).face(2.0).dash(true));
    let asking = |size: Real| {
        let intent = Intent::velocity(Vector::X * 2.0 * size).speed_factor(size).free(0.5);
        intent.drive(Vector::Y * 4.0 * size).root_motion(Vector::Z * size).jump_at(8.0 * size)
    };
    let overriding = |it: Intent| {
        it.gravity(false).max_fall_speed(0.0).leave_ground(true).hold(rope).keep_ride_velocity(true)
    };
    let strict = IntentLimits::default();
    assert_eq!(walk.capped(&strict), Ok(walk));
    assert_eq!(overriding(asking(64.0)).capped(&strict), Ok(Intent::idle()));
    assert_eq!(overriding(walk.climb(9.0)).capped(&strict), Ok(walk.climb(1.0)));

    let lax = strict.with_speed(4.0).with_speed_factor(2.0).with_free(true).with_root_motion(2.0);
    let lax = lax.with_driven_speed(Some(8.0)).with_jump_speed(Some(16.0));
    assert_eq!(overriding(asking(64.0)).capped(&lax), Ok(asking(2.0)));
    assert_eq!(
        overriding(asking(1.5)).capped(&lax.with_overrides(true)),
        Ok(overriding(asking(1.5)))
    );
    for degrees in 0..360u16 {
        let honest = Intent::velocity(toward(degrees.into()) * 4.0);
        assert_eq!(honest.capped(&lax), Ok(honest));
    }
    let error = walk.capped(&strict.with_root_motion(Real::NAN)).unwrap_err();
    assert!(matches!(error, Error::InvalidConfig { field: "root_motion", .. }));
}

#[test]
fn rounding_takes_no_honest_intent_past_its_cap() {
    for (most, degrees) in (1..400u16).map(|it| (Real::from(it) / 90.0, Real::from(it))) {
        let limits = IntentLimits::default().with_speed(most).with_speed_factor(most);
        let honest = Intent::velocity(toward(degrees) * most).speed_factor(most).rounded();
        assert_eq!(honest.capped(&limits), Ok(honest));
        assert_eq!(honest.rounded(), honest);
    }
}

#[test]
fn a_server_can_read_what_an_intent_asks_for() {
    let read = |it: Intent| {
        let buttons = [it.holds_jump(), it.holds_crouch(), it.holds_dash()];
        (it.stick(), it.camera_yaw(), it.facing(), it.asked_speed_factor(), buttons)
    };
    let sprint = Intent::camera_relative([0.5, 1.0], 2.0).face(1.0).speed_factor(1.5).jump(true);
    assert_eq!(read(sprint), (Some([0.5, 1.0]), Some(2.0), Some(1.0), 1.5, [true, false, false]));
    assert_eq!(read(east(3.0).dash(true)), (None, None, None, 1.0, [false, false, true]));
}
