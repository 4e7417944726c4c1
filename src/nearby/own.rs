//! What a character with a body knows of the world, beyond what queries show.

use super::{Drift, Mobility};
use crate::badge::Badge;
use rapier3d::dynamics::{ImpulseJointSet, MultibodyJointSet, RigidBody, RigidBodyHandle};
use rapier3d::geometry::Collider;
use rapier3d::math::{Real, Vector};

#[derive(Clone, Copy)]
pub(crate) struct Joints<'a> {
    pub impulse: &'a ImpulseJointSet,
    pub multibody: &'a MultibodyJointSet,
}

#[derive(Clone, Copy)]
pub(crate) struct Own<'a> {
    pub body: RigidBodyHandle,
    pub joints: Option<Joints<'a>>,
    /// The velocity that its body had for the last step, if its frame then went otherwise. Fellow
    /// riders that have not been updated yet have that velocity, and are off by as much as it was.
    pub mistaken: Option<Vector>,
    /// The most mass that it can push along the ground.
    pub strength: Real,
    /// So many characters overlap it that it ignores them all.
    pub is_thronged: bool,
    /// If the last step pushed it along, its [place in line](Badge::pushed) before that.
    pub pushed: Option<u8>,
    /// Bodies that are no step for it now.
    pub tumbling: &'a [RigidBodyHandle],
}

impl<'a> Own<'a> {
    #[inline]
    pub fn new(body: RigidBodyHandle, joints: Option<Joints<'a>>, strength: Real) -> Self {
        let (mistaken, pushed) = (None, None);
        Self { body, joints, mistaken, strength, is_thronged: false, pushed, tumbling: &[] }
    }

    /// Whether a joint with its contacts off holds the two together. Queries do not know of that.
    pub(super) fn carries(&self, other: RigidBodyHandle) -> bool {
        self.joints.is_some_and(|Joints { impulse, multibody }| {
            impulse.joints_between(self.body, other).any(|(_, joint)| !joint.data.contacts_enabled)
                || multibody
                    .joint_between(self.body, other)
                    .is_some_and(|(_, _, link)| !link.joint.data.contacts_enabled)
        })
    }

    /// Whether it is for another character alone to end an overlap between the two.
    pub fn insists_on(&self, other: &Collider) -> bool {
        let theirs = Badge::of(other).map_or(0, |badge| badge.pushed);
        self.pushed.is_some_and(|own| own == 0 || own != theirs)
    }

    /// How much faster than its body a collider's character went in the last step.
    #[inline]
    pub(super) fn correction(&self, mobility: Mobility, body: &RigidBody, drift: &Drift) -> Vector {
        let shares = |velocity: &Vector| {
            mobility == Mobility::Character && velocity.distance(body.linvel()) <= drift.tolerance
        };
        self.mistaken.filter(shares).map_or(Vector::ZERO, |mistaken| drift.velocity - mistaken)
    }
}
