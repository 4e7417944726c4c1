//! A short run of the `soak` example's trials.

use arena::soak::{Coverage, Site};

fn run(site: &Site, seed: u64) -> Coverage {
    let coverage = site.trial(seed).unwrap_or_else(|fault| panic!("seed {seed}: {fault:?}"));
    assert_eq!(coverage.shakes, 0, "seed {seed}");
    coverage
}

#[test]
fn random_worlds() {
    let mut all = Coverage::default();
    (0..400).for_each(|seed| all += run(&Site::random(seed), seed));
    let Coverage { ticks, grounded, at_wall, overlapped, crushed, carried, dead_ends, .. } = all;
    assert!(3 * grounded.min(at_wall) > ticks, "{all:?}");
    assert!(overlapped.min(crushed).min(carried).min(dead_ends) > 200, "{all:?}");
}

/// Trials that each show a kind of fault too tangled to build by hand.
#[test]
fn trials_that_are_hard_to_pass() {
    let trials: [(&str, &[u64]); 10] = [
        ("a machine presses it into the level", &[47, 152, 347, 581, 305, 376, 545, 738]),
        ("a wedge throws it further than it was asked to go", &[145, 470, 803, 811]),
        ("a pocket between steep faces, with a free way over them", &[1042]),
        ("a pit, a crevice or a pinch that it walked into", &[358, 2158, 2356, 2920, 3542, 3943]),
        ("a pinch between three surfaces", &[10736, 42230, 42435]),
        ("push-out must take one skin to give another", &[20891, 39701, 44945]),
        ("a heightfield is gathered a second time", &[10190, 14751, 23100, 28190]),
        ("a steady push makes it go to and fro", &[98, 955, 1517, 1837, 6701, 9042]),
        ("a failed step slides it back", &[3937, 4267, 6593]),
        ("a loose body deep in it is a crush", &[3591, 7041, 8475]),
    ];
    for seed in trials.iter().flat_map(|(_, seeds)| *seeds) {
        run(&Site::random(*seed), *seed);
    }
}

#[test]
#[ignore = "needs a folder of level files in SUREFOOT_LEVELS"]
fn level_files() {
    let levels = arena::file::from_environment().unwrap();
    assert!(!levels.is_empty(), "SUREFOOT_LEVELS is not set");
    for (_, level) in levels {
        let site = Site::of(level);
        (0..20).for_each(|seed| _ = run(&site, seed));
    }
}
