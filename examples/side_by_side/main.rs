//! surefoot on the left and rapier's controller on the right, in identical worlds, on the same input.
//!
//! `cargo run --release --example side_by_side --features viewer`

mod app;
mod keys;
mod lens;
mod overlay;
mod pane;
mod scenery;
mod side;
#[cfg(test)]
mod tests;
mod view;

use app::App;
use arena::file::{self, Import};
use arena::playground::STATIONS;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use pollster::block_on;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;
use view::View;

/// Plays surefoot (left) and rapier's character controller (right) side by side, on the same input.
/// The keys are listed on screen.
#[derive(Parser)]
#[command(name = "side_by_side")]
struct Args {
    /// Play in this OBJ, glTF or GLB file, and not in the playground
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    #[command(flatten)]
    import: Import,
    /// The playground's station to start at
    #[arg(long, value_name = "NAME", conflicts_with = "level", value_parser = PossibleValuesParser::new(STATIONS.map(|station| station.name)))]
    station: Option<String>,
    /// Start with colliders and contacts shown
    #[arg(long)]
    colliders: bool,
    /// Open no window: play the tour, and write one frame to this PNG file
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// How many ticks to play before the screenshot, at 60 a second
    #[arg(long, default_value_t = 90, requires = "screenshot", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    ticks: u32,
    /// The width and the height of the picture, in pixels
    #[arg(long, num_args = 2, value_names = ["WIDTH", "HEIGHT"], default_values_t = [1440, 810], value_parser = clap::value_parser!(u32).range(200..=8192))]
    size: Vec<u32>,
    /// Print where both characters are after each frame
    #[arg(long)]
    trace: bool,
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args) -> Result<(), Box<dyn Error>> {
    let mut app = match &args.level {
        Some(path) => App::in_level(file::load(path, &args.import)?)?,
        None => App::in_playground(
            STATIONS
                .iter()
                .position(|station| Some(station.name) == args.station.as_deref())
                .unwrap_or(0),
        )?,
    };
    app.show_colliders = args.colliders;
    let size = [args.size[0], args.size[1]];
    if let Some(path) = &args.screenshot {
        let mut view = View::headless(size)?;
        (0..args.ticks).try_for_each(|_| app.frame(app::DT))?;
        block_on(view.draw(&app));
        return view
            .window
            .snap_image()
            .save(path)
            .map_err(|error| format!("{}: {error}", path.display()).into());
    }

    let mut view = View::windowed(size)?;
    let mut last_frame = Instant::now();
    while block_on(view.draw(&app)) {
        for event in view.window.events().iter() {
            app.handle(&event.value)?;
        }
        app.frame(std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f32())?;
        if args.trace {
            let [ours, theirs] = app
                .sides
                .each_ref()
                .map(|side| side.feet().to_array().map(|value| format!("{value:.2}")).join(" "));
            println!(
                "{} surefoot {ours} rapier {theirs}",
                if app.touring { "tour" } else { "play" }
            );
        }
    }
    Ok(())
}
