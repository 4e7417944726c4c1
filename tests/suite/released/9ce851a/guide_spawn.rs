use surefoot::rapier3d::prelude::*;
use surefoot::{CharacterConfig, Error, Mover};

fn is_free(world: &PhysicsWorld, config: &CharacterConfig, feet: Vector) -> Result<bool, Error> {
    Mover::new(config.mover)?.fits_at(&world.query_pipeline(), feet)
}
