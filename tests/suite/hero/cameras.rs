//! The shoulder camera, the first-person eye, and the camera's hooks.

use super::{Setting, plateau, settings};
use crate::harness::*;
use surefoot::moves::{CrouchJump, FlatFoot, Moves};
use surefoot::{CameraConfig, CameraTarget, Error, FollowCamera, Hooks, SmoothEye, SmoothPose};

/// The eye in the scene's own axes, three times in each tick: through a `SmoothEye`, or else a `SmoothPose`.
fn watch(
    setting: &Setting,
    game: &mut Game,
    is_smooth_eye: bool,
    seconds: Real,
    script: impl Fn(Real) -> Intent,
) -> Vec<Vector> {
    let mut camera = FollowCamera::new(CameraConfig::default().with_first_person(true)).unwrap();
    let (mut eye, mut drawn, dt) =
        (SmoothEye::new(&game.hero), SmoothPose::new(game.hero.pose()), 1.0 / setting.hz);
    let mut path = Vec::new();
    for tick in 0..setting.ticks(seconds) {
        let report = game.tick(script(tick as Real * dt));
        eye.push(&game.hero, &report, dt).unwrap();
        drawn.push(game.hero.pose(), report.movement.stepped, dt).unwrap();
        for alpha in [0.0, 1.0 / 3.0, 2.0 / 3.0] {
            let target = match is_smooth_eye {
                true => eye.target(&game.hero, alpha),
                false => CameraTarget::from(&game.hero).with_feet(drawn.at(alpha).translation),
            };
            let pose = camera.update(&game.stage.world.query_pipeline(), target, dt / 3.0).unwrap();
            path.push(setting.back(pose.translation));
        }
    }
    path
}

#[test]
fn eye_under_roof() {
    for (setting, is_smooth_eye) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let level = setting.level([plateau(3.0).moved([0.0, 1.15, 0.0])]);
        let mut game = setting.hero(&level, Moves::default(), v(-1.2, 0.01, 0.0));
        let path = watch(&setting, &mut game, is_smooth_eye, 1.0, |time| {
            Intent::velocity(setting.east(8.0)).crouch(time > 0.08)
        });
        // The usual eye is 0.15 under this roof when it has settled. A smooth one has its whole radius.
        let room = if is_smooth_eye { 0.2 } else { 0.15 };
        for eye in &path {
            assert!(Real::hypot(eye.x.min(0.0), (1.15 - eye.y).max(0.0)) > room - 1e-3, "{eye}");
        }
        assert!(path[path.len() - 1].x > 5.0 && path.windows(2).all(|it| it[1].y < it[0].y + 1e-4));
    }
}

#[test]
fn the_eye_stays_under_a_roof_on_the_way_down_stairs() {
    for (setting, is_smooth_eye) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let level = setting.level([plateau(0.38), plateau(3.0).moved([-10.7, 1.85, 0.0])]);
        let mut game = setting.hero(&level, Moves::default(), v(1.0, 0.39, 0.0));
        let path = watch(&setting, &mut game, is_smooth_eye, 1.0, |_| {
            Intent::velocity(setting.east(-9.0))
        });
        assert!(
            path.iter()
                .all(|eye| Real::hypot((eye.x + 0.7).max(0.0), (1.85 - eye.y).max(0.0)) > 0.199)
        );
        assert!(path[path.len() - 1].x < -5.0);
    }
}

#[test]
fn a_smooth_eye_climbs_stairs_at_nearly_one_speed() {
    for (setting, is_flat) in settings().flat_map(|it| [(it, false), (it, true)]) {
        let moves = Moves::default().with_flat_foot(is_flat.then(FlatFoot::default));
        let mut game = setting.hero(
            &setting.level(Block::stairs(30, 0.18, 0.28, 4.0)),
            moves,
            v(-0.5, 0.01, 0.0),
        );
        let path = watch(&setting, &mut game, true, 1.5, |_| Intent::velocity(setting.east(4.0)));
        // A first-order filter turns a step of 0.18 into a change of speed of 0.18 × 15, about the mean.
        for pair in path[path.len() / 3..].windows(2) {
            assert_near(
                (pair[1].y - pair[0].y) * 3.0 * setting.hz,
                4.0 * 0.18 / 0.28,
                0.6 * 0.18 * 15.0,
            );
        }
    }
}

#[test]
fn a_smooth_eye_is_not_moved_by_a_crouch_jump() {
    for setting in settings() {
        let [plain, tucked] = [false, true].map(|crouches| {
            let moves = Moves::default().with_crouch_jump(CrouchJump::default());
            let mut game = setting.hero(&setting.level([]), moves, Vector::Y * 0.01);
            watch(&setting, &mut game, true, 1.0, |time| {
                Intent::idle().jump(true).crouch(crouches && (0.1..0.5).contains(&time))
            })
        });
        assert_near(top(&plain), 0.01 + 1.2 + 1.62, 1e-3);
        plain.into_iter().zip(tucked).for_each(|(plain, tucked)| assert_at(tucked, plain, 1e-3));
    }
}

fn settle(game: &Game, camera: &mut FollowCamera, hooks: &dyn Hooks, frames: usize) -> Vector {
    for _ in 0..frames {
        camera.update_with(&game.stage.world.query_pipeline(), &game.hero, DT, hooks).unwrap();
    }
    camera.pose().translation
}

fn level_camera(config: CameraConfig) -> FollowCamera {
    let mut camera = FollowCamera::new(config).unwrap();
    camera.set_angles(0.0, 0.0).unwrap();
    camera
}

#[test]
fn a_shoulder_camera_keeps_out_of_the_wall_and_changes_sides_smoothly() {
    let solid = |_, _: &Collider| Response::SOLID;
    for build in Build::ALL {
        let game = Game::standing(
            &Level::of(build, [Block::floor(), plateau(5.0).moved([0.5, 0.0, 0.0])]),
            CharacterConfig::default(),
        );
        let config = CameraConfig::default().with_distance(2.0);
        let mut camera = level_camera(config.with_shoulder(-0.7));
        assert_at(settle(&game, &mut camera, &solid, 1), v(-0.7, 1.18, 2.0), 1e-3);
        camera.set_config(config.with_shoulder(0.7)).unwrap();
        assert_near(settle(&game, &mut camera, &solid, 1).x, 0.7 - 1.4 * (-12.0 * DT).exp(), 1e-3);
        assert_at(settle(&game, &mut camera, &solid, 60), v(0.5 - 0.2, 1.18, 2.0), 5e-3);
    }
    for bad in [Real::NAN, Real::INFINITY, -1e9] {
        let error = FollowCamera::new(CameraConfig::default().with_shoulder(bad)).unwrap_err();
        assert!(matches!(error, Error::InvalidConfig { field: "shoulder", .. }));
    }
}

#[test]
fn only_what_the_hooks_call_solid_blocks_the_camera() {
    struct Wall(Response);
    impl Hooks for Wall {
        fn response(&self, _: ColliderHandle, _: &Collider) -> Response {
            Response::BY_PART
        }

        fn part_response(&self, _: ColliderHandle, _: &Collider, subshape: u32) -> Response {
            if subshape == 1 { self.0 } else { Response::SOLID }
        }
    }
    let blocks = [Block::floor(), Block::between([-9.0, 0.0, 2.0], [9.0, 9.0, 2.1])];
    let game = Game::standing(&Level::of(Build::Compound, blocks), CharacterConfig::default());
    for (response, distance) in [
        (Response::SOLID, 1.8),
        (Response::IGNORED, 5.0),
        (Response::ONE_WAY, 5.0),
        (Response::soft(1.0), 5.0),
    ] {
        let whole = move |_, _: &Collider| response;
        for hooks in [&whole as &dyn Hooks, &Wall(response)] {
            assert_near(
                settle(&game, &mut level_camera(CameraConfig::default()), hooks, 1).z,
                distance,
                5e-3,
            );
        }
    }
}

#[test]
fn it_can_be_let_look_straight_down() {
    let game = Game::standing(&Level::floor(), CharacterConfig::default());
    let config = CameraConfig::default().with_first_person(true);
    let mut camera = level_camera(config.with_max_elevation(std::f32::consts::FRAC_PI_2));
    camera.look(0.0, -9.0).unwrap();
    settle(&game, &mut camera, &|_, _: &Collider| Response::SOLID, 1);
    assert_at(camera.pose().rotation * Vector::NEG_Z, Vector::NEG_Y, 1e-6);
    camera.set_config(config).unwrap();
    assert_near(camera.elevation().to_degrees(), 80.0, 1e-3);
    let error = camera.set_config(config.with_max_elevation(2.0));
    assert!(matches!(error, Err(Error::InvalidConfig { field: "max_elevation", .. })));
}

/// The jump cancels the lift's speed, so the eye's own move tells little of the time.
#[test]
fn it_does_not_leap_in_a_crouch_jump_from_a_sinking_lift() {
    for (speed, delay) in [2.0, 3.0, 5.0].into_iter().flat_map(|it| (2..20).map(move |n| (it, n))) {
        let deck = Block::new([0.0, -0.25, 0.0], [6.0, 0.5, 6.0]).cuboid();
        let lift = Level::default()
            .with_machine(deck, move |time| Pose::translation(0.0, -speed * time, 0.0));
        let moves = Moves::default().with_crouch_jump(CrouchJump::default());
        let mut game = Game::new(&lift, Default::default(), Vector::Y * 0.01).with_moves(moves);
        let mut camera = FollowCamera::new(CameraConfig::default()).unwrap();
        let (mut drawn, mut last) = (SmoothPose::new(game.hero.pose()), None);
        for tick in 0..70 {
            let report = game.tick(Intent::idle().jump(tick >= 30).crouch(tick >= 30 + delay));
            drawn.push(game.hero.pose(), report.movement.stepped, DT).unwrap();
            for alpha in [0.0, 0.5] {
                let target = CameraTarget::from(&game.hero).with_feet(drawn.at(alpha).translation);
                let queries = game.stage.world.query_pipeline();
                let eye = camera.update(&queries, target, 0.5 * DT).unwrap().translation;
                assert_at(eye, last.replace(eye).unwrap_or(eye), 0.15);
            }
        }
    }
}

#[test]
fn a_shoulder_camera_follows_through_a_doorway() {
    for (setting, shoulder) in settings().flat_map(|it| [(it, 0.3), (it, -0.6)]) {
        let jamb = |side: Real| Block::between([0.0, 0.0, 0.45 * side], [0.2, 9.0, 9.0 * side]);
        let level = setting.level([jamb(1.0), jamb(-1.0)]);
        let mut game = setting.hero(&level, Moves::default(), v(-3.0, 0.01, 0.0));
        let mut camera =
            FollowCamera::new(CameraConfig::default().with_shoulder(shoulder)).unwrap();
        camera.set_angles((setting.yaw - 90.0).to_radians(), 0.3).unwrap();
        let mut off = Vector::ZERO;
        for _ in 0..setting.ticks(4.0) {
            game.tick(Intent::velocity(setting.east(3.5)));
            let eye =
                camera.update(&game.stage.world.query_pipeline(), &game.hero, 1.0 / setting.hz);
            off = setting.back(eye.unwrap().translation - game.hero.feet());
            assert!(off.x < -4.5, "{shoulder}: {off} at {}", game.hero.feet());
        }
        assert_near(off.z, shoulder, 0.01);
    }
}
