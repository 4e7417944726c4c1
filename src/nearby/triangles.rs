//! The gathered triangles, four to a pack, and the test that rules most of them out.
//!
//! Each triangle gets a plane that it lies behind, facing the capsule as it stood when gathered. Any
//! such plane is a safe bound on any later question, and a well-chosen one is nearly exact. So the
//! code here only ever skips work: every answer comes from `contact`.

use super::{Contact, Region, Source};
use crate::contact::{Capsule, Proximity, Triangle, Vectors};
use crate::math::Wide;
use crate::tolerances::CULLING;
use rapier3d::math::{Real, Vector};

/// Keeps a division by zero finite.
const TINY: Real = 1e-30;

/// The bounds of four triangles: a box, and the plane `inward · x >= offset`.
struct Pack {
    mins: Vectors,
    maxs: Vectors,
    inward: Vectors,
    offset: Wide,
}

impl Pack {
    #[inline]
    fn new(four: [&Facet; 4], capsule: &Capsule) -> Self {
        let corner = |i: usize| {
            Vectors::new([
                four[0].corners[i],
                four[1].corners[i],
                four[2].corners[i],
                four[3].corners[i],
            ])
        };
        let corners = [corner(0), corner(1), corner(2)];
        let (base, length) = (Vectors::splat(capsule.base), Wide::splat(capsule.length));
        let (a, b, c) = (corners[0] - base, corners[1] - base, corners[2] - base);
        let (ab, bc, ca) = (b - a, c - b, a - c);

        // The way to the face, if the nearer end of the axis is over it, or else to the nearest edge.
        let nearer = |this: Vectors, other: Vectors| {
            this.or(this.dot(this).simd_lt(other.dot(other)), other)
        };
        let to_edge = |start: Vectors, edge: Vectors| start.links(edge, length).0;
        let edge = -nearer(nearer(to_edge(a, ab), to_edge(b, bc)), to_edge(c, ca));
        let normal = ca.cross(ab);
        let (from_base, from_top) = (normal.dot(a), normal.dot(a) - normal.y * length);
        let top = from_top.abs().simd_lt(from_base.abs());
        let within = |start: Vectors, edge: Vectors| {
            Vectors { y: start.y - (top & length), ..start }
                .cross(edge)
                .dot(normal)
                .simd_gt(Wide::ZERO)
        };
        let face =
            normal * (top.select(from_top, from_base) / (normal.dot(normal) + Wide::splat(TINY)));
        let way = face.or(within(a, ab) & within(b, bc) & within(c, ca), edge);

        let inward = way * (Wide::ONE / (way.dot(way) + Wide::splat(TINY)).sqrt());
        let [a, b, c] = corners;
        let (mins, maxs) = (a.min(b).min(c), a.max(b).max(c));
        // A far corner makes the offset coarse.
        let rounding = Vectors::splat(Vector::splat(8.0 * Real::EPSILON)).dot(maxs - mins);
        Self {
            mins,
            maxs,
            inward,
            offset: inward.dot(a).fast_min(inward.dot(b)).fast_min(inward.dot(c)) - rounding,
        }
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

    #[inline]
    pub fn triangle(&self) -> Triangle {
        Triangle::new(self.corners, self.oriented)
    }

    #[inline]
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
    /// Call once the facets are all there.
    #[inline]
    pub fn pack(&mut self, capsule: &Capsule) {
        self.packs.clear();
        for four in self.facets.chunks(4) {
            let facet = |i: usize| &four[i.min(four.len() - 1)];
            self.packs.push(Pack::new([facet(0), facet(1), facet(2), facet(3)], capsule));
        }
    }

    /// Calls `visit` for each triangle that may come within `margin` of the capsule as it moves by
    /// `delta`.
    #[inline]
    pub fn for_each_near(
        &self,
        capsule: &Capsule,
        delta: Vector,
        margin: Real,
        mut visit: impl FnMut(&Facet),
    ) {
        let Region { core, reach } = Region::around(capsule, delta, margin);
        let (mins, maxs, reach) = (
            Vectors::splat(core.mins),
            Vectors::splat(core.maxs),
            Wide::splat(reach * (1.0 + CULLING)),
        );
        let (base, length, delta) =
            (Vectors::splat(capsule.base), Wide::splat(capsule.length), Vectors::splat(delta));
        for (number, pack) in self.packs.iter().enumerate() {
            let apart = (pack.mins - maxs).max(mins - pack.maxs).max(Vectors::splat(Vector::ZERO));
            let foremost = pack.inward.dot(base)
                + (pack.inward.y * length).fast_max(Wide::ZERO)
                + pack.inward.dot(delta).fast_max(Wide::ZERO);
            // A NaN rules nothing out.
            let clear =
                apart.dot(apart).simd_gt(reach * reach) | (pack.offset - foremost).simd_gt(reach);
            let mut near = !clear.to_bitmask() & 0b1111;
            while near != 0 {
                // The last pack is filled up with repeats.
                let Some(facet) = self.facets.get(4 * number + near.trailing_zeros() as usize)
                else {
                    return;
                };
                visit(facet);
                near &= near - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nearby::{Layer, Mobility};

    /// Against the exact contact, on triangles from specks and slivers to fields.
    #[test]
    fn the_packs_rule_out_nothing_near_and_most_of_what_is_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let source = Source {
            collider: Default::default(),
            subshape: 0,
            mobility: Mobility::Fixed,
            layer: Layer::Solid,
            walkable: true,
            one_way: false,
        };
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
                    source,
                    oriented: false,
                });
            }
            let gathered =
                Capsule { base: point(0.3), length: point(1.0).x.max(0.0), radius: 0.35 };
            triangles.pack(&gathered);
            let elsewhere = (Capsule::ball(point(1.0), 0.05), point(0.5));
            for (capsule, delta) in [(gathered, Vector::ZERO), (gathered, point(0.3)), elsewhere] {
                let mut visited = Vec::new();
                triangles.for_each_near(&capsule, delta, 0.02, |facet| visited.push(facet.corners));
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
}
