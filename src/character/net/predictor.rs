//! A client's own character: played at once, and played again when the server says otherwise.

use super::{Correction, History};
use crate::character::{AsWorldView, Character, CharacterState, Intent, Report};
use crate::character::{UpdateOptions, WorldRef, WorldView};
use crate::error::Error;
use crate::nearby::Queries;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::Real;
use rapier3d::pipeline::QueryFilter;
use std::collections::VecDeque;

/// Predicts a client's own character, and corrects it by the server's states.
///
/// It keeps the intent, the state and the [surroundings](History) of each of the last ticks. A state from the
/// server that equals the one kept costs only that comparison. From any other, the ticks since are played
/// again without stepping or touching the world.
///
/// ```
/// # use surefoot::{net::*, rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// # let mut on_server = hero.clone();
/// # on_server.knock_back([0.0, 0.0, 3.0])?;
/// # on_server.predict(&world, Intent::idle())?;
/// let (mut predictor, mut drawn) = (Predictor::new(64)?, SmoothPose::new(hero.pose()));
/// for tick in 0..12 {
///     world.step();
///     let report = predictor.update(tick, &mut hero, &mut world, Intent::idle())?;
///     drawn.push(hero.pose(), report.movement.stepped, 1.0 / 60.0)?;
/// }
/// // The server's state for tick 0 arrives, and has a knock in it.
/// if let Some(correction) = predictor.correct(0, on_server.state(), &mut hero, &mut world)? {
///     drawn.hide(&correction);
/// }
/// assert!((hero.feet().z - 0.6).abs() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Predictor {
    history: History,
    /// One for each tick up to the last, which the server has not settled yet.
    played: VecDeque<Played>,
    /// The last tick played.
    last: Option<u64>,
    /// States up to this tick's are out of date.
    settled: Option<u64>,
    /// The character has been [reset](Self::reset) since the last tick, and is not where `played` leads.
    is_reset: bool,
}

#[derive(Clone)]
struct Played {
    intent: Intent,
    /// After the update.
    state: CharacterState,
}

impl Predictor {
    /// For states that arrive up to `ticks` ticks after theirs was played: the longest round trip.
    ///
    /// # Errors
    /// As for [`History::new`].
    pub fn new(ticks: usize) -> Result<Self, Error> {
        let (history, played) = (History::new(ticks)?, VecDeque::new());
        Ok(Self { history, played, last: None, settled: None, is_reset: false })
    }

    /// See [`History::set_reach`].
    ///
    /// # Errors
    /// As for that.
    pub fn set_reach(&mut self, reach: Real) -> Result<(), Error> {
        self.history.set_reach(reach)
    }

    /// [`Character::update`] for the tick of this number, which it keeps.
    ///
    /// Each tick's number is one more than the last. Any other starts anew, as when the client resets its
    /// clock: states for the ticks before it are then out of date.
    ///
    /// # Errors
    /// As for [`Character::update`].
    pub fn update(
        &mut self,
        tick: u64,
        character: &mut Character,
        world: &mut impl AsWorldView,
        intent: Intent,
    ) -> Result<Report, Error> {
        self.update_with(tick, character, world, intent, UpdateOptions::default())
    }

    /// [`update`](Self::update), with options. Their `dt` is kept with the tick.
    ///
    /// # Errors
    /// As for [`Character::update`].
    pub fn update_with(
        &mut self,
        tick: u64,
        character: &mut Character,
        world: &mut impl AsWorldView,
        intent: Intent,
        options: UpdateOptions<'_>,
    ) -> Result<Report, Error> {
        let mut world = world.as_world_view();
        self.history.take(character, WorldRef::from(&world), options.dt)?;
        let report = character.update_with(&mut world, intent, options)?;
        self.history.keep(tick);

        let follows = self.last.and_then(|last| last.checked_add(1)) == Some(tick);
        if std::mem::take(&mut self.is_reset) || !follows {
            self.played.clear();
            self.settled = tick.checked_sub(1);
        }
        // The oldest needs no surroundings, since only those after it are played again.
        if self.played.len() > self.history.len() {
            self.played.pop_front();
        }
        self.played.push_back(Played { intent, state: character.state().clone() });
        self.last = Some(tick);
        Ok(report)
    }

    /// Takes the state that the server had just after its update for `tick`. Returns `None` if the
    /// prediction was right, or if a state for that tick or a later one has come before. Sensors that only one side
    /// has are no error, until they move the character.
    ///
    /// # Errors
    /// [`Error::TickNotKept`] if the tick is too old, or has not been played: see [`reset`](Self::reset). Else as for
    /// [`Character::restore`] and [`Character::predict`], but never [`Error::RideNotKept`]: it then resets by itself.
    pub fn correct(
        &mut self,
        tick: u64,
        state: &CharacterState,
        character: &mut Character,
        world: &mut impl AsWorldView,
    ) -> Result<Option<Correction>, Error> {
        self.correct_with(tick, state, character, world, UpdateOptions::default())
    }

    /// [`correct`](Self::correct), with the filter and the hooks that its updates have. Each tick has the
    /// `dt` that it had.
    ///
    /// # Errors
    /// As for [`correct`](Self::correct).
    pub fn correct_with(
        &mut self,
        tick: u64,
        state: &CharacterState,
        character: &mut Character,
        world: &mut impl AsWorldView,
        options: UpdateOptions<'_>,
    ) -> Result<Option<Correction>, Error> {
        let options = UpdateOptions { dt: None, ..options };
        self.correct_by(tick, state, character, world, |_, character, then, intent| {
            character.predict_with(then, intent, options).map(drop)
        })
    }

    /// [`correct`](Self::correct), for a game that does more in a tick than update: one that works out its own
    /// velocity, turns up, or launches the character from a pad.
    ///
    /// `replay` is given each later tick in turn, with the character, the world as it was and the intent that
    /// was played. It does again what the game did, with [`Character::predict`] in place of the update.
    ///
    /// # Errors
    /// As for [`correct`](Self::correct), and any of `replay`'s.
    pub fn correct_by(
        &mut self,
        tick: u64,
        state: &CharacterState,
        character: &mut Character,
        world: &mut impl AsWorldView,
        mut replay: impl FnMut(u64, &mut Character, WorldRef<'_>, Intent) -> Result<(), Error>,
    ) -> Result<Option<Correction>, Error> {
        if Some(tick) <= self.settled {
            return Ok(None);
        }
        let later = self.last.and_then(|last| usize::try_from(last.checked_sub(tick)?).ok());
        let place = later.and_then(|later| self.played.len().checked_sub(later)?.checked_sub(1));
        let place = place.ok_or(Error::TickNotKept { tick })?;
        let mut world = world.as_world_view();
        if !self.is_reset && agree(&self.played[place].state, state, &world) {
            self.settle(tick, place);
            return Ok(None);
        }

        // On a clone, so that an error changes nothing.
        let mut ghost = character.clone();
        ghost.body.check(world.bodies, world.colliders)?;
        ghost.setup.rules.check_position(state.feet, "state")?;
        ghost.set_state(state)?;
        let mut states = Vec::with_capacity(self.played.len() - place - 1);
        for (after, played) in (1..).zip(self.played.range(place + 1..)) {
            let then = self.history.at(tick + after, &world)?;
            match replay(tick + after, &mut ghost, then, played.intent) {
                // A respawn has put it on a far platform, of which there is nothing to replay.
                Err(Error::RideNotKept { .. }) => {
                    return self.reset(tick, state, character, &mut world).map(Some);
                }
                outcome => outcome?,
            }
            states.push(ghost.state().clone());
        }
        ghost.body.check(world.bodies, world.colliders)?;

        let last_played = &self.played[self.played.len() - 1].state;
        let told = if self.is_reset { &character.state } else { last_played };
        let correction = Correction::between([character, &ghost], told, states.len());
        self.settle(tick, place);
        self.played.iter_mut().zip(states).for_each(|(played, state)| played.state = state);
        *character = ghost;
        character.place(&mut world);
        Ok(Some(correction))
    }

    /// Takes the server's state of `tick` for the present, with no replay: to join a game, or after
    /// [`Error::TickNotKept`]. A rider is put where its platform is now.
    ///
    /// Until the next update, [`correct`](Self::correct) still replays from a newer state, as one of the same burst
    /// may be. If none comes, that update forgets the ticks played, and the first state for a tick from there on
    /// makes the prediction exact.
    ///
    /// # Errors
    /// As for [`Character::restore`].
    pub fn reset(
        &mut self,
        tick: u64,
        state: &CharacterState,
        character: &mut Character,
        world: &mut impl AsWorldView,
    ) -> Result<Correction, Error> {
        let (mut world, before) = (world.as_world_view(), character.clone());
        let queries = world.queries(QueryFilter::new());
        let view = WorldRef::from(&world);
        let scope = view.scope(&queries, view.time_step_or_zero());
        let aboard = state.on_present_ride(&before.setup.rules, &scope);
        let state = aboard.as_ref().map_or(state, |(state, _)| state);
        before.setup.rules.check_position(state.feet, "state")?;
        character.restore(&mut world, state)?;
        (self.settled, self.is_reset) = (self.settled.max(Some(tick)), true);
        Ok(Correction::between([&before, character], &before.state, 0))
    }

    fn settle(&mut self, tick: u64, place: usize) {
        self.played.drain(..=place);
        (self.settled, self.is_reset) = (Some(tick), false);
    }
}

/// Whether two states are the same, but for the sensors that they are in, and for which of two twins they name.
fn agree(own: &CharacterState, other: &CharacterState, world: &WorldView<'_>) -> bool {
    own == other || {
        let queries = world.queries(QueryFilter::new());
        let first_twin = |collider| {
            let is_twin = |it: &ColliderHandle| Queries::from(&queries).are_twins(*it, collider);
            own.colliders().find(is_twin).unwrap_or(collider)
        };
        let [own, other] = [own, other].map(|it| it.renamed(first_twin));
        own == CharacterState { sensors: own.sensors.clone(), ..other }
    }
}

impl std::fmt::Debug for Predictor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut predictor = f.debug_struct("Predictor");
        predictor.field("history", &self.history).field("last", &self.last).finish_non_exhaustive()
    }
}
