use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, Intent};

fn main() -> Result<(), surefoot::Error> {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0), None);
    let mut hero = Character::spawn(&mut world, CharacterConfig::default(), [0.0, 1.0, 0.0])?;
    for tick in 0..120 {
        let (stick, camera_yaw, jump_held) = ([0.0, 1.0], 0.0, tick >= 60); // Your input.
        world.step();
        hero.update(&mut world, Intent::camera_relative(stick, camera_yaw).jump(jump_held))?;
    }
    println!("feet at {:.2}, grounded: {}", hero.feet(), hero.is_grounded());
    Ok(())
}
