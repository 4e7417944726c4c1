//! A turn of up, which must not swing the capsule through a surface.
//!
//! The capsule shrinks to its lower sphere, which a turn does not change. That ball goes to its new
//! place, and the capsule grows out of it again along the new up, pushed aside by whatever it meets.

use super::motion::Motion;
use super::trial::Stance;
use crate::nearby::{Contact, Guard, Mobility};
use crate::tolerances::DEEP;
use rapier3d::math::{Real, Vector};

/// Where a turn starts, in world space.
#[derive(Clone, Copy)]
pub(crate) struct Pivot {
    /// Of the lower sphere before the turn, and before the last step.
    pub centre: Vector,
    /// What that step did to the turned capsule. The ball may have less room for it.
    pub shift: Vector,
}

impl Motion<'_> {
    /// Goes from the ball at `pivot` to as near to `turned` as it gets. If there is no room for its
    /// whole length, the capsule stays short.
    pub fn turn(&mut self, turned: Stance, pivot: Pivot) -> Stance {
        let frame = self.nearby.frame;
        let (before, shift) =
            (frame.to_frame(pivot.centre - frame.origin), frame.to_frame(pivot.shift));
        let pivot = before + shift;
        let (rules, length, least) =
            (self.rules, self.capsule.length, self.rules.skin - self.touch_reach);
        let is_deep = |it: &Contact| it.gap < -DEEP * rules.radius;
        // If the pivot is inside the turned capsule, and that is clear, the turn crossed no surface.
        let is_safe = pivot.distance(turned.base) < rules.radius
            && self.touched(turned).iter().all(|it| it.gap >= least || !it.is_still());
        if !is_safe || self.touched(turned).iter().any(is_deep) {
            self.capsule.length = 0.0;
            let mut ball = self.stance(pivot);
            let is_in_level = |it: &Contact| it.source.mobility == Mobility::Fixed && it.gap < 0.0;
            if shift != Vector::ZERO && self.touched(ball).iter().any(is_in_level) {
                let level = Guard { gap: 0.0, ignores: |it| it.source.mobility != Mobility::Fixed };
                let unshifted = self.stance(before);
                ball = self.sweep(unshifted, shift, level).0;
            }
            // A ball that is deep in the level has no side to keep to, and is left to depenetration.
            // Deep in its ride, it still has a side of anything fixed.
            let meets_level = self.touched(turned).iter().any(is_in_level);
            let has_no_side = |it: &Contact| {
                is_deep(it) && if meets_level { is_in_level(it) } else { it.is_still() }
            };
            if !self.touched(ball).iter().any(has_no_side) {
                self.nearby.complete();
                let ball = self.push_out(ball);
                let ball = self.sweep(ball, turned.base - pivot, self.skin()).0;
                let grown = self.grow(ball, length);
                if self.capsule.length == length || !is_safe {
                    return grown;
                }
            }
            self.capsule.length = length;
        }
        turned
    }

    /// Grows into what is overhead by so little at a time that it is pushed back the way it came.
    fn grow(&mut self, mut stance: Stance, length: Real) -> Stance {
        while self.capsule.length < length {
            let missing = length - self.capsule.length;
            let firm = Guard { gap: 0.0, ignores: |it| it.source.gives_way() };
            let hit = self.cast(stance, Vector::Y * missing, firm);
            let room = self.capsule.length + missing * hit.map_or(1.0, |hit| hit.fraction);
            self.capsule.length = length.min(room + DEEP * self.rules.radius);
            let grown = self.stance(stance.base);
            let grown = self.push_out(grown);
            if hit.is_some() && self.is_crushed(grown) {
                self.capsule.length = room;
                return self.stance(stance.base);
            }
            stance = grown;
        }
        stance
    }
}
