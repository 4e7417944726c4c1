//! A headless game, and a record of what it sends and logs.

pub use bevy::prelude::*;
pub use bevy_rapier3d::prelude::*;
pub use bevy_surefoot::prelude::*;

use bevy::ecs::component::Mutable;
use bevy::ecs::system::RunSystemOnce;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use std::sync::Mutex;
use std::time::Duration;

pub const DT: f32 = 1.0 / 60.0;
/// The default config's.
pub const SKIN: f32 = 0.01;

/// How a game runs its physics.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub mode: TimestepMode,
    pub in_fixed_update: bool,
    pub frames_a_second: f64,
}

impl Pace {
    pub const PLAIN: Self = Self::of(TimestepMode::Fixed { dt: DT, substeps: 1 }, 60.0);

    pub const fn of(mode: TimestepMode, frames_a_second: f64) -> Self {
        Self { mode, in_fixed_update: false, frames_a_second }
    }

    pub const fn fixed_update(frames_a_second: f64) -> Self {
        Self { in_fixed_update: true, frames_a_second, ..Self::PLAIN }
    }

    pub const fn interpolated(frames_a_second: f64) -> Self {
        Self::of(
            TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 1 },
            frames_a_second,
        )
    }

    /// In each, the game's time goes as fast as the clock.
    pub fn all() -> [Self; 10] {
        [
            Self::PLAIN,
            Self::of(TimestepMode::Fixed { dt: DT, substeps: 3 }, 60.0),
            Self::of(TimestepMode::default(), 144.0),
            Self::of(TimestepMode::Variable { max_dt: 0.1, time_scale: 1.0, substeps: 2 }, 40.0),
            Self::interpolated(144.0),
            Self::interpolated(50.0),
            Self::interpolated(25.0),
            Self::of(TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 2 }, 75.0),
            Self::fixed_update(144.0),
            Self::fixed_update(25.0),
        ]
    }

    pub fn frame(&self) -> f32 {
        (1.0 / self.frames_a_second) as f32
    }
}

#[derive(Resource)]
struct Record<M: Message>(Vec<M>);

fn record<M: Message + Clone>(mut messages: MessageReader<M>, mut record: ResMut<Record<M>>) {
    record.0.extend(messages.read().cloned());
}

pub struct Game {
    pub app: App,
    pub pace: Pace,
}

impl Game {
    /// With no physics yet.
    pub fn bare(pace: Pace) -> Self {
        let _ = log::set_logger(&Errors).map(|()| log::set_max_level(log::LevelFilter::Error));
        let mut app = App::new();
        let frame = Duration::from_secs_f64(1.0 / pace.frames_a_second);
        app.add_plugins((TransformPlugin, TimePlugin))
            .insert_resource(pace.mode)
            .insert_resource(Time::<Fixed>::from_hz(60.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        Self { app, pace }
    }

    /// With rapier's own controller.
    pub fn without_plugin(pace: Pace) -> Self {
        let (mut game, physics) = (Self::bare(pace), RapierPhysicsPlugin::<NoUserData>::default());
        game.app.add_plugins(if pace.in_fixed_update {
            physics.in_fixed_schedule()
        } else {
            physics
        });
        game.record::<CollisionEvent>();
        game
    }

    pub fn empty(pace: Pace) -> Self {
        let mut game = Self::without_plugin(pace);
        game.app.add_plugins(SurefootPlugin);
        game.record::<CharacterEvent>();
        game
    }

    /// With a floor at 0, and a character on it at the origin that has settled.
    pub fn with_hero(pace: Pace) -> (Self, Entity) {
        let mut game = Self::empty(pace);
        game.spawn(floor());
        let hero = game.spawn(hero_at(Vec3::Y * SKIN));
        game.run(0.2);
        game.take::<CharacterEvent>();
        (game, hero)
    }

    pub fn record<M: Message + Clone>(&mut self) {
        self.app.insert_resource(Record::<M>(Vec::new())).add_systems(Last, record::<M>);
    }

    /// What was sent since the last call.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Record<M>>().0)
    }

    pub fn events_of(&mut self, character: Entity) -> Vec<CharacterEventKind> {
        let events = self.take::<CharacterEvent>().into_iter();
        events.filter(|event| event.character == character).map(|event| event.kind).collect()
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.world().entity_mut(entity).remove::<B>();
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.app.world().get::<C>(entity).is_some()
    }

    pub fn status(&self, character: Entity) -> &CharacterStatus {
        self.get(character)
    }

    pub fn feet(&self, character: Entity) -> Vec3 {
        self.status(character).feet
    }

    pub fn drawn(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn walk(&mut self, character: Entity, velocity: Vec3) {
        self.insert(character, CharacterIntent::velocity(velocity));
    }

    pub fn frame(&mut self) {
        self.app.update();
    }

    pub fn run(&mut self, seconds: f32) {
        self.sample(seconds, |_| {});
    }

    /// Looks after each frame.
    pub fn sample<T>(&mut self, seconds: f32, mut look: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let frames = (f64::from(seconds) * self.pace.frames_a_second).round() as usize;
        let frame = |_| {
            self.frame();
            look(self)
        };
        (0..frames).map(frame).collect()
    }

    pub fn system<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.world().run_system_once(system).unwrap()
    }

    pub fn context(&mut self) -> Entity {
        self.system(|context: Single<Entity, With<DefaultRapierContext>>| *context)
    }

    pub fn pause(&mut self, is_paused: bool) {
        let context = self.context();
        self.edit::<RapierConfiguration>(context).physics_pipeline_active = !is_paused;
    }

    /// Its bodies and its colliders.
    pub fn population(&self, context: Entity) -> [usize; 2] {
        let bodies = self.get::<RapierRigidBodySet>(context).bodies.len();
        [bodies, self.get::<RapierContextColliders>(context).colliders.len()]
    }
}

pub fn block(centre: [f32; 3], half: [f32; 3]) -> impl Bundle {
    (Transform::from_translation(centre.into()), Collider::cuboid(half[0], half[1], half[2]))
}

pub fn floor() -> impl Bundle {
    block([0.0, -1.0, 0.0], [100.0, 1.0, 100.0])
}

/// A sensor that sends rapier's own events for anything.
pub fn trigger(centre: [f32; 3], half: [f32; 3]) -> impl Bundle {
    let events = (ActiveEvents::COLLISION_EVENTS, ActiveCollisionTypes::all());
    (block(centre, half), Sensor, events, CollidingEntities::default())
}

pub fn hero_at(feet: Vec3) -> impl Bundle {
    (CharacterController::default(), Transform::from_translation(feet))
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>, tolerance: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

struct Errors;

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

impl log::Log for Errors {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        ERRORS.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The tests share one log, so each gives its entities names of its own.
pub fn errors_with(words: &str) -> Vec<String> {
    ERRORS.lock().unwrap().iter().filter(|error| error.contains(words)).cloned().collect()
}
