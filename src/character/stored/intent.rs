//! The stored form of an intent. Its fields are named after the methods that set them.

use super::{Handle, Triple, handle};
use crate::character::intent::{Intent, Seam, Way};
use crate::config_files::naming_fields;
use crate::error::Error;
use rapier3d::math::{Real, Vector};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredWay {
    CameraRelative { stick: [Real; 2], camera_yaw: Real },
    Velocity(Triple),
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Intent", default, deny_unknown_fields)]
struct StoredIntent {
    way: StoredWay,
    speed_factor: Real,
    face: Option<Real>,
    jump: bool,
    crouch: bool,
    dash: bool,
    climb: Real,
    drop_through: bool,
    free: Option<Real>,
    own: Option<StoredSeam>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StoredSeam {
    velocity: Option<Triple>,
    root_motion: Triple,
    gravity: Option<bool>,
    max_fall_speed: Option<Real>,
    jump_at: Option<Real>,
    leave_ground: bool,
    hold: Option<Handle>,
    keep_ride_velocity: bool,
}

impl Default for StoredIntent {
    fn default() -> Self {
        Self::of(Intent::idle())
    }
}

impl StoredIntent {
    fn of(intent: Intent) -> Self {
        let Intent { way, speed_factor, face, jump, crouch, dash, climb, drop_through, free, seam } =
            intent;
        let way = match way {
            Way::Stick { stick, yaw } => StoredWay::CameraRelative { stick, camera_yaw: yaw },
            Way::Velocity(velocity) => StoredWay::Velocity(velocity.into()),
        };
        let own = seam.map(|seam| StoredSeam {
            velocity: seam.velocity.map(Triple::from),
            root_motion: seam.root_motion.into(),
            gravity: seam.gravity,
            max_fall_speed: seam.max_fall_speed,
            jump_at: seam.jump_speed,
            leave_ground: seam.leaves_ground,
            hold: seam.hold.map(|it| it.into_raw_parts()),
            keep_ride_velocity: seam.keeps_ride_velocity,
        });
        Self { way, speed_factor, face, jump, crouch, dash, climb, drop_through, free, own }
    }

    fn open(self) -> Intent {
        let Self { way, speed_factor, face, jump, crouch, dash, climb, drop_through, free, own } =
            self;
        let way = match way {
            StoredWay::CameraRelative { stick, camera_yaw } => {
                Way::Stick { stick, yaw: camera_yaw }
            }
            StoredWay::Velocity(velocity) => Way::Velocity(velocity.into()),
        };
        let seam = own.map(|own| Seam {
            velocity: own.velocity.map(Vector::from),
            root_motion: own.root_motion.into(),
            gravity: own.gravity,
            max_fall_speed: own.max_fall_speed,
            jump_speed: own.jump_at,
            leaves_ground: own.leave_ground,
            hold: own.hold.map(handle),
            keeps_ride_velocity: own.keep_ride_velocity,
        });
        Intent { way, speed_factor, face, jump, crouch, dash, climb, drop_through, free, seam }
    }
}

/// A collider that it [holds](Intent::hold) is stored as its handle, which means nothing on another machine.
impl Serialize for Intent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredIntent::of(*self).serialize(serializer)
    }
}

/// A field that is left out is as in [`Intent::idle`]. One that is unknown or out of range is refused by name.
impl<'de> Deserialize<'de> for Intent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let intent = naming_fields::<StoredIntent, D>(deserializer)?.open();
        intent.check().map(|()| intent).map_err(|error| match error {
            Error::InvalidInput { argument: "up", expected } => {
                D::Error::custom(Error::InvalidInput { argument: "free", expected })
            }
            other => D::Error::custom(other),
        })
    }
}
