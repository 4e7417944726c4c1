//! The list of all that saves time by skipping work. None may change a result, so the crate's own tests can
//! switch each one off, and count how often it is taken. In any other build this compiles to nothing.

#[cfg(test)]
mod play;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod world;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// See `mover/plain.rs`.
    PlainMove,
    /// See `character/rest.rs`.
    Rest,
    /// See `nearby/scouted.rs`.
    Scouting,
    /// See `nearby/stirring.rs`.
    Stirring,
    /// There too.
    RollCall,
    /// See `contact/indexes.rs`.
    HullIndex,
    /// See `control/upright.rs`.
    LastRules,
}

impl Shortcut {
    #[inline(always)]
    pub fn is_on(self) -> bool {
        #[cfg(test)]
        if tests::is_off(self) {
            return false;
        }
        true
    }

    /// Passes on what it came to.
    #[inline(always)]
    pub fn taken<T>(self, outcome: T) -> T {
        #[cfg(test)]
        tests::count(self);
        outcome
    }
}
