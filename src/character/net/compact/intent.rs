//! The compact form of an intent.

use super::floats::{down_to_thousandths, is_same, to_thousandths};
use super::wire::{Coded, Wire, no_collider};
use crate::character::intent::{Intent, Seam, Way};
use crate::character::net::Ids;
use crate::error::Error;
use crate::math::{PI, wrap};
use rapier3d::math::Vector;

impl Intent {
    /// Adds its compact form to `out`. The form is exact, and takes at most 12 bytes for a stick and buttons,
    /// unless a number is all but zero. The `ids` are only for a collider that it [holds](Self::hold).
    ///
    /// ```
    /// # use surefoot::{net::*, *};
    /// let (intent, ids) = (Intent::camera_relative([0.0, 1.0], 0.3).jump(true), IdMap::new());
    /// let mut packet = Vec::new();
    /// intent.encode(&ids, &mut packet)?;
    /// assert_eq!(Intent::decode(&ids, &mut packet.as_slice())?, intent);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if a value in it is not finite, or [`Error::NoId`].
    pub fn encode(&self, ids: &dyn Ids, out: &mut Vec<u8>) -> Result<(), Error> {
        self.check()?;
        Wire::write(out, ids, |wire| wire.intent(self))
    }

    /// Takes one [encoded](Self::encode) intent from the front of `bytes`. Whatever they are, it gives an error
    /// or an intent of finite values, and allocates nothing. That may ask for anything, so a server
    /// [caps](Self::capped) it.
    ///
    /// # Errors
    /// [`Error::UnknownId`], [`Error::CutShort`] or [`Error::Damaged`].
    pub fn decode(ids: &dyn Ids, bytes: &mut &[u8]) -> Result<Self, Error> {
        Wire::read(bytes, ids, |wire| {
            let intent = wire.intent(&Self::idle())?;
            intent.check().map(|()| intent).map_err(|error| match error {
                Error::InvalidInput { argument, .. } => Error::Damaged { field: argument },
                other => other,
            })
        })
    }

    /// The same with its stick, velocity, yaws and shares rounded to thousandths, which
    /// [encode](Self::encode) in fewer bytes. The client must play the rounded one, as the server will. No
    /// speed grows, so it passes any [cap](Self::capped) that it did. The game's [own velocity](Self::drive) and
    /// root motion stay as they are. A turn of under half a thousandth in a tick is lost, which
    /// [`Scheme::Steer`](crate::Scheme::Steer) can ask for at a high tick rate.
    pub fn rounded(self) -> Self {
        // Rounded past π, a yaw would wrap if it were rounded again.
        let angle = |yaw| to_thousandths(wrap(yaw).clamp(0.0005 - PI, PI - 0.0005));
        let way = match self.way {
            Way::Stick { stick, yaw } => {
                Way::Stick { stick: stick.map(to_thousandths), yaw: angle(yaw) }
            }
            Way::Velocity(velocity) => Way::Velocity(velocity.map(down_to_thousandths)),
        };
        Self {
            way,
            speed_factor: down_to_thousandths(self.speed_factor),
            face: self.face.map(angle),
            climb: to_thousandths(self.climb),
            free: self.free.map(to_thousandths),
            ..self
        }
    }
}

impl Wire<'_> {
    /// The fields are coded in the order in which they are written here, which is therefore the format.
    fn intent(&mut self, it: &Intent) -> Coded<Intent> {
        if self.flag(false)? {
            return Err(Error::Damaged { field: "format" });
        }
        let (is_stick, Vector { x, y, z }) = match it.way {
            Way::Stick { stick: [x, y], yaw } => (true, Vector::new(x, y, yaw)),
            Way::Velocity(velocity) => (false, velocity),
        };
        let way = match self.flag(is_stick)? {
            true => Way::Stick { stick: [self.share(x)?, self.share(y)?], yaw: self.real(z)? },
            false => Way::Velocity(self.vector(Vector::new(x, y, z))?),
        };
        let yaw = if let Way::Stick { yaw, .. } = way { yaw } else { 0.0 };
        let face = |wire: &mut Self, face| wire.unless(is_same(face, yaw), yaw, |it| it.real(face));
        let ordinary = Intent {
            way,
            face: self.optional(it.face, 0.0, face)?,
            jump: self.flag(it.jump)?,
            crouch: self.flag(it.crouch)?,
            dash: self.flag(it.dash)?,
            drop_through: self.flag(it.drop_through)?,
            ..Intent::idle()
        };
        let is_plain = it.speed_factor == 1.0;
        let is_ordinary =
            is_plain && is_same(it.climb, 0.0) && it.free.is_none() && it.seam.is_none();
        self.unless(is_ordinary, ordinary, |wire| {
            Ok(Intent {
                speed_factor: wire.unless(is_plain, 1.0, |wire| wire.real(it.speed_factor))?,
                climb: wire.mostly_zero(it.climb)?,
                free: wire.optional(it.free, 0.0, Self::real)?,
                seam: wire.optional(it.seam, Seam::NONE, Self::seam)?,
                ..ordinary
            })
        })
    }

    fn seam(&mut self, it: Seam) -> Coded<Seam> {
        Ok(Seam {
            velocity: self.optional(it.velocity, Vector::ZERO, Self::vector)?,
            root_motion: self.mostly_still(it.root_motion)?,
            gravity: self.optional(it.gravity, false, Self::flag)?,
            max_fall_speed: self.optional(it.max_fall_speed, 0.0, Self::real)?,
            jump_speed: self.optional(it.jump_speed, 0.0, Self::real)?,
            leaves_ground: self.flag(it.leaves_ground)?,
            hold: self.optional(it.hold, no_collider(), Self::collider)?,
            keeps_ride_velocity: self.flag(it.keeps_ride_velocity)?,
        })
    }
}
