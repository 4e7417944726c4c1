//! Many characters in one call.
//!
//! 1. Plan every character against the world as it is. Plans only read, so they can run at once.
//! 2. Find the plans that do not stand together: two that enter one gap, or any that pushes a body.
//! 3. Carry out the others.
//! 4. Update the rest one by one, in order.
//!
//! No step depends on which thread did what.

use super::plan::Plan;
use super::pushing::lookout;
use super::{AsWorldView, Character, Intent, Report, UpdateOptions, WorldView};
use crate::error::{self, Error};
use crate::response::Hooks;
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::query::details::distance_segment_segment;
use rapier3d::parry::shape::Segment;
#[cfg(feature = "parallel")]
use rayon::prelude::*;
use std::borrow::BorrowMut;

/// Updates many characters at once: with the `parallel` feature, on rayon's threads. Keep it from
/// tick to tick, for its memory.
///
/// The result does not depend on the number of threads or on the feature. It can differ slightly
/// from updating the characters one by one, since each starts from where the others were.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// let spawn = |i: u8| Character::spawn(&mut world, CharacterConfig::default(), [i.into(), 0.0, 0.0]);
/// let mut crowd = (0..100).map(spawn).collect::<Result<Vec<_>, _>>()?;
/// let intents = vec![Intent::velocity([0.0, 0.0, 1.5]); crowd.len()];
/// let mut batch = Batch::new();
///
/// world.step();
/// for report in batch.update(&mut world, &mut crowd, &intents)? {
///     assert!(report?.movement.translation.z > 0.0);
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct Batch {
    plans: Vec<Result<Plan, Error>>,
    outlines: Vec<Outline>,
    /// Whether each character waits for the others.
    waits: Vec<bool>,
    /// Each character's place in the batch, by the index of its collider.
    places: Vec<usize>,
}

/// Where a plan takes a capsule.
#[derive(Clone, Copy, Default)]
struct Outline {
    axis: [Vector; 2],
    radius: Real,
    moved: Vector,
}

/// Calls `visit` with each item and its index, on several threads if the feature is on.
fn for_each<T: Send>(items: &mut [T], visit: impl Fn(usize, &mut T) + Sync) {
    #[cfg(feature = "parallel")]
    let items = items.par_iter_mut().with_min_len(16);
    #[cfg(not(feature = "parallel"))]
    let items = items.iter_mut();
    items.enumerate().for_each(|(index, item)| visit(index, item));
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Updates each character with the intent at its index, by one tick of the world's `dt`, and gives
    /// each one's report in order. `characters` may hold characters or `&mut`s to them.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if the two slices differ in length. A character that
    /// [`Character::update`] would refuse gets that error in place of its report, and does not change.
    pub fn update<C: BorrowMut<Character> + Send + Sync>(
        &mut self,
        world: &mut impl AsWorldView,
        characters: &mut [C],
        intents: &[Intent],
    ) -> Result<Reports<'_>, Error> {
        let mut world = world.as_world_view();
        let dt = world.parameters.dt;
        self.run(&mut world, characters, intents, dt, None)
    }

    /// [`update`](Self::update), with a `dt` and hooks of the caller's. rapier's `QueryFilter` cannot
    /// be shared between threads: use collision groups, or [ignore](crate::Response::IGNORED)
    /// colliders in the hooks.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn update_with<C: BorrowMut<Character> + Send + Sync>(
        &mut self,
        world: &mut impl AsWorldView,
        characters: &mut [C],
        intents: &[Intent],
        dt: Real,
        hooks: &(dyn Hooks + Sync),
    ) -> Result<Reports<'_>, Error> {
        self.run(&mut world.as_world_view(), characters, intents, dt, Some(hooks))
    }

    fn run<C: BorrowMut<Character> + Send + Sync>(
        &mut self,
        world: &mut WorldView<'_>,
        characters: &mut [C],
        intents: &[Intent],
        dt: Real,
        hooks: Option<&(dyn Hooks + Sync)>,
    ) -> Result<Reports<'_>, Error> {
        error::input(characters.len() == intents.len(), "intents", "as many as the characters")?;
        let options = || UpdateOptions {
            dt: Some(dt),
            hooks: hooks.map(|hooks| hooks as &dyn Hooks),
            ..UpdateOptions::default()
        };
        let Self { plans, outlines, waits, places } = self;
        plans.resize_with(characters.len(), || Err(Error::MissingBody));
        outlines.resize(characters.len(), Outline::default());
        waits.resize(characters.len(), false);

        for_each(plans, |i, plan| {
            *plan = characters[i].borrow().plan(world, &intents[i], &options())
        });
        for_each(outlines, |i, outline| *outline = Outline::of(characters[i].borrow(), &plans[i]));
        places.clear();
        for (place, character) in characters
            .iter()
            .enumerate()
            .filter(|(i, _)| plans[*i].as_ref().err() != Some(&Error::MissingBody))
        {
            let index = character.borrow().collider().into_raw_parts().0 as usize;
            places.resize(places.len().max(index + 1), usize::MAX);
            places[index] = place;
        }
        for_each(waits, |i, waits| {
            *waits = plans[i].as_ref().is_ok_and(|plan| {
                must_wait(i, &characters[i].borrow().rules, plan, outlines, places)
            });
        });

        for_each(characters, |i, character| {
            if let (Ok(plan), false) = (&plans[i], waits[i]) {
                character.borrow_mut().state.clone_from(&plan.state);
            }
        });
        for (i, character) in characters.iter().enumerate() {
            if !waits[i] && plans[i].is_ok() {
                character.borrow().place(world);
            }
        }
        for (i, character) in characters.iter_mut().enumerate().filter(|(i, _)| waits[*i]) {
            let character = character.borrow_mut();
            plans[i] = character.plan(world, &intents[i], &options());
            if let Ok(plan) = &plans[i] {
                character.carry_out(world, plan);
            }
        }
        Ok(Reports(plans.iter()))
    }
}

/// Of two that would meet, the later waits. So does one that goes further than the others looked.
fn must_wait(
    place: usize,
    rules: &crate::mover::Rules,
    plan: &Plan,
    outlines: &[Outline],
    places: &[usize],
) -> bool {
    let own = &outlines[place];
    let crowded = plan.neighbours.len() == plan.neighbours.inline_size();
    let mut earlier = plan
        .neighbours
        .iter()
        .filter_map(|collider| places.get(collider.into_raw_parts().0 as usize))
        .filter(|other| **other < place);
    crowded
        || !plan.impulses.is_empty()
        || own.moved.length() > 0.5 * lookout(rules)
        || earlier.any(|other| own.meets(&outlines[*other], rules.sweep_clearance()))
}

impl Outline {
    fn of(character: &Character, plan: &Result<Plan, Error>) -> Self {
        let state = plan.as_ref().map_or(&character.state, |plan| &plan.state);
        let rules = character.shaped(state.crouched);
        let axis = [rules.radius, rules.height - rules.radius]
            .map(|height| state.feet + state.up * height);
        Self { axis, radius: rules.radius, moved: state.feet - character.state.feet }
    }

    fn meets(&self, other: &Self, clearance: Real) -> bool {
        let (reach, closing) = (self.radius + other.radius, self.moved.distance(other.moved));
        // Two that move far against each other could end apart, but each past the other.
        let reach = reach + clearance + if closing > reach { closing } else { 0.0 };
        let origin = self.axis[0];
        let [ours, theirs] = [self, other]
            .map(|outline| Segment::new(outline.axis[0] - origin, outline.axis[1] - origin));
        distance_segment_segment(&Pose::IDENTITY, &ours, &theirs) < reach
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}

/// Each character's report from a [`Batch`], or the reason that it was refused, in order.
#[derive(Clone, Debug)]
pub struct Reports<'a>(std::slice::Iter<'a, Result<Plan, Error>>);

impl<'a> Iterator for Reports<'a> {
    type Item = Result<&'a Report, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|plan| plan.as_ref().map(|plan| &plan.report).map_err(|error| *error))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Reports<'_> {}
