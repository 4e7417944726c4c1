//! A piece of a move through the air.

use super::TouchKind;
use super::ground::{Ground, UPRIGHT};
use super::motion::{Leash, Motion, ROUNDS};
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::{Plane, Planes};
use rapier3d::math::{Real, Vector};

/// Walkable ground met on the way.
struct Landing {
    contact: Contact,
    /// The share of the move still to go.
    left: Real,
}

impl Motion<'_> {
    /// Slides through the air, and walks the rest of the way after a landing.
    pub fn fly(&mut self, piece: Vector, rising: bool) -> Option<Ground> {
        let from = self.capsule.base;
        if let Some(landing) = self.slide(piece, self.rules.grip) {
            let ground = self.land(&landing, piece);
            // A landing ends with the rest of the skin being restored, which is no step.
            let stepped = self.stepped;
            let ground = self.stride(&ground, level(piece) * landing.left);
            self.stepped = stepped;
            return ground;
        }
        // What is brushed on the way up is not stood on.
        if rising && self.capsule.base.y - from.y > self.touch {
            return None;
        }
        if self.free {
            return self.ground(piece);
        }
        let ground = self.ground(piece)?;
        self.record(&ground.contact, Some(Vector::ZERO), Some(TouchKind::Floor));
        Some(ground)
    }

    /// Falls by `fall` at the end of a walk along `heading`. A slope holds it if the upward part of
    /// its normal is at least `grip`.
    pub fn fall(&mut self, fall: Vector, heading: Vector, grip: Real) -> Option<Ground> {
        if let Some(landing) = self.slide(fall, grip) {
            let ground = self.land(&landing, fall);
            self.walk(&ground, Vector::ZERO, false);
        }
        self.ground(heading)
    }

    /// As [`fall`](Self::fall), but goes on until the whole height is lost, past all but ground.
    pub fn slip_down(&mut self, fall: Vector, heading: Vector) -> Option<Ground> {
        let (lowest, grip) = (self.capsule.base.y + fall.y, self.rules.walkable);
        self.fall(fall, heading, grip).or_else(|| {
            self.fall(Vector::Y * (lowest - self.capsule.base.y).min(0.0), heading, grip)
        })
    }

    fn land(&mut self, landing: &Landing, piece: Vector) -> Ground {
        self.record(&landing.contact, Some(piece * landing.left), None);
        self.standing_on(landing.contact)
    }

    fn slide(&mut self, piece: Vector, grip: Real) -> Option<Landing> {
        let (rules, length) = (self.rules, piece.length());
        let mut target = self.capsule.base + piece;
        let (mut left, leash) = (1.0, Leash { start: self.capsule.base, length });
        let (mut planes, mut fences) = (Planes::new(), Planes::new());
        for _ in 0..ROUNDS {
            let from = self.capsule.base;
            let mut goal = target;
            if !(self.contacts.is_empty() && planes.is_empty()) {
                for contact in self.contacts.iter() {
                    let plane = self.plane(contact);
                    planes.add(plane, from);
                    if self.free || self.is_walkable(contact) {
                        continue;
                    }
                    if let Some(fence) = fence(&plane, from) {
                        fences.add(fence, from);
                    }
                    if contact.normal.y >= grip && contact.source.walkable {
                        target.y = target.y.max(plane.lift(target).y.min(from.y));
                    }
                }
                let aim = self.solve(from, target, &fences, leash);
                let lands = |contact: &&Contact| {
                    !self.free
                        && self.is_walkable(contact)
                        && self.plane(contact).depth(aim) > rules.slop
                };
                if let Some(&contact) = self.contacts.iter().find(lands) {
                    return Some(Landing { contact, left });
                }
                goal = self.solve(from, aim, &planes, leash);
                if goal != target && length > 0.0 {
                    self.record_obstacles(target, goal, piece * left, |motion, contact| {
                        motion.free || !motion.is_walkable(contact)
                    });
                    if !rules.slides {
                        target = from;
                        goal = self.solve(from, from, &planes, leash);
                    }
                    self.slid |= goal.y < from.y - rules.slop && goal.y > aim.y + rules.slop;
                }
            }
            if self.is_negligible(goal, length) {
                break;
            }
            let gone = self.advance(goal);
            left *= 1.0 - gone;
            if gone == 1.0 && self.is_clear() {
                break;
            }
        }
        None
    }
}

/// The upright plane that stands where a wall or a steep face cuts the capsule's level.
///
/// The level part of a move is clipped by these first. Pushing into a steep face then neither
/// climbs it nor slows a fall along it.
fn fence(plane: &Plane, at: Vector) -> Option<Plane> {
    if plane.normal.y < -UPRIGHT {
        return None;
    }
    Plane::scaled(level(plane.normal), plane.offset - plane.normal.y * at.y)
}
