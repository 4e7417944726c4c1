//! What the character does to the dynamic body that it stands on.

use super::{Props, is_debris, loose_body};
use crate::character::limits::{
    FADING_TIME, HEAVIEST, HOLDING, NOISE, SETTLED, SETTLING_TIME, SLEEPY_SPIN, SOLVER_ERROR,
    STRAINING, UNSETTLED,
};
use crate::character::state::{Burden, CharacterState};
use crate::math::share_of;
use crate::mover::Footing;
use crate::nearby::Scope;
use crate::rigid::{inelastic_impulse, inverse_mass_at};
use rapier3d::dynamics::RigidBody;
use rapier3d::math::{Real, Vector};

impl Props<'_> {
    /// Where its weight acts. On debris that is the centre of mass, or the foot would spin it away.
    fn point_of_weight(&self, ground: &Footing, body: &RigidBody) -> Vector {
        if is_debris(body, self.config) { body.center_of_mass() } else { ground.point }
    }

    /// Kicks off from the ground in a jump.
    pub fn kick(&mut self, state: &CharacterState, scope: &Scope<'_>) {
        let Some(ground) = state.support.ground() else { return };
        if let Some((handle, body)) = loose_body(scope, ground.collider) {
            let point = self.point_of_weight(ground, body);
            let inverse_masses = 1.0 / self.config.mass + inverse_mass_at(body, point, state.up);
            let impulse = -state.up * inelastic_impulse(state.rise, inverse_masses);
            self.give(handle, impulse, point - body.center_of_mass(), true);
        }
    }

    /// The share of its weight to put on. An impulse every tick makes a crate creep along the floor, so
    /// it fades once the body has proved to be held up: slowly, or a stack would spring back. If the body
    /// then rises, as a seesaw does, the weight stays on until the character moves.
    fn weight_share(&self, state: &mut CharacterState, rise: Real, stirs: bool) -> Real {
        // The solver gives back a little more than the weight took.
        let noise = SOLVER_ERROR * (rise - state.ride.sink).max(0.0) / self.rules.radius;
        let rise = rise / self.rules.radius;
        state.ride.burden = match state.ride.burden {
            _ if stirs => Burden::default(),
            Burden::Settling(time) if time < SETTLING_TIME => {
                Burden::Settling(if rise.abs() > SETTLED + noise { 0.0 } else { time + self.dt })
            }
            Burden::Needed => Burden::Needed,
            _ if rise > UNSETTLED + noise => Burden::Needed,
            _ if rise < -UNSETTLED - noise => Burden::default(),
            Burden::Settling(time) if time < SETTLING_TIME + FADING_TIME => {
                Burden::Settling(time + self.dt)
            }
            Burden::Settling(_) | Burden::Borne => Burden::Borne,
        };
        match state.ride.burden {
            Burden::Settling(time) => 1.0 - share_of((time - SETTLING_TIME) / FADING_TIME),
            Burden::Borne => 0.0,
            Burden::Needed => 1.0,
        }
    }

    /// Presses on the ground. The character's mass falls by itself, and the ground catches it each
    /// tick. That gives its whole weight to a body that is held up, and none to one in free fall.
    /// `landing_rise` is in the world.
    #[inline]
    pub fn weigh(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        gravity: Real,
        landing_rise: Option<Real>,
    ) {
        let ground = state.support.ground().copied().filter(|_| !state.free);
        let stirs = landing_rise.is_some() || state.made.length() > NOISE * self.rules.radius;
        let Some((ground, (handle, body))) =
            ground.and_then(|ground| Some((ground, loose_body(scope, ground.collider)?)))
        else {
            // A body that has sunk to the level of a firm floor would rise and be pressed down again.
            let is_beside = || state.touching.iter().any(|it| loose_body(scope, *it).is_some());
            let is_borne = ground.is_some() && !stirs && is_beside();
            state.ride.burden = if is_borne { Burden::Borne } else { Burden::default() };
            state.ride.sink = state.ride.velocity.dot(state.up);
            return;
        };
        let point = self.point_of_weight(&ground, body);
        let theirs = body.velocity_at_point(point).dot(state.up);

        // A body's move tells more than its velocity, in which the solver leaves a rebound. Jammed debris
        // jitters under a weight: if it gives way, the character's own move shows that.
        let moved = scope.drift.velocity.dot(state.up);
        let rise = if is_debris(body, self.config) { 0.0 } else { moved };
        let hangs = || super::drivers::is_jointed(scope, &scope.queries.colliders[ground.collider]);
        // What it rides must come to a stop, or its own body never would.
        let is_ridden = scope.drift.platform.is_some_and(|(it, _)| it == handle);
        let holds_down = !is_ridden && is_debris(body, self.config) && hangs();
        let least = if holds_down { HOLDING / HEAVIEST } else { 0.0 };
        let share = self.weight_share(state, rise, stirs).max(least);
        if share == 0.0 || (body.is_sleeping() && !stirs) {
            state.ride.sink = theirs;
            return;
        }
        let tick = gravity * self.dt;
        let ours = landing_rise.unwrap_or((state.ride.sink - tick).max(theirs - HEAVIEST * tick));
        let inverse_masses = 1.0 / self.config.mass + inverse_mass_at(body, point, state.up);
        let impulse = inelastic_impulse(theirs - ours, inverse_masses);
        let sink = (ours + impulse / self.config.mass).min(theirs);
        state.ride.sink = if sink.is_finite() { sink } else { 0.0 };
        let arm = point - body.center_of_mass();
        let inverse_inertia = body.mass_properties().effective_world_inv_inertia;
        let spin = inverse_inertia.mul_vec(arm.cross(state.up * impulse)).length();
        let is_still = !stirs && rise.abs() < SETTLED * self.rules.radius;
        let share = if is_still { share.min(SLEEPY_SPIN / spin) } else { share };
        self.give(handle, -state.up * (impulse * share), arm, stirs);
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
        let owed = (owed + lost - self.given / self.config.mass).reject_from_normalized(state.up);
        let (way, speed) = owed.normalize_and_length();
        if speed.max(body.linvel().length()) <= STRAINING * self.rules.radius || !speed.is_finite()
        {
            // Too little to tell from noise. On a body that is awake, it adds up until it is enough.
            state.ride.owed =
                if body.is_sleeping() || !speed.is_finite() { Vector::ZERO } else { owed };
            return;
        }
        let point = state.support.ground().map_or(state.feet, |ground| ground.point);
        let impulse = speed / (1.0 / self.config.mass + inverse_mass_at(body, point, way));
        state.ride.owed = way * (speed - impulse / self.config.mass);
        self.give(handle, way * impulse, point - body.center_of_mass(), true);
    }
}
