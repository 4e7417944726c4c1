use surefoot::rapier3d::prelude::*;
use surefoot::{Character, Intent};

fn intent(hero: &Character, ladder: ColliderHandle, stick: [Real; 2], camera_yaw: Real, jump: bool) -> Intent {
    let walk = Intent::camera_relative(stick, camera_yaw).jump(jump);
    let steps_off = hero.is_grounded() && stick[1] <= 0.0;
    if hero.sensors().contains(&ladder) && !jump && !steps_off {
        // Forward climbs and back descends, with no gravity. At the top, the sensor ends.
        Intent::camera_relative([0.0, 0.2 * stick[1].max(0.0)], camera_yaw).free(stick[1])
    } else {
        walk
    }
}
