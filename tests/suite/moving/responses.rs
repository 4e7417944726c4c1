use crate::harness::*;
use surefoot::VelocityMode;

fn facing(block: Block, response: Response, config: CharacterConfig) -> Game {
    let mut game = Game::new(&Level::floor().with(block.cuboid()), config, Vector::ZERO)
        .responding(1, response);
    game.tick(Intent::idle());
    game
}

fn wall() -> Block {
    Block::wall(3.0).moved([1.0, 0.0, 0.0])
}

#[test]
fn solid_blocks_and_ignored_does_not() {
    let end =
        |response| facing(wall(), response, CharacterConfig::default()).play(east(4.0), 60)[59].x;
    assert_near(end(Response::SOLID), 0.64, 1e-4);
    assert_near(end(Response::IGNORED), 4.0, 1e-4);
}

#[test]
fn soft_pushes_only_so_fast_and_may_clip_velocity() {
    let config = CharacterConfig::default();
    assert_near(facing(wall(), Response::soft(2.0), config).play(east(1.5), 60)[59].x, 0.64, 1e-3);
    for (clips, speed) in [(false, 5.0), (true, 0.0)] {
        let mut game = facing(
            wall(),
            if clips { Response::soft_clipping(2.0) } else { Response::soft(2.0) },
            config,
        );
        let path = game.play(east(5.0), 15);
        assert_near((path[14].x - path[13].x) / DT, 3.0, 1e-3);
        assert_near(game.hero.velocity().x, speed, 1e-4);
        assert_near(game.play(Intent::idle(), 60)[59].x, 0.64, 1e-3);
    }
}

#[test]
fn a_soft_ally_can_be_squeezed_past_in_a_corridor() {
    let walls = [0.6, -0.6].map(|z| Block::new([0.0, 1.0, z], [20.0, 2.0, 0.2]));
    let mut game = Game::standing(
        &Level::floor().with_blocks(Build::Cuboids, walls),
        CharacterConfig::default(),
    );
    let ally =
        Character::spawn(&mut game.stage.world, CharacterConfig::default(), [2.0, 0.01, 0.1])
            .unwrap()
            .collider();
    assert!(game.play(east(4.0), 60)[59].x < 1.5);
    game.hooks = Box::new(
        move |handle, _: &Collider| {
            if handle == ally { Response::soft(2.0) } else { Response::SOLID }
        },
    );
    let path = game.play(east(4.0), 60);
    assert!(path[59].x > 3.0 && path.iter().all(|feet| feet.z.abs() < 0.141 && feet.y < 0.011));
}

#[test]
fn one_way_is_jumped_through_landed_on_and_dropped_through() {
    for build in Build::ALL {
        let level = Level::floor()
            .with_blocks(build, [Block::between([-1.0, 0.95, -1.0], [1.0, 1.0, 1.0])]);
        let mut game = Game::new(&level, CharacterConfig::default(), v(-3.0, 0.0, 0.0))
            .responding(1, Response::ONE_WAY);
        assert_at(game.play(east(3.0), 60)[59], Vector::Y * 0.01, 1e-4);
        let path = game.play(Intent::idle().jump(true), 60);
        assert_near(top(&path), 1.21, 0.021);
        assert_at(path[59], Vector::Y * 1.01, 1e-4);
        game.tick(Intent::idle().drop_through(true));
        assert_at(game.play(Intent::idle(), 60)[59], Vector::Y * 0.01, 1e-4);
        assert_near(game.play(Intent::idle().jump(true), 60)[59].y, 1.01, 1e-4);
    }
}

#[test]
fn a_rising_one_way_platform_catches_a_fall() {
    for tenths in 0..20u8 {
        let level = Level::default()
            .with_machine(Block::new([0.0, -0.05, 0.0], [4.0, 0.1, 4.0]).cuboid(), |time| {
                Pose::translation(0.0, 4.0 * time, 0.0)
            });
        let mut game = Game::new(
            &level,
            CharacterConfig::default(),
            Vector::Y * (1.0 + 0.013 * Real::from(tenths)),
        )
        .responding(0, Response::ONE_WAY);
        assert_near(game.play(Intent::idle(), 60)[59].y, 4.01, 1e-3);
    }
}

#[test]
fn what_is_not_walkable_is_neither_climbed_nor_stood_on() {
    let (config, response) = (CharacterConfig::default(), Response::SOLID.with_walkable(false));
    for block in [Block::wall(0.2), Block::slope(20.0, 9.0)] {
        assert!(
            top(&facing(block.moved([1.0, 0.0, 0.0]), response, config).play(east(4.0), 60))
                < 0.011
        );
    }
    let mut game =
        Game::new(&Level::of(Build::Cuboids, [Block::slope(20.0, 20.0)]), config, Vector::Y * 0.1)
            .responding(0, response);
    assert!(
        game.play(Intent::idle().jump(true), 60)[59].x < -1.5
            && matches!(game.hero.support(), Support::Steep(_))
    );
}

#[test]
fn ice_limits_speeding_up_and_braking_and_slides_on_a_slope() {
    let on_ice = |block: Block| {
        let mut game = Game::new(
            &Level::of(Build::Cuboids, [block]),
            CharacterConfig::default(),
            Vector::ZERO,
        )
        .responding(0, Response::SOLID.with_traction(Some(2.0)));
        game.tick(Intent::idle());
        game
    };
    let mut game = on_ice(Block::floor());
    game.play(east(5.0), 60);
    assert_near(game.hero.velocity().x, 2.0, 1e-3);
    game.play(Intent::idle(), 30);
    assert_near(game.hero.velocity().x, 1.0, 1e-3);
    assert_near(on_ice(Block::slope(5.0, 20.0)).play(Intent::idle(), 60)[59].x, 0.0, 1e-4);
    assert!(on_ice(Block::slope(20.0, 20.0)).play(Intent::idle(), 60)[59].x < -1.0);
}

#[test]
fn a_conveyor_carries_and_its_speed_lasts_through_a_jump() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default())
        .responding(0, Response::SOLID.with_surface_velocity([0.0, 0.0, 2.0]));
    assert_at(game.play(east(1.0), 60)[59], v(1.0, 0.01, 2.0), 1e-4);
    assert_eq!(
        (game.hero.velocity(), game.hero.support().ground().unwrap().velocity),
        (Vector::X, Vector::Z * 2.0)
    );
    assert_at(game.play(Intent::idle().jump(true), 60)[59], v(1.0, 0.01, 4.0), 1e-4);
}

#[test]
fn a_response_that_is_not_finite_does_no_harm() {
    let response =
        Response::SOLID.with_surface_velocity(Vector::NAN).with_traction(Some(Real::NAN));
    let mut game =
        Game::standing(&Level::floor(), CharacterConfig::default()).responding(0, response);
    assert_at(game.play(east(1.0), 10)[9], Vector::Y * 0.01, 1e-5);
    assert_near(
        facing(wall(), Response::soft_clipping(Real::NAN), CharacterConfig::default())
            .play(east(4.0), 60)[59]
            .x,
        4.0,
        1e-4,
    );
}

#[test]
fn velocity_is_clipped_or_taken_from_the_move() {
    let velocity = |mode, block, ticks| {
        let mut game =
            facing(block, Response::SOLID, CharacterConfig::default().with_velocity_mode(mode));
        game.play(east(6.0), ticks);
        game.hero.velocity()
    };
    let ramp = Block::slope(45.0, 9.0).moved([1.0, 0.0, 0.0]);
    assert_at(velocity(VelocityMode::Clipped, ramp, 20), v(6.0, 0.0, 0.0), 1e-3);
    assert_at(velocity(VelocityMode::FromMove, ramp, 20), v(6.0, 6.0, 0.0), 1e-3);
    // The seventh tick makes 0.04 m of its 0.1 m.
    assert_at(velocity(VelocityMode::Clipped, wall(), 7), Vector::ZERO, 1e-3);
    assert_at(velocity(VelocityMode::FromMove, wall(), 7), v(2.4, 0.0, 0.0), 1e-3);
}

#[test]
fn a_jump_onto_a_platform_of_any_height_lands_once_and_not_on_the_way_up() {
    for height in (30..115u8).map(|centimetres| 0.01 * Real::from(centimetres)) {
        for (west, response) in [(-9.0, Response::ONE_WAY), (1.2, Response::SOLID)] {
            let deck = Block::between([west, height - 0.1, -9.0], [19.0, height, 9.0]);
            let mut game = facing(deck, response, CharacterConfig::default());
            game.play(Intent::idle(), 2);
            let mut landings = 0;
            for _ in 0..70 {
                let report = game.tick(east(4.0).jump(true));
                let is_landing =
                    |event: &&CharacterEvent| matches!(event, CharacterEvent::Landed { .. });
                landings += report.events().iter().filter(is_landing).count();
                assert!(!report.movement.is_grounded() || game.hero.velocity().y <= 0.0);
            }
            assert_eq!(landings, 1, "at {height} on {response:?}");
            assert_near(game.hero.feet().y, height + 0.01, 1e-3);
        }
    }
}

#[test]
fn down_and_jump_drops_through_one_way_and_jumps_from_solid() {
    for (response, peak, end) in [(Response::ONE_WAY, 3.01, 0.01), (Response::SOLID, 4.21, 3.01)] {
        let deck = Block::between([-9.0, 2.9, -9.0], [9.0, 3.0, 9.0]);
        let mut game = facing(deck, response, CharacterConfig::default());
        game.hero.teleport(&mut game.stage.world, [0.0, 3.01, 0.0]).unwrap();
        game.play(Intent::idle(), 2);
        let jump = Intent::idle().jump(true);
        let path = [game.play(jump.drop_through(true), 1), game.play(jump, 70)].concat();
        assert_near(top(&path), peak, 5e-3);
        assert_near(game.hero.feet().y, end, 1e-3);
    }
}

#[test]
fn a_knock_on_ice_lasts_into_the_air() {
    let ice = Response::SOLID.with_traction(Some(2.0));
    let on = |block: Block| {
        Game::standing(&Level::of(Build::Cuboids, [block]), Default::default()).responding(0, ice)
    };
    let mut game = on(Block::floor());
    game.hero.launch([8.0, 8.0, 0.0]).unwrap();
    assert_near(game.play(Intent::idle(), 30)[29].x, 4.0, 0.02);

    let mut game = on(Block::between([-9.0, -1.0, -9.0], [1.0, 0.0, 9.0]));
    game.hero.knock_back([10.0, 0.0, 0.0]).unwrap();
    game.play(Intent::idle(), 40);
    assert!(!game.hero.is_grounded());
    assert_near(game.hero.velocity().x, 9.75, 0.1);

    // One that has only stopped its run does not come back when it jumps.
    let mut game = on(Block::floor());
    game.play(east(5.0), 160);
    game.hero.knock_back([-5.0, 0.0, 0.0]).unwrap();
    game.play(Intent::idle(), 10);
    game.play(Intent::idle().jump(true), 10);
    assert_near(game.hero.velocity().x, 0.0, 1e-3);

    // One that it has run along with is not there for a jump to add to its run.
    let mut game = on(Block::floor());
    game.hero.knock_back([3.0, 0.0, 0.0]).unwrap();
    game.play(east(5.0), 100);
    game.play(east(5.0).jump(true), 10);
    assert_near(game.hero.velocity().x, 5.0, 1e-3);
}

#[test]
fn a_velocity_from_the_move_builds_up_under_a_push() {
    let config = CharacterConfig::default().with_ground_acceleration(Some(20.0));
    let config = config.with_velocity_mode(VelocityMode::FromMove);
    let path = |time: Real| Pose::translation(-1.5 * time, 0.0, 0.0);
    let fence = Block::between([1.0, 0.01, -9.0], [2.0, 3.0, 9.0]);
    let pusher = Level::floor().with_machine(fence.cuboid(), path);
    let deck = Level::default()
        .with_machine(Block::floor().cuboid(), move |time| path(-time))
        .with(fence.cuboid());
    for level in [pusher, deck] {
        let mut game = Game::standing(&level, config);
        game.play(Intent::idle(), 60);
        game.play(east(-5.0), 30);
        assert_near(game.hero.velocity().x, -5.0, 1e-2);
    }
    assert!(facing(wall(), Response::soft(2.0), config).play(east(5.0), 120)[119].x > 6.0);
}

#[test]
fn it_pushes_a_crate_in_either_velocity_mode() {
    let [clipped, from_move] = [VelocityMode::Clipped, VelocityMode::FromMove].map(|mode| {
        let body = RigidBodyBuilder::dynamic().translation(v(1.5, 0.5, 0.0));
        let level =
            Level::floor().with_body(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(20.0));
        let config = CharacterConfig::default().with_velocity_mode(mode);
        Game::standing(&level, config).play(east(4.0), 120)[119].x
    });
    assert!(clipped > 7.0, "{clipped}");
    assert_near(from_move, clipped, 0.2);
}
