//! Random shapes of every kind that rapier has.

use crate::level::{height_mesh, heightfield};
use crate::levels::{between, rock_points};
use fastrand::Rng;
use rapier3d::prelude::*;

/// A point within `reach` of the origin along each axis.
pub fn point(random: &mut Rng, reach: Real) -> Vector {
    Vector::from_array([(); 3].map(|()| between(random, -reach, reach)))
}

/// Often square to the axes or only yawed, since that is where ties are.
pub fn rotation(random: &mut Rng) -> Rotation {
    match random.u8(..4) {
        0 => Rotation::IDENTITY,
        1 => Rotation::from_rotation_y(between(random, 0.0, 7.0)),
        2 => {
            Rotation::from_axis_angle(Vector::AXES[random.usize(..3)], std::f32::consts::FRAC_PI_2)
        }
        _ => Rotation::from_scaled_axis(point(random, 3.0)),
    }
}

/// The kinds below this number are convex.
pub const CONVEX_KINDS: u8 = 14;
/// The convex kind that has no bounds.
pub const HALF_SPACE: u8 = 13;
/// How many kinds there are.
pub const KINDS: u8 = 19;

/// A shape about `scale` across.
pub fn shape(random: &mut Rng, kind: u8, scale: Real) -> SharedShape {
    let size = (point(random, 1.0).abs() + 0.02) * scale;
    let [a, b, c] = [(); 3].map(|()| point(random, 1.5 * scale));
    let border = between(random, 0.01, 0.3) * scale;
    let bumps =
        move |x: Real, z: Real| size.y * (2.0 * x / scale).sin() * ((3.0 * z + a.x) / scale).cos();
    let mut rock = |count| rock_points(random, count, size + 0.1 * scale);
    match kind {
        0 => SharedShape::cuboid(size.x, size.y, size.z),
        1 => SharedShape::round_cuboid(size.x, size.y, size.z, border),
        2 => SharedShape::ball(size.x),
        3 => SharedShape::capsule(a, b, border),
        4 => SharedShape::segment(a, b),
        5 => SharedShape::triangle(a, b, c),
        6 => SharedShape::round_triangle(a, b, c, border),
        7 => SharedShape::cylinder(size.y, size.x),
        8 => SharedShape::round_cylinder(size.y, size.x, border),
        9 => SharedShape::cone(size.y, size.x),
        10 => SharedShape::round_cone(size.y, size.x, border),
        // parry finds no hull for a few sets of points.
        11 => SharedShape::convex_hull(&rock(12)).unwrap_or(SharedShape::ball(size.x)),
        12 => SharedShape::round_convex_hull(&rock(8), border).unwrap_or(SharedShape::ball(size.x)),
        HALF_SPACE => SharedShape::halfspace(a.normalize()),
        14 => heightfield(3.0 * scale, 5, bumps).shape,
        15 => height_mesh(3.0 * scale, 5, bumps).shape,
        16 => SharedShape::polyline(vec![a, b, c, size], None),
        17 => SharedShape::voxels(
            size * 0.5 + 0.1 * scale,
            &[(); 12].map(|()| point(random, 2.5).as_ivec3()),
        ),
        _ => SharedShape::compound(Vec::from([0, 3, 7, 11, 14, 17].map(|kind| {
            let pose = Pose::from_parts(point(random, 1.5 * scale), rotation(random));
            (pose, shape(random, kind, scale))
        }))),
    }
}
