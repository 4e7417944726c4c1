//! The list of all that saves time by skipping work. None may change a result, so the crate's own tests can
//! switch each one off, and count how often it is taken. In any other build this compiles to nothing.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// See `mover/plain.rs`.
    PlainMove,
}

impl Shortcut {
    #[inline(always)]
    pub fn is_on(self) -> bool {
        true
    }

    /// Passes on what it came to.
    #[inline(always)]
    pub fn taken<T>(self, outcome: T) -> T {
        outcome
    }
}
