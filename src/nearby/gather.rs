//! Flattens the colliders in a region into parts.

use super::one_way;
use super::order::Leaf;
use super::region::grown;
use super::triangles::Facet;
use super::{Layer, Mobility, Nearby, Part, Parts, Region, Scope, Search, Source};
use crate::contact::{Cuboid, Curved, HalfSpace, Hull, Placement, Segment, Solid, Triangle};
use crate::planes::Plane;
use crate::rigid;
use crate::tolerances::SOLID_COST;
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{
    self, HeightField, Shape, SharedShape, SubShapeId, TriMesh, TypedShape,
};
use std::cell::Cell;

impl Nearby<'_> {
    pub fn gather(&mut self) {
        let world = self.frame.world();
        let searched = Region { reach: self.region.reach + self.search.beyond, ..self.region };
        let Parts { parts, triangles, leaves } = &mut *self.memory;
        leaves.clear();
        let searched = searched.to_shape(&world);
        self.scope.each_leaf(&searched, |leaf| leaves.push(Leaf::new(leaf)));
        for (_, offset) in self.scope.held_back {
            let core = searched.core.translated(-*offset);
            self.scope.each_leaf(&Region { core, ..searched }, |leaf| leaves.push(Leaf::new(leaf)));
        }
        if !self.scope.held_back.is_empty() {
            leaves.sort_unstable_by_key(|leaf| leaf.index);
            leaves.dedup_by_key(|leaf| leaf.index);
        }

        parts.clear();
        triangles.facets.clear();
        self.partial = false;
        let mut sorted = 0;
        for place in 0..leaves.len() {
            if place == sorted {
                sorted = self.scope.queries.sort_more(leaves, sorted);
            }
            let leaf = leaves[place];
            let Some((source, collider, by_part)) = self.scope.whole_source(leaf.index) else {
                continue;
            };
            self.saw_soft |= source.layer == Layer::Soft;
            if !(by_part || source.is_in(self.search.layer))
                || !self.search.among.has(&source, collider)
            {
                continue;
            }
            let (mut pose, mut padding) = (*collider.position(), 0.0);
            if source.mobility != Mobility::Fixed || !self.scope.held_back.is_empty() {
                if self.search.beyond > 0.0
                    && matches!(source.mobility, Mobility::Driven | Mobility::Dynamic)
                    && let Some(body) = collider.parent().filter(|it| !self.movers.contains(it))
                    && self.scope.queries.body(body).is_some_and(rigid::is_under_way)
                {
                    self.movers.push(body);
                }
                pose.translation += self.scope.offset(&source, collider);
                padding = self.scope.padding(&source, collider);
            }
            let placement = world.child(&pose);
            if !placement.origin.is_finite() {
                continue;
            }
            let region = Region { reach: self.region.reach + padding, ..self.region };
            let mut flattener = Flattener {
                parts,
                facets: &mut triangles.facets,
                search: &self.search,
                region,
                source,
                numbered: false,
                dropped: 0,
                padding,
            };
            let (first_part, first) = (flattener.parts.len(), flattener.facets.len());
            flattener.shared(collider.shared_shape(), &placement);
            if by_part {
                self.saw_soft |= flattener.sort_out(&self.scope, &placement, [first_part, first]);
            }
            if padding > 0.0 {
                flattener.pad_facets(first);
            }
            if !flattener.has_room() {
                self.partial = true;
                break;
            }
        }
        triangles.pack(&self.focus);
    }
}

/// Adds the parts of one collider.
struct Flattener<'a> {
    parts: &'a mut Vec<Part>,
    facets: &'a mut Vec<Facet>,
    search: &'a Search,
    region: Region,
    source: Source,
    /// The source has its subshape, which all that is inside that shares.
    numbered: bool,
    /// The cost of what was gathered and then [sorted out](Self::sort_out).
    dropped: usize,
    /// See [`Scope::padding`](super::Scope::padding).
    padding: Real,
}

impl Flattener<'_> {
    #[inline]
    fn has_room(&self) -> bool {
        self.parts.len() * SOLID_COST + self.facets.len() + self.dropped < self.search.limit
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

    fn shared(&mut self, shape: &SharedShape, placement: &Placement) {
        self.shape(&*shape.0, placement, &|| shape.clone());
    }

    /// `share` gives a handle on the shape, for the kinds whose data is too large to copy.
    fn shape(&mut self, shape: &dyn Shape, at: &Placement, share: &dyn Fn() -> SharedShape) {
        let placement = *at;
        let hull = || Solid::Hull(Hull::new(placement, share()));
        let curved = || Solid::Curved(Curved { placement, shape: share() });
        let bounds = || at.bounds_to_frame(&shape.compute_local_aabb());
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
            TypedShape::ConvexPolyhedron(_) => self.add(bounds(), 0.0, hull),
            TypedShape::RoundConvexPolyhedron(round) => {
                self.add(bounds(), round.border_radius, hull)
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
                let Some(region) = region().bounds().intersection(&voxels.local_aabb()) else {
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

    #[inline]
    fn add(&mut self, bounds: Aabb, rounding: Real, solid: impl FnOnce() -> Solid) {
        if self.region.meets(&bounds) {
            self.parts.push(Part {
                solid: solid(),
                rounding: rounding + self.padding,
                bounds: grown(&bounds, self.padding),
                source: self.source,
                behind: Cell::new(Plane::through(Vector::ZERO, Vector::ZERO)),
            });
        }
    }

    fn triangle(&mut self, [a, b, c]: [Vector; 3], rounding: Real) {
        let bounds = grown(&Aabb::new(a.min(b).min(c), a.max(b).max(c)), rounding);
        self.add(bounds, rounding, || Solid::Triangle(Triangle::new([a, b, c], false)));
    }

    /// Gives each part and facet from these indices on the source that the hooks choose for it, and drops
    /// those that the search is not for. Returns whether one of them is soft.
    #[cold]
    fn sort_out(&mut self, scope: &Scope<'_>, at: &Placement, [parts, facets]: [usize; 2]) -> bool {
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
    fn pad_facets(&mut self, first: usize) {
        for i in first..self.facets.len() {
            self.source = self.facets[i].source;
            self.triangle(self.facets[i].corners, 0.0);
        }
        self.facets.truncate(first);
    }

    /// A triangle of a mesh or a heightfield. Returns whether there is room for more.
    #[inline(always)]
    fn facet(
        &mut self,
        at: &Placement,
        id: SubShapeId,
        [a, b, c]: [Vector; 3],
        oriented: bool,
    ) -> bool {
        let corners = [at.to_frame(a), at.to_frame(b), at.to_frame(c)];
        let subshape = if self.numbered { self.source.subshape } else { id };
        self.facets.push(Facet { corners, source: Source { subshape, ..self.source }, oriented });
        self.has_room()
    }

    #[inline]
    fn mesh(&mut self, at: &Placement, mesh: &TriMesh, region: &Region) {
        let (vertices, indices) = (mesh.vertices(), mesh.indices());
        region.for_leaves(mesh.bvh(), |i| {
            if self.source.one_way
                && one_way::is_underside(mesh, i, at.up(), self.search.slop, |_| true)
            {
                return true;
            }
            let [a, b, c] = indices[i as usize];
            let corner = |index: u32| vertices[index as usize];
            self.facet(at, i, [corner(a), corner(b), corner(c)], false)
        });
    }

    fn heightfield(&mut self, at: &Placement, field: &HeightField, region: &Region) {
        // parry divides the box by the scale, and needs the result the right way round.
        let (mirrored, Aabb { mins, maxs }) = (field.scale().cmplt(Vector::ZERO), region.bounds());
        let cells =
            Aabb::new(Vector::select(mirrored, maxs, mins), Vector::select(mirrored, mins, maxs));
        let oriented = !mirrored.any();
        field.map_elements_in_local_aabb(&cells, &mut |id, triangle| {
            let (a, b, c) = (triangle.a, triangle.b, triangle.c);
            if self.has_room() && region.meets(&Aabb::new(a.min(b).min(c), a.max(b).max(c))) {
                self.facet(at, id, [a, b, c], oriented);
            }
        });
    }

    fn segment(&mut self, at: &Placement, a: Vector, b: Vector, rounding: Real) {
        let (a, b) = (at.to_frame(a), at.to_frame(b));
        let bounds = grown(&Aabb::new(a.min(b), a.max(b)), rounding);
        self.add(bounds, rounding, || Solid::Segment(Segment { a, b }));
    }

    #[inline]
    fn cuboid(&mut self, at: &Placement, centre: Vector, half: Vector, rounding: Real) {
        let local = Aabb::from_half_extents(centre, half.abs());
        let bounds = grown(&at.bounds_to_frame(&local), rounding);
        self.add(bounds, rounding, || Solid::Cuboid(Cuboid::new(at, local.mins, local.maxs)));
    }

    fn half_space(&mut self, at: &Placement, normal: Vector) {
        let Some(normal) = normal.try_normalize() else {
            return;
        };
        let half_space = HalfSpace { normal: at.basis * normal, offset: -normal.dot(at.origin) };
        let everywhere = Aabb::new(Vector::MIN, Vector::MAX);
        self.add(everywhere, 0.0, || Solid::HalfSpace(half_space));
    }
}
