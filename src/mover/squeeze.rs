//! The slide of a walk that is blocked, which may use up the skin.

use super::choose::Stride;
use super::motion::Motion;
use super::trial::{Stance, Trial};
use crate::math::level;
use crate::nearby::{Contact, Guard, Mobility};
use crate::planes::{Plane, Planes};
use crate::tolerances::{FORESIGHT, KEPT, RETURN, ROUNDS, SQUEEZE, TRACE};
use rapier3d::math::{Real, Vector};
use std::mem;

#[derive(Clone, Copy)]
struct Slid {
    trial: Trial,
    /// Where it has its skin back: at the end of the trial, or after the next move's push.
    rest: Stance,
}

impl Motion<'_> {
    /// The trial for a walk that is blocked. The flat walk keeps to one floor and takes each wall for
    /// a plane, so it misses ways that go up a trough, over a pocket, along a slot or between round things.
    pub fn slide_out(&mut self, stride: &Stride) -> Option<Trial> {
        let is_in_slot = self.is_in_slot(stride.from);
        if !self.rules.slides || !(is_in_slot || self.may_slide_out(stride)) {
            return None;
        }
        let whole @ Slid { trial, .. } = self.slide_bare(stride, is_in_slot)?;
        let gain = |to: Trial| (to.stance.base - stride.from.base).dot(stride.wanted);
        let has_room = |motion: &mut Self| {
            gain(motion.slide(stride.from, stride.wanted, motion.skin())) >= KEPT * gain(trial)
        };
        // Where the floor falls away, a level slide can clear a lip that it could not climb.
        if is_in_slot || has_room(self) && !self.meets_high_lip(stride.from, stride) {
            return Some(trial);
        }
        // A gap is passed both ways or not at all, at a pace that any run makes.
        let most = SQUEEZE * self.rules.radius;
        let is_short = stride.wanted.length() <= most;
        let stride = &Stride { wanted: stride.wanted.clamp_length_max(most), ..*stride };
        let Slid { trial, rest } = if is_short { whole } else { self.slide_bare(stride, false)? };
        (stride.foreseen == FORESIGHT || self.can_go_back(rest, stride)).then_some(trial)
    }

    fn can_go_back(&mut self, from: Stance, stride: &Stride) -> bool {
        // The push that gives the skin back may have taken it further than the stride, and ground that is out of
        // the stride's reach would pass for a fall.
        let spare = stride.spare + level(from.base - stride.from.base).length();
        let landed = self.snap(Trial::at(from), &Stride { spare, ..*stride });
        let Some(mut now) = landed else { return false };
        let (end, back) = (now.stance.base, level(stride.from.base - now.stance.base));
        let wanted = back.normalize_or_zero() * (SQUEEZE * self.rules.radius);
        let heading = mem::replace(&mut self.heading, wanted);
        // The first stride may only get to the gap.
        let returns = (0..2).any(|_| {
            let Some(ground) = now.ground else { return true };
            let back_out = Stride {
                from: now.stance,
                ground,
                wanted,
                foreseen: stride.foreseen + 1,
                ..*stride
            };
            now = self.choose(&back_out, None);
            (now.stance.base - end).dot(back) > RETURN * back.length_squared()
        });
        self.heading = heading;
        returns
    }

    /// Slides the bare capsule, and then gives it its skin back.
    fn slide_bare(&mut self, stride: &Stride, is_in_slot: bool) -> Option<Slid> {
        let bare = self.slide(stride.from, stride.wanted, Guard::at(0.0));
        let gains = |to: &Stance| stride.is_advanced_by(to.base - stride.from.base);
        let end = Some(bare.stance).filter(gains)?;
        let end = match is_in_slot && self.touched(end).iter().all(Contact::is_still) {
            true => self.share_skin(end, stride),
            false => self.restore_skin(end, stride),
        };
        let end = end.filter(gains)?;
        let climbed = end.base.y > stride.from.base.y + self.rules.slop;
        if climbed && self.meets_high_lip(end, stride) {
            return None;
        }
        // A push that would take it further than it was asked to go is left to the next move.
        let excess = level(end.base - stride.from.base).length() - stride.wanted.length();
        let too_far = excess > 0.0 && (end.base - bare.stance.base).dot(stride.wanted) > 0.0;
        // One to the side cannot be: that move would undo this one.
        if !too_far && excess > stride.spare {
            return None;
        }
        let trial = Trial {
            climbed,
            owes_skin: too_far,
            ..if too_far { bare } else { bare.moved_to(end) }
        };
        Some(Slid { trial, rest: end })
    }

    fn meets_high_lip(&mut self, stance: Stance, stride: &Stride) -> bool {
        (0..stance.contacts.len()).any(|i| {
            let contact = self.touched(stance)[i];
            self.is_floor(&contact) && self.is_high_lip(stance, &contact, &stride.ground)
        })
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
        // What overhangs makes a gap with a wall and the floor, if any of them is round.
        let touched = self.touched(stride.from);
        let is_any_round = touched.iter().any(|it| !it.on_face);
        let hangs_by_wall = |it: &Contact| {
            let faces =
                |wall: &Contact| !self.is_floor(wall) && level(wall.normal).dot(it.normal) < 0.0;
            is_any_round && it.normal.y < -TRACE && touched.iter().any(faces)
        };
        (stride.is_advanced_by(way) && way.y <= most_rise)
            || planes.iter().any(opposes)
            || touched.iter().any(hangs_by_wall)
    }

    /// Whether the level leaves it less than its skin. The planes then stop any walk toward a narrower place,
    /// though the walls be all but parallel.
    fn is_in_slot(&self, stance: Stance) -> bool {
        self.least_still_gap(stance) < self.rules.skin - self.gap_noise()
    }

    fn least_still_gap(&self, stance: Stance) -> Real {
        let still = self.touched(stance).iter().filter(|it| it.is_still() && !it.source.one_way);
        still.map(|it| it.gap).fold(self.rules.skin, Real::min)
    }

    fn gap_noise(&self) -> Real {
        2.0 * (self.rules.resting() + self.rounding)
    }

    /// In a slot, the place where the next move's depenetration would put it, if that is clear of the walls.
    fn share_skin(&mut self, stance: Stance, stride: &Stride) -> Option<Stance> {
        // The snap keeps the gaps that there are, and so would not follow a floor down to a narrower place.
        let drop =
            Vector::NEG_Y * self.rules.snap.min(stride.wanted.length() * self.rules.steepness);
        let floor = self.cast(stance, drop, Guard::at(0.0)).filter(|it| self.is_floor(&it.contact));
        // Walls that leave no room can keep the push from giving the floor's skin back, so that is not used up.
        let fall = floor
            .map_or(0.0, |hit| -drop.y * hit.fraction - self.rules.skin / hit.contact.normal.y);
        let stance = if fall > 0.0 { self.stance(stance.base - Vector::Y * fall) } else { stance };
        let shared = self.push_out(stance);
        let least = self.least_still_gap(stride.from).min(self.gap_noise()) - self.rules.resting();
        (self.least_still_gap(shared) >= least.max(0.0) - self.rules.slop).then_some(shared)
    }

    /// The nearest place with as much of the skin as the stride began with, if one is within a stride
    /// of its start.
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
            // Walls that are upright but for rounding leave room at any height, and no gather is exact that far.
            let is_far = push.y.abs() > self.rules.height
                || level(stance.base + push - stride.from.base).length() > self.rules.max_stride();
            if push == Vector::ZERO {
                return Some(stance);
            } else if is_far {
                return None;
            }
            stance = self.sweep(stance, push, Guard::at(0.0)).0;
        }
        None
    }
}
