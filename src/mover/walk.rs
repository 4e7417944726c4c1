//! The flat walk, and the step.
//!
//! On foot the problem is flat: walls limit the level position, and the ground sets the height. So
//! level speed and heading survive any walkable slope, no steep face can lift the capsule, and no
//! ceiling can press it into the floor.

use super::choose::Stride;
use super::ground::{Form, Ground};
use super::motion::Motion;
use super::trial::{Stance, Trial};
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::{Plane, Planes};
use crate::tolerances::{ROUNDS, TRACE};
use rapier3d::math::{Real, Vector};
use std::slice;

/// What a walk does when a step is in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AtSteps {
    Climb,
    Stop,
}

/// What limits one round of a walk.
struct Course {
    stance: Stance,
    /// The slopes underfoot, as planes through the capsule. Any gap to them is the snap's to close.
    floors: Planes,
    /// All the walls met so far.
    walls: Planes,
}

impl Motion<'_> {
    /// Goes along the ground and along walls. It may end above the ground, for the snap to find.
    pub fn walk(&mut self, stride: &Stride, at_steps: AtSteps) -> Trial {
        // The normal of a floor to go along, where no contact gives the right one.
        let mut guide = match stride.ground.form {
            // With the snap off, the ground is not followed downhill either.
            Form::Face => (self.rules.snap == 0.0).then_some(Vector::Y),
            Form::Edge | Form::Step { .. } | Form::Descent => Some(Vector::Y),
            Form::Trough => Some(stride.ground.surface),
        };
        let (mut trial, mut walls) = (Trial::at(stride.from), Planes::new());
        let (mut remaining, mut length) = (stride.wanted, stride.wanted.length());
        for _ in 0..ROUNDS {
            let stance = trial.stance;
            let floors = guide.map(Plane::facing).into_iter().collect();
            let course = self.with_contacts(Course { stance, floors, walls }, &stride.ground);
            let mut allowed = course.clip(remaining, &course.walls);
            if level(allowed) != remaining {
                // A move straight down has a trace of a level part, when up is not along an axis.
                if at_steps == AtSteps::Climb
                    && stride.wanted.length() > TRACE * stride.fall
                    && let Some(raised) = self.step_up(stride, &course, remaining)
                {
                    // Backing out from under an edge is part of its way.
                    length = (length - level(raised.base - stance.base).length()).max(0.0);
                    trial = Trial { climbed: true, ..trial.moved_to(raised) };
                    (guide, walls) = (Some(Vector::Y), Planes::new());
                    continue;
                }
                let wanted = course.floor_at(remaining).lift(remaining);
                trial.floor = course.floor_at(allowed).normal;
                trial = self.collide(trial, &course.walls, [wanted, allowed], remaining);
                if !self.rules.slides {
                    break;
                }
            }
            if self.is_negligible(level(allowed), stride.wanted) {
                trial.dead_end = (remaining - level(allowed)).try_normalize();
                break;
            }
            // However it is turned, it goes no further than it was asked to.
            allowed *= (length / level(allowed).length()).min(1.0);
            let (next, hit) = self.advance(stance, allowed, self.skin());
            trial = trial.moved_to(next);
            let Some(moved) = hit.map(|hit| allowed * hit.fraction) else { break };
            (remaining, length) = (remaining - level(moved), length - level(moved).length());
            walls = course.walls.after(moved);
        }
        trial
    }

    /// The flat walk in short, for most strides: they touch one face and run into nothing. If it ends
    /// on that face too, it keeps its ground, and no trial can do better.
    #[inline(always)]
    pub fn cross_face(&mut self, Stride { from, ground, wanted, .. }: &Stride) -> Option<Trial> {
        let floor = |motion: &Self, stance: Stance| match *motion.touched(stance) {
            [it] if motion.rests_on_floor(&it) && it.is_twin_of(&ground.contact) => Some(it),
            _ => None,
        };
        let start = floor(self, *from).filter(|_| self.rules.snap > 0.0)?;
        let delta = self.plane(&start, self.rules.skin)?.lift(*wanted);
        let stance = match *wanted == Vector::ZERO {
            true => *from,
            false if self.cast(*from, delta, self.skin()).is_some() => return None,
            false => self.stance(from.base + delta),
        };
        let ground = |it: Contact| Ground { contact: it, surface: it.normal, form: Form::Face };
        Some(Trial { ground: floor(self, stance).map(ground), ..Trial::at(stance) })
    }

    /// Adds what the capsule touches to the floors and the walls of a course.
    fn with_contacts(&mut self, mut course: Course, ground: &Ground) -> Course {
        let stance = course.stance;
        for i in 0..stance.contacts.len() {
            let contact = self.touched(stance)[i];
            let Some(plane) = self.plane(&contact, self.rules.skin) else { continue };
            if self.is_floor(&contact) && !self.is_high_lip(stance, &contact, ground) {
                course.floors.add(Plane::facing(plane.normal));
            } else {
                course.walls.add(plane);
            }
        }
        course
    }

    /// A wide foot meets a low edge at a walkable angle, even when the edge is above the step height.
    pub fn is_high_lip(&mut self, stance: Stance, contact: &Contact, ground: &Ground) -> bool {
        let limit = self.rules.lip;
        !contact.on_face
            && contact.point.y - ground.contact.point.y > limit + self.touch_reach
            && self.ledge(stance, contact, limit).is_none()
    }

    /// If a step is what holds the capsule back, rises to its top, or as far as the ceiling allows.
    fn step_up(&mut self, stride: &Stride, course: &Course, remaining: Vector) -> Option<Stance> {
        let (stance, mut top, mut back) = (course.stance, Real::MIN, Vector::ZERO);
        for i in 0..stance.contacts.len() {
            let contact = self.touched(stance)[i];
            let limit = self.step_limit(&contact);
            if !self.may_be_ledge(stance, &contact, limit)
                || !course.is_held_back_by(self.plane(&contact, self.rules.skin), remaining)
            {
                continue;
            }
            // It has been measured already if the capsule stands on it.
            let is_under = stride.ground.contact.point == contact.point;
            let ledge = match stride.ground.form {
                Form::Step { top } if is_under => Some(top),
                _ => self.ledge(stance, &contact, limit).map(|ledge| ledge.top),
            };
            let ledge = ledge.filter(|top| self.has_room_past(stance, &contact, *top));
            top = top.max(ledge.unwrap_or(top));
            // A ball must back out from under an edge that is above its centre.
            if ledge.is_some() && contact.normal.y < -TRACE {
                let out = level(contact.normal);
                back += self.in_plane(out.normalize() - out) * (self.rules.radius + contact.gap);
            }
        }
        let rise = top - self.ground_level(stance);
        if rise <= self.touch_reach {
            return None;
        }
        // A trace more, so that the edge is passed and not grazed.
        let up = Vector::Y * (rise + self.rules.resting());
        let legs = [back, up, -back].into_iter().filter(|leg| *leg != Vector::ZERO);
        let raised = legs.fold(stance, |from, leg| self.sweep(from, leg, self.skin()).0);
        (raised.base.y - stance.base.y > self.touch_reach).then_some(raised)
    }
}

impl Course {
    /// The highest floor at `point`.
    fn floor_at(&self, point: Vector) -> Plane {
        let higher = |a: Plane, b: Plane| if b.lift(point).y > a.lift(point).y { b } else { a };
        self.floors.iter().copied().reduce(higher).unwrap_or(Plane::facing(Vector::Y))
    }

    /// The move along the floors that `walls` allow and that is nearest to `wanted`, seen from above.
    fn clip(&self, wanted: Vector, walls: &Planes) -> Vector {
        let floor = self.floor_at(wanted);
        if walls.is_empty() {
            return floor.lift(wanted);
        }
        let mut allowed = self.clip_on(&floor, wanted, walls);
        // The walls may have turned the move onto another floor.
        let other = self.floor_at(allowed);
        if !other.is_parallel(&floor) {
            allowed = self.clip_on(&other, wanted, walls);
        }
        self.floor_at(allowed).lift(allowed)
    }

    /// Each wall stands where its plane cuts the floor's. What overhangs must clear every floor, since
    /// the highest will lift the capsule.
    fn clip_on(&self, floor: &Plane, wanted: Vector, walls: &Planes) -> Vector {
        let lines = walls.iter().flat_map(|wall| {
            let overhangs = wall.normal.y < -TRACE && !self.floors.is_empty();
            let floors = if overhangs { &self.floors } else { slice::from_ref(floor) };
            floors.iter().filter_map(|floor| wall.line_on(floor.normal, Vector::Y))
        });
        lines.collect::<Planes>().clip(wanted)
    }

    /// Whether the move would go into this wall if only the others were there.
    fn is_held_back_by(&self, wall: Option<Plane>, wanted: Vector) -> bool {
        let Some(wall) = wall else { return false };
        let others: Planes =
            self.walls.iter().copied().filter(|other| !other.is_parallel(&wall)).collect();
        others.len() < self.walls.len() && wall.depth(self.clip(wanted, &others)) > 0.0
    }
}
