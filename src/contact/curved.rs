//! The axis against a cylinder, a cone or a custom shape, through parry's point projection.

use super::{Capsule, Placement, Proximity, buried};
use crate::tolerances::{CURVE_ROUNDS, LEVEL, ON_CURVED_FACE};
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::{Shape, SharedShape, TypedShape};

#[derive(Clone, Debug)]
pub(crate) struct Curved {
    pub placement: Placement,
    pub shape: SharedShape,
}

/// The way from the shape to one point of the axis, in the frame. Zero inside the shape.
#[derive(Clone, Copy)]
struct Sample {
    height: Real,
    offset: Vector,
}

impl Sample {
    fn nearer(self, other: Self) -> Self {
        if other.offset.length_squared() < self.offset.length_squared() { other } else { self }
    }

    /// The distance falls no further above here.
    fn is_past_nearest(&self) -> bool {
        self.offset.y >= -LEVEL * self.offset.length()
    }
}

impl Curved {
    pub(super) fn proximity(&self, capsule: &Capsule) -> Proximity {
        let shape: &dyn Shape = match self.shape.as_typed_shape() {
            TypedShape::RoundCylinder(round) => &round.inner_shape,
            TypedShape::RoundCone(round) => &round.inner_shape,
            _ => &*self.shape.0,
        };
        let sample = |height: Real| {
            let point = self.placement.to_shape(capsule.axis(height));
            let offset =
                self.placement.basis * (point - shape.project_local_point(point, true).point);
            Sample { height, offset }
        };
        // A concave shape is taken to be convex over each radius of the axis.
        let sections = if shape.is_convex() {
            1.0
        } else {
            (capsule.length / capsule.radius).ceil().clamp(1.0, 32.0)
        };
        let section = |i: u8| {
            let [low, high] = [i, i + 1].map(|i| capsule.length * Real::from(i) / sections);
            nearest_between(low, high, sample)
        };
        let nearest = (1..sections as u8).map(section).fold(section(0), Sample::nearer);

        let distance = nearest.offset.length();
        if distance > capsule.core() {
            let normal = nearest.offset / distance;
            let on_face = is_smooth(shape, self.placement.basis.transpose() * normal);
            Proximity::new(capsule.axis(nearest.height), normal, distance, on_face)
        } else if let Some(convex) = shape.as_support_map() {
            buried::in_support_map(capsule, &self.placement, convex)
        } else {
            self.to_surface(capsule, nearest.height)
        }
    }

    /// The way out of a shape that has no support points: to the surface from the deepest of the
    /// axis's ends and its point at `height`.
    #[cold]
    fn to_surface(&self, capsule: &Capsule, height: Real) -> Proximity {
        let way = |height: Real| {
            let point = self.placement.to_shape(capsule.axis(height));
            let projection = self.shape.project_local_point(point, false);
            let offset = self.placement.basis * (point - projection.point);
            let side = if projection.is_inside { -1.0 } else { 1.0 };
            let normal = (offset * side).normalize_or(Vector::Y);
            Proximity::new(capsule.axis(height), normal, offset.length() * side, true)
        };
        [way(height), way(capsule.length)]
            .into_iter()
            .fold(way(0.0), |a, b| if b.gap < a.gap { b } else { a })
    }
}

/// The distance to a convex shape falls and then rises along the axis, and the offset's Y is its
/// slope: find where that crosses zero.
fn nearest_between(low: Real, high: Real, sample: impl Fn(Real) -> Sample) -> Sample {
    let mut low = sample(low);
    if low.is_past_nearest() {
        return low;
    }
    let mut high = sample(high);
    if !high.is_past_nearest() {
        return high;
    }
    for round in 0..CURVE_ROUNDS {
        let secant = (low.offset.y / (low.offset.y - high.offset.y)).min(1.0);
        let share = if round % 2 == 0 { 0.5 } else { secant };
        let middle = sample(low.height + (high.height - low.height) * share);
        if middle.offset.y.abs() <= LEVEL * middle.offset.length() {
            return middle;
        }
        *(if middle.is_past_nearest() { &mut high } else { &mut low }) = middle;
    }
    high
}

/// Whether `normal`, in the shape's space, belongs to a cap or a side rather than a rim or a tip.
fn is_smooth(shape: &dyn Shape, normal: Vector) -> bool {
    let side = match shape.as_typed_shape() {
        TypedShape::Cylinder(_) => 0.0,
        TypedShape::Cone(cone) => {
            cone.radius / Vector::new(cone.radius, 2.0 * cone.half_height, 0.0).length()
        }
        _ => return true,
    };
    (normal.y - side).abs() < ON_CURVED_FACE || normal.x.abs() + normal.z.abs() < ON_CURVED_FACE
}
