use surefoot::rapier3d::prelude::*;
use surefoot::{Character, Error, Intent, Report, Response, UpdateOptions};

fn response(_: ColliderHandle, collider: &Collider) -> Response {
    match collider.user_data {
        1 => Response::SOLID.with_traction(Some(2.0)),                // Ice.
        2 => Response::SOLID.with_surface_velocity([3.0, 0.0, 0.0]),  // A conveyor.
        3 => Response::SOLID.with_walkable(false),                    // A roof to slide off.
        4 => Response::ONE_WAY,                                       // Jump up through it.
        5 => Response::soft(2.0),                                     // An ally to squeeze past.
        _ => Response::SOLID,
    }
}

fn tick(world: &mut PhysicsWorld, hero: &mut Character, down_held: bool) -> Result<Report, Error> {
    let intent = Intent::idle().drop_through(down_held);
    hero.update_with(world, intent, UpdateOptions::default().with_hooks(&response))
}
