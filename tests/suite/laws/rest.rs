//! With nothing asked, everything comes to rest and falls asleep, and wakes when it should.

use super::play::{Entry, Play, View};
use super::scene::{Aboard, Scene, direction};
use super::seeds;
use crate::harness::*;

/// Seconds. A ball that is kicked at 8 m/s takes about 20 to roll out against its damping.
const PATIENCE: Real = 40.0;

fn is_asleep(play: &Play<'_>) -> bool {
    let bodies = play.cast.iter().map(Character::body).chain(play.props.iter().copied());
    bodies.map(|body| &play.world.bodies[body]).all(RigidBody::is_sleeping)
}

fn assert_holds(entry: Entry, aboard: Aboard, has_moves: bool) {
    for seed in seeds(100) {
        let scene = Scene { by_velocity: true, ..Scene::random(seed, aboard, 150) };
        let scene = if has_moves { scene.with_moves(seed) } else { scene };
        let place = direction(&mut fastrand::Rng::with_seed(seed)) * 50.0;
        let mut play =
            Play::new(&scene, View { may_sleep: true, ..View::plain(entry) }.placed_at(place));
        (0..150).for_each(|_| drop(play.tick()));
        let slept = (0..(PATIENCE / scene.dt) as usize).any(|_| {
            play.tick();
            is_asleep(&play)
        });
        assert!(slept, "seed {seed} stays awake");

        let places: Vec<Vector> = play.cast.iter().map(Character::feet).collect();
        for _ in 0..60 {
            play.tick();
            assert!(is_asleep(&play), "seed {seed} wakes by itself");
        }
        assert!(play.cast.iter().map(Character::feet).eq(places), "seed {seed} creeps");

        // What it touches may have leant on it.
        let touched = play.cast[0].update(&mut play.world, Intent::idle()).unwrap();
        play.cast[0].teleport(&mut play.world, place + Vector::Y * 99.0).unwrap();
        play.world.step();
        for touch in touched.movement.touches() {
            let body = &play.world.bodies[play.world.colliders[touch.collider].parent().unwrap()];
            assert!(!(body.is_dynamic() && body.is_sleeping()), "seed {seed} sleeps on");
        }
    }
}

#[test]
fn among_props() {
    assert_holds(Entry::Character, Aboard::Props, false);
}

#[test]
fn among_characters() {
    assert_holds(Entry::Character, Aboard::Characters, false);
    assert_holds(Entry::Batch, Aboard::Characters, false);
}

#[test]
fn with_every_move_on() {
    assert_holds(Entry::Character, Aboard::Props, true);
    assert_holds(Entry::Batch, Aboard::Characters, true);
}

#[test]
fn a_plank_that_trembles_nearby_does_not_keep_it_awake() {
    let mut world = PhysicsWorld::new();
    world.insert_collider(Block::floor().cuboid(), None);
    // It lies aslant, so that its box holds the capsule, though it is half a metre off.
    let pose =
        Pose::from_parts(v(0.6, 0.5, 0.6), Rotation::from_rotation_y(Real::to_radians(45.0)));
    let plank = RigidBodyBuilder::dynamic().pose(pose).gravity_scale(0.0);
    let (plank, _) = world.insert(plank, ColliderBuilder::cuboid(2.0, 0.05, 0.05));
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
    for tick in 0..120 {
        let speed = [0.08, -0.04, -0.04][tick % 3];
        world.bodies[plank].set_linvel(Vector::Y * speed, true);
        world.step();
        hero.update(&mut world, Intent::idle()).unwrap();
    }
    assert!(world.bodies[hero.body()].is_sleeping());
}

/// The gap to it is rounded at the scale of its corners.
#[test]
fn it_stands_still_on_a_vast_slope_with_any_up() {
    for seed in 0..900 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (turn, place) = (arena::shapes::rotation(random), arena::shapes::point(random, 1.0));
        let slope = Block::slope(40.0, 300.0).moved(Vector::Z * (120.0 * random.f32()));
        let slope = slope.posed(Pose::from_parts(place, turn));
        let mover = MoverConfig::default().with_up(turn * Vector::Y).with_slope_limit(1.1);
        let config = CharacterConfig::default().with_mover(mover).scaled(0.6);
        let level = Level::of(Build::ALL[seed as usize % 4], [slope]);
        let path = Game::new(&level, config, place + mover.up * 0.25).play(Intent::idle(), 40);
        assert!(path[30..].iter().all(|it| *it == path[30]), "seed {seed}");
    }
}

#[test]
fn jammed_in_a_crevice_it_keeps_no_speed_from_the_lift_that_threw_it() {
    for degrees in [0.03, 3.0, 12.0] {
        let side = |x: Real| {
            Block::new([0.862 * x, 0.0, 0.0], [1.0, 18.0, 18.0]).turned(Vector::Z, -degrees * x)
        };
        let lift = ColliderBuilder::cuboid(0.1, 0.1, 0.1);
        let level = Level::of(Build::Cuboids, [-1.0, 1.0].map(side))
            .with_machine(lift, |time| Pose::translation(0.0, 8.0 * time - 0.1, 0.0));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
        game.play(Intent::idle(), 10);
        assert!(game.hero.ride_velocity().y > 7.0);
        let lift = game.stage.body_handle(2);
        game.stage.world.bodies[lift].set_enabled(false);
        game.play(Intent::idle(), 400);
        assert!(game.stage.world.bodies[game.hero.body()].is_sleeping(), "{degrees}°");
    }
}

#[test]
fn jammed_on_a_head_in_a_corner_it_keeps_no_speed_from_its_last_ride() {
    for velocity in [v(0.0, -0.3, 0.0), v(0.4, 0.1, -0.2), v(0.1, -0.1, 0.3)] {
        let walls = [[0.5, 2.0, 0.0], [0.0, 2.0, 0.5]].map(Vector::from);
        let wall = |at: Vector| Block::new(at * v(1.72, 1.0, 1.72), 9.0 - 16.0 * at.with_y(0.0));
        let tray = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::Y * 2.0);
        let level = Level::default()
            .with_body(tray.linvel(velocity), ColliderBuilder::cuboid(0.2, 0.01, 0.2))
            .with_blocks(Build::Cuboids, walls.map(wall).into_iter().chain([Block::floor()]));
        let mut game = Game::new(&level, CharacterConfig::default(), v(-0.05, 2.02, -0.05));
        let mut under =
            Character::spawn(&mut game.stage.world, Default::default(), v(-0.2, 0.01, -0.15))
                .unwrap();
        for tick in 0..300 {
            if tick == 4 {
                assert_at(game.hero.ride_velocity(), velocity, 0.01);
                let tray = game.stage.body_handle(0);
                game.stage.world.bodies[tray].set_enabled(false);
            }
            game.tick(Intent::idle());
            under.update(&mut game.stage.world, Intent::idle()).unwrap();
        }
        assert!(game.hero.feet().y > 1.5, "it slipped off, after {velocity}");
        assert!(game.stage.world.bodies[game.hero.body()].is_sleeping(), "after {velocity}");
    }
}

/// So far out, one tick's move of the platform is lost in rounding.
#[test]
fn far_from_the_origin_it_learns_that_a_slow_platform_has_stopped() {
    let place = Vector::X * 4000.0;
    let deck = RigidBodyBuilder::kinematic_velocity_based().translation(place - Vector::Y * 0.1);
    let deck = deck.linvel(Vector::Z * 0.1);
    let level = Level::default().with_body(deck, ColliderBuilder::cuboid(2.0, 0.1, 2.0));
    let mut game =
        Game::at_rate(240.0, &level, CharacterConfig::default(), place + Vector::Y * 0.01);
    game.play(Intent::idle(), 20);
    assert_near(game.hero.ride_velocity().z, 0.1, 0.01);
    let deck = game.stage.body_handle(0);
    game.stage.world.bodies[deck].set_linvel(Vector::ZERO, true);
    game.play(Intent::idle(), 400);
    assert_eq!(game.hero.ride_velocity(), Vector::ZERO);
    assert!(game.stage.world.bodies[game.hero.body()].is_sleeping());
}

/// It stands off the top of a light ball, which rolls it against a wall.
#[test]
fn a_ball_is_not_shot_back_under_a_rider_that_a_wall_holds() {
    for (hz, mass) in [20.0, 30.0, 60.0].into_iter().flat_map(|hz| [3.0, 10.0].map(|it| (hz, it))) {
        let ball = RigidBodyBuilder::dynamic().translation(Vector::Y * 0.6);
        let level = Level::floor()
            .with_body(
                ball.linear_damping(3.0).angular_damping(3.0),
                ColliderBuilder::ball(0.6).mass(mass),
            )
            .with(Block::between([0.7, 0.0, -5.0], [1.0, 3.0, 5.0]).cuboid());
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), v(0.2, 1.19, 0.0));
        let path = game.play(Intent::idle(), (5.0 * hz) as usize);
        let furthest = path.iter().map(|it| it.x).fold(0.0, Real::max);
        let at_wall = path.iter().skip_while(|it| it.x < furthest - 0.001);
        let back = at_wall.map(|it| furthest - it.x).fold(0.0, Real::max);
        assert!(
            furthest > 0.33 && back < 0.02,
            "{hz} Hz, {mass} kg: to {furthest}, back by {back}"
        );
    }
}

#[test]
fn it_rests_in_a_wedge_that_a_machine_has_closed_on_its_skin() {
    for (hz, degrees) in [30.0, 60.0].into_iter().flat_map(|hz| [0.5, 2.0].map(|it| (hz, it))) {
        let wall = Block::between([0.36, 0.0, -9.0], [1.0, 3.0, 9.0]);
        let level = Level::of(Build::Cuboids, [Block::floor(), wall]);
        let mut world = Stage::new(&level, 1.0 / hz).world;
        let turn = Rotation::from_rotation_y(Real::to_radians(degrees));
        let door = RigidBodyBuilder::kinematic_velocity_based()
            .pose(Pose::from_parts(v(-0.553, 1.5, 0.0), turn))
            .linvel(Vector::X);
        let door = world.insert(door, ColliderBuilder::cuboid(0.1, 1.4, 5.0)).0;
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
        let mut play = |world: &mut PhysicsWorld, seconds: Real| {
            for _ in 0..(seconds * hz).round() as usize {
                world.step();
                assert!(!hero.update(world, Intent::idle()).unwrap().movement.crushed);
            }
            (hero.feet(), world.bodies[hero.body()].is_sleeping())
        };
        play(&mut world, 0.1);
        world.bodies[door].set_linvel(Vector::ZERO, true);
        let (feet, _) = play(&mut world, 1.0);
        assert_eq!(play(&mut world, 2.0), (feet, true), "{hz} Hz, {degrees}°");
    }
}
