//! The outcome does not depend on the order of insertion or of updates, on which way the world is
//! turned, or on its units.

use super::play::{Entry, Play, SAME_PLACE, Tally, View, differences};
use super::scene::{Aboard, Scene, direction, magnitude};
use super::seeds;
use arena::shapes::rotation;
use fastrand::Rng;
use std::sync::LazyLock;
use surefoot::rapier3d::prelude::*;

const WORLDS: [(Entry, Aboard); 5] = [
    (Entry::Character, Aboard::Machines),
    (Entry::Character, Aboard::Props),
    (Entry::Character, Aboard::Characters),
    (Entry::Batch, Aboard::Characters),
    (Entry::Control, Aboard::Machines),
];

/// Those that are played again with every move on.
const WITH_MOVES: [(Entry, Aboard); 2] = [WORLDS[0], WORLDS[3]];

/// rapier's solver goes through its contacts in the order of their handles. If the props end up apart
/// by a tenth of the tolerance with no character aboard, the play says nothing about characters.
fn rapier_minds_the_order(scene: &Scene) -> bool {
    let deserted = Scene { cast: Vec::new(), ..scene.clone() };
    let [a, b] = [false, true].map(|inserts_backward| {
        let mut play =
            Play::new(&deserted, View { inserts_backward, ..View::plain(Entry::Character) });
        (0..100).for_each(|_| drop(play.tick()));
        play.props.iter().map(|prop| play.world.bodies[*prop].translation()).collect::<Vec<_>>()
    });
    a.iter().zip(b).any(|(a, b)| a.distance(b) > 0.1 * SAME_PLACE)
}

/// A change that should make no difference.
type Change = fn(View, &mut Rng) -> View;

/// For each world, its name and a tally for each change. The control is the same ship 100 m away, which
/// changes only the rounding.
fn tally<const N: usize>(
    worlds: &[(Entry, Aboard)],
    changes: [Change; N],
) -> Vec<(String, [Tally; N])> {
    let with_moves = worlds.iter().filter(|world| WITH_MOVES.contains(world)).map(|it| (it, true));
    let of_world = |(&(entry, aboard), has_moves): (&(Entry, Aboard), bool)| {
        let mut tallies = changes.map(|_| Tally::default());
        // Among props, 5% of plays differ by rounding. With 600, chance alone can make 2 points.
        for seed in seeds(if aboard == Aboard::Props { 900 } else { 200 }) {
            let (plain, random) = (View::plain(entry), &mut Rng::with_seed(!seed));
            let control = plain.placed_at(direction(random) * 100.0);
            let changed = changes.map(|change| change(plain, &mut random.clone()));
            let scene = Scene::random(seed, aboard, 100);
            let scene = if has_moves { scene.with_moves(seed) } else { scene };
            let found = differences(&scene, plain, &[&[control], &changed[..]].concat());
            for ((tally, view), trial) in tallies.iter_mut().zip(changed).zip(&found[1..]) {
                if !(view.inserts_backward && rapier_minds_the_order(&scene)) {
                    tally.add(seed, &found[0], trial);
                }
            }
        }
        (format!("{entry:?} with {aboard:?}, moves: {has_moves}"), tallies)
    };
    worlds.iter().map(|it| (it, false)).chain(with_moves).map(of_world).collect()
}

/// The three changes are played together, since they share the plain play and the control.
static IN_EVERY_WORLD: LazyLock<Vec<(String, [Tally; 3])>> = LazyLock::new(|| {
    let backward: Change = |view, _| View { inserts_backward: true, ..view };
    let turned: Change =
        |view, random| View { pose: Pose::from_rotation(rotation(random)), ..view };
    let scaled: Change = |view, random| View { unit: magnitude(random, 0.01, 1000.0), ..view };
    tally(&WORLDS, [backward, turned, scaled])
});

#[test]
fn in_any_order_of_insertion() {
    for (world, [backward, _, _]) in &*IN_EVERY_WORLD {
        backward.assert_like_control(&format!("insertion, {world}"));
    }
}

#[test]
fn turned_any_way() {
    for (world, [_, turned, _]) in &*IN_EVERY_WORLD {
        turned.assert_like_control(&format!("turned, {world}"));
    }
}

#[test]
fn in_any_unit() {
    for (world, [_, _, scaled]) in &*IN_EVERY_WORLD {
        scaled.assert_like_control(&format!("units, {world}"));
    }
}

#[test]
fn in_any_order_within_a_batch() {
    let backward: Change = |view, _| View { updates_backward: true, ..view };
    for (world, [backward]) in tally(&[(Entry::Batch, Aboard::Characters)], [backward]) {
        backward.assert_like_control(&format!("updates, {world}"));
    }
}

/// Updated one by one, the first to reach a gap takes it. So the order may matter, but only to those
/// who meet, and only by how far they go in that tick.
#[test]
fn in_any_order_one_by_one_up_to_one_move() {
    let mut meetings = 0;
    for seed in seeds(200) {
        let (scene, plain) =
            (Scene::random(seed, Aboard::Characters, 100), View::plain(Entry::Character));
        let mut plays =
            [plain, View { updates_backward: true, ..plain }].map(|view| Play::new(&scene, view));
        for tick in 0..100 {
            let before: Vec<Vector> = plays[0].cast.iter().map(|it| it.feet()).collect();
            let [a, b] = plays.each_mut().map(Play::tick);
            let went = |i: usize| a[i].feet.distance(before[i]).max(b[i].feet.distance(before[i]));
            let differ: Vec<usize> = (0..a.len()).filter(|i| a[*i].feet != b[*i].feet).collect();
            for &i in &differ {
                let meets = |j: &usize| {
                    (before[i] - before[*j]).with_y(0.0).length()
                        < 0.7 + 2.0 * SAME_PLACE + went(i) + went(*j)
                };
                let met: Vec<usize> = (0..a.len()).filter(meets).collect();
                let most: Real = met.iter().map(|j| went(*j)).sum();
                let apart = a[i].feet.distance(b[i].feet);
                assert!(
                    met.len() > 1 && apart <= 2.0 * most,
                    "seed {seed}, tick {tick}: {apart} of {most}"
                );
            }
            if !differ.is_empty() {
                meetings += 1;
                break;
            }
        }
    }
    println!("one by one: {meetings} of {} plays differ", seeds(200).end);
    assert!(meetings > 20);
}
