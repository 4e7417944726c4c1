//! What is left to rapier's solver, which takes the character's core for immovable.

use super::joints::is_jointed;
use super::links::Link;
use super::swing::Swing;
use super::{Props, is_level_or_machine};
use crate::character::WorldRef;
use crate::character::body::{Body, Build};
use crate::character::company::{Company, Neighbour};
use crate::character::limits::{CAUGHT, GLANCING, NOISE, SOLVER_ERROR, STRAINING, SUNKEN};
use crate::character::state::CharacterState;
use crate::math::share_of;
use crate::nearby::{Layer, Scope};
use crate::rigid::is_asleep;
use crate::tolerances::TELEPORT;
use rapier3d::dynamics::{CoefficientCombineRule, RigidBody};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

/// The core, as the solver meets it.
pub(in crate::character) struct Core {
    collider: ColliderHandle,
    /// The solver makes a contact with what is within this of the capsule.
    prediction: Real,
    /// It holds bodies this far off.
    skin: Real,
    /// The share of a step before its last substep. What arrives later is only slowed.
    in_time: Real,
    /// It keeps one up to this far.
    pub(super) reach: Real,
    /// The height above the feet from which the core is as wide as the capsule. In a squat one it never is.
    pub(super) lowest: Real,
}

impl Core {
    pub fn new(world: &WorldRef<'_>, body: &Body, build: &Build) -> Self {
        let (prediction, core) = (world.parameters.prediction_distance(), build.core());
        let reach = (prediction + world.parameters.contact_recycle_distance()).min(build.height);
        Self {
            collider: body.core,
            prediction,
            skin: build.contact_skin() - build.inset(),
            in_time: 1.0 - 1.0 / world.parameters.num_solver_iterations.max(1) as Real,
            reach,
            lowest: if core.radius < build.radius - build.inset() {
                Real::MAX
            } else {
                core.segment.a.y
            },
        }
    }

    pub(super) fn restitution(&self, scope: &Scope<'_>, link: &Link<'_>) -> Real {
        let [a, b] =
            [self.collider, link.collider].map(|it| scope.queries.known_collider(it).material());
        let (rule_a, rule_b) = (a.restitution_combine_rule, b.restitution_combine_rule);
        share_of(CoefficientCombineRule::combine(a.restitution, b.restitution, rule_a, rule_b))
    }

    /// Takes the core out of the solver if that would stop a body that must go on. If it stays in, each
    /// bounce that the solver can finish is left to it: the body comes on just so fast that it leaves
    /// as the exchange has it leave. So the game gets rapier's own events.
    pub(super) fn leave_bounces(
        &self,
        props: &Props<'_>,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        links: &mut [Link<'_>],
        is_held: bool,
    ) {
        let frame = state.ride.velocity;
        // The speed at which a link's body should come on to the solver, if it can be left to it.
        let approach = |link: &Link<'_>, links: &[Link<'_>]| {
            let (before, after) = (-link.speed(frame), -link.speed_after(frame, links));
            let is_alone = links.iter().filter(|it| it.handle == link.handle).count() == 1;
            let bounce = self.restitution(scope, link);
            let approach = match after {
                _ if bounce == 0.0 => (after.abs() <= SOLVER_ERROR * before).then_some(before),
                _ => Some(-after / bounce)
                    .filter(|it| (0.0..=before * (1.0 + SOLVER_ERROR)).contains(it)),
            };
            let is_met = link.impulse > 0.0
                && link.on_core
                && link.is_central()
                && link.gap < self.prediction;
            let arrives =
                |approach: &Real| approach * props.dt * self.in_time > link.gap - self.skin;
            approach
                .filter(|it| is_met && is_alone && before > 0.0 && arrives(it))
                .map(|it| (it, after))
        };
        let must_go_on = |link: &Link<'_>| {
            approach(link, links).is_none() && props.is_stopped_wrongly(state, link, links)
        };
        state.presence.yields |= links.iter().any(must_go_on);
        if state.presence.yields || state.presence.badge.pushed > 0 {
            return;
        }
        for i in 0..links.len() {
            let Some((approach, after)) = approach(&links[i], links) else { continue };
            let link = &mut links[i];
            if !is_held && self.restitution(scope, link) == 0.0 {
                // The solver stops it dead, so the character gets what it would have kept.
                state.add_velocity(props.recoil(state, link) * (after / link.inverse_mass));
            }
            link.impulse -= (approach - after) / link.inverse_mass;
        }
    }
}

impl Props<'_> {
    /// Whether it can move the character by a steady force. The solver cannot hold one of another
    /// dominance either: it would sink into the core, or take it for motionless.
    pub(super) fn is_heavy(&self, link: &Link<'_>) -> bool {
        link.body.mass() > self.config.mass || link.overpowers || link.body.dominance_group() != 0
    }

    /// Whether a light body that is not touched yet will be met by the core in the next step.
    pub(super) fn solver_meets(
        &self,
        state: &CharacterState,
        core: &Core,
        link: &Link<'_>,
    ) -> bool {
        let is_light = link.body.mass() <= SOLVER_ERROR * self.config.mass && !self.is_heavy(link);
        let closing = -link.speed(state.ride.velocity) * self.dt;
        is_light
            && link.on_core
            && link.is_central()
            && link.gap < core.prediction
            && closing > link.gap
    }

    /// Whether the solver, in stopping a body at the core, would take speed that the body should keep.
    pub(super) fn is_stopped_wrongly(
        &self,
        state: &CharacterState,
        link: &Link<'_>,
        links: &[Link<'_>],
    ) -> bool {
        let [velocity, spin] = link.velocities_after(state.ride.velocity, links);
        let closing = -(velocity + spin.cross(link.arm)).dot(link.inward);
        // Where else a body that tumbles or scrapes by would meet the core is not known. It may spin about the contact.
        let stir = velocity.length() + spin.length() * link.arm.length();
        closing > NOISE * self.rules.radius
            || !(link.is_central() && link.on_core) && stir > STRAINING * self.rules.radius
    }

    /// Whether a body is in the capsule, and its joint has no short way out, or the level bars that. The solver would
    /// only throw it about.
    fn is_caught(&self, state: &CharacterState, scope: &Scope<'_>, link: &Link<'_>) -> bool {
        let shape = scope.queries.known_collider(link.collider);
        if link.gap > -CAUGHT * self.rules.radius || !is_jointed(scope, shape) {
            return false;
        }
        // If it swung to and fro across one limit, each return of the core would kick it.
        let least = if state.presence.yields { 2.0 * GLANCING } else { GLANCING };
        let point = link.body.center_of_mass() + link.arm;
        if Swing::of(scope, link.handle, link.inward, point).is_some_and(|it| it.cosine() <= least)
        {
            return true;
        } else if link.gap > -SUNKEN * self.rules.radius {
            return false;
        }
        let mut link = *link;
        link.heed_joints(scope);
        link.impulse = -link.gap / link.inverse_mass;
        let [way, _] = link.thrust().effect(link.body);
        let way = way.clamp_length_max(self.rules.height);
        way.is_finite()
            && scope.queries.meets_on_way(shape, way, |it| is_level_or_machine(scope, it))
    }

    /// Takes the core out of the solver, if that would hold back a body near it.
    pub fn yield_core(
        &self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        core: &Core,
        company: &Company,
        links: &[Link<'_>],
    ) {
        // Its weight rocks what it rides against the core, which would drive that with no reaction.
        let ridden = state.ride.anchor.and_then(|it| scope.body_of(it.collider));
        let is_wrong = |link: &Link<'_>| {
            self.is_heavy(link)
                || Some(link.handle) == ridden
                || self.is_caught(state, scope, link)
                || !link.meets && self.is_stopped_wrongly(state, link, links)
        };
        let is_ball =
            |it: &Neighbour| scope.queries.known_collider(it.collider).shape().as_ball().is_some();
        let is_linked = |it: &Neighbour| links.iter().any(|link| link.handle == it.body);
        let body = |it: &Neighbour| scope.queries.known_body(it.body);
        let speed = |body: &RigidBody| body.linvel().distance(state.ride.velocity);
        let comes_near = |it: &Neighbour, speed: Real| {
            self.rules.region([state.feet; 2], core.reach + speed * self.dt).meets(&it.bounds)
        };
        // The solver can meet a body well before it arrives: with soft CCD, or by a corner.
        let is_met_early = company.in_layer(Layer::Loose).any(|it| {
            let body = body(it);
            let speed = speed(body);
            let has_corner = || !is_ball(it) && comes_near(it, speed) && !is_linked(it);
            body.soft_ccd_prediction() > 0.0 && speed > NOISE * self.rules.radius
                || speed > STRAINING * self.rules.radius && has_corner()
        });
        // To put the core back wakes all that is near, so that waits for a body that needs it.
        let needs_core = |it: &Neighbour| {
            let body = body(it);
            let meets = || links.iter().any(|link| link.handle == it.body && link.meets);
            !is_asleep(body) && (is_ball(it) && comes_near(it, speed(body)) || meets())
        };
        // One that is further off would be lost from sight as it fell asleep, and the core's return would wake the character.
        let stays_out = state.presence.yields
            && company.loose_in_sight().next().is_some()
            && !company.in_layer(Layer::Loose).any(needs_core);
        state.presence.yields = stays_out || is_met_early || links.iter().any(is_wrong);
    }

    /// Keeps the core in for a body that only CCD can stop, since its next step will look like a teleport.
    pub fn await_bullets(&self, state: &mut CharacterState, scope: &Scope<'_>, company: &Company) {
        let is_bullet = |it: &Neighbour| {
            let is_far = |way: Vector| way.length() > TELEPORT * self.rules.height;
            scope.queries.known_body(it.body).is_ccd_enabled()
                && self.way_in(state, scope, it).is_some_and(is_far)
        };
        let yields = state.presence.yields && !company.in_layer(Layer::Loose).any(is_bullet);
        state.presence.yields = yields;
    }
}
