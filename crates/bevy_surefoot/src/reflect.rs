//! Reflection for surefoot's configs, field by field. Each wrapper lists a config's fields, and the compiler checks
//! their names and types.

#![allow(unsafe_code, reason = "`reflect_remote` casts between a type and its transparent wrapper")]

use bevy::prelude::*;
use bevy::reflect::reflect_remote;
use bevy_rapier3d::rapier::geometry::InteractionGroups;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use surefoot::moves::*;
use surefoot::{
    CameraConfig, CharacterConfig, MomentumConfig, MoverConfig, RidingConfig, VelocityMode,
};

/// `Wrapper for Config { fields }`. The configs cannot be built from their fields, so they start from their default.
macro_rules! configs {
    ($($wrapper:ident for $config:ident $fields:tt)*) => {$(
        #[reflect_remote($config)]
        #[derive(Clone, Debug, Default, PartialEq)]
        #[reflect(Clone, Debug, Default, PartialEq)]
        pub struct $wrapper $fields
    )*};
}

/// The same for a built-in move, with a wrapper for the `Option` that turns it on.
macro_rules! moves {
    ($($optional:ident, $wrapper:ident for $config:ident $fields:tt)*) => {$(
        configs!($wrapper for $config $fields);

        #[reflect_remote(Option<$config>)]
        #[derive(Clone, Debug, Default, PartialEq)]
        #[reflect(Clone, Debug, Default, PartialEq)]
        pub enum $optional {
            None,
            Some(#[reflect(remote = $wrapper)] $config),
        }
    )*};
}

configs! {
    Character for CharacterConfig {
        #[reflect(remote = Mover)]
        mover: MoverConfig,
        speed: f32,
        ground_acceleration: Option<f32>,
        air_acceleration: Option<f32>,
        turn_rate: f32,
        gravity: f32,
        max_fall_speed: f32,
        jump_height: f32,
        jump_release_factor: f32,
        coyote_time: f32,
        jump_buffer: f32,
        skid_deceleration: f32,
        #[reflect(remote = VelocityModeName)]
        velocity_mode: VelocityMode,
        crouch_height: f32,
        crouch_speed_factor: f32,
        mass: f32,
        push_force: f32,
        shoving: bool,
        surfing: bool,
        #[reflect(remote = Riding)]
        riding: RidingConfig,
        #[reflect(remote = Momentum)]
        momentum: MomentumConfig,
        // bevy_rapier's `CollisionGroups` component is the one to reflect.
        #[reflect(ignore)]
        collision_groups: InteractionGroups,
    }
    Mover for MoverConfig {
        height: f32,
        radius: f32,
        up: Vec3,
        skin: f32,
        slope_limit: f32,
        step_height: f32,
        snap_distance: f32,
        plane_lock: Option<Vec3>,
    }
    Riding for RidingConfig { turn: bool, keep_velocity: bool, inertia: bool }
    Momentum for MomentumConfig { along_slopes: bool, off_lips: bool }
    Camera for CameraConfig {
        distance: f32,
        look_fraction: f32,
        shoulder: f32,
        eye_fraction: f32,
        first_person: bool,
        max_elevation: f32,
        follow_rate: f32,
        chase_rate: f32,
        ease_out_rate: f32,
        radius: f32,
        thin_width: f32,
    }
    AllMoves for Moves {
        #[reflect(remote = OptionalAirJump)]
        air_jump: Option<AirJump>,
        #[reflect(remote = OptionalDash)]
        dash: Option<Dash>,
        #[reflect(remote = OptionalWallSlide)]
        wall_slide: Option<WallSlide>,
        #[reflect(remote = OptionalWallJump)]
        wall_jump: Option<WallJump>,
        #[reflect(remote = OptionalCrouchJump)]
        crouch_jump: Option<CrouchJump>,
        #[reflect(remote = OptionalMantle)]
        mantle: Option<Mantle>,
        #[reflect(remote = OptionalHang)]
        hang: Option<Hang>,
        #[reflect(remote = OptionalLadder)]
        ladder: Option<Ladder>,
        #[reflect(remote = OptionalSwim)]
        swim: Option<Swim>,
        #[reflect(remote = OptionalLedgeGuard)]
        ledge_guard: Option<LedgeGuard>,
        #[reflect(remote = OptionalFlatFoot)]
        flat_foot: Option<FlatFoot>,
    }
}

moves! {
    OptionalAirJump, AirJumpFields for AirJump { count: u8, height: f32 }
    OptionalDash, DashFields for Dash { distance: f32, duration: f32, cooldown: f32, in_air: u8 }
    OptionalWallSlide, WallSlideFields for WallSlide { speed: f32 }
    OptionalWallJump, WallJumpFields for WallJump { height: f32, speed: f32, lock_time: f32, reach: f32 }
    OptionalCrouchJump, CrouchJumpFields for CrouchJump { share: f32 }
    OptionalMantle, MantleFields for Mantle { height: f32, reach: f32, speed: f32 }
    OptionalHang, HangFields for Hang { hands: f32, reach: f32, shimmy_speed: f32 }
    OptionalLadder, LadderFields for Ladder { speed: f32, leap_speed: f32, leap_height: f32 }
    OptionalSwim, SwimFields for Swim {
        speed: f32, drag: f32, buoyancy: f32, draft: f32, bank_height: f32, jump_height: f32
    }
    OptionalLedgeGuard, LedgeGuardFields for LedgeGuard { drop: f32, only_crouched: bool }
    OptionalFlatFoot, FlatFootFields for FlatFoot { size: f32 }
}

/// `Wrapper for Enum { variants }`. An enum that may gain variants can be reflected only as a whole, and is saved
/// as its variant's name.
macro_rules! enums {
    ($($wrapper:ident for $enum:ident { $($variant:ident),* })*) => {$(
        #[reflect_remote($enum)]
        #[derive(Clone, Debug, PartialEq)]
        #[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $wrapper;

        impl Serialize for $wrapper {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&format_args!("{:?}", self.0))
            }
        }

        impl<'de> Deserialize<'de> for $wrapper {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match String::deserialize(deserializer)?.as_str() {
                    $(stringify!($variant) => Ok(Self($enum::$variant)),)*
                    other => Err(D::Error::unknown_variant(other, &[$(stringify!($variant)),*])),
                }
            }
        }
    )*};
}

enums! {
    VelocityModeName for VelocityMode { Clipped, FromMove }
    MoveName for Move {
        AirJump, CrouchJump, Dash, FlatFoot, Hang, Ladder, LedgeGuard, Mantle, Swim, WallJump, WallSlide
    }
}

#[reflect_remote(Option<Move>)]
#[derive(Clone, Debug, Default, PartialEq)]
#[reflect(Clone, Debug, Default, PartialEq)]
pub enum OptionalMoveName {
    None,
    Some(#[reflect(remote = MoveName)] Move),
}
