//! A character that crosses from one world to another.

use crate::harness::*;
use surefoot::moves::Moves;
use surefoot::net::IdMap;
use surefoot::{CharacterState, Error};

/// Stairs, a sensor and a deck that moves, with the level's origin at `origin`.
fn shard(origin: Vector, is_built_backward: bool) -> (Stage, IdMap) {
    let blocks = Block::stairs(5, 0.2, 0.3, 4.0).chain([Block::floor()]);
    let mut level = Level::of(Build::Cuboids, blocks.map(|block| block.moved(origin.to_array())))
        .with(ColliderBuilder::ball(1.0).sensor(true).translation(origin + v(1.0, 1.0, 0.0)))
        .with_machine(ColliderBuilder::cuboid(9.0, 0.1, 9.0), move |time| {
            Pose::from_translation(origin + v(14.0, 1.0, time))
        });
    let mut numbers: Vec<u64> = (0..level.pieces.len() as u64).collect();
    if is_built_backward {
        level.pieces.reverse();
        numbers.reverse();
    }
    let (stage, mut ids) = (Stage::new(&level, DT), IdMap::new());
    numbers.iter().zip(&stage.colliders).for_each(|(id, it)| ids.insert(*id, *it).unwrap());
    (stage, ids)
}

fn intent(tick: usize) -> Intent {
    east(3.0).jump((70..90).contains(&tick) || tick > 170).dash(tick == 95)
}

/// Its feet and its number of events in each tick. It goes to the other shard after every tick, or never.
fn play(other_origin: Option<Vector>) -> Vec<(Vector, usize)> {
    let origins = [Vector::ZERO, other_origin.unwrap_or_default()];
    let mut shards = [shard(origins[0], false), shard(origins[1], true)];
    let arrive = |world: &mut PhysicsWorld, feet: Vector| {
        let mut hero = Character::spawn(world, CharacterConfig::default(), feet).unwrap();
        hero.set_moves(Moves::all()).map(|()| hero).unwrap()
    };
    let (mut hero, mut here) = (arrive(&mut shards[0].0.world, v(-1.0, 0.01, 0.0)), 0);
    let mut path = Vec::new();
    for tick in 0..220 {
        shards.iter_mut().for_each(|(stage, _)| stage.step());
        let report = hero.update(&mut shards[here].0.world, intent(tick)).unwrap();
        path.push((hero.feet() - origins[here], report.events().len()));
        if other_origin.is_some() {
            let (there, mut packet) = (1 - here, Vec::new());
            hero.state().encode(&shards[here].1, &mut packet).unwrap();
            hero.despawn(&mut shards[here].0.world).unwrap();
            let state = CharacterState::decode(&shards[there].1, &mut &packet[..]).unwrap();
            let state = state.shifted(origins[there] - origins[here]).unwrap();
            (hero, here) = (arrive(&mut shards[there].0.world, state.feet()), there);
            hero.restore(&mut shards[here].0.world, &state).unwrap();
            let ground = hero.support().ground().map_or(hero.feet(), |ground| ground.point);
            assert_at(ground, hero.feet(), 0.6);
        }
    }
    assert!(hero.ride_velocity().z > 0.9, "it has reached the deck");
    path
}

#[test]
fn a_crossing_at_any_tick_changes_nothing() {
    let stayed = play(None);
    assert_eq!(play(Some(Vector::ZERO)), stayed);
    for (crossed, stayed) in play(Some(v(-64.0, 8.0, 32.0))).into_iter().zip(stayed) {
        assert_at(crossed.0, stayed.0, 2e-3);
        assert_eq!(crossed.1, stayed.1);
    }
}

#[test]
fn a_turn_of_up_that_is_under_way_is_shifted_too() {
    let feet_after = |offset: Vector| {
        let mut game = Game::new(&Level::default(), CharacterConfig::default(), Vector::ZERO);
        game.hero.set_up(Vector::X).unwrap();
        game.hero
            .restore(&mut game.stage.world, &game.hero.state().shifted(offset).unwrap())
            .unwrap();
        game.stage.world.insert_collider(
            ColliderBuilder::cuboid(9.0, 9.0, 0.1).translation(offset - Vector::Z * 5.0),
            None,
        );
        game.play(Intent::idle(), 1)[0] - offset
    };
    assert_at(feet_after(Vector::Z * 10.0), feet_after(Vector::ZERO), 1e-5);
}

#[test]
fn a_shift_past_all_bounds_is_refused() {
    let state = Game::standing(&Level::floor(), CharacterConfig::default()).hero.state().clone();
    for offset in [Real::NAN, Real::INFINITY, Real::MAX] {
        let error = state.shifted(Vector::X * offset).unwrap_err();
        assert!(matches!(error, Error::InvalidInput { argument: "offset", .. }), "{error}");
    }
}
