//! Things that fly at a character, or past it.

use super::crowd::{Crowd, ORDERS};
use crate::harness::*;
use std::sync::mpsc;

const RATES: [Real; 3] = [30.0, 60.0, 144.0];

/// Each rate with each of three headings.
fn sweep() -> impl Iterator<Item = (Real, Vector)> {
    RATES.into_iter().flat_map(|hz| [0.0, 90.0, 217.0].map(|degrees| (hz, toward(degrees))))
}

/// At `place`, with its +X along `way`.
fn facing(way: Vector, place: Vector) -> Pose {
    Pose::from_parts(place, Rotation::from_rotation_y(-way.z.atan2(way.x)))
}

fn flying(way: Vector, place: Vector, speed: Real) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().pose(facing(way, place)).linvel(way * speed).gravity_scale(0.0)
}

fn idle_in(hz: Real, level: &Level) -> Game {
    let mut game = Game::at_rate(hz, level, CharacterConfig::default(), Vector::Y * 0.01);
    game.tick(Intent::idle());
    game
}

#[test]
fn mesh_bus() {
    for ((hz, way), build) in sweep().flat_map(|it| Build::ALL.map(|build| (it, build))) {
        for speed in [3.0, 25.0, 45.0] {
            let bus = build.colliders(&[Block::new([-5.0, 1.6, 0.0], [10.0, 3.0, 2.5])]).remove(0);
            let level = Level::floor()
                .with_machine(bus, move |time| facing(way, way * (speed * (time - 0.2) - 1.0)));
            let mut game = idle_in(hz, &level);
            for _ in 0..(1.5 * hz) as usize {
                let crushed = game.tick(Intent::idle()).movement.crushed;
                let ahead = (game.hero.feet() - game.stage.body(1).translation()).dot(way);
                assert!(ahead > 0.35 && !crushed, "{hz} Hz, {build:?}, {speed} m/s: {ahead}");
            }
        }
    }
}

#[test]
fn mesh_press() {
    for ((hz, way), build) in sweep().flat_map(|it| Build::ALL.map(|build| (it, build))) {
        for seconds in [0.1, 0.5, 2.0] {
            let press = build.colliders(&[Block::new(Vector::Y, [6.0, 2.0, 6.0])]).remove(0);
            let height =
                move |time: Real| 0.3 + 2.2 * ((time / seconds - 2.0).abs() - 0.5).clamp(0.0, 1.0);
            let level = Level::floor()
                .with_machine(press, move |time| facing(way, way + Vector::Y * height(time)));
            let (mut game, mut crushes) = (idle_in(hz, &level), 0);
            let note = format!("{hz} Hz, {build:?}, {seconds} s");
            for _ in 0..(4.0 * seconds * hz) as usize {
                let report = game.tick(Intent::idle());
                crushes +=
                    report.events().iter().filter(|it| **it == CharacterEvent::Crushed).count();
                let room = game.stage.body(1).translation().y - 1.8;
                assert!(
                    room.abs() < 0.03 || report.movement.crushed == (room < 0.0),
                    "{note}: {room}"
                );
                assert!(game.hero.feet().length() < 0.0101, "{note}: {}", game.hero.feet());
            }
            assert!(crushes == 1 && game.hero.is_grounded(), "{note}: {crushes}");
        }
    }
}

#[track_caller]
fn assert_untouched(game: &mut Game, intent: Intent, seconds: Real, note: impl std::fmt::Debug) {
    let (start, ticks) = (game.hero.feet(), seconds / game.stage.world.integration_parameters.dt);
    let events = game.events(intent, ticks as usize);
    assert!(events.is_empty(), "{note:?}: {events:?}");
    assert!(game.hero.feet().distance(start) < 1e-5, "{note:?}: {}", game.hero.feet());
}

#[test]
fn near_miss() {
    for ((hz, way), build) in sweep().flat_map(|it| Build::ALL.map(|build| (it, build))) {
        for (mass, speed) in [(1200.0, 25.0), (1200.0, 4.0), (0.5, 25.0), (60.0, 50.0)] {
            let car = build.colliders(&[Block::new([0.0, 0.0, 1.3], [4.0, 1.4, 1.8])]).remove(0);
            let start = Vector::Y - way * (3.0 + 0.1 * speed);
            let level = Level::floor().with_body(flying(way, start, speed), car.mass(mass));
            let (mut game, note) = (idle_in(hz, &level), (hz, way, build, mass, speed));
            assert_untouched(&mut game, Intent::idle(), 2.0, note);
            assert_eq!(game.stage.body(1).linvel(), way * speed, "{note:?}");
        }
    }
}

#[test]
fn hit_behind_wall() {
    for ((hz, way), build) in sweep().flat_map(|it| Build::ALL.map(|build| (it, build))) {
        for (mass, speed) in [(500.0, 20.0), (5.0, 20.0), (2e4, 8.0)] {
            let wall = Block::between([-0.56, 0.0, -5.0], [-0.36, 3.0, 5.0]);
            let ball = flying(way, Vector::Y - way * (2.0 + 0.2 * speed), speed).ccd_enabled(true);
            let level = Level::floor()
                .with_blocks(build, [wall.posed(facing(way, Vector::ZERO))])
                .with_body(ball, ColliderBuilder::ball(0.5).mass(mass));
            let (mut game, lean) = (idle_in(hz, &level), Intent::velocity(-way));
            game.tick(lean);
            assert_untouched(&mut game, lean, 1.0, (hz, way, build, mass, speed));
            assert!(game.stage.body(2).linvel().dot(way) < 0.1);
        }
    }
}

#[test]
fn ball_bounces_off() {
    for ((hz, way), start) in sweep().flat_map(|it| [3.0, 3.07, 3.2, 3.33].map(|start| (it, start)))
    {
        let (round, square) =
            (ColliderBuilder::ball(0.11), ColliderBuilder::cuboid(0.11, 0.11, 0.11));
        let throws = [(10.0, false, 0.4), (50.0, true, 0.4), (3.0, false, 0.05)];
        for ((speed, ccd, mass), ball) in
            throws.into_iter().flat_map(|it| [(it, &round), (it, &square)])
        {
            let ball = ball
                .clone()
                .mass(mass)
                .restitution(1.0)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .active_events(ActiveEvents::all());
            let body = flying(way, Vector::Y - way * start, speed).ccd_enabled(ccd);
            let mut game = idle_in(hz, &Level::floor().with_body(body, ball));
            let ((collisions, heard), (forces, felt)) = (mpsc::channel(), mpsc::channel());
            let events = ChannelEventCollector::new(collisions, forces, mpsc::channel().0);
            let mut nearest = Real::MAX;
            for _ in 0..(1.5 * hz) as usize {
                game.stage.world.step_with_events(&(), &events);
                game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
                nearest = nearest.min(-game.stage.body(1).translation().dot(way) - 0.46);
            }
            let note = (hz, way, start, speed, nearest, game.stage.body(1).linvel());
            // The character's 80 kg take a hundredth of its speed.
            assert!(game.stage.body(1).linvel().distance(-way * speed) < 0.03 * speed, "{note:?}");
            // The solver lets it sink in for the tick of the bounce.
            assert!((-0.02..0.03).contains(&nearest), "{note:?}");
            let is_hero = |it: ColliderHandle| {
                game.stage.world.colliders[it].parent() == Some(game.hero.body())
            };
            let is_hit = |it: CollisionEvent| {
                it.started() && (is_hero(it.collider1()) || is_hero(it.collider2()))
            };
            assert!(heard.try_iter().any(is_hit), "{note:?}");
            // A box is bounced by the character, which is exact, and so the solver has no force to report.
            let is_round =
                game.stage.world.colliders[game.stage.colliders[1]].shape().as_ball().is_some();
            assert!(!is_round || felt.try_iter().count() > 0, "{note:?}");
            assert!(level_part(game.hero.feet()).length() < 0.03, "{note:?}");
        }
    }
}

#[test]
fn two_pedestrians() {
    for ((hz, way), order) in sweep().flat_map(|it| ORDERS.map(|order| (it, order))) {
        for (wall, speed) in [(500.0, 15.0), (500.0, 5.0), (6.0, 15.0)] {
            let truck = Block::new([-3.0, 1.3, 0.0], [6.0, 2.4, 2.5]).cuboid().mass(1e4);
            let end = Block::between([wall, 0.0, -9.0], [wall + 4.0, 9.0, 9.0]);
            let level = Level::floor()
                .with_body(flying(way, -way * 2.0, speed).lock_rotations(), truck)
                .with(end.posed(facing(way, Vector::ZERO)).cuboid());
            let pair = [0.0, 1.5].map(|x| (CharacterConfig::default(), way * x + Vector::Y * 0.01));
            let mut crowd = Crowd::at_rate(hz, order, &level, pair);
            let (note, mut crushed) = ((hz, way, order, wall, speed), [false; 2]);
            for _ in 0..hz as usize {
                for (i, report) in crowd.tick(|_, _| Intent::idle()).iter().enumerate() {
                    crushed[i] |= report.events().contains(&CharacterEvent::Crushed);
                    assert!(crowd.members[i].feet().dot(way) < wall - 0.348, "{note:?}");
                }
            }
            let truck = crowd.stage.body(1);
            if wall < 100.0 {
                assert_eq!(crushed, [true; 2], "{note:?}");
                continue;
            }
            // It shares its momentum with 160 kg, and then drags their brakes for under a second.
            let left = truck.linvel().dot(way);
            assert!(left > speed * 1e4 / 10160.0 - 0.35 && left < speed, "{note:?}: {left}");
            assert!(
                crushed == [false; 2] && crowd.closest() > 0.65,
                "{note:?}: {}",
                crowd.closest()
            );
        }
    }
}

/// It starts at −40 along X, and stops dead just before a second is over.
fn braking_train() -> Level {
    let deck = Block::new([0.0, -0.1, 0.0], [8.0, 0.2, 4.0]).cuboid();
    let path = |time: Real| Pose::translation(40.0 * (time.min(0.95) - 1.0), 0.0, 0.0);
    Level::default().with_machine(deck, path)
}

#[test]
fn flung_off_a_train_it_does_not_pass_through_a_crate_before_a_wall() {
    for (hz, distance) in [30.0, 60.0]
        .into_iter()
        .flat_map(|hz| (0..12u8).map(move |i| (hz, 6.0 + 0.11 * Real::from(i))))
    {
        let board = RigidBodyBuilder::dynamic().translation(v(distance, 1.5, 0.0));
        let level = braking_train()
            .with_body(
                board.gravity_scale(0.0),
                ColliderBuilder::cuboid(0.02, 2.0, 2.0).mass(500.0),
            )
            .with(ColliderBuilder::cuboid(0.02, 0.1, 0.1).translation(v(distance + 0.1, 1.5, 0.0)));
        let start = v(-40.0, 0.01, 1.0);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), start);
        for tick in 0..(1.5 * hz) as usize {
            game.tick(Intent::idle().jump(tick as Real > 0.8 * hz));
            let body = game.stage.body(1);
            let local = body.position().inverse_transform_point(game.hero.feet() + Vector::Y);
            assert!(
                local.x < 0.0 || local.y.abs().max(local.z.abs()) > 2.0,
                "{hz} Hz, {distance}: {local}"
            );
        }
        assert!(game.hero.feet().x > 5.0, "{hz} Hz: it never got there");
    }
}

#[test]
fn a_posed_wall_gives_its_speed_only_if_it_keeps_coming() {
    for (hz, way) in sweep() {
        let speed_after = |last_tick: Real| {
            let path = move |time: Real| {
                let ticks = (time * hz).clamp(4.0, 4.0 + last_tick) - 4.0;
                facing(way, way * (0.6 * ticks - 0.5))
            };
            let level = Level::default().with_machine(ColliderBuilder::cuboid(0.1, 9.0, 9.0), path);
            let config = CharacterConfig::default().with_gravity(0.0);
            let mut game = Game::at_rate(hz, &level, config, Vector::ZERO);
            game.play(Intent::idle(), 12);
            assert!(game.hero.feet().dot(way) > 0.5, "{hz} Hz: at {}", game.hero.feet());
            game.hero.velocity().dot(way) / hz
        };
        assert_near(speed_after(1.0), 0.0, 1e-3);
        assert_near(speed_after(3.0), 0.6, 1e-3);
    }
}

/// What the wall of a machine covers is no seam in it.
#[test]
fn crushed_in_a_machine_it_does_not_step_into_an_overhang() {
    let MoverConfig { radius, height, .. } = MoverConfig::default();
    let down = v(0.0, -0.243_104_9, -0.97);
    let touch = Vector::Y * (height - radius) - down * (radius - 1e-4);
    let overhang = ColliderBuilder::cuboid(3.0, 3.0, 0.5).position(Pose::from_parts(
        touch - down * 0.5,
        Rotation::from_rotation_arc(-Vector::Z, down),
    ));
    let cup = [
        Block::between([-2.0, -1.0, -2.0], [2.0, 0.1, 2.0]),
        Block::between([-2.0, 0.0, -2.0], [-0.2, 4.0, 2.0]),
        Block::between([-2.0, 0.0, -2.0], [2.0, 4.0, -0.2]),
        Block::between([-2.0, 0.0, 0.1], [2.0, 4.0, 2.0]),
        Block::between([0.2, 0.0, -2.0], [2.0, 0.3, 2.0]),
    ];
    let machine = || RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Z * 0.01);
    let level = Level::default().with(overhang);
    let judge = arena::judge::Judge::new(&level, Spec::default());
    let level = cup.iter().fold(level, |level, it| level.with_body(machine(), it.cuboid()));
    let (stage, mover) = (Stage::ready(&level), Mover::new(MoverConfig::default()).unwrap());
    let made = mover.move_by(&stage.world.query_pipeline(), Vector::ZERO, Vector::X * 0.1).unwrap();
    assert!(made.crushed && judge.gap(made.translation) > -1e-3, "{made:?}");
}

#[test]
fn a_squeeze_that_only_takes_skin_does_not_push_it_through_a_board() {
    let MoverConfig { radius, skin, .. } = MoverConfig::default();
    let wall = |z: Real| Block::new([0.0, 2.0, z], [9.0, 4.0, 0.2]);
    let machine = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Y * 0.01);
    let board = RigidBodyBuilder::dynamic().gravity_scale(0.0);
    let board = board.translation(v(radius + 0.04, 1.0, 0.0));
    for degrees in [-1.0, -0.3, 0.3, 1.0] {
        let level = Level::floor()
            .with(wall(-radius - skin - 0.1).cuboid())
            .with_body(machine.clone(), wall(radius + 0.102).turned(Vector::Y, degrees).cuboid())
            .with_body(board.clone(), ColliderBuilder::cuboid(0.02, 0.5, 0.3));
        let (stage, mover) = (Stage::ready(&level), Mover::new(MoverConfig::default()).unwrap());
        let queries = stage.world.query_pipeline();
        let made = mover.move_by(&queries, Vector::Y * skin, Vector::ZERO).unwrap();
        assert!(made.translation.x < 0.5 * radius, "at {degrees}°: {made:?}");
    }
}

#[test]
fn a_ball_that_comes_up_under_its_foot_is_stopped() {
    let pillar = ColliderBuilder::cuboid(0.02, 0.5, 0.02).translation(Vector::NEG_Y * 0.5);
    for (hz, way) in sweep() {
        let start = way * 0.2 - Vector::Y * 2.0;
        let ball = RigidBodyBuilder::dynamic().translation(start).linvel(Vector::Y * 20.0);
        let level = Level::default().with_body(ball, ColliderBuilder::ball(0.1).mass(0.05));
        let mut game = idle_in(hz, &level.with(pillar.clone()));
        let is_met = (0..hz as usize).any(|_| {
            game.tick(Intent::idle())
                .movement
                .touches()
                .iter()
                .any(|it| it.collider == game.stage.colliders[0])
        });
        // It may only just have arrived.
        game.tick(Intent::idle());
        let (ball, centre) = (game.stage.body(0), game.hero.feet() + Vector::Y * 0.35);
        let closing = ball.linvel().dot((centre - ball.translation()).normalize());
        assert!(is_met && closing < 0.5, "{hz} Hz, {way}: {closing} m/s");
    }
}

/// rapier lets a fast body with no CCD end a step inside a wall.
#[test]
fn a_box_that_goes_on_into_a_wall_has_not_gone_through_it() {
    for way in [0.0, 90.0, 217.0].map(toward) {
        let wall = ColliderBuilder::cuboid(1.0, 2.0, 2.0).position(facing(way, way * 1.4));
        let mut game = idle_in(30.0, &Level::floor().with(wall));
        let pose = facing(way, way * 0.7 + Vector::Y);
        // As such a step leaves it.
        let body = RigidBodyBuilder::dynamic().pose(pose).linvel(way * 45.0);
        let (body, _) = game.stage.world.insert(body, ColliderBuilder::cuboid(0.1, 0.1, 0.1));
        game.stage.step();
        let collider = game.stage.world.bodies[body].colliders()[0];
        let world = &mut game.stage.world;
        world.bodies[body].set_position(pose, true);
        world.bodies[body].set_linvel(way * 45.0, true);
        world.detect_collisions(&(), &());
        let report = game.hero.update(world, Intent::idle()).unwrap();
        assert!(report.movement.touches().iter().any(|it| it.collider == collider), "{way}");
        assert!(world.bodies[body].translation().dot(way) < 0.0, "{way}");
    }
}

#[test]
fn flung_off_a_train_it_shoves_no_plank_through_a_bystander() {
    for distance in (0..12u8).map(|i| 6.0 + 0.11 * Real::from(i)) {
        let plank =
            RigidBodyBuilder::dynamic().translation(v(distance, 1.5, 0.0)).gravity_scale(0.0);
        let level =
            braking_train().with_body(plank, ColliderBuilder::cuboid(0.02, 2.0, 2.0).mass(0.5));
        let mut game = Game::at_rate(30.0, &level, CharacterConfig::default(), v(-40.0, 0.01, 1.0));
        let (config, place) = (CharacterConfig::default(), v(distance + 0.4, 0.5, -1.0));
        Character::spawn(&mut game.stage.world, config, place).unwrap();
        let is_met = (0..45).any(|tick| {
            let report = game.tick(Intent::idle().jump(tick > 24));
            report.movement.touches().iter().any(|it| it.collider == game.stage.colliders[1])
        });
        let shoved = game.stage.body(1).translation().x;
        assert!(is_met && shoved < place.x - 0.5 * config.mover.radius, "{distance}: to {shoved}");
    }
}

#[test]
fn a_gate_that_swings_shut_on_a_crowd_and_opens_again_leaves_no_one_behind_it() {
    for (hz, order) in RATES.into_iter().flat_map(|hz| ORDERS.map(|order| (hz, order))) {
        let turn = |time: Real| Rotation::from_rotation_y(-0.7 - 0.65 * (2.0 * time).cos());
        let path = move |time: Real| Pose::from_parts(v(0.0, 1.0, 0.05), turn(time));
        let gate = ColliderBuilder::cuboid(1.5, 1.0, 0.02).translation(Vector::X * 1.5);
        let walls = [
            Block::between([-5.0, 0.0, -1.0], [9.0, 3.0, 0.0]),
            Block::between([3.05, 0.0, 0.0], [4.0, 3.0, 5.0]),
        ];
        let level = Level::floor().with_machine(gate, path).with_blocks(Build::Cuboids, walls);
        let places = [v(1.0, 0.01, 0.5), v(1.8, 0.01, 1.0), v(2.5, 0.01, 0.4)];
        let members = places.map(|feet| (CharacterConfig::default(), feet));
        let (mut crowd, mut crushed) = (Crowd::at_rate(hz, order, &level, members), [false; 3]);
        for _ in 0..(3.1 * hz) as usize {
            let reports = crowd.tick(|_, _| Intent::idle());
            crushed.iter_mut().zip(reports).for_each(|(it, now)| *it |= now.movement.crushed);
        }
        let gate = path(crowd.stage.time());
        let is_inside = |feet: &Vector| gate.inverse_transform_point(*feet).z < 0.0 && feet.z > 0.0;
        assert!(crushed == [true; 3] && crowd.feet().iter().all(is_inside), "{hz} Hz, {order:?}");
    }
}

/// The floor slopes, so the gap under the block is a wedge. The block goes at under 3.2 m/s.
#[test]
fn a_block_that_falls_on_it_squeezes_it_out_no_faster_than_a_bounce_would() {
    for (hz, degrees) in [20.0, 60.0].into_iter().flat_map(|hz| [12.0, 16.0].map(|it| (hz, it))) {
        let block = RigidBodyBuilder::dynamic().translation(v(-3.0, 2.5, 0.0)).lock_rotations();
        let block = block.linvel(v(0.0, -3.0, 1.0)).gravity_scale(0.0);
        let shape = ColliderBuilder::cuboid(4.0, 0.5, 4.0).rotation(Vector::Z * -0.02).mass(1e6);
        let floor = Block::floor().turned(Vector::Z, degrees).cuboid();
        let level = Level::default().with(floor).with_body(block, shape);
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.03);
        for _ in 0..(0.5 * hz) as usize {
            let before = game.hero.velocity().length();
            game.tick(Intent::idle());
            let gain = game.hero.velocity().length() - before;
            assert!(gain < 2.0 * 3.2, "{hz} Hz, {degrees}°: {gain} more than {before}");
        }
    }
}

/// Its lock makes a wedge of the block's face. From the train, the block comes at the train's speed.
#[test]
fn a_slow_block_does_not_throw_a_side_scroller_from_a_fast_train() {
    let train = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::Y * -0.5);
    let level = Level::default()
        .with_body(train.linvel(Vector::X * 20.0), ColliderBuilder::cuboid(50.0, 0.5, 2.0));
    let mover = MoverConfig::default().with_plane_lock(Vector::Z);
    let mut game =
        Game::new(&level, CharacterConfig::default().with_mover(mover), Vector::Y * 0.01);
    game.play(Intent::idle(), 10);
    let turn = Rotation::from_rotation_y(0.05);
    let place = game.hero.feet() + Vector::Y + turn * v(0.0, 0.0, -0.9);
    let block = RigidBodyBuilder::dynamic().pose(Pose::from_parts(place, turn)).gravity_scale(0.0);
    let shape = ColliderBuilder::cuboid(8.0, 0.5, 0.5).mass(1e6);
    game.stage.world.insert(block.linvel(Vector::Z * 2.0), shape);
    let mut most: Real = 0.0;
    for _ in 0..10 {
        let before = game.hero.velocity().x;
        game.play(Intent::idle(), 1);
        most = most.max(game.hero.velocity().x - before);
    }
    assert!((1.0..=4.1).contains(&most), "it gained {most} m/s in a tick");
}

/// Its edge is a step, but one that is too light to be ridden by that.
#[test]
fn a_light_sled_that_strikes_its_shins_is_slowed() {
    for (hz, height) in RATES.into_iter().flat_map(|hz| [0.25, 0.3, 0.35].map(|it| (hz, it))) {
        for start in (0..5u8).map(|i| -3.0 - 0.2 * Real::from(i)) {
            let sled = RigidBodyBuilder::dynamic().translation(v(start, 0.5 * height, 0.0));
            let shape = ColliderBuilder::cuboid(1.0, 0.5 * height, 1.0).mass(20.0).friction(0.0);
            let level = Level::floor().with_body(sled.linvel(Vector::X * 30.0), shape);
            let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
            // By the end of the second step that takes it into the capsule.
            game.play(east(-1.0), ((-start - 1.3) / 30.0 * hz).ceil() as usize + 1);
            let speed = game.stage.body(1).linvel().x;
            assert!(speed < 15.0, "{:?}: {speed} m/s", (hz, height, start));
        }
    }
}
