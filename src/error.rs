//! The crate's error, and the checks that raise it.

use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use std::fmt;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A config field is out of range.
    #[non_exhaustive]
    InvalidConfig {
        /// The field's name.
        field: &'static str,
        /// What it must be, in words.
        expected: &'static str,
    },
    /// An argument is NaN, infinite or past a limit.
    #[non_exhaustive]
    InvalidInput {
        /// The argument's name.
        argument: &'static str,
        /// What it must be, in words.
        expected: &'static str,
    },
    /// The character's body or collider was removed, or is not in the world given. Handles do not
    /// say whose they are, so a world built in just the same order passes for the character's own.
    MissingBody,
    /// The tick is not among those that a [`History`](crate::net::History) or a
    /// [`Predictor`](crate::net::Predictor) keeps: it is too old, or has not been played yet.
    #[non_exhaustive]
    TickNotKept {
        /// The tick.
        tick: u64,
    },
    /// The character rides a platform that was too far off in an earlier tick for a
    /// [`History`](crate::net::History) to keep it.
    #[non_exhaustive]
    RideNotKept {
        /// The tick.
        tick: u64,
    },
    /// A value to encode names a collider that the game's [`Ids`](crate::net::Ids) have no id for.
    #[non_exhaustive]
    NoId {
        /// The collider.
        collider: ColliderHandle,
    },
    /// Bytes name an id that the game's [`Ids`](crate::net::Ids) have no collider for.
    #[non_exhaustive]
    UnknownId {
        /// The id.
        id: u64,
    },
    /// Bytes end before the value that they hold.
    CutShort,
    /// Bytes hold no valid value, or one of another format.
    #[non_exhaustive]
    Damaged {
        /// The name of what is wrong in them.
        field: &'static str,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidConfig { field, expected } => {
                write!(f, "config field `{field}` must be {expected}")
            }
            Self::InvalidInput { argument, expected } => {
                write!(f, "`{argument}` must be {expected}")
            }
            Self::MissingBody => f.write_str(
                "the character's body or collider is not in this world: \
                 it was removed, or belongs to another",
            ),
            Self::TickNotKept { tick } => {
                write!(f, "tick {tick} is too old, or has not been played")
            }
            Self::RideNotKept { tick } => {
                write!(f, "tick {tick} was kept without the platform that the character rides")
            }
            Self::NoId { collider } => {
                let (index, generation) = collider.into_raw_parts();
                write!(f, "collider {index} of generation {generation} has no id")
            }
            Self::UnknownId { id } => write!(f, "no collider has the id {id}"),
            Self::CutShort => f.write_str("the bytes are cut short"),
            Self::Damaged { field } => write!(f, "damaged bytes: `{field}` is out of range"),
        }
    }
}

impl std::error::Error for Error {}

/// The largest magnitude accepted for any length, speed or mass, so that its square stays finite.
pub(crate) const LARGEST: Real = 1e15;

pub(crate) fn config(ok: bool, field: &'static str, expected: &'static str) -> Result<(), Error> {
    ok.then_some(()).ok_or(Error::InvalidConfig { field, expected })
}

pub(crate) fn positive(value: Real, field: &'static str) -> Result<(), Error> {
    config(value.is_finite() && value > 0.0, field, "finite and above zero")?;
    config((1.0 / LARGEST..=LARGEST).contains(&value), field, "from 1e-15 to 1e15")
}

pub(crate) fn not_negative(value: Real, field: &'static str) -> Result<(), Error> {
    config(value.is_finite() && value >= 0.0, field, "finite and not negative")?;
    config(value <= LARGEST, field, "at most 1e15")
}

/// One that is all but zero has lost the digits that would bring it to unit length.
pub(crate) fn direction(value: Vector, field: &'static str) -> Result<(), Error> {
    config(value.try_normalize().is_some_and(Vector::is_normalized), field, "finite and not zero")
}

pub(crate) fn input(ok: bool, argument: &'static str, expected: &'static str) -> Result<(), Error> {
    ok.then_some(()).ok_or(Error::InvalidInput { argument, expected })
}

#[inline]
pub(crate) fn finite(value: Vector, argument: &'static str) -> Result<Vector, Error> {
    let ok = value.x.abs() <= LARGEST && value.y.abs() <= LARGEST && value.z.abs() <= LARGEST;
    input(ok, argument, "finite").map(|()| value)
}

/// Under a nanosecond is a pause, since a speed taken over it could overflow.
pub(crate) fn time_step(dt: Real) -> Result<Real, Error> {
    let ok = (0.0..=LARGEST).contains(&dt);
    input(ok, "dt", "finite and not negative").map(|()| if dt < 1e-9 { 0.0 } else { dt })
}
