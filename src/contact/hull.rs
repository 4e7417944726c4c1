//! The axis against a convex hull, or a custom convex shape, by GJK on its support points.
//!
//! parry merges a hull's faces when they are within 1.5° of each other, so its faces are not the
//! shape that rapier collides with. Its points are.

use super::simplex::{Simplex, Vertex, narrow, widen};
use super::{Capsule, Placement, Proximity, buried};
use rapier3d::glamx::DVec3;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::{SharedShape, SupportMap, TypedShape};

/// A polytope takes a handful of rounds. Only a curved custom shape can take them all.
const ROUNDS: usize = 48;

#[derive(Clone, Debug)]
pub(crate) struct Hull {
    pub placement: Placement,
    pub shape: SharedShape,
}

impl Hull {
    pub(super) fn proximity(&self, capsule: &Capsule) -> Proximity {
        match self.shape.as_typed_shape() {
            TypedShape::ConvexPolyhedron(hull) => self.gjk(capsule, hull),
            TypedShape::RoundConvexPolyhedron(round) => self.gjk(capsule, &round.inner_shape),
            _ => match self.shape.as_support_map() {
                Some(shape) => self.gjk(capsule, shape),
                None => Proximity::new(capsule.base, Vector::Y, Real::MAX, false),
            },
        }
    }

    fn gjk(&self, capsule: &Capsule, shape: &dyn SupportMap) -> Proximity {
        let Placement { basis, origin } = self.placement;
        let base = widen(basis.transpose() * capsule.base) + widen(origin);
        let up = widen(self.placement.up());
        let (length, core): (f64, f64) = (capsule.length.into(), capsule.core().into());
        let support = |toward_axis: DVec3| {
            let height = if toward_axis.dot(up) < -1e-9 { length } else { 0.0 };
            let point = widen(shape.local_support_point(narrow(toward_axis)));
            let offset = base + up * height - point;
            Vertex { offset, height }
        };

        let mut simplex = Simplex::point(support(base.normalize_or(up)));
        for _ in 0..ROUNDS {
            let (offset, squared) = (simplex.nearest.offset, simplex.distance_squared());
            if squared <= core * core {
                break;
            }
            let next = support(offset);
            if squared - offset.dot(next.offset) <= squared * 1e-9 {
                break;
            }
            match simplex.with(next) {
                Some(grown) if grown.distance_squared() < squared => simplex = grown,
                Some(_) => break,
                None => return buried::in_support_map(capsule, &self.placement, shape),
            }
        }
        let distance = simplex.distance_squared().sqrt();
        if distance <= core {
            return buried::in_support_map(capsule, &self.placement, shape);
        }
        let normal = basis * narrow(simplex.nearest.offset / distance);
        let on_axis = capsule.axis(simplex.nearest.height as Real);
        Proximity::new(on_axis, normal, distance as Real, simplex.is_face())
    }
}
