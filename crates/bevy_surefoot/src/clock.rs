//! How much time each context has stepped, and how far a frame is between two of its ticks.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// The simulated seconds of the last run of the physics, all its steps together: 0 if it made none.
    pub stepped: f32,
    /// Where to draw, from 0, the tick before the last, to 1, the last.
    pub alpha: f32,
    /// The game's time went on in this frame.
    pub is_running: bool,
    /// The seconds of Bevy's clock that the last tick stands for.
    span: f32,
    is_in_fixed_loop: bool,
    has_ticked_since_frame: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Clocks {
    by_context: EntityHashMap<Clock>,
    is_in_fixed_loop: bool,
}

impl Clocks {
    pub fn of(&self, context: Entity) -> Clock {
        self.by_context.get(&context).copied().unwrap_or_default()
    }
}

pub(crate) fn enter_fixed_loop(mut clocks: ResMut<Clocks>) {
    clocks.is_in_fixed_loop = true;
}

pub(crate) fn leave_fixed_loop(mut clocks: ResMut<Clocks>) {
    clocks.is_in_fixed_loop = false;
}

/// Just after the step.
pub(crate) fn note_steps(
    mut clocks: ResMut<Clocks>,
    contexts: Query<(Entity, &RapierContextSimulation, &RapierConfiguration)>,
    mode: Res<TimestepMode>,
    time: Res<Time>,
) {
    let is_in_fixed_loop = clocks.is_in_fixed_loop;
    clocks.by_context.retain(|context, _| contexts.contains(*context));
    for (entity, simulation, configuration) in &contexts {
        let clock = clocks.by_context.entry(entity).or_default();
        let steps = simulation.step_stats().num_steps;
        // A paused context keeps the count of its last run.
        if steps == 0 || !configuration.physics_pipeline_active {
            clock.stepped = 0.0;
            continue;
        }
        (clock.stepped, clock.span) = match *mode {
            TimestepMode::Interpolated { dt, time_scale, substeps } => {
                let span = (steps / substeps.max(1)) as f32 * dt;
                (span * time_scale, span)
            }
            _ => (simulation.integration_parameters.dt, time.delta_secs()),
        };
        (clock.alpha, clock.is_in_fixed_loop) = (0.0, is_in_fixed_loop);
        clock.has_ticked_since_frame = true;
    }
}

pub(crate) fn begin_frame(
    mut clocks: ResMut<Clocks>,
    contexts: Query<(&SimulationToRenderTime, &RapierConfiguration)>,
    mode: Option<Res<TimestepMode>>,
    fixed: Option<Res<Time<Fixed>>>,
) {
    let is_interpolated = matches!(mode.as_deref(), Some(TimestepMode::Interpolated { .. }));
    for (context, clock) in &mut clocks.by_context {
        let Ok((to_render, configuration)) = contexts.get(*context) else { continue };
        let mut until_next = if is_interpolated { -to_render.diff } else { 0.0 };
        if let Some(fixed) = fixed.as_ref().filter(|_| clock.is_in_fixed_loop) {
            until_next += fixed.timestep().saturating_sub(fixed.overstep()).as_secs_f32();
        }
        let alpha = if clock.span > 0.0 { (1.0 - until_next / clock.span).min(1.0) } else { 1.0 };
        // In some pauses Bevy's clocks go round and no tick comes. The picture must not go back.
        clock.is_running = std::mem::take(&mut clock.has_ticked_since_frame)
            || configuration.physics_pipeline_active && alpha > clock.alpha;
        if clock.is_running {
            clock.alpha = alpha.max(0.0);
        }
    }
}
