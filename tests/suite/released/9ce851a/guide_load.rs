use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, CharacterState, Error};

/// `world` was loaded with the character's body in it. `body` and `state` were saved beside it.
fn load(world: &mut PhysicsWorld, body: RigidBodyHandle, state: &CharacterState) -> Result<Character, Error> {
    let mut hero = Character::from_body(world, CharacterConfig::default(), body)?;
    hero.restore(world, state)?;
    Ok(hero)
}
