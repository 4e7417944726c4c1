//! The axis against a convex hull, or a custom convex shape, by GJK on its support points.
//!
//! parry merges a hull's faces when they are within 1.5° of each other, so its faces are not the
//! shape that rapier collides with. Its points are.

use super::simplex::{Pair, Simplex, Warmth, narrow, widen};
use super::support::{Index, furthest};
use super::{Capsule, Placement, Proximity, buried};
use crate::tolerances::{GJK, GJK_ROUNDS};
use rapier3d::glamx::DVec3;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::{SharedShape, SupportMap, TypedShape};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(crate) struct Hull {
    placement: Placement,
    shape: SharedShape,
    index: Option<Rc<Index>>,
    warmth: Cell<Warmth>,
}

impl Hull {
    pub fn new(placement: Placement, shape: SharedShape, index: Option<Rc<Index>>) -> Self {
        Self { placement, shape, index, warmth: Cell::default() }
    }

    pub(super) fn without_trace<T>(&self, ask: impl FnOnce() -> T) -> T {
        let warmth = self.warmth.get();
        let answer = ask();
        self.warmth.set(warmth);
        answer
    }

    /// See [`Solid::proximity`](super::Solid::proximity). `far` is measured from the axis.
    pub(super) fn proximity(&self, capsule: &Capsule, far: Real) -> Proximity {
        let hull = match self.shape.as_typed_shape() {
            TypedShape::ConvexPolyhedron(hull) => hull,
            TypedShape::RoundConvexPolyhedron(round) => &round.inner_shape,
            _ => {
                let nowhere = Proximity::new(capsule.base, Vector::Y, Real::MAX, false);
                let custom = |shape: &dyn SupportMap| {
                    self.gjk(capsule, far, shape, |toward| shape.local_support_point(toward))
                };
                return self.shape.as_support_map().map_or(nowhere, custom);
            }
        };
        self.gjk(capsule, far, hull, |toward| match &self.index {
            Some(index) => index.furthest(hull.points(), toward),
            None => furthest(hull.points(), toward),
        })
    }

    #[inline]
    fn gjk(
        &self,
        capsule: &Capsule,
        far: Real,
        shape: &dyn SupportMap,
        furthest: impl Fn(Vector) -> Vector,
    ) -> Proximity {
        let Placement { basis, origin, .. } = self.placement;
        let far: f64 = Into::into(far);
        let base = widen(basis.transpose() * capsule.base) + widen(origin);
        let up = widen(self.placement.up());
        let (length, core): (f64, f64) = (capsule.length.into(), capsule.core().into());
        let support = |toward: DVec3| Pair {
            point: furthest(narrow(toward)),
            top: length > 0.0 && toward.dot(up) < -GJK,
        };
        let way = |pair: Pair| base + up * if pair.top { length } else { 0.0 } - widen(pair.point);
        let answer = |offset: DVec3, squared: f64, gap: f64, top: f64, on_face: bool| {
            let normal = basis * narrow(offset / squared.sqrt());
            Proximity::new(capsule.axis((length * top) as Real), normal, gap as Real, on_face)
        };

        let mut simplex = Simplex::new(&self.warmth.get(), || support(base.normalize_or(up)), way);
        let mut before = f64::INFINITY;
        for _ in 0..GJK_ROUNDS {
            let (offset, squared, _) = simplex.nearest();
            if squared <= core * core || squared >= before {
                break;
            }
            let next = support(offset);
            let along = offset.dot(way(next));
            if along > 0.0 && along * along > far * far * squared {
                self.warmth.set(simplex.warmth());
                return answer(
                    offset,
                    squared,
                    along / squared.sqrt(),
                    u8::from(next.top).into(),
                    false,
                );
            } else if squared - along <= squared * GJK {
                break;
            } else if !simplex.add(next, way(next)) {
                return buried::in_support_map(capsule, &self.placement, shape);
            }
            before = squared;
        }
        self.warmth.set(simplex.warmth());
        let (offset, squared, top) = simplex.nearest();
        if squared <= core * core {
            return buried::in_support_map(capsule, &self.placement, shape);
        }
        answer(offset, squared, squared.sqrt(), top, simplex.is_face())
    }
}
