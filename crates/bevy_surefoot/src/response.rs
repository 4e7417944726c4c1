//! What each collider is to a character, from its components.

use crate::context::entity_of;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{ControllerIgnored, RigidBody};
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle};
use surefoot::{Hooks, Response};

/// What the `Collider` on the same entity is to every [`CharacterController`](crate::CharacterController). Add, change
/// or remove it at any time.
///
/// A number in it that is not finite, or a negative traction or push speed, counts as zero.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct ColliderResponse {
    /// Whether and how it blocks. A sensor never does.
    pub blocking: Blocking,
    /// If not, it is never ground, a step, a ledge or a wall to jump off.
    pub walkable: bool,
    /// The most that a character can speed up or brake on it. With none, there is no limit.
    pub traction: Option<f32>,
    /// The velocity, in world space, at which it carries what stands or swims there.
    pub surface_velocity: Vec3,
    /// It is a [ladder](surefoot::moves::Ladder), be it solid or a sensor.
    pub ladder: bool,
    /// If it is a sensor, it is water to [swim](surefoot::moves::Swim) in.
    pub water: bool,
}

/// Whether and how a collider blocks a character.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Blocking {
    /// From every side.
    #[default]
    Solid,
    /// It is not there.
    Ignored,
    /// Only a character that comes down on its top.
    OneWay,
    /// It pushes a character sideways out of it, and is never stood on: an ally to squeeze past.
    Soft {
        /// The fastest that it pushes. Anything faster gets through.
        push_speed: f32,
        /// Whether it takes away the velocity that goes into it, as a wall does.
        clips_velocity: bool,
    },
}

impl ColliderResponse {
    /// What a collider is without this component.
    pub const SOLID: Self = Self {
        blocking: Blocking::Solid,
        walkable: true,
        traction: None,
        surface_velocity: Vec3::ZERO,
        ladder: false,
        water: false,
    };
    /// A platform to jump up through, land on, and [drop](crate::CharacterIntent::drop_through) through.
    pub const ONE_WAY: Self = Self { blocking: Blocking::OneWay, ..Self::SOLID };
    /// A [`ladder`](Self::ladder).
    pub const LADDER: Self = Self { ladder: true, ..Self::SOLID };
    /// For a sensor that is [`water`](Self::water).
    pub const WATER: Self = Self { water: true, ..Self::SOLID };

    /// Ground with little [`traction`](Self::traction): about 2, in metres.
    pub const fn ice(traction: f32) -> Self {
        Self { traction: Some(traction), ..Self::SOLID }
    }

    /// Ground with a [`surface_velocity`](Self::surface_velocity).
    pub const fn conveyor(velocity: Vec3) -> Self {
        Self { surface_velocity: velocity, ..Self::SOLID }
    }

    fn to_surefoot(self) -> Response {
        let mut response = match self.blocking {
            Blocking::Solid => Response::SOLID,
            Blocking::Ignored => Response::IGNORED,
            Blocking::OneWay => Response::ONE_WAY,
            Blocking::Soft { push_speed, clips_velocity: false } => Response::soft(push_speed),
            Blocking::Soft { push_speed, .. } => Response::soft_clipping(push_speed),
        };
        response.water = self.water;
        (response.with_walkable(self.walkable).with_ladder(self.ladder))
            .with_traction(self.traction)
            .with_surface_velocity(self.surface_velocity)
    }
}

impl Default for ColliderResponse {
    fn default() -> Self {
        Self::SOLID
    }
}

/// A response for each triangle of a mesh, child of a compound or voxel, by its [index](crate::Ground::part). A
/// part past the end has the entity's [`ColliderResponse`], or is solid.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct PartResponses(pub Vec<ColliderResponse>);

#[derive(SystemParam)]
pub(crate) struct Responses<'w, 's> {
    responses: Query<'w, 's, AnyOf<(&'static ColliderResponse, &'static PartResponses)>>,
    ignored: Query<'w, 's, (), With<ControllerIgnored>>,
    bodies: Query<'w, 's, (), With<RigidBody>>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Responses<'_, '_> {
    /// Whether every collider is solid, so that a move need not ask.
    pub fn is_empty(&self) -> bool {
        self.responses.is_empty() && self.ignored.is_empty()
    }

    /// The marker counts on a collider, and on its rigid body.
    fn is_ignored(&self, entity: Entity) -> bool {
        let mut upward = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        !self.ignored.is_empty()
            && (self.ignored.contains(entity)
                || upward
                    .find(|it| self.bodies.contains(*it))
                    .is_some_and(|it| self.ignored.contains(it)))
    }
}

impl Hooks for Responses<'_, '_> {
    fn response(&self, _: ColliderHandle, collider: &RawCollider) -> Response {
        let entity = entity_of(collider);
        match self.responses.get(entity) {
            _ if self.is_ignored(entity) => Response::IGNORED,
            Ok((_, Some(_))) => Response::BY_PART,
            Ok((Some(whole), None)) => whole.to_surefoot(),
            _ => Response::SOLID,
        }
    }

    fn part_response(&self, _: ColliderHandle, collider: &RawCollider, part: u32) -> Response {
        let (whole, parts) = self.responses.get(entity_of(collider)).unwrap_or_default();
        let response = parts.and_then(|parts| parts.get(part as usize)).or(whole);
        response.map_or(Response::SOLID, |response| response.to_surefoot())
    }
}
