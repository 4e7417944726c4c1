//! Whether a move has at most one part within reach, all along its way. Most have.

use super::triangles::Near;
use super::{Contact, Nearby, Part, Region};
use crate::contact::Capsule;
use rapier3d::math::{Real, Vector};

/// What may come within reach of a move.
#[derive(Clone, Copy)]
pub(crate) enum InReach<'a> {
    Nothing,
    One(Lone<'a>),
    /// Or the way leaves what has been gathered.
    Several,
}

#[derive(Clone, Copy)]
pub(crate) struct Lone<'a>(Piece<'a>);

#[derive(Clone, Copy)]
enum Piece<'a> {
    Part(&'a Part),
    Facet(Near<'a>),
}

impl Nearby<'_> {
    /// What may come within `margin` of the capsule as it moves by `delta`. No later answer depends on
    /// whether this was asked.
    #[inline(always)]
    pub fn in_reach(&self, capsule: &Capsule, delta: Vector, margin: Real) -> InReach<'_> {
        let region = Region::around(capsule, delta, margin);
        if !self.region.covers(&region) {
            return InReach::Several;
        }
        let (mut count, mut last) = (0, None);
        for part in &self.memory.parts {
            if part.may_reach(&region, capsule, delta) {
                (count, last) = (count + 1, Some(Piece::Part(part)));
            }
        }
        self.memory.triangles.for_each_near(
            capsule,
            Some(delta),
            margin,
            #[inline(always)]
            |facet| {
                (count, last) = (count + 1, Some(Piece::Facet(facet)));
            },
        );
        match last {
            None => InReach::Nothing,
            Some(piece) if count == 1 => InReach::One(Lone(piece)),
            Some(_) => InReach::Several,
        }
    }
}

impl Lone<'_> {
    /// Its contact at the end of a move by `delta`, exact within `margin`. None if a sweep that looks within `gap`
    /// could change that answer. Like [`Nearby::in_reach`], this leaves no trace.
    #[inline(always)]
    pub fn contact_after(
        self,
        capsule: &Capsule,
        delta: Vector,
        [gap, margin]: [Real; 2],
    ) -> Option<Contact> {
        let end = capsule.at(capsule.base + delta);
        match self.0 {
            Piece::Facet(facet) => Some(facet.contact(&end)),
            Piece::Part(part) => {
                let is_swept =
                    || part.may_reach(&Region::around(capsule, delta, gap), capsule, delta);
                let near = part.solid.peek(part.rounding, &end, margin, is_swept)?;
                Some(Contact::new(near, part.source))
            }
        }
    }
}
