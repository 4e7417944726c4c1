//! Memory that each thread reuses from move to move, so that a move allocates nothing once warm.

use super::Touch;
use crate::nearby::{Contact, Parts};
use crate::store::Store;
use std::cell::Cell;

#[derive(Default)]
pub(super) struct Scratch {
    pub parts: Parts,
    pub contacts: Store<Contact>,
    pub collisions: Store<Touch>,
    /// For a question asked while this one is in use.
    next: Option<Box<Scratch>>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// The memory is taken out while in use, so a hook that starts a move of its own is safe.
#[inline(always)]
pub(super) fn with<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    // `try_with` fails only while the thread shuts down.
    let pop = |spare: &Cell<Option<Box<Scratch>>>| {
        let mut first = spare.take()?;
        spare.set(first.next.take());
        Some(first)
    };
    let mut scratch = SPARE.try_with(pop).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    let _ = SPARE.try_with(|spare| {
        scratch.next = spare.take();
        spare.set(Some(scratch));
    });
    result
}
