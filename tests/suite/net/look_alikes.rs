//! Colliders in one pose that differ in nothing but the details of their shapes.

use super::*;
use arena::level::{heightfield, voxel_columns};

/// Two of each kind of shape, with the same bounds. Each has its top at the origin.
fn pairs() -> Vec<(&'static str, [ColliderBuilder; 2])> {
    let corners = [v(-9.0, 0.0, -9.0), v(9.0, 0.0, -9.0), v(-9.0, 0.0, 9.0), v(9.0, 0.0, 9.0)];
    let sides = [-1.0, 1.0];
    let ends = |side: Real| [-2.0, 2.0].map(|x| v(x, 0.0, x * side));
    let mesh = |triangle| ColliderBuilder::trimesh(corners.to_vec(), vec![triangle]).unwrap();
    let line = |segment| ColliderBuilder::polyline(corners.to_vec(), Some(vec![segment]));
    let sunk = |it: ColliderBuilder, depth: Real| it.translation(Vector::NEG_Y * depth);
    let compound = |side| {
        let child = |at| (Pose::from_translation(at), SharedShape::cuboid(2.0, 0.5, 2.0));
        sunk(ColliderBuilder::compound(ends(side).map(child).to_vec()), 0.5)
    };
    let capsule = |[a, b]: [Vector; 2]| ColliderBuilder::capsule_from_endpoints(a, b, 0.5);
    let field = |side: Real| heightfield(8.0, 8, move |x, _| (x * side - 2.0).clamp(0.0, 1.0));
    let voxels = |side: Real| {
        let is_hole = move |x, z| [x, z] == [2 * side as i32, 2];
        voxel_columns(Vector::ONE, 4, move |x, z| if is_hole(x, z) { -1 } else { 0 })
    };
    let round_triangle = |side| {
        let [a, b] = ends(side);
        ColliderBuilder::round_triangle(a, b, v(a.x, 0.0, b.z), 0.5)
    };
    let round_cuboid = |it: Real| ColliderBuilder::round_cuboid(2.0 - it, 1.0 - it, 2.0 - it, it);
    vec![
        ("meshes over the same vertices", [[0, 2, 1], [1, 2, 3]].map(mesh)),
        ("polylines over the same vertices", [[0, 3], [1, 2]].map(line)),
        ("compounds", sides.map(compound)),
        ("capsules", sides.map(|side| sunk(capsule(ends(side)), 0.5))),
        ("segments", sides.map(ends).map(|[a, b]| ColliderBuilder::segment(a, b))),
        ("heightfields", sides.map(field)),
        ("voxels", sides.map(voxels)),
        ("round triangles", sides.map(|side| sunk(round_triangle(side), 0.5))),
        ("round cuboids", [0.25, 0.5].map(|it| sunk(round_cuboid(it), 1.0))),
    ]
}

#[test]
fn which_one_it_stands_on_does_not_depend_on_the_order_of_building() {
    let differs = |(_, pair): &(_, [ColliderBuilder; 2])| {
        let level = pair.iter().cloned().fold(Level::default(), Level::with);
        let mut link = Link::new(&level, Vector::Y * 0.01);
        let mut tick = |_| {
            link.tick(Intent::idle());
            assert!(link.server.hero.is_grounded());
            link.agree()
        };
        !(0..10).all(&mut tick)
    };
    let differing: Vec<&str> = pairs().into_iter().filter(differs).map(|it| it.0).collect();
    assert!(differing.is_empty(), "{differing:?}");
}
