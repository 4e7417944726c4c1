//! Soft colliders, which bend the request before the move and never stop the sweep.

use super::motion::Motion;
use super::survey::look;
use crate::math::level;
use crate::nearby::{Contact, Layer};
use crate::planes::{self, SoftPlane};
use crate::response::Solidity;
use rapier3d::math::Vector;
use smallvec::SmallVec;

impl Motion<'_> {
    /// `translation`, less what soft colliders push back.
    pub fn soften(&mut self, translation: Vector) -> Vector {
        let (rules, scope, capsule) = (self.rules, self.nearby.scope, self.capsule);
        let margin = rules.skin + translation.length().min(rules.height);
        let contacts =
            look(rules, scope, Layer::Soft, self.nearby.frame, &capsule, margin, |nearby| {
                nearby.nearest_of_each(&capsule, margin)
            });

        let mut softs: SmallVec<[(Contact, bool); 8]> = SmallVec::new();
        let mut planes: SmallVec<[SoftPlane; 8]> = SmallVec::new();
        for contact in contacts {
            let Solidity::Soft { push_speed, clips_velocity } =
                scope.response_to(contact.source.collider).solidity
            else {
                continue;
            };
            // A push with any rise would count as a jump.
            let mut plane = self.plane_at(&contact, rules.skin);
            if !self.free {
                let depth = plane.depth(capsule.base);
                plane.normal = level(plane.normal).normalize_or_zero();
                plane.offset = plane.normal.dot(capsule.base) + depth;
            }
            planes.push(SoftPlane { plane, limit: push_speed * scope.dt, push: 0.0 });
            softs.push((contact, clips_velocity));
        }
        let push = planes::soft_push(capsule.base + translation, &mut planes);
        for ((contact, clips), _) in softs.iter().zip(&planes).filter(|(_, plane)| plane.push > 0.0)
        {
            self.record(contact, clips.then_some(translation), None);
        }
        translation + push.clamp_length_max(translation.length() + rules.height)
    }
}
