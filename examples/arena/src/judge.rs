//! Checks each tick against the `oracle` crate's geometry, which shares no code with either
//! controller.

use crate::level::{Level, Motion};
use crate::{Spec, Tick};
use oracle::{Capsule, Geometry, Nearest, V, nearest_in_planes, wide};
use rapier3d::prelude::*;
use serde::Serialize;

/// The deepest overlap that is no fault, in metres.
pub const ALLOWED_OVERLAP: f64 = 0.002;

/// What the judge makes of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finding {
    /// How deep the capsule ends in the level.
    pub overlap: f64,
    /// Its axis went through a surface.
    pub passed_through: bool,
    /// Grounded, it made under a tenth of its move with nothing in the way.
    pub stalled: bool,
    /// Grounded and against a wall, it made under a tenth of the slide that the wall leaves.
    pub snagged: bool,
    /// Something is just under it.
    pub on_ground: bool,
    /// It touches something too steep to walk on.
    pub at_wall: bool,
}

/// The fixed part of a level, for judging.
pub struct Judge {
    /// The level's fixed pieces.
    pub geometry: Geometry,
    spec: Spec,
}

impl Judge {
    /// Judges capsules of this spec, whose up must not change.
    pub fn new(level: &Level, spec: Spec) -> Self {
        let fixed = level.pieces.iter().filter(|piece| matches!(piece.motion, Motion::Fixed));
        let geometry =
            Geometry::new(fixed.map(|piece| (ColliderHandle::invalid(), &piece.collider)));
        Self { geometry, spec }
    }

    /// The capsule with its lowest point at `feet`.
    pub fn capsule(&self, feet: Vector) -> Capsule {
        let mover = &self.spec.mover;
        Capsule::standing(wide(feet), wide(mover.up), mover.height.into(), mover.radius.into())
    }

    /// The least gap between the capsule and the level, up to one radius.
    pub fn gap(&self, feet: Vector) -> f64 {
        self.geometry.gap(self.capsule(feet), self.spec.mover.radius.into())
    }

    /// `others` are whatever else is solid at the end of the tick.
    pub fn examine(&self, tick: &Tick, others: Option<&Geometry>) -> Finding {
        let mover = &self.spec.mover;
        let (up, skin) = (wide(mover.up), f64::from(mover.skin));
        let (asked, moved) = (wide(tick.asked), wide(tick.to) - wide(tick.from));
        let reach = 2.0 * skin + 0.1 * asked.norm();
        let mut near = self.geometry.within(self.capsule(tick.to), reach);
        near.extend(others.iter().flat_map(|others| others.within(self.capsule(tick.to), reach)));

        let walkable = f64::from(mover.slope_limit).cos();
        let walls: Vec<&Nearest> =
            near.iter().filter(|near| near.normal.dot(&up) < walkable).collect();
        let level = |v: V| v - up * v.dot(&up);
        let makes_under_a_tenth = |of: V| level(moved).dot(&of) < 0.1 * of.norm_squared();
        // A ceiling can be in the way of any move on a slope, and so can what the axis is inside.
        let roofed =
            walls.iter().any(|wall| wall.normal.dot(&up) < -0.01 || wall.normal == V::zeros());
        let walking = tick.was_grounded && tick.grounded && asked.norm() > 0.0 && !roofed;
        let planes: Vec<(V, f64)> = walls
            .iter()
            .filter_map(|wall| Some((level(wall.normal).try_normalize(1e-9)?, 0.0)))
            .take(12)
            .collect();
        let in_the_way = planes.iter().any(|(normal, _)| normal.dot(&asked) < 0.0);
        let slide =
            || nearest_in_planes(asked, &planes).filter(|slide| slide.norm() > 0.5 * asked.norm());
        let upright = walls.iter().all(|wall| wall.normal.dot(&up) < 0.01);

        let axis = Capsule { radius: 0.0, ..self.capsule(tick.from) };
        Finding {
            overlap: near.iter().map(|near| -near.gap).fold(0.0, f64::max),
            passed_through: self.geometry.least_gap_along(axis, moved, 1e-3) < 1e-6
                && self.geometry.gap(axis, 1e-3) >= 1e-6,
            stalled: walking && !in_the_way && makes_under_a_tenth(asked),
            snagged: walking
                && in_the_way
                && upright
                && level(moved).norm() < 0.1 * asked.norm()
                && slide().is_some_and(makes_under_a_tenth),
            on_ground: near.iter().any(|near| near.normal.dot(&up) > 0.1),
            at_wall: walls.iter().any(|wall| wall.gap <= 2.0 * skin),
        }
    }
}

/// The findings of a whole run.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    /// Ticks judged.
    pub ticks: u32,
    /// Ticks that ended over 2 mm deep in something.
    pub overlaps: u32,
    /// The deepest overlap, in metres.
    pub deepest: f64,
    /// Ticks that went through a surface.
    pub pass_throughs: u32,
    /// Ticks that stalled with nothing in the way.
    pub stalls: u32,
    /// Ticks that stuck to a wall.
    pub snags: u32,
    /// Ticks with something just underfoot.
    pub on_ground: u32,
    /// Ticks against a wall.
    pub at_wall: u32,
}

impl Tally {
    /// Counts one tick.
    pub fn add(&mut self, finding: Finding) {
        self.ticks += 1;
        self.overlaps += u32::from(finding.overlap > ALLOWED_OVERLAP);
        self.deepest = self.deepest.max(finding.overlap);
        self.pass_throughs += u32::from(finding.passed_through);
        self.stalls += u32::from(finding.stalled);
        self.snags += u32::from(finding.snagged);
        self.on_ground += u32::from(finding.on_ground);
        self.at_wall += u32::from(finding.at_wall);
    }

    /// Faults of every kind.
    pub fn faults(&self) -> u32 {
        self.overlaps + self.pass_throughs + self.stalls + self.snags
    }
}
