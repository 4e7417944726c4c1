//! One tick of a character: a plan, and then its changes to the world.

use super::plan::Effects;
use super::{AsWorldView, Character, Intent, Report, UpdateOptions, WorldRef, WorldView};
use crate::error::Error;

impl Character {
    /// Moves the character and its body by one tick of the world's `dt`. Call it after each step:
    /// until the first, rapier's queries see no level.
    ///
    /// A `dt` of zero is a pause, in which nothing changes.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `dt` is negative, a value is not finite, or the move or the
    /// position is past the [limits](crate#limits). [`Error::MissingBody`] if the body is gone.
    pub fn update(
        &mut self,
        world: &mut impl AsWorldView,
        intent: Intent,
    ) -> Result<Report, Error> {
        self.tick(&mut world.as_world_view(), &intent, &UpdateOptions::default())
    }

    /// [`update`](Self::update), with a `dt`, a filter or hooks of the caller's.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// let ghostly = UpdateOptions::default().with_dt(0.01).with_filter(QueryFilter::only_fixed());
    /// let report = hero.update_with(&mut world, Intent::velocity([2.0, 0.0, 0.0]), ghostly)?;
    /// assert_eq!(report.movement.translation.x, 0.02);
    /// # Ok::<(), Error>(())
    /// ```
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
        self.body.check(world.bodies, world.colliders)?;
        let mut report = Report::still(&self.state);
        self.tick_into(&mut report, world, (intent, options))?;
        Ok(report)
    }

    /// `report` is still so far, and the body has passed its check.
    pub(super) fn tick_into(
        &mut self,
        report: &mut Report,
        world: &mut WorldView<'_>,
        input: (&Intent, &UpdateOptions<'_>),
    ) -> Result<(), Error> {
        let mut effects = Effects::default();
        self.plan(report, &WorldRef::from(&*world), input, &mut effects, |_, _, _| {})?;
        for nudge in &effects.nudges {
            nudge.carry_out(world);
        }
        self.place(world);
        Ok(())
    }
}
