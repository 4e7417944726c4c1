//! A small random world, and the edits that a game makes to one in play.

use crate::{Hooks, Response};
use fastrand::Rng;
use rapier3d::parry::shape::HeightFieldCellStatus;
use rapier3d::prelude::*;

pub fn between(random: &mut Rng, low: Real, high: Real) -> Real {
    low + (high - low) * random.f64() as Real
}

pub fn within(random: &mut Rng, reach: Real) -> Vector {
    Vector::from_array([(); 3].map(|()| between(random, -reach, reach)))
}

/// Each collider's response, by its index.
pub struct Responses(pub [Response; 16]);

impl Hooks for Responses {
    fn response(&self, handle: ColliderHandle, _: &Collider) -> Response {
        self.0[handle.into_raw_parts().0 as usize % self.0.len()]
    }

    fn part_response(&self, _: ColliderHandle, _: &Collider, part: u32) -> Response {
        self.0[part as usize % self.0.len()]
    }
}

fn response(random: &mut Rng) -> Response {
    match random.u8(..9) {
        0 => Response::IGNORED,
        1 => Response::ONE_WAY,
        2 => Response::soft(between(random, 0.0, 2.0)),
        3 => Response::SOLID.with_walkable(false),
        4 => Response::SOLID.with_surface_velocity(within(random, 1.0)),
        5 => Response::SOLID.with_traction(Some(between(random, 0.0, 5.0))),
        6 => Response::BY_PART,
        _ => Response::SOLID,
    }
}

fn field(random: &mut Rng, size: Real) -> HeightField {
    let (side, height) = (random.usize(2..12), [0.0, 0.1, 0.5][random.usize(..3)]);
    let heights = (0..side * side).map(|_| between(random, -height, 0.0)).collect();
    HeightField::new(Array2::new(side, side, heights), Vector::new(size, 1.0, size))
}

fn mesh((vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>)) -> SharedShape {
    SharedShape::trimesh(vertices, triangles).expect("it has triangles")
}

fn rock(random: &mut Rng, half: Vector) -> SharedShape {
    let count = [12, 300][random.usize(..2)];
    let points: Vec<Vector> = (0..count).map(|_| within(random, 1.0).normalize() * half).collect();
    SharedShape::convex_hull(&points).expect("random points span a volume")
}

/// About `half` in size.
fn shape(random: &mut Rng, half: Vector) -> SharedShape {
    let block = Cuboid::new(half);
    match random.u8(..10) {
        0 => SharedShape::ball(half.x),
        1 => SharedShape::capsule_x(half.x, half.y),
        2 => SharedShape::cylinder(half.y, half.x),
        3 => mesh(block.to_trimesh()),
        4 | 5 => rock(random, half),
        6 => {
            let child = |_| (Pose::from_translation(within(random, 0.3)), SharedShape::new(block));
            SharedShape::compound((0..2).map(child).collect())
        }
        _ => SharedShape::new(block),
    }
}

/// Its top is at about zero.
fn floor(random: &mut Rng) -> ColliderBuilder {
    let slab = Cuboid::new(Vector::new(8.0, 0.5, 8.0));
    let sunk = |shape| ColliderBuilder::new(shape).translation(Vector::NEG_Y * 0.5);
    match random.u8(..8) {
        0 => sunk(SharedShape::new(slab)),
        1 => sunk(mesh(slab.to_trimesh())),
        2 => {
            let (corners, faces) = slab.to_trimesh();
            sunk(SharedShape::convex_mesh(corners, &faces).expect("a box is convex"))
        }
        3 => sunk(rock(random, slab.half_extents)),
        4 => ColliderBuilder::new(mesh(field(random, 16.0).to_trimesh())),
        5 => {
            let cells: Vec<_> = (0..64).map(|i| IVector::new(i / 8 - 4, -1, i % 8 - 4)).collect();
            ColliderBuilder::voxels(Vector::splat(2.0), &cells)
        }
        _ => ColliderBuilder::new(SharedShape::new(field(random, 16.0))),
    }
}

/// A world in which all is placed and turned by `site`.
pub struct Site {
    pub world: PhysicsWorld,
    pub site: Pose,
    pub responses: Responses,
    /// All but the characters'.
    pieces: Vec<ColliderHandle>,
}

impl Site {
    pub fn new(random: &mut Rng) -> Self {
        let site = match random.u8(..4) {
            0 => Pose::new(within(random, 20.0), within(random, 2.0)),
            1 => Pose::from_translation(within(random, 2000.0)),
            _ => Pose::IDENTITY,
        };
        let mut world = PhysicsWorld::new();
        world.gravity = site.rotation * world.gravity;
        let mut floor = floor(random).build();
        let slope = Rotation::from_rotation_z([0.0, 0.0, 0.2, 0.7][random.usize(..4)]);
        floor.set_position(site * Pose::from_rotation(slope) * *floor.position());
        let pieces = vec![world.insert_collider(floor, None)];
        let mut this = Self { world, site, responses: Responses([Response::SOLID; 16]), pieces };
        for _ in 0..random.u8(..10) {
            let place = site * within(random, 4.0).with_y(0.0);
            this.add(random, place);
        }
        // Scenery, out of reach, for a world that has many more colliders than bodies.
        for _ in 0..[0, 40][random.usize(..2)] {
            let place = site * within(random, 9.0).with_y(30.0);
            this.world.insert_collider(ColliderBuilder::ball(0.1).translation(place), None);
        }
        this
    }

    fn add(&mut self, random: &mut Rng, place: Vector) {
        let half = within(random, 0.3) + 0.4;
        let collider = ColliderBuilder::new(shape(random, half)).sensor(random.u8(..6) == 0);
        let turn = if random.bool() { Vector::ZERO } else { within(random, 2.0) };
        let pose = Pose::from_parts(place, self.site.rotation * Rotation::from_scaled_axis(turn));
        let body = match random.u8(..12) {
            0 => RigidBodyBuilder::dynamic().linvel(within(random, 3.0)),
            1 => RigidBodyBuilder::kinematic_velocity_based().linvel(within(random, 3.0)),
            2 => RigidBodyBuilder::kinematic_velocity_based(),
            3..6 => RigidBodyBuilder::fixed(),
            _ => {
                return self.pieces.push(self.world.insert_collider(collider.position(pose), None));
            }
        };
        self.pieces.push(self.world.insert(body.pose(pose), collider).1);
    }

    /// Adds, removes, moves, reshapes or refilters a collider: mostly one of `touched`, or one at `feet`.
    pub fn edit(&mut self, random: &mut Rng, feet: Vector, touched: &[ColliderHandle]) {
        let own = touched.iter().copied().filter(|it| self.pieces.contains(it));
        let handle = random.choice(own.collect::<Vec<_>>()).filter(|_| random.u8(..4) > 0);
        let handle = handle.unwrap_or(self.pieces[random.usize(..self.pieces.len())]);
        let (up, is_floor) = (self.site.rotation * Vector::Y, handle == self.pieces[0]);
        let nudge = within(random, 1.0) * [1e-4, 0.02, 0.3][random.usize(..3)];
        let is_in_solver = self.world.narrow_phase.contact_pairs_with(handle).next().is_some();
        let collider = &mut self.world.colliders[handle];
        match (random.u8(..14), collider.parent()) {
            (0 | 1, _) => {
                let place = feet + within(random, 1.0) + up * between(random, 0.0, 1.5);
                self.add(random, place);
            }
            (2, _) if !is_floor => {
                self.pieces.retain(|it| *it != handle);
                self.world.remove_collider(handle);
            }
            (3, None) => collider.set_translation(collider.translation() + nudge),
            (4, None) => {
                let turn = Rotation::from_scaled_axis(0.2 * nudge);
                collider.set_rotation(turn * collider.rotation());
            }
            (3, Some(body)) => {
                let body = &mut self.world.bodies[body];
                body.set_translation(body.translation() + nudge, true);
            }
            (4, Some(body)) => {
                let body = &mut self.world.bodies[body];
                body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
                body.set_linvel(nudge * 10.0, true);
            }
            // rapier's solver can crash on the old contacts of a shape that had more parts.
            (5, _) if is_in_solver => {}
            (5, _) if is_floor => collider.set_shape(floor(random).shape),
            (5, _) => collider.set_shape(shape(random, nudge.abs() + 0.3)),
            (6..9, _) => reshape(random, collider.shape_mut(), nudge),
            (9, _) => {
                let memberships = [Group::ALL, Group::GROUP_2][random.usize(..2)];
                collider
                    .set_collision_groups(InteractionGroups::all().with_memberships(memberships));
            }
            (10, _) if random.bool() => collider.set_sensor(!collider.is_sensor()),
            (10, _) => collider.set_enabled(!collider.is_enabled()),
            _ => self.responses.0[handle.into_raw_parts().0 as usize % 16] = response(random),
        }
    }

    /// Undoes what would leave everyone falling for the rest of the game.
    pub fn mend_floor(&mut self) {
        let floor = &mut self.world.colliders[self.pieces[0]];
        floor.set_collision_groups(InteractionGroups::all());
        floor.set_sensor(false);
        floor.set_enabled(true);
        self.responses.0[0] = Response::SOLID;
    }
}

/// In place, so that the shape stays where it is in memory if nothing else holds it.
fn reshape(random: &mut Rng, shape: &mut dyn Shape, nudge: Vector) {
    if let Some(block) = shape.as_cuboid_mut() {
        block.half_extents += nudge.abs();
    } else if let Some(ball) = shape.as_ball_mut() {
        ball.radius += nudge.length();
    } else if let Some(capsule) = shape.as_capsule_mut() {
        capsule.segment.a += nudge;
    } else if let Some(cylinder) = shape.as_cylinder_mut() {
        cylinder.half_height += nudge.length();
    } else if let Some(mesh) = shape.as_trimesh_mut() {
        mesh.transform_vertices(&Pose::from_translation(nudge));
    } else if let Some(hull) = shape.as_convex_polyhedron_mut() {
        *hull = hull.clone().scaled(nudge + 1.0).expect("the scale is not zero");
    } else if let Some(voxels) = shape.as_voxels_mut() {
        let [x, z] = [(); 2].map(|()| random.i8(-2..2).into());
        voxels.set_voxel(IVector::new(x, -1, z), random.bool());
    } else if let Some(field) = shape.as_heightfield_mut() {
        if random.bool() {
            return *field = self::field(random, 16.0);
        }
        for status in field.cells_statuses_mut().data_mut() {
            *status = HeightFieldCellStatus::from_bits_truncate(random.u8(..2) << random.u8(..2));
        }
    }
}
