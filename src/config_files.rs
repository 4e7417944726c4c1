//! serde for configs. A field that is left out has its default, and an error names its field.

use crate::VelocityMode;
use crate::moves::{
    AirJump, CrouchJump, Dash, FlatFoot, Hang, Ladder, LedgeGuard, Mantle, Moves, Swim, WallJump,
    WallSlide,
};
use crate::net::IntentLimits;
use crate::{CameraConfig, CharacterConfig, Error, MomentumConfig, MoverConfig, RidingConfig};
use rapier3d::geometry::{Group, InteractionGroups, InteractionTestMode};
use rapier3d::math::{Real, Vector};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// serde's own error for a value of the wrong type does not say whose it is.
pub(crate) fn naming_fields<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    serde_path_to_error::deserialize(deserializer).map_err(|error| {
        if error.path().iter().next().is_none() {
            return error.into_inner();
        }
        // A config within this one has named the end of the same path.
        let whole = error.inner().to_string();
        let cause = whole.strip_prefix("in `").and_then(|rest| rest.split_once("`: "));
        let cause = cause.map_or(whole.as_str(), |(_, cause)| cause);
        D::Error::custom(format_args!("in `{}`: {cause}", error.path()))
    })
}

/// Writes both impls for each `Config, its check { field: Type, … }`. They go through a twin of the struct, since
/// a derive on the struct itself could not check what it has read. The twin has the same name, which formats such
/// as RON show. A field that is not listed does not compile.
macro_rules! config_files {
    ($($config:ident, $check:path { $($field:ident: $type:ty),* $(,)? })*) => {$(
        const _: () = {
            type Public = $config;
            const CHECK: fn(&Public) -> Result<(), Error> = $check;
            const _: () = {
                #[derive(Serialize, Deserialize)]
                #[serde(default, deny_unknown_fields, expecting = "a config's fields, or an empty `{}` for its defaults")]
                struct $config { $($field: $type),* }

                impl $config {
                    fn of(Public { $($field),* }: Public) -> Self {
                        Self { $($field: $field.into()),* }
                    }
                }

                impl Default for $config {
                    fn default() -> Self {
                        Self::of(Public::default())
                    }
                }

                impl Serialize for Public {
                    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                        $config::of(*self).serialize(serializer)
                    }
                }

                /// A field that is left out has its default. One that is unknown or out of range is refused by name.
                impl<'de> Deserialize<'de> for Public {
                    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                        let $config { $($field),* } = naming_fields(deserializer)?;
                        let config = Self { $($field: $field.into()),* };
                        CHECK(&config).map(|()| config).map_err(D::Error::custom)
                    }
                }
            };
        };
    )*};
}

/// rapier's own form has no defaults, and passes over a misspelt field.
#[derive(Serialize, Deserialize)]
#[serde(rename = "InteractionGroups", default, deny_unknown_fields)]
struct Groups {
    memberships: u32,
    filter: u32,
    test_mode: InteractionTestMode,
}

impl Default for Groups {
    fn default() -> Self {
        InteractionGroups::all().into()
    }
}

impl From<InteractionGroups> for Groups {
    fn from(InteractionGroups { memberships, filter, test_mode }: InteractionGroups) -> Self {
        Self { memberships: memberships.bits(), filter: filter.bits(), test_mode }
    }
}

impl From<Groups> for InteractionGroups {
    fn from(Groups { memberships, filter, test_mode }: Groups) -> Self {
        Self::new(Group::from_bits_retain(memberships), Group::from_bits_retain(filter), test_mode)
    }
}

fn any_will_do<T>(_: &T) -> Result<(), Error> {
    Ok(())
}

config_files! {
    MoverConfig, MoverConfig::check {
        height: Real, radius: Real, up: Vector, skin: Real, slope_limit: Real, step_height: Real,
        snap_distance: Real, plane_lock: Option<Vector>,
    }
    CharacterConfig, CharacterConfig::check_locomotion {
        mover: MoverConfig, speed: Real, ground_acceleration: Option<Real>,
        air_acceleration: Option<Real>, turn_rate: Real, gravity: Real, max_fall_speed: Real,
        jump_height: Real, jump_release_factor: Real, coyote_time: Real, jump_buffer: Real,
        skid_deceleration: Real, velocity_mode: VelocityMode, crouch_height: Real,
        crouch_speed_factor: Real, mass: Real, push_force: Real, shoving: bool, surfing: bool,
        riding: RidingConfig, momentum: MomentumConfig, collision_groups: Groups,
    }
    RidingConfig, any_will_do { turn: bool, keep_velocity: bool, inertia: bool }
    MomentumConfig, any_will_do { along_slopes: bool, off_lips: bool }
    CameraConfig, CameraConfig::check {
        distance: Real, look_fraction: Real, shoulder: Real, eye_fraction: Real, first_person: bool,
        max_elevation: Real, follow_rate: Real, chase_rate: Real, ease_out_rate: Real, radius: Real,
        thin_width: Real,
    }
    IntentLimits, IntentLimits::check {
        speed_factor: Real, speed: Real, driven_speed: Option<Real>, root_motion: Real,
        jump_speed: Option<Real>, free: bool, overrides: bool,
    }
    Moves, any_will_do {
        air_jump: Option<AirJump>, dash: Option<Dash>, wall_slide: Option<WallSlide>,
        wall_jump: Option<WallJump>, crouch_jump: Option<CrouchJump>, mantle: Option<Mantle>,
        hang: Option<Hang>, ladder: Option<Ladder>, swim: Option<Swim>,
        ledge_guard: Option<LedgeGuard>, flat_foot: Option<FlatFoot>,
    }
    AirJump, AirJump::check { count: u8, height: Real }
    Dash, Dash::check { distance: Real, duration: Real, cooldown: Real, in_air: u8 }
    WallSlide, WallSlide::check { speed: Real }
    WallJump, WallJump::check { height: Real, speed: Real, lock_time: Real, reach: Real }
    CrouchJump, CrouchJump::check { share: Real }
    Mantle, Mantle::check { height: Real, reach: Real, speed: Real }
    Hang, Hang::check { hands: Real, reach: Real, shimmy_speed: Real }
    Ladder, Ladder::check { speed: Real, leap_speed: Real, leap_height: Real }
    Swim, Swim::check {
        speed: Real, drag: Real, buoyancy: Real, draft: Real, bank_height: Real, jump_height: Real,
    }
    LedgeGuard, LedgeGuard::check { drop: Real, only_crouched: bool }
    FlatFoot, FlatFoot::check { size: Real }
}
