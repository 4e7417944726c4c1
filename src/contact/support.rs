//! The point of a hull that is furthest in a direction: by a look at each, or through an index.

use super::Vectors;
use crate::math::Wide;
use crate::shortcuts::Shortcut;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{Shape, SharedShape};
use std::rc::Rc;
use std::sync::{Arc, Weak};

/// A hull of fewer points is searched faster without an index.
const MANY_POINTS: usize = 96;
/// The points of a cluster, in fours.
const FOURS: usize = 4;
const CLUSTER: usize = 4 * FOURS;
/// The hulls that a thread keeps an index of.
const KEPT: usize = 8;
/// The gathers of a hull that cost about as much as making its index. One that is met less often gets none.
const WORTH_IT: u8 = 16;

/// Of points that are as far, the one with the least [`rank`].
#[inline]
pub(super) fn furthest(points: &[Vector], toward: Vector) -> Vector {
    let (fours, rest) = points.as_chunks::<4>();
    let way = Vectors::splat(toward);
    let (mut most, mut best, mut index) =
        (Wide::splat(Real::MIN), Wide::ZERO, Wide::from([0.0, 1.0, 2.0, 3.0]));
    for four in fours {
        let reach = Vectors::new(*four).dot(way);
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

/// The order in which [`furthest`] meets the points of a hull of `count`.
#[inline]
fn rank(index: u32, count: usize) -> (u32, u32) {
    (if (index as usize) < count - count % 4 { index % 4 } else { 4 }, index)
}

/// A hull's points in clusters of neighbours, each with its box.
pub(crate) struct Index {
    pub bounds: Aabb,
    /// The least and the greatest corners of four clusters.
    boxes: Vec<[Vectors; 2]>,
    clusters: Vec<[Vectors; FOURS]>,
    /// Each point's place in the hull, in the order of the clusters.
    places: Vec<u32>,
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").finish_non_exhaustive()
    }
}

/// Halves the points across their longest side, again and again.
fn sort_into_clusters(places: &mut [u32], points: &[Vector]) {
    if places.len() > CLUSTER {
        let size = Aabb::from_points(places.iter().map(|it| points[*it as usize])).extents();
        let (axis, half) = (size.max_position(), (places.len() / 2).next_multiple_of(CLUSTER));
        let along = |place: &u32| points[*place as usize][axis];
        places.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
        let (first, second) = places.split_at_mut(half);
        sort_into_clusters(first, points);
        sort_into_clusters(second, points);
    }
}

impl Index {
    fn empty() -> Self {
        let bounds = Aabb::new_invalid();
        Self { bounds, boxes: Vec::new(), clusters: Vec::new(), places: Vec::new() }
    }

    fn fill(&mut self, points: &[Vector], bounds: Aabb) {
        self.bounds = bounds;
        let Self { boxes, clusters, places, .. } = self;
        places.clear();
        places.extend(0..points.len() as u32);
        sort_into_clusters(places, points);
        // The last clusters are filled up with repeats.
        places.resize(points.len().next_multiple_of(4 * CLUSTER), places[points.len() - 1]);
        let point = |place: u32| points[place as usize];
        let all = places.as_chunks::<CLUSTER>().0;
        clusters.clear();
        clusters.extend(all.iter().map(|cluster| {
            std::array::from_fn(|i| Vectors::new(cluster.as_chunks().0[i].map(point)))
        }));
        boxes.clear();
        boxes.extend(all.as_chunks::<4>().0.iter().map(|four| {
            let four = four.map(|cluster| Aabb::from_points(cluster.map(point)));
            [four.map(|it| it.mins), four.map(|it| it.maxs)].map(Vectors::new)
        }));
    }

    /// What [`furthest`] gives. Rounding keeps the order of numbers, so no point reaches past its box's corner.
    pub(super) fn furthest(&self, points: &[Vector], toward: Vector) -> Vector {
        let way = Vectors::splat(toward);
        let [x, y, z] = toward.to_array().map(|it| usize::from(it > 0.0));
        let corners = |it: &[Vectors; 2]| Vectors { x: it[x].x, y: it[y].y, z: it[z].z }.dot(way);
        let greatest = |of: Wide| of.to_array().into_iter().fold(Real::MIN, greater);
        let (mut place, mut most) = (0, Real::MIN);
        let search = |cluster: usize, place: &mut u32, most: &mut Real| {
            let reaches = self.clusters[cluster].map(|four| four.dot(way));
            let own = greatest(reaches.into_iter().fold(Wide::splat(Real::MIN), Wide::fast_max));
            if own >= *most {
                let lanes = reaches.map(|it| it.simd_eq(Wide::splat(own)).to_bitmask());
                for i in ones(lanes.into_iter().rfold(0, |all, four| all << 4 | four)) {
                    let new = self.places[CLUSTER * cluster + i];
                    if own > *most || rank(new, points.len()) < rank(*place, points.len()) {
                        (*place, *most) = (new, own);
                    }
                }
            }
        };

        // The cluster whose box reaches furthest mostly has a point that rules out all but a few others.
        let (mut top, mut first, mut number) =
            (Wide::splat(Real::MIN), Wide::ZERO, Wide::from([0.0, 1.0, 2.0, 3.0]));
        for reach in self.boxes.iter().map(corners) {
            (first, top) = (reach.simd_gt(top).select(number, first), reach.fast_max(top));
            number += Wide::splat(4.0);
        }
        let lane = top.simd_eq(Wide::splat(greatest(top))).to_bitmask().trailing_zeros();
        let first = first.to_array()[lane as usize % 4] as u32 as usize;
        search(first, &mut place, &mut most);
        for (number, reach) in self.boxes.iter().map(corners).enumerate() {
            let rivals = ones(reach.simd_ge(Wide::splat(most)).to_bitmask());
            for cluster in rivals.map(|lane| 4 * number + lane).filter(|it| *it != first) {
                search(cluster, &mut place, &mut most);
            }
        }
        Shortcut::HullIndex.taken(points[place as usize])
    }
}

#[inline(always)]
fn greater(a: Real, b: Real) -> Real {
    if b > a { b } else { a }
}

/// The places of the bits that are set.
#[inline(always)]
fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The large hulls that a thread has met last, the latest first.
#[derive(Default)]
pub(crate) struct Indexes(Vec<Met>);

struct Met {
    /// No other shape can come to be at its address, and `shape_mut` moves it to a new one.
    shape: Weak<dyn Shape>,
    /// Its index is ready once this is [`WORTH_IT`].
    gathers: u8,
    index: Rc<Index>,
}

impl Indexes {
    /// The index of a shape with these points, if it is worth one.
    #[inline]
    pub fn of(&mut self, shape: &SharedShape, points: &[Vector]) -> Option<Rc<Index>> {
        let is_large = points.len() >= MANY_POINTS && Shortcut::HullIndex.is_on();
        if is_large { self.look_up(shape, points) } else { None }
    }

    fn look_up(&mut self, shape: &SharedShape, points: &[Vector]) -> Option<Rc<Index>> {
        let all = &mut self.0;
        let is_it = |it: &Met| std::ptr::addr_eq(it.shape.as_ptr(), Arc::as_ptr(&shape.0));
        let place = all.iter().position(is_it).unwrap_or_else(|| {
            let oldest = if all.len() < KEPT { None } else { all.pop() };
            let index = oldest.map_or_else(|| Rc::new(Index::empty()), |it| it.index);
            all.push(Met { shape: Arc::downgrade(&shape.0), gathers: 0, index });
            all.len() - 1
        });
        all[..=place].rotate_right(1);
        let Met { gathers, index, .. } = &mut all[0];
        if *gathers + 1 == WORTH_IT {
            // A part of this gather may still be using it for the hull that had this place before.
            let sound = points.iter().all(|it| it.is_finite()).then_some(Rc::get_mut(index))?;
            sound?.fill(points, shape.compute_local_aabb());
        }
        *gathers = WORTH_IT.min(*gathers + 1);
        (*gathers == WORTH_IT).then(|| index.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_furthest_point_is_the_one_that_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (1..40).cycle().take(4000) {
            let mut point = |_| Vector::from_array([(); 3].map(|()| random.f64() as Real - 0.5));
            let (toward, points): (Vector, Vec<Vector>) =
                (point(0), (0..count).map(point).collect());
            assert_eq!(
                furthest(&points, toward).dot(toward),
                points.iter().map(|point| point.dot(toward)).fold(Real::MIN, Real::max)
            );
        }
    }

    /// On a coarse grid, many points are as far as each other.
    #[test]
    fn an_index_finds_the_same_point_even_in_a_tie() {
        let (mut random, mut index) = (fastrand::Rng::with_seed(1), Index::empty());
        for round in 0..400 {
            let (count, grid) = (random.usize(1..700), [2, 9, 10_000][round % 3]);
            let mut point =
                |_| Vector::from_array([(); 3].map(|()| random.i32(-grid..=grid) as Real));
            let points: Vec<Vector> = (0..count).map(&mut point).collect();
            index.fill(&points, Aabb::new_invalid());
            for toward in (0..100).map(point).map(|it| it * 0.37) {
                assert_eq!(index.furthest(&points, toward), furthest(&points, toward), "{toward}");
            }
        }
    }
}
