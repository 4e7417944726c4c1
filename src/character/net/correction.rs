//! What a client is told when its character is corrected.

use crate::character::events::Events;
use crate::character::{Character, CharacterEvent, CharacterState};
use crate::tolerances::TELEPORT;
use rapier3d::math::{Rotation, Vector};

/// What a state from the server changed in the present.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// How far the feet moved. It may be nothing, if the error has healed since.
    pub shift: Vector,
    /// The new rotation is this times the old one.
    pub turn: Rotation,
    /// The feet moved by over two heights, which is better shown than hidden.
    pub is_teleport: bool,
    /// How many ticks were played again.
    pub replayed: usize,
    events: Events,
}

impl Correction {
    /// `told` is the state that the game's events have led to.
    pub(super) fn between(
        [old, new]: [&Character; 2],
        told: &CharacterState,
        replayed: usize,
    ) -> Self {
        let shift = new.feet() - old.feet();
        Self {
            shift,
            turn: (new.pose().rotation * old.pose().rotation.inverse()).normalize(),
            is_teleport: shift.length() > TELEPORT * new.rules.height,
            replayed,
            events: told.events_toward(&new.state),
        }
    }

    /// What began or ended by the correction itself: the ground, moves, a crush, touches and sensors. So a game
    /// that goes by events stays in step with the character. The replayed ticks send none.
    pub fn events(&self) -> &[CharacterEvent] {
        &self.events
    }
}
