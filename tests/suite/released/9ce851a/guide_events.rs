use surefoot::rapier3d::prelude::*;
use surefoot::{Character, Error, CharacterEvent, Intent};

fn tick(world: &mut PhysicsWorld, hero: &mut Character, health: &mut Real) -> Result<(), Error> {
    for event in hero.update(world, Intent::idle())?.events() {
        match *event {
            CharacterEvent::Landed { speed, .. } => *health -= (speed - 12.0).max(0.0),
            CharacterEvent::Crushed => *health = 0.0,
            CharacterEvent::SensorEntered { collider, .. } => _ = world.remove_collider(collider),
            _ => {}
        }
    }
    Ok(())
}
