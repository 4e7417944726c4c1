//! A character controller for rapier3d.

#[macro_use]
mod setters;

mod camera;
mod character;
mod contact;
pub mod control;
mod debug_lines;
mod error;
mod fixed_step;
mod input;
mod math;
mod mover;
mod nearby;
mod planes;
mod response;
mod rigid;
mod yaw;

pub use camera::{CameraConfig, CameraTarget, FollowCamera};
pub use character::{
    AsWorldView, Batch, Character, CharacterConfig, CharacterState, Event, Intent, Report, Reports,
    RidingConfig, UpdateOptions, VelocityMode, WorldView,
};
pub use debug_lines::{DebugLine, DebugLineKind};
pub use error::Error;
pub use fixed_step::{FixedStep, SmoothPose};
pub use input::{Action, Controls, Input, Pilot, Scheme, Steering};
pub use mover::{Footing, MoveOptions, Movement, Mover, MoverConfig, Support, Touch, TouchKind};
pub use rapier3d;
pub use response::{Hooks, Response, Solidity};
pub use yaw::{forward, right};
