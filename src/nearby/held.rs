//! A body that is seen away from its pose.

use super::Region;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Pose, Rotation, Vector};

/// A turn in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub about: Vector,
    pub by: Rotation,
}

/// A turn if any, and then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setback {
    pub turn: Option<Turn>,
    pub shift: Vector,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldBack {
    pub body: RigidBodyHandle,
    pub by: Setback,
}

impl HeldBack {
    pub fn shifted(body: RigidBodyHandle, shift: Vector) -> Self {
        Self { body, by: Setback { turn: None, shift } }
    }
}

impl Setback {
    pub fn plus(self, shift: Vector) -> Self {
        Self { shift: self.shift + shift, ..self }
    }

    /// Where it takes a point of the body.
    pub fn point(&self, point: Vector) -> Vector {
        self.turn.map_or(point, |it| it.about + it.by * (point - it.about)) + self.shift
    }

    /// The point of the body that it takes here.
    pub fn source_of(&self, point: Vector) -> Vector {
        let turn = self.turn.map(|it| Turn { by: it.by.inverse(), ..it });
        Self { turn, shift: Vector::ZERO }.point(point - self.shift)
    }

    pub fn pose(&self, pose: &Pose) -> Pose {
        let rotation = self.turn.map_or(pose.rotation, |it| (it.by * pose.rotation).normalize());
        Pose::from_parts(self.point(pose.translation), rotation)
    }

    /// Around all that it takes into a region.
    pub(super) fn source_region(&self, region: Region) -> Region {
        let core = region.core.moved(-self.shift);
        let sway = |it: Turn| {
            let bounds = core.grown(region.reach).aabb();
            let far = (bounds.mins - it.about).abs().max((bounds.maxs - it.about).abs());
            2.0 * it.by.xyz().length() * far.length()
        };
        Region { core, reach: region.reach + self.turn.map_or(0.0, sway) }
    }
}
