//! The bodies whose side of the capsule a character remembers.

use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use std::num::NonZeroU8;

/// A collider that has come into the capsule, which had no room to give way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Press {
    pub collider: ColliderHandle,
    /// The nearest place for the feet that is outside it, on their own side, in its space.
    pub outside: Vector,
}

/// A collider of a fast body nearby.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sighting {
    pub collider: ColliderHandle,
    /// The body's centre of mass, from the centre of the capsule's lower sphere.
    pub place: Vector,
    pub heading: Heading,
}

/// A direction in the world, to within half a degree. No byte is zero, so an optional sighting is no larger than a press.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Heading([NonZeroU8; 3]);

impl Heading {
    const UNIT: Real = i8::MAX as Real;

    pub fn of(velocity: Vector) -> Self {
        let parts = (velocity.normalize_or_zero() * Self::UNIT).round();
        Self::from_parts(parts.to_array().map(|it| it as i8))
    }

    /// Each is in 127ths. One below that range is taken for -127.
    pub fn from_parts(parts: [i8; 3]) -> Self {
        Self(parts.map(|it| NonZeroU8::new((it ^ i8::MIN) as u8).unwrap_or(NonZeroU8::MIN)))
    }

    pub fn parts(self) -> [i8; 3] {
        self.0.map(|it| it.get() as i8 ^ i8::MIN)
    }

    /// Whether a `way` goes along it, or strays from that by no more than `leeway`.
    pub fn is_kept_by(self, way: Vector, leeway: Real) -> bool {
        let along = Vector::from(self.parts().map(Real::from)).normalize_or_zero() * way.length();
        way.distance(along) <= leeway + way.length() / Self::UNIT
    }
}

/// The two share their room in a state, since one that is in a press has little use for the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Watch {
    Presses([Option<Press>; 2]),
    /// The nearest first.
    Sightings([Option<Sighting>; 2]),
}

impl Watch {
    pub const NONE: Self = Self::Presses([None; 2]);

    pub fn new(presses: [Option<Press>; 2], sightings: [Option<Sighting>; 2]) -> Self {
        match presses == [None; 2] && sightings != [None; 2] {
            true => Self::Sightings(sightings),
            false => Self::Presses(presses),
        }
    }

    #[inline]
    pub fn presses(&self) -> [Option<Press>; 2] {
        if let Self::Presses(presses) = *self { presses } else { [None; 2] }
    }

    pub fn sightings(&self) -> [Option<Sighting>; 2] {
        if let Self::Sightings(sightings) = *self { sightings } else { [None; 2] }
    }

    pub fn colliders(mut self) -> [Option<ColliderHandle>; 2] {
        self.colliders_mut().map(|slot| slot.copied())
    }

    pub fn colliders_mut(&mut self) -> [Option<&mut ColliderHandle>; 2] {
        match self {
            Self::Presses(all) => all.each_mut().map(|it| it.as_mut().map(|it| &mut it.collider)),
            Self::Sightings(all) => all.each_mut().map(|it| it.as_mut().map(|it| &mut it.collider)),
        }
    }

    pub fn keeping(&self, keeps: impl Fn(ColliderHandle) -> bool) -> Self {
        let mut presses = self.presses().into_iter().flatten().filter(|it| keeps(it.collider));
        let mut sightings = self.sightings().into_iter().flatten().filter(|it| keeps(it.collider));
        Self::new([presses.next(), presses.next()], [sightings.next(), sightings.next()])
    }
}
