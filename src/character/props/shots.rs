//! Fast bodies among several characters, who are updated in any order.
//!
//! A body's way, as its velocity tells it, may lead back through another character. If that one has turned
//! it, the way begins there. If not, it came through that one first, and is handed back for that one to stop.

use super::Props;
use super::joints::is_jointed;
use super::links::Link;
use crate::badge::{self, Badge};
use crate::character::company::{Company, Neighbour};
use crate::character::limits::SHOT;
use crate::character::state::{CharacterState, Striker};
use crate::math::share_of;
use crate::mover::impacts::{Passage, Passer};
use crate::mover::survey;
use crate::nearby::{HeldBack, Layer, Scope};
use crate::tolerances::DEEP;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{Collider, ColliderHandle, InteractionGroups, Ray};
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A body that is put back to the character that it reached first.
#[derive(Clone, Copy)]
pub(in crate::character) struct Handover {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub shift: Vector,
}

pub(in crate::character) type Handovers = SmallVec<[Handover; 2]>;

fn is_shot(speed: Real, radius: Real) -> bool {
    speed > SHOT * radius
}

impl CharacterState {
    /// Whether it has just turned a shot, or has left that to the solver.
    #[inline]
    pub(in crate::character) fn parries(&self, radius: Real) -> bool {
        self.struck_by.is_some_and(|it| is_shot(it.velocity.distance(self.ride.velocity), radius))
    }
}

/// Whether a shot on whose way another character stands has `Some(true)` been turned by that one, or `Some(false)`
/// gone through it. None for a slower body, and for a collider that is no part of another character.
pub(super) fn is_turned_by(scope: &Scope<'_>, shot: &Collider, other: &Collider) -> Option<bool> {
    let (handle, body) = scope.queries.parent(other)?;
    let [whole, core] =
        scope.queries.character_colliders(body)?.map(|it| scope.queries.collider(it));
    let (whole, core, (_, flying)) = (whole?, core?, scope.queries.parent(shot)?);
    let is_part = std::ptr::eq(other, whole) || std::ptr::eq(other, core);
    let counts = is_part
        && scope.own.is_none_or(|own| own.body != handle)
        && whole.collision_groups().test(shot.collision_groups())
        && is_shot(flying.linvel().distance(body.linvel()), whole.shape().as_capsule()?.radius);
    let is_swept = flying.is_ccd_enabled() && core.solver_groups() != InteractionGroups::none();
    counts.then(|| is_swept || badge::signs(whole).parries)
}

/// Whether a shot is headed for another character that parries. That one may have put it back, and its `way` would
/// then seem to begin where it has never been.
pub(super) fn may_be_put_back(scope: &Scope<'_>, shot: &Neighbour, way: Vector) -> bool {
    let collider = scope.queries.known_collider(shot.collider);
    let parries =
        |it: &Collider| badge::signs(it).parries && is_turned_by(scope, collider, it).is_some();
    let ahead = Ray::new(scope.queries.known_body(shot.body).center_of_mass(), way);
    scope.queries.clear_share(&ahead, parries) < 1.0
}

impl Props<'_> {
    /// The shots that have hit the capsule, or are about to, and came through another character first.
    pub fn handovers(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        company: &Company,
        passers: &[Passer],
        passage: &Passage,
    ) -> Handovers {
        let (deep, feet) = (DEEP * self.rules.radius, state.feet + passage.shift());
        let handover = |neighbour: &Neighbour| {
            let is_it = |it: &&Passer| it.handle() == Some(neighbour.body);
            let passer = passers.iter().find(is_it).filter(|it| it.start.length() > deep)?;
            let hits = passage.impacts.iter().filter(|it| it.body == Some(neighbour.body));
            let past =
                hits.map(|it| share_of(it.depth / it.normal.dot(it.start))).reduce(Real::max);
            let is_near = || {
                self.rules.region([feet; 2], deep).meets(&neighbour.bounds)
                    && Passer { start: Vector::ZERO, ..*passer }
                        .was_within(self.rules, *scope, feet, deep)
            };
            let past = past.or_else(|| is_near().then_some(0.0))?;
            self.handover(state, scope, neighbour, passer.start, past)
        };
        company.in_layer(Layer::Loose).filter_map(handover).collect()
    }

    /// `past` is the share of its `way` that it has gone since it met this capsule.
    fn handover(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        neighbour @ &Neighbour { body: handle, collider, .. }: &Neighbour,
        way: Vector,
        past: Real,
    ) -> Option<Handover> {
        let (body, shot) =
            (scope.queries.known_body(handle), scope.queries.known_collider(collider));
        // If it comes again, the other lets it through.
        let is_back = state.struck_by.is_some_and(|it| scope.body_of(it.collider) == Some(handle));
        if is_back || is_jointed(scope, shot) || may_be_put_back(scope, neighbour, way) {
            return None;
        }
        let stops_it = |it: &Collider| {
            Badge::of(it).is_some()
                && it.mass() >= body.mass()
                && is_turned_by(scope, shot, it) == Some(false)
        };
        let origin = Scope { held_back: &[HeldBack::shifted(handle, -way)], ..*scope };
        let meeting = |it: &Collider| survey::meeting(self.rules, origin, it, (handle, way));
        let theirs = scope.queries.clear_way(shot, -way, stops_it, meeting);
        // Side by side, two would hand it to each other.
        let margin = DEEP * self.rules.radius / way.length();
        let shift = way * (theirs + 0.5 * margin - 1.0);
        let is_between = |it: &Collider| {
            let is_character = |(_, it)| scope.queries.character_colliders(it).is_some();
            is_met_by_solver(shot, it) && !scope.queries.parent(it).is_some_and(is_character)
        };
        let is_clear = || {
            scope.queries.clear_share(&Ray::new(body.center_of_mass(), shift), is_between) == 1.0
        };
        (theirs + margin < 1.0 - past && is_clear()).then_some(Handover {
            body: handle,
            collider,
            shift,
        })
    }

    pub fn hand_over(&mut self, state: &mut CharacterState, handovers: &[Handover]) {
        for &Handover { body, collider, shift } in handovers {
            self.nudge(body).setback.shift += shift;
            state.struck_by = Some(Striker { collider, velocity: Vector::ZERO });
        }
    }

    /// Takes a shot that only touches it for its striker: so that others see it [parry](CharacterState::parries), or
    /// because it could not stop that, which will be deep in the capsule or through it after the next step.
    pub fn note_shots(&self, state: &mut CharacterState, links: &[Link<'_>]) {
        let is_sent_off = |link: &&Link<'_>| {
            let speed = || link.velocities_after(state.ride.velocity, links)[0].length();
            // One that is on its way out from inside has not been turned.
            let is_passing = link.impulse == 0.0 && link.gap < link.arm.dot(link.inward);
            link.meets
                && !is_passing
                && link.body.mass() <= self.config.mass
                && is_shot(speed(), self.rules.radius)
        };
        let comes_on = |link: &&Link<'_>| {
            let way = || -link.speed_after(state.ride.velocity, links) * self.dt;
            link.meets
                && (self.is_heavy(link) || state.load > 0.0)
                && way() > DEEP * self.rules.radius
        };
        if let Some(link) = links.iter().find(comes_on).or_else(|| links.iter().find(is_sent_off)) {
            state.struck_by = Some(Striker { collider: link.collider, velocity: Vector::ZERO });
        }
    }
}

/// Whether rapier's solver keeps two colliders apart.
pub(super) fn is_met_by_solver(loose: &Collider, other: &Collider) -> bool {
    other.collision_groups().test(loose.collision_groups())
        && other.solver_groups().test(loose.solver_groups())
        && !other.is_sensor()
        && other.parent() != loose.parent()
}
