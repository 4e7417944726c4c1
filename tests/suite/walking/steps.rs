use crate::harness::*;

#[test]
fn stairs_basic() {
    let flights =
        [0.1, 0.18, 0.29].into_iter().flat_map(|rise| [0.25, 0.3].map(|tread| (rise, tread)));
    let walks = || {
        [0.5, 4.0, 10.0]
            .into_iter()
            .flat_map(|speed| [0.0, 45.0, 75.0].map(|degrees| (speed, degrees)))
    };
    for (rise, tread) in flights {
        for (case, radius) in cases().flat_map(|case| [0.2, 0.3, 0.5].map(|radius| (case, radius)))
        {
            let case = case.with(|mover| mover.with_radius(radius));
            let mut run = case.on_floor(Block::stairs(10, rise, tread, 60.0), -0.6, 0.0);
            // The slowest walk at the highest rate is left to one build, for time.
            for (speed, degrees) in walks().filter(|(speed, _)| {
                *speed > 1.0 || case.spec.dt >= DT || case.build == Build::Mesh
            }) {
                run = run.noting((rise, tread, speed, degrees));
                run.teleport(v(-0.6, 0.01, -5.0));
                let velocity = toward(degrees) * speed;
                let up = run.walk(velocity, 4.0 / velocity.x);
                assert_near(run.feet().y, 10.0 * rise + 0.01, 1e-4);
                assert!(highest(&up) < 10.0 * rise + 0.0101, "no hop at the top");
                let ticks = [up, run.walk(-velocity, 4.0 / velocity.x)].concat();
                assert_every(&ticks, "grounded at full speed", |tick| {
                    tick.grounded && (tick.progress() - 1.0).abs() < 0.01
                });
                assert_near(run.feet().y, 0.01, 1e-4);
            }
        }
    }
}

#[test]
fn step_slow_or_high_hz() {
    let flights = [0.02, 0.035, 0.05]
        .map(|tread| (Block::stairs(3, 0.1, tread, 9.0).collect::<Vec<_>>(), true));
    let others = [
        (Block::stairs(1, 0.25, 1.0, 9.0).collect(), true),
        (Block::stairs(10, 0.1, 0.03, 9.0).collect(), false),
    ];
    for (number, (blocks, climbs)) in flights.into_iter().chain(others).enumerate() {
        for mut case in cases().filter(|case| case.yaw == 17.0) {
            case = case.with(|mover| mover.with_radius(0.25).with_height(1.5));
            for (hz, speed) in
                [60.0, 200.0, 1000.0].into_iter().flat_map(|hz| [0.1, 4.0].map(|speed| (hz, speed)))
            {
                case.spec.dt = 1.0 / hz;
                let mut run = case.on_floor(blocks.clone(), -0.3, 0.0).noting((number, speed));
                run.walk(Vector::X * speed, 0.8 / speed);
                if climbs {
                    assert_near(run.feet().x, 0.5, 0.01);
                } else {
                    assert!(run.feet().y < 0.02, "a notched cliff is no stair");
                }
            }
        }
    }
}

#[test]
fn step_too_high() {
    for case in
        cases().map(|case| case.with(|mover| mover.with_radius(0.45).with_step_height(0.45)))
    {
        for centimetres in (40..=90u8).filter(|height| *height != 46) {
            let height = 0.01 * Real::from(centimetres);
            let far = |block: Block| block.moved([100.0, 0.0, 100.0]);
            let blocks =
                [Block::floor(), Block::between([0.0, 0.0, -9.0], [9.0, height, 9.0])].map(far);
            let mut run = case.among(blocks, v(99.0, 0.01, 100.0)).noting(height);
            let ticks = run.walk(toward(20.0) * 4.0, 1.0);
            assert_near(
                highest(&ticks),
                if centimetres <= 45 { height + 0.01 } else { 0.01 },
                1e-3,
            );
        }
        // In the air, only the round foot's own reach counts: it lands on an edge at a walkable angle.
        let reach = case.jump_height() + case.reach() * (1.0 - case.spec.mover.slope_limit.cos());
        for (height, reached) in
            [(case.jump_height() - 0.02, true), (reach + 0.02, false), (reach + 0.3, false)]
        {
            let mut run = case
                .on_floor([Block::between([0.0, 0.0, -9.0], [40.0, height, 9.0])], -1.0, 0.0)
                .noting(height);
            run.follow(4.0, |_| Command::go([4.0, 0.0, 0.0]).jumping(true));
            assert_eq!(run.feet().x > 0.0, reached);
        }
    }
}

#[test]
fn a_wide_foot_does_not_roll_over_a_lip_above_the_step_height() {
    for case in cases().map(|case| case.with(|mover| mover.with_radius(0.6).with_step_height(0.05)))
    {
        for (height, climbs) in [(0.05, true), (0.07, false), (0.15, false)] {
            let mut run =
                case.on_floor(Block::stairs(1, height, 1.0, 9.0), -1.0, 0.0).noting(height);
            run.walk(Vector::X * 2.0, 1.0);
            assert_eq!(run.feet().x > 0.0, climbs);
        }
    }
}

#[test]
fn step_low_ceiling() {
    for case in cases().map(|case| case.with(|mover| mover.with_step_height(0.5))) {
        for (ceiling, crosses) in [(2.0, true), (1.93, true), (1.85, false)] {
            let roof = Block::between([-9.0, ceiling, -9.0], [9.0, 3.0, 9.0]);
            let mut run = case
                .on_floor(Block::stairs(1, 0.1, 1.0, 9.0).chain([roof]), -1.0, 0.0)
                .noting(ceiling);
            let ticks = run.walk(Vector::X * 4.0, 2.0);
            assert_eq!(run.feet().x > 0.0, crosses);
            assert!(run.least_gap(&ticks) > 0.0049);
            assert_every(&ticks[ticks.len() / 2..], "steady", |tick| {
                tick.grounded && (crosses || tick.moved().length() < 1e-4)
            });
        }
    }
}

#[test]
fn false_step() {
    for case in cases() {
        let wall = Block::slope(70.0, 30.0).turned(Vector::Y, -90.0).moved([0.0, 0.0, 0.6]);
        for way in [1.0, -1.0] {
            let ticks = case
                .on_slope(15.0, [wall])
                .noting(way)
                .walk(toward(20.0) * v(4.0 * way, 0.0, 4.0), 3.0);
            assert!(ticks.iter().any(|tick| tick.hit_wall));
            assert_every(&ticks, "no faster than asked", |tick| {
                tick.grounded && level_part(tick.moved()).length() <= tick.asked.length() + 1e-5
            });
        }
        for degrees in [50.0, 55.0] {
            for speed in [0.5, 4.0, 10.0] {
                assert!(
                    highest(
                        &case
                            .on_floor([Block::slope(degrees, 40.0)], -0.5, -9.0)
                            .walk(toward(30.0) * speed, 3.0)
                    ) < 0.02
                );
            }
        }
    }
}

#[test]
fn steps_of_any_profile_are_climbed_at_any_speed() {
    let along_z = |collider: ColliderBuilder| collider.rotation(Vector::X * Real::to_radians(90.0));
    let bevel = [v(0.0, 0.0, 0.0), v(0.15, 0.28, 0.0), v(1.0, 0.28, 0.0), v(1.0, 0.0, 0.0)];
    let bevel: Vec<Vector> =
        bevel.iter().flat_map(|point| [point.with_z(-4.0), point.with_z(4.0)]).collect();
    let profiles = [
        ("bevel", ColliderBuilder::convex_hull(&bevel).unwrap()),
        (
            "rounded",
            ColliderBuilder::round_cuboid(0.4, 0.18, 4.0, 0.1).translation(v(0.5, 0.0, 0.0)),
        ),
        ("log", along_z(ColliderBuilder::cylinder(4.0, 0.14)).translation(v(0.2, 0.14, 0.0))),
        ("board", Block::between([0.0, 0.0, -4.0], [0.02, 0.28, 4.0]).cuboid()),
        ("floating tread", Block::between([0.0, 0.24, -4.0], [0.5, 0.28, 4.0]).cuboid()),
        ("wire", ColliderBuilder::segment(v(0.0, 0.28, -4.0), v(0.0, 0.28, 4.0))),
        (
            "voxels",
            arena::level::voxel_columns(Vector::splat(0.14), 20, |x, _| {
                if (0..5).contains(&x) { 2 } else { 0 }
            }),
        ),
    ];
    for case in unbuilt_cases() {
        for ((name, profile), speed) in
            profiles.iter().flat_map(|profile| [0.5, 4.0, 10.0].map(|speed| (profile, speed)))
        {
            let mut run = case
                .within(Level::floor().with(profile.clone()), v(-1.0, 0.01, 0.0))
                .noting((name, speed));
            let ticks = run.walk(toward(15.0) * speed, 3.0 / speed);
            assert_every(&ticks, "grounded at full speed", |tick| {
                tick.grounded && tick.progress() > 0.99
            });
            assert!(highest(&ticks) > 0.2);
        }
    }
}

#[test]
fn stairs_beside_a_wall_are_climbed_while_pressing_into_it() {
    let panels = (0..12u8).map(|i| Block::new([0.0, 0.35 * Real::from(i), 1.5], [30.0, 0.35, 1.0]));
    for case in cases() {
        for speed in [0.5, 4.0] {
            let mut run = case
                .on_floor(
                    Block::stairs(8, 0.25, 0.3, 2.0).chain(panels.clone()),
                    -1.0,
                    1.0 - case.reach(),
                )
                .noting(speed);
            let ticks = run.walk(v(speed, 0.0, speed), 4.0 / speed);
            assert_every(&ticks, "at the tangent's speed", |tick| {
                tick.grounded && tick.moved().x / tick.asked.x > 0.99
            });
        }
    }
}

#[test]
fn stairs_beside_a_wall_take_no_speed_from_a_character_that_accelerates() {
    let wall = Block::between([-9.0, 0.0, 0.36], [30.0, 20.0, 1.0]);
    let level =
        Level::floor().with_blocks(Build::Cuboids, Block::stairs(60, 0.18, 0.3, 4.0).chain([wall]));
    let config = CharacterConfig::default().with_ground_acceleration(Some(30.0));
    for (speed, degrees) in (1..=30u8).flat_map(|i| [3.0, 5.0, 9.0].map(|it| (it, 2 * i))) {
        let mut game = Game::new(&level, config, v(-1.0, 0.01, 0.0));
        for tick in 0..100 {
            let before = game.hero.velocity().x;
            game.tick(Intent::velocity(toward(degrees.into()) * speed));
            let after = game.hero.velocity().x;
            assert!(after >= 0.9 * before, "{speed} m/s at {degrees}°, tick {tick}: {after}");
        }
    }
}

#[test]
fn a_ball_climbs_a_step_whose_edge_is_above_its_centre() {
    for (build, height) in Build::ALL.into_iter().flat_map(|it| [(it, 0.7), (it, 0.8)]) {
        for (rise, degrees) in [(0.39, 0.0), (0.35, 10.0), (0.35, 20.0), (0.2, 30.0), (0.3, 30.0)] {
            let kerb = Block::between([0.0, -1.0, -9.0], [9.0, rise, 9.0]);
            let blocks = [Block::slope(degrees, 9.0), kerb.turned(Vector::Z, degrees)];
            let mover = MoverConfig::default().with_height(height);
            let config = CharacterConfig::default().with_mover(mover).with_crouch_height(0.7);
            for speed in [0.5, 5.0] {
                let mut game = Game::new(&Level::of(build, blocks), config, v(-1.0, 0.1, 0.0));
                let end = *game.play(east(speed), (180.0 / speed) as usize).last().unwrap();
                assert!(end.x > 1.5, "{build:?}, {height} tall, {rise} on {degrees}°: {end}");
            }
        }
    }
}

#[test]
fn a_slide_along_a_wall_goes_on_down_a_kerb_that_meets_it_at_any_angle() {
    let wall = Block::between([-30.0, 0.0, 0.36], [30.0, 3.0, 1.0]);
    for (hz, height) in [60.0, 144.0].into_iter().flat_map(|hz| [(hz, 0.15), (hz, 0.38)]) {
        for edge in (-5..=5i8).map(|i| 15.0 * Real::from(i)) {
            let kerb = Block::between([-20.0, -1.0, -20.0], [0.0, height, 20.0]);
            let blocks = [wall, kerb.turned(Vector::Y, edge)];
            let level = Level::floor().with_blocks(Build::Cuboids, blocks);
            for (speed, push) in [(1.4, 45.0), (5.0, 45.0), (1.4, 70.0), (5.0, 60.0), (5.0, 80.0)] {
                let start = v(-3.0, height + 0.01, 0.0);
                let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), start);
                let velocity = toward(push) * speed;
                game.play(Intent::velocity(velocity), (hz * 8.0 / velocity.x) as usize);
                let end = game.hero.feet();
                assert!(
                    end.x > 3.5,
                    "{hz} Hz, {height} high at {edge}°, pushing at {push}°: {end}"
                );
            }
        }
    }
}

#[test]
fn the_height_stepped_is_reported_and_a_slope_is_no_step() {
    let mover = Mover::new(MoverConfig::default()).unwrap();
    let stepped = |blocks: Vec<Block>, mut feet: Vector, way: Real| {
        let stage = Stage::ready(&Level::floor().with_blocks(Build::Mesh, blocks));
        (0..60).fold(0.0, |sum, _| {
            let movement = mover
                .move_by(&stage.world.query_pipeline(), feet, Vector::X * (0.05 * way))
                .unwrap();
            feet += movement.translation;
            sum + movement.stepped
        })
    };
    let stairs = || Block::stairs(2, 0.3, 0.4, 9.0).collect();
    assert_near(stepped(stairs(), v(-1.0, 0.01, 0.0), 1.0), 0.6, 1e-3);
    assert_near(stepped(stairs(), v(2.0, 0.61, 0.0), -1.0), -0.6, 1e-3);
    assert_eq!(stepped(vec![Block::slope(30.0, 9.0)], v(-1.0, 0.01, 0.0), 1.0), 0.0);
}
