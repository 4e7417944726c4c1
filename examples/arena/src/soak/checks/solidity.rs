//! Nothing overlaps a capsule unreported, and nothing that moves goes through one.

use super::{Evidence, Examiner, FaultKind, Sample, Verdict, require};
use crate::judge::ALLOWED_OVERLAP;
use crate::soak::subject::Deed;
use crate::soak::witness::{Nature, Watched};
use oracle::{Capsule, Geometry, wide};
use rapier3d::prelude::*;
use surefoot::Movement;

/// Radians in a tick. After more of a turn, a straight line is not the way that a capsule came.
const STRAIGHT: Real = 0.1;

impl Examiner<'_> {
    pub(super) fn check_overlap(
        &mut self,
        evidence: &Evidence<'_>,
        sample: &Sample<'_>,
    ) -> Verdict {
        let Sample { deed, end, tolerance, end_gap: gap, .. } = *sample;
        self.lost =
            gap < -tolerance || self.bounds.is_some_and(|it| !it.contains_local_point(deed.to));
        let is_crushed = deed.movement.as_ref().is_some_and(|it| it.crushed);
        self.is_folded =
            is_crushed && deed.bodily.is_some() && (self.is_folded || deed.cue.up.is_some());
        let ball = Capsule { b: end.a, ..end };
        let is_outside = gap >= -tolerance
            || self.is_folded
                && evidence.gap(Nature::Fixed, ball, self.site.survey.fixed.gap(ball, 0.0))
                    >= -tolerance;
        require(is_outside || !sample.began_clear(), FaultKind::Entered, || {
            format!("the gap went from {} to {gap}", sample.start_gap)
        })?;
        let Some(movement) = deed.movement.as_ref().filter(|it| !it.crushed) else { return Ok(()) };
        // A shallow overlap with a loose body soon ends, so it is no crush. It is still reported.
        let rounding = f64::from(deed.rounding());
        let allowed = if movement.stuck { 0.5 * end.radius } else { rounding };
        let machines = evidence.gap(Nature::Machine, end, 0.0);
        // Later in a batch, another may have put a body back into it, which its next update reports.
        let loose = evidence.witness.each(evidence.world, &[Nature::Loose]);
        let loose = loose.filter(|it| !(evidence.is_batch && it.is_put_back(evidence.world)));
        let loose = loose.map(|it| it.gap(evidence.world, end, 0.0)).fold(0.0, f64::min);
        require(gap.min(machines).min(loose + allowed) >= -tolerance, FaultKind::Overlap, || {
            format!("gaps: {gap} to the level, {machines} to machines, {loose} to loose bodies")
        })
    }

    /// Seen from a moving body, the capsule's middle never goes through it. A long move of its own may
    /// go round, and one with no mass is not moved by loose bodies.
    pub(super) fn check_crossing(
        &mut self,
        evidence: &Evidence<'_>,
        sample: &Sample<'_>,
    ) -> Verdict {
        let Sample { deed, end, moved, .. } = *sample;
        let was_in_trouble = std::mem::replace(&mut self.in_trouble, deed.is_in_trouble());
        let Some(movement) = &deed.movement else { return Ok(()) };
        let own = moved - wide(movement.carried) - wide(movement.pushed_out);
        let is_moved = deed.cue.teleport.or(deed.cue.up).is_some() || !sample.began_clear();
        if own.norm() > 0.5 * end.radius || is_moved || was_in_trouble || self.in_trouble {
            return Ok(());
        }
        let natures = [Nature::Machine, Nature::Loose];
        // Out of a machine that was teleported onto it, it takes the nearest way, whatever lies about.
        let is_ejected = f64::from(movement.pushed_out.length()) > 2.0 * end.radius
            && evidence.gap(Nature::Machine, end.shifted(-moved), 0.0) < -0.5 * end.radius;
        let natures = &natures[..1 + usize::from(deed.bodily.is_some() && !is_ejected)];
        let middle = (end.a + end.b) / 2.0;
        let core = Capsule { a: middle, b: middle, radius: 0.1 * end.radius };
        for it in evidence.witness.each(evidence.world, natures) {
            let now = evidence.world.colliders[it.collider].position();
            let is_straight =
                |before: &Pose| before.rotation.angle_between(now.rotation) < STRAIGHT;
            let Some(before) = it.before.filter(is_straight) else { continue };
            let start = Watched::local(&before, core.shifted(-moved));
            let way = Watched::local(now, core).a - start.a;
            // What goes two heights in a tick was teleported.
            let travel = before.translation.distance(now.translation).max(it.speed() * deed.cue.dt);
            // So was what passes rapier's speed limit, since its velocity then tells less than its move.
            let limit = evidence.world.integration_parameters.max_linear_velocity() * deed.cue.dt;
            let is_capped = before.translation.distance(now.translation) > limit;
            let travel = f64::from(travel).max(way.norm());
            if way.norm() < end.radius || is_capped || travel > 1.5 * f64::from(deed.config.height)
            {
                continue;
            }
            // With no memory, a move looks half a height for what has gone through it.
            let sight = 0.5 * f64::from(deed.config.height);
            if deed.bodily.is_none() && it.gap(evidence.world, end.shifted(-moved), sight) >= sight
            {
                continue;
            }
            let whole = Watched::local(&before, end.shifted(-moved));
            let crosses = it.geometry().least_gap_along(start, way, 0.0) < 0.0
                && it.geometry().gap(whole, 0.0) >= 0.0
                && !(it.nature == Nature::Loose && self.has_tunnelled(evidence, it, &before));
            require(!crosses, FaultKind::Crossed, || format!("{:?} {:?}", it.nature, it.collider))?;
        }
        Ok(())
    }

    /// Whether rapier took a loose body's origin through another solid in the last step, or out of one. No update can
    /// tell that from a bounce off that solid.
    fn has_tunnelled(&self, evidence: &Evidence<'_>, body: &Watched, before: &Pose) -> bool {
        let pose = |it: &Watched| evidence.world.colliders[it.collider].position();
        let [from, to] = [before, pose(body)].map(|it| wide(it.translation));
        let [from, to] =
            [from, to].map(|it| Capsule { a: it, b: it, radius: 1e-3 * (to - from).norm() });
        let goes_through = |solid: &Geometry, [from, to]: [Capsule; 2]| {
            solid.least_gap_along(from, to.a - from.a, 0.0) < 0.0 && solid.gap(to, 0.0) >= 0.0
        };
        let is_crossed = |it: &Watched| {
            it.collider != body.collider
                && goes_through(it.geometry(), [from, to].map(|end| Watched::local(pose(it), end)))
        };
        goes_through(&self.site.survey.fixed, [from, to])
            || evidence
                .witness
                .each(evidence.world, &[Nature::Fixed, Nature::Machine, Nature::Loose])
                .any(is_crossed)
    }
}

/// Two characters overlap only while one says so, and neither walks into the other. `gaps` has the
/// gap of each pair in the last tick.
pub fn check_pairs(deeds: &[Deed], gaps: &mut Vec<f64>, scale: Real) -> Verdict {
    let (before, tolerance) = (std::mem::take(gaps), ALLOWED_OVERLAP * f64::from(scale));
    for (i, a) in deeds.iter().enumerate() {
        for (j, b) in deeds[..i].iter().enumerate() {
            let (gap, was) = (gap_between(a, b), before.get(gaps.len()).copied());
            gaps.push(gap);
            let is_moved = |it: &Deed| it.cue.teleport.or(it.cue.up).is_some();
            let is_crushed = |it: &Deed| it.movement.as_ref().is_some_and(|it| it.crushed);
            let given = |it: &Deed| {
                let shown = it.bodily.as_ref().map_or(0.0, |bodily| bodily.shown * it.cue.dt);
                let shoves = it.bodily.as_ref().is_some_and(|bodily| bodily.shoves);
                let given = |it: &Movement| {
                    // A shove that undoes a walk counts as a push, and may cancel part of a real one.
                    let is_shoved = shoves && it.pushed_out != Vector::ZERO;
                    let hidden = if is_shoved { it.translation - it.carried } else { Vector::ZERO };
                    it.carried.length() + it.pushed_out.length().max(hidden.length())
                };
                shown + it.movement.as_ref().map_or(0.0, given)
            };
            let least = match was.filter(|_| !is_moved(a) && !is_moved(b)) {
                _ if !a.is_in_trouble() && !b.is_in_trouble() => -f64::from(a.rounding()),
                Some(was) if was >= 0.0 && !is_crushed(a) && !is_crushed(b) => {
                    -f64::from(given(a) + given(b))
                }
                _ => f64::MIN,
            };
            require(gap >= least - tolerance, FaultKind::Merged, || {
                format!("characters {i} and {j}: from {was:?} to {gap}\n{a:?}\n{b:?}")
            })?;
        }
    }
    Ok(())
}

/// It is no more than the radius.
fn gap_between(a: &Deed, b: &Deed) -> f64 {
    let (config, margin) = (b.config, f64::from(a.config.radius));
    if a.to.distance(b.to) > 2.0 * (a.config.height + config.height) {
        return margin;
    }
    let ends = [config.radius, config.height - config.radius].map(|it| config.up.normalize() * it);
    let other = ColliderBuilder::capsule_from_endpoints(ends[0], ends[1], config.radius);
    let other = other.translation(b.to).build();
    Geometry::new([(ColliderHandle::invalid(), &other)]).gap(a.capsule(a.to), margin)
}
