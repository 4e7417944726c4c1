//! The comparison's built-in levels: each a level, scripted input, and a goal that a player would
//! expect to be met.

use crate::level::{Block, Build, Level};
use crate::levels::{self, USUAL_SIZE};
use crate::wander::Wanderer;
use crate::{Command, Spec, Tick};
use rapier3d::prelude::*;

/// What a course's walkers are told to do.
#[derive(Clone, Copy)]
pub enum Script {
    /// A command for each time in seconds.
    Timed(fn(Real) -> Command),
    /// Wander from this seed, and be put back after a fall.
    Wander(u64),
}

impl Script {
    /// The commands for walker number `walker`.
    pub fn commands(self, spec: &Spec, walker: usize) -> Box<dyn Iterator<Item = Command>> {
        let dt = spec.dt;
        match self {
            Self::Timed(script) => Box::new((0..).map(move |tick: u32| script(tick as Real * dt))),
            Self::Wander(seed) => {
                let mut wanderer = Wanderer::new(seed.wrapping_add(walker as u64), dt);
                Box::new(std::iter::repeat_with(move || wanderer.command()))
            }
        }
    }
}

/// Looks at the first walker's ticks, and says what went wrong, if anything did.
pub type Check = fn(&[Tick]) -> Result<(), String>;

/// A level, input and a goal.
pub struct Course {
    /// A short name.
    pub name: String,
    /// The goal, in words.
    pub goal: &'static str,
    /// Where it takes place. Walkers start at its spawns.
    pub level: Level,
    /// The input.
    pub script: Script,
    /// How many ticks it lasts.
    pub ticks: usize,
    /// How many walkers share it.
    pub walkers: usize,
    /// Whether the goal was met.
    pub check: Check,
}

impl Course {
    /// Whether it is one wanderer, who is put back when it falls off.
    pub fn is_lone_wander(&self) -> bool {
        matches!(self.script, Script::Wander(_)) && self.walkers == 1
    }

    fn timed(
        name: &str,
        goal: &'static str,
        level: Level,
        seconds: Real,
        script: fn(Real) -> Command,
        check: Check,
    ) -> Self {
        let (script, ticks) = (Script::Timed(script), Spec::default().ticks(seconds));
        Self { name: name.into(), goal, level, script, ticks, walkers: 1, check }
    }

    /// Wandering in any level.
    pub fn wander(name: &str, level: Level, seed: u64, ticks: usize) -> Self {
        let (goal, script) = ("wander without a fault", Script::Wander(seed));
        Self { name: name.into(), goal, level, script, ticks, walkers: 1, check: |_| Ok(()) }
    }
}

fn require(ok: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if ok { Ok(()) } else { Err(fault()) }
}

fn end(ticks: &[Tick]) -> Vector {
    ticks.last().map_or(Vector::NAN, |tick| tick.to)
}

/// The ticks after the drop from the spawn.
fn settled(ticks: &[Tick]) -> &[Tick] {
    &ticks[ticks.len().min(20)..]
}

fn highest(ticks: &[Tick]) -> Real {
    settled(ticks).iter().map(|tick| tick.to.y).fold(Real::MIN, Real::max)
}

fn keeps_ground(ticks: &[Tick]) -> Result<(), String> {
    let lost = settled(ticks).iter().filter(|tick| !tick.grounded).count();
    require(lost == 0, || format!("lost the ground on {lost} ticks"))
}

fn keeps_speed(ticks: &[Tick]) -> Result<(), String> {
    let slow = settled(ticks).iter().filter(|tick| tick.progress() < 0.9).count();
    require(slow == 0, || format!("lost over a tenth of its speed on {slow} ticks"))
}

fn reaches_height(ticks: &[Tick], height: Real) -> Result<(), String> {
    require(highest(ticks) >= height, || format!("got {:.2} m up, of {height} m", highest(ticks)))
}

fn stays_below(ticks: &[Tick], height: Real) -> Result<(), String> {
    require(highest(ticks) <= height, || format!("climbed to {:.2} m", highest(ticks)))
}

fn rests(ticks: &[Tick]) -> Result<(), String> {
    let path: Real = ticks[ticks.len() / 2..].iter().map(|tick| tick.moved().length()).sum();
    require(path < 0.01, || format!("moved {:.0} mm when it should rest", path * 1000.0))
}

fn yard(blocks: impl IntoIterator<Item = Block>, spawn: [Real; 3]) -> Level {
    Level::floor().with_blocks(Build::Cuboids, blocks).with_spawn(spawn)
}

fn east<const TENTHS: u16>(_: Real) -> Command {
    Command::go(Vector::X * (0.1 * Real::from(TENTHS)))
}

/// Every built-in course. The wandering ones last `ticks`.
pub fn all(seed: u64, ticks: usize) -> Vec<Course> {
    let mut courses = ground();
    courses.extend(obstacles());
    courses.extend(moving(seed, ticks));
    let wander = |name, level| Course::wander(name, level, seed, ticks);
    courses.extend([
        wander("town of boxes", levels::boxes(USUAL_SIZE)),
        wander("building", levels::building(USUAL_SIZE)),
        wander("terrain", levels::terrain(USUAL_SIZE)),
        wander("rocks", levels::hulls(USUAL_SIZE)),
    ]);
    courses
}

fn ground() -> Vec<Course> {
    let tiles = (-2..40i8)
        .flat_map(|x| (-2..14i8).map(move |z| Block::new([x.into(), -0.5, z.into()], [1.0; 3])));
    let stairs = |rise, tread| yard(Block::stairs(10, rise, tread, 30.0), [-2.0, 0.0, 0.0]);
    let slope = |degrees| yard([Block::slope(degrees, 20.0)], [-2.0, 0.0, 0.0]);
    let on_slope = Level::of(Build::Mesh, [Block::slope(35.0, 20.0)]).with_spawn(Vector::ZERO);
    let pace = |time: Real| Command::go(Vector::Z * if time % 4.0 < 2.0 { 9.0 } else { -9.0 });
    let smooth: Check = |ticks| keeps_speed(ticks).and(keeps_ground(ticks));
    vec![
        Course::timed(
            "flat floor",
            "pace at 9 m/s with no catch",
            Level::floor().with_spawn(Vector::ZERO),
            30.0,
            pace,
            smooth,
        ),
        Course::timed(
            "seams",
            "cross a floor of unit cubes with no catch",
            Level::of(Build::Cuboids, tiles).with_spawn(Vector::ZERO),
            9.0,
            |_| Command::go([4.0, 0.0, 1.3]),
            smooth,
        ),
        Course::timed(
            "stairs",
            "climb ten 0.18 m steps at 4 m/s",
            stairs(0.18, 0.3),
            3.0,
            east::<40>,
            |ticks| reaches_height(ticks, 1.8),
        ),
        Course::timed(
            "stairs, slowly",
            "climb ten 0.3 m steps at 0.5 m/s",
            stairs(0.3, 0.3),
            20.0,
            east::<5>,
            |ticks| reaches_height(ticks, 3.0),
        ),
        Course::timed(
            "stairs, down",
            "run down ten steps on the ground",
            yard(Block::stairs(10, 0.2, 0.3, 30.0), [6.0, 2.0, 0.0]),
            2.0,
            |_| Command::go([-6.0, 0.0, 1.0]),
            keeps_ground,
        ),
        // rapier slows down uphill by design, so this leaves it time.
        Course::timed(
            "walkable slope",
            "walk 3 m up a 40° slope",
            slope(40.0),
            4.0,
            east::<40>,
            |ticks| reaches_height(ticks, 3.0).and(keeps_ground(ticks)),
        ),
        Course::timed("standing on a slope", "stay put on 35°", on_slope, 10.0, east::<0>, rests),
        Course::timed(
            "steep slope",
            "fail to walk up 55°",
            slope(55.0),
            5.0,
            east::<40>,
            |ticks| stays_below(ticks, 0.1),
        ),
        Course::timed(
            "jumping at a cliff",
            "get no higher on 60° than one jump",
            slope(60.0),
            10.0,
            |_| Command::go([6.0, 0.0, 0.0]).jumping(true),
            |ticks| stays_below(ticks, 1.3),
        ),
    ]
}

fn obstacles() -> Vec<Course> {
    let start = [-3.0, 0.0, 0.0];
    let corner = [-75.0, 75.0].map(|yaw| Block::wall(3.0).turned(Vector::Y, yaw));
    let lip = [
        Block::between([0.0, 0.0, -5.0], [20.0, 0.2, 5.0]),
        Block::between([-5.0, 2.1, -5.0], [20.0, 3.0, 5.0]),
    ];
    let thin = Block::new([0.0, 2.0, 0.0], [0.02, 4.0, 190.0]);
    vec![
        Course::timed(
            "along a wall",
            "slide along it at full speed",
            yard([Block::wall(3.0)], [-0.4, 0.0, -18.0]),
            10.0,
            |_| Command::go([3.0, 0.0, 3.0]),
            |ticks| {
                require(end(ticks).z > 11.0, || {
                    format!("covered {:.1} m of 30 m", end(ticks).z + 18.0)
                })
            },
        ),
        Course::timed(
            "sharp corner",
            "rest in a 30° corner without shaking",
            yard(corner, start),
            6.0,
            |_| Command::go([4.0, 0.0, 0.4]),
            rests,
        ),
        Course::timed(
            "high ledge",
            "be stopped by 0.5 m",
            yard([Block::wall(0.5)], start),
            3.0,
            east::<40>,
            |ticks| stays_below(ticks, 0.1),
        ),
        Course::timed(
            "low ceiling",
            "take a 0.2 m step under a 2.1 m roof",
            yard(lip, start),
            3.0,
            east::<40>,
            |ticks| require(end(ticks).x > 1.0, || "was stopped by the step".into()),
        ),
        Course::timed(
            "thin wall",
            "hit a 2 cm wall at 60 m/s",
            yard([thin], start),
            2.0,
            |_| Command::go([55.0, 0.0, 24.0]),
            |ticks| require(end(ticks).x < 0.0, || "ended behind the wall".into()),
        ),
        // rapier also steps in the air. surefoot never adds a step to a jump.
        Course::timed(
            "jump and step",
            "get onto a 1.5 m ledge with a 1.2 m jump",
            yard([Block::between([0.0, 0.0, -5.0], [40.0, 1.5, 5.0])], start),
            5.0,
            |_| Command::go([4.0, 0.0, 0.0]).jumping(true),
            |ticks| require(end(ticks).x > 0.0, || "stayed below it".into()),
        ),
    ]
}

/// Where the first walker is at the end, seen from above, as a distance from the Y axis.
fn final_radius(ticks: &[Tick]) -> Real {
    end(ticks).with_y(0.0).length()
}

fn moving(seed: u64, ticks: usize) -> Vec<Course> {
    // Each machine waits for half a second, while the walker drops onto it.
    let running = |time: Real| (time - 0.5).max(0.0);
    let deck = || Block::new([0.0, -0.1, 0.0], [10.0, 0.2, 10.0]).cuboid();
    let machine = |path: fn(Real) -> Pose, x: Real| {
        Level::default()
            .with_machine(deck(), move |time| path(running(time)))
            .with_spawn([x, 0.0, 0.0])
    };
    let lift = machine(|time| Pose::translation(0.0, 3.0 - 3.0 * (1.7 * time).cos(), 0.0), 0.0);
    let shuttle = machine(
        |time| Pose::translation(4.0 - 4.0 * (std::f32::consts::FRAC_PI_2 * time).cos(), 0.0, 0.0),
        0.0,
    );
    let turntable = machine(|time| Pose::from_rotation(Rotation::from_rotation_y(time)), 3.0);
    let pusher = Level::floor()
        .with_machine(Block::new([0.0, 2.0, 0.0], [1.0, 4.0, 20.0]).cuboid(), |time| {
            Pose::translation(2.0 * time - 3.0, 0.0, 0.0)
        })
        .with_spawn(Vector::ZERO);
    let crate_at = |level: Level, (x, mass): (Real, Real)| {
        level.with_body(
            RigidBodyBuilder::dynamic().translation(Vector::new(x, 0.5, 0.0)),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass),
        )
    };
    let props = [(2.0, 20.0), (8.0, 20_000.0)]
        .into_iter()
        .fold(Level::floor().with_spawn(Vector::ZERO), crate_at);
    let places =
        (0..25u8).map(|i| Vector::new(Real::from(i % 5) - 2.0, 0.0, Real::from(i / 5) - 2.0) * 1.5);
    let pen = [0.0, 90.0, 180.0, 270.0]
        .map(|yaw| Block::wall(6.0).moved([5.0, 0.0, 0.0]).turned(Vector::Y, yaw));
    let crowd = places.fold(Level::floor().with_blocks(Build::Cuboids, pen), Level::with_spawn);
    vec![
        Course::timed(
            "lift",
            "stay on a lift that reaches 5 m/s",
            lift,
            15.0,
            east::<0>,
            keeps_ground,
        ),
        Course::timed(
            "shuttle",
            "stay in place on a deck that goes to and fro",
            shuttle,
            6.5,
            east::<0>,
            |ticks| {
                let slip = end(ticks).with_y(0.0).distance(Vector::X * 8.0);
                require(slip < 0.01, || format!("slipped {slip:.2} m"))
            },
        ),
        Course::timed(
            "turntable",
            "stay 3 m from its middle",
            turntable,
            30.0,
            east::<0>,
            |ticks| {
                require((final_radius(ticks) - 3.0).abs() < 0.01, || {
                    format!("ended {:.2} m from it", final_radius(ticks))
                })
            },
        ),
        Course::timed(
            "moving wall",
            "be pushed by it while walking along it",
            pusher,
            4.0,
            |_| Command::go([0.0, 0.0, 1.0]),
            |ticks| require(end(ticks).x > 5.5, || "was left behind it".into()),
        ),
        Course::timed(
            "props",
            "push a 20 kg crate up to a 20 t one",
            props,
            6.0,
            east::<20>,
            |ticks| {
                require((5.9..6.3).contains(&end(ticks).x), || {
                    format!("ended at {:.2} m, not 6.14 m", end(ticks).x)
                })
            },
        ),
        Course {
            walkers: 25,
            goal: "25 walkers share a 10 m pen without a fault",
            ..Course::wander("crowd", crowd, seed, ticks.div_ceil(25))
        },
    ]
}
