//! The drop through a one-way platform, which lasts for a distance.

use super::state::CharacterState;
use crate::mover::{Movement, Rules};
use rapier3d::math::Real;

impl CharacterState {
    /// It lasts until its feet are clear of what it stands on, even if a crouch should lift them by `tuck`.
    pub(super) fn begin_drop(&mut self, rules: &Rules, tuck: Real) {
        let tuck = if self.is_grounded() { tuck } else { 0.0 };
        self.drop_left = self.drop_left.max(4.0 * rules.skin + 0.25 * rules.radius + tuck);
    }

    /// After a move, at whose end a crouch has lifted its feet by `lift`.
    #[inline]
    pub(super) fn note_drop(&mut self, movement: &Movement, lift: Real) {
        if self.drop_left > 0.0 {
            let way = ((movement.translation - movement.carried).dot(self.up) - lift).abs();
            self.drop_left = if self.is_held_up() { 0.0 } else { (self.drop_left - way).max(0.0) };
        }
    }
}
