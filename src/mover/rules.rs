//! A checked config, in the form that a move uses, and every tolerance that derives from it.

use super::MoverConfig;
use crate::contact::Capsule;
use crate::error::{self, Error};
use crate::math::{PI, sin_cos};
use crate::nearby::{Layer, Sight};
use rapier3d::math::{Real, Vector};

/// The longest move, in radii. A move is cut into pieces of half a radius, so this bounds its time.
const LONGEST_MOVE: Real = 20_000.0;

/// A slope this far past the limit, in radians, still counts as at the limit.
const SLOPE_TOLERANCE: Real = 0.0005;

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
    /// The highest edge that the round foot may roll over without the step logic's leave.
    pub lip: Real,
    /// The room that there must be past the edge of a step.
    pub step_room: Real,
    pub steps_on_dynamic: bool,
    pub snap: Real,
    /// Whether the move goes on along what it hits.
    pub slides: bool,
    /// An error in length too small to correct: a few times the rounding of a contact.
    pub slop: Real,
}

impl Rules {
    #[inline]
    pub fn new(config: &MoverConfig) -> Result<Self, Error> {
        config.check()?;
        let (sin, cos) = slope(config.slope_limit);
        // No game needs more, and it bounds what a move can gather.
        let reach = 100.0 * config.height;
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
            slop: (config.radius * 3e-5).max(config.height * 4e-6),
        })
    }

    /// Lets slopes steeper than `angle` slide, whether or not they are walkable.
    pub fn slide_above(&mut self, angle: Real) {
        self.grip = slope(angle).1;
    }

    /// The capsule with its feet at the frame's origin.
    #[inline]
    pub fn capsule(&self) -> Capsule {
        Capsule {
            base: Vector::Y * self.radius,
            length: self.height - 2.0 * self.radius,
            radius: self.radius,
        }
    }

    /// How far past the skin a surface still counts as touched. It covers the rounding of the
    /// position that the game stores between moves.
    #[inline]
    pub fn touch(&self, position: Vector) -> Real {
        100.0 * self.slop + (position.abs().max_element() * Real::EPSILON).min(self.radius)
    }

    /// How far past the skin the ground may be at the start of a move, for the capsule to have been
    /// on it. Between moves, a game may turn up or nudge the position.
    #[inline]
    pub fn cling(&self) -> Real {
        self.skin.min(self.snap).min(self.radius / 30.0)
    }

    /// How far in front of a surface a point may lie and still be a seam in it.
    #[inline]
    pub fn seam(&self) -> Real {
        8.0 * self.slop
    }

    /// Sweeps stop here and planes stand at the full skin, so a capsule that rests on a surface
    /// never hits it.
    #[inline]
    pub fn sweep_clearance(&self) -> Real {
        0.5 * self.skin
    }

    /// The least of its skin that a surface is left when there is no room for all. Push-out's own sweep
    /// must stop nearer than this.
    pub fn least_gap(&self) -> Real {
        0.25 * self.skin
    }

    /// The longest level part of one piece of a move: short enough to meet one step at a time.
    #[inline]
    pub fn stride(&self) -> Real {
        0.5 * self.radius
    }

    /// The width over which ground must level off to be a tread rather than a notch in a slope.
    #[inline]
    pub fn tread(&self) -> Real {
        (self.step / 3.0).clamp(self.radius / 8.0, self.radius / 2.0)
    }

    /// How fast overlapping characters each move apart.
    pub fn parting_speed(&self) -> Real {
        6.0 * self.radius
    }

    #[inline]
    pub fn sight(&self, layer: Layer) -> Sight {
        Sight {
            layer,
            room: 0.25 * self.radius,
            below: 0.0,
            one_way_normal: self.walkable,
            one_way_depth: self.skin,
        }
    }

    /// A direction in world space, without what would leave the locked plane.
    #[inline]
    pub fn in_plane(&self, direction: Vector) -> Vector {
        self.lock.map_or(direction, |normal| direction.reject_from_normalized(normal))
    }

    /// Refuses a position so far out that it is rounded by an eighth of the radius.
    #[inline]
    pub fn check_position(
        &self,
        position: Vector,
        argument: &'static str,
    ) -> Result<Vector, Error> {
        let near = error::finite(position, argument)?.abs().max_element() * (8.0 * Real::EPSILON)
            <= self.radius;
        error::input(
            near,
            argument,
            "nearer to the origin: within a million times the radius, in `f32`",
        )
        .map(|()| position)
    }

    #[inline]
    pub fn check_move(&self, translation: Vector, argument: &'static str) -> Result<Vector, Error> {
        let longest = LONGEST_MOVE * self.radius;
        let short = error::finite(translation, argument)?.length_squared() <= longest * longest;
        error::input(short, argument, "a move of at most 20,000 times the radius")
            .map(|()| translation)
    }
}

fn slope(angle: Real) -> (Real, Real) {
    sin_cos(angle.clamp(0.0, 89.0 * PI / 180.0) + SLOPE_TOLERANCE)
}
