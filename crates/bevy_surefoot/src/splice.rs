//! Joins our work to one of bevy_rapier's systems, so that the schedule takes them for one.
//!
//! An order between systems would not do. A game's system that has no order of its own could run between them: its
//! move would then go to rapier's controller, or its ray would meet a character twice.

use bevy::ecs::schedule::graph::Direction;
use bevy::ecs::schedule::{InternedScheduleLabel, NodeId, SystemKey, SystemWithAccess};
use bevy::ecs::system::{Adapt, IntoAdapterSystem, RunSystemError};
use bevy::prelude::*;
use bevy_rapier3d::plugin::PhysicsSet;
use bevy_rapier3d::plugin::context::SimulationToRenderTime;

/// Where a system is, in a schedule that has not run yet.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub schedule: InternedScheduleLabel,
    key: SystemKey,
}

impl Site {
    pub fn of<M>(world: &World, system: impl IntoSystem<(), (), M>) -> Option<Self> {
        let wanted = system.system_type_id();
        world.resource::<Schedules>().iter().find_map(|(_, schedule)| {
            let mut systems = schedule.graph().systems.iter();
            let (key, ..) = systems.find(|(_, system, _)| system.system_type() == wanted)?;
            Some(Self { schedule: schedule.label(), key })
        })
    }

    /// The step's type depends on the game's physics hooks. So it is known by its set, and by what it writes.
    pub fn of_step(world: &mut World) -> Option<Self> {
        let written = world.register_component::<SimulationToRenderTime>();
        world.resource_scope(|world, mut schedules: Mut<Schedules>| {
            schedules.iter_mut().find_map(|(_, schedule)| {
                let (label, graph) = (schedule.label(), schedule.graph_mut());
                let set = graph.system_sets.get_key(PhysicsSet::StepSimulation.intern())?;
                let members = graph.hierarchy().graph();
                let members = members.neighbors_directed(NodeId::Set(set), Direction::Outgoing);
                let members: Vec<_> = members.filter_map(|member| member.as_system()).collect();
                let key = members.into_iter().find(|key| {
                    graph.systems.get_mut(*key).is_some_and(|system| {
                        let access = system.initialize(world);
                        access.is_shared()
                            && access.to_filtered_access_set().combined_access().has_write(written)
                    })
                })?;
                Some(Self { schedule: label, key })
            })
        })
    }
}

/// The system keeps its sets, its order and its run conditions.
pub(crate) fn surround<A, B>(
    schedules: &mut Schedules,
    site: Site,
    before: impl IntoSystem<(), (), A>,
    after: impl IntoSystem<(), (), B>,
) {
    let slot = &mut schedules.entry(site.schedule).graph_mut().systems[site.key];
    let theirs = std::mem::replace(slot, boxed(|| {}));
    // `after` puts back what `before` took, so it must run even if their system is skipped or fails.
    let theirs = IntoAdapterSystem::new(Outcome, theirs);
    let after = IntoAdapterSystem::new(PassOn, IntoSystem::into_system(after));
    *slot = boxed(before.pipe(theirs).pipe(after));
}

fn boxed<M>(system: impl IntoSystem<(), (), M>) -> SystemWithAccess {
    SystemWithAccess::new(Box::new(IntoSystem::into_system(system)))
}

/// Makes a value of a system's failure.
struct Outcome;

impl<S: System<In = (), Out = ()>> Adapt<S> for Outcome {
    type In = ();
    type Out = Result<(), RunSystemError>;

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<Self::Out, RunSystemError> {
        Ok(run(()))
    }
}

/// Runs a system, and then fails as the one before it did.
struct PassOn;

impl<S: System<In = (), Out = ()>> Adapt<S> for PassOn {
    type In = In<Result<(), RunSystemError>>;
    type Out = ();

    fn adapt(
        &mut self,
        earlier: Result<(), RunSystemError>,
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        earlier.and(run(()))
    }
}
