//! What went by during the last step: the solids that came against the capsule, and the sensors that
//! it crossed.

use super::Character;
use super::company::{Company, lookout};
use super::events::Events;
use super::limits::WIDE_TURN;
use super::props::{Handovers, Props};
use super::state::CharacterState;
use crate::mover::impacts::{self, Passage, Passer, Passers};
use crate::mover::{Rules, survey};
use crate::nearby::{Among, HeldBack, Layer, Mobility, Scope};
use rapier3d::math::Vector;

impl Character {
    /// What the last step did to the capsule, and the bodies that it leaves to other characters.
    #[inline]
    pub(super) fn pass(
        &self,
        state: &CharacterState,
        scope: Scope<'_>,
        company: &Company,
        props: &Props<'_>,
        carry: Vector,
    ) -> (Passage, Handovers) {
        let is_pressed = state.watch.presses()[0].is_some();
        let passes_fixed = company.fixed_solids && carry != Vector::ZERO;
        if scope.drift.is_fresh || company.neighbours.is_empty() && !passes_fixed && !is_pressed {
            return (Passage::carried(carry), Handovers::new());
        }
        let (mut rules, mut feet) = (self.shaped(state.crouched), state.feet);
        let is_wide = |pivot: &Vector| {
            state.crushed || pivot.distance(state.centre(&rules)) > WIDE_TURN * rules.radius
        };
        if let Some(pivot) = state.pivot.filter(is_wide) {
            (rules.height, feet) = (2.0 * rules.radius, pivot - state.up * rules.radius);
        }
        let mut passers: Passers = Passer::still(carry).collect();
        for neighbour in &company.neighbours {
            let passer = match (neighbour.layer, neighbour.mobility) {
                (Layer::Loose, _) => props.as_passer(state, scope, neighbour),
                (Layer::Solid, Mobility::Driven) => {
                    Passer::body(&rules, scope, feet, neighbour.body)
                }
                (Layer::Solid, Mobility::Character) => {
                    state.as_passer(neighbour, &self.setup.config, &rules, scope)
                }
                _ => None,
            };
            passers.extend(passer.map(|passer| Passer { bounds: neighbour.bounds, ..passer }));
        }
        if is_pressed {
            state.recall_presses(&rules, scope, &mut passers);
        }
        passers.push(Passer::bystanders(self.setup.config.mass));
        let mut passage = impacts::pass(&rules, scope, feet, carry, &mut passers);
        let handovers = props.handovers(state, &scope, company, &passers, &passage);
        if !handovers.is_empty() {
            passers.retain(|passer| handovers.iter().all(|it| Some(it.body) != passer.handle()));
            passage = impacts::pass(&rules, scope, feet, carry, &mut passers);
        }
        if !passage.held_back.is_empty() && props.stiffen(&scope, &passage, &mut passers) {
            passage = impacts::pass(&rules, scope, feet, carry, &mut passers);
        }
        passage.held_back.extend(handovers.iter().map(|it| HeldBack::shifted(it.body, it.shift)));
        (passage, handovers)
    }

    /// Notes the sensors that it entered and left, as it and they moved. `moved` is within its frame.
    #[inline]
    pub(super) fn sense(
        &self,
        state: &mut CharacterState,
        events: &mut Events,
        scope: Scope<'_>,
        company: &Company,
        moved: Vector,
        scouted_as: &Rules,
    ) {
        let (rules, carry) = (&self.shaped(state.crouched), scope.drift.velocity * scope.dt);
        // It may have gone further than it looked, or grown since.
        let is_far =
            moved.length() + (rules.height - scouted_as.height).max(0.0) > lookout(scouted_as);
        let has_moving = company.in_layer(Layer::Sensor).next().is_some();
        if !(is_far
            || has_moving
            || company.still_sensors != [false; 2]
            || !state.sensors.is_empty())
        {
            return;
        }
        let still = Passer::still(carry).zip(company.still_sensors).filter(|it| it.1 || is_far);
        let start = state.feet - moved - carry;
        let moving = company.in_layer(Layer::Sensor).map(|it| {
            let passer =
                Passer::body(rules, scope, start, it.body).filter(|_| !scope.drift.is_fresh);
            (Among::Body(it.body), passer.map_or(moved, |passer| passer.start))
        });
        let ways = still.map(|(it, _)| (it.among, it.start)).chain(moving);
        let beyond = is_far.then_some((Among::All, Vector::ZERO));
        let ways = ways.map(|(among, start)| (among, start - moved)).chain(beyond);
        let (inside, crossed) = survey::sensors(rules, scope, state.feet, ways);
        state.note_sensors(events, inside, &crossed);
    }
}
