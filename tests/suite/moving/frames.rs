//! Scenes on a ship that moves steadily, each held against the same scene at rest.

use crate::harness::*;
use surefoot::{CameraConfig, CameraTarget, FixedStep, FollowCamera, SmoothPose};

/// A ship, which is the body of the level's first piece.
struct Voyage {
    game: Game,
    hz: Real,
    heading: Rotation,
}

/// One way to build and run a ship.
#[derive(Clone, Copy, Debug)]
struct Rig {
    build: Build,
    hz: Real,
    yaw: Real,
    by_velocity: bool,
}

fn rigs() -> impl Iterator<Item = Rig> {
    let settings = [(60.0, 0.0, false), (30.0, 0.7, true), (144.0, 4.0, true), (240.0, 2.0, false)];
    settings.into_iter().flat_map(|(hz, yaw, by_velocity)| {
        Build::ALL.map(|build| Rig { build, hz, yaw, by_velocity })
    })
}

impl Rig {
    /// `velocity` is in the ship's own axes. The `fittings` are its last pieces.
    fn launch(self, hull: &[Block], fittings: &[ColliderBuilder], velocity: Vector) -> Voyage {
        let heading = Rotation::from_rotation_y(self.yaw);
        let (velocity, dt) = (heading * velocity, 1.0 / self.hz);
        let path = move |time: Real| Pose::from_parts(velocity * (time - dt), heading);
        let mut colliders = self.build.colliders(hull).into_iter().chain(fittings.iter().cloned());
        let (first, body) =
            (colliders.next().unwrap(), RigidBodyBuilder::kinematic_velocity_based());
        let level = match self.by_velocity {
            true => Level::default().with_body(body.pose(path(0.0)).linvel(velocity), first),
            false => Level::default().with_machine(first, path),
        };
        let mut stage = Stage::new(&level, dt);
        for collider in colliders {
            let handle = stage.world.insert_collider(collider, Some(stage.body_handle(0)));
            stage.colliders.push(handle);
        }
        stage.step();
        let mut game = Game::on(stage, CharacterConfig::default(), Vector::Y * 0.01);
        game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
        Voyage { game, hz: self.hz, heading }
    }
}

/// Where the feet are on the ship after a tick, and the speed of a landing in it.
type Moment = (Vector, Option<Real>);

impl Voyage {
    fn aboard(&self, point: Vector) -> Vector {
        self.game.stage.body(0).position().inverse_transform_point(point)
    }

    /// `script` is given the tick's number.
    fn play(&mut self, seconds: Real, script: impl Fn(usize, &Self) -> Intent) -> Vec<Moment> {
        let landing = |event: &CharacterEvent| match event {
            CharacterEvent::Landed { speed, .. } => Some(*speed),
            _ => None,
        };
        let count = (seconds * self.hz) as usize;
        let tick = |tick| {
            let report = self.game.tick(script(tick, self));
            assert!(!report.movement.crushed);
            (self.aboard(self.game.hero.feet()), report.events().iter().find_map(landing))
        };
        (0..count).map(tick).collect()
    }
}

#[track_caller]
fn assert_alike(moving: &[Moment], still: &[Moment], note: impl std::fmt::Debug) {
    for (tick, (a, b)) in moving.iter().zip(still).enumerate() {
        assert!(a.0.distance(b.0) < 2e-3, "{note:?}, tick {tick}: {a:?}, not {b:?}");
    }
    let [a, b] = [moving, still].map(|play| play.iter().filter_map(|it| it.1).collect::<Vec<_>>());
    // A fall that ends on the very end of a tick may land in the next, by rounding.
    let is_alike = a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| (a - b).abs() <= 0.51);
    assert!(is_alike, "{note:?}: lands at {a:?}, not {b:?}");
}

fn highest_of(play: &[Moment]) -> Real {
    play.iter().map(|(feet, _)| feet.y - 0.01).fold(0.0, Real::max)
}

/// A closed box with walls of 0.2, whose floor's top is at 0.
fn cabin(half: Real, roof: Real) -> Vec<Block> {
    let side = 2.0 * half + 0.4;
    let wall = Block::new([half + 0.1, 0.5 * roof, 0.0], [0.2, roof, side]);
    let decks = [-0.1, roof + 0.1].map(|y| Block::new([0.0, y, 0.0], [side, 0.2, side]));
    decks
        .into_iter()
        .chain([0.0, 90.0, 180.0, 270.0].map(|it| wall.turned(Vector::Y, it)))
        .collect()
}

#[test]
fn jump_in_carriage() {
    for (rig, way) in rigs().flat_map(|rig| [1.0, -1.0].map(|way| (rig, way))) {
        let play = |speed: Real| {
            rig.launch(&cabin(2.0, 3.5), &[], Vector::X * speed).play(2.0, |tick, voyage| {
                let walk = Intent::velocity(voyage.heading * v(4.0 * way, 0.0, 0.3));
                walk.jump(tick as Real > 0.25 * rig.hz)
            })
        };
        let still = play(0.0);
        assert_near(still.last().unwrap().0.x, 1.64 * way, 1e-3);
        assert_near(highest_of(&still), 1.2, 0.01);
        for speed in [10.0, 30.0] {
            assert_alike(&play(speed), &still, (rig, way, speed));
        }
    }
}

#[test]
fn jump_in_lift() {
    for rig in rigs() {
        // The tap keeps half of what its first tick leaves of 6 m/s.
        let tap = 6.0 / rig.hz - 7.5 / rig.hz.powi(2) + (3.0 - 7.5 / rig.hz).powi(2) / 30.0;
        for (roof, held, height) in [(4.0, usize::MAX, 1.2), (4.0, 1, tap), (2.5, usize::MAX, 0.68)]
        {
            let play = |speed: Real| {
                let mut voyage = rig.launch(&cabin(2.0, roof), &[], Vector::Y * speed);
                voyage.play(0.1, |_, _| Intent::idle());
                voyage.play(1.2, |tick, _| Intent::idle().jump(tick < held))
            };
            let still = play(0.0);
            assert_near(highest_of(&still), height, 0.01);
            for speed in [-15.0, -8.0, -3.0, 3.0, 8.0, 15.0] {
                assert_alike(&play(speed), &still, (rig, roof, held, speed));
            }
        }
    }
}

#[test]
fn drop_through_sinking_deck() {
    let deck = Block::new([0.0, -0.1, 0.0], [4.0, 0.2, 4.0]);
    for rig in rigs() {
        let play = |speed: Real| {
            let mut voyage = rig.launch(&[deck], &[], Vector::Y * speed);
            voyage.game = voyage.game.responding(0, Response::ONE_WAY);
            voyage.play(0.1, |_, _| Intent::idle());
            voyage.play(0.7, |tick, _| Intent::idle().drop_through(tick == 0))
        };
        let still = play(0.0);
        assert!(still.last().unwrap().0.y < -3.0);
        for speed in [-15.0, -3.0, 3.0, 15.0] {
            assert_alike(&play(speed), &still, (rig, speed));
        }
    }
}

#[test]
fn ladder_on_ship() {
    let hull = [
        Block::new([0.0, -0.1, 0.0], [9.0, 0.2, 9.0]),
        Block::between([-2.0, 0.0, -4.0], [2.0, 4.0, -1.0]),
    ];
    let ladder = Block::between([-0.3, 0.0, -1.0], [0.3, 4.1, -0.9]).cuboid().sensor(true);
    // The guide's recipe.
    let climb = |_, voyage: &Voyage| {
        let (hero, yaw) = (&voyage.game.hero, voyage.heading.to_scaled_axis().y);
        match hero.sensors() {
            _ if hero.is_grounded() && voyage.aboard(hero.feet()).y > 4.0 => Intent::idle(),
            [] => Intent::camera_relative([0.0, 1.0], yaw),
            _ => Intent::camera_relative([0.0, 0.2], yaw).free(1.0),
        }
    };
    for rig in rigs() {
        let play =
            |velocity| rig.launch(&hull, std::slice::from_ref(&ladder), velocity).play(2.0, climb);
        let still = play(Vector::ZERO);
        assert!(still.last().unwrap().0.y > 4.0, "{rig:?}");
        for velocity in [v(2.0, 0.0, 0.0), v(-20.0, 0.0, 9.0), v(0.0, -6.0, -12.0)] {
            assert_alike(&play(velocity), &still, (rig, velocity));
        }
    }
}

#[test]
fn a_swimmer_is_left_behind() {
    let deck = Block::new([0.0, -0.1, 0.0], [2.0, 0.2, 2.0]);
    for rig in rigs() {
        let mut voyage = rig.launch(&[deck], &[], Vector::X * 8.0);
        voyage.play(1.0, |_, _| Intent::idle().free(1.0));
        voyage.play(0.1, |_, _| Intent::idle().free(0.0));
        assert_eq!(voyage.game.hero.velocity(), Vector::ZERO);
    }
}

#[test]
fn a_still_wall_takes_away_a_speed_kept_from_a_train() {
    for rig in rigs() {
        let mut voyage =
            rig.launch(&[Block::new([0.0, -0.1, 0.0], [2.0, 0.2, 2.0])], &[], Vector::X * 20.0);
        let bridge = Block::between([8.0, 2.0, -9.0], [8.1, 2.5, 9.0]);
        let bridge = bridge.posed(Pose::from_rotation(voyage.heading));
        voyage.game.stage.world.insert_collider(bridge.cuboid(), None);
        voyage.play(0.9, |_, _| Intent::idle().jump(true));
        let hero = &voyage.game.hero;
        assert!((voyage.heading.inverse() * hero.feet()).x < 7.66, "{rig:?}: {}", hero.feet());
        assert!(level_part(hero.velocity()).length() < 0.01, "{rig:?}: {}", hero.velocity());
    }
}

#[test]
fn up_follows_deck() {
    for (rig, axis) in rigs().flat_map(|rig| [Vector::X, toward(50.0)].map(|axis| (rig, axis))) {
        let deck = rig.build.colliders(&[Block::new([0.0, -0.1, 0.0], [9.0, 0.2, 9.0])]).remove(0);
        let roll = move |time: Real| Pose::rotation(axis * 0.5 * (time - 1.0 / rig.hz).max(0.0));
        let level = Level::default().with_machine(deck, roll);
        let start = v(2.0, 0.01, -1.5);
        let mut game = Game::at_rate(rig.hz, &level, CharacterConfig::default(), start);
        for _ in 0..10 * rig.hz as usize {
            game.stage.step();
            let deck = *game.stage.body(0).position();
            game.hero.set_up(deck.rotation * Vector::Y).unwrap();
            let report = game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
            let drift = deck.inverse_transform_point(game.hero.feet()).distance(start);
            assert!(report.movement.is_grounded() && drift < 0.01, "{rig:?}: {drift}");
        }
    }
}

#[test]
fn wall_jump_settles() {
    let config = CharacterConfig::default()
        .with_speed(8.0)
        .with_air_acceleration(Some(30.0))
        .with_max_fall_speed(2.0);
    for (rig, away) in rigs().flat_map(|rig| [3.0, 6.0, 7.5].map(|away| (rig, away))) {
        let wall = Block::between([0.0, -50.0, -9.0], [1.0, 50.0, 9.0]).turned(Vector::Y, rig.yaw);
        let inward = Rotation::from_rotation_y(rig.yaw.to_radians()) * Vector::X;
        let mut game = Game::at_rate(rig.hz, &Level::of(rig.build, [wall]), config, inward * -0.36);
        game.hero.launch(Vector::Y * 8.0 - inward * away).unwrap();
        let path = game.play(Intent::velocity(inward * 8.0), 6 * rig.hz as usize);
        let gaps: Vec<Real> = path.iter().map(|feet| -0.36 - feet.dot(inward)).collect();
        let back = gaps.iter().position(|gap| *gap < 1e-3).unwrap();
        assert!(gaps[..back].iter().any(|gap| *gap > 0.1), "{rig:?}, {away}");
        assert!(gaps[back..].iter().all(|gap| *gap < 1e-3), "{rig:?}, {away}");
    }
}

/// The guide's frame loop. The ship is drawn between its last two poses, as the character is.
#[test]
fn camera_in_cabin() {
    for (rig, frames) in rigs().flat_map(|rig| [144.0, 50.0].map(|frames| (rig, frames))) {
        let eyes = |velocity: Vector| {
            let Voyage { mut game, heading, .. } = rig.launch(&cabin(2.0, 2.6), &[], velocity);
            let mut clock = FixedStep::new(1.0 / rig.hz).unwrap();
            let mut camera = FollowCamera::new(CameraConfig::default()).unwrap();
            camera.set_angles(rig.yaw, 0.6).unwrap();
            let poses = |game: &Game| [game.hero.pose(), *game.stage.body(0).position()];
            let mut drawn = poses(&game).map(SmoothPose::new);
            let mut frame = |frame: usize| {
                for _ in 0..clock.advance(1.0 / frames).unwrap() {
                    let walk = Intent::velocity(heading * Vector::X * Real::from(frame > 40));
                    game.tick(walk);
                    for (drawn, pose) in drawn.iter_mut().zip(poses(&game)) {
                        drawn.push(pose, 0.0, clock.dt()).unwrap();
                    }
                }
                let [hero, ship] = drawn.map(|it| it.at(clock.alpha()));
                let target = CameraTarget::from(&game.hero).with_feet(hero.translation);
                let eye = camera.update(&game.stage.world.query_pipeline(), target, 1.0 / frames);
                ship.inverse_transform_point(eye.unwrap().translation)
            };
            (0..200).map(&mut frame).skip(30).collect::<Vec<_>>()
        };
        let still = eyes(Vector::ZERO);
        assert!(still.iter().all(|eye| (2.0..2.6).contains(&eye.y)), "the roof holds the eye");
        for velocity in [v(0.0, 8.0, 0.0), v(0.0, -8.0, 0.0), v(20.0, 0.0, -20.0)] {
            for (frame, (eye, still)) in eyes(velocity).into_iter().zip(&still).enumerate() {
                let note = (rig, frames, velocity, frame);
                assert!(eye.distance(*still) < 0.005, "{note:?}: {eye}, not {still}");
            }
        }
    }
}

#[test]
fn parked_platform() {
    let deck = Block::new([0.0, -0.1, 0.0], [6.0, 0.2, 6.0]);
    for (place, yaw) in [(v(-50.0, 0.0, 85.0), 5.5), (v(300.0, 40.0, 7.0), 1.0), (Vector::X, 2.2)] {
        for case in cases().filter(|case| case.yaw == 0.0 || case.build == Build::Mesh) {
            let (case, pose) = (Case { yaw: 0.0, ..case }, Pose::new(place, Vector::Y * yaw));
            let deck = case.build.colliders(&[deck.moved([0.7, 0.0, 0.4])]).remove(0);
            let level = Level::default().with_machine(deck, move |_| pose);
            let mut run = case.start(level, place + v(1.0, case.skin(), -1.0)).noting(place);
            run.wait(0.2);
            let start = run.feet();
            run.wait(20.0);
            assert_eq!(run.feet(), start);
        }
    }
}

#[test]
fn damped_platform() {
    let deck = Block::new([0.0, -0.1, 0.0], [6.0, 0.2, 6.0]);
    for case in cases().map(|case| Case { yaw: 0.0, ..case }) {
        for (kind, damping) in [RigidBodyType::Dynamic, RigidBodyType::KinematicVelocityBased]
            .into_iter()
            .flat_map(|kind| [0.5, 2.0, 8.0].map(|damping| (kind, damping)))
        {
            let body = RigidBodyBuilder::new(kind)
                .locked_axes(LockedAxes::TRANSLATION_LOCKED_Y | LockedAxes::ROTATION_LOCKED)
                .linear_damping(damping);
            let deck = case.build.colliders(&[deck]).remove(0).mass(1e4);
            let level = Level::default().with_body(body, deck);
            let mut run = case.start(level, Vector::Y * case.skin()).noting((kind, damping));
            run.tick(Command::default());
            let handle = run.stage.body_handle(0);
            run.stage.world.bodies[handle].set_linvel(toward(30.0) * 5.0, true);
            run.wait(3.0);
            let travelled = run.stage.body(0).translation();
            assert!(travelled.length() > 0.5);
            assert_at(run.feet() - travelled, Vector::Y * case.skin(), 0.002);
        }
    }
}
