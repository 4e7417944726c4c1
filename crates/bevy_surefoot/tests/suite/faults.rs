//! Bad input gives one logged error that names the entity, and no panic.

use crate::harness::*;

#[track_caller]
fn assert_one_error(name: &str, entity: Entity, words: &str) {
    let errors = errors_with(&format!("\"{name}\""));
    let is_clear = |it: &String| it.contains(&format!("Entity {entity} ")) && it.contains(words);
    assert!(errors.len() == 1 && is_clear(&errors[0]), "{errors:?}");
}

#[test]
fn a_bad_config_makes_no_character_until_it_is_mended() {
    let mut game = Game::empty(Pace::PLAIN);
    game.spawn(floor());
    let config =
        CharacterConfig::default().with_mover(MoverConfig::default().with_radius(f32::NAN));
    let hero = game.spawn((CharacterController(config), Name::new("bad from the start")));
    game.run(0.5);
    assert_one_error("bad from the start", hero, "`radius`");
    let context = game.context();
    assert_eq!(game.population(context), [0, 1]);
    game.edit::<CharacterController>(hero).mover.radius = 0.3;
    game.run(0.1);
    assert!(game.status(hero).is_grounded());
}

#[test]
fn a_bad_change_leaves_the_last_good_value_though_it_is_written_in_each_frame() {
    type Spoiler = fn(&mut Game, Entity);
    let spoilers: [(&str, Spoiler); 5] = [
        ("`speed`", |game, hero| game.edit::<CharacterController>(hero).speed = -1.0),
        ("`dash.distance`", |game, hero| {
            let dash = bevy_surefoot::surefoot::moves::Dash::default().with_distance(f32::NAN);
            game.insert(hero, CharacterMoves(Moves::default().with_dash(dash)));
        }),
        ("`step_rate`", |game, hero| {
            game.insert(hero, Smoothing { step_rate: Some(0.0), ..default() })
        }),
        ("not finite", |game, hero| game.edit::<Transform>(hero).translation.y = f32::NAN),
        ("`Transform`", |game, hero| game.edit::<Transform>(hero).translation.y = 1e12),
    ];
    for (number, (words, spoil)) in spoilers.into_iter().enumerate() {
        let (mut game, hero) = Game::with_hero(Pace::PLAIN);
        let name = format!("spoilt {number}");
        game.insert(
            hero,
            (Name::new(name.clone()), CharacterIntent::camera_relative(Vec2::X, 0.0)),
        );
        game.sample(1.0, |game| spoil(game, hero));
        assert_one_error(&name, hero, words);
        assert_near(game.drawn(hero), [5.0, SKIN, 0.0], 1e-3);
    }
}

#[test]
fn with_a_bad_intent_it_stands_idle_and_still_falls() {
    let mut game = Game::empty(Pace::PLAIN);
    game.spawn(floor());
    let intent = CharacterIntent::velocity(Vec3::NAN);
    let hero = game.spawn((hero_at(Vec3::Y), intent, Name::new("bad intent")));
    game.run(1.0);
    assert_one_error("bad intent", hero, "`velocity`");
    assert_near(game.drawn(hero), [0.0, SKIN, 0.0], 1e-3);
}

#[test]
fn a_spawn_nowhere_is_refused() {
    for (name, feet) in [("at no place", Vec3::NAN), ("too far out", Vec3::X * 1e9)] {
        let mut game = Game::empty(Pace::PLAIN);
        let hero = game.spawn((hero_at(feet), Name::new(name)));
        game.run(0.5);
        assert_one_error(name, hero, "`Transform`");
        game.insert(hero, Transform::IDENTITY);
        game.run(0.5);
        assert!(game.drawn(hero).y < -1.0);
    }
}

#[test]
fn with_no_context_it_waits_for_one() {
    let mut game = Game::bare(Pace::PLAIN);
    let none = RapierContextInitialization::NoAutomaticRapierContext;
    let physics = RapierPhysicsPlugin::<NoUserData>::default().with_custom_initialization(none);
    game.app.add_plugins((physics, SurefootPlugin));
    let hero = game.spawn((hero_at(Vec3::ZERO), Name::new("before any context")));
    game.run(0.5);
    assert_one_error("before any context", hero, "no physics context");
    game.spawn((RapierContextSimulation::default(), DefaultRapierContext));
    game.run(0.5);
    assert!(game.drawn(hero).y < -1.0);
}

#[test]
fn a_link_to_what_is_no_context_or_is_one_no_more() {
    for (number, pace) in [Pace::PLAIN, Pace::fixed_update(144.0)].into_iter().enumerate() {
        let mut game = Game::empty(pace);
        let (stranger, context) = (game.spawn(()), game.spawn(RapierContextSimulation::default()));
        let names = ["never linked", "relinked", "orphaned"].map(|it| format!("{it} {number}"));
        let links = [stranger, context, context].map(RapierContextEntityLink);
        let heroes = [0, 1, 2].map(|i| {
            game.spawn((hero_at(Vec3::X * i as f32), links[i], Name::new(names[i].clone())))
        });
        game.run(0.2);
        game.insert(heroes[1], links[0]);
        game.run(0.2);
        assert_eq!(game.population(context), [1, 2]);
        game.world().despawn(context);
        game.run(0.2);
        for (name, hero) in names.iter().zip(heroes) {
            assert_one_error(name, hero, "is no physics context");
        }
    }
}

#[test]
fn without_rapiers_plugin_it_says_so() {
    let mut game = Game::bare(Pace::PLAIN);
    game.app.add_plugins(SurefootPlugin);
    let hero = game.spawn((hero_at(Vec3::ZERO), Name::new("without physics")));
    game.spawn(FollowCamera::new(hero));
    game.run(0.5);
    assert_one_error("without physics", hero, "no physics context");
    assert_eq!(errors_with("needs `RapierPhysicsPlugin`").len(), 1);
}

#[test]
fn a_bad_kinematic_controller_makes_no_move() {
    let bad_offset =
        KinematicCharacterController { offset: CharacterLength::Absolute(-1.0), ..default() };
    for (words, controller, translation) in
        [("`offset`", bad_offset, Vec3::X), ("`desired_translation`", default(), Vec3::NAN)]
    {
        let (mut game, name) = (Game::empty(Pace::PLAIN), format!("walker with a bad {words}"));
        let walker = game.spawn((
            Transform::IDENTITY,
            Collider::ball(0.5),
            controller,
            Name::new(name.clone()),
        ));
        game.sample(0.5, |game| {
            game.edit::<KinematicCharacterController>(walker).translation = Some(translation);
        });
        assert_one_error(&name, walker, words);
        assert_eq!(game.drawn(walker), Vec3::ZERO);
    }
}

#[test]
fn a_bad_camera_follows_as_it_last_did() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let camera = game.spawn((FollowCamera::new(hero), Name::new("bad camera")));
    game.run(0.1);
    let before = game.drawn(camera);
    game.edit::<FollowCamera>(camera).config.distance = -1.0;
    game.edit::<Transform>(hero).translation.x = 9.0;
    game.run(0.5);
    assert_one_error("bad camera", camera, "`distance`");
    assert_near(game.drawn(camera), before + Vec3::X * 9.0, 1e-3);
}

#[test]
fn it_is_spawned_whole_with_no_size_or_with_a_rotation_that_is_none() {
    let mut game = Game::empty(Pace::PLAIN);
    game.spawn(floor());
    let unturned = Transform::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    let unturned = game.spawn((CharacterController::default(), unturned, Name::new("no rotation")));
    let speck = Transform::from_xyz(5.0, 0.0, 0.0).with_scale(Vec3::ZERO);
    let speck = game.spawn((CharacterController::default(), speck));
    game.run(0.5);
    assert_one_error("no rotation", unturned, "`Transform`");
    assert!(game.status(unturned).is_grounded() && game.status(speck).is_grounded());
    let context = game.context();
    assert_eq!(game.population(context), [2, 5]);
}
