//! What the long form of a move takes.

use crate::response::Hooks;
use rapier3d::math::Real;

/// What [`Mover::move_with`](crate::Mover::move_with) takes beyond the move itself.
#[derive(Clone, Copy)]
#[must_use]
pub struct MoveOptions<'a> {
    pub(super) dt: Real,
    pub(super) hooks: Option<&'a dyn Hooks>,
    pub(super) riding: bool,
    pub(super) free: bool,
    pub(super) drop_through: bool,
}

impl<'a> MoveOptions<'a> {
    /// For the move that follows a step of `dt` seconds. A `dt` of zero is a pause.
    pub fn new(dt: Real) -> Self {
        Self { dt, hooks: None, riding: true, free: false, drop_through: false }
    }

    /// Chooses the response to each collider. Without hooks, all are solid.
    pub fn with_hooks(mut self, hooks: &'a dyn Hooks) -> Self {
        self.hooks = Some(hooks);
        self
    }

    /// Whether a moving body that the capsule stood on before the step carries it. On by default.
    /// Turn it off for any move but the first after a step, or the ride is made twice.
    pub fn with_riding(mut self, riding: bool) -> Self {
        self.riding = riding;
        self
    }

    /// Slides along everything alike, with no step, snap or slope limit: for flying and swimming.
    pub fn with_free_movement(mut self, free: bool) -> Self {
        self.free = free;
        self
    }

    /// Passes down through [one-way](crate::Response::ONE_WAY) colliders. Keep it on until the feet
    /// are a few skins below the top.
    pub fn with_drop_through(mut self, drop_through: bool) -> Self {
        self.drop_through = drop_through;
        self
    }
}

impl std::fmt::Debug for MoveOptions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MoveOptions").field("dt", &self.dt).finish_non_exhaustive()
    }
}
