//! What a move ran into, and how that is reported.

use super::ground::Ground;
use super::motion::Motion;
use super::report::Touches;
use super::trial::Trial;
use super::{Footing, Rules, Support, Touch, TouchKind};
use crate::nearby::{Contact, Mobility, Source};
use crate::planes::Plane;
use crate::tolerances::{CEILING, SAME_WALL};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

impl Motion<'_> {
    /// Notes each contact that gives one of `walls`, and that a move clipped from `wanted` to
    /// `allowed` would have gone into or ends against.
    pub fn collide(
        &mut self,
        mut trial: Trial,
        walls: &[Plane],
        [wanted, allowed]: [Vector; 2],
        remaining: Vector,
    ) -> Trial {
        let (skin, resting) = (self.rules.skin, self.rules.resting());
        let is_in_the_way = |plane: Plane| {
            plane.depth(wanted).max(plane.depth(allowed) + resting) > 0.0
                && walls.iter().any(|wall| wall.is_parallel(&plane))
        };
        for i in 0..trial.stance.contacts.len() {
            let contact = self.touched(trial.stance)[i];
            if self.plane(&contact, skin).is_some_and(is_in_the_way) {
                let touch = self.describe(&contact, trial.stance.base, Some(remaining));
                trial.collisions = self.collisions.with(trial.collisions, touch);
            }
        }
        trial
    }

    /// Reports the collisions of a trial that is kept. `ahead` is the rest of the whole move.
    pub fn report_collisions(&mut self, touches: &mut Touches, trial: &Trial, ahead: Vector) {
        for touch in &self.collisions[trial.collisions] {
            // An edge that is too high to step on is a wall, though it is met at a walkable angle.
            let is_lip = touch.kind == TouchKind::Floor && !self.free;
            let kind = if is_lip { TouchKind::Wall } else { touch.kind };
            let remaining = touch.remaining + self.nearby.frame.to_world(ahead);
            add(touches, Touch { kind, remaining, ..*touch });
        }
        self.collisions.clear();
    }

    /// Reports the ground under `base` as a floor, and as in the way of a move by `remaining` if given.
    #[inline(always)]
    pub fn report_ground(
        &self,
        touches: &mut Touches,
        ground: &Ground,
        base: Vector,
        remaining: Option<Vector>,
    ) {
        let touch = self.describe(&ground.contact, base, remaining);
        add(touches, Touch { kind: TouchKind::Floor, ..touch });
    }

    /// Reports all that the move ends against, and returns what is under the capsule.
    pub fn report_end(&self, touches: &mut Touches, end: &Trial, wanted: Vector) -> Support {
        if let Some(ground) = &end.ground {
            let fall = (wanted.y < 0.0).then_some(Vector::Y * wanted.y);
            self.report_ground(touches, ground, end.stance.base, fall);
        }
        let touched = self.touched(end.stance);
        let side = |it: &Contact| (it.source.collider, kind_of(it, self.rules), it.normal);
        // Of walls that are reported as one, the nearest is what stops a velocity.
        let is_hidden = |it: &Contact| {
            let hides = |other: &Contact| other.gap < it.gap && are_one(side(other), side(it));
            kind_of(it, self.rules) != TouchKind::Floor && touched.iter().any(hides)
        };
        for contact in touched {
            if end.ground.is_none_or(|ground| ground.contact.point != contact.point)
                && !is_hidden(contact)
            {
                add(touches, self.describe(contact, end.stance.base, None));
            }
        }
        let steep = |slope: Contact| Support::Steep(self.footing(&slope, slope.normal));
        match &end.ground {
            Some(ground) => Support::Ground(self.footing(&ground.contact, ground.surface)),
            None => self.slope_under(end.stance).map_or(Support::Air, steep),
        }
    }

    /// Every collider touched at the start, even one that another hides.
    pub fn survey(&mut self) -> Vec<Touch> {
        let (capsule, reach, mut all) = (self.capsule, self.touch_reach, Vec::new());
        let may_hide = |nearer: &Contact, contact: &Contact| {
            let apart = nearer.point.distance(contact.point) > reach && contact.is_twin_of(nearer);
            nearer.source.collider == contact.source.collider && !apart
        };
        self.nearby.complete();
        self.nearby.contacts(&mut all, &capsule, self.rules.skin + reach, usize::MAX, may_hide);
        all.iter().map(|contact| self.describe(contact, capsule.base, None)).collect()
    }

    /// A contact of the capsule at `base`. `remaining` is what was left of the move, if it blocked that.
    #[inline(always)]
    pub fn describe(&self, contact: &Contact, base: Vector, remaining: Option<Vector>) -> Touch {
        let frame = &self.nearby.frame;
        let (point, normal) = (frame.point_to_world(contact.point), frame.to_world(contact.normal));
        Touch {
            collider: contact.source.collider,
            subshape: contact.source.subshape,
            point,
            normal,
            // With one sign of zero, a rest need not keep it.
            speed: self.nearby.scope.relative_velocity(&contact.source, point).dot(normal) + 0.0,
            gap: contact.gap,
            kind: kind_of(contact, self.rules),
            blocked: remaining.is_some(),
            travelled: frame.to_world(base - self.capsule.base),
            remaining: remaining.map_or(Vector::ZERO, |it| frame.to_world(it)),
        }
    }

    #[inline(always)]
    pub fn footing(&self, contact: &Contact, surface: Vector) -> Footing {
        let (frame, scope) = (&self.nearby.frame, self.nearby.scope);
        let Source { collider, subshape, .. } = contact.source;
        let point = frame.point_to_world(contact.point);
        let mut velocity = scope.response_to(collider, subshape).surface_velocity;
        if contact.source.mobility != Mobility::Fixed {
            velocity += scope.velocity_at(collider, point);
        }
        let (normal, surface_normal) = (frame.to_world(contact.normal), frame.to_world(surface));
        Footing { collider, subshape, point, normal, surface_normal, velocity }
    }
}

#[inline(always)]
pub(super) fn kind_of(contact: &Contact, rules: &Rules) -> TouchKind {
    TouchKind::of(contact.normal.y, contact.source.walkable, rules)
}

impl TouchKind {
    /// `upward` is the part of the normal along up.
    #[inline(always)]
    pub(crate) fn of(upward: Real, walkable: bool, rules: &Rules) -> Self {
        match upward {
            _ if upward >= rules.walkable && walkable => Self::Floor,
            _ if upward < -CEILING => Self::Ceiling,
            _ => Self::Wall,
        }
    }
}

/// A touch's collider, kind and normal.
type Side = (ColliderHandle, TouchKind, Vector);

/// A collider's floor counts once, and so does each of its walls.
#[inline(always)]
fn are_one((collider, kind, normal): Side, other: Side) -> bool {
    (collider, kind) == (other.0, other.1)
        && (kind == TouchKind::Floor || normal.dot(other.2) > SAME_WALL)
}

/// A touch keeps the moment when it first blocked the move, and the place where it was last met.
#[inline(always)]
pub(super) fn add(touches: &mut Touches, touch: Touch) {
    let side = |it: &Touch| (it.collider, it.kind, it.normal);
    let same = |old: &&mut Touch| are_one(side(old), side(&touch));
    match touches.iter_mut().find(same) {
        Some(old @ &mut Touch { blocked: blocked @ true, travelled, remaining, .. }) => {
            *old = Touch { blocked, travelled, remaining, ..touch };
        }
        Some(old) => *old = touch,
        None => touches.push(touch),
    }
}
