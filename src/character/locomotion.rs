//! Running, turning, jumping and falling: from an intent to a move, and from its outcome to the
//! next tick's velocity.

use super::limits::INWARD;
use super::seam::Outset;
use super::state::{CharacterState, Jump};
use super::{CharacterConfig, Intent, VelocityMode};
use crate::math::{approach, level, wrap};
use crate::mover::{Climbs, Movement, Obstacles, Support};
use crate::tolerances::{OVERHANG, TRACE};
use crate::yaw;
use rapier3d::geometry::ColliderHandle;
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

    /// Sets the level velocity. `wish` is in world space, and `traction` is the ground's.
    pub(super) fn run(
        &mut self,
        config: &CharacterConfig,
        wish: Vector,
        traction: Option<Real>,
        dt: Real,
    ) {
        let acceleration =
            if self.is_grounded() { config.ground_acceleration } else { config.air_acceleration };
        if let (Some(traction), Support::Ground(ground)) = (traction, self.support) {
            let most = acceleration.map_or(traction, |rate| rate.min(traction)) * dt;
            // With so little grip, a knock and a slope act on the same velocity that it steers.
            let normal = ground.surface_normal;
            let pull = normal.reject_from_normalized(self.up)
                * (normal.dot(self.up) * config.gravity * dt);
            let whole = approach(self.walk + pull + self.skid, wish, most);
            // What is left of the knock stays one, which no control in the air takes away.
            let (way, speed) = self.skid.normalize_and_length();
            self.skid = way * (speed - most).min(whole.dot(way)).max(0.0);
            self.walk = whole - self.skid;
            return;
        }
        self.walk = acceleration.map_or(wish, |rate| approach(self.walk, wish, rate * dt));

        if self.is_standing() {
            self.skid = approach(self.skid, Vector::ZERO, config.skid_deceleration * dt);
        }
    }

    /// Switches between free and ordinary movement. Neither inherits the other's own speed along up,
    /// but a knock outlasts free movement.
    pub(super) fn set_free(&mut self, free: bool) {
        if free && !self.free {
            self.end_flight();
        } else if self.free && !free {
            self.walk = self.walk.reject_from_normalized(self.up);
        }
        self.free = free;
    }

    /// A steep face or a turn of up may have turned a knock back, which the slide's end must not undo.
    #[inline]
    fn end_flight(&mut self) {
        let (way, speed) = self.skid.normalize_and_length();
        self.skid += way * self.slide.dot(way).max(-speed).min(0.0);
        (self.rise, self.slide) = (0.0, Vector::ZERO);
    }

    /// Sets the velocity in free movement, where a knock fades as it does on the ground.
    pub(super) fn glide(&mut self, config: &CharacterConfig, wish: Vector, dt: Real) {
        self.walk =
            config.air_acceleration.map_or(wish, |rate| approach(self.walk, wish, rate * dt));
        let knock = approach(self.velocity_given(), Vector::ZERO, config.skid_deceleration * dt);
        self.set_velocity_given(knock);
    }

    pub(super) fn is_rising(&self) -> bool {
        self.rise > 0.0
    }

    /// The times since the press and since the ground, if those still count for a jump.
    #[inline]
    pub(super) fn jump_windows(&self, config: &CharacterConfig, held: bool) -> [Option<Real>; 2] {
        let within = |since: Option<Real>, window: Real| {
            since.filter(|time| *time <= window * TIMER_TOLERANCE)
        };
        let (pressed, standing) = (held && !self.jump.held, self.is_standing());
        [
            if pressed { Some(0.0) } else { within(self.jump.since_press, config.jump_buffer) },
            if standing { Some(0.0) } else { within(self.jump.since_ground, config.coyote_time) },
        ]
    }

    #[inline]
    pub(super) fn is_standing(&self) -> bool {
        self.is_grounded() && !self.is_rising()
    }

    pub(super) fn start_jump(&mut self, speed: Real, held: bool, rising: bool) {
        self.rise = self.rise.max(speed);
        self.jump = Jump { held, rising, ..Jump::default() };
    }

    /// Starts a jump or cuts one short. Returns whether one started.
    pub(super) fn jump(&mut self, config: &CharacterConfig, held: bool, dt: Real) -> bool {
        let [since_press, since_ground] = self.jump_windows(config, held);
        if since_press.is_some() && since_ground.is_some() && config.jump_speed() > 0.0 {
            self.start_jump(config.jump_speed(), held, true);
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

    /// Applies gravity, and returns the mean speed along up over the tick.
    pub(super) fn fall(&mut self, gravity: Real, most: Real, dt: Real) -> Real {
        let (before, step) = (self.rise, gravity * dt);
        let after = (before - step).max(-most);
        // The mean speed is exact under constant gravity. The tick that holds the top of a jump
        // goes to the top, so that the height does not depend on where the ticks fall.
        // A tick that begins at the top, but for rounding, does not hold it.
        let tops_out = before > TRACE * step && after < 0.0 && step > 0.0;
        self.rise = after;
        if tops_out { before * before / (2.0 * gravity * dt) } else { 0.5 * (before + after) }
    }

    /// A wall clips the sum of its velocities. Where its walk and what it was given go opposite ways
    /// at a wall, they cancel first: clipped apart, the one that points away would be left.
    fn cancel_at_walls(&mut self, walls: impl Iterator<Item = (Vector, Real)>) {
        for (normal, upward) in walls {
            // A slide down a steep face is made apart from the walk, which cannot cancel it.
            // Nor can it cancel the lean that an overhang gives a jump, or each tick would take as much again.
            let is_apart =
                upward > TRACE || (-OVERHANG..-TRACE).contains(&upward) && self.is_rising();
            let slide = (!is_apart).then_some(&mut self.slide);
            for given in [Some(&mut self.skid), slide].into_iter().flatten() {
                let (own, other) = (self.walk.dot(normal), given.dot(normal));
                if own * other < 0.0 && own + other < 0.0 {
                    let shared = normal * (own.abs().min(other.abs()) * own.signum());
                    (self.walk, *given) = (self.walk - shared, *given + shared);
                }
            }
        }
    }

    /// What is left of the velocity that it was given, which is `clipped` unless it slides between two faces. A walk
    /// along one of those leads out of their crease. If the slide lost all that it had toward the crease, it would let
    /// the capsule go and bring it back, over and over.
    #[inline]
    fn slide_in_gully(&self, obstacles: &Obstacles<'_>, clipped: Vector) -> Vector {
        let falls = |velocity: &Vector| velocity.dot(self.up) < 0.0;
        let is_in_gully = !(self.is_grounded() || self.free)
            && falls(&clipped)
            && obstacles.walls().filter(|(_, upward)| *upward > TRACE).count() > 1;
        if !is_in_gully {
            return clipped;
        }
        let walk = obstacles.clip_level(self.walk);
        let whole = Some(obstacles.clip(self.velocity_given() + walk)).filter(falls);
        let inward = whole.map_or(Vector::ZERO, |whole| whole - walk - clipped);
        clipped + inward.clamp_length_max(INWARD * clipped.length())
    }

    /// What is left of a jump or a fall between a steep face and an overhang. Their crease leans, so a velocity along it
    /// has a level part, which either wall alone would turn out of the corner.
    #[inline]
    fn along_leaning_corner(&self, obstacles: &Obstacles<'_>) -> Option<Vector> {
        let leans = |way: Real| obstacles.walls().any(|(_, upward)| upward * way > TRACE);
        let is_between = !(self.is_grounded() || self.free) && leans(1.0) && leans(-1.0);
        // Its walk keeps it in the corner, but gives it no speed there.
        is_between.then(|| obstacles.slide(self.velocity()) - obstacles.slide(self.walk))
    }

    /// Takes on the outcome of a move. Colliders that have `yielded` take no velocity.
    pub(super) fn follow(
        &mut self,
        config: &CharacterConfig,
        movement: &Movement,
        outset: &Outset,
        dt: Real,
        yielded: impl Fn(ColliderHandle) -> bool,
    ) {
        let obstacles = movement.obstacles(&yielded);
        self.feet += movement.translation;
        self.support = movement.support;
        let own = movement.translation - movement.carried - movement.pushed_out;
        self.made = own / dt - outset.belt + outset.made_up;
        if outset.is_driven && !self.is_grounded() {
            let surfs = outset.climbs == Climbs::All || self.free;
            let kept = |it| if surfs { obstacles.slide(it) } else { obstacles.clip_apart(it) };
            let (whole, given) = (kept(self.velocity()), kept(self.velocity_given()));
            self.set_velocity_given(given);
            return self.set_velocity(whole);
        }
        let in_corner = self.along_leaning_corner(&obstacles);
        self.cancel_at_walls(obstacles.walls());
        let given = in_corner.unwrap_or_else(|| {
            self.slide_in_gully(&obstacles, obstacles.clip(self.velocity_given()))
        });
        let own = self.made - self.skid - self.slide;
        // What it made of root motion, along a slope, or against a body that it is about to push, says nothing of its velocity.
        let is_told = || {
            outset.is_plain
                && !movement.touches().iter().any(|it| it.blocked && yielded(it.collider))
        };
        let mode = match config.velocity_mode {
            VelocityMode::FromMove if is_told() => VelocityMode::FromMove,
            _ => VelocityMode::Clipped,
        };
        self.walk = match (mode, self.free) {
            (VelocityMode::Clipped, true) => obstacles.clip(self.walk),
            (VelocityMode::Clipped, false) => obstacles.clip_level(self.walk),
            // A slope can turn a shove or a soft push aside, which then seems its own doing.
            (VelocityMode::FromMove, true) => {
                (self.made - given).clamp_length_max(self.walk.length())
            }
            (VelocityMode::FromMove, false) => {
                own.reject_from_normalized(self.up).clamp_length_max(self.walk.length())
            }
        };
        if self.free {
            return self.set_velocity_given(given);
        }
        self.skid = obstacles.clip_level(self.skid);
        // A floor that rises faster than the character has caught up with it.
        let floor_rise = self.support.ground().map_or(0.0, |ground| {
            let floor = movement.touches().iter().find(|touch| touch.collider == ground.collider);
            floor.map_or(0.0, |floor| floor.speed.max(0.0) * floor.normal.dot(self.up))
        });
        // So has a slope that rises faster, for a game that reads its velocity or keeps its speed.
        let is_exact = outset.is_driven || config.momentum.along_slopes;
        let slope = self.support.ground().filter(|it| is_exact && it.normal == it.surface_normal);
        let climb =
            slope.map_or(0.0, |it| -self.level_velocity().dot(it.normal) / it.normal.dot(self.up));
        if self.is_grounded() && self.rise <= floor_rise + climb.max(0.0) {
            if config.momentum.along_slopes && !outset.was_grounded {
                self.land_with_momentum(given);
            }
            self.end_flight();
        } else {
            self.rise = given.dot(self.up);
            self.slide = given - self.up * self.rise - self.skid;
        }
        // Ground that a jump skims on its way up is not landed on.
        if self.is_grounded() && self.is_rising() {
            self.support = Support::Air;
        }
    }
}
