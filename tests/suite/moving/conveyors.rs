//! Surfaces that move, on colliders that do not.

use crate::harness::*;
use surefoot::moves::{Dash, Moves};
use surefoot::{MomentumConfig, RidingConfig};

const RATES: [Real; 3] = [30.0, 60.0, 240.0];

/// Two floors that meet at x = 2, with a conveyor of each velocity.
fn two_belts(hz: Real, lip: Real, belts: [Vector; 2], config: CharacterConfig) -> Game {
    let floors = [(-50.0, 2.0, 0.0), (2.0, 50.0, lip)]
        .map(|(from, to, top)| Block::between([from, -1.0, -50.0], [to, top, 50.0]));
    let level = Level::of(Build::Cuboids, floors);
    let mut game = Game::at_rate(hz, &level, config, Vector::Y * 0.01);
    let first = game.stage.colliders[0];
    game.hooks = Box::new(move |handle, _: &Collider| {
        Response::SOLID.with_surface_velocity(belts[usize::from(handle != first)])
    });
    game.tick(Intent::idle());
    game
}

fn skate(game: &Game) -> Intent {
    fed_back(game).gravity(true)
}

#[test]
fn hops_on_a_conveyor_gain_no_speed() {
    let kept = CharacterConfig::default().with_momentum(MomentumConfig::KEPT);
    for (hz, skates) in RATES.into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
        let config = if skates { CharacterConfig::default() } else { kept };
        let (mut game, mut jumps) = (two_belts(hz, 0.0, [Vector::X * 3.0; 2], config), 0);
        for _ in 0..(5.0 * hz) as usize {
            let holds = game.hero.is_grounded() || game.hero.relative_velocity().y > 0.0;
            let intent = if skates { skate(&game) } else { Intent::idle() };
            let report = game.tick(intent.jump(holds));
            jumps += usize::from(report.events().contains(&CharacterEvent::Jumped));
            assert_near(report.movement.translation.x * hz, 3.0, 0.01);
        }
        assert!(jumps > 3, "{jumps}");
    }
}

/// As it is when it boards a platform.
#[test]
fn a_driven_velocity_is_kept_in_the_world_from_one_conveyor_to_the_next() {
    for belts in [[0.0, 3.0], [3.0, 0.0], [2.0, -1.0]] {
        let belts = belts.map(|speed| Vector::X * speed);
        let mut game = two_belts(60.0, 0.0, belts, CharacterConfig::default());
        game.tick(Intent::driven(Vector::X * 5.0 - belts[0]).gravity(true));
        for _ in 0..60 {
            assert_near(game.tick(skate(&game)).movement.translation.x / DT, 5.0, 0.01);
        }
        assert_at(game.hero.relative_velocity(), Vector::X * 5.0 - belts[1], 0.01);
    }
}

#[test]
fn it_keeps_to_the_line_where_two_conveyors_run_together() {
    let pairs = [[3.0, -3.0], [1.0, -4.0], [4.0, -0.5]];
    for (hz, [first, second]) in RATES.into_iter().flat_map(|hz| pairs.map(|it| (hz, it))) {
        for (lip, along) in [(0.0, 0.0), (0.02, 0.0), (0.0, 2.0)] {
            let belts = [v(first, 0.0, along), v(second, 0.0, along)];
            let mut game = two_belts(hz, lip, belts, CharacterConfig::default());
            let path = game.play(Intent::idle(), (4.0 * hz) as usize);
            let (last, end) = (&path[(3.0 * hz) as usize..], game.hero.feet());
            let note = format!("{hz} Hz, {belts:?}, lip {lip}: {:?}", &last[..4]);
            assert!(last.iter().all(|it| (it.x - end.x).abs() < 0.001), "{note}");
            assert_near(end.x, 2.0, 0.15);
            assert_near(end.z, 4.0 * along, 0.01);
        }
    }
}

#[test]
fn it_goes_on_to_a_conveyor_that_does_not_send_it_back() {
    for second in [Vector::ZERO, Vector::Z * 3.0, v(0.5, 0.0, -3.0)] {
        let mut game = two_belts(60.0, 0.0, [Vector::X * 3.0, second], CharacterConfig::default());
        let path = game.play(Intent::idle(), 120);
        assert_at((path[119] - path[118]) / DT, second, 0.01);
    }
    // Its own walk outruns the second.
    let belts = [Vector::X * 3.0, Vector::X * -3.0];
    let path = two_belts(60.0, 0.0, belts, CharacterConfig::default()).play(east(4.0), 120);
    assert_near((path[119].x - path[118].x) / DT, 1.0, 0.01);
}

#[test]
fn it_keeps_to_the_end_of_a_conveyor_that_it_cannot_outwalk() {
    for hz in RATES {
        let belts = [Vector::ZERO, Vector::X * -3.0];
        let mut game = two_belts(hz, 0.0, belts, CharacterConfig::default());
        let path = game.play(east(2.5), (2.0 * hz) as usize);
        let last = &path[(1.5 * hz) as usize..];
        assert!(last.iter().all(|it| (it.x - last[0].x).abs() < 0.001), "{hz} Hz: {last:?}");
        assert_near(last[0].x, 2.0, 0.05);
    }
}

/// A conveyor of 3 m/s, and a platform of that speed. Each has a still rope over it.
fn conveyor_and_platform(config: CharacterConfig) -> [Game; 2] {
    let (floor, speed) = (Block::floor().cuboid(), Vector::X * 3.0);
    let rope = ColliderBuilder::ball(0.1).sensor(true);
    let still = Level::default().with(floor.clone()).with(rope.clone());
    let moving = Level::default().with_machine(floor, move |it| Pose::from_translation(speed * it));
    let games = [
        Game::standing(&still, config).responding(0, Response::SOLID.with_surface_velocity(speed)),
        Game::standing(&moving.with(rope), config),
    ];
    games.map(|mut game| {
        game.play(Intent::idle(), 5);
        game.with_moves(Moves::default().with_dash(Dash::default()))
    })
}

#[test]
fn the_speed_from_a_conveyor_is_kept_and_lost_as_a_platforms_is() {
    type Deed = fn(&mut Game) -> Intent;
    let deeds: [(Deed, Real); 5] = [
        (|_| Intent::velocity(Vector::Z).dash(true), 3.0),
        (|_| Intent::driven(Vector::Y), 3.0),
        (|_| Intent::idle().free(0.0).keep_ride_velocity(true), 3.0),
        (|game| game.hero.launch(Vector::Y * 5.0).map(|()| Intent::idle()).unwrap(), 3.0),
        (|game| Intent::idle().hold(game.stage.colliders[1]), 0.0),
    ];
    for (i, (deed, speed)) in deeds.into_iter().enumerate() {
        for mut game in conveyor_and_platform(CharacterConfig::default()) {
            game.play(Intent::idle().jump(true), 10);
            let intent = deed(&mut game);
            let path = game.play(intent, 5);
            let made = (path[4].x - path[3].x) / DT;
            assert!((made - speed).abs() < 0.01, "deed {i}: {made}");
        }
    }
}

#[test]
fn hops_that_keep_no_velocity_do_not_drive_a_skater_backward() {
    let riding = RidingConfig::default().with_keep_velocity(false);
    for mut game in conveyor_and_platform(CharacterConfig::default().with_riding(riding)) {
        for tick in 0..300 {
            let speed = game.tick(skate(&game).jump(tick % 60 < 20)).movement.translation.x / DT;
            assert!((-0.01..3.01).contains(&speed), "tick {tick}: {speed}");
        }
    }
}

#[test]
fn a_jump_from_a_conveyor_is_blocked_by_one_who_stands_beyond() {
    let belts = [Vector::X * 6.0, Vector::ZERO];
    let mut game = two_belts(60.0, 0.0, belts, CharacterConfig::default());
    let place = v(2.6, 0.01, 0.0);
    let mut other = Character::spawn(&mut game.stage.world, Default::default(), place).unwrap();
    for tick in 0..70 {
        game.tick(Intent::idle().jump((12..16).contains(&tick)));
        other.update(&mut game.stage.world, Intent::idle()).unwrap();
    }
    assert_at(other.feet(), place, 0.15);
}

/// Ice beside a conveyor of 3 m/s, and beside a platform of that speed.
fn beside_ice(hz: Real) -> [Game; 2] {
    let [near, ice] = [(-5.0, 0.5), (0.5, 50.0)]
        .map(|(from, to)| Block::between([-50.0, -1.0, from], [50.0, 0.0, to]).cuboid());
    let (level, speed) = (Level::default().with(ice.user_data(1)), Vector::X * 3.0);
    let moving =
        level.clone().with_machine(near.clone(), move |it| Pose::from_translation(speed * it));
    [(level.with(near), speed), (moving, Vector::ZERO)].map(|(level, belt)| {
        let mut game = Game::at_rate(hz, &level, CharacterConfig::default(), Vector::Y * 0.01);
        game.hooks = Box::new(move |_, it: &Collider| match it.user_data {
            1 => Response::SOLID.with_traction(Some(2.0)),
            _ => Response::SOLID.with_surface_velocity(belt),
        });
        game.play(Intent::idle(), 5);
        game
    })
}

#[test]
fn ice_takes_the_speed_from_a_conveyor_or_a_platform_only_by_its_traction() {
    for (hz, jumps) in RATES.into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
        for mut game in beside_ice(hz) {
            let (ice, mut speed) = (game.stage.colliders[0], 3.0);
            for _ in 0..(4.0 * hz) as usize {
                let is_on_ice = game.hero.support().ground().is_some_and(|it| it.collider == ice);
                let across = Intent::velocity(Vector::Z).jump(jumps);
                let report = game.tick(if is_on_ice { Intent::idle() } else { across });
                let before = std::mem::replace(&mut speed, report.movement.translation.x * hz);
                assert_near(speed, before, 2.0 / hz + 0.01);
            }
            assert!(game.hero.feet().z > 0.5 && speed == 0.0, "{hz} Hz: {speed}");
        }
    }
}

#[test]
fn a_conveyor_further_on_is_not_taken_for_one_that_sends_it_back() {
    for (hz, width) in RATES.into_iter().flat_map(|hz| [0.5, 1.0, 3.0].map(|it| (hz, it))) {
        for belt in [Vector::X * 3.0, Vector::Z * 3.0] {
            let floors = [(-50.0, 2.0), (2.0, 2.0 + width), (2.0 + width, 50.0)]
                .map(|(from, to)| Block::between([from, -1.0, -50.0], [to, 0.0, 50.0]));
            let level = Level::of(Build::Cuboids, floors);
            let mut game = Game::at_rate(hz, &level, Default::default(), Vector::Y * 0.01);
            let ice = game.stage.colliders[1];
            game.hooks = Box::new(move |it, _: &Collider| match it == ice {
                true => Response::SOLID.with_traction(Some(2.0)),
                false => Response::SOLID.with_surface_velocity(belt),
            });
            game.tick(Intent::idle());
            for _ in 0..hz as usize {
                let made = game.tick(east(5.0)).movement.translation * hz;
                if game.hero.feet().x < 2.0 + width {
                    assert_at(made, belt + Vector::X * 5.0, 1.5);
                }
            }
        }
    }
}

#[test]
fn it_slides_over_a_border_onto_ice_that_will_bring_it_back() {
    let back = [(Vector::X * -3.0, Intent::idle()), (Vector::ZERO, east(-1.5))];
    for (hz, (next, intent)) in RATES.into_iter().flat_map(|hz| back.map(|it| (hz, it))) {
        let mut game = two_belts(hz, 0.0, [Vector::X * 3.0; 2], CharacterConfig::default());
        let first = game.stage.colliders[0];
        game.hooks = Box::new(move |it, _: &Collider| match it == first {
            true => Response::SOLID.with_surface_velocity(Vector::X * 3.0),
            false => Response::SOLID.with_surface_velocity(next).with_traction(Some(2.0)),
        });
        let path = game.play(intent, 4 * hz as usize);
        let furthest = path.iter().map(|feet| feet.x).fold(0.0, Real::max);
        let speed: Real = if next == Vector::ZERO { 1.5 } else { 3.0 };
        assert_near(furthest - 2.0, speed * speed / 4.0, 0.15);
    }
}
