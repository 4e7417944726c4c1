//! What all stages of one move share, and the three things that they are made of: the contacts at a
//! place, the plane that a contact gives, and a sweep.

use super::trial::Stance;
use super::{Climbs, Request, Rules, Touch, scratch};
use crate::contact::Capsule;
use crate::math::level;
use crate::nearby::{Contact, Frame, Guard, Hit, Layer, Nearby, Region, Scope, Search, Sweep};
use crate::planes::{self, Plane, Planes, is_same_normal};
use crate::store::Store;
use crate::tolerances::{CROWDED, DEEP, LEFTOVER, LOOK_BACK, MANY_CONTACTS, SWAY, TRACE};
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// One move. Positions are in the frame of `nearby`, where up is +Y.
pub(super) struct Motion<'a> {
    pub rules: &'a Rules,
    pub nearby: Nearby<'a>,
    /// Where the move starts. Only a [turn](Self::turn) changes its length, before any trial.
    pub capsule: Capsule,
    /// See [`Rules::touch_reach`].
    pub touch_reach: Real,
    /// See [`Rules::rounding`].
    pub rounding: Real,
    /// [`Rules::lock`], in the frame.
    lock: Option<Vector>,
    /// The level part of the move asked for, until that proves to be no way down a ledge.
    pub heading: Vector,
    /// Nothing is walked on, climbed or snapped to.
    pub free: bool,
    pub climbs: Climbs,
    pub contacts: &'a mut Store<Contact>,
    pub collisions: &'a mut Store<Touch>,
}

impl Motion<'_> {
    /// Gathers what `request` is likely to reach, and hands the motion to `work`.
    #[inline(always)]
    pub fn run<T>(
        rules: &Rules,
        scope: &Scope<'_>,
        request: &Request,
        work: impl FnOnce(&mut Motion<'_>) -> T,
    ) -> T {
        scratch::with(|scratch| {
            let frame = Frame::new(request.origin, rules.up);
            let mut capsule = rules.capsule();
            capsule.base.y += request.feet_height;
            let touch_reach = rules.touch_reach(request.origin);
            let ahead = frame.to_frame(request.translation);
            let region = likely_region(rules, &capsule, ahead, touch_reach);
            let beyond = if request.follows_step { LOOK_BACK * rules.height } else { 0.0 };
            let search = Search { limit: CROWDED, beyond, ..rules.search(Layer::Solid) };
            scratch.contacts.clear();
            scratch.collisions.clear();
            let mut motion = Motion {
                rules,
                nearby: Nearby::new(scope, search, frame, &mut scratch.parts, capsule, region),
                lock: rules.lock.map(|normal| level(frame.to_frame(normal))),
                heading: heading(ahead - frame.to_frame(request.sliding)),
                free: request.free,
                climbs: request.climbs,
                capsule,
                touch_reach,
                rounding: rules.rounding(request.origin),
                contacts: &mut scratch.contacts,
                collisions: &mut scratch.collisions,
            };
            motion.nearby.gather();
            // A buried capsule has no use for all that is around it, which may be any amount.
            if !motion.nearby.partial || !motion.is_buried(capsule.base) {
                motion.nearby.complete();
            }
            work(&mut motion)
        })
    }

    /// Moves the frame's origin to `base`, which keeps coordinates small on a long way. All other
    /// stances are void after it.
    pub fn recentre(&mut self, base: Vector, ahead: Vector) -> Stance {
        let old = self.nearby.frame;
        let frame = Frame::new(old.point_to_world(base), self.rules.up);
        let shift = old.to_frame(frame.origin - old.origin);
        self.capsule.base -= shift;
        self.touch_reach = self.rules.touch_reach(frame.origin);
        self.rounding = self.rules.rounding(frame.origin);
        let capsule = self.capsule.at(base - shift);
        let region = likely_region(self.rules, &capsule, ahead, self.touch_reach);
        self.nearby.recentre(frame, capsule, region);
        self.stance(capsule.base)
    }

    /// The capsule at `base`, with all that it touches.
    pub fn stance(&mut self, base: Vector) -> Stance {
        self.stance_within(base, self.touch_reach)
    }

    pub fn stance_within(&mut self, base: Vector, past_skin: Real) -> Stance {
        let (deep, clear) = (-DEEP * self.rules.radius, -self.touch_reach);
        let may_hide = |nearer: &Contact, contact: &Contact| {
            // Two colliders that make one wall are both touched. And what has moved into the
            // capsule, or been put deep in it, must not hide the floor or a wall.
            let moves_apart =
                !nearer.is_still() || nearer.source.mobility != contact.source.mobility;
            let intruder =
                nearer.gap < 0.0 && moves_apart || nearer.gap < deep && contact.gap >= clear;
            nearer.source.collider == contact.source.collider
                || !(intruder || contact.is_twin_of(nearer))
        };
        let (capsule, margin) = (self.capsule.at(base), self.rules.skin + past_skin);
        let find =
            |all: &mut _| self.nearby.contacts(all, &capsule, margin, MANY_CONTACTS, may_hide);
        Stance { base, contacts: self.contacts.list(find) }
    }

    pub fn touched(&self, stance: Stance) -> &[Contact] {
        &self.contacts[stance.contacts]
    }

    /// Whether the capsule is right against it, but for the rounding of its position.
    pub fn rests_on(&self, contact: &Contact) -> bool {
        contact.gap <= self.resting_gap()
    }

    #[inline]
    pub fn resting_gap(&self) -> Real {
        self.rules.skin + self.rules.resting() + self.rounding
    }

    /// The usual guard: the skin, from everything.
    pub fn skin(&self) -> Guard {
        Guard::at(self.rules.skin)
    }

    /// The first thing in the way of a move by `delta`.
    pub fn cast(&mut self, from: Stance, delta: Vector, guard: Guard) -> Option<Hit> {
        let (capsule, touching) = (self.capsule.at(from.base), &self.contacts[from.contacts]);
        self.nearby.sweep(&Sweep { capsule, delta, guard, slop: self.rules.slop, touching })
    }

    /// Moves by `delta` in a straight line, until something is in the way.
    pub fn sweep(&mut self, from: Stance, delta: Vector, guard: Guard) -> (Stance, Option<Hit>) {
        match self.cast(from, delta, guard) {
            Some(hit) => (self.stance_at_hit(from, delta, &hit), Some(hit)),
            None => (self.stance(from.base + delta), None),
        }
    }

    /// The same for a move that planes have clipped. Under a lock, rounding can give two that all but face each
    /// other a crease that leaves the locked plane.
    #[inline]
    pub fn advance(
        &mut self,
        from: Stance,
        allowed: Vector,
        guard: Guard,
    ) -> (Stance, Option<Hit>) {
        let flat = self.in_plane(allowed);
        let is_in_plane = flat.abs_diff_eq(allowed, self.rules.slop);
        self.sweep(from, if is_in_plane { allowed } else { flat }, guard)
    }

    /// Where a cast from `from` by `delta` stopped.
    pub fn stance_at_hit(&mut self, from: Stance, delta: Vector, hit: &Hit) -> Stance {
        let mut stance =
            if hit.fraction > 0.0 { self.stance(from.base + delta * hit.fraction) } else { from };
        // Whatever stopped the sweep must give a plane, even if it looks like a seam.
        let is_hit = |contact: &Contact| is_same_normal(contact.normal, hit.contact.normal);
        if !self.touched(stance).iter().any(is_hit) {
            stance.contacts = self.contacts.with(stance.contacts, hit.contact);
        }
        stance
    }

    /// The moves that gain at least `gain` in distance from a contact, as a plane. Under a lock, only
    /// the part of the normal in the locked plane counts, and there may be none.
    pub fn plane_gaining(&self, contact: &Contact, gain: Real) -> Option<Plane> {
        match self.lock {
            None => Some(Plane { normal: contact.normal, offset: gain }),
            Some(_) => Plane::scaled(self.in_plane(contact.normal), gain),
        }
    }

    /// The moves that keep `gap` from a contact, or the present gap if that is less. So staying put
    /// is always allowed, and no set of such planes can conflict.
    pub fn plane(&self, contact: &Contact, gap: Real) -> Option<Plane> {
        self.plane_gaining(contact, (gap - contact.gap).min(0.0))
    }

    /// The planes of the directions that go into nothing that a stance touches.
    pub fn planes(&self, stance: Stance) -> Planes {
        self.touched(stance).iter().filter_map(|near| self.plane_gaining(near, 0.0)).collect()
    }

    /// The push nearest to `target` that gains so much from each contact, if there is one.
    pub fn push_gaining<'c>(
        &self,
        gains: impl Iterator<Item = (&'c Contact, Real)>,
        target: Vector,
    ) -> Option<Vector> {
        let planes: SmallVec<[Plane; Planes::CAPACITY]> =
            gains.filter_map(|(contact, gain)| self.plane_gaining(contact, gain)).collect();
        // Under a lock, rounding can give two planes that conflict a crease, far off to one side.
        planes::nearest(target, &planes, self.rules.slop)
            .filter(|push| self.in_plane(*push).abs_diff_eq(*push, self.touch_reach))
            .map(|push| self.in_plane(push))
    }

    /// `direction` without what would leave the locked plane.
    pub fn in_plane(&self, direction: Vector) -> Vector {
        self.lock.map_or(direction, |normal| direction.reject_from_normalized(normal))
    }

    /// Whether `allowed` is all but nothing of `wanted`. A request, however small, is carried out.
    pub fn is_negligible(&self, allowed: Vector, wanted: Vector) -> bool {
        let slop = self.rules.slop;
        allowed.length_squared() <= (slop * slop).min(LEFTOVER * LEFTOVER * wanted.length_squared())
    }
}

/// A move straight down picks up a trace of a level part when up is not along an axis.
fn heading(translation: Vector) -> Vector {
    let way = level(translation);
    if way.length_squared() > (TRACE * translation.y).powi(2) { way } else { Vector::ZERO }
}

/// Enough for a move that follows gentle ground or slides along a wall, with the `reach` of a snap
/// and that of the contacts after it. A step or a long drop gathers again.
fn likely_region(rules: &Rules, capsule: &Capsule, translation: Vector, reach: Real) -> Region {
    let ahead = translation.clamp(Vector::splat(-rules.height), Vector::splat(rules.height));
    let sway = SWAY * ahead.x.abs().max(ahead.z.abs()).min(rules.max_stride());
    Region::around(capsule, ahead, rules.skin + rules.cling() + 2.0 * reach + sway)
}
