//! The slide in three dimensions, which knows no floors and no walls.

use super::choose::Stride;
use super::motion::Motion;
use super::trial::{Stance, Trial};
use crate::math::level;
use crate::nearby::{Contact, Guard, Mobility};
use crate::planes::{Plane, Planes};
use crate::tolerances::{BLOCKED, RETURN, ROUNDS, TRACE};
use rapier3d::math::{Real, Vector};

impl Motion<'_> {
    /// Clips the move by the planes met so far, sweeps, and goes on with what is left.
    pub fn slide(&mut self, from: Stance, wanted: Vector, guard: Guard) -> Trial {
        let (mut trial, mut remaining, mut planes) = (Trial::at(from), wanted, Planes::new());
        for _ in 0..ROUNDS {
            let solid = self.touched(trial.stance).iter().filter(|near| !(guard.ignores)(near));
            solid.filter_map(|near| self.plane(near, guard.gap)).for_each(|new| planes.add(new));
            let allowed = planes.clip(remaining);
            if allowed != remaining {
                trial = self.collide(trial, &planes, [remaining, allowed], remaining);
            }
            if self.is_negligible(allowed, wanted) {
                break;
            }
            let (next, hit) = self.sweep(trial.stance, allowed, guard);
            trial = trial.moved_to(next);
            let Some(hit) = hit else { break };
            remaining -= allowed * hit.fraction;
            planes = planes.after(allowed * hit.fraction);
        }
        trial
    }

    /// The trial that `go` makes from `from`, or half of it if that overshoots.
    ///
    /// Planes are straight, so a hard push along something round can carry the capsule past the place
    /// where it would come to rest. The next move would then take it back, for ever.
    pub fn without_overshoot(
        &mut self,
        from: Stance,
        wanted: Vector,
        go: impl Fn(&mut Self, Stance) -> Trial,
    ) -> Trial {
        let trial = go(self, from);
        let moved = trial.stance.base - from.base;
        let is_new = |now: &Contact| !self.touched(from).iter().any(|was| now.is_twin_of(was));
        let overshoots = moved.dot(wanted) < BLOCKED * wanted.length_squared()
            && moved.length() > self.touch_reach
            && !trial.climbed
            && self.touched(trial.stance).iter().any(is_new)
            && (go(self, trial.stance).stance.base - from.base).length() < RETURN * moved.length();
        let half = overshoots.then(|| self.sweep(from, 0.5 * moved, self.skin()).0);
        half.map_or(trial, |half| trial.moved_to(half))
    }

    /// The trial for a walk that is blocked. The flat walk keeps to one floor and takes each wall for
    /// a plane, so it misses ways that go up a trough, over a pocket, or between round things. This
    /// slides the bare capsule, and then gives it its skin back.
    pub fn slide_out(&mut self, stride: &Stride) -> Option<Trial> {
        if !self.rules.slides || !self.may_slide_out(stride) {
            return None;
        }
        let bare = self.slide(stride.from, stride.wanted, Guard::at(0.0));
        let gains = |to: &Stance| stride.is_advanced_by(to.base - stride.from.base);
        let end = self.restore_skin(Some(bare.stance).filter(gains)?, stride).filter(gains)?;
        let climbed = end.base.y > stride.from.base.y + self.rules.slop;
        for i in (0..end.contacts.len()).filter(|_| climbed) {
            let contact = self.touched(end)[i];
            if self.is_floor(&contact) && self.is_high_lip(end, &contact, &stride.ground) {
                return None;
            }
        }
        // A push that would take it further than it was asked to go is left to the next move.
        let too_far = level(end.base - stride.from.base).length() > stride.wanted.length()
            && (end.base - bare.stance.base).dot(stride.wanted) > 0.0;
        Some(Trial { climbed, ..if too_far { bare } else { bare.moved_to(end) } })
    }

    /// Rules out, by the planes alone, a slide that can gain nothing: into a wall, a slope or a corner.
    fn may_slide_out(&self, stride: &Stride) -> bool {
        let planes = self.planes(stride.from);
        let way = planes.clip(stride.wanted);
        let is_steep = |plane: &&Plane| (TRACE..self.rules.walkable).contains(&plane.normal.y);
        // A steep face makes a trough with a wall, as it does with another such face.
        let sides = planes.iter().filter(|plane| plane.normal.y < self.rules.walkable).count();
        let is_trough = !self.is_floor(&stride.ground.contact)
            || sides > 1 && planes.iter().any(|it| is_steep(&it));
        let most_rise = if is_trough { level(way).length() * self.rules.steepness } else { 0.0 };
        // Round things that stop the skin but let the capsule by: the cosine between their normals.
        let core = self.rules.radius / (self.rules.radius + self.rules.skin);
        let pinch = 1.0 - 2.0 * core * core;
        let opposes = |a: &Plane| planes.iter().any(|b| a.normal.dot(b.normal) < pinch.min(0.0));
        (stride.is_advanced_by(way) && way.y <= most_rise) || planes.iter().any(opposes)
    }

    /// The nearest place with as much of the skin as the stride began with, if one is within a stride
    /// of its start. A gap that is crossed in one stride can be crossed back.
    fn restore_skin(&mut self, mut stance: Stance, stride: &Stride) -> Option<Stance> {
        // A loose body may lie inside the skin, and that gives no leave to go as near to the rest.
        let kind = |motion: &Self, it: &Contact| match it.source.mobility {
            _ if motion.is_floor(it) => 0,
            Mobility::Dynamic => 1,
            _ => 2,
        };
        let gaps = [0, 1, 2].map(|i| {
            let alike = self.touched(stride.from).iter().filter(|it| kind(self, it) == i);
            alike.map(|it| it.gap.max(0.0)).fold(self.rules.skin, Real::min)
        });
        for _ in 0..ROUNDS {
            let gain = |it: &Contact| gaps[kind(self, it)] - it.gap;
            let touched = self.touched(stance).iter().take(Planes::CAPACITY);
            let push = self.push_gaining(touched.map(|it| (it, gain(it))), Vector::ZERO)?;
            if push == Vector::ZERO {
                return Some(stance);
            } else if level(stance.base + push - stride.from.base).length()
                > self.rules.max_stride()
            {
                return None;
            }
            stance = self.sweep(stance, push, Guard::at(0.0)).0;
        }
        None
    }
}
