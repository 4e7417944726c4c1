//! One whole move.
//!
//! 1. Gather the parts that the move is likely to reach.
//! 2. Ride the platform, if there is one.
//! 3. Push out of whatever is nearer than the skin.
//! 4. Let soft colliders bend the request.
//! 5. Cut the move into short pieces. Walk each one if the capsule is on the ground and was not
//!    asked to rise, with steps and the snap; otherwise slide it through the air.
//! 6. Classify what the capsule ends on.

use super::ground::Ground;
use super::motion::Motion;
use super::{Carry, Footing, Movement, Rules, Support, TouchKind};
use crate::math::level;
use crate::nearby::{Contact, Mobility, Scope};
use rapier3d::math::{Real, Vector};

/// A move whose values have been checked.
pub(crate) struct Request {
    /// A point on the line of the capsule's axis: the position that the game stores.
    pub origin: Vector,
    /// How far the feet are above `origin`.
    pub feet_height: Real,
    pub translation: Vector,
    pub carry: Carry,
    pub free: bool,
}

impl Request {
    pub fn new(feet: Vector, translation: Vector) -> Self {
        Self {
            origin: feet,
            feet_height: 0.0,
            translation,
            carry: Carry::By(Vector::ZERO),
            free: false,
        }
    }
}

pub(crate) fn travel(rules: &Rules, scope: Scope<'_>, request: &Request) -> Movement {
    let mut movement = Movement::still(Support::Air, rules.up);
    travel_into(&mut movement, rules, scope, request);
    movement
}

/// Fills in a movement that is [still](Movement::still) so far. It is large, and a move is short
/// enough for a copy to show.
pub(crate) fn travel_into(
    movement: &mut Movement,
    rules: &Rules,
    scope: Scope<'_>,
    request: &Request,
) {
    (movement.free, movement.lock) = (request.free, rules.lock);
    Motion::run(rules, scope, request, &mut movement.touches, |motion| {
        let frame = motion.nearby.frame;
        let carried = motion.carry(request.carry);
        motion.push_out(carried);
        let pushed_out = motion.capsule.base - motion.start - carried;
        let mut translation = motion.in_plane(frame.to_frame(request.translation));
        if motion.nearby.saw_soft {
            translation = motion.soften(translation);
        }
        let ground = motion.go(translation);
        movement.support = motion.classify(ground, translation);
        movement.translation = frame.to_world(motion.capsule.base - motion.start);
        (movement.carried, movement.pushed_out) =
            (frame.to_world(carried), frame.to_world(pushed_out));
        (movement.stepped, movement.crushed, movement.slid) =
            (motion.stepped, motion.is_crushed(), motion.slid);
    });
}

impl Motion<'_> {
    fn go(&mut self, translation: Vector) -> Option<Ground> {
        let rules = self.rules;
        let run = level(translation).length();
        // A level move picks up a trace of rise when up is not along an axis.
        let rising = translation.y > 1e-3 * run;
        let mut ground = if rising || self.free { None } else { self.first_ground(translation) };

        let fall = if ground.is_some() { 0.0 } else { translation.y.abs() };
        let pieces = (run / rules.stride()).max(fall / rules.height) as u32 + 1;
        let piece = translation / pieces as Real;
        for left in (0..pieces).rev() {
            let before = self.capsule.base;
            self.ahead = piece * left as Real;
            ground = match ground {
                Some(ground) if !rising && !self.free => self.stride(&ground, piece),
                _ => self.fly(piece, rising),
            };
            // Every later piece would be stopped in the same way.
            if left == 0 || self.capsule.base == before {
                break;
            }
            if self.capsule.base.abs().max_element() > rules.height {
                self.recentre();
                ground = ground.and_then(|_| self.ground(piece));
            }
        }
        self.ahead = Vector::ZERO;
        ground
    }

    fn classify(&mut self, ground: Option<Ground>, translation: Vector) -> Support {
        let support = if let Some(ground) = ground {
            let pressing = (translation.y < 0.0).then_some(Vector::Y * translation.y);
            self.record(&ground.contact, pressing, Some(TouchKind::Floor));
            Support::Ground(self.footing(&ground.contact, ground.surface))
        } else if let Some(contact) = self.leaning_on() {
            Support::Steep(self.footing(&contact, contact.normal))
        } else {
            Support::Air
        };
        for i in 0..self.contacts.len() {
            let contact = self.contacts[i];
            if ground.is_none_or(|ground| ground.contact.point != contact.point) {
                self.record(&contact, None, None);
            }
        }
        support
    }

    #[inline]
    fn footing(&self, contact: &Contact, surface: Vector) -> Footing {
        let (frame, scope) = (self.nearby.frame, &self.nearby.scope);
        let point = frame.point_to_world(contact.point);
        let mut velocity = scope.response_to(contact.source.collider).surface_velocity;
        if contact.source.mobility != Mobility::Still {
            velocity += scope.velocity_at(contact.source.collider, point);
        }
        Footing {
            collider: contact.source.collider,
            point,
            normal: frame.to_world(contact.normal),
            surface_normal: frame.to_world(surface),
            velocity,
        }
    }
}
