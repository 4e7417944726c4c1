use super::*;
use crate::hull::Hull;
use crate::wide;
use rapier3d::prelude::ColliderBuilder as B;

struct Random(u64);

impl Random {
    /// Uniform in the cube of this half size.
    fn vector(&mut self, half: f32) -> Vector {
        Vector::from_array([(); 3].map(|()| {
            self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            ((self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0) * half
        }))
    }

    fn capsule(&mut self, near: Vector) -> Capsule {
        let a = wide(near + self.vector(3.0));
        capsule(a, a + wide(self.vector(1.5)), 0.25)
    }
}

#[test]
fn a_box_its_hull_and_its_mesh_agree_far_from_the_origin() {
    let mut random = Random(1);
    let (at, half) = (f(5000.0, 20.0, -3000.0), f(1.0, 0.5, 1.5));
    let quads =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let faces = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let [cuboid, hull, mesh] = [
        B::cuboid(half.x, half.y, half.z),
        B::convex_hull(&box_corners(half)).unwrap(),
        B::trimesh(box_corners(half), faces).unwrap(),
    ]
    .map(|shape| level([shape.translation(at).rotation(f(0.3, 0.9, -0.4))]));
    close(cuboid.gap(ball(wide(at), 0.0), 9.0), 0.0);
    close(mesh.gap(ball(wide(at), 0.0), 9.0), 0.5);
    for _ in 0..5000 {
        let (probe, by) = (random.capsule(at), wide(random.vector(4.0)));
        let want = cuboid.within(probe, 99.0)[0];
        // The mesh is hollow, so it only matches from outside.
        let others: &[_] = if want.gap > -0.25 { &[&hull, &mesh] } else { &[&hull] };
        for other in others {
            let got = other.within(probe, 99.0)[0];
            close(got.gap, want.gap);
            assert!((got.normal - want.normal).norm() < 1e-5);
            close(other.least_gap_along(probe, by, 9.0), cuboid.least_gap_along(probe, by, 9.0));
            let hit = |level: &Geometry| level.first_hit(probe, by, 0.01).unwrap_or(2.0);
            close(hit(other), hit(&cuboid));
        }
    }
}

/// A nearest point is right if the plane through it, across the offset, has the whole hull behind.
#[test]
fn hull_offsets_are_supporting_planes() {
    let mut random = Random(2);
    let rim = |i: u8| f32::from(i / 2) * std::f32::consts::TAU / 30.0;
    let prism: Vec<_> = (0..60).map(|i| f(rim(i).cos(), f32::from(i % 2), rim(i).sin())).collect();
    let turn = rapier3d::math::Rotation::from_scaled_axis(f(0.3, 0.9, -0.4));
    let tilted = prism.iter().map(|&p| turn * p).collect();
    let rock = (0..60).map(|_| random.vector(1.0)).collect();
    for points in [prism, tilted, rock] {
        let points: Vec<V> = points.into_iter().map(wide).collect();
        let hull = Hull::new(&points);
        for i in 0..5000 {
            let point = wide(random.vector(2.0));
            let offset = hull.offset(point);
            assert!(points.iter().all(|p| (p - point + offset).dot(&offset) < 1e-6));
            close(hull.offset(point - offset).norm(), 0.0);
            let between = 0.5 * (points[i % 60] + points[i / 60 % 60]);
            close(hull.offset(between).norm(), 0.0);
        }
    }
}

/// Ternary search on distances alone, which shares nothing with the search on slopes.
fn least(value_at: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let third = (high - low) / 3.0;
        if value_at(low + third) < value_at(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    value_at(low)
}

#[test]
fn searches_match_a_ternary_search() {
    let mut random = Random(3);
    let points: Vec<_> = (0..20).map(|_| random.vector(1.5)).collect();
    for shape in [
        B::cylinder(0.5, 1.5),
        B::cone(1.0, 1.5),
        B::capsule_z(1.0, 0.5),
        B::triangle(points[0], points[1], points[2]),
        B::convex_hull(&points).unwrap(),
    ] {
        let level = level([shape.rotation(random.vector(2.0))]);
        for _ in 0..500 {
            let (probe, by) = (random.capsule(Vector::ZERO), wide(random.vector(4.0)));
            let bead = |t| level.gap(ball(probe.a.lerp(&probe.b, t), probe.radius), 99.0);
            close(level.gap(probe, 99.0), least(bead));
            let moved = |t| level.gap(probe.shifted(by * t), 99.0);
            close(level.least_gap_along(probe, by, 99.0), least(moved));
        }
    }
}

#[test]
fn the_tree_skips_nothing() {
    let mut random = Random(4);
    let shapes: Vec<_> = (0..120)
        .map(|i| {
            let shape = match i % 4 {
                0 => B::round_cuboid(0.2, 0.1, 0.7, 0.25),
                1 => B::cone(0.5, 0.3),
                2 => B::convex_hull(&[(); 8].map(|()| random.vector(0.6))).unwrap(),
                _ => B::triangle(random.vector(1.0), random.vector(1.0), random.vector(3.0)),
            };
            shape.translation(random.vector(6.0)).rotation(random.vector(2.0))
        })
        .collect();
    let (all, each) = (level(shapes.clone()), shapes.into_iter().map(|shape| level([shape])));
    let each: Vec<_> = each.collect();
    for _ in 0..200 {
        let (probe, by) = (random.capsule(Vector::ZERO), wide(random.vector(4.0)));
        let near = each.iter().filter(|one| one.gap(probe, f64::INFINITY) <= 0.5);
        assert_eq!(all.within(probe, 0.5).len(), near.count());
        let gaps = each.iter().map(|one| one.least_gap_along(probe, by, f64::INFINITY));
        close(all.least_gap_along(probe, by, 0.5), gaps.fold(0.5, f64::min));
        let hits = each.iter().filter_map(|one| one.first_hit(probe, by, 0.1));
        close(all.first_hit(probe, by, 0.1).unwrap_or(2.0), hits.fold(2.0, f64::min));
    }
}
