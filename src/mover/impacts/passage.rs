//! The outcome of a step for the capsule, and how that joins the move that follows.

use crate::mover::{Movement, Rules, Touch, TouchKind, touches};
use crate::nearby::{HeldBack, Mobility, Setback, Source};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A surface that moved against the capsule, or that the capsule was pushed against. In world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub source: Source,
    /// Unless it is at rest, in the world or in the frame.
    pub body: Option<RigidBodyHandle>,
    pub kind: TouchKind,
    pub point: Vector,
    pub normal: Vector,
    /// After the push.
    pub gap: Real,
    /// How far it would have come into a capsule that did not give way.
    pub depth: Real,
    /// See [`Passer::start`](super::Passer::start).
    pub start: Vector,
    /// See [`Passer::share`](super::Passer::share).
    pub share: Real,
    /// The capsule had no room to give way by that share.
    pub braced: bool,
    /// It is still in the capsule for that reason.
    pub pinned: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Passage {
    pub carry: Vector,
    pub push: Vector,
    pub impacts: SmallVec<[Impact; 4]>,
    /// See [`Scope::held_back`](crate::nearby::Scope::held_back).
    pub held_back: SmallVec<[HeldBack; 2]>,
}

impl Passage {
    #[inline]
    pub fn carried(carry: Vector) -> Self {
        Self { carry, ..Self::default() }
    }

    /// From where the capsule was to where its own move starts.
    #[inline]
    pub fn shift(&self) -> Vector {
        self.carry + self.push
    }

    /// How far from its pose a body is seen.
    pub fn setback_of(&self, body: Option<RigidBodyHandle>) -> Setback {
        self.held_back.iter().find(|it| Some(it.body) == body).map(|it| it.by).unwrap_or_default()
    }

    /// What is left to do of a move that the push has begun. The two happen at once, so one who runs
    /// from a wall goes at the greater of their speeds, and not at the sum.
    #[inline]
    pub fn rest_of(&self, translation: Vector) -> Vector {
        let Some(way) = self.push.try_normalize() else { return translation };
        translation - way * translation.dot(way).clamp(0.0, self.push.length())
    }

    /// Adds itself to the move that followed it.
    #[inline]
    pub fn report(&self, movement: &mut Movement, rules: &Rules) {
        let own = movement.translation;
        movement.translation += self.shift();
        movement.carried = self.carry;
        movement.touches.iter_mut().for_each(|touch| touch.travelled += self.shift());
        if !self.impacts.is_empty() {
            self.report_impacts(movement, rules, own);
        }
    }

    #[cold]
    fn report_impacts(&self, movement: &mut Movement, rules: &Rules, own: Vector) {
        // What is fixed pushes nothing: it cuts a ride short.
        let is_fixed = |it: &Impact| it.depth <= 0.0 || it.source.mobility == Mobility::Fixed;
        match self.impacts.iter().all(is_fixed) {
            true => movement.carried += self.push,
            false => movement.pushed_out += self.push,
        }
        for impact @ &Impact { source, point, normal, kind, .. } in &self.impacts {
            let gap = impact.gap + normal.dot(own);
            if impact.pinned && gap < -rules.touch_reach(point) {
                movement.crush();
            }
            let mut same = movement.touches.iter_mut().filter(|it| it.collider == source.collider);
            match same.find(|touch| touch.normal.dot(normal) > 0.0) {
                Some(touch) if impact.pinned => touch.gap = touch.gap.min(gap),
                None if impact.depth > 0.0 || gap <= rules.skin => {
                    let touch = Touch {
                        collider: source.collider,
                        subshape: source.subshape,
                        point,
                        normal,
                        gap,
                        kind,
                        blocked: false,
                        speed: 0.0,
                        travelled: self.shift(),
                        remaining: Vector::ZERO,
                    };
                    touches::add(&mut movement.touches, touch);
                }
                _ => {}
            }
        }
    }
}
