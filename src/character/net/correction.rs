//! What a client is told when its character is corrected.

use crate::character::events::Events;
use crate::character::{Character, CharacterEvent, CharacterState};
use crate::tolerances::TELEPORT;
use rapier3d::math::{Real, Rotation, Vector};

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
    /// The longest shift that is no teleport.
    pub(crate) longest_hidden: Real,
    events: Events,
}

impl Correction {
    /// `told` is the state that the game's events have led to.
    pub(super) fn between(
        [old, new]: [&Character; 2],
        told: &CharacterState,
        replayed: usize,
    ) -> Self {
        let (shift, longest_hidden) = (new.feet() - old.feet(), TELEPORT * new.setup.rules.height);
        let is_teleport = shift.length() > longest_hidden;
        let fall_speed = if is_teleport { 0.0 } else { (-told.velocity().dot(told.up)).max(0.0) };
        Self {
            shift,
            turn: (new.pose().rotation * old.pose().rotation.inverse()).normalize(),
            is_teleport,
            replayed,
            longest_hidden,
            events: told.events_toward(&new.state, fall_speed),
        }
    }

    /// What began or ended by the correction itself: the ground, moves, a crush, touches and sensors. So a game
    /// that goes by events stays in step with the character. The replayed ticks send none.
    ///
    /// A landing has the speed of the fall that was predicted, or none if this is a teleport.
    pub fn events(&self) -> &[CharacterEvent] {
        &self.events
    }
}
