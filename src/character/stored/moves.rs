//! The stored form of what the built-in moves remember.

use super::{Handle, Triple, handle};
use crate::moves::{Activity, Memory};
use rapier3d::math::Real;
use serde::{Deserialize, Serialize};

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct StoredMoves {
    doing: u16,
    activity: StoredActivity,
    air_jumps: u8,
    air_dashes: u8,
    dash_held: bool,
    crouch_held: bool,
    dash_wait: Real,
    grab_wait: Real,
    turn_left: Real,
    tuck: Real,
    perch: Real,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredActivity {
    None,
    Dash(Triple, Real),
    WallJump(Real),
    Mantle(Handle, Triple, Real),
    Hang(Triple),
    Ladder(Triple),
    Leap,
    Swim,
    Breach,
    AirJump,
}

impl StoredMoves {
    pub fn of(memory: &Memory) -> Self {
        let Memory {
            doing,
            air_jumps,
            air_dashes,
            dash_held,
            crouch_held,
            dash_wait,
            grab_wait,
            turn_left,
            tuck,
            perch,
            ..
        } = *memory;
        let activity = match memory.activity {
            Activity::None => StoredActivity::None,
            Activity::Dash { way, left } => StoredActivity::Dash(way.into(), left),
            Activity::WallJump { left } => StoredActivity::WallJump(left),
            Activity::Mantle { collider, goal, left } => {
                StoredActivity::Mantle(collider.into_raw_parts(), goal.into(), left)
            }
            Activity::Hang { normal } => StoredActivity::Hang(normal.into()),
            Activity::Ladder { out } => StoredActivity::Ladder(out.into()),
            Activity::Leap => StoredActivity::Leap,
            Activity::Swim => StoredActivity::Swim,
            Activity::Breach => StoredActivity::Breach,
            Activity::AirJump => StoredActivity::AirJump,
        };
        Self {
            doing,
            activity,
            air_jumps,
            air_dashes,
            dash_held,
            crouch_held,
            dash_wait,
            grab_wait,
            turn_left,
            tuck,
            perch,
        }
    }

    pub fn open(self) -> Memory {
        let activity = match self.activity {
            StoredActivity::None => Activity::None,
            StoredActivity::Dash(way, left) => Activity::Dash { way: way.into(), left },
            StoredActivity::WallJump(left) => Activity::WallJump { left },
            StoredActivity::Mantle(collider, goal, left) => {
                Activity::Mantle { collider: handle(collider), goal: goal.into(), left }
            }
            StoredActivity::Hang(normal) => Activity::Hang { normal: normal.into() },
            StoredActivity::Ladder(out) => Activity::Ladder { out: out.into() },
            StoredActivity::Leap => Activity::Leap,
            StoredActivity::Swim => Activity::Swim,
            StoredActivity::Breach => Activity::Breach,
            StoredActivity::AirJump => Activity::AirJump,
        };
        Memory {
            doing: self.doing,
            begun: 0,
            activity,
            air_jumps: self.air_jumps,
            air_dashes: self.air_dashes,
            dash_held: self.dash_held,
            crouch_held: self.crouch_held,
            dash_wait: self.dash_wait,
            grab_wait: self.grab_wait,
            turn_left: self.turn_left,
            tuck: self.tuck,
            perch: self.perch,
        }
    }
}
