//! The character and dynamic bodies.
//!
//! Nothing is pushed that was not touched. So all of this follows the step and the move:
//!
//! 1. `overlaps`: a body that came into the capsule shares the overlap with it, by their masses.
//!    `drivers`: a light one counts for more if something stronger is behind it. `motors`: or if its motor is strong.
//!    `shots`: one that came through another character first is left to that one.
//!    `ways`: how it came. `sightings`: a fast one's way is known by where it was.
//!    `setbacks`: the body is put back by its share. `swing`: one on a joint is turned back.
//! 2. `links` and `exchange`: the bodies that it touches exchange momentum with it, and its legs push.
//!    `holding`: an idle one stands firm. `joints`: a body on a hinge is held by the lever that it has.
//!    `debris`: a small one is kicked, unless it is a step.
//! 3. `solver`: a bounce that rapier's solver would get right is left to it. While the solver would
//!    stop a body that can move the character, the core is taken out.
//! 4. `weight`: the body underfoot bears its weight, and shares its momentum.
//! 5. `around` and `lull`: what only trembles around an idle character is put to sleep. `doze`: it then leaves that alone.

mod around;
mod debris;
mod doze;
mod drivers;
mod exchange;
mod holding;
mod joints;
mod links;
mod lull;
mod motors;
mod overlaps;
mod setbacks;
mod shots;
mod sightings;
mod solver;
mod swing;
mod ways;
mod weight;

pub(super) use debris::is_debris;
pub(super) use links::Links;
pub(super) use shots::Handovers;
pub(super) use solver::Core;

use super::limits::BLOW;
use super::state::CharacterState;
use super::{CharacterConfig, WorldView};
use crate::mover::Rules;
use crate::nearby::{Scope, Setback};
use crate::rigid;
use joints::Thrust;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// What a tick does to one body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nudge {
    pub body: RigidBodyHandle,
    impulse: Vector,
    /// About its centre of mass.
    torque: Vector,
    /// It is put back by this, out of the capsule. A turn is about the contact.
    setback: Setback,
    leaves: Wakefulness,
}

/// How a nudge leaves a body. The later of two wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Wakefulness {
    /// Holding a body still must let it fall asleep.
    AsItWas,
    /// Awake, but as near to sleep as it was.
    Unmarked,
    Awake,
    /// Awake, and sure to fall asleep with its island.
    Ready,
    Asleep,
}

pub(super) type Nudges = SmallVec<[Nudge; 4]>;

impl Nudge {
    pub fn carry_out(&self, world: &mut WorldView<'_>) {
        let body = &mut world.bodies[self.body];
        // Nothing would stop a body that another character has just marked as asleep.
        if self.leaves != Wakefulness::AsItWas || !body.is_sleeping() {
            body.apply_impulse(self.impulse, false);
            body.apply_torque_impulse(self.torque, false);
        }
        match self.leaves {
            Wakefulness::AsItWas => {}
            Wakefulness::Unmarked => body.wake_up(false),
            Wakefulness::Awake => body.wake_up(true),
            Wakefulness::Ready => {
                let activation = body.activation_mut();
                activation.time_since_can_sleep = activation.time_until_sleep;
            }
            Wakefulness::Asleep if body.is_kinematic() => body.sleep(),
            // It keeps its velocity, in case the game or the rest of its island keeps it going. One with none gets
            // a trace, by which a mark is told from a sleep.
            Wakefulness::Asleep => {
                if !body.is_moving() {
                    body.set_linvel(Vector::splat(Real::MIN_POSITIVE.sqrt()), false);
                }
                body.activation_mut().sleep();
            }
        }
        if self.setback.shift != Vector::ZERO {
            let pose = self.setback.pose(body.position());
            match self.setback.turn {
                Some(_) => body.set_position(pose, true),
                None => body.set_translation(pose.translation, true),
            }
            // Other characters must see it there before the next step.
            for i in 0..body.colliders().len() {
                let handle = world.bodies[self.body].colliders()[i];
                let pose = self.setback.pose(world.colliders[handle].position());
                world.move_collider(handle, pose);
            }
        }
    }
}

/// Whether a body is lighter than a character, along every axis.
pub(super) fn is_light(body: &RigidBody, config: &CharacterConfig) -> bool {
    let inverse_mass = body.mass_properties().effective_inv_mass;
    rigid::is_loose(body) && inverse_mass.min_element() * config.mass > 1.0
}

/// The same, for the body of a collider.
pub(crate) fn is_light_collider(
    scope: &Scope<'_>,
    config: &CharacterConfig,
    collider: ColliderHandle,
) -> bool {
    loose_body(scope, collider).is_some_and(|(_, body)| is_light(body, config))
}

/// One tick's dealings with bodies.
pub(super) struct Props<'a> {
    config: &'a CharacterConfig,
    pub rules: &'a Rules,
    /// The world's.
    gravity: Vector,
    dt: Real,
    pub nudges: &'a mut Nudges,
    /// The level impulse that it has given to the bodies around it.
    given: Vector,
}

fn loose_body<'a>(
    scope: &Scope<'a>,
    collider: ColliderHandle,
) -> Option<(RigidBodyHandle, &'a RigidBody)> {
    scope
        .queries
        .parent(scope.queries.collider(collider)?)
        .filter(|(_, body)| rigid::is_loose(body))
}

/// No sensor is, and no character.
fn is_level_or_machine(scope: &Scope<'_>, collider: &Collider) -> bool {
    !collider.is_sensor()
        && scope.queries.parent(collider).is_none_or(|(_, it)| {
            !it.is_dynamic() && scope.queries.character_colliders(it).is_none()
        })
}

impl<'a> Props<'a> {
    #[inline]
    pub fn new(
        config: &'a CharacterConfig,
        rules: &'a Rules,
        gravity: Vector,
        dt: Real,
        nudges: &'a mut Nudges,
    ) -> Self {
        Self { config, rules, gravity, dt, nudges, given: Vector::ZERO }
    }

    fn nudge(&mut self, body: RigidBodyHandle) -> &mut Nudge {
        let index = self.nudges.iter().position(|nudge| nudge.body == body).unwrap_or_else(|| {
            let (impulse, torque, setback) = (Vector::ZERO, Vector::ZERO, Setback::default());
            self.nudges.push(Nudge {
                body,
                impulse,
                torque,
                setback,
                leaves: Wakefulness::AsItWas,
            });
            self.nudges.len() - 1
        });
        &mut self.nudges[index]
    }

    /// The centre of mass and the velocity that the nudges so far leave to a body.
    fn leaves(&self, scope: &Scope<'_>, handle: RigidBodyHandle) -> (Vector, Vector) {
        let body = scope.queries.known_body(handle);
        let (place, velocity) = (body.center_of_mass(), body.linvel());
        self.nudges.iter().find(|it| it.body == handle).map_or((place, velocity), |it| {
            let gain = body.mass_properties().effective_inv_mass * it.impulse;
            (it.setback.point(place), velocity + gain)
        })
    }

    fn give(&mut self, body: RigidBodyHandle, Thrust { impulse, torque }: Thrust, wakes: bool) {
        if impulse != Vector::ZERO && (impulse + torque).is_finite() {
            let nudge = self.nudge(body);
            (nudge.impulse, nudge.torque) = (nudge.impulse + impulse, nudge.torque + torque);
            if wakes {
                nudge.leaves = Wakefulness::Awake;
            }
        }
    }

    /// In place of all that it has been given.
    fn stop(&mut self, handle: RigidBodyHandle, body: &RigidBody) {
        let impulse = -body.linvel() * body.mass();
        let torque = -(body.mass_properties().effective_angular_inertia() * body.angvel());
        if (impulse + torque).is_finite() {
            let nudge = self.nudge(handle);
            (nudge.impulse, nudge.torque) = (impulse, torque);
        }
    }

    /// The impulse that its legs can resist in one tick.
    fn strength(&self) -> Real {
        (self.config.mass * self.config.skid_deceleration).max(self.config.push_force) * self.dt
    }

    /// Whether it can stop this impulse, with no room to give way.
    fn can_bear(&self, state: &CharacterState, impulse: Real) -> bool {
        state.load + (impulse - self.strength()) / self.config.mass <= BLOW * self.rules.radius
    }
}
