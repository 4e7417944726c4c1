//! The drop through a one-way platform, which lasts for a distance.
//!
//! That includes the height by which a crouch jump can lift the feet, which counts only once it has.

use super::Character;
use super::state::CharacterState;
use crate::mover::{Movement, Rules};
use rapier3d::math::Real;

impl Character {
    /// How far a crouch in the air would lift its feet.
    fn tuck_left(&self, state: &CharacterState) -> Real {
        let crouch_jump = self.moves().crouch_jump.filter(|_| !state.crouched);
        crouch_jump.map_or(0.0, |it| it.lift(self.setup.rules.height - self.shaped(true).height))
    }

    pub(super) fn begin_drop(&self, state: &mut CharacterState) {
        let Rules { skin, radius, .. } = self.setup.rules;
        state.drop_left = state.drop_left.max(4.0 * skin + 0.25 * radius + self.tuck_left(state));
    }

    #[inline]
    pub(super) fn is_dropping(&self, state: &CharacterState) -> bool {
        state.drop_left > 0.0 && state.drop_left > self.tuck_left(state)
    }
}

impl CharacterState {
    /// After a move, at whose end a crouch has lifted its feet by `lift`.
    #[inline]
    pub(super) fn note_drop(&mut self, movement: &Movement, lift: Real) {
        if self.drop_left > 0.0 {
            let way = ((movement.translation - movement.carried).dot(self.up) - lift).abs();
            self.drop_left = if self.is_held_up() { 0.0 } else { (self.drop_left - way).max(0.0) };
        }
    }
}
