//! The capsule and what it can walk on.

use crate::error::{self, Error};
use crate::math::PI;
use crate::tolerances::{LEAST_SKIN, SLENDEREST, TRACE};
use rapier3d::math::{Real, Vector};

/// The capsule, and what it can walk on.
///
/// The defaults are a person, in metres. For another unit, see [`scaled`](Self::scaled).
///
/// ```
/// let config = surefoot::MoverConfig::default()
///     .with_height(1.2)
///     .with_step_height(0.25);
/// assert!(surefoot::Mover::new(config).is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoverConfig {
    /// From the feet to the top of the head; at least twice the radius. Default 1.8.
    pub height: Real,
    /// Too wide, and the character catches on door frames; too narrow, and its model sinks into
    /// walls. Default 0.35.
    pub radius: Real,
    /// The direction of the capsule's axis, against gravity. Any length but zero. Default +Y.
    pub up: Vector,
    /// The gap kept around the capsule, from a ten-thousandth of the height up to the radius. Too
    /// large, and the character visibly hovers; too small, and far from the origin the rounding of
    /// its position takes the gap away. Default 0.01.
    pub skin: Real,
    /// The steepest walkable slope, in radians, from 0 to π/2 (which counts as 89°). Keep it off
    /// the angles that levels are built with. Default 46°.
    pub slope_limit: Real,
    /// The highest ledge that is climbed without a jump. Too high, and the character walks over
    /// furniture; at 0, any lip higher than the skin stops it. Default 0.4.
    pub step_height: Real,
    /// How far the character is pulled down to stay on the ground. Below the step height, it hops
    /// down stairs; far above, it is plucked off ledges. Default 0.4.
    pub snap_distance: Real,
    /// For side-scrollers: the capsule never moves along this direction, and so keeps to the plane
    /// that it starts in. Only its level part counts. Default none.
    pub plane_lock: Option<Vector>,
}

impl Default for MoverConfig {
    fn default() -> Self {
        Self {
            height: 1.8,
            radius: 0.35,
            up: Vector::Y,
            skin: 0.01,
            slope_limit: 46.0 * PI / 180.0,
            step_height: 0.4,
            snap_distance: 0.4,
            plane_lock: None,
        }
    }
}

impl MoverConfig {
    setters! {
        with_height => height: Real,
        with_radius => radius: Real,
        with_skin => skin: Real,
        with_slope_limit => slope_limit: Real,
        with_step_height => step_height: Real,
        with_snap_distance => snap_distance: Real,
    }

    /// Sets [`up`](Self::up).
    #[must_use]
    pub fn with_up(mut self, up: impl Into<Vector>) -> Self {
        self.up = up.into();
        self
    }

    /// Sets [`plane_lock`](Self::plane_lock) to the plane with this normal.
    #[must_use]
    pub fn with_plane_lock(mut self, normal: impl Into<Vector>) -> Self {
        self.plane_lock = Some(normal.into());
        self
    }

    /// Multiplies every length by `factor`: 100 for a game in centimetres.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.height *= factor;
        self.radius *= factor;
        self.skin *= factor;
        self.step_height *= factor;
        self.snap_distance *= factor;
        self
    }

    pub(super) fn lock_normal(&self) -> Option<Vector> {
        let level = self.plane_lock?.try_normalize()?.reject_from(self.up);
        (level.length() > TRACE).then(|| level.normalize())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::positive(self.radius, "radius")?;
        error::positive(self.height, "height")?;
        let height = (2.0 * self.radius..=SLENDEREST * self.radius).contains(&self.height);
        error::config(height, "height", "from 2 to 1000 times the radius")?;
        error::direction(self.up, "up")?;
        let skin = (LEAST_SKIN * self.height..=self.radius).contains(&self.skin);
        error::config(skin, "skin", "from a ten-thousandth of the height up to the radius")?;
        let slope = (0.0..=0.5 * PI).contains(&self.slope_limit);
        error::config(slope, "slope_limit", "from 0 to π/2 radians")?;
        let lock = self.plane_lock.is_none() || self.lock_normal().is_some();
        error::config(lock, "plane_lock", "finite, not zero and not along up")?;
        error::not_negative(self.step_height, "step_height")?;
        error::not_negative(self.snap_distance, "snap_distance")
    }
}
