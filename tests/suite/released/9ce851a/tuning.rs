{ // This line and the last are added, to make it one expression.
use surefoot::{CharacterConfig, MoverConfig};

// A platformer: high, quick jumps, and some weight in the run.
let platformer = CharacterConfig::default()
    .with_speed(8.0)
    .with_jump(2.5, 0.35)
    .with_ground_acceleration(Some(60.0))
    .with_air_acceleration(Some(30.0));

// A heavy soldier, who cannot steer a jump.
let soldier = CharacterConfig::default()
    .with_mover(MoverConfig::default().with_step_height(0.3))
    .with_jump(0.6, 0.3)
    .with_ground_acceleration(Some(20.0))
    .with_air_acceleration(Some(0.0));

// The defaults in centimetres. Set rapier's `length_unit` to match.
let in_centimetres = CharacterConfig::default().scaled(100.0);
[platformer, soldier, in_centimetres] }
