//! What a game's hero needs: its own velocity, probes, surfaces by part, and the built-in moves.

mod cameras;
mod courses;
mod edges;
mod jumps;
mod ladders;
mod ledges;
mod momentum;
mod overhangs;
mod probes;
mod seam;
mod surfaces;
mod swimming;
mod whole;

use crate::harness::*;
use surefoot::moves::{Move, Moves};

/// One way to build and tick a scene.
#[derive(Clone, Copy, Debug)]
struct Setting {
    hz: Real,
    build: Build,
    /// The scene is turned about up by this many degrees.
    yaw: Real,
}

/// Each build at each rate, at several headings.
fn settings() -> impl Iterator<Item = Setting> {
    let rates = [(30.0, 17.0), (60.0, 0.0), (144.0, 90.0), (240.0, 230.0)].into_iter();
    rates.flat_map(|(hz, yaw)| Build::ALL.map(|build| Setting { hz, build, yaw }))
}

impl Setting {
    fn turn(&self) -> Rotation {
        Rotation::from_rotation_y(self.yaw.to_radians())
    }

    /// The floor and `blocks`.
    fn level(&self, blocks: impl IntoIterator<Item = Block>) -> Level {
        let blocks = blocks.into_iter().chain([Block::floor()]);
        Level::of(self.build, blocks.map(|block| block.turned(Vector::Y, self.yaw)))
    }

    /// After one idle tick. A test that fails prints which setting it was in.
    fn game(&self, level: &Level, config: CharacterConfig, feet: Vector) -> Game {
        println!("{self:?}");
        let mut game = Game::at_rate(self.hz, level, config, self.turn() * feet);
        game.tick(Intent::idle());
        game
    }

    /// The default character, with `moves`.
    fn hero(&self, level: &Level, moves: Moves, feet: Vector) -> Game {
        self.game(level, CharacterConfig::default(), feet).with_moves(moves)
    }

    fn ticks(&self, seconds: Real) -> usize {
        (seconds * self.hz).round() as usize
    }

    /// A velocity along the scene's X.
    fn east(&self, speed: Real) -> Vector {
        self.turn() * Vector::X * speed
    }

    /// From the world to the scene.
    fn back(&self, vector: Vector) -> Vector {
        self.turn().inverse() * vector
    }
}

/// A block from x = 0 on, with its top at `height`.
fn plateau(height: Real) -> Block {
    Block::between([0.0, 0.0, -10.0], [10.0, height, 10.0])
}

/// Each move that began, with true, or ended, with false.
fn changes(events: &[CharacterEvent]) -> Vec<(Move, bool)> {
    let change = |event: &CharacterEvent| match *event {
        CharacterEvent::MoveBegan { kind, .. } => Some((kind, true)),
        CharacterEvent::MoveEnded { kind, .. } => Some((kind, false)),
        _ => None,
    };
    events.iter().filter_map(change).collect()
}

/// With hooks that take a `user_data` of 1 for a ladder, and of 2 for water.
fn with_tags(mut game: Game) -> Game {
    game.hooks = Box::new(|_, it: &Collider| {
        [Response::SOLID, Response::LADDER, Response::WATER][it.user_data as usize]
    });
    game
}
