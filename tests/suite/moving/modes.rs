//! Crouching, free movement and the lock to a plane.

use crate::harness::*;

#[test]
fn a_crouch_keeps_the_feet_planted_and_standing_needs_room() {
    let roof = Block::between([1.0, 1.2, -9.0], [4.0, 3.0, 9.0]);
    for build in Build::ALL {
        let level = Level::floor()
            .with_blocks(build, [roof])
            .with(roof.moved([4.0, 0.0, 0.0]).cuboid().sensor(true));
        let mut game = Game::standing(&level, CharacterConfig::default());
        let head =
            |game: &Game| game.stage.world.colliders[game.hero.collider()].compute_aabb().maxs.y;
        assert!(game.play(east(2.0), 60)[59].x < 1.0);
        let path = [game.play(east(2.0).crouch(true), 60), game.play(Intent::idle(), 10)].concat();
        assert!(path[69].x > 2.0 && path.iter().all(|feet| (feet.y - 0.01).abs() < 1e-5));
        assert!(game.hero.is_crouched() && game.hero.height() == 1.1);
        assert_near(head(&game), 1.11, 1e-5);
        while game.hero.feet().x < 6.0 {
            assert!(!game.tick(east(2.0)).movement.crushed);
        }
        assert!(!game.hero.is_crouched());
        game.tick(Intent::idle().crouch(true));
        game.tick(Intent::idle());
        assert_near(head(&game), 1.81, 1e-5);
    }
}

#[test]
fn it_stands_up_beside_a_wall() {
    let panels = (0..12u8).map(|i| Block::new([1.0, 0.25 * Real::from(i), 0.0], [1.0, 0.25, 9.0]));
    let mut game = Game::standing(
        &Level::floor().with_blocks(Build::Mesh, panels),
        CharacterConfig::default(),
    );
    game.play(east(2.0).crouch(true), 30);
    game.tick(east(2.0));
    assert!(!game.hero.is_crouched());
}

#[test]
fn free_movement_has_no_gravity_and_up_lasts_only_while_held() {
    let mut game = Game::new(&Level::floor(), CharacterConfig::default(), Vector::Y * 9.0);
    let start = game.play(Intent::idle(), 30)[29];
    assert_eq!(game.play(Intent::idle().free(0.0).jump(true), 30)[29], start);
    assert_at(game.play(Intent::idle().free(1.0), 60)[59], start + Vector::Y * 5.0, 1e-3);
    let held = game.hero.feet();
    assert_eq!(game.play(Intent::idle().free(0.0), 30)[29], held);
    assert_near(
        game.play(Intent::camera_relative([1.0, 1.0], 0.0).free(-1.0), 60)[59].distance(held),
        5.0,
        1e-3,
    );
    game.tick(Intent::velocity([0.0, 9.0, 0.0]).free(0.0));
    assert_at(game.hero.velocity(), Vector::Y * 9.0, 1e-5);
    assert!(game.tick(Intent::idle()).movement.translation.y < 0.0);
}

#[test]
fn free_movement_neither_steps_nor_snaps_and_slides_up_anything() {
    let end = |block: Block, start: Vector| {
        let mut game =
            Game::new(&Level::floor().with(block.cuboid()), CharacterConfig::default(), start);
        game.play(east(2.0).free(0.0), 60)[59]
    };
    assert_at(end(Block::wall(0.39), v(-1.0, 0.01, 0.0)), v(-0.36, 0.01, 0.0), 1e-4);
    assert_at(end(Block::wall(0.2), v(0.5, 0.21, 0.0)), v(2.5, 0.21, 0.0), 1e-4);
    assert!(end(Block::slope(60.0, 9.0), v(-0.5, 0.01, 0.0)).y > 0.5);
}

#[test]
fn a_plane_lock_holds_against_input_walls_and_knocks() {
    let config =
        CharacterConfig::default().with_mover(MoverConfig::default().with_plane_lock(Vector::Z));
    let blocks = [
        Block::between([0.0, 0.0, -3.0], [1.0, 0.3, 3.0])
            .turned(Vector::Y, 30.0)
            .moved([1.0, 0.0, 0.0]),
        Block::new([0.0, -0.5, 0.0], [2.0, 1.0, 4.0])
            .turned(Vector::X, 20.0)
            .moved([4.0, 0.1, 0.0]),
        Block::wall(9.0).turned(Vector::Y, 40.0).moved([7.0, 0.0, 0.0]),
    ];
    let mut game = Game::standing(&Level::floor().with_blocks(Build::Mesh, blocks), config);
    game.hero.knock_back([0.0, 0.0, 5.0]).unwrap();
    let path = game.play(Intent::velocity([4.0, 0.0, 2.0]), 150);
    assert!(path.iter().all(|feet| feet.z == 0.0) && top(&path) > 0.3);
    assert_at(path[149], v(7.0 - 0.36 / Real::to_radians(40.0).cos(), 0.01, 0.0), 1e-3);
    assert_at(game.hero.forward(), Vector::X, 1e-5);
    assert_at(game.hero.velocity(), Vector::ZERO, 1e-4);
}

#[test]
fn a_stick_is_slowed_for_as_long_as_a_ceiling_keeps_it_crouched() {
    let roof = Block::between([1.0, 1.2, -9.0], [30.0, 2.0, 9.0]).cuboid();
    let mut game = Game::standing(&Level::floor().with(roof), CharacterConfig::default());
    let stick = Intent::camera_relative([1.0, 0.0], 0.0);
    assert_near(game.play(stick.crouch(true), 60)[59].x, 2.5, 1e-3);
    assert_near(game.play(stick, 60)[59].x, 5.0, 1e-3);
}

#[test]
fn free_movement_is_left_by_a_jump_or_with_a_knock() {
    let floating = || {
        let mut game = Game::new(&Level::default(), CharacterConfig::default(), Vector::ZERO);
        game.play(Intent::idle().free(0.0), 30);
        game
    };
    assert_near(top(&floating().play(Intent::idle().jump(true), 60)), 1.2, 1e-3);
    let mut game = floating();
    game.hero.knock_back([0.0, 6.0, 0.0]).unwrap();
    assert_near(top(&game.play(Intent::idle(), 60)), 1.2, 1e-3);
}

#[test]
fn a_launch_goes_as_high_from_a_fall_as_from_a_jump() {
    for ticks in [5, 35] {
        let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
        let from = game.play(Intent::idle().jump(true), ticks)[ticks - 1].y;
        game.hero.launch([0.0, 9.0, 0.0]).unwrap();
        assert_near(top(&game.play(Intent::idle(), 60)) - from, 81.0 / 30.0, 1e-3);
    }
}

#[test]
fn a_jump_of_no_height_leaves_gravity_alone() {
    let config = CharacterConfig::default().with_jump(0.0, 0.4);
    assert_eq!((config.jump_height, config.gravity), (0.0, 15.0));
}

/// A turn of up splits a knock into parts that cancel, of which only one outlasts the flight.
#[test]
fn free_movement_brings_back_no_knock_that_was_spent() {
    let mut game = Game::at_rate(60.0, &Level::default(), CharacterConfig::default(), Vector::ZERO);
    game.hero.knock_back(Vector::X * 20.0).unwrap();
    game.hero.set_up(Vector::X + Vector::Y).unwrap();
    game.play(Intent::idle(), 30);
    game.hero.set_up(Vector::Y).unwrap();
    game.play(Intent::idle(), 1);
    game.hero.set_up(Vector::X).unwrap();
    game.hero.knock_back(Vector::Z * 20.0).unwrap();
    game.hero.set_up(Vector::X + Vector::Z).unwrap();
    game.play(Intent::idle(), 60);
    game.hero.set_up(Vector::Y).unwrap();
    game.play(Intent::idle(), 1);
    let before = game.hero.velocity();
    game.tick(Intent::idle().free(0.0));
    let after = game.hero.velocity();
    assert!(after.length() > 1.0, "{after}");
    assert!(before.dot(after.normalize()) >= after.length(), "from {before} to {after}");
}
