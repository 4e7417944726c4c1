//! Prediction, corrections, other players, and what crosses the wire.

mod compact;
#[cfg(feature = "serde-serialize")]
mod config_files;
mod corrections;
mod history;
mod levels;
mod look_alikes;
mod replicas;
mod scenes;
mod shards;
mod trust;

use crate::harness::*;
use surefoot::net::{Correction, IdMap, Predictor};
use surefoot::{CharacterState, Error};

/// The level, built in an order that `seed` picks. Each piece's id is its number in `level`.
fn built(level: &Level, seed: u64) -> (Stage, IdMap) {
    let mut order: Vec<usize> = (0..level.pieces.len()).collect();
    match seed {
        0 => {}
        1 => order.reverse(),
        _ => fastrand::Rng::with_seed(seed).shuffle(&mut order),
    }
    let pieces = order.iter().map(|number| level.pieces[*number].clone()).collect();
    let (stage, mut ids) = (Stage::new(&Level { pieces, spawns: Vec::new() }, DT), IdMap::new());
    for (number, collider) in order.into_iter().zip(&stage.colliders) {
        ids.insert(number as u64, *collider).unwrap();
    }
    (stage, ids)
}

fn encoded(state: &CharacterState, ids: &IdMap) -> Vec<u8> {
    let mut packet = Vec::new();
    state.encode(ids, &mut packet).unwrap();
    packet
}

fn decoded(mut packet: &[u8], ids: &IdMap) -> CharacterState {
    let state = CharacterState::decode(ids, &mut packet).unwrap();
    assert!(packet.is_empty(), "it reads all that was written");
    state
}

/// A deck whose top is at 0, on a path.
fn ship(path: impl Fn(Real) -> Pose + Send + Sync + 'static) -> Level {
    let deck = ColliderBuilder::cuboid(10.0, 0.5, 10.0).translation(Vector::Y * -0.5);
    Level::default().with_machine(deck, path)
}

/// Goes round, and jumps and crouches now and then.
fn restless(tick: u64) -> Intent {
    Intent::camera_relative([0.0, 0.7], 0.06 * tick as Real)
        .jump(tick % 70 > 55)
        .crouch(tick % 200 > 170)
}

/// A server and a client with the same level, built in opposite orders, and one character.
struct Link {
    server: Game,
    client: Game,
    /// The server's, and the client's.
    ids: [IdMap; 2],
    predictor: Predictor,
    /// The server's state after each tick, on the wire.
    sent: Vec<Vec<u8>>,
}

impl Link {
    fn new(level: &Level, feet: Vector) -> Self {
        let [(server, server_ids), (client, client_ids)] = [0, 1].map(|seed| {
            let (stage, ids) = built(level, seed);
            (Game::on(stage, CharacterConfig::default(), feet), ids)
        });
        let (ids, predictor) = ([server_ids, client_ids], Predictor::new(16).unwrap());
        Self { server, client, ids, predictor, sent: Vec::new() }
    }

    /// The number of the next tick.
    fn now(&self) -> u64 {
        self.sent.len() as u64
    }

    /// Plays a tick on both, and returns the client's report.
    fn tick(&mut self, intent: Intent) -> Report {
        self.tick_apart(intent, intent)
    }

    fn tick_apart(&mut self, on_server: Intent, on_client: Intent) -> Report {
        let tick = self.now();
        self.server.tick(on_server);
        self.sent.push(encoded(self.server.hero.state(), &self.ids[0]));
        let Game { stage, hero, hooks } = &mut self.client;
        stage.step();
        let options = surefoot::UpdateOptions::default().with_hooks(&**hooks);
        self.predictor.update_with(tick, hero, &mut stage.world, on_client, options).unwrap()
    }

    fn state_of(&self, tick: u64) -> CharacterState {
        decoded(&self.sent[tick as usize], &self.ids[1])
    }

    /// Gives the client the server's state for a tick.
    fn deliver(&mut self, tick: u64) -> Result<Option<Correction>, Error> {
        let state = self.state_of(tick);
        let Game { stage, hero, .. } = &mut self.client;
        self.predictor.correct(tick, &state, hero, &mut stage.world)
    }

    fn agree(&self) -> bool {
        self.state_of(self.now() - 1) == *self.client.hero.state()
    }
}

/// All of rapier's bodies and colliders, to the bit.
fn dump(world: &PhysicsWorld) -> String {
    format!("{:?} {:?}", world.bodies, world.colliders)
}
