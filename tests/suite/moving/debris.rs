//! Small bodies underfoot, which are stepped on or kicked, and not ridden.

use super::cargo::{RATES, loose};
use crate::harness::*;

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

/// It stands between a wall and a steep grating. The tile comes through that, and so becomes its ground.
#[test]
fn a_tile_that_strikes_it_from_below_is_stopped() {
    let (turn, through) = (Rotation::from_rotation_z(0.9), InteractionGroups::none());
    for (hz, speed) in [20.0, 60.0].into_iter().flat_map(|hz| [10.0, 25.0].map(|it| (hz, it))) {
        for ticks in [4.2, 4.5, 4.8] {
            let (normal, centre) = (turn * Vector::Y, Vector::Y * 0.35);
            let below = |depth: Real| Pose::from_parts(centre - normal * depth, turn);
            let grating = ColliderBuilder::cuboid(2.0, 0.02, 2.0).position(below(0.38));
            let wall = Block::between([-2.0, 0.0, -2.0], [-0.36, 3.0, 2.0]).cuboid();
            let tile = loose(Vector::ZERO).pose(below(0.36 + ticks * speed / hz));
            let level = Level::default().with(grating.solver_groups(through)).with(wall).with_body(
                tile.linvel(normal * speed).gravity_scale(0.0),
                ColliderBuilder::cuboid(0.2, 0.01, 0.2).mass(10.0),
            );
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::ZERO);
            for _ in 0..8 {
                game.play(Intent::idle(), 1);
                let mut bodies = game.stage.world.bodies.iter();
                let tile = bodies.find(|it| it.1.is_dynamic()).unwrap().1.translation();
                let apart = (game.hero.feet() + centre - tile).dot(normal);
                assert!(apart > 0.3, "{hz} Hz, {speed} m/s, {ticks}: {apart}");
            }
        }
    }
}
