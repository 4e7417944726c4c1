//! The follow camera.

use crate::harness::*;

/// The point that the default camera looks at, on a character at the origin.
const PIVOT: Vec3 = Vec3::new(0.0, SKIN + 0.65 * 1.8, 0.0);

fn level(target: Entity) -> FollowCamera {
    FollowCamera { elevation: 0.0, ..FollowCamera::new(target) }
}

#[test]
fn it_orbits_and_looks_at_its_target_under_any_parent() {
    for parent in 0..3 {
        let (mut game, hero) = Game::with_hero(Pace::PLAIN);
        let camera = game.spawn(level(hero));
        let stand = game
            .spawn(Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_z(1.0)));
        [None, Some(stand), Some(hero)][parent]
            .into_iter()
            .for_each(|it| game.insert(camera, ChildOf(it)));
        game.edit::<Transform>(hero).rotate_y(0.7);
        game.frame();
        assert_near(game.drawn(camera), PIVOT + Vec3::Z * 5.0, 1e-3);

        game.edit::<FollowCamera>(camera).look(std::f32::consts::FRAC_PI_2, 0.0);
        game.frame();
        assert_near(game.drawn(camera), PIVOT - Vec3::X * 5.0, 1e-3);
        assert_near(*game.get::<GlobalTransform>(camera).forward(), Vec3::X, 1e-5);
        game.edit::<FollowCamera>(camera).look(0.0, -9.0);
        game.frame();
        assert_eq!(
            game.get::<FollowCamera>(camera).elevation,
            CameraConfig::default().max_elevation
        );
    }
}

#[test]
fn only_what_is_solid_to_the_character_pulls_it_in() {
    let unmet = CollisionGroups::new(Group::ALL, Group::NONE);
    type Change<'a> = &'a dyn Fn(&mut Game, [Entity; 2]);
    let changes: [Change<'_>; 5] = [
        &|_, _| {},
        &|game, [wall, _]| game.insert(wall, ColliderResponse::ONE_WAY),
        &|game, [wall, _]| game.insert(wall, Sensor),
        &|game, [wall, _]| game.insert(wall, unmet),
        &|game, [wall, hero]| game.insert(wall, ChildOf(hero)),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut game, hero) = Game::with_hero(Pace::PLAIN);
        let wall = game.spawn(block([0.0, 2.0, 3.0], [3.0, 1.9, 0.5]));
        change(&mut game, [wall, hero]);
        let camera = game.spawn(level(hero));
        game.run(0.1);
        let wanted = if number == 0 { 2.3 } else { 5.0 };
        assert!((game.drawn(camera).z - wanted).abs() < 0.02, "{number}: {}", game.drawn(camera));
    }
}

#[test]
fn it_follows_evenly_at_any_pace_and_jumps_with_a_teleport() {
    for (pace, first_person) in Pace::all().into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut game, hero) = Game::with_hero(pace);
        let config = CameraConfig::default().with_first_person(first_person);
        let camera = game.spawn(FollowCamera { config, ..level(hero) });
        game.frame();
        let at_rest = game.drawn(camera);
        assert_near(
            at_rest,
            if first_person { Vec3::Y * 1.63 } else { PIVOT + Vec3::Z * 5.0 },
            1e-3,
        );
        game.walk(hero, Vec3::X * 5.0);
        game.run(1.0);
        for pair in game.sample(0.5, |game| game.drawn(camera).x).windows(2) {
            let share = (pair[1] - pair[0]) / (5.0 * pace.frame());
            assert!((share - 1.0).abs() < 0.01, "{share}: {pace:?}");
        }
        game.walk(hero, Vec3::ZERO);
        game.edit::<Transform>(hero).translation = Vec3::new(-30.0, SKIN, 0.0);
        game.frame();
        assert_near(game.drawn(camera), at_rest - Vec3::X * 30.0, 1e-3);
    }
}

#[test]
fn it_follows_any_collider_and_stays_when_its_target_is_gone() {
    let mut game = Game::empty(Pace::PLAIN);
    let walker = game.spawn((Transform::from_xyz(4.0, 0.9, 0.0), Collider::capsule_y(0.6, 0.3)));
    let camera = game.spawn(level(walker));
    game.run(0.1);
    let behind = Vec3::new(4.0, 0.65 * 1.8, 5.0);
    assert_near(game.drawn(camera), behind, 1e-3);
    game.world().despawn(walker);
    game.run(0.1);
    assert_near(game.drawn(camera), behind, 1e-3);
}
