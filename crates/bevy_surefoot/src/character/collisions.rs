//! Sends each of bevy_rapier's `CollisionEvent`s once for a character, though rapier sends it for both colliders.
//!
//! The step writes to a queue of ours. A pair of entities starts with the first of its pairs of colliders, and stops
//! with the last.

use super::CharacterBody;
use crate::clock::Clocks;
use crate::context::{ContextReadOnly, ContextReadOnlyItem, entity_at};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::{ColliderHandle, CollisionEventFlags};
use std::collections::BTreeMap;

/// Two entities that touch. One was a character when they started to.
struct Pair {
    /// In the order of its event.
    entities: [Entity; 2],
    flags: CollisionEventFlags,
    context: Entity,
    touching_colliders: usize,
}

#[derive(Resource, Default)]
pub(crate) struct Pairs {
    /// In the step, the game's queue. Else an empty one.
    spare_queue: Messages<CollisionEvent>,
    started: BTreeMap<[Entity; 2], Pair>,
}

type Characters<'w, 's> = Query<'w, 's, &'static CharacterBody, Allow<Disabled>>;

pub(crate) fn hold_back(mut pairs: ResMut<Pairs>, mut queue: ResMut<Messages<CollisionEvent>>) {
    std::mem::swap(&mut pairs.spare_queue, &mut queue);
}

pub(crate) fn send_once(
    mut pairs: ResMut<Pairs>,
    mut queue: ResMut<Messages<CollisionEvent>>,
    characters: Characters,
    contexts: Query<ContextReadOnly>,
    clocks: Res<Clocks>,
) {
    let Pairs { spare_queue, started } = &mut *pairs;
    std::mem::swap(spare_queue, &mut queue);
    queue.write_batch(spare_queue.drain().filter(|event| is_news(*event, started, &characters)));

    // No event tells of a solver's collider that was removed, or of a pair whose events were turned off.
    started.retain(|_, pair| {
        let context = contexts.get(pair.context).ok();
        if context.is_some() && clocks.of(pair.context).stepped == 0.0 {
            return true;
        }
        let count = context.and_then(|context| pair.count_touching(&context, &characters));
        pair.touching_colliders = count.unwrap_or(0);
        if pair.touching_colliders == 0 {
            pair.flags.set(CollisionEventFlags::REMOVED, count.is_none());
            queue.write(CollisionEvent::Stopped(pair.entities[0], pair.entities[1], pair.flags));
        }
        pair.touching_colliders > 0
    });
}

fn is_news(
    event: CollisionEvent,
    started: &mut BTreeMap<[Entity; 2], Pair>,
    characters: &Characters<'_, '_>,
) -> bool {
    let (CollisionEvent::Started(a, b, flags) | CollisionEvent::Stopped(a, b, flags)) = event;
    let key = [a.min(b), a.max(b)];
    let context = || characters.iter_many([a, b]).flatten().next().map(|body| body.context);
    match (event, started.get_mut(&key)) {
        (CollisionEvent::Started(..), Some(pair)) => {
            pair.context = context().unwrap_or(pair.context);
            pair.touching_colliders += 1;
            false
        }
        (CollisionEvent::Started(..), None) => {
            let pair = |context| Pair { entities: [a, b], flags, context, touching_colliders: 1 };
            started.extend(context().map(|context| (key, pair(context))));
            true
        }
        (CollisionEvent::Stopped(..), Some(pair)) => {
            pair.touching_colliders -= 1;
            pair.touching_colliders == 0 && started.remove(&key).is_some()
        }
        (CollisionEvent::Stopped(..), None) => true,
    }
}

impl Pair {
    /// None if either entity has left the context.
    fn count_touching(
        &self,
        context: &ContextReadOnlyItem<'_, '_>,
        characters: &Characters<'_, '_>,
    ) -> Option<usize> {
        let [a, b] = self.entities;
        // The other may be a level, with a great many pairs.
        let [own, other] = if characters.contains(a) { [a, b] } else { [b, a] };
        let (colliders, narrow_phase) = (context.colliders, &context.simulation.narrow_phase);
        let first = *colliders.entity2collider().get(&own)?;
        let body = characters.get(own).ok().filter(|body| body.context == context.entity);
        let is_with_other = |pair: [ColliderHandle; 2]| {
            pair.into_iter().any(|it| entity_at(&colliders.colliders, it) == other)
        };
        let count = |own| {
            let sensors = narrow_phase.intersection_pairs_with(own).filter(|(.., meet)| *meet);
            let solids =
                narrow_phase.contact_pairs_with(own).filter(|it| it.has_any_active_contact());
            (sensors.map(|(a, b, _)| [a, b]).chain(solids.map(|it| [it.collider1, it.collider2])))
                .filter(|pair| is_with_other(*pair))
                .count()
        };
        let count = count(first) + body.map_or(0, |body| count(body.solver_collider()));
        (count > 0 || colliders.entity2collider().contains_key(&other)).then_some(count)
    }
}
