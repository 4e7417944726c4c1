//! From keys and sticks to an intent, with no window library.

mod controls;
mod pilot;

pub use controls::{Action, Controls, Input};
pub use pilot::{Pilot, Scheme, Steering};
