//! Whether the capsule fits where it is, and the nearest place where it would.

use super::motion::Motion;
use super::trial::Stance;
use super::{Request, Rules};
use crate::nearby::Scope;
use crate::planes::Planes;
use crate::tolerances::ROUNDS;
use rapier3d::math::{Real, Vector};

pub(crate) fn fits(rules: &Rules, scope: Scope<'_>, feet: Vector) -> bool {
    Motion::run(rules, &scope, &Request::new(feet, Vector::ZERO), |motion| {
        let here = motion.stance(motion.capsule.base);
        motion.is_clear(here)
    })
}

/// The shortest shift found, of at most `within`, after which the capsule fits.
pub(crate) fn nearest(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    within: Real,
) -> Option<Vector> {
    Motion::run(rules, &scope, &Request::new(feet, Vector::ZERO), |motion| {
        let start = motion.stance(motion.capsule.base);
        if motion.is_clear(start) {
            return Some(Vector::ZERO);
        }
        let pushed = motion.pushed_clear(start).filter(|it| it.length() <= within);
        let searched = motion.room_within(start.base, pushed.map_or(within, Vector::length));
        // From there it slides back, since the search has only a few directions.
        let searched = searched.map(|shift| {
            let room = motion.recentre(start.base + shift, -shift);
            motion.nearby.complete();
            let room = motion.stance(room.base);
            shift + motion.slide(room, -shift, motion.skin()).stance.base - room.base
        });
        let shifts = [pushed, searched].into_iter().flatten().filter(|it| it.length() <= within);
        let best = shifts.reduce(|a, b| if b.length() < a.length() - rules.skin { b } else { a });
        best.map(|shift| motion.nearby.frame.to_world(shift))
    })
}

impl Motion<'_> {
    fn is_clear(&self, stance: Stance) -> bool {
        !self.nearby.partial && self.touched(stance).iter().all(|it| !it.overlaps(self.touch_reach))
    }

    /// The push along the contacts' normals that gives the capsule its skin, or failing that only room.
    fn pushed_clear(&mut self, start: Stance) -> Option<Vector> {
        let mut stance = Some(start).filter(|_| !self.nearby.partial)?;
        for _ in 0..ROUNDS {
            let push = [self.rules.skin, 0.0].into_iter().find_map(|gap| {
                let touched = self.touched(stance).iter().take(Planes::CAPACITY);
                let push = self.push_gaining(touched.map(|it| (it, gap - it.gap)), Vector::ZERO);
                push.filter(|push| push.length() <= self.rules.height)
            })?;
            stance = self.stance(stance.base + push);
            if self.is_clear(stance) {
                let shift = stance.base - start.base;
                return self.axis_can_pass(start.base, shift).then_some(shift);
            }
        }
        None
    }
}
