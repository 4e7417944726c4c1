//! The outcome does not depend on the order of insertion or of updates, on which way the world is
//! turned, or on its units.

use super::play::{Entry, Tally, View};
use super::scene::{Aboard, Scene, direction, magnitude};
use super::seeds;
use arena::shapes::rotation;
use fastrand::Rng;
use surefoot::rapier3d::prelude::*;

const WORLDS: [(Entry, Aboard); 5] = [
    (Entry::Character, Aboard::Machines),
    (Entry::Character, Aboard::Props),
    (Entry::Character, Aboard::Characters),
    (Entry::Batch, Aboard::Characters),
    (Entry::Control, Aboard::Machines),
];

/// The control is the same ship 100 m away, which changes only the rounding.
fn assert_holds(what: &str, worlds: &[(Entry, Aboard)], change: impl Fn(View, &mut Rng) -> View) {
    for (entry, aboard) in worlds {
        let mut tally = Tally::default();
        for seed in seeds(200) {
            let (plain, random) = (View::plain(*entry), &mut Rng::with_seed(!seed));
            let views = [plain, plain.placed_at(direction(random) * 100.0), change(plain, random)];
            tally.add(seed, &Scene::random(seed, *aboard, 100), views);
        }
        tally.assert_like_control(&format!("{what}, {entry:?} with {aboard:?}"));
    }
}

#[test]
fn in_any_order_of_insertion() {
    assert_holds("insertion", &WORLDS, |view, _| View { inserts_backward: true, ..view });
}

#[test]
fn in_any_order_within_a_batch() {
    let worlds = [(Entry::Batch, Aboard::Characters)];
    assert_holds("updates", &worlds, |view, _| View { updates_backward: true, ..view });
}

#[test]
fn turned_any_way() {
    assert_holds("turned", &WORLDS, |view, random| View {
        pose: Pose::from_rotation(rotation(random)),
        ..view
    });
}

#[test]
fn in_any_unit() {
    assert_holds("units", &WORLDS, |view, random| View {
        unit: magnitude(random, 0.01, 1000.0),
        ..view
    });
}
