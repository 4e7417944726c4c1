//! Running, jumping and turning, and the character's life in the world.

use crate::harness::*;
use std::f32::consts::{FRAC_PI_2, PI};
use surefoot::UpdateOptions;

fn on_floor(config: CharacterConfig) -> Game {
    Game::standing(&Level::floor(), config)
}

fn plain() -> Game {
    on_floor(CharacterConfig::default())
}

#[test]
fn a_stick_is_relative_to_the_camera_and_never_faster_than_full() {
    let half = 5.0 * Real::sqrt(0.5);
    for (stick, yaw, velocity) in [
        ([0.0, 1.0], 0.0, v(0.0, 0.0, -5.0)),
        ([1.0, 0.0], 0.0, v(5.0, 0.0, 0.0)),
        ([0.0, 1.0], FRAC_PI_2, v(-5.0, 0.0, 0.0)),
        ([1.0, 0.0], FRAC_PI_2, v(0.0, 0.0, -5.0)),
        ([1.0, 1.0], 0.0, v(half, 0.0, -half)),
        ([0.0, -0.5], 0.0, v(0.0, 0.0, 2.5)),
    ] {
        let mut game = plain();
        game.play(Intent::camera_relative(stick, yaw), 60);
        assert_at(game.hero.feet(), velocity + Vector::Y * 0.01, 1e-4);
        assert_at(game.hero.velocity(), velocity, 1e-5);
        assert_at(game.hero.forward(), velocity.normalize(), 1e-5);
    }
}

#[test]
fn a_world_velocity_is_level_and_not_capped_and_the_speed_factor_scales_it() {
    assert_at(
        plain().play(Intent::velocity([9.0, 4.0, 0.0]).speed_factor(2.0), 30)[29],
        v(9.0, 0.01, 0.0),
        1e-4,
    );
}

#[test]
fn a_jump_reaches_its_height_in_its_rise_time_at_any_rate() {
    for hz in [10.0, 24.0, 30.0, 60.0, 144.0, 1000.0] {
        for (height, time) in [(1.2, 0.4), (2.5, 0.53)] {
            let mut game = Game::at_rate(
                hz,
                &Level::floor(),
                CharacterConfig::default().with_jump(height, time),
                Vector::ZERO,
            );
            game.tick(Intent::idle());
            let path = game.play(Intent::idle().jump(true), (3.0 * hz) as usize);
            assert_near(top(&path), height + 0.01, 1e-3);
            assert_near(
                (1 + path.iter().position(|feet| feet.y == top(&path)).unwrap()) as Real / hz,
                time,
                1.01 / hz,
            );
            assert!(
                top(&path[path.len() / 2..]) < 0.011,
                "no second jump while the button is held"
            );
        }
    }
}

#[test]
fn an_early_release_shortens_a_jump() {
    let height = |config| {
        let mut game = on_floor(config);
        game.play(Intent::idle().jump(true), 6);
        top(&game.play(Intent::idle(), 60)) - 0.01
    };
    // 0.525 m in the first 0.1 s, and then a quarter of the remaining 0.675 m.
    assert_near(height(CharacterConfig::default()), 0.525 + 0.675 / 4.0, 1e-3);
    assert_near(height(CharacterConfig::default().with_jump_release_factor(1.0)), 1.2, 1e-3);
}

#[test]
fn a_jump_works_within_coyote_time_but_not_twice() {
    let jumps = |late: usize, config| {
        let mut game = Game::standing(
            &Level::of(Build::Cuboids, [Block::new([0.0, -9.0, 0.0], [2.0, 18.0, 2.0])]),
            config,
        );
        while game.tick(Intent::velocity([5.0, 0.0, 0.0])).movement.is_grounded() {}
        game.play(Intent::velocity([5.0, 0.0, 0.0]), late);
        game.tick(Intent::idle().jump(true));
        game.hero.velocity().y > 5.0
    };
    let config = CharacterConfig::default();
    assert_eq!([0, 5, 6].map(|late| jumps(late, config)), [true, true, false]);
    assert!(!jumps(0, config.with_coyote_time(0.0)));

    let mut game = on_floor(config.with_jump_release_factor(1.0).with_jump_buffer(0.0));
    let path = [true, false, true]
        .map(|held| game.play(Intent::idle().jump(held), if held { 1 } else { 2 }))
        .concat();
    assert_near(top(&[path, game.play(Intent::idle(), 40)].concat()), 1.21, 1e-3);
}

#[test]
fn a_press_just_before_landing_is_remembered() {
    let fall = || Game::new(&Level::floor(), CharacterConfig::default(), v(0.0, 2.0, 0.0));
    let landing =
        fall().play(Intent::idle(), 60).iter().position(|feet| feet.y < 0.011).unwrap() + 1;
    let jumps = |early: usize| {
        let mut game = fall();
        game.play(Intent::idle(), landing - early);
        top(&game.play(Intent::idle().jump(true), 60)[early..]) > 1.2
    };
    assert_eq!([1, 6, 7].map(jumps), [true, true, false]);
}

#[test]
fn a_fall_has_a_top_speed_and_a_ceiling_ends_a_jump() {
    let mut game = Game::new(
        &Level::default(),
        CharacterConfig::default().with_max_fall_speed(20.0),
        Vector::ZERO,
    );
    let path = game.play(Intent::idle(), 180);
    assert_near(path[59].y, -7.5, 1e-3);
    assert_near((path[179].y - path[119].y) / 1.0, -20.0, 1e-3);

    let mut game = Game::standing(
        &Level::floor().with(Block::new([0.0, 2.8, 0.0], [9.0, 1.0, 9.0]).cuboid()),
        CharacterConfig::default(),
    );
    let path = game.play(Intent::idle().jump(true), 24);
    assert_near(top(&path), 0.49, 1e-4);
    assert!(game.hero.is_grounded(), "it fell at once, and did not cling");
}

#[test]
fn acceleration_is_optional_and_differs_in_the_air() {
    let mut game = on_floor(
        CharacterConfig::default()
            .with_ground_acceleration(Some(10.0))
            .with_air_acceleration(Some(2.0)),
    );
    let forward = Intent::camera_relative([1.0, 0.0], 0.0);
    game.play(forward, 15);
    assert_near(game.hero.velocity().x, 2.5, 1e-4);
    game.play(forward, 30);
    assert_near(game.hero.velocity().x, 5.0, 1e-4);
    game.tick(forward.jump(true));
    game.play(Intent::idle().jump(true), 30);
    assert_near(game.hero.velocity().x, 4.0, 1e-4);
}

#[test]
fn acceleration_loses_no_speed_on_stairs() {
    let level = Level::floor().with_blocks(
        Build::Mesh,
        Block::stairs(10, 0.3, 0.3, 9.0).map(|step| step.moved([4.0, 0.0, 0.0])),
    );
    let mut game =
        Game::standing(&level, CharacterConfig::default().with_ground_acceleration(Some(10.0)));
    let path = game.play(Intent::velocity([4.0, 0.0, 0.0]), 150);
    assert_at(path[149] - path[29], v(8.0, 3.0, 0.0), 1e-3);
}

#[test]
fn it_turns_the_short_way_at_a_constant_rate() {
    let mut game = plain();
    game.hero.set_yaw(3.0 + 2.0 * PI).unwrap();
    let yaws = [(); 5].map(|()| {
        game.tick(Intent::velocity(surefoot::forward(-2.8)));
        game.hero.yaw()
    });
    let expected = [3.15 - 2.0 * PI, 3.3 - 2.0 * PI, 3.45 - 2.0 * PI, -2.8, -2.8];
    yaws.into_iter().zip(expected).for_each(|(yaw, expected)| assert_near(yaw, expected, 1e-5));
    game.play(Intent::idle(), 5);
    assert_near(game.hero.yaw(), -2.8, 1e-5);
    game.play(Intent::velocity(Vector::X).face(1.0), 60);
    assert_at(
        game.stage.world.bodies[game.hero.body()].rotation() * Vector::NEG_Z,
        surefoot::forward(1.0),
        1e-5,
    );
}

#[test]
fn a_knock_back_skids_to_a_halt_or_throws() {
    let mut game = plain();
    game.hero.knock_back([8.0, 0.0, 0.0]).unwrap();
    game.play(Intent::idle(), 60);
    assert_near(game.hero.feet().x, 8.0 * 8.0 / (2.0 * 20.0), 0.1);
    assert_eq!(game.hero.velocity(), Vector::ZERO);
    game.hero.knock_back([0.0, 9.0, 2.0]).unwrap();
    let path = game.play(Intent::idle(), 60);
    assert_near(top(&path), 2.71, 1e-3);
    assert_near(path[59].z, 2.0, 1e-3);
}

#[test]
fn the_body_follows_a_teleport_at_once_and_goes_with_a_despawn() {
    let Game { mut stage, mut hero, .. } = plain();
    hero.knock_back(Vector::ONE).unwrap();
    hero.teleport(&mut stage.world, [30.0, 5.0, 0.0]).unwrap();
    assert_eq!((hero.velocity(), hero.is_grounded()), (Vector::ZERO, false));
    let from_above = |world: &PhysicsWorld| {
        world.cast_ray(&Ray::new(v(30.0, 10.0, 0.0), Vector::NEG_Y), 9.0, true, QueryFilter::new())
    };
    let (collider, distance) = from_above(&stage.world).unwrap();
    assert_eq!(collider, hero.collider());
    assert_near(distance, 3.2, 1e-3);
    hero.despawn(&mut stage.world).unwrap();
    assert_eq!(
        (from_above(&stage.world), stage.world.bodies.len(), stage.world.colliders.len()),
        (None, 0, 1)
    );
}

#[test]
fn the_config_can_change_while_it_lives() {
    let mut game = Game::standing(
        &Level::floor().with(Block::between([2.0, 1.2, -5.0], [9.0, 3.0, 5.0]).cuboid()),
        CharacterConfig::default(),
    );
    let east = Intent::camera_relative([1.0, 0.0], 0.0);
    assert!(game.play(east, 60)[59].x < 2.0);
    let start = game.hero.feet().x;
    game.hero
        .set_config(
            CharacterConfig::default()
                .with_speed(2.0)
                .with_mover(MoverConfig::default().with_height(1.0)),
        )
        .unwrap();
    assert_near(game.play(east, 60)[59].x - start, 2.0, 1e-3);
    assert_near(game.stage.world.colliders[game.hero.collider()].compute_aabb().maxs.y, 1.01, 1e-5);
}

#[test]
fn with_up_flipped_it_falls_to_the_ceiling() {
    let mut game = Game::standing(
        &Level::floor().with(Block::floor().moved([0.0, 6.0, 0.0]).cuboid()),
        CharacterConfig::default(),
    );
    game.hero.set_up(Vector::NEG_Y).unwrap();
    assert_at(game.hero.feet(), v(0.0, 1.81, 0.0), 1e-5);
    game.play(Intent::idle(), 60);
    assert_at(game.hero.feet(), v(0.0, 4.99, 0.0), 1e-4);
    assert!(game.hero.is_grounded());
    assert_at(game.hero.frame() * Vector::Y, Vector::NEG_Y, 1e-6);
}

#[test]
fn holding_forward_goes_straight_round_a_planet() {
    let mut game = Game::new(
        &Level::default().with(ColliderBuilder::ball(10.0)),
        CharacterConfig::default(),
        v(0.0, 10.01, 0.0),
    );
    for _ in 0..755 {
        game.hero.set_up(game.hero.feet()).unwrap();
        assert!(game.tick(Intent::camera_relative([0.0, 1.0], 0.6)).movement.is_grounded());
        assert_near(game.hero.feet().dot(surefoot::right(0.6)), 0.0, 0.01);
    }
    assert_at(game.hero.feet(), v(0.0, 10.01, 0.0), 0.1);
}

#[test]
fn the_long_form_takes_a_dt_and_a_filter() {
    let Game { mut stage, mut hero, .. } = Game::standing(
        &Level::floor().with(Block::wall(3.0).moved([1.0, 0.0, 0.0]).cuboid()),
        CharacterConfig::default(),
    );
    let options = UpdateOptions::default().with_dt(0.5);
    hero.update_with(&mut stage.world, Intent::velocity([6.0, 0.0, 0.0]), options).unwrap();
    assert_near(hero.feet().x, 0.64, 1e-4);
    let options = options.with_filter(QueryFilter::new().exclude_collider(stage.colliders[1]));
    hero.update_with(&mut stage.world, Intent::velocity([6.0, 0.0, 0.0]), options).unwrap();
    assert_near(hero.feet().x, 3.64, 1e-4);
}

#[test]
fn a_ray_finds_a_hitbox_on_its_body_where_the_update_has_put_it() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let head = ColliderBuilder::ball(0.1).translation(Vector::Y * 2.5).sensor(true);
    let head = game.stage.world.insert_collider(head, Some(game.hero.body()));
    let over_it = |game: &Game| {
        let ray = Ray::new(game.hero.feet() + Vector::Y * 4.0, Vector::NEG_Y);
        game.stage.world.query_pipeline().cast_ray(&ray, 2.0, true).map(|(it, _)| it)
    };
    for _ in 0..10 {
        game.tick(east(30.0));
        assert_eq!(over_it(&game), Some(head));
    }
    game.hero.teleport(&mut game.stage.world, v(-9.0, 0.01, 4.0)).unwrap();
    assert_eq!(over_it(&game), Some(head));

    game.stage.world.colliders[head].set_enabled(false);
    game.tick(east(30.0));
    assert_eq!(over_it(&game), None);
}

#[test]
fn hitboxes_with_no_groups_brake_no_lift_and_shove_nothing() {
    let dressed = |world: &mut PhysicsWorld, feet: Vector| {
        let hero = Character::spawn(world, CharacterConfig::default(), feet).unwrap();
        let wide = ColliderBuilder::cuboid(0.7, 0.9, 0.7).translation(Vector::Y * 0.9);
        world.insert_collider(wide.collision_groups(InteractionGroups::none()), Some(hero.body()));
        hero
    };
    let mut world = Stage::new(&Level::floor(), DT).world;
    let lift = RigidBodyBuilder::dynamic()
        .translation(v(9.0, 1.0, 0.0))
        .linvel(Vector::Y)
        .gravity_scale(0.0);
    world.insert(lift, ColliderBuilder::cuboid(1.0, 0.1, 1.0).mass(1e6));
    let block = RigidBodyBuilder::dynamic().translation(v(2.0, 1.0, 0.0));
    let block = world.insert(block, ColliderBuilder::cuboid(1.0, 1.0, 1.0).mass(5000.0)).0;
    let mut cast = [v(9.0, 1.11, 0.0), v(0.0, 0.01, 0.0), v(0.0, 0.01, 9.0), v(2.0, 0.01, 9.0)]
        .map(|feet| dressed(&mut world, feet));
    for _ in 0..120 {
        world.step();
        for (hero, speed) in cast.iter_mut().zip([0.0, 3.0, 3.0, 0.0]) {
            hero.update(&mut world, east(speed)).unwrap();
        }
    }
    assert_near(cast[0].feet().y, 3.11, 0.03);
    assert_near(world.bodies[block].translation().x, 2.0, 0.01);
    assert_near(cast[2].feet().x, 2.0 - 0.71, 0.001);
    assert_eq!(cast[3].feet().x, 2.0);
}
