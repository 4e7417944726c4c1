//! Standing firm against the bodies that lean on an idle character.

use super::Props;
use super::links::Link;
use crate::character::limits::{EASING, STEADYING, STRAINING};
use crate::character::state::CharacterState;
use crate::nearby::Scope;
use rapier3d::math::{Real, Vector};

impl Props<'_> {
    /// The solver holds a light body on the core, and leaves noise. Any other would creep in.
    pub(super) fn holds_alone(&self, link: &Link<'_>) -> bool {
        self.is_heavy(link) || !link.on_core
    }

    /// Stands firm, if its legs can brake all that the bodies give it within the tick.
    pub(super) fn hold(
        &self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        links: &mut [Link<'_>],
    ) -> bool {
        let Some(ground) = state.support.ground().filter(|_| !state.free) else { return false };
        let traction =
            scope.response_to(ground.collider, ground.subshape).traction.unwrap_or(Real::MAX);
        // An impulse for a free body would not stop one with a lever. Any other push is left whole for the
        // joint to take, since a game may break the joint by that.
        for link in links.iter_mut().filter(|it| it.meets) {
            link.heed_joints(scope);
        }
        self.collide(state, links, true);
        let recoil: Vector = links.iter().map(|link| self.recoil(state, link) * link.impulse).sum();
        let (needed, most) =
            (recoil.length(), self.config.skid_deceleration.min(traction) * self.dt);
        // What only creeps, they brake with all that they have. To give way would be to brake it less.
        let creeps = |it: &Link<'_>| {
            let speed = -it.speed(state.ride.velocity);
            !it.is_new && self.is_heavy(it) && speed < most.max(STRAINING * self.rules.radius)
        };
        let is_strained =
            needed > most && most > 0.0 && links.iter().filter(|it| it.meets).all(creeps);
        if is_strained {
            links.iter_mut().for_each(|link| link.impulse *= most / needed);
            state.leaning.get_or_insert(0.0);
        }
        state.velocity_given() == Vector::ZERO && (needed <= most || is_strained)
    }

    /// The speed at which a body that leans in is sent back out of the skin.
    pub(super) fn easing(&self, state: &CharacterState, link: &Link<'_>) -> Real {
        let speed = link.speed(state.ride.velocity);
        if !self.holds_alone(link) || speed >= 0.0 {
            return 0.0;
        }
        let most = match state.leaning {
            Some(left) => STEADYING * (left - speed).max(0.0),
            None => -EASING * speed,
        };
        most.min((self.rules.skin - link.gap).clamp(0.0, self.rules.skin) / self.dt)
    }

    /// Notes the speed that the impulses leave to a body that has strained its legs.
    pub(super) fn note_leaning(&self, state: &mut CharacterState, links: &[Link<'_>]) {
        let link = state.leaning.and_then(|_| leaner(links));
        let left = link.map(|it| it.speed_after(state.ride.velocity, links));
        state.leaning = left.filter(|it| it.is_finite());
    }
}

/// The one link that meets, if it did in the last tick too.
pub(super) fn leaner<'a, 'b>(links: &'a [Link<'b>]) -> Option<&'a Link<'b>> {
    let mut met = links.iter().filter(|it| it.meets);
    met.next().filter(|it| !it.is_new && met.next().is_none())
}
