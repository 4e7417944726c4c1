//! Random play in one world, hashed.

use crate::worlds::{self, HALF, Kind, between, point, respond};
use fastrand::Rng;
use fnv::FnvHasher;
use std::collections::HashSet;
use std::hash::Hasher;
use surefoot::moves::{LedgeGuard, Move, Moves};
use surefoot::net::{History, IdMap};
use surefoot::rapier3d::prelude::*;
use surefoot::{Batch, BatchOptions, Character, CharacterConfig, CharacterEvent, CharacterState};
use surefoot::{Intent, MomentumConfig, Report, UpdateOptions};

const TICKS: u64 = 900;
const DT: Real = 1.0 / 60.0;

/// What the plays met. Hashes of characters that only fell would agree for nothing.
#[derive(Debug, Default)]
pub struct Census {
    moves: HashSet<Move>,
    /// Updates.
    all: u32,
    grounded: u32,
    riding: u32,
    at_props: u32,
    in_crowd: u32,
}

impl Census {
    fn add(&mut self, world: &PhysicsWorld, character: &Character, report: &Report) {
        let touches = |kind: fn(&RigidBody) -> bool| {
            let bodies =
                report.movement.touches().iter().map(|it| world.colliders[it.collider].parent());
            u32::from(bodies.flatten().any(|body| kind(&world.bodies[body])))
        };
        self.all += 1;
        self.grounded += u32::from(character.is_grounded());
        self.riding += u32::from(character.ride_velocity() != Vector::ZERO);
        self.at_props += touches(RigidBody::is_dynamic);
        self.in_crowd += touches(|body| body.body_type() == RigidBodyType::KinematicVelocityBased);
        self.moves.extend(report.events().iter().filter_map(|event| match event {
            CharacterEvent::MoveBegan { kind, .. } => Some(*kind),
            _ => None,
        }));
    }

    pub fn assert_full(&self) {
        let is_varied = [self.riding, self.at_props, self.in_crowd].iter().all(|it| *it > 2000);
        assert!(self.moves.len() == 11 && 2 * self.grounded > self.all && is_varied, "{self:?}");
    }
}

fn spawn(world: &mut PhysicsWorld, kind: Kind, random: &mut Rng) -> Character {
    let momentum = if random.bool() { MomentumConfig::KEPT } else { MomentumConfig::default() };
    let config = CharacterConfig::default()
        .with_ground_acceleration(random.bool().then_some(40.0))
        .with_shoving(random.bool())
        .with_momentum(momentum);
    let feet =
        point(random, HALF - 1.0).with_y(if kind == Kind::Planet { HALF + 2.0 } else { 2.5 });
    let mut character = Character::spawn(world, config, feet).expect("the config is sound");
    if kind == Kind::Moves || random.u8(..4) == 0 {
        let guard = LedgeGuard::default().with_only_crouched(random.bool());
        character.set_moves(Moves::all().with_ledge_guard(guard)).expect("the moves are sound");
    }
    character
}

/// Mostly the last one again.
fn next_intent(last: Intent, is_hero: bool, random: &mut Rng) -> Intent {
    match random.u8(..90) {
        // Along an axis, zeros of either sign come up.
        0 => Intent::velocity(
            [Vector::X, Vector::NEG_X, Vector::Z, -Vector::Z][usize::from(random.u8(..4))] * 4.0,
        ),
        1 => Intent::camera_relative([between(random, -1.0, 1.0), 1.0], between(random, -4.0, 4.0)),
        2 if random.u8(..4) == 0 => Intent::idle(),
        3..=9 => last.jump(random.u8(..if is_hero { 2 } else { 12 }) == 0),
        10..=12 => last.crouch(random.u8(..6) == 0).dash(random.u8(..4) == 0),
        _ => last,
    }
}

/// Of every state as it crosses the wire, every move and event, every body's pose, and a prediction.
pub fn hash(kind: Kind, seed: u64, census: &mut Census) -> u64 {
    let random = &mut Rng::with_seed(seed);
    let (mut world, machines) = worlds::build(kind, random);
    let count = if kind == Kind::Crowd { 48 } else { 8 };
    let mut cast: Vec<Character> = (0..count).map(|_| spawn(&mut world, kind, random)).collect();
    let (mut intents, mut ids) = (vec![Intent::idle(); count], IdMap::new());
    for (id, (collider, _)) in (0..).zip(world.colliders.iter()) {
        ids.insert(id, collider).expect("each is new");
    }
    let (mut batch, mut history) = (Batch::new(), History::new(1).expect("that is in range"));
    let (mut hasher, mut bytes) = (FnvHasher::default(), Vec::new());
    let options = UpdateOptions::default().with_hooks(&respond);

    for tick in 0..TICKS {
        for machine in &machines {
            world.bodies[machine.body].set_next_kinematic_position(machine.pose(tick as Real * DT));
        }
        world.step();
        intents
            .iter_mut()
            .for_each(|intent| *intent = next_intent(*intent, kind == Kind::Moves, random));
        for character in cast.iter_mut().filter(|_| kind == Kind::Planet) {
            character.set_up(character.feet()).expect("it is not at the centre");
        }
        let mut ghost = cast[0].clone();
        history.record(tick, &ghost, &world).expect("it has its body");
        let reports: Vec<Report> = if kind == Kind::Crowd || seed.is_multiple_of(2) {
            let options = BatchOptions::default().with_hooks(&respond);
            let reports = batch.update_with(&mut world, &mut cast, &intents, options);
            reports.expect("one for each").map(|it| it.expect("it is sound").clone()).collect()
        } else {
            let update = |(it, intent): (&mut Character, &Intent)| {
                it.update_with(&mut world, *intent, options)
            };
            cast.iter_mut().zip(&intents).map(update).map(|it| it.expect("it is sound")).collect()
        };
        let then = history.at(tick, &world).expect("it was just recorded");
        ghost.predict_with(then, intents[1], options).expect("it is sound");

        for character in cast.iter().chain([&ghost]) {
            bytes.clear();
            character.state().encode(&ids, &mut bytes).expect("each collider has an id");
            assert_eq!(
                CharacterState::decode(&ids, &mut &bytes[..]).as_ref(),
                Ok(character.state())
            );
            hasher.write(&bytes);
        }
        let mut add =
            |numbers: &[Real]| numbers.iter().for_each(|it| hasher.write(&it.to_le_bytes()));
        for (character, report) in cast.iter().zip(&reports) {
            census.add(&world, character, report);
            add(&report.movement.translation.to_array());
            add(&[report.movement.stepped, report.platform_turn, report.events().len() as Real]);
        }
        for (_, body) in world.bodies.iter() {
            add(&body.translation().to_array());
            add(&body.rotation().to_array());
        }
    }
    hasher.finish()
}
