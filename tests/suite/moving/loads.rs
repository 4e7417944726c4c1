//! The forces between a character and bodies, held over many seconds.

use super::crowd::Crowd;
use crate::harness::*;
use arena::wander::Wanderer;

fn with_crate(level: Level, place: Vector, mass: Real) -> Level {
    let body = RigidBodyBuilder::dynamic().translation(place);
    level.with_body(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass))
}

#[test]
fn a_stack_that_it_stands_on_sleeps_in_place() {
    for (count, mass) in
        (2..=6u8).flat_map(|count| [2.0, 5.0, 20.0, 100.0].map(|mass| (count, mass)))
    {
        let place = |i: u8| Vector::Y * (0.5 + Real::from(i));
        let level = (0..count).fold(Level::floor(), |level, i| with_crate(level, place(i), mass));
        let feet = v(0.2, Real::from(count) + 0.02, 0.1);
        let mut game = Game::new(&level, CharacterConfig::default(), feet);
        game.play(Intent::idle(), 600);
        let (top, note) = (game.stage.body(count.into()), format!("{count} of {mass} kg"));
        assert!(top.is_sleeping(), "{note}");
        assert!(game.hero.feet().distance(feet) < 0.05, "{note}: {}", game.hero.feet());
    }
}

/// With the floor's friction of 0.5, the default force moves 81 kg.
#[test]
fn its_force_keeps_no_heavier_crate_going_than_it_can_start() {
    for (hz, mass) in [30.0, 60.0, 144.0].into_iter().flat_map(|hz| [(hz, 70.0), (hz, 95.0)]) {
        let level = with_crate(Level::floor(), v(2.0, 0.5, 0.0), mass);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
        let body = game.stage.body_handle(1);
        game.stage.world.bodies[body].lock_rotations(true, true);
        game.play(east(4.0), 7 * hz as usize);
        let speed = game.stage.body(1).linvel().x;
        assert!(
            if mass < 81.0 { speed > 3.5 } else { speed < 0.2 },
            "{mass} kg at {hz} Hz: {speed}"
        );
    }
}

#[test]
fn hopping_against_a_raft_s_rail_does_not_drive_it() {
    for mass in [50.0, 300.0] {
        let raft = RigidBodyBuilder::dynamic()
            .locked_axes(LockedAxes::ROTATION_LOCKED | LockedAxes::TRANSLATION_LOCKED_Y);
        let parts = [
            Block::new([0.0, -0.2, 0.0], [6.0, 0.4, 6.0]),
            Block::new([2.9, 1.5, 0.0], [0.2, 3.0, 6.0]),
        ];
        let level = Level::default()
            .with_body(raft, Build::Compound.colliders(&parts).remove(0).mass(mass));
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
        (0..1200).for_each(|tick| drop(game.tick(east(4.0).jump(tick > 60 && tick % 60 < 30))));
        assert!(game.stage.body(0).linvel().length() < 0.1, "{}", game.stage.body(0).linvel());
    }
}

#[test]
fn what_lies_on_its_head_follows_a_crouch() {
    for ticks in [20, 600] {
        let hat = RigidBodyBuilder::dynamic().translation(Vector::Y * 2.1).lock_rotations();
        let level = Level::floor().with_body(hat, ColliderBuilder::cuboid(0.3, 0.2, 0.3).mass(3.0));
        let mut game = Game::standing(&level, CharacterConfig::default());
        game.play(Intent::idle(), ticks);
        game.play(Intent::idle().crouch(true), 120);
        assert_near(game.stage.body(1).translation().y - 0.2, 1.11, 0.02);
    }
}

#[test]
fn a_wall_pushes_it_and_the_crate_ahead_of_it() {
    for (mass, speed) in [1.0, 20.0, 60.0].into_iter().flat_map(|it| [(it, 0.5), (it, 2.0)]) {
        let wall = RigidBodyBuilder::kinematic_velocity_based().translation(v(-1.0, 1.0, 0.0));
        let level = Level::floor()
            .with_body(wall.linvel(Vector::X * speed), ColliderBuilder::cuboid(0.2, 1.0, 3.0));
        let level = with_crate(level, v(1.5, 0.5, 0.0), mass);
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
        for tick in 0..(240.0 / speed) as usize {
            let movement = game.tick(Intent::idle()).movement;
            let (feet, note) = (game.hero.feet(), format!("{mass} kg at {speed}, tick {tick}"));
            assert!(feet.y < 0.02 && feet.z.abs() < 0.1 && !movement.crushed, "{note}: {feet}");
        }
        assert_near(game.stage.body(2).linvel().x, speed, 0.2);
    }
}

#[test]
fn a_crate_gives_a_walker_no_power_over_a_line() {
    for (mass, speed) in [1.0, 9.0, 40.0].into_iter().flat_map(|it| [(it, 1.5), (it, 5.0)]) {
        let level = with_crate(Level::floor(), v(1.5, 0.5, 0.0), mass);
        let mut crowd = Crowd::at(&level, [0.0, 2.4, 3.02, 3.64].map(|x| v(x, 0.01, 0.0)));
        for tick in 0..240 {
            crowd.tick(|i, _| if i == 0 { east(speed) } else { Intent::idle() });
            assert!(crowd.closest() > 0.6, "{mass} kg at {speed}, tick {tick}");
        }
        assert_near(crowd.members[3].feet().x, 3.64, 0.05);
    }
}

#[test]
fn walkers_among_light_crates_drive_no_one_deep_into_another() {
    let pen = [0.0, 90.0, 180.0, 270.0]
        .map(|yaw| Block::wall(3.0).moved([3.0, 0.0, 0.0]).turned(Vector::Y, yaw));
    for seed in 0..48 {
        let level = Level::floor().with_blocks(Build::Cuboids, pen);
        let place = |i: u8| v(1.1 * Real::from(i) - 1.65, 0.5, 2.0);
        let level = (0..4).fold(level, |level, i| with_crate(level, place(i), 9.0));
        let place = |i: u8| 0.7 * v(Real::from(i % 7) - 3.0, 0.02, Real::from(i / 7) - 3.0);
        let mut crowd = Crowd::at(&level, (0..35).map(place));
        let mut wanderers: Vec<_> = (0..35).map(|i| Wanderer::new(35 * seed + i, DT)).collect();
        for tick in 0..300 {
            let wishes: Vec<_> = wanderers.iter_mut().map(|it| it.command().velocity).collect();
            let reports = crowd.tick(|i, _| Intent::velocity(wishes[i]));
            // A crate can wedge one along a wall, into the next. That goes no further than a tick's walk.
            let is_told = reports.iter().any(|it| it.movement.stuck || it.movement.crushed);
            let allowed = if is_told { 0.07 } else { arena::judge::ALLOWED_OVERLAP as Real };
            let apart = crowd.closest_in_space();
            assert!(apart > 0.6 - allowed, "seed {seed}, tick {tick}: {apart}");
        }
    }
}

#[test]
fn a_wall_pushes_a_line_through_a_row_of_light_crates() {
    for (count, speed) in (1..=3u8).flat_map(|count| [(count, 0.5), (count, 2.0)]) {
        let wall = RigidBodyBuilder::kinematic_velocity_based().translation(v(
            -0.8 - Real::from(count),
            1.0,
            0.0,
        ));
        let level = Level::floor()
            .with_body(wall.linvel(Vector::X * speed), ColliderBuilder::cuboid(0.2, 1.0, 3.0));
        let place = |i: u8| v(-1.0 - Real::from(i), 0.5, 0.0);
        let level = (0..count).fold(level, |level, i| with_crate(level, place(i), 9.0));
        let mut crowd = Crowd::at(&level, [0.0, 0.62, 1.24].map(|x| v(x, 0.01, 0.0)));
        (0..(120.0 / speed) as usize).for_each(|_| drop(crowd.tick(|_, _| Intent::idle())));
        let [first, last] = [0, 2].map(|i| crowd.members[i].feet());
        assert!(first.x > 1.5 && last.x > 2.0, "{count} at {speed}: {first}, {last}");
    }
}

#[test]
fn what_leans_on_it_slides_along_as_on_a_post() {
    for (hz, mass) in [30.0, 60.0, 144.0].into_iter().flat_map(|hz| [(hz, 5.0), (hz, 40.0)]) {
        let body = RigidBodyBuilder::dynamic().translation(v(0.46, 1.0, -1.9)).lock_rotations();
        let board = ColliderBuilder::cuboid(0.1, 0.3, 2.0).mass(mass).friction(0.0);
        let wall = Block::wall(4.0).moved([0.36, 0.0, 0.0]).turned(Vector::Y, 180.0);
        let level = Level::floor().with_body(body.gravity_scale(0.0).linear_damping(3.0), board);
        let level = level.with_blocks(Build::Cuboids, [wall]);
        let [leaning, free] = [-6.0, 0.0].map(|lean| {
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            let handle = game.stage.body_handle(1);
            game.stage.world.bodies[handle].add_force(v(lean, 0.0, 1.5) * mass, true);
            game.play(Intent::idle(), 4 * hz as usize);
            game.stage.body(1).translation().z + 1.9
        });
        assert!((leaning - free).abs() < 0.02 * free, "{hz} Hz, {mass} kg: {leaning}, not {free}");
    }
}

#[test]
fn a_push_that_has_eased_on_one_crate_is_whole_for_the_next() {
    for (hz, along) in [60.0, 144.0].into_iter().flat_map(|hz| [(hz, 1.5), (hz, 2.5)]) {
        // It goes at a slant along a wall of light crates, five high.
        let place = |i: u8| v((i / 5).into(), 0.5 + Real::from(i % 5), 1.0);
        let level = (0..40).fold(Level::floor(), |level, i| with_crate(level, place(i), 1.0));
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
        game.play(Intent::velocity([along, 0.0, 3.0]), 2 * hz as usize);
        assert!(game.hero.feet().z > 3.0, "{hz} Hz, {along} m/s: {}", game.hero.feet());
    }
}

#[test]
fn a_light_crate_that_is_pushed_at_it_does_not_stay_in_it() {
    for (mass, depth) in [2.0, 9.0, 40.0].into_iter().flat_map(|it| [(it, 0.03), (it, 0.1)]) {
        let wall = Block::wall(3.0).moved([0.36, 0.0, 0.0]);
        let level = Level::floor().with_blocks(Build::Cuboids, [wall]);
        let level = with_crate(level, v(depth - 0.85, 0.5, 0.0), mass);
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
        let body = game.stage.body_handle(2);
        game.stage.world.bodies[body].lock_rotations(true, true);
        for _ in 0..60 {
            game.stage.world.bodies[body].set_linvel(Vector::X, true);
            game.tick(Intent::idle());
        }
        let gap = game.hero.feet().x - game.stage.body(2).translation().x - 0.85;
        assert!(gap > -0.005, "{mass} kg, {depth} deep: {gap}");
    }
}

#[test]
fn a_light_body_that_wedges_it_against_a_wall_does_not_carry_it() {
    for lean in [0.05, 0.2, 0.4] {
        // Its side leans back, and meets the foot 0.3 above the floor.
        let side = |y: Real| (0.65 - y) * lean - 0.36 * Real::hypot(1.0, lean);
        let corners =
            [v(-2.0, 0.0, 0.0), v(-2.0, 1.5, 0.0), v(side(1.5), 1.5, 0.0), v(side(0.0), 0.0, 0.0)];
        let corners: Vec<_> =
            corners.iter().flat_map(|it| [it.with_z(-3.0), it.with_z(3.0)]).collect();
        let wedge = ColliderBuilder::convex_hull(&corners).unwrap().mass(40.0);
        let wall = Block::wall(3.0).moved([0.36, 0.0, 0.0]);
        let level = Level::floor().with_blocks(Build::Cuboids, [wall]);
        let level = level.with_body(RigidBodyBuilder::dynamic().lock_rotations(), wedge);
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.3);
        let body = game.stage.body_handle(2);
        for _ in 0..60 {
            game.stage.world.bodies[body].set_linvel(Vector::Z, true);
            game.tick(Intent::idle());
        }
        let feet = game.hero.feet();
        assert!(game.hero.is_grounded() && feet.y > 0.1 && feet.z.abs() < 0.05, "{lean}: {feet}");
    }
}

/// A machine that goes by, and touches no one, lends the crates no strength.
#[test]
fn light_crates_do_not_squeeze_it_into_the_next() {
    for speed in [1.0, 3.0] {
        let machine = RigidBodyBuilder::kinematic_velocity_based().translation(v(0.0, 2.3, 0.0));
        let level = Level::floor()
            .with_body(machine.linvel(Vector::X * 0.1), ColliderBuilder::cuboid(2.0, 0.1, 2.0));
        let level = [-1.0, 1.0].into_iter().fold(level, |level, side: Real| {
            let turn = Vector::Y * side * 0.25;
            let place = Rotation::from_scaled_axis(turn) * Vector::X * side * 0.82;
            let body = RigidBodyBuilder::dynamic().translation(place + Vector::Y * 0.5);
            let body = body.rotation(turn).lock_rotations();
            level.with_body(body, ColliderBuilder::cuboid(0.5, 0.5, 0.3).mass(9.0))
        });
        let mut crowd = Crowd::at(&level, [0.0, 0.61].map(|z| v(0.0, 0.01, z)));
        for tick in 0..30 {
            for (i, side) in [(2, 1.0), (3, -1.0)] {
                let body = crowd.stage.body_handle(i);
                crowd.stage.world.bodies[body].set_linvel(Vector::X * side * speed, true);
            }
            crowd.tick(|_, _| Intent::idle());
            assert!(crowd.closest() > 0.598, "at {speed}, tick {tick}: {}", crowd.closest());
        }
    }
}

#[test]
fn a_light_board_that_cannot_slide_is_not_pushed_for_ever_after_a_landing() {
    for (hz, mass) in [30.0, 60.0].into_iter().flat_map(|hz| [(hz, 0.1), (hz, 0.4), (hz, 2.0)]) {
        let kerb = Block::between([1.0, 0.0, -9.0], [2.0, 0.3, 9.0]);
        let board = RigidBodyBuilder::dynamic().translation(v(0.0, 0.05, 0.0));
        let level = Level::floor()
            .with(kerb.cuboid())
            .with_body(board, ColliderBuilder::cuboid(1.0, 0.05, 1.0).mass(mass));
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), v(-0.5, 0.3, 0.0));
        game.hero.knock_back(Vector::X).unwrap();
        game.play(Intent::idle(), 4 * hz as usize);
        let awake =
            game.stage.world.bodies.iter().filter(|(_, it)| it.is_dynamic() && !it.is_sleeping());
        assert_eq!(awake.count(), 0, "{mass} kg at {hz} Hz");
    }
}

#[test]
fn jumping_against_the_front_of_a_light_cart_does_not_drive_it() {
    for (hz, mass) in [30.0, 60.0, 144.0].into_iter().flat_map(|hz| [(hz, 40.0), (hz, 70.0)]) {
        let mut world = Stage::new(&Level::floor(), 1.0 / hz).world;
        let slick = |it: ColliderBuilder| {
            it.friction(0.02).friction_combine_rule(CoefficientCombineRule::Min)
        };
        let bed = slick(ColliderBuilder::cuboid(1.0, 0.2, 1.0).mass(mass));
        let cart = world.insert(RigidBodyBuilder::dynamic().translation(Vector::Y * 0.2), bed).0;
        let front = ColliderBuilder::cuboid(0.05, 1.2, 1.0).translation(v(0.6, 1.4, 0.0));
        world.insert_collider(slick(front.mass(1.0)), Some(cart));
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.41).unwrap();
        for tick in 0..(10.0 * hz) as usize {
            world.step();
            let jumps = (tick as Real / hz).fract() < 0.5;
            hero.update(&mut world, east(5.0).jump(jumps)).unwrap();
        }
        let end = world.bodies[cart].translation();
        assert!(end.length() < 1.0 && hero.feet().x < end.x + 0.6, "{hz} Hz, {mass} kg: {end}");
    }
}

/// The game floats the raft on a force at each corner, and none of those is level.
#[test]
fn an_idle_rider_neither_drives_nor_rocks_a_raft() {
    for (hz, mass) in [30.0, 60.0].into_iter().flat_map(|hz| [40.0, 80.0, 150.0].map(|it| (hz, it)))
    {
        let mut game = Game::at_rate(hz, &Level::default(), Default::default(), v(0.75, 0.4, 0.0));
        let body = RigidBodyBuilder::dynamic().linear_damping(0.5).angular_damping(1.0);
        let deck = ColliderBuilder::cuboid(1.0, 0.25, 2.0).mass(mass);
        let (raft, _) = game.stage.world.insert(body.translation(Vector::Y * 0.1), deck);
        let mut float = |seconds: Real| {
            let tick = |_| {
                let raft = &mut game.stage.world.bodies[raft];
                raft.reset_forces(true);
                raft.reset_torques(true);
                for corner in [-0.9, 0.9].map(|x| [v(x, 0.0, -1.8), v(x, 0.0, 1.8)]).concat() {
                    let point = raft.position().transform_point(corner);
                    let lift = 6.0 * (mass + 200.0) * (0.25 - point.y).clamp(0.0, 0.5);
                    let drag = 0.8 * mass * raft.velocity_at_point(point).y;
                    raft.add_force_at_point(Vector::Y * (lift - drag), point, true);
                }
                game.tick(Intent::idle());
                game.hero.feet()
            };
            (0..(seconds * hz) as usize).map(tick).collect::<Vec<_>>()
        };
        let start = float(15.0).pop().unwrap();
        let furthest = float(10.0).iter().map(|it| it.distance(start)).fold(0.0, Real::max);
        assert!(furthest < 0.002, "{hz} Hz, {mass} kg: {furthest}");
    }
}
