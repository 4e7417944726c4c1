//! Bodies underfoot and at hand: debris, flatbeds, crates at rest, luggage and soft blocks.

use crate::harness::*;

const RATES: [Real; 3] = [30.0, 60.0, 144.0];

fn loose(place: Vector) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(place)
}

#[test]
fn football_underfoot() {
    let across = |shape: ColliderBuilder| shape.rotation(Vector::X * std::f32::consts::FRAC_PI_2);
    let debris = [
        ("football", 0.11, ColliderBuilder::ball(0.11).mass(0.43)),
        ("marble", 0.02, ColliderBuilder::ball(0.02).mass(0.02)),
        ("pipe", 0.05, across(ColliderBuilder::cylinder(0.5, 0.05)).mass(3.0)),
        ("rod", 0.05, ColliderBuilder::capsule_z(0.5, 0.05).mass(0.43)),
        ("brick", 0.04, ColliderBuilder::cuboid(0.1, 0.04, 0.05).mass(2.0)),
    ];
    for (hz, speed, aside) in
        RATES.into_iter().flat_map(|hz| [(hz, 1.5, 0.0), (hz, 1.5, 0.07), (hz, 5.0, 0.02)])
    {
        for (name, height, shape) in debris.clone() {
            let level = Level::floor().with_body(loose(v(1.0, height, aside)), shape);
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            let (path, note) = (game.play(east(speed), 10 * hz as usize), (name, hz, speed, aside));
            let strides = path.windows(2).map(|pair| level_part(pair[1] - pair[0]).length());
            let fastest = strides.fold(0.0, Real::max) * hz;
            assert!(fastest <= 1.2 * speed, "{note:?}: {fastest} m/s");
            assert!(game.hero.feet().x > 9.7 * speed, "{note:?}: {}", game.hero.feet());
        }
    }
}

/// A crate that it both mounted and kicked would keep running out from under its foot.
#[test]
fn a_small_crate_is_stepped_over_at_one_go() {
    let crates = [0.12, 0.15, 0.17, 0.185].map(|half| [1.0, 10.0, 40.0].map(|mass| (half, mass)));
    for (hz, speed) in RATES.into_iter().flat_map(|hz| [0.5, 1.0, 2.0, 5.0].map(|it| (hz, it))) {
        for (half, mass) in crates.concat() {
            let shape = ColliderBuilder::cuboid(half, half, half).mass(mass);
            let level = Level::floor().with_body(loose(v(1.0, half, 0.02)), shape);
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            let path = game.play(east(speed), (3.0 / speed * hz) as usize);
            let rises = path.windows(2).map(|pair| (pair[1].y - pair[0].y).max(0.0));
            let (climbed, note) = (rises.sum::<Real>(), (hz, speed, half, mass));
            assert!(climbed < 1.25 * 2.0 * half, "{note:?}: {climbed} m");
            assert!(game.hero.feet().x > 2.8, "{note:?}: {}", game.hero.feet());
        }
    }
}

/// To turn with it would swing the whole foot about, at many times the speed of its surface.
#[test]
fn a_heavy_marble_that_rolls_under_its_foot_does_not_fling_it() {
    for (hz, size) in RATES.into_iter().flat_map(|hz| [0.02, 0.04].map(|size| (hz, size))) {
        for speed in [0.3, 1.0] {
            let rolling = loose(v(-0.6, size, 0.0)).linvel(Vector::X * speed);
            let rolling = rolling.angvel(Vector::NEG_Z * (speed / size));
            let level = Level::floor().with_body(rolling, ColliderBuilder::ball(size).mass(200.0));
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            let path = game.play(Intent::idle(), 3 * hz as usize);
            let strides = path.windows(2).map(|pair| level_part(pair[1] - pair[0]).length());
            let fastest = strides.fold(0.0, Real::max) * hz;
            assert!(fastest <= 2.0 * speed, "{:?}: {fastest} m/s", (hz, size, speed));
        }
    }
}

#[test]
fn a_stroll_over_a_small_heavy_ball_keeps_its_pace() {
    let balls = [0.08, 0.12, 0.15, 0.2].map(|size| [(size, 81.0), (size, 120.0)]);
    for (hz, (size, mass)) in
        RATES.into_iter().flat_map(|hz| balls.concat().into_iter().map(move |it| (hz, it)))
    {
        // rapier gives any spin to a locked ball that touches the floor.
        let locked = loose(Vector::Y * (size + 0.05)).lock_translations();
        for (turns_only, ball) in [(false, loose(Vector::Y * size)), (true, locked)] {
            let level = Level::floor().with_body(ball, ColliderBuilder::ball(size).mass(mass));
            for aside in [0.005, 0.04, 0.1] {
                let start = v(-1.0, 0.01, aside);
                let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), start);
                let path = game.play(east(1.0), 3 * hz as usize);
                let strides = path.windows(2).map(|pair| level_part(pair[1] - pair[0]).length());
                let fastest = strides.fold(0.0, Real::max) * hz;
                assert!(fastest < 3.0, "{:?}: {fastest} m/s", (hz, size, mass, turns_only, aside));
            }
        }
    }
}

/// By its inertia, it is as small as its ballast.
#[test]
fn a_cart_with_all_its_mass_in_one_spot_is_ridden() {
    for mass in [40.0, 500.0] {
        let ballast = MassProperties::new(Vector::ZERO, mass, Vector::splat(0.002 * mass));
        let cart =
            loose(Vector::Y * 0.3).linvel(Vector::X * 3.0).additional_mass_properties(ballast);
        let cart = cart.lock_rotations().enabled_translations(true, false, true);
        let level =
            Level::floor().with_body(cart, ColliderBuilder::cuboid(2.0, 0.1, 1.0).density(0.0));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.41);
        game.play(Intent::idle(), 120);
        let place = game.stage.body(1).translation();
        assert!(place.x > 1.5, "{mass} kg: {place}");
        assert_at(game.hero.feet(), place + Vector::Y * 0.11, 0.3);
    }
}

/// Its side leans away, so a capsule that is let down to the floor meets that first.
#[test]
fn what_passes_beside_debris_is_not_ridden() {
    for (hz, lean) in RATES.into_iter().flat_map(|hz| [(hz, 0.1), (hz, 0.3)]) {
        let config = CharacterConfig::default();
        let (feet, turn) = (Vector::Y * 0.41, Rotation::from_rotation_x(lean));
        let beside = turn * Vector::Z * (config.mover.radius + 0.13);
        let place = Pose::from_parts(feet + Vector::Y * config.mover.radius + beside, turn);
        let train = RigidBodyBuilder::kinematic_velocity_based().pose(place).linvel(Vector::X);
        let level = Level::floor()
            .with_body(loose(Vector::Y * 0.2), ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(10.0))
            .with_body(train, ColliderBuilder::cuboid(5.0, 1.0, 0.1));
        let mut game = Game::at_rate(hz, &level, config, feet);
        game.play(Intent::idle(), hz as usize);
        assert_at(game.hero.feet(), feet, 0.01);
    }
}

#[test]
fn rider_in_truck() {
    let bed = [
        Block::new([0.0, -0.1, 0.0], [6.0, 0.2, 2.5]),
        Block::new([-3.1, 1.0, 0.0], [0.2, 2.0, 2.5]),
    ];
    for (hz, build) in
        RATES.into_iter().flat_map(|hz| [Build::Compound, Build::Mesh].map(|it| (hz, it)))
    {
        let board = |speed: Real, feet: Vector| {
            let locked = LockedAxes::ROTATION_LOCKED | LockedAxes::TRANSLATION_LOCKED_Y;
            let truck = loose(Vector::ZERO).locked_axes(locked).linvel(Vector::X * speed);
            let level =
                Level::default().with_body(truck, build.colliders(&bed).remove(0).mass(2000.0));
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), feet);
            game.hero.knock_back(Vector::X * speed).unwrap();
            game.play(Intent::idle(), 10);
            game
        };
        let aboard = |game: &Game| game.hero.feet() - game.stage.body(0).translation();

        let mut game = board(10.0, Vector::Y * 0.01);
        game.play(east(-3.0), 3 * hz as usize);
        game.play(Intent::idle(), hz as usize);
        assert_near(aboard(&game).x, -2.64, 0.01);
        // A walk has no momentum but against what it meets: at most 80 kg at 3 m/s.
        assert_near(game.stage.body(0).linvel().x, 10.0, 0.02);

        let mut game = board(0.0, v(-2.64, 0.01, 0.0));
        let truck = game.stage.body_handle(0);
        game.stage.world.bodies[truck].add_force(Vector::X * 8320.0, true);
        game.play(Intent::idle(), 3 * hz as usize);
        assert_near(game.stage.body(0).linvel().x, 8320.0 / 2080.0 * 3.0, 0.05);
        assert_near(aboard(&game).x, -2.64, 0.01);
    }
}

#[test]
fn props_sleep() {
    let crates = |count: u8| {
        let with_crate = |level: Level, i: u8| {
            let place = v(Real::from(i % 10), 0.5, Real::from(i / 10));
            level.with_body(loose(place), ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(20.0))
        };
        (0..count).fold(Level::floor(), with_crate)
    };
    let scenes =
        [(1, v(0.1, 1.01, 0.2), 0.0), (100, v(4.2, 1.3, 5.1), 0.0), (1, v(-1.5, 0.01, 0.1), 1.0)];
    for (hz, yaw) in RATES.into_iter().flat_map(|hz| [0.0, 0.8, -2.9].map(|yaw| (hz, yaw))) {
        for (count, feet, speed) in scenes {
            let mut game = Game::at_rate(hz, &crates(count), CharacterConfig::default(), feet);
            let awake = |game: &Game| {
                game.stage.world.bodies.iter().filter(|(_, body)| !body.is_sleeping()).count()
            };
            game.play(east(speed), hz as usize);
            game.play(Intent::idle().face(yaw), 5 * hz as usize);
            assert_eq!(awake(&game), 0, "{:?}", (hz, yaw, count, feet));
            game.play(east(1.0), (0.3 * hz) as usize);
            assert!(awake(&game) >= 2, "{:?}", (hz, yaw, count, feet));
        }
    }
}

#[test]
fn backpack() {
    for (hz, mass) in RATES.into_iter().flat_map(|hz| [0.2, 5.0, 200.0].map(|mass| (hz, mass))) {
        for (place, is_multibody) in
            [(v(0.0, 1.2, 0.3), false), (v(0.1, 0.2, 0.0), false), (v(0.0, 1.2, 0.3), true)]
        {
            let [mut laden, mut bare] = [(); 2].map(|()| {
                Game::at_rate(hz, &Level::floor(), CharacterConfig::default(), Vector::Y * 0.01)
            });
            let (world, hero) = (&mut laden.stage.world, laden.hero.body());
            let shape = ColliderBuilder::cuboid(0.2, 0.15, 0.15).mass(mass);
            let (pack, _) = world.insert(loose(laden.hero.feet() + place), shape);
            let joint = FixedJointBuilder::new().local_anchor1(place).contacts_enabled(false);
            match is_multibody {
                true => drop(world.insert_multibody_joint(hero, pack, joint)),
                false => drop(world.insert_impulse_joint(hero, pack, joint)),
            }
            for intent in [Intent::idle(), east(4.0), east(-2.0).jump(true), Intent::idle()] {
                let ticks = 2 * hz as usize;
                assert_eq!(
                    laden.play(intent, ticks),
                    bare.play(intent, ticks),
                    "{hz} Hz, {mass} kg"
                );
            }
            assert_at(
                laden.stage.world.bodies[pack].translation(),
                laden.hero.pose() * place,
                0.02,
            );
        }
    }
}

#[test]
fn soft_block() {
    for (hz, particles) in RATES.into_iter().flat_map(|hz| [3, 5].map(|count| (hz, count))) {
        let with_block = |feet: Vector| {
            let config = CharacterConfig::default().with_push_force(0.0);
            let mut stage = Stage::new(&Level::floor(), 1.0 / hz);
            let [x, y, z] = [particles; 3];
            let block = SoftBodyBuilder::cuboid(v(3.0, 1.1, 0.0), Vector::ONE, x, y, z);
            let block = stage.world.insert_soft_body(block.mass(5000.0).particle_radius(0.1));
            (0..2 * hz as usize).for_each(|_| stage.step());
            (Game::on(stage, config, feet), block)
        };
        let bounds = |game: &Game, block| {
            Aabb::from_points(
                game.stage.world.soft_bodies[block].particles().iter().map(|it| it.position()),
            )
        };

        let (mut game, block) = with_block(Vector::Y * 0.01);
        let before = bounds(&game, block);
        game.play(east(4.0), 4 * hz as usize);
        assert_at(bounds(&game, block).center(), before.center(), 0.02);
        assert!(game.hero.feet().x < before.mins.x, "{hz} Hz, {particles}: {}", game.hero.feet());

        let (mut game, _) = with_block(v(3.1, 2.5, 0.2));
        game.play(Intent::idle(), 4 * hz as usize);
        assert!(game.hero.is_grounded());
        assert_near(game.hero.feet().y, before.maxs.y + 0.1, 0.1);
    }
}

#[test]
fn a_blow_that_its_lock_bears_does_not_move_its_raft() {
    let raft = ColliderBuilder::cuboid(2.0, 0.1, 2.0).mass(50.0).friction(0.0);
    let raft = raft.friction_combine_rule(CoefficientCombineRule::Min);
    let thrown = loose(v(0.0, 1.2, -3.0)).linvel(Vector::Z * 5.0).gravity_scale(0.0);
    let level = Level::floor().with_body(loose(Vector::Y * 0.1), raft);
    let level = level.with_body(thrown, ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(20.0));
    let mover = MoverConfig::default().with_plane_lock(Vector::Z);
    let mut game =
        Game::new(&level, CharacterConfig::default().with_mover(mover), Vector::Y * 0.21);
    game.play(Intent::idle(), 60);
    assert!(game.stage.body(2).linvel().z < 1.0, "it has been stopped");
    assert_near(game.stage.body(1).linvel().z, 0.0, 0.01);
}

/// rapier lets a body creep under an impulse in each tick, which must not pass for giving way.
#[test]
fn a_light_box_on_a_gentle_ramp_comes_to_rest_under_its_rider() {
    for (hz, degrees) in RATES.into_iter().flat_map(|hz| [(hz, 10.0), (hz, 15.0)]) {
        for (half, mass) in [(0.35, 2.0), (0.5, 4.0), (0.35, 25.0)] {
            let tilt = Rotation::from_rotation_z(Real::to_radians(degrees));
            let body =
                RigidBodyBuilder::dynamic().pose(Pose::from_parts(tilt * v(0.0, half, 0.0), tilt));
            let level = Level::of(Build::Cuboids, [Block::slope(degrees, 30.0)]);
            let level = level.with_body(body, ColliderBuilder::cuboid(half, half, half).mass(mass));
            let top = tilt * v(0.0, 2.0 * half, 0.0) + Vector::Y * 0.05;
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), top);
            game.play(Intent::idle(), 10 * hz as usize);
            let (slid, note) = (level_part(game.hero.feet() - top).length(), (hz, degrees, mass));
            assert!(slid < 0.25 && game.stage.body(1).is_sleeping(), "{note:?}: {slid} m");
        }
    }
}

/// As it tumbles, one face after another turns into a low tread and sinks away again.
#[test]
fn a_crate_that_is_pushed_over_and_over_is_no_step() {
    for (hz, speed) in RATES.into_iter().flat_map(|hz| [(hz, 1.0), (hz, 1.5)]) {
        for (half, friction) in [(0.225, 0.8), (0.225, 1.0), (0.25, 0.8), (0.25, 1.0)] {
            let shape = ColliderBuilder::cuboid(half, half, half).mass(10.0).friction(friction);
            let level = Level::default().with(Block::floor().cuboid().friction(friction));
            let level = level.with_body(loose(v(1.0, half, 0.0)), shape);
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            let events = game.events(east(speed), 8 * hz as usize);
            let hops = events.iter().filter(|it| **it == CharacterEvent::LeftGround).count();
            let (way, note) = (game.hero.feet().x / (8.0 * speed), (hz, speed, half, friction));
            assert!(hops == 0 && way > 0.6, "{note:?}: {hops} hops, {way} of the way");
        }
    }
}
