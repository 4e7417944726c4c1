//! The compact forms in double precision.

use surefoot_f64::net::IdMap;
use surefoot_f64::rapier3d::prelude::*;
use surefoot_f64::{Character, CharacterConfig, CharacterState, Error, Intent};

#[test]
fn a_walk_over_hills_crosses_the_wire_exactly() {
    for origin in [Vector::ZERO, Vector::new(1e6, 3e3, -1e6)] {
        let (mut world, mut ids) = (PhysicsWorld::new(), IdMap::new());
        let random = &mut fastrand::Rng::with_seed(1);
        for id in 0..400_u32 {
            let place = Vector::new(Real::from(id % 20), 0.0, Real::from(id / 20)) * 2.0;
            let place = origin + place - Vector::new(20.0, 4.0 + 0.3 * random.f64(), 20.0);
            let hill = world.insert_collider(ColliderBuilder::ball(4.0).translation(place), None);
            ids.insert(id.into(), hill).unwrap();
        }
        let mut hero = Character::spawn(&mut world, CharacterConfig::default(), origin).unwrap();
        let (mut longest, mut walked) = ([0, 0], 0);
        for tick in 0..3000 {
            let stick = [random.f64() - 0.5, random.f64()];
            let intent = Intent::camera_relative(stick, 0.02 * Real::from(tick));
            let [mut sent, mut answer] = [Vec::new(), Vec::new()];
            intent.encode(&ids, &mut sent).unwrap();
            assert_eq!(Intent::decode(&ids, &mut sent.as_slice()), Ok(intent));
            world.step();
            hero.update(&mut world, intent).unwrap();
            hero.state().encode(&ids, &mut answer).unwrap();
            let state = CharacterState::decode(&ids, &mut answer.as_slice()).unwrap();
            assert_eq!(&state, hero.state(), "tick {tick}");
            longest = [longest[0].max(sent.len()), longest[1].max(answer.len())];
            walked += usize::from(hero.is_grounded());
        }
        println!("{longest:?} bytes at most");
        assert!(walked > 2900 && longest[0] <= 24 && longest[1] <= 128, "{walked}, {longest:?}");
    }
}

#[test]
fn a_state_in_single_precision_is_refused() {
    let line =
        include_str!("../../../tests/suite/released/format_2/compact.txt").lines().next().unwrap();
    let hex = line.strip_prefix("state ").unwrap().split(' ').next().unwrap();
    let byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap();
    let bytes: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
    let refused = CharacterState::decode(&IdMap::new(), &mut bytes.as_slice());
    assert!(matches!(refused, Err(Error::Damaged { field: "format", .. })), "{refused:?}");
}
