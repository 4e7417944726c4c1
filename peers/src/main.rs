//! Times surefoot beside the character controllers of rapier, Jolt and Box3D, on identical levels and input.
//!
//! Run it from this folder, whose cargo config turns Box3D's assertions off. `SUREFOOT_LEVELS` names a
//! folder of level files to add.

mod box3d;
mod contender;
mod course;
mod in_rapier;
mod jolt;
mod race;
mod scenery;
mod tables;

use arena::levels::{self, USUAL_SIZE};
use clap::{Parser, value_parser};
use race::Entrant;

/// Times surefoot beside the character controllers of rapier, Jolt and Box3D.
#[derive(Parser)]
struct Options {
    /// The ticks that each wanderer plays.
    #[arg(long, default_value_t = 1200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    ticks: u32,
    /// How often they are played with warm caches.
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u8).range(1..))]
    passes: u8,
    /// How often they are played with cold ones.
    #[arg(long, default_value_t = 2)]
    cold_passes: u8,
    /// Only these contenders, as for a profile.
    #[arg(long, value_enum, value_delimiter = ',', default_values_t = Entrant::ALL)]
    only: Vec<Entrant>,
    /// Only the levels whose names hold this.
    #[arg(long, default_value = "")]
    level: String,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::parse();
    if !option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG")) {
        return Err(
            "Box3D was built with its assertions on: run cargo in the folder `peers`".into()
        );
    }
    let mut all = vec![
        ("boxes".into(), levels::boxes(USUAL_SIZE)),
        ("hulls".into(), levels::hulls(USUAL_SIZE)),
        ("heightfield".into(), levels::terrain(USUAL_SIZE)),
    ];
    all.extend(arena::file::from_environment()?);
    all.retain(|(name, _)| name.contains(&options.level));
    if all.is_empty() {
        return Err(format!("no level has `{}` in its name", options.level).into());
    }

    let passes = [options.passes, options.cold_passes].map(usize::from);
    let race = |(name, level)| {
        eprintln!("{name}");
        (name, race::run(&level, &options.only, options.ticks as usize, passes))
    };
    let rows: Vec<tables::Row> = all.into_iter().map(race).collect();
    tables::times("Warm, µs a move", &options.only, &rows, |it| Some(it.warm));
    tables::times("Cold, µs a move", &options.only, &rows, |it| it.cold);
    tables::conduct(&options.only, &rows);
    Ok(())
}
