//! Another player's character, placed by its states alone.

use super::showing::Shown;
use crate::character::{AsWorldView, Character, CharacterConfig, CharacterState};
use crate::character::{UpdateOptions, WorldRef};
use crate::error::Error;
use crate::mover::Rules;
use crate::nearby::Scope;
use crate::tolerances::TELEPORT;
use rapier3d::math::Real;
use std::collections::VecDeque;

/// The most states that wait to be shown. Past that, the oldest go.
const MOST_STATES: usize = 64;
/// Ticks. A clock that is only being adjusted goes back by fewer.
const NEW_CLOCK: u64 = 64;

/// Another player's character on a client. It is shown between two of its states, a little in the past, and
/// its body blocks the local player.
///
/// One that rides is shown where it was on its platform, with the platform where that is now. So it stays on
/// the deck of a ship that the client has predicted ahead.
///
/// ```
/// # use surefoot::{net::*, rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut server = PhysicsWorld::new();
/// # let config = CharacterConfig::default();
/// # let [earlier, later] = [0.0, 0.4].map(|x| Character::spawn(&mut server, config, [x, 0.0, 0.0]).unwrap().state().clone());
/// let mut other = Replica::new(Character::spawn(&mut world, config, Vector::ZERO)?);
/// other.receive(100, &earlier);
/// other.receive(104, &later);
/// // Each tick, after the step and before the local player's update:
/// other.update(&mut world, 101)?;
/// assert_eq!(other.character().feet().x, 0.1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replica {
    character: Character,
    /// In the order of their ticks.
    states: VecDeque<(u64, CharacterState)>,
    /// None until it is first shown.
    shown: Option<Shown>,
    has_teleported: bool,
}

impl Replica {
    /// Takes over a character that was spawned with the other player's config. It stays where it is until a
    /// state comes.
    pub fn new(character: Character) -> Self {
        Self { character, states: VecDeque::new(), shown: None, has_teleported: false }
    }

    /// The character as it is shown, for its pose, height, velocity and moves.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// As [`Character::set_config`], for a player whose size or groups have changed.
    ///
    /// # Errors
    /// As for that.
    pub fn set_config(&mut self, config: CharacterConfig) -> Result<(), Error> {
        self.character.set_config(config)
    }

    /// Gives the character back, to despawn it.
    pub fn into_character(self) -> Character {
        self.character
    }

    /// Whether the last update put it somewhere new, with no way between: the first did, and one after a
    /// teleport or a stall that took it over two heights. Start a new [`SmoothPose`](crate::SmoothPose) then.
    pub fn has_teleported(&self) -> bool {
        self.has_teleported
    }

    /// Whether the last update had run out of states, and so held it at the last one. If that is common, show
    /// it further behind.
    pub fn is_waiting(&self) -> bool {
        self.shown.is_none_or(|it| it.waited)
    }

    /// Adds the state that it had after `tick`. States may come in any order, twice, or not at all. It keeps the
    /// latest 64.
    pub fn receive(&mut self, tick: u64, state: &CharacterState) {
        let first = self.states.front().zip(self.shown);
        let is_passed =
            first.is_some_and(|((first, _), shown)| tick < *first && *first <= shown.tick);
        if !is_passed && let Err(place) = self.states.binary_search_by_key(&tick, |(it, _)| *it) {
            self.states.insert(place, (tick, state.clone()));
        }
        if self.states.len() > MOST_STATES {
            self.states.pop_front();
        }
    }

    /// Places it as it was at `tick`, and forgets the states that it has passed. Call it after each step.
    ///
    /// Keep `tick` so far behind that a later state has mostly come: with none, it waits at the last, and then
    /// eases on. A `tick` that goes back by over 64 is taken for a new clock, and all states are forgotten.
    /// Give it none of the old clock after that: it would show them when their ticks come round.
    ///
    /// # Errors
    /// As for [`Character::restore`], and [`Error::InvalidInput`] if the place is past the
    /// [limits](crate#limits) or the world's `dt` is negative or not finite.
    pub fn update(&mut self, world: &mut impl AsWorldView, tick: u64) -> Result<(), Error> {
        let mut world = world.as_world_view();
        let (view, rules) = (WorldRef::from(&world), self.character.setup.rules);
        self.character.body.check(view.bodies, view.colliders)?;
        let queries = view.queries(self.character.filter(&UpdateOptions::default()));
        let scope = view.scope(&queries, view.time_step(None)?);
        if self.shown.is_some_and(|it| it.tick.saturating_sub(tick) > NEW_CLOCK) {
            (self.states, self.shown) = (VecDeque::new(), None);
        }

        let passed = self.states.partition_point(|(it, _)| *it <= tick).saturating_sub(1);
        let Some((first, earlier)) = self.states.get(passed) else { return Ok(()) };
        let next = self.states.get(passed + 1);
        let (span, later) = next.map_or((1, earlier), |(last, later)| (last - first, later));
        let share = (tick.saturating_sub(*first) as Real / span as Real).min(1.0);
        let is_leaving = is_teleport([earlier, later], &rules, span as Real * scope.dt);
        let states = [earlier, if is_leaving { earlier } else { later }];

        let waits = next.is_none() && tick != *first;
        let show = |last| Shown::next(last, (tick, waits), states, share, &rules, &scope);
        let last = self.shown.filter(|_| !self.passes_teleport(passed, &scope));
        // After a stall it leaps, though no two of its states are far apart.
        let onward = last.map(|last| show(Some(last)));
        let onward =
            onward.filter(|(to, _)| !is_teleport([&self.character.state, to], &rules, scope.dt));
        let has_teleported = onward.is_none();
        let (state, shown) = onward.unwrap_or_else(|| show(None));
        rules.check_position(state.feet, "state")?;
        self.character.restore(&mut world, &state)?;
        (self.shown, self.has_teleported) = (Some(shown), has_teleported);
        self.states.drain(..passed);
        Ok(())
    }

    /// Whether there is one among the states up to number `passed`.
    fn passes_teleport(&self, passed: usize, scope: &Scope<'_>) -> bool {
        let mut pairs = self.states.iter().zip(self.states.range(1..)).take(passed);
        pairs.any(|((first, earlier), (last, later))| {
            is_teleport(
                [earlier, later],
                &self.character.setup.rules,
                (last - first) as Real * scope.dt,
            )
        })
    }
}

/// Whether it went further in `time` than its velocities account for.
fn is_teleport(states: [&CharacterState; 2], rules: &Rules, time: Real) -> bool {
    let speeds = states.map(|it| it.ride.velocity.length() + it.made.length());
    states[0].feet.distance(states[1].feet)
        > TELEPORT * rules.height + speeds[0].max(speeds[1]) * time
}
