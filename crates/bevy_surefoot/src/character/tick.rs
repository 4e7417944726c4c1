//! Updates all the characters of each context in one batch, by the time that it has just stepped.

use super::intent::Presses;
use super::{CharacterBody, CharacterEvent, CharacterIntent, CharacterStatus, attached, lifecycle};
use crate::clock::Clocks;
use crate::context::{Context, ContextItem};
use crate::drawing::Drawn;
use crate::fault::Fault;
use crate::response::Responses;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use std::borrow::{Borrow, BorrowMut};
use surefoot::{Batch, BatchOptions, Character, Error, Intent, Report};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Parts {
    entity: Entity,
    body: &'static mut CharacterBody,
    drawn: &'static mut Drawn,
    presses: &'static mut Presses,
    intent: Option<&'static mut CharacterIntent>,
    status: Option<&'static mut CharacterStatus>,
    collider: Option<&'static mut Collider>,
    has_children: Has<Children>,
}

/// One of a batch.
struct Member<'a> {
    entity: Entity,
    body: &'a mut CharacterBody,
    drawn: &'a mut Drawn,
    status: Option<Mut<'a, CharacterStatus>>,
    collider: Option<Mut<'a, Collider>>,
    has_children: bool,
}

impl Borrow<Character> for Member<'_> {
    fn borrow(&self) -> &Character {
        &self.body.character
    }
}

impl BorrowMut<Character> for Member<'_> {
    fn borrow_mut(&mut self) -> &mut Character {
        &mut self.body.character
    }
}

/// What a context's batch keeps from tick to tick.
#[derive(Default)]
pub(crate) struct Memory {
    batch: Batch,
    intents: Vec<Intent>,
}

#[derive(SystemParam)]
pub(crate) struct Output<'w, 's> {
    commands: Commands<'w, 's>,
    events: MessageWriter<'w, CharacterEvent>,
}

pub(crate) fn run(
    mut contexts: Query<Context>,
    mut characters: Query<Parts, Allow<Disabled>>,
    responses: Responses,
    clocks: Res<Clocks>,
    mut output: Output,
    mut memories: Local<EntityHashMap<Memory>>,
) {
    memories.retain(|context, _| contexts.contains(*context));
    let mut groups: Vec<(Entity, Vec<Member<'_>>)> = Vec::new();
    let (mut group, mut last) = (0, None);
    for parts in &mut characters {
        let PartsItem {
            entity,
            body,
            drawn,
            mut presses,
            mut intent,
            status,
            collider,
            has_children,
        } = parts;
        let body = body.into_inner();
        if last
            .as_ref()
            .is_none_or(|(context, ..): &(ContextItem, _, _)| context.entity != body.context)
        {
            last = None;
            let Ok(context) = contexts.get_mut(body.context) else { continue };
            let memory = memories.entry(body.context).or_default();
            group = groups.iter().position(|(it, _)| *it == body.context).unwrap_or_else(|| {
                groups.push((body.context, Vec::with_capacity(memory.intents.len())));
                memory.intents.clear();
                groups.len() - 1
            });
            last = Some((context, memory, clocks.of(body.context).stepped));
        }
        let Some((context, memory, dt)) = &mut last else { continue };
        if *dt > 0.0 && body.is_enabled {
            memory.intents.push(intent.map_or(Intent::idle(), |mut intent| {
                intent.bypass_change_detection().take(&mut presses, &context.colliders)
            }));
            groups[group].1.push(Member {
                entity,
                body,
                drawn: drawn.into_inner(),
                status,
                collider,
                has_children,
            });
            continue;
        }
        body.decoy.hide(&body.character, &mut context.colliders.colliders);
        if let Some(intent) = &mut intent
            && !(body.is_enabled && context.configuration.physics_pipeline_active)
        {
            intent.bypass_change_detection().discard(&mut presses);
        }
        if !body.is_enabled {
            let_go(entity, body, status, &mut output);
        }
    }

    for (context, mut members) in groups {
        let (Ok(mut context), Some(Memory { batch, intents })) =
            (contexts.get_mut(context), memories.get_mut(&context))
        else {
            continue;
        };
        if members.is_empty() {
            continue;
        }
        let dt = clocks.of(context.entity).stepped;
        let options = BatchOptions::default().with_dt(dt);
        let options = if responses.is_empty() { options } else { options.with_hooks(&responses) };
        for (member, intent) in members.iter().zip(intents.iter_mut()) {
            if let Err(error) = intent.check() {
                Fault::Refused("CharacterIntent", error).log(member.entity, &mut output.commands);
                *intent = Intent::idle();
            }
        }
        let reports = batch.update_with(&mut context, &mut members, intents, options);
        for (member, report) in members.iter_mut().zip(reports.into_iter().flatten()) {
            match report {
                Ok(report) => member.take_on(report, &context, dt, &mut output),
                Err(error) => member.take_refusal(error, &mut output),
            }
            member.body.decoy.hide(&member.body.character, &mut context.colliders.colliders);
            if member.has_children {
                attached::bring_along(member.body, &mut context);
            }
        }
    }
}

/// A disabled character touches nothing, and shows no speed. It has that again when it is enabled.
fn let_go(
    entity: Entity,
    body: &mut CharacterBody,
    mut status: Option<Mut<'_, CharacterStatus>>,
    output: &mut Output,
) {
    if !body.met.is_empty() {
        output.events.write_batch(body.met.part_from_all(entity, status.as_mut()));
        let forgotten = body.character.set_state(&body.state().without_handles());
        debug_assert_eq!(forgotten, Ok(()), "its up is the same");
    }
    if let Some(status) = status.as_mut().filter(|it| it.velocity != Vec3::ZERO || it.is_grounded())
    {
        (status.velocity, status.ground) = (Vec3::ZERO, None);
    }
}

impl Member<'_> {
    fn take_on(
        &mut self,
        report: &Report,
        context: &ContextItem<'_, '_>,
        dt: f32,
        output: &mut Output,
    ) {
        let CharacterBody { character, met, .. } = &mut *self.body;
        let colliders = &context.colliders.colliders;
        self.drawn.push(character, report, dt);
        if let Some(status) = &mut self.status {
            CharacterStatus::update(status, character, colliders, Some(report));
        }
        if !report.events().is_empty() {
            let kinds = report.events().iter().filter_map(|event| met.translate(event, colliders));
            output
                .events
                .write_batch(kinds.map(|kind| CharacterEvent { character: self.entity, kind }));
            self.status.iter_mut().for_each(|status| met.show_sensors(status));
        }
        if let Some(collider) = &mut self.collider
            && !is_shaped_as(collider, character)
        {
            lifecycle::show_shape(character, &context.colliders, collider);
        }
    }

    #[cold]
    fn take_refusal(&mut self, error: Error, output: &mut Output) {
        self.drawn.hold();
        match (error, &mut self.collider) {
            // The game has spoilt the body, as by removing a `SolverGroups`. A changed collider is adopted again.
            (Error::MissingBody, collider) => collider.iter_mut().for_each(Mut::set_changed),
            _ => Fault::Refused("CharacterIntent", error).log(self.entity, &mut output.commands),
        }
    }
}

fn is_shaped_as(collider: &Collider, character: &Character) -> bool {
    let radius = character.config().mover.radius;
    collider.raw.as_capsule().is_some_and(|capsule| {
        capsule.radius == radius && capsule.segment.b.y == character.height() - radius
    })
}
