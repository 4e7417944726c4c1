//! Places deep inside a level. In each, the nearest way out is up, to a top at height 0.

use crate::level::{Block, Build, Level, height_mesh, voxel_columns};
use rapier3d::prelude::*;

/// A level, and a place in it where the default capsule does not fit.
pub struct Burial {
    /// What it is buried in.
    pub name: &'static str,
    /// The level.
    pub level: Level,
    /// The place.
    pub feet: Vector,
}

/// A block of voxels that reaches `half` to each side and down.
fn voxels(size: Real, half: Real) -> Level {
    let cells = (half / size).round() as i32;
    let block = voxel_columns(Vector::splat(size), cells, |_, _| cells);
    Level::default().with(block.translation(Vector::Y * (-size * cells as Real)))
}

/// The same of cubes.
fn cubes(build: Build, size: Real, half: Real) -> Level {
    let cells = (half / size).round() as i32;
    let across = move || -cells..cells;
    let cube = move |cell: IVector| Block::new((cell.as_vec3() + 0.5) * size, [size; 3]);
    let layer = move |y| across().flat_map(move |x| across().map(move |z| IVector::new(x, y, z)));
    Level::of(build, (-cells..0).flat_map(layer).map(cube))
}

/// Two thousand boxes that all overlap.
fn heap(build: Build) -> Level {
    let block = |i: u16| Block::new([0.0, -2.0, 0.0], [9.0, 4.0, 9.0]).turned(Vector::Y, i.into());
    Level::of(build, (0..2000).map(block))
}

/// Each is built when it is asked for, since some are large.
pub fn burials() -> impl Iterator<Item = Burial> {
    type Row = (&'static str, fn() -> Level, Real);
    let rows: [Row; 12] = [
        ("4 m deep in voxels of 0.1", || voxels(0.1, 6.0), 4.0),
        ("8 m deep in voxels of 0.25", || voxels(0.25, 12.0), 8.0),
        ("1 m deep in voxels of 0.025", || voxels(0.025, 1.5), 1.0),
        ("ankle deep in voxels of 0.025", || voxels(0.025, 1.5), 0.2),
        ("400 m deep in voxels of 20", || voxels(20.0, 800.0), 400.0),
        ("3 m deep in cuboids of 0.25", || cubes(Build::Cuboids, 0.25, 5.0), 3.0),
        ("2 m deep in hulls of 0.25", || cubes(Build::Hulls, 0.25, 3.0), 2.0),
        ("1 m deep in a compound of 0.05", || cubes(Build::Compound, 0.05, 1.5), 1.0),
        ("1 m deep in a mesh of cubes of 0.1", || cubes(Build::Mesh, 0.1, 1.5), 1.0),
        ("2 m deep in a heap of 2000 cuboids", || heap(Build::Cuboids), 2.0),
        ("2 m deep in that heap as a compound", || heap(Build::Compound), 2.0),
        (
            "waist deep in a mesh of 1 cm cells",
            || Level::default().with(height_mesh(3.0, 300, |_, _| 0.0)),
            0.8,
        ),
    ];
    rows.into_iter().map(|(name, level, depth)| Burial {
        name,
        level: level(),
        feet: Vector::new(0.013, -depth, 0.031),
    })
}
