//! The contenders.

use crate::Spec;
use rapier3d::control::{CharacterCollision, KinematicCharacterController};
use rapier3d::prelude::*;

/// The mass with which a walker pushes, in kilograms.
const MASS: Real = 80.0;

/// What moves a walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// `surefoot::control`, with gravity in every request.
    Control,
    /// `surefoot::Character`.
    Character,
    /// rapier's controller, with gravity in every request, as most games call it.
    Rapier,
    /// rapier's controller, with no gravity asked for while grounded, which suits it better.
    RapierLight,
    /// As [`RapierLight`](Self::RapierLight), but with autostep off, as it is by default.
    RapierNoStep,
}

/// Either controller, behind rapier's call.
#[derive(Clone, Copy, Debug)]
pub enum Controller {
    /// surefoot's.
    Ours(surefoot::control::KinematicCharacterController),
    /// rapier's.
    Rapier(KinematicCharacterController),
}

impl Driver {
    /// The controller that this driver calls. For a `Character`, surefoot's.
    pub fn controller(self, spec: &Spec) -> Controller {
        let settings = spec.controller();
        match self {
            Self::Control | Self::Character => Controller::Ours(settings.into()),
            Self::Rapier | Self::RapierLight => Controller::Rapier(settings),
            Self::RapierNoStep => {
                Controller::Rapier(KinematicCharacterController { autostep: None, ..settings })
            }
        }
    }
}

impl Controller {
    /// The controller's own `move_shape`.
    #[inline]
    pub fn move_shape(
        &self,
        dt: Real,
        queries: &QueryPipeline<'_>,
        shape: &dyn Shape,
        pose: &Pose,
        request: Vector,
        events: impl FnMut(CharacterCollision),
    ) -> rapier3d::control::EffectiveCharacterMovement {
        match self {
            Self::Ours(ours) => ours.move_shape(dt, queries, shape, pose, request, events),
            Self::Rapier(rapier) => rapier.move_shape(dt, queries, shape, pose, request, events),
        }
    }

    pub(crate) fn push(
        &self,
        dt: Real,
        queries: &mut QueryPipelineMut<'_>,
        shape: &dyn Shape,
        collisions: &[CharacterCollision],
    ) {
        match self {
            Self::Ours(ours) => {
                ours.solve_character_collision_impulses(dt, queries, shape, MASS, collisions)
            }
            Self::Rapier(rapier) => {
                rapier.solve_character_collision_impulses(dt, queries, shape, MASS, collisions)
            }
        }
    }
}
