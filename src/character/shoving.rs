//! Characters that shove each other.
//!
//! No one moves anyone else, and no one overlaps. Each shows its [`Drive`]: how it is trying to go, and
//! the mass behind that. One that a drive is about to reach gives way by its own move, at the speed
//! that the two would share. It then shows that speed, with both masses, and so passes the push on.
//!
//! Equal pushes would lock into an arch at a door. So among walkers of like heft, each leaves a little
//! room to those ahead of it. The foremost can then always move.

use super::CharacterConfig;
use super::company::Others;
use super::limits::{
    BACKING, CLEAR_LEAD, ELBOW_ROOM, HALVINGS, LEAST_SHARE, NOISE, RIGHT_OF_WAY, WARNING,
};
use super::state::CharacterState;
use crate::badge::{self, Badge, Drive};
use crate::mover::{Movement, Rules, survey};
use crate::nearby::{Contact, Scope};
use crate::planes::{self, Plane};
use crate::tolerances::MANY_CONTACTS;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A character that shoves, as this tick's shoving sees it.
#[derive(Clone, Copy)]
struct Shover {
    velocity: Vector,
    heft: Real,
    gives_way: bool,
}

impl Shover {
    fn of(scope: &Scope<'_>, collider: ColliderHandle) -> Option<Self> {
        let collider = scope.queries.collider(collider)?;
        let (drive, gives_way) = (Drive::of(collider)?, Badge::of(collider)?.gives_way);
        let velocity = drive.in_world(collider.position().rotation);
        let is_sound = velocity.is_finite() && (0.0..=Real::MAX).contains(&drive.heft);
        is_sound.then_some(Self { velocity, heft: drive.heft, gives_way })
    }

    /// How far this is ahead of `other`, from −1 to 1. `normal` points from this to the other.
    fn lead(&self, other: &Self, normal: Vector) -> Real {
        let ways = self.velocity.normalize_or_zero() + other.velocity.normalize_or_zero();
        let walk = !self.gives_way
            && !other.gives_way
            && self.velocity != Vector::ZERO
            && other.velocity != Vector::ZERO;
        if walk { (-ways.dot(normal) / CLEAR_LEAD).clamp(-1.0, 1.0) } else { 0.0 }
    }

    /// How far it gets its way against `other`, up to 1. One that walks keeps its course with its own
    /// heft, the more the faster it goes, and has the right of way if it is ahead.
    fn edge(&self, other: &Self, normal: Vector) -> Real {
        let resolve = (other.velocity.length() / self.velocity.length()).min(1.0);
        let against = resolve * other.heft;
        let behind = self.lead(other, normal).min(0.0);
        (self.heft - against) / (self.heft + against).max(Real::MIN_POSITIVE)
            + resolve * RIGHT_OF_WAY * behind
    }

    /// The speed along `normal` at which it takes along another, which has this `mass`.
    fn shared_speed(&self, other: &Self, mass: Real, normal: Vector) -> Option<Real> {
        let (speed, away) = (self.velocity.dot(normal), other.velocity.dot(normal).max(0.0));
        let share = (self.heft / (self.heft + mass) - LEAST_SHARE) / (1.0 - LEAST_SHARE);
        let share = share.min(self.edge(other, normal));
        (speed > away && share > 0.0).then_some(away + share * (speed - away))
    }
}

/// Another that shoves, within reach.
struct Rival {
    shover: Shover,
    /// Level, and from it to the character.
    normal: Vector,
    /// The speed that would close the gap in this tick.
    slack: Real,
}

/// The gap at which one of two characters is stopped by the other: the wider of their skins.
fn skin_to(rules: &Rules, scope: &Scope<'_>, other: ColliderHandle) -> Real {
    badge::skin_of(other, scope.queries).map_or(rules.skin, |it| it.max(rules.skin))
}

/// Planes of level velocities.
type Limits = SmallVec<[Plane; 2 * MANY_CONTACTS]>;

/// The velocity nearest to `target` within `limits`, which also meets each of the `demands` as far as
/// those before it leave room.
fn grant(
    target: Vector,
    mut limits: Limits,
    demands: impl Iterator<Item = Plane>,
    slop: Real,
) -> Vector {
    let mut velocity = planes::nearest(target, &limits, slop).unwrap_or_default();
    for demand in demands {
        let (mut met, mut offset, mut step) = (None, demand.offset, demand.offset);
        for _ in 0..if demand.offset > 0.0 { HALVINGS } else { 1 } {
            limits.push(Plane { offset, ..demand });
            let found = planes::nearest(target, &limits, slop);
            met = found.and(limits.pop()).or(met);
            velocity = found.unwrap_or(velocity);
            if found.is_some() && offset == demand.offset {
                break;
            }
            step *= 0.5;
            offset += if found.is_some() { step } else { -step };
        }
        limits.extend(met);
    }
    velocity
}

/// What a character brings to the shoving.
pub(super) struct Jostle<'a> {
    pub config: &'a CharacterConfig,
    pub rules: &'a Rules,
    /// The most mass that it can push along.
    pub strength: Real,
    /// Its own level velocity, as it wishes it.
    pub wish: Vector,
    pub others: &'a Others,
}

impl CharacterState {
    /// Sets its drive, and returns the velocity to add to its walk. `feet` is where its frame took it.
    #[cold]
    pub(super) fn jostle(&mut self, jostle: &Jostle<'_>, scope: Scope<'_>, feet: Vector) -> Vector {
        let Jostle { config, rules, wish, .. } = *jostle;
        let mut own =
            Shover { velocity: wish, heft: config.mass.min(jostle.strength), gives_way: false };
        let mut gain = Vector::ZERO;
        if let Some(fastest) = jostle.others.fastest.filter(|it| *it > 0.0) {
            let (dt, noise, room) = (scope.dt, NOISE * rules.radius, ELBOW_ROOM * rules.radius);
            let reach = (WARNING * fastest * dt).max(room + wish.length() * dt).min(rules.height);
            let near = jostle.others.colliders.iter().filter_map(|it| scope.source(*it));
            let skin =
                near.map(|it| skin_to(rules, &scope, it.0.collider)).fold(rules.skin, Real::max);
            let near = survey::neighbours(rules, scope, feet, skin + reach);
            let (walls, rivals) = self.walls_and_rivals(&near, rules, &scope, feet);

            let shove = |&Rival { shover, normal, slack }: &Rival| {
                let shared = shover.shared_speed(&own, config.mass, normal)?;
                let offset = shared.min(WARNING * shared - slack);
                let heft = shover.heft * shover.velocity.normalize_or_zero().dot(normal).powi(2);
                (offset > noise.max(wish.dot(normal)))
                    .then_some((Plane { normal, offset }, Shover { heft, ..shover }))
            };
            let mut shoves: SmallVec<[_; MANY_CONTACTS]> =
                rivals.iter().filter_map(shove).collect();
            let momentum = |(plane, shover): &(Plane, Shover)| shover.heft * plane.offset;
            shoves.sort_unstable_by(|a, b| momentum(b).total_cmp(&momentum(a)));
            let courtesy = |&Rival { shover, normal, slack }: &Rival| {
                let lead = shover.lead(&own, normal);
                let offset = (lead * room / dt - slack).min(BACKING * wish.length());
                (lead > 0.0 && own.edge(&shover, -normal) <= 0.0)
                    .then_some(Plane { normal, offset })
            };
            let mut demands =
                shoves.iter().map(|it| it.0).chain(rivals.iter().filter_map(courtesy)).peekable();

            // A wedge squeezes it out no faster than its pusher goes.
            let pace = shoves.first().map_or(0.0, |(_, shover)| shover.velocity.length());
            if demands.peek().is_some() {
                let bodies = rivals.iter().map(|it| Plane { normal: it.normal, offset: -it.slack });
                let velocity =
                    grant(wish, walls.iter().copied().chain(bodies).collect(), demands, noise);
                gain = velocity.clamp_length_max(pace.max(wish.length())) - wish;
                // Its walk may lag behind its wish, and is not hurried.
                let walk = self.walk.reject_from_normalized(self.up);
                let (way, most) = gain.normalize_and_length();
                gain = way * (most + (wish - walk).dot(way)).max(0.0);
            }
            if let Some((_, strongest)) = shoves.first() {
                let retreat = grant(Vector::ZERO, walls, shoves.iter().map(|it| it.0), noise);
                let heft = (own.heft + strongest.heft).min(Real::MAX);
                own = Shover { velocity: retreat.clamp_length_max(pace), heft, gives_way: true };
            }
        }
        let local = self.pose().rotation.inverse() * own.velocity;
        // To show it anew wakes its body, and a trace of rounding differs in each tick.
        let is_trace = local.x.abs().max(local.z.abs()) < NOISE * rules.radius;
        let velocity = if is_trace { [0.0; 2] } else { [local.x, local.z] };
        self.presence.drive = Drive { velocity, heft: own.heft };
        self.presence.badge.gives_way = own.gives_way;
        gain
    }

    /// The limits that keep it out of what cannot be shoved, and those that can.
    fn walls_and_rivals(
        &self,
        near: &[Contact],
        rules: &Rules,
        scope: &Scope<'_>,
        feet: Vector,
    ) -> (Limits, SmallVec<[Rival; MANY_CONTACTS]>) {
        let (mut walls, mut rivals) = (Limits::new(), SmallVec::new());
        for contact in near {
            let skin = match contact.is_character() {
                true => skin_to(rules, scope, contact.source.collider),
                false => rules.skin,
            };
            let level = rules.in_plane(contact.normal.reject_from_normalized(self.up));
            let slack = (contact.gap - skin).max(0.0) / scope.dt;
            let Some(Plane { normal, offset: slack }) = Plane::scaled(level, slack) else {
                continue;
            };
            let is_wall = contact.normal.dot(self.up).abs() < rules.walkable
                && (contact.point - feet).dot(self.up) > rules.step.min(0.5 * rules.radius);
            match Shover::of(scope, contact.source.collider) {
                Some(shover) => rivals.push(Rival { shover, normal, slack }),
                None if is_wall => walls.push(Plane { normal, offset: -slack }),
                None => {}
            }
        }
        (walls, rivals)
    }
}

/// Follows a move that had `gain` added to it, on top of `own`. What it made of that is a push. And one
/// that is drawing away takes no more of its speed than that one has.
#[cold]
pub(super) fn report(movement: &mut Movement, scope: &Scope<'_>, own: Vector, gain: Vector) {
    let (way, most) = gain.normalize_and_length();
    let made = movement.translation - movement.carried - movement.pushed_out;
    movement.pushed_out += way * (made - own).dot(way).clamp(0.0, most);
    for touch in &mut movement.touches {
        if let Some(other) = Shover::of(scope, touch.collider) {
            touch.speed += other.velocity.dot(touch.normal).min(0.0);
        }
    }
}
