//! Soft colliders, which bend the request before the move and never stop the sweep.

use super::motion::Motion;
use super::survey::look;
use super::{report::Touches, touches};
use crate::math::level;
use crate::nearby::{Contact, Layer, Nearby, Region};
use crate::planes::{self, SoftPlane};
use crate::response::Solidity;
use rapier3d::math::Vector;
use smallvec::SmallVec;

impl Motion<'_> {
    /// The move `wanted` from `base`, less what soft colliders push back.
    pub fn soften(&self, touches: &mut Touches, base: Vector, wanted: Vector) -> Vector {
        let (rules, Nearby { scope, frame, .. }) = (self.rules, &self.nearby);
        let (capsule, margin) =
            (self.capsule.at(base), rules.skin + wanted.length().min(rules.height));
        let region = Region::at(&capsule, margin);
        let contacts =
            look(**scope, rules.search(Layer::Soft), *frame, capsule, region, |nearby| {
                nearby.nearest_of_each(&capsule, margin)
            });

        let mut softs: SmallVec<[(Contact, bool); 8]> = SmallVec::new();
        let mut planes: SmallVec<[SoftPlane; 8]> = SmallVec::new();
        for contact in contacts {
            if let Solidity::Soft { push_speed, clips_velocity } =
                scope.response_to(contact.source.collider, contact.source.subshape).solidity
                && let Some(mut plane) = self.plane_gaining(&contact, rules.skin - contact.gap)
            {
                // A push with any rise would count as a jump.
                if !self.free {
                    plane.normal = level(plane.normal).normalize_or_zero();
                }
                planes.push(SoftPlane { plane, limit: push_speed * scope.dt, push: 0.0 });
                softs.push((contact, clips_velocity));
            }
        }
        let push = planes::soft_push(wanted, &mut planes);
        for ((contact, clips), _) in softs.iter().zip(&planes).filter(|(_, soft)| soft.push > 0.0) {
            touches::add(touches, self.describe(contact, base, clips.then_some(wanted)));
        }
        wanted + push.clamp_length_max(wanted.length() + rules.height)
    }
}
