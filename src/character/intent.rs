//! What the player or the AI wants this tick.

use crate::error::{self, Error};
use crate::tolerances::TRACE;
use crate::yaw;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Rotation, Vector};

/// What the player or the AI wants this tick.
///
/// ```
/// use surefoot::Intent;
///
/// let player = Intent::camera_relative([0.0, 1.0], 0.3).jump(true);
/// let guard = Intent::velocity([1.5, 0.0, 0.0]).face(0.0);
/// # assert_ne!(player, guard);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Intent {
    pub(super) way: Way,
    pub(super) speed_factor: Real,
    pub(crate) face: Option<Real>,
    pub(crate) jump: bool,
    pub(crate) crouch: bool,
    pub(crate) dash: bool,
    pub(crate) climb: Real,
    pub(crate) drop_through: bool,
    /// In free movement, the share of the speed that goes up.
    pub(crate) free: Option<Real>,
    /// None if the running and the falling are all ours, as they mostly are.
    pub(super) seam: Option<Seam>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Stick { stick: [Real; 2], yaw: Real },
    Velocity(Vector),
}

/// What the game, or a built-in move, sets in place of ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Seam {
    pub velocity: Option<Vector>,
    pub root_motion: Vector,
    pub gravity: Option<bool>,
    pub max_fall_speed: Option<Real>,
    pub jump_speed: Option<Real>,
    pub leaves_ground: bool,
    pub hold: Option<ColliderHandle>,
    pub keeps_ride_velocity: bool,
}

impl Seam {
    pub const NONE: Self = Self {
        velocity: None,
        root_motion: Vector::ZERO,
        gravity: None,
        max_fall_speed: None,
        jump_speed: None,
        leaves_ground: false,
        hold: None,
        keeps_ride_velocity: false,
    };

    fn check(&self) -> Result<(), Error> {
        error::finite(self.velocity.unwrap_or_default(), "velocity")?;
        error::finite(self.root_motion, "root_motion")?;
        for (speed, name) in [(self.max_fall_speed, "max_fall_speed"), (self.jump_speed, "jump_at")]
        {
            let is_sound = speed.is_none_or(|speed| (0.0..=error::LARGEST).contains(&speed));
            error::input(is_sound, name, "finite and not negative")?;
        }
        Ok(())
    }
}

impl Default for Intent {
    fn default() -> Self {
        Self::idle()
    }
}

impl Intent {
    fn new(way: Way) -> Self {
        Self {
            way,
            speed_factor: 1.0,
            face: None,
            jump: false,
            crouch: false,
            dash: false,
            climb: 0.0,
            drop_through: false,
            free: None,
            seam: None,
        }
    }

    fn seam(&mut self) -> &mut Seam {
        self.seam.get_or_insert(Seam::NONE)
    }

    /// Stands still.
    pub fn idle() -> Self {
        Self::velocity(Vector::ZERO)
    }

    /// Follows a stick, `[right, forward]`, as seen by a camera at `camera_yaw` in the character's
    /// [frame](crate::Character::frame).
    ///
    /// A stick pushed half way gives half speed. One longer than 1, as two keys give, is no faster.
    pub fn camera_relative(stick: impl Into<[Real; 2]>, camera_yaw: Real) -> Self {
        Self::new(Way::Stick { stick: stick.into(), yaw: camera_yaw })
    }

    /// Goes at a velocity in world space, whatever the config's speed: for AI. It gets there by the
    /// config's accelerations, and knocks and falls come on top. The part along up counts only in
    /// [free](Self::free) movement, on a ladder and in water.
    pub fn velocity(velocity: impl Into<Vector>) -> Self {
        Self::new(Way::Velocity(velocity.into()))
    }

    /// Moves at exactly this velocity, in place of our running, braking and gravity. It is along the
    /// world's axes, and relative to what the character rides.
    ///
    /// What the move leaves of it is the next [`relative_velocity`](crate::Character::relative_velocity).
    /// An upward part leaves the ground. On the ground a downward part is lost, and the level part is walked
    /// over slopes and steps. In the air it keeps its speed along any steep face that it meets, so it can surf:
    /// add to the velocity that you read, or turn [`surfing`](crate::CharacterConfig::surfing) off.
    /// When it boards something that moves, it keeps its velocity in the world, and it is for the game's
    /// friction to bring it to rest there.
    ///
    /// Read the velocity after any [knock](crate::Character::knock_back), or the intent undoes that.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// # let (thrust, dt) = (Vector::X * 60.0, 1.0 / 60.0);
    /// let velocity = hero.relative_velocity() + (thrust - Vector::Y * 9.81) * dt;
    /// hero.update(&mut world, Intent::driven(velocity))?;
    /// assert!(hero.relative_velocity().abs_diff_eq(velocity, 1e-6));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn driven(velocity: impl Into<Vector>) -> Self {
        let velocity = velocity.into();
        Self::velocity(velocity).drive(velocity)
    }

    /// As [`driven`](Self::driven), on top of a stick. That still says which way it faces, and what the
    /// [built-in moves](crate::moves) make for. With no stick they have only the velocity's level part to go by.
    pub fn drive(mut self, velocity: impl Into<Vector>) -> Self {
        self.seam().velocity = Some(velocity.into());
        self
    }

    /// Whether the config's gravity acts in this tick. By default it does, unless the intent is
    /// [driven](Self::driven): turn it on for that to get the same arcs at any tick rate. In [free](Self::free)
    /// movement it never does.
    pub fn gravity(mut self, acts: bool) -> Self {
        self.seam().gravity = Some(acts);
        self
    }

    /// Adds this much to the tick's move, in world space, as an animation does. No acceleration limits it,
    /// and it leaves no velocity. For one that climbs, add it to `Intent::driven(Vector::ZERO)`.
    pub fn root_motion(mut self, displacement: impl Into<Vector>) -> Self {
        self.seam().root_motion = displacement.into();
        self
    }

    /// Whether it lets the ground fall away in this tick. It is then not snapped down a slope or a step.
    pub fn leave_ground(mut self, leaves: bool) -> Self {
        self.seam().leaves_ground = leaves;
        self
    }

    /// Jumps at this upward speed in this tick, wherever it is, but for [free](Self::free) movement. If [`jump`](Self::jump) is held with it,
    /// the press is spent, and an early release cuts the jump short.
    pub fn jump_at(mut self, speed: Real) -> Self {
        self.seam().jump_speed = Some(speed);
        self
    }

    /// Falls no faster than this in this tick, in place of the config's limit: for a glider.
    pub fn max_fall_speed(mut self, speed: Real) -> Self {
        self.seam().max_fall_speed = Some(speed);
        self
    }

    /// Off the ground, rides this collider from the end of this tick as if it stood on it: for a rope, a
    /// wall run or a handle. One that is gone, is left out of its queries or is a character is not held.
    pub fn hold(mut self, collider: ColliderHandle) -> Self {
        self.seam().hold = Some(collider);
        self
    }

    /// Whether, in [free](Self::free) movement with nothing to hold on to, it keeps its
    /// [ride's velocity](crate::Character::ride_velocity) in this tick, as it does in a jump: for a jet pack over
    /// a train. By default that fades as a knock does.
    pub fn keep_ride_velocity(mut self, keeps: bool) -> Self {
        self.seam().keeps_ride_velocity = keeps;
        self
    }

    /// Whether the button for the [dash](crate::moves::Dash) is held.
    pub fn dash(mut self, held: bool) -> Self {
        self.dash = held;
        self
    }

    /// From −1 to 1, the share of its speed that goes up on a [ladder](crate::moves::Ladder) or in
    /// [water](crate::moves::Swim). It also climbs or drops from a [ledge](crate::moves::Hang).
    pub fn climb(mut self, up: Real) -> Self {
        self.climb = up;
        self
    }

    /// Whether the jump button is held. A press jumps once, and an early release cuts it short:
    /// hold it while rising for the full height.
    pub fn jump(mut self, held: bool) -> Self {
        self.jump = held;
        self
    }

    /// Whether it wants to crouch. It stands up again only where there is room.
    pub fn crouch(mut self, held: bool) -> Self {
        self.crouch = held;
        self
    }

    /// Drops through the [one-way](crate::Response::ONE_WAY) platform underfoot. One tick is enough;
    /// while it is held, the character falls through all of them. A jump pressed with it on such a
    /// platform is spent on the drop.
    pub fn drop_through(mut self, held: bool) -> Self {
        self.drop_through = held;
        self
    }

    /// Moves freely this tick, with no gravity, jump, step, snap or built-in move: for flying. `up`, from −1 to 1, is the share of the speed that goes up, and lasts only while it
    /// is given. A [`velocity`](Self::velocity) is followed whole.
    ///
    /// For the coyote time after the last free tick, a press still jumps: off a ladder, or out of water.
    pub fn free(mut self, up: Real) -> Self {
        self.free = Some(up);
        self
    }

    /// Multiplies the speed, to sprint or to sneak.
    pub fn speed_factor(mut self, factor: Real) -> Self {
        self.speed_factor = factor;
        self
    }

    /// Turns toward this yaw rather than toward the way it goes.
    pub fn face(mut self, yaw: Real) -> Self {
        self.face = Some(yaw);
        self
    }

    /// Its stick, if it is [camera relative](Self::camera_relative). This and the next few are for a server, which
    /// has only the intent to tell what a player does.
    pub fn stick(&self) -> Option<[Real; 2]> {
        if let Way::Stick { stick, .. } = self.way { Some(stick) } else { None }
    }

    /// Its camera's yaw, if it is [camera relative](Self::camera_relative).
    pub fn camera_yaw(&self) -> Option<Real> {
        if let Way::Stick { yaw, .. } = self.way { Some(yaw) } else { None }
    }

    /// The yaw that it was told to [`face`](Self::face).
    pub fn facing(&self) -> Option<Real> {
        self.face
    }

    /// Its [`speed_factor`](Self::speed_factor).
    pub fn asked_speed_factor(&self) -> Real {
        self.speed_factor
    }

    /// Whether [`jump`](Self::jump) is held.
    pub fn holds_jump(&self) -> bool {
        self.jump
    }

    /// Whether [`crouch`](Self::crouch) is held.
    pub fn holds_crouch(&self) -> bool {
        self.crouch
    }

    /// Whether [`dash`](Self::dash) is held.
    pub fn holds_dash(&self) -> bool {
        self.dash
    }

    /// The same with this [limit](Self::max_fall_speed), unless it has a lower one.
    pub(crate) fn no_faster_fall(self, speed: Real) -> Self {
        let own = self.seam.as_ref().and_then(|it| it.max_fall_speed);
        self.max_fall_speed(own.map_or(speed, |it| it.min(speed)))
    }

    /// The same, but for the way that it goes.
    pub(crate) fn going(self, velocity: Vector) -> Self {
        Self { way: Way::Velocity(velocity), speed_factor: 1.0, ..self }
    }

    /// The same buttons, with none of the game's own velocity.
    pub(crate) fn undriven(self) -> Self {
        Self { seam: None, ..self }
    }

    /// Whether the game's own velocity or jump takes it off the ground.
    pub(crate) fn rises(&self, up: Vector) -> bool {
        let rises = |seam: Seam| {
            seam.jump_speed.is_some()
                || seam.velocity.is_some_and(|it| it.dot(up) > TRACE * it.length())
        };
        self.seam.is_some_and(rises)
    }

    pub(crate) fn has_own_jump(&self) -> bool {
        self.seam.is_some_and(|seam| seam.jump_speed.is_some())
    }

    pub(crate) fn is_driven(&self) -> bool {
        self.seam.is_some_and(|seam| seam.velocity.is_some())
    }

    /// Whether it goes at a share of the config's speed.
    pub(crate) fn is_stick(&self) -> bool {
        matches!(self.way, Way::Stick { .. })
    }

    /// Whether an update would take its values, at any speed that it can take.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] names a value that is not finite, or is out of range.
    pub fn check(&self) -> Result<(), Error> {
        self.wish(Rotation::IDENTITY, 0.0).map(drop)
    }

    /// The velocity wanted, in the character's frame.
    #[inline]
    pub(super) fn wish(&self, frame: Rotation, speed: Real) -> Result<Vector, Error> {
        error::input(self.face.is_none_or(Real::is_finite), "face", "finite")?;
        let factor = (0.0..=error::LARGEST).contains(&self.speed_factor);
        error::input(factor, "speed_factor", "finite and not negative")?;
        error::input(self.climb.is_finite(), "climb", "finite")?;
        if let Some(seam) = &self.seam {
            seam.check()?;
        }
        let up = match self.free {
            Some(up) => error::finite(Vector::Y * up, "up")?.clamp_length_max(1.0),
            None => Vector::ZERO,
        };
        let velocity = match self.way {
            Way::Stick { stick: [x, y], yaw } => {
                error::finite(Vector::new(x, y, 0.0), "stick")?;
                error::input(yaw.is_finite(), "camera_yaw", "finite")?;
                (yaw::stick_direction([x, y], yaw) + up).clamp_length_max(1.0) * speed
            }
            Way::Velocity(velocity) => {
                frame.inverse() * error::finite(velocity, "velocity")? + up * speed
            }
        };
        error::finite(velocity * self.speed_factor, "velocity")
    }
}
