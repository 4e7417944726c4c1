use surefoot::rapier3d::prelude::*;
use surefoot::{Error, MoveOptions, Mover};

/// Returns the new feet. `queries` must exclude the character's own body.
fn walk(mover: &Mover, queries: &QueryPipeline, feet: Vector, velocity: &mut Vector, dt: Real) -> Result<Vector, Error> {
    velocity.y -= 15.0 * dt;
    let movement = mover.move_with(queries, feet, *velocity * dt, MoveOptions::new(dt))?;
    *velocity = movement.clip_velocity(*velocity);
    Ok(feet + movement.translation)
}
