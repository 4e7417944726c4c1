//! The gathered triangles, four to a pack, and the test that rules most of them out.
//!
//! A triangle is no nearer than its box. Nor is it nearer than the ways to its plane and past its furthest edge
//! make together, since those are square to each other. So the code here only ever skips work: every answer comes
//! from `contact`.

use super::{Contact, Region, Source};
use crate::contact::{Capsule, Normals, Proximity, Triangle, Vectors};
use crate::math::Wide;
use crate::tolerances::CULLING;
use rapier3d::math::{Real, Vector};

/// Keeps a division by zero finite.
const TINY: Real = 1e-30;

/// The bounds of four triangles: a box, a slab about the face, and a plane through each edge.
struct Pack {
    mins: Vectors,
    maxs: Vectors,
    /// Zero for a triangle that is too thin to have one. So are its sides.
    normal: Vectors,
    /// See [`Normals::are_exact`].
    are_exact: u32,
    /// The least and the greatest `normal · x`.
    slab: [Wide; 2],
    /// Square to the face. Each is an outward direction, and how far the triangle reaches that way.
    sides: [(Vectors, Wide); 3],
}

impl Pack {
    #[inline(always)]
    fn new(four: [&Facet; 4]) -> Self {
        let corner = |i: usize| {
            Vectors::new([
                four[0].corners[i],
                four[1].corners[i],
                four[2].corners[i],
                four[3].corners[i],
            ])
        };
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let (mins, maxs) = (a.min(b).min(c), a.max(b).max(c));
        let unit = |it: Vectors| it * (Wide::ONE / (it.dot(it) + Wide::splat(TINY)).sqrt());
        let Normals { normals: normal, are_exact } = Normals::of([a, b, c]);
        let size = maxs - mins;

        // A far corner makes an offset coarse.
        let rounding = (size.x + size.y + size.z) * Wide::splat(8.0 * Real::EPSILON);
        let side = |from: Vectors, to: Vectors| {
            let outward = unit((to - from).cross(normal));
            (outward, outward.dot(from) + rounding)
        };
        let [at_a, at_b, at_c] = [normal.dot(a), normal.dot(b), normal.dot(c)];
        let slab = [
            at_a.fast_min(at_b).fast_min(at_c) - rounding,
            at_a.fast_max(at_b).fast_max(at_c) + rounding,
        ];
        Self { mins, maxs, normal, are_exact, slab, sides: [side(a, b), side(b, c), side(c, a)] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [Vector; 3],
    pub source: Source,
    /// See [`Triangle::new`].
    pub oriented: bool,
}

impl Facet {
    /// How far it reaches in front of a contact's plane.
    #[inline]
    pub fn height_over(&self, plane: &Proximity) -> Real {
        let [a, b, c] = self.corners;
        let reach = |corner: Vector| plane.normal.dot(corner - plane.point);
        reach(a).max(reach(b)).max(reach(c))
    }

    pub fn triangle(&self) -> Triangle {
        Triangle::new(self.corners, self.oriented)
    }

    pub fn contact(&self, capsule: &Capsule) -> Contact {
        Contact::new(self.triangle().proximity(capsule).with_radii(0.0, capsule), self.source)
    }
}

/// A facet that a question must look at, and the pack that has its normal.
#[derive(Clone, Copy)]
pub(super) struct Near<'a> {
    facet: &'a Facet,
    pack: &'a Pack,
    lane: usize,
}

impl std::ops::Deref for Near<'_> {
    type Target = Facet;

    #[inline(always)]
    fn deref(&self) -> &Facet {
        self.facet
    }
}

impl Near<'_> {
    #[inline(always)]
    pub fn triangle(&self) -> Triangle {
        let Self { facet, pack, lane } = *self;
        match pack.are_exact >> lane & 1 {
            1 => Triangle::with_normal(facet.corners, pack.normal.lane(lane), facet.oriented),
            _ => facet.triangle(),
        }
    }

    #[inline(always)]
    pub fn contact(&self, capsule: &Capsule) -> Contact {
        Contact::new(self.triangle().proximity(capsule).with_radii(0.0, capsule), self.source)
    }
}

#[derive(Default)]
pub(super) struct Triangles {
    pub facets: Vec<Facet>,
    packs: Vec<Pack>,
}

impl Triangles {
    #[inline]
    pub fn clear(&mut self) {
        self.facets.clear();
        self.packs.clear();
    }

    /// Call once the facets are all there.
    #[inline]
    pub fn pack(&mut self) {
        for four in self.facets.chunks(4) {
            let facet = |i: usize| &four[i.min(four.len() - 1)];
            self.packs.push(Pack::new([facet(0), facet(1), facet(2), facet(3)]));
        }
    }

    /// Calls `visit` for each triangle that may come within `margin` of the capsule as it moves by
    /// `delta`.
    #[inline(always)]
    pub fn for_each_near<'a>(
        &'a self,
        capsule: &Capsule,
        delta: Option<Vector>,
        margin: Real,
        mut visit: impl FnMut(Near<'a>),
    ) {
        if self.packs.is_empty() {
            return;
        }
        let Region { core, reach } = Region::at(capsule, margin);
        let core = delta.map_or(core, |delta| core.swept(delta)).aabb();
        let (mins, maxs, reach) = (
            Vectors::splat(core.mins),
            Vectors::splat(core.maxs),
            Wide::splat(reach * (1.0 + CULLING)),
        );
        let (base, length, delta) =
            (Vectors::splat(capsule.base), Wide::splat(capsule.length), delta.map(Vectors::splat));
        let (zero, reach) = (Wide::ZERO, reach * reach);
        for (number, pack) in self.packs.iter().enumerate() {
            let apart = (pack.mins - maxs).max(mins - pack.maxs).max(Vectors::splat(Vector::ZERO));
            // A NaN rules nothing out.
            let mut clear = apart.dot(apart).simd_gt(reach);
            if clear.all() {
                continue;
            }
            // What of the axis is above a triangle is not the nearest to it.
            let length = (pack.maxs.y - mins.y).fast_max(zero).fast_min(length);
            let span = |way: Vectors| {
                let widen = |[least, most]: [Wide; 2], by: Wide| {
                    [least + by.fast_min(zero), most + by.fast_max(zero)]
                };
                let standing = widen([way.dot(base); 2], way.y * length);
                delta.map_or(standing, |delta| widen(standing, way.dot(delta)))
            };
            let [least, most] = span(pack.normal);
            let off = (least - pack.slab[1]).fast_max(pack.slab[0] - most).fast_max(zero);
            let past = |i: usize| span(pack.sides[i].0)[0] - pack.sides[i].1;
            let beside = past(0).fast_max(past(1)).fast_max(past(2)).fast_max(zero);
            clear |= (off * off + beside * beside).simd_gt(reach);
            let mut near = !clear.to_bitmask() & 0b1111;
            while near != 0 {
                // The last pack is filled up with repeats.
                let lane = near.trailing_zeros() as usize % 4;
                let Some(facet) = self.facets.get(4 * number + lane) else { return };
                visit(Near { facet, pack, lane });
                near &= near - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nearby::{Layer, Mobility};
    use crate::planes::Plane;

    fn source() -> Source {
        Source {
            collider: Default::default(),
            subshape: 0,
            mobility: Mobility::Fixed,
            layer: Layer::Solid,
            walkable: true,
            one_way: false,
        }
    }

    /// Against the exact contact, on triangles from specks and slivers to fields.
    #[test]
    fn the_packs_rule_out_nothing_near_and_most_of_what_is_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut near, mut kept) = (0, 0);
        for round in 0..40_000 {
            let size = [0.01, 0.5, 3.0, 200.0][round % 4];
            let mut point = |reach: Real| {
                Vector::from_array([(); 3].map(|()| (2.0 * random.f64() as Real - 1.0) * reach))
            };
            let mut triangles = Triangles::default();
            for kind in 0..7 {
                let centre = point(1.2);
                let [a, b, c] = [(); 3].map(|()| centre + point(size));
                let corners = [
                    [a, a, b],
                    [a, b, a.midpoint(b)],
                    [a, a.with_y(b.y), c],
                    [a, b.with_y(a.y), c.with_y(a.y)],
                ]
                .get(kind)
                .copied();
                triangles.facets.push(Facet {
                    corners: corners.unwrap_or([a, b, c]),
                    source: source(),
                    oriented: false,
                });
            }
            let capsule = Capsule { base: point(0.3), length: point(1.0).x.max(0.0), radius: 0.35 };
            triangles.pack();
            let elsewhere = (Capsule::ball(point(1.0), 0.05), point(0.5));
            for (capsule, delta) in [(capsule, Vector::ZERO), (capsule, point(0.3)), elsewhere] {
                let mut visited = Vec::new();
                triangles.for_each_near(&capsule, Some(delta), 0.02, |facet| {
                    let [kept, new] = [facet.contact(&capsule), Facet::contact(&facet, &capsule)];
                    assert_eq!(format!("{kept:?}"), format!("{new:?}"));
                    visited.push(facet.corners)
                });
                for facet in &triangles.facets {
                    let gap = |i: u8| {
                        facet
                            .triangle()
                            .proximity(&capsule.at(capsule.base + delta * (Real::from(i) / 8.0)))
                            .gap
                    };
                    let is_near = (0..=8).any(|i| gap(i) <= capsule.radius + 0.02);
                    assert!(
                        !is_near || visited.contains(&facet.corners),
                        "{:?} is near {capsule:?} + {delta}",
                        facet.corners
                    );
                    near += usize::from(is_near && delta == Vector::ZERO);
                }
                kept += if delta == Vector::ZERO { visited.len() } else { 0 };
            }
        }
        assert!(near > 10_000 && kept < 2 * near, "{kept} kept for {near} near");
    }

    /// This is what most moves ask, and a second triangle costs them their short cut.
    #[test]
    fn a_walk_over_a_floor_keeps_hardly_any_triangle_that_is_not_near() {
        let (mut random, mut near, mut kept) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..2000 {
            let mut number = |reach: Real| (2.0 * random.f64() as Real - 1.0) * reach;
            let floor = Plane::facing(Vector::new(number(0.5), 1.0, number(0.5)).normalize());
            let at = |x: i8, z: i8| floor.lift(Vector::new(x.into(), 0.0, z.into()) * 0.5);
            let mut triangles = Triangles::default();
            for (x, z) in (-2..2).flat_map(|x| (-2..2).map(move |z| (x, z))) {
                for corner in [at(x, z), at(x + 1, z + 1)] {
                    let corners = [corner, at(x + 1, z), at(x, z + 1)];
                    triangles.facets.push(Facet { corners, source: source(), oriented: false });
                }
            }
            triangles.pack();
            let [start, delta] =
                [0.5, 0.08].map(|reach| floor.lift(Vector::new(number(reach), 0.0, number(reach))));
            let capsule = Capsule { base: start + floor.normal * 0.36, length: 1.1, radius: 0.35 };
            triangles.for_each_near(&capsule, Some(delta), 0.011, |_| kept += 1);
            let places =
                (0..=8u8).map(|i| capsule.at(capsule.base + delta * (Real::from(i) / 8.0)));
            let is_near = |it: &&Facet| places.clone().any(|at| it.contact(&at).gap <= 0.011);
            near += triangles.facets.iter().filter(is_near).count();
        }
        assert!((near..near + near / 20).contains(&kept), "{kept} kept for {near} near");
    }
}
