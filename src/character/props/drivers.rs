//! Whether a light body that comes against the character has something stronger behind it.
//!
//! Its velocity does not tell: a wall that stops it, or another walker, changes that as much.

use super::Props;
use super::joints::is_jointed;
use crate::badge::Badge;
use crate::character::limits::{BEHIND, LONGEST_ROW};
use crate::math::cosine;
use crate::nearby::{Layer, Mobility, Region, Scope, Source};
use rapier3d::geometry::{BoundingVolume, Collider, ColliderHandle};
use rapier3d::math::Vector;
use rapier3d::parry::query::contact;
use smallvec::SmallVec;

impl Props<'_> {
    /// `way` is the body's move in the last step, within the character's frame.
    #[cold]
    pub(super) fn is_driven(&self, scope: &Scope<'_>, body: ColliderHandle, way: Vector) -> bool {
        let mut front = scope.queries.known_collider(body);
        for _ in 0..LONGEST_ROW {
            let behind = self.behind(scope, front, way);
            let is_strong = |(source, collider): &(Source, &Collider)| match source.mobility {
                Mobility::Character => Badge::of(collider).is_some_and(|it| it.pushed > 0),
                _ if source.layer != Layer::Loose => true,
                _ => super::loose_body(scope, source.collider)
                    .is_some_and(|(_, body)| body.mass() > self.config.mass),
            };
            if is_jointed(scope, front) || behind.iter().any(is_strong) {
                return true;
            }
            // Of the light ones, the heaviest is the likeliest to pass a push on.
            let order = |it: &Source| it.collider.into_raw_parts();
            let next = (behind.iter().filter(|it| it.0.layer == Layer::Loose)).max_by(|a, b| {
                a.1.mass().total_cmp(&b.1.mass()).then(order(&a.0).cmp(&order(&b.0)))
            });
            let Some((_, next)) = next else { break };
            front = next;
        }
        false
    }

    /// What touches a collider from behind, and comes the same way.
    fn behind<'a>(
        &self,
        scope: &Scope<'a>,
        front: &Collider,
        way: Vector,
    ) -> SmallVec<[(Source, &'a Collider); 8]> {
        let touching = 2.0 * self.rules.skin + way.length();
        let follows = |(source, other): &(Source, &Collider)| {
            let meeting = || {
                contact(other.position(), other.shape(), front.position(), front.shape(), touching)
            };
            source.is_in(Layer::Solid)
                && other.parent() != front.parent()
                && meeting().ok().flatten().is_some_and(|it| {
                    cosine(it.normal1, way) > BEHIND
                        && scope.relative_velocity(source, it.point1).dot(way) > 0.0
                })
        };
        let near = Region { core: front.compute_aabb().loosened(touching).into(), reach: 0.0 };
        let mut behind = SmallVec::new();
        scope.queries.each_leaf(&near, |leaf, _| behind.extend(scope.source(leaf).filter(follows)));
        behind
    }
}
