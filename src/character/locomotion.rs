//! Running, turning, jumping and falling: from an intent to a move, and from its outcome to the
//! next tick's velocity.

use super::state::{CharacterState, Jump};
use super::{CharacterConfig, Intent};
use crate::math::{approach, level, wrap};
use crate::mover::{Movement, Support};
use crate::yaw;
use rapier3d::math::{Real, Vector};

/// Keeps a window of a whole number of ticks from losing its last one to rounding.
const TIMER_TOLERANCE: Real = 1.001;

impl CharacterState {
    /// Turns the short way, at the config's rate. `wish` is in the frame.
    pub(super) fn turn(
        &mut self,
        config: &CharacterConfig,
        intent: &Intent,
        wish: Vector,
        dt: Real,
    ) {
        let heading =
            || (level(wish).length_squared() > wish.y * wish.y * 1e-8).then(|| yaw::of(wish));
        if let Some(goal) = intent.face.or_else(heading) {
            let most = config.turn_rate * dt;
            self.yaw = wrap(self.yaw + wrap(goal - self.yaw).clamp(-most, most));
        }
    }

    /// Returns the level part of the move.
    pub(super) fn run(&mut self, config: &CharacterConfig, wish: Vector, dt: Real) -> Vector {
        let wish = self.frame * level(wish);
        let acceleration =
            if self.is_grounded() { config.ground_acceleration } else { config.air_acceleration };
        self.walk = acceleration.map_or(wish, |rate| approach(self.walk, wish, rate * dt));

        match self.support {
            Support::Ground(_) if !self.is_rising() => {
                self.skid = approach(self.skid, Vector::ZERO, config.skid_deceleration * dt);
            }
            // Pushing into a steep slope must not cancel the slide down it.
            Support::Steep(slope) => {
                let outward = slope.normal.reject_from_normalized(self.up).normalize_or_zero();
                self.walk -= outward * self.walk.dot(outward).min(0.0);
            }
            _ => {}
        }
        (self.walk + self.skid + self.slide) * dt
    }

    pub(super) fn is_rising(&self) -> bool {
        self.rise > 0.0
    }

    /// Starts a jump or cuts one short. Returns whether one started.
    pub(super) fn jump(&mut self, config: &CharacterConfig, held: bool, dt: Real) -> bool {
        let within = |since: Option<Real>, window: Real| {
            since.filter(|time| *time <= window * TIMER_TOLERANCE)
        };
        let pressed = held && !self.jump.held;
        let since_press =
            if pressed { Some(0.0) } else { within(self.jump.since_press, config.jump_buffer) };
        let standing = self.is_grounded() && !self.is_rising();
        let since_ground =
            if standing { Some(0.0) } else { within(self.jump.since_ground, config.coyote_time) };

        if since_press.is_some() && since_ground.is_some() && config.jump_speed() > 0.0 {
            self.rise = self.rise.max(config.jump_speed());
            self.jump = Jump { held, rising: true, ..Jump::default() };
            return true;
        }
        let rising = self.jump.rising && self.is_rising();
        if rising && !held {
            self.rise *= config.jump_release_factor;
        }
        self.jump = Jump {
            held,
            rising: rising && held,
            since_press: since_press.map(|time| time + dt),
            since_ground: since_ground.map(|time| time + dt),
        };
        false
    }

    /// Applies gravity, and returns the upright part of the move.
    pub(super) fn fall(&mut self, config: &CharacterConfig, dt: Real) -> Vector {
        let before = self.rise;
        let after = (before - config.gravity * dt).max(-config.max_fall_speed);
        // The mean speed is exact under constant gravity. The tick that holds the top of a jump
        // goes to the top, so that the height does not depend on where the ticks fall.
        let height = if self.is_rising() && after < 0.0 {
            before * before / (2.0 * config.gravity)
        } else {
            0.5 * (before + after) * dt
        };
        self.rise = after;
        self.up * height
    }

    pub(super) fn follow(&mut self, movement: &Movement) {
        self.feet += movement.translation;
        self.support = movement.support;
        self.walk = movement.clip_level(self.walk);
        let flight = movement.clip_velocity(self.velocity() - self.walk);
        self.skid = movement.clip_level(self.skid);
        if self.is_grounded() && !self.is_rising() {
            (self.rise, self.slide) = (0.0, Vector::ZERO);
        } else {
            self.rise = flight.dot(self.up);
            self.slide = flight - self.up * self.rise - self.skid;
        }
    }
}
