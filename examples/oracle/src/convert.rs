//! From rapier's `f32` types to `f64`.

use crate::V;
use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rapier3d::math::{Pose, Vector};

/// A rigid transform from a shape's own space to the world.
pub(crate) type Frame = Isometry3<f64>;

/// The same vector in `f64`, exactly.
pub fn wide(v: Vector) -> V {
    V::new(v.x.into(), v.y.into(), v.z.into())
}

pub(crate) fn frame(pose: &Pose) -> Frame {
    let q = pose.rotation;
    let q = Quaternion::new(q.w.into(), q.x.into(), q.y.into(), q.z.into());
    // Left as it is, an `f32` quaternion would also scale the shape by about 1e-7.
    Frame::from_parts(wide(pose.translation).into(), UnitQuaternion::new_normalize(q))
}

pub(crate) fn to_world(frame: &Frame, point: V) -> V {
    frame.rotation * point + frame.translation.vector
}

pub(crate) fn to_local(frame: &Frame, point: V) -> V {
    frame.rotation.inverse() * (point - frame.translation.vector)
}
