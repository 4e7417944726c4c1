{ // This line and the last are added, to make it one expression.
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, Error, MoverConfig};

/// Before each update. The camera and the stick follow.
fn stand_on_planet(hero: &mut Character, centre: Vector) -> Result<(), Error> {
    hero.set_up(hero.feet() - centre)
}

let side_on = CharacterConfig::default().with_mover(MoverConfig::default().with_plane_lock(Vector::Z));
(stand_on_planet, side_on) }
