//! The slide in three dimensions, which knows no floors and no walls.

use super::motion::Motion;
use super::trial::{Stance, Trial};
use crate::nearby::Guard;
use crate::planes::Planes;
use crate::tolerances::ROUNDS;
use rapier3d::math::Vector;

impl Motion<'_> {
    /// Clips the move by the planes met so far, sweeps, and goes on with what is left.
    pub fn slide(&mut self, from: Stance, wanted: Vector, guard: Guard) -> Trial {
        let (mut trial, mut remaining, mut planes) = (Trial::at(from), wanted, Planes::new());
        for _ in 0..ROUNDS {
            let solid = self.touched(trial.stance).iter().filter(|near| !(guard.ignores)(near));
            solid.filter_map(|near| self.plane(near, guard.gap)).for_each(|new| planes.add(new));
            let allowed = planes.clip(remaining);
            if allowed != remaining {
                trial = self.collide(trial, &planes, [remaining, allowed], remaining);
            }
            if self.is_negligible(allowed, wanted) {
                trial.dead_end = (remaining - allowed).try_normalize().filter(|_| self.free);
                break;
            }
            let (next, hit) = self.advance(trial.stance, allowed, guard);
            trial = trial.moved_to(next);
            let Some(hit) = hit else { break };
            remaining -= allowed * hit.fraction;
            planes = planes.after(allowed * hit.fraction);
        }
        trial
    }
}
