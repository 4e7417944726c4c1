//! A tick gives the same bits when it is predicted later, and on a machine that built its world otherwise.

use super::play::{Entry, Play, View, respond};
use super::scene::{Aboard, Scene, direction};
use crate::harness::*;
use std::collections::HashSet;
use surefoot::moves::Move;
use surefoot::net::{History, IdMap};
use surefoot::{CharacterState, UpdateOptions};

const TICKS: usize = 120;

/// On a ship that is at rest for every third seed, with every move on for every second.
fn voyage(seed: u64, aboard: Aboard) -> (Scene, View) {
    let scene = Scene::random(seed, aboard, TICKS);
    let velocity = direction(&mut fastrand::Rng::with_seed(seed)) * (seed % 3) as Real * 6.0;
    let view = View { velocity, may_sleep: true, ..View::plain(Entry::Character) };
    (if seed.is_multiple_of(2) { scene.with_moves(seed) } else { scene }, view)
}

/// Debug tells any two floats apart, the two zeros too.
fn bits(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

#[test]
fn every_tick_is_predicted_bit_for_bit_after_the_world_has_gone_on() {
    let (options, mut seen) = (UpdateOptions::default().with_hooks(&respond), HashSet::new());
    for aboard in [Aboard::Nothing, Aboard::Machines, Aboard::Props, Aboard::Characters] {
        for seed in super::seeds(60) {
            let (scene, view) = voyage(seed, aboard);
            let (mut play, mut history) = (Play::new(&scene, view), History::new(TICKS).unwrap());
            let (watched, mut ticks) = (seed as usize % scene.cast.len(), Vec::new());
            for tick in 0..TICKS as u64 {
                let mut before = None;
                play.watched_tick(&mut |number, member, world, intent| {
                    if number == watched {
                        history.record(tick, member, world).unwrap();
                        let report = member.clone().predict_with(world, intent, options).unwrap();
                        let wall = member.probe_with(world, options).unwrap().wall_beside(1.0);
                        before = Some((member.clone(), intent, report, wall));
                    }
                });
                ticks.push((tick, before.unwrap(), play.cast[watched].state().clone()));
            }
            for (tick, (mut ghost, intent, report, wall), state) in ticks {
                let then = history.at(tick, &play.world).unwrap();
                let what = format!("{aboard:?}, seed {seed}, tick {tick}");
                assert_eq!(
                    ghost.probe_with(then, options).unwrap().wall_beside(1.0),
                    wall,
                    "{what}"
                );
                let predicted = ghost.predict_with(then, intent, options).unwrap();
                assert_eq!(bits((ghost.state(), predicted)), bits((state, report)), "{what}");
                seen.extend(MOVES.into_iter().filter(|it| ghost.is_doing(*it)));
            }
        }
    }
    assert_eq!(seen, HashSet::from(MOVES), "every move was made");
}

const MOVES: [Move; 11] = {
    use Move::*;
    [
        AirJump, Dash, WallSlide, WallJump, CrouchJump, Mantle, Hang, Ladder, Swim, LedgeGuard,
        FlatFoot,
    ]
};

fn sent(state: &CharacterState, from: &IdMap, to: &IdMap) -> CharacterState {
    let mut packet = Vec::new();
    state.encode(from, &mut packet).unwrap();
    let mut bytes = packet.as_slice();
    let state = CharacterState::decode(to, &mut bytes).unwrap();
    assert!(bytes.is_empty());
    state
}

#[test]
fn a_world_built_in_another_order_gives_the_same_bits() {
    for aboard in [Aboard::Nothing, Aboard::Machines] {
        for seed in super::seeds(300) {
            let (scene, view) = voyage(seed, aboard);
            let view = View { ship_density: 0.0, ..view };
            let [mut server, mut client] =
                [false, true].map(|it| Play::new(&scene, View { inserts_backward: it, ..view }));
            for tick in 0..TICKS {
                _ = (server.tick(), client.tick());
                let state = sent(server.cast[0].state(), &server.ids, &client.ids);
                assert!(
                    state == *client.cast[0].state(),
                    "{aboard:?}, seed {seed}, tick {tick}\n{state:?}\n{:?}",
                    client.cast[0].state()
                );
            }
        }
    }
}

#[test]
fn every_state_survives_the_compact_form_bit_for_bit() {
    for aboard in [Aboard::Machines, Aboard::Props, Aboard::Characters] {
        for seed in super::seeds(60) {
            let (mut scene, view) = voyage(seed, aboard);
            scene.cast.iter_mut().for_each(|it| it.config.shoving = seed % 4 < 2);
            let rotation = Rotation::from_scaled_axis(v(0.3, 1.0, -2.0) * (seed % 5) as Real);
            let mut play = Play::new(&scene, View { pose: Pose::from_rotation(rotation), ..view });
            for _ in 0..TICKS {
                play.tick();
                for state in play.cast.iter().map(Character::state) {
                    assert_eq!(bits(sent(state, &play.ids, &play.ids)), bits(state));
                }
            }
        }
    }
}
