//! How the camera follows.

use crate::error::{self, Error};
use crate::math::PI;
use rapier3d::math::Real;

/// How a [`FollowCamera`](crate::FollowCamera) follows. A rate is per second: at 10, about two
/// thirds of a difference is closed in a tenth of a second, at any frame rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraConfig {
    /// From the point looked at to the eye, when nothing is in the way. Default 5.
    pub distance: Real,
    /// The point looked at, as a share of the character's height, from 0 to 1. Default 0.65.
    pub look_fraction: Real,
    /// How far to the right of the character it looks, or to the left if negative: about 0.6 for a view
    /// over the shoulder. A wall on that side pushes it in, as does one that would cut the arm, and a change
    /// is eased. Default 0.
    pub shoulder: Real,
    /// The eye in first person, as a share of the height, from 0 to 1. A [`SmoothEye`](crate::SmoothEye) stays as
    /// far below the top of the head when it crouches. Default 0.9.
    pub eye_fraction: Real,
    /// Sees from the character's eyes, with no lag but in a change of height. Default off.
    pub first_person: bool,
    /// How far it can look up or down, in radians, up to π/2. Default 80°.
    pub max_elevation: Real,
    /// How fast the point looked at follows the character. Too slow, and the character runs out of
    /// the picture; too fast, and every hop shakes it. Default 12.
    pub follow_rate: Real,
    /// How fast it swings round behind the character, as a chase camera. Default 0: it stays where
    /// the player puts it.
    pub chase_rate: Real,
    /// How fast it goes back out after a wall has pulled it in. Default 4.
    pub ease_out_rate: Real,
    /// The room kept around the eye. Make it at least the distance to a corner of the near plane.
    /// Default 0.2.
    pub radius: Real,
    /// Posts and beams narrower than this do not pull it in. Default 0: everything does.
    pub thin_width: Real,
}

impl Default for CameraConfig {
    fn default() -> Self {
        Self {
            distance: 5.0,
            look_fraction: 0.65,
            shoulder: 0.0,
            eye_fraction: 0.9,
            first_person: false,
            max_elevation: 80.0 * PI / 180.0,
            follow_rate: 12.0,
            chase_rate: 0.0,
            ease_out_rate: 4.0,
            radius: 0.2,
            thin_width: 0.0,
        }
    }
}

impl CameraConfig {
    setters! {
        with_distance => distance: Real,
        with_look_fraction => look_fraction: Real,
        with_shoulder => shoulder: Real,
        with_eye_fraction => eye_fraction: Real,
        with_first_person => first_person: bool,
        with_max_elevation => max_elevation: Real,
        with_follow_rate => follow_rate: Real,
        with_chase_rate => chase_rate: Real,
        with_ease_out_rate => ease_out_rate: Real,
        with_radius => radius: Real,
        with_thin_width => thin_width: Real,
    }

    /// Multiplies every length by `factor`: 100 for a game in centimetres.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.distance *= factor;
        self.shoulder *= factor;
        self.radius *= factor;
        self.thin_width *= factor;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::positive(self.radius, "radius")?;
        for (length, field) in [(self.distance, "distance"), (self.thin_width, "thin_width")] {
            error::config(
                (0.0..=1e4 * self.radius).contains(&length),
                field,
                "from 0 to 10,000 times the radius",
            )?;
        }
        let is_near = self.shoulder.abs() <= 1e4 * self.radius;
        error::config(is_near, "shoulder", "within 10,000 times the radius")?;
        for (share, field) in
            [(self.look_fraction, "look_fraction"), (self.eye_fraction, "eye_fraction")]
        {
            error::config((0.0..=1.0).contains(&share), field, "from 0 to 1")?;
        }
        let is_sound = (0.0..=0.5 * PI).contains(&self.max_elevation);
        error::config(is_sound, "max_elevation", "from 0 to π/2 radians")?;
        error::positive(self.follow_rate, "follow_rate")?;
        error::positive(self.ease_out_rate, "ease_out_rate")?;
        error::not_negative(self.chase_rate, "chase_rate")
    }
}
