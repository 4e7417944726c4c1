//! Plays the same games with and without each short cut, and compares every bit.

use super::Shortcut;
use super::play::play;
use std::cell::Cell;

const ALL: [Shortcut; 7] = {
    use Shortcut::*;
    [PlainMove, Rest, Scouting, Stirring, RollCall, HullIndex, LastRules]
};

thread_local! {
    static OFF: Cell<&'static [Shortcut]> = const { Cell::new(&[]) };
    static TAKEN: Cell<[u64; ALL.len()]> = const { Cell::new([0; ALL.len()]) };
}

pub(super) fn is_off(shortcut: Shortcut) -> bool {
    OFF.get().contains(&shortcut)
}

pub(super) fn count(shortcut: Shortcut) {
    let mut taken = TAKEN.get();
    taken[shortcut as usize] += 1;
    TAKEN.set(taken);
}

/// Gives how often each short cut was taken.
fn compare(seeds: impl Iterator<Item = u64>) -> [u64; ALL.len()] {
    let mut taken = [0; ALL.len()];
    for seed in seeds {
        OFF.set(&[]);
        let usual = play(seed);
        taken.iter_mut().zip(TAKEN.take()).for_each(|(all, new)| *all += new);
        for off in ALL.chunks(1).chain([ALL.as_slice()]) {
            OFF.set(off);
            let other = play(seed);
            let without = TAKEN.take();
            assert!(off.iter().all(|it| without[*it as usize] == 0), "{off:?} cannot be left out");
            for (line, (usual, other)) in usual.iter().zip(&other).enumerate() {
                assert_eq!(usual, other, "in game {seed}, line {line}, without {off:?}");
            }
            assert_eq!(usual.len(), other.len());
        }
    }
    taken
}

/// `SUREFOOT_GAMES` asks for more.
#[test]
fn no_short_cut_changes_a_result() {
    let games = std::env::var("SUREFOOT_GAMES").map_or(150, |it| it.parse().expect("a number"));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let shares: Vec<_> = (0..threads)
        .map(|first| std::thread::spawn(move || compare((0..games).skip(first).step_by(threads))))
        .collect();
    let mut taken = [0; ALL.len()];
    for share in shares {
        let share = share.join().expect("its games agree");
        taken.iter_mut().zip(share).for_each(|(all, new)| *all += new);
    }
    for (shortcut, taken) in ALL.into_iter().zip(taken) {
        println!("{shortcut:?} was taken {taken} times");
        assert!(taken > 100 * games, "{shortcut:?} was taken only {taken} times");
    }
}
