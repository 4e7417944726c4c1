//! A level as plain data, and the ways in which a game might build one from blocks.

use rapier3d::prelude::*;
use std::sync::Arc;

/// Where a machine is at a time in seconds.
pub type Path = Arc<dyn Fn(Real) -> Pose + Send + Sync>;

/// How a piece of a level moves.
#[derive(Clone)]
pub enum Motion {
    /// Not at all.
    Fixed,
    /// Along a path, as a position-based kinematic body.
    Driven(Path),
    /// As this body, from its pose and velocity. A pivot pins it to the world about its local Z.
    Free {
        /// The body.
        body: Box<RigidBody>,
        /// Whether it is hinged at its origin.
        pivot: bool,
    },
}

/// A collider and how it moves.
#[derive(Clone)]
pub struct Piece {
    /// Posed in the world if fixed, and otherwise on its body.
    pub collider: Collider,
    /// How it moves.
    pub motion: Motion,
}

/// Colliders, and places to start from.
#[derive(Clone, Default)]
pub struct Level {
    /// What it is made of.
    pub pieces: Vec<Piece>,
    /// Feet positions on a floor.
    pub spawns: Vec<Vector>,
}

impl Level {
    /// A 200 m box floor whose top is at 0.
    pub fn floor() -> Self {
        Self::of(Build::Cuboids, [Block::floor()])
    }

    /// These blocks, built one way.
    pub fn of(build: Build, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self::default().with_blocks(build, blocks)
    }

    /// Adds blocks, built one way.
    pub fn with_blocks(self, build: Build, blocks: impl IntoIterator<Item = Block>) -> Self {
        build.colliders(&blocks.into_iter().collect::<Vec<_>>()).into_iter().fold(self, Self::with)
    }

    /// Adds a fixed collider.
    pub fn with(self, collider: impl Into<Collider>) -> Self {
        self.with_piece(collider, Motion::Fixed)
    }

    /// Adds a machine that follows `path`.
    pub fn with_machine(
        self,
        collider: impl Into<Collider>,
        path: impl Fn(Real) -> Pose + Send + Sync + 'static,
    ) -> Self {
        self.with_piece(collider, Motion::Driven(Arc::new(path)))
    }

    /// Adds a body that rapier moves.
    pub fn with_body(self, body: impl Into<RigidBody>, collider: impl Into<Collider>) -> Self {
        self.with_piece(collider, Motion::Free { body: Box::new(body.into()), pivot: false })
    }

    /// Adds any piece.
    pub fn with_piece(mut self, collider: impl Into<Collider>, motion: Motion) -> Self {
        self.pieces.push(Piece { collider: collider.into(), motion });
        self
    }

    /// Adds a place to start from.
    pub fn with_spawn(mut self, feet: impl Into<Vector>) -> Self {
        self.spawns.push(feet.into());
        self
    }

    /// The box around the fixed pieces.
    pub fn bounds(&self) -> Aabb {
        let fixed = self.pieces.iter().filter(|piece| matches!(piece.motion, Motion::Fixed));
        fixed.fold(Aabb::new_invalid(), |all, piece| all.merged(&piece.collider.compute_aabb()))
    }
}

/// A box, anywhere.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Of its centre.
    pub pose: Pose,
    /// Its half extents.
    pub half: Vector,
}

impl Block {
    /// From its centre and its whole size.
    pub fn new(centre: impl Into<Vector>, size: impl Into<Vector>) -> Self {
        Self { pose: Pose::from_translation(centre.into()), half: size.into() * 0.5 }
    }

    /// From two opposite corners.
    pub fn between(a: impl Into<Vector>, b: impl Into<Vector>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self::new((a + b) * 0.5, (b - a).abs())
    }

    /// A 200 m floor whose top is at 0.
    pub fn floor() -> Self {
        Self::new([0.0, -0.5, 0.0], [200.0, 1.0, 200.0])
    }

    /// A slab whose top passes through the origin and rises toward +X by `degrees`. It reaches
    /// `length` each way along the slope, and as far to each side.
    pub fn slope(degrees: Real, length: Real) -> Self {
        Self::new([0.0, -0.5, 0.0], [2.0 * length, 1.0, 2.0 * length]).turned(Vector::Z, degrees)
    }

    /// A wall that fills `0 <= x <= 1`, reaching 20 m to each side.
    pub fn wall(height: Real) -> Self {
        Self::between([0.0, -1.0, -20.0], [1.0, height, 20.0])
    }

    /// Steps that rise toward +X from the origin, `width` across. The last is a 10 m landing.
    pub fn stairs(count: u8, rise: Real, tread: Real, width: Real) -> impl Iterator<Item = Self> {
        (1..=count).map(move |i| {
            let front = Real::from(i - 1) * tread;
            let back = front + if i == count { 10.0 } else { tread };
            Self::between([front, 0.0, -0.5 * width], [back, Real::from(i) * rise, 0.5 * width])
        })
    }

    /// Turned about an axis through the world's origin.
    pub fn turned(self, axis: Vector, degrees: Real) -> Self {
        self.posed(Pose::from_rotation(Rotation::from_axis_angle(axis, degrees.to_radians())))
    }

    /// Moved.
    pub fn moved(self, by: impl Into<Vector>) -> Self {
        self.posed(Pose::from_translation(by.into()))
    }

    /// Moved and turned.
    pub fn posed(self, by: Pose) -> Self {
        Self { pose: by * self.pose, ..self }
    }

    /// As a cuboid collider.
    pub fn cuboid(&self) -> ColliderBuilder {
        ColliderBuilder::cuboid(self.half.x, self.half.y, self.half.z).position(self.pose)
    }
}

/// A way to turn blocks into colliders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    /// One cuboid each.
    Cuboids,
    /// One triangle mesh for all.
    Mesh,
    /// One convex hull each.
    Hulls,
    /// One compound of cuboids.
    Compound,
}

impl Build {
    /// Every way.
    pub const ALL: [Self; 4] = [Self::Cuboids, Self::Mesh, Self::Hulls, Self::Compound];

    /// The colliders for `blocks`, of which there must be at least one.
    pub fn colliders(self, blocks: &[Block]) -> Vec<ColliderBuilder> {
        match self {
            Self::Cuboids => blocks.iter().map(Block::cuboid).collect(),
            Self::Hulls => blocks.iter().map(hull).collect(),
            Self::Compound => {
                let parts = blocks
                    .iter()
                    .map(|block| (block.pose, SharedShape::new(Cuboid::new(block.half))));
                vec![ColliderBuilder::compound(parts.collect())]
            }
            Self::Mesh => {
                let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
                for block in blocks {
                    let (corners, faces) = Cuboid::new(block.half).to_trimesh();
                    triangles
                        .extend(faces.iter().map(|face| face.map(|i| i + vertices.len() as u32)));
                    vertices.extend(corners.iter().map(|corner| block.pose * *corner));
                }
                vec![ColliderBuilder::trimesh(vertices, triangles).expect("a block has triangles")]
            }
        }
    }
}

/// From its triangles, since parry's hull of points flattens a thin slab.
fn hull(block: &Block) -> ColliderBuilder {
    let (corners, faces) = Cuboid::new(block.half).to_trimesh();
    ColliderBuilder::convex_mesh(corners, &faces).expect("a block is convex").position(block.pose)
}

/// A square heightfield of `cells` a side, centred on the origin, with `height(x, z)`.
pub fn heightfield(
    size: Real,
    cells: usize,
    height: impl Fn(Real, Real) -> Real,
) -> ColliderBuilder {
    let at = |i: usize| (i as Real / cells as Real - 0.5) * size;
    let heights = Array2::from_fn(cells + 1, cells + 1, |row, column| height(at(column), at(row)));
    ColliderBuilder::heightfield(heights, Vector::new(size, 1.0, size))
}

/// The same surface as one triangle mesh.
pub fn height_mesh(
    size: Real,
    cells: usize,
    height: impl Fn(Real, Real) -> Real,
) -> ColliderBuilder {
    let field = heightfield(size, cells, height);
    let (vertices, triangles) =
        field.shape.as_heightfield().expect("it was just built").to_trimesh();
    ColliderBuilder::trimesh(vertices, triangles).expect("a heightfield has triangles")
}

/// Columns of voxels over `-half..half` cells each way, from one cell below 0 up to `top(x, z)`.
pub fn voxel_columns(voxel: Vector, half: i32, top: impl Fn(i32, i32) -> i32) -> ColliderBuilder {
    let mut cells = Vec::new();
    for x in -half..half {
        for z in -half..half {
            cells.extend((-1..top(x, z)).map(|y| IVector::new(x, y, z)));
        }
    }
    ColliderBuilder::voxels(voxel, &cells)
}
