use crate::harness::*;

#[test]
fn wall_slide() {
    for case in cases() {
        for (skin, degrees) in [0.01, 0.2]
            .into_iter()
            .flat_map(|skin| [5.0, 30.0, 45.0, 60.0, 85.0].map(|degrees| (skin, degrees)))
        {
            let case = case.with(|mover| mover.with_skin(skin));
            let mut run =
                case.on_floor([Block::wall(4.0)], -case.reach() - 0.05, -10.0).noting(degrees);
            let ticks = run.walk(toward(90.0 - degrees) * 4.0, 5.0);
            assert_every(&ticks, "slides at the tangent's speed", |tick| {
                (tick.moved().z / tick.asked.z - 1.0).abs() < 0.01
            });
            assert!(run.least_gap(&ticks) >= 0.99 * skin && height_range(&ticks) < 1e-4);
            assert_near(run.feet().x, -case.reach(), 1e-4);
        }
    }
}

#[test]
fn fall_along_wall() {
    for case in cases() {
        for (height, jump) in [(5.0, false), (0.01, true)] {
            let [beside, free] = [0.0, 50.0].map(|away| {
                let mut run = case.among(
                    [Block::floor(), Block::wall(10.0).moved([away, 0.0, 0.0])],
                    v(-case.reach(), height, 0.0),
                );
                run.tick(Command::default());
                run.follow(1.5, |time| Command::go([4.0, 0.0, 0.0]).jumping(jump && time == 0.0))
            });
            assert!(height_range(&beside) > 1.0);
            beside.iter().zip(&free).for_each(|(a, b)| assert_near(a.to.y, b.to.y, 1e-3));
        }
    }
}

#[test]
fn cylinder_cap_wall() {
    for case in unbuilt_cases() {
        let drum = ColliderBuilder::cylinder(2.0, 2.8)
            .rotation(Vector::X * Real::to_radians(90.0))
            .translation(Vector::Y);
        let start = v(-2.0, 0.01, -2.0 - case.reach());
        let mut run = case.within(Level::floor().with(drum), start);
        let ticks = run.walk(toward(45.0) * 4.0, 3.0);
        assert_every(&ticks, "tangent speed on the flat", |tick| {
            tick.to.x > 2.5 || (tick.moved().x / tick.asked.x - 1.0).abs() < 0.01
        });
        assert!(run.feet().z > -1.0, "it got past the rim");
        for tick in ticks.iter().filter(|tick| tick.to.z < -2.0).step_by(3) {
            run.teleport(tick.to);
            assert!(run.tick(Command::go([0.0, 0.0, -4.0])).progress() > 0.99);
        }
    }
}

#[test]
fn round_box_edge() {
    for case in cases() {
        for degrees in [2.0, 5.0, 10.0] {
            let mut run = case
                .on_floor([Block::between([0.0, 0.0, -2.0], [2.0, 2.0, 0.0])], -case.reach(), -0.1)
                .noting(degrees);
            run.walk(toward(degrees) * 4.0, 3.0);
            assert!(run.feet().x > 2.0);
        }
        let wedge = Block::between([0.0, -3.0, -2.0], [4.0, 0.0, 0.0]).turned(Vector::Z, 30.0);
        for z in [-0.05, 0.0, 0.05] {
            let ticks = case.on_floor([wedge], -1.0, z).noting(z).walk(Vector::X * 4.0, 1.3);
            assert_every(&ticks, "moving", |tick| tick.progress() > 0.9);
            assert!(highest(&ticks) > 1.9);
        }
    }
}

/// Two walls that meet at the origin and open toward −X.
fn corner(degrees: Real, wall: Block) -> [Block; 2] {
    [1.0, -1.0].map(|side| wall.turned(Vector::Y, side * (90.0 - 0.5 * degrees)))
}

#[test]
fn acute_corner() {
    for case in cases() {
        for (degrees, off) in [20.0, 45.0, 90.0, 135.0]
            .into_iter()
            .flat_map(|degrees| [0.0, 10.0, -10.0].map(|off| (degrees, off)))
        {
            let mut run =
                case.on_floor(corner(degrees, Block::wall(3.0)), -3.0, 0.0).noting((degrees, off));
            let ticks = run.walk(toward(off) * 4.0, 5.0);
            assert_every(&ticks[ticks.len() / 2..], "at rest", |tick| tick.moved().length() < 1e-4);
            assert_near(run.feet().x, -case.reach() / Real::to_radians(0.5 * degrees).sin(), 1e-3);
            assert!(run.least_gap(&ticks) > 0.0099);
            assert!(run.tick(Command::go([-4.0, 0.0, 0.0])).progress() > 0.999);
        }
    }
}

#[test]
fn sloped_ceiling() {
    let degrees = -Real::atan(0.7 / 4.0).to_degrees();
    let ceiling = Block::between([0.0, 0.0, -9.0], [4.1, 0.5, 9.0])
        .turned(Vector::Z, degrees)
        .moved([0.0, 2.2, 0.0]);
    for case in cases() {
        for skin in [0.1, 0.01] {
            let mut run = case.with(|mover| mover.with_skin(skin)).on_floor([ceiling], -1.0, 0.0);
            let inward = run.walk(Vector::X * 4.0, 3.0);
            assert_every(&inward[inward.len() / 2..], "at rest", |tick| {
                tick.moved().length() < 1e-4
            });
            let outward = run.walk(Vector::X * -4.0, 1.0);
            assert_every(&outward, "free", |tick| tick.progress() > 0.999);
            let ticks = [inward, outward].concat();
            assert!(run.least_gap(&ticks) >= 0.99 * skin && height_range(&ticks) < 1e-4);
        }
    }
}

#[test]
fn wall_is_not_ground() {
    for case in cases() {
        let mut scenes = vec![
            (-1..4i8)
                .flat_map(|y| {
                    (-2..30i8).map(move |z| {
                        Block::new([0.25, 0.5 * Real::from(y), 0.5 * Real::from(z)], [0.5; 3])
                    })
                })
                .collect(),
        ];
        for degrees in [90.0, 89.0, 80.0, 60.0] {
            scenes.extend([
                vec![Block::slope(degrees, 20.0)],
                corner(90.0, Block::slope(degrees, 20.0)).to_vec(),
            ]);
        }
        for (number, blocks) in scenes.into_iter().enumerate() {
            let ticks =
                case.on_floor(blocks, -1.0, 0.0).noting(number).jump(toward(20.0) * 4.0, 2.0);
            assert!(ticks.iter().any(|tick| tick.hit_wall && tick.to.y > 0.5));
            assert_every(&ticks, "grounded only on the floor", |tick| {
                !tick.grounded || tick.to.y < 0.012
            });
            assert!(ticks.last().unwrap().grounded);
        }
    }
}

#[test]
fn floor_and_wall() {
    for case in cases() {
        for (degrees, speed) in [90.0, 70.0, 50.0]
            .into_iter()
            .flat_map(|degrees| [0.2, 4.0, 12.0].map(|speed| (degrees, speed)))
        {
            let mut run =
                case.on_floor([Block::slope(degrees, 20.0)], -0.5, 0.0).noting((degrees, speed));
            let ticks = run.walk(Vector::X * speed, 5.0);
            assert_every(&ticks[ticks.len() / 2..], "floor and wall", |tick| {
                tick.grounded && tick.hit_wall
            });
            assert!(highest(&ticks) < 0.011);
            let standing = run.probe(Vector::ZERO);
            assert!(standing.touched(TouchKind::Floor) && standing.touched(TouchKind::Wall));
        }
    }
}

#[test]
fn grazing_thin_wall() {
    let wall = Block::new([0.05, 2.5, 0.0], [0.1, 5.0, 10.0]);
    for case in cases() {
        for (degrees, speed) in [0.1, 1.0, 5.0]
            .into_iter()
            .flat_map(|degrees| [4.0, 50.0].map(|speed| (degrees, speed)))
        {
            let mut run =
                case.on_floor([wall], -case.reach() - 0.002, -4.5).noting((degrees, speed));
            let velocity = toward(90.0 - degrees) * speed;
            let ticks = run.walk(velocity, 7.0 / speed);
            assert!(run.least_gap(&ticks) > 0.0099 && run.feet().x < 0.0);
            let movement = run.probe(velocity * 0.01);
            let touch =
                movement.touches().iter().find(|touch| touch.kind == TouchKind::Wall).unwrap();
            assert!(
                degrees_between(
                    touch.normal,
                    Rotation::from_rotation_y(case.yaw.to_radians()) * Vector::NEG_X
                ) < 0.01
            );
        }

        let mut run =
            case.among([wall, Block::floor()], v(-case.spec.mover.radius + 0.001, 0.01, 0.0));
        let ticks = run.walk(toward(89.0) * 4.0, 1.0);
        assert!(run.least_gap(&ticks) > 0.0099 && run.feet().x < 0.0);

        // Only `control` can be asked for a fall of 60 m/s outright.
        for x in (0..20u8).filter(|_| case.driver == Driver::Control) {
            run.teleport(v(0.05 * Real::from(x) - 2.6, 7.0, 0.0));
            let ticks = run.request(v(42.4, -42.4, 0.0) * case.spec.dt, case.spec.ticks(0.3));
            assert!(run.least_gap(&ticks) > 0.0049);
            assert_every(&ticks, "crosses only over the top", |tick| {
                tick.from.x * tick.to.x > 0.0 || tick.from.y > 4.5
            });
        }
    }
}
