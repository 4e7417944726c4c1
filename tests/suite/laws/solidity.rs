//! No surface crosses the capsule between two ticks, whichever of them moves. It overlaps something
//! only while it reports a crush.

use super::scene::{between, direction, heading, magnitude};
use super::{seeds, seeds_and_moves};
use crate::harness::*;
use fastrand::Rng;

/// The overlap that the oracle allows anywhere.
const OVERLAP: Real = arena::judge::ALLOWED_OVERLAP as Real;

/// How far the capsule is in front of the plane through `point`.
fn gap(hero: &Character, point: Vector, normal: Vector) -> Real {
    let ends = [0.35, hero.height() - 0.35].map(|height| hero.feet() + Vector::Y * height);
    ends.map(|end| normal.dot(end - point)).into_iter().fold(Real::MAX, Real::min) - 0.35
}

/// A wide slab whose front face is at its origin, and faces +Z.
fn slab(random: &mut Rng) -> ColliderBuilder {
    let depth = magnitude(random, 0.002, 8.0);
    let block = Block::new([0.0, 0.0, -0.5 * depth], [300.0, 300.0, depth]);
    match Build::ALL[random.usize(..4)] {
        // parry flattens a hull this thin.
        Build::Hulls => block.cuboid(),
        build => build.colliders(&[block]).remove(0),
    }
}

fn script(random: &mut Rng) -> impl Fn(usize) -> Intent + use<> {
    let (velocity, jumps) = (heading(random) * between(random, -4.0, 8.0).max(0.0), random.bool());
    move |tick| Intent::velocity(velocity).jump(jumps && tick % 20 > 3).dash(tick % 30 == 9)
}

/// Up to a height and a half in a tick: a body that goes two was teleported.
fn speed(random: &mut Rng, hz: Real) -> Real {
    magnitude(random, 0.02, 2.7) * hz
}

#[test]
fn against_a_slab_that_flies_at_it() {
    for (seed, moves) in seeds_and_moves(600) {
        let random = &mut Rng::with_seed(seed);
        let (hz, on_floor) = ([30.0, 60.0, 144.0][random.usize(..3)], random.bool());
        let normal = if on_floor { heading(random) } else { direction(random) };
        let (speed, intent) = (speed(random, hz), script(random));
        let dynamic = !on_floor && random.bool() && speed < 100.0;
        let kind =
            if dynamic { RigidBodyType::Dynamic } else { RigidBodyType::KinematicVelocityBased };
        let start = -normal * (2.0 + speed / hz * between(random, 2.0, 5.0));
        let pose = Pose::from_parts(start, Rotation::from_rotation_arc(Vector::Z, normal));
        let body = RigidBodyBuilder::new(kind).pose(pose).linvel(normal * speed).gravity_scale(0.0);
        let body = body.lock_rotations().additional_mass(magnitude(random, 0.01, 1e5));
        let mut level = Level::default().with_body(body, slab(random).density(0.0));
        if on_floor {
            level = level.with(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)));
        }
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01)
            .with_moves(moves);
        for tick in 0..40 {
            let crushed = game.tick(intent(tick)).movement.crushed;
            let gap = gap(&game.hero, game.stage.body(0).translation(), normal);
            assert!(gap > -OVERLAP && !crushed, "seed {seed}, tick {tick}: {gap}, {crushed}");
        }
    }
}

#[test]
fn against_a_wall_that_its_ride_carries_it_into() {
    for (seed, moves) in seeds_and_moves(200) {
        let random = &mut Rng::with_seed(seed);
        let (hz, normal) = ([30.0, 60.0, 144.0][random.usize(..3)], heading(random));
        let (speed, intent) = (speed(random, hz).min(1.7 * hz), script(random));
        let place = -normal * (1.0 + speed / hz * between(random, 3.0, 30.0));
        let wall = slab(random);
        let pose = Pose::from_parts(place, Rotation::from_rotation_arc(Vector::Z, normal));
        let deck = RigidBodyBuilder::kinematic_velocity_based().linvel(-normal * speed);
        let level = Level::default()
            .with_body(deck, Block::new([0.0, -0.5, 0.0], [400.0, 1.0, 400.0]).cuboid())
            .with(wall.clone().position(pose * wall.position));
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01)
            .with_moves(moves);
        for tick in 0..60 {
            let crushed = game.tick(intent(tick)).movement.crushed;
            let gap = gap(&game.hero, place, normal);
            assert!(gap > -OVERLAP && !crushed, "seed {seed}, tick {tick}: {gap}, {crushed}");
        }
    }
}

/// The press closes on a floor or a wall, perhaps all the way, and opens again.
#[test]
fn in_a_press_it_keeps_its_side_and_reports_a_crush() {
    for (seed, moves) in seeds_and_moves(400) {
        let random = &mut Rng::with_seed(seed);
        let hz = [30.0, 60.0, 144.0][random.usize(..3)];
        let normal = if random.bool() { heading(random) } else { Vector::NEG_Y };
        let (ticks, intent) = (random.usize(2..60), script(random));
        let (anvil, least) = (normal.with_y(0.0) * 0.5, between(random, -0.2, 0.65).max(0.0));
        let turn = Rotation::from_rotation_arc(Vector::Z, normal);
        let path = move |time: Real| {
            let open = ((time * hz / ticks as Real - 1.5).abs() - 0.5).clamp(0.0, 1.0);
            Pose::from_parts(anvil - normal * (least + 3.0 * open), turn)
        };
        let mut level =
            Level::default().with_machine(slab(random), path).with(Block::floor().cuboid());
        if normal.y == 0.0 {
            let wall = Block::new([0.0, 0.0, 0.05], [300.0, 300.0, 0.1]);
            level = level.with(wall.posed(Pose::from_parts(anvil, turn)).cuboid());
        }
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01)
            .with_moves(moves);
        let mut was_crushed = false;
        for tick in 0..3 * ticks + 5 {
            let crushed = game.tick(intent(tick)).movement.crushed;
            let press = gap(&game.hero, game.stage.body(0).translation(), normal);
            let fixed = gap(&game.hero, anvil, -normal).min(game.hero.feet().y);
            let note = format!("seed {seed}, tick {tick}: gaps {press} and {fixed}, {crushed}");
            assert!(fixed > -OVERLAP && (crushed || press > -OVERLAP), "{note}");
            assert!(!crushed || press < OVERLAP, "{note}");
            was_crushed |= crushed;
        }
        let gap = gap(&game.hero, game.stage.body(0).translation(), normal);
        assert!(
            was_crushed && gap > 0.0,
            "seed {seed}: {was_crushed}, {gap}, {}",
            game.hero.feet()
        );
    }
}

#[test]
fn against_a_blade_that_turns() {
    for seed in seeds(200) {
        let random = &mut Rng::with_seed(seed);
        let hz = [30.0, 60.0, 144.0][random.usize(..3)];
        let (reach, rate) = (between(random, 2.0, 10.0), between(random, 0.5, 4.0));
        let blade = Block::new([30.0, 0.0, -0.01], [60.0, 9.0, 0.02]);
        let blade = [Build::Cuboids, Build::Mesh][random.usize(..2)].colliders(&[blade]).remove(0);
        let lead = between(random, 0.3, 0.6);
        let level = Level::floor()
            .with_machine(blade, move |time| Pose::rotation(Vector::Y * (lead - rate * time)));
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), v(reach, 0.01, 0.0));
        for tick in 0..(hz * 1.5 / rate) as usize {
            game.tick(Intent::idle());
            let gap = gap(&game.hero, Vector::ZERO, *game.stage.body(1).rotation() * Vector::Z);
            assert!(gap > -OVERLAP, "seed {seed}, tick {tick}: {gap}");
        }
    }
}

#[test]
fn a_sensor_that_flies_past_is_entered_and_left() {
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let (hz, normal) = ([30.0, 60.0, 144.0][random.usize(..3)], direction(random));
        let speed = speed(random, hz).max(0.3 * hz);
        let start = -normal * (2.0 + speed / hz * between(random, 2.0, 5.0));
        let pose = Pose::from_parts(start, Rotation::from_rotation_arc(Vector::Z, normal));
        let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose).linvel(normal * speed);
        let sheet = ColliderBuilder::cuboid(3.0, 3.0, 0.001).sensor(true);
        let level = Level::floor().with_body(body, sheet);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
        game.tick(Intent::idle());
        let events = game.events(Intent::idle(), 40);
        assert!(
            matches!(
                events[..],
                [CharacterEvent::SensorEntered { .. }, CharacterEvent::SensorLeft { .. }]
            ),
            "seed {seed}: {events:?}"
        );
    }
}

/// The last of a line hears of the push a tick after the one before it, and is overlapped by that much.
#[test]
fn in_a_line_of_characters_that_a_wall_pushes() {
    for seed in seeds(60) {
        let random = &mut Rng::with_seed(seed);
        let (hz, speed) = ([30.0, 60.0, 144.0][random.usize(..3)], between(random, 0.5, 4.0));
        let wall = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::NEG_Z);
        let level = Level::floor().with_body(wall.linvel(Vector::Z * speed), slab(random));
        let mut stage = Stage::new(&level, 1.0 / hz);
        stage.step();
        let spawn = |i: u8| {
            let feet = v(0.0, 0.01, 0.8 * Real::from(i));
            Character::spawn(&mut stage.world, CharacterConfig::default(), feet).unwrap()
        };
        let mut line: Vec<Character> = (0..random.u8(2..6)).map(spawn).collect();
        random.shuffle(&mut line);
        for tick in 0..(5.0 * hz / speed) as usize {
            stage.step();
            let update = |it: &mut Character| it.update(&mut stage.world, Intent::idle()).unwrap();
            let reports: Vec<Report> = line.iter_mut().map(update).collect();
            for (i, one) in line.iter().enumerate() {
                let note = format!("seed {seed}, tick {tick}, character {i}");
                assert!(gap(one, stage.body(1).translation(), Vector::Z) > -OVERLAP, "{note}");
                assert!(!reports[i].movement.crushed, "{note}");
                for (other, report) in line.iter().zip(&reports).take(i) {
                    let is_reported = report.movement.stuck || reports[i].movement.stuck;
                    let allowed = if is_reported { speed / hz } else { 0.0 } + OVERLAP;
                    let gap = one.feet().distance(other.feet()) - 0.7;
                    assert!(gap > -allowed, "{note}: {gap}");
                }
            }
        }
    }
}
