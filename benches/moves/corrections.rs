//! What prediction costs a client: keeping a tick, replaying twelve, and the compact form.

use arena::levels::{self, USUAL_SIZE};
use arena::wander::{Keeper, Wanderer};
use arena::{Driver, Level, Spec, Stage};
use std::hint::black_box;
use std::time::{Duration, Instant};
use surefoot::net::{History, IdMap, Predictor};
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterState, Intent};

const REPLAYED: u64 = 12;
/// As many as a client would keep.
const KEPT: usize = 64;

pub struct Replay {
    pub name: &'static str,
    /// Microseconds: an update, keeping a tick, a correction that replays twelve, encoding and decoding a state.
    pub times: [f64; 5],
    /// Microseconds for twelve moves of rapier's, which has no way to see the earlier ticks.
    pub rapier: f64,
    /// Of a full history.
    pub heap_bytes: u64,
}

/// The same pieces, on one body that sails and turns.
fn afloat(level: &Level) -> Level {
    let parts =
        level.pieces.iter().map(|it| (*it.collider.position(), it.collider.shared_shape().clone()));
    let path = |time: Real| Pose::new(Vector::X * 12.0 * time, Vector::Y * 0.05 * time);
    let ship = Level { pieces: Vec::new(), spawns: level.spawns.clone() };
    ship.with_machine(ColliderBuilder::compound(parts.collect()), path)
}

pub fn run(ticks: usize, passes: usize) -> Vec<Replay> {
    let [boxes, hulls, terrain] =
        [levels::boxes, levels::hulls, levels::terrain].map(|it| it(USUAL_SIZE));
    let ship = afloat(&boxes);
    let contests = [
        ("boxes", &boxes, &boxes),
        ("hulls", &hulls, &hulls),
        ("heightfield", &terrain, &terrain),
        // rapier's controller would not stay aboard, so it walks the same boxes at rest.
        ("boxes on a ship at 12 m/s", &ship, &boxes),
    ];
    let contest = |(name, level, still): (&'static str, &Level, &Level)| {
        // They take turns, and each one's best pass counts.
        let (mut times, mut rapier) = ([f64::MAX; 5], f64::MAX);
        for _ in 0..passes {
            times
                .iter_mut()
                .zip(play(level, ticks))
                .for_each(|(least, time)| *least = time.min(*least));
            for driver in [Driver::Rapier, Driver::RapierLight] {
                let moves = crate::wander(still, driver, ticks);
                let total: Duration = moves.iter().map(|tick| tick.time).sum();
                rapier =
                    rapier.min(total.as_secs_f64() * 1e6 * REPLAYED as f64 / moves.len() as f64);
            }
        }
        Replay { name, times, rapier, heap_bytes: heap_bytes(level) }
    };
    contests.into_iter().map(contest).collect()
}

fn start(level: &Level, feet: Vector) -> (Stage, Character) {
    let (spec, mut stage) = (Spec::default(), Stage::ready(level));
    let hero = Character::spawn(&mut stage.world, spec.character(), feet);
    (stage, hero.expect("a valid spec"))
}

fn heap_bytes(level: &Level) -> u64 {
    let (stage, hero) = start(level, level.spawns[0]);
    let fill = || {
        let mut history = History::new(KEPT).expect("that is in range");
        (0..KEPT as u64)
            .for_each(|tick| history.record(tick, &hero, &stage.world).expect("it has its body"));
    };
    allocation_counter::measure(fill).bytes_max
}

/// Every tick is corrected, to a state that differs only in its yaw.
fn play(level: &Level, ticks: usize) -> [f64; 5] {
    let (mut keeper, mut totals) = (Keeper::new(level), [(Duration::ZERO, 0u32); 5]);
    let mut timed = |which: usize, work: &mut dyn FnMut()| {
        let started = Instant::now();
        work();
        totals[which] = (totals[which].0 + started.elapsed(), totals[which].1 + 1);
    };
    for seed in 1..=crate::LEGS {
        let feet = keeper.spawn(&Spec::default());
        let ((mut stage, mut hero), mut ids) = (start(level, feet), IdMap::new());
        (0..).zip(&stage.colliders).for_each(|(id, it)| ids.insert(id, *it).expect("each is new"));
        let (mut wanderer, mut states) = (Wanderer::new(seed, Spec::default().dt), Vec::new());
        let mut history = History::new(KEPT).expect("that is in range");
        let (mut predictor, mut packet) =
            (Predictor::new(KEPT).expect("that is in range"), Vec::new());
        // The same walk with no prediction, in a world of its own.
        let (mut plain_stage, mut plain) = start(level, feet);
        for tick in 0..ticks as u64 / crate::LEGS {
            let command = wanderer.command();
            let intent = Intent::velocity(command.velocity).jump(command.jump);
            plain_stage.step();
            timed(0, &mut || {
                _ = plain.update(&mut plain_stage.world, intent).expect("valid input")
            });
            stage.step();
            let world = &mut stage.world;
            timed(1, &mut || history.record(tick, &hero, &*world).expect("it has its body"));
            predictor.update(tick, &mut hero, world, intent).expect("valid input");
            let mut turned = hero.clone();
            turned.set_yaw(hero.yaw() + 0.2 + 0.1 * (tick as Real).sin()).expect("it is finite");
            states.push(turned.state().clone());
            if let Some(old) = tick.checked_sub(REPLAYED) {
                timed(2, &mut || {
                    let correction =
                        predictor.correct(old, &states[old as usize], &mut hero, world);
                    assert!(correction.expect("the tick is kept").is_some());
                });
            }
            packet.clear();
            timed(3, &mut || hero.state().encode(&ids, &mut packet).expect("each has an id"));
            timed(4, &mut || _ = black_box(CharacterState::decode(&ids, &mut &packet[..])));
        }
    }
    totals.map(|(total, count)| total.as_secs_f64() * 1e6 / f64::from(count))
}
