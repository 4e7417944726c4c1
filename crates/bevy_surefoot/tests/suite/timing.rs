//! Each `TimestepMode`, `FixedUpdate`, pauses, and the picture between ticks.

use crate::harness::*;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;

/// Moves a body by its `Transform`.
pub fn drive(game: &mut Game, body: Entity, velocity: Vec3) {
    let start = game.get::<Transform>(body).translation;
    let system = move |mut transforms: Query<&mut Transform>, time: Res<Time>| {
        transforms.get_mut(body).unwrap().translation = start + velocity * time.elapsed_secs();
    };
    match game.pace.in_fixed_update {
        true => game.app.add_systems(FixedPreUpdate, system),
        false => game.app.add_systems(Update, system),
    };
}

#[test]
fn it_runs_as_fast_and_jumps_as_high_at_any_pace() {
    for pace in Pace::all() {
        let (mut game, hero) = Game::with_hero(pace);
        game.insert(
            hero,
            CharacterIntent { jump: true, ..CharacterIntent::camera_relative(Vec2::X, 0.0) },
        );
        let top = game.sample(2.0, |game| game.feet(hero).y).into_iter().fold(0.0, f32::max);
        assert!((top - 1.21).abs() < 0.01, "{top}: {pace:?}");
        assert!(
            (game.feet(hero).x - 10.0).abs() < 5.0 * DT + 1e-3,
            "{}: {pace:?}",
            game.feet(hero)
        );
    }
}

#[test]
fn slow_motion_slows_it() {
    for mode in [
        TimestepMode::Variable { max_dt: DT, time_scale: 0.25, substeps: 1 },
        TimestepMode::Interpolated { dt: DT, time_scale: 0.25, substeps: 2 },
    ] {
        let (mut game, hero) = Game::with_hero(Pace::of(mode, 100.0));
        game.walk(hero, Vec3::X * 4.0);
        game.run(2.0);
        assert_near(game.feet(hero), [2.0, SKIN, 0.0], 0.02);
    }
}

#[test]
fn it_rides_a_lift_and_pushes_a_crate_at_any_pace() {
    for (pace, is_posed) in Pace::all().into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut game, pusher) = Game::with_hero(pace);
        let prop = (RigidBody::Dynamic, ColliderMassProperties::Mass(20.0));
        let prop = game.spawn((block([1.0, 0.4, 0.0], [0.4, 0.4, 1.0]), prop));
        game.walk(pusher, Vec3::X * 1.5);

        let (lift, velocity) =
            (game.spawn(block([0.0, 9.0, 9.0], [1.0, 0.1, 1.0])), Vec3::new(1.0, -2.0, 0.0));
        if is_posed {
            game.insert(lift, RigidBody::KinematicPositionBased);
            drive(&mut game, lift, velocity);
        } else {
            game.insert(lift, (RigidBody::KinematicVelocityBased, Velocity::linear(velocity)));
        }
        game.run(0.2);
        let rider = game.spawn(hero_at(game.drawn(lift) + Vec3::Y * 0.2));
        game.run(1.0);
        let aboard = game.feet(rider) - game.drawn(lift);
        for (is_grounded, place) in game.sample(2.0, |game| {
            (game.status(rider).is_grounded(), game.feet(rider) - game.drawn(lift))
        }) {
            assert!(is_grounded && place.distance(aboard) < 1e-3, "{place}: {pace:?}, {is_posed}");
        }
        let gap = game.drawn(prop).x - game.feet(pusher).x;
        assert!(game.feet(pusher).x > 4.0 && (0.72..0.85).contains(&gap), "{gap}: {pace:?}");
    }
}

/// The least and the most that is drawn in a frame, as shares of an even move.
fn unevenness(game: &mut Game, hero: Entity) -> [f32; 2] {
    game.walk(hero, Vec3::X * 5.0);
    game.run(0.2);
    let path = game.sample(1.0, |game| game.drawn(hero).x);
    let shares = path.windows(2).map(|pair| (pair[1] - pair[0]) / (5.0 * game.pace.frame()));
    shares.fold([f32::MAX, 0.0], |[least, most], share| [least.min(share), most.max(share)])
}

#[test]
fn the_drawn_transform_moves_evenly_at_any_pace() {
    for pace in Pace::all() {
        let (mut game, hero) = Game::with_hero(pace);
        let [least, most] = unevenness(&mut game, hero);
        assert!(least > 0.99 && most < 1.01, "{least}, {most}: {pace:?}");
    }
}

#[test]
fn it_is_drawn_on_an_interpolated_lift() {
    for pace in [144.0, 50.0, 25.0].map(Pace::interpolated) {
        let mut game = Game::empty(pace);
        let lift = (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::Y * 3.0));
        let lift = game.spawn((
            block([0.0, -0.1, 0.0], [1.0, 0.1, 1.0]),
            lift,
            TransformInterpolation::default(),
        ));
        let hero = game.spawn(hero_at(Vec3::Y * 0.5));
        game.run(1.0);
        for gap in game.sample(1.0, |game| game.drawn(hero).y - game.drawn(lift).y) {
            assert!((gap - 0.1 - SKIN).abs() < 1e-3, "{gap}: {pace:?}");
        }
    }
}

#[test]
fn stairs_are_eased_unless_smoothing_is_off() {
    let biggest_rise = |smoothing| {
        let (mut game, hero) = Game::with_hero(Pace::fixed_update(144.0));
        game.spawn(block([3.0, 0.15, 0.0], [2.0, 0.15, 2.0]));
        game.insert(hero, (smoothing, CharacterIntent::velocity(Vec3::X * 3.0)));
        let path = game.sample(1.0, |game| (game.drawn(hero), game.feet(hero)));
        assert_eq!(
            path.iter().all(|(drawn, feet)| drawn.distance(*feet) < 1e-6),
            smoothing == Smoothing::NONE
        );
        assert!((path[143].0.y - 0.31).abs() < 1e-3);
        path.windows(2).map(|pair| pair[1].0.y - pair[0].0.y).fold(0.0, f32::max)
    };
    let uneased = Smoothing { step_rate: None, ..default() };
    let [eased, uneased, raw] = [Smoothing::default(), uneased, Smoothing::NONE].map(biggest_rise);
    assert!(eased < 0.7 * uneased && uneased < 0.7 * raw, "{eased}, {uneased}, {raw}");
}

#[test]
fn a_press_of_one_frame_jumps_whether_or_not_that_has_a_tick() {
    for pace in [Pace::fixed_update(300.0), Pace::interpolated(300.0)] {
        for wait in 0..6 {
            let (mut game, hero) = Game::with_hero(pace);
            let tap = move |mut intent: Single<&mut CharacterIntent>, mut frame: Local<u32>| {
                intent.jump = *frame == wait;
                *frame += 1;
            };
            game.app.add_systems(Update, tap);
            game.run(1.0);
            let jumps =
                game.events_of(hero).into_iter().filter(|it| *it == CharacterEventKind::Jumped);
            assert_eq!(jumps.count(), 1, "{wait}: {pace:?}");
        }
    }
}

#[derive(Resource)]
struct IsPlaying(bool);

#[test]
fn in_a_pause_nothing_moves_but_a_teleport_and_no_press_is_kept() {
    let pauses: [fn(&mut Game, bool); 3] = [
        Game::pause,
        |game, is_paused| game.world().insert_resource(IsPlaying(!is_paused)),
        |game, is_paused| {
            let mut time = game.world().resource_mut::<Time<Virtual>>();
            if is_paused { time.pause() } else { time.unpause() }
        },
    ];
    for (pace, way) in Pace::all().into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
        // That mode steps in each frame, whatever the clock says.
        if way == 2 && !pace.in_fixed_update && matches!(pace.mode, TimestepMode::Fixed { .. }) {
            continue;
        }
        let mut game = Game::empty(pace);
        let is_playing = || PhysicsSet::StepSimulation.run_if(|it: Res<IsPlaying>| it.0);
        game.app.insert_resource(IsPlaying(true));
        game.app.configure_sets(FixedUpdate, is_playing()).configure_sets(PostUpdate, is_playing());
        game.spawn(floor());
        let hero = game.spawn((hero_at(Vec3::ZERO), CharacterIntent::velocity(Vec3::X * 5.0)));
        game.run(0.31);
        game.events_of(hero);

        let (feet, drawn) = (game.feet(hero), game.drawn(hero));
        pauses[way](&mut game, true);
        let path = game.sample(0.5, |game| game.drawn(hero));
        assert_eq!(game.feet(hero), feet, "{way}: {pace:?}");
        // With a run condition nothing tells of the pause, so the picture catches up with the last tick.
        let is_still = |it: &Vec3| if way == 1 { it.x <= feet.x } else { *it == drawn };
        assert!(path.iter().all(is_still) && path.is_sorted_by_key(|it| it.x), "{way}: {pace:?}");

        for jump in [true, false] {
            game.edit::<CharacterIntent>(hero).jump = jump;
            game.run(0.1);
        }
        game.edit::<Transform>(hero).translation = Vec3::new(0.0, SKIN, 7.0);
        game.frame();
        assert_eq!([game.drawn(hero), game.feet(hero)], [Vec3::new(0.0, SKIN, 7.0); 2]);
        assert_eq!(game.events_of(hero), []);

        pauses[way](&mut game, false);
        game.run(0.4);
        assert_near(game.feet(hero), [2.0, SKIN, 7.0], 0.1);
        assert!(!game.events_of(hero).contains(&CharacterEventKind::Jumped), "{way}: {pace:?}");
    }
}

#[derive(Resource, Default)]
struct Asked(std::sync::Mutex<Vec<Entity>>);

#[derive(SystemParam)]
struct OwnHooks<'w> {
    asked: If<Res<'w, Asked>>,
}

impl BevyPhysicsHooks for OwnHooks<'_> {
    fn filter_contact_pair(&self, pair: PairFilterContextView) -> Option<SolverFlags> {
        self.asked.0.0.lock().unwrap().extend([pair.collider1(), pair.collider2()]);
        None
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct OwnSchedule;

#[test]
fn it_finds_physics_with_hooks_in_a_schedule_of_the_games_own() {
    let mut game = Game::bare(Pace::fixed_update(144.0));
    let physics = RapierPhysicsPlugin::<OwnHooks>::default().in_schedule(OwnSchedule);
    game.app
        .add_plugins((SurefootPlugin, physics))
        .init_resource::<Asked>()
        .add_systems(FixedUpdate, |world: &mut World| world.run_schedule(OwnSchedule))
        .add_systems(OwnSchedule, (|| {}).in_set(PhysicsSet::StepSimulation))
        .add_systems(Update, (|| {}).after(PhysicsSet::StepSimulation));
    game.record::<CollisionEvent>();
    game.spawn(floor());
    let hero = game.spawn((hero_at(Vec3::ZERO), ActiveHooks::FILTER_CONTACT_PAIRS));
    let ball =
        game.spawn((Transform::from_xyz(0.0, 2.5, 0.0), Collider::ball(0.1), RigidBody::Dynamic));
    game.spawn(trigger([0.0, 1.0, 0.0], [0.05; 3]));
    game.run(0.5);
    let asked = game.world().remove_resource::<Asked>().unwrap().0.into_inner().unwrap();
    assert!(!asked.is_empty() && asked.iter().all(|it| [hero, ball].contains(it)));
    assert_eq!(game.take::<CollisionEvent>().len(), 1);

    // Without its resource, Bevy skips the step.
    game.run(0.1);
    game.app.init_resource::<Asked>();
    let [least, most] = unevenness(&mut game, hero);
    assert!(least > 0.99 && most < 1.01);
    let is_of_hero = |it: &&CollisionEvent| matches!(it, CollisionEvent::Stopped(a, b, _) | CollisionEvent::Started(a, b, _) if [*a, *b].contains(&hero));
    assert_eq!(game.take::<CollisionEvent>().iter().filter(is_of_hero).count(), 1);
}

#[test]
fn it_is_smooth_with_the_physics_first_or_last_in_the_fixed_loop() {
    for schedule in [FixedFirst.intern(), FixedLast.intern()] {
        let mut game = Game::bare(Pace::fixed_update(144.0));
        let physics = RapierPhysicsPlugin::<NoUserData>::default().in_schedule(schedule);
        game.app.add_plugins((physics, SurefootPlugin));
        game.spawn(floor());
        let hero = game.spawn(hero_at(Vec3::ZERO));
        let [least, most] = unevenness(&mut game, hero);
        assert!(least > 0.99 && most < 1.01, "{least}, {most}: {schedule:?}");
    }
}
