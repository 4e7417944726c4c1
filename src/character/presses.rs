//! Remembers its own side of a body that has come into it, for as long as that lasts.
//!
//! Deep in a press, the nearest way out is often through it. In a hollow one, nothing is touched at all.

use super::limits::LET_GO;
use super::state::CharacterState;
use super::watch::{Press, Watch};
use crate::mover::Rules;
use crate::mover::impacts::{Impact, Passage, Passer, Passers};
use crate::nearby::{Among, HeldBack, Scope};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

impl CharacterState {
    /// Makes each press that still has it a passer, which starts from the character's own side.
    #[cold]
    pub(super) fn recall_presses(&self, rules: &Rules, scope: Scope<'_>, passers: &mut Passers) {
        let feet = self.feet + scope.drift.velocity * scope.dt;
        for Press { collider: handle, outside } in self.watch.presses().into_iter().flatten() {
            let source = scope.source(handle.into_raw_parts().0);
            let Some((_, collider)) = source.filter(|(source, _)| source.collider == handle) else {
                continue;
            };
            // One that has gone right through has let go.
            let local = [self.feet, self.feet + self.up * rules.height]
                .map(|end| collider.position().inverse_transform_point(end));
            let reach = Aabb::from_points(local).loosened(LET_GO * rules.radius);
            let Some(body) = collider.parent() else { continue };
            let Some(usual) = Passer::body(rules, scope, self.feet, body) else { continue };
            if !reach.loosened(usual.travel).intersects(&collider.shape().compute_local_aabb()) {
                continue;
            }
            let known = passers.iter().position(|passer| passer.among == Among::Body(body));
            let passer = known.map_or(usual, |known| passers.swap_remove(known));
            let outside = collider.position().transform_point(outside);
            passers.push(Passer { share: 1.0, ..passer }.pressing(rules, scope, feet, outside));
        }
    }

    /// Notes the presses at the end of a tick.
    #[inline]
    pub(super) fn note_presses(&mut self, scope: &Scope<'_>, passage: &Passage) {
        let mut slots = [None; 2];
        // One that has stopped in the skin is a wall like any other.
        let presses = |it: &&Impact| {
            let velocity = || scope.velocity_at(it.source.collider, it.point);
            it.pinned && (it.gap <= 0.0 || !scope.drift.matches(velocity()))
        };
        for HeldBack { body, by } in &passage.held_back {
            let mut pinning = passage.impacts.iter().filter(presses);
            let impact = pinning.find(|it| scope.body_of(it.source.collider) == Some(*body));
            if let Some(collider) = impact.map(|impact| impact.source.collider)
                && let Some(slot) = slots.iter_mut().find(|slot| slot.is_none())
            {
                let pose = scope.queries.known_collider(collider).position();
                let outside = pose.inverse_transform_point(by.source_of(self.feet));
                *slot = Some(Press { collider, outside });
            }
        }
        self.watch = Watch::Presses(slots);
    }
}
