//! Lets bodies sleep that only the character keeps awake.
//!
//! rapier judges rest from one step to the next, and a body that is held by an impulse in each tick can tremble past
//! that for ever. So an idle character judges the bodies around it by where they get to in seconds.
//!
//! It can only mark them as asleep, and an island sleeps whole or not at all. rapier goes on moving a marked body of
//! an island that is awake, and takes it for immovable. So marks last for one step.

use super::{Props, Wakefulness, loose_body};
use crate::character::company::{Company, Neighbour};
use crate::character::limits::{LULL, MISPLACED, NOWHERE, SWAYING};
use crate::character::state::{CharacterState, Lull};
use crate::character::{Character, WorldView};
use crate::error;
use crate::math::decay;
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
    /// Changes by about as far as any point of it goes.
    fn place(&self) -> Vector {
        self.body.center_of_mass() + self.body.rotation().xyz() * (2.0 * self.size)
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
    /// Whether its tick ends with the bodies marked as asleep.
    fn is_due(&self) -> bool {
        self.time >= LULL
    }
}

impl Character {
    /// The marks that its next update would take off, if it stayed.
    pub(in crate::character) fn marks(&self) -> Marks {
        let rules = &self.setup.rules;
        let around = |_| rules.region([self.state.feet; 2], rules.height).bounds().aabb();
        Marks(self.state.lull.filter(Lull::is_due).map(around))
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
        company: &Company,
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
            if let Some(last) = state.lull.as_mut().filter(|it| it.is_due()) {
                // The marks jolt the island, and other characters in it need time to be still again.
                last.time = 0.0;
                self.unmark(scope, &around);
            }
            state.lull = self.go_on(state.lull, state.feet, &around).filter(|_| is_idle);
            if state.lull.as_ref().is_some_and(Lull::is_due) {
                self.put_to_sleep(state, scope, &around, before);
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

    /// None if there is nothing to put to sleep, or something that must stay awake.
    fn go_on(&self, last: Option<Lull>, feet: Vector, around: &[Loose<'_>]) -> Option<Lull> {
        let mut stirring = around.iter().filter(|it| it.stirs()).peekable();
        stirring.peek()?;
        let place = feet + around.iter().map(Loose::place).sum::<Vector>();
        let Lull { time, mark } = last.unwrap_or(Lull { time: -self.dt, mark: place });
        let (off, radius) = (place - mark, self.rules.radius);
        let time = match off.length() / radius {
            ..=NOWHERE => time + self.dt,
            ..=SWAYING => time + self.dt * (NOWHERE / SWAYING),
            _ => 0.0,
        };
        let lag = off.clamp_length_max(SWAYING * radius) * decay(1.0 / LULL, self.dt);
        let lull = Lull { time, mark: error::finite(place - lag, "").ok()? };
        stirring.all(Loose::can_sleep).then_some(lull)
    }

    /// Any other change to these bodies or to its own would wake them again, so it waits for a tick that needs none.
    fn put_to_sleep(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        around: &[Loose<'_>],
        before: &CharacterState,
    ) {
        let (trace, skin) = (0.5 * self.rules.touch_reach(state.feet), self.rules.skin);
        let shift = self.nudges.iter().map(|it| it.shift.length()).fold(0.0, Real::max);
        let is_still = state.feet.distance(before.feet) <= MISPLACED * skin && shift <= skin;
        if is_still {
            [state.ride.velocity, state.ride.owed, state.presence.velocity] = [Vector::ZERO; 3];
            // A body that creeps in would sleep inside the capsule. From twice as far back, it comes just up to it.
            self.nudges.iter_mut().for_each(|it| it.shift *= 2.0);
        }
        // Its own body has to be put back too, from where its velocity took it.
        if !is_still || shift > trace || before.body_velocity(self.rules.radius) != Vector::ZERO {
            state.lull = state.lull.map(|it| Lull { time: LULL.next_down(), ..it });
            return;
        }
        state.presence.yields = before.presence.yields;
        for nudge in self.nudges.iter_mut() {
            (nudge.shift, nudge.leaves) = (Vector::ZERO, Wakefulness::AsItWas);
        }
        let stirring = around.iter().filter(|it| it.stirs()).map(|it| it.handle);
        for body in stirring.chain(scope.own.map(|own| own.body)) {
            self.nudge(body).leaves = Wakefulness::Asleep;
        }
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
