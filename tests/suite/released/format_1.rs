//! A state and a world that were stored with format 1.

use crate::harness::*;
use surefoot::CharacterState;

/// The state stood on a turning deck, crouched, in a sensor and against a wall.
#[test]
fn format_1_opens_whole() {
    let json = include_str!("format_1/state.json");
    let state: CharacterState = serde_json::from_str(json).unwrap();
    assert_eq!(postcard::from_bytes(include_bytes!("format_1/state.postcard")), Ok(state.clone()));
    let value = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
    assert_eq!(value(&serde_json::to_string(&state).unwrap()), value(json));

    let mut game = crate::limits::entangled();
    game.hero.restore(&mut game.stage.world, &state).unwrap();
    assert_eq!(game.hero.sensors(), [game.stage.colliders[1]]);
    assert!(game.hero.is_grounded() && game.hero.is_crouched());
    assert_eq!(game.events(east(2.0).crouch(true), 1), []);
    assert_near(game.hero.feet().x, 0.64, 1e-3);
}

/// The world's bodies have dominance 127. One character rides a deck at 6 m/s, one is in the
/// middle of a jump on it, and one sleeps on the floor with a crate on its head.
#[test]
fn a_world_saved_with_format_1_plays_on() {
    type Saved = (PhysicsWorld, [RigidBodyHandle; 2], Vec<(RigidBodyHandle, CharacterState)>);
    let (mut world, [deck, hat], saved): Saved =
        postcard::from_bytes(include_bytes!("format_1/world.postcard")).unwrap();
    let load = |(body, state): &(RigidBodyHandle, CharacterState)| {
        assert_eq!(world.bodies[*body].dominance_group(), 127);
        let mut member = Character::from_body(&mut world, Default::default(), *body).unwrap();
        member.restore(&mut world, state).unwrap();
        member
    };
    let mut cast: Vec<Character> = saved.iter().map(load).collect();
    let mut highest: Real = 0.0;
    for _ in 0..120 {
        world.step();
        for member in &mut cast {
            member.update(&mut world, Intent::idle().jump(!member.is_grounded())).unwrap();
        }
        highest = highest.max(cast[1].feet().y);
    }
    let x = world.bodies[deck].translation().x;
    assert_near(highest, 1.01 + 1.2, 1e-3);
    assert_at(cast[0].feet(), v(x, 1.01, 9.0), 1e-3);
    assert_at(cast[1].feet(), v(x, 1.01, 11.0), 1e-3);
    assert_at(cast[2].feet(), v(0.0, 0.01, 0.0), 1e-5);
    assert_near(world.bodies[hat].translation().y, 2.31, 0.01);

    // They still know each other for characters: a head is no floor.
    let over = cast[0].feet() + v(0.2, 1.85, 0.0);
    cast[2].teleport(&mut world, over).unwrap();
    for _ in 0..5 {
        let report = cast[2].update(&mut world, Intent::idle()).unwrap();
        assert!(!report.movement.is_grounded());
    }
}
