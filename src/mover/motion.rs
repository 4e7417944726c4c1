//! A move in progress, and the small actions that its stages are made of.

use super::ground::Ground;
use super::report::Touches;
use super::{Carry, Request, Rules, Touch, TouchKind, scratch};
use crate::contact::Capsule;
use crate::math::{approach, level};
use crate::nearby::{
    Contact, Frame, Hit, Layer, Mobility, Nearby, Region, Scope, Sweep, drop_seams,
};
use crate::planes::{self, Plane, Planes};
use rapier3d::math::{Real, Vector};

/// The most rounds of sweeping and solving in one slide.
pub(super) const ROUNDS: usize = 6;

/// How far a slide may end from where it began.
#[derive(Clone, Copy)]
pub(super) struct Leash {
    pub start: Vector,
    pub length: Real,
}

/// All positions are of the capsule's base, in the frame of `nearby`.
pub(super) struct Motion<'a> {
    pub rules: &'a Rules,
    pub nearby: Nearby<'a>,
    pub capsule: Capsule,
    pub start: Vector,
    /// What the capsule touches where it is now, nearest first and without seams.
    pub contacts: &'a mut Vec<Contact>,
    /// See [`Rules::touch`].
    pub touch: Real,
    /// [`Rules::lock`], in the frame.
    lock: Option<Vector>,
    /// Nothing is walked on, climbed or snapped to.
    pub free: bool,
    /// How deep an overlap with another character is left alone.
    pub slack: Real,
    /// There is no room for the whole skin, so planes only keep the capsule from going deeper.
    pub squeezed: bool,
    /// The pieces of the move that come after the present one.
    pub ahead: Vector,
    pub slid: bool,
    pub stepped: Real,
    pub touches: &'a mut Touches,
}

impl Motion<'_> {
    /// Gathers what `request` is likely to reach, and hands the motion to `work`.
    #[inline]
    pub fn run<T>(
        rules: &Rules,
        scope: Scope<'_>,
        request: &Request,
        touches: &mut Touches,
        work: impl FnOnce(&mut Motion<'_>) -> T,
    ) -> T {
        scratch::with(|scratch| {
            let frame = Frame::new(request.origin, rules.up);
            let mut capsule = rules.capsule();
            capsule.base.y += request.feet_height;
            let touch = rules.touch(request.origin);
            let region = likely_region(rules, &capsule, frame.to_frame(request.translation), touch);
            let mut sight = rules.sight(Layer::Solid);
            if request.carry == Carry::Inferred {
                // A lift may have dropped away during the step.
                sight.below = 0.5 * rules.height;
            }
            let mut motion = Motion {
                rules,
                nearby: Nearby::new(scope, sight, frame, &mut scratch.parts, capsule, region),
                lock: rules.lock.map(|normal| level(frame.to_frame(normal))),
                free: request.free,
                slack: 0.0,
                capsule,
                start: capsule.base,
                contacts: &mut scratch.contacts,
                touch,
                squeezed: false,
                ahead: Vector::ZERO,
                slid: false,
                stepped: 0.0,
                touches,
            };
            motion.refresh();
            work(&mut motion)
        })
    }

    /// Moves the frame's origin to the capsule.
    pub fn recentre(&mut self) {
        let old = self.nearby.frame;
        let frame = Frame::new(old.point_to_world(self.capsule.base), self.rules.up);
        let shift = old.to_frame(frame.origin - old.origin);
        self.capsule.base -= shift;
        self.start -= shift;
        self.touch = self.rules.touch(frame.origin);
        self.nearby.recentre(
            frame,
            self.capsule,
            likely_region(self.rules, &self.capsule, self.ahead, self.touch),
        );
        self.refresh();
    }

    fn find_contacts(&mut self, past_skin: Real) {
        let margin = self.rules.skin + past_skin;
        self.contacts.clear();
        self.nearby.each_contact(&self.capsule, margin, |contact| self.contacts.push(contact));
    }

    pub fn refresh(&mut self) {
        self.refresh_within(self.touch);
    }

    /// The ground at the start of a move, which may be as far off as [`Rules::cling`].
    #[inline]
    pub fn first_ground(&mut self, heading: Vector) -> Option<Ground> {
        let cling = self.rules.cling();
        let ground = self.ground(heading);
        if ground.is_some() || cling <= self.touch {
            return ground;
        }
        let (touched, margin) = (self.contacts.len(), self.rules.skin + self.touch);
        self.refresh_within(cling);
        let ground = if self.contacts.len() > touched { self.ground(heading) } else { None };
        self.contacts.retain(|contact| contact.gap <= margin);
        ground
    }

    fn refresh_within(&mut self, past_skin: Real) {
        self.find_contacts(past_skin);
        let tolerance = self.rules.seam();
        drop_seams(self.contacts, tolerance, |nearer, contact| {
            // Two colliders that make one wall are both touched. And what has moved into the
            // capsule must not hide the floor.
            let intruder = nearer.gap < 0.0 && nearer.source.mobility != Mobility::Still;
            nearer.source.collider == contact.source.collider
                || !(intruder || is_twin(nearer, contact))
        });
        self.ease();
    }

    /// rapier's solver lets a loose body rest inside the skin. Restoring the skin would then let
    /// the lightest of them shove the character along.
    #[inline]
    pub fn ease(&mut self) {
        let Rules { skin, walkable, .. } = *self.rules;
        for contact in self.contacts.iter_mut().filter(|contact| contact.source.gives_way()) {
            let slack = match contact.source.mobility {
                Mobility::Character => self.slack,
                _ if contact.normal.y >= walkable => 0.0,
                _ => skin,
            };
            let more = (slack - contact.eased).min(skin - contact.gap).max(0.0);
            contact.near.gap += more;
            contact.eased += more;
        }
    }

    /// Every collider touched here, even one that another hides.
    pub fn survey(&mut self) -> Vec<Touch> {
        self.find_contacts(self.touch);
        let (tolerance, touch) = (self.rules.seam(), self.touch);
        drop_seams(self.contacts, tolerance, |nearer, contact| {
            let apart = nearer.point.distance(contact.point) > touch;
            nearer.source.collider == contact.source.collider
                && !(apart && is_twin(nearer, contact))
        });
        self.contacts.iter().map(|contact| self.describe(contact, None)).collect()
    }

    pub fn place(&mut self, base: Vector) {
        self.capsule.base = base;
        self.refresh();
    }

    pub fn cast(
        &mut self,
        delta: Vector,
        clearance: Real,
        ignores: fn(&Contact) -> bool,
    ) -> Option<Hit> {
        self.nearby.sweep(&Sweep {
            capsule: self.capsule,
            delta,
            clearance,
            slop: self.rules.slop,
            touching: self.contacts,
            ignores,
        })
    }

    /// Moves toward `goal` until something is in the way, and returns the share of the way gone.
    #[inline]
    pub fn advance(&mut self, goal: Vector) -> Real {
        self.advance_within(goal, self.rules.sweep_clearance(), |_| false)
    }

    /// As [`advance`](Self::advance), up to `clearance` from all but the parts that it `ignores`.
    pub fn advance_within(
        &mut self,
        goal: Vector,
        clearance: Real,
        ignores: fn(&Contact) -> bool,
    ) -> Real {
        let delta = goal - self.capsule.base;
        let Some(hit) = self.cast(delta, clearance, ignores) else {
            self.place(goal);
            return 1.0;
        };
        self.place(self.capsule.base + delta * hit.fraction);
        // Whatever stopped the sweep must give a plane, even if it looks like a seam.
        if !self
            .contacts
            .iter()
            .any(|contact| contact.normal.distance_squared(hit.contact.normal) < 1e-8)
        {
            self.contacts.push(hit.contact);
        }
        hit.fraction.min(1.0 - Real::EPSILON)
    }

    /// Whether the capsule keeps its skin everywhere.
    pub fn is_clear(&self) -> bool {
        let least = self.rules.skin - 4.0 * self.rules.slop;
        self.squeezed || self.contacts.iter().all(|contact| contact.gap >= least)
    }

    pub fn is_crushed(&self) -> bool {
        self.contacts.iter().any(|contact| self.is_crushing(contact))
    }

    /// Characters part by themselves, and the solver soon ends a loose body's shallow overlap.
    #[inline]
    pub fn is_crushing(&self, contact: &Contact) -> bool {
        match contact.source.mobility {
            Mobility::Still | Mobility::Driven => contact.gap < -self.touch,
            Mobility::Dynamic => contact.gap - contact.eased < -0.5 * self.rules.radius,
            Mobility::Character => false,
        }
    }

    /// `direction` without what would leave the locked plane.
    #[inline]
    pub fn in_plane(&self, direction: Vector) -> Vector {
        self.lock.map_or(direction, |normal| direction.reject_from_normalized(normal))
    }

    /// The plane that keeps `gap` from a contact of the capsule's present position. Under a lock,
    /// the contact pushes only within the locked plane, if at all.
    #[inline]
    pub fn plane_at(&self, contact: &Contact, gap: Real) -> Plane {
        let normal = self.in_plane(contact.normal);
        let plane = Plane { normal, offset: normal.dot(self.capsule.base) + gap - contact.gap };
        if self.lock.is_none() {
            return plane;
        }
        Plane::scaled(plane.normal, plane.offset)
            .unwrap_or(Plane { normal: Vector::ZERO, offset: -self.rules.height })
    }

    #[inline]
    pub fn plane(&self, contact: &Contact) -> Plane {
        let skin = self.rules.skin;
        self.plane_at(contact, if self.squeezed { skin.min(contact.gap) } else { skin })
    }

    /// The point nearest to `target` that `planes` allow. If they allow none, or only one beyond the
    /// leash along a thin wedge, they are taken to forbid only going deeper than `from` is.
    #[inline]
    pub fn solve(&self, from: Vector, target: Vector, planes: &Planes, leash: Leash) -> Vector {
        let slop = self.rules.slop;
        let reach = leash.length + self.rules.sweep_clearance();
        let within =
            |goal: &Vector| *goal == target || goal.distance_squared(leash.start) <= reach * reach;
        planes::nearest(target, planes, slop).filter(within).unwrap_or_else(|| {
            let goal = planes::nearest(target, &planes.admitting(from), slop).unwrap_or(from);
            if within(&goal) {
                goal
            } else {
                approach(from, goal, (reach - from.distance(leash.start)).max(0.0))
            }
        })
    }

    /// Whether going to `goal` is a correction too small to make. A request, however small, is
    /// carried out.
    #[inline]
    pub fn is_negligible(&self, goal: Vector, request: Real) -> bool {
        let slop = self.rules.slop;
        let least = if request > 0.0 { slop.min(0.5 * request) } else { slop };
        goal.distance_squared(self.capsule.base) <= least * least
    }

    #[inline]
    pub fn is_walkable(&self, contact: &Contact) -> bool {
        contact.normal.y >= self.rules.walkable && contact.source.walkable
    }

    /// `remaining` is what was left of the move, if the contact blocked it.
    fn describe(&self, contact: &Contact, remaining: Option<Vector>) -> Touch {
        let frame = self.nearby.frame;
        let kind = if self.is_walkable(contact) {
            TouchKind::Floor
        } else if contact.normal.y < -std::f64::consts::FRAC_1_SQRT_2 as Real {
            TouchKind::Ceiling
        } else {
            TouchKind::Wall
        };
        Touch {
            collider: contact.source.collider,
            point: frame.point_to_world(contact.point),
            normal: frame.to_world(contact.normal),
            gap: contact.gap - contact.eased,
            kind,
            blocked: remaining.is_some(),
            travelled: frame.to_world(self.capsule.base - self.start),
            remaining: frame.to_world(remaining.map_or(Vector::ZERO, |rest| rest + self.ahead)),
        }
    }

    /// Adds a contact to the report. A collider's floor counts once, and so does each of its walls.
    pub fn record(
        &mut self,
        contact: &Contact,
        remaining: Option<Vector>,
        kind: Option<TouchKind>,
    ) {
        let mut touch = self.describe(contact, remaining);
        touch.kind = kind.unwrap_or(touch.kind);
        let same = |old: &&mut Touch| {
            (old.collider, old.kind) == (touch.collider, touch.kind)
                && (touch.kind == TouchKind::Floor || old.normal.dot(touch.normal) > 0.99)
        };
        match self.touches.iter_mut().find(same) {
            Some(old) if old.blocked => {
                (old.normal, old.point, old.gap) = (touch.normal, touch.point, touch.gap)
            }
            Some(old) => *old = touch,
            None => self.touches.push(touch),
        }
    }

    /// Records the contacts that keep the capsule from `target` and hold it at `goal`.
    pub fn record_obstacles(
        &mut self,
        target: Vector,
        goal: Vector,
        remaining: Vector,
        is_obstacle: impl Fn(&Self, &Contact) -> bool,
    ) {
        let slop = self.rules.slop;
        for i in 0..self.contacts.len() {
            let contact = self.contacts[i];
            let plane = self.plane(&contact);
            let in_the_way = plane.depth(target) > slop || plane.depth(goal) > -2.0 * slop;
            if in_the_way && is_obstacle(self, &contact) {
                // An edge that is too high to step on is a wall, though it is met at a walkable angle.
                let kind = (self.is_walkable(&contact) && !self.free).then_some(TouchKind::Wall);
                self.record(&contact, Some(remaining), kind);
            }
        }
    }
}

/// Two faces that lie the same way.
fn is_twin(a: &Contact, b: &Contact) -> bool {
    b.on_face && a.normal.distance_squared(b.normal) < 1e-8
}

/// Enough for a move that follows gentle ground or slides along a wall. A step or a long drop
/// gathers again.
#[inline]
fn likely_region(rules: &Rules, capsule: &Capsule, translation: Vector, touch: Real) -> Region {
    let ahead = translation.clamp(Vector::splat(-rules.height), Vector::splat(rules.height));
    let sway = 0.6 * (ahead.x.abs().max(ahead.z.abs())).min(rules.stride());
    Region::around(capsule, ahead, rules.skin + rules.cling() + 2.0 * touch + sway)
}
