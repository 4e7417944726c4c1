//! Puts the bodies around the character to sleep, and keeps from waking them.
//!
//! It can only mark them as asleep, and an island sleeps whole or not at all. rapier goes on moving a marked body of
//! an island that is awake, and takes it for immovable. So marks last for one step. An island that has lost a part
//! uses that step to find out what is left of it, so marks that fail are soon tried once more.
//!
//! To place its own body would wake them too. So while they sleep it *dozes*: it settles, and its body stays behind.

use super::around::Loose;
use super::{Props, Wakefulness};
use crate::character::company::Others;
use crate::character::leeway::misplacement;
use crate::character::limits::DOZING;
use crate::character::state::{CharacterState, Lull};
use crate::character::{Character, WorldView};
use crate::mover::{Rules, Support};
use crate::nearby::{Region, Scope, Setback};
use crate::rigid;
use rapier3d::dynamics::RigidBody;
use rapier3d::geometry::Aabb;
use rapier3d::math::Vector;
use rapier3d::pipeline::QueryFilter;

impl Character {
    /// The marks that its next update would take off, if it stayed.
    pub(in crate::character) fn marks(&self) -> Marks {
        let rules = &self.setup.rules;
        let around = |_| rules.region([self.state.feet; 2], rules.height).bounds().aabb();
        Marks(self.state.body_left().map(around))
    }
}

/// Where a character has just marked bodies as asleep, if it has.
pub(in crate::character) struct Marks(Option<Aabb>);

impl Marks {
    pub fn take_off(self, world: &mut WorldView<'_>) {
        let Some(around) = self.0 else { return };
        let queries = world.queries(QueryFilter::only_dynamic());
        let near = queries.intersect_aabb_conservative(around).filter_map(|it| it.1.parent());
        for body in near.collect::<Vec<_>>() {
            if rigid::is_only_marked(&world.bodies[body]) {
                world.bodies[body].wake_up(false);
            }
        }
    }
}

impl Props<'_> {
    /// Takes off the marks of the last tick, if they put nothing to sleep.
    pub(super) fn unmark(&mut self, scope: &Scope<'_>, around: &[Loose<'_>]) {
        let mut marked = around.iter().filter(|it| rigid::is_only_marked(it.body)).peekable();
        let own = marked.peek().and(scope.own).map(|own| own.body);
        for body in marked.map(|it| it.handle).chain(own) {
            let leaves = &mut self.nudge(body).leaves;
            *leaves = (*leaves).max(Wakefulness::Unmarked);
        }
    }

    /// Where its body is, if that is near enough to be left there.
    pub(super) fn body_to_leave(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        others: &Others,
        before: &CharacterState,
    ) -> Option<Vector> {
        let left = before.body_left();
        // Another character goes by its body. One that it does not touch is given a tick to doze off too.
        let is_watched =
            others.colliders.iter().filter_map(|it| scope.source(*it)).any(|(source, it)| {
                state.touching.contains(&source.collider)
                    || left.is_some()
                        && scope.queries.parent(it).is_some_and(|it| !it.1.is_sleeping())
            });
        let Rules { radius, skin, .. } = *self.rules;
        let leeway = if is_watched { misplacement(skin, radius) } else { DOZING * radius };
        let body = left.unwrap_or(before.feet + before.body_velocity(radius) * self.dt);
        (state.feet.distance(body) <= leeway).then_some(body)
    }

    /// Whether it dozes among bodies that sleep, by its marks or by themselves. A knock must reach them.
    pub(super) fn sleeps_on(&self, state: &CharacterState, before: &CharacterState) -> bool {
        let is_calm = |lull: Lull| match lull {
            Lull::Waiting { .. } => lull.is_drowsy(),
            Lull::Dozing { .. } => before.velocity_given() == Vector::ZERO,
        };
        before.lull.is_some_and(is_calm) && self.is_clear(state)
    }

    /// Marks what stirs as asleep, and changes nothing else that would wake a body.
    pub(super) fn mark(&mut self, scope: &Scope<'_>, around: &[Loose<'_>]) {
        let mut stirring = around.iter().filter(|it| it.stirs()).map(|it| it.handle).peekable();
        let own = stirring.peek().and(scope.own).map(|own| own.body);
        // What it gives to a body that stays awake must not be missed.
        self.nudges.retain(|it| around.iter().any(|body| body.handle == it.body && body.stirs()));
        self.nudges.iter_mut().for_each(|it| it.setback = Setback::default());
        for body in stirring.chain(own) {
            self.nudge(body).leaves = Wakefulness::Asleep;
        }
        around.iter().filter(|it| it.stirs()).for_each(|it| self.ready_bystanders(scope, it.body));
    }

    /// A parked machine that a body lies against is of its island, and has been woken each time that it was put back.
    /// So has another character, which in a batch would see the marks a tick too late to join them.
    fn ready_bystanders(&mut self, scope: &Scope<'_>, body: &RigidBody) {
        let queries = scope.queries;
        for collider in body.colliders().iter().filter_map(|it| queries.collider(*it)) {
            let near = Region { core: collider.compute_aabb().into(), reach: self.rules.skin };
            queries.each_leaf(&near, |leaf, _| {
                if let Some((handle, it)) =
                    queries.at_leaf(leaf).and_then(|it| queries.parent(it.0))
                    && it.is_kinematic()
                    && !(it.is_moving() || it.activation().is_eligible_for_sleep())
                    && scope.own.is_none_or(|own| own.body != handle)
                {
                    self.nudge(handle).leaves = Wakefulness::Ready;
                }
            });
        }
    }
}

impl CharacterState {
    /// Leaves its `body` where and as it is.
    pub(super) fn doze(&mut self, body: Vector, before: &Self) {
        let is_last_try = match self.lull {
            Some(Lull::Waiting { time, .. }) => time >= Lull::LAST_TRY,
            // They sleep.
            Some(Lull::Dozing { .. }) | None => true,
        };
        self.lull = Some(Lull::Dozing { body, is_last_try });
        let shoves = self.presence.badge.shoves;
        self.presence = before.presence;
        // That is the game's choice, which others must see.
        self.presence.badge.shoves = shoves;
        [self.ride.velocity, self.ride.owed, self.presence.velocity] = [Vector::ZERO; 3];
        // What it was given by them, or by a fall that they stop, would seem a knock.
        if self.free || matches!(self.support, Support::Steep(_)) {
            self.set_velocity_given(Vector::ZERO);
        }
    }
}
