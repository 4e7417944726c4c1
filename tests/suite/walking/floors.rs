use crate::harness::*;
use arena::level::{heightfield, voxel_columns};

#[test]
fn flat_floor_fast() {
    for mut case in cases() {
        case = case.with(|mover| mover.with_radius(0.35).with_height(2.9));
        case.spec.gravity = 30.0;
        let Spec { dt, gravity, .. } = case.spec;
        for weight in [1.0, 100.0] {
            let mut run =
                case.among([Block::new([0.0, -0.5, 0.0], [30.0, 1.0, 30.0])], v(0.0, 0.01, -9.0));
            let leg = |leg| {
                run.request(
                    v(0.0, -weight * gravity * dt * dt, if leg % 2 == 0 { 9.0 } else { -9.0 } * dt),
                    case.spec.ticks(2.0),
                )
            };
            let ticks: Vec<Tick> =
                (0..3000usize.div_ceil(case.spec.ticks(2.0))).flat_map(leg).collect();
            assert!(height_range(&ticks) < 1e-4);
            assert_every(&ticks, "grounded at full speed", |tick| {
                tick.grounded && tick.progress() >= 0.999
            });
        }
    }
}

#[test]
fn skin_erosion() {
    for case in cases() {
        for skin in [0.01, 0.1] {
            let mut run = case
                .with(|mover| mover.with_skin(skin))
                .among([Block::floor()], v(-54.0, 1.0, 0.0));
            run.wait(2.0);
            let ticks = run.request(v(0.03, -0.003, 0.0), 3600);
            assert_every(&ticks, "at the skin, at full speed", |tick| {
                (tick.to.y - skin).abs() < 1e-4 && tick.progress() > 0.99
            });
        }
    }
}

#[test]
fn idle_bob() {
    for case in cases().filter(|case| case.spec.dt == DT) {
        let mut run = case
            .with(|mover| mover.with_height(1.4))
            .among([Block::new([0.0, 0.5, 0.0], [64.0, 1.0, 64.0])], Vector::Y);
        // Every spot on a mesh, which has a diagonal to fall on, and a sample of them otherwise.
        for spot in
            (0..1024u16).step_by(if case.build == Build::Mesh && case.yaw == 0.0 { 1 } else { 37 })
        {
            run.teleport(v(
                Real::from(spot % 32) * 1.97 - 30.5,
                1.0,
                Real::from(spot / 32) * 1.97 - 30.5,
            ));
            let ticks = run.request(Vector::ZERO, 120);
            assert_every(&ticks[1..], "still", |tick| tick.to == tick.from && tick.grounded);
        }
    }
}

#[test]
fn far_from_origin() {
    for case in cases() {
        let travel = |height: Real| {
            let blocks =
                [Block::floor(), Block::wall(4.0)].map(|block| block.moved(Vector::Y * height));
            let mut run = case.among(blocks, v(-0.5, height + 0.01, -10.0));
            let ticks = run.walk(toward(60.0) * 4.0, 5.0);
            assert!(height_range(&ticks) <= 2.0 * (Real::next_up(5000.0) - 5000.0));
            assert_every(&ticks, "grounded", |tick| tick.grounded);
            run.feet().z + 10.0
        };
        assert!(travel(5000.0) >= 0.98 * travel(0.0));
        assert_near(travel(0.0), 20.0 * toward(60.0).z, 0.01);
    }
}

#[test]
fn still_kinematic_floor() {
    for case in unbuilt_cases() {
        let floor = || Block::new([0.0, -0.1, 0.0], [100.0, 0.2, 100.0]).cuboid();
        let levels = [
            Level::default().with(floor()),
            Level::default().with_machine(floor(), |_| Pose::IDENTITY),
        ];
        let circle = |time: Real| {
            Command::go(toward((time * 0.8).to_degrees()) * 4.0).jumping(time % 1.5 < 0.05)
        };
        let [fixed, kinematic] =
            levels.map(|level| case.start(level, v(0.0, 0.01, 0.0)).follow(10.0, circle));
        assert!(highest(&fixed) > 1.0);
        fixed.iter().zip(&kinematic).for_each(|(a, b)| assert_at(a.to, b.to, 1e-4));
    }
}

#[test]
fn level_move_grounded() {
    for case in cases() {
        let flat = Block::between([-20.0, -1.0, -20.0], [0.0, 0.0, 20.0]);
        let ramp = Block::between([0.0, -1.0, -20.0], [30.0, 0.0, 20.0]).turned(Vector::Z, -20.0);
        let mut run = case.among([flat, ramp], v(-4.0, 0.01, 0.0));
        let ticks = [
            run.request(Vector::ZERO, 9),
            run.request(v(0.067, 0.0, 0.0), 200),
            run.request(Vector::ZERO, 9),
        ]
        .concat();
        assert_every(&ticks, "grounded", |tick| tick.grounded);
        ticks.chunks(1).for_each(|tick| assert_near(run.least_gap(tick), 0.01, 1e-3));
        assert!(run.feet().y < -3.0);
    }
}

#[test]
fn ledge_graze() {
    let cliff = [Block::between([-5.0, -9.0, -5.0], [0.0, 0.0, 5.0])];
    for case in cases() {
        let mut flier = case;
        flier.spec.gravity = 1e-6;
        let flight = flier.among(cliff, v(1.5, 0.04, 0.0)).walk(v(-6.0, 0.0, 0.0), 0.5);
        assert_every(&flight, "in the air", |tick| !tick.grounded);

        for past in [0.0, 0.1, 0.2, 0.28] {
            let height = (case.reach().powi(2) - past * past).sqrt() - case.spec.mover.radius;
            let mut run = case.among(cliff, v(past, height, 0.0)).noting(past);
            let ticks = run.wait(1.0);
            if past < case.reach() * case.spec.mover.slope_limit.sin() {
                assert_every(&ticks, "holds still", |tick| {
                    tick.grounded && tick.moved().length() < 1e-4
                });
                assert!(
                    degrees_between(
                        run.probe(Vector::ZERO).support.ground().unwrap().surface_normal,
                        Vector::Y
                    ) < 0.1
                );
            } else {
                assert_every(&ticks, "falls", |tick| !tick.grounded && tick.moved().y < 0.0);
                assert!(run.feet().y < -1.0);
            }
        }
    }
}

#[test]
fn strong_down_request() {
    for scale in [1.0, 1.0 / 70.0] {
        let mover = MoverConfig::default()
            .with_radius(18.0)
            .with_height(128.0)
            .with_skin(1.0)
            .with_step_height(20.0)
            .with_snap_distance(20.0);
        let spec = Spec { mover: mover.scaled(scale), gravity: 686.0 * scale, ..scene_spec() };
        for (number, build) in (0..200u8).zip(Build::ALL.into_iter().cycle()) {
            let top = (Real::from(number) * 50.21 - 5000.0) * scale;
            let half = [50.0, 500.0, 5000.0][usize::from(number % 3)] * scale;
            for driver in DRIVERS {
                let block = Block::new([0.0, top - half, 0.0], [2.0 * half; 3]);
                let mut run = Case { build, ..Case::plain(driver, spec) }
                    .among([block], v(7.0 * scale, top + scale, 0.0))
                    .noting((top, half));
                let ticks = run.request(v(0.0, -32.0 * scale, 0.0), 600);
                assert!(top + scale - lowest(&ticks) < 0.01 * scale);
            }
        }
    }
}

#[test]
fn heightfield_contact() {
    for case in unbuilt_cases() {
        for (x, z) in [(1.0, 2.0), (1.0, 2.4), (1.5, 2.5), (1.2, 2.3)] {
            for height in [2.0, -0.1, -1.2] {
                let mut run = case
                    .within(
                        Level::default().with(heightfield(10.0, 10, |_, _| 0.0)),
                        v(x, height, z),
                    )
                    .noting((x, z, height));
                assert!(run.wait(1.5).last().unwrap().grounded);
                assert_at(run.feet(), v(x, 0.01, z), 1e-4);
            }
        }
    }
}

fn cubes(xs: std::ops::Range<i8>, y: Real, zs: std::ops::Range<i8>) -> impl Iterator<Item = Block> {
    xs.flat_map(move |x| zs.clone().map(move |z| Block::new([x.into(), y, z.into()], [1.0; 3])))
}

#[test]
fn tiled_floor() {
    let smooth = |ticks: &[Tick], velocity: Vector, dt: Real| {
        assert!(height_range(ticks) < 1e-4);
        assert_every(ticks, "full speed", |tick| {
            tick.grounded && tick.moved().distance(velocity * dt) < 0.01 * velocity.length() * dt
        });
    };
    for case in cases() {
        let wall = [0.5, 1.5, 2.5].into_iter().flat_map(|y| cubes(10..11, y, -10..10));
        let mut run = case.among(cubes(-10..11, -0.5, -10..10).chain(wall), Vector::ZERO);
        for (heading, speed) in [(0.0, 4.0), (90.0, 0.5), (45.0, 4.0), (71.0, 10.0)] {
            run.teleport(v(-8.5, 0.01, -8.0));
            smooth(&run.walk(toward(heading) * speed, 1.5), toward(heading) * speed, case.spec.dt);
        }
        run.teleport(v(9.5 - case.reach(), 0.01, -8.0));
        smooth(&run.walk(v(3.0, 0.0, 3.0), 5.0), v(0.0, 0.0, 3.0), case.spec.dt);

        let mut foot = Vector::ZERO;
        let facets = (1..=20u8).map(|facet| {
            let degrees = 2.0 * Real::from(facet);
            let block = Block::between([0.0, -0.5, -9.0], [0.5, 0.0, 9.0])
                .turned(Vector::Z, degrees)
                .moved(foot);
            foot += Rotation::from_rotation_z(degrees.to_radians()) * v(0.5, 0.0, 0.0);
            block
        });
        let ticks = case.on_floor(facets, -1.0, 0.0).walk(toward(10.0) * 4.0, 2.4);
        assert_every(&ticks, "full speed up the facets", |tick| {
            tick.grounded && tick.progress() > 0.99
        });
        assert!(highest(&ticks) > 2.5);
    }
    for case in unbuilt_cases() {
        for floor in
            [voxel_columns(Vector::splat(0.25), 40, |_, _| 0), heightfield(20.0, 40, |_, _| 0.0)]
        {
            let mut run = case.within(Level::default().with(floor), v(-8.0, 0.01, -8.0));
            smooth(&run.walk(toward(31.0) * 4.0, 4.0), toward(31.0) * 4.0, case.spec.dt);
        }
    }
}

#[test]
fn planet() {
    for case in unbuilt_cases().map(|case| Case { yaw: 0.0, ..case }) {
        let belt = ColliderBuilder::cylinder(0.5, 20.25);
        let mut run = case.start(
            Level::default().with(ColliderBuilder::ball(20.0)).with(belt),
            v(0.0, 20.01, 0.0),
        );
        let (mut angle, mut ticks) = (0.0, Vec::new());
        while angle < 360.0 {
            let up = run.feet().normalize();
            run.walker.set_up(up);
            ticks.push(run.tick(Command::go(Vector::Z.cross(up) * 4.0)));
            angle += f64::from(degrees_between(up, run.feet()));
            assert!(ticks.len() < case.spec.ticks(40.0), "stuck at {}", run.feet());
        }
        assert_every(&ticks, "grounded", |tick| tick.grounded);
        assert_every(&ticks, "at the skin", |tick| {
            tick.to.y.abs() < 1.2 || (tick.to.length() - 20.01).abs() < 1e-3
        });
        assert!(ticks.iter().any(|tick| tick.to.length() > 20.25));
        assert_near(
            ticks.len() as Real * case.spec.dt / (std::f32::consts::TAU * 20.01 / 4.0),
            1.0,
            0.01,
        );
    }
}
