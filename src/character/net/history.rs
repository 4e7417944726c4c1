//! The surroundings of one character in each of the last ticks.

use crate::character::{Character, WorldRef};
use crate::error::{self, Error};
use crate::nearby::{Snapshot, Wanted};
use rapier3d::dynamics::IntegrationParameters;
use rapier3d::math::{Real, Vector};
use rapier3d::pipeline::QueryFilter;

/// Heights. An update looks two heights off for what moves, which leaves two for a correction.
const REACH: Real = 4.0;
const MOST_TICKS: usize = 1 << 16;

/// What was around one character in each of the last ticks, to [`predict`](Character::predict) and
/// [`probe`](Character::probe) in.
///
/// A tick holds a copy of each collider within [reach](Self::set_reach), and of its body. So a platform is
/// where it was, a door that has opened since is shut, and a crate that has come since is not there. Beyond
/// the reach it holds the nearest kinematic bodies, up to 128 colliders in all, and for the rest the present
/// world stands in. Joints are always the present's. Hooks may be asked about a collider that is gone by now.
///
/// Shapes are shared and not copied, until the game edits one through `shape_mut`.
///
/// ```
/// # use surefoot::{net::*, rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// let (mut history, mut ghost) = (History::new(64)?, hero.clone());
/// for tick in 0..12 {
///     world.step();
///     history.record(tick, &hero, &world)?;
///     hero.update(&mut world, Intent::velocity(Vector::X))?;
/// }
/// for tick in 0..12 {
///     ghost.predict(history.at(tick, &world)?, Intent::velocity(Vector::X))?;
/// }
/// assert_eq!(ghost.state(), hero.state());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct History {
    /// A tick's place is its number, modulo the length.
    moments: Vec<Moment>,
    /// Taken last, and not kept yet.
    spare: Moment,
    wanted: Wanted,
    reach: Option<Real>,
}

#[derive(Clone, Default)]
pub(in crate::character) struct Moment {
    pub tick: Option<u64>,
    gravity: Vector,
    parameters: IntegrationParameters,
    /// The character's, before its update.
    pub feet: Vector,
    pub snapshot: Snapshot,
}

impl History {
    /// Keeps the last `ticks` ticks.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] unless `ticks` is from 1 to 65,536.
    pub fn new(ticks: usize) -> Result<Self, Error> {
        error::input((1..=MOST_TICKS).contains(&ticks), "ticks", "from 1 to 65,536")?;
        let spare = Moment::default();
        Ok(Self {
            moments: vec![spare.clone(); ticks],
            spare,
            wanted: Wanted::default(),
            reach: None,
        })
    }

    /// How far around the capsule later ticks are kept. A replay is exact while it stays two heights inside
    /// that. By default it is four times the character's height.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] unless `reach` is finite and above zero.
    pub fn set_reach(&mut self, reach: Real) -> Result<(), Error> {
        error::positive(reach, "reach")?;
        self.reach = Some(reach);
        Ok(())
    }

    /// Keeps the world as `tick`'s update is about to see it. Call it just before that update.
    ///
    /// # Errors
    /// [`Error::MissingBody`], or [`Error::InvalidInput`] if the world's `dt` is negative or not finite.
    pub fn record<'a>(
        &mut self,
        tick: u64,
        character: &Character,
        world: impl Into<WorldRef<'a>>,
    ) -> Result<(), Error> {
        self.take(character, world.into(), None)?;
        self.keep(tick);
        Ok(())
    }

    /// Copies the world, with another `dt` if one is given. No tick is lost to that until it is [kept](Self::keep).
    pub(super) fn take(
        &mut self,
        character: &Character,
        world: WorldRef<'_>,
        dt: Option<Real>,
    ) -> Result<(), Error> {
        let (Character { setup, body, state }, moment) = (character, &mut self.spare);
        let rules = &setup.rules;
        body.check(world.bodies, world.colliders)?;
        let dt = world.time_step(dt)?;
        let ahead = state.feet + (state.ride.velocity + state.velocity()) * dt;
        let region = rules.region([state.feet, ahead], self.reach.unwrap_or(REACH * rules.height));
        let (now, named) =
            (world.queries(QueryFilter::new()), state.colliders().chain([body.collider]));
        moment.snapshot.take(
            world.seen_through(&now),
            world.joints,
            region,
            named,
            &mut self.wanted,
        );
        moment.parameters = IntegrationParameters { dt, ..*world.parameters };
        (moment.gravity, moment.feet) = (world.gravity, state.feet);
        Ok(())
    }

    pub(super) fn keep(&mut self, tick: u64) {
        let place = self.place_of(tick);
        self.spare.tick = Some(tick);
        std::mem::swap(&mut self.moments[place], &mut self.spare);
    }

    /// `world` as it was in `tick`, with that tick's `dt` and gravity. It must be the world that was recorded.
    ///
    /// # Errors
    /// [`Error::TickNotKept`].
    pub fn at<'a>(
        &'a self,
        tick: u64,
        world: impl Into<WorldRef<'a>>,
    ) -> Result<WorldRef<'a>, Error> {
        let moment = &self.moments[self.place_of(tick)];
        if moment.tick != Some(tick) {
            return Err(Error::TickNotKept { tick });
        }
        let mut world = world.into();
        (world.gravity, world.parameters) = (moment.gravity, &moment.parameters);
        world.then = Some(moment);
        Ok(world)
    }

    pub(super) fn len(&self) -> usize {
        self.moments.len()
    }

    fn place_of(&self, tick: u64) -> usize {
        (tick % self.moments.len() as u64) as usize
    }
}

impl std::fmt::Debug for History {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut history = f.debug_struct("History");
        history.field("ticks", &self.len()).field("reach", &self.reach).finish_non_exhaustive()
    }
}
