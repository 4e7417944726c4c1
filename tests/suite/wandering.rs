//! Long seeded walks, with every tick checked by the oracle.

use crate::harness::*;
use arena::judge::{Judge, Tally};
use arena::levels::{self, USUAL_SIZE};

fn assert_faultless(name: &str, level: &Level, driver: Driver, ticks: usize) {
    let judge = Judge::new(level, Spec::default());
    let mut tally = Tally::default();
    for (number, tick) in
        arena::wander::wander(level, driver, Spec::default(), 1).take(ticks).enumerate()
    {
        let finding = judge.examine(&tick, None);
        tally.add(finding);
        assert_eq!(tally.faults(), 0, "{name}, {driver:?}, tick {number}: {finding:?}\n{tick:?}");
    }
    // Falling, or never meeting anything, would prove nothing.
    assert!(tally.on_ground * 2 > tally.ticks && tally.at_wall > 100, "{name}: {tally:?}");
}

#[test]
fn built_in_levels() {
    for (name, level) in &levels::all(USUAL_SIZE) {
        DRIVERS.into_iter().for_each(|driver| assert_faultless(name, level, driver, 30_000));
    }
}

#[test]
#[ignore = "needs a folder of level files in SUREFOOT_LEVELS"]
fn level_files() {
    let levels = arena::file::for_a_test();
    for (name, level) in &levels {
        DRIVERS.into_iter().for_each(|driver| assert_faultless(name, level, driver, 100_000));
    }
}

#[test]
fn the_judge_sees_each_kind_of_fault() {
    let judge = Judge::new(&Level::floor().with(Block::wall(3.0).cuboid()), Spec::default());
    let sample = arena::wander::wander(
        &Level::floor().with_spawn(Vector::ZERO),
        Driver::Control,
        Spec::default(),
        1,
    )
    .next()
    .unwrap();
    let examine = |from: Real, to: Real, asked: Vector| {
        let (from, to) = (v(from, 0.01, 0.0), v(to, 0.01, 0.0));
        judge.examine(&Tick { from, to, asked, was_grounded: true, grounded: true, ..sample }, None)
    };
    assert!((examine(-0.4, -0.3, Vector::X).overlap - 0.05).abs() < 1e-6);
    assert!(examine(-0.4, 1.4, Vector::X).passed_through);
    assert!(examine(-2.0, -2.0, Vector::X * 0.1).stalled);
    assert!(examine(-0.36, -0.36, v(0.1, 0.0, 0.1)).snagged);
    let mut tally = Tally::default();
    tally.add(examine(-0.36, -0.36, Vector::X * 0.1));
    assert_eq!((tally.faults(), tally.at_wall, tally.on_ground), (0, 1, 1));
}
