//! From rapier's shapes to convex cores.

use crate::convert::{Frame, frame, to_world};
use crate::hull::Hull;
use crate::part::Core;
use crate::solid::Solid;
use crate::triangle::Triangle;
use crate::{V, wide};
use nalgebra::Translation3;
use rapier3d::math::Vector;
use rapier3d::parry::shape::{self, Shape, TypedShape};

/// Calls `add` with the world-space core and the rounding radius of each part of a shape.
pub(crate) fn flatten(shape: &dyn Shape, at: Frame, add: &mut impl FnMut(Core, f32)) {
    let place = |point: Vector| to_world(&at, wide(point));
    let segment = |s: &shape::Segment| Core::Segment(place(s.a), place(s.b));
    let triangle = |t: &shape::Triangle| Core::Triangle(Triangle::new([t.a, t.b, t.c].map(place)));
    let solid = |solid: Solid| Core::Solid(at, solid);
    let cuboid = |c: &shape::Cuboid| solid(Solid::Cuboid { half: wide(c.half_extents) });
    let cylinder = |c: &shape::Cylinder| {
        solid(Solid::Cylinder { half_height: c.half_height.into(), radius: c.radius.into() })
    };
    let cone = |c: &shape::Cone| {
        solid(Solid::Cone { half_height: c.half_height.into(), radius: c.radius.into() })
    };
    let hull = |h: &shape::ConvexPolyhedron| {
        let points: Vec<V> = h.points().iter().copied().map(wide).collect();
        solid(Solid::Hull(Hull::new(&points)))
    };

    match shape.as_typed_shape() {
        TypedShape::Ball(s) => {
            add(Core::Segment(place(Vector::ZERO), place(Vector::ZERO)), s.radius)
        }
        TypedShape::Capsule(s) => add(segment(&s.segment), s.radius),
        TypedShape::Segment(s) => add(segment(s), 0.0),
        TypedShape::Triangle(s) => add(triangle(s), 0.0),
        TypedShape::Cuboid(s) => add(cuboid(s), 0.0),
        TypedShape::Cylinder(s) => add(cylinder(s), 0.0),
        TypedShape::Cone(s) => add(cone(s), 0.0),
        TypedShape::ConvexPolyhedron(s) => add(hull(s), 0.0),
        TypedShape::RoundTriangle(s) => add(triangle(&s.inner_shape), s.border_radius),
        TypedShape::RoundCuboid(s) => add(cuboid(&s.inner_shape), s.border_radius),
        TypedShape::RoundCylinder(s) => add(cylinder(&s.inner_shape), s.border_radius),
        TypedShape::RoundCone(s) => add(cone(&s.inner_shape), s.border_radius),
        TypedShape::RoundConvexPolyhedron(s) => add(hull(&s.inner_shape), s.border_radius),
        TypedShape::HalfSpace(s) => {
            let normal = wide(s.normal).normalize();
            add(solid(Solid::HalfSpace { normal }), 0.0);
        }
        TypedShape::Polyline(s) => s.segments().for_each(|s| add(segment(&s), 0.0)),
        TypedShape::TriMesh(s) => s.triangles().for_each(|t| add(triangle(&t), 0.0)),
        TypedShape::HeightField(s) => s.triangles().for_each(|t| add(triangle(&t), 0.0)),
        TypedShape::Voxels(s) => {
            let size = wide(s.voxel_size());
            for voxel in s.voxels().filter(|voxel| !voxel.state.is_empty()) {
                // Parry's own centres are rounded to `f32`, which would open cracks between voxels.
                let cell = V::from(voxel.grid_coords.to_array().map(f64::from));
                let centre = Translation3::from(cell.add_scalar(0.5).component_mul(&size));
                add(Core::Solid(at * centre, Solid::Cuboid { half: 0.5 * size.abs() }), 0.0);
            }
        }
        TypedShape::Compound(s) => {
            for (pose, child) in s.shapes() {
                flatten(&**child, at * frame(pose), add);
            }
        }
        TypedShape::Custom(_) => panic!("the oracle cannot read a custom shape"),
    }
}
