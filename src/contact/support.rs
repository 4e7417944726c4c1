//! The point of a hull that is furthest in a direction: by a look at each, or through an index.

use super::Vectors;
use crate::math::Wide;
use crate::shortcuts::Shortcut;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use std::cell::RefCell;
use std::ops::Range;

/// The [sectors](Sector) along a side of the cube.
const SIDE: usize = 8;
const SECTORS: usize = 6 * SIDE * SIDE;
/// The room in an index: for each point, and for each sector. A ball needs about two thirds of it.
const ROOM: [usize; 2] = [5, 4];
/// Products of lengths outside this range may round by more than their share.
const SOUND: Range<Real> = 1e-25..1e25;

/// Of points that are as far, the first.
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
    let first = -greatest_lane(mosts.simd_eq(Wide::splat(most)).select(-places, -next));
    let mut winner = first as i32 as usize;
    for (index, reach) in (4 * fours.len()..).zip(rest.iter().map(|it| it.dot(toward))) {
        (winner, most) = if reach > most { (index, reach) } else { (winner, most) };
    }
    points.get(winner).copied().unwrap_or(Vector::NAN)
}

#[inline(always)]
fn greatest_lane(four: Wide) -> Real {
    let ([a, b, c, d], greater) = (four.to_array(), |a: Real, b: Real| if b > a { b } else { a });
    greater(greater(a, b), greater(c, d))
}

/// The directions that leave a cube through one of the squares into which its faces are cut.
#[derive(Clone, Copy)]
struct Sector {
    axis: usize,
    is_negative: bool,
    square: [usize; 2],
}

impl Sector {
    #[inline(always)]
    fn of(toward: Vector) -> Self {
        let (Vector { x, y, z }, axis) = (toward, toward.abs().max_position());
        let [along, u, v] = [[x, y, z], [y, z, x], [z, x, y]][axis];
        let scale = 0.5 * SIDE as Real / along.abs();
        let cell = |it: Real| usize::from((it * scale + 0.5 * SIDE as Real) as u8).min(SIDE - 1);
        Self { axis, is_negative: along < 0.0, square: [cell(u), cell(v)] }
    }

    #[inline(always)]
    fn number(self) -> usize {
        let [u, v] = self.square;
        ((2 * self.axis + usize::from(self.is_negative)) * SIDE + u) * SIDE + v
    }

    /// A trace wide, for the rounding of [`of`](Self::of).
    fn corners(self) -> [Vector; 4] {
        let (before, after) = (-1e-3, 1.001);
        [[before, before], [before, after], [after, before], [after, after]].map(|shares| {
            let [u, v] = [0, 1].map(|i| (self.square[i] as Real + shares[i]) / SIDE as Real);
            let mut corner =
                [if self.is_negative { -1.0 } else { 1.0 }, 2.0 * u - 1.0, 2.0 * v - 1.0];
            corner.rotate_right(self.axis);
            Vector::from_array(corner)
        })
    }
}

/// For each sector that has been asked about, the points of a hull that can be the furthest in it.
#[derive(Debug)]
pub(crate) struct Index {
    pub bounds: Aabb,
    /// No coordinate of a point is greater.
    size: Real,
    lists: RefCell<Lists>,
}

#[derive(Debug)]
struct Lists {
    /// Each list is in the hull's order. It never grows past its first capacity.
    rivals: Vec<Vector>,
    /// Where each sector's list is. Empty until it has one.
    places: [Range<u32>; SECTORS],
}

impl Index {
    pub(super) fn empty() -> Self {
        let lists = Lists { rivals: Vec::new(), places: [const { 0..0 }; SECTORS] };
        Self { bounds: Aabb::new_invalid(), size: 0.0, lists: RefCell::new(lists) }
    }

    /// Makes it the index of other points, which are within `bounds`.
    pub(super) fn reset(&mut self, points: &[Vector], bounds: Aabb) {
        (self.bounds, self.size) = (bounds, bounds.mins.abs().max(bounds.maxs.abs()).max_element());
        let Lists { rivals, places } = self.lists.get_mut();
        places.fill(0..0);
        rivals.clear();
        rivals.reserve_exact(ROOM[0] * points.len() + ROOM[1] * SECTORS);
    }

    /// What [`furthest`] gives.
    #[inline]
    pub(super) fn furthest(&self, points: &[Vector], toward: Vector) -> Vector {
        let (sector, lists) = (Sector::of(toward), &mut *self.lists.borrow_mut());
        if lists.places[sector.number()].is_empty() {
            lists.add(sector, points, self.size);
        }
        let (Range { start, end }, length) =
            (&lists.places[sector.number()], toward.abs().max_element());
        let is_sound = [length, self.size, length * self.size].iter().all(|it| SOUND.contains(it));
        let rivals = match &lists.rivals[*start as usize..*end as usize] {
            rivals if is_sound && !rivals.is_empty() => Shortcut::HullIndex.taken(rivals),
            _ => points,
        };
        furthest(rivals, toward)
    }
}

impl Lists {
    /// Lists a sector's rivals, if there is room for all the points.
    ///
    /// Every direction of a sector is a mix of its corners. So a point that falls short of one other point
    /// toward all four, by more than rounding, is never the furthest.
    #[cold]
    fn add(&mut self, sector: Sector, points: &[Vector], size: Real) {
        let (start, corners) = (self.rivals.len(), sector.corners());
        if self.rivals.capacity() - start < points.len() {
            return;
        }
        let reach = |point: Vector| Vectors::splat(point).dot(Vectors::new(corners));
        let bar = |leader: Vector| reach(leader) - Wide::splat(64.0 * Real::EPSILON * size);
        let is_rival = |point: &Vector, bar: Wide| !reach(*point).simd_lt(bar).all();
        let first = bar(furthest(points, corners.iter().sum()));
        self.rivals.extend(points.iter().filter(|it| is_rival(it, first)));
        for corner in corners {
            let next = bar(furthest(&self.rivals[start..], corner));
            self.rivals.extract_if(start.., |it| !is_rival(it, next)).for_each(drop);
        }
        self.places[sector.number()] = start as u32..self.rivals.len() as u32;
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

    /// On a coarse grid, many points are as far as each other. On a ball, many are nearly so.
    #[test]
    fn an_index_finds_the_same_point_even_in_a_tie() {
        let (mut random, mut index) = (fastrand::Rng::with_seed(1), Index::empty());
        for round in 0..600 {
            let (count, grid) = (random.usize(1..700), [2, 9, 10_000][round % 3]);
            let [size, far, length] = [[1e-20, 0.37, 1e15], [0.0, 0.0, 3e5], [1e-25, 0.37, 1e25]]
                .map(|all| all[random.usize(..3)]);
            let mut point =
                |_| Vector::from_array([(); 3].map(|()| random.i32(-grid..=grid) as Real));
            let shaped = |it: Vector| if round % 2 == 0 { it } else { it.normalize_or_zero() };
            let points: Vec<Vector> =
                (0..count).map(&mut point).map(|it| (shaped(it) + far) * size).collect();
            index.reset(&points, Aabb::from_points(points.iter().copied()));
            for toward in (0..1000).map(point).map(|it| it * length) {
                assert_eq!(index.furthest(&points, toward), furthest(&points, toward), "{toward}");
            }
        }
    }

    #[test]
    fn an_index_of_a_ball_has_room_for_every_sector_and_few_points_in_each() {
        let (mut random, mut index) = (fastrand::Rng::with_seed(1), Index::empty());
        let mut way = |_| Vector::from_array([(); 3].map(|()| random.f64() as Real - 0.5));
        let points: Vec<Vector> = (0..1000).map(&mut way).map(Vector::normalize).collect();
        index.reset(&points, Aabb::from_points(points.iter().copied()));
        (0..50_000).map(way).for_each(|toward| _ = index.furthest(&points, toward));
        let Lists { rivals, places } = &*index.lists.borrow();
        assert!(places.iter().all(|it| !it.is_empty()));
        assert!(rivals.len() < 12 * SECTORS, "{} points in all", rivals.len());
    }
}
