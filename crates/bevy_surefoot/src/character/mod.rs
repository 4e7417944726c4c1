//! The whole character, as components.
//!
//! In each run of the physics:
//!
//! 1. [`lifecycle`] has bevy_rapier make a body for each new character, which [`adoption`] takes over.
//! 2. [`settings`] and [`writes`](crate::drawing::writes) take on what the game has changed.
//! 3. rapier steps, with each [`solver`] collider in place, and its [`collisions`] are sent once.
//! 4. [`tick`] updates all of a context's characters in one batch.

pub(crate) mod adoption;
pub(crate) mod attached;
mod body;
pub(crate) mod collisions;
mod events;
mod intent;
pub(crate) mod lifecycle;
pub(crate) mod mask;
mod probes;
pub(crate) mod settings;
pub(crate) mod solver;
mod status;
pub(crate) mod tick;

pub use body::CharacterBody;
pub use events::{CharacterEvent, CharacterEventKind};
pub use intent::{CharacterIntent, Way};
pub use probes::CharacterProbes;
pub use settings::{CharacterController, CharacterMoves};
pub use status::{CharacterStatus, Ground};

pub(crate) use intent::keep_presses;
