//! In a world where nothing moves, it rests, walks on and can walk back.

use super::trail::{Leg, WayOut};
use super::{Examiner, FaultKind, Sample, Verdict, require};
use crate::soak::subject::Deed;
use oracle::{Nearest, wide};
use rapier3d::prelude::*;

impl Examiner<'_> {
    pub(super) fn check_rest(&mut self, sample: &Sample<'_>) -> Verdict {
        let Deed { cue, grounded, request, .. } = *sample.deed;
        let still = request.is_some() && cue.velocity == Vector::ZERO && !cue.jump && !cue.free;
        let left_alone = (cue.knock, cue.teleport, cue.up) == (None, None, None);
        let idle = still && left_alone && grounded && sample.began_clear();
        self.idle_ticks = if idle { self.idle_ticks + 1 } else { 0 };
        let moved = sample.moved.norm();
        // The last of a landing is a fall from rest, through the tolerance of a touch.
        let settling = self.idle_ticks < 5 || self.idle_ticks as Real * cue.dt < 0.1;
        let rests = settling || moved <= 0.05 * sample.tolerance;
        require(rests, FaultKind::Restless, || format!("moved {moved}"))
    }

    pub(super) fn check_shaking(&mut self, sample: &Sample<'_>) -> Verdict {
        let Sample { deed, moved, tolerance, .. } = *sample;
        let (velocity, before, count) = self.swing;
        let steady = deed.cue.velocity == velocity && !deed.cue.jump && sample.began_clear();
        let undoes = moved.norm() > tolerance && (moved + before).norm() < 0.25 * moved.norm();
        self.swing = (deed.cue.velocity, moved, if steady && undoes { count + 1 } else { 0 });
        require(self.swing.2 < 8, FaultKind::Shake, || format!("by {}", moved.norm()))
    }

    pub(super) fn check_progress(&mut self, world: &PhysicsWorld, sample: &Sample<'_>) -> Verdict {
        let Deed { cue, config, from, to, .. } = *sample.deed;
        let walking = sample.deed.was_grounded && sample.deed.grounded && sample.began_clear();
        let on_foot = walking && !cue.jump && !cue.free && (cue.knock, cue.up) == (None, None);
        let (made, tolerance) = (sample.deed.movement.as_ref(), sample.tolerance as Real);
        let (Some(request), true, None) = (sample.deed.request, on_foot, config.plane_lock) else {
            self.trail.restart(made);
            return Ok(());
        };
        match made {
            Some(made) => self.trail.follow(&config, Leg { from, request }, to, made, tolerance),
            None => self.trail.restart(None),
        }
        let (asked, level) = (sample.level(wide(request)), sample.level(sample.moved));
        let steepness = f64::from(config.slope_limit).tan();
        if asked.norm() < sample.tolerance || level.dot(&asked) >= 0.1 * asked.norm_squared() {
            return Ok(());
        }

        let reach = 2.0 * f64::from(config.skin) + 0.1 * asked.norm();
        let mut near = self.site.survey.fixed.within(sample.end, reach);
        near.extend(self.site.survey.fixed.within(sample.end.shifted(-sample.moved), reach));
        // Where the walk would end, on the steepest slope that it may take.
        let climb = asked + sample.up * (asked.norm() * steepness);
        let goal = sample.end.shifted(climb - sample.moved);
        near.extend(self.site.survey.fixed.within(goal, reach));
        // On a curved face, the nearest point can be walkable and that just ahead too steep.
        let tenth = sample.end.shifted(0.1 * climb - sample.moved);
        for ahead in [sample.end.shifted(0.1 * asked), tenth] {
            near.extend(self.site.survey.fixed.within(ahead, reach));
        }
        let height = |part: &Nearest| part.point.dot(&sample.up);
        let step_top =
            near.iter().map(height).fold(f64::MAX, f64::min) + f64::from(config.step_height);
        // A walk keeps to its floor, which can go down into a face that a level move would leave.
        let is_floor =
            |it: &&Nearest| it.normal.dot(&sample.up) >= f64::from(config.slope_limit).cos();
        let along =
            |it: &Nearest| asked - sample.up * (asked.dot(&it.normal) / it.normal.dot(&sample.up));
        let ways: Vec<_> = sample.near.iter().filter(is_floor).map(along).chain([asked]).collect();
        let blocks = |part: &Nearest| {
            let upward = part.normal.dot(&sample.up);
            let too_much = upward < f64::from(config.slope_limit).cos() || height(part) > step_top;
            // A ceiling can be in the way of any move on a slope.
            (too_much && ways.iter().any(|way| part.normal.dot(way) < 0.0)) || upward < -0.01
        };
        require(near.iter().any(blocks), FaultKind::Stall, || format!("near {near:?}"))?;

        match self.trail.leave(world, sample.deed, tolerance) {
            WayOut::Found => self.coverage.dead_ends += 1,
            WayOut::NotOwed => {}
            WayOut::Missing(places) => {
                return Err((FaultKind::Trapped, format!("it came by {places:?}")));
            }
        }
        Ok(())
    }
}
