//! Long walks on a server and on a client whose level was built in another order.

use super::*;
use arena::levels::{self, USUAL_SIZE};
use arena::wander::{Keeper, Wanderer};
use surefoot::MomentumConfig;
use surefoot::moves::{Move, Moves};

/// The size of each state that stands or walks, and of each that touches the ground in a mantle.
/// Every state is checked against the client's own.
fn sizes(level: &Level, config: CharacterConfig, moves: Moves, ticks: usize) -> [Vec<usize>; 2] {
    let (mut keeper, mut wanderer) = (Keeper::new(level), Wanderer::new(1, DT));
    let (turn, mut turned) =
        (Rotation::from_rotation_arc(Vector::Y, config.mover.up), level.clone());
    for piece in &mut turned.pieces {
        piece.collider.set_position(Pose::from_rotation(turn) * *piece.collider.position());
    }
    let mut sides = [0, 7].map(|seed| {
        let (stage, ids) = built(&turned, seed);
        (Game::on(stage, config, Vector::ZERO).with_moves(moves), ids)
    });
    let (lowest, mut sizes) = (level.bounds().mins.y - 1.0, [Vec::new(), Vec::new()]);
    for tick in 0..ticks {
        if tick % 3000 == 0 || sides[0].0.hero.feet().dot(config.mover.up) < lowest {
            let feet = turn * keeper.spawn(&Spec::default());
            sides
                .iter_mut()
                .for_each(|(it, _)| it.hero.teleport(&mut it.stage.world, feet).unwrap());
        }
        let Command { velocity, jump } = wanderer.command();
        let intent = Intent::velocity(turn * velocity).jump(jump);
        sides.iter_mut().for_each(|(it, _)| _ = it.tick(intent));
        let [(server, server_ids), (client, client_ids)] = &sides;
        let packet = encoded(server.hero.state(), server_ids);
        assert_eq!(&decoded(&packet, client_ids), client.hero.state(), "tick {tick}");
        let mantles = usize::from(server.hero.is_doing(Move::Mantle));
        sizes[mantles].extend(server.hero.is_grounded().then_some(packet.len()));
    }
    assert!(sizes[0].len() * 2 > ticks, "it mostly walked");
    sizes
}

fn assert_same_and_compact(name: &str, level: &Level, ticks: usize) {
    let plain = CharacterConfig::default();
    let full = plain.with_momentum(MomentumConfig::KEPT).with_shoving(true);
    let from_move = plain.with_velocity_mode(surefoot::VelocityMode::FromMove);
    let slim = plain.with_mover(plain.mover.with_radius(0.27).with_skin(0.02));
    let z_up = plain.with_mover(plain.mover.with_up(Vector::Z));
    for (kind, config, moves, most) in [
        ("plain", plain, Moves::default(), 64),
        ("every move", plain, Moves::all(), 64),
        ("velocity from the move", from_move, Moves::default(), 64),
        ("another capsule", slim, Moves::default(), 64),
        ("up along Z", z_up, Moves::default(), 64),
        ("every move, momentum and shoving", full, Moves::all(), 88),
    ] {
        let [sizes, mantles] = sizes(level, config, moves, ticks);
        let (mean, greatest) =
            (sizes.iter().sum::<usize>() / sizes.len(), sizes.iter().max().unwrap());
        println!("{name}, {kind}: {mean} bytes on average, and {greatest} at most");
        assert!(*greatest <= most, "{name}, {kind}: {greatest} bytes");
        if let Some(greatest) = mantles.into_iter().max() {
            println!("{name}, {kind}: {greatest} bytes at most in a mantle");
            assert!(greatest <= most.max(80), "{name}, {kind}: {greatest} bytes in a mantle");
        }
    }
}

#[test]
fn built_in_levels() {
    for (name, level) in &levels::all(USUAL_SIZE) {
        assert_same_and_compact(name, level, 15_000);
    }
}

#[test]
#[ignore = "needs a folder of level files in SUREFOOT_LEVELS"]
fn level_files() {
    let levels = arena::file::for_a_test();
    for (name, level) in &levels {
        assert_same_and_compact(name, level, 30_000);
    }
}
