//! Lets bodies sleep that only the character keeps awake.
//!
//! rapier judges rest from one step to the next, and a body that is held by an impulse in each tick can tremble past
//! that for ever. So an idle character judges the bodies around it by where they get to in seconds.

use super::around::{Loose, OwnMotion, around};
use super::joints::is_motorised;
use super::links::Link;
use super::{Props, is_light, loose_body};
use crate::character::company::{Company, Others};
use crate::character::limits::{
    COAXING, FRANTIC, LULL, MEAN_PERIOD, NOWHERE, SETBACK, STRAINING, STRONGEST_COAX, SUNKEN,
    SWAYING,
};
use crate::character::state::{CharacterState, Lull};
use crate::error;
use crate::math::decay;
use crate::nearby::Scope;
use crate::rigid;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

impl Props<'_> {
    /// The last stage of a tick, which began with the state `before`.
    #[inline]
    pub fn lull(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        (company, others, links): (&Company, &Others, &[Link<'_>]),
        is_idle: bool,
        before: &CharacterState,
    ) {
        let is_awake =
            |it: &ColliderHandle| loose_body(scope, *it).is_some_and(|it| !rigid::is_asleep(it.1));
        let may_touch = !company.neighbours.is_empty() || state.ride.anchor.is_some();
        // To take its core out wakes all that is near.
        let stirs_them = || state.presence.yields || state.touching.iter().any(is_awake);
        if state.lull.is_some() || is_idle && may_touch && stirs_them() {
            let around = around(state, scope, company);
            state.lull = None;
            if before.body_left().is_some() {
                self.unmark(scope, &around);
            }
            if !is_idle || around.is_empty() {
                return;
            }
            let body = self.body_to_leave(state, scope, others, before);
            let dozes = match around.iter().any(Loose::stirs) {
                true => self.wait(state, scope, (&around, links), before, body.is_some()),
                false => self.sleeps_on(state, before),
            };
            if let Some(body) = body.filter(|_| dozes) {
                self.mark(scope, &around);
                state.doze(body, before);
            }
        }
    }

    fn longest_shift(&self) -> Real {
        self.nudges.iter().map(|it| it.setback.shift.length()).fold(0.0, Real::max)
    }

    /// Whether the bodies are outside the capsule without being put back.
    pub(super) fn is_clear(&self, state: &CharacterState) -> bool {
        self.longest_shift() <= 0.5 * self.rules.touch_reach(state.feet)
    }

    /// Goes on with the lull from `before`, among bodies that stir. Returns whether they are to be marked now.
    fn wait(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        (around, links): (&[Loose<'_>], &[Link<'_>]),
        before: &CharacterState,
        can_doze: bool,
    ) -> bool {
        let radius = self.rules.radius;
        let motion = around.iter().map(|it| it.own_motion(state, scope, STRAINING * radius)).max();
        let dt = match motion {
            None | Some(OwnMotion::None) => self.dt,
            Some(OwnMotion::Spin) => 0.0,
            Some(OwnMotion::Travel) => -SETBACK * self.dt,
        };
        state.lull = self.go_on(before, state, scope, around, dt);
        let Some(lull @ Lull::Waiting { time, .. }) = state.lull else { return false };
        // After a mark, they need a step in the solver first.
        if dt < 0.0 || matches!(before.lull, Some(Lull::Dozing { .. })) {
            return false;
        }
        // Another character has marked them in this tick, and an island sleeps only whole.
        let is_marked = |it: &Loose<'_>| rigid::is_only_marked(it.body);
        let joins = match lull.is_drowsy() {
            true => around.iter().any(is_marked),
            false => around.iter().filter(|it| it.stirs()).all(is_marked),
        };
        // A body that is jammed against it has no place outside, and sleeps a little way in.
        // If it is inside already, to send it off has failed once, and would only make new contacts again.
        let is_sunken = time >= Lull::LAST_TRY && links.iter().any(|it| it.gap < 0.0);
        let gives_up = (time + 2.0 * dt >= Lull::LONGEST || is_sunken)
            && self.longest_shift() < SUNKEN * radius;
        let marks = can_doze && (gives_up || (time >= LULL || joins) && self.is_clear(state));
        if marks {
            self.calm(around);
        } else if time >= LULL {
            self.coax(scope, links, (time - LULL) / COAXING);
            // The speed of a ride that trembles would take its body further off than the ride goes.
            if !can_doze && state.presence.badge.pushed == 0 {
                state.presence.velocity = -state.ride.velocity;
            }
        }
        marks
    }

    /// None if something must stay awake. `dt` is what the tick counts for, or against.
    fn go_on(
        &self,
        before: &CharacterState,
        state: &CharacterState,
        scope: &Scope<'_>,
        around: &[Loose<'_>],
        dt: Real,
    ) -> Option<Lull> {
        // One that sleeps at the edge of its lookout may be in sight in every other tick.
        let stirring = || around.iter().filter(|it| it.stirs());
        let period = MEAN_PERIOD * self.rules.radius;
        let places = stirring().map(|it| it.place(state.up)).chain([state.feet]);
        let place = places.map(|it| it % period).sum::<Vector>();
        let (time, mean) = match before.lull {
            Some(Lull::Waiting { time, mean }) => (time, mean),
            Some(Lull::Dozing { is_last_try: false, .. }) => (Lull::LAST_TRY, place),
            Some(Lull::Dozing { .. }) | None => (-dt, place),
        };
        let mean = mean + ((place - mean) / period).round() * period;
        // A jump that no one's move explains is a body that has woken or come in sight, or the reverse.
        let (walked, radius) = (state.feet.distance(before.feet), self.rules.radius);
        let moved = walked + stirring().map(|it| it.last_move(self.dt)).sum::<Real>();
        let is_jump = place.distance(mean) > 2.0 * (SWAYING * radius + moved);
        let is_calm = walked < FRANTIC * radius * self.dt;
        let mean = if is_jump && is_calm { place } else { mean };
        // What shoves it along would sleep at this speed, if it did not wake that. A lift must go on.
        let is_shoved = state.presence.badge.pushed > 0 && state.ride.anchor.is_none();
        let is_adrift = |it: &Loose<'_>| it.is_slow() && !is_motorised(scope, it.handle);
        let creeps = || is_shoved && is_calm && stirring().all(is_adrift);
        let off = place - mean;
        let time = match off.length() / radius {
            // Marks that fail leave no mean, and may have come at one end of a sway.
            _ if time >= Lull::LAST_TRY => time + dt,
            ..=NOWHERE => time + dt,
            off if off <= SWAYING || creeps() => time + dt * (NOWHERE / SWAYING),
            _ => 0.0,
        };
        let time = if time < Lull::LONGEST { time.max(0.0) } else { 0.0 };
        let lag = off.clamp_length_max(SWAYING * radius) * decay(1.0 / LULL, self.dt);
        let lull = Lull::Waiting { time, mean: error::finite(place - lag, "").ok()? };
        stirring().all(Loose::can_sleep).then_some(lull)
    }

    /// Stops each light body that goes fast and gets nowhere. It would make a new contact in most steps, and that
    /// takes a mark off.
    fn calm(&mut self, around: &[Loose<'_>]) {
        let most = FRANTIC * self.rules.radius * self.dt;
        for it in around.iter().filter(|it| it.stirs() && is_light(it.body, self.config)) {
            if it.last_move(self.dt) > most {
                self.stop(it.handle, it.body);
            }
        }
    }

    /// To put a body back wakes it, and one that is left would sleep inside the capsule. So it is sent off, faster
    /// with the `progress` of the wait, until a step leaves it outside.
    fn coax(&mut self, scope: &Scope<'_>, links: &[Link<'_>], progress: Real) {
        let rate = (1.0 + (STRONGEST_COAX - 1.0) * progress) / self.dt;
        let most = STRONGEST_COAX * self.gravity.length().max(self.config.gravity) * self.dt;
        for mut link in links.iter().copied().filter(|it| it.meets) {
            let Some(nudge) = self.nudges.iter().find(|it| it.body == link.handle) else {
                continue;
            };
            link.heed_joints(scope);
            link.impulse = nudge.setback.shift.length() * rate / link.inverse_mass;
            let [velocity, _] = link.thrust().effect(link.body);
            self.give(link.handle, link.thrust().times((most / velocity.length()).min(1.0)), false);
        }
    }
}
