//! Give the whole world one steady velocity, and the play is the same.

use super::play::{Entry, Happening, Play, Tally, View, differences};
use super::scene::{Aboard, Scene, between, direction};
use super::seeds;
use crate::harness::*;
use std::collections::HashMap;
use surefoot::moves::Move;

const TICKS: usize = 100;

/// The control is a still ship at the place where the moving one ends, and so is rounded as coarsely.
fn assert_holds(entry: Entry, aboard: Aboard) {
    assert_holds_for(entry, aboard, false);
}

fn assert_holds_for(entry: Entry, aboard: Aboard, has_moves: bool) {
    let mut tally = Tally::default();
    for seed in seeds(400) {
        let (scene, random) =
            (Scene::random(seed, aboard, TICKS), &mut fastrand::Rng::with_seed(!seed));
        let scene = if has_moves { scene.with_moves(seed) } else { scene };
        let velocity = direction(random) * between(random, 0.0, 60.0).min(40.0);
        let plain = View::plain(entry);
        let elsewhere = plain.placed_at(velocity * scene.dt * TICKS as Real);
        let found = differences(&scene, plain, &[elsewhere, View { velocity, ..plain }]);
        tally.add(seed, &found[0], &found[1]);
    }
    tally
        .assert_like_control(&format!("relativity, {entry:?} with {aboard:?}, moves: {has_moves}"));
}

#[test]
fn alone() {
    assert_holds(Entry::Character, Aboard::Nothing);
}

#[test]
fn among_machines() {
    assert_holds(Entry::Character, Aboard::Machines);
}

#[test]
fn among_props() {
    assert_holds(Entry::Character, Aboard::Props);
}

#[test]
fn among_characters() {
    assert_holds(Entry::Character, Aboard::Characters);
}

#[test]
fn in_a_batch() {
    assert_holds(Entry::Batch, Aboard::Characters);
}

#[test]
fn through_control() {
    assert_holds(Entry::Control, Aboard::Nothing);
}

#[test]
fn with_every_move_on() {
    for aboard in [Aboard::Nothing, Aboard::Machines, Aboard::Props] {
        assert_holds_for(Entry::Character, aboard, true);
    }
    assert_holds_for(Entry::Batch, Aboard::Characters, true);
}

/// Or the laws would say nothing of them.
#[test]
fn the_plays_make_every_move() {
    let mut counts = HashMap::<Move, u32>::new();
    for seed in 0..400 {
        let scene = Scene::random(seed, Aboard::Nothing, TICKS).with_moves(seed);
        let mut play = Play::new(&scene, View::plain(Entry::Character));
        for happening in (0..TICKS).flat_map(|_| play.tick().remove(0).happenings) {
            if let Happening::Began(kind) = happening {
                *counts.entry(kind).or_default() += 1;
            }
        }
    }
    println!("{counts:?}");
    assert!(counts.len() == 11 && counts.values().all(|count| *count >= 5), "{counts:?}");
}
