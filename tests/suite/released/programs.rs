//! The programs in the manual of commit 9ce851a, word for word. Each is called, and must do what that manual says.

use crate::harness::{Game, Level, assert_at, assert_near, east, top, v};
use surefoot::CharacterConfig;

fn on_a_floor() -> Game {
    Game::standing(&Level::floor(), CharacterConfig::default())
}

mod readme {
    include!("9ce851a/readme.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

mod frame {
    include!("9ce851a/guide_frame.rs");

    #[test]
    fn a_held_key_walks_the_hero_away_from_the_camera() {
        let super::Game { stage, hero, .. } = super::on_a_floor();
        let mut game = Game {
            world: stage.world,
            controls: Controls::new([('w', surefoot::Action::Forward)]),
            clock: FixedStep::new(1.0 / 60.0).unwrap(),
            drawn: SmoothPose::new(hero.pose()),
            camera: FollowCamera::new(Default::default()).unwrap(),
            hero,
        };
        game.controls.set_key(&'w', true);
        let frames: Vec<_> = (0..144).map(|_| game.frame(1.0 / 144.0, [0.0; 2]).unwrap()).collect();
        let (hero, eye) = frames[143];
        super::assert_at(hero.translation, Vector::new(0.0, 0.01, -5.0), 0.17);
        assert!(eye.translation.z > hero.translation.z + 1.0 && eye.translation.y > 1.0);
    }
}

mod events {
    include!("9ce851a/guide_events.rs");

    #[test]
    fn a_long_fall_hurts_and_takes_a_coin_on_the_way() {
        let coin = ColliderBuilder::ball(0.2).sensor(true).translation(Vector::Y * 5.0);
        let mut game = super::Game::new(
            &super::Level::floor().with(coin),
            Default::default(),
            Vector::Y * 10.01,
        );
        let mut health = 100.0;
        for _ in 0..120 {
            game.stage.step();
            tick(&mut game.stage.world, &mut game.hero, &mut health).unwrap();
        }
        super::assert_near(health, 112.0 - (2.0 * game.hero.config().gravity * 10.0).sqrt(), 0.3);
        assert!(!game.stage.world.colliders.contains(game.stage.colliders[1]));
    }
}

mod hooks {
    include!("9ce851a/guide_hooks.rs");

    fn after_a_second_on(kind: u128, down_held: bool) -> Vector {
        let floor =
            ColliderBuilder::cuboid(9.0, 0.1, 9.0).translation(Vector::Y * -0.1).user_data(kind);
        let mut game =
            super::Game::standing(&super::Level::default().with(floor), Default::default());
        for _ in 0..60 {
            game.stage.step();
            tick(&mut game.stage.world, &mut game.hero, down_held).unwrap();
        }
        game.hero.feet()
    }

    #[test]
    fn a_conveyor_carries_and_a_one_way_floor_lets_it_drop() {
        super::assert_at(after_a_second_on(2, false), Vector::new(3.0, 0.01, 0.0), 0.06);
        super::assert_at(after_a_second_on(4, false), Vector::Y * 0.01, 1e-4);
        assert!(after_a_second_on(4, true).y < -2.0);
    }
}

mod ladder {
    include!("9ce851a/guide_ladder.rs");

    #[test]
    fn forward_climbs_it() {
        let ladder = ColliderBuilder::cuboid(1.0, 9.0, 2.0).sensor(true);
        let mut game =
            super::Game::standing(&super::Level::floor().with(ladder), Default::default());
        for _ in 0..60 {
            game.tick(intent(&game.hero, game.stage.colliders[1], [0.0, 1.0], 0.0, false));
        }
        super::assert_near(game.hero.feet().y, 4.9, 0.1);
    }
}

#[test]
fn a_character_walks_round_a_planet_and_another_keeps_to_its_plane() {
    let (stand_on_planet, side_on) = include!("9ce851a/guide_planet.rs");
    let centre = v(0.0, -5.0, 0.0);
    let planet = surefoot::rapier3d::prelude::ColliderBuilder::ball(5.0).translation(centre);
    let mut game = Game::standing(&Level::default().with(planet), CharacterConfig::default());
    for _ in 0..190 {
        stand_on_planet(&mut game.hero, centre).unwrap();
        game.tick(surefoot::Intent::camera_relative([0.0, 1.0], 0.0));
    }
    assert!(game.hero.is_grounded() && game.hero.feet().y < -9.5);

    let path = Game::standing(&Level::floor(), side_on)
        .play(surefoot::Intent::velocity([1.0, 0.0, 1.0]), 60);
    assert_at(path[59], v(1.0, 0.01, 0.0), 1e-3);
}

mod spawn {
    include!("9ce851a/guide_spawn.rs");

    #[test]
    fn a_place_is_free_unless_the_floor_or_a_character_is_in_it() {
        let world = super::on_a_floor().stage.world;
        let places = [[3.0, 0.1, 0.0], [3.0, -0.2, 0.0], [0.2, 0.1, 0.0]];
        let found =
            places.map(|feet| is_free(&world, &CharacterConfig::default(), feet.into()).unwrap());
        assert_eq!(found, [true, false, false]);
    }
}

mod load {
    include!("9ce851a/guide_load.rs");

    #[test]
    fn the_hero_is_back_where_it_was_saved() {
        let mut game = super::on_a_floor();
        game.play(super::east(2.0).jump(true), 10);
        let saved = game.hero.state().clone();
        game.play(super::east(2.0), 60);
        let hero = load(&mut game.stage.world, game.hero.body(), &saved).unwrap();
        assert_eq!(hero.state(), &saved);
        assert_eq!(game.stage.world.bodies[hero.body()].translation(), saved.feet());
    }
}

mod migrating {
    include!("9ce851a/migrating.rs");

    #[test]
    fn a_mover_falls_walks_and_stops_at_a_wall() {
        let wall = ColliderBuilder::cuboid(1.0, 9.0, 9.0).translation(Vector::X * 3.0);
        let world = arena::Stage::ready(&super::Level::floor().with(wall)).world;
        let mover = Mover::new(Default::default()).unwrap();
        let (mut feet, mut velocity) = (Vector::Y, Vector::X * 3.0);
        for _ in 0..60 {
            feet = walk(&mover, &world.query_pipeline(), feet, &mut velocity, 1.0 / 60.0).unwrap();
        }
        super::assert_at(feet, Vector::new(1.64, 0.01, 0.0), 1e-4);
        super::assert_at(velocity, Vector::ZERO, 1e-4);
    }
}

#[test]
fn the_tunings_jump_as_high_as_they_say() {
    let configs: [CharacterConfig; 3] = include!("9ce851a/tuning.rs");
    for (config, height) in configs.into_iter().zip([2.5, 0.6, 120.0]) {
        let path = Game::standing(&Level::floor(), config).play(east(0.0).jump(true), 60);
        assert_near(top(&path) - config.mover.skin, height, 1e-3 * height);
    }
}

/// A listing does not show whether a trait's new method has a default.
#[test]
fn its_traits_need_no_more_methods_than_they_had() {
    use surefoot::rapier3d::prelude::*;
    use surefoot::{AsWorldView, Hooks, Response, UpdateOptions, WorldView};

    struct Engine(PhysicsWorld);
    impl AsWorldView for Engine {
        fn as_world_view(&mut self) -> WorldView<'_> {
            self.0.as_world_view()
        }
    }
    struct Belts;
    impl Hooks for Belts {
        fn response(&self, _: ColliderHandle, _: &Collider) -> Response {
            Response::SOLID.with_surface_velocity(Vector::X)
        }
    }
    let Game { stage, mut hero, .. } = on_a_floor();
    let mut engine = Engine(stage.world);
    for _ in 0..60 {
        hero.update_with(&mut engine, east(0.0), UpdateOptions::default().with_hooks(&Belts))
            .unwrap();
    }
    assert_near(hero.feet().x, 1.0, 0.02);
}
