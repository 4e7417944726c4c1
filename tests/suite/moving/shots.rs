//! Bodies that go through more than one character in a step.

use super::crowd::{Crowd, ORDERS, Order};
use crate::harness::*;
use surefoot::UpdateOptions;

const HZ: Real = 30.0;
/// Two metres a step.
const SPEED: Real = 60.0;

fn shots() -> impl Iterator<Item = ColliderBuilder> {
    let shapes = [ColliderBuilder::ball(0.1), ColliderBuilder::cuboid(0.1, 0.1, 0.1)];
    let kinds = [(0.5, 0.0), (0.5, 0.8), (12.0, 0.0), (12.0, 0.8)];
    shapes.into_iter().flat_map(move |shape| {
        kinds.map(|(mass, bounce)| shape.clone().mass(mass).restitution(bounce))
    })
}

/// Characters at these places along X, and a shot along X from `start`.
fn range(order: Order, places: &[Real], shot: &ColliderBuilder, start: Real) -> Crowd {
    let body = RigidBodyBuilder::dynamic().translation(v(start, 1.0, 0.0)).gravity_scale(0.0);
    let members = places.iter().map(|x| (scene_spec().character(), v(*x, 0.01, 0.0)));
    let mut crowd =
        Crowd::at_rate(HZ, order, &Level::floor().with_body(body, shot.clone()), members);
    crowd.tick(|_, _| Intent::idle());
    let body = crowd.stage.body_handle(1);
    crowd.stage.world.bodies[body].set_linvel(Vector::X * SPEED, true);
    crowd
}

/// Those whom the shot touches in so many ticks.
fn victims(crowd: &mut Crowd, ticks: usize) -> Vec<usize> {
    let shot = crowd.stage.colliders[1];
    let reports: Vec<_> = (0..ticks).map(|_| crowd.tick(|_, _| Intent::idle())).collect();
    let is_hit = |it: &Report| it.movement.touches().iter().any(|it| it.collider == shot);
    (0..crowd.members.len()).filter(|i| reports.iter().any(|it| is_hit(&it[*i]))).collect()
}

#[test]
fn a_shot_at_a_queue_hits_the_first_in_any_order_of_updates() {
    let queues: [&[Real]; 3] = [&[0.0, 0.62], &[0.0, 1.0], &[0.0, 1.3, 0.65]];
    for (order, queue) in ORDERS.into_iter().flat_map(|it| queues.map(|queue| (it, queue))) {
        for shot in shots() {
            for start in (0..20u8).map(|i| -2.5 - 0.1 * Real::from(i)) {
                let mut crowd = range(order, queue, &shot, start);
                let note =
                    (order, queue, start, &shot.shape, &shot.mass_properties, shot.restitution);
                assert_eq!(victims(&mut crowd, 5), [0], "{note:?}");
                assert!(crowd.stage.body(1).translation().x < crowd.feet()[0].x, "{note:?}");
            }
        }
    }
}

/// To put a shot back makes its way seem to begin behind where it did.
#[test]
fn a_shot_from_close_by_does_not_hit_the_one_who_fired_it() {
    let lines: [(&[Real], usize, usize); 3] =
        [(&[0.0, 1.1], 0, 1), (&[0.0, 1.1, 1.75], 0, 1), (&[1.75, 0.0, 1.1], 1, 2)];
    for (order, (line, gunner, first)) in
        ORDERS.into_iter().flat_map(|it| lines.map(|line| (it, line)))
    {
        for shot in shots() {
            let mut crowd = range(order, line, &shot, line[gunner] + 0.5);
            let note = (order, line, &shot.shape, &shot.mass_properties, shot.restitution);
            assert_eq!(victims(&mut crowd, 1), [first], "{note:?}");
        }
    }
}

/// A fast one can end a step wedged at their waists, and they then part to let it out.
#[test]
fn a_light_ball_between_two_who_stand_abreast_crushes_neither() {
    let config = CharacterConfig::default();
    for (order, apart) in
        ORDERS.into_iter().flat_map(|it| [0.74, 0.8, 0.85].map(|apart| (it, apart)))
    {
        for (speed, ccd) in [20.0, 50.0, 70.0].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            for aim in 0..21u8 {
                let start = -2.0 - Real::from(aim * 8 % 21) / 21.0 * speed * DT;
                let place = v(start - 3.0 * speed * DT, 1.1, 0.17 + 0.02 * Real::from(aim));
                let body = RigidBodyBuilder::dynamic().translation(place).ccd_enabled(ccd);
                let ball = ColliderBuilder::ball(0.1).mass(0.05).restitution(0.8);
                let level = Level::floor().with_body(body.linvel(Vector::X * speed), ball);
                let places = [0.0, apart].map(|z| v(0.0, 0.01, z));
                let mut crowd = Crowd::at_rate(60.0, order, &level, places.map(|it| (config, it)));
                let note = (order, apart, speed, ccd, aim);
                for _ in 0..20 {
                    let reports = crowd.tick(|_, _| Intent::idle());
                    assert!(reports.iter().all(|it| !it.movement.crushed), "{note:?}");
                }
                let most = if speed > 20.0 { 0.2 } else { 0.02 };
                for (feet, place) in crowd.feet().into_iter().zip(places) {
                    assert!(feet.distance(place) < most, "{note:?}: {feet}");
                }
            }
        }
    }
}

#[test]
fn a_shot_that_the_first_lets_through_hits_the_second() {
    for shot in shots().map(|it| it.user_data(1).solver_groups(InteractionGroups::none())) {
        let mut crowd = range(Order::Forward, &[0.0, 1.0], &shot, -1.0);
        let (shot, mut is_hit) = (crowd.stage.colliders[1], false);
        let spares =
            |_, it: &Collider| if it.user_data == 1 { Response::IGNORED } else { Response::SOLID };
        for _ in 0..3 {
            crowd.stage.step();
            let (world, options) = (&mut crowd.stage.world, UpdateOptions::default());
            crowd.members[0]
                .update_with(world, Intent::idle(), options.with_hooks(&spares))
                .unwrap();
            let report = crowd.members[1].update(world, Intent::idle()).unwrap();
            is_hit |= report.movement.touches().iter().any(|it| it.collider == shot);
        }
        assert!(is_hit && crowd.stage.body(1).translation().x < crowd.feet()[1].x);
    }
}

#[test]
fn a_shot_from_inside_a_giant_hits_whoever_stands_before_that() {
    let giant = MoverConfig::default().with_radius(1.0).with_height(3.0);
    let giant = CharacterConfig::default().with_mover(giant).with_mass(800.0);
    for (order, start) in ORDERS.into_iter().flat_map(|it| [-0.2, -0.1, 0.0].map(|x| (it, x))) {
        // A wall keeps the giant from stepping aside.
        let cell = [[-2.0, -1.01, -2.0, 2.0], [-2.0, 0.5, 1.01, 2.0], [-2.0, 0.5, -2.0, -1.01]];
        let wall = |[a, b, c, d]: [Real; 4]| Block::between([a, 0.0, c], [b, 1.2, d]).cuboid();
        let level = cell.into_iter().map(wall).fold(Level::floor(), Level::with);
        let members =
            [(CharacterConfig::default(), v(1.37, 0.01, 0.0)), (giant, v(0.0, 0.01, 0.0))];
        let mut crowd = Crowd::at_rate(HZ, order, &level, members);
        crowd.tick(|_, _| Intent::idle());
        let shot = RigidBodyBuilder::dynamic().translation(v(start, 1.4, 0.0)).gravity_scale(0.0);
        let shot = shot.linvel(Vector::X * 22.0);
        let ball = ColliderBuilder::ball(0.28).mass(1.0).solver_groups(InteractionGroups::none());
        let shot = crowd.stage.world.insert(shot, ball).0;
        for _ in 0..4 {
            crowd.tick(|_, _| Intent::idle());
            let place = crowd.stage.world.bodies[shot].translation();
            assert!(place.x < crowd.feet()[0].x, "{order:?}, from {start}: {place}");
        }
    }
}

/// One step ends with it in the skin, and the next with it past the capsule and just short of a wall.
#[test]
fn a_cannonball_that_has_only_touched_a_cornered_character_does_not_pass_unseen() {
    let sill = Block::between([0.36, 0.0, -2.0], [0.7, 0.8, 2.0]).cuboid();
    let wall = Block::between([0.7, 0.0, -2.0], [1.0, 3.0, 2.0]).cuboid();
    let level = Level::floor().with(sill).with(wall);
    for gap in [0.002, 0.008] {
        let mut game = Game::at_rate(HZ, &level, CharacterConfig::default(), Vector::Y * 0.01);
        let shot = RigidBodyBuilder::dynamic().translation(v(-2.45 - gap, 1.2, 0.0));
        let shot = shot.gravity_scale(0.0).linvel(Vector::X * HZ);
        let shot = game.stage.world.insert(shot, ColliderBuilder::ball(0.1).mass(1000.0)).0;
        game.play(Intent::idle(), 2);
        game.stage.world.step();
        let report = game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
        let place = game.stage.world.bodies[shot].translation();
        assert!(report.movement.crushed || place.x < 0.0, "from {gap}: {place}");
    }
}

/// At the end of the step, the second lies on the way by which the first came through the capsule.
#[test]
fn a_shot_is_not_taken_to_have_bounced_off_one_that_crosses_behind_it() {
    let mut game = Game::at_rate(HZ, &Level::floor(), CharacterConfig::default(), Vector::Y * 0.01);
    let mut shoot = |place: Vector, step: Vector| {
        let body = RigidBodyBuilder::dynamic().translation(place - 2.0 * step).gravity_scale(0.0);
        game.stage.world.insert(body.linvel(step * HZ), ColliderBuilder::ball(0.1).mass(1.0)).0
    };
    let first = shoot(v(0.9, 1.0, 0.0), Vector::X * 1.5);
    shoot(v(0.6, 1.0, 0.0), Vector::Z * 1.5);
    game.play(Intent::idle(), 2);
    let place = game.stage.world.bodies[first].translation();
    assert!(place.x < game.hero.feet().x, "{place}");
}

/// By the velocity that the runner leaves it, the shot never came through anyone.
#[test]
fn a_shot_that_a_runner_kicks_behind_a_character_has_hit_that_one_first() {
    for (order, side) in ORDERS.into_iter().flat_map(|it| [0.0, 0.4, 0.8].map(|side| (it, side))) {
        let (end, run) = (v(0.9, 0.01, 0.0), Rotation::from_rotation_y(side) * Vector::NEG_X);
        let places = [Vector::Y * 0.01, end - run * 0.7];
        let members = places.map(|it| (CharacterConfig::default(), it));
        let mut crowd = Crowd::at_rate(HZ, order, &Level::floor(), members);
        let step = Vector::X * 1.5;
        let shot = RigidBodyBuilder::dynamic().translation(end.with_y(1.0) - 2.0 * step);
        let shot = shot.gravity_scale(0.0).linvel(step * HZ);
        let shot = crowd.stage.world.insert(shot, ColliderBuilder::ball(0.05).mass(1.0)).0;
        crowd.tick(|_, _| Intent::idle());
        crowd.tick(|i, _| if i == 1 { Intent::velocity(run * 12.0) } else { Intent::idle() });
        let place = crowd.stage.world.bodies[shot].translation();
        assert!(place.x < crowd.feet()[0].x, "{order:?}, {side}: {place}");
    }
}

/// It lies on its old line, but not where either of its speeds would have taken it.
#[test]
fn a_pooled_shot_that_is_fired_again_past_a_character_flies_on() {
    let speeds = [(30.0, 10.0), (30.0, 30.0), (180.0, 30.0)];
    for (muzzle, (old, speed)) in
        [0.6, 1.0].into_iter().flat_map(|it| speeds.map(|pair| (it, pair)))
    {
        let mut game = Game::new(&Level::floor(), CharacterConfig::default(), Vector::Y * 0.01);
        let shot = RigidBodyBuilder::dynamic().translation(v(-0.8 - 2.0 * old * DT, 1.2, 0.0));
        let ball = ColliderBuilder::ball(0.1).mass(1.0);
        let shot = game.stage.world.insert(shot.gravity_scale(0.0).linvel(Vector::X * old), ball).0;
        game.play(Intent::idle(), 2);
        game.stage.world.bodies[shot].set_translation(v(muzzle, 1.2, 0.0), true);
        game.stage.world.bodies[shot].set_linvel(Vector::X * speed, true);
        game.play(Intent::idle(), 1);
        assert_near(game.stage.world.bodies[shot].translation().x, muzzle + speed * DT, 1e-3);
    }
}

/// A step that takes it over two heights looks like a teleport, so CCD must stop it.
#[test]
fn a_bullet_with_ccd_hits_wherever_its_steps_end() {
    for shot in shots() {
        for start in (0..140u8).map(|i| -9.0 - 0.03 * Real::from(i)) {
            let mut game = Game::new(&Level::floor(), CharacterConfig::default(), Vector::Y * 0.01);
            let body =
                RigidBodyBuilder::dynamic().translation(v(start, 1.0, 0.0)).gravity_scale(0.0);
            let body = body.linvel(Vector::X * 250.0).ccd_enabled(true);
            let bullet = game.stage.world.insert(body, shot.clone()).0;
            game.play(Intent::idle(), 5);
            let place = game.stage.world.bodies[bullet].translation();
            let note = (start, &shot.shape, &shot.mass_properties, shot.restitution);
            assert!(place.x < game.hero.feet().x, "{note:?}: {place}");
        }
    }
}

/// The solver turns it late in a step, and by its new speed it has come from behind the second.
#[test]
fn a_shot_that_bounces_off_the_first_of_a_queue_does_not_hit_the_second() {
    let ball = ColliderBuilder::ball(0.1).mass(0.05).restitution(0.9);
    let ball = ball.restitution_combine_rule(CoefficientCombineRule::Max);
    for (order, aside) in ORDERS.into_iter().flat_map(|it| (0..10u8).map(move |i| (it, i))) {
        let body = RigidBodyBuilder::dynamic().translation(v(-8.5, 1.2, 0.01 * Real::from(aside)));
        let body = body.gravity_scale(0.0).linvel(Vector::X * 95.6);
        let members = [0.0, 1.38].map(|x| (CharacterConfig::default(), v(x, 0.01, 0.0)));
        let level = Level::floor().with_body(body, ball.clone());
        let mut crowd = Crowd::at_rate(HZ, order, &level, members);
        assert_eq!(victims(&mut crowd, 6), [0], "{order:?}, {aside} cm aside");
    }
}
