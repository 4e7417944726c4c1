//! A level's colliders as plain numbers, for another engine to build.

use arena::Level;
use surefoot::rapier3d::prelude::*;

pub enum Form<'a> {
    /// Its half extents.
    Box(Vector),
    Hull(&'a [Vector]),
    Mesh(&'a [Vector], &'a [[u32; 3]]),
    /// A square of `side` heights each way, in rows along X, from the origin toward +X and +Z.
    Heights {
        heights: Vec<Real>,
        side: usize,
        cell: Vector,
    },
}

/// Panics at a kind of shape that the levels of the benchmark do not have.
pub fn pieces(level: &Level) -> impl Iterator<Item = (Pose, Form<'_>)> {
    level.pieces.iter().map(|piece| {
        let pose = *piece.collider.position();
        match piece.collider.shape().as_typed_shape() {
            TypedShape::Cuboid(cuboid) => (pose, Form::Box(cuboid.half_extents)),
            TypedShape::ConvexPolyhedron(hull) => (pose, Form::Hull(hull.points())),
            TypedShape::TriMesh(mesh) => (pose, Form::Mesh(mesh.vertices(), mesh.indices())),
            TypedShape::HeightField(field) if field.nrows() == field.ncols() => {
                let (side, scale) = (field.nrows() + 1, field.scale());
                let heights = (0..side * side).map(|i| field.heights()[(i / side, i % side)]);
                let cell = Vector::new(field.cell_width(), scale.y, field.cell_height());
                let corner = Pose::from_translation(-0.5 * scale.with_y(0.0));
                (pose * corner, Form::Heights { heights: heights.collect(), side, cell })
            }
            other => panic!("the peers are given no {other:?}"),
        }
    })
}
