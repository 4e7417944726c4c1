//! How far a character's body may be left from the character, since to place it wakes all that it touches.

use super::body::Build;
use super::limits::{DOZING, MISPLACED, MISTURNED, MISTURNED_IDLE, MOST_MISPLACED, NOISE, WEDGED};
use super::state::{Burden, CharacterState};
use crate::mover::Support;
use rapier3d::math::{Pose, Real, Vector};

pub(super) struct Leeway {
    distance: Real,
    /// Between unit quaternions.
    turn: Real,
    doze: Option<Doze>,
}

struct Doze {
    /// Where the body was left.
    body: Vector,
    up: Vector,
    /// The most distance between that and the body's own up.
    tilt: Real,
}

/// How far off an idle character's body may be, where another could walk up to it.
#[inline]
pub(super) fn misplacement(skin: Real, radius: Real) -> Real {
    (MISPLACED * skin).min(MOST_MISPLACED * radius)
}

impl Leeway {
    /// For a body that is to have this `velocity`.
    #[inline]
    pub fn new(state: &CharacterState, build: &Build, velocity: Vector) -> Self {
        let is_among_bodies = state.ride.anchor.is_some()
            || state.leaning.is_some()
            || matches!(state.ride.burden, Burden::Borne | Burden::Needed);
        let is_idle = velocity == Vector::ZERO
            && (state.is_wedged(build.radius)
                || is_among_bodies && state.velocity() == Vector::ZERO);
        let doze = state.body_left().map(|body| {
            let tilt = DOZING * build.radius / build.height;
            Doze { body, up: state.up, tilt }
        });
        let most = misplacement(build.skin, build.radius);
        let (distance, turn) = match is_idle {
            // A quaternion changes by half of the angle.
            _ if doze.is_some() => (most, 0.5 * DOZING),
            true if is_among_bodies => (most, MISTURNED_IDLE),
            true => (most.min(WEDGED * build.radius), MISTURNED_IDLE),
            false => (0.0, MISTURNED),
        };
        Self { distance, turn, doze }
    }

    /// Whether the body may stay where it is `now`.
    #[inline]
    pub fn allows(&self, now: &Pose, wanted: &Pose) -> bool {
        let is_at = |place: Vector| {
            now.translation.distance_squared(place) <= self.distance * self.distance
        };
        let is_upright = |it: &Doze| (now.rotation * Vector::Y).distance(it.up) <= it.tilt;
        (is_at(wanted.translation) || self.doze.as_ref().is_some_and(|it| is_at(it.body)))
            && now.rotation.abs_diff_eq(wanted.rotation, self.turn)
            && self.doze.as_ref().is_none_or(is_upright)
    }
}

impl CharacterState {
    /// On something steep, or afloat under a roof, it has no ground that would hold it quite still.
    #[inline]
    fn is_wedged(&self, radius: Real) -> bool {
        let is_held = match self.support {
            Support::Steep(_) => self.free || self.walk == Vector::ZERO,
            Support::Air => self.free && !self.touching.is_empty(),
            // On the ground, a squeeze can make it creep.
            Support::Ground(_) => self.touching.len() > 2 && self.velocity() == Vector::ZERO,
        };
        is_held && self.velocity().length().min(self.made.length()) <= NOISE * radius
    }
}
