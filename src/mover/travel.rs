//! One whole move.
//!
//! 1. Gather the parts that the move is likely to reach.
//! 2. Push out of whatever is nearer than the skin.
//! 3. Cut the move into short pieces. Walk each one if the capsule is on the ground and was not
//!    asked to rise, with steps and the snap; otherwise slide it through the air.
//! 4. Classify what the capsule ends on.

use super::ground::Ground;
use super::motion::Motion;
use super::{Footing, Movement, Rules, Support, TouchKind};
use crate::math::level;
use crate::nearby::{Contact, Mobility};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};
use rapier3d::pipeline::QueryPipeline;

/// A move whose values have been checked.
pub(crate) struct Request {
    /// A point on the line of the capsule's axis: the position that the game stores.
    pub origin: Vector,
    /// How far the feet are above `origin`.
    pub feet_height: Real,
    pub translation: Vector,
    /// Left out, beside whatever the filter leaves out.
    pub own_body: Option<RigidBodyHandle>,
}

impl Request {
    pub fn new(feet: Vector, translation: Vector) -> Self {
        Self { origin: feet, feet_height: 0.0, translation, own_body: None }
    }
}

pub(crate) fn travel(rules: &Rules, queries: &QueryPipeline<'_>, request: &Request) -> Movement {
    Motion::run(rules, queries, request, |motion| {
        let translation = motion.nearby.frame.to_frame(request.translation);
        motion.push_out();
        let ground = motion.go(translation);
        motion.report(ground, translation)
    })
}

impl Motion<'_> {
    fn go(&mut self, translation: Vector) -> Option<Ground> {
        let rules = self.rules;
        let run = level(translation).length();
        // A level move picks up a trace of rise when up is not along an axis.
        let rising = translation.y > 1e-3 * run;
        let mut ground = if rising { None } else { self.ground(translation) };
        self.forget_distant();

        let fall = if ground.is_some() { 0.0 } else { translation.y.abs() };
        let pieces = (run / rules.stride()).max(fall / rules.height) as u32 + 1;
        let piece = translation / pieces as Real;
        for left in (0..pieces).rev() {
            let before = self.capsule.base;
            self.ahead = piece * left as Real;
            ground = match ground {
                Some(ground) if !rising => self.stride(&ground, piece),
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

    fn report(&mut self, ground: Option<Ground>, translation: Vector) -> Movement {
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
        let frame = self.nearby.frame;
        Movement {
            translation: frame.to_world(self.capsule.base - self.start),
            support,
            stepped: self.stepped,
            crushed: self.overlaps(),
            touches: std::mem::take(&mut self.touches),
            slid: self.slid,
            up: self.rules.up,
        }
    }

    fn footing(&self, contact: &Contact, surface: Vector) -> Footing {
        let (frame, queries) = (self.nearby.frame, self.nearby.queries);
        let point = frame.point_to_world(contact.point);
        let body = (contact.source.mobility != Mobility::Still)
            .then(|| queries.bodies.get(queries.colliders.get(contact.source.collider)?.parent()?))
            .flatten();
        Footing {
            collider: contact.source.collider,
            point,
            normal: frame.to_world(contact.normal),
            surface_normal: frame.to_world(surface),
            velocity: body.map_or(Vector::ZERO, |body| body.velocity_at_point(point)),
        }
    }
}
