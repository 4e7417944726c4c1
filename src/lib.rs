//! A character controller for [rapier3d] 0.36. An upright capsule lives in your world as a kinematic
//! body, and walks floors, slopes and stairs, rides platforms and pushes props.
//!
//! ```
//! use surefoot::rapier3d::prelude::*;
//! use surefoot::{Character, CharacterConfig, Intent};
//!
//! let mut world = PhysicsWorld::new();
//! world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0), None);
//! let mut hero = Character::spawn(&mut world, CharacterConfig::default(), [0.0, 1.0, 0.0])?;
//! for _ in 0..60 {
//!     world.step();
//!     hero.update(&mut world, Intent::camera_relative([0.0, 1.0], 0.0).jump(false))?;
//! }
//! assert!(hero.is_grounded());
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! # Three ways in
//!
//! | | For |
//! |---|---|
//! | [`Character`] | A whole character: body, gravity, jumping, platforms, pushing and events. [`Batch`] updates many at once. |
//! | [`Mover`] | Geometry alone, for games with their own locomotion. It needs only a `QueryPipeline`. |
//! | [`control`] | Games that use rapier's controller, which change one `use` line. |
//!
//! A character can take the game's [own velocity](Intent::driven), lend itself out as a [`Probe`], and
//! make the built-in [`moves`]. [`net`] has prediction and what crosses the wire.
//!
//! Beside them, and with no renderer: [`FollowCamera`], [`FixedStep`], [`SmoothPose`] and [`SmoothEye`],
//! [`Controls`] and [`Pilot`], and [`DebugLine`]s.
//!
//! # Conventions
//!
//! - Types are rapier's. Arguments take `impl Into<Vector>`, so arrays and nalgebra values work.
//! - Defaults are in metres, seconds and radians. Up is +Y unless configured.
//! - A position is the feet: the capsule's lowest point, which rests one skin above the ground.
//! - Yaw 0 faces −Z, and positive yaw turns left. Normals point at the character.
//! - Each tick, step the world first, and then move the characters.
//! - Sensors never block. Collision groups and query filters are honoured.
//!
//! # Limits
//!
//! Past these a call is refused with an [`Error`], and changes nothing.
//!
//! | | Limit | For the default capsule |
//! |---|---|---|
//! | One move | 20,000 radii | 7 km |
//! | Distance from the origin, along any axis | 1,048,576 radii; in `f64`, 2⁴⁹ | 367 km |
//! | Skin | from a ten-thousandth of the height to the radius | 0.18 mm to 0.35 m |
//! | Height | from 2 to 1000 radii | |
//!
//! Well before the distance limit, the rounding of an `f32` position eats the skin: past 32 km, use a
//! wider skin or the `surefoot-f64` crate. A character that falls for ever reaches the limit in two
//! hours, and can still be teleported back. A `dt` under a nanosecond is a pause.
//!
//! # Features
//!
//! | | |
//! |---|---|
//! | `serde-serialize` | serde for [`CharacterState`], [`Intent`] and every config, and rapier's feature of that name |
//! | `enhanced-determinism` | No platform maths, and rapier's feature of that name |
//! | `parallel` | [`Batch`] runs on rayon's threads |

#![allow(
    clippy::unnecessary_cast,
    clippy::useless_conversion,
    reason = "`Real` is `f64` in one of the two crates"
)]

#[macro_use]
mod setters;

mod badge;
mod camera;
mod character;
#[cfg(feature = "serde-serialize")]
mod config_files;
mod contact;
pub mod control;
mod debug_lines;
mod error;
mod fixed_step;
mod input;
mod math;
mod mover;
pub mod moves;
mod nearby;
mod planes;
mod probe;
mod response;
mod rigid;
mod shortcuts;
mod store;
mod tolerances;
mod yaw;

pub use camera::{CameraConfig, CameraTarget, FollowCamera, SmoothEye};
pub use character::net;
pub use character::{
    AsWorldView, Batch, BatchOptions, Character, CharacterConfig, CharacterEvent, CharacterState,
    Intent, MomentumConfig, Report, Reports, RidingConfig, UpdateOptions, VelocityMode, WorldRef,
    WorldView,
};
pub use debug_lines::{DebugLine, DebugLineKind};
pub use error::Error;
pub use fixed_step::{FixedStep, SmoothPose};
pub use input::{Action, Controls, Input, Pilot, Scheme, Steering};
pub use mover::{Footing, MoveOptions, Movement, Mover, MoverConfig, Support, Touch, TouchKind};
pub use probe::{Ledge, Probe, Surface};
pub use rapier3d;
pub use response::{Hooks, Response, Solidity};
pub use yaw::{forward, right};

/// The manual's snippets, compiled as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/guide.md")]
    struct Guide;
    #[doc = include_str!("../docs/migrating.md")]
    struct Migrating;
    #[doc = include_str!("../docs/networking.md")]
    struct Networking;
    #[doc = include_str!("../docs/tuning.md")]
    struct Tuning;
}
