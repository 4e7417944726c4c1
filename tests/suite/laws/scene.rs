//! A random ship, with a cast and their script. All is in metres, in the ship's own frame.

use crate::harness::*;
pub use arena::levels::between;
use arena::shapes::point;
use fastrand::Rng;
use std::f32::consts::TAU;
use surefoot::MomentumConfig;
use surefoot::moves::{LedgeGuard, Moves};

/// Half of the deck's width.
const HALF: Real = 5.0;

/// What is aboard beside the first character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aboard {
    Nothing,
    Machines,
    Props,
    Characters,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Solid,
    OneWay,
    Sensor,
    /// A solid.
    Ladder,
    /// A sensor.
    Water,
}

/// A block that sways about its place.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub block: Block,
    pub role: Role,
    pub sway: Vector,
    pub rate: Real,
}

#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub block: Block,
    /// A ball of the block's half height.
    pub round: bool,
    pub mass: Real,
    pub velocity: Vector,
}

/// What a character is told in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cue {
    pub velocity: Vector,
    pub jump: bool,
    pub crouch: bool,
    pub drop: bool,
    pub knock: Option<Vector>,
    pub launch: Option<Vector>,
    pub dash: bool,
    /// It keeps the velocity that it has, as a game that owns that would, and steers it by this much.
    pub thrust: Option<Vector>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub config: CharacterConfig,
    pub moves: Moves,
    pub feet: Vector,
    pub script: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub dt: Real,
    pub build: Build,
    /// The ship is moved by its velocity, and not by its next position.
    pub by_velocity: bool,
    pub hull: Vec<Block>,
    pub fittings: Vec<(Block, Role)>,
    pub machines: Vec<Machine>,
    pub props: Vec<Prop>,
    pub cast: Vec<Member>,
}

/// A direction.
pub fn direction(random: &mut Rng) -> Vector {
    std::iter::repeat_with(|| point(random, 1.0))
        .find(|way| (0.1..=1.0).contains(&way.length()))
        .unwrap()
        .normalize()
}

/// A level one.
pub fn heading(random: &mut Rng) -> Vector {
    surefoot::forward(between(random, 0.0, TAU))
}

/// From `low` to `high`, with each tenfold as likely as the next.
pub fn magnitude(random: &mut Rng, low: Real, high: Real) -> Real {
    low * (high / low).powf(random.f32())
}

impl Scene {
    pub fn random(seed: u64, aboard: Aboard, ticks: usize) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut scene = Self {
            dt: 1.0 / [30.0, 60.0, 60.0, 144.0][random.usize(..4)],
            build: Build::ALL[random.usize(..4)],
            by_velocity: random.bool(),
            hull: shell(random),
            fittings: Vec::new(),
            machines: Vec::new(),
            props: Vec::new(),
            cast: Vec::new(),
        };
        // Each thing has a cell of the deck to itself, so that nothing starts in an overlap.
        let cell = |i: u8| v(Real::from(i % 5) - 2.0, 0.0, Real::from(i / 5) - 2.0) * 0.4 * HALF;
        let mut cells: Vec<Vector> = (0..25).map(cell).collect();
        random.shuffle(&mut cells);
        cells.sort_by_cached_key(|cell| (cell.length() + between(random, 0.0, 2.0)) as u8);
        cells.reverse();
        let mut place = || cells.pop().unwrap();

        let count = if aboard == Aboard::Characters { 4 } else { 1 };
        scene.cast.extend((0..count).map(|_| member(random, place(), ticks)));
        for _ in 0..4 {
            match aboard {
                Aboard::Machines => scene.machines.push(machine(random, place())),
                Aboard::Props => scene.props.push(prop(random, place())),
                Aboard::Nothing | Aboard::Characters => {}
            }
        }
        (0..10).for_each(|_| scene.furnish(random, place()));
        scene
    }

    /// The same, for a cast with every move on. The walls get ladders and ledges, and a corner is flooded.
    pub fn with_moves(mut self, seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed.rotate_left(17));
        let roof = self.hull[1].pose.translation.y;
        for yaw in [0.0, 90.0, 180.0, 270.0] {
            let ladder =
                Block::new([HALF, 0.5 * roof, between(random, -4.0, 0.0)], [0.1, roof, 2.0]);
            self.fittings.push((ladder.turned(Vector::Y, yaw), Role::Ladder));
            let shelf = Block::new([HALF, between(random, 1.9, 2.9), 3.0], [0.5, 0.1, 3.0]);
            self.hull.push(shelf.turned(Vector::Y, yaw));
        }
        self.fittings.push((
            Block::between([1.0, 0.0, 1.0], [HALF, between(random, 1.0, 2.2), HALF]),
            Role::Water,
        ));
        for member in &mut self.cast {
            member.moves = Moves::all()
                .with_ledge_guard(LedgeGuard::default().with_only_crouched(random.bool()));
            member.config.momentum = MomentumConfig::default()
                .with_along_slopes(random.bool())
                .with_off_lips(random.bool());
            for leg in member.script.chunks_mut(12) {
                let (is_driven, is_pressed) = (random.u8(..5) == 0, random.u8(..3) == 0);
                leg[0].dash = random.u8(..8) == 0;
                for (i, cue) in leg.iter_mut().enumerate() {
                    cue.thrust = is_driven.then_some(cue.velocity * self.dt);
                    cue.jump = if is_pressed { i > 0 } else { cue.jump };
                }
            }
        }
        self
    }

    fn furnish(&mut self, random: &mut Rng, place: Vector) {
        let yaw = between(random, 0.0, 360.0);
        let put = |block: Block| block.turned(Vector::Y, yaw).moved(place);
        let height = between(random, 0.1, 2.0);
        let slab = |thickness| Block::new([0.0, height, 0.0], [1.4, thickness, 1.4]);
        match random.u8(..6) {
            0 => self.hull.extend(Block::stairs(3, 0.2, 0.3, 1.0).map(put)),
            1 => self.hull.push(put(slab(0.1).turned(Vector::Z, 30.0 * height))),
            2 => self.fittings.push((put(slab(0.1)), Role::OneWay)),
            3 => self.fittings.push((put(slab(0.02)), Role::Sensor)),
            4 => self.fittings.push((put(Block::new(Vector::Y, [0.02, 2.0, 3.0])), Role::Sensor)),
            _ => self.hull.push(put(Block::new([0.0, 0.5 * height, 0.0], [1.0, height, 1.2]))),
        }
    }
}

/// A deck, four thin walls and a roof.
fn shell(random: &mut Rng) -> Vec<Block> {
    let (side, roof) = (2.0 * HALF + 0.4, between(random, 2.4, 4.5));
    let wall = Block::new([HALF + 0.1, 0.5 * roof, 0.0], [0.2, roof, side]);
    let decks = [-0.1, roof + 0.1].map(|y| Block::new([0.0, y, 0.0], [side, 0.2, side]));
    decks
        .into_iter()
        .chain([0.0, 90.0, 180.0, 270.0].map(|it| wall.turned(Vector::Y, it)))
        .collect()
}

/// A low deck, a lift, a ram or a sensor.
fn machine(random: &mut Rng, place: Vector) -> Machine {
    let (size, role, sway) = match random.u8(..4) {
        0 => (v(1.6, 0.4, 1.6), Role::Solid, heading(random)),
        1 => (v(1.6, 0.4, 1.6), Role::Solid, Vector::Y * 0.3),
        2 => (v(0.1, 4.0, 1.6), Role::Solid, heading(random)),
        _ => (v(0.02, 4.0, 3.0), Role::Sensor, heading(random) * 4.0),
    };
    let block = Block::new(Vector::ZERO, size).turned(Vector::Y, between(random, 0.0, 360.0));
    Machine { block: block.moved(place), role, sway, rate: between(random, 1.0, 6.0) }
}

fn prop(random: &mut Rng, place: Vector) -> Prop {
    let size = between(random, 0.2, 1.1);
    let block = Block::new(Vector::Y * 0.5 * size, Vector::splat(size));
    Prop {
        block: block.turned(Vector::Y, between(random, 0.0, 90.0)).moved(place),
        round: random.bool(),
        mass: magnitude(random, 0.1, 2000.0),
        velocity: -place.normalize_or_zero() * between(random, -4.0, 6.0).max(0.0),
    }
}

fn member(random: &mut Rng, place: Vector, ticks: usize) -> Member {
    let config = CharacterConfig::default()
        .with_ground_acceleration(random.bool().then_some(between(random, 20.0, 80.0)))
        .with_air_acceleration(random.bool().then_some(between(random, 0.0, 40.0)));
    let mut script = Vec::new();
    while script.len() < ticks {
        let leg = Cue {
            velocity: heading(random) * between(random, -1.0, 8.0).max(0.0),
            jump: random.u8(..3) == 0,
            crouch: random.u8(..10) == 0,
            ..Cue::default()
        };
        script.push(Cue {
            drop: random.u8(..6) == 0,
            knock: (random.u8(..10) == 0).then(|| point(random, 6.0)),
            launch: (random.u8(..20) == 0).then(|| point(random, 6.0)),
            ..leg
        });
        script.extend(std::iter::repeat_n(leg, random.usize(..30)));
    }
    script.truncate(ticks);
    Member { config, moves: Moves::default(), feet: place + Vector::Y * config.mover.skin, script }
}
