//! An order for poses and for shapes, by their numbers alone.

use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::shape::{Compound, HeightField, Shape, TypedShape, Voxels};
use std::cmp::Ordering;

/// By the first that differs.
fn by_numbers(lists: [impl IntoIterator<Item = Real>; 2]) -> Ordering {
    let [a, b] = lists.map(|it| it.into_iter().map(|value| (value + 0.0).to_bits()));
    a.cmp(b)
}

fn by_points(lists: [impl IntoIterator<Item = Vector>; 2]) -> Ordering {
    by_numbers(lists.map(|it| it.into_iter().flat_map(|point| point.to_array())))
}

pub(super) fn by_pose(a: &Pose, b: &Pose) -> Ordering {
    by_numbers([a, b].map(|it| it.translation.to_array()))
        .then_with(|| by_numbers([a, b].map(|it| it.rotation.to_array())))
}

/// Two shapes are equal only if they are the same solid, or are custom shapes with the same bounds.
///
/// Levels often bake each piece's place into its points, so this is asked in most moves. It stops at the first
/// number that differs.
pub(super) fn by_shape(a: &dyn Shape, b: &dyn Shape) -> Ordering {
    if std::ptr::addr_eq(a, b) {
        return Ordering::Equal;
    }
    (a.shape_type() as u8).cmp(&(b.shape_type() as u8)).then_with(|| by_details(a, b))
}

/// Of two shapes of one type.
fn by_details(a: &dyn Shape, b: &dyn Shape) -> Ordering {
    use TypedShape::*;
    let by_bounds =
        || by_points([a, b].map(Shape::compute_local_aabb).map(|it| [it.mins, it.maxs]));
    let by_radius = |a: Real, b: Real| by_numbers([[a], [b]]);
    macro_rules! round {
        ($a:ident, $b:ident) => {
            by_details(&$a.inner_shape, &$b.inner_shape)
                .then(by_radius($a.border_radius, $b.border_radius))
        };
    }
    match (a.as_typed_shape(), b.as_typed_shape()) {
        (Segment(a), Segment(b)) => by_points([a, b].map(|it| [it.a, it.b])),
        (Triangle(a), Triangle(b)) => by_points([a, b].map(|it| *it.vertices())),
        (HalfSpace(a), HalfSpace(b)) => by_points([[a.normal], [b.normal]]),
        (Capsule(a), Capsule(b)) => {
            by_details(&a.segment, &b.segment).then(by_radius(a.radius, b.radius))
        }
        (ConvexPolyhedron(a), ConvexPolyhedron(b)) => {
            by_points([a, b].map(|it| it.points().iter().copied()))
        }
        // Not by their vertices, which the meshes of one level may share.
        (TriMesh(a), TriMesh(b)) => {
            by_points([a, b].map(|it| it.triangles().flat_map(|it| *it.vertices())))
        }
        (Polyline(a), Polyline(b)) => {
            by_points([a, b].map(|it| it.segments().flat_map(|it| [it.a, it.b])))
        }
        (HeightField(a), HeightField(b)) => by_bounds().then_with(|| by_heights([a, b])),
        (Voxels(a), Voxels(b)) => by_bounds().then_with(|| by_cells([a, b])),
        (Compound(a), Compound(b)) => by_bounds().then_with(|| by_children([a, b])),
        (RoundCuboid(a), RoundCuboid(b)) => round!(a, b),
        (RoundTriangle(a), RoundTriangle(b)) => round!(a, b),
        (RoundCylinder(a), RoundCylinder(b)) => round!(a, b),
        (RoundCone(a), RoundCone(b)) => round!(a, b),
        (RoundConvexPolyhedron(a), RoundConvexPolyhedron(b)) => round!(a, b),
        _ => by_bounds(),
    }
}

fn by_heights(fields @ [a, b]: [&HeightField; 2]) -> Ordering {
    (a.num_cells_ij().cmp(&b.num_cells_ij()))
        .then_with(|| by_points([[a.scale()], [b.scale()]]))
        .then_with(|| by_numbers(fields.map(|it| it.heights().data().iter().copied())))
        .then_with(|| a.cells_statuses().data().cmp(b.cells_statuses().data()))
}

fn by_cells(grids: [&Voxels; 2]) -> Ordering {
    by_points(grids.map(|it| [it.voxel_size()]))
        .then_with(|| by_points(grids.map(|it| it.voxels().map(|voxel| voxel.center))))
}

fn by_children(compounds: [&Compound; 2]) -> Ordering {
    let [a, b] = compounds.map(Compound::shapes);
    let mut pairs = a.iter().zip(b).map(|((a_pose, a), (b_pose, b))| {
        by_pose(a_pose, b_pose).then_with(|| by_shape(&**a, &**b))
    });
    pairs.find(|it| it.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}
