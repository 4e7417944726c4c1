//! Puts the systems where bevy_rapier's are.

use crate::character::{adoption, attached, collisions, lifecycle, mask, settings, solver, tick};
use crate::clock::{self, Clocks};
use crate::drawing::{self, writes};
use crate::splice::{self, Site};
use crate::swap::{self, backlog};
use crate::{CharacterController, CharacterEvent, CharacterIntent, CharacterMoves};
use crate::{CharacterStatus, ColliderResponse, FollowCamera, PartResponses, Smoothing};
use crate::{camera, character};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_rapier3d::dynamics::RigidBody;
use bevy_rapier3d::plugin::systems::{
    apply_rigid_body_user_changes, update_character_controls, writeback_rigid_bodies,
};
use bevy_rapier3d::plugin::{PhysicsSet, RapierBevyComponentApply};

/// Moves each [`CharacterController`], and takes over bevy_rapier's `KinematicCharacterController` for balls and
/// upright capsules.
///
/// Add it before or after `RapierPhysicsPlugin`. It finds the schedule that the physics runs in.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurefootPlugin;

/// For a game to order its own systems by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSet {
    /// In the physics' schedule, as the first thing in `PhysicsSet::SyncBackend`. Whatever is spawned or written
    /// before this counts in the same tick.
    Prepare,
    /// In the physics' schedule, around `PhysicsSet::StepSimulation` and `Writeback`. After it, each [`CharacterStatus`] and
    /// [`CharacterEvent`] of the tick is there.
    Move,
    /// In `PostUpdate`, after any physics there. It writes each character's `Transform`.
    Draw,
    /// In `PostUpdate`, between [`Draw`](Self::Draw) and Bevy's propagation. It writes each [`FollowCamera`]'s
    /// `Transform`.
    Camera,
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<CharacterController>()
            .register_type::<CharacterMoves>()
            .register_type::<CharacterIntent>()
            .register_type::<CharacterStatus>()
            .register_type::<CharacterEvent>()
            .register_type::<ColliderResponse>()
            .register_type::<PartResponses>()
            .register_type::<Smoothing>()
            .register_type::<FollowCamera>()
            .add_message::<CharacterEvent>()
            .init_resource::<Clocks>()
            .init_resource::<collisions::Pairs>()
            .init_resource::<backlog::Backlog>()
            .add_observer(settings::note_removal)
            .add_observer(attached::rehome::<Insert<ChildOf>>)
            .add_observer(attached::rehome::<Discard<ChildOf>>)
            .add_observer(attached::rehome::<Remove<RigidBody>>)
            .add_systems(PostStartup, join_physics)
            .add_systems(
                RunFixedMainLoop,
                (
                    clock::enter_fixed_loop.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                    clock::leave_fixed_loop.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                ),
            );

        let sets = (SurefootSet::Draw, SurefootSet::Camera).chain();
        let sets = sets.after(PhysicsSet::Writeback).before(TransformSystems::Propagate);
        let draw = (settings::apply.pipe(writes::follow).pipe(clock::begin_frame))
            .pipe(drawing::draw)
            .pipe(character::keep_presses);
        app.configure_sets(PostUpdate, sets).add_systems(
            PostUpdate,
            (draw.in_set(SurefootSet::Draw), camera::follow.in_set(SurefootSet::Camera)),
        );
    }
}

/// Runs once all plugins are built, and before the physics' schedule is.
fn join_physics(world: &mut World) {
    let sites = [
        Site::of(world, update_character_controls),
        Site::of(world, apply_rigid_body_user_changes),
        Site::of_step(world),
        Site::of(world, writeback_rigid_bodies),
    ];
    let mut schedules = world.resource_mut::<Schedules>();
    let [Some(controller), Some(changes), Some(step), writeback] = sites else {
        log::error!("`SurefootPlugin` needs `RapierPhysicsPlugin` and its systems, and found none");
        // Each character is then told that it has no context.
        schedules.add_systems(PostUpdate.intern(), lifecycle::furnish.in_set(SurefootSet::Prepare));
        return;
    };

    let prepare = SurefootSet::Prepare.in_set(PhysicsSet::SyncBackend);
    schedules
        .configure_sets(controller.schedule, prepare.before(update_character_controls))
        .configure_sets(
            step.schedule,
            (PhysicsSet::StepSimulation, PhysicsSet::Writeback).in_set(SurefootSet::Move),
        )
        .add_systems(controller.schedule, lifecycle::furnish.in_set(SurefootSet::Prepare))
        .add_systems(
            changes.schedule,
            adoption::adopt.in_set(PhysicsSet::SyncBackend).after(RapierBevyComponentApply),
        );

    splice::surround(&mut schedules, controller, swap::move_shapes, || {});
    splice::surround(&mut schedules, changes, mask::hide, mask::show);
    if let Some(writeback) = writeback {
        splice::surround(&mut schedules, writeback, mask::hide, mask::show.pipe(backlog::note));
    }
    splice::surround(
        &mut schedules,
        step,
        settings::apply.pipe(writes::follow).pipe(solver::reveal).pipe(collisions::hold_back),
        clock::note_steps.pipe(collisions::send_once).pipe(tick::run),
    );
}
