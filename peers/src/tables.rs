//! The results, in Markdown.

use crate::race::{Entrant, Figures};
use arena::score::geometric_mean;

/// A level's name, and each entrant's figures.
pub type Row = (String, Vec<Figures>);

fn name(entrant: Entrant) -> &'static str {
    match entrant {
        Entrant::Control => "`control`",
        Entrant::Character => "`Character`",
        Entrant::Rapier => "rapier",
        Entrant::Jolt => "Jolt",
        Entrant::Box3d => "Box3D",
    }
}

fn line(first: &str, cells: impl Iterator<Item = String>) {
    println!("| {first} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

fn heading(title: &str, columns: Vec<String>) {
    println!();
    let rule = "--:|".repeat(columns.len());
    line(title, columns.into_iter());
    println!("|---|{rule}");
}

/// A title, the entrant of ours, and the rivals of which the fastest counts.
const RATIOS: [(&str, Entrant, &[Entrant]); 3] = [
    ("`control` to rapier", Entrant::Control, &[Entrant::Rapier]),
    ("`control` to the faster peer", Entrant::Control, &[Entrant::Jolt, Entrant::Box3d]),
    ("`Character` to it", Entrant::Character, &[Entrant::Jolt, Entrant::Box3d]),
];

/// Prints nothing unless every entrant has this `time`.
pub fn times(title: &str, entrants: &[Entrant], rows: &[Row], time: fn(&Figures) -> Option<f64>) {
    let times =
        |(level, all): &Row| Some((level.clone(), all.iter().map(time).collect::<Option<_>>()?));
    let Some(mut rows) = rows.iter().map(times).collect::<Option<Vec<(String, Vec<f64>)>>>() else {
        return;
    };
    let place = |entrant: &Entrant| entrants.iter().position(|it| it == entrant);
    let mut columns: Vec<String> = entrants.iter().map(|it| name(*it).into()).collect();
    for (title, ours, rivals) in RATIOS {
        let rivals: Option<Vec<usize>> = rivals.iter().map(place).collect();
        let Some((ours, rivals)) = place(&ours).zip(rivals) else { continue };
        columns.push(title.into());
        for (_, row) in &mut rows {
            row.push(rivals.iter().map(|it| row[*it]).fold(f64::MAX, f64::min) / row[ours]);
        }
    }
    let means = (0..columns.len()).map(|i| geometric_mean(rows.iter().map(|(_, row)| row[i])));
    rows.push(("Geometric mean".into(), means.collect()));
    heading(title, columns);
    for (level, row) in rows {
        let cell = |(i, value): (usize, f64)| match i < entrants.len() {
            true => format!("{value:.2}"),
            false => format!("**{value:.1}×**"),
        };
        line(&level, row.into_iter().enumerate().map(cell));
    }
}

pub fn conduct(entrants: &[Entrant], rows: &[Row]) {
    heading("Grounded, and way made, %", entrants.iter().map(|it| name(*it).into()).collect());
    for (level, all) in rows {
        let cell = |Figures { conduct, .. }: &Figures| {
            format!("{:.0}, {:.0}", 100.0 * conduct.grounded, 100.0 * conduct.progress)
        };
        line(level, all.iter().map(cell));
    }
}
