//! One look around at the start of a tick: what is near, and what of it moves.

use super::limits::{LOOKOUT, THRONG};
use crate::badge::{Badge, Drive};
use crate::mover::Rules;
use crate::nearby::{Bounds, Layer, Leaf, Mobility, Scope, Scouted, Source};
use crate::tolerances::TELEPORT;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use smallvec::SmallVec;

/// A body near the capsule that does not go with its frame.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub body: RigidBodyHandle,
    /// One of its colliders.
    pub collider: ColliderHandle,
    /// That collider's, by which neighbours are ordered.
    leaf: Leaf,
    pub mobility: Mobility,
    pub layer: Layer,
    /// Around those of its colliders that are near.
    pub bounds: Aabb,
}

type Neighbours = SmallVec<[Neighbour; 16]>;

/// Room for all that a tightly packed crowd has within the lookout.
pub(super) type OtherColliders = SmallVec<[u32; 32]>;

/// The other characters within the lookout.
#[derive(Debug, Default)]
pub(super) struct Others {
    /// The indices of their colliders. One too many to keep shows as a full list.
    pub colliders: OtherColliders,
    /// How much of the way to the nearest one ahead its move is. Negative if all are behind.
    pub closing: Option<Real>,
    /// The greatest speed of those that shove.
    pub fastest: Option<Real>,
    /// How many stand within its radius.
    inside: usize,
}

impl Others {
    pub fn is_throng(&self) -> bool {
        self.inside >= THRONG
    }

    #[inline(always)]
    fn add(
        &mut self,
        rules: &Rules,
        handle: ColliderHandle,
        other: &Collider,
        [feet, way]: [Vector; 2],
    ) {
        if self.colliders.len() < self.colliders.inline_size() {
            self.colliders.push(handle.into_raw_parts().0);
        }
        let toward = other.translation() - feet;
        let squared = toward.length_squared();
        self.inside += usize::from(squared < rules.radius * rules.radius);
        let most = |most: Option<Real>, value: Real| Some(most.map_or(value, |it| it.max(value)));
        // A ball, since the lookout's box would depend on how the world is turned.
        if squared > 0.0 && squared < rules.height * rules.height {
            self.closing = most(self.closing, way.dot(toward) / squared);
        }
        if let Some(Drive { velocity: [x, z], .. }) = Drive::of(other) {
            self.fastest = most(self.fastest, (x * x + z * z).sqrt());
        }
    }
}

pub(super) struct Company {
    pub scouted: Scouted,
    /// In the [order](crate::nearby::Queries::order) of their colliders.
    pub neighbours: Neighbours,
    /// Whether there are solids at rest in the world.
    pub fixed_solids: bool,
    /// Whether there are sensors at rest in the world, and at rest in the frame.
    pub still_sensors: [bool; 2],
}

pub(super) fn lookout(rules: &Rules) -> Real {
    LOOKOUT * rules.height
}

impl Company {
    /// For a look around the way of the `ride`, and further by the length of its `own` move.
    #[inline(always)]
    pub fn new(rules: &Rules, ride: [Vector; 2], own: Vector) -> Self {
        let region = rules.region(ride, lookout(rules) + own.length().min(rules.height));
        let (scouted, neighbours) = (Scouted::new(region), SmallVec::new());
        Self { scouted, neighbours, fixed_solids: false, still_sensors: [false; 2] }
    }

    /// Takes that look. `way` is where the ride ends, and its own move. What moves is looked for as far off as
    /// it can be after crossing the capsule.
    #[inline]
    pub fn scout(
        &mut self,
        scope: &Scope<'_>,
        rules: &Rules,
        way: [Vector; 2],
        others: &mut Others,
    ) {
        let Self { scouted, neighbours, fixed_solids, still_sensors } = self;
        let region = *scouted.region();
        let beyond = (TELEPORT * rules.height - rules.radius - region.reach).max(0.0);
        scope.scout(
            scouted,
            beyond,
            #[inline(always)]
            |source, collider, bounds| {
                let is_sensor = source.layer == Layer::Sensor;
                match source.mobility {
                    _ if source.layer == Layer::Soft => {}
                    Mobility::Fixed if is_sensor => still_sensors[0] = true,
                    Mobility::InFrame if is_sensor => still_sensors[1] = true,
                    Mobility::Fixed => *fixed_solids = true,
                    Mobility::InFrame => {}
                    Mobility::Character if others.is_throng() => return false,
                    Mobility::Character if !is_sensor => {
                        if region.meets_bounds(bounds) {
                            others.add(rules, source.collider, collider, way);
                        }
                        let body = scope.queries.parent(collider);
                        let is_pushed = Badge::of(collider).is_some_and(|badge| badge.pushed > 0);
                        if is_pushed
                            || body.is_some_and(|(_, it)| !scope.drift.matches(it.linvel()))
                        {
                            add(neighbours, scope, source, collider, bounds);
                        }
                    }
                    _ => add(neighbours, scope, source, collider, bounds),
                }
                true
            },
        );
        if others.is_throng() {
            *others = Others { inside: THRONG, ..Others::default() };
            self.neighbours.retain(|it| it.mobility != Mobility::Character);
        }
        self.neighbours.sort_unstable_by(|a, b| scope.queries.compare(&a.leaf, &b.leaf));
    }

    pub fn in_layer(&self, layer: Layer) -> impl Iterator<Item = &Neighbour> {
        self.neighbours.iter().filter(move |neighbour| neighbour.layer == layer)
    }

    /// The loose bodies within the lookout. Those further off are neighbours only while they move.
    pub fn loose_in_sight(&self) -> impl Iterator<Item = &Neighbour> {
        self.in_layer(Layer::Loose).filter(|it| self.is_in_sight(it))
    }

    pub fn is_in_sight(&self, neighbour: &Neighbour) -> bool {
        self.scouted.region().meets(&neighbour.bounds)
    }
}

fn add(
    neighbours: &mut Neighbours,
    scope: &Scope<'_>,
    source: Source,
    collider: &Collider,
    bounds: Bounds,
) {
    let Some(body) = collider.parent() else { return };
    let Source { collider, mobility, layer, .. } = source;
    let (leaf, bounds) = (scope.queries.leaf_of(collider), bounds.aabb());
    match neighbours.iter_mut().rfind(|it| (it.body, it.layer) == (body, layer)) {
        Some(known) => {
            known.bounds.merge(&bounds);
            if scope.queries.compare(&leaf, &known.leaf).is_lt() {
                (known.collider, known.leaf, known.mobility) = (collider, leaf, mobility);
            }
        }
        None => neighbours.push(Neighbour { body, collider, leaf, mobility, layer, bounds }),
    }
}
