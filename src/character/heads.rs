//! A character on top of others. A head is no floor, so it slips off one, and clambers out of a nest of
//! several.

use super::limits::NOISE;
use super::state::CharacterState;
use crate::mover::{Footing, Movement, Rules, Support, Touch};
use crate::nearby::{Mobility, Scope};
use crate::tolerances::TRACE;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::Vector;

pub(super) fn is_character(scope: &Scope<'_>, collider: ColliderHandle) -> bool {
    let source = scope.source(collider.into_raw_parts().0);
    source.is_some_and(|(it, _)| (it.collider, it.mobility) == (collider, Mobility::Character))
}

impl CharacterState {
    /// The head that it leans on.
    #[inline]
    pub(super) fn head_under(&self, scope: &Scope<'_>) -> Option<Footing> {
        let Support::Steep(footing) = self.support else { return None };
        is_character(scope, footing.collider).then_some(footing)
    }

    /// Sets its velocity, if it is on a head. Returns whether it clambers, with no fall.
    #[inline]
    pub(super) fn leave_heads(&mut self, rules: &Rules, scope: &Scope<'_>, wish: Vector) -> bool {
        if !matches!(self.support, Support::Steep(_)) {
            return false;
        }
        let is_on_heads = || self.touching.iter().any(|it| is_character(scope, *it));
        if self.wedged && wish != Vector::ZERO && self.rise < NOISE * rules.radius && is_on_heads()
        {
            (self.walk, self.slide, self.rise) = (wish, Vector::ZERO, 0.0);
            return true;
        }
        if let Some(Footing { normal, .. }) = self.head_under(scope).filter(|_| !self.wedged) {
            // One that is met dead centre would hold it for ever.
            let outward =
                Some(normal.reject_from_normalized(self.up)).filter(|it| it.length() > TRACE);
            let outward = rules.in_plane(outward.unwrap_or(self.frame * Vector::ONE.with_y(0.0)));
            self.slide =
                outward.normalize_or_zero() * (rules.parting_speed() * normal.dot(self.up));
        }
        false
    }

    /// Follows a move, which began on `last_head`, and which `slid` if it set out downward.
    #[inline]
    pub(super) fn note_heads(
        &mut self,
        rules: &Rules,
        scope: &Scope<'_>,
        movement: &Movement,
        last_head: Option<ColliderHandle>,
        slid: bool,
    ) {
        let head = self.head_under(scope).map(|it| it.collider);
        // One that is wedged gathers speed down a crease, and loses it at the first rise.
        let slips = self.wedged && last_head == head && self.made.dot(self.up) < 0.0;
        if last_head.or(head).is_some() && !slips {
            self.slide = Vector::ZERO;
        }
        // A steep face across its way off would turn each slip into a hop, which ends on the head again.
        let is_bank = |it: &Touch| {
            it.blocked && Some(it.collider) != last_head && it.normal.dot(self.up) > TRACE
        };
        if last_head.is_some() && slid && self.is_rising() && movement.touches().iter().any(is_bank)
        {
            (self.rise, self.wedged) = (0.0, true);
        }
        self.wedged = match self.support {
            _ if self.free => false,
            Support::Ground(_) => false,
            Support::Air => self.wedged,
            Support::Steep(_) => {
                let under = movement.touches().iter().filter(|it| it.normal.dot(self.up) > TRACE);
                let is_held = self.made.dot(self.up).abs() < NOISE * rules.radius;
                // Slipping from head to head, it would go to and fro.
                self.wedged
                    || last_head.zip(head).is_some_and(|(last, head)| last != head)
                    || is_held
                        && movement.touches().len() > 1
                        && under.into_iter().any(|it| is_character(scope, it.collider))
            }
        };
    }
}
