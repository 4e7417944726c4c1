//! Characters that land on each other, ride together, or are pushed into each other.

use super::crowd::{Crowd, ORDERS, Order};
use crate::harness::*;

fn sweep() -> impl Iterator<Item = (Real, Order)> {
    [30.0, 60.0, 144.0].into_iter().flat_map(|hz| ORDERS.map(|order| (hz, order)))
}

fn people(
    places: impl IntoIterator<Item = Vector>,
) -> impl Iterator<Item = (CharacterConfig, Vector)> {
    places.into_iter().map(|place| (CharacterConfig::default(), place + Vector::Y * 0.01))
}

#[test]
fn nest_of_heads() {
    for ((hz, order), (count, radius)) in sweep().flat_map(|it| {
        [(3, 0.42), (3, 0.55), (4, 0.6), (5, 0.65)].map(|ring: (u8, Real)| (it, ring))
    }) {
        for (degrees, speed) in [(0.0, 2.0), (60.0, 5.0), (137.0, 1.0), (180.0, 2.0)] {
            let ring =
                (0..count).map(|i| toward(360.0 * Real::from(i) / Real::from(count)) * radius);
            let places = [Vector::Y * 3.0].into_iter().chain(ring);
            let mut crowd = Crowd::at_rate(hz, order, &Level::floor(), people(places));
            let note = (hz, order, count, radius, degrees, speed);
            for tick in 0..5 * hz as usize {
                let walk = toward(degrees) * if tick > hz as usize { speed } else { 0.0 };
                crowd.tick(|i, _| Intent::velocity(if i == 0 { walk } else { Vector::ZERO }));
                let hero = &crowd.members[0];
                assert!(!hero.is_grounded() || hero.feet().y < 0.02, "{note:?}: {}", hero.feet());
            }
            let hero = &crowd.members[0];
            assert!(hero.is_grounded() && hero.feet().length() > 1.5, "{note:?}: {}", hero.feet());
        }
    }
}

#[test]
fn riders_meet() {
    for (hz, order) in sweep() {
        for (degrees, aside) in [(0.0, 0.0), (0.0, 0.2), (180.0, 0.0), (70.0, 0.1)] {
            let play = |speed: Real| {
                let deck = Block::new([0.0, -0.1, 0.0], [20.0, 0.2, 20.0]).cuboid();
                let path = move |time: Real| Pose::translation(speed * (time - 1.0 / hz), 0.0, 0.0);
                let places = [Vector::ZERO, toward(degrees) * 2.0 + Vector::Z * aside];
                let level = Level::default().with_machine(deck, path);
                let mut crowd = Crowd::at_rate(hz, order, &level, people(places));
                let tick = |_| {
                    crowd.tick(|i, _| Intent::velocity(toward(degrees) * -3.0 * i as Real));
                    assert!(crowd.closest() > 0.7, "{:?}", (hz, order, speed, crowd.closest()));
                    let deck = crowd.stage.body(0).translation();
                    [0, 1].map(|i| crowd.members[i].feet() - deck)
                };
                (0..hz as usize).flat_map(tick).collect::<Vec<_>>()
            };
            for (a, b) in play(30.0).into_iter().zip(play(0.0)) {
                assert!(a.distance(b) < 0.005, "{:?}: {a}, not {b}", (hz, order, degrees, aside));
            }
        }
    }
}

#[test]
fn pushed_pair() {
    for (hz, order) in sweep() {
        for (speed, count, aside) in [(3.0, 2, 0.0), (3.0, 2, 0.02), (0.5, 3, 0.0), (10.0, 4, 0.1)]
        {
            let wall = Block::new([-0.1, 2.0, 0.0], [0.2, 4.0, 30.0]).cuboid();
            let level = Level::floor().with_machine(wall, move |time| {
                Pose::translation(speed * (time - 0.1) - 0.5, 0.0, 0.0)
            });
            let line =
                (0..count).map(|i: u8| v(0.8 * Real::from(i), 0.0, aside * Real::from(i % 2)));
            let mut crowd = Crowd::at_rate(hz, order, &level, people(line));
            let note = (hz, order, speed, count, aside);
            for _ in 0..4 * hz as usize {
                for report in crowd.tick(|_, _| Intent::idle()) {
                    // Those who overlap part at 2.1 m/s more.
                    let made = report.movement.translation.length() * hz;
                    assert!(made <= 1.2 * speed + 2.11, "{note:?}: {made} m/s");
                    assert!(!report.movement.crushed, "{note:?}");
                }
                let wall = crowd.stage.body(1).translation().x;
                assert!(crowd.feet().iter().all(|feet| feet.x > wall + 0.348), "{note:?}");
            }
            assert!(crowd.closest() > 0.69, "{note:?}: {}", crowd.closest());
        }
    }
}

/// The benchmark has its cost.
#[test]
fn one_spawn_point() {
    for (order, count) in ORDERS.into_iter().flat_map(|order| [30, 200].map(|count| (order, count)))
    {
        let mut crowd =
            Crowd::at_rate(60.0, order, &Level::floor(), people(vec![Vector::ZERO; count]));
        for _ in 0..600 {
            for report in crowd.tick(|_, _| Intent::idle()) {
                let movement = report.movement;
                assert!(movement.translation.length() < 0.1 && !movement.crushed, "{movement:?}");
            }
        }
        // Packed as tightly as can be, they would fill a circle of a radius of 0.37 √count.
        let reach = crowd.feet().into_iter().map(Vector::length).fold(0.0, Real::max);
        let note = (order, count, crowd.closest(), reach);
        assert!(crowd.closest() > 0.69 && reach < 0.74 * (count as Real).sqrt(), "{note:?}");
        assert!(crowd.members.iter().all(Character::is_grounded), "{note:?}");
    }
}

#[test]
fn it_slips_down_the_crease_between_a_wall_and_one_who_lies() {
    for (hz, order) in sweep() {
        let mut lying = CharacterConfig::default().with_gravity(0.0);
        (lying.mover.height, lying.mover.up) = (4.0, v(0.0, -0.03, 1.0).normalize());
        let level =
            Level::floor().with_blocks(Build::Cuboids, [Block::wall(8.0).moved([0.36, 0.0, 0.0])]);
        let cast = [(CharacterConfig::default(), v(0.0, 2.3, 0.0)), (lying, v(-0.2, 2.0, -2.0))];
        let mut crowd = Crowd::at_rate(hz, order, &level, cast);
        (0..8 * hz as usize).for_each(|_| drop(crowd.tick(|_, _| Intent::idle())));
        assert!(crowd.members[0].is_grounded(), "{hz} Hz, {order:?}: {:?}", crowd.feet());
    }
}
