//! One tick of a character.

use super::{AsWorldView, Character, Intent, UpdateOptions, WorldView};
use crate::error::{self, Error};
use crate::mover::{Movement, Request, travel};
use rapier3d::pipeline::QueryFilter;

/// What happened in one update.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The move made, and what it met.
    pub movement: Movement,
}

impl Character {
    /// Moves the character and its body by one tick of the world's `dt`. Call it after each step:
    /// until the first, rapier's queries see no level.
    ///
    /// A `dt` of zero is a pause, in which nothing changes.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `dt` is negative, a value is not finite, or the move would be
    /// longer than 20,000 times the radius. [`Error::MissingBody`] if the body is gone.
    pub fn update(
        &mut self,
        world: &mut impl AsWorldView,
        intent: Intent,
    ) -> Result<Report, Error> {
        self.tick(&mut world.as_world_view(), &intent, &UpdateOptions::default())
    }

    /// [`update`](Self::update), with a `dt` or a filter of the caller's.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn update_with(
        &mut self,
        world: &mut impl AsWorldView,
        intent: Intent,
        options: UpdateOptions<'_>,
    ) -> Result<Report, Error> {
        self.tick(&mut world.as_world_view(), &intent, &options)
    }

    fn tick(
        &mut self,
        world: &mut WorldView<'_>,
        intent: &Intent,
        options: &UpdateOptions<'_>,
    ) -> Result<Report, Error> {
        self.body.check(world)?;
        let (config, rules) = (&self.config, &self.rules);
        let dt = error::time_step(options.dt.unwrap_or(world.parameters.dt))?;
        let wish = intent.wish(self.state.frame, config.speed)?;
        if dt == 0.0 {
            let movement = Movement::still(self.state.support, rules.up);
            return Ok(Report { movement });
        }

        let mut state = self.state.clone();
        state.turn(config, intent, wish, dt);
        state.jump(config, intent.jump, dt);
        let translation = state.run(config, wish, dt) + state.fall(config, dt);
        let request = Request::new(state.feet, rules.check_move(translation, "velocity × dt")?);

        let filter = QueryFilter {
            groups: options.filter.groups.or(Some(config.collision_groups)),
            ..options.filter
        };
        let request = Request { own_body: Some(self.body.handle), ..request };
        let movement = travel(rules, &world.queries(filter), &request);
        state.follow(&movement);
        self.state = state;
        self.place(world);
        Ok(Report { movement })
    }
}
