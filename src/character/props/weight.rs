//! What the character does to the dynamic body that it stands on.

use super::joints::{Thrust, is_jointed};
use super::{Props, is_debris, is_light, loose_body};
use crate::character::limits::{
    FADING_TIME, HEAVIEST, HELD, LEVERAGE, LULL, NOISE, OVERSHOOT, SETTLED, SETTLING_TIME,
    SLEEPY_SPIN, SQUASH, STRAINING, UNSETTLED,
};
use crate::character::state::{Burden, CharacterState, Lull, Ride};
use crate::math::share_of;
use crate::mover::{Footing, Movement};
use crate::nearby::Scope;
use crate::rigid::{inelastic_impulse, inverse_mass_at, is_asleep, reach};
use rapier3d::dynamics::RigidBody;
use rapier3d::math::{Real, Vector};

impl Props<'_> {
    /// Where its weight acts. On debris that is the centre of mass, or the foot would spin it away.
    fn point_of_weight(&self, scope: &Scope<'_>, ground: &Footing, body: &RigidBody) -> Vector {
        if is_debris(scope, body, self.config) { body.center_of_mass() } else { ground.point }
    }

    /// Kicks off from the ground at `speed`.
    pub fn kick(&mut self, state: &CharacterState, scope: &Scope<'_>, speed: Real) {
        let Some(ground) = state.support.ground() else { return };
        if let Some((handle, body)) = loose_body(scope, ground.collider) {
            let point = self.point_of_weight(scope, ground, body);
            let inverse_masses = 1.0 / self.config.mass + inverse_mass_at(body, point, state.up);
            let impulse = -state.up * inelastic_impulse(speed, inverse_masses);
            self.give(handle, Thrust::at(impulse, point - body.center_of_mass()), true);
        }
    }

    /// The share of its weight to put on. An impulse every tick makes a crate creep along the floor, so
    /// it fades once the body has proved to be held up: slowly, or a stack would spring back. If the body
    /// then lifts it, as a seesaw does, the weight stays on until the character moves by itself.
    ///
    /// The body is judged by how far it has gone, since under a weight its speed jitters. `lift` is this
    /// tick's part of that. `settled` and `leeway` are in radii: how far it may go with the weight on, and off.
    fn weight_share(
        &self,
        ride: &mut Ride,
        lift: Real,
        [settled, leeway]: [Real; 2],
        stirs: bool,
    ) -> Real {
        ride.lift += lift;
        let (lift, anew) = (ride.lift / self.rules.radius, Burden::default());
        ride.burden = match ride.burden {
            _ if stirs => anew,
            Burden::Needed => Burden::Needed,
            Burden::Settling(time) if time < SETTLING_TIME && lift.abs() > settled => anew,
            _ if lift > leeway => Burden::Needed,
            _ if lift < -leeway => anew,
            Burden::Settling(time) if time < SETTLING_TIME + FADING_TIME => {
                Burden::Settling(time + self.dt)
            }
            Burden::Settling(_) | Burden::Borne => Burden::Borne,
        };
        if ride.burden == anew || ride.burden == Burden::Needed {
            ride.lift = 0.0;
        }
        match ride.burden {
            Burden::Settling(time) => 1.0 - share_of((time - SETTLING_TIME) / FADING_TIME),
            Burden::Borne => 0.0,
            Burden::Needed => 1.0,
        }
    }

    /// Whether it slips up its ground, as when a wall keeps it from going down with a drum. Friction cannot then pull
    /// the ground downhill, which would drive the drum for ever.
    fn is_pushed_uphill(&self, ground: &Footing, movement: &Movement) -> bool {
        let uphill = self.rules.up.reject_from_normalized(ground.normal);
        movement.pushed_out.dot(uphill) > NOISE * self.rules.radius * self.dt
    }

    /// Presses on the ground. The character's mass falls by itself, and the ground catches it each
    /// tick. That gives its whole weight to a body that is held up, and none to one in free fall.
    /// `landing_rise` is in the world, and `tilt` is its ride's in the last step.
    #[inline]
    pub fn weigh(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        gravity: Real,
        landing_rise: Option<Real>,
        movement: &Movement,
        tilt: Vector,
    ) {
        let ground = state.support.ground().copied().filter(|_| !state.free);
        let walks =
            state.made.reject_from_normalized(state.up).length() > NOISE * self.rules.radius;
        let stirs = landing_rise.is_some() || walks;
        let Some((ground, (handle, body))) =
            ground.and_then(|ground| Some((ground, loose_body(scope, ground.collider)?)))
        else {
            // A body that has sunk to the level of a firm floor would rise far before it was pressed down again.
            let is_beside = || state.touching.iter().any(|it| loose_body(scope, *it).is_some());
            state.ride.burden = match state.ride.burden {
                _ if ground.is_none() || stirs => Burden::default(),
                // One that its weight has swung out of reach will be back.
                Burden::Needed if state.lull.is_some() || is_beside() => Burden::Needed,
                _ if is_beside() => Burden::Borne,
                _ => Burden::default(),
            };
            (state.ride.sink, state.ride.lift) = (state.ride.velocity.dot(state.up), 0.0);
            return;
        };
        let point = self.point_of_weight(scope, &ground, body);
        let theirs = body.velocity_at_point(point).dot(state.up);

        // What debris lies on carries the two alike.
        let is_ridden = scope.drift.platform.is_none_or(|(it, _)| it == handle);
        let lift = movement.translation - if is_ridden { Vector::ZERO } else { movement.carried };
        let mut lift = lift.dot(state.up);
        let is_sprung = body.user_force() != Vector::ZERO
            || is_jointed(scope, scope.queries.known_collider(ground.collider));
        if is_sprung && state.ride.burden == Burden::Borne && is_debris(scope, body, self.config) {
            // It can swing up past the foot, and not lift that. With no weight on, its speed does not jitter.
            lift = (theirs - state.ride.velocity.dot(state.up)) * self.dt;
        } else if is_sprung && is_ridden {
            // Near a pivot it sinks by little, so the end of the plank is what counts.
            let arm = (point - body.center_of_mass()).reject_from_normalized(state.up);
            let (way, arm) = arm.normalize_and_length();
            lift -= tilt.dot(way) * (reach(body) - arm).clamp(0.0, LEVERAGE * arm);
        }
        let leeways = match is_sprung {
            true => [SETTLED, UNSETTLED],
            // If it could give way, it would do so fast. It only creeps, as rapier's friction lets it under impulses.
            false if is_light(body, self.config) => [SQUASH, SQUASH],
            false => [SETTLED, SQUASH],
        };
        let is_anew = stirs || is_disturbed(state, scope, body, self.rules.radius);
        let share = self.weight_share(&mut state.ride, lift, leeways, is_anew);
        if share == 0.0 {
            state.ride.sink = theirs;
            return;
        } else if is_asleep(body) && !stirs {
            return;
        }
        let tick = gravity * self.dt;
        let (ours, most) = match landing_rise {
            Some(rise) => (rise, Real::MAX),
            None => (state.ride.sink - tick, HEAVIEST * tick),
        };
        let inverse_masses = 1.0 / self.config.mass + inverse_mass_at(body, point, state.up);
        let impulse = inelastic_impulse((theirs - ours).min(most), inverse_masses);
        // Its mass may get ahead by twice that most, so that the body's rebound leaves the force steady.
        let sink = (ours + impulse / self.config.mass).min(theirs);
        let sink = sink.max(theirs - 2.0 * HEAVIEST * tick);
        state.ride.sink = if sink.is_finite() { sink } else { 0.0 };

        let (impulse, arm) = (-state.up * impulse * share, point - body.center_of_mass());
        let mut thrust = Thrust::at(impulse, arm);
        if self.is_pushed_uphill(&ground, movement) && !is_debris(scope, body, self.config) {
            // It gives no level push. That would shoot a ball away, which carries it along and so lifts it.
            thrust.torque = arm.cross(impulse.project_onto_normalized(ground.normal));
        }
        if !stirs {
            let [_, spin] = thrust.effect(body);
            thrust = thrust.times((SLEEPY_SPIN / spin.length()).min(1.0));
        }
        self.give(handle, thrust, stirs);
    }

    /// A loose body that it rides gets the level momentum that it lost in this tick, and takes the
    /// reaction to what it pushed. `before` is its velocity in the world, less its walk, when the tick
    /// began. Its walk comes from outside the world, as its intent does.
    #[inline]
    pub fn share_momentum(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        before: Vector,
    ) {
        let owed = std::mem::take(&mut state.ride.owed);
        let ridden = state.ride.anchor.filter(|_| state.is_grounded() && !state.free);
        let Some((handle, body)) = ridden.and_then(|it| loose_body(scope, it.collider)) else {
            return;
        };
        let lost = before - state.ride.velocity - state.velocity_given();
        // A lock bears the part across its plane.
        let owed = self.rules.in_plane(owed + lost - self.given / self.config.mass);
        let owed = owed.reject_from_normalized(state.up);
        // A wall that keeps it from going on takes the rest of that, or it would drive a light roller for minutes.
        let push = Some(state.presence.velocity).filter(|_| state.presence.badge.pushed > 0);
        let push = push.unwrap_or_default().reject_from_normalized(state.up).normalize_or_zero();
        let owed = owed - push * owed.dot(push).min(0.0);
        let (way, speed) = owed.normalize_and_length();
        let drift = body.linvel().reject_from_normalized(state.up).length();
        if speed.max(drift) <= STRAINING * self.rules.radius || !speed.is_finite() {
            // Too little to tell from noise. On a body that is awake, it adds up until it is enough.
            state.ride.owed =
                if is_asleep(body) || !speed.is_finite() { Vector::ZERO } else { owed };
            return;
        }
        // Near a hinge, or on a small body, the place where its velocity is read can go far faster than its foothold,
        // or the other way. An impulse at the foothold would then add energy.
        let is_levered = reach(body) < self.rules.radius
            || ridden
                .is_some_and(|it| is_jointed(scope, scope.queries.known_collider(it.collider)));
        let foothold = state.support.ground().filter(|_| !is_levered).map(|ground| ground.point);
        let point = foothold.unwrap_or(state.centre(self.rules));
        let push = |point: Vector| Thrust::at(way, point - body.center_of_mass());
        // On a thin roller its frame gains several times what the foothold does, and would swing to and fro.
        let gain = push(point).speed_along(&push(state.centre(self.rules)), body) / OVERSHOOT;
        let impulse =
            speed / (1.0 / self.config.mass + inverse_mass_at(body, point, way).max(gain));
        // A light body takes little in a tick. If it does not go, what holds it takes the rest.
        let is_held = state.ride.burden == Burden::Borne && drift < HELD * speed;
        let kept = if is_held { 1.0 - share_of(self.dt / FADING_TIME) } else { 1.0 };
        state.ride.owed = way * (speed - impulse / self.config.mass) * kept;
        self.give(handle, Thrust::at(way * impulse, point - body.center_of_mass()), true);
    }
}

/// Whether something has just woken a body whose burden has faded, as the loss of a prop does. What held it up may be gone.
fn is_disturbed(state: &CharacterState, scope: &Scope<'_>, body: &RigidBody, radius: Real) -> bool {
    let fades = match state.ride.burden {
        Burden::Settling(time) => time > SETTLING_TIME,
        Burden::Borne => true,
        Burden::Needed => false,
    };
    let calm = |it: &RigidBody| it.activation().time_since_can_sleep;
    // To place its own body wakes both, and the momentum that it owes wakes the other.
    let is_woken = || {
        let own = scope.own.and_then(|own| scope.queries.body(own.body));
        let owes = state.ride.owed.length() > 0.5 * STRAINING * radius;
        !owes
            && calm(body) > 0.0
            && calm(body) <= scope.dt
            && own.is_some_and(|it| calm(it) > scope.dt)
    };
    fades
        && !body.is_sleeping()
        && match state.lull {
            Some(Lull::Dozing { .. }) => true,
            // One that trembles looks the same, and must be left alone in the end.
            Some(Lull::Waiting { time, .. }) => time < 0.5 * LULL && is_woken(),
            None => false,
        }
}
