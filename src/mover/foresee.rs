//! A look at the next stride, so that a steady push comes to rest and does not go to and fro.

use super::choose::Stride;
use super::motion::Motion;
use super::trial::{Stance, Trial};
use crate::math::{cosine, level};
use crate::nearby::Contact;
use crate::tolerances::{BLOCKED, HEAD_ON, RETURN, SHORTER_STRIDES};
use rapier3d::math::Vector;

impl Motion<'_> {
    /// Whether the same push would take the capsule back from where `trial` ends.
    pub fn is_undone(&mut self, trial: Trial, stride: &Stride) -> bool {
        let from = stride.from;
        let is_plain =
            trial.ground.is_some() && stride.is_advanced_by(trial.stance.base - from.base);
        if is_plain || stride.is_foreseen {
            return false;
        }
        let end = self.fall(trial, stride);
        let moved = end.stance.base - from.base;
        match end.ground {
            _ if moved.length() <= self.touch_reach => false,
            Some(_) if stride.is_advanced_by(moved) || self.is_on_same_faces(from, end.stance) => {
                false
            }
            Some(ground) => {
                let next = Stride { from: end.stance, ground, is_foreseen: true, ..*stride };
                let then = self.choose(&next, None);
                let both = self.fall(then, &next).stance.base - from.base;
                both.length() < RETURN * moved.length() && !stride.is_advanced_by(both)
            }
            // It has walked up until nothing holds it. The push may keep its slide to the way that it came.
            None if trial.stance.base.y > from.base.y && !self.touched(end.stance).is_empty() => {
                let fall = stride.fall.max(BLOCKED * stride.wanted.length());
                let then = self.fly(Trial::at(end.stance), stride.wanted - Vector::Y * fall);
                let went = level(trial.stance.base - from.base);
                cosine(level(then.stance.base - end.stance.base), went) < HEAD_ON
            }
            None => false,
        }
    }

    /// The trial that `go` makes from `from`, or a part of it if that overshoots.
    ///
    /// Planes are straight, so a hard push along something round can carry the capsule past the place
    /// where it would come to rest. The next move would then take it back, for ever.
    pub fn without_overshoot(
        &mut self,
        from: Stance,
        wanted: Vector,
        go: impl Fn(&mut Self, Stance) -> Trial,
    ) -> Trial {
        let trial = go(self, from);
        let moved = trial.stance.base - from.base;
        let overshoots = moved.dot(wanted) < BLOCKED * wanted.length_squared()
            && moved.length() > self.touch_reach
            && !trial.climbed
            && !self.is_on_same_faces(from, trial.stance)
            && (go(self, trial.stance).stance.base - from.base).length() < RETURN * moved.length();
        if !overshoots {
            return trial;
        }
        let short_of_rest = SHORTER_STRIDES.iter().find_map(|share| {
            let part = self.sweep(from, moved * *share, self.skin()).0;
            let next = go(self, part).stance.base - part.base;
            (next.dot(moved) >= -self.touch_reach * moved.length()).then_some(part)
        });
        trial.moved_to(short_of_rest.unwrap_or(from))
    }

    /// Whether the capsule has met nothing new, and nothing round. Along flat faces the next move goes the same way.
    fn is_on_same_faces(&self, from: Stance, to: Stance) -> bool {
        let is_known = |now: &Contact| self.touched(from).iter().any(|was| now.is_twin_of(was));
        self.touched(to).iter().all(is_known)
    }
}
