//! What the camera follows.

use super::arm;
use super::ride::Ride;
use crate::Character;
use crate::mover::Rules;
use crate::nearby::Scope;
use rapier3d::math::{Real, Rotation, Vector};

/// What a [`FollowCamera`](crate::FollowCamera) follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraTarget {
    /// The lowest point of what is followed.
    pub feet: Vector,
    /// Its height.
    pub height: Real,
    /// The way it faces, for the chase.
    pub yaw: Real,
    /// The rotation that turns +Y to its up. See [`Character::frame`].
    pub frame: Rotation,
    pub(super) ride: Ride,
    /// From a [`SmoothEye`](crate::SmoothEye): the top of the head, and the standing height.
    pub(super) head: Option<(Vector, Real)>,
}

impl CameraTarget {
    /// Something that stands at `feet`, faces yaw 0 and has +Y up.
    pub fn new(feet: impl Into<Vector>, height: Real) -> Self {
        Self {
            feet: feet.into(),
            height,
            yaw: 0.0,
            frame: Rotation::IDENTITY,
            ride: Ride::default(),
            head: None,
        }
    }

    /// Sets [`feet`](Self::feet): to those of a [`SmoothPose`](crate::SmoothPose), so that the camera
    /// follows what is drawn.
    #[must_use]
    pub fn with_feet(mut self, feet: impl Into<Vector>) -> Self {
        self.feet = feet.into();
        self
    }

    setters! {
        with_yaw => yaw: Real,
        with_frame => frame: Rotation,
    }

    /// The eye, and by how much a roof has lowered it. `eased` is where it would be with no [`SmoothEye`](crate::SmoothEye).
    pub(super) fn eye(
        &self,
        ball: &Rules,
        scope: Scope<'_>,
        eased: Vector,
        share: Real,
    ) -> (Vector, Real) {
        let (up, ahead) = ((self.frame * Vector::Y).normalize(), self.ride.ahead_of(self.feet));
        // What is inside the capsule is clear, and only smoothing takes the eye above that. A smooth eye
        // starts lower, to have its whole radius of room.
        let (wanted, inside) = match self.head {
            Some((head, standing)) => {
                (head - up * ((1.0 - share) * standing).min(0.5 * self.height), 0.5)
            }
            None => (eased, share),
        };
        let feet = self.ride.feet_or(self.feet) - ahead;
        let above = ((wanted - feet).dot(up) - inside * self.height).min(self.height);
        let lowered =
            above.max(0.0) - arm::straight(ball, scope, wanted + ahead - up * above, up, above);
        (wanted - up * lowered, lowered)
    }
}

impl From<&Character> for CameraTarget {
    fn from(character: &Character) -> Self {
        Self {
            feet: character.feet(),
            height: character.height(),
            yaw: character.yaw(),
            frame: character.frame(),
            ride: Ride::of(character),
            head: None,
        }
    }
}
