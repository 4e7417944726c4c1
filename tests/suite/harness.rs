//! A scene, a walk and an expectation, swept over the ways that a game might differ.

pub use arena::{Block, Build, Command, Driver, Level, Spec, Stage, Tick, Walker};
pub use surefoot::rapier3d::prelude::*;
pub use surefoot::{
    Character, CharacterConfig, CharacterEvent, Intent, Movement, Mover, MoverConfig, Report,
    Response, Support, TouchKind,
};

pub const DRIVERS: [Driver; 2] = [Driver::Control, Driver::Character];
pub const DT: Real = 1.0 / 60.0;

pub fn v(x: Real, y: Real, z: Real) -> Vector {
    Vector::new(x, y, z)
}

/// A level direction, `degrees` from +X toward +Z.
pub fn toward(degrees: Real) -> Vector {
    let (sin, cos) = degrees.to_radians().sin_cos();
    v(cos, 0.0, sin)
}

pub fn level_part(vector: Vector) -> Vector {
    vector.with_y(0.0)
}

/// The angle between two directions, precise near zero.
pub fn degrees_between(a: Vector, b: Vector) -> Real {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[track_caller]
pub fn assert_near(actual: Real, expected: Real, tolerance: Real) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_at(actual: Vector, expected: Vector, tolerance: Real) {
    assert!(
        actual.distance(expected) <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_every(ticks: &[Tick], what: &str, holds: impl Fn(&Tick) -> bool) {
    assert!(!ticks.is_empty(), "no ticks to check for: {what}");
    if let Some((number, tick)) = ticks.iter().enumerate().find(|(_, tick)| !holds(tick)) {
        panic!("tick {number} of {} fails: {what}\n{tick:?}", ticks.len());
    }
}

pub fn highest(ticks: &[Tick]) -> Real {
    ticks.iter().map(|tick| tick.to.y).fold(Real::MIN, Real::max)
}

pub fn lowest(ticks: &[Tick]) -> Real {
    ticks.iter().map(|tick| tick.to.y).fold(Real::MAX, Real::min)
}

pub fn height_range(ticks: &[Tick]) -> Real {
    highest(ticks) - lowest(ticks)
}

/// What scenes assume unless they say otherwise.
pub fn scene_spec() -> Spec {
    let mover = MoverConfig::default()
        .with_radius(0.3)
        .with_slope_limit(Real::to_radians(45.0))
        .with_step_height(0.3)
        .with_snap_distance(0.3);
    Spec { mover, gravity: 9.81, jump_speed: 5.0, dt: DT }
}

/// One way to run a scene.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub build: Build,
    pub driver: Driver,
    pub spec: Spec,
    /// The whole scene is turned by this many degrees, and its results turned back.
    pub yaw: Real,
}

/// Both drivers on every build, at three rates and headings, and on the shipped defaults.
pub fn cases() -> impl Iterator<Item = Case> {
    let at = |hz: Real| Spec { dt: 1.0 / hz, ..scene_spec() };
    let settings = [(at(60.0), 0.0), (at(30.0), 17.0), (at(240.0), 230.0), (Spec::default(), 90.0)];
    settings.into_iter().flat_map(|(spec, yaw)| {
        Build::ALL
            .into_iter()
            .flat_map(move |build| DRIVERS.map(|driver| Case { build, driver, spec, yaw }))
    })
}

/// The cases for a scene that builds its own colliders.
pub fn unbuilt_cases() -> impl Iterator<Item = Case> {
    cases().filter(|case| case.build == Build::Cuboids)
}

impl Case {
    pub fn plain(driver: Driver, spec: Spec) -> Self {
        Self { build: Build::Cuboids, driver, spec, yaw: 0.0 }
    }

    pub fn with(mut self, change: impl FnOnce(MoverConfig) -> MoverConfig) -> Self {
        self.spec.mover = change(self.spec.mover);
        self
    }

    pub fn skin(&self) -> Real {
        self.spec.mover.skin
    }

    /// From the axis to a wall that the capsule rests against.
    pub fn reach(&self) -> Real {
        self.spec.mover.radius + self.skin()
    }

    /// The height of the feet at rest above a slope's point straight below them.
    pub fn rest_height(&self, degrees: Real) -> Real {
        self.reach() / degrees.to_radians().cos() - self.spec.mover.radius
    }

    pub fn jump_height(&self) -> Real {
        self.spec.jump_speed.powi(2) / (2.0 * self.spec.gravity)
    }

    pub fn mover(&self) -> Mover {
        Mover::new(self.spec.mover).unwrap()
    }

    /// Stands on the floor at `x`, `z` among `blocks`.
    pub fn on_floor(&self, blocks: impl IntoIterator<Item = Block>, x: Real, z: Real) -> Run {
        let mut run = self.among(blocks.into_iter().chain([Block::floor()]), v(x, self.skin(), z));
        run.tick(Command::default());
        run
    }

    /// Stands at the origin of a slope that rises toward +X.
    pub fn on_slope(&self, degrees: Real, others: impl IntoIterator<Item = Block>) -> Run {
        let mut run = self.among(
            others.into_iter().chain([Block::slope(degrees, 30.0)]),
            v(0.0, self.rest_height(degrees), 0.0),
        );
        run.tick(Command::default());
        run
    }

    pub fn among(&self, blocks: impl IntoIterator<Item = Block>, feet: Vector) -> Run {
        let turned = blocks.into_iter().map(|block| block.turned(Vector::Y, self.yaw));
        let mut run = self.start(Level::of(self.build, turned), feet);
        // rapier's solver has nothing to do among fixed blocks, and takes longer over that than a move does.
        run.stage.world.integration_parameters.num_solver_iterations = 1;
        run
    }

    /// For a level whose pieces are all fixed.
    pub fn within(&self, mut level: Level, feet: Vector) -> Run {
        for piece in &mut level.pieces {
            piece
                .collider
                .set_position(Pose::from_rotation(self.turn()) * *piece.collider.position());
        }
        self.start(level, feet)
    }

    fn turn(&self) -> Rotation {
        Rotation::from_rotation_y(self.yaw.to_radians())
    }

    /// For a level that is turned already.
    pub fn start(&self, level: Level, feet: Vector) -> Run {
        let mut stage = Stage::new(&level, self.spec.dt);
        let walker = Walker::spawn(&mut stage.world, self.driver, self.spec, self.turn() * feet);
        Run { case: *self, level, stage, walker, turn: self.turn(), note: String::new() }
    }
}

/// A case, running. If a test fails while it lives, it says which case it was.
pub struct Run {
    pub case: Case,
    pub level: Level,
    pub stage: Stage,
    pub walker: Walker,
    turn: Rotation,
    note: String,
}

impl Run {
    pub fn noting(mut self, values: impl std::fmt::Debug) -> Self {
        self.note = format!("{values:?}");
        self
    }

    pub fn feet(&self) -> Vector {
        self.turn.inverse() * self.walker.feet()
    }

    pub fn tick(&mut self, command: Command) -> Tick {
        self.stage.step();
        self.walker.tick(&mut self.stage.world, command.turned(self.turn)).turned_back(self.turn)
    }

    pub fn request(&mut self, request: Vector, ticks: usize) -> Vec<Tick> {
        let tick = |_| {
            self.stage.step();
            self.walker.request(&mut self.stage.world, self.turn * request).turned_back(self.turn)
        };
        (0..ticks).map(tick).collect()
    }

    /// `script` gives the command for a time in seconds.
    pub fn follow(&mut self, seconds: Real, script: impl Fn(Real) -> Command) -> Vec<Tick> {
        let dt = self.case.spec.dt;
        (0..self.case.spec.ticks(seconds))
            .map(|tick| self.tick(script(tick as Real * dt)))
            .collect()
    }

    pub fn walk(&mut self, velocity: Vector, seconds: Real) -> Vec<Tick> {
        self.follow(seconds, |_| Command::go(velocity))
    }

    pub fn wait(&mut self, seconds: Real) -> Vec<Tick> {
        self.walk(Vector::ZERO, seconds)
    }

    /// Jumps on the first tick.
    pub fn jump(&mut self, velocity: Vector, seconds: Real) -> Vec<Tick> {
        self.follow(seconds, |time| Command::go(velocity).jumping(time == 0.0))
    }

    pub fn teleport(&mut self, feet: Vector) {
        self.walker.teleport(&mut self.stage.world, self.turn * feet);
    }

    /// What the mover reports for a move from here, in the scene's own directions.
    pub fn probe(&self, translation: Vector) -> Movement {
        let queries = self
            .stage
            .world
            .query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(self.walker.body()));
        let mut movement = self
            .case
            .mover()
            .move_by(&queries, self.walker.feet(), self.turn * translation)
            .unwrap();
        if let Support::Ground(footing) | Support::Steep(footing) = &mut movement.support {
            footing.surface_normal = self.turn.inverse() * footing.surface_normal;
        }
        movement
    }

    /// The least gap to the fixed level over these ticks, by the oracle.
    pub fn least_gap(&self, ticks: &[Tick]) -> Real {
        let judge = arena::judge::Judge::new(&self.level, self.case.spec);
        ticks.iter().map(|tick| judge.gap(self.turn * tick.to) as Real).fold(Real::MAX, Real::min)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("while running {} in {:?}", self.note, self.case);
        }
    }
}

/// A [`Character`] in a level, for tests of its own API.
pub struct Game {
    pub stage: Stage,
    pub hero: Character,
    pub hooks: Box<dyn surefoot::Hooks>,
}

impl Game {
    pub fn new(level: &Level, config: CharacterConfig, feet: Vector) -> Self {
        Self::at_rate(60.0, level, config, feet)
    }

    pub fn at_rate(hz: Real, level: &Level, config: CharacterConfig, feet: Vector) -> Self {
        Self::on(Stage::new(level, 1.0 / hz), config, feet)
    }

    pub fn on(mut stage: Stage, config: CharacterConfig, feet: Vector) -> Self {
        let hero = Character::spawn(&mut stage.world, config, feet).unwrap();
        Self { stage, hero, hooks: Box::new(|_, _: &Collider| Response::SOLID) }
    }

    /// Standing at the origin of `level`, after one tick.
    pub fn standing(level: &Level, config: CharacterConfig) -> Self {
        let mut game = Self::new(level, config, Vector::ZERO);
        assert!(game.tick(Intent::idle()).movement.is_grounded());
        game
    }

    pub fn tick(&mut self, intent: Intent) -> Report {
        self.stage.step();
        let options = surefoot::UpdateOptions::default().with_hooks(&*self.hooks);
        self.hero.update_with(&mut self.stage.world, intent, options).unwrap()
    }

    pub fn with_moves(mut self, moves: surefoot::moves::Moves) -> Self {
        self.hero.set_moves(moves).unwrap();
        self
    }

    /// Gives the level's piece number `piece` this response.
    pub fn responding(mut self, piece: usize, response: Response) -> Self {
        let chosen = self.stage.colliders[piece];
        self.hooks = Box::new(
            move |handle, _: &Collider| if handle == chosen { response } else { Response::SOLID },
        );
        self
    }

    pub fn events(&mut self, intent: Intent, ticks: usize) -> Vec<CharacterEvent> {
        (0..ticks).flat_map(|_| self.tick(intent).events().to_vec()).collect()
    }

    /// The feet after each tick.
    pub fn play(&mut self, intent: Intent, ticks: usize) -> Vec<Vector> {
        let tick = |_| {
            self.tick(intent);
            self.hero.feet()
        };
        (0..ticks).map(tick).collect()
    }
}

pub fn top(path: &[Vector]) -> Real {
    path.iter().map(|feet| feet.y).fold(Real::MIN, Real::max)
}

pub fn east(speed: Real) -> Intent {
    Intent::velocity(Vector::X * speed)
}

/// Drives the hero at the velocity that it has.
pub fn fed_back(game: &Game) -> Intent {
    Intent::driven(game.hero.relative_velocity())
}
