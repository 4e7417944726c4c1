//! The bodies whose side of the capsule a character remembers.

use super::rough::Rough;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::Vector;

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
    /// The one that it was left with, in the world.
    pub velocity: Rough,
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
