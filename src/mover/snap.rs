//! The snap: down to the ground at the end of a trial on foot.

use super::choose::Stride;
use super::ground::Form;
use super::motion::Motion;
use super::trial::{Stance, Trial};
use super::walk::AtSteps;
use crate::math::{cosine, level};
use crate::tolerances::{BLOCKED, CLING, HEAD_ON, KEPT, ROUNDS, TRACE};
use rapier3d::math::{Real, Vector};

impl Motion<'_> {
    /// Comes down from any rise, and then by the snap distance. With no ground there, the trial ends
    /// in the air. Returns none if it would be left perched there, or sent back the way it came.
    pub fn snap(&mut self, trial: Trial, stride: &Stride) -> Option<Trial> {
        let hover = trial.stance;
        if trial.ground.is_some_and(|ground| self.rests_on(&ground.contact)) {
            return Some(trial);
        }
        let lowest = hover.base.y.min(stride.from.base.y) - self.rules.snap - self.touch_reach;
        let rests = self.touched(hover).iter().any(|it| self.rests_on_floor(it));
        // The ground is mostly very near, and a short sweep has few parts to look at.
        let drops = [CLING * self.rules.radius, Real::MAX]
            .map(|most| Vector::NEG_Y * most.min(hover.base.y - lowest));
        let cast = |drop| Some((drop, self.cast(hover, drop, self.skin())?));
        let Some((drop, hit)) = drops.into_iter().filter(|_| !rests).find_map(cast) else {
            return Some(Trial { ground: self.ground(hover), ..trial });
        };
        let stance = self.stance_at_hit(hover, drop, &hit);
        match self.ground(stance) {
            None => self.snap_round(trial, stance, lowest, stride),
            ground => Some(Trial { stance, ground, ..trial }),
        }
    }

    /// Something steep is between the capsule and the ground, if there is any. It goes round that as a
    /// fall would, so that the trial is judged by where it will come to rest.
    #[cold]
    fn snap_round(
        &mut self,
        trial: Trial,
        leaning: Stance,
        lowest: Real,
        stride: &Stride,
    ) -> Option<Trial> {
        let (from, wanted) = (stride.from.base, stride.wanted);
        let mut fallen = self.slip_down(leaning, lowest.min(from.y - self.rules.max_stride()));
        let (falling, went) = (Some(Trial { ground: None, ..trial }), level(leaning.base - from));
        let Some(ground) = fallen.ground else {
            let slips = level(self.planes(leaning).clip(Vector::NEG_Y));
            let retraces = leaning.base.y > from.y && cosine(went, slips) < HEAD_ON;
            return falling.filter(|_| fallen.stance.base.y < from.y && !retraces);
        };
        let keeps = |to: Trial| (to.stance.base - from).dot(went) > KEPT * went.length_squared();
        // A slide off a round edge goes wider than it has to.
        let back = level(trial.stance.base - fallen.stance.base);
        let back = Stride { from: fallen.stance, ground, wanted: back, ..*stride };
        let back = self.walk(&back, AtSteps::Stop);
        if let Some(new) = self.ground(back.stance).filter(|_| keeps(back) || !keeps(fallen)) {
            fallen = Trial { ground: Some(new), ..back };
        }

        let against = |stance: Stance, most: Real| {
            let mut walls = self.touched(stance).iter().filter(|it| !self.is_floor(it));
            walls.any(|wall| cosine(self.in_plane(level(wall.normal)), wanted) < most)
        };
        let moved = level(fallen.stance.base - from);
        let is_near = moved.length() <= self.rules.max_stride();
        // On its way down a step, the same push will not bring it up again.
        let descends = matches!(stride.ground.form, Form::Step { .. } | Form::Descent)
            && stride.ground.contact.normal.dot(wanted) > 0.0;
        let pushes =
            !descends && (against(leaning, HEAD_ON) || is_near && against(stride.from, 0.0));
        let least = if against(leaning, 0.0) { 0.0 } else { BLOCKED * wanted.length_squared() };
        // Off the side of a ramp, say, it gives up ground, but the fall does not take back the way that it went.
        let goes_on = moved.dot(wanted) >= least || keeps(fallen);
        let is_in_reach = moved.length() <= wanted.length() + stride.spare;
        if goes_on && is_in_reach && fallen.stance.base.y >= lowest {
            return Some(Trial { stance: fallen.stance, ground: fallen.ground, ..trial });
        }
        // Any other ground is left to gravity, unless it is pushing at a slope that will send it back.
        falling.filter(|_| goes_on || moved.dot(wanted) >= 0.0 || !pushes)
    }

    /// Slides down to the first ground, or until its base is at `lowest` or it is held.
    fn slip_down(&mut self, mut stance: Stance, lowest: Real) -> Trial {
        for _ in 0..ROUNDS {
            let way = self.planes(stance).clip(Vector::NEG_Y);
            if way.y > -TRACE {
                break;
            }
            let delta = way * ((lowest - stance.base.y) / way.y).max(0.0);
            let (next, hit) = self.sweep(stance, delta, self.skin());
            let ground = self.ground(next);
            if ground.is_some() || hit.is_none() {
                return Trial { ground, ..Trial::at(next) };
            }
            stance = next;
        }
        Trial::at(stance)
    }
}
