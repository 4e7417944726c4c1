//! What must hold in every tick.

use super::subject::Deed;
use super::witness::Witness;
use super::{Coverage, Site};
use crate::Stage;
use crate::judge::ALLOWED_OVERLAP;
use oracle::{Capsule, Nearest, V, wide};
use rapier3d::prelude::*;
use surefoot::{Mover, Support};

/// A promise that was broken.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Which promise.
    pub kind: FaultKind,
    /// The tick of the trial.
    pub tick: u32,
    /// What was measured, and the whole tick.
    pub details: String,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, tick: u32, details: String) -> Self {
        Self { kind, tick, details }
    }
}

/// The promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    /// A value is NaN or infinite.
    NotFinite,
    /// It began outside the fixed level and ended inside.
    Entered,
    /// It overlaps something, and reports no crush.
    Overlap,
    /// It went through a surface.
    PassedThrough,
    /// It went further than it was asked, pushed out and carried.
    TooFar,
    /// It left the plane that it is locked to.
    OffPlane,
    /// It made under a tenth of a walk with nothing in the way.
    Stall,
    /// It walked in and cannot walk out.
    Trapped,
    /// It moved while standing with nothing asked.
    Restless,
    /// A steady push made it go to and fro by over 2 mm, for eight ticks.
    Shake,
    /// The same move from the same state gave another result.
    Replay,
}

type Verdict = Result<(), (FaultKind, String)>;

fn require(holds: bool, kind: FaultKind, what: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err((kind, what())) }
}

pub struct Examiner<'a> {
    site: &'a Site,
    witness: &'a Witness,
    pub coverage: Coverage,
    /// The last tick's end, and its gap to the fixed level.
    last: Option<(Vector, Real, f64)>,
    /// Where it has walked since it last jumped, fell, or went down a step.
    trail: Vec<Vector>,
    idle_ticks: u32,
    /// The last tick's cue and move, and for how many ticks each move has undone the one before.
    swing: (Vector, V, u32),
    /// The point that it stood on.
    foothold: Option<V>,
    lowest: Real,
    lost: bool,
}

/// One tick, as the oracle measures it.
struct Sample<'a> {
    deed: &'a Deed,
    up: V,
    end: Capsule,
    moved: V,
    /// The fixed parts near the end, nearest first.
    near: Vec<Nearest>,
    start_gap: f64,
    /// 2 mm at the site's scale.
    tolerance: f64,
}

impl Sample<'_> {
    fn level(&self, v: V) -> V {
        v - self.up * v.dot(&self.up)
    }

    fn walls(&self) -> impl Iterator<Item = &Nearest> {
        let walkable = f64::from(self.deed.config.slope_limit).cos();
        self.near.iter().filter(move |near| near.normal.dot(&self.up) < walkable)
    }

    fn began_clear(&self) -> bool {
        self.start_gap >= 0.0
    }
}

impl<'a> Examiner<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self {
            site,
            witness: &site.witness,
            coverage: Coverage::default(),
            last: None,
            trail: Vec::new(),
            idle_ticks: 0,
            swing: (Vector::ZERO, V::zeros(), 0),
            foothold: None,
            lowest: if site.shell.is_some() { Real::MIN } else { site.level.bounds().mins.y },
            lost: false,
        }
    }

    /// Whether it has fallen off the level, or is stuck where it was spawned.
    pub fn is_lost(&self) -> bool {
        self.lost
    }

    pub fn examine(&mut self, stage: &Stage, deed: &Deed) -> Verdict {
        require(is_finite(deed), FaultKind::NotFinite, String::new)?;
        require(!deed.differs, FaultKind::Replay, String::new)?;
        let sample = self.measure(deed);
        self.check_overlap(stage, &sample)?;
        self.check_passage(&sample)?;
        self.check_distance(&sample)?;
        self.check_lock(&sample)?;
        if !self.witness.has_motion() {
            self.check_rest(&sample)?;
            self.check_shaking(&sample)?;
            self.check_progress(stage, &sample)?;
        }
        let movement = deed.movement.as_ref();
        self.coverage += Coverage {
            ticks: 1,
            grounded: deed.grounded.into(),
            at_wall: sample.walls().next().is_some().into(),
            overlapped: (!sample.began_clear()).into(),
            crushed: movement.is_some_and(|movement| movement.crushed).into(),
            carried: movement.is_some_and(|movement| movement.carried != Vector::ZERO).into(),
            ..Coverage::default()
        };
        Ok(())
    }

    fn measure<'d>(&mut self, deed: &'d Deed) -> Sample<'d> {
        let config = &deed.config;
        let up = wide(config.up).normalize();
        let capsule =
            |feet| Capsule::standing(wide(feet), up, config.height.into(), config.radius.into());
        let tolerance = ALLOWED_OVERLAP * f64::from(self.site.scale);
        let reach = 2.0 * f64::from(config.skin) + tolerance;
        let start_gap = match self.last {
            Some((at, height, gap))
                if (at, height, deed.cue.up) == (deed.from, config.height, None) =>
            {
                gap
            }
            _ => self.witness.fixed.gap(capsule(deed.from), reach),
        };
        let end = capsule(deed.to);
        let near = self.witness.fixed.within(end, reach);
        self.last = Some((deed.to, config.height, near.first().map_or(reach, |near| near.gap)));
        Sample { deed, up, end, moved: wide(deed.to) - wide(deed.from), near, start_gap, tolerance }
    }

    fn check_overlap(&mut self, stage: &Stage, sample: &Sample<'_>) -> Verdict {
        let Sample { deed, end, tolerance, .. } = *sample;
        let gap = sample.near.first().map_or(0.0, |near| near.gap);
        self.lost = gap < -tolerance || deed.to.y < self.lowest;
        require(gap >= -tolerance || !sample.began_clear(), FaultKind::Entered, || {
            format!("the gap went from {} to {gap}", sample.start_gap)
        })?;
        if deed.movement.as_ref().is_none_or(|movement| movement.crushed) {
            return Ok(());
        }
        // rapier's solver ends a loose body's overlap, which is a crush only past half the radius.
        let machines = self.witness.moving_gap(stage, end, false, 0.0);
        let loose = self.witness.moving_gap(stage, end, true, 0.0) + 0.5 * end.radius;
        require(gap.min(machines).min(loose) >= -tolerance, FaultKind::Overlap, || {
            format!("gaps: {gap} to the level, {machines} to machines, {loose} to loose bodies")
        })
    }

    /// A move that slid has no known path, so the shell judges it. One that met nothing is straight.
    fn check_passage(&mut self, sample: &Sample<'_>) -> Verdict {
        let Sample { deed, end, moved, .. } = *sample;
        let middle = |feet: Vector| feet + deed.config.up * deed.config.radius;
        let [was_in, is_in] = [deed.from, deed.to].map(|feet| self.site.encloses(middle(feet)));
        self.lost |= is_in == Some(false);
        if !sample.began_clear() {
            return Ok(());
        }
        require(was_in == is_in, FaultKind::PassedThrough, || "through the shell".into())?;
        let straight = !(deed.blocked || deed.grounded)
            && sample.start_gap > 2.0 * f64::from(deed.config.skin)
            && deed
                .request
                .is_some_and(|request| (wide(request) - moved).norm() < sample.tolerance);
        let gap = || self.witness.fixed.least_gap_along(end, -moved, 0.0);
        let clear = !straight || moved.norm() < end.radius || gap() >= -sample.tolerance;
        require(clear, FaultKind::PassedThrough, || format!("the gap fell to {}", gap()))
    }

    fn check_distance(&self, sample: &Sample<'_>) -> Verdict {
        let Sample { deed, tolerance, .. } = *sample;
        let skin = f64::from(deed.config.skin);
        let given = deed.movement.as_ref().map(|made| wide(made.carried) + wide(made.pushed_out));
        let has_cause = self.witness.has_motion() || sample.start_gap < skin;
        if let (Some(given), false) = (given, has_cause) {
            require(given.norm() <= tolerance, FaultKind::TooFar, || {
                format!("pushed by {given:?}")
            })?;
        }
        if given.is_none() && sample.start_gap < 0.99 * skin {
            return Ok(());
        }
        // The ground sets the height. A move may begin and end anywhere in the skin.
        let own = sample.level(sample.moved - given.unwrap_or_default()).norm();
        require(
            own <= f64::from(deed.longest) * 1.001 + skin + tolerance,
            FaultKind::TooFar,
            || format!("went {own} of {}", deed.longest),
        )
    }

    /// The plane leans with up, so a capsule that leans is not judged.
    fn check_lock(&self, sample: &Sample<'_>) -> Verdict {
        let is_upright =
            sample.deed.config.up.abs_diff_eq(self.site.frame.rotation * Vector::Y, 1e-6);
        let lock = sample.deed.config.plane_lock.filter(|_| is_upright).unwrap_or_default();
        let off = wide(lock).dot(&sample.moved).abs();
        let allowed = sample.tolerance + 1e-3 * sample.moved.norm();
        require(off <= allowed, FaultKind::OffPlane, || format!("by {off}"))
    }

    fn check_rest(&mut self, sample: &Sample<'_>) -> Verdict {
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

    fn check_shaking(&mut self, sample: &Sample<'_>) -> Verdict {
        let Sample { deed, moved, tolerance, .. } = *sample;
        let (velocity, before, count) = self.swing;
        let steady = deed.cue.velocity == velocity && !deed.cue.jump && sample.began_clear();
        let undoes = moved.norm() > tolerance && (moved + before).norm() < 0.25 * moved.norm();
        self.swing = (deed.cue.velocity, moved, if steady && undoes { count + 1 } else { 0 });
        require(self.swing.2 < 8, FaultKind::Shake, || format!("by {}", moved.norm()))
    }

    fn check_progress(&mut self, stage: &Stage, sample: &Sample<'_>) -> Verdict {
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
        let mut near = self.witness.fixed.within(sample.end, reach);
        near.extend(self.witness.fixed.within(sample.end.shifted(-sample.moved), reach));
        // Where the walk would end, on the steepest slope that it may take.
        let goal =
            sample.end.shifted(asked + sample.up * (asked.norm() * steepness) - sample.moved);
        near.extend(self.witness.fixed.within(goal, reach));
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
        require(can_walk_out(stage, sample.deed, &trail[start..]), FaultKind::Trapped, || {
            format!("it came by {:?}", &trail[start..])
        })
    }
}

/// Tries the way back along `trail`, and then sixteen headings.
fn can_walk_out(stage: &Stage, deed: &Deed, trail: &[Vector]) -> bool {
    let (config, queries) = (deed.config, stage.world.query_pipeline());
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

fn is_finite(deed: &Deed) -> bool {
    let sound = |made: &surefoot::Movement| {
        let footing = match made.support {
            Support::Ground(footing) | Support::Steep(footing) => Some(footing),
            Support::Air => None,
        };
        (made.carried + made.pushed_out + made.stepped).is_finite()
            && made
                .touches()
                .iter()
                .all(|touch| (touch.point + touch.gap).is_finite() && touch.normal.is_normalized())
            && footing.is_none_or(|footing| {
                (footing.point + footing.velocity).is_finite()
                    && footing.normal.is_normalized()
                    && footing.surface_normal.is_normalized()
            })
    };
    deed.to.is_finite() && deed.movement.as_ref().is_none_or(sound)
}

#[cfg(test)]
mod tests;
