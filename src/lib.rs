//! A character controller for rapier3d.

#[macro_use]
mod setters;

mod character;
mod contact;
pub mod control;
mod error;
mod math;
mod mover;
mod nearby;
mod planes;
mod response;
mod rigid;
mod yaw;

pub use character::{
    AsWorldView, Character, CharacterConfig, CharacterState, Event, Intent, Report, RidingConfig,
    UpdateOptions, VelocityMode, WorldView,
};
pub use error::Error;
pub use mover::{Footing, MoveOptions, Movement, Mover, MoverConfig, Support, Touch, TouchKind};
pub use rapier3d;
pub use response::{Hooks, Response, Solidity};
pub use yaw::{forward, right};
