//! Many characters in one call.
//!
//! 1. Plan every character against the world as it is. Plans only read it, so they can run at once.
//! 2. Find the plans that do not stand together: two that enter one gap, or any that pushes a body.
//! 3. Carry out the others.
//! 4. Take the rest back to their old states, and update them one by one, in [turn](Outline::turn).
//!
//! No step depends on which thread did what, or on the order in which the characters were given.

mod outline;

use super::limits::{BODIES_FOR_A_MAP, MAP_CELL};
use super::plan::Effects;
use super::{
    AsWorldView, BatchOptions, Character, CharacterState, Intent, Report, UpdateOptions, WorldRef,
    WorldView,
};
use crate::error::{self, Error};
use crate::nearby::Stirring;
use outline::{Outline, must_wait};
use rapier3d::pipeline::QueryFilter;
#[cfg(feature = "parallel")]
use rayon::prelude::*;
use std::borrow::BorrowMut;
use std::hint::black_box;

/// Updates many characters at once: with the `parallel` feature, on rayon's threads. Keep it from
/// tick to tick, for its memory.
///
/// The result does not depend on the characters' order, the number of threads or the feature. It can
/// differ slightly from updating the characters one by one, since each starts from where the others were.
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
    drafts: Vec<Draft>,
    outlines: Vec<Outline>,
    /// Whether each character waits for the others.
    waits: Vec<bool>,
    /// Each character's place in the batch, by the index of its collider.
    places: Vec<usize>,
    /// The places of those that wait.
    queue: Vec<usize>,
    stirring: Stirring,
}

#[derive(Debug)]
struct Draft {
    outcome: Result<(), Error>,
    report: Report,
    /// The state to go back to, for one that may have to wait.
    before: CharacterState,
}

impl Draft {
    fn new(state: &CharacterState) -> Self {
        Self { outcome: Ok(()), report: Report::still(state), before: state.clone() }
    }

    /// Takes a character whose body has been checked to its next state, while that is in the cache.
    fn plan(
        &mut self,
        outline: &mut Outline,
        character: &mut Character,
        world: &WorldView<'_>,
        input: (&Intent, &UpdateOptions<'_>),
    ) {
        let Self { outcome, report, before } = self;
        let note = |character: &Character, next: &CharacterState, effects: &Effects| {
            *outline = Outline::of(character, next, effects, world);
            outline.placing = character.placing(world, next);
            if outline.solitary || !outline.neighbours.is_empty() {
                before.clone_from(&character.state);
            }
        };
        *outcome = outcome.and_then(|()| {
            character.plan(report, &WorldRef::from(world), input, &mut Effects::default(), note)
        });
        if let Err(error) = outcome {
            *outline = Outline::of(character, &character.state, &Effects::default(), world);
            outline.collider.take_if(|_| *error == Error::MissingBody);
            outline.solitary = false;
        }
    }
}

/// Reads a value from each stretch of memory that a plan will need.
#[inline(always)]
fn fetch(Character { body, state, .. }: &Character, outline: &Outline, world: &WorldView<'_>) {
    body.fetch(world);
    black_box(state.feet.x + state.frame.w + state.walk.x + state.ride.velocity.x);
    black_box((state.presence.yields, state.crouched, state.rest.is_some()));
    black_box(state.touching.len() + state.sensors.len() + outline.neighbours.len());
    black_box((outline.solitary, outline.placing.is_some()));
}

/// Calls `visit` with matching runs of three slices and the index at which they start, on several
/// threads if the feature is on.
fn for_each_run<A: Send, B: Send, C: Send>(
    a: &mut [A],
    b: &mut [B],
    c: &mut [C],
    visit: impl Fn(usize, &mut [A], &mut [B], &mut [C]) + Sync,
) {
    const RUN: usize = 16;
    #[cfg(feature = "parallel")]
    let runs = a.par_chunks_mut(RUN).zip(b.par_chunks_mut(RUN)).zip(c.par_chunks_mut(RUN));
    #[cfg(not(feature = "parallel"))]
    let runs = a.chunks_mut(RUN).zip(b.chunks_mut(RUN)).zip(c.chunks_mut(RUN));
    runs.enumerate().for_each(|(number, ((a, b), c))| visit(number * RUN, a, b, c));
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
        self.update_with(world, characters, intents, BatchOptions::default())
    }

    /// [`update`](Self::update), with a `dt` or hooks of the caller's.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut crowd = [Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?];
    /// let soft = |_: ColliderHandle, other: &Collider| {
    ///     if other.user_data == 1 { Response::soft(2.0) } else { Response::SOLID }
    /// };
    /// let options = BatchOptions::default().with_hooks(&soft);
    /// Batch::new().update_with(&mut world, &mut crowd, &[Intent::idle()], options)?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn update_with<C: BorrowMut<Character> + Send + Sync>(
        &mut self,
        world: &mut impl AsWorldView,
        characters: &mut [C],
        intents: &[Intent],
        options: BatchOptions<'_>,
    ) -> Result<Reports<'_>, Error> {
        error::input(characters.len() == intents.len(), "intents", "as many as the characters")?;
        let world = &mut world.as_world_view();
        let Self { drafts, outlines, waits, places, queue, stirring } = self;
        drafts.resize_with(characters.len(), || Draft::new(&characters[0].borrow().state));
        outlines.resize_with(characters.len(), Outline::default);
        waits.resize(characters.len(), false);
        let is_worth_a_map = world.bodies.len() <= BODIES_FOR_A_MAP * characters.len();
        let stirring = characters.first().filter(|_| is_worth_a_map).and_then(|first| {
            let cell = MAP_CELL * first.borrow().config().mover.height;
            stirring.of(world.bodies, world.queries(QueryFilter::new()).bvh, cell)
        });

        for_each_run(characters, drafts, outlines, |first, characters, drafts, outlines| {
            // A short loop lets the processor wait for many characters' memory at once.
            for (draft, character) in drafts.iter_mut().zip(characters.iter().map(C::borrow)) {
                draft.report.make_still(&character.state);
                draft.outcome = character.body.check(world.bodies, world.colliders);
            }
            for (i, character) in characters.iter().map(C::borrow).enumerate() {
                if drafts[i].outcome.is_ok() {
                    fetch(character, &outlines[i], world);
                }
            }
            let options = UpdateOptions { stirring, ..options.for_one() };
            let all = characters.iter_mut().zip(drafts).zip(outlines).zip(&intents[first..]);
            for (((character, draft), outline), intent) in all {
                draft.plan(outline, character.borrow_mut(), world, (intent, &options));
            }
        });

        places.clear();
        for (place, index) in
            outlines.iter().enumerate().filter_map(|(i, outline)| Some((i, outline.collider?)))
        {
            places.resize(places.len().max(index + 1), usize::MAX);
            places[index] = place;
        }
        for_each_run(characters, drafts, waits, |first, characters, drafts, waits| {
            for (i, ((character, draft), waits)) in
                (first..).zip(characters.iter_mut().zip(drafts).zip(waits))
            {
                *waits = must_wait(i, outlines, places);
                if *waits {
                    std::mem::swap(&mut *character.borrow_mut().state, &mut draft.before);
                }
            }
        });
        for (outline, _) in outlines.iter().zip(&*waits).filter(|(_, waits)| !**waits) {
            outline.placing.iter().for_each(|placing| placing.carry_out(world));
        }

        queue.clear();
        queue.extend((0..waits.len()).filter(|i| waits[*i]));
        queue.sort_unstable_by(|a, b| outlines[*a].turn(&outlines[*b]).then(a.cmp(b)));
        for &i in &*queue {
            let (character, draft) = (characters[i].borrow_mut(), &mut drafts[i]);
            draft.report.make_still(&character.state);
            let input = (&intents[i], &options.for_one());
            draft.outcome = character.tick_into(&mut draft.report, world, input);
        }
        Ok(Reports(drafts.iter()))
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}

/// Each character's report from a [`Batch`], or the reason that it was refused, in order.
#[derive(Clone, Debug)]
pub struct Reports<'a>(std::slice::Iter<'a, Draft>);

impl<'a> Iterator for Reports<'a> {
    type Item = Result<&'a Report, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|draft| draft.outcome.map(|()| &draft.report))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Reports<'_> {}
