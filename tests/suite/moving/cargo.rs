//! Bodies underfoot and at hand: flatbeds, crates at rest, luggage and soft blocks.

use crate::harness::*;

pub(super) const RATES: [Real; 3] = [30.0, 60.0, 144.0];

pub(super) fn loose(place: Vector) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(place)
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

/// The lid's slope wedges it against the block, with more force than it can pass on.
#[test]
fn a_rider_that_is_crushed_between_two_weights_does_not_fling_its_raft() {
    for drop in (0..25u8).map(|i| 2.6 + 0.01 * Real::from(i)) {
        let weight = |x, y| ColliderBuilder::cuboid(x, y, 1.0).mass(1e5);
        let raft = ColliderBuilder::cuboid(1.0, 0.1, 1.0).mass(2.0);
        let block = loose(v(-0.655, 1.0, 0.0)).gravity_scale(0.0);
        let level = Level::floor().with_body(loose(Vector::Y * 0.1), raft);
        let level = level.with_body(block, weight(0.3, 0.3));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.21);
        game.play(Intent::idle(), 10);
        let lid = loose(v(0.0, drop, 0.0)).rotation(Vector::NEG_Z * 0.3);
        game.stage.world.insert(lid.linvel(Vector::NEG_Y * 15.0), weight(0.5, 0.1));
        for _ in 0..4 {
            game.stage.world.step();
            let before = game.stage.body(1).linvel();
            game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
            let gain = game.stage.body(1).linvel().distance(before);
            assert!(gain < 40.0, "from {drop}: {gain} m/s");
        }
    }
}

/// A turn of the pole moves the capsule's sphere five times as far as the foothold.
#[test]
fn a_thin_heavy_pole_does_not_shake_its_rider() {
    let poles = [0.02, 0.05, 0.08, 0.15, 0.3].into_iter().flat_map(|radius| {
        let shapes =
            [ColliderBuilder::capsule_z(1.0, radius), ColliderBuilder::cuboid(radius, radius, 1.0)];
        shapes
            .into_iter()
            .flat_map(move |it| [80.0, 300.0].map(|mass| (radius, it.clone().mass(mass))))
    });
    for (hz, (radius, shape)) in poles.flat_map(|it| RATES.map(|hz| (hz, it.clone()))) {
        let pole = loose(Vector::Y * radius).linear_damping(3.0).angular_damping(3.0);
        let level = Level::floor().with_body(pole, shape.clone());
        let top = Vector::Y * (2.0 * radius + 0.01);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), top);
        game.play(Intent::idle(), 2);
        game.hero.knock_back(Vector::X * 0.5).unwrap();
        let path = game.play(Intent::idle(), 3 * hz as usize);
        let way: Real = path.windows(2).map(|it| it[0].distance(it[1])).sum();
        // That is room to roll off the thickest.
        assert!(
            way < 1.5,
            "{hz} Hz, {:?}, {:?}: it went {way} m",
            shape.shape,
            shape.mass_properties
        );
    }
}
