//! Platforms that the game teleports or removes, and that throw no one.

use super::platforms::{board, deck, machine};
use crate::harness::*;
use surefoot::RidingConfig;

#[test]
fn a_slope_that_is_teleported_under_a_slide_is_not_ridden() {
    let slope = ColliderBuilder::cuboid(5.0, 0.1, 3.0).rotation(Vector::Z);
    let way = |time: Real| v(-time, 0.0, Real::from(time > 0.25));
    let level = Level::default().with_machine(slope, move |time| Pose::from_translation(way(time)));
    let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.55);
    for _ in 0..25 {
        game.tick(Intent::idle());
        assert!(game.hero.ride_velocity().length() < 1.1, "{}", game.hero.ride_velocity());
    }
    assert!(matches!(game.hero.support(), Support::Steep(_)));
}

#[test]
fn a_teleported_or_removed_platform_flings_no_one() {
    for (distance, way) in
        [1.0, 3.0, 100.0].into_iter().flat_map(|distance| [0, 1, 2].map(|way| (distance, way)))
    {
        let mut game = Game::standing(
            &Level::default().with_body(RigidBodyBuilder::kinematic_position_based(), deck(4.0)),
            CharacterConfig::default(),
        );
        let (handle, world) = (game.stage.body_handle(0), &mut game.stage.world);
        match way {
            0 => world.bodies[handle].set_translation(Vector::X * distance, true),
            1 => world.bodies[handle].set_next_kinematic_translation(Vector::X * distance),
            _ => drop(world.remove_body(handle)),
        }
        let path = game.play(Intent::idle().jump(true), 20);
        assert!(
            path[19].x < 1.001 && level_part(game.hero.velocity()) == Vector::ZERO,
            "{distance} m, way {way}: {}",
            path[19]
        );
    }
    for driver in DRIVERS {
        let mut run = board(
            driver,
            scene_spec(),
            machine(4.0, |time| Vector::X * if time > 0.1 { 100.0 } else { 0.0 }),
            0.0,
        );
        run.wait(0.5);
        assert_eq!(level_part(run.feet()), Vector::ZERO);
    }
}

/// As when a respawn, or a load, puts both where they belong.
#[test]
fn a_platform_that_is_posed_under_it_from_afar_does_not_throw_it() {
    for place in [v(0.0, 2.3, 0.0), v(0.0, 3.0, 0.0), v(6.0, 0.0, 0.0)] {
        let mut world = PhysicsWorld::new();
        let deck = ColliderBuilder::cuboid(2.0, 0.1, 2.0);
        let lift = world.insert(RigidBodyBuilder::kinematic_position_based(), deck).0;
        world.step();
        let feet = place + Vector::Y * 0.11;
        let mut hero = Character::spawn(&mut world, CharacterConfig::default(), feet).unwrap();
        for _ in 0..30 {
            world.bodies[lift].set_next_kinematic_translation(place);
            world.step();
            hero.update(&mut world, Intent::idle()).unwrap();
        }
        assert_at(hero.feet(), feet, 0.01);
    }
}

/// As when a client corrects a ship by the server's pose.
#[test]
fn a_small_correction_of_a_deck_under_way_is_no_speed() {
    let bodies = [RigidBodyBuilder::kinematic_velocity_based(), RigidBodyBuilder::dynamic()];
    let nudges = [Vector::X * 0.03, Vector::Z * -0.3, Vector::Y * 0.02];
    for (body, nudge) in bodies.iter().flat_map(|body| nudges.map(|it| (body, it))) {
        for (hz, jumps) in [30.0, 60.0, 240.0].into_iter().flat_map(|it| [(it, true), (it, false)])
        {
            let body = body.clone().gravity_scale(0.0).linvel(Vector::X * 2.0);
            let level = Level::default().with_body(body, deck(4.0).mass(1e9));
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            game.play(Intent::idle(), 10);
            let handle = game.stage.body_handle(0);
            let deck = &mut game.stage.world.bodies[handle];
            deck.set_translation(deck.translation() + nudge, true);
            for _ in 0..5 {
                game.tick(Intent::idle().jump(jumps));
                assert_at(game.hero.ride_velocity(), Vector::X * 2.0, 0.01);
            }
        }
    }
}

#[test]
fn a_small_correction_of_a_parked_deck_is_no_speed() {
    let bodies =
        [RigidBodyBuilder::kinematic_velocity_based, RigidBodyBuilder::kinematic_position_based];
    let config = CharacterConfig::default().with_riding(RidingConfig::default().with_inertia(true));
    for (body, hz) in bodies.into_iter().flat_map(|body| [60.0, 240.0].map(|hz| (body, hz))) {
        for (nudge, jumps) in [(Vector::X * 0.05, true), (Vector::Y * 0.05, false)] {
            let level = Level::default().with_body(body(), deck(4.0));
            let mut game = Game::at_rate(hz, &level, config, Vector::Y * 0.01);
            game.play(Intent::idle(), 10);
            let handle = game.stage.body_handle(0);
            game.stage.world.bodies[handle].set_translation(nudge, true);
            let end = game.play(Intent::idle().jump(jumps), 10)[9];
            assert_near(end.x, nudge.x, 1e-3);
            assert!(jumps || (end.y - 0.06).abs() < 1e-3, "{hz} Hz: {end}");
        }
    }
}

#[test]
fn it_keeps_its_place_on_a_dynamic_ship_that_is_corrected() {
    for hz in [60.0, 240.0] {
        let ship = RigidBodyBuilder::dynamic().gravity_scale(0.0).linvel(Vector::X * 3.0);
        let level = Level::default().with_body(ship, deck(4.0).mass(1e9));
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
        let place = |game: &Game| game.hero.feet() - game.stage.body(0).translation();
        game.play(Intent::idle(), 10);
        let (first, handle) = (place(&game), game.stage.body_handle(0));
        for _ in 0..10 {
            let ship = &mut game.stage.world.bodies[handle];
            ship.set_translation(ship.translation() + Vector::Z * 0.05, true);
            game.play(Intent::idle(), 5);
        }
        assert_at(place(&game), first, 1e-3);
    }
}
