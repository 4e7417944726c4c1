//! The way out of a convex part that the axis runs into.

use super::{Capsule, Placement, Proximity};
use crate::tolerances::SAME_DEPTH;
use rapier3d::math::{Matrix, Pose, Real, Vector};
use rapier3d::parry::query::details::contact_support_map_support_map;
use rapier3d::parry::shape::{Segment, SupportMap};

/// The shortest way out along any of `directions` or their opposites, all in the shape's space.
/// `extent` says how far the shape reaches past the axis's base in a direction.
pub(super) fn shortest(
    capsule: &Capsule,
    basis: &Matrix,
    directions: impl Iterator<Item = Vector>,
    extent: impl Fn(Vector) -> Real,
) -> Proximity {
    let way =
        |direction: Vector| Proximity::to_plane(capsule, *basis * direction, -extent(direction));
    // Starting with up makes it win a tie.
    directions.flat_map(|direction| [way(direction), way(-direction)]).fold(
        way(basis.row(1)),
        |best, next| {
            if next.gap > best.gap + capsule.core() * SAME_DEPTH { next } else { best }
        },
    )
}

/// parry proposes the direction. The depth is measured along it, so a poor proposal gives a longer
/// way out, never a wrong one.
#[cold]
pub(super) fn in_support_map(
    capsule: &Capsule,
    placement: &Placement,
    shape: &dyn SupportMap,
) -> Proximity {
    let base = placement.to_shape(capsule.base);
    let up = placement.up();
    let axis = Segment::new(base, base + up * capsule.length);
    let proposed = contact_support_map_support_map(&Pose::IDENTITY, shape, &axis, capsule.radius)
        .and_then(|contact| contact.normal1.try_normalize());
    let outward = base.reject_from_normalized(up).try_normalize();
    let directions = Vector::AXES.into_iter().chain(outward).chain(proposed);
    shortest(capsule, &placement.basis, directions, |direction| {
        (shape.local_support_point(direction) - base).dot(direction)
    })
}
