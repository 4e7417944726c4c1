//! What a game does to a character that is aboard: it spawns, teleports, loads and resizes it.

use crate::harness::*;

const VOYAGES: [[Real; 3]; 4] =
    [[30.0, 0.0, 0.0], [-1.0, 0.0, 9.0], [0.0, -8.0, 0.0], [5.0, 3.0, 0.0]];

fn ship(velocity: [Real; 3]) -> Stage {
    let body = RigidBodyBuilder::kinematic_velocity_based().linvel(velocity.into());
    Stage::ready(&Level::default().with_body(body, Block::floor().cuboid()))
}

fn deck(game: &Game) -> Vector {
    game.stage.body(0).translation()
}

fn aboard(velocity: [Real; 3], feet: Vector) -> Game {
    let stage = ship(velocity);
    let feet = stage.body(0).translation() + feet;
    let mut game = Game::on(stage, CharacterConfig::default(), feet);
    game.play(Intent::idle(), 60);
    game
}

#[track_caller]
fn assert_ends_at(game: &mut Game, place: Vector) {
    game.play(Intent::idle(), 90);
    assert_at(game.hero.feet() - deck(game), place.with_y(0.01), 0.01);
}

#[test]
fn one_that_is_put_on_a_deck_goes_with_it() {
    for (velocity, height) in VOYAGES.into_iter().flat_map(|it| [0.0, 0.01, 0.3].map(|y| (it, y))) {
        let mut game = aboard(velocity, Vector::Y * height);
        assert_ends_at(&mut game, Vector::ZERO);
        for updates_first in [false, true] {
            let place = v(3.0, height, 2.0);
            let feet = deck(&game) + place;
            game.hero.teleport(&mut game.stage.world, feet).unwrap();
            if updates_first {
                game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
            }
            assert_ends_at(&mut game, place);
        }
    }
}

#[test]
fn a_game_may_give_it_the_deck_s_velocity_itself() {
    for height in [0.01, 2.0] {
        let mut game = aboard(VOYAGES[0], Vector::ZERO);
        let feet = deck(&game) + Vector::Y * height;
        game.hero.teleport(&mut game.stage.world, feet).unwrap();
        game.hero.launch(VOYAGES[0]).unwrap();
        assert_ends_at(&mut game, Vector::ZERO);
    }
}

#[test]
fn a_state_without_handles_stays_aboard() {
    for velocity in VOYAGES {
        let mut game = aboard(velocity, Vector::ZERO);
        let state = game.hero.state().without_handles();
        game.hero.restore(&mut game.stage.world, &state).unwrap();
        assert!(game.tick(Intent::idle()).movement.is_grounded(), "{velocity:?}");
        assert_ends_at(&mut game, Vector::ZERO);
    }
}

#[test]
fn a_change_of_size_throws_no_one() {
    for (velocity, scale) in VOYAGES.into_iter().flat_map(|it| [0.3, 0.9, 2.0].map(|by| (it, by))) {
        let mut game = aboard(velocity, Vector::ZERO);
        let mover = game.hero.config().mover.scaled(scale).with_skin(0.01);
        game.hero.set_config(game.hero.config().with_mover(mover)).unwrap();
        for _ in 0..30 {
            game.tick(Intent::idle());
            assert_at(game.hero.feet() - deck(&game), Vector::Y * 0.01, 0.01);
        }
    }
}

#[test]
fn a_very_short_tick_does_not_spoil_its_frame() {
    for dt in [1e-3, 1e-4, 1e-5, 1e-6] {
        let mut game = aboard(VOYAGES[0], Vector::ZERO);
        game.play(Intent::idle(), 600);
        game.stage.world.integration_parameters.dt = dt;
        game.tick(Intent::idle().jump(true));
        game.stage.world.integration_parameters.dt = 1.0 / 60.0;
        game.play(Intent::idle().jump(true), 30);
        assert_ends_at(&mut game, Vector::ZERO);
    }
}

#[test]
fn one_with_its_own_velocity_is_at_rest_on_the_deck_that_it_is_spawned_on() {
    for steps_first in [true, false] {
        let mut world = PhysicsWorld::new();
        let deck = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 20.0);
        let deck = world.insert(deck, ColliderBuilder::cuboid(50.0, 0.1, 5.0)).0;
        world.step();
        let aboard = |world: &PhysicsWorld| world.bodies[deck].translation() + Vector::Y * 0.11;
        let feet = aboard(&world);
        let mut hero = Character::spawn(&mut world, CharacterConfig::default(), feet).unwrap();
        for tick in 0..30 {
            if steps_first || tick > 0 {
                world.step();
            }
            hero.update(&mut world, Intent::driven(hero.relative_velocity()).gravity(true))
                .unwrap();
        }
        assert_at(hero.feet(), aboard(&world), 0.001);
    }
}

/// It stands over the axle of a heavy plank, whose top goes through that axle.
#[test]
fn a_plank_that_rocks_underfoot_gives_a_jump_no_level_speed() {
    let plank = RigidBodyBuilder::dynamic().lock_translations().angvel(Vector::Z * 1.5);
    let top = ColliderBuilder::cuboid(0.3, 0.001, 0.7).mass(1e6);
    let mut game =
        Game::new(&Level::default().with_body(plank, top), Default::default(), Vector::Y * 0.011);
    game.play(Intent::idle(), 3);
    assert!(game.hero.is_grounded());
    game.play(Intent::idle().jump(true), 3);
    assert!(!game.hero.is_grounded());
    assert_near(game.hero.ride_velocity().x, 0.0, 0.05);
}

/// Its deck sets off, and takes it toward one who stands on the quay.
#[test]
fn one_who_stands_by_is_not_taken_for_a_fellow_rider() {
    let path = |time: Real| Pose::translation(6.0 * (time - 0.5).max(0.0), 0.0, 0.0);
    let deck = Block::between([-9.0, -1.0, -1.0], [9.0, -0.001, 0.0]).cuboid();
    let quay = Block::between([-9.0, -1.0, 0.0], [9.0, 0.0, 9.0]).cuboid();
    let level = Level::default().with_machine(deck, path).with(quay);
    let mut game = Game::new(&level, CharacterConfig::default(), v(0.0, 0.01, -0.1));
    let world = &mut game.stage.world;
    let mut other = Character::spawn(world, Default::default(), v(0.69, 0.01, 0.1)).unwrap();
    for tick in 0..=30 {
        game.tick(Intent::idle());
        other.update(&mut game.stage.world, Intent::idle()).unwrap();
        let apart = game.hero.feet().distance(other.feet());
        assert!(apart > 0.695, "tick {tick}: {apart}");
    }
}
