//! A piece of a move on foot: its trials, and the one rule that picks among them.

use super::ground::{Form, Ground};
use super::motion::Motion;
use super::trial::{Stance, Trial};
use super::walk::AtSteps;
use crate::math::{cosine, level};
use crate::tolerances::{BETTER, BLOCKED, FACING, SHORTER_STRIDES};
use rapier3d::math::{Real, Vector};

/// A level move of at most half a radius, from the ground.
pub(super) struct Stride {
    pub from: Stance,
    pub ground: Ground,
    pub wanted: Vector,
    /// How far it is asked to go down as well, which counts only if the ground runs out.
    pub fall: Real,
    /// How much further a way round may take it. The strides of one move share a skin.
    pub spare: Real,
    /// It is made only to judge the way back from another, this many strides deep. It is 0 for a real one.
    pub foreseen: u8,
}

/// Whether a move makes enough of what was `wanted` not to count as blocked.
#[inline]
pub(super) fn advances(moved: Vector, wanted: Vector) -> bool {
    moved.dot(wanted) > BLOCKED * wanted.length_squared()
}

impl Stride {
    pub fn is_advanced_by(&self, moved: Vector) -> bool {
        advances(moved, self.wanted)
    }

    fn goes_on(&self, trial: &Trial) -> bool {
        self.is_advanced_by(trial.stance.base - self.from.base)
    }
}

struct Trials {
    /// Of those that the rule accepts, the one that ends nearest to the goal.
    best: Option<Trial>,
    /// The flat walk, before the snap.
    flat: Trial,
}

#[derive(Clone, Copy)]
struct Judged {
    trial: Trial,
    /// The square of its distance from the goal, seen from above. Infinite if the rule refuses it.
    left: Real,
}

impl Judged {
    fn refused(trial: Trial) -> Self {
        Self { trial, left: Real::INFINITY }
    }

    fn accepted(self) -> Option<Trial> {
        self.left.is_finite().then_some(self.trial)
    }

    fn unless_beaten_by(self, other: Self, margin: Real) -> Self {
        if other.left + margin < self.left { other } else { self }
    }
}

impl Motion<'_> {
    /// Where a stride ends. `walked` is its first trial, if that has been made already.
    pub fn choose(&mut self, stride: &Stride, walked: Option<Trial>) -> Trial {
        let Trials { best, flat } = self.trials(stride, walked);
        let chosen = match best {
            Some(best) if stride.goes_on(&best) || !stride.goes_on(&flat) => best,
            best => self.stop_short(stride, flat, best),
        };
        // A ledge that is too high for a step is no place to stand: held up on it, the capsule falls.
        let is_held_up = matches!(chosen.ground, Some(Ground { form: Form::Descent, .. }))
            && !stride.goes_on(&chosen);
        if is_held_up {
            self.heading = Vector::ZERO;
            return Trial { ground: self.ground(chosen.stance), ..chosen };
        }
        chosen
    }

    /// The stride's fall, after a trial that ends in the air.
    pub fn fall(&mut self, trial: Trial, stride: &Stride) -> Trial {
        if trial.ground.is_some() || stride.fall <= 0.0 {
            return trial;
        }
        let fallen = self.fly(trial, Vector::Y * -stride.fall);
        Trial { ground: self.ground(fallen.stance), ..fallen }
    }

    /// Makes the trials in turn.
    fn trials(&mut self, stride: &Stride, walked: Option<Trial>) -> Trials {
        let (from, whole) = (stride.from, stride.wanted.length_squared());
        if whole == 0.0 {
            return Trials { best: None, flat: Trial::at(from) };
        }
        let margin = BETTER * BETTER * whole;
        // Where no step is met, the walk with steps is the flat walk.
        let mut flat = walked.unwrap_or_else(|| self.walk(stride, AtSteps::Climb));
        let mut best = self.judge(flat, stride);
        if flat.climbed && best.left > margin {
            // A step wins a tie if the snap left it in place: the flat walk would call it a wall.
            let holds = level(best.trial.stance.base) == level(flat.stance.base);
            // One that slips back or is turned aside has failed, whatever trace it gains.
            let moved = level(best.trial.stance.base - from.base);
            if !stride.is_advanced_by(moved) && (!holds || cosine(moved, stride.wanted) < FACING) {
                best = Judged::refused(best.trial);
            }
            flat = self.walk(stride, AtSteps::Stop);
            let margin = if holds { -margin } else { margin };
            best = self.judge(flat, stride).unless_beaten_by(best, margin);
        }
        if !(best.left.is_finite() && stride.goes_on(&best.trial))
            && let Some(slide) = self.slide_out(stride)
        {
            best = best.unless_beaten_by(self.judge(slide, stride), BLOCKED * BLOCKED * whole);
        }
        Trials { best: best.accepted(), flat }
    }

    /// The walk was refused for where it ends, or the snap has taken it back to `best`. So the capsule goes as far
    /// as a slower one would, or stays put.
    fn stop_short(&mut self, stride: &Stride, refused: Trial, best: Option<Trial>) -> Trial {
        let shorten = |Trial { stance, ground, .. }| Trial { stance, ground, ..refused };
        let mut falling = None;
        for share in SHORTER_STRIDES.iter().filter(|_| stride.goes_on(&refused)) {
            let short = Stride { wanted: stride.wanted * *share, ..*stride };
            match self.trials(&short, None).best.filter(|it| short.goes_on(it)) {
                Some(trial) if trial.ground.is_some() => return shorten(trial),
                // A slower walk would go as far as there is ground, and only then fall.
                trial => falling = falling.or(trial),
            }
        }
        let aside = best.filter(|it| it.stance.base.distance(stride.from.base) > self.touch_reach);
        if let Some(trial) = aside.or(falling.map(shorten)) {
            return trial;
        }
        let stay = Trial { stance: stride.from, ground: Some(stride.ground), ..refused };
        // A steep edge can hold it from within a touch's reach, and yet let the snap by.
        let snapped = self.snap(stay, &Stride { wanted: Vector::ZERO, ..*stride });
        snapped
            .filter(|it| it.ground.is_some() || self.ground(stride.from).is_none())
            .unwrap_or(stay)
    }

    /// The rule. A trial counts only if it
    ///
    /// - does not go backward, which would shake it under a steady push,
    /// - is supported after the snap, or no higher than the floor took it (a descent supports no climb), and
    /// - is no deeper in anything than the stride began.
    fn judge(&mut self, trial: Trial, stride: &Stride) -> Judged {
        let gains = (trial.stance.base - stride.from.base).dot(stride.wanted) >= 0.0;
        let Some(trial) = gains.then(|| self.snap(trial, stride)).flatten() else {
            return Judged::refused(trial);
        };
        let moved = trial.stance.base - stride.from.base;
        let is_held = match trial.ground {
            Some(Ground { form: Form::Descent, contact, .. }) => {
                moved.y < 0.0 || !trial.climbed && level(moved).dot(contact.normal) >= 0.0
            }
            ground => ground.is_some() || !trial.climbed,
        };
        let is_deeper = self.depth(trial.stance) > self.depth(stride.from) + self.touch_reach;
        let left = level(moved).distance_squared(stride.wanted);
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
