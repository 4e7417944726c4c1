//! The closing tables, in Markdown.

use crate::burials::Escape;
use crate::corrections::Replay;
use crate::crowds::Crowd;
use crate::heroes::Hero;
use crate::marches::March;
use crate::replay::Contest;
use crate::rests::Rest;
use crate::throngs::Throng;
use arena::score::geometric_mean;

pub fn print(
    wandering: &[(Contest, bool)],
    work: &[Contest],
    growth: &[(&str, f64)],
    crowds: &[Crowd],
    crowding: Option<f64>,
) {
    println!("\nTimes are microseconds a move. A ratio is rapier's time over surefoot's.");
    contests("Wandering in", wandering.iter().map(|(contest, _)| contest));
    contests("Work", work.iter());

    let headline: Vec<&Contest> =
        wandering.iter().filter(|(_, headline)| *headline).map(|(contest, _)| contest).collect();
    if !headline.is_empty() {
        let mean = |figure: fn(&Contest) -> f64| {
            geometric_mean(headline.iter().map(|contest| figure(contest)))
        };
        println!("\nGeometric means over boxes, hulls, heightfield and the level files:");
        println!("- mean move: {:.1}×", mean(Contest::ratio));
        println!(
            "- 99th percentile: {:.1}×",
            mean(|contest| contest.rapier.p99 / contest.ours.p99)
        );
        println!(
            "- on one path: {:.1}×",
            mean(|contest| contest.rapier_on_our_path.mean / contest.ours.mean)
        );
        println!(
            "- against rapier without autostep: {:.1}×",
            mean(|contest| contest.rapier_default / contest.ours.mean)
        );
        println!(
            "- `Character::update` costs {:.2} times `control`",
            mean(|contest| contest.character_cost)
        );
    }
    for (name, cost) in growth {
        println!("- {name}, ten times larger, costs {cost:.2} times as much");
    }

    if let Some(cost) = crowding {
        println!("- a character among 10,000 costs {cost:.2} times one among 100");
    }

    println!(
        "\n| Crowd | ms a tick | µs each | rapier, ms | ratio | update alone, ms | two threads, speed-up | heap bytes each |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    for Crowd { count, ours, rapier, alone: [one, two], bytes_each } in crowds {
        let threads = if cfg!(feature = "parallel") {
            format!("{:.2}×", one / two)
        } else {
            "needs `parallel`".into()
        };
        let (each, ratio) = (ours / *count as f64, rapier / ours);
        println!(
            "| {count} | {:.2} | {each:.2} | {:.1} | {ratio:.1}× | {:.2} | {threads} | {bytes_each} |",
            ours / 1e3,
            rapier / 1e3,
            one / 1e3
        );
    }
    println!(
        "\nA `Character` itself is {} bytes, of which its state is {}.",
        size_of::<surefoot::Character>(),
        size_of::<surefoot::CharacterState>()
    );
}

pub fn marches(marches: &[March]) {
    println!("\n| 10,000 characters | ms a tick | of which the step | bare capsules, ms | ratio |");
    println!("|---|--:|--:|--:|--:|");
    for March { name, ticks: [ours, bare], step } in marches {
        let [ours, bare, step] = [ours, bare, step].map(|time| time.as_secs_f64() * 1e3);
        println!("| {name} | {ours:.1} | {step:.1} | {bare:.1} | {:.1} |", ours / bare);
    }
}

pub fn rests(rests: &[Rest]) {
    if rests.is_empty() {
        return;
    }
    println!("\n| `Character` in | standing | walking | share |");
    println!("|---|--:|--:|--:|");
    for Rest { name, standing, walking } in rests {
        println!("| {name} | {standing:.2} | {walking:.2} | {:.2} |", standing / walking);
    }
    let share = geometric_mean(rests.iter().map(|it| it.standing / it.walking));
    println!("| Geometric mean | | | **{share:.2}** |");
}

pub fn heroes(heroes: &[Hero], rapier: f64) {
    println!("\n| With | an update | times the first | ratio |");
    println!("|---|--:|--:|--:|");
    for Hero { name, time } in heroes {
        println!("| {name} | {time:.2} | {:.2} | {:.1}× |", time / heroes[0].time, rapier / time);
    }
}

pub fn replays(replays: &[Replay]) {
    println!(
        "\n| Predicting in | an update | keeping a tick | replaying 12 | in updates | rapier's 12 moves | ratio | encode | decode | 64 ticks, kB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for Replay { name, times: [update, keep, replay, encode, decode], rapier, heap_bytes } in
        replays
    {
        println!(
            "| {name} | {update:.2} | {keep:.2} | {replay:.1} | {:.1} | {rapier:.0} | {:.1}× | {encode:.2} | {decode:.2} | {} |",
            replay / update,
            rapier / replay,
            heap_bytes / 1000
        );
    }
}

pub fn throngs(throngs: &[Throng]) {
    println!("\n| At one point | updates, ms | µs each | rapier, ms | ratio | the step, ms |");
    println!("|--:|--:|--:|--:|--:|--:|");
    for Throng { count, updates: [ours, rapier], step } in throngs {
        let [ours, rapier, step] = [ours, rapier, step].map(|time| time.as_secs_f64() * 1e3);
        let (each, ratio) = (1e3 * ours / *count as f64, rapier / ours);
        println!("| {count} | {ours:.2} | {each:.1} | {rapier:.1} | {ratio:.1}× | {step:.2} |");
    }
}

pub fn escapes(escapes: &[Escape]) {
    println!("\n| Spawned | slowest update, ms | updates to get out | rapier, ms | out after it |");
    println!("|---|--:|--:|--:|---|");
    for Escape { name, updates, slowest, rapier: (time, is_out) } in escapes {
        let [ours, rapier] = [slowest, time].map(|time| time.as_secs_f64() * 1e3);
        let out = if *is_out { "yes" } else { "no" };
        println!("| {name} | {ours:.2} | {updates} | {rapier:.2} | {out} |");
    }
}

fn contests<'a>(title: &str, contests: impl Iterator<Item = &'a Contest>) {
    println!(
        "\n| {title} | surefoot | rapier | ratio | median | 99th percentile | worst | one path: mean, median, 99th | no autostep | `Character` over `control` |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for contest in contests {
        let Contest {
            name,
            ours,
            rapier,
            rapier_on_our_path: shared,
            rapier_default,
            character_cost,
        } = contest;
        println!(
            "| {name} | {:.2} | {:.1} | **{:.1}×** | {:.2} / {:.1} | {:.1} / {:.0} | {:.1} / {:.0} | {:.0}×, {:.0}×, {:.0}× | {:.1}× | {character_cost:.2} |",
            ours.mean,
            rapier.mean,
            contest.ratio(),
            ours.median,
            rapier.median,
            ours.p99,
            rapier.p99,
            ours.worst,
            rapier.worst,
            shared.mean / ours.mean,
            shared.median / ours.median,
            shared.p99 / ours.p99,
            rapier_default / ours.mean,
        );
    }
}
