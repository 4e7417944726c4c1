//! How far the capsule can go in a straight line.
//!
//! Conservative advancement on the same distance that contacts use, so the two cannot disagree.

use super::{Contact, Nearby, Region, Source};
use crate::contact::{Capsule, Proximity};
use crate::tolerances::{ADVANCES, CLIP, HALVINGS, HOP, LEAST_HOP, RESTING, SAME_NORMAL};
use rapier3d::math::{Real, Vector};

/// What a sweep stops at.
#[derive(Clone, Copy)]
pub(crate) struct Guard {
    /// The gap to keep. From what is nearer already, the present gap is kept.
    pub gap: Real,
    /// Picks the parts to go through, by how they stand at the start.
    pub ignores: fn(&Contact) -> bool,
}

impl Guard {
    pub fn at(gap: Real) -> Self {
        Self { gap, ignores: |_| false }
    }
}

pub(crate) struct Sweep<'a> {
    pub capsule: Capsule,
    pub delta: Vector,
    pub guard: Guard,
    pub slop: Real,
    /// What the capsule touches at the start. Seams in those surfaces do not stop it.
    pub touching: &'a [Contact],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The share of the move that is free.
    pub fraction: Real,
    pub contact: Contact,
}

impl Nearby<'_> {
    /// A sweep that stops among the parts at hand needs no others, however far it was to go.
    pub fn sweep(&mut self, sweep: &Sweep<'_>) -> Option<Hit> {
        let hit = self.first_hit(sweep);
        let travel = sweep.delta * hit.map_or(1.0, |hit| hit.fraction);
        if self.cover(&Region::around(&sweep.capsule, travel, sweep.guard.gap)) {
            self.first_hit(sweep)
        } else {
            hit
        }
    }

    /// Calls `visit` for every part in the way, however many come before it.
    pub fn each_hit(&mut self, sweep: &Sweep<'_>, mut visit: impl FnMut(Hit)) {
        self.cover(&Region::around(&sweep.capsule, sweep.delta, sweep.guard.gap));
        self.hits(sweep, |hit| {
            visit(hit);
            1.0
        });
    }

    fn first_hit(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        let mut first = None;
        self.hits(sweep, |hit| first.insert(hit).fraction);
        first
    }

    /// `visit` returns the fraction past which hits are of no interest.
    #[inline]
    fn hits(&self, sweep: &Sweep<'_>, mut visit: impl FnMut(Hit) -> Real) {
        let Sweep { capsule, delta, .. } = sweep;
        // Just short of that gap, so that what the capsule rests on is ruled out cheaply.
        let margin = sweep.guard.gap - sweep.slop;
        let (region, mut limit) = (Region::around(capsule, *delta, margin), 1.0);
        for part in &self.memory.parts {
            if !part.may_reach(&region, capsule, *delta * limit) {
                continue;
            }
            let hit = sweep.against(part.source, part.solid.is_convex(), limit, |capsule| {
                part.proximity(capsule, Real::INFINITY)
            });
            limit = hit.filter(|hit| self.holds(&hit.contact)).map_or(limit, &mut visit);
        }
        self.memory.triangles.for_each_near(capsule, Some(*delta), margin, |facet| {
            // Behind the plane of something that the capsule slides along, it cannot be reached.
            let shields = |near: &Contact| {
                near.gap + near.normal.dot(*delta).min(0.0) - facet.height_over(near)
                    >= margin.min(near.gap.max(0.0) - sweep.slop)
            };
            if sweep.touching.iter().take(3).any(shields) {
                return;
            }
            let triangle = facet.triangle();
            if triangle.stays_clear(capsule, *delta * limit, margin) {
                return;
            }
            let hit = sweep.against(
                facet.source,
                true,
                limit,
                #[inline(always)]
                |capsule| triangle.proximity(capsule).with_radii(0.0, capsule),
            );
            limit = hit.filter(|hit| self.holds(&hit.contact)).map_or(limit, &mut visit);
        });
    }
}

impl Sweep<'_> {
    /// Up to the very surface of anything.
    pub fn bare(capsule: Capsule, delta: Vector, slop: Real) -> Self {
        Self { capsule, delta, guard: Guard::at(0.0), slop, touching: &[] }
    }

    /// The hit on one part, unless it comes after `limit`.
    #[inline]
    fn against(
        &self,
        source: Source,
        convex: bool,
        limit: Real,
        proximity: impl Fn(&Capsule) -> Proximity,
    ) -> Option<Hit> {
        let start = self.at(0.0, source, &proximity);
        // An earlier sweep may have ended a trace inside, which is no overlap to go on through.
        let near = Proximity { gap: start.contact.gap + RESTING * self.slop, ..start.contact.near };
        if (self.guard.ignores)(&Contact { near, source }) {
            return None;
        }
        let mut stop = self.guard.gap.min(start.contact.gap);
        if !convex {
            return self.creep(start, stop, limit, |share| self.at(share, source, &proximity));
        }
        let mut now = start;
        for _ in 0..ADVANCES {
            // A convex part lies wholly behind its contact plane, so it is safe to go that far.
            let Hit { fraction, contact } = now;
            let closing = -contact.normal.dot(self.delta);
            let reached = contact.gap - closing * (1.0 - fraction) < stop - self.slop;
            // A move that was clipped by this plane, or by its twin, goes along it.
            if !reached || closing <= (CLIP + SAME_NORMAL) * self.delta.length() {
                return None;
            }
            if contact.gap > stop + self.slop {
                let next = fraction + (contact.gap - stop) / closing;
                if next > limit {
                    return None;
                }
                now = self.at(next, source, &proximity);
            } else if let Some(gap) = self.seam_gap(&contact, start.contact.gap)
                && gap < stop - self.slop
            {
                stop = gap;
            } else {
                break;
            }
        }
        Some(now)
    }

    /// The contact with one part, after `fraction` of the move.
    #[inline(always)]
    fn at(&self, fraction: Real, source: Source, near: &impl Fn(&Capsule) -> Proximity) -> Hit {
        let near = near(&self.capsule.at(self.capsule.base + self.delta * fraction));
        Hit { fraction, contact: Contact::new(near, source) }
    }

    /// If `contact` is a seam in a surface that the capsule already slides along, the gap down to
    /// which it is harmless. The sweep began at `start_gap` from it.
    fn seam_gap(&self, contact: &Contact, start_gap: Real) -> Option<Real> {
        let tolerance = RESTING * self.slop;
        let surface = self.touching.iter().find(|surface| {
            surface.normal.dot(self.delta) > -self.slop && surface.hides(contact.point, tolerance)
        })?;
        // However deep the capsule is in one thing, that lets it into no other.
        let is_in_both =
            start_gap < -tolerance && surface.source.mobility == contact.source.mobility;
        Some(surface.gap - tolerance).filter(|gap| *gap >= 0.0 || is_in_both)
    }

    /// A concave part has no safe plane: go in hops too short to cross it, then close in by halves.
    #[cold]
    fn creep(&self, start: Hit, stop: Real, limit: Real, at: impl Fn(Real) -> Hit) -> Option<Hit> {
        let blocked = |hit: &Hit| hit.contact.gap < stop - self.slop;
        let length = self.delta.length();
        let mut free = start;
        let mut wall = loop {
            let hop = free.contact.gap.max(HOP * self.capsule.radius) / length;
            let next = at((free.fraction + hop.max(LEAST_HOP)).min(limit));
            if blocked(&next) {
                break next.fraction;
            } else if next.fraction >= limit {
                return None;
            }
            free = next;
        };
        for _ in 0..HALVINGS {
            let middle = at(0.5 * (free.fraction + wall));
            if blocked(&middle) {
                wall = middle.fraction;
            } else {
                free = middle;
            }
        }
        Some(free)
    }
}
