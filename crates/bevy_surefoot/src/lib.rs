#![doc = include_str!("../README.md")]

mod camera;
mod character;
mod clock;
mod context;
mod drawing;
mod fault;
mod hierarchy;
mod plugin;
mod reflect;
mod response;
mod splice;
mod swap;

pub use bevy_rapier3d;
pub use camera::FollowCamera;
pub use character::{
    CharacterBody, CharacterController, CharacterEvent, CharacterEventKind, CharacterIntent,
    CharacterMoves, CharacterProbes, CharacterStatus, Ground, Way,
};
pub use drawing::Smoothing;
pub use plugin::{SurefootPlugin, SurefootSet};
pub use response::{Blocking, ColliderResponse, PartResponses};
pub use surefoot;

/// The plugin, its components, and the configs that they hold.
pub mod prelude {
    pub use crate::{
        Blocking, CharacterBody, CharacterController, CharacterEvent, CharacterEventKind,
        CharacterIntent, CharacterMoves, CharacterProbes, CharacterStatus, ColliderResponse,
        FollowCamera, PartResponses, Smoothing, SurefootPlugin, SurefootSet, Way,
    };
    pub use surefoot::moves::{self, Move, Moves};
    pub use surefoot::{CameraConfig, CharacterConfig, MoverConfig};
}

#[cfg(any(doc, doctest))]
#[doc = include_str!("../GUIDE.md")]
pub mod guide {}
