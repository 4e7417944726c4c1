//! Generated levels to wander in. Each is `size` metres square, walled, and equally dense at any size.

use crate::level::{Block, Build, Level, height_mesh, heightfield, voxel_columns};
use fastrand::Rng;
use rapier3d::prelude::*;

/// The size that the comparison and the benchmarks use.
pub const USUAL_SIZE: Real = 60.0;

/// Every level that comes in any size, by name.
pub fn all(size: Real) -> [(&'static str, Level); 6] {
    [
        ("boxes", boxes(size)),
        ("tilted boxes", tilted_boxes(size)),
        ("hulls", hulls(size)),
        ("terrain", terrain(size)),
        ("voxels", voxels(size)),
        ("building", building(size)),
    ]
}

/// A number from `low` to `high`.
pub fn between(random: &mut Rng, low: Real, high: Real) -> Real {
    low + (high - low) * random.f32()
}

fn rim(size: Real) -> impl Iterator<Item = Block> {
    let wall = Block::new([0.5 * size - 0.5, 3.0, 0.0], [1.0, 14.0, size]);
    [0.0, 90.0, 180.0, 270.0].into_iter().map(move |yaw| wall.turned(Vector::Y, yaw))
}

fn yard(size: Real) -> Level {
    let floor = Block::new([0.0, -0.5, 0.0], [size, 1.0, size]);
    Level::of(Build::Cuboids, rim(size).chain([floor])).with_spawn(Vector::ZERO)
}

/// One place for every 9 m², none of them near the spawn at the origin.
fn scatter(size: Real, random: &mut Rng) -> Vec<Vector> {
    let mut place =
        || Vector::new(between(random, -0.5, 0.5), 0.0, between(random, -0.5, 0.5)) * size;
    (0..(size * size / 9.0) as usize)
        .map(|_| place())
        .filter(|place| place.length() > 3.0)
        .collect()
}

fn blocks(size: Real, most_tilt: Real) -> Level {
    let random = &mut Rng::with_seed(1);
    let blocks: Vec<Block> = scatter(size, random)
        .into_iter()
        .map(|place| {
            let height =
                if random.bool() { between(random, 0.1, 0.6) } else { between(random, 0.6, 3.0) };
            Block::new(
                [0.0, 0.5 * height, 0.0],
                [between(random, 0.4, 2.5), height, between(random, 0.4, 2.5)],
            )
            .turned(Vector::X, between(random, -most_tilt, most_tilt))
            .turned(Vector::Y, between(random, 0.0, 360.0))
            .moved(place)
        })
        .collect();
    yard(size).with_blocks(Build::Cuboids, blocks)
}

/// Upright boxes, from kerbs to sheds.
pub fn boxes(size: Real) -> Level {
    blocks(size, 0.0)
}

/// The same boxes, tilted by up to 40°.
pub fn tilted_boxes(size: Real) -> Level {
    blocks(size, 40.0)
}

/// `count` points on an ellipsoid.
pub fn rock_points(random: &mut Rng, count: usize, radii: Vector) -> Vec<Vector> {
    let mut direction =
        || Vector::from_array([(); 3].map(|()| between(random, -1.0, 1.0))).normalize_or(Vector::Y);
    (0..count).map(|_| direction() * radii).collect()
}

/// Half-buried rocks of 16 points each.
pub fn hulls(size: Real) -> Level {
    let random = &mut Rng::with_seed(2);
    scatter(size, random).into_iter().fold(yard(size), |level, place| {
        let radii = Vector::new(
            between(random, 0.5, 1.6),
            between(random, 0.2, 1.8),
            between(random, 0.5, 1.6),
        );
        let rock = ColliderBuilder::convex_hull(&rock_points(random, 16, radii));
        level.with(rock.expect("random points span a volume").translation(place))
    })
}

/// Hills, in places steeper than the slope limit. It is zero at the origin.
pub fn hills(x: Real, z: Real) -> Real {
    2.0 * (0.4 * x).sin() * (0.4 * z).cos() + 0.25 * (1.3 * x).sin() * (1.7 * z).sin()
}

fn landscape(size: Real, ground: ColliderBuilder) -> Level {
    Level::of(Build::Cuboids, rim(size)).with(ground).with_spawn([0.0, 0.1, 0.0])
}

/// [`hills`] as a heightfield of 0.5 m cells.
pub fn terrain(size: Real) -> Level {
    landscape(size, heightfield(size, (2.0 * size) as usize, hills))
}

/// Terraces of voxels 0.5 m wide and 0.25 m high.
pub fn voxels(size: Real) -> Level {
    let top = |x: i32, z: i32| (hills(0.5 * x as Real, 0.5 * z as Real).abs() * 2.0) as i32;
    landscape(size, voxel_columns(Vector::new(0.5, 0.25, 0.5), size as i32, top))
}

/// A scanned-looking yard of 2.5 cm cells: thousands of triangles lie within the capsule's reach.
pub fn dense_mesh() -> Level {
    let height = |x: Real, z: Real| {
        0.25 * (1.1 * x).sin() * (1.3 * z).sin() + 0.01 * (9.0 * x).sin() * (11.0 * z).sin()
    };
    landscape(10.0, height_mesh(10.0, 400, height))
}

/// One mesh of 6 m rooms with doors, furniture and a low beam, under a gallery that stairs lead to.
pub fn building(size: Real) -> Level {
    let random = &mut Rng::with_seed(3);
    let mut blocks: Vec<Block> =
        rim(size).chain([Block::new([0.0, -0.5, 0.0], [size, 1.0, size])]).collect();
    let rooms = (size / 12.0) as i8;
    for (x, z) in (-rooms..=rooms).flat_map(|x| (-rooms..=rooms).map(move |z| (x, z))) {
        let door = between(random, -2.0, 0.8);
        let wall = [
            Block::between([2.9, 0.0, -3.0], [3.1, 2.8, door]),
            Block::between([2.9, 2.1, door], [3.1, 2.8, door + 1.2]),
            Block::between([2.9, 0.0, door + 1.2], [3.1, 2.8, 3.0]),
        ];
        let mut room: Vec<Block> =
            wall.into_iter().flat_map(|part| [part, part.turned(Vector::Y, 90.0)]).collect();
        if random.u8(..3) == 0 {
            let step = |i: Real| {
                Block::between([0.3 * i - 2.1, 0.0, 1.6], [0.3 * i - 1.8, 0.2 * (i + 1.0), 2.9])
            };
            room.extend((0..15u8).map(|i| step(i.into())));
        } else {
            room.push(Block::between([-3.0, 2.8, -3.0], [3.0, 3.0, 3.0]));
            room.push(
                Block::new([1.8, 0.4, 1.5], [0.9, 0.8, 1.4])
                    .turned(Vector::Y, between(random, 0.0, 360.0)),
            );
            room.push(Block::new([-1.8, 0.1, -1.5], [1.2, 0.2, 1.2]));
            room.push(Block::new([0.0, 2.0, 2.0], [6.0, 0.2, 0.3]));
        }
        blocks.extend(
            room.into_iter()
                .map(|block| block.moved([6.0 * Real::from(x), 0.0, 6.0 * Real::from(z)])),
        );
    }
    Level::of(Build::Mesh, blocks).with_spawn(Vector::ZERO)
}
