//! Runs rivals under criterion.

use criterion::{Criterion, SamplingMode};
use std::time::Duration;

/// A name, and work that returns the time that counts.
pub type Rival<'a> = (&'a str, &'a mut dyn FnMut() -> Duration);

/// Gives each rival's median time in microseconds, or none if criterion's filter left the last out.
///
/// A shared machine's speed drifts from second to second. So the medians come from the last rival's
/// benchmark, in which all of them take turns.
pub fn race<const N: usize>(
    criterion: &mut Criterion,
    group: &str,
    mut rivals: [Rival<'_>; N],
) -> Option<[f64; N]> {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat);
    let ((last, _), others) = rivals.split_last_mut()?;
    for (name, work) in others {
        group.bench_function(*name, |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| work()).sum());
        });
    }
    let mut rounds: Vec<[Duration; N]> = Vec::new();
    group.bench_function(*last, |bencher| {
        let mut round = |_| {
            let times = rivals.each_mut().map(|(_, work)| work());
            rounds.push(times);
            times[N - 1]
        };
        bencher.iter_custom(|runs| (0..runs).map(&mut round).sum());
    });
    let middle = rounds.len().checked_sub(1)? / 2;
    Some(std::array::from_fn(|i| {
        rounds.sort_by_key(|times| times[i]);
        rounds[middle][i].as_secs_f64() * 1e6
    }))
}
