//! What users wrote or stored with a release. A test here may be added to, and never changed.

#[cfg(feature = "serde-serialize")]
mod format_1;
#[cfg(feature = "serde-serialize")]
mod format_2;
mod programs;

/// A whole program, with its own test.
#[path = "9ce851a/small_game.rs"]
#[rustfmt::skip]
mod small_game;
