//! Times surefoot and rapier's controller in one run, on identical levels and input, and ends with
//! tables of ratios.
//!
//! `SUREFOOT_LEVELS` names a folder of level files to add. `SUREFOOT_CHART` names an SVG file to write.

mod burials;
mod chart;
mod corrections;
mod crowds;
mod heroes;
mod marches;
mod replay;
mod rests;
mod tables;
mod throngs;
mod timing;

use arena::levels::{self, USUAL_SIZE};
use arena::wander::{Keeper, Wanderer};
use arena::{Block, Build, Command, Driver, Level, Spec, Stage, Tick, Walker};
use criterion::Criterion;
use replay::Contest;
use std::time::Duration;
use surefoot::rapier3d::prelude::*;

/// Two minutes of play, in legs with a seed and a spawn each.
const WANDER_TICKS: usize = 7200;
const LEGS: u64 = 6;
/// Ticks that each of several characters stands or walks.
const REST_TICKS: usize = 600;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::env::set_current_dir(arena::file::ROOT)?;
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(300))
        .nresamples(2000)
        .configure_from_args();
    // `cargo test --benches` passes no --bench, and only wants to see it run.
    let scale = if std::env::args().any(|argument| argument == "--bench") { 1 } else { 30 };

    let passes = if scale == 1 { 5 } else { 1 };

    let (mut wandering, mut rests) = (Vec::new(), Vec::new());
    let mut add = |name: &str, level: &Level, ticks: usize, headline: bool| {
        let contest = Contest::run(&mut criterion, name, level, |driver| {
            wander(level, driver, ticks / scale)
        });
        if headline && contest.is_some() {
            rests.push(rests::run(name, level, REST_TICKS / scale, passes));
        }
        wandering.extend(contest.map(|contest| (contest, headline)));
    };
    add("boxes", &levels::boxes(USUAL_SIZE), WANDER_TICKS, true);
    add("hulls", &levels::hulls(USUAL_SIZE), WANDER_TICKS, true);
    add("heightfield", &levels::terrain(USUAL_SIZE), WANDER_TICKS, true);
    for (name, level) in arena::file::from_environment()? {
        add(&name, &level, WANDER_TICKS, true);
    }
    add("tilted boxes", &levels::tilted_boxes(USUAL_SIZE), WANDER_TICKS, false);
    add("voxels", &levels::voxels(USUAL_SIZE), WANDER_TICKS, false);
    add("building", &levels::building(USUAL_SIZE), WANDER_TICKS, false);
    add("dense mesh", &levels::dense_mesh(), 360, false);

    let scripted = |(name, level, command): (&str, Level, Command)| {
        Contest::run(&mut criterion, name, &level, |driver| hold(&level, driver, command))
    };
    let work: Vec<Contest> = work().into_iter().filter_map(scripted).collect();
    let growth = replay::growth(&mut criterion, |level| {
        wander(level, Driver::Control, WANDER_TICKS / scale)
    });
    let (crowds, crowding) = crowds::run(&mut criterion, scale);
    let marches = marches::run(10_000 / scale);
    let (throngs, escapes) = (throngs::run(scale, passes), burials::run(passes));
    let (heroes, rapier) = heroes::run(WANDER_TICKS / scale, passes);
    let replays = corrections::run(WANDER_TICKS / scale, passes);
    criterion.final_summary();

    tables::print(&wandering, &work, &growth, &crowds, crowding);
    tables::marches(&marches);
    tables::rests(&rests);
    tables::heroes(&heroes, rapier);
    tables::replays(&replays);
    tables::throngs(&throngs);
    tables::escapes(&escapes);
    if let Some(path) = std::env::var_os("SUREFOOT_CHART") {
        std::fs::write(path, chart::svg(wandering.iter().map(|(contest, _)| contest)))?;
    }
    Ok(())
}

fn wander(level: &Level, driver: Driver, ticks: usize) -> Vec<Tick> {
    let spec = Spec::default();
    let (mut stage, mut keeper) = (Stage::new(level, spec.dt), Keeper::new(level));
    let mut walker = Walker::spawn(&mut stage.world, driver, spec, Vector::ZERO);
    let mut all = Vec::new();
    for seed in 1..=LEGS {
        walker.teleport(&mut stage.world, keeper.spawn(&spec));
        let mut wanderer = Wanderer::new(seed, spec.dt);
        for _ in 0..ticks / LEGS as usize {
            stage.step();
            let tick = walker.tick(&mut stage.world, wanderer.command());
            keeper.tend(&mut stage, &mut walker, &tick);
            all.push(tick);
        }
    }
    all
}

/// Five seconds of one command, less the first second.
fn hold(level: &Level, driver: Driver, command: Command) -> Vec<Tick> {
    let spec = Spec::default();
    let mut stage = Stage::new(level, spec.dt);
    let mut walker =
        Walker::spawn(&mut stage.world, driver, spec, level.spawns[0] + Vector::Y * 0.1);
    let tick = |_| {
        stage.step();
        walker.tick(&mut stage.world, command)
    };
    (0..spec.ticks(5.0)).map(tick).collect::<Vec<_>>().split_off(spec.ticks(1.0))
}

/// Each kind of work by itself, on one mesh.
fn work() -> Vec<(&'static str, Level, Command)> {
    let mesh = |blocks: Vec<Block>, spawn: [Real; 3]| {
        Level::of(Build::Mesh, blocks.into_iter().chain([Block::floor()])).with_spawn(spawn)
    };
    let corner = [-45.0, 45.0].map(|yaw| Block::wall(3.0).turned(Vector::Y, yaw)).to_vec();
    let points = levels::rock_points(&mut fastrand::Rng::with_seed(1), 1000, Vector::splat(2.0));
    let hull = ColliderBuilder::convex_hull(&points).expect("random points span a volume");
    let (vertices, triangles) =
        hull.shape.as_convex_polyhedron().expect("it was just built").to_trimesh();
    let rock =
        |collider: ColliderBuilder| Level::floor().with(collider).with_spawn([-3.0, 0.0, 0.0]);
    let east = Command::go([4.0, 0.0, 0.0]);
    vec![
        ("standing", mesh(vec![], [9.0, 0.0, 0.0]), Command::default()),
        ("walking", mesh(vec![], [9.0, 0.0, 0.0]), east),
        (
            "sliding on a wall",
            mesh(vec![Block::wall(3.0)], [-0.4, 0.0, -9.0]),
            Command::go([3.0, 0.0, 3.0]),
        ),
        ("stairs", mesh(Block::stairs(70, 0.18, 0.3, 4.0).collect(), [-1.0, 0.0, 0.0]), east),
        ("pressed into a corner", mesh(corner, [-1.0, 0.0, 0.0]), east),
        ("falling", mesh(vec![], [0.0, 400.0, 0.0]), east),
        ("pushing a 1000-point hull", rock(hull.clone()), Command::go([0.7, 0.0, 0.0])),
        (
            "pushing it as a mesh",
            rock(ColliderBuilder::trimesh(vertices, triangles).expect("it has triangles")),
            Command::go([0.7, 0.0, 0.0]),
        ),
    ]
}
