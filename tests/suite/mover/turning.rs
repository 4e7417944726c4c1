//! Turns of up.

use crate::harness::*;
use arena::shapes::point;
use fastrand::Rng;

fn middle(hero: &Character) -> Vector {
    hero.feet() + hero.up() * (0.5 * hero.height())
}

#[test]
fn up_turns_into_wall_and_stays_on_its_side() {
    for (build, thickness) in
        Build::ALL.into_iter().flat_map(|build| [0.01, 0.1, 1.0].map(|thick| (build, thick)))
    {
        for (degrees, yaw) in [10.0, 30.0, 60.0, 90.0, 135.0, 179.0]
            .into_iter()
            .flat_map(|degrees| [0.0, 40.0].map(|yaw| (degrees, yaw)))
        {
            let wall = Block::between([0.36, -1.0, -50.0], [0.36 + thickness, 50.0, 50.0]);
            let level = Level::floor().with_blocks(build, [wall]);
            let mut game = Game::standing(&level, CharacterConfig::default());
            let (sin, cos) = Real::to_radians(degrees).sin_cos();
            game.hero.set_up(toward(yaw) * sin + Vector::Y * cos).unwrap();
            let case = format!("{build:?}, {thickness} thick, {degrees}° toward {yaw}°");
            for _ in 0..5 {
                assert!(!game.tick(Intent::idle()).movement.crushed, "{case}");
                let bounds = game.stage.world.colliders[game.hero.collider()].compute_aabb();
                assert!(bounds.maxs.x < 0.36 && bounds.mins.y > 0.0, "{case}: {bounds:?}");
            }
        }
    }
}

fn room(half: Vector) -> impl Iterator<Item = Block> {
    let side =
        move |way: Vector| Block::new(way * (half + 0.01), 2.0 * half * (1.0 - way.abs()) + 0.02);
    Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(side)
}

#[test]
fn random_flips_of_up_never_leave_a_closed_room() {
    // The last two are too narrow for it to lie down in.
    let rooms = [v(3.0, 2.0, 3.0), v(1.0, 1.0, 1.0), v(0.5, 1.2, 4.0), v(0.4, 1.0, 0.4)];
    for (build, half) in Build::ALL.into_iter().flat_map(|build| rooms.map(|half| (build, half))) {
        let level = Level::of(build, room(half));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * (0.01 - half.y));
        let (mut random, mut intent) = (Rng::with_seed(1), Intent::idle());
        for tick in 0..4000 {
            // Sometimes twice in a tick.
            while random.u8(..8) == 0 {
                let axis = Vector::AXES[random.usize(..3)] * if random.bool() { 1.0 } else { -1.0 };
                game.hero.set_up(axis + point(&mut random, Real::from(tick % 2 == 0))).unwrap();
                intent = Intent::velocity(point(&mut random, 6.0)).jump(random.bool());
            }
            let crushed = game.tick(intent).movement.crushed;
            let foot = game.hero.feet() + game.hero.up() * 0.35;
            assert!(foot.abs().cmplt(half).all(), "{build:?} of {half}, tick {tick}: {foot}");
            let bounds = game.stage.world.colliders[game.hero.collider()].compute_aabb();
            let fits = bounds.mins.abs().max(bounds.maxs.abs()).cmplt(half + 2e-3).all();
            assert!(fits || (crushed && half.x < 0.9), "{build:?} of {half}, tick {tick}");
        }
        game.hero.set_up(Vector::Y).unwrap();
        game.play(Intent::idle(), 60);
        assert!(game.hero.is_grounded() && middle(&game.hero).abs().cmplt(half).all());
    }
}

#[test]
fn a_turn_of_up_that_is_yet_to_be_made_is_part_of_the_state() {
    let wall = Block::between([0.36, -1.0, -9.0], [0.46, 9.0, 9.0]);
    let mut game = Game::standing(&Level::floor().with(wall.cuboid()), CharacterConfig::default());
    game.hero.set_up(Vector::X).unwrap();
    let saved = game.hero.state().clone();
    #[cfg(feature = "serde-serialize")]
    let saved = postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
    #[cfg(feature = "serde-serialize")]
    assert!(serde_json::to_string(&saved).unwrap().starts_with(r#"{"format_2":"#));
    let first = game.play(Intent::idle(), 3);
    game.hero.restore(&mut game.stage.world, &saved).unwrap();
    assert_eq!(game.play(Intent::idle(), 3), first);
    assert!(middle(&game.hero).x < 0.0);
}

#[test]
fn loop_of_flat_faces_is_ground_all_round_with_no_step() {
    for (build, hz) in Build::ALL.into_iter().flat_map(|b| [30.0, 60.0, 144.0].map(|hz| (b, hz))) {
        for (radius, faces, speed) in
            [(5.0, 32, 20.0), (5.0, 16, 8.0), (3.0, 64, 3.0), (9.0, 24, 40.0)]
        {
            let turn = 360.0 / Real::from(faces as u8);
            let width = 2.0 * radius * Real::to_radians(0.5 * turn).tan();
            let face = Block::new([0.0, -radius - 0.1, 0.0], [width, 0.2, 4.0]);
            let blocks = (0..faces as u8).map(|i| face.turned(Vector::Z, turn * Real::from(i)));
            let level = Level::of(build, blocks);
            let mut game =
                Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * -radius);
            game.tick(Intent::idle());
            let mut degrees = 0.0;
            for tick in 0..(5.0 * hz) as usize {
                let case = format!("{build:?}, {hz} Hz, {faces} faces, tick {tick}");
                let up = game.hero.support().ground().expect(&case).surface_normal;
                degrees += degrees_between(up, game.hero.up());
                game.hero.set_up(up).unwrap();
                let report = game.tick(Intent::velocity(up.cross(Vector::Z) * speed));
                let is_step =
                    |event: &CharacterEvent| matches!(event, CharacterEvent::Stepped { .. });
                assert!(!report.events().iter().any(is_step), "{case}: {report:?}");
            }
            assert_near(degrees.to_radians() * radius / (5.0 * speed), 1.0, 0.15);
        }
    }
}

/// The ram drives the turned capsule further than the ball that it grows from has room for.
#[test]
fn a_turn_under_a_ram_stays_out_of_the_corner() {
    let config = CharacterConfig::default();
    let MoverConfig { radius, skin, .. } = config.mover;
    let feet = v(-radius - skin, skin, -radius - skin);
    for lean in (0..8u8).map(|i| toward(45.0 * Real::from(i)) * 0.2) {
        for way in [20.0, 45.0, 70.0].map(toward) {
            let corner = [0.0, -90.0].map(|yaw| Block::wall(4.0).turned(Vector::Y, yaw));
            let mut world = Stage::ready(&Level::floor().with_blocks(Build::Cuboids, corner)).world;
            let place = feet + Vector::Y * radius - way * (radius + skin + 0.3);
            let ram = RigidBodyBuilder::kinematic_velocity_based().translation(place);
            let ram = world.insert(ram, ColliderBuilder::ball(0.3)).0;
            let mut hero = Character::spawn(&mut world, config, feet).unwrap();
            world.step();
            hero.update(&mut world, Intent::idle()).unwrap();

            world.bodies[ram].set_linvel(way * 10.0, true);
            world.step();
            hero.set_up(Vector::Y + lean).unwrap();
            hero.update(&mut world, Intent::idle()).unwrap();
            let centre = hero.feet() + hero.up() * radius;
            assert!(centre.x.max(centre.z) + radius < 0.001, "{lean}, {way}: {centre}");
        }
    }
}

#[test]
fn a_turn_while_it_is_buried_in_its_ride_stays_on_its_side_of_a_wall() {
    let config = CharacterConfig::default();
    for (degrees, side) in
        [60.0, 90.0, 120.0].into_iter().flat_map(|it| [-0.3, 0.0, 0.3].map(|side| (it, side)))
    {
        let wall = Block::between([0.5, -9.0, -9.0], [0.51, 9.0, 9.0]);
        let mut world = Stage::ready(&Level::default().with_blocks(Build::Mesh, [wall])).world;
        let deck = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Z);
        let deck = world.insert(deck, Block::floor().cuboid()).0;
        world.step();
        let mut hero = Character::spawn(&mut world, config, Vector::Y * 0.01).unwrap();
        for tick in 0..4 {
            if tick == 3 {
                let cargo =
                    ColliderBuilder::cuboid(3.0, 3.0, 3.0).translation(v(side - 2.5, 0.0, 0.0));
                world.insert_collider(cargo, Some(deck));
                let (sin, cos) = Real::to_radians(degrees).sin_cos();
                hero.set_up(v(sin, cos, 0.0)).unwrap();
            }
            world.step();
            hero.update(&mut world, Intent::idle()).unwrap();
        }
        let reach = hero.feet().x + hero.up().x * config.mover.radius + config.mover.radius;
        assert!(reach < 0.501, "{degrees}°, {side}: {reach}");
    }
}
