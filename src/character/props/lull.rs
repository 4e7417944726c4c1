//! Lets bodies sleep that only the character keeps awake.
//!
//! rapier judges rest from one step to the next, and a body that is held by an impulse in each tick can tremble past
//! that for ever. So an idle character judges the bodies around it by where they get to in seconds.
//!
//! It can only mark them as asleep, and an island sleeps whole or not at all. rapier goes on moving a marked body of
//! an island that is awake, and takes it for immovable. So marks last for one step.
//!
//! To place its own body would wake them too. So while they sleep it *dozes*: it settles, and its body stays behind.

use super::joints::is_motorised;
use super::links::Link;
use super::{Props, Wakefulness, loose_body};
use crate::character::company::{Company, Neighbour, Others};
use crate::character::limits::{
    COAXING, DOZING, DROWSY, LULL, MISPLACED, NOWHERE, STRAINING, STRONGEST_COAX, SUNKEN, SWAYING,
};
use crate::character::state::{CharacterState, Lull};
use crate::character::{Character, WorldView};
use crate::error;
use crate::math::decay;
use crate::mover::{Rules, Support};
use crate::nearby::{Layer, Scope};
use crate::rigid;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::geometry::{Aabb, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::pipeline::QueryFilter;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
struct Loose<'a> {
    handle: RigidBodyHandle,
    body: &'a RigidBody,
    /// The radius of its collider.
    size: Real,
}

impl Loose<'_> {
    /// Whether it turns in a way that the character does not cause. What it touches can roll on the spot for ever.
    fn spins_by_itself(&self, state: &CharacterState, scope: &Scope<'_>, least: Real) -> bool {
        let is_its = |it: &ColliderHandle| scope.body_of(*it) == Some(self.handle);
        let (spin, is_ridden) =
            (self.body.angvel(), state.ride.anchor.is_some_and(|it| is_its(&it.collider)));
        let is_free =
            !(is_ridden || state.touching.iter().any(is_its)) || is_motorised(scope, self.handle);
        let spin = match is_free {
            true => spin.length(),
            // A turntable.
            false => Real::from(is_ridden) * spin.dot(state.up).abs(),
        };
        // A jammed one can have a spin and not turn, which rapier sees through.
        spin * self.size > least && self.body.activation().time_since_can_sleep == 0.0
    }

    fn stirs(&self) -> bool {
        !rigid::is_asleep(self.body)
    }

    fn can_sleep(&self) -> bool {
        let activation = self.body.activation();
        activation.normalized_linear_threshold >= 0.0 && activation.angular_threshold >= 0.0
    }
}

impl Lull {
    const DOZE: Real = LULL + COAXING;

    /// Whether the bodies around it sleep or are marked, and it leaves them and its own body alone.
    pub(in crate::character) fn dozes(&self) -> bool {
        self.time >= Self::DOZE
    }

    /// Whether it would doze if the bodies slept.
    pub(in crate::character) fn is_drowsy(&self) -> bool {
        self.time >= DROWSY
    }
}

impl Character {
    /// The marks that its next update would take off, if it stayed.
    pub(in crate::character) fn marks(&self) -> Marks {
        let rules = &self.setup.rules;
        let around = |_| rules.region([self.state.feet; 2], rules.height).bounds().aabb();
        Marks(self.state.lull.filter(Lull::dozes).map(around))
    }
}

/// Where a character has just marked bodies as asleep, if it has.
pub(in crate::character) struct Marks(Option<Aabb>);

impl Marks {
    pub fn take_off(self, world: &mut WorldView<'_>) {
        let Some(around) = self.0 else { return };
        let queries = world.queries(QueryFilter::only_dynamic());
        let near = queries.intersect_aabb_conservative(around).filter_map(|it| it.1.parent());
        for body in near.collect::<Vec<_>>() {
            if rigid::is_only_marked(&world.bodies[body]) {
                world.bodies[body].wake_up(false);
            }
        }
    }
}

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
            let (around, last) = (around(state, scope, company), state.lull.take());
            if last.is_some_and(|it| it.dozes()) {
                self.unmark(scope, &around);
            }
            if !is_idle || around.is_empty() {
                return;
            }
            let body = self.body_to_leave(state, scope, others, last, before);
            let dozes = match around.iter().any(Loose::stirs) {
                true => self.wait(state, scope, (&around, links), last, body.is_some()),
                false => self.sleeps_on(state, last, before),
            };
            if let Some(body) = body.filter(|_| dozes) {
                self.mark(scope, &around);
                doze(state, body, before);
            }
        }
    }

    /// Takes off the marks of the last tick, if they put nothing to sleep.
    fn unmark(&mut self, scope: &Scope<'_>, around: &[Loose<'_>]) {
        let mut marked = around.iter().filter(|it| rigid::is_only_marked(it.body)).peekable();
        let own = marked.peek().and(scope.own).map(|own| own.body);
        for body in marked.map(|it| it.handle).chain(own) {
            let leaves = &mut self.nudge(body).leaves;
            *leaves = (*leaves).max(Wakefulness::Unmarked);
        }
    }

    /// Where its body is, if that is near enough to be left there.
    fn body_to_leave(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        others: &Others,
        last: Option<Lull>,
        before: &CharacterState,
    ) -> Option<Vector> {
        let left = last.filter(Lull::dozes).map(|it| it.mark);
        // Another character goes by its body. One that it does not touch is given a tick to doze off too.
        let is_watched =
            others.colliders.iter().filter_map(|it| scope.source(*it)).any(|(source, it)| {
                state.touching.contains(&source.collider)
                    || left.is_some()
                        && scope.queries.parent(it).is_some_and(|it| !it.1.is_sleeping())
            });
        let Rules { radius, skin, .. } = *self.rules;
        let leeway = if is_watched { MISPLACED * skin } else { DOZING * radius };
        let body = left.unwrap_or(before.feet + before.body_velocity(radius) * self.dt);
        (state.feet.distance(body) <= leeway).then_some(body)
    }

    fn longest_shift(&self) -> Real {
        self.nudges.iter().map(|it| it.shift.length()).fold(0.0, Real::max)
    }

    /// Whether the bodies are outside the capsule without being put back.
    fn is_clear(&self, state: &CharacterState) -> bool {
        self.longest_shift() <= 0.5 * self.rules.touch_reach(state.feet)
    }

    /// Whether it dozes among bodies that sleep, by its marks or by themselves. A knock must reach them.
    fn sleeps_on(
        &self,
        state: &CharacterState,
        last: Option<Lull>,
        before: &CharacterState,
    ) -> bool {
        let is_knocked = |it: Lull| it.dozes() && before.velocity_given() != Vector::ZERO;
        last.is_some_and(|it| it.is_drowsy() && !is_knocked(it)) && self.is_clear(state)
    }

    /// Goes on with the `last` lull among bodies that stir. Returns whether they are to be marked now.
    fn wait(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        (around, links): (&[Loose<'_>], &[Link<'_>]),
        last: Option<Lull>,
        can_doze: bool,
    ) -> bool {
        let radius = self.rules.radius;
        let spins = around.iter().any(|it| it.spins_by_itself(state, scope, STRAINING * radius));
        let dt = if spins { 0.0 } else { self.dt };
        state.lull = self.go_on(last.filter(|it| !it.dozes()), state.feet, around, dt);
        let Some(lull) = state.lull else { return false };
        // Another character has marked them in this tick, and an island sleeps only whole.
        let joins = lull.is_drowsy() && around.iter().any(|it| rigid::is_only_marked(it.body));
        // A body that is jammed against it has no place outside, and sleeps a little way in.
        let gives_up = lull.time + 2.0 * dt >= Lull::DOZE && self.longest_shift() < SUNKEN * radius;
        let marks = can_doze && (gives_up || (lull.time >= LULL || joins) && self.is_clear(state));
        if !marks && lull.time >= LULL {
            self.coax(scope, links, (lull.time - LULL) / COAXING);
        }
        marks
    }

    /// None if something must stay awake. `dt` is as much of the tick as may count.
    fn go_on(
        &self,
        last: Option<Lull>,
        feet: Vector,
        around: &[Loose<'_>],
        dt: Real,
    ) -> Option<Lull> {
        let place = feet + around.iter().map(|it| it.body.center_of_mass()).sum::<Vector>();
        let Lull { time, mark } = last.unwrap_or(Lull { time: -dt, mark: place });
        let (off, radius) = (place - mark, self.rules.radius);
        let time = match off.length() / radius {
            ..=NOWHERE => time + dt,
            ..=SWAYING => time + dt * (NOWHERE / SWAYING),
            _ => 0.0,
        };
        let time = if time < Lull::DOZE { time } else { 0.0 };
        let lag = off.clamp_length_max(SWAYING * radius) * decay(1.0 / LULL, self.dt);
        let lull = Lull { time, mark: error::finite(place - lag, "").ok()? };
        around.iter().filter(|it| it.stirs()).all(Loose::can_sleep).then_some(lull)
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
            link.impulse = nudge.shift.length() * rate / link.inverse_mass;
            let [velocity, _] = link.thrust().effect(link.body);
            self.give(link.handle, link.thrust().times((most / velocity.length()).min(1.0)), false);
        }
    }

    /// Marks what stirs as asleep, and changes nothing else that would wake a body.
    fn mark(&mut self, scope: &Scope<'_>, around: &[Loose<'_>]) {
        let mut stirring = around.iter().filter(|it| it.stirs()).map(|it| it.handle).peekable();
        let own = stirring.peek().and(scope.own).map(|own| own.body);
        // What it gives to a body that stays awake must not be missed.
        self.nudges.retain(|it| around.iter().any(|body| body.handle == it.body && body.stirs()));
        self.nudges.iter_mut().for_each(|it| it.shift = Vector::ZERO);
        for body in stirring.chain(own) {
            self.nudge(body).leaves = Wakefulness::Asleep;
        }
    }
}

/// Leaves its `body` where and as it is.
fn doze(state: &mut CharacterState, body: Vector, before: &CharacterState) {
    state.lull = Some(Lull { time: Lull::DOZE, mark: body });
    let shoves = state.presence.badge.shoves;
    state.presence = before.presence;
    // That is the game's choice, which others must see.
    state.presence.badge.shoves = shoves;
    [state.ride.velocity, state.ride.owed, state.presence.velocity] = [Vector::ZERO; 3];
    if matches!(state.support, Support::Steep(_)) {
        state.set_velocity_given(Vector::ZERO);
    }
}

/// The loose bodies within its lookout, and any that it rides, which is no neighbour while it goes with the frame.
fn around<'a>(
    state: &CharacterState,
    scope: &Scope<'a>,
    company: &Company,
) -> SmallVec<[Loose<'a>; 8]> {
    let loose = |collider| {
        let (handle, body) = loose_body(scope, collider)?;
        let size =
            scope.queries.known_collider(collider).shape().compute_local_bounding_sphere().radius;
        Some(Loose { handle, body, size })
    };
    let ridden = state.ride.anchor.filter(|_| state.is_held_up()).and_then(|it| loose(it.collider));
    let is_near = |it: &&Neighbour| {
        company.scouted.region().meets(&it.bounds)
            && ridden.is_none_or(|ridden| ridden.handle != it.body)
    };
    let near = company.in_layer(Layer::Loose).filter(is_near).filter_map(|it| loose(it.collider));
    ridden.into_iter().chain(near).collect()
}
