//! Lends a character's capsule out for questions.

use super::{Character, UpdateOptions, WorldRef};
use crate::error::Error;
use crate::nearby::{Drift, Own};
use crate::probe::Probe;

impl Character {
    /// Its capsule, to ask where a move would end, where it fits, and what ground, walls and ledges are near.
    ///
    /// Ask at any time. Between a step and the update, the probe starts from where the character's ride has
    /// taken it.
    ///
    /// # Errors
    /// [`Error::MissingBody`], or [`Error::InvalidInput`] if the character is past the [limits](crate#limits).
    pub fn probe<'a>(&self, world: impl Into<WorldRef<'a>>) -> Result<Probe<'a>, Error> {
        self.probe_with(world, UpdateOptions::default())
    }

    /// [`probe`](Self::probe), with the filter and the hooks that its updates have.
    ///
    /// # Errors
    /// As for [`probe`](Self::probe), and if the options' `dt` is negative or not finite.
    pub fn probe_with<'a>(
        &self,
        world: impl Into<WorldRef<'a>>,
        options: UpdateOptions<'a>,
    ) -> Result<Probe<'a>, Error> {
        let (world, state, rules) = (world.into(), &self.state, self.shaped(self.state.crouched));
        self.body.check(world.bodies, world.colliders)?;
        let dt = world.time_step(options.dt)?;
        let queries = world.queries(self.filter(&options));
        let scope = world.scope(&queries, dt);
        let coasted = match world.then {
            // Its body was elsewhere in that tick.
            Some(then) if then.feet != state.feet => {
                state.feet + state.body_velocity(rules.radius) * dt
            }
            _ => scope.queries.known_body(self.body()).translation(),
        };
        let feet = state.carried_feet(&rules, &scope, coasted);
        let feet = rules.check_position(feet, "feet")?;
        let drift = Drift { velocity: state.ride.velocity, ..Drift::default() };
        let own = Own::new(self.body(), world.joints, self.strength(world.gravity));
        let then = world.then.map(|it| &it.snapshot);
        Ok(Probe::of((queries, then), options.hooks, (own, drift, dt), rules, feet))
    }
}
