//! Characters that shove each other.

use super::crowd::{Crowd, ORDERS, Order};
use crate::harness::*;

fn person() -> CharacterConfig {
    CharacterConfig::default().with_shoving(true)
}

fn sized(mass: Real, radius: Real, height: Real) -> CharacterConfig {
    let mover = MoverConfig::default().with_radius(radius).with_height(height);
    person().with_mass(mass).with_mover(mover.with_step_height(0.2 * height))
}

fn ogre() -> CharacterConfig {
    sized(900.0, 0.8, 3.0).with_push_force(5000.0)
}

fn rat() -> CharacterConfig {
    sized(0.5, 0.1, 0.2)
}

fn sweep() -> impl Iterator<Item = (Real, Order)> {
    [30.0, 60.0, 144.0].into_iter().flat_map(|hz| ORDERS.map(|order| (hz, order)))
}

/// In a line along X, each just clear of the last.
fn line(hz: Real, order: Order, configs: &[CharacterConfig]) -> Crowd {
    let place = |x: &mut Real, config: &CharacterConfig| {
        *x += 2.0 * config.mover.radius + 0.05;
        Some((*config, v(*x - config.mover.radius, 0.01, 0.0)))
    };
    Crowd::at_rate(hz, order, &Level::floor(), configs.iter().scan(0.0, place))
}

/// The speed of the last of a line over a second, once the first and the last have walked for one.
fn speed_of_line(hz: Real, order: Order, configs: &[CharacterConfig], speeds: [Real; 2]) -> Real {
    let (mut crowd, last) = (line(hz, order, configs), configs.len() - 1);
    let mut second = || {
        for _ in 0..hz as usize {
            crowd.tick(|i, _| {
                east(speeds[0] * Real::from(i == 0) + speeds[1] * Real::from(i == last))
            });
        }
        crowd.members[last].feet().x
    };
    -second() + second()
}

#[test]
fn doorway_jam() {
    for (run, (hz, order)) in sweep().enumerate() {
        let (width, speed, build) =
            [(2.0, 4.0, Build::Cuboids), (2.0, 1.5, Build::Mesh), (1.2, 4.0, Build::Hulls)]
                [(run + run / 3) % 3];
        let walls = [0.5, -0.5]
            .map(|side| Block::between([0.0, 0.0, width * side], [0.3, 3.0, 40.0 * side]));
        let place =
            |i: u8| v(-2.0 - Real::from(i / 10) * 0.8, 0.01, (Real::from(i % 10) - 4.5) * 0.8);
        let level = Level::floor().with_blocks(build, walls);
        let mut crowd = Crowd::at_rate(hz, order, &level, (0..60).map(|i| (person(), place(i))));
        let through = |crowd: &Crowd| crowd.feet().iter().filter(|feet| feet.x > 0.3).count();
        let (note, mut ticks) = ((hz, order, width, speed), 0);
        while through(&crowd) < 60 && ticks < 30 * hz as usize {
            let reports = crowd.tick(|_, member| {
                let feet = level_part(member.feet());
                let way = if feet.x < 0.0 { v(0.6, 0.0, 0.0) - feet } else { Vector::X };
                Intent::velocity(way.normalize() * if feet.x < 90.0 { speed } else { 0.0 })
            });
            let fastest =
                reports.iter().map(|it| it.movement.translation.length() * hz).fold(0.0, Real::max);
            assert!(
                crowd.closest() > 0.7 && fastest < 1.2 * speed,
                "{note:?}: {} {fastest}",
                crowd.closest()
            );
            ticks += 1;
        }
        println!("{note:?}: {} through in {} s", through(&crowd), ticks as Real / hz);
        assert_eq!(through(&crowd), 60, "{note:?}");
    }
}

#[test]
fn doorway_jam_an_ogre_parts_rats() {
    for (hz, order) in sweep() {
        let rats = (0..35u8)
            .map(|i| v(2.0 + Real::from(i / 7) * 0.3, 0.01, Real::from(i % 7) * 0.3 - 0.88));
        let members =
            [(ogre(), Vector::Y * 0.01)].into_iter().chain(rats.map(|feet| (rat(), feet)));
        let mut crowd = Crowd::at_rate(hz, order, &Level::floor(), members);
        for _ in 0..3 * hz as usize {
            crowd.tick(|i, _| east(3.0 * Real::from(i == 0)));
        }
        let feet = crowd.feet();
        assert!(feet[0].x > 8.0 && feet[0].z.abs() < 0.3, "{:?}: {}", (hz, order), feet[0]);
        assert!(feet.iter().all(|feet| feet.y < 0.02), "{:?}", (hz, order));
    }
}

/// The shared speed is (h / (h + m) − 0.1) / 0.9 of the pusher's, for a heft h against a mass m.
#[test]
fn a_shove_goes_by_mass_and_push_force_and_is_passed_on() {
    let share = |heft: Real, mass: Real| (heft / (heft + mass) - 0.1) / 0.9;
    let (weak, slow) =
        (person().with_push_force(98.1), person().with_ground_acceleration(Some(10.0)));
    for (hz, order) in sweep() {
        for (configs, expected) in [
            (vec![person(), person()], share(80.0, 80.0)),
            (vec![slow, slow], share(80.0, 80.0)),
            (vec![weak, person()], share(20.0, 80.0)),
            (vec![person(); 3], share(80.0, 80.0) * share(160.0, 80.0)),
            (vec![ogre(), person()], share(900.0, 80.0)),
            (vec![ogre(), sized(0.5, 0.35, 1.8), person()], share(900.0, 80.0)),
            (vec![person(), ogre()], 0.0),
            (vec![rat(), person()], 0.0),
            (vec![person().with_push_force(0.0), rat()], 0.0),
            (vec![ogre(), CharacterConfig::default()], 0.0),
            (vec![ogre().with_shoving(false), person()], 0.0),
        ] {
            let share = speed_of_line(hz, order, &configs, [2.0, 0.0]) / 2.0;
            let masses: Vec<_> = configs.iter().map(|it| (it.mass, it.push_force)).collect();
            assert!(
                (share - expected).abs() < 0.02,
                "{:?}: {share}, not {expected}",
                (hz, order, masses)
            );
        }
        assert_near(speed_of_line(hz, order, &[person(); 2], [2.0, -2.0]), 0.0, 1e-3);
        assert_near(
            speed_of_line(hz, order, &[ogre(), person()], [2.0, -2.0]),
            2.0 * 820.0 / 980.0,
            0.05,
        );
    }
}

#[test]
fn a_shove_pins_no_one_into_a_wall_and_all_sleep_after_it() {
    for (hz, order) in sweep() {
        let mut crowd = line(hz, order, &[ogre(), person(), person()]);
        crowd.stage.world.insert_collider(Block::wall(4.0).moved([4.0, 0.0, 0.0]).cuboid(), None);
        for tick in 0..8 * hz as usize {
            let walks = tick < 3 * hz as usize;
            let reports = crowd.tick(|i, _| east(3.0 * Real::from(i == 0 && walks)));
            assert!(reports.iter().all(|it| !it.movement.crushed) && crowd.closest() > 0.7);
        }
        assert_near(crowd.members[2].feet().x, 3.64, 0.01);
        assert!(crowd.stage.world.bodies.iter().all(|(_, body)| body.is_sleeping()));
    }
}

/// A ramp turns a part of the shove aside, and that part is no move of its own either.
#[test]
fn one_that_flies_keeps_no_speed_from_a_shove_up_a_ramp() {
    let mode = surefoot::VelocityMode::FromMove;
    let flyer = person().with_velocity_mode(mode).with_air_acceleration(Some(1.0));
    let level = Level::floor().with(Block::slope(30.0, 30.0).moved([2.5, 0.0, 0.0]).cuboid());
    for (hz, order) in sweep() {
        let members = [(ogre(), v(0.0, 0.01, 0.0)), (flyer, v(2.0, 0.3, 0.0))];
        let mut crowd = Crowd::at_rate(hz, order, &level, members);
        for _ in 0..hz as usize {
            crowd.tick(|i, _| [east(5.0), Intent::idle().free(0.0)][i]);
            assert_at(crowd.members[1].relative_velocity(), Vector::ZERO, 1e-3);
        }
        assert!(crowd.members[1].feet().y > 0.5, "{hz} Hz, {order:?}: {:?}", crowd.feet());
    }
}

#[test]
fn a_shove_is_as_fast_whichever_has_the_wider_skin() {
    let skinned = |skin| person().with_mover(MoverConfig::default().with_skin(skin));
    for (hz, order) in [30.0, 240.0].into_iter().flat_map(|hz| ORDERS.map(|order| (hz, order))) {
        let speed = |skins: [Real; 2]| speed_of_line(hz, order, &skins.map(skinned), [1.5, 0.0]);
        for skins in [[0.02, 0.003], [0.003, 0.02]] {
            assert_near(speed(skins), speed([0.01; 2]), 0.05);
        }
    }
}
