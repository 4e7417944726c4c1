//! Impulses between the character and dynamic bodies.
//!
//! During a step the character's body is an immovable wall, so momentum is exchanged ahead of time,
//! with each body that the two would meet before the next update.

use super::CharacterConfig;
use super::state::{Burden, CharacterState};
use crate::mover::Rules;
use crate::mover::survey::loose_neighbours;
use crate::nearby::{Contact, Scope};
use crate::rigid::{self, inelastic_impulse, inverse_mass_at};
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// The most that a character's weight speeds up the point it stands on, in gravities. The whole
/// weight, given as one impulse a tick, would drive a light crate through the floor.
const HEAVIEST: Real = 8.0;

/// For how long, in seconds, a body must bear a weight or a push without moving to count as held.
const SETTLING_TIME: Real = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Impulse {
    pub body: RigidBodyHandle,
    pub impulse: Vector,
    pub point: Vector,
}

/// A body that the character keeps pace with after pushing it.
struct Pace {
    collider: ColliderHandle,
    inward: Vector,
    speed: Real,
}

/// The exchanges of one tick.
pub(super) struct Pushing<'a> {
    config: &'a CharacterConfig,
    rules: &'a Rules,
    scope: Scope<'a>,
    paces: SmallVec<[Pace; 4]>,
    /// It pushed a body that did not move.
    straining: bool,
    pub impulses: Impulses,
}

pub(super) type Impulses = SmallVec<[Impulse; 4]>;

/// How far away a body can be and still be met in time: 54 m/s for a person at 60 Hz.
pub(super) fn lookout(rules: &Rules) -> Real {
    0.5 * rules.height
}

impl<'a> Pushing<'a> {
    pub fn new(config: &'a CharacterConfig, rules: &'a Rules, scope: Scope<'a>) -> Self {
        Self {
            config,
            rules,
            scope,
            paces: SmallVec::new(),
            straining: false,
            impulses: Impulses::new(),
        }
    }

    fn loose_body(&self, collider: ColliderHandle) -> Option<(RigidBodyHandle, &'a RigidBody)> {
        let queries = self.scope.queries;
        rigid::parent(queries.bodies, queries.colliders.get(collider)?)
            .filter(|(_, body)| rigid::is_loose(body))
    }

    fn give(&mut self, body: RigidBodyHandle, impulse: Vector, point: Vector) {
        if impulse != Vector::ZERO && impulse.is_finite() {
            self.impulses.push(Impulse { body, impulse, point });
        }
    }

    /// Meets the bodies around the capsule at `feet`. `walked` is its own velocity in the last tick,
    /// as it kept it and as it made it: it has the momentum of the lesser.
    pub fn meet(&mut self, state: &mut CharacterState, feet: Vector, walked: [Vector; 2]) {
        let underfoot = state
            .support
            .ground()
            .and_then(|ground| self.loose_body(ground.collider))
            .map(|(handle, _)| handle);
        let margin = lookout(self.rules)
            + (state.velocity().length() * self.scope.dt).min(self.rules.height);
        for neighbour in loose_neighbours(self.rules, self.scope, feet, margin) {
            let Some((handle, body)) = self.loose_body(neighbour.source.collider) else { continue };
            // What it stands or lands on takes its weight instead. A body is met once a tick.
            let floor = !state.free && neighbour.normal.dot(state.up) >= self.rules.walkable;
            if !floor
                && Some(handle) != underfoot
                && self.impulses.iter().all(|given| given.body != handle)
            {
                self.exchange(state, feet, walked, &neighbour, handle, body);
            }
        }
    }

    fn exchange(
        &mut self,
        state: &mut CharacterState,
        feet: Vector,
        walked: [Vector; 2],
        neighbour: &Contact,
        handle: RigidBodyHandle,
        body: &RigidBody,
    ) {
        let (dt, up, rules) = (self.scope.dt, state.up, self.rules);
        let (mut point, mut inward) = (neighbour.point, -neighbour.normal);
        let upward = neighbour.normal.dot(up);
        if upward > -0.05 && !state.free {
            // A level push neither drives a low body into the floor nor lifts the character.
            inward = inward.reject_from_normalized(up).normalize_or_zero();
        }
        if upward.abs() < 0.05 {
            // The capsule's side touches along a line. Its point nearest to the centre of mass
            // topples the least, and does not hop about as the body rocks.
            let height = (body.center_of_mass() - feet)
                .dot(up)
                .clamp(rules.radius, rules.height - rules.radius);
            point += up * (height - (point - feet).dot(up));
        }

        // Speeds toward the body.
        let theirs = (body.velocity_at_point(point) - state.ride.velocity).dot(inward);
        let own = state.walk.dot(inward);
        let wanted = own + state.velocity_given().dot(inward);
        let walked = walked[0].dot(inward).min(walked[1].dot(inward)).max(0.0);
        let coasting = wanted - (own - walked).max(0.0);
        let room = (neighbour.gap - rules.skin).max(0.0);
        let meets = wanted > theirs && (wanted - theirs.min(0.0)) * dt + rules.skin > room;
        if !meets {
            return;
        }

        // Its momentum goes into an inelastic hit, and its legs add what they can.
        let inverse_mass = inverse_mass_at(body, point, inward);
        let hit = inelastic_impulse(coasting - theirs, 1.0 / self.config.mass + inverse_mass);
        let behind = wanted - (theirs + hit * inverse_mass);
        // Full force makes a light, pinned body creep along what pins it. A push of one gravity is
        // enough to find out when it comes free.
        let force = if state.strain > SETTLING_TIME {
            self.config.push_force.min(self.config.gravity / inverse_mass)
        } else {
            self.config.push_force
        };
        let shove =
            if own > 0.0 { inelastic_impulse(behind, inverse_mass).min(force * dt) } else { 0.0 };
        self.straining |= own > 0.0 && theirs < 0.2 * rules.radius;
        let shared = theirs + (hit + shove) * inverse_mass;
        if !shared.is_finite() {
            return;
        }
        self.give(handle, inward * (hit + shove), point);

        // The sweep stops the character at a body that it catches up with. From one that comes on,
        // it has to get away in this very tick.
        let lost = wanted - shared;
        let from_own = lost.min(own).max(0.0);
        if lost > from_own {
            state.add_velocity(rules.in_plane(inward * (from_own - lost)));
        }
        if shared < 0.0 {
            let retreat = inward * (from_own - room / dt).max(0.0);
            state.walk -= rules.in_plane(if state.free {
                retreat
            } else {
                retreat.reject_from_normalized(up)
            });
        }
        self.paces.push(Pace { collider: neighbour.source.collider, inward, speed: shared });
    }

    pub fn met(&self) -> impl Iterator<Item = ColliderHandle> {
        self.paces.iter().map(|pace| pace.collider)
    }

    pub fn has_met(&self, collider: ColliderHandle) -> bool {
        self.met().any(|met| met == collider)
    }

    /// Slows the character's own velocity to that of each body that it pushed. Such a body does not
    /// clip it to zero as a wall does.
    pub fn keep_pace(&self, state: &mut CharacterState) {
        state.strain = if self.straining { state.strain + self.scope.dt } else { 0.0 };
        for Pace { inward, speed, .. } in &self.paces {
            let excess = (state.velocity().dot(*inward) - speed).min(state.walk.dot(*inward));
            let mut change = self.rules.in_plane(*inward * excess.max(0.0));
            if !state.free {
                change = change.reject_from_normalized(state.up);
            }
            state.walk -= change;
        }
    }

    /// Kicks off from the ground in a jump.
    pub fn kick(&mut self, state: &CharacterState) {
        let Some(ground) = state.support.ground() else { return };
        if let Some((handle, body)) = self.loose_body(ground.collider) {
            let inverse_masses =
                1.0 / self.config.mass + inverse_mass_at(body, ground.point, state.up);
            self.give(
                handle,
                -state.up * inelastic_impulse(state.rise, inverse_masses),
                ground.point,
            );
        }
    }

    /// Whether the weight can be left off. An impulse every tick makes a crate creep along the floor
    /// and keeps it awake, so it stops once the body has proved to be held up. If the body then
    /// rises, as a seesaw does, the weight stays on until the character moves.
    fn is_borne(&self, state: &mut CharacterState, landed: bool) -> bool {
        let rise = state.ride.velocity.dot(state.up) / self.rules.radius;
        state.ride.burden = match state.ride.burden {
            _ if landed || state.made.length() > 0.05 * self.rules.radius => Burden::default(),
            Burden::Settling(_) if rise.abs() > 0.03 => Burden::default(),
            Burden::Settling(time) if time < SETTLING_TIME => {
                Burden::Settling(time + self.scope.dt)
            }
            Burden::Borne if rise > 0.15 => Burden::Needed,
            Burden::Borne if rise < -0.15 => Burden::default(),
            Burden::Settling(_) | Burden::Borne => Burden::Borne,
            Burden::Needed => Burden::Needed,
        };
        state.ride.burden == Burden::Borne
    }

    /// Presses on the ground. The character's mass falls by itself, and the ground catches it each
    /// tick. That gives its whole weight to a body that is held up, and none to one in free fall.
    pub fn weigh(&mut self, state: &mut CharacterState, gravity: Real, landing_rise: Option<Real>) {
        let ground = state.support.ground().copied().filter(|_| !state.free);
        let Some((ground, (handle, body))) =
            ground.and_then(|ground| Some((ground, self.loose_body(ground.collider)?)))
        else {
            (state.ride.sink, state.ride.burden) =
                (state.ride.velocity.dot(state.up), Burden::default());
            return;
        };
        let theirs = body.velocity_at_point(ground.point).dot(state.up);
        if self.is_borne(state, landing_rise.is_some()) {
            state.ride.sink = theirs;
            return;
        }
        let tick = gravity * self.scope.dt;
        let ours = landing_rise.unwrap_or((state.ride.sink - tick).max(theirs - HEAVIEST * tick));
        let inverse_masses = 1.0 / self.config.mass + inverse_mass_at(body, ground.point, state.up);
        let impulse = inelastic_impulse(theirs - ours, inverse_masses);
        let sink = (ours + impulse / self.config.mass).min(theirs);
        state.ride.sink = if sink.is_finite() { sink } else { 0.0 };
        self.give(handle, -state.up * impulse, ground.point);
    }
}
