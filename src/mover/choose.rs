//! A piece of a move on foot: up to four trials, and the one rule that picks among them.

use super::ground::{Form, Ground};
use super::motion::Motion;
use super::trial::{Stance, Trial};
use super::walk::AtSteps;
use crate::math::level;
use crate::tolerances::{BETTER, BLOCKED};
use rapier3d::math::{Real, Vector};

/// A level move of at most half a radius, from the ground.
pub(super) struct Stride {
    pub from: Stance,
    pub ground: Ground,
    pub wanted: Vector,
    /// How much further a way round may take it. The strides of one move share a skin.
    pub spare: Real,
}

impl Stride {
    /// Whether a move makes enough of it not to count as blocked.
    pub fn is_advanced_by(&self, moved: Vector) -> bool {
        moved.dot(self.wanted) > BLOCKED * self.wanted.length_squared()
    }
}

#[derive(Clone, Copy)]
struct Judged {
    trial: Trial,
    /// The square of its distance from the goal, seen from above. Infinite if the rule refuses it.
    left: Real,
}

impl Judged {
    fn unless_beaten_by(self, other: Self, margin: Real) -> Self {
        if other.left + margin < self.left { other } else { self }
    }
}

impl Motion<'_> {
    /// Makes the trials in turn, and keeps the one that ends nearest to the goal. `walked` is the first,
    /// if that has been made already.
    pub fn choose(&mut self, stride: &Stride, walked: Option<Trial>) -> Trial {
        let (from, whole) = (stride.from, stride.wanted.length_squared());
        let margin = BETTER * BETTER * whole;
        let walk = |motion: &mut Self, at_steps| {
            let go = |motion: &mut Self, from| motion.walk(&Stride { from, ..*stride }, at_steps);
            motion.without_overshoot(from, stride.wanted, go)
        };
        let mut flat = Trial::at(from);
        if whole > 0.0 {
            // Where no step is met, the walk with steps is the flat walk.
            flat = walked.unwrap_or_else(|| walk(self, AtSteps::Climb));
            let mut best = self.judge(flat, stride);
            if flat.climbed && best.left > margin {
                // A step wins a tie if the snap left it in place: the flat walk would call it a wall.
                let holds = level(best.trial.stance.base) == level(flat.stance.base);
                flat = walk(self, AtSteps::Stop);
                let margin = if holds { -margin } else { margin };
                best = self.judge(flat, stride).unless_beaten_by(best, margin);
            }
            if !(best.left.is_finite() && stride.is_advanced_by(best.trial.stance.base - from.base))
                && let Some(slide) = self.slide_out(stride)
            {
                best = best.unless_beaten_by(self.judge(slide, stride), BLOCKED * BLOCKED * whole);
            }
            if best.left.is_finite() {
                return best.trial;
            }
        }
        // The rule has refused them all, so it stays put.
        let stay = Trial { stance: from, ground: Some(stride.ground), ..flat };
        self.snap(stay, &Stride { wanted: Vector::ZERO, ..*stride }).unwrap_or(stay)
    }

    /// The rule. A trial counts only if it
    ///
    /// - does not go backward, which would shake it under a steady push,
    /// - is supported after the snap, or no higher than the floor took it, and
    /// - is no deeper in anything than the stride began.
    fn judge(&mut self, trial: Trial, stride: &Stride) -> Judged {
        let gains = (trial.stance.base - stride.from.base).dot(stride.wanted) >= 0.0;
        let Some(trial) = gains.then(|| self.snap(trial, stride)).flatten() else {
            return Judged { trial, left: Real::INFINITY };
        };
        let is_held = trial.ground.is_some() || !trial.climbed;
        let is_deeper = self.depth(trial.stance) > self.depth(stride.from) + self.touch_reach;
        let left = level(trial.stance.base - stride.from.base).distance_squared(stride.wanted);
        Judged { trial, left: if is_held && !is_deeper { left } else { Real::INFINITY } }
    }

    /// How deep it is in anything that is solid from every side.
    fn depth(&self, stance: Stance) -> Real {
        let solid = self.touched(stance).iter().filter(|contact| !contact.source.one_way);
        solid.fold(0.0, |deepest, contact| deepest.max(-contact.gap))
    }

    /// The height of a move from one ground to another that following their slopes does not explain.
    pub fn height_stepped(&self, moved: Vector, from: &Ground, to: &Ground) -> Real {
        let [a, b] = [from, to].map(|ground| -level(ground.surface).dot(moved) / ground.surface.y);
        let extra = moved.y - moved.y.max(a.min(b)).min(a.max(b));
        // Between faces, the snap also takes up the last of a landing.
        let noise = match (from.form, to.form) {
            (Form::Face, Form::Face) => self.touch_reach,
            _ => self.rules.slop,
        };
        if extra.abs() > noise { extra } else { 0.0 }
    }
}
