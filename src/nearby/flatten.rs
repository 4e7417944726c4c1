//! Turns one collider's shape into convex parts and triangles.

use super::triangles::Facet;
use super::{Bounds, Layer, Part, Region, Scope, Search, Source, heightfield, one_way};
use crate::contact::{
    Cuboid, Curved, HalfSpace, Hull, Indexes, Placement, Segment, Solid, Triangle,
};
use crate::planes::Plane;
use crate::tolerances::SOLID_COST;
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{
    self, HeightField, Shape, SharedShape, SubShapeId, TriMesh, TypedShape,
};
use std::cell::Cell;

/// Adds the parts of one collider.
pub(super) struct Flattener<'a> {
    pub parts: &'a mut Vec<Part>,
    pub facets: &'a mut Vec<Facet>,
    pub found: &'a mut Vec<SubShapeId>,
    pub hulls: &'a mut Indexes,
    pub search: &'a Search,
    pub region: Region,
    pub source: Source,
    /// The source has its subshape, which all that is inside that shares.
    pub numbered: bool,
    /// The cost of what was gathered and then [sorted out](Self::sort_out).
    pub dropped: usize,
    /// See [`Scope::padding`](super::Scope::padding).
    pub padding: Real,
}

impl Flattener<'_> {
    /// How many more triangles it may take.
    #[inline]
    fn room(&self) -> usize {
        let cost = self.parts.len() * SOLID_COST + self.facets.len() + self.dropped;
        self.search.limit.saturating_sub(cost)
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.room() > 0
    }

    /// Lets `add` add what is in one subshape, and returns whether there is room for more.
    #[inline(always)]
    fn subshape(&mut self, id: SubShapeId, add: impl FnOnce(&mut Self)) -> bool {
        let numbered = std::mem::replace(&mut self.numbered, true);
        if !numbered {
            self.source.subshape = id;
        }
        add(self);
        self.numbered = numbered;
        self.has_room()
    }

    pub fn shared(&mut self, shape: &SharedShape, placement: &Placement) {
        self.shape(&*shape.0, placement, &|| shape.clone());
    }

    /// `share` gives a handle on the shape, for the kinds whose data is too large to copy.
    fn shape(&mut self, shape: &dyn Shape, at: &Placement, share: &dyn Fn() -> SharedShape) {
        let placement = *at;
        let hull = || Solid::Hull(Hull::new(placement, share(), None));
        let curved = || Solid::Curved(Curved { placement, shape: share() });
        let bounds = || at.bounds_to_frame(&shape.compute_local_aabb()).into();
        let corners = |triangle: &shape::Triangle| triangle.vertices().map(|it| at.to_frame(it));
        let whole = self.region;
        let region = || whole.to_shape(at);
        match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => self.cuboid(at, Vector::ZERO, cuboid.half_extents, 0.0),
            TypedShape::RoundCuboid(round) => {
                self.cuboid(at, Vector::ZERO, round.inner_shape.half_extents, round.border_radius);
            }
            TypedShape::Ball(ball) => self.segment(at, Vector::ZERO, Vector::ZERO, ball.radius),
            TypedShape::Capsule(capsule) => {
                self.segment(at, capsule.segment.a, capsule.segment.b, capsule.radius)
            }
            TypedShape::Segment(segment) => self.segment(at, segment.a, segment.b, 0.0),
            TypedShape::Triangle(triangle) => self.triangle(corners(triangle), 0.0),
            TypedShape::RoundTriangle(round) => {
                self.triangle(corners(&round.inner_shape), round.border_radius);
            }
            TypedShape::HalfSpace(half_space) => self.half_space(at, half_space.normal),
            TypedShape::ConvexPolyhedron(hull) => self.hull(at, shape, share, hull.points(), 0.0),
            TypedShape::RoundConvexPolyhedron(round) => {
                self.hull(at, shape, share, round.inner_shape.points(), round.border_radius)
            }
            TypedShape::Cylinder(_) | TypedShape::Cone(_) => self.add(bounds(), 0.0, curved),
            TypedShape::RoundCylinder(round) => self.add(bounds(), round.border_radius, curved),
            TypedShape::RoundCone(round) => self.add(bounds(), round.border_radius, curved),
            TypedShape::TriMesh(mesh) => self.mesh(at, mesh, &region()),
            TypedShape::Polyline(line) => region().for_leaves(line.bvh(), |i| {
                let segment = line.segment(i);
                self.subshape(i, |this| this.segment(at, segment.a, segment.b, 0.0))
            }),
            TypedShape::HeightField(field) => self.heightfield(at, field, &region()),
            TypedShape::Voxels(voxels) => {
                // Clipped, since a far corner of the region may not fit the grid's integers.
                let Some(region) = region().bounds().aabb().intersection(&voxels.local_aabb())
                else {
                    return;
                };
                let half = voxels.voxel_size() * 0.5;
                let mut solid = voxels
                    .voxels_intersecting_local_aabb(&region)
                    .filter(|voxel| !voxel.state.is_empty());
                solid.all(|voxel| {
                    let id = voxel.linear_id.flat_id() as SubShapeId;
                    self.subshape(id, |this| this.cuboid(at, voxel.center, half, 0.0))
                });
            }
            TypedShape::Compound(compound) => region().for_leaves(compound.bvh(), |i| {
                let (pose, child) = &compound.shapes()[i as usize];
                self.subshape(i, |this| this.shared(child, &at.child(pose)))
            }),
            TypedShape::Custom(_) => match shape.as_composite_shape() {
                Some(composite) => region().for_leaves(composite.bvh(), |i| {
                    self.subshape(i, |this| {
                        composite.map_part_at(i, &mut |pose, child, _| {
                            let at = at.child(pose.unwrap_or(&Pose::IDENTITY));
                            this.shape(child, &at, &|| SharedShape(child.clone_dyn().into()));
                        });
                    })
                }),
                None if shape.as_support_map().is_some() => self.add(bounds(), 0.0, hull),
                None => self.add(bounds(), 0.0, curved),
            },
        }
    }

    #[inline(always)]
    fn add(&mut self, bounds: Bounds, rounding: Real, solid: impl FnOnce() -> Solid) {
        if self.region.meets_bounds(bounds) {
            self.parts.push(Part {
                solid: solid(),
                rounding: rounding + self.padding,
                bounds: bounds.grown(self.padding),
                source: self.source,
                behind: Cell::new(Plane::through(Vector::ZERO, Vector::ZERO)),
            });
        }
    }

    fn hull(
        &mut self,
        at: &Placement,
        shape: &dyn Shape,
        share: &dyn Fn() -> SharedShape,
        points: &[Vector],
        rounding: Real,
    ) {
        let index = self.hulls.of(share, points);
        let local = index.as_ref().map_or_else(|| shape.compute_local_aabb(), |it| it.bounds);
        let bounds = at.bounds_to_frame(&local).into();
        self.add(bounds, rounding, || Solid::Hull(Hull::new(*at, share(), index)));
    }

    fn triangle(&mut self, [a, b, c]: [Vector; 3], rounding: Real) {
        let bounds = Bounds::new(a.min(b).min(c), a.max(b).max(c)).grown(rounding);
        self.add(bounds, rounding, || Solid::Triangle(Triangle::new([a, b, c], false)));
    }

    /// Gives each part and facet from these indices on the source that the hooks choose for it, and drops
    /// those that the search is not for. Returns whether one of them is soft.
    #[cold]
    pub fn sort_out(
        &mut self,
        scope: &Scope<'_>,
        at: &Placement,
        [parts, facets]: [usize; 2],
    ) -> bool {
        let (whole, search, mut saw_soft) = (self.source, self.search, false);
        let mesh = scope.queries.known_collider(whole.collider).shape().as_trimesh();
        let is_one_way = |id| scope.part_source(whole, id).is_some_and(|it| it.one_way);
        let mut is_unwanted = |source: &mut Source| {
            let Some(own) = scope.part_source(whole, source.subshape) else { return true };
            (*source, saw_soft) = (own, saw_soft || own.layer == Layer::Soft);
            let is_underside =
                |mesh| one_way::is_underside(mesh, own.subshape, at.up(), search.slop, is_one_way);
            !own.is_in(search.layer) || own.one_way && mesh.is_some_and(is_underside)
        };
        let before = self.parts.len() * SOLID_COST + self.facets.len();
        self.parts.extract_if(parts.., |it| is_unwanted(&mut it.source)).for_each(drop);
        self.facets.extract_if(facets.., |it| is_unwanted(&mut it.source)).for_each(drop);
        self.dropped = before - self.parts.len() * SOLID_COST - self.facets.len();
        saw_soft
    }

    /// Makes parts of the facets from `first` on, since a facet cannot be padded.
    #[cold]
    pub fn pad_facets(&mut self, first: usize) {
        for i in first..self.facets.len() {
            self.source = self.facets[i].source;
            self.triangle(self.facets[i].corners, 0.0);
        }
        self.facets.truncate(first);
    }

    /// What makes a facet of a triangle of a mesh or a heightfield.
    #[inline(always)]
    fn facet_maker(
        &self,
        at: &Placement,
        oriented: bool,
    ) -> impl Fn(SubShapeId, [Vector; 3]) -> Facet + use<> {
        let (at, source, numbered) = (*at, self.source, self.numbered);
        #[inline(always)]
        move |id, [a, b, c]| Facet {
            corners: [at.to_frame(a), at.to_frame(b), at.to_frame(c)],
            source: Source { subshape: if numbered { source.subshape } else { id }, ..source },
            oriented,
        }
    }

    #[inline]
    fn mesh(&mut self, at: &Placement, mesh: &TriMesh, region: &Region) {
        let (room, one_way, slop) = (self.room(), self.source.one_way, self.search.slop);
        let (facet, found) = (self.facet_maker(at, false), &mut *self.found);
        found.clear();
        region.for_leaves(
            mesh.bvh(),
            #[inline(always)]
            |id| {
                if !(one_way && one_way::is_underside(mesh, id, at.up(), slop, |_| true)) {
                    found.push(id);
                }
                found.len() < room
            },
        );
        // In a loop of its own, the processor waits for many triangles' memory at once.
        let (vertices, indices) = (mesh.vertices(), mesh.indices());
        self.facets.extend(found.iter().map(|id| {
            let [a, b, c] = indices[*id as usize];
            facet(*id, [vertices[a as usize], vertices[b as usize], vertices[c as usize]])
        }));
    }

    fn heightfield(&mut self, at: &Placement, field: &HeightField, region: &Region) {
        let facet = self.facet_maker(at, field.scale().min_element() >= 0.0);
        let (most, facets) = (self.room().saturating_add(self.facets.len()), &mut *self.facets);
        heightfield::for_triangles(
            field,
            region,
            #[inline(always)]
            |id, corners| {
                facets.push(facet(id, corners));
                facets.len() < most
            },
        );
    }

    fn segment(&mut self, at: &Placement, a: Vector, b: Vector, rounding: Real) {
        let (a, b) = (at.to_frame(a), at.to_frame(b));
        let bounds = Bounds::between(a, b).grown(rounding);
        self.add(bounds, rounding, || Solid::Segment(Segment { a, b }));
    }

    #[inline]
    fn cuboid(&mut self, at: &Placement, centre: Vector, half: Vector, rounding: Real) {
        let local = Aabb::from_half_extents(centre, half.abs());
        let bounds = Bounds::from(at.bounds_to_frame(&local)).grown(rounding);
        self.add(bounds, rounding, || Solid::Cuboid(Cuboid::new(at, local.mins, local.maxs)));
    }

    fn half_space(&mut self, at: &Placement, normal: Vector) {
        let Some(normal) = normal.try_normalize() else {
            return;
        };
        let half_space = HalfSpace { normal: at.basis * normal, offset: -normal.dot(at.origin) };
        let everywhere = Bounds::new(Vector::MIN, Vector::MAX);
        self.add(everywhere, 0.0, || Solid::HalfSpace(half_space));
    }
}
