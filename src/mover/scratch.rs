//! Memory that each thread reuses from move to move, so that a move allocates nothing once warm.

use crate::nearby::{Contact, Parts};
use std::cell::Cell;

#[derive(Default)]
pub(super) struct Scratch {
    pub parts: Parts,
    pub contacts: Vec<Contact>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// The memory is taken out while in use, so a filter that starts a move of its own is safe.
#[inline]
pub(super) fn with<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    let mut scratch = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    // Fails only while the thread shuts down.
    let _ = SPARE.try_with(|spare| spare.set(Some(scratch)));
    result
}
