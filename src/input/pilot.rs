//! What a stick means.

use super::{Action, Input};
use crate::Intent;
use crate::yaw;
use rapier3d::math::{Real, Vector};

/// What the stick means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// Forward is away from the camera, and right is to the right on screen.
    #[default]
    Strafe,
    /// Forward is the way that the character faces, and left and right turn it. In reverse it
    /// steers as a car does.
    Steer,
    /// Right is to the right on screen, and forward only [climbs](Intent::climb).
    SideOn,
}

/// Turns input into an [`Intent`], by a [`Scheme`]. A value that is not finite gives an intent that
/// the update refuses.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// # let (camera_yaw, dt) = (0.0, 1.0 / 60.0);
/// let pilot = Pilot::default().with_scheme(Scheme::Steer);
/// let input = Input::default().with(Action::Left);
/// let steering = pilot.steer(&input, camera_yaw, hero.yaw(), dt);
/// hero.update(&mut world, steering.intent)?;
/// assert!(hero.yaw() > 0.0 && steering.bank > 0.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pilot {
    /// Default [`Scheme::Strafe`].
    pub scheme: Scheme,
    /// How fast [`Scheme::Steer`] turns, in radians a second. The character's turn rate caps it.
    /// Default 3.
    pub steer_rate: Real,
    /// The bank angle at full stick, in radians. Default 0.25.
    pub max_bank: Real,
    /// Multiplies the speed while sprinting, unless the crouch is held. Default 1.6.
    pub sprint_factor: Real,
}

/// What a [`Pilot`] makes of one tick's input.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// For [`Character::update`](crate::Character::update).
    pub intent: Intent,
    /// For games with their own locomotion: the way to go, in the character's frame, as a share of
    /// its speed.
    pub direction: Vector,
    /// The yaw to turn to, if that is not simply the way that it goes.
    pub face: Option<Real>,
    /// How far to lean a model or a craft, in radians. Positive is to the left, which is a rotation
    /// about the +Z of a model that faces −Z. It is 0 but in [`Scheme::Steer`].
    pub bank: Real,
}

impl Default for Pilot {
    fn default() -> Self {
        Self { scheme: Scheme::Strafe, steer_rate: 3.0, max_bank: 0.25, sprint_factor: 1.6 }
    }
}

impl Pilot {
    setters! {
        with_scheme => scheme: Scheme,
        with_steer_rate => steer_rate: Real,
        with_max_bank => max_bank: Real,
        with_sprint_factor => sprint_factor: Real,

    }

    /// For a tick of `dt`, with the camera at `camera_yaw` and the character facing `yaw`.
    ///
    /// [`Scheme::Steer`] holds a heading in the world. To turn with a deck, add the last report's
    /// [`platform_turn`](crate::Report::platform_turn) to `yaw`.
    pub fn steer(&self, input: &Input, camera_yaw: Real, yaw: Real, dt: Real) -> Steering {
        let [x, y] = input.stick();
        let (stick, stick_yaw, face, bank) = match self.scheme {
            Scheme::Strafe => ([x, y], camera_yaw, None, 0.0),
            Scheme::SideOn => ([x, 0.0], camera_yaw, None, 0.0),
            Scheme::Steer => {
                let yaw = yaw + if y < 0.0 { x } else { -x } * self.steer_rate * dt;
                ([0.0, y], yaw, Some(yaw), -x * self.max_bank)
            }
        };
        let crouch = input.is_held(Action::Crouch);
        let factor =
            if input.is_held(Action::Sprint) && !crouch { self.sprint_factor } else { 1.0 };
        let intent = Intent::camera_relative(stick, stick_yaw)
            .speed_factor(factor)
            .jump(input.is_held(Action::Jump))
            .crouch(crouch)
            .drop_through(input.is_held(Action::Drop))
            .dash(input.is_held(Action::Dash))
            .climb(if self.scheme == Scheme::SideOn { y } else { 0.0 });
        let intent = face.map_or(intent, |yaw| intent.face(yaw));
        Steering { intent, direction: yaw::stick_direction(stick, stick_yaw) * factor, face, bank }
    }
}
