//! Updates all the characters of each context in one batch, by the time that it has just stepped.

use super::intent::Presses;
use super::{CharacterBody, CharacterEvent, CharacterIntent, CharacterStatus, adoption};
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
use bevy_rapier3d::prelude::{Collider, RapierContextColliders};
use std::borrow::{Borrow, BorrowMut};
use surefoot::{Batch, BatchOptions, Character, Error, Intent, Report};

/// One of a batch.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Member {
    entity: Entity,
    body: &'static mut CharacterBody,
    drawn: &'static mut Drawn,
    presses: &'static mut Presses,
    intent: Option<&'static mut CharacterIntent>,
    status: Option<&'static mut CharacterStatus>,
    collider: Option<&'static mut Collider>,
}

impl Borrow<Character> for MemberItem<'_, '_> {
    fn borrow(&self) -> &Character {
        &self.body.character
    }
}

impl BorrowMut<Character> for MemberItem<'_, '_> {
    fn borrow_mut(&mut self) -> &mut Character {
        &mut self.body.bypass_change_detection().character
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

/// Also hides each [solver's collider](super::solver) again.
pub(crate) fn run(
    mut contexts: Query<Context>,
    mut characters: Query<Member, Allow<Disabled>>,
    responses: Responses,
    clocks: Res<Clocks>,
    mut output: Output,
    mut memories: Local<EntityHashMap<Memory>>,
) {
    memories.retain(|context, _| contexts.contains(*context));
    let group = |member: &MemberItem<'_, '_>| (member.body.context, member.body.is_enabled);
    let mut members: Vec<_> = characters.iter_mut().collect();
    members.sort_by_key(group);
    for members in members.chunk_by_mut(|a, b| group(a) == group(b)) {
        let (context, is_enabled) = group(&members[0]);
        let Ok(mut context) = contexts.get_mut(context) else { continue };
        let dt = clocks.of(context.entity).stepped;
        if !is_enabled || dt == 0.0 {
            members.iter_mut().for_each(|member| member.sit_out(&mut context, &mut output));
            continue;
        }

        let Memory { batch, intents } = memories.entry(context.entity).or_default();
        intents.clear();
        intents
            .extend(members.iter_mut().map(|it| it.take_intent(&context.colliders, &mut output)));
        let options = BatchOptions::default().with_dt(dt);
        let options = if responses.is_empty() { options } else { options.with_hooks(&responses) };
        let reports = batch.update_with(&mut context, members, intents, options);
        for (member, report) in members.iter_mut().zip(reports.into_iter().flatten()) {
            match report {
                Ok(report) => member.take_on(report, &context.colliders, dt, &mut output),
                Err(error) => member.take_refusal(error, &mut output),
            }
            member.body.bypass_change_detection().hide_solver_collider(&mut context);
        }
    }
}

impl MemberItem<'_, '_> {
    fn take_intent(&mut self, colliders: &RapierContextColliders, output: &mut Output) -> Intent {
        let Some(intent) = &mut self.intent else { return Intent::idle() };
        let intent = intent.bypass_change_detection().take(&mut self.presses, colliders);
        let Err(error) = intent.check() else { return intent };
        Fault::Refused("CharacterIntent", error).log(self.entity, &mut output.commands);
        Intent::idle()
    }

    fn take_on(
        &mut self,
        report: &Report,
        colliders: &RapierContextColliders,
        dt: f32,
        output: &mut Output,
    ) {
        let CharacterBody { character, met, .. } = self.body.bypass_change_detection();
        self.drawn.push(character, report, dt);
        if let Some(status) = &mut self.status {
            CharacterStatus::update(status, character, &colliders.colliders, Some(report));
        }
        if !report.events().is_empty() {
            let kinds =
                report.events().iter().filter_map(|it| met.translate(it, &colliders.colliders));
            output
                .events
                .write_batch(kinds.map(|kind| CharacterEvent { character: self.entity, kind }));
            self.status.iter_mut().for_each(|status| met.show_sensors(status));
        }
        if let Some(collider) = &mut self.collider
            && !is_shaped_as(collider, character)
        {
            adoption::show_shape(character, colliders, collider);
        }
    }

    #[cold]
    fn take_refusal(&mut self, error: Error, output: &mut Output) {
        self.drawn.hold();
        match error {
            // The game has spoilt the body, as by removing a `SolverGroups`. A changed collider is adopted again.
            Error::MissingBody => self.collider.iter_mut().for_each(Mut::set_changed),
            _ => Fault::Refused("CharacterIntent", error).log(self.entity, &mut output.commands),
        }
    }

    /// It is disabled, or its context has made no step.
    fn sit_out(&mut self, context: &mut ContextItem<'_, '_>, output: &mut Output) {
        let body = self.body.bypass_change_detection();
        body.hide_solver_collider(context);
        if let Some(intent) = &mut self.intent
            && !(body.is_enabled && context.configuration.physics_pipeline_active)
        {
            intent.bypass_change_detection().discard(&mut self.presses);
        }
        if body.is_enabled {
            return;
        }

        // A disabled character touches nothing, and shows no speed. It has that again when it is enabled.
        if !body.met.is_empty() {
            output.events.write_batch(body.met.part_from_all(self.entity, self.status.as_mut()));
            let forgotten = body.character.set_state(&body.state().without_handles());
            debug_assert_eq!(forgotten, Ok(()), "its up is the same");
        }
        if let Some(status) = &mut self.status
            && (status.velocity != Vec3::ZERO || status.is_grounded())
        {
            (status.velocity, status.ground) = (Vec3::ZERO, None);
        }
    }
}

fn is_shaped_as(collider: &Collider, character: &Character) -> bool {
    let radius = character.config().mover.radius;
    collider.raw.as_capsule().is_some_and(|capsule| {
        capsule.radius == radius && capsule.segment.b.y == character.height() - radius
    })
}
