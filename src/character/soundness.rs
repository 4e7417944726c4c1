//! Whether a state that came from outside is one that a character could have been in.

use super::limits::LONGEST_LINE;
use super::state::{Burden, CharacterState};
use crate::error::{self, LARGEST};
use crate::math::PI;
use crate::moves::{Activity, Memory, Move};
use rapier3d::math::{Real, Rotation, Vector};

/// If not, the name of the field that is wrong.
pub(super) type Sound = Result<(), &'static str>;

fn within(value: Real, low: Real, high: Real, field: &'static str) -> Sound {
    if (low..=high).contains(&value) { Ok(()) } else { Err(field) }
}

fn number(value: Real, field: &'static str) -> Sound {
    within(value, -LARGEST, LARGEST, field)
}

fn time(value: Real, field: &'static str) -> Sound {
    within(value, 0.0, Real::MAX, field)
}

fn vector(value: Vector, field: &'static str) -> Sound {
    error::finite(value, field).map(drop).map_err(|_| field)
}

fn unit(value: Vector, field: &'static str) -> Sound {
    within(value.length(), 0.999, 1.001, field)
}

fn rotation(value: Rotation, field: &'static str) -> Sound {
    within(value.length(), 0.99, 1.01, field)
}

impl CharacterState {
    pub(super) fn check(&self) -> Sound {
        let Self { ride, jump, presence, .. } = self;
        unit(self.up, "up")?;
        rotation(self.frame, "frame")?;
        within(self.up.distance(self.frame * Vector::Y), 0.0, 1e-3, "frame")?;
        within(self.yaw, -PI, PI, "yaw")?;
        let [x, z] = presence.drive.velocity;
        let vectors = [
            (Some(self.feet), "feet"),
            (self.pivot, "pivot"),
            (Some(self.walk), "walk"),
            (Some(self.skid), "skid"),
            (Some(self.slide), "slide"),
            (Some(self.made), "made"),
            (self.footing().map(|it| it.point), "footing"),
            (self.footing().map(|it| it.velocity), "footing"),
            (ride.anchor.map(|it| it.local), "anchor"),
            (Some(ride.velocity), "ride_velocity"),
            (Some(ride.owed), "owed"),
            (self.struck_by.map(|it| it.velocity), "struck_by"),
            (self.watch.presses()[0].map(|it| it.outside), "presses"),
            (self.watch.presses()[1].map(|it| it.outside), "presses"),
            (self.watch.sightings()[0].map(|it| it.place), "sightings"),
            (self.watch.sightings()[1].map(|it| it.place), "sightings"),
            (self.watch.sightings()[0].map(|it| it.velocity.vector()), "sightings"),
            (self.watch.sightings()[1].map(|it| it.velocity.vector()), "sightings"),
            (self.lull.map(|it| it.parts().1), "lull"),
            (Some(presence.velocity), "body_velocity"),
            (Some(Vector::new(x, 0.0, z)), "drive"),
        ];
        vectors.into_iter().try_for_each(|(it, field)| vector(it.unwrap_or_default(), field))?;
        if let Some(footing) = self.footing() {
            unit(footing.normal, "footing")?;
            unit(footing.surface_normal, "footing")?;
        }
        ride.anchor.map_or(Ok(()), |it| rotation(it.rotation(), "anchor"))?;
        let settling = if let Burden::Settling(time) = ride.burden { time } else { 0.0 };
        let times = [
            (jump.since_press.unwrap_or(0.0), "since_press"),
            (jump.since_ground.unwrap_or(0.0), "since_ground"),
            (settling, "settling"),
            (self.strain, "strain"),
            (self.lull.map_or(0.0, |it| it.parts().0), "lull"),
            (self.drop_left, "drop_left"),
            (presence.drive.heft, "drive"),
            (self.leaning.unwrap_or(0.0).abs(), "leaning"),
        ];
        times.into_iter().try_for_each(|(it, field)| time(it, field))?;
        within(presence.badge.pushed.into(), 0.0, LONGEST_LINE.into(), "pushed")?;
        number(self.rise, "rise")?;
        number(ride.sink, "sink")?;
        number(ride.lift, "lift")?;
        number(self.ascent, "ascent")?;
        within(self.load, 0.0, LARGEST, "load")?;
        check_memory(&self.moves)
    }
}

fn check_memory(memory: &Memory) -> Sound {
    if memory.doing >> Move::ALL.len() != 0 {
        return Err("doing");
    }
    let (place, left) = match memory.activity {
        Activity::Dash { way, left } => (way, left),
        Activity::WallJump { left } => (Vector::ZERO, left),
        Activity::Mantle { goal, left, .. } => (goal, left),
        Activity::Hang { normal: way } | Activity::Ladder { out: way } => (way, 0.0),
        Activity::None | Activity::Leap | Activity::Swim | Activity::Breach | Activity::AirJump => {
            (Vector::ZERO, 0.0)
        }
    };
    vector(place, "activity")?;
    within(left, -LARGEST, Real::MAX, "activity")?;
    time(memory.dash_wait, "dash_wait")?;
    time(memory.grab_wait, "grab_wait")?;
    number(memory.turn_left, "turn_left")?;
    within(memory.tuck, 0.0, LARGEST, "tuck")?;
    within(memory.perch, 0.0, LARGEST, "perch")
}
