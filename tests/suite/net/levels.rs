//! Long walks on a server and on a client whose level was built in another order.

use super::*;
use arena::levels::{self, USUAL_SIZE};
use arena::wander::{Keeper, Wanderer};
use surefoot::MomentumConfig;
use surefoot::moves::Moves;

/// The size of each state on the ground. Every state is checked against the client's own.
fn sizes(level: &Level, config: CharacterConfig, moves: Moves, ticks: usize) -> Vec<usize> {
    let (mut keeper, mut wanderer) = (Keeper::new(level), Wanderer::new(1, DT));
    let mut sides = [0, 7].map(|seed| {
        let (stage, ids) = built(level, seed);
        (Game::on(stage, config, Vector::ZERO).with_moves(moves), ids)
    });
    let (lowest, mut sizes) = (level.bounds().mins.y - 1.0, Vec::new());
    for tick in 0..ticks {
        if tick % 3000 == 0 || sides[0].0.hero.feet().y < lowest {
            let feet = keeper.spawn(&Spec::default());
            sides
                .iter_mut()
                .for_each(|(it, _)| it.hero.teleport(&mut it.stage.world, feet).unwrap());
        }
        let Command { velocity, jump } = wanderer.command();
        sides.iter_mut().for_each(|(it, _)| _ = it.tick(Intent::velocity(velocity).jump(jump)));
        let [(server, server_ids), (client, client_ids)] = &sides;
        let packet = encoded(server.hero.state(), server_ids);
        assert_eq!(&decoded(&packet, client_ids), client.hero.state(), "tick {tick}");
        sizes.extend(server.hero.is_grounded().then_some(packet.len()));
    }
    assert!(sizes.len() * 2 > ticks, "it mostly walked");
    sizes
}

fn assert_same_and_compact(name: &str, level: &Level, ticks: usize) {
    let plain = CharacterConfig::default();
    let full = plain.with_momentum(MomentumConfig::KEPT).with_shoving(true);
    let from_move = plain.with_velocity_mode(surefoot::VelocityMode::FromMove);
    for (kind, config, moves, most) in [
        ("plain", plain, Moves::default(), 64),
        ("every move", plain, Moves::all(), 80),
        ("velocity from the move", from_move, Moves::default(), 72),
        ("every move, momentum and shoving", full, Moves::all(), 96),
    ] {
        let sizes = sizes(level, config, moves, ticks);
        let (mean, greatest) =
            (sizes.iter().sum::<usize>() / sizes.len(), sizes.iter().max().unwrap());
        println!("{name}, {kind}: {mean} bytes on average, and {greatest} at most");
        assert!(*greatest <= most, "{name}: {greatest} bytes");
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
