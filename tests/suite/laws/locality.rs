//! Remove a body that never touched the character, and the paths of both are the same.

use super::scene::{between, heading, magnitude};
use super::seeds;
use crate::harness::*;
use arena::shapes::{point, rotation};
use arena::wander::Wanderer;
use fastrand::Rng;
use surefoot::moves::Moves;
use surefoot::rapier3d::parry::query;

const TICKS: usize = 90;

/// Within a tick, the world moves first and then the character. rapier itself acts on what is within
/// 2 cm of a collider and its contact skin.
const CLEAR: Real = 0.03;

/// A body that flies past the origin, or at the far side of a wall there.
fn passer(random: &mut Rng) -> (RigidBody, Collider) {
    let (way, speed) = (heading(random), magnitude(random, 1.0, 40.0));
    let size = between(random, 0.1, 1.0);
    let aside = way.cross(Vector::Y) * (size + between(random, 0.3, 1.2));
    let start = aside + Vector::Y * (1.8 * size + 0.1) - way * speed * between(random, 0.2, 1.0);
    let kind =
        [RigidBodyType::Dynamic, RigidBodyType::KinematicVelocityBased][random.usize(..4) / 3];
    let body = RigidBodyBuilder::new(kind).gravity_scale(0.0).linvel(way * speed);
    let body = body.pose(Pose::from_parts(start, rotation(random)));
    let shape = match random.bool() {
        true => ColliderBuilder::ball(size),
        false => ColliderBuilder::cuboid(size, 0.5 * size, 0.7 * size),
    };
    let body = body.angvel(point(random, 2.0)).ccd_enabled(random.bool());
    (body.build(), shape.mass(magnitude(random, 0.01, 1e5)).build())
}

#[test]
fn for_a_body_that_passes() {
    assert_holds(Moves::default(), CLEAR);
}

/// A move takes hold of what is within its reach, of 0.2 beside the capsule or over its head.
#[test]
fn with_every_move_on() {
    assert_holds(Moves::all(), CLEAR + 0.42);
}

fn assert_holds(moves: Moves, clear: Real) {
    let (mut near, mut far) = (0, 0);
    for seed in seeds(1500) {
        let random = &mut Rng::with_seed(seed);
        let hz = [30.0, 60.0, 144.0][random.usize(..3)];
        let (body, collider) = passer(random);
        let wall = Block::new([0.46, 2.0, 0.0], [0.2, 4.0, 9.0]).cuboid();
        let level = if random.u8(..3) == 0 { Level::floor().with(wall) } else { Level::floor() };
        let with_body = level.clone().with_body(body, collider.clone());
        let (piece, pace) = (level.pieces.len(), [0.0, 0.1, 0.4][random.usize(..3)]);
        let play = |level: &Level| {
            let mut game = Game::at_rate(hz, level, CharacterConfig::default(), Vector::Y * 0.01)
                .with_moves(moves);
            let mut wanderer = Wanderer::new(seed, 1.0 / hz);
            let tick = |tick| {
                let intent = Intent::velocity(wanderer.command().velocity * pace);
                let report = game.tick(intent.jump(moves.air_jump.is_some() && tick % 20 > 9));
                let body =
                    game.stage.colliders.get(piece).map(|_| *game.stage.body(piece).position());
                (game.hero.feet(), report.events().len(), body)
            };
            (0..TICKS).map(tick).collect::<Vec<_>>()
        };
        let alone = play(&level);
        let mut stage = Stage::new(&with_body, 1.0 / hz);
        let mut poses = vec![*stage.body(piece).position()];
        poses.extend((0..TICKS).map(|_| {
            stage.step();
            *stage.body(piece).position()
        }));

        let capsule = Capsule::new(Vector::Y * 0.35, Vector::Y * 1.45, 0.35);
        let gap = |feet: Vector, pose: &Pose| {
            let own = Pose::from_translation(feet);
            query::distance(&own, &capsule, pose, collider.shape()).unwrap().distance
        };
        let mut least = Real::MAX;
        for tick in 0..TICKS {
            if least < clear {
                break;
            }
            let from = alone[tick.saturating_sub(1)].0;
            for share in (0..=40u8).map(|i| Real::from(i) / 40.0) {
                let pose = poses[tick].lerp(&poses[tick + 1], share);
                least = least.min(gap(from, &pose));
                least = least.min(gap(from.lerp(alone[tick].0, share), &poses[tick + 1]));
            }
        }
        if least < clear {
            continue;
        }
        *(if least < clear + 0.27 { &mut near } else { &mut far }) += 1;
        for (tick, (both, alone)) in play(&with_body).into_iter().zip(alone).enumerate() {
            let note = format!("seed {seed}, tick {tick}, {least} clear");
            // A gather of another size may round a contact otherwise.
            assert!(both.0.distance(alone.0) < 1e-5 && both.1 == alone.1, "{note}: the character");
            let strayed = both.2.unwrap().translation.distance(poses[tick + 1].translation);
            assert!(strayed < 1e-4, "{note}: the body, by {strayed}");
        }
    }
    assert!(near > seeds(200).end, "{near} near misses, and {far} wide ones");
}
