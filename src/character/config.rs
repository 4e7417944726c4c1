//! How a character moves.

use crate::error::{self, Error};
use crate::mover::MoverConfig;
use rapier3d::geometry::InteractionGroups;
use rapier3d::math::Real;

/// A character's size, and how it runs, jumps and turns.
///
/// The defaults are a brisk person, in metres. For another unit, see [`scaled`](Self::scaled).
///
/// ```
/// use surefoot::{CharacterConfig, MoverConfig};
///
/// let config = CharacterConfig::default()
///     .with_mover(MoverConfig::default().with_height(1.4))
///     .with_speed(7.0)
///     .with_jump(2.0, 0.5);
/// assert_eq!(config.gravity, 16.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterConfig {
    /// The capsule, up, and what is walkable.
    pub mover: MoverConfig,
    /// The level speed at full stick, on any walkable slope. Default 5.
    pub speed: Real,
    /// How fast the speed changes on the ground. With none, the default, it is set outright. Below
    /// about four times the speed, the character feels heavy.
    pub ground_acceleration: Option<Real>,
    /// The same in the air. At 0 a jump cannot be steered.
    pub air_acceleration: Option<Real>,
    /// How fast it turns to face its way, in radians a second. Default 9.
    pub turn_rate: Real,
    /// The character's own gravity, along down. The world's makes jumps feel floaty. Default 15.
    pub gravity: Real,
    /// The top falling speed. Default 55.
    pub max_fall_speed: Real,
    /// How high the feet rise in a full jump. At 0 it cannot jump. Default 1.2.
    pub jump_height: Real,
    /// The share of its upward speed that a jump keeps when the button is let go early, from 0
    /// to 1. At 1 every jump is full, which suits an AI that presses for one tick. Default 0.5.
    pub jump_release_factor: Real,
    /// For how long after walking off a ledge a jump still works, in seconds. Too short, and late
    /// presses feel lost; too long, and it visibly jumps from thin air. Default 0.1.
    pub coyote_time: Real,
    /// For how long before landing a press is remembered, in seconds. Default 0.1.
    pub jump_buffer: Real,
    /// How fast the ground brakes speed that the character did not ask for: a knock-back's, or a
    /// blow's. Default 20.
    pub skid_deceleration: Real,
    /// Whether the velocity that it keeps is clipped, or taken from the move. Default clipped.
    pub velocity_mode: VelocityMode,
    /// Its height while crouched, held between twice the radius and the full height. Default 1.1.
    pub crouch_height: Real,
    /// Multiplies a stick's speed while it is crouched. A plain velocity is not slowed. Default 0.5.
    pub crouch_speed_factor: Real,
    /// Its mass, when it hits, is hit by or stands on a dynamic body. Default 80.
    pub mass: Real,
    /// The most force with which it pushes dynamic bodies, beyond its momentum. A crate moves if
    /// this beats its friction: at rapier's default of 0.5, the default of 400 moves up to 80 kg.
    pub push_force: Real,
    /// It shoves other characters that have this on, and they shove it. It shoves with its mass, up to
    /// what its push force would move as a crate, and resists with all of its mass. Default off: it
    /// blocks them.
    pub shoving: bool,
    /// A steep face turns a [driven](crate::Intent::driven) velocity along itself, upward too. Default on. Turn
    /// it off if the game sets the level part anew in each tick, which would climb any cliff.
    pub surfing: bool,
    /// How it rides what it stands on.
    pub riding: RidingConfig,
    /// What slopes do to its speed.
    pub momentum: MomentumConfig,
    /// The groups of its colliders, and of its queries unless a filter names others. Default all.
    pub collision_groups: InteractionGroups,
}

/// What becomes of a character's velocity in a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde-serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum VelocityMode {
    /// It loses the part that goes into what it ran into. It is steady over steps and bumps, and
    /// level on the ground.
    #[default]
    Clipped,
    /// It is the move made over `dt`, less any ride and push-out. It rises and falls with the
    /// ground, and is partly lost in the tick of a hit.
    FromMove,
}

/// How a character rides what it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RidingConfig {
    /// It turns as the platform turns. Default on.
    pub turn: bool,
    /// It keeps the platform's or conveyor's velocity on leaving, until it lands. Without this, a
    /// jump on a train lands further back. Default on.
    pub keep_velocity: bool,
    /// It is thrown off a lift that slows on the way up, or drops, faster than gravity. Default off.
    pub inertia: bool,
}

impl Default for RidingConfig {
    fn default() -> Self {
        Self { turn: true, keep_velocity: true, inertia: false }
    }
}

impl RidingConfig {
    setters! {
        with_turn => turn: bool,
        with_keep_velocity => keep_velocity: bool,
        with_inertia => inertia: bool,
    }
}

/// Whether a character keeps its speed along slopes and off their lips. With neither, the default, its
/// level speed is the same on any walkable slope, and it leaves a ramp level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MomentumConfig {
    /// Its speed is measured along the ground, so it covers less of the map on a slope. A landing keeps
    /// the part of the fall that goes along the ground, and so a slide down a steep face runs out by the
    /// [ground's braking](CharacterConfig::skid_deceleration).
    pub along_slopes: bool,
    /// It leaves a slope along that slope's line: off a lip, over a crest, in a jump on the way up, or where a
    /// ramp curves up past the slope limit. A rise of under half the radius is only a bump, and a hop of under a
    /// seventh of it is not made.
    pub off_lips: bool,
}

impl MomentumConfig {
    /// Both.
    pub const KEPT: Self = Self { along_slopes: true, off_lips: true };

    setters! {
        with_along_slopes => along_slopes: bool,
        with_off_lips => off_lips: bool,
    }
}

impl Default for CharacterConfig {
    fn default() -> Self {
        Self {
            mover: MoverConfig::default(),
            speed: 5.0,
            ground_acceleration: None,
            air_acceleration: None,
            turn_rate: 9.0,
            gravity: 15.0,
            max_fall_speed: 55.0,
            jump_height: 1.2,
            jump_release_factor: 0.5,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            skid_deceleration: 20.0,
            velocity_mode: VelocityMode::Clipped,
            crouch_height: 1.1,
            crouch_speed_factor: 0.5,
            mass: 80.0,
            push_force: 400.0,
            shoving: false,
            surfing: true,
            riding: RidingConfig::default(),
            momentum: MomentumConfig::default(),
            collision_groups: InteractionGroups::all(),
        }
    }
}

impl CharacterConfig {
    setters! {
        with_mover => mover: MoverConfig,
        with_speed => speed: Real,
        with_ground_acceleration => ground_acceleration: Option<Real>,
        with_air_acceleration => air_acceleration: Option<Real>,
        with_turn_rate => turn_rate: Real,
        with_gravity => gravity: Real,
        with_max_fall_speed => max_fall_speed: Real,
        with_jump_height => jump_height: Real,
        with_jump_release_factor => jump_release_factor: Real,
        with_coyote_time => coyote_time: Real,
        with_jump_buffer => jump_buffer: Real,
        with_skid_deceleration => skid_deceleration: Real,
        with_velocity_mode => velocity_mode: VelocityMode,
        with_crouch_height => crouch_height: Real,
        with_crouch_speed_factor => crouch_speed_factor: Real,
        with_mass => mass: Real,
        with_push_force => push_force: Real,
        with_shoving => shoving: bool,
        with_surfing => surfing: bool,
        with_riding => riding: RidingConfig,
        with_momentum => momentum: MomentumConfig,
        with_collision_groups => collision_groups: InteractionGroups,
    }

    /// Sets [`jump_height`](Self::jump_height), and the [`gravity`](Self::gravity) at which a jump
    /// reaches it after `rise_time` seconds. The defaults are 1.2 and 0.4. A height of 0 leaves gravity
    /// as it is.
    #[must_use]
    pub fn with_jump(mut self, height: Real, rise_time: Real) -> Self {
        self.jump_height = height;
        if height != 0.0 {
            self.gravity = 2.0 * height / (rise_time * rise_time.abs());
        }
        self
    }

    /// Multiplies every length, speed, acceleration and force by `factor`: 100 for a game in
    /// centimetres.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.mover = self.mover.scaled(factor);
        self.speed *= factor;
        self.ground_acceleration = self.ground_acceleration.map(|rate| rate * factor);
        self.air_acceleration = self.air_acceleration.map(|rate| rate * factor);
        self.gravity *= factor;
        self.max_fall_speed *= factor;
        self.jump_height *= factor;
        self.skid_deceleration *= factor;
        self.crouch_height *= factor;
        self.push_force *= factor;
        self
    }

    pub(crate) fn jump_speed(&self) -> Real {
        self.speed_to_rise(self.jump_height)
    }

    pub(crate) fn speed_to_rise(&self, height: Real) -> Real {
        (2.0 * self.gravity * height).sqrt()
    }

    /// Whether a character would take it: for a config that is loaded or edited before there is one.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        super::setup::rules(self).map(drop)
    }

    /// Checks all but `mover`.
    pub(crate) fn check_locomotion(&self) -> Result<(), Error> {
        let fields = [
            (self.speed, "speed"),
            (self.ground_acceleration.unwrap_or(0.0), "ground_acceleration"),
            (self.air_acceleration.unwrap_or(0.0), "air_acceleration"),
            (self.turn_rate, "turn_rate"),
            (self.jump_height, "jump_height"),
            (self.gravity, "gravity"),
            (self.max_fall_speed, "max_fall_speed"),
            (self.coyote_time, "coyote_time"),
            (self.jump_buffer, "jump_buffer"),
            (self.skid_deceleration, "skid_deceleration"),
            (self.crouch_height, "crouch_height"),
            (self.crouch_speed_factor, "crouch_speed_factor"),
            (self.push_force, "push_force"),
        ];
        error::positive(self.mass, "mass")?;
        fields.into_iter().try_for_each(|(value, field)| error::not_negative(value, field))?;
        error::config(
            (0.0..=1.0).contains(&self.jump_release_factor),
            "jump_release_factor",
            "from 0 to 1",
        )
    }
}
