//! A checked config, in the form that a move uses, and the lengths that derive from it.

use super::MoverConfig;
use crate::contact::Capsule;
use crate::error::{self, Error};
use crate::math::{PI, rounding, sin_cos};
use crate::nearby::{Among, Bounds, Layer, Region, Search};
use crate::tolerances::{
    CLING, COARSEST_POSITION, LONGEST_MOVE, LONGEST_REACH, PARTING_SPEED, RESTING, SAME_MOVE,
    SLOP_BY_HEIGHT, SLOP_BY_RADIUS, SLOPE, SPARE_ROOM, STEEPEST_LIMIT, STRIDE, TOUCH_REACH, TREAD,
    TREAD_RANGE,
};
use rapier3d::math::{Real, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub up: Vector,
    /// The unit normal, square to up, of the plane that moves keep to.
    pub lock: Option<Vector>,
    pub radius: Real,
    pub height: Real,
    pub skin: Real,
    /// The least upward part of a walkable normal.
    pub walkable: Real,
    /// The rise over run of the steepest walkable slope.
    pub steepness: Real,
    /// The least upward part of a normal that does not slide under a downward move.
    pub grip: Real,
    pub step: Real,
    /// The highest edge that the round foot may roll over without its passing as a ledge.
    pub lip: Real,
    /// The room that there must be past the edge of a step.
    pub step_room: Real,
    pub steps_on_dynamic: bool,
    pub snap: Real,
    /// Whether the move goes on along what it hits.
    pub slides: bool,
    /// An error in length too small to correct.
    pub slop: Real,
}

impl Rules {
    pub fn new(config: &MoverConfig) -> Result<Self, Error> {
        config.check()?;
        let (sin, cos) = slope(config.slope_limit);
        let reach = LONGEST_REACH * config.height;
        Ok(Self {
            up: config.up.normalize(),
            lock: config.lock_normal(),
            radius: config.radius,
            height: config.height,
            skin: config.skin,
            walkable: cos,
            steepness: sin / cos,
            grip: cos,
            step: config.step_height.min(reach),
            lip: config.step_height.max(config.skin),
            step_room: 0.0,
            steps_on_dynamic: true,
            snap: config.snap_distance.min(reach),
            slides: true,
            slop: (config.radius * SLOP_BY_RADIUS).max(config.height * SLOP_BY_HEIGHT),
        })
    }

    /// The capsule with its feet at the frame's origin.
    pub fn capsule(&self) -> Capsule {
        let Self { radius, height, .. } = *self;
        Capsule { base: Vector::Y * radius, length: height - 2.0 * radius, radius }
    }

    /// Within `margin` of the capsule as its feet go from one place to another, in world space.
    #[inline]
    pub fn region(&self, [from, to]: [Vector; 2], margin: Real) -> Region {
        let (low, high) = (self.up * self.radius, self.up * (self.height - self.radius));
        let core = Bounds::new(from.min(to) + low.min(high), from.max(to) + low.max(high));
        Region { core, reach: self.radius + margin }
    }

    /// The error of a position that the game stores between moves.
    pub fn rounding(&self, position: Vector) -> Real {
        rounding(position).min(self.radius)
    }

    /// Moves that differ by less are the same. `far` is the furthest from the origin of what moves.
    pub fn same_move(&self, far: Vector) -> Real {
        self.slop + SAME_MOVE * self.rounding(far)
    }

    /// How far past the skin a surface still counts as touched.
    pub fn touch_reach(&self, position: Vector) -> Real {
        TOUCH_REACH * self.slop + self.rounding(position)
    }

    /// How far from the skin a gap may be, and still count as the skin.
    pub fn resting(&self) -> Real {
        RESTING * self.slop
    }

    /// How far past the skin the ground may be at the start of a move, for the capsule to be on it.
    pub fn cling(&self) -> Real {
        self.skin.min(self.snap).min(CLING * self.radius)
    }

    /// The longest level part of one piece of a move.
    pub fn max_stride(&self) -> Real {
        STRIDE * self.radius
    }

    /// The width over which ground must level off to be a tread.
    pub fn tread(&self) -> Real {
        let [least, most] = TREAD_RANGE.map(|radii| radii * self.radius);
        (TREAD * self.step).clamp(least, most)
    }

    /// How fast overlapping characters each move apart.
    pub fn parting_speed(&self) -> Real {
        PARTING_SPEED * self.radius
    }

    pub fn search(&self, layer: Layer) -> Search {
        Search {
            layer,
            among: Among::All,
            limit: usize::MAX,
            room: SPARE_ROOM * self.radius,
            beyond: 0.0,
            slop: self.slop,
            one_way_normal: self.walkable,
            one_way_depth: self.skin,
        }
    }

    /// A direction in world space, without what would leave the locked plane.
    pub fn in_plane(&self, direction: Vector) -> Vector {
        self.lock.map_or(direction, |normal| direction.reject_from_normalized(normal))
    }

    /// Refuses a position so far out that it is rounded too coarsely.
    #[inline(always)]
    pub fn check_position(&self, at: Vector, argument: &'static str) -> Result<Vector, Error> {
        let rounding = rounding(error::finite(at, argument)?);
        let rule = "nearer to the origin: within a million times the radius, in `f32`";
        error::input(rounding <= COARSEST_POSITION * self.radius, argument, rule).map(|()| at)
    }

    #[inline(always)]
    pub fn check_move(&self, translation: Vector, argument: &'static str) -> Result<Vector, Error> {
        let longest = LONGEST_MOVE * self.radius;
        let short = error::finite(translation, argument)?.length_squared() <= longest * longest;
        error::input(short, argument, "a move of at most 20,000 times the radius")
            .map(|()| translation)
    }
}

/// The sine and the cosine of a slope limit, with its tolerance.
pub(crate) fn slope(angle: Real) -> (Real, Real) {
    sin_cos(angle.clamp(0.0, STEEPEST_LIMIT * PI / 180.0) + SLOPE)
}
