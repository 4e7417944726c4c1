//! Writing the `Transform`, and parents.

use crate::harness::*;

#[test]
fn writing_the_translation_teleports_at_any_pace() {
    for (pace, frames) in Pace::all().into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
        let (mut game, hero) = Game::with_hero(pace);
        game.spawn(block([5.0, 1.0, 0.0], [0.5, 9.0, 9.0]));
        game.edit::<CharacterBody>(hero).knock_back(Vec3::new(0.0, 9.0, 9.0)).unwrap();
        (0..5 + frames).for_each(|_| game.frame());
        let beyond = Vec3::new(10.0, SKIN, 0.0);
        game.edit::<Transform>(hero).translation = beyond;
        for (drawn, feet) in game.sample(0.3, |game| (game.drawn(hero), game.feet(hero))) {
            assert!(drawn.distance(beyond).max(feet.distance(beyond)) < 1e-3, "{drawn}: {pace:?}");
        }
    }
}

#[test]
fn a_write_just_after_the_move_is_not_drawn_over() {
    let (mut game, hero) = (Game::empty(Pace::PLAIN), Name::new("faller"));
    let hero = game.spawn((hero_at(Vec3::ZERO), hero));
    let respawn = |mut hero: Single<(&CharacterStatus, &mut Transform)>| {
        if hero.0.feet.y < -3.0 {
            hero.1.translation = Vec3::X;
        }
    };
    game.app.add_systems(PostUpdate, respawn.after(SurefootSet::Move).before(SurefootSet::Draw));
    let path = game.sample(1.0, |game| game.drawn(hero));
    assert!(path.contains(&Vec3::X) && path.iter().all(|it| it.y >= -3.0));
}

#[test]
fn writing_the_rotation_turns_it_and_is_no_teleport() {
    for pace in Pace::all() {
        let (mut game, hero) = Game::with_hero(pace);
        game.edit::<CharacterController>(hero).turn_rate = 0.0;
        game.insert(hero, CharacterIntent { jump: true, ..CharacterIntent::velocity(Vec3::X) });
        let heights = game.sample(1.0, |game| {
            game.edit::<Transform>(hero).rotate_y(pace.frame());
            game.feet(hero).y
        });
        game.frame();
        assert!((heights.into_iter().fold(0.0, f32::max) - 1.21).abs() < 0.02, "{pace:?}");
        assert!((game.status(hero).yaw - 1.0).abs() < 1e-3, "{}: {pace:?}", game.status(hero).yaw);
        assert!(game.get::<Transform>(hero).rotation.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-3));
    }
}

#[test]
fn it_starts_upright_with_its_transforms_yaw_and_keeps_its_scale() {
    let mut game = Game::empty(Pace::PLAIN);
    game.spawn(floor());
    let rotation = Quat::from_rotation_y(2.0) * Quat::from_rotation_x(-1.5);
    let transform = Transform::from_rotation(rotation).with_scale(Vec3::new(2.0, 3.0, 1.0));
    let hero = game.spawn((CharacterController::default(), transform));
    game.run(0.2);
    let drawn = game.get::<Transform>(hero);
    assert!(
        drawn.rotation.abs_diff_eq(Quat::from_rotation_y(2.0), 1e-5)
            && drawn.scale == transform.scale
    );
    assert_eq!(game.get::<Collider>(hero).as_capsule().unwrap().radius(), 0.35);
}

fn odd_parent() -> Transform {
    let rotation = Quat::from_euler(EulerRot::YXZ, 1.0, 0.3, 0.2);
    Transform::from_xyz(30.0, 4.0, -7.0).with_rotation(rotation).with_scale(Vec3::splat(2.0))
}

#[test]
fn under_a_parent_it_lives_in_world_space() {
    for pace in Pace::all() {
        let mut game = Game::empty(pace);
        game.spawn(floor());
        let root = game.spawn(odd_parent());
        let parent = game.spawn((Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(root)));
        let hero = game.spawn((hero_at(Vec3::Z), ChildOf(parent)));
        let start = (odd_parent() * Vec3::new(1.0, 0.0, 1.0)).with_y(SKIN);
        game.run(1.2);
        assert_near(game.drawn(hero), start, 1e-3);
        game.walk(hero, Vec3::X * 2.0);
        game.run(1.0);
        assert_near(game.drawn(hero), start + Vec3::X * 2.0, 0.08);
        assert_near(*game.get::<GlobalTransform>(hero).forward(), Vec3::X, 1e-4);
        let is_landing = |it: &&CharacterEventKind| matches!(it, CharacterEventKind::Landed { .. });
        assert_eq!(game.events_of(hero).iter().filter(is_landing).count(), 1, "{pace:?}");

        game.walk(hero, Vec3::ZERO);
        game.edit::<Transform>(hero).translation = Vec3::Z;
        game.run(1.2);
        assert_near(game.feet(hero), start, 1e-3);
    }
}

#[test]
fn moving_a_plain_parent_teleports_it_along() {
    let (mut game, hero) = Game::with_hero(Pace::fixed_update(144.0));
    let parent = game.spawn(Transform::IDENTITY);
    game.insert(hero, ChildOf(parent));
    game.run(0.1);
    game.edit::<Transform>(parent).translation.x = 40.0;
    game.frame();
    assert_near(game.feet(hero), [40.0, SKIN, 0.0], 1e-3);
    assert_near(game.drawn(hero), [40.0, SKIN, 0.0], 1e-3);
}

#[test]
fn a_new_parent_that_keeps_its_place_does_not_break_a_jump() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let parent = game.spawn(odd_parent());
    game.edit::<CharacterIntent>(hero).jump = true;
    game.run(0.1);
    game.world().entity_mut(hero).set_parent_in_place(parent);
    game.run(0.3);
    assert_near(game.drawn(hero), [0.0, 1.21, 0.0], 0.01);
}

#[test]
fn as_a_child_of_its_platform_it_is_carried_once() {
    for (pace, is_posed) in Pace::all().into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = Game::empty(pace);
        let deck =
            game.spawn((Transform::IDENTITY, children![block([0.0, -0.5, 0.0], [3.0, 0.5, 3.0])]));
        if is_posed {
            game.insert(deck, RigidBody::KinematicPositionBased);
            crate::timing::drive(&mut game, deck, Vec3::X * 2.0);
        } else {
            game.insert(deck, (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::X * 2.0)));
        }
        let hero = game.spawn((hero_at(Vec3::Y * SKIN), ChildOf(deck)));
        game.run(1.0);
        let aboard = game.feet(hero) - game.drawn(deck);
        // A deck that is posed in each frame has no steady speed from step to step, for a jump to keep.
        let is_steady = !(is_posed && matches!(pace.mode, TimestepMode::Interpolated { .. }));
        game.edit::<CharacterIntent>(hero).jump = is_steady;
        game.run(0.4);
        assert_eq!(game.feet(hero).y > 1.1, is_steady, "{pace:?}");
        game.run(1.6);
        let drift = game.feet(hero) - game.drawn(deck) - aboard;
        assert!(drift.length() < 0.05, "{drift}: {pace:?}, {is_posed}");
    }
}

#[test]
fn with_its_body_disabled_it_is_a_passenger_of_its_parent() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let car = (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::X * 10.0));
    let car = game.spawn((block([0.0, 1.0, 9.0], [1.0; 3]), car));
    let seat = Transform::from_rotation(Quat::from_rotation_x(0.3));
    game.insert(hero, (RigidBodyDisabled, ChildOf(car), seat));
    game.run(1.0);
    assert_eq!(*game.get::<Transform>(hero), seat);
    assert_near(game.feet(hero), game.drawn(car), 1e-4);

    let kerb = game.drawn(car).with_y(SKIN) + Vec3::Z * 3.0;
    game.remove::<(RigidBodyDisabled, ChildOf)>(hero);
    game.insert(hero, (Transform::from_translation(kerb), CharacterIntent::velocity(Vec3::Z)));
    game.run(1.0);
    assert_near(game.drawn(hero), kerb + Vec3::Z, 1e-3);
}

#[test]
fn a_teleport_keeps_the_launch_and_the_knocks_of_its_own_frame() {
    for pace in [Pace::PLAIN, Pace::fixed_update(300.0)] {
        let (mut game, hero) = Game::with_hero(pace);
        game.edit::<Transform>(hero).translation.z = 9.0;
        let mut body = game.edit::<CharacterBody>(hero);
        body.knock_back(Vec3::Z * 50.0).unwrap();
        body.launch(Vec3::Y * 6.0).unwrap();
        body.knock_back(Vec3::X).unwrap();
        game.run(0.4);
        assert_near(game.feet(hero), [0.4, 1.21, 9.0], 0.03);

        game.edit::<Transform>(hero).translation = Vec3::Y * SKIN;
        game.run(0.1);
        assert_near(game.feet(hero), [0.0, SKIN, 0.0], 1e-3);
    }
}

#[test]
fn a_restore_holds_whatever_else_its_frame_does_to_the_transform() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    game.insert(hero, CharacterIntent { jump: true, ..CharacterIntent::velocity(Vec3::X) });
    game.run(0.1);
    let saved = game.get::<CharacterBody>(hero).state().clone();
    let path = game.sample(0.2, |game| game.feet(hero));

    let car = game.spawn(Transform::from_xyz(9.0, 0.0, 9.0));
    game.insert(hero, (RigidBodyDisabled, ChildOf(car), Transform::from_xyz(0.3, 0.2, 0.4)));
    game.run(0.1);
    game.remove::<(RigidBodyDisabled, ChildOf)>(hero);
    game.edit::<CharacterBody>(hero).restore(&saved).unwrap();
    assert_eq!(game.sample(0.2, |game| game.feet(hero)), path);
}

#[test]
fn its_status_has_its_feet_from_the_moment_it_is_spawned() {
    let mut game = Game::empty(Pace::PLAIN);
    let parent = game.spawn(odd_parent());
    let hero = game.spawn((hero_at(Vec3::Z), ChildOf(parent)));
    assert_near(game.feet(hero), odd_parent() * Vec3::Z, 1e-5);
}

#[test]
fn as_a_child_of_other_characters_it_is_drawn_where_it_stands() {
    for pace in [Pace::PLAIN, Pace::fixed_update(144.0)] {
        let (mut game, hero) = Game::with_hero(pace);
        let grandchild = game.spawn(hero_at(Vec3::Z * 5.0));
        let child = game.spawn((hero_at(Vec3::Z * 5.0), ChildOf(hero)));
        game.insert(grandchild, ChildOf(child));
        game.run(0.1);
        game.walk(hero, Vec3::X * 5.0);
        game.walk(child, Vec3::NEG_X * 5.0);
        for drawn in game.sample(0.5, |game| game.drawn(grandchild)) {
            assert_near(drawn, [0.0, SKIN, 10.0], 1e-3);
        }
    }
}

#[test]
fn a_refused_teleport_leaves_no_knock_for_the_next() {
    let (mut game, hero) = Game::with_hero(Pace::fixed_update(300.0));
    // The next two frames have no tick.
    game.run(2.0 / 300.0);
    game.edit::<Transform>(hero).translation.x = 1e12;
    game.edit::<CharacterBody>(hero).knock_back(Vec3::X * 5.0).unwrap();
    game.frame();
    game.edit::<Transform>(hero).translation = Vec3::new(0.0, SKIN, 9.0);
    game.run(0.5);
    assert_near(game.feet(hero), [0.0, SKIN, 9.0], 1e-3);
}
