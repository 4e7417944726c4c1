//! A move that might be made, as a value.
//!
//! Each stage of a walk or a flight takes a trial and returns another. To reject one is to drop it.

use super::{Touch, ground::Ground};
use crate::nearby::Contact;
use crate::store::List;
use rapier3d::math::{Real, Vector};

/// A place for the capsule.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The centre of its lower sphere.
    pub base: Vector,
    /// What it touches there, nearest first and without seams.
    pub contacts: List<Contact>,
}

/// A stance, and what happened on the way to it.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub stance: Stance,
    /// What it stands on. Moving forgets it, until a later stage looks again.
    pub ground: Option<Ground>,
    /// The surfaces that were in the way.
    pub collisions: List<Touch>,
    /// The normal of the floor that it went along when a wall last turned it.
    pub floor: Vector,
    /// The direction in which it was stopped dead. It is level, but in free movement.
    pub dead_end: Option<Vector>,
    /// It rose by other means than a floor, so it counts only if it ends on the ground.
    pub climbed: bool,
    /// It came down on a floor, with this share of its move left.
    pub landed: Option<Real>,
    /// A downward move was turned into a slide along a slope.
    pub slid: bool,
    /// It has left to the next move the push that gives it its skin back.
    pub owes_skin: bool,
}

impl Trial {
    pub fn at(stance: Stance) -> Self {
        Self {
            stance,
            ground: None,
            collisions: List::EMPTY,
            floor: Vector::Y,
            dead_end: None,
            climbed: false,
            landed: None,
            slid: false,
            owes_skin: false,
        }
    }

    pub fn moved_to(self, stance: Stance) -> Self {
        Self { stance, ground: None, ..self }
    }
}
