//! Air jumps, the dash, the wall moves and the crouch jump, each against its closed form.

use super::{changes, plateau, settings};
use crate::harness::*;
use surefoot::moves::{AirJump, CrouchJump, Dash, Move, Moves, WallJump, WallSlide};

#[test]
fn each_air_jump_rises_by_its_height_and_the_ground_gives_them_back() {
    for setting in settings() {
        let moves =
            Moves::default().with_air_jump(AirJump::default().with_count(2).with_height(0.8));
        let mut game = setting.hero(&setting.level([]), moves, Vector::Y * 0.01);
        for _ in 0..2 {
            for height in [1.2, 0.8, 0.8, 0.0] {
                let from = game.hero.feet().y;
                assert_near(
                    top(&game.play(Intent::idle().jump(true), setting.ticks(0.45))).max(from)
                        - from,
                    height,
                    1e-3,
                );
                game.tick(Intent::idle());
            }
            game.play(Intent::idle(), setting.ticks(0.5));
            assert!(game.hero.is_grounded());
        }
    }
}

#[test]
fn an_air_jump_has_its_events_and_is_cut_short_by_a_release() {
    let setting = settings().nth(4).unwrap();
    let mut game = setting.hero(
        &setting.level([]),
        Moves::default().with_air_jump(AirJump::default()),
        Vector::Y * 9.0,
    );
    let (from, events) = (game.hero.feet().y, game.events(Intent::idle().jump(true), 1));
    assert!(
        events.contains(&CharacterEvent::Jumped) && changes(&events) == [(Move::AirJump, true)]
    );
    // One tick at 6 m/s, and then half of the 5.75 that is left.
    assert_near(
        top(&game.play(Intent::idle(), 11)) - from,
        5.875 * DT + 2.875 * 2.875 / 30.0,
        2e-3,
    );
    assert_eq!(changes(&game.events(Intent::idle(), 3)), [(Move::AirJump, false)]);
}

#[test]
fn a_press_just_before_landing_is_kept_for_the_ground() {
    for setting in settings() {
        let mut game = setting.hero(
            &setting.level([]),
            Moves::default().with_air_jump(AirJump::default()),
            Vector::Y * 3.0,
        );
        while game.hero.feet().y > 0.45 {
            game.tick(Intent::idle());
        }
        let events = game.events(Intent::idle().jump(true), setting.ticks(0.3));
        assert!(
            events.contains(&CharacterEvent::Jumped) && changes(&events).is_empty(),
            "{events:?}"
        );
    }
}

#[test]
fn a_dash_has_its_length_on_the_ground_and_in_the_air() {
    let dash = Dash::default().with_distance(5.0).with_duration(0.17);
    for (setting, height) in settings().flat_map(|it| [(it, 0.01), (it, 9.0)]) {
        let config = CharacterConfig::default()
            .with_ground_acceleration(Some(20.0))
            .with_air_acceleration(Some(0.0));
        let mut game = setting.game(&setting.level([]), config, Vector::Y * height);
        game.hero.set_moves(Moves::default().with_dash(dash)).unwrap();
        let start = game.hero.feet();
        let mut events = game.events(Intent::velocity(setting.east(1.0)).dash(true), 1);
        let ticks = (0.17 * setting.hz).ceil() as usize;
        events.extend(game.events(Intent::idle().dash(true), ticks - 1));
        assert_at(game.hero.feet() - start, setting.east(5.0), 1e-3);
        events.extend(game.events(Intent::idle().dash(true), setting.ticks(0.6)));
        assert_at(level_part(game.hero.feet() - start), setting.east(5.0), 1e-3);
        assert_eq!(changes(&events), [(Move::Dash, true), (Move::Dash, false)]);
    }
}

#[test]
fn dashes_keep_to_their_cooldown_and_their_number_in_the_air() {
    for (setting, height, count) in settings().flat_map(|it| [(it, 0.01, 4), (it, 99.0, 1)]) {
        let mut game = setting.hero(
            &setting.level([]),
            Moves::default().with_dash(Dash::default()),
            Vector::Y * height,
        );
        // One starts every 0.5 s, or up to two ticks later.
        let events: Vec<_> = (0..setting.ticks(1.95))
            .flat_map(|tick| game.events(Intent::idle().dash(tick % 2 == 0), 1))
            .collect();
        assert_eq!(changes(&events).len(), 2 * count);
        assert_at(level_part(game.hero.feet()), Vector::NEG_Z * 4.0 * count as Real, 1e-2);
    }
}

#[test]
fn a_dash_stops_at_a_wall_and_ends_at_a_knock_or_a_jump() {
    let setting = settings().nth(4).unwrap();
    let start = || {
        let mut game = setting.hero(
            &setting.level([plateau(3.0)]),
            Moves::default().with_dash(Dash::default()),
            v(-2.0, 0.01, 0.0),
        );
        game.play(east(1.0).dash(true), 2);
        game
    };
    assert_near(start().play(Intent::idle(), 30)[29].x, -0.36, 1e-3);
    let mut game = start();
    game.hero.launch(Vector::Y * 5.0).unwrap();
    assert_eq!(changes(&game.events(Intent::idle(), 1)), [(Move::Dash, false)]);
    assert!(game.hero.feet().y > 0.05);
    assert_near(top(&start().play(Intent::idle().jump(true), 30)), 1.21, 1e-3);
}

/// In the world it hardly moves along the wall, since it has jumped from a belt that runs back along a train.
#[test]
fn a_wall_slide_throws_no_one_who_has_left_a_train() {
    let train = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Z * 20.0);
    let deck = Block::between([-9.0, 29.0, -90.0], [-1.5, 30.0, 90.0]).cuboid();
    let wall = Block::between([0.0, 0.0, -90.0], [1.0, 60.0, 90.0]);
    let level = Level::of(Build::Cuboids, [wall]).with_body(train, deck);
    let mut game = Game::new(&level, CharacterConfig::default(), v(-1.6, 30.01, 0.0))
        .with_moves(Moves::default().with_wall_slide(WallSlide::default()));
    game.hooks = Box::new(|_, it: &Collider| {
        Response::SOLID.with_surface_velocity(Vector::Z * -20.0 * Real::from(it.parent().is_some()))
    });
    game.play(Intent::idle(), 10);
    let push = Intent::velocity(Vector::X * 3.0);
    game.tick(push.jump(true));
    let from = game.hero.feet();
    assert!(changes(&game.events(push, 60)).contains(&(Move::WallSlide, true)));
    assert_near(game.hero.feet().z, from.z, 0.1);
}

#[test]
fn it_slides_down_a_wall_at_its_speed_and_with_the_wall() {
    for (setting, velocity) in
        settings().flat_map(|it| [(it, Vector::ZERO), (it, v(0.5, 3.0, 1.0))])
    {
        let wall =
            setting.build.colliders(&[plateau(60.0).turned(Vector::Y, setting.yaw)]).remove(0);
        let velocity = setting.turn() * velocity;
        let level = Level::default()
            .with_machine(wall, move |time| Pose::from_translation(velocity * time));
        let mut game = setting.hero(
            &level,
            Moves::default().with_wall_slide(WallSlide::default()),
            v(-0.5, 30.0, 0.0),
        );
        let push = Intent::velocity(setting.east(3.0));
        assert_eq!(changes(&game.events(push, setting.ticks(0.6))), [(Move::WallSlide, true)]);
        let (from, ticks) = (game.hero.feet(), setting.ticks(1.0));
        assert_eq!(changes(&game.events(push, ticks)), []);
        assert_at(game.hero.feet() - from, velocity - Vector::Y * 2.0, 0.01);
        assert_eq!(changes(&game.events(Intent::idle(), 1)), [(Move::WallSlide, false)]);
    }
}

#[test]
fn a_wall_jump_has_its_height_and_its_way_out() {
    for setting in settings() {
        let moves = Moves::default()
            .with_wall_jump(WallJump::default().with_height(1.5))
            .with_air_jump(AirJump::default());
        let mut game = setting.hero(&setting.level([plateau(60.0)]), moves, v(-0.5, 30.0, 0.0));
        let push = Intent::velocity(setting.east(5.0));
        game.play(push, setting.ticks(0.3));
        let (from, events) = (game.hero.feet(), game.events(push.jump(true), 1));
        assert_eq!(changes(&events), [(Move::WallJump, true)]);
        let path = game.play(push.jump(true), setting.ticks(0.6));
        assert_near(top(&path) - from.y, 1.5, 1e-3);
        let furthest = path.iter().map(|it| -setting.back(*it - from).x).fold(0.0, Real::max);
        assert_near(furthest, 5.0 * 0.2, 2.6 / setting.hz);
    }
}

#[test]
fn what_is_not_walkable_and_other_characters_are_no_walls() {
    let moves =
        Moves::default().with_wall_jump(WallJump::default()).with_wall_slide(WallSlide::default());
    let setting = settings().nth(4).unwrap();
    let mut barrier = setting
        .hero(&setting.level([plateau(60.0)]), moves, v(-0.4, 1.0, 0.0))
        .responding(0, Response::SOLID.with_walkable(false));
    let mut beside = setting.hero(&setting.level([]), moves, v(-0.72, 1.0, 0.0));
    Character::spawn(&mut beside.stage.world, CharacterConfig::default(), Vector::Y * 0.8).unwrap();
    for game in [&mut barrier, &mut beside] {
        assert_eq!(changes(&game.events(east(1.0).jump(true), 10)), []);
    }
}

#[test]
fn crouch_jump() {
    for (setting, on) in settings().flat_map(|it| [(it, false), (it, true)]) {
        // Pressed with the jump, and on the way up.
        for delay in [0.0, 0.2] {
            let moves = Moves::default().with_crouch_jump(on.then(CrouchJump::default));
            let mut game = setting.hero(&setting.level([plateau(1.8)]), moves, v(-0.5, 0.01, 0.0));
            let jump = Intent::velocity(setting.east(2.0)).jump(true);
            game.play(jump, setting.ticks(delay));
            let path = game.play(jump.crouch(true), setting.ticks(1.0));
            assert_near(top(&path), if on { 0.01 + 1.2 + 0.7 } else { 1.21 }, 1e-3);
            game.play(Intent::idle(), 2);
            assert_near(game.hero.feet().y, if on { 1.81 } else { 0.01 }, 1e-3);
            assert!(!game.hero.is_crouched() && !game.hero.is_doing(Move::CrouchJump));
        }
    }
}

#[test]
fn crouching_in_the_air_moves_the_feet_and_never_the_head() {
    for setting in settings() {
        let heads = |crouches: bool| {
            let moves = Moves::default().with_crouch_jump(CrouchJump::default());
            let mut game = setting.hero(&setting.level([]), moves, Vector::Y * 0.01);
            let tick = |tick: usize| {
                let intent = Intent::camera_relative([0.0, 1.0], 0.0).jump(true);
                let (before, report) =
                    (game.hero.height(), game.tick(intent.crouch(crouches && tick % 3 == 1)));
                assert_near(report.movement.stepped, before - game.hero.height(), 1e-5);
                game.hero.feet() + Vector::Y * game.hero.height()
            };
            (0..setting.ticks(0.7)).map(tick).collect::<Vec<_>>()
        };
        heads(true).into_iter().zip(heads(false)).for_each(|(a, b)| assert_at(a, b, 1e-3));
    }
}

#[test]
fn a_dash_with_no_stick_goes_the_way_last_asked_and_never_into_a_wall() {
    for setting in settings() {
        let mut game = setting.hero(&setting.level([]), Moves::all(), Vector::Y * 0.01);
        game.play(Intent::velocity(Vector::Z), 2);
        let from = game.play(Intent::idle(), 9)[8];
        game.play(Intent::idle().dash(true), setting.ticks(0.3));
        assert_at(game.hero.feet() - from, Vector::Z * 4.0, 1e-3);

        let mut game =
            setting.hero(&setting.level([plateau(60.0)]), Moves::all(), v(-0.4, 30.0, 0.0));
        game.play(Intent::velocity(setting.east(3.0)), setting.ticks(0.3));
        game.play(Intent::idle().dash(true), setting.ticks(0.3));
        assert_near(setting.back(game.hero.feet()).x, -4.36, 2e-3);
    }
}

#[test]
fn presses_that_are_a_little_early_or_late_are_not_lost() {
    for setting in settings() {
        let began = |game: &mut Game, intent, seconds| {
            let changes = changes(&game.events(intent, setting.ticks(seconds)));
            changes.into_iter().filter(|it| it.1).map(|it| it.0).collect::<Vec<_>>()
        };
        let mut game =
            setting.hero(&setting.level([plateau(60.0)]), Moves::all(), v(-0.4, 50.0, 0.0));
        assert_eq!(began(&mut game, Intent::velocity(setting.east(5.0)), 0.3), [Move::WallSlide]);
        let away = Intent::velocity(setting.east(-5.0));
        game.play(away, setting.ticks(0.1));
        assert_eq!(began(&mut game, away.jump(true), 0.1), [Move::WallJump]);
        assert_eq!(began(&mut game, away.dash(true), 0.04), [Move::Dash]);
        assert_eq!(began(&mut game, away.jump(true), 0.1), [Move::AirJump]);

        let mut game = setting.hero(&setting.level([]), Moves::all(), Vector::Y * 0.01);
        assert_eq!(began(&mut game, Intent::idle().dash(true), 0.1), [Move::Dash]);
        game.play(Intent::idle(), setting.ticks(0.33));
        assert_eq!(began(&mut game, Intent::idle().dash(true), 1.0), [Move::Dash]);
    }
}

#[test]
fn the_game_can_read_and_refill_what_is_left_in_the_air() {
    let mut game = Game::new(&Level::floor(), CharacterConfig::default(), Vector::Y * 99.0)
        .with_moves(Moves::all());
    let left = |game: &Game| {
        (game.hero.air_jumps_left(), game.hero.air_dashes_left(), game.hero.current_move())
    };
    for _ in 0..2 {
        game.play(Intent::idle(), 40);
        game.hero.refill_moves();
        assert_eq!(left(&game), (1, 1, None));
        game.tick(Intent::idle().jump(true));
        assert_eq!(left(&game), (0, 1, Some(Move::AirJump)));
        game.tick(Intent::idle().dash(true));
        assert_eq!(left(&game), (0, 0, Some(Move::Dash)));
    }
}

#[test]
fn a_jump_out_of_a_dash_keeps_only_the_speed_asked_for() {
    for (setting, delay) in settings().flat_map(|it| [(it, 0.0), (it, 0.1)]) {
        let config = CharacterConfig::default().with_air_acceleration(Some(0.0));
        let mut game =
            setting.game(&setting.level([]), config, Vector::Y * 0.01).with_moves(Moves::all());
        let run = Intent::velocity(setting.east(5.0));
        game.tick(run);
        game.play(run.dash(true), setting.ticks(delay));
        assert_near(top(&game.play(run.dash(true).jump(true), setting.ticks(0.5))), 1.21, 1e-3);
        assert_at(level_part(game.hero.relative_velocity()), setting.east(5.0), 1e-3);
    }
}

#[test]
fn under_a_plane_lock_a_first_dash_goes_to_the_right() {
    let config =
        CharacterConfig::default().with_mover(MoverConfig::default().with_plane_lock(Vector::Z));
    let mut game = Game::standing(&Level::floor(), config).with_moves(Moves::all());
    assert_near(game.play(Intent::idle().dash(true), 20)[19].x, 4.0, 1e-3);
}

#[test]
fn feet_that_come_down_into_a_sensor_are_in_it_at_once() {
    let trigger = Block::between([-5.0, 0.0, -5.0], [5.0, 5.03, 5.0]).cuboid().sensor(true);
    let moves = Moves::default().with_crouch_jump(CrouchJump::default());
    let level = Level::floor().with(trigger);
    let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 5.0).with_moves(moves);
    for crouch in [false, true, true, false] {
        game.tick(Intent::idle().crouch(crouch));
        assert_eq!(game.hero.sensors().is_empty(), crouch, "at {}", game.hero.feet());
    }
}

#[test]
fn a_dash_climbs_no_steep_slope() {
    for (setting, degrees) in settings().flat_map(|it| [50.0, 70.0].map(|degrees| (it, degrees))) {
        let (level, moves) = (
            setting.level([Block::slope(degrees, 20.0)]),
            Moves::default().with_dash(Dash::default()),
        );
        let mut game = setting.hero(&level, moves, v(-1.0, 0.01, 0.0));
        let jump = Intent::velocity(setting.east(5.0)).jump(true);
        game.play(jump, setting.ticks(0.2));
        let path = game.play(jump.dash(true), setting.ticks(1.0));
        assert!(top(&path) < 1.22, "{degrees}°: {}", top(&path));
    }
}

/// In the air the crouch follows the move, which must not begin with the head in a roof.
#[test]
fn one_that_is_spawned_in_a_duct_crouches_at_once() {
    for setting in settings() {
        let level = setting.level([Block::between([-9.0, 1.3, -9.0], [9.0, 1.5, 9.0])]);
        let moves = Moves::default().with_crouch_jump(CrouchJump::default());
        let mut game =
            Game::at_rate(setting.hz, &level, CharacterConfig::default(), Vector::Y * 0.1)
                .with_moves(moves);
        let path = game.play(Intent::idle().crouch(true), setting.ticks(0.5));
        assert!(top(&path) < 0.11 && game.hero.is_grounded(), "{setting:?}: {path:?}");
    }
}

#[test]
fn a_crouch_jump_does_not_undo_a_drop() {
    let level = Level::of(Build::Cuboids, [Block::between([-9.0, -0.1, -9.0], [9.0, 0.0, 9.0])]);
    for delay in [0, 2, 6, 12, 15] {
        let mut game = Game::standing(&level, CharacterConfig::default())
            .responding(0, Response::ONE_WAY)
            .with_moves(Moves::default().with_crouch_jump(CrouchJump::default()));
        game.tick(Intent::idle().jump(true).drop_through(true).crouch(delay == 0));
        game.play(Intent::idle().crouch(delay == 0), delay);
        assert!(game.play(Intent::idle().crouch(true), 60)[59].y < -2.0, "after {delay} ticks");
    }
}

#[test]
fn a_wall_slide_does_not_speed_up_a_glider() {
    let level = Level::of(Build::Cuboids, [Block::between([0.0, 0.0, -9.0], [1.0, 60.0, 9.0])]);
    let mut game = Game::new(&level, CharacterConfig::default(), v(-0.4, 30.0, 0.0))
        .with_moves(Moves::default().with_wall_slide(WallSlide::default()));
    game.play(east(3.0).max_fall_speed(0.5), 60);
    assert!(game.hero.is_doing(Move::WallSlide));
    assert_near(game.hero.velocity().y, -0.5, 1e-3);
}

#[test]
fn a_drop_ends_on_the_next_platform_with_a_crouch_jump_or_without() {
    for (gap, crouches) in [0.3, 0.6].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let deck =
            |i| Block::between([-9.0, -0.05, -9.0], [9.0, 0.0, 9.0]).moved([0.0, -gap * i, 0.0]);
        let level = Level::of(Build::Cuboids, [0.0, 1.0, 2.0].map(deck));
        let mut game = Game::standing(&level, CharacterConfig::default())
            .with_moves(Moves::default().with_crouch_jump(CrouchJump::default()));
        game.hooks = Box::new(|_, _: &Collider| Response::ONE_WAY);
        game.tick(Intent::idle().drop_through(true));
        assert_near(game.play(Intent::idle().crouch(crouches), 60)[59].y, 0.01 - gap, 1e-3);
    }
}

#[test]
fn a_crouch_jump_that_raises_the_head_ends_only_with_room_over_it() {
    for setting in settings() {
        let roof = Block::between([-9.0, 2.6, -9.0], [9.0, 3.0, 9.0]);
        let level = setting.level([roof]);
        // It lets go against the roof, and stands up as it falls away from that.
        for share in (0..20u8).map(|i| 0.98 - 0.0005 * Real::from(i)) {
            let moves = Moves::default().with_crouch_jump(CrouchJump::default().with_share(share));
            let mut game = setting.hero(&level, moves, Vector::Y * 0.01);
            let jump = Intent::idle().jump(true).crouch(true);
            let meets_roof = |_| game.tick(jump).movement.touched(TouchKind::Ceiling);
            assert!((0..setting.ticks(1.0)).any(meets_roof));
            while game.hero.is_crouched() && !game.hero.is_grounded() {
                game.tick(Intent::idle());
            }
            let room = 2.6 - 1.8 - game.hero.feet().y;
            assert!((0.002..0.1).contains(&room), "{share}: {room}");
        }
    }
}
