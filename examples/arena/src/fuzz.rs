//! What must hold of the decoders for any bytes at all. The tests feed these seeded bytes, and libFuzzer its own.

use crate::{Block, Level, Stage};
use rapier3d::prelude::*;
use surefoot::moves::Moves;
use surefoot::net::{IdMap, IntentLimits, Predictor, Replica};
use surefoot::{Character, CharacterConfig, CharacterState, Intent, Response, UpdateOptions};

/// A small world with something of each kind for a state to name.
pub struct Target {
    stage: Stage,
    hero: Character,
    other: Replica,
    /// Every collider has one.
    pub ids: IdMap,
}

fn respond(_: ColliderHandle, collider: &Collider) -> Response {
    [Response::SOLID, Response::LADDER, Response::WATER][collider.user_data as usize]
}

fn options() -> UpdateOptions<'static> {
    UpdateOptions::default().with_hooks(&respond)
}

impl Default for Target {
    fn default() -> Self {
        let deck = ColliderBuilder::cuboid(1.0, 0.1, 1.0);
        let cube = ColliderBuilder::cuboid(0.4, 0.4, 0.4).mass(30.0);
        let level = Level::of(
            crate::Build::ALL[1],
            [Block::floor(), Block::wall(2.0).moved(Vector::X * 2.0)],
        )
        .with(Block::new([0.0, 1.5, 2.0], [2.0, 3.0, 0.1]).cuboid().user_data(1))
        .with(Block::new([-3.0, 1.0, 0.0], [2.0; 3]).cuboid().sensor(true).user_data(2))
        .with_machine(deck, |time| Pose::new(Vector::NEG_Z * 1.5, Vector::Y * time))
        .with_body(RigidBodyBuilder::dynamic().translation(Vector::new(1.0, 0.4, 1.0)), cube);
        let mut stage = Stage::ready(&level);
        let [mut hero, other] = [0.0, -1.0].map(|x| {
            let config = CharacterConfig::default().with_shoving(true);
            Character::spawn(&mut stage.world, config, [x, 0.01, 0.0]).expect("the config is sound")
        });
        hero.set_moves(Moves::all()).expect("the moves are sound");
        let mut ids = IdMap::new();
        for (id, (collider, _)) in (0..).zip(stage.world.colliders.iter()) {
            ids.insert(id, collider).expect("each is new");
        }
        Self { stage, hero, other: Replica::new(other), ids }
    }
}

impl Target {
    /// The character that plays.
    pub fn hero(&self) -> &Character {
        &self.hero
    }

    /// Plays with a config and moves that a decoder has let through.
    pub fn use_config(&mut self, config: CharacterConfig, moves: Moves) {
        self.hero.set_config(config).expect("it was checked when it was read");
        self.hero.set_moves(moves).expect("they were checked when they were read");
        let walk = Intent::camera_relative([1.0, 0.3], 0.0);
        (0..4).for_each(|tick| _ = self.play(walk.jump(tick == 1).dash(tick == 3)));
    }

    /// Plays a tick, and returns the state.
    pub fn play(&mut self, intent: Intent) -> &CharacterState {
        self.stage.step();
        let before = self.hero.state().clone();
        match self.hero.update_with(&mut self.stage.world, intent, options()) {
            Ok(report) => assert!(report.movement.translation.is_finite()),
            Err(_) => assert_eq!(self.hero.state(), &before),
        }
        assert!((self.hero.feet() + self.hero.velocity() + self.hero.yaw()).is_finite());
        self.hero.state()
    }

    /// Whether the bytes hold a state. One that they do survives again, and can be played from, shown and
    /// corrected to.
    pub fn try_state(&mut self, bytes: &[u8]) -> bool {
        let mut rest = bytes;
        let Ok(state) = CharacterState::decode(&self.ids, &mut rest) else {
            assert_eq!(rest, bytes);
            return false;
        };
        let mut again = Vec::new();
        state.encode(&self.ids, &mut again).expect("it names only what has an id");
        assert_eq!(CharacterState::decode(&self.ids, &mut again.as_slice()).as_ref(), Ok(&state));
        self.use_state(&state);
        true
    }

    /// Plays from a state, shows it and corrects to it. Each may be refused.
    pub fn use_state(&mut self, state: &CharacterState) {
        let (world, walk) = (&mut self.stage.world, Intent::velocity([3.0, 0.0, 1.0]));
        let mut predictor = Predictor::new(2).expect("that is in range");
        for tick in 0..2 {
            _ = predictor.update_with(tick, &mut self.hero, world, walk, options());
        }
        _ = predictor.correct_with(0, state, &mut self.hero, world, options());
        self.other.receive(0, self.hero.state());
        self.other.receive(2, state);
        (0..3).for_each(|tick| _ = self.other.update(world, tick));
        assert!(self.other.character().pose().translation.is_finite());
        if self.hero.restore(world, state).is_ok() {
            (0..3).for_each(|tick| _ = self.play(walk.jump(tick == 1)));
        }
    }

    /// Whether the bytes hold an intent. One that they do survives again, and can be played. Capped, it is never
    /// refused, and takes the character no further than a stick could.
    pub fn try_intent(&mut self, bytes: &[u8]) -> bool {
        let mut rest = bytes;
        let Ok(intent) = Intent::decode(&self.ids, &mut rest) else {
            assert_eq!(rest, bytes);
            return false;
        };
        let mut again = Vec::new();
        intent.encode(&self.ids, &mut again).expect("it is finite");
        assert_eq!(Intent::decode(&self.ids, &mut again.as_slice()), Ok(intent));
        self.use_intent(intent);
        true
    }

    /// Plays an intent that a decoder has let through, capped and not.
    pub fn use_intent(&mut self, intent: Intent) {
        let capped = intent.capped(&IntentLimits::default()).expect("it is finite");
        let mut plain = self.hero.clone();
        plain.set_moves(Moves::default()).expect("none is sound");
        for _ in 0..3 {
            let report = plain.predict(&self.stage.world, capped).expect("it is capped");
            let moved = report.movement.translation * 60.0;
            assert!(moved.with_y(0.0).length() < 5.01 && moved.y < 6.01, "{capped:?}: {moved}");
        }
        (0..2).for_each(|_| _ = self.play(intent));
    }
}
