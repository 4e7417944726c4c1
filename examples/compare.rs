//! Runs surefoot and rapier's controller on identical levels and input, and prints a scorecard.

use arena::Spec;
use arena::courses::{self, Course};
use arena::file::{self, FileError, Import};
use arena::score::{Outcome, Score, Winner, geometric_mean};
use clap::Parser;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Runs surefoot and rapier's character controller on identical levels with identical input, and
/// prints what went right and wrong, and the time per move. Build it with --release.
#[derive(Parser)]
#[command(name = "compare")]
struct Args {
    /// Wander in this OBJ, glTF or GLB file, or in each one in this folder, and not in the built-in
    /// levels. May be given more than once
    #[arg(long, value_name = "FILE", num_args = 1..)]
    level: Vec<PathBuf>,
    #[command(flatten)]
    import: Import,
    /// How many ticks, at 60 a second, to wander in each level
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    ticks: u32,
    /// Seeds the wanderer
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print the scorecard as JSON
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let courses = match choose_courses(&args) {
        Ok(courses) => courses,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    // The project's own debug builds have no debug assertions to be told by.
    if std::env::current_exe().is_ok_and(|it| it.with_file_name("").ends_with("debug/examples")) {
        eprintln!("warning: this is a debug build, so its times mean little; add --release");
    }
    let mut progress = Progress { shown: Instant::now(), terminal: io::stderr().is_terminal() };
    let score = |(i, course): (usize, &Course)| {
        let label = format!("[{}/{}] {}", i + 1, courses.len(), course.name);
        Score::of(course, Spec::default(), &mut |share| progress.show(&label, share))
    };
    let scores: Vec<Score> = courses.iter().enumerate().map(score).collect();
    progress.clear();

    let out = &mut io::stdout().lock();
    match if args.json { print_json(out, &scores) } else { print_table(out, &scores) } {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn choose_courses(args: &Args) -> Result<Vec<Course>, FileError> {
    let ticks = args.ticks as usize;
    if args.level.is_empty() {
        return Ok(courses::all(args.seed, ticks));
    }
    let mut paths = Vec::new();
    for path in &args.level {
        paths.extend(if path.is_dir() { file::list(path)? } else { vec![path.clone()] });
    }
    let course = |path: &PathBuf| {
        Ok(Course::wander(&file::name(path), file::load(path, &args.import)?, args.seed, ticks))
    };
    paths.iter().map(course).collect()
}

/// One line on standard error: rewritten in place on a terminal, and repeated now and then in a log.
struct Progress {
    shown: Instant,
    terminal: bool,
}

impl Progress {
    fn show(&mut self, label: &str, share: f64) {
        if self.shown.elapsed() > Duration::from_millis(if self.terminal { 100 } else { 3000 }) {
            self.shown = Instant::now();
            self.clear();
            eprint!("{label} {:.0}%{}", 100.0 * share, if self.terminal { "" } else { "\n" });
        }
    }

    fn clear(&self) {
        if self.terminal {
            eprint!("\r\x1b[K");
        }
    }
}

fn mean_ratio(scores: &[Score]) -> f64 {
    geometric_mean(scores.iter().map(|score| score.speed_ratio))
}

fn print_json(out: &mut impl Write, scores: &[Score]) -> io::Result<()> {
    let card =
        serde_json::json!({ "levels": scores, "speed_ratio_geometric_mean": mean_ratio(scores) });
    writeln!(out, "{card:#}")
}

fn print_table(out: &mut impl Write, scores: &[Score]) -> io::Result<()> {
    writeln!(out, "{:<12}{:>9}{:>8}{:>6}  result", "", "µs/move", "ground", "wall")?;
    for score in scores {
        let verdict = match score.winner {
            Winner::Surefoot => "surefoot behaves better",
            Winner::Rapier => "RAPIER BEHAVES BETTER",
            Winner::Tie => "a tie",
        };
        let ratio = score.speed_ratio;
        let speed = if ratio >= 1.0 {
            format!("{ratio:.1}× rapier's speed")
        } else {
            format!("RAPIER IS {:.1}× FASTER", 1.0 / ratio)
        };
        writeln!(out, "{}: {} [{verdict}; {speed}]", score.name, score.goal)?;
        print_row(out, "surefoot", &score.surefoot, score.surefoot.microseconds_per_move)?;
        print_row(out, "rapier", score.rapier(), score.surefoot.microseconds_per_move * ratio)?;
    }
    let won_by = |winner| scores.iter().filter(|score| score.winner == winner).count();
    let (ours, theirs, ties) =
        (won_by(Winner::Surefoot), won_by(Winner::Rapier), won_by(Winner::Tie));
    writeln!(
        out,
        "\nBehaviour: surefoot is better on {ours}, rapier on {theirs}, and they tie on {ties}."
    )?;
    writeln!(out, "Speed: {:.1}× rapier's (geometric mean).", mean_ratio(scores))?;
    let (full, small): (Vec<Score>, Vec<Score>) =
        scores.iter().cloned().partition(|score| score.is_full_level);
    if !small.is_empty() {
        writeln!(
            out,
            "  {:.1}× in the {} full levels, which are like those of the benchmarks' headline;",
            mean_ratio(&full),
            full.len()
        )?;
        writeln!(
            out,
            "  {:.1}× on the {} small courses, where rapier has only a few boxes to look at.",
            mean_ratio(&small),
            small.len()
        )?;
    }
    writeln!(
        out,
        "\nrapier runs twice, with and without gravity in its request while grounded. Its row shows its\n\
         better behaviour and its better time; --json has both runs. \"ground\" and \"wall\" are the shares\n\
         of ticks spent on the ground and against a wall."
    )
}

fn print_row(
    out: &mut impl Write,
    name: &str,
    outcome: &Outcome,
    microseconds: f64,
) -> io::Result<()> {
    let tally = &outcome.tally;
    let overlaps = format!("ticks in an overlap (up to {:.0} mm)", tally.deepest * 1000.0);
    let counts = [
        (tally.overlaps, overlaps.as_str()),
        (tally.pass_throughs, "pass-throughs"),
        (tally.stalls, "stalls"),
        (tally.snags, "ticks stuck on a wall"),
    ];
    let faults = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"));
    let faults: Vec<String> = outcome.missed.iter().cloned().chain(faults).collect();
    let result =
        if faults.is_empty() { "ok".into() } else { format!("FAULT: {}", faults.join(", ")) };
    let percent = |ticks: u32| 100.0 * f64::from(ticks) / f64::from(tally.ticks);
    let (ground, wall) = (percent(tally.on_ground), percent(tally.at_wall));
    writeln!(out, "  {name:<10}{microseconds:>9.2}{ground:>7.0}%{wall:>5.0}%  {result}")
}
