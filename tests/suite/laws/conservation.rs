//! With no friction and nothing asked, momentum is kept and energy does not grow, at any mass.

use super::scene::{between, direction, heading, magnitude};
use super::{seeds, seeds_and_moves};
use crate::harness::*;
use arena::shapes::{point, rotation};
use fastrand::Rng;
use surefoot::rapier3d::parry::shape::SupportMap;

const MASS: Real = 80.0;

fn slippery(collider: ColliderBuilder) -> ColliderBuilder {
    collider.friction(0.0).friction_combine_rule(CoefficientCombineRule::Min)
}

/// A character and one body in empty space.
fn afloat(hz: Real, body: RigidBodyBuilder, collider: ColliderBuilder, own: Vector) -> Game {
    afloat_as(MoverConfig::default(), hz, body, collider, own)
}

fn afloat_as(
    mover: MoverConfig,
    hz: Real,
    body: RigidBodyBuilder,
    collider: ColliderBuilder,
    own: Vector,
) -> Game {
    let level = Level::default().with_body(body.gravity_scale(0.0), slippery(collider));
    let config = CharacterConfig::default().with_gravity(0.0).with_skid_deceleration(0.0);
    let config = config.with_mover(mover);
    // The body's top is no floor, or the character's grip on it would be friction.
    let mut game = Game::at_rate(hz, &level, config, Vector::ZERO)
        .responding(0, Response::SOLID.with_walkable(false));
    game.hero.knock_back(own).unwrap();
    game
}

#[test]
fn in_a_collision_with_any_body() {
    let mut hits = 0;
    for (seed, moves) in seeds_and_moves(1000) {
        let random = &mut Rng::with_seed(seed);
        let hz = [30.0, 60.0, 144.0][random.usize(..3)];
        let (mass, size) = (magnitude(random, 0.01, 1e5), between(random, 0.1, 1.0));
        let own = if random.bool() { Vector::ZERO } else { direction(random) * 4.0 };
        let (way, speed) = (direction(random), magnitude(random, 0.5, 25.0));
        let start = Vector::Y * 0.9 + point(random, 0.3) - way * (1.5 + 2.0 * size + random.f32());
        let velocity = own + way * speed;
        let shape = match random.bool() {
            true => ColliderBuilder::ball(size),
            false => ColliderBuilder::cuboid(size, size, size),
        };
        let bounce = [0.0, 0.0, 0.5, 1.0][random.usize(..4)];
        let shape = shape.restitution(bounce).restitution_combine_rule(CoefficientCombineRule::Max);
        let body = RigidBodyBuilder::dynamic().pose(Pose::from_parts(start, rotation(random)));
        let mut game = afloat(hz, body.linvel(velocity), shape.mass(mass), own).with_moves(moves);

        // Seen from the centre of mass, where there is only the energy that a collision can change.
        let centre = (own * MASS + velocity * mass) / (MASS + mass);
        let reduced = MASS * mass / (MASS + mass);
        let energy = 0.5 * reduced * speed * speed;
        let note = format!("seed {seed}: {mass} kg at {speed} m/s and {hz} Hz, bounce {bounce}");
        for _ in 0..(hz * (0.3 + 4.0 / speed)) as usize {
            // Half of those with moves also read their velocity and give it back, as a game that owns it would.
            let is_driven = moves.dash.is_some() && seed % 2 == 0;
            let intent = if is_driven {
                Intent::driven(game.hero.relative_velocity())
            } else {
                Intent::idle()
            };
            let moved = game.tick(intent).movement.translation;
            // A corner that spins goes faster than its body.
            let most = own.length() + 1.5 * speed;
            assert!(moved.length() <= most / hz + 0.01, "{note}: moved {moved}");
        }
        let (body, now) = (game.stage.body(0), game.hero.velocity());
        let gained = (now - own) * MASS + (body.linvel() - velocity) * mass;
        // A velocity in `f32` has seven digits, and the heavier of the two multiplies its error.
        let rounding = 1e-5 * MASS.max(mass) * (own.length() + speed);
        // A touch that closes no faster than noise is left to the solver. That is worth 1 mm/s at most.
        let rounding = rounding + 1e-3 * MASS;
        assert!(gained.length() <= 0.02 * reduced * speed + rounding, "{note}: gained {gained}");
        let spin = body.kinetic_energy() - 0.5 * mass * body.linvel().length_squared();
        let spin = if mass > 1e3 { 0.0 } else { spin };
        let left = 0.5 * MASS * now.distance_squared(centre)
            + 0.5 * mass * body.linvel().distance_squared(centre);
        assert!(left + spin <= 1.02 * energy, "{note}: energy {left} and {spin}, from {energy}");
        hits += u64::from((body.linvel() - now).distance(way * speed) > 0.1 * speed);
    }
    assert!(hits > seeds(1600).end, "only {hits} met");
}

/// The share of a light body's momentum that has come from nowhere.
fn gained(game: &Game, before: Vector) -> Real {
    let body = game.stage.body(0);
    (game.hero.velocity() * (MASS / body.mass()) + body.linvel() - before).length()
        / before.length()
}

#[test]
fn a_ball_gets_no_spin_where_the_side_meets_a_cap() {
    let MoverConfig { height, radius, .. } = MoverConfig::default();
    for end in [radius, height - radius] {
        for off in -10..=10i8 {
            let start = v(-1.0, end + 0.002 * Real::from(off), 0.0);
            let body = RigidBodyBuilder::dynamic().translation(start).linvel(Vector::X * 8.0);
            let mut game = afloat(60.0, body, ColliderBuilder::ball(0.05).mass(5.0), Vector::ZERO);
            game.play(Intent::idle(), 20);
            assert!(game.hero.velocity().x > 0.4, "it missed, from {start}");
            let spin = game.stage.body(0).angvel().length();
            assert!(spin < 0.5, "{spin} rad/s, from {start}");
        }
    }
}

/// Under 2.6 radii high, its core is narrower than it is.
#[test]
fn with_a_ball_on_the_shoulder_of_a_squat_capsule() {
    let mover = MoverConfig::default().with_radius(0.25).with_height(0.632).with_skin(0.002);
    let way = v(-0.8, -0.6, 0.0);
    for phase in 0..100u8 {
        let start = Vector::Y * 0.382 - way * (0.6 + 0.0004 * Real::from(phase));
        let body = RigidBodyBuilder::dynamic().translation(start).linvel(way * 2.0);
        let ball = ColliderBuilder::ball(0.2).mass(0.2);
        let mut game = afloat_as(mover, 60.0, body, ball, Vector::ZERO);
        game.play(Intent::idle(), 15);
        assert!(game.stage.body(0).linvel().length() < 0.1, "it missed, from {start}");
        assert!(gained(&game, way * 2.0) < 0.02, "from {start}");
    }
}

#[test]
fn with_a_ball_on_the_side_of_a_squat_capsule() {
    let mover = MoverConfig::default().with_radius(0.477).with_height(1.217).with_skin(0.016);
    for phase in 0..100u8 {
        let start = v(-1.3 - 0.002 * Real::from(phase), 0.768, 0.0);
        let body = RigidBodyBuilder::dynamic().translation(start).linvel(Vector::X * 12.0);
        let mut game =
            afloat_as(mover, 60.0, body, ColliderBuilder::ball(0.34).mass(0.4), Vector::ZERO);
        game.play(Intent::idle(), 15);
        assert!(gained(&game, Vector::X * 12.0) < 0.02, "from {start}");
    }
}

/// The point that touches is at rest, and the rest of the rim comes round.
#[test]
fn with_a_drum_that_spins_about_the_point_that_it_touches() {
    let mut hits = 0;
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let (drum, turn) =
            (Cylinder::new(0.3, 0.3), Rotation::from_scaled_axis(point(random, 0.2)));
        let arm = turn * drum.local_support_point(turn.inverse() * Vector::X);
        let place = v(-MoverConfig::default().radius - 0.002, 0.9, 0.0) - arm;
        let body = RigidBodyBuilder::dynamic().pose(Pose::from_parts(place, turn));
        let drum = ColliderBuilder::new(SharedShape::new(drum)).mass(0.5);
        let mut game = afloat(60.0, body, drum, Vector::ZERO);
        game.stage.step();
        let drum = game.stage.body_handle(0);
        game.stage.world.bodies[drum].set_angvel(arm * 20.0, true);
        let slippery = surefoot::UpdateOptions::default().with_hooks(&*game.hooks);
        game.hero.update_with(&mut game.stage.world, Intent::idle(), slippery).unwrap();
        game.play(Intent::idle(), 20);
        let [ours, theirs] = [game.hero.velocity() * MASS, game.stage.body(0).linvel() * 0.5];
        assert!((ours + theirs).length() < 0.01 + 0.02 * theirs.length(), "seed {seed}: {theirs}");
        hits += u32::from(theirs.length() > 0.05);
    }
    assert!(hits > 100, "only {hits} met");
}

/// A step of a fifth in mass changes the share of the momentum by at most 0.046.
#[test]
fn with_no_cliff_between_masses() {
    for (bounce, hz) in [(0.0, 60.0), (1.0, 60.0), (0.5, 30.0), (0.0, 240.0)] {
        let outcome = |mass: Real| {
            let body = RigidBodyBuilder::dynamic().translation(v(-2.0, 0.9, 0.0));
            let ball = ColliderBuilder::ball(0.3).mass(mass).restitution(bounce);
            let mut game = afloat(hz, body.linvel(Vector::X * 10.0), ball, Vector::ZERO);
            game.play(Intent::idle(), hz as usize);
            [game.hero.velocity().x, game.stage.body(0).linvel().x].map(|speed| speed / 10.0)
        };
        let outcomes: Vec<_> = (0..90).map(|i| outcome(0.01 * Real::powi(1.2, i))).collect();
        assert!(outcomes[0][0] < 1e-3 && outcomes[89][1] > 0.998);
        for (i, pair) in outcomes.windows(2).enumerate() {
            let rises =
                |k: usize| (-1e-3..=0.046 * (1.0 + bounce)).contains(&(pair[1][k] - pair[0][k]));
            assert!(rises(0) && rises(1), "step {i}, bounce {bounce} at {hz} Hz: {pair:?}");
        }
    }
}

/// The character's grip is friction within the pair, which keeps their momentum.
#[test]
fn in_boarding_a_raft() {
    for (seed, moves) in seeds_and_moves(200) {
        let random = &mut Rng::with_seed(seed);
        let (mass, velocity) = (magnitude(random, 1.0, 1e5), heading(random) * 6.0 * random.f32());
        let raft = RigidBodyBuilder::dynamic()
            .locked_axes(LockedAxes::ROTATION_LOCKED | LockedAxes::TRANSLATION_LOCKED_Y);
        let deck = Block::new([0.0, -0.1, 0.0], [40.0, 0.2, 40.0]).cuboid().mass(mass);
        let level = Level::default().with_body(raft.linvel(velocity), deck);
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y).with_moves(moves);
        let own = heading(random) * 6.0 * random.f32();
        game.hero.knock_back(own).unwrap();
        game.play(Intent::idle(), 120);
        let shared = (own * MASS + velocity * mass) / (MASS + mass);
        assert!(game.hero.is_grounded(), "seed {seed}");
        // rapier puts a body this slow to sleep.
        let now = game.stage.body(0).linvel();
        assert!(
            now.distance(shared) < 0.01 || shared.length() < 0.1,
            "seed {seed}: {now}, {shared}"
        );
    }
}

/// What rolls or skids under a foot is pushed by the walk, and so gives no speed beyond it.
#[test]
fn over_debris_of_any_mass() {
    for (seed, moves) in seeds_and_moves(100) {
        let random = &mut Rng::with_seed(seed);
        let hz = [30.0, 60.0, 144.0][random.usize(..3)];
        let (size, speed) = (between(random, 0.03, 0.12), between(random, 1.0, 2.0));
        let shape = match random.bool() {
            true => ColliderBuilder::ball(size),
            false => ColliderBuilder::capsule_z(0.4, size),
        };
        let place = v(1.0, size, between(random, -0.05, 0.05));
        let body = RigidBodyBuilder::dynamic().translation(place);
        let level = Level::floor().with_body(body, shape.mass(magnitude(random, 0.01, 5.0)));
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01)
            .with_moves(moves);
        for pair in game.play(east(speed), 4 * hz as usize).windows(2) {
            // The round foot is turned aside by what it rolls over, which adds up to a fifth.
            let made = level_part(pair[1] - pair[0]).length() * hz;
            assert!(made <= 1.2 * speed, "seed {seed}: {made} m/s, from a walk of {speed}");
        }
    }
}

/// On the ground, legs do work. But the speed that a shove gives still follows the masses, with no
/// cliff, and never passes the shover's.
#[test]
fn in_a_shove_at_any_mass() {
    let outcome = |mass: Real| {
        let mut stage = Stage::ready(&Level::floor());
        let config = CharacterConfig::default().with_shoving(true);
        let mut pair = [(config, 0.0), (config.with_mass(mass), 0.8)].map(|(config, x)| {
            Character::spawn(&mut stage.world, config, v(x, 0.01, 0.0)).unwrap()
        });
        let mut speed = 0.0;
        for _ in 0..30 {
            stage.step();
            pair[0].update(&mut stage.world, Intent::velocity(Vector::X * 2.0)).unwrap();
            let report = pair[1].update(&mut stage.world, Intent::idle()).unwrap();
            speed = report.movement.translation.length() * 60.0;
            assert!(speed <= 2.01, "{mass} kg is shoved at {speed}");
        }
        speed / 2.0
    };
    let outcomes: Vec<Real> = (0..90).map(|i| outcome(0.01 * Real::powi(1.2, i))).collect();
    assert!(outcomes[0] > 0.99 && outcomes[89] == 0.0, "{outcomes:?}");
    assert!(outcomes.windows(2).all(|it| (-1e-3..0.06).contains(&(it[0] - it[1]))), "{outcomes:?}");
}
