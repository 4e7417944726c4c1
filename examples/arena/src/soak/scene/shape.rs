//! rapier's shapes as plain numbers.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

pub type Triple = [Real; 3];

/// A position, and a rotation as a quaternion.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place(Triple, [Real; 4]);

impl From<Pose> for Place {
    fn from(pose: Pose) -> Self {
        Self(pose.translation.into(), pose.rotation.into())
    }
}

impl From<Place> for Pose {
    fn from(Place(position, rotation): Place) -> Self {
        Self::from_parts(position.into(), Rotation::from_array(rotation))
    }
}

/// The last number of a solid is its border radius, or 0. Extents are halves, as in rapier.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Cuboid(Triple, Real),
    Capsule([Triple; 2], Real),
    Ball(Real),
    Triangle([Triple; 3], Real),
    Cylinder([Real; 2], Real),
    Cone([Real; 2], Real),
    Hull(Vec<Triple>, Vec<[u32; 3]>, Real),
    HalfSpace(Triple),
    Mesh(Vec<[Triple; 3]>),
    Segments(Vec<[Triple; 2]>),
    /// Rows of heights, and the scale.
    Heightfield(Vec<Vec<Real>>, Triple),
    Voxels(Triple, Vec<[i32; 3]>),
    Compound(Vec<(Place, Figure)>),
}

impl Figure {
    /// Panics on a custom shape.
    pub fn of(shape: &dyn Shape) -> Self {
        let corners = |triangle: &Triangle| triangle.vertices().map(Triple::from);
        let ends = |segment: Segment| [segment.a.into(), segment.b.into()];
        let hull = |hull: &ConvexPolyhedron, border| {
            let (points, faces) = hull.to_trimesh();
            Self::Hull(points.into_iter().map(Triple::from).collect(), faces, border)
        };
        let cylinder = |it: &Cylinder, border| Self::Cylinder([it.half_height, it.radius], border);
        let cone = |it: &Cone, border| Self::Cone([it.half_height, it.radius], border);
        match shape.as_typed_shape() {
            TypedShape::Cuboid(it) => Self::Cuboid(it.half_extents.into(), 0.0),
            TypedShape::RoundCuboid(it) => {
                Self::Cuboid(it.inner_shape.half_extents.into(), it.border_radius)
            }
            TypedShape::Capsule(it) => Self::Capsule(ends(it.segment), it.radius),
            TypedShape::Segment(it) => Self::Capsule(ends(*it), 0.0),
            TypedShape::Ball(it) => Self::Ball(it.radius),
            TypedShape::Triangle(it) => Self::Triangle(corners(it), 0.0),
            TypedShape::RoundTriangle(it) => {
                Self::Triangle(corners(&it.inner_shape), it.border_radius)
            }
            TypedShape::Cylinder(it) => cylinder(it, 0.0),
            TypedShape::RoundCylinder(it) => cylinder(&it.inner_shape, it.border_radius),
            TypedShape::Cone(it) => cone(it, 0.0),
            TypedShape::RoundCone(it) => cone(&it.inner_shape, it.border_radius),
            TypedShape::ConvexPolyhedron(it) => hull(it, 0.0),
            TypedShape::RoundConvexPolyhedron(it) => hull(&it.inner_shape, it.border_radius),
            TypedShape::HalfSpace(it) => Self::HalfSpace(it.normal.into()),
            TypedShape::TriMesh(it) => Self::Mesh(it.triangles().map(|it| corners(&it)).collect()),
            TypedShape::Polyline(it) => Self::Segments(it.segments().map(ends).collect()),
            TypedShape::HeightField(it) => {
                let row = |i| (0..=it.ncols()).map(|j| it.heights()[(i, j)]).collect();
                Self::Heightfield((0..=it.nrows()).map(row).collect(), it.scale().into())
            }
            TypedShape::Voxels(it) => {
                let cells = it.voxels().map(|voxel| voxel.grid_coords.into());
                Self::Voxels(it.voxel_size().into(), cells.collect())
            }
            TypedShape::Compound(it) => {
                let child =
                    |(pose, shape): &(Pose, SharedShape)| ((*pose).into(), Self::of(&*shape.0));
                Self::Compound(it.shapes().iter().map(child).collect())
            }
            TypedShape::Custom(_) => panic!("a custom shape cannot be written down"),
        }
    }

    /// None if the numbers make no shape.
    pub fn shape(&self) -> Option<SharedShape> {
        let points = |points: &[Triple]| points.iter().copied().map(Vector::from).collect();
        Some(match *self {
            _ if self.parts() == Some(0) => return None,
            Self::Cuboid([x, y, z], 0.0) => SharedShape::cuboid(x, y, z),
            Self::Cuboid([x, y, z], border) => SharedShape::round_cuboid(x, y, z, border),
            Self::Capsule([a, b], 0.0) => SharedShape::segment(a.into(), b.into()),
            Self::Capsule([a, b], radius) => SharedShape::capsule(a.into(), b.into(), radius),
            Self::Ball(radius) => SharedShape::ball(radius),
            Self::Triangle([a, b, c], 0.0) => SharedShape::triangle(a.into(), b.into(), c.into()),
            Self::Triangle([a, b, c], border) => {
                SharedShape::round_triangle(a.into(), b.into(), c.into(), border)
            }
            Self::Cylinder([half, radius], 0.0) => SharedShape::cylinder(half, radius),
            Self::Cylinder([half, radius], border) => {
                SharedShape::round_cylinder(half, radius, border)
            }
            Self::Cone([half, radius], 0.0) => SharedShape::cone(half, radius),
            Self::Cone([half, radius], border) => SharedShape::round_cone(half, radius, border),
            Self::Hull(ref all, ref faces, 0.0) => SharedShape::convex_mesh(points(all), faces)?,
            Self::Hull(ref all, ref faces, border) => {
                SharedShape::round_convex_mesh(points(all), faces, border)?
            }
            Self::HalfSpace(normal) => SharedShape::halfspace(normal.into()),
            Self::Mesh(ref all) => {
                let faces = (0..all.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
                SharedShape::trimesh(points(all.as_flattened()), faces.collect()).ok()?
            }
            Self::Segments(ref all) => {
                let pairs = (0..all.len() as u32).map(|i| [2 * i, 2 * i + 1]);
                SharedShape::polyline(points(all.as_flattened()), Some(pairs.collect()))
            }
            Self::Heightfield(ref rows, scale) => {
                let columns =
                    rows.iter().map(Vec::len).min().filter(|it| rows.len().min(*it) > 1)?;
                let heights = Array2::from_fn(rows.len(), columns, |i, j| rows[i][j]);
                SharedShape::heightfield(heights, scale.into())
            }
            Self::Voxels(size, ref cells) => {
                let cells: Vec<IVector> = cells.iter().copied().map(IVector::from).collect();
                SharedShape::voxels(size.into(), &cells)
            }
            Self::Compound(ref children) => {
                let child =
                    |(place, figure): &(Place, Self)| Some(((*place).into(), figure.shape()?));
                SharedShape::compound(children.iter().map(child).collect::<Option<_>>()?)
            }
        })
    }

    /// How many parts it has, if they can be taken away.
    pub fn parts(&self) -> Option<usize> {
        match self {
            Self::Mesh(all) => Some(all.len()),
            Self::Segments(all) => Some(all.len()),
            Self::Voxels(_, all) => Some(all.len()),
            Self::Compound(all) => Some(all.len()),
            _ => None,
        }
    }

    pub fn remove(&mut self, parts: std::ops::Range<usize>) {
        match self {
            Self::Mesh(all) => drop(all.drain(parts)),
            Self::Segments(all) => drop(all.drain(parts)),
            Self::Voxels(_, all) => drop(all.drain(parts)),
            Self::Compound(all) => drop(all.drain(parts)),
            _ => {}
        }
    }

    /// A heightfield as a mesh, which has parts to take away.
    pub fn as_mesh(&self) -> Option<Self> {
        let shape = self.shape()?;
        let triangles = shape.as_heightfield()?.triangles();
        Some(Self::Mesh(triangles.map(|it| it.vertices().map(Triple::from)).collect()))
    }
}
