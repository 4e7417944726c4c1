//! States, intents and a world that were stored with format 2.

use crate::harness::*;
use surefoot::CharacterState;
use surefoot::moves::{Move, Moves};

/// Each line is a kind, bytes in hex, and the same value as serde stores it. Between them they have every field.
const COMPACT: &str = include_str!("format_2/compact.txt");

#[test]
fn the_compact_form_is_read_and_written_as_it_was_released() {
    let mut kinds = Vec::new();
    for line in COMPACT.lines() {
        let [kind, hex, json] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap();
        let bytes: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
        let (ids, mut written) = (&arena::handles::Handles, Vec::new());
        if kind == "state" {
            let state: CharacterState = serde_json::from_str(json).unwrap();
            state.encode(ids, &mut written).unwrap();
            assert_eq!(CharacterState::decode(ids, &mut &bytes[..]), Ok(state));
        } else {
            let intent: Intent = serde_json::from_str(json).unwrap();
            intent.encode(ids, &mut written).unwrap();
            assert_eq!(Intent::decode(ids, &mut &bytes[..]), Ok(intent));
        }
        assert_eq!(written, bytes, "{json}");
        kinds.push(kind);
    }
    assert!(kinds.contains(&"state") && kinds.contains(&"intent"));
}

fn states_in_json() -> impl Iterator<Item = &'static str> {
    COMPACT
        .lines()
        .filter_map(|line| line.strip_prefix("state ")?.split_once(' ').map(|(_, json)| json))
}

/// The same states, in a form with no field names.
#[test]
fn each_state_opens_whole_and_plays_on() {
    let states: Vec<CharacterState> =
        postcard::from_bytes(include_bytes!("format_2/states.postcard")).unwrap();
    assert_eq!(states.len(), states_in_json().count());
    for (state, json) in states.iter().zip(states_in_json()) {
        assert_eq!(serde_json::to_string(state).unwrap(), json);
        let mut game = Game::new(&Level::default(), CharacterConfig::default(), Vector::ZERO)
            .with_moves(Moves::all());
        game.hero.restore(&mut game.stage.world, state).unwrap();
        game.play(Intent::idle(), 180);
        assert!(
            (state.feet() - game.hero.feet()).dot(game.hero.up()) > 10.0,
            "it falls in an empty world"
        );
    }
}

/// One character hangs from a 3 m wall on a ship at 6 m/s, one is in the middle of a dash along X from the
/// origin, and one shoves another along X. All have every move on, and shoving.
#[test]
fn a_world_plays_on() {
    type Saved = (PhysicsWorld, RigidBodyHandle, Vec<(RigidBodyHandle, CharacterState)>);
    let (mut world, ship, saved): Saved =
        postcard::from_bytes(include_bytes!("format_2/world.postcard")).unwrap();
    let load = |(body, state): &(RigidBodyHandle, CharacterState)| {
        let config = CharacterConfig::default().with_shoving(true);
        let mut member = Character::from_body(&mut world, config, *body).unwrap();
        member.set_moves(Moves::all()).unwrap();
        member.restore(&mut world, state).unwrap();
        member
    };
    let mut cast: Vec<Character> = saved.iter().map(load).collect();
    assert!(cast[0].is_doing(Move::Hang) && cast[1].is_doing(Move::Dash));
    for tick in 0..120 {
        world.step();
        let intents = [Intent::idle().jump(tick == 30), Intent::idle(), east(2.0), Intent::idle()];
        for (member, intent) in cast.iter_mut().zip(intents) {
            member.update(&mut world, intent).unwrap();
        }
    }
    let aboard = cast[0].feet() - world.bodies[ship].translation();
    assert!(cast[0].is_grounded() && (1.0..2.0).contains(&aboard.x), "it has climbed up: {aboard}");
    assert_near(aboard.y, 3.01, 1e-3);
    assert_at(cast[1].feet(), v(Moves::all().dash.unwrap().distance, 0.01, 0.0), 0.01);
    assert_near(cast[3].feet().x - saved[3].1.feet().x, 0.44 * 2.0 * 2.0, 0.05);
}
