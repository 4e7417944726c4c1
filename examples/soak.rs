//! Tries to break the controller for as long as it is asked to.

use arena::file::{self, FileError, Import};
use arena::soak::{Coverage, Fault, FaultKind, Focus, Site};
use clap::Parser;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

/// Drives surefoot through random worlds with random configs, input and time steps, and checks
/// every tick against an oracle. Build it with --release.
#[derive(Parser)]
#[command(name = "soak")]
struct Args {
    /// How many ticks to run, in whole trials
    #[arg(long, default_value_t = 100_000_000)]
    ticks: u64,
    /// The seed of the first trial
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Hold one trial in five in the level files of this folder
    #[arg(long, value_name = "FOLDER")]
    levels: Option<PathBuf>,
    /// Hold only short trials of one kind
    #[arg(long)]
    focus: Option<Focus>,
    /// How many faults of each kind to show in full, each with the scene that it shrinks to
    #[arg(long, default_value_t = 1)]
    show: usize,
    /// Write the scenes to files in this folder, and do not print them
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

/// Trials between two lines of progress.
const ROUND: u64 = 1000;

fn main() -> ExitCode {
    let args = Args::parse();
    let files = match load(args.levels.as_deref()) {
        Ok(files) => files,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    if let Some(folder) = &args.keep
        && let Err(error) = std::fs::create_dir_all(folder)
    {
        eprintln!("error: cannot make {}: {error}", folder.display());
        return ExitCode::FAILURE;
    }
    let site = |seed: u64| match files.len() as u64 {
        count if count > 0 && seed % 5 == 4 => {
            files[(seed / 5 % count) as usize].clone().with_focus(args.focus)
        }
        _ => Site::random(seed, args.focus),
    };
    let (started, first) = (Instant::now(), u64::from(args.seed));
    let end = first + args.ticks.div_ceil(Focus::ticks(args.focus).into());
    let mut coverage = Coverage::default();
    let mut faults = BTreeMap::<FaultKind, Vec<u64>>::new();
    for round in (first..end).step_by(ROUND as usize) {
        let seeds = (round..end.min(round + ROUND)).into_par_iter();
        for (seed, outcome) in seeds.map(|seed| (seed, site(seed).trial(seed))).collect::<Vec<_>>()
        {
            match outcome {
                Ok(covered) => coverage += covered,
                Err(fault) => {
                    let seeds = faults.entry(fault.kind).or_default();
                    seeds.push(seed);
                    if seeds.len() <= args.show {
                        show(&site(seed), seed, &fault, args.keep.as_deref());
                    }
                }
            }
        }
        let count: usize = faults.values().map(Vec::len).sum();
        eprintln!("{} ticks, {count} faults, {} s", coverage.ticks, started.elapsed().as_secs());
    }
    println!("{coverage:?}");
    for (kind, seeds) in &faults {
        println!(
            "{kind:?}: {} trials, with seeds {:?}",
            seeds.len(),
            &seeds[..seeds.len().min(20)]
        );
    }
    if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn load(folder: Option<&Path>) -> Result<Vec<Site>, FileError> {
    let paths = folder.map(file::list).transpose()?.unwrap_or_default();
    paths.iter().map(|path| file::load(path, &Import::default()).map(Site::of)).collect()
}

fn show(site: &Site, seed: u64, fault: &Fault, folder: Option<&Path>) {
    println!("\n{:?} in tick {} of --seed {seed}: {}", fault.kind, fault.tick, fault.details);
    let path = folder.map(|folder| folder.join(format!("{:?}_{seed}.jsonl", fault.kind)));
    match (site.scene(seed, fault), path) {
        (None, _) => println!("No scene shows it again."),
        (Some(scene), None) => print!("{scene}"),
        (Some(scene), Some(path)) => match std::fs::write(&path, scene.to_string()) {
            Ok(()) => println!("Its scene is in {}", path.display()),
            Err(error) => eprintln!("error: cannot write {}: {error}", path.display()),
        },
    }
}
