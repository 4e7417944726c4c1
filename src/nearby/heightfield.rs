//! The triangles of a heightfield that are in a region.
//!
//! parry's own search is slower, and rounds a corner anew for each cell that has it.

use super::{Bounds, Region};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus as Status, SubShapeId};
use std::ops::Range;

/// The cells along one axis that lie between two coordinates, in a field of that `scale`.
#[inline]
fn cells_between(ends: [Real; 2], scale: Real, count: usize) -> Range<usize> {
    let [a, b] = ends.map(|it| (it / scale + 0.5) * count as Real);
    // A cast rounds down, and stops at zero.
    let (first, last) = if scale < 0.0 { (b, a) } else { (a, b) };
    first as u32 as usize..((last + 1.0) as u32 as usize).min(count)
}

/// Calls `visit` for the triangles of each cell that meets `region`, until that returns false. They are
/// those of `HeightField::triangle_at_id`.
#[inline]
pub(super) fn for_triangles(
    field: &HeightField,
    region: &Region,
    mut visit: impl FnMut(SubShapeId, [Vector; 3]) -> bool,
) {
    let (scale, rows, columns) = (field.scale(), field.nrows(), field.ncols());
    let (heights, statuses) = (field.heights().data(), field.cells_statuses().data());
    let bounds = region.bounds().aabb();
    let along_z = cells_between([bounds.mins.z, bounds.maxs.z], scale.z, rows);
    let [width, depth] = [columns, rows].map(|count| 1.0 / count as Real);
    let at = |line: usize, cell: Real, scale: Real| (cell * line as u32 as Real - 0.5) * scale;
    for column in cells_between([bounds.mins.x, bounds.maxs.x], scale.x, columns) {
        let (x0, x1) = (at(column, width, scale.x), at(column + 1, width, scale.x));
        for row in along_z.clone() {
            let (z0, z1) = (at(row, depth, scale.z), at(row + 1, depth, scale.z));
            let first = column * (rows + 1) + row;
            let corner = |x, z, next: usize| Vector::new(x, heights[first + next] * scale.y, z);
            let (a, b) = (corner(x0, z0, 0), corner(x0, z1, 1));
            let (c, d) = (corner(x1, z0, rows + 1), corner(x1, z1, rows + 2));
            let [one, other] = [Bounds::between(a, d), Bounds::between(b, c)];
            if !region.meets_bounds(one.merged(other)) {
                continue;
            }
            let cell = column * rows + row;
            let status = statuses[cell];
            let (left, right) = match status.contains(Status::ZIGZAG_SUBDIVISION) {
                true => ([a, b, d], [a, d, c]),
                false => ([a, b, c], [b, d, c]),
            };
            let mut offer = |removed: Status, id: usize, corners| {
                status.contains(removed) || visit(id as SubShapeId, corners)
            };
            if !(offer(Status::LEFT_TRIANGLE_REMOVED, cell, left)
                && offer(Status::RIGHT_TRIANGLE_REMOVED, cell + rows * columns, right))
            {
                return;
            }
        }
    }
}

#[test]
fn the_triangles_are_parrys_and_none_in_the_region_is_left_out() {
    use rapier3d::prelude::Array2;
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let (rows, columns) = (random.usize(2..9), random.usize(2..9));
        let heights = (0..rows * columns).map(|_| random.f64() as Real).collect();
        let mut point = |reach: Real| {
            Vector::from_array([(); 3].map(|()| (2.0 * random.f64() as Real - 1.0) * reach))
        };
        let mut field = HeightField::new(Array2::new(rows, columns, heights), point(6.0));
        let centre = point(3.0);
        let region = Region { core: Bounds::between(centre, centre + point(1.0)), reach: 0.4 };
        for status in field.cells_statuses_mut().data_mut() {
            *status = Status::from_bits_truncate(random.u8(..8) & random.u8(..8));
        }
        let mut visited = Vec::new();
        for_triangles(&field, &region, |id, corners| {
            assert_eq!(field.triangle_at_id(id).map(|it| *it.vertices()), Some(corners));
            visited.push(id);
            true
        });
        for id in 0..2 * (field.nrows() * field.ncols()) as u32 {
            let meets = field.triangle_at_id(id).is_some_and(|it| region.meets(&it.local_aabb()));
            assert!(!meets || visited.contains(&id), "triangle {id} of {field:?} in {region:?}");
            found += usize::from(meets);
        }
    }
    assert!(found > 2000, "only {found} were in their regions");
}
