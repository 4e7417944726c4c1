//! The stored form of what the built-in moves remember.

use super::{Checked, Handle, Triple, handle, vector, within};
use crate::error::LARGEST;
use crate::moves::{Activity, Memory, Move};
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

    pub fn open(self) -> Checked<Memory> {
        let Self { doing, air_jumps, air_dashes, dash_held, crouch_held, .. } = self;
        let (triple, time) =
            (|it| vector(it, "activity"), |it| within(it, -LARGEST, Real::MAX, "activity"));
        let activity = match self.activity {
            StoredActivity::None => Activity::None,
            StoredActivity::Dash(way, left) => {
                Activity::Dash { way: triple(way)?, left: time(left)? }
            }
            StoredActivity::WallJump(left) => Activity::WallJump { left: time(left)? },
            StoredActivity::Mantle(it, goal, left) => {
                Activity::Mantle { collider: handle(it), goal: triple(goal)?, left: time(left)? }
            }
            StoredActivity::Hang(normal) => Activity::Hang { normal: triple(normal)? },
            StoredActivity::Ladder(out) => Activity::Ladder { out: triple(out)? },
            StoredActivity::Leap => Activity::Leap,
            StoredActivity::Swim => Activity::Swim,
            StoredActivity::Breach => Activity::Breach,
            StoredActivity::AirJump => Activity::AirJump,
        };
        Ok(Memory {
            doing: Some(doing).filter(|it| it >> Move::ALL.len() == 0).ok_or("doing")?,
            begun: 0,
            activity,
            air_jumps,
            air_dashes,
            dash_held,
            crouch_held,
            dash_wait: within(self.dash_wait, 0.0, Real::MAX, "dash_wait")?,
            grab_wait: within(self.grab_wait, 0.0, Real::MAX, "grab_wait")?,
            turn_left: within(self.turn_left, -LARGEST, LARGEST, "turn_left")?,
            tuck: within(self.tuck, 0.0, LARGEST, "tuck")?,
            perch: within(self.perch, 0.0, LARGEST, "perch")?,
        })
    }
}
