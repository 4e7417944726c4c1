//! A walled yard, with one kind of thing in it.

use fastrand::Rng;
use surefoot::Response;
use surefoot::rapier3d::parry::utils::Array2;
use surefoot::rapier3d::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Meshes,
    Hulls,
    /// A heightfield, voxels, compounds and all that is round.
    Shapes,
    Platforms,
    Props,
    Crowd,
    /// Ledges, ladders and a pool, for characters with every move on.
    Moves,
    /// Up turns in every tick.
    Planet,
}

pub const KINDS: [Kind; 8] = {
    use Kind::*;
    [Meshes, Hulls, Shapes, Platforms, Props, Crowd, Moves, Planet]
};

/// Half of the yard's width, and the planet's radius.
pub const HALF: Real = 7.0;

const RESPONSES: [Response; 4] =
    [Response::SOLID, Response::LADDER, Response::WATER, Response::ONE_WAY];

pub fn respond(_: ColliderHandle, collider: &Collider) -> Response {
    RESPONSES[collider.user_data as usize]
}

pub fn between(random: &mut Rng, low: Real, high: Real) -> Real {
    low + (high - low) * Real::from(random.u16(..)) / 65536.0
}

pub fn point(random: &mut Rng, half: Real) -> Vector {
    Vector::from([(); 3].map(|()| between(random, -half, half)))
}

/// By about `angles`.
fn turn(angles: Vector) -> Rotation {
    Rotation::from_xyzw(0.5 * angles.x, 0.5 * angles.y, 0.5 * angles.z, 1.0).normalize()
}

/// A platform that sways and turns.
pub struct Machine {
    pub body: RigidBodyHandle,
    place: Vector,
    sway: Vector,
    twist: Vector,
    rate: Real,
}

impl Machine {
    pub fn pose(&self, time: Real) -> Pose {
        let sine = surefoot::forward(self.rate * time).x;
        Pose::from_parts(self.place + self.sway * sine, turn(self.twist * sine))
    }
}

fn rock(random: &mut Rng, size: Real) -> ColliderBuilder {
    let points: Vec<Vector> = (0..24).map(|_| point(random, size)).collect();
    ColliderBuilder::convex_hull(&points).expect("random points span a volume")
}

fn hills(random: &mut Rng) -> HeightField {
    let heights = Array2::new(15, 15, (0..15 * 15).map(|_| between(random, 0.0, 0.7)).collect());
    HeightField::new(heights, Vector::new(2.0 * HALF, 1.0, 2.0 * HALF))
}

fn as_mesh((vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>)) -> ColliderBuilder {
    ColliderBuilder::trimesh(vertices, triangles).expect("it has triangles")
}

fn odd_shape(random: &mut Rng, Vector { x, y, z }: Vector) -> ColliderBuilder {
    match random.u8(..8) {
        0 => ColliderBuilder::ball(x),
        1 => ColliderBuilder::capsule_x(x, 0.5 * y),
        2 => ColliderBuilder::cylinder(y, x),
        3 => ColliderBuilder::cone(y, x),
        4 => ColliderBuilder::round_cuboid(x, y, z, 0.1),
        5 => ColliderBuilder::compound(vec![
            (Pose::IDENTITY, SharedShape::cuboid(x, y, z)),
            (Pose::translation(x, y, 0.0), SharedShape::ball(z)),
        ]),
        6 => rock(random, x),
        _ => ColliderBuilder::cuboid(x, y, z),
    }
}

/// Ladders, shelves and pools along the walls.
fn furnish_for_moves(world: &mut PhysicsWorld, random: &mut Rng, side: Rotation) {
    let shelf = between(random, 1.9, 2.9);
    let fittings = [
        (ColliderBuilder::cuboid(0.05, 3.0, 1.5).user_data(1), [HALF, 3.0, -3.0]),
        (ColliderBuilder::cuboid(0.5, 0.1, 2.5), [HALF, shelf, 2.0]),
        (ColliderBuilder::cuboid(1.2, 1.0, 1.2).sensor(true).user_data(2), [5.8, 1.0, 5.8]),
        (ColliderBuilder::cuboid(1.0, 0.05, 1.0).user_data(3), [2.0, 1.0, 0.0]),
    ];
    for (fitting, place) in fittings {
        world.insert_collider(
            fitting.position(Pose::from_parts(side * Vector::from(place), side)),
            None,
        );
    }
}

pub fn build(kind: Kind, random: &mut Rng) -> (PhysicsWorld, Vec<Machine>) {
    let (mut world, mut machines) = (PhysicsWorld::new(), Vec::new());
    let ground = match kind {
        Kind::Meshes => as_mesh(hills(random).to_trimesh()),
        Kind::Shapes => ColliderBuilder::new(SharedShape::new(hills(random))),
        Kind::Planet => ColliderBuilder::ball(HALF),
        _ => ColliderBuilder::cuboid(HALF, 1.0, HALF).translation(Vector::NEG_Y),
    };
    world.insert_collider(ground, None);
    let mut side = Rotation::IDENTITY;
    for _ in (0..4).filter(|_| kind != Kind::Planet) {
        let wall = Pose::from_parts(side * Vector::X * (HALF + 0.5), side);
        world.insert_collider(ColliderBuilder::cuboid(0.5, 20.0, HALF + 1.0).position(wall), None);
        if kind == Kind::Moves {
            furnish_for_moves(&mut world, random, side);
        }
        side = (side * turn(Vector::Y * 2.0)).normalize();
    }
    if kind == Kind::Shapes {
        let filled: Vec<Vector> =
            (0..300).map(|_| point(random, 2.0) * Vector::new(1.0, 0.3, 1.0)).collect();
        world.insert_collider(
            ColliderBuilder::voxels_from_points(Vector::splat(0.3), &filled),
            None,
        );
    }

    for number in 0..if matches!(kind, Kind::Crowd | Kind::Moves) { 6 } else { 24 } {
        let half = point(random, 0.4) + 0.55;
        let place = match kind {
            Kind::Planet => point(random, 1.0).normalize() * HALF,
            _ => point(random, HALF - 1.0).with_y(0.0),
        };
        let pose = Pose::from_parts(place, turn(point(random, 1.0) * Vector::new(0.3, 2.0, 0.3)));
        let cuboid = ColliderBuilder::cuboid(half.x, half.y, half.z);
        let fixed = match kind {
            Kind::Meshes => as_mesh(Cuboid::new(half).to_trimesh()),
            Kind::Hulls => rock(random, 1.2),
            Kind::Shapes | Kind::Planet => odd_shape(random, half),
            Kind::Platforms if number % 2 == 0 => {
                let body = world.insert_body(RigidBodyBuilder::kinematic_position_based());
                world.insert_collider(
                    ColliderBuilder::cuboid(2.0 * half.x, 0.3, 2.0 * half.z),
                    Some(body),
                );
                let (sway, twist) =
                    (point(random, 2.0) * Vector::new(1.0, 0.3, 1.0), point(random, 0.3));
                let machine = Machine { body, place, sway, twist, rate: between(random, 0.5, 3.0) };
                world.bodies[body].set_position(machine.pose(0.0), true);
                machines.push(machine);
                continue;
            }
            Kind::Props => {
                let body = RigidBodyBuilder::dynamic().translation(place + Vector::Y);
                let mass = [0.5, 10.0, 60.0, 500.0][number % 4];
                let (body, _) = world.insert(body, odd_shape(random, 0.6 * half).mass(mass));
                if number % 7 == 0 {
                    let post =
                        world.insert_body(RigidBodyBuilder::fixed().translation(place + Vector::Y));
                    world.insert_impulse_joint(post, body, RevoluteJointBuilder::new(Vector::Y));
                }
                continue;
            }
            Kind::Platforms | Kind::Crowd | Kind::Moves => cuboid,
        };
        world.insert_collider(fixed.position(pose), None);
    }
    (world, machines)
}
