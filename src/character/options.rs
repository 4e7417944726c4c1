//! What the long forms of an update take.

use crate::nearby::Stirring;
use crate::response::Hooks;
use rapier3d::math::Real;
use rapier3d::pipeline::QueryFilter;

/// What [`Character::update_with`](crate::Character::update_with) takes beyond the intent.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct UpdateOptions<'a> {
    pub(super) dt: Option<Real>,
    pub(super) filter: QueryFilter<'a>,
    pub(super) hooks: Option<&'a dyn Hooks>,
    pub(super) stirring: Option<&'a Stirring>,
}

impl<'a> UpdateOptions<'a> {
    /// The length of the tick in seconds, in place of the world's.
    pub fn with_dt(mut self, dt: Real) -> Self {
        self.dt = Some(dt);
        self
    }

    /// Chooses the response to each collider. Without hooks, all are solid.
    pub fn with_hooks(mut self, hooks: &'a dyn Hooks) -> Self {
        self.hooks = Some(hooks);
        self
    }

    /// Only colliders that pass are met, sensors included. The character's own are always left out,
    /// and its config's groups apply unless the filter has some.
    pub fn with_filter(mut self, filter: QueryFilter<'a>) -> Self {
        self.filter = filter;
        self
    }
}

impl std::fmt::Debug for UpdateOptions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UpdateOptions").field("dt", &self.dt).finish_non_exhaustive()
    }
}

/// What [`Batch::update_with`](crate::Batch::update_with) takes beyond the intents.
///
/// rapier's `QueryFilter` cannot be shared between threads: use collision groups, or
/// [ignore](crate::Response::IGNORED) colliders in the hooks.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct BatchOptions<'a> {
    dt: Option<Real>,
    hooks: Option<&'a (dyn Hooks + Sync)>,
}

impl<'a> BatchOptions<'a> {
    /// The length of the tick in seconds, in place of the world's.
    pub fn with_dt(mut self, dt: Real) -> Self {
        self.dt = Some(dt);
        self
    }

    /// Chooses every character's response to each collider. Without hooks, all are solid.
    pub fn with_hooks(mut self, hooks: &'a (dyn Hooks + Sync)) -> Self {
        self.hooks = Some(hooks);
        self
    }

    pub(super) fn for_one(self) -> UpdateOptions<'a> {
        let hooks = self.hooks.map(|hooks| hooks as &dyn Hooks);
        UpdateOptions { dt: self.dt, hooks, ..UpdateOptions::default() }
    }
}

impl std::fmt::Debug for BatchOptions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BatchOptions").field("dt", &self.dt).finish_non_exhaustive()
    }
}
