//! Random worlds: a thin shell around a floor and clutter, at any scale and with any up.

use super::{Focus, Site};
use crate::level::{Block, Build, Level, height_mesh, heightfield};
use crate::levels::between;
use crate::shapes::{HALF_SPACE, KINDS, point, rotation, shape};
use fastrand::Rng;
use rapier3d::prelude::*;

/// The floor's height below the shell's centre, in metres.
const FLOOR: Real = -3.5;
/// The shell's half height.
const HALF_HEIGHT: Real = 5.0;
/// The share of its usual width that the shell has in a trial with a focus.
const CRAMPED: Real = 0.5;

/// Lengths are given to it in metres, in the level's own frame.
struct Builder<'a> {
    random: &'a mut Rng,
    level: Level,
    frame: Pose,
    scale: Real,
    /// Half of the shell's width.
    half: Real,
}

pub fn generate(random: &mut Rng, focus: Option<Focus>) -> Site {
    let scale = if random.bool() { 1.0 } else { Real::powf(10.0, between(random, -2.0, 3.0)) };
    let turn = if random.bool() { Rotation::IDENTITY } else { rotation(random) };
    let reach = [0.0, 0.0, 20.0, 300.0][random.usize(..4)];
    let frame = Pose::from_parts(point(random, reach * scale), turn);
    let half = between(random, 3.0, 7.0) * focus.map_or(1.0, |_| CRAMPED);
    let mut builder = Builder { random, level: Level::default(), frame, scale, half };
    builder.shell();
    builder.floor();
    let most = if focus == Some(Focus::Walking) { 16.0 * half } else { 4.0 * half };
    for _ in 0..builder.random.usize(2..most as usize) {
        match builder.random.u8(..16) {
            0 => builder.near_parallel_walls(),
            1 => builder.stairs(),
            2 => builder.slab(),
            3 => builder.rubble(),
            4 => builder.vast(),
            _ => builder.clutter(),
        }
    }
    if focus.map_or(builder.random.u8(..4) == 0, |it| it == Focus::Bodies) {
        (0..builder.random.u8(1..4)).for_each(|_| builder.machine());
        (0..builder.random.u8(..2) * builder.random.u8(..4)).for_each(|_| builder.prop());
    } else if focus == Some(Focus::Rest) {
        (0..builder.random.u8(..5)).for_each(|_| builder.prop());
    }
    for _ in 0..16 {
        let place = builder.place(3.0);
        builder.level.spawns.push(frame * (place * scale));
    }
    Site::new(builder.level, frame, scale, Some(Vector::new(half, HALF_HEIGHT, half) * scale))
}

impl Builder<'_> {
    fn between(&mut self, low: Real, high: Real) -> Real {
        between(self.random, low, high)
    }

    /// Somewhere on the floor, or up to `height` above it.
    fn place(&mut self, height: Real) -> Vector {
        point(self.random, self.half - 0.7).with_y(FLOOR + height * self.random.f32().powi(2))
    }

    fn in_world(&self, pose: Pose) -> Pose {
        self.frame * Pose::from_parts(pose.translation * self.scale, pose.rotation)
    }

    fn add(&mut self, pose: Pose, shape: SharedShape) {
        let collider = ColliderBuilder::new(shape).position(self.in_world(pose));
        self.level = std::mem::take(&mut self.level).with(collider);
    }

    fn add_blocks(&mut self, pose: Pose, blocks: impl IntoIterator<Item = Block>) {
        let scaled = |block: Block| Block {
            pose: Pose::from_parts(block.pose.translation * self.scale, block.pose.rotation),
            half: block.half * self.scale,
        };
        let blocks: Vec<Block> = blocks.into_iter().map(scaled).collect();
        for collider in Build::ALL[self.random.usize(..4)].colliders(&blocks) {
            let pose = self.in_world(pose) * collider.position;
            self.level = std::mem::take(&mut self.level).with(collider.position(pose));
        }
    }

    fn add_mesh(&mut self, pose: Pose, triangles: &[[Vector; 3]]) {
        let vertices = triangles.as_flattened().iter().map(|vertex| *vertex * self.scale).collect();
        let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        self.add(pose, SharedShape::trimesh(vertices, indices).expect("it has triangles"));
    }

    fn yawed(&mut self, height: Real) -> Pose {
        Pose::from_parts(self.place(height), Rotation::from_rotation_y(self.between(0.0, 7.0)))
    }

    /// A hollow mesh, or six sheets of 2 cm.
    fn shell(&mut self) {
        let half = Vector::new(self.half, HALF_HEIGHT, self.half);
        if self.random.bool() {
            let (corners, faces) = Cuboid::new(half).to_trimesh();
            let triangles: Vec<_> =
                faces.iter().map(|face| face.map(|i| corners[i as usize])).collect();
            return self.add_mesh(Pose::IDENTITY, &triangles);
        }
        let sheet = |way: Vector| Block::new(way * half, 2.0 * half * (1.0 - way.abs()) + 0.02);
        self.add_blocks(Pose::IDENTITY, Vector::AXES.into_iter().flat_map(|a| [a, -a]).map(sheet));
    }

    fn floor(&mut self) {
        let (size, scale) = (2.0 * self.half, self.scale);
        let tilt = [0.0, 0.0, 0.01, 0.1][self.random.usize(..4)];
        let tilt = Rotation::from_scaled_axis(point(self.random, tilt));
        let pose = Pose::from_parts(Vector::Y * FLOOR, tilt);
        let (rough, wave) = (self.between(0.0, 0.9), self.between(0.3, 2.5) / scale);
        let hills = move |x: Real, z: Real| rough * scale * (wave * x).sin() * (wave * z).cos();
        let cells = self.random.usize(3..20);
        match self.random.u8(..6) {
            0 => self.add(pose, SharedShape::halfspace(Vector::Y)),
            1 => self.add(pose, heightfield(size * scale, cells, hills).shape),
            2 => self.add(pose, height_mesh(size * scale, cells, hills).shape),
            3 => {
                // A fan of slivers, with some given twice and some of no area.
                let rim = |i: u8| surefoot::forward(Real::from(i) * std::f32::consts::TAU / 90.0);
                let sliver = |i: u8| [Vector::ZERO, rim(i) * size, rim(i + 1) * size];
                let mut fan: Vec<_> = (0..90).chain(0..20).map(sliver).collect();
                fan.extend((0..10).map(|i| [rim(i), rim(i) * 2.0, rim(i) * 2.0]));
                self.add_mesh(pose, &fan);
            }
            4 => {
                let lips = [0.0, 1e-4, 0.02][self.random.usize(..3)];
                let mut tile = |i: u8| {
                    let cell = Vector::new((i % 4).into(), 0.0, (i / 4).into()) - 1.5;
                    let top = self.between(-lips, lips);
                    Block::new((cell * size / 4.0).with_y(top - 0.5), [size / 4.0, 1.0, size / 4.0])
                };
                let tiles: Vec<Block> = (0..16).map(&mut tile).collect();
                self.add_blocks(pose, tiles);
            }
            _ => self.add_blocks(pose, [Block::new([0.0, -0.5, 0.0], [size, 1.0, size])]),
        }
    }

    fn bounded_shape(&mut self, size: Real) -> SharedShape {
        let kind = self.random.u8(..KINDS);
        shape(self.random, if kind == HALF_SPACE { 0 } else { kind }, size * self.scale)
    }

    fn clutter(&mut self) {
        let pose = Pose::from_parts(self.place(2.5), rotation(self.random));
        let size = self.between(0.2, 1.3);
        let shape = self.bounded_shape(size);
        self.add(pose, shape);
    }

    /// About a capsule's width apart, and closing by up to 10°.
    fn near_parallel_walls(&mut self) {
        let wall = Block::new([0.0, 1.0, 0.0], [5.0, 4.0, 0.1]);
        let degrees = Real::powf(10.0, self.between(-2.0, 1.0));
        let axis = [Vector::Y, Vector::X, Vector::ONE.normalize()][self.random.usize(..3)];
        let other = wall.turned(axis, degrees).moved([0.0, 0.0, self.between(0.5, 1.2)]);
        let pose = self.yawed(0.0);
        self.add_blocks(pose, [wall, other]);
    }

    fn stairs(&mut self) {
        let (rise, tread) = (self.between(0.03, 0.5), self.between(0.05, 0.6));
        let (pose, width) = (self.yawed(0.0), self.between(0.3, 3.0));
        self.add_blocks(pose, Block::stairs(5, rise, tread, width));
    }

    /// A ramp, or a sloping ceiling.
    fn slab(&mut self) {
        let slab = Block::new(Vector::ZERO, [5.0, self.between(0.02, 0.3), self.between(0.5, 4.0)]);
        let (pose, degrees) = (self.yawed(2.5), self.between(0.0, 80.0));
        self.add_blocks(pose, [slab.turned(Vector::Z, degrees)]);
    }

    /// Loose triangles: plain, thin, degenerate and doubled.
    fn rubble(&mut self) {
        let mut triangles = Vec::new();
        for _ in 0..4 {
            let [a, b, c] = [(); 3].map(|()| point(self.random, 1.2));
            let thin = a.midpoint(b) + c * Real::powf(10.0, self.between(-6.0, -1.0));
            let kinds = [[a, b, c], [c, b, a], [a, b, thin], [a, a, b], [c, c, c]];
            triangles.extend(kinds.into_iter().filter(|_| self.random.bool()));
        }
        triangles.push([Vector::ZERO, Vector::X, Vector::Z]);
        let pose = self.yawed(1.0);
        self.add_mesh(pose, &triangles);
    }

    /// Something far larger than the capsule, which cuts off a corner.
    fn vast(&mut self) {
        let outward = surefoot::forward(self.between(0.0, 7.0));
        let normal = (Vector::Y * self.between(-0.5, 4.0) - outward).normalize();
        let at = (outward * (0.7 * self.half)).with_y(FLOOR);
        let pose = Pose::from_parts(at, Rotation::from_rotation_arc(Vector::Y, normal));
        let size = Real::powf(10.0, self.between(1.0, 3.0));
        match self.random.u8(..3) {
            0 => self.add(pose, SharedShape::halfspace(Vector::Y)),
            1 => self.add_blocks(pose, [Block::new([0.0, -0.5, 0.0], [size, 1.0, size])]),
            _ => {
                let centre = pose * Pose::translation(0.0, -0.1 * size, 0.0);
                self.add(centre, SharedShape::ball(0.1 * size * self.scale));
            }
        }
    }

    /// A deck or any shape that sways and turns, and may be teleported once a second.
    fn machine(&mut self) {
        let (scale, home) = (self.scale, self.yawed(1.0));
        let home = self.in_world(home);
        let sway = point(self.random, 2.0 * scale)
            * Vector::from(point(self.random, 1.0).cmpgt(Vector::ZERO));
        let spin = point(self.random, 1.5)
            * [Vector::ZERO, Vector::Y, Vector::ONE][self.random.usize(..3)];
        let rate = self.between(0.2, 2.0);
        let shape = if self.random.bool() {
            SharedShape::cuboid(1.5 * scale, 0.15 * scale, 1.5 * scale)
        } else {
            self.bounded_shape(1.0)
        };
        let teleports = self.random.u8(..4) == 0;
        let path = move |time: Real| {
            let time = if teleports { time + 3.0 * time.floor() } else { time };
            home * Pose::new(sway * (rate * time).sin(), spin * time)
        };
        self.level =
            std::mem::take(&mut self.level).with_machine(ColliderBuilder::new(shape), path);
    }

    fn prop(&mut self) {
        let kind = [0, 0, 2, 3, 7, 11][self.random.usize(..6)];
        let shape = shape(self.random, kind, 0.6 * self.scale);
        let mass = Real::powf(10.0, self.between(0.0, 3.0));
        let pose = Pose::from_translation(self.place(1.0) + Vector::Y * 2.0);
        let body = RigidBodyBuilder::dynamic().pose(self.in_world(pose));
        self.level =
            std::mem::take(&mut self.level).with_body(body, ColliderBuilder::new(shape).mass(mass));
    }
}
