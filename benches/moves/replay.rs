//! Times a controller on a recorded list of poses and requests.

use crate::LEGS;
use crate::timing::race;
use arena::levels::{self, USUAL_SIZE};
use arena::score::clock_cost;
use arena::{Driver, Level, Spec, Stage, Tick};
use criterion::Criterion;
use std::hint::black_box;
use std::time::{Duration, Instant};
use surefoot::rapier3d::prelude::*;

/// Times per move, in microseconds.
#[derive(Clone, Copy)]
pub struct Spread {
    pub mean: f64,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Spread {
    fn of(times: impl Iterator<Item = Duration>) -> Self {
        let clock = clock_cost();
        let mut times: Vec<f64> =
            times.map(|time| time.saturating_sub(clock).as_secs_f64() * 1e6).collect();
        times.sort_by(f64::total_cmp);
        let at = |percent: usize| times[(times.len() - 1) * percent / 100];
        Self {
            mean: times.iter().sum::<f64>() / times.len() as f64,
            median: at(50),
            p99: at(99),
            worst: at(100),
        }
    }

    /// As timed in the game loop, with a step of the world between moves.
    fn in_loop(ticks: &[Tick]) -> Self {
        Self::of(ticks.iter().map(|tick| tick.time))
    }
}

struct Replay<'a> {
    stage: &'a Stage,
    driver: Driver,
    moves: Vec<(Pose, Vector)>,
}

impl<'a> Replay<'a> {
    fn new(stage: &'a Stage, driver: Driver, ticks: &[Tick]) -> Self {
        // The legs take turns, as several characters would, so that no move follows its own last one.
        let leg = ticks.len().div_ceil(LEGS as usize);
        let in_turns = (0..leg).flat_map(|first| ticks[first..].iter().step_by(leg));
        let moves = in_turns.map(|tick| (Spec::default().pose(tick.from), tick.request));
        Self { stage, driver, moves: moves.collect() }
    }

    fn player(&self) -> impl Fn(&(Pose, Vector)) {
        let spec = Spec::default();
        let (controller, shape, queries) =
            (self.driver.controller(&spec), spec.shape(), self.stage.world.query_pipeline());
        move |(pose, request)| {
            black_box(controller.move_shape(spec.dt, &queries, &*shape.0, pose, *request, |hit| {
                _ = black_box(hit)
            }));
        }
    }

    /// The time for all of the moves.
    fn pass(&self) -> Duration {
        let (play, started) = (self.player(), Instant::now());
        self.moves.iter().for_each(play);
        started.elapsed()
    }

    fn per_move(&self, pass: f64) -> f64 {
        pass / self.moves.len() as f64
    }

    /// Each move takes the lesser of two passes, which leaves out the machine's interruptions.
    fn spread(&self) -> Spread {
        let play = self.player();
        let time = |one| {
            let started = Instant::now();
            play(one);
            started.elapsed()
        };
        let first: Vec<Duration> = self.moves.iter().map(time).collect();
        Spread::of(self.moves.iter().map(time).zip(first).map(|(a, b)| a.min(b)))
    }
}

/// Both controllers on one level and input.
pub struct Contest {
    pub name: String,
    /// Each on its own path.
    pub ours: Spread,
    pub rapier: Spread,
    /// rapier on surefoot's poses and requests.
    pub rapier_on_our_path: Spread,
    /// The mean of rapier without autostep.
    pub rapier_default: f64,
    /// `Character::update` over `control`, both in the game loop.
    pub character_cost: f64,
}

impl Contest {
    /// `record` plays the input with a driver.
    pub fn run(
        criterion: &mut Criterion,
        name: &str,
        level: &Level,
        record: impl Fn(Driver) -> Vec<Tick>,
    ) -> Option<Self> {
        let stage = Stage::ready(level);
        let ours = Replay::new(&stage, Driver::Control, &record(Driver::Control));

        let tunings = [Driver::Rapier, Driver::RapierLight].map(|driver| (driver, record(driver)));
        let (driver, ticks) = tunings
            .iter()
            .min_by_key(|(_, ticks)| ticks.iter().map(|tick| tick.time).sum::<Duration>())?;
        let rapier = Replay::new(&stage, *driver, ticks);
        let [our_pass, rapier_pass] = race(
            criterion,
            name,
            [("surefoot", &mut || ours.pass()), ("rapier", &mut || rapier.pass())],
        )?;

        // On surefoot's path it still gets its better tuning.
        let mut shared = record(Driver::Control);
        for tick in shared.iter_mut().filter(|tick| {
            *driver == Driver::RapierLight && tick.was_grounded && tick.request.y < 0.0
        }) {
            tick.request = tick.asked;
        }
        let in_loop = |driver| Spread::in_loop(&record(driver)).mean;
        let mut costs = [(); 7].map(|()| in_loop(Driver::Character) / in_loop(Driver::Control));
        costs.sort_by(f64::total_cmp);
        Some(Self {
            name: name.into(),
            ours: Spread { mean: ours.per_move(our_pass), ..ours.spread() },
            rapier: Spread { mean: rapier.per_move(rapier_pass), ..rapier.spread() },
            rapier_on_our_path: Replay::new(&stage, *driver, &shared).spread(),
            rapier_default: Replay::new(
                &stage,
                Driver::RapierNoStep,
                &record(Driver::RapierNoStep),
            )
            .spread()
            .mean,
            character_cost: costs[3],
        })
    }

    pub fn ratio(&self) -> f64 {
        self.rapier.mean / self.ours.mean
    }
}

/// For each of two levels, the cost of the same moves when the level is ten times as large.
pub fn growth(
    criterion: &mut Criterion,
    record: impl Fn(&Level) -> Vec<Tick>,
) -> Vec<(&'static str, f64)> {
    let mut cost = |name: &'static str, usual: Level, larger: Level| {
        let ticks = record(&usual);
        let stages = [usual, larger].map(|level| Stage::ready(&level));
        let [usual, larger] =
            stages.each_ref().map(|stage| Replay::new(stage, Driver::Control, &ticks));
        let [usual, larger] = race(
            criterion,
            name,
            [("usual size", &mut || usual.pass()), ("ten times larger", &mut || larger.pass())],
        )?;
        Some((name, larger / usual))
    };
    [("boxes", levels::boxes(USUAL_SIZE)), ("building", levels::building(USUAL_SIZE))]
        .into_iter()
        .filter_map(|(name, level)| cost(name, level.clone(), tenfold(&level)))
        .collect()
}

/// The level and nine copies beside it. A mesh and its copies become one mesh.
fn tenfold(level: &Level) -> Level {
    let shifts =
        (0..10u8).map(|i| Vector::new((i % 4).into(), 0.0, (i / 4).into()) * (1.5 * USUAL_SIZE));
    level.pieces.iter().fold(Level::default(), |all, piece| {
        let Some(mesh) = piece.collider.shape().as_trimesh() else {
            return shifts.clone().fold(all, |all, shift| {
                let mut copy = piece.collider.clone();
                copy.set_translation(copy.translation() + shift);
                all.with(copy)
            });
        };
        let count = mesh.vertices().len() as u32;
        let vertices = shifts
            .clone()
            .flat_map(|shift| mesh.vertices().iter().map(move |vertex| *vertex + shift));
        let triangles = (0..10).flat_map(|copy| {
            mesh.indices().iter().map(move |triangle| triangle.map(|i| i + copy * count))
        });
        all.with(
            ColliderBuilder::trimesh(vertices.collect(), triangles.collect())
                .expect("it has triangles"),
        )
    })
}
