//! The scenes of Jolt's `CharacterVirtual` tests, with the answers that surefoot's rules give.
//! Jolt's position includes its padding, so a height here is 0.02 more.

use crate::harness::*;

const SKIN: Real = 0.02;

fn jolt_cases(rates: &[Real]) -> impl Iterator<Item = Case> {
    let mover = scene_spec()
        .mover
        .with_height(1.95)
        .with_skin(SKIN)
        .with_slope_limit(Real::to_radians(50.0));
    let spec = Spec {
        mover: mover.with_step_height(0.4).with_snap_distance(0.5),
        jump_speed: 1.0,
        ..scene_spec()
    };
    rates.iter().flat_map(move |hz| {
        DRIVERS.map(|driver| Case::plain(driver, Spec { dt: 1.0 / hz, ..spec }))
    })
}

const RATES: [Real; 4] = [60.0, 120.0, 240.0, 360.0];

#[test]
fn falling_and_jumping() {
    for case in jolt_cases(&[60.0]) {
        let mut run = case.among([Block::floor()], v(0.0, 2.0, 0.0));
        let ticks = run.wait(1.0);
        assert!(!ticks[0].grounded && ticks[59].grounded);
        assert_at(run.feet(), Vector::Y * SKIN, 1e-5);
        let ticks = run.jump(Vector::ZERO, 1.0);
        assert!(!ticks[0].grounded && ticks[59].grounded);
        assert_near(ticks[0].moved().y, DT - 0.5 * 9.81 * DT * DT, 1e-6);
        assert_at(run.feet(), Vector::Y * SKIN, 1e-5);
    }
}

#[test]
fn moving_on_slope() {
    for case in jolt_cases(&[60.0]) {
        for degrees in (5..85u8).step_by(10).map(Real::from) {
            let start = v(0.0, case.rest_height(degrees), 0.0);
            let mut run = case.among([Block::slope(degrees, 50.0)], start).noting(degrees);
            let (sin, cos) = degrees.to_radians().sin_cos();
            let downhill = v(-cos, -sin, 0.0);
            let walkable = degrees < 50.0;
            assert_eq!(run.tick(Command::default()).grounded, walkable);
            assert_at(
                run.feet(),
                start
                    + if walkable { Vector::ZERO } else { downhill * (0.5 * 9.81 * sin * DT * DT) },
                2e-5,
            );

            // The arena's use of `control` keeps no sliding velocity, and so slides freely only
            // without input.
            let input = if walkable || case.driver == Driver::Character { 2.0 } else { 0.0 };
            assert_every(&run.walk(Vector::X * input, 1.5), "in the same state", |tick| {
                tick.grounded == walkable
            });
            let travel = if walkable {
                v(3.0, 3.0 * sin / cos, 0.0)
            } else {
                downhill * (0.5 * 9.81 * sin * (91.0 * DT).powi(2))
            };
            assert_at(run.feet(), start + travel, 1e-3);
        }
    }
}

#[test]
fn stick_to_floor() {
    for case in jolt_cases(&[60.0]) {
        let mut run = case.on_slope(45.0, []);
        let start = run.feet();
        assert_every(&run.walk(Vector::X * -10.0, 1.5), "grounded", |tick| tick.grounded);
        assert_at(run.feet() - start, v(-15.0, -15.0, 0.0), 1e-4);

        let mut run = case.with(|mover| mover.with_snap_distance(0.0)).on_slope(45.0, []);
        assert_every(&run.walk(Vector::X * -10.0, 1.5), "in the air", |tick| !tick.grounded);
        assert_at(run.feet() - start, v(-15.0, -0.5 * 9.81 * 1.5 * 1.5, 0.0), 2e-3);
    }
}

#[test]
fn walk_stairs() {
    let level = || Level::floor().with_blocks(Build::Mesh, Block::stairs(10, 0.3, 0.3, 4.0));
    for (case, most_ticks) in jolt_cases(&RATES).zip([75, 75, 150, 150, 298, 298, 448, 448]) {
        let mut run =
            case.with(|mover| mover.with_step_height(0.0)).within(level(), v(-2.0, SKIN, 0.0));
        assert!(run.walk(Vector::X * 4.0, 1.0).last().unwrap().grounded);
        assert_at(run.feet(), v(-0.32, SKIN, 0.0), 1e-3);

        let ticks = case.within(level(), v(-0.32, SKIN, 0.0)).walk(Vector::X * 4.0, 1.0);
        assert_every(&ticks, "straight on, grounded", |tick| {
            tick.grounded && tick.to.z == 0.0 && tick.moved().x > 0.0
        });
        assert!(ticks.iter().position(|tick| tick.to.y > 2.999 + SKIN).unwrap() < most_ticks);
    }
}

#[test]
fn stair_walk_along_wall() {
    for case in jolt_cases(&RATES) {
        let mut run = case.on_floor([Block::new([0.0, 1.0, -0.37], [100.0, 2.0, 0.1])], 0.0, 0.0);
        assert_every(&run.walk(v(5.0, 0.0, -1.0), 1.0), "grounded", |tick| tick.grounded);
        assert_at(run.feet(), v(5.0, SKIN, 0.0), 1e-3);
    }
}

fn crate_at_origin() -> Block {
    Block::new([-0.5, 0.5, 0.0], [1.0; 3])
}

#[test]
fn initially_intersecting() {
    for case in jolt_cases(&[60.0]) {
        let mut run = case.on_floor([crate_at_origin()], 0.0, 0.0);
        assert_at(run.feet(), v(0.32, SKIN, 0.0), 1e-5);
        assert_every(&run.wait(0.1), "left with no speed", |tick| tick.to == tick.from);
    }
}

#[test]
fn initially_intersecting_2() {
    let slabs = [75.0, -75.0]
        .map(|degrees| Block::new(Vector::ZERO, [2.0, 0.2, 2.0]).turned(Vector::Z, degrees));
    for case in jolt_cases(&[60.0]) {
        let mut run = case
            .among(slabs.into_iter().chain([crate_at_origin(), Block::floor()]), Vector::Y * SKIN);
        let ticks = run.wait(10.0 * DT);
        assert!(
            lowest(&ticks) >= SKIN - 1e-5
                && run.least_gap(&ticks) > 0.0
                && run.feet().length() < 1.5,
            "{}",
            run.feet()
        );
        let start = run.feet();
        run.walk(Vector::X * 2.0, 1.0);
        assert_near(run.feet().y, SKIN, 1e-4);
        assert!(run.feet().x - start.x > 1.95);
    }
}
