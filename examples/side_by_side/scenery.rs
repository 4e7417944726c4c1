//! A level's colliders as things to draw.

use arena::Level;
use arena::level::Motion;
use arena::playground::Tag;
use kiss3d::prelude::*;
use surefoot::rapier3d::prelude::{Collider, Pose, TypedShape};

/// Returns the pieces that can move or vanish, by their numbers. The rest become one mesh for each
/// colour, since drawing in software takes its time by the mesh.
pub fn add(scene: &mut SceneNode3d, level: &Level) -> Vec<(usize, SceneNode3d)> {
    let (mut lively, mut still) = (Vec::new(), Vec::<(Tag, Mesh)>::new());
    for (number, piece) in level.pieces.iter().enumerate() {
        let (collider, tag) = (&piece.collider, Tag::of(&piece.collider));
        if !matches!(piece.motion, Motion::Fixed) || tag == Tag::Coin {
            let mut mesh = Mesh::default();
            mesh.push(collider, &Pose::IDENTITY);
            lively.push((number, mesh.add_to(scene, tag)));
            continue;
        }
        let place = still.iter().position(|(other, _)| *other == tag).unwrap_or_else(|| {
            still.push((tag, Mesh::default()));
            still.len() - 1
        });
        still[place].1.push(collider, collider.position());
    }
    still.into_iter().for_each(|(tag, mesh)| _ = mesh.add_to(scene, tag));
    lively
}

#[derive(Default)]
struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn push(&mut self, collider: &Collider, pose: &Pose) {
        let shape = collider.shape().as_typed_shape();
        let (vertices, triangles) = match shape {
            TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
            TypedShape::Ball(ball) => ball.to_trimesh(12, 8),
            TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(48),
            TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
            TypedShape::HeightField(field) => field.to_trimesh(),
            TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
            other => unreachable!("no level of the viewer's has a {other:?}"),
        };
        // A mesh blocks from both sides, so it shows from both.
        let backs = triangles
            .iter()
            .filter(|_| matches!(shape, TypedShape::TriMesh(_)))
            .map(|&[a, b, c]| [a, c, b]);

        let first = self.vertices.len() as u32;
        self.triangles.extend(
            triangles.iter().copied().chain(backs).map(|corners| corners.map(|i| i + first)),
        );
        self.vertices.extend(vertices.iter().map(|vertex| pose.transform_point(*vertex)));
    }

    fn add_to(self, scene: &mut SceneNode3d, tag: Tag) -> SceneNode3d {
        let [red, green, blue] = match tag {
            Tag::Plain => [0.5, 0.48, 0.44],
            Tag::Ground => [0.12, 0.14, 0.15],
            Tag::Walkable => [0.13, 0.3, 0.45],
            Tag::Barrier => [0.6, 0.13, 0.1],
            Tag::Machine => [0.65, 0.5, 0.12],
            Tag::Prop => [0.42, 0.22, 0.08],
            Tag::OneWay => [0.15, 0.55, 0.2],
            Tag::Coin => [1.0, 0.75, 0.05],
            Tag::Ladder => [0.55, 0.2, 0.55],
            Tag::Water => [0.03, 0.35, 0.8],
        };
        scene
            .add_trimesh(self.vertices, self.triangles, Vec3::ONE, true)
            .set_color(Color::new(red, green, blue, 1.0))
            .set_roughness(0.9)
            .enable_backface_culling(true)
    }
}
