use crate::harness::*;
use arena::level::Motion;
use std::f32::consts::TAU;
use surefoot::{MoveOptions, RidingConfig};

/// Its top is at its body's origin.
pub(super) fn deck(size: Real) -> ColliderBuilder {
    Block::new([0.0, -0.1, 0.0], [size, 0.2, size]).cuboid()
}

pub(super) fn machine(size: Real, path: impl Fn(Real) -> Vector + Send + Sync + 'static) -> Level {
    Level::default()
        .with_machine(deck(size), move |time| Pose::from_translation(path((time - DT).max(0.0))))
}

/// Stands on the first piece, after one tick.
pub(super) fn board(driver: Driver, spec: Spec, level: Level, x: Real) -> Run {
    let mut run = Case::plain(driver, spec).start(level, v(x, spec.mover.skin, 0.0));
    assert!(run.tick(Command::default()).grounded);
    run
}

/// The feet in the frame of the first piece's body.
fn on_deck(run: &Run) -> Vector {
    run.stage.body(0).position().inverse_transform_point(run.feet())
}

#[track_caller]
fn assert_rides(run: &mut Run, ticks: usize, tolerance: Real) {
    let start = on_deck(run);
    for _ in 0..ticks {
        assert!(run.tick(Command::default()).grounded);
        assert_at(on_deck(run), start, tolerance);
    }
}

/// Back and forth at a speed of 1, turning every `half` seconds.
fn zigzag(time: Real, half: Real) -> Real {
    half - (time % (2.0 * half) - half).abs()
}

#[test]
fn lift() {
    let spec =
        Spec { mover: scene_spec().mover.with_skin(0.1).with_step_height(0.7), ..scene_spec() };
    for (driver, peak) in
        DRIVERS.into_iter().flat_map(|driver| [1.0, 5.0, 15.0].map(|peak| (driver, peak)))
    {
        let mut run = board(
            driver,
            spec,
            machine(4.0, move |time| Vector::Y * 3.0 * (peak / 3.0 * time).sin()),
            0.0,
        )
        .noting(peak);
        assert_rides(&mut run, 3600, 1e-3);
        for _ in 0..3600 {
            assert!(run.request(Vector::ZERO, 1)[0].grounded);
            assert_at(on_deck(&run), Vector::Y * 0.1, 1e-3);
        }
    }
}

#[test]
fn brushed_by_moving_wall() {
    for driver in DRIVERS {
        let wall = Block::between([0.31, 0.0, -200.0], [1.0, 3.0, 200.0]).cuboid();
        let level =
            Level::floor().with_machine(wall, |time| Pose::translation(0.0, 0.0, 12.0 * time));
        let mut run = board(driver, scene_spec(), level, 0.0);
        run.wait(1.0);
        assert!(run.walk(Vector::X, 1.0).iter().all(|tick| tick.hit_wall));
        assert_at(run.feet(), Vector::Y * 0.01, 1e-3);
        assert_rides(
            &mut board(driver, scene_spec(), machine(4.0, |time| Vector::X * 12.0 * time), 0.0),
            600,
            1e-3,
        );
    }
}

fn spin(rate: Real) -> impl Fn(Real) -> Pose {
    move |time| Pose::from_rotation(Rotation::from_rotation_y(rate * (time - DT).max(0.0)))
}

#[test]
fn turntable() {
    let disc = || ColliderBuilder::cylinder(0.1, 5.0).translation(v(0.0, -0.1, 0.0));
    for driver in DRIVERS {
        assert_rides(
            &mut board(driver, scene_spec(), Level::default().with_machine(disc(), spin(1.0)), 3.0),
            3600,
            1e-3,
        );
        let body = RigidBodyBuilder::kinematic_velocity_based().angvel(Vector::Y);
        assert_rides(
            &mut board(driver, scene_spec(), Level::default().with_body(body, disc()), 3.0),
            3600,
            1e-3,
        );
    }
    for turn in [true, false] {
        let config =
            CharacterConfig::default().with_riding(RidingConfig::default().with_turn(turn));
        let mut game = Game::standing(&Level::default().with_machine(disc(), spin(1.0)), config);
        assert_near((0..120).map(|_| game.tick(Intent::idle()).platform_turn).sum(), 2.0, 1e-4);
        assert_near(game.hero.yaw(), if turn { 2.0 } else { 0.0 }, 1e-4);
    }
}

/// From Jolt's tests, where the rider is a tick late.
#[test]
fn rotating_platform() {
    for driver in DRIVERS {
        assert_rides(
            &mut board(
                driver,
                scene_spec(),
                Level::default().with_machine(deck(20.0), spin(TAU)),
                9.0,
            ),
            60,
            1e-4,
        );
    }
}

/// From Jolt's tests.
#[test]
fn moving_platform_up() {
    for driver in DRIVERS {
        let level = machine(20.0, |time| Vector::Y * 0.5 * (time.min(1.0) - (time - 1.5).max(0.0)));
        assert_rides(&mut board(driver, scene_spec(), level, 0.0), 150, 1e-4);
    }
}

#[test]
fn walking_on_a_deck_is_as_on_the_ground() {
    for driver in DRIVERS {
        let mut run = board(
            driver,
            scene_spec(),
            machine(20.0, |time| v(7.0 * time, 3.0 * (2.0 * time).sin(), -2.0 * time)),
            0.0,
        );
        assert_every(&run.walk(v(-2.0, 0.0, 3.0), 2.0), "grounded", |tick| tick.grounded);
        assert_at(on_deck(&run), v(-4.0, 0.01, 6.0), 1e-3);
    }
}

#[test]
fn pushed_by_wall() {
    let spec = Spec { mover: scene_spec().mover.with_radius(0.5).with_height(1.0), ..scene_spec() };
    let requests = [
        Vector::ZERO,
        v(0.0, -0.003, 0.0),
        v(0.0, 0.0, 1e-4),
        v(0.0, -0.003, 0.005),
        v(-0.05, -0.003, 0.0),
    ];
    for (driver, speed) in
        DRIVERS.into_iter().flat_map(|driver| [2.0, 10.0].map(|speed| (driver, speed)))
    {
        for request in requests {
            let wall = Block::new([0.0, 2.0, 0.0], [1.0, 4.0, 4.0]).cuboid();
            let level = Level::floor()
                .with_machine(wall, move |time| Pose::translation(speed * time - 3.0, 0.0, 0.0));
            let mut run = board(driver, spec, level, 0.0).noting((speed, request));
            for _ in 0..240 {
                assert!(run.request(request, 1)[0].grounded);
                assert!(run.feet().x - run.stage.body(1).translation().x >= 0.999);
            }
        }
    }
}

#[test]
fn lift_reverses() {
    let level = || machine(4.0, |time| Vector::Y * 2.4 * zigzag(time, 2.0));
    DRIVERS
        .into_iter()
        .for_each(|driver| assert_rides(&mut board(driver, scene_spec(), level(), 0.0), 600, 1e-3));

    let mut game = Game::standing(
        &level(),
        CharacterConfig::default().with_riding(RidingConfig::default().with_inertia(true)),
    );
    assert!(!game.events(Intent::idle(), 120).contains(&CharacterEvent::LeftGround));
    assert!(game.events(Intent::idle(), 1).contains(&CharacterEvent::LeftGround));
    assert_near(game.hero.velocity().y + 15.0 * DT, 2.4, 0.01);
}

#[test]
fn jump_on_falling_lift() {
    for (speed, apex) in [(3.0, 0.46), (4.0, 0.82)] {
        let mut run = board(
            Driver::Character,
            Spec { jump_speed: speed, ..scene_spec() },
            machine(4.0, |time| Vector::Y * -3.0 * time),
            0.0,
        );
        run.wait(0.5);
        let mut heights = Vec::new();
        for tick in 0..70 {
            run.tick(Command::default().jumping(tick == 0));
            heights.push(on_deck(&run));
        }
        assert_near(top(&heights) - 0.01, apex, 0.01);
        assert_near(heights[69].y, 0.01, 1e-4);

        // `control` has no memory, so the game adds the lift's velocity from the second tick on.
        let mut run =
            board(Driver::Control, scene_spec(), machine(4.0, |time| Vector::Y * -3.0 * time), 0.0);
        let tick = |tick: u8| {
            let rise =
                speed - 9.81 * DT * (Real::from(tick) + 0.5) - if tick > 0 { 3.0 } else { 0.0 };
            run.request(Vector::Y * rise * DT, 1);
            on_deck(&run)
        };
        assert_near(top(&(0..30).map(tick).collect::<Vec<_>>()) - 0.01, apex, 0.01);
    }
}

#[test]
fn diagonal_lift() {
    let level = || machine(4.0, |time| v(0.0, -2.0, 2.0) * zigzag(time, 2.0));
    for driver in DRIVERS {
        assert_rides(&mut board(driver, scene_spec(), level(), 0.0), 600, 1e-3);
        // Moving before the step: the character is where the deck was when it moved.
        let mut run = board(driver, scene_spec(), level(), 0.0);
        for _ in 0..600 {
            assert!(run.walker.tick(&mut run.stage.world, Command::default()).grounded);
            assert_at(on_deck(&run), Vector::Y * 0.01, 1e-3);
            run.stage.step();
        }
    }
}

#[test]
fn descending_ceiling() {
    let slab = Block::new([0.0, 2.0, 0.0], [9.0, 4.0, 9.0]).cuboid();
    let level = || {
        Level::floor().with_machine(slab.clone(), |time| Pose::translation(0.0, 3.0 - time, 0.0))
    };
    for driver in DRIVERS {
        let mut run = board(driver, Spec { jump_speed: 6.0, ..scene_spec() }, level(), 0.0);
        let ticks = run.jump(Vector::ZERO, 2.0 - DT);
        let falling = ticks
            .iter()
            .skip_while(|tick| tick.moved().y > 0.0)
            .take_while(|tick| !tick.grounded)
            .copied()
            .collect::<Vec<_>>();
        assert_every(&falling[1..], "as fast as the slab", |tick| tick.moved().y <= -DT + 1e-5);
        assert!(lowest(&ticks) > 0.0 && run.probe(Vector::ZERO).crushed);
        assert_at(run.feet(), Vector::Y * 0.01, 1e-3);
    }
    let mut game = Game::standing(&level(), CharacterConfig::default());
    assert!(!game.events(Intent::idle(), 70).contains(&CharacterEvent::Crushed));
    assert_eq!(
        game.events(Intent::idle(), 40)
            .iter()
            .filter(|event| **event == CharacterEvent::Crushed)
            .count(),
        1
    );
}

#[test]
fn a_squeeze_never_puts_the_capsule_in_the_fixed_world() {
    for driver in DRIVERS {
        let roof = Block::between([-9.0, 2.5, -9.0], [9.0, 2.6, 9.0]).cuboid();
        let lift = Level::default()
            .with_machine(Block::new([0.0, -2.0, 0.0], [9.0, 4.0, 9.0]).cuboid(), |time| {
                Pose::translation(0.0, time - DT, 0.0)
            });
        let ram = Block::new([-3.0, 2.0, 0.0], [4.0, 4.0, 9.0]).cuboid();
        let press = Level::floor()
            .with_machine(ram, |time| Pose::translation(time, 0.0, 0.0))
            .with(Block::between([0.6, 0.0, -9.0], [0.62, 9.0, 9.0]).cuboid());
        for level in [lift.with(roof), press] {
            let mut run = board(driver, scene_spec(), level, 0.0);
            let ticks = run.wait(1.5);
            assert!(
                run.least_gap(&ticks) > 0.0 && run.probe(Vector::ZERO).crushed,
                "{}",
                run.feet()
            );
        }
    }
}

#[test]
fn it_keeps_the_platforms_velocity_on_leaving_if_asked() {
    for keep in [true, false] {
        let config = CharacterConfig::default()
            .with_riding(RidingConfig::default().with_keep_velocity(keep));
        let mut game = Game::standing(&machine(40.0, |time| Vector::X * 12.0 * time), config);
        game.play(Intent::idle(), 5);
        game.play(Intent::idle().jump(true), 90);
        let slip = game.hero.feet().x - game.stage.body(0).translation().x;
        assert_near(slip, if keep { 0.0 } else { -12.0 * 0.8 }, if keep { 1e-3 } else { 0.3 });
        assert_at(game.hero.support().ground().unwrap().velocity, Vector::X * 12.0, 1e-2);
        assert_eq!(game.hero.velocity(), Vector::ZERO);
    }
}

#[test]
fn a_platform_that_is_placed_each_tick_is_ridden_too() {
    let mut game = Game::standing(
        &Level::default().with_body(RigidBodyBuilder::kinematic_position_based(), deck(4.0)),
        CharacterConfig::default(),
    );
    for tick in 1..100u8 {
        let (handle, place) = (game.stage.body_handle(0), v(0.1, -0.05, 0.0) * Real::from(tick));
        game.stage.world.bodies[handle].set_translation(place, true);
        game.tick(Intent::idle());
        assert_at(game.hero.feet(), place + Vector::Y * 0.01, 1e-4);
    }
}

#[test]
fn a_dynamic_raft_or_lift_is_ridden_and_not_braked() {
    for (velocity, lock) in [
        (v(3.0, 0.0, 0.0), LockedAxes::TRANSLATION_LOCKED_Y),
        (v(0.0, 4.0, 0.0), LockedAxes::empty()),
    ] {
        for driver in DRIVERS {
            let body = RigidBodyBuilder::dynamic()
                .gravity_scale(0.0)
                .locked_axes(LockedAxes::ROTATION_LOCKED | lock)
                .can_sleep(false);
            let mut run = board(
                driver,
                scene_spec(),
                Level::default().with_body(body, deck(4.0).mass(1e6)),
                0.0,
            );
            let handle = run.stage.body_handle(0);
            run.stage.world.bodies[handle].set_linvel(velocity, true);
            // The arena's `control` capsule is a plain kinematic body, which does brake a lift.
            if driver == Driver::Character || velocity.y == 0.0 {
                assert_rides(&mut run, 120, 1e-3);
                assert_at(run.stage.body(0).linvel(), velocity, 0.01);
            }
        }
    }
}

#[test]
fn weight_tips_a_seesaw_against_a_lighter_load_only() {
    for (load, tips) in [(60.0, true), (100.0, false)] {
        let plank = Motion::Free {
            body: Box::new(RigidBodyBuilder::dynamic().translation(Vector::Y * 0.5).build()),
            pivot: true,
        };
        let mut game = Game::new(
            &Level::floor().with_piece(deck(6.0).mass(60.0), plank),
            CharacterConfig::default(),
            v(2.5, 0.51, 0.0),
        );
        let (plank, world) = (game.stage.body_handle(1), &mut game.stage.world);
        world.insert_collider(
            ColliderBuilder::ball(0.05).mass(load).translation(v(-2.5, 0.0, 0.0)),
            Some(plank),
        );
        for _ in 0..240 {
            assert!(game.tick(Intent::idle()).movement.is_grounded());
        }
        let place = game
            .stage
            .body(1)
            .position()
            .inverse_transform_point(game.hero.feet() + Vector::Y * 0.35);
        assert_near(place.x, 2.5, 0.01);
        assert_eq!(game.hero.feet().y < 0.3, tips, "{}", game.hero.feet());
        let path = game.play(Intent::idle(), 120);
        assert!(path.iter().all(|feet| feet.distance(path[0]) < 1e-3), "it comes to rest");
    }
}

#[test]
fn the_mover_rides_only_when_asked() {
    let mut stage = Stage::ready(&machine(4.0, |time| Vector::X * 6.0 * time));
    stage.step();
    let mover = Mover::new(MoverConfig::default()).unwrap();
    let carried = |options| {
        mover
            .move_with(&stage.world.query_pipeline(), [0.0, 0.01, 0.0], Vector::ZERO, options)
            .unwrap()
            .carried
    };
    assert_at(carried(MoveOptions::new(DT)), Vector::X * 0.1, 1e-5);
    assert_eq!(carried(MoveOptions::new(DT).with_riding(false)), Vector::ZERO);
}

/// Where the angle wraps, the rotation changes its sign, and rapier finds nearly a whole turn back in that step.
#[test]
fn a_turntable_whose_angle_wraps_throws_no_one() {
    let post = Block::new([2.2, 1.0, 0.0], [0.6, 2.0, 0.6]).cuboid();
    let table = [deck(8.0), post].map(|it| (it.position, it.shape)).to_vec();
    let wrapping = |time: Real| Pose::rotation(Vector::Y * ((time + TAU - 0.34) % TAU));
    let level = Level::default().with_machine(ColliderBuilder::compound(table), wrapping);
    let places = || (0..36u8).map(|it| v(2.2, 0.0, 0.0) + toward(10.0 * Real::from(it)) * 0.85);
    for (driver, place) in DRIVERS.into_iter().flat_map(|it| places().map(move |at| (it, at))) {
        let plays = [(true, 0), (false, 0), (false, 20), (true, 20), (true, 21)];
        for ((jumps, arrival), is_uncapped) in
            plays.into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let case = Case::plain(driver, Spec::default());
            let aboard = place + Vector::Y * case.skin();
            let mut run = case.start(level.clone(), wrapping(0.0) * aboard);
            run = run.noting((place, jumps, arrival, is_uncapped));
            let table = run.stage.body_handle(0);
            run.stage.world.bodies[table].set_allow_fast_rotation(is_uncapped);
            for tick in 0..40 {
                if tick == arrival {
                    run.teleport(*run.stage.body(0).position() * aboard);
                }
                let (before, jump) = (run.feet(), jumps && tick > 10);
                run.tick(Command { jump, ..Command::default() });
                assert_near(level_part(run.feet() - before).length() / DT, 0.0, 8.0);
            }
        }
    }
}

/// It slips across the deck, and must not remember where it would have been taken.
#[test]
fn a_side_scroller_rides_a_turntable_by_the_place_where_it_stands() {
    let level = Level::default().with_machine(deck(9.0), spin(1.0));
    let mover = MoverConfig::default().with_plane_lock(Vector::Z);
    let config = CharacterConfig::default().with_mover(mover);
    let mut game = Game::new(&level, config, v(0.5, 0.01, 0.0));
    for feet in game.play(Intent::idle(), 120) {
        assert_at(feet, v(0.5, 0.01, 0.0), 0.02);
    }
}
