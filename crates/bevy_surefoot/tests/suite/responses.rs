//! Components on colliders.

use crate::harness::*;
use bevy_surefoot::surefoot::moves::{Ladder, Swim};

fn on_floor(response: impl Bundle) -> (Game, Entity, Entity) {
    let mut game = Game::empty(Pace::PLAIN);
    let floor = game.spawn((floor(), response));
    let hero = game.spawn(hero_at(Vec3::Y * SKIN));
    game.run(0.5);
    (game, hero, floor)
}

#[test]
fn ice_limits_its_acceleration() {
    let (mut game, hero, _) = on_floor(ColliderResponse::ice(2.0));
    game.walk(hero, Vec3::X * 5.0);
    game.run(1.0);
    assert_near(game.status(hero).velocity, [2.0, 0.0, 0.0], 0.05);
}

#[test]
fn a_conveyor_starts_turns_and_stops_under_an_idle_character() {
    let (mut game, hero, floor) = on_floor(());
    game.insert(floor, ColliderResponse::conveyor(Vec3::X));
    game.run(1.0);
    game.edit::<ColliderResponse>(floor).surface_velocity = Vec3::Z;
    game.run(1.0);
    game.remove::<ColliderResponse>(floor);
    game.run(1.0);
    assert_near(game.feet(hero), [1.0, SKIN, 1.0], 0.08);
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_back() {
    let (mut game, hero, floor) = on_floor(());
    let shelf = game.spawn((block([0.0, 0.9, 0.0], [2.0, 0.05, 2.0]), ColliderResponse::ONE_WAY));
    game.edit::<CharacterIntent>(hero).jump = true;
    game.run(1.0);
    assert_eq!(game.status(hero).ground.unwrap().collider, shelf);
    game.insert(hero, CharacterIntent { drop_through: true, ..default() });
    game.run(1.0);
    assert_eq!(game.status(hero).ground.unwrap().collider, floor);
}

#[test]
fn a_soft_an_ignored_and_an_unwalkable_collider() {
    let soft = Blocking::Soft { push_speed: 1.0, clips_velocity: false };
    for (response, height, is_passed) in [
        (ColliderResponse::SOLID, 2.0, false),
        (ColliderResponse { blocking: soft, ..default() }, 2.0, true),
        (ColliderResponse { blocking: Blocking::Ignored, ..default() }, 2.0, true),
        (ColliderResponse::SOLID, 0.25, true),
        (ColliderResponse { walkable: false, ..default() }, 0.25, false),
    ] {
        let (mut game, hero, _) = on_floor(());
        game.spawn((block([2.0, 0.0, 0.0], [0.3, height, 5.0]), response));
        game.walk(hero, Vec3::X * 4.0);
        game.run(1.0);
        assert_eq!(game.feet(hero).x > 3.0, is_passed, "{response:?}");
    }
}

#[test]
fn bevy_rapiers_marker_hides_a_collider_or_a_whole_body() {
    for marked in 0..2 {
        let (mut game, hero, _) = on_floor(());
        let body = game.spawn((Transform::IDENTITY, RigidBody::Fixed));
        let wall = game.spawn((block([2.0, 1.0, 0.0], [0.3, 1.0, 5.0]), ChildOf(body)));
        game.insert([body, wall][marked], ControllerIgnored);
        game.walk(hero, Vec3::X * 4.0);
        game.run(1.0);
        assert_near(game.feet(hero), [4.0, SKIN, 0.0], 1e-3);
    }
}

#[test]
fn it_climbs_a_ladder_and_swims_in_water() {
    let moves = Moves::default().with_ladder(Ladder::default()).with_swim(Swim::default());
    for kind in [Move::Ladder, Move::Swim] {
        let (mut game, hero, _) = on_floor(());
        match kind {
            Move::Ladder => {
                game.spawn((block([1.0, 4.0, 0.0], [0.05, 4.0, 0.5]), ColliderResponse::LADDER))
            }
            _ => game.spawn((
                block([0.0, 2.0, 0.0], [9.0, 2.0, 9.0]),
                Sensor,
                ColliderResponse::WATER,
            )),
        };
        game.insert(hero, (CharacterMoves(moves), CharacterIntent::camera_relative(Vec2::X, 0.0)));
        game.run(1.5);
        assert!(
            game.status(hero).current_move == Some(kind) && game.feet(hero).y > 0.3,
            "{kind:?}"
        );
    }
}

#[test]
fn each_part_of_a_compound_has_its_own_response() {
    let mut game = Game::empty(Pace::PLAIN);
    let tile = |x: f32| (Vec3::new(x, -0.5, 0.0), Quat::IDENTITY, Collider::cuboid(2.0, 0.5, 9.0));
    let parts = PartResponses(vec![ColliderResponse::SOLID, ColliderResponse::conveyor(Vec3::Z)]);
    let tiles = Collider::compound([0.0, 4.0, 8.0].map(tile).into());
    game.spawn((Transform::IDENTITY, tiles, parts, ColliderResponse::conveyor(Vec3::NEG_Z)));
    let heroes = [0.0, 4.0, 8.0].map(|x| game.spawn(hero_at(Vec3::X * x)));
    game.run(1.0);
    for (part, (hero, carried)) in heroes.into_iter().zip([0.0, 1.0, -1.0]).enumerate() {
        assert_eq!(game.status(hero).ground.unwrap().part, part as u32);
        assert!((game.feet(hero).z - carried).abs() < 0.06, "part {part}");
    }
}
