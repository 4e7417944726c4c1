//! The point of a hull that is furthest in a direction: by a look at each, or through an index.

use super::Vectors;
use crate::math::Wide;
use crate::shortcuts::Shortcut;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;

/// The points of a cluster: four fours.
const CLUSTER: usize = 16;
/// The [sectors](sector) along a side of the cube.
const SIDE: usize = 8;

#[inline(always)]
fn greatest_lane(four: Wide) -> Real {
    let ([a, b, c, d], greater) = (four.to_array(), |a: Real, b: Real| if b > a { b } else { a });
    greater(greater(a, b), greater(c, d))
}

/// Of points that are as far, the one with the least [`rank`].
#[inline(always)]
pub(super) fn furthest(points: &[Vector], toward: Vector) -> Vector {
    let ((fours, rest), way) = (points.as_chunks::<4>(), Vectors::splat(toward));
    let (mut mosts, mut places, mut next) =
        (Wide::splat(Real::MIN), Wide::ZERO, Wide::from([0.0, 1.0, 2.0, 3.0]));
    for four in fours {
        let reach = Vectors::new(*four).dot(way);
        (places, mosts) = (reach.simd_gt(mosts).select(next, places), reach.fast_max(mosts));
        next += Wide::splat(4.0);
    }
    let mut most = greatest_lane(mosts);
    let lane = mosts.simd_eq(Wide::splat(most)).to_bitmask().trailing_zeros() as usize;
    let mut winner = places.as_array()[lane % 4] as i32 as usize;
    for (index, reach) in (4 * fours.len()..).zip(rest.iter().map(|it| it.dot(toward))) {
        (winner, most) = if reach > most { (index, reach) } else { (winner, most) };
    }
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
    clusters: Vec<[Vectors; 4]>,
    /// Each point's place in the hull, in the order of the clusters.
    places: Vec<u32>,
    /// The furthest point toward the middle of each [`sector`].
    guesses: Vec<Vector>,
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").finish_non_exhaustive()
    }
}

/// Where a direction leaves a cube, each of whose faces is cut into squares.
#[inline(always)]
fn sector(toward: Vector) -> usize {
    let (Vector { x, y, z }, size) = (toward, toward.abs());
    let (face, w, across) = match size.max_position() {
        0 => (0, x, [y, z]),
        1 => (2, y, [x, z]),
        _ => (4, z, [x, y]),
    };
    let [u, v] = across
        .map(|it| (((it / w.abs() + 1.0) * (0.5 * SIDE as Real)) as u8 as usize).min(SIDE - 1));
    ((face + usize::from(w < 0.0)) * SIDE + u) * SIDE + v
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
    pub(super) fn empty() -> Self {
        let bounds = Aabb::new_invalid();
        Self {
            bounds,
            boxes: Vec::new(),
            clusters: Vec::new(),
            places: Vec::new(),
            guesses: Vec::new(),
        }
    }

    pub(super) fn fill(&mut self, points: &[Vector], bounds: Aabb) {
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
        self.guesses.clear();
        self.guesses.resize(6 * SIDE * SIDE, points[0]);
        let middle = |i: usize| (2 * (i % SIDE) + 1) as Real / SIDE as Real - 1.0;
        for i in 0..SIDE * SIDE {
            let (u, v) = (middle(i), middle(i / SIDE));
            for toward in [1.0, -1.0].into_iter().flat_map(|w| [[w, u, v], [u, w, v], [u, v, w]]) {
                self.guesses[sector(toward.into())] = self.furthest(points, toward.into());
            }
        }
    }

    /// What [`furthest`] gives. Rounding keeps the order of numbers, so no point reaches past its box's corner.
    pub(super) fn furthest(&self, points: &[Vector], toward: Vector) -> Vector {
        let way = Vectors::splat(toward);
        let [x, y, z] = toward.to_array().map(|it| usize::from(it > 0.0));
        let corners = |it: &[Vectors; 2]| Vectors { x: it[x].x, y: it[y].y, z: it[z].z }.dot(way);
        let reaches = |cluster: usize| {
            let [a, b, c, d] = &self.clusters[cluster];
            let all = [a.dot(way), b.dot(way), c.dot(way), d.dot(way)];
            (all, all[0].fast_max(all[1]).fast_max(all[2].fast_max(all[3])))
        };
        // A point that is nearly the furthest rules out all but a few clusters.
        let (mut place, mut most) = (None, self.guesses[sector(toward)].dot(toward));
        for (number, boxes) in self.boxes.chunks(16).enumerate() {
            let rivals = |all: u64, four| {
                all << 4 | u64::from(corners(four).simd_ge(Wide::splat(most)).to_bitmask())
            };
            for cluster in ones(boxes.iter().rfold(0, rivals)).map(|it| 64 * number + it) {
                let (all, greatest) = reaches(cluster);
                if greatest.simd_ge(Wide::splat(most)).none() {
                    continue;
                }
                let own = greatest_lane(greatest);
                let is_own = |all: u64, four: &Wide| {
                    all << 4 | u64::from(four.simd_eq(Wide::splat(own)).to_bitmask())
                };
                let rank = |place: &u32| rank(*place, points.len());
                let tied =
                    ones(all.iter().rfold(0, is_own)).map(|it| self.places[CLUSTER * cluster + it]);
                (place, most) = (tied.chain(place.filter(|_| own == most)).min_by_key(rank), own);
            }
        }
        Shortcut::HullIndex.taken(points[place.unwrap_or(0) as usize])
    }
}

/// The places of the bits that are set.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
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
