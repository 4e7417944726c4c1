//! Convex solids in their own space, and their offsets to a point.

use crate::V;
use crate::hull::Hull;
use crate::triangle::{segment_offset, shorter};

pub(crate) enum Solid {
    Cuboid {
        half: V,
    },
    /// Around the y axis.
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    /// Around the y axis, apex up.
    Cone {
        half_height: f64,
        radius: f64,
    },
    /// Everything behind the plane through the origin with this unit normal.
    HalfSpace {
        normal: V,
    },
    Hull(Hull),
}

impl Solid {
    /// The vector from the solid's nearest point to `point`: zero inside.
    pub fn offset(&self, point: V) -> V {
        match *self {
            Self::Cuboid { half } => box_offset(half, point),
            Self::Cylinder { half_height, radius } => {
                revolved(point, |p| box_offset(V::new(radius, half_height, 0.0), p))
            }
            Self::Cone { half_height, radius } => {
                revolved(point, |p| cone_section_offset(half_height, radius, p))
            }
            Self::HalfSpace { normal } => normal * point.dot(&normal).max(0.0),
            Self::Hull(ref hull) => hull.offset(point),
        }
    }
}

fn box_offset(half: V, point: V) -> V {
    point - point.sup(&-half).inf(&half)
}

/// The nearest point of a solid of revolution lies in the plane through its axis and the point, so
/// the problem is solved there, with x as the distance from the axis.
fn revolved(point: V, section_offset: impl Fn(V) -> V) -> V {
    let radial = V::new(point.x, 0.0, point.z);
    let offset = section_offset(V::new(radial.norm(), point.y, 0.0));
    radial.try_normalize(0.0).unwrap_or_default() * offset.x + V::y() * offset.y
}

fn cone_section_offset(half_height: f64, radius: f64, p: V) -> V {
    let under_slope = p.x * 2.0 * half_height <= radius * (half_height - p.y);
    if p.y.abs() <= half_height && p.x <= radius && under_slope {
        return V::zeros();
    }
    let apex = V::y() * half_height;
    let rim = V::new(radius, -half_height, 0.0);
    shorter(segment_offset(-apex, rim, p), segment_offset(apex, rim, p))
}
