//! What firm surfaces do to the frame of a character that is off the ground.

use super::limits::{HELD, STRAINING, SUDDEN};
use super::riding::platform;
use super::state::CharacterState;
use crate::mover::impacts::Passage;
use crate::mover::{Footing, Movement, Rules, Support, Touch};
use crate::nearby::{Layer, Mobility, Scope};
use crate::planes::{self, Plane};
use crate::tolerances::{FIRM_PUSH, TRACE};
use rapier3d::dynamics::{RigidBody, RigidBodyType};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

fn is_firm(scope: &Scope<'_>, collider: ColliderHandle) -> bool {
    let source = scope.source(collider.into_raw_parts().0);
    source.is_some_and(|(it, _)| !it.gives_way() && it.layer == Layer::Solid)
}

impl CharacterState {
    /// In the air, a surface that closes on the character takes its frame along: so a still wall takes
    /// away a speed kept from a train, and a moving one gives its own. Another character does so by its
    /// share of their mass. Loose bodies exchange momentum with it instead.
    pub(super) fn clip_frame(
        &mut self,
        rules: &Rules,
        scope: &Scope<'_>,
        passage: &Passage,
        movement: &Movement,
    ) {
        // One that was not teleported pushes in the next tick too.
        let is_sudden = |collider, speed| {
            self.presence.badge.pushed == 0 && self.may_be_teleported(rules, scope, collider, speed)
        };
        // Their speeds are against the frame of the last step, which a hold or a conveyor may have changed since.
        let change = Some(self.ride.velocity - scope.drift.velocity)
            .filter(|it| it.length() > scope.drift.tolerance)
            .unwrap_or_default();
        let impacts = passage.impacts.iter().filter_map(|it| {
            let share = match it.source.mobility {
                Mobility::Character => it.share,
                _ => (!it.source.gives_way()).then_some(1.0)?,
            };
            let speed = it.start.dot(it.normal) / scope.dt - change.dot(it.normal);
            Some((it.source.collider, it.normal, share * speed))
        });
        let touches = movement.touches().iter();
        let touches = touches.map(|it| (it.collider, it.normal, it.speed - change.dot(it.normal)));
        let surfaces = impacts.chain(touches.filter(|it| it.2 > 0.0 && is_firm(scope, it.0)));
        let closes = |(collider, normal, speed): (_, Vector, Real)| {
            let is_faster = speed > self.velocity().dot(normal).max(0.0) + scope.drift.tolerance;
            (is_faster && !is_sudden(collider, speed)).then_some((normal, speed))
        };
        let surfaces = surfaces.filter_map(closes);
        // Neither a wedge nor a lock throws it faster than a surface goes.
        let fastest = surfaces.clone().map(|(_, speed)| speed).fold(0.0, Real::max);
        let planes =
            surfaces.filter_map(|(normal, speed)| Plane::scaled(rules.in_plane(normal), speed));
        let planes: SmallVec<[Plane; 8]> = planes.collect();
        // Surfaces that face each other meet far off, in a direction that rounding picks. But however slight the
        // angle, they can take the speed that it has.
        let is_sure = |gain: &Vector| {
            gain.length() <= FIRM_PUSH * fastest
                || (self.ride.velocity + gain).length() < self.ride.velocity.length()
        };
        let gain = planes::nearest(Vector::ZERO, &planes, scope.drift.tolerance)
            .filter(is_sure)
            .map(|gain| rules.in_plane(gain).clamp_length_max(fastest));
        if let Some(gain) = gain.filter(|gain| *gain != Vector::ZERO) {
            self.speed_up_frame(gain);
        } else if !self.is_grounded() {
            self.settle_frame(rules, scope, movement);
        }
        self.give_up_frame(rules, scope, movement);
    }

    /// Whether a collider that came at this `speed` against the frame is on a posed body, and went far.
    fn may_be_teleported(
        &self,
        rules: &Rules,
        scope: &Scope<'_>,
        collider: ColliderHandle,
        speed: Real,
    ) -> bool {
        let is_posed = |(.., body): (_, _, &RigidBody)| {
            body.body_type() == RigidBodyType::KinematicPositionBased
                && body.velocity_at_point(self.feet).length_squared()
                    > self.ride.velocity.length_squared()
        };
        speed * scope.dt > SUDDEN * rules.radius && platform(scope, collider).is_some_and(is_posed)
    }

    /// Where a wedge keeps it from going with its frame, or it slides down a face that is firm or still, that speed is its own from
    /// then on. So the wedge takes it, whatever its sides are made of.
    fn give_up_frame(&mut self, rules: &Rules, scope: &Scope<'_>, movement: &Movement) {
        let mut walls = movement.touches().iter().filter(|it| it.blocked);
        let velocity = rules.in_plane(match self.support {
            _ if self.ride.velocity == Vector::ZERO => return,
            Support::Steep(footing) => footing.velocity,
            _ => match walls.next().zip(walls.next()) {
                Some((wall, _)) => scope.velocity_at(wall.collider, wall.point),
                None => return,
            },
        });
        let lead = self.ride.velocity - velocity;
        let made = movement.translation - velocity * scope.dt;
        let is_slower = velocity.length_squared() < self.ride.velocity.length_squared();
        let is_jammed = made.length() <= rules.touch_reach(self.feet)
            && made.dot(lead) < HELD * lead.length_squared() * scope.dt;
        let bears = |it| {
            (is_firm(scope, it) || velocity == Vector::ZERO)
                && !self.may_be_teleported(rules, scope, it, lead.length())
        };
        let slides =
            self.rise < 0.0 && matches!(self.support, Support::Steep(it) if bears(it.collider));
        if (is_slower && is_jammed || slides) && lead.length() > scope.drift.tolerance {
            let rise = lead.dot(self.up);
            (self.rise, self.slide) = (self.rise + rise, self.slide + lead - self.up * rise);
            self.ride.velocity = velocity;
        }
    }

    /// A fall that only keeps up with a slope, or that is jammed between walls, is the frame's too. Otherwise the body
    /// would never rest.
    fn settle_frame(&mut self, rules: &Rules, scope: &Scope<'_>, movement: &Movement) {
        let walls =
            movement.touches().iter().filter(|it| it.blocked && is_firm(scope, it.collider));
        let upward = |it: &Touch| it.normal.dot(self.up);
        let (normal, velocity) =
            match (self.support, walls.max_by(|a, b| upward(a).total_cmp(&upward(b)))) {
                (Support::Steep(Footing { normal, velocity, .. }), _) => (normal, velocity),
                (_, Some(touch)) => (touch.normal, scope.velocity_at(touch.collider, touch.point)),
                (_, None) => return,
            };
        let own = movement.translation - movement.carried - movement.pushed_out;
        let lag = rules.in_plane(velocity - self.ride.velocity);
        let is_held = self.rise < 0.0 && own.length() <= rules.touch_reach(self.feet)
            || lag.distance(self.velocity_given()) < STRAINING * rules.radius;
        if !is_held && normal.dot(self.up) <= TRACE {
            return;
        }
        let way = if is_held { lag } else { -rules.in_plane(normal) }.normalize_or_zero();
        let speed = lag.dot(way).min(self.velocity_given().dot(way));
        if speed > scope.drift.tolerance {
            self.speed_up_frame(way * speed);
        } else if velocity == Vector::ZERO && self.ride.velocity.length() <= scope.drift.tolerance {
            // No wall stops so little, and in a wedge it would be a creep.
            self.ride.velocity = Vector::ZERO;
        }
    }

    /// Takes a hard `blow` that it has had against its frame's velocity out of that. Else each tick would carry it far
    /// into the body and move it back, and any error in that body's step could leave it on the wrong side.
    pub(super) fn brake_frame(&mut self, rules: &Rules, scope: &Scope<'_>, blow: Vector) {
        let (back, speed) = (-self.ride.velocity).normalize_and_length();
        let lost = speed.min(blow.dot(back)).min(self.velocity_given().dot(back));
        // Over a ship that goes on with it, a blow is what it would be on a ship at rest.
        if lost * scope.dt > SUDDEN * rules.radius && !scope.drift.is_steady() {
            self.speed_up_frame(back * lost);
        }
    }

    fn speed_up_frame(&mut self, gain: Vector) {
        self.ride.velocity += gain;
        let (way, gain) = gain.normalize_and_length();
        // What it had of that speed already is the frame's now.
        let had = way * self.velocity_given().dot(way).clamp(0.0, gain);
        self.rise -= had.dot(self.up);
        let level = had.reject_from_normalized(self.up);
        let (way, had) = level.normalize_and_length();
        let from_skid = way * self.skid.dot(way).clamp(0.0, had);
        (self.skid, self.slide) = (self.skid - from_skid, self.slide - (level - from_skid));
    }
}
