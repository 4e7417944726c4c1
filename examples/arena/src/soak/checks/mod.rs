//! What must hold in every tick.

mod sensing;
mod solidity;
mod speeds;
mod trail;
mod walking;

pub use solidity::check_pairs;
pub use speeds::{check_flings, loose_velocities};

use super::subject::Deed;
use super::witness::{Nature, Witness};
use super::{Coverage, Site};
use crate::judge::ALLOWED_OVERLAP;
use oracle::{Capsule, Nearest, V, wide};
use rapier3d::prelude::*;
use std::collections::HashSet;
use surefoot::{CharacterEvent, Support};
use trail::Trail;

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
    /// surefoot, or rapier in the world that it left, panicked.
    Panic,
    /// A value is NaN or infinite.
    NotFinite,
    /// It began outside the fixed level and ended inside.
    Entered,
    /// It overlaps something, and reports no crush.
    Overlap,
    /// It went through a surface.
    PassedThrough,
    /// Something that moves went through it.
    Crossed,
    /// Two characters overlap and neither says so, or one walked into the other.
    Merged,
    /// It is wrong about a sensor, or touches what it should ignore.
    Misread,
    /// It gained more speed than anything near it had to give.
    Thrown,
    /// It gave a body more speed than it had to give.
    Flung,
    /// A collision in empty space made momentum or energy.
    Unconserved,
    /// With nothing asked, it or a body never came to rest.
    Sleepless,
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

pub type Verdict = Result<(), (FaultKind, String)>;

fn require(holds: bool, kind: FaultKind, what: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err((kind, what())) }
}

/// The world around a tick.
pub struct Evidence<'a> {
    pub world: &'a PhysicsWorld,
    pub witness: &'a Witness,
    /// The most speed that the hooks give, and the most that other characters can go at.
    pub hooks: Real,
    pub others: Real,
    /// All of the cast have been updated already.
    pub is_batch: bool,
}

impl Evidence<'_> {
    fn gap(&self, nature: Nature, capsule: Capsule, margin: f64) -> f64 {
        self.witness.gap(self.world, nature, capsule, margin)
    }
}

pub struct Examiner<'a> {
    site: &'a Site,
    /// Nothing moves or changes, and there are no hooks.
    is_calm: bool,
    pub coverage: Coverage,
    /// The last tick's end, and its gap to the fixed level.
    last: Option<(Vector, Real, f64)>,
    trail: Trail,
    idle_ticks: u32,
    /// The last tick's cue and move, and for how many ticks each move has undone the one before.
    swing: (Vector, V, u32),
    /// Outside this, it has fallen off a level that has no shell.
    bounds: Option<Aabb>,
    lost: bool,
    /// See [`Deed::is_in_trouble`].
    in_trouble: bool,
    /// It has been crushed since a turn of up, and so may have had no room for more than its lower sphere.
    is_folded: bool,
    /// The sensors that its events have put it in.
    entered: HashSet<ColliderHandle>,
}

/// One tick, as the oracle measures it.
struct Sample<'a> {
    deed: &'a Deed,
    up: V,
    end: Capsule,
    moved: V,
    /// The fixed parts near the end, nearest first.
    near: Vec<Nearest>,
    /// To all that is fixed.
    start_gap: f64,
    end_gap: f64,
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
    pub fn new(site: &'a Site, is_calm: bool) -> Self {
        Self {
            site,
            is_calm,
            coverage: Coverage::default(),
            last: None,
            trail: Trail::default(),
            idle_ticks: 0,
            swing: (Vector::ZERO, V::zeros(), 0),
            bounds: site.shell.is_none().then(|| {
                let Aabb { mins, maxs } = site.level.bounds();
                Aabb::new((mins - 20.0).with_y(mins.y), maxs + 20.0)
            }),
            lost: false,
            in_trouble: false,
            is_folded: false,
            entered: HashSet::new(),
        }
    }

    /// Whether it has fallen off the level, or is stuck where it was spawned.
    pub fn is_lost(&self) -> bool {
        self.lost
    }

    pub fn examine(&mut self, evidence: &Evidence<'_>, deed: &Deed) -> Verdict {
        require(is_finite(deed), FaultKind::NotFinite, String::new)?;
        require(!deed.differs, FaultKind::Replay, String::new)?;
        let sample = self.measure(evidence, deed);
        self.check_overlap(evidence, &sample)?;
        self.check_crossing(evidence, &sample)?;
        self.check_senses(evidence, &sample)?;
        speeds::check_throw(evidence, &sample, self.site.scale)?;
        self.check_passage(&sample)?;
        self.check_distance(evidence, &sample)?;
        self.check_lock(&sample)?;
        if self.is_calm {
            self.check_rest(&sample)?;
            self.check_shaking(&sample)?;
            self.check_progress(evidence.world, &sample)?;
        }
        let movement = deed.movement.as_ref();
        self.coverage += Coverage {
            ticks: 1,
            grounded: deed.grounded.into(),
            at_wall: sample.walls().next().is_some().into(),
            overlapped: (!sample.began_clear()).into(),
            crushed: movement.is_some_and(|movement| movement.crushed).into(),
            carried: movement.is_some_and(|movement| movement.carried != Vector::ZERO).into(),
            moves: deed
                .bodily
                .iter()
                .flat_map(|it| &it.events)
                .filter(|it| matches!(it, CharacterEvent::MoveBegan { .. }))
                .count() as u64,
            ..Coverage::default()
        };
        Ok(())
    }

    fn measure<'d>(&mut self, evidence: &Evidence<'_>, deed: &'d Deed) -> Sample<'d> {
        let config = &deed.config;
        let up = wide(config.up).normalize();
        let capsule = |feet| deed.capsule(feet);
        let tolerance = ALLOWED_OVERLAP * f64::from(self.site.scale);
        let reach = 2.0 * f64::from(config.skin) + tolerance;
        let start_gap = match self.last {
            Some((at, height, gap))
                if (at, height, deed.cue.up) == (deed.from, config.height, None) =>
            {
                gap
            }
            _ => self.site.survey.fixed.gap(capsule(deed.from), reach),
        };
        let end = capsule(deed.to);
        let near = self.site.survey.fixed.within(end, reach);
        let end_gap = near.first().map_or(reach, |near| near.gap);
        self.last = Some((deed.to, config.height, end_gap));
        let start_gap = evidence.gap(Nature::Fixed, capsule(deed.from), start_gap);
        // A turn of up can swing a capsule clear that was in the level. It began inside all the same.
        let unturned = deed.pivot.map(wide).map(|it| Capsule { a: it, b: it, ..end });
        let unturned =
            unturned.map(|it| evidence.gap(Nature::Fixed, it, self.site.survey.fixed.gap(it, 0.0)));
        let start_gap = unturned.filter(|gap| *gap < -tolerance).unwrap_or(start_gap);
        let end_gap = evidence.gap(Nature::Fixed, end, end_gap);
        let moved = wide(deed.to) - wide(deed.from);
        Sample { deed, up, end, moved, near, start_gap, end_gap, tolerance }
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
        // A push that takes over a part of the move comes first, and bends the way.
        let given = deed.movement.as_ref().map_or(Vector::ZERO, |it| it.carried + it.pushed_out);
        let gap = || self.site.survey.fixed.least_gap_along(end, wide(given) - moved, 0.0);
        let clear = !straight || moved.norm() < end.radius || gap() >= -sample.tolerance;
        require(clear, FaultKind::PassedThrough, || format!("the gap fell to {}", gap()))
    }

    fn check_distance(&self, evidence: &Evidence<'_>, sample: &Sample<'_>) -> Verdict {
        let Sample { deed, tolerance, .. } = *sample;
        let skin = f64::from(deed.config.skin);
        let given = deed.movement.as_ref().map(|made| wide(made.carried) + wide(made.pushed_out));
        let has_cause = !self.is_calm || sample.start_gap < skin;
        if let (Some(given), false) = (given, has_cause) {
            require(given.norm() <= tolerance, FaultKind::TooFar, || {
                format!("pushed by {given:?}")
            })?;
        }
        if given.is_none() && sample.start_gap < 0.99 * skin {
            return Ok(());
        }
        // The ground sets the height. A move may begin and end anywhere in the skin.
        // Hooks add belts, slides on ice and soft pushes.
        let longest = if evidence.hooks > 0.0 { f64::INFINITY } else { deed.longest.into() };
        let own = sample.level(sample.moved - given.unwrap_or_default()).norm();
        require(own <= longest * 1.001 + skin + tolerance, FaultKind::TooFar, || {
            format!("went {own} of {}", deed.longest)
        })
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
