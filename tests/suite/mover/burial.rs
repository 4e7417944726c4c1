//! A capsule deep in the level comes out, with bounded work in each update.

use crate::harness::*;
use arena::burials::{Burial, burials};
use std::cell::Cell;
use std::rc::Rc;

#[test]
fn buried_in_voxels_or_anything_else_it_comes_out() {
    for Burial { name, level, feet } in burials() {
        let mut game = Game::new(&level, CharacterConfig::default(), feet);
        let judge = arena::judge::Judge::new(&level, Spec::default());
        let is_out = |_: &usize| {
            let report = game.tick(east(1.0));
            assert!(!report.events().contains(&CharacterEvent::Crushed), "{name}");
            let overlaps = judge.gap(game.hero.feet()) < -2e-3;
            assert!(report.movement.crushed || !overlaps, "{name}: {report:?}");
            !report.movement.crushed
        };
        assert!((0..60).find(is_out).is_some(), "{name}: at {}", game.hero.feet());
        game.play(Intent::idle(), 5);
        assert!(game.hero.is_grounded(), "{name}: at {}", game.hero.feet());
        assert_near(game.hero.feet().y, 0.01, 1e-3);
    }
}

#[test]
fn the_work_of_an_update_does_not_grow_with_the_burial() {
    // The hooks are asked about each collider that a move looks at.
    let most_asked = |depth: Real| {
        let cube = |i: u16| {
            let cell = v((i % 24).into(), -Real::from(i / 576), (i / 24 % 24).into());
            Block::new(cell * 0.5 - v(6.0, 0.25, 6.0), [0.5; 3])
        };
        let level = Level::of(Build::Cuboids, (0..576 * (2.0 * depth + 2.0) as u16).map(cube));
        let mut game = Game::new(&level, CharacterConfig::default(), v(0.1, -depth, 0.1));
        let asked = Rc::new(Cell::new(0));
        let counter = asked.clone();
        game.hooks = Box::new(move |_, _: &Collider| {
            counter.set(counter.get() + 1);
            Response::SOLID
        });
        let most = (0..10).map(|_| (game.tick(Intent::idle()), asked.take()).1).max();
        assert!(!game.tick(Intent::idle()).movement.crushed);
        most.unwrap()
    };
    for depth in [3.0, 6.0, 20.0] {
        let asked = most_asked(depth);
        assert!(asked < 10_000, "{asked} colliders at a depth of {depth}");
    }
}

#[test]
fn it_is_stuck_and_walks_nowhere_until_it_is_out() {
    let Burial { level, feet, .. } = burials().find(|it| it.name.contains("2000 cuboids")).unwrap();
    let mut game = Game::new(&level, CharacterConfig::default(), feet);
    let mut stuck = 0;
    loop {
        let before = game.hero.feet();
        let movement = game.tick(east(3.0)).movement;
        if !movement.stuck {
            assert!(!movement.crushed && game.hero.feet().y > 0.0, "{movement:?}");
            break;
        }
        assert!(movement.crushed && !movement.is_grounded(), "{movement:?}");
        assert_eq!(level_part(game.hero.feet()), level_part(feet));
        assert!(game.hero.feet().y > before.y);
        stuck += 1;
    }
    assert!((2..30).contains(&stuck), "{stuck}");
}

#[test]
fn it_comes_out_of_a_moving_body_of_many_parts() {
    let block = arena::level::voxel_columns(Vector::splat(0.25), 20, |_, _| 16);
    let level = Level::default().with_machine(block, |time| Pose::translation(time, -4.0, 0.0));
    let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * -2.2);
    assert_near(game.play(Intent::idle(), 30)[29].y, 0.01, 1e-3);
}

#[test]
fn it_comes_out_of_a_moving_body_of_many_colliders() {
    let mut game = Game::new(&Level::default(), CharacterConfig::default(), Vector::Y * -2.2);
    let world = &mut game.stage.world;
    let ship =
        world.insert_body(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 0.1));
    for (x, z) in [(-4.0, -4.0), (-4.0, 4.0), (4.0, -4.0), (4.0, 4.0)] {
        let chunk = arena::level::voxel_columns(Vector::splat(0.25), 16, |_, _| 24);
        world.insert_collider(chunk.translation(v(x, -6.0, z)), Some(ship));
    }
    for _ in 0..30 {
        assert!(!game.tick(Intent::idle()).events().contains(&CharacterEvent::Crushed));
    }
    assert_near(game.hero.feet().y, 0.01, 1e-3);
}

/// Between two thin walls, at x = 0 and z = 0.
fn cornered(build: Build) -> Game {
    let walls = [
        Block::between([0.0, 0.0, -9.0], [0.02, 9.0, 0.0]),
        Block::between([-9.0, 0.0, 0.0], [0.0, 9.0, 0.02]),
        Block::floor(),
    ];
    let level = Level::of(build, walls);
    let mut game = Game::new(&level, CharacterConfig::default(), v(-0.5, 0.01, -0.5));
    game.play(Intent::velocity(v(2.0, 0.0, 2.0)), 20);
    game
}

#[test]
fn a_block_that_is_put_on_it_does_not_push_it_through_a_thin_wall() {
    let mut through = Vec::new();
    for (seed, build) in (0..600).zip(Build::ALL.into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut about = |most: Real| most * (2.0 * random.f32() - 1.0);
        let mut game = cornered(build);
        let block = Block::new([0.0; 3], [1.6, 3.0, 1.6])
            .turned(Vector::Y, about(45.0))
            .turned(Vector::X, about(20.0))
            .moved([-0.6 + about(0.4), 1.0, -0.6 + about(0.4)]);
        game.stage.world.insert_collider(block.cuboid(), None);
        if game.play(Intent::idle(), 5).iter().any(|feet| feet.x > 0.0 || feet.z > 0.0) {
            through.push(seed);
        }
    }
    assert!(through.is_empty(), "{through:?}");
}

#[test]
fn a_parked_machine_that_appears_around_it_does_not_put_it_through_a_wall() {
    for build in Build::ALL {
        let mut game = cornered(build);
        let machine = Block::between([-8.0, -1.0, -8.0], [0.1, 9.0, 0.1]).cuboid();
        game.stage.world.insert(RigidBodyBuilder::kinematic_position_based(), machine);
        for feet in game.play(Intent::idle(), 10) {
            assert!(feet.x < 0.0 && feet.z < 0.0 && feet.y > -1e-3, "{build:?}: {feet}");
        }
        assert!(game.hero.feet().length() > 8.0, "{build:?}: {}", game.hero.feet());
    }
}

#[test]
fn buried_in_its_ride_it_does_not_go_through_a_wall_that_it_does_not_touch() {
    let deck = Block::between([-8.0, -1.0, -8.0], [-0.1, 0.0, 8.0]).cuboid();
    let body = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Z * 0.5);
    let wall = Block::between([0.0, -20.0, -20.0], [0.02, 20.0, 20.0]).cuboid();
    let level = Level::default().with(wall).with_body(body, deck);
    let mut game = Game::new(&level, CharacterConfig::default(), v(-0.6, 0.01, 0.0));
    game.play(Intent::idle(), 5);
    let (cargo, ship) = (
        arena::level::voxel_columns(Vector::splat(0.25), 16, |_, _| 32),
        game.stage.body_handle(1),
    );
    game.stage.world.insert_collider(cargo.translation(v(-4.25, -1.0, 0.0)), Some(ship));
    for feet in game.play(Intent::idle(), 10) {
        assert!(feet.x < 0.0, "{feet}");
    }
}
