//! What a move is shown. A game can read all of it too.

use crate::character::is_light_collider;
use crate::math::cosine;
use crate::tolerances::{FACING, TRACE};
use crate::{
    CharacterConfig, Error, Footing, Intent, Ledge, Probe, Support, Surface, TouchKind, yaw,
};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Pose, Real, Rotation, Vector};
use std::ops::RangeInclusive;

/// Radii a second. A light body that goes slower is at rest.
const AT_REST: Real = 0.5;
/// Skins. A wall this near is touched.
const TOUCHING: Real = 3.0;

/// The character at the start of a tick, once its ride has carried it. In world space.
pub(crate) struct Situation<'a> {
    pub config: &'a CharacterConfig,
    pub probe: Probe<'a>,
    pub crouched_height: Real,
    /// The game's.
    pub intent: Intent,
    /// The stick, as a share of any speed, or else the velocity that the intent asks for.
    pub push: Vector,
    pub dt: Real,
    pub up: Vector,
    pub frame: Rotation,
    pub yaw: Real,
    /// Relative to its ride.
    pub velocity: Vector,
    pub ride_velocity: Vector,
    /// What it stands on, and has not been thrown off.
    pub ground: Option<Footing>,
    pub sensors: &'a [ColliderHandle],
    pub is_crouched: bool,
    pub is_crushed: bool,
    /// The jump button was pressed in this tick.
    pub is_jump_new: bool,
    /// There is a press within the jump buffer, and ground within the coyote time.
    pub wants_jump: bool,
    pub can_jump: bool,
    /// It has just left the ground, and not by a jump.
    pub has_walked_off: bool,
}

impl Situation<'_> {
    pub fn level(&self, vector: Vector) -> Vector {
        vector.reject_from_normalized(self.up)
    }

    /// Its speed along up.
    pub fn rise(&self) -> Real {
        self.velocity.dot(self.up)
    }

    /// The same, as a surface sees it.
    pub fn rise_past(&self, surface: &Surface) -> Real {
        (self.velocity + self.ride_velocity - surface.velocity).dot(self.up)
    }

    /// Whether a speed along up ends in this tick. Half a tick's gravity keeps rounding from deciding that.
    pub fn is_spent(&self, rise: Real) -> bool {
        rise <= 0.5 * self.config.gravity * self.dt + TRACE * self.velocity.length()
    }

    /// The level velocity that it asks for, where its best is `speed`.
    pub fn wish(&self, speed: Real) -> Vector {
        match self.intent.is_stick() {
            true => self.level(self.push) * speed,
            false => self.level(self.push).clamp_length_max(speed),
        }
    }

    /// The same along up. A driven velocity has the game's gravity in it, and asks for nothing.
    pub fn wish_up(&self, speed: Real) -> Real {
        let asked = self.push.dot(self.up);
        let asked = if self.intent.is_driven() || asked.abs() <= TRACE * self.push.length() {
            0.0
        } else {
            asked
        };
        (asked + self.intent.climb * speed).clamp(-speed, speed)
    }

    /// The level way that it asks to go, if any.
    pub fn heading(&self) -> Option<Vector> {
        let level = self.level(self.push);
        (level.length() > TRACE * self.push.length()).then(|| level.try_normalize())?
    }

    /// Whether it asks to go against a surface of this normal.
    pub fn pushes_at(&self, normal: Vector) -> bool {
        self.heading().is_some_and(|way| cosine(way, self.level(normal)) <= -FACING)
    }

    /// The way that it faces, and then turned left by `turn`.
    pub fn forward(&self, turn: Real) -> Vector {
        self.frame * yaw::forward(self.yaw + turn)
    }

    pub fn yaw_of(&self, way: Vector) -> Real {
        yaw::of(self.frame.inverse() * way)
    }

    /// Whether the game asks it to leave a ledge or a ladder, other than by the jump button.
    pub fn lets_go(&self) -> bool {
        self.intent.crouch || self.intent.drop_through || self.intent.has_own_jump()
    }

    /// Turns `intent` toward `way`, unless the game says where it faces.
    pub fn facing(&self, intent: Intent, way: Vector) -> Intent {
        intent.face(self.intent.face.unwrap_or_else(|| self.yaw_of(way)))
    }

    /// One that is in place but for rounding keeps still, and so can sleep.
    pub fn unless_rounding(&self, shift: Vector) -> Vector {
        if shift.length() > self.probe.rules.touch_reach(self.probe.feet()) {
            shift
        } else {
            Vector::ZERO
        }
    }

    /// The game's intent, in free movement at this velocity.
    pub fn floating(&self, velocity: Vector) -> Intent {
        self.intent.undriven().free(0.0).drive(velocity)
    }

    /// The game's intent with no steering, unless the game has its own velocity.
    pub fn coasting(&self) -> Intent {
        match self.intent.is_driven() {
            true => self.intent,
            false => self.flying(self.velocity),
        }
    }

    /// The game's intent, at this velocity and under our gravity.
    pub fn flying(&self, velocity: Vector) -> Intent {
        self.intent.going(self.level(velocity)).drive(velocity).gravity(true)
    }

    /// Whether its fall takes it to the ground while a press is still in the jump buffer.
    pub fn lands_soon(&self) -> Result<bool, Error> {
        let time = (self.config.jump_buffer - self.dt).max(0.0);
        let fall = (-self.rise() * time).clamp(0.0, self.probe.furthest());
        if fall == 0.0 || self.config.jump_height == 0.0 {
            return Ok(false);
        }
        let way = self.level(self.velocity * time).clamp_length_max(self.probe.furthest());
        Ok(self.probe.try_move(way - self.up * fall)?.is_grounded())
    }

    pub fn pose_of(&self, collider: ColliderHandle) -> Option<Pose> {
        let scope = self.probe.scope();
        let (source, found) = scope.source(collider.into_raw_parts().0)?;
        (source.collider == collider).then(|| *found.position())
    }

    /// Whether a collider's body is one that the character could throw about.
    pub fn is_light(&self, collider: ColliderHandle) -> bool {
        is_light_collider(&self.probe.scope(), self.config, collider)
    }

    /// Rides a collider. A light body does not carry it, or a pebble would stop its fall. It keeps the
    /// frame that it had, which is that of the deck that the body lies on.
    pub fn holding(&self, intent: Intent, collider: ColliderHandle) -> Intent {
        if self.is_light(collider) {
            intent.keep_ride_velocity(true)
        } else {
            intent.hold(collider)
        }
    }

    /// Whether it can put its weight on a surface.
    pub fn is_firm(&self, surface: &Surface) -> bool {
        let is_at_rest =
            surface.velocity.distance(self.ride_velocity) <= AT_REST * self.probe.rules.radius;
        is_at_rest || !self.is_light(surface.collider)
    }

    /// A wall that it touches and that `way` goes against. That may have moved a little since the last tick.
    pub fn wall_against(&self, way: Vector) -> Result<Option<Surface>, Error> {
        self.wall(TOUCHING * self.probe.rules.skin, |it| {
            cosine(way, self.level(it.normal)) <= -FACING
        })
    }

    /// The nearest wall within `reach` that it can push off, and that `counts`.
    pub fn wall(
        &self,
        reach: Real,
        counts: impl Fn(&Surface) -> bool,
    ) -> Result<Option<Surface>, Error> {
        let is_wall = |it: &Surface| {
            self.probe.is_upright(it) && it.kind == TouchKind::Wall && it.response.walkable
        };
        let reach = reach.min(self.probe.furthest());
        self.probe.nearest(reach, |it| is_wall(it) && counts(it) && !self.is_light(it.collider))
    }

    /// [`Probe::ledge_ahead`] from `shift` away, for a ledge that is firm. A span that is too long loses its low end.
    pub fn ledge(
        &self,
        shift: Vector,
        way: Vector,
        reach: Real,
        heights: RangeInclusive<Real>,
    ) -> Result<Option<Ledge>, Error> {
        let (most, (lowest, highest)) = (self.probe.furthest(), heights.into_inner());
        let highest = highest.min(self.probe.rules.height + most);
        if lowest > highest || self.level(way).length() < FACING {
            return Ok(None);
        }
        let heights = lowest.max(highest - 0.5 * most)..=highest;
        let ledge = self.probe.moved(shift).ledge_ahead(way, reach.min(most), heights)?;
        Ok(ledge.filter(|it| self.is_firm(&it.top)))
    }
}

/// The character at the end of its move.
pub(crate) struct Arrival<'a> {
    pub config: &'a CharacterConfig,
    pub probe: Probe<'a>,
    pub crouched_height: Real,
    pub support: Support,
    /// How much higher its feet are than before, within its frame.
    pub gain: Real,
    /// How much of that it lost by starting the move from where the round foot stood.
    pub sink: Real,
    pub was_grounded: bool,
    pub is_rising: bool,
    /// It is in free movement, or in an overlap.
    pub is_held: bool,
    pub is_crouched: bool,
}

/// Where a move puts the feet instead.
pub(crate) struct Stance {
    /// Along up, through room that it has checked.
    pub lift: Real,
    pub is_crouched: bool,
    /// What it then stands on.
    pub floor: Option<Surface>,
}
