//! Seven laws that hold in any world, tried on random ones.
//!
//! Chaotic plays drift apart by rounding alone. So where a law says that two plays are the same, it
//! is judged by the share of plays that differ, against that share in a control run.

mod conservation;
mod hinges;
mod joints;
mod locality;
mod lull;
mod play;
mod prediction;
mod relativity;
mod rest;
mod scene;
mod solidity;
mod symmetry;

use surefoot::moves::Moves;

/// How many times as many seeds to try: `SUREFOOT_LAW_SEEDS=10` for a closer look.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let times = std::env::var("SUREFOOT_LAW_SEEDS").map_or(1, |times| times.parse().unwrap());
    0..count * times
}

/// Each seed with no built-in move on, and again with them all.
fn seeds_and_moves(count: u64) -> impl Iterator<Item = (u64, Moves)> {
    [Moves::default(), Moves::all()]
        .into_iter()
        .flat_map(move |moves| seeds(count).map(move |seed| (seed, moves)))
}
