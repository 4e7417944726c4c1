//! A short run of the `soak` example's trials, and the scenes that it has found faults in.

use arena::soak::{Coverage, Focus, Scene, Site};
use std::path::Path;

fn run(site: &Site, seed: u64) -> Coverage {
    site.trial(seed).unwrap_or_else(|fault| panic!("seed {seed}: {fault:?}"))
}

#[test]
fn random_worlds() {
    let mut all = Coverage::default();
    (0..400).for_each(|seed| all += run(&Site::random(seed, None), seed));
    let Coverage { ticks, grounded, at_wall, overlapped, crushed, carried, dead_ends, .. } = all;
    assert!(3 * grounded.min(at_wall) > ticks, "{all:?}");
    assert!(overlapped.min(crushed).min(carried).min(dead_ends) > 200, "{all:?}");
    assert!(10 * all.among_others > ticks && all.sensed > 50 && all.rests > 360, "{all:?}");
    assert!(all.moves > 500, "{all:?}");
}

/// Faults among bodies shrink to no scene. These seeds showed some, and do so only while the generator stays as it is.
#[test]
fn kept_seeds() {
    let rests = [
        436, 2240, 5581, 10551, 15860, 21214, 24718, 24757, 26690, 29247, 53255, 201642, 207228,
        210564, 205283, 211899, 2033318, 2052038, 2052576, 2090514, 2220671, 2221719, 2093229,
        2252004, 3010623, 3010714, 3015862, 3032107, 3052877, 3061041, 3121916, 3124946, 3137400,
        3141620, 3212472, 3228471, 3317907, 3410790, 3412137, 3451236, 3704219,
    ];
    let bodies = [
        4907, 9336, 10770, 31414, 36238, 37360, 100379, 209278, 230471, 106330, 114954, 305165,
        206416, 308393, 310775, 314342, 317627, 328107, 330619, 333082, 337590, 406700, 401990,
        346007, 404483, 2021310, 2024128, 2025541, 2065852, 2060737, 2062822, 2073638, 2212622,
        2214640, 2235874, 2240506, 2241655, 2253742, 3011504, 3021701, 3115135, 3133896, 3135046,
        3135520, 3139626, 3144007, 3149388, 3205801, 3228644, 3308322, 3319620, 3411517, 3420411,
    ];
    let plain = [
        1102251145, 1110014781, 1201008345, 1400012151, 1450018845, 1460013183, 1502039967,
        1503053556, 1505069847,
    ];
    let stops = [
        1481040318, 1481088693, 1481103324, 1481122743, 1481406062, 1482002295, 1481062059,
        1481328285, 1483008188, 1485077256,
    ];
    let shots = [
        5006191, 5006613, 5008006, 5008032, 5010168, 5012740, 5015867, 5018682, 5120085, 5137133,
        5139208, 5228939, 5271760, 5290858,
    ];
    for (focus, seeds) in [
        (Some(Focus::Rest), &rests[..]),
        (Some(Focus::Bodies), &bodies),
        (Some(Focus::Stops), &stops),
        (Some(Focus::Shots), &shots),
        (None, &plain),
    ] {
        seeds.iter().for_each(|seed| _ = run(&Site::random(*seed, focus), *seed));
    }
}

#[test]
fn a_focus_has_more_of_its_kind() {
    let [none, walking, bodies, rest, stops] =
        [None, Some(Focus::Walking), Some(Focus::Bodies), Some(Focus::Rest), Some(Focus::Stops)]
            .map(|focus| {
                let mut all = Coverage::default();
                (0..20).for_each(|seed| all += run(&Site::random(seed, focus), seed));
                [all.at_wall, all.carried, all.rests].map(|count| count as f64 / all.ticks as f64)
            });
    assert!(walking[0] > 1.3 * none[0], "{walking:?} {none:?}");
    assert!(bodies[1] > 3.0 * none[1] && rest[2] > 10.0 * none[2], "{bodies:?} {rest:?} {none:?}");
    assert!(stops[2] > 10.0 * none[2], "{stops:?} {none:?}");
}

#[test]
fn a_hail_of_shots_crushes_more_often() {
    let [stops, shots] = [Focus::Stops, Focus::Shots].map(|focus| {
        let mut all = Coverage::default();
        (0..100).for_each(|seed| all += run(&Site::random(seed, Some(focus)), seed));
        all.crushed
    });
    assert!(shots > 3 * stops, "{shots} {stops}");
}

/// Each file's name says what once went wrong in it.
#[test]
fn kept_scenes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    let (mut played, mut faults) = (0, Vec::new());
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().display();
        let text = std::fs::read_to_string(&path).unwrap();
        let scene: Scene = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        faults.extend(scene.play().err().map(|fault| format!("{name}: {fault:?}")));
        played += 1;
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(played >= 50, "{played}");
}

#[test]
#[ignore = "needs a folder of level files in SUREFOOT_LEVELS"]
fn level_files() {
    let levels = arena::file::for_a_test();
    for (_, level) in levels {
        let site = Site::of(level);
        (0..20).for_each(|seed| _ = run(&site, seed));
    }
}
