//! A tick that only reads the world: the plan of an update, and none of its changes.

use super::net::Moment;
use super::plan::Effects;
use super::state::Anchor;
use super::{Character, Intent, Report, UpdateOptions, WorldRef};
use crate::error::Error;
use rapier3d::math::Vector;
use rapier3d::pipeline::QueryFilter;

impl Character {
    /// [`update`](Self::update), but for all that it would do to the world: the character's state goes on by
    /// one tick, its body stays where it is, and nothing is pushed. In a world as an update saw it, and from
    /// the same state and intent, the new state and the report are that update's, bit for bit.
    ///
    /// To look ahead, predict with a clone. To play earlier ticks again, take their worlds from a
    /// [`History`](crate::net::History), or let a [`Predictor`](crate::net::Predictor) do it all.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// let (mut ghost, intent) = (hero.clone(), Intent::velocity(Vector::X));
    /// let foreseen = ghost.predict(&world, intent)?;
    /// assert_eq!(hero.update(&mut world, intent)?, foreseen);
    /// assert_eq!(hero.state(), ghost.state());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`update`](Self::update), and [`Error::RideNotKept`] if it rides a platform that the world of an
    /// earlier tick has not kept.
    pub fn predict<'a>(
        &mut self,
        world: impl Into<WorldRef<'a>>,
        intent: Intent,
    ) -> Result<Report, Error> {
        self.predict_with(world, intent, UpdateOptions::default())
    }

    /// [`predict`](Self::predict), with the options that its updates have.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn predict_with<'a>(
        &mut self,
        world: impl Into<WorldRef<'a>>,
        intent: Intent,
        options: UpdateOptions<'_>,
    ) -> Result<Report, Error> {
        let world = world.into();
        self.body.check(world.bodies, world.colliders)?;
        self.check_ride(&world)?;
        let mut report = Report::still(&self.state);
        self.plan(&mut report, &world, (&intent, &options), &mut Effects::default(), |_, _, _| {})?;
        Ok(report)
    }

    /// On a platform that stands in from the present, it would make up the whole way since in one tick, and be thrown.
    fn check_ride(&self, world: &WorldRef<'_>) -> Result<(), Error> {
        match world.then.zip(self.state.ride.anchor.filter(|_| self.state.is_held_up())) {
            Some((Moment { tick: Some(tick), snapshot, .. }, Anchor { collider, .. }))
                if snapshot.collider(collider).is_none() && world.colliders.contains(collider) =>
            {
                Err(Error::RideNotKept { tick: *tick })
            }
            _ => Ok(()),
        }
    }

    /// [`teleport`](Self::teleport), but its body stays where it is: for a portal in a replay.
    ///
    /// # Errors
    /// As for [`teleport`](Self::teleport).
    pub fn predict_teleport<'a>(
        &mut self,
        world: impl Into<WorldRef<'a>>,
        feet: impl Into<Vector>,
    ) -> Result<(), Error> {
        let (world, feet) = (world.into(), self.setup.rules.check_position(feet.into(), "feet")?);
        self.body.check(world.bodies, world.colliders)?;
        let queries = world.queries(QueryFilter::new());
        self.state.teleport(feet);
        let scope = world.scope(&queries, world.time_step_or_zero());
        self.state.note_arrival(&self.setup.config, &self.setup.rules, &scope);
        Ok(())
    }
}
