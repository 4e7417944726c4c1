//! Many characters in one call.
//!
//! 1. Plan every character against the world as it is. Plans only read, so they can run at once.
//! 2. Find the plans that do not stand together: two that enter one gap, or any that pushes a body.
//! 3. Carry out the others.
//! 4. Update the rest one by one, in [turn](Outline::turn).
//!
//! No step depends on which thread did what, or on the order in which the characters were given.

use super::body::Placing;
use super::company::lookout;
use super::plan::Plan;
use super::{AsWorldView, BatchOptions, Character, Intent, Report, WorldRef, WorldView};
use crate::error::{self, Error};
use crate::mover::survey::Colliders;
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::query::details::distance_segment_segment;
use rapier3d::parry::shape::Segment;
#[cfg(feature = "parallel")]
use rayon::prelude::*;
use std::borrow::BorrowMut;
use std::cmp::Ordering;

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
}

#[derive(Debug)]
struct Draft {
    plan: Plan,
    outcome: Result<(), Error>,
}

/// All that the later steps need of a plan. In a large crowd, reading memory is what takes time.
#[derive(Default)]
struct Outline {
    /// The index of its collider, unless that is gone.
    collider: Option<usize>,
    axis: [Vector; 2],
    radius: Real,
    clearance: Real,
    moved: Vector,
    neighbours: Colliders,
    /// See [`Others::closing`](super::company::Others::closing).
    closing: Real,
    /// It must wait, whatever the others do.
    solitary: bool,
    placing: Option<Placing>,
}

/// Calls `visit` with matching runs of two slices and the index at which they start, on several
/// threads if the feature is on.
fn for_each_run<A: Send, B: Send>(
    a: &mut [A],
    b: &mut [B],
    visit: impl Fn(usize, &mut [A], &mut [B]) + Sync,
) {
    const RUN: usize = 16;
    #[cfg(feature = "parallel")]
    let runs = a.par_chunks_mut(RUN).zip(b.par_chunks_mut(RUN));
    #[cfg(not(feature = "parallel"))]
    let runs = a.chunks_mut(RUN).zip(b.chunks_mut(RUN));
    runs.enumerate().for_each(|(number, (a, b))| visit(number * RUN, a, b));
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
        let Self { drafts, outlines, waits, places, queue } = self;
        let blank = || Draft { plan: Plan::new(&characters[0].borrow().state), outcome: Ok(()) };
        drafts.resize_with(characters.len(), blank);
        outlines.resize_with(characters.len(), Outline::default);
        waits.resize(characters.len(), false);

        for_each_run(drafts, outlines, |first, drafts, outlines| {
            let run = || characters[first..].iter().map(C::borrow);
            // A short loop lets the processor wait for many characters' memory at once.
            for (draft, character) in drafts.iter_mut().zip(run()) {
                draft.plan = Plan::new(&character.state);
                draft.outcome = character.body.check(world.bodies, world.colliders);
            }
            for ((draft, character), intent) in drafts.iter_mut().zip(run()).zip(&intents[first..])
            {
                draft.outcome = draft.outcome.and_then(|()| {
                    character.plan(
                        &mut draft.plan,
                        &WorldRef::from(&*world),
                        intent,
                        &options.for_one(),
                    )
                });
            }
            for ((outline, draft), character) in outlines.iter_mut().zip(&*drafts).zip(run()) {
                *outline = Outline::of(character, draft, world);
            }
        });

        places.clear();
        for (place, index) in
            outlines.iter().enumerate().filter_map(|(i, outline)| Some((i, outline.collider?)))
        {
            places.resize(places.len().max(index + 1), usize::MAX);
            places[index] = place;
        }
        for_each_run(characters, waits, |first, characters, waits| {
            for (i, (character, waits)) in (first..).zip(characters.iter_mut().zip(waits)) {
                let Draft { plan, outcome } = &drafts[i];
                *waits = outcome.is_ok() && must_wait(i, outlines, places);
                if outcome.is_ok() && !*waits {
                    character.borrow_mut().state.clone_from(&plan.state);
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
            let (character, Draft { plan, outcome }) = (characters[i].borrow_mut(), &mut drafts[i]);
            *plan = Plan::new(&character.state);
            *outcome =
                character.plan(plan, &WorldRef::from(&*world), &intents[i], &options.for_one());
            if outcome.is_ok() {
                character.carry_out(world, plan.state.clone(), &plan.nudges);
            }
        }
        Ok(Reports(drafts.iter()))
    }
}

/// Of two that would meet, the later waits. A small one may not have seen a large one, which then waits.
fn must_wait(place: usize, outlines: &[Outline], places: &[usize]) -> bool {
    let own = &outlines[place];
    let mut others = own.neighbours.iter().filter_map(|collider| {
        let place = *places.get(collider.into_raw_parts().0 as usize)?;
        Some((place, outlines.get(place)?))
    });
    let is_seen_by = |other: &Outline| {
        other.neighbours.iter().any(|it| Some(it.into_raw_parts().0 as usize) == own.collider)
    };
    let yields = |i: usize, other| {
        Outline::turn(other, own).then(i.cmp(&place)).is_lt() || !is_seen_by(other)
    };
    own.solitary || others.any(|(i, other)| yields(i, other) && own.meets(other))
}

impl Outline {
    fn of(character: &Character, Draft { plan, outcome }: &Draft, world: &WorldView<'_>) -> Self {
        let state = if outcome.is_ok() { &plan.state } else { &character.state };
        let rules = character.shaped(state.crouched);
        // From where the others see it, which is where the step took its body.
        let seen = world.bodies.get(character.body()).map(|body| body.translation());
        let moved = seen.map_or(Vector::ZERO, |seen| state.feet - seen);
        let crowded = plan.others.colliders.len() == plan.others.colliders.inline_size();
        Self {
            collider: (*outcome != Err(Error::MissingBody))
                .then(|| character.collider().into_raw_parts().0 as usize),
            axis: [rules.radius, rules.height - rules.radius]
                .map(|height| state.feet + state.up * height),
            radius: rules.radius,
            // Nearer than this they conflict. The next update restores the rest of the skin.
            clearance: 0.5 * rules.skin,
            moved,
            neighbours: Colliders::from_slice(&plan.others.colliders),
            closing: plan.others.closing.unwrap_or(Real::MIN),
            // It may have gone further than the others looked.
            solitary: crowded || !plan.nudges.is_empty() || moved.length() > 0.5 * lookout(&rules),
            placing: outcome.ok().and_then(|()| character.placing(world, state)),
        }
    }

    /// The one with more room ahead goes first, as in a queue. Their places break a tie.
    fn turn(&self, other: &Self) -> Ordering {
        let key = |it: &Self| [it.closing, it.axis[0].x, it.axis[0].y, it.axis[0].z];
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }

    fn meets(&self, other: &Self) -> bool {
        let (reach, closing) = (self.radius + other.radius, self.moved.distance(other.moved));
        // Two that move far against each other could end apart, but each past the other.
        let reach = reach + self.clearance + if closing > reach { closing } else { 0.0 };
        // In units of the reach, since parry's tolerances do not scale.
        let [ours, theirs] =
            [self, other].map(|it| it.axis.map(|end| (end - self.axis[0]) / reach));
        distance_segment_segment(&Pose::IDENTITY, &Segment::from(ours), &Segment::from(theirs))
            < 1.0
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
        self.0.next().map(|draft| draft.outcome.map(|()| &draft.plan.report))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Reports<'_> {}
