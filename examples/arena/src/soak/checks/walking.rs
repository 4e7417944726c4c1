//! In a world where nothing moves, it rests, walks on and can walk back.

use super::{Examiner, FaultKind, Sample, Verdict, require};
use crate::soak::subject::Deed;
use oracle::{Nearest, wide};
use rapier3d::prelude::*;
use surefoot::Mover;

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
        let ground = sample.deed.movement.as_ref().and_then(|made| made.support.ground());
        let foothold = ground.map(|ground| wide(ground.point));
        let drop = std::mem::replace(&mut self.foothold, foothold)
            .zip(foothold)
            .map(|(old, new)| (old - new).dot(&sample.up));
        let walking = sample.deed.was_grounded && sample.deed.grounded && sample.began_clear();
        let on_foot = walking && !cue.jump && !cue.free && (cue.knock, cue.up) == (None, None);
        let asked = sample.deed.request.map(|request| sample.level(wide(request)));
        let (Some(asked), true, None) = (asked, on_foot, config.plane_lock) else {
            self.trail.clear();
            return Ok(());
        };
        let level = sample.level(sample.moved);
        let steepness = f64::from(config.slope_limit).tan();
        let went_down_a_step = sample.deed.movement.as_ref().is_none_or(|made| made.stepped < 0.0)
            || drop.is_some_and(|drop| {
                drop > f64::from(config.step_height) + level.norm() * steepness + sample.tolerance
            });
        if went_down_a_step
            || -sample.moved.dot(&sample.up) > level.norm() * steepness + sample.tolerance
        {
            self.trail.clear();
        } else if level.norm() > sample.tolerance {
            self.trail.push(from);
        }
        if asked.norm() < sample.tolerance || level.dot(&asked) >= 0.1 * asked.norm_squared() {
            return Ok(());
        }

        let reach = 2.0 * f64::from(config.skin) + 0.1 * asked.norm();
        let mut near = self.site.survey.fixed.within(sample.end, reach);
        near.extend(self.site.survey.fixed.within(sample.end.shifted(-sample.moved), reach));
        // Where the walk would end, on the steepest slope that it may take.
        let goal =
            sample.end.shifted(asked + sample.up * (asked.norm() * steepness) - sample.moved);
        near.extend(self.site.survey.fixed.within(goal, reach));
        // On a curved face, the nearest point can be walkable and that just ahead too steep.
        near.extend(self.site.survey.fixed.within(sample.end.shifted(0.1 * asked), reach));
        let height = |part: &Nearest| part.point.dot(&sample.up);
        let step_top =
            near.iter().map(height).fold(f64::MAX, f64::min) + f64::from(config.step_height);
        let blocks = |part: &Nearest| {
            let upward = part.normal.dot(&sample.up);
            let too_much = upward < f64::from(config.slope_limit).cos() || height(part) > step_top;
            // A ceiling can be in the way of any move on a slope.
            (too_much && part.normal.dot(&asked) < 0.0) || upward < -0.01
        };
        require(near.iter().any(blocks), FaultKind::Stall, || format!("near {near:?}"))?;

        let far = |place: &Vector| (*place - to).reject_from(config.up).length() > config.radius;
        let Some(start) = self.trail.iter().rposition(far) else { return Ok(()) };
        let trail = std::mem::take(&mut self.trail);
        self.coverage.dead_ends += 1;
        require(can_walk_out(world, sample.deed, &trail[start..]), FaultKind::Trapped, || {
            format!("it came by {:?}", &trail[start..])
        })
    }
}

/// Tries the way back along `trail`, and then sixteen headings.
fn can_walk_out(world: &PhysicsWorld, deed: &Deed, trail: &[Vector]) -> bool {
    let (config, queries) = (deed.config, world.query_pipeline());
    let mover = Mover::new(config).expect("it has moved");
    let level = |v: Vector| v.reject_from(config.up);
    let gets_out = |way: Vector| {
        let request = (level(way).normalize_or_zero() - 0.1 * config.up) * (0.45 * config.radius);
        let walk = |feet: Vector, _| {
            feet + mover.move_by(&queries, feet, request).expect("a short move").translation
        };
        level((0..6).fold(deed.to, walk) - deed.to).length() > 0.5 * config.radius
    };
    let heading = |i: u8| {
        let turn =
            Rotation::from_axis_angle(config.up, Real::from(i) * std::f32::consts::FRAC_PI_8);
        turn * config.up.any_orthonormal_vector()
    };
    trail.iter().map(|place| *place - deed.to).chain((0..16).map(heading)).any(gets_out)
}
