//! The axis against a convex hull, or a custom convex shape, by GJK on its support points.
//!
//! parry merges a hull's faces when they are within 1.5° of each other, so its faces are not the
//! shape that rapier collides with. Its points are.

use super::simplex::{Pair, Simplex, Warmth, narrow, widen};
use super::{Capsule, Placement, Proximity, buried};
use crate::math::Wide;
use crate::tolerances::{GJK, GJK_ROUNDS};
use rapier3d::glamx::DVec3;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::{SharedShape, SupportMap, TypedShape};
use std::cell::Cell;

#[derive(Clone, Debug)]
pub(crate) struct Hull {
    placement: Placement,
    shape: SharedShape,
    warmth: Cell<Warmth>,
}

impl Hull {
    pub fn new(placement: Placement, shape: SharedShape) -> Self {
        Self { placement, shape, warmth: Cell::default() }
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
        self.gjk(capsule, far, hull, |toward| furthest(hull.points(), toward))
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

#[inline]
fn furthest(points: &[Vector], toward: Vector) -> Vector {
    let (fours, rest) = points.as_chunks::<4>();
    let [x, y, z] = [Wide::splat(toward.x), Wide::splat(toward.y), Wide::splat(toward.z)];
    let (mut most, mut best, mut index) =
        (Wide::splat(Real::MIN), Wide::ZERO, Wide::from([0.0, 1.0, 2.0, 3.0]));
    for [a, b, c, d] in fours {
        let reach = Wide::from([a.x, b.x, c.x, d.x]) * x
            + Wide::from([a.y, b.y, c.y, d.y]) * y
            + Wide::from([a.z, b.z, c.z, d.z]) * z;
        best = reach.simd_gt(most).select(index, best);
        most = reach.fast_max(most);
        index += Wide::splat(4.0);
    }
    let (mut winner, mut furthest) = (0, Real::MIN);
    let mut offer = |index: usize, reach: Real| {
        (winner, furthest) = if reach > furthest { (index, reach) } else { (winner, furthest) }
    };
    best.to_array()
        .into_iter()
        .zip(most.to_array())
        .for_each(|(index, reach)| offer(index as u32 as usize, reach));
    (4 * fours.len()..).zip(rest).for_each(|(index, point)| offer(index, point.dot(toward)));
    points.get(winner).copied().unwrap_or(Vector::NAN)
}

#[test]
fn the_furthest_point_is_the_one_that_a_plain_search_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in (1..40).cycle().take(4000) {
        let mut point = |_| Vector::from_array([(); 3].map(|()| random.f64() as Real - 0.5));
        let (toward, points): (Vector, Vec<Vector>) = (point(0), (0..count).map(point).collect());
        assert_eq!(
            furthest(&points, toward).dot(toward),
            points.iter().map(|point| point.dot(toward)).fold(Real::MIN, Real::max)
        );
    }
}
