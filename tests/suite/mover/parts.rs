//! A collision names the triangle, child or voxel that was hit.

use crate::harness::*;
use arena::level::{height_mesh, heightfield, voxel_columns};
use arena::levels::hills;

/// The first collision of a ball that is dropped onto the level at `x`, `z`.
fn hit(stage: &Stage, driver: Driver, x: Real, z: Real) -> ShapeCastHit {
    let (queries, mut first) = (stage.world.query_pipeline(), None);
    driver.controller(&Spec::default()).move_shape(
        DT,
        &queries,
        &Ball::new(0.1),
        &Pose::translation(x, 5.0, z),
        Vector::Y * -9.0,
        |collision| first = first.or(Some(collision.hit)),
    );
    first.unwrap()
}

fn spots() -> impl Iterator<Item = (Real, Real)> {
    (0..36u8).map(|i| (Real::from(i % 6) - 2.7, Real::from(i / 6) - 2.45))
}

fn tiles() -> Vec<Block> {
    spots().map(|(x, z)| Block::new([x.floor() + 0.5, 0.0, z.floor() + 0.5], [1.0; 3])).collect()
}

#[test]
fn subshapes_are_rapiers_own_for_meshes_and_compounds() {
    let fields =
        spots().map(|(x, z)| (Pose::translation(x, 0.0, z), heightfield(0.9, 1, |_, _| 0.0).shape));
    for collider in [
        Build::Mesh.colliders(&tiles()).remove(0),
        Build::Compound.colliders(&tiles()).remove(0),
        ColliderBuilder::compound(fields.collect()),
    ] {
        let stage = Stage::ready(&Level::default().with(collider));
        let mut seen = Vec::new();
        for (x, z) in spots() {
            let [ours, rapier] =
                [Driver::Control, Driver::Rapier].map(|who| hit(&stage, who, x, z));
            assert_eq!((ours.subshape1, ours.subshape2), (rapier.subshape1, rapier.subshape2));
            assert!(!seen.contains(&ours.subshape1));
            seen.push(ours.subshape1);
        }
    }
}

#[test]
fn the_subshape_is_the_part_that_holds_the_point() {
    for collider in [
        heightfield(8.0, 8, hills),
        height_mesh(8.0, 8, hills),
        voxel_columns(Vector::splat(0.5), 8, |x, z| (x + z).rem_euclid(3)),
    ] {
        let stage = Stage::ready(&Level::default().with(collider.clone()));
        for (x, z) in spots() {
            let ShapeCastHit { subshape1, witness1, .. } = hit(&stage, Driver::Control, x, z);
            let distance = match collider.shape.as_typed_shape() {
                TypedShape::HeightField(field) => {
                    field.triangle_at_id(subshape1).unwrap().distance_to_local_point(witness1, true)
                }
                TypedShape::TriMesh(mesh) => {
                    mesh.triangle(subshape1).distance_to_local_point(witness1, true)
                }
                _ => {
                    let voxels = collider.shape.as_voxels().unwrap();
                    let voxel = voxels.voxel_aabb(voxels.voxel_at_flat_id(subshape1).unwrap());
                    voxel.distance_to_local_point(witness1, true)
                }
            };
            assert!(distance < 1e-4, "{x}, {z}: {distance} from part {subshape1}");
        }
    }
}
