//! An edit that a character at rest could miss, and that the random games of the short cuts do not make.

use crate::harness::*;
use surefoot::rapier3d::parry::shape::HeightFieldCellStatus;
use surefoot::{Character, Intent, Report};

/// Two heightfields in one pose are put in order by all of their cells. A restore ends any rest.
#[test]
fn a_far_edit_of_one_of_two_layers_is_seen() {
    let [rested, restless] = [false, true].map(|restores| {
        let mut world = PhysicsWorld::new();
        let [first, _] = [(); 2].map(|()| {
            let heights = Array2::new(9, 9, vec![0.0; 81]);
            world.insert_collider(ColliderBuilder::heightfield(heights, v(80.0, 1.0, 80.0)), None)
        });
        let mut hero = Character::spawn(&mut world, Default::default(), [0.3, 0.1, 0.2]).unwrap();
        let tick = |tick| {
            if tick == 60 {
                let field = world.colliders[first].shape_mut().as_heightfield_mut().unwrap();
                field.set_cell_status(0, 0, HeightFieldCellStatus::CELL_REMOVED);
            }
            world.step();
            if restores {
                hero.restore(&mut world, &hero.state().clone()).unwrap();
            }
            hero.update(&mut world, Intent::idle()).unwrap()
        };
        (0..120).map(tick).collect::<Vec<Report>>()
    });
    assert!(restless[59] != restless[119], "the edit made no difference");
    assert!(rested == restless);
}
