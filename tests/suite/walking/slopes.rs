use crate::harness::*;
use arena::level::{height_mesh, heightfield};

#[test]
fn steep_v() {
    let side = |yaw: Real| Block::slope(60.0, 20.0).turned(Vector::Y, yaw);
    for case in cases() {
        for sides in [vec![side(0.0), side(180.0)], vec![side(0.0), side(120.0), side(240.0)]] {
            let mut run = case.among(sides.clone(), v(0.2, 2.0, 0.1)).noting(sides.len());
            run.wait(2.0);
            assert_every(&run.wait(2.0), "held still", |tick| {
                tick.grounded && tick.moved().length() < 1e-4
            });
            let bottom = run.feet().y;
            assert_near(bottom, case.rest_height(60.0), 2e-3);
            if sides.len() == 2 {
                for heading in [90.0, 250.0] {
                    assert_every(
                        &run.walk(toward(heading) * 4.0, 1.0),
                        "along the trough",
                        |tick| tick.grounded && tick.moved().z / tick.asked.z > 0.95,
                    );
                }
            }
            // A fall speed that had piled up would eat into the jump.
            assert_near(highest(&run.jump(Vector::ZERO, 1.5)) - bottom, case.jump_height(), 0.01);
        }
    }
}

#[test]
fn downhill_ground_info() {
    for case in cases() {
        for speed in [4.0, 10.0] {
            let slopes = [1.0, 20.0, 40.0].map(|degrees| (case.on_slope(degrees, []), degrees));
            let stairs = case.among(Block::stairs(40, 0.2, 0.3, 9.0), v(12.0, 8.01, 0.0));
            for (run, degrees) in slopes.into_iter().chain([(stairs, 0.0)]) {
                let mut run = run.noting((speed, degrees));
                let face = Rotation::from_rotation_z(Real::to_radians(degrees)) * Vector::Y;
                for _ in 0..case.spec.ticks(1.0) {
                    assert!(run.tick(Command::go(Vector::NEG_X * speed)).grounded);
                    let footing = *run.probe(Vector::ZERO).support.ground().unwrap();
                    assert!(run.stage.colliders.contains(&footing.collider));
                    assert!(degrees_between(footing.surface_normal, face) < 0.1, "{footing:?}");
                }
            }
        }
    }
}

#[test]
fn slope_limit() {
    for case in cases() {
        for (limit, step) in [(0.0, 0.0), (0.0, 0.3), (45.0, 0.0), (45.0, 0.3)] {
            for degrees in [10.0, 44.0, 45.0, 46.0, 60.0, 85.0] {
                let case = case.with(|mover| {
                    mover.with_slope_limit(Real::to_radians(limit)).with_step_height(step)
                });
                let mut run =
                    case.on_floor([Block::slope(degrees, 40.0)], -1.0, 0.0).noting(degrees);
                let gain = highest(&run.walk(Vector::X * 4.0, 5.0)) - 0.01;
                assert!(if degrees <= limit { gain > 3.0 } else { gain < 0.01 }, "gained {gain}");
            }
        }
    }
}

#[test]
fn jump_up_steep() {
    for case in cases() {
        let slope = Block::slope(60.0, 20.0);
        let gully = [60.0, -60.0].map(|yaw| slope.turned(Vector::Y, yaw));
        for blocks in [vec![slope], gully.to_vec()] {
            let ticks = case
                .on_floor(blocks, -2.0, 0.0)
                .follow(20.0, |_| Command::go([6.0, 0.0, 0.0]).jumping(true));
            assert_near(highest(&ticks) - 0.01, case.jump_height(), 0.01);
            assert!(
                ticks.iter().filter(|tick| tick.was_grounded && !tick.grounded).count() > 8,
                "it comes down again"
            );
        }
    }
}

#[test]
fn uphill_speed() {
    for case in cases() {
        for (degrees, way) in
            [10.0, 30.0, 44.0].into_iter().flat_map(|degrees| [4.0, -4.0].map(|way| (degrees, way)))
        {
            let ticks = case.on_slope(degrees, []).walk(Vector::X * way, 2.0);
            assert_every(&ticks, "level speed", |tick| {
                tick.grounded && (tick.progress() - 1.0).abs() < 0.01
            });
        }
        // A lap of 4.5 s at this speed is 3 m in radius.
        let mut run = case.on_slope(20.0, []);
        let start = run.feet();
        run.follow(45.0, |time| Command::go(toward(time * 80.0) * 4.189));
        assert_at(run.feet(), start, 0.01);
    }
}

#[test]
fn diagonal_on_slope() {
    for case in cases() {
        let mut run = case.on_slope(30.0, []);
        let start = run.feet();
        let ticks =
            [run.walk(toward(45.0) * 4.0, 3.0), run.walk(toward(45.0) * -4.0, 3.0)].concat();
        assert_every(&ticks, "on its heading", |tick| {
            degrees_between(level_part(tick.moved()), tick.asked) < 0.1
        });
        assert_at(run.feet(), start, 0.01);
    }
}

#[test]
fn stand_on_slope() {
    for case in cases() {
        for degrees in [5.0, 20.0, 44.0, 50.0] {
            let height = move |x: Real, _| x * Real::to_radians(degrees).tan();
            let feet = v(0.0, case.rest_height(degrees), 0.0);
            let mut runs = vec![case.on_slope(degrees, [])];
            if case.build == Build::Mesh {
                // The contact is a little uphill of the axis: on the edge between two triangles.
                runs.extend(
                    [heightfield(40.0, 40, height), height_mesh(40.0, 40, height)]
                        .map(|ground| case.within(Level::default().with(ground), feet)),
                );
            }
            for run in runs {
                let mut run = run.noting(degrees);
                if degrees < 45.0 {
                    assert_every(&run.wait(3600.0 * case.spec.dt), "stands", |tick| {
                        tick.grounded && !tick.sliding
                    });
                    assert_at(run.feet(), feet, 1e-4);
                } else {
                    assert_every(&run.wait(1.0)[2..], "slides", |tick| {
                        !tick.grounded && tick.sliding
                    });
                    assert!(run.feet().y < -2.0);
                }
            }
        }
    }
}

/// A face with no friction turns a fall into a slide of the fall times the sine of its slope.
#[test]
fn a_slide_gains_nothing_from_the_facets_that_it_meets() {
    let (mover, gradient) = (Mover::new(MoverConfig::default()).unwrap(), |x: Real| 1.4 + 0.02 * x);
    let hollow = |x: Real, _| (1.4 + 0.01 * x) * x;
    for ground in [heightfield(20.0, 80, hollow), height_mesh(20.0, 80, hollow)] {
        let stage = Stage::ready(&Level::default().with(ground));
        let fall_by = |feet: Vector, fall: Real| {
            mover.move_by(&stage.world.query_pipeline(), feet, Vector::NEG_Y * fall).unwrap()
        };
        for fall in [0.05, 0.2, 0.8] {
            let mut feet = v(5.0, hollow(5.0, 0.0) + 1.0, 0.1);
            feet += fall_by(feet, 1.0).translation;
            while feet.x > -5.0 {
                let slid = fall_by(feet, fall).translation;
                assert_near(slid.length() / fall, gradient(feet.x).atan().sin(), 0.02);
                feet += slid;
            }
        }
    }
}

/// It leaves the slope level at 5 m/s, and so meets it again falling at twice 5 × tan 30°.
#[test]
fn with_no_snap_a_run_downhill_lands_after_each_hop() {
    let config =
        CharacterConfig::default().with_mover(MoverConfig::default().with_snap_distance(0.0));
    for hz in [30.0, 60.0, 240.0] {
        let level = Level::of(Build::Cuboids, [Block::slope(30.0, 60.0)]);
        let mut game = Game::at_rate(hz, &level, config, Vector::Y * 0.07);
        let speed = |event: &CharacterEvent| match event {
            CharacterEvent::Landed { speed, .. } => Some(*speed),
            _ => None,
        };
        let speeds: Vec<Real> =
            game.events(east(-5.0), 3 * hz as usize).iter().filter_map(speed).collect();
        assert!(speeds.len() >= 6 && speeds.iter().all(|it| *it < 6.5), "{hz} Hz: {speeds:?}");
    }
}

#[test]
fn pushing_at_one_side_of_a_steep_gully_it_slides_down_the_crease() {
    // A harder push would steer it up a gentle side.
    let gullies = [(74.0, 26.0, 4.0), (50.0, 45.0, 4.0), (35.0, 47.0, 1.0)];
    for ((side, pitch, speed), (hz, build)) in gullies
        .into_iter()
        .flat_map(|it| [30.0, 60.0, 144.0].into_iter().zip(Build::ALL).map(move |way| (it, way)))
    {
        let slab = Block::new([0.0, -0.5, 0.0], [200.0, 1.0, 20.0]);
        let sides = [side, -side].map(|it| slab.turned(Vector::X, it).turned(Vector::Z, pitch));
        let level = Level::of(build, sides);
        for wish in [60.0, 120.0].map(|degrees| toward(degrees) * speed) {
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 3.0);
            game.play(Intent::velocity(wish), (2.0 * hz) as usize);
            let path = game.play(Intent::velocity(wish), (0.5 * hz) as usize);
            let sway = path.iter().map(|feet| feet.z.abs()).fold(0.0, Real::max);
            assert!(sway < 0.002, "{side}°, {pitch}°, {hz} Hz, {wish}: {sway}");
            assert!(game.hero.velocity().y < -3.0);
        }
    }
}

#[test]
fn a_jump_in_a_sharp_corner_that_leans_keeps_to_its_crease() {
    for ((half, lean), (hz, build)) in [(10.0, 15.0), (15.0, 15.0), (10.0, 25.0), (25.0, 8.0)]
        .into_iter()
        .flat_map(|it| [30.0, 60.0, 144.0].into_iter().zip(Build::ALL).map(move |way| (it, way)))
    {
        let wall = |side: Real| {
            Block::new([0.5 * side, 0.0, 0.0], [1.0, 20.0, 20.0])
                .turned(Vector::Y, half * side)
                .turned(Vector::Z, lean)
        };
        let level = Level::of(build, [wall(1.0), wall(-1.0), Block::floor()]);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), v(0.0, 0.01, 6.0));
        let forward = Intent::velocity(Vector::NEG_Z * 5.0);
        game.play(forward, (2.0 * hz) as usize);
        let path = game.play(forward.jump(true), (1.5 * hz) as usize);
        let steps: Vec<Real> = path.windows(2).map(|it| it[1].z - it[0].z).collect();
        let turns = steps
            .windows(2)
            .filter(|it| it[0] * it[1] < 0.0 && it[0].abs().min(it[1].abs()) > 0.002);
        assert!(turns.count() <= 2 && top(&path) > 0.8, "{half}°, {lean}°, {hz} Hz: {path:.3?}");
    }
}

#[test]
fn a_jump_against_a_steep_face_follows_it_at_an_even_pace() {
    for (degrees, hz) in
        [55.0, 65.0, 80.0].into_iter().flat_map(|it| [30.0, 60.0, 144.0].map(|hz| (it, hz)))
    {
        let level = Level::of(Build::Cuboids, [Block::slope(degrees, 20.0), Block::floor()]);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), v(-2.0, 0.01, 0.0));
        game.play(east(6.0), hz as usize);
        let path = game.play(east(6.0).jump(true), hz as usize);
        let rising = path.windows(2).map(|it| it[1] - it[0]).take_while(|it| it.y > 0.001);
        rising.for_each(|step| assert_near(step.x, step.y / Real::to_radians(degrees).tan(), 1e-4));
        assert_near(top(&path), 1.21, 0.01);
    }
}
