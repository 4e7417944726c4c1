//! Give the whole world one steady velocity, and the play is the same.

use super::play::{Entry, Tally, View};
use super::scene::{Aboard, Scene, between, direction};
use super::seeds;
use crate::harness::*;

const TICKS: usize = 100;

/// The control is a still ship at the place where the moving one ends, and so is rounded as coarsely.
fn assert_holds(entry: Entry, aboard: Aboard) {
    let mut tally = Tally::default();
    for seed in seeds(400) {
        let (scene, random) =
            (Scene::random(seed, aboard, TICKS), &mut fastrand::Rng::with_seed(!seed));
        let velocity = direction(random) * between(random, 0.0, 60.0).min(40.0);
        let plain = View::plain(entry);
        let elsewhere = plain.placed_at(velocity * scene.dt * TICKS as Real);
        tally.add(seed, &scene, [plain, elsewhere, View { velocity, ..plain }]);
    }
    tally.assert_like_control(&format!("relativity, {entry:?} with {aboard:?}"));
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
