//! The viewer's level: a row of stations, each with a short tour.
//!
//! A station is built around its own origin, with the visitor 5 m to the south, looking north (−Z).

use crate::level::{Block, Level, Motion, heightfield};
use rapier3d::prelude::*;
use std::sync::Arc;
use surefoot::Action::{self, Back, Crouch, Dash, Drop, Forward, Jump, Left, Right, Sprint};

/// What a collider is, kept in its `user_data`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// Anything untagged.
    Plain,
    /// The floor.
    Ground,
    /// Something to walk on.
    Walkable,
    /// Something too steep, high or heavy.
    Barrier,
    /// A moving platform.
    Machine,
    /// A light prop.
    Prop,
    /// A one-way platform.
    OneWay,
    /// A sensor to pick up.
    Coin,
    /// A ladder.
    Ladder,
    /// A sensor to swim in.
    Water,
}

impl Tag {
    /// A collider's tag.
    pub fn of(collider: &Collider) -> Self {
        let all = [
            Self::Ground,
            Self::Walkable,
            Self::Barrier,
            Self::Machine,
            Self::Prop,
            Self::OneWay,
            Self::Coin,
            Self::Ladder,
            Self::Water,
        ];
        all.into_iter().find(|tag| *tag as u128 == collider.user_data).unwrap_or(Self::Plain)
    }

    fn on(self, collider: ColliderBuilder) -> ColliderBuilder {
        collider.user_data(self as u128)
    }

    fn block(self, a: [Real; 3], b: [Real; 3]) -> ColliderBuilder {
        self.on(Block::between(a, b).cuboid())
    }
}

/// One thing to try.
pub struct Station {
    /// Its name, as `--station` takes it.
    pub name: &'static str,
    /// What to look for.
    pub hint: &'static str,
    /// The tour: for how many seconds to hold which actions.
    pub tour: &'static [(Real, &'static [Action])],
    build: fn() -> Level,
}

/// From one station to the next, toward +X.
const SPACING: Real = 18.0;

/// Every station, from west to east.
pub const STATIONS: [Station; 14] = [
    Station {
        name: "stairs",
        hint: "Steps of 0.1, 0.2 and 0.38 m, and a red 0.5 m ledge that is above the step height.",
        tour: &[
            (2.2, &[Forward]),
            (2.0, &[Back]),
            (0.55, &[Right]),
            (2.0, &[Forward]),
            (2.0, &[Back]),
            (0.55, &[Right]),
            (2.0, &[Forward]),
        ],
        build: stairs,
    },
    Station {
        name: "ramps",
        hint: "The limit is 46 degrees: 30 and 44 are walkable. Try to jump up the red 50 and 60.",
        tour: &[
            (1.7, &[Forward]),
            (1.7, &[Back]),
            (0.8, &[Right]),
            (0.9, &[Forward]),
            (0.6, JUMPING),
            (0.1, &[Forward]),
            (0.6, JUMPING),
            (0.1, &[Forward]),
            (0.6, JUMPING),
            (0.1, &[Forward]),
            (0.6, JUMPING),
            (1.5, &[]),
        ],
        build: ramps,
    },
    Station {
        name: "corners",
        hint: "Corners of 60, 25 and 90 degrees. Push into one, and watch the time per move.",
        tour: &[(3.5, &[Forward]), (1.6, &[Back]), (0.9, &[Right]), (2.5, &[Forward])],
        build: corners,
    },
    Station {
        name: "tiles",
        hint: "Each tile and each panel is a box of its own. Run along the joints.",
        tour: &[
            (0.6, &[Forward]),
            (2.2, &[Forward, Left]),
            (1.0, &[Back, Sprint]),
            (1.0, &[Forward, Right]),
        ],
        build: tiles,
    },
    Station {
        name: "tunnel",
        hint: "Crouch to get in. Let go inside, and there is no room to stand. There is a step in it.",
        tour: &[(1.0, &[Forward]), (1.0, &[Forward, Crouch]), (0.7, &[]), (2.0, &[Forward])],
        build: tunnel,
    },
    Station {
        name: "terrain",
        hint: "A heightfield, in places steeper than the slope limit.",
        tour: &[(2.0, &[Forward]), (0.9, &[Left]), (1.3, &[Back, Right]), (1.0, &[Forward, Right])],
        build: terrain,
    },
    Station {
        name: "lift",
        hint: "Stand still on it, and watch the ground state.",
        tour: &[(1.0, &[Forward]), (8.0, &[])],
        build: lift,
    },
    Station {
        name: "turntable",
        hint: "Stand still on it. The trail should be a circle.",
        tour: &[(0.45, &[Forward]), (9.0, &[])],
        build: turntable,
    },
    Station {
        name: "seesaw",
        hint: "A dynamic plank on a hinge. Your weight tips it.",
        tour: &[(1.35, &[Forward]), (2.5, &[]), (0.8, &[Forward]), (1.0, &[])],
        build: seesaw,
    },
    Station {
        name: "crates",
        hint: "The brown crates weigh 5 and 20 kg, and the red one 2 t.",
        tour: &[(1.6, &[Forward]), (1.4, &[Back]), (0.6, &[Right]), (2.5, &[Forward])],
        build: crates,
    },
    Station {
        name: "one-way",
        hint: "Jump up through the green platforms, and drop with Q. rapier's controller has no one-way.",
        tour: &[
            (1.0, &[Forward]),
            (0.6, &[Jump]),
            (0.3, &[]),
            (0.6, &[Jump]),
            (0.3, &[]),
            (0.6, &[Jump]),
            (0.8, &[]),
            (1.0, &[Drop]),
        ],
        build: one_way,
    },
    Station {
        name: "crowd",
        hint: "Other characters, each moved by the controller of its side.",
        tour: &[(0.9, &[Forward]), (1.5, &[]), (1.2, &[Forward]), (2.2, &[Back])],
        build: Level::default,
    },
    Station {
        name: "moves",
        hint: "Mantle, hang and climb ahead; wall jumps on the left, a pool on the right. Crouch to keep to a ledge.",
        tour: &[
            (0.6, &[Forward]),
            (1.1, JUMPING),
            (0.4, &[Forward]),
            (1.2, JUMPING),
            (0.3, &[]),
            (0.7, &[Jump]),
            (1.9, &[Forward]),
            (1.2, &[Right, Crouch]),
            (0.3, &[Right, Jump]),
            (0.1, &[]),
            (0.3, &[Jump]),
            (0.2, &[Back, Dash]),
            (3.0, &[]),
            (1.4, &[Back]),
            (0.5, &[]),
        ],
        build: moves,
    },
    Station {
        name: "train",
        hint: "Step aboard. At up to 30 m/s, jump, and push the loose cargo: it should play as at rest.",
        tour: &[
            (0.8, &[Forward]),
            (11.0, &[]),
            (0.6, &[Jump]),
            (0.8, &[]),
            (1.0, &[Forward]),
            (0.6, &[Jump]),
            (0.6, &[]),
            (0.6, &[Back]),
            (1.0, &[]),
        ],
        build: train,
    },
];

/// The number of the station that has other characters.
const CROWD: usize = 11;

/// The number of the station at which the built-in moves are on.
pub const MOVES: usize = 12;

const JUMPING: &[Action] = &[Forward, Jump];

fn origin(station: usize) -> Vector {
    Vector::X * (SPACING * station as Real)
}

/// All stations on one floor, with one spawn for each.
pub fn level() -> Level {
    let floor =
        Tag::Ground.block([-14.0, -1.0, -16.0], [SPACING * STATIONS.len() as Real, 0.0, 16.0]);
    let mut level = Level::default().with(floor);
    for (number, station) in STATIONS.iter().enumerate() {
        let shift = Pose::from_translation(origin(number));
        for mut piece in (station.build)().pieces {
            match &mut piece.motion {
                Motion::Fixed => piece.collider.set_position(shift * *piece.collider.position()),
                Motion::Free { body, .. } => body.set_position(shift * *body.position(), true),
                Motion::Driven(path) => {
                    let local = path.clone();
                    *path = Arc::new(move |time| shift * local(time));
                }
            }
            level.pieces.push(piece);
        }
        level.spawns.push(origin(number) + Vector::new(0.0, 0.01, 5.0));
    }
    level
}

/// Where the crowd starts.
pub fn crowd() -> impl Iterator<Item = Vector> {
    (0..8u8).map(|i| {
        origin(CROWD)
            + Vector::new(if i % 2 == 0 { -3.0 } else { 3.0 }, 0.01, 2.5 - 1.1 * Real::from(i))
    })
}

/// The velocity of the crowd's member `number`, who paces east and west.
pub fn crowd_velocity(number: usize, time: Real) -> Vector {
    let outward = (time / 4.0) as usize % 2 == number % 2;
    Vector::X * if outward { 1.5 } else { -1.5 }
}

/// From a block that runs toward +X to one that runs north from `x`, `z`.
fn northward(block: Block, x: Real, z: Real) -> ColliderBuilder {
    block.turned(Vector::Y, 90.0).moved([x, 0.0, z]).cuboid()
}

fn coin(x: Real, y: Real, z: Real) -> ColliderBuilder {
    Tag::Coin.on(ColliderBuilder::ball(0.22).sensor(true).translation(Vector::new(x, y, z)))
}

fn stairs() -> Level {
    let mut level = Level::default().with(Tag::Barrier.block([4.3, 0.0, -3.0], [6.7, 0.5, 2.0]));
    for (x, rise, tread, tag) in [
        (-2.75, 0.1, 0.4, Tag::Plain),
        (0.0, 0.2, 0.35, Tag::Walkable),
        (2.75, 0.38, 0.45, Tag::Plain),
    ] {
        level = Block::stairs(8, rise, tread, 2.4)
            .fold(level, |level, step| level.with(tag.on(northward(step, x, 2.0))));
        level = level.with(coin(x, 8.0 * rise + 0.9, -4.0));
    }
    level
}

fn ramps() -> Level {
    [(-4.0, 30.0), (0.0, 44.0), (4.0, 60.0), (7.5, 50.0)].into_iter().fold(
        Level::default(),
        |level, (x, degrees): (Real, Real)| {
            let run = 4.0 / degrees.to_radians().tan();
            let side = [(0.0, 1.0), (4.0, 1.0 - run), (4.0, -8.0), (0.0, -8.0)];
            let corners: Vec<Vector> = side
                .iter()
                .flat_map(|(y, z)| [-1.5, 1.5].map(|dx| Vector::new(x + dx, *y, *z)))
                .collect();
            let tag = if degrees < 46.0 { Tag::Walkable } else { Tag::Barrier };
            level.with(tag.on(ColliderBuilder::convex_hull(&corners).expect("a ramp is a solid")))
        },
    )
}

fn corners() -> Level {
    let walls = [(-4.5, 60.0, 3.5), (0.0, 25.0, 6.0), (4.5, 90.0, 3.0)].into_iter().flat_map(
        |(x, degrees, length): (Real, Real, Real)| {
            [1.0, -1.0].map(|side| {
                let wall = Block::between([0.0, 0.0, 0.0], [0.2 * side, 1.3, length]);
                wall.turned(Vector::Y, 0.5 * degrees * side).moved([x, 0.0, -3.0]).cuboid()
            })
        },
    );
    walls.fold(Level::default(), Level::with)
}

fn tiles() -> Level {
    let mut level = Level::default();
    for z in -7..3i8 {
        let shade = |n: i8| if (n + z) % 2 == 0 { Tag::Walkable } else { Tag::Plain };
        let tile = |x: i8| shade(x).on(Block::new([x.into(), -0.45, z.into()], [1.0; 3]).cuboid());
        let panel = |y: i8| {
            shade(y).on(Block::new([-3.0, 0.55 + Real::from(y), z.into()], [1.0; 3]).cuboid())
        };
        level = (-4..4).map(tile).chain((0..2).map(panel)).fold(level, Level::with);
    }
    level
}

fn tunnel() -> Level {
    let posts = [-1.0, 1.0].into_iter().flat_map(|x| {
        [1.9, -2.9].map(|z| Block::new([1.4 * x, 0.725, z], [0.2, 1.45, 0.2]).cuboid())
    });
    let level = Level::default()
        .with(Tag::Plain.block([-1.5, 1.45, -3.0], [1.5, 1.6, 2.0]))
        .with(coin(0.0, 0.7, -2.0));
    posts.fold(level, Level::with).with(Tag::Walkable.block([-1.3, 0.0, -3.0], [1.3, 0.25, -1.0]))
}

fn terrain() -> Level {
    let height = |x: Real, z: Real| {
        let fade = (1.0 - (x * x + z * z) / 49.0).max(0.0);
        fade * (1.3 + 1.1 * (1.1 * x).sin() * (0.9 * z).cos() + 0.15 * (2.9 * x + 2.3 * z).sin())
            - 0.05
    };
    Level::default()
        .with(Tag::Walkable.on(heightfield(14.0, 28, height).translation(Vector::Z * -3.0)))
}

fn lift() -> Level {
    let height = |time: Real| 2.0 - 2.0 * (1.8 * (time - 1.5).max(0.0)).cos();
    Level::default()
        .with_machine(Tag::Machine.block([-1.5, -0.1, -1.5], [1.5, 0.1, 1.5]), move |time| {
            Pose::translation(0.0, height(time), 0.0)
        })
        .with(Tag::Walkable.block([-1.5, 0.0, -5.0], [1.5, 4.1, -1.55]))
        .with(coin(0.0, 5.0, -3.5))
}

fn turntable() -> Level {
    let spin = |time| Pose::from_rotation(Rotation::from_rotation_y(1.5 * time));
    Level::default()
        .with_machine(Tag::Machine.on(ColliderBuilder::cylinder(0.1, 4.0)), spin)
        .with_machine(Tag::Plain.block([-1.2, 0.1, -0.15], [1.2, 0.5, 0.15]), spin)
}

fn seesaw() -> Level {
    let pose = Pose::from_parts(
        Vector::Y * 0.7,
        Rotation::from_rotation_y(-0.5 * std::f32::consts::PI) * Rotation::from_rotation_z(-0.16),
    );
    let plank = Motion::Free {
        body: Box::new(RigidBodyBuilder::dynamic().pose(pose).angular_damping(1.0).build()),
        pivot: true,
    };
    Level::default()
        .with_piece(Tag::Machine.on(ColliderBuilder::cuboid(3.6, 0.08, 1.0).mass(60.0)), plank)
        .with(Tag::Plain.block([-1.2, 0.0, -0.12], [1.2, 0.55, 0.12]))
}

fn crates() -> Level {
    let all = [
        (0.0, 0.5, 2.0, 1.0, 20.0),
        (-2.0, 0.3, 1.0, 0.6, 5.0),
        (-2.0, 0.9, 1.0, 0.6, 5.0),
        (-2.8, 0.3, 1.0, 0.6, 5.0),
        (3.0, 0.75, 1.0, 1.5, 2000.0),
    ];
    all.into_iter().fold(Level::default(), with_crate)
}

fn with_crate(level: Level, (x, y, z, size, mass): (Real, Real, Real, Real, Real)) -> Level {
    let tag = if mass > 100.0 { Tag::Barrier } else { Tag::Prop };
    let collider = tag.on(Block::new(Vector::ZERO, [size; 3]).cuboid().mass(mass));
    level.with_body(RigidBodyBuilder::dynamic().translation(Vector::new(x, y, z)), collider)
}

fn one_way() -> Level {
    let shelves =
        [1.0, 2.0, 3.0].map(|top| Tag::OneWay.block([-1.5, top - 0.06, -0.8], [1.5, top, 0.8]));
    shelves.into_iter().fold(Level::default().with(coin(0.0, 4.3, 0.0)), Level::with)
}

fn moves() -> Level {
    let pieces = [
        Tag::Walkable.block([-1.5, 0.0, -2.0], [1.5, 2.0, 1.0]),
        Tag::Plain.block([-1.5, 0.0, -4.5], [1.5, 4.8, -2.0]),
        Tag::Walkable.block([-1.5, 0.0, -8.0], [1.5, 7.0, -4.5]),
        Tag::Ladder.block([-0.5, 4.8, -4.5], [0.5, 7.0, -4.45]),
        // A chimney.
        Tag::Plain.block([-4.4, 0.0, -8.0], [-4.0, 7.0, -2.0]),
        Tag::Plain.block([-6.8, 0.0, -8.0], [-6.4, 7.0, -2.0]),
        // A tank, with a ladder up its front.
        Tag::Plain.block([2.0, 0.0, -0.5], [7.5, 3.0, 1.0]),
        Tag::Plain.block([2.0, 0.0, -8.0], [7.5, 3.0, -7.5]),
        Tag::Plain.block([2.0, 0.0, -7.5], [2.4, 3.0, -0.5]),
        Tag::Plain.block([7.1, 0.0, -7.5], [7.5, 3.0, -0.5]),
        Tag::Water.block([2.4, 0.0, -7.5], [7.1, 2.6, -0.5]).sensor(true),
        Tag::Ladder.block([4.2, 0.0, 1.0], [5.2, 3.0, 1.05]),
        coin(-5.4, 7.5, -5.0),
    ];
    pieces.into_iter().fold(Level::default(), Level::with)
}

/// A wagon that goes north and back, and speeds up by less than would slide its cargo.
fn train() -> Level {
    const TRACK: Real = 520.0;
    const TOP_SPEED: Real = 30.0;
    let path = |time: Real| {
        let angle = 2.0 * TOP_SPEED / TRACK * (time - 2.0).max(0.0);
        Pose::translation(0.0, 0.0, 0.5 * TRACK * (angle.cos() - 1.0))
    };
    let wagon = [
        Tag::Machine.block([-2.6, 0.05, -9.0], [2.6, 0.3, 3.5]),
        Tag::Plain.block([-2.6, 0.3, -9.0], [-2.4, 1.0, 3.0]),
        Tag::Plain.block([2.4, 0.3, -9.0], [2.6, 1.0, 3.0]),
        Tag::Plain.block([-2.4, 0.3, -9.0], [2.4, 2.4, -8.8]),
        Tag::Plain.block([-2.4, 0.3, 2.8], [2.4, 0.6, 3.0]),
    ];
    let track =
        Level::default().with(Tag::Ground.block([-9.0, -1.0, -TRACK - 20.0], [9.0, 0.0, -16.0]));
    let post = |i: u8| Block::new([-4.5, 1.5, -20.0 * Real::from(i)], [0.3, 3.0, 0.3]).cuboid();
    let level = (1..=(TRACK / 20.0) as u8).map(post).fold(track, Level::with);
    let level = wagon.into_iter().fold(level, |level, part| level.with_machine(part, path));
    let cargo = [
        (0.0, 0.8, -1.0, 1.0, 20.0),
        (-1.5, 0.6, -2.0, 0.6, 5.0),
        (-1.5, 1.2, -2.0, 0.6, 5.0),
        (1.5, 0.55, -0.5, 0.5, 3.0),
        (1.3, 1.0, -6.0, 1.4, 2000.0),
    ];
    cargo.into_iter().fold(level, with_crate)
}
