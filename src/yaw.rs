//! The one meaning of yaw, which movement and camera share.

use crate::math::{atan2, sin_cos};
use rapier3d::math::{Real, Rotation, Vector};

/// The direction faced at `yaw`, with up along +Y. Yaw 0 faces −Z, and positive yaw turns left.
///
/// ```
/// assert_eq!(surefoot::forward(0.0), surefoot::rapier3d::math::Vector::NEG_Z);
/// ```
pub fn forward(yaw: Real) -> Vector {
    let (sin, cos) = sin_cos(yaw);
    Vector::new(-sin, 0.0, -cos)
}

/// The direction to the right of [`forward`].
///
/// ```
/// assert_eq!(surefoot::right(0.0), surefoot::rapier3d::math::Vector::X);
/// ```
pub fn right(yaw: Real) -> Vector {
    right_of(forward(yaw))
}

fn right_of(forward: Vector) -> Vector {
    Vector::new(-forward.z, 0.0, forward.x)
}

/// The yaw that faces `direction`.
pub(crate) fn of(direction: Vector) -> Real {
    atan2(-direction.x, -direction.z)
}

pub(crate) fn rotation(yaw: Real) -> Rotation {
    let (sin, cos) = sin_cos(0.5 * yaw);
    Rotation::from_xyzw(0.0, sin, 0.0, cos)
}

/// Where a stick, `[right, forward]`, points as seen from `yaw`. No longer than 1.
pub(crate) fn stick_direction([x, y]: [Real; 2], yaw: Real) -> Vector {
    let forward = forward(yaw);
    (right_of(forward) * x + forward * y).clamp_length_max(1.0)
}
