//! How a game says what each collider is to a character.

use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::SubShapeId;

/// Chooses the [`Response`] to each collider. A closure of the same signature is one too.
///
/// It is asked about every collider near the character, perhaps several times in a move, so keep
/// it quick and give the same answer throughout a tick.
///
/// ```
/// use surefoot::rapier3d::prelude::*;
/// use surefoot::{Hooks, Response};
///
/// const ICE: u128 = 1;
///
/// struct Materials;
///
/// impl Hooks for Materials {
///     fn response(&self, _: ColliderHandle, collider: &Collider) -> Response {
///         match collider.user_data {
///             ICE => Response::SOLID.with_traction(Some(2.0)),
///             _ => Response::SOLID,
///         }
///     }
/// }
/// let options = surefoot::UpdateOptions::default().with_hooks(&Materials);
/// ```
pub trait Hooks {
    /// What this collider is to the character. A sensor never blocks, whatever its solidity.
    fn response(&self, handle: ColliderHandle, collider: &Collider) -> Response {
        let _ = (handle, collider);
        Response::SOLID
    }

    /// What one [part](crate::Footing::subshape) of a collider is to the character. It is asked only
    /// where [`response`](Self::response) gives [`Response::BY_PART`].
    fn part_response(
        &self,
        handle: ColliderHandle,
        collider: &Collider,
        subshape: SubShapeId,
    ) -> Response {
        let _ = (handle, collider, subshape);
        Response::SOLID
    }
}

impl<F: Fn(ColliderHandle, &Collider) -> Response> Hooks for F {
    fn response(&self, handle: ColliderHandle, collider: &Collider) -> Response {
        self(handle, collider)
    }
}

/// What a collider is to a character. A value in it that is not finite, or a negative traction or
/// push speed, counts as zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// Whether and how it blocks.
    pub solidity: Solidity,
    /// If not, it is never ground and never a step, however flat or low. Nor do the built-in moves take it for
    /// a ledge, or for a wall to slide down or jump off. On it, a character is in the air: nothing brakes a knock.
    pub walkable: bool,
    /// The most that a [`Character`](crate::Character) can speed up or brake on it: about 2 for ice
    /// in metres. On a slope, it slides if that is too little. With none, there is no limit. A deck that
    /// speeds up under it takes it along, however icy.
    pub traction: Option<Real>,
    /// The velocity, in world space, at which its surface carries what stands on it: a conveyor. Only its level
    /// part counts, and a slope gives the rise.
    pub surface_velocity: Vector,
    /// It is a [ladder](crate::moves::Ladder), be it solid or a sensor.
    pub ladder: bool,
    /// If it is a sensor, it is water to [swim](crate::moves::Swim) in. The surface velocity is its current.
    pub water: bool,
    pub(crate) by_part: bool,
}

/// Whether and how a collider blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Solidity {
    /// It blocks from every side.
    Solid,
    /// It is not there.
    Ignored,
    /// It blocks only a capsule that comes down on its top.
    OneWay,
    /// It pushes the capsule sideways out of it, but only so fast. See [`Response::soft`].
    #[non_exhaustive]
    Soft {
        /// The fastest that it pushes. Anything faster gets through.
        push_speed: Real,
        /// Whether it takes away the velocity that goes into it, as a wall does.
        clips_velocity: bool,
    },
}

impl Default for Response {
    fn default() -> Self {
        Self::SOLID
    }
}

impl Response {
    /// The default: it blocks, and is walkable where it is flat enough.
    pub const SOLID: Self = Self::of(Solidity::Solid);
    /// It is not there.
    pub const IGNORED: Self = Self::of(Solidity::Ignored);
    /// A platform to jump up through, land on, and [drop](crate::Intent::drop_through) through.
    /// Only its top holds, even if it is a closed mesh or has many parts.
    pub const ONE_WAY: Self = Self::of(Solidity::OneWay);
    /// A [`ladder`](Self::ladder).
    pub const LADDER: Self = Self { ladder: true, ..Self::SOLID };
    /// For a sensor that is [`water`](Self::water).
    pub const WATER: Self = Self { water: true, ..Self::SOLID };
    /// Each triangle, child or voxel has [a response of its own](Hooks::part_response).
    pub const BY_PART: Self = Self { by_part: true, ..Self::SOLID };

    const fn of(solidity: Solidity) -> Self {
        Self {
            solidity,
            walkable: true,
            traction: None,
            surface_velocity: Vector::ZERO,
            ladder: false,
            water: false,
            by_part: false,
        }
    }

    /// Something to squeeze past, such as an ally. It pushes the capsule out at up to `push_speed`,
    /// and is never stood on. The character keeps its velocity.
    pub const fn soft(push_speed: Real) -> Self {
        Self::of(Solidity::Soft { push_speed, clips_velocity: false })
    }

    /// As [`soft`](Self::soft), but it takes away the velocity that goes into it, as a wall does.
    pub const fn soft_clipping(push_speed: Real) -> Self {
        Self::of(Solidity::Soft { push_speed, clips_velocity: true })
    }

    setters! {
        with_walkable => walkable: bool,
        with_ladder => ladder: bool,
        with_traction => traction: Option<Real>,
    }

    /// Sets [`surface_velocity`](Self::surface_velocity).
    #[must_use]
    pub fn with_surface_velocity(mut self, velocity: impl Into<Vector>) -> Self {
        self.surface_velocity = velocity.into();
        self
    }

    /// A hook has no way to be refused, so its bad numbers become zeros.
    pub(crate) fn sanitised(mut self) -> Self {
        let size = |value: Real| crate::error::not_negative(value, "").map_or(0.0, |()| value);
        if let Solidity::Soft { push_speed, .. } = &mut self.solidity {
            *push_speed = size(*push_speed);
        }
        self.traction = self.traction.map(size);
        self.surface_velocity =
            crate::error::finite(self.surface_velocity, "").unwrap_or(Vector::ZERO);
        self
    }
}
