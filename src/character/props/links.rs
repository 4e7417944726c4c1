//! The contacts between the character and the loose bodies around it.

use super::joints::Thrust;
use super::solver::Core;
use super::{Props, is_debris, is_light, loose_body};
use crate::character::limits::{CENTRAL, SIDE};
use crate::character::state::CharacterState;
use crate::contact::Proximity;
use crate::mover::impacts::Passage;
use crate::mover::{Movement, Touch, TouchKind, survey};
use crate::nearby::Scope;
use crate::rigid::inverse_mass_at;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A contact with a loose body.
#[derive(Clone, Copy)]
pub(in crate::character) struct Link<'a> {
    pub collider: ColliderHandle,
    pub(super) handle: RigidBodyHandle,
    pub(super) body: &'a RigidBody,
    /// From the body's centre of mass to the contact.
    pub(super) arm: Vector,
    /// The way in which the character pushes the body.
    pub(super) inward: Vector,
    pub(super) gap: Real,
    is_ball: bool,
    /// The body's motor is stronger than the character.
    pub(super) overpowers: bool,
    /// The two touch, or the solver will have them touch. Otherwise the body is only near.
    pub meets: bool,
    /// They did not touch in the last tick.
    pub(super) is_new: bool,
    /// The solver would meet it at this place and in this direction too.
    pub(super) on_core: bool,
    /// The character has no room to give way to it.
    pub(super) braced: bool,
    /// It bears the character like a wall, which takes its velocity.
    pub holds_up: bool,
    /// The part of a unit impulse that the body's joints bear, where they are [heeded](Self::heed_joints).
    borne: Thrust,
    pub(super) inverse_mass: Real,
    /// The part of its walk toward the body that has momentum.
    pub(super) walked: Real,
    pub(super) impulse: Real,
}

pub(in crate::character) type Links<'a> = SmallVec<[Link<'a>; 8]>;

impl Link<'_> {
    /// Whether it is on a ball, and acts through the centre of mass: the one bounce that is foreseeable.
    pub(super) fn is_central(&self) -> bool {
        self.is_ball && self.arm.cross(self.inward).length() <= CENTRAL * self.arm.length()
    }

    /// Takes the body's joints into account, and not only its mass.
    pub(super) fn heed_joints(&mut self, scope: &Scope<'_>) {
        let push = Thrust::at(self.inward, self.arm);
        if let Some(borne) = push.borne_by_joints(scope, self.handle) {
            (self.borne, self.inverse_mass) =
                (borne, push.less(borne).speed_along(&push, self.body));
        }
    }

    /// What the body gets of its impulse.
    pub(super) fn thrust(&self) -> Thrust {
        Thrust::at(self.inward * self.impulse, self.arm).less(self.borne.times(self.impulse))
    }

    /// How fast the body's point goes inward, before any impulse and in a frame of this velocity.
    pub(super) fn speed(&self, frame: Vector) -> Real {
        (self.body.linvel() - frame + self.body.angvel().cross(self.arm)).dot(self.inward)
    }

    /// The same, after the impulses of all `links`.
    pub(super) fn speed_after(&self, frame: Vector, links: &[Self]) -> Real {
        let [velocity, spin] = self.velocities_after(frame, links);
        (velocity + spin.cross(self.arm)).dot(self.inward)
    }

    /// The velocity and the spin that the body then has.
    pub(super) fn velocities_after(&self, frame: Vector, links: &[Self]) -> [Vector; 2] {
        let (mut velocity, mut spin) = (self.body.linvel() - frame, self.body.angvel());
        for other in links.iter().filter(|other| other.handle == self.handle) {
            let [faster, turning] = other.thrust().effect(self.body);
            (velocity, spin) = (velocity + faster, spin + turning);
        }
        [velocity, spin]
    }
}

/// Where the capsule and a collider are nearest, or where they met on their way.
#[derive(Clone, Copy)]
struct Meeting {
    collider: ColliderHandle,
    point: Vector,
    normal: Vector,
    kind: TouchKind,
    on_face: bool,
    /// None if they have parted again.
    gap: Option<Real>,
}

impl Props<'_> {
    /// The bodies around the capsule at the end of its move, and those that it met on the way.
    pub fn links<'a>(
        &self,
        state: &CharacterState,
        scope: Scope<'a>,
        core: &Core,
        passage: &Passage,
        movement: &Movement,
    ) -> Links<'a> {
        let (rules, feet) = (self.rules, state.feet + movement.translation);
        let touching = rules.skin + rules.touch_reach(feet);
        let near = survey::loose_neighbours(rules, scope, feet, rules.skin + core.reach);
        let near = near.iter().map(|&(it, kind)| {
            let Proximity { point, normal, gap, on_face } = it.near;
            Meeting { collider: it.source.collider, point, normal, kind, on_face, gap: Some(gap) }
        });
        let mut meetings: SmallVec<[Meeting; 16]> = near.collect();
        let struck = passage.impacts.iter().map(|it| {
            (it.source.collider, passage.setback_of(it.body).point(it.point), it.normal, it.kind)
        });
        let bumped = movement.touches().iter().filter(|touch| touch.blocked);
        for (collider, point, normal, kind) in
            struck.chain(bumped.map(|it| (it.collider, it.point, it.normal, it.kind)))
        {
            let is_known =
                |it: &Meeting| it.collider == collider && it.gap.is_none_or(|gap| gap <= touching);
            if !meetings.iter().any(is_known) {
                meetings.push(Meeting { collider, point, normal, kind, on_face: false, gap: None });
            }
        }

        let ground = movement.support.ground().filter(|_| !state.is_rising());
        let underfoot = ground.and_then(|ground| loose_body(&scope, ground.collider));
        // Debris is kicked, but not by a foot on the edge of its tread: it would run out from under that.
        let is_flat = |normal: Vector| normal.dot(state.up) >= rules.walkable;
        let is_steep = ground.is_some_and(|it| !is_flat(it.normal));
        let mounts = is_steep && ground.is_some_and(|it| is_flat(it.surface_normal));
        // What has struck it must be stopped all the same, unless it will go with that.
        let underfoot = underfoot.filter(|&(handle, body)| {
            let has_struck = passage.setback_of(Some(handle)).shift.length() > self.most_lean();
            match is_debris(&scope, body, self.config) {
                true => mounts && !has_struck,
                false => !(has_struck && is_steep && is_light(body, self.config)),
            }
        });
        // A walk that has only come up to low debris may step onto it next, and must not set it going before that.
        let may_mount = |link: &Link<'_>, point: Vector| {
            let has_hit = |it: &Touch| it.collider == link.collider && it.blocked;
            ground.is_some()
                && (point - feet).dot(state.up) <= rules.step
                && !movement.touches().iter().any(has_hit)
                && passage.impacts.iter().all(|it| it.body != Some(link.handle))
                && scope.own.is_none_or(|own| !own.tumbling.contains(&link.handle))
                && is_debris(&scope, link.body, self.config)
        };
        let link = |meeting: Meeting| {
            let mut link =
                self.link(state, &scope, passage, meeting, feet, ground.map(|it| it.collider))?;
            let on_axis = meeting.point + meeting.normal * (rules.radius + link.gap);
            let height = (on_axis - feet).dot(state.up);
            let centre = passage.setback_of(Some(link.handle)).point(link.body.center_of_mass());
            let middle = (centre + link.arm - feet).dot(state.up);
            let is_beside = meeting.normal.dot(state.up).abs() < SIDE && middle >= core.lowest;
            link.on_core &= height >= core.lowest || is_beside;
            link.meets = link.gap <= touching
                && underfoot.is_none_or(|it| it.0 != link.handle)
                && !(link.is_new && may_mount(&link, meeting.point));
            let has_met =
                meetings.iter().any(|it| it.collider == link.collider && it.gap.is_none());
            link.meets |= !has_met && self.solver_meets(state, core, &link);
            Some(link)
        };
        meetings.iter().copied().filter_map(link).collect()
    }

    /// The way and the place in which a meeting pushes, if it does.
    fn link<'a>(
        &self,
        state: &CharacterState,
        scope: &Scope<'a>,
        passage: &Passage,
        meeting: Meeting,
        feet: Vector,
        ground: Option<ColliderHandle>,
    ) -> Option<Link<'a>> {
        let (Meeting { collider, mut point, normal, .. }, rules, up) =
            (meeting, self.rules, state.up);
        let (handle, body) = loose_body(scope, collider)?;
        let braced = passage.impacts.iter().any(|it| it.source.collider == collider && it.braced);
        // What it stands or lands on takes its weight instead. A floor that has struck it from below must be stopped.
        let (stands, is_ground) = (ground.is_some(), ground == Some(collider));
        let is_floor = meeting.kind == TouchKind::Floor && !state.free && stands;
        let least = if is_ground { self.most_lean() } else { 0.0 };
        let setback = passage.setback_of(Some(handle));
        if is_floor && setback.shift.length() <= least {
            return None;
        }
        let (upward, centre) = (normal.dot(up), setback.point(body.center_of_mass()));
        let is_falling_on = self.config.gravity > 0.0 && state.touching.contains(&collider);
        // A level push neither drives a low body into the floor nor lifts the character.
        let is_level = upward > SIDE && !state.free && !is_floor && (stands || is_falling_on);
        let inward =
            if is_level { -normal.reject_from_normalized(up).try_normalize()? } else { -normal };
        if upward.abs() < SIDE && (meeting.on_face || stands) {
            // The capsule's side touches along a line. Its point nearest to the centre of mass topples
            // the least, and does not hop about as the body rocks. A point just past the side's end is nearer still.
            let [now, best] = [point, centre].map(|it| (it - feet).dot(up));
            let [low, high] = [rules.radius.min(now), (rules.height - rules.radius).max(now)];
            point += up * (best.max(low).min(high) - now);
        } else if is_level && is_debris(scope, body, self.config) {
            // It is kicked along, and not spun.
            point += up * (centre - point).dot(up);
        }
        let arm = point - centre;
        Some(Link {
            collider,
            handle,
            body,
            arm,
            inward,
            gap: meeting.gap.unwrap_or(rules.skin),
            is_ball: scope.queries.known_collider(collider).shape().as_ball().is_some(),
            overpowers: self.is_overpowered(scope, handle, point),
            meets: false,
            is_new: !state.touching.contains(&collider),
            on_core: !is_level && !is_floor && meeting.gap.is_some(),
            braced,
            holds_up: is_level && !stands,
            borne: Thrust::NONE,
            inverse_mass: inverse_mass_at(body, body.center_of_mass() + arm, inward),
            walked: 0.0,
            impulse: 0.0,
        })
    }
}
