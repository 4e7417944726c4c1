//! The seam of a tick: from an intent to the move to make.
//!
//! The velocity is our running's or the game's, whole. From there on the two are treated alike: a jump,
//! gravity, the slope and a conveyor act on either. A built-in move gets here as a game's intent does.

use super::conveyors::{along_border, belt_of};
use super::intent::Seam;
use super::momentum::Slope;
use super::state::{CharacterState, Jump};
use super::{Character, Intent};
use crate::error::Error;
use crate::math::level;
use crate::mover::{Climbs, Rules, Support};
use crate::moves::Move;
use crate::nearby::{Mobility, Scope};
use crate::probe::Probe;
use crate::response::Solidity;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

/// How it sets out in a tick, within its frame.
pub(super) struct Outset {
    pub translation: Vector,
    /// Its level velocity as it wishes it, in world space.
    pub wish: Vector,
    /// The velocity of the conveyor under it.
    pub belt: Vector,
    /// The velocity of its root motion: only the level part, but in free movement.
    pub stride: Vector,
    /// See [`Request::sliding`](crate::mover::Request::sliding).
    pub sliding: Vector,
    /// The share of its level velocity that a slope lets it make.
    pub pace: Real,
    pub climbs: Climbs,
    pub snaps: bool,
    /// It flies off a lip, however near to that the move ends.
    pub takes_off: bool,
    /// The move starts this far below the feet.
    pub sink: Real,
    pub hold: Option<ColliderHandle>,
    pub jumped: bool,
    /// The speed at which it pushes off the ground.
    pub kick: Real,
    pub was_grounded: bool,
    pub is_driven: bool,
    /// The move is its velocity times `dt`, and a conveyor's.
    pub is_plain: bool,
    /// What it has made of its velocity that the move does not show.
    pub made_up: Vector,
}

impl Character {
    /// Turns, jumps, runs and falls. `wish` is in its frame, and `feet` is where its ride has taken it.
    #[inline]
    pub(super) fn set_out(
        &self,
        state: &mut CharacterState,
        rules: &Rules,
        scope: &Scope<'_>,
        feet: Vector,
        intent: &Intent,
        wish: Vector,
    ) -> Result<Outset, Error> {
        let (config, dt, frame) = (&self.setup.config, scope.dt, state.frame);
        let is_slowed = state.crouched && intent.is_stick();
        let wish = if is_slowed { wish * config.crouch_speed_factor } else { wish };
        let in_world = |wish: Vector| rules.in_plane(frame * wish);
        let heading = if rules.lock.is_some() { frame.inverse() * in_world(wish) } else { wish };
        state.turn(config, intent, heading, dt);
        state.set_free(intent.free.is_some());

        let seam = intent.seam.as_ref().unwrap_or(&Seam::NONE);
        let mut outset = Outset::new(state, in_world(level(wish)));
        if intent.seam.is_some() {
            outset.take_over(state, rules, scope, seam, config.gravity);
            // A dash is level.
            if outset.is_driven && config.surfing && !state.moves.is_doing(Move::Dash) {
                outset.climbs = Climbs::All;
            }
        }
        if state.free {
            state.jump = Jump { held: intent.jump, since_ground: Some(0.0), ..Jump::default() };
            if !outset.is_driven {
                state.glide(config, in_world(wish), dt);
            }
            if outset.hold.is_none() && !seam.keeps_ride_velocity {
                state.fade_frame(config, scope);
            }
        } else {
            self.run_and_jump(state, rules, scope, intent, seam, &mut outset);
        }
        let slope = match outset.was_grounded && !state.free {
            true if config.momentum != Default::default() => {
                outset.is_plain = false;
                state.use_slope(config, &Probe::new(scope, *rules, feet), seam.leaves_ground, dt)?
            }
            _ => Slope::NONE,
        };

        (outset.pace, outset.takes_off) = (slope.pace, slope.rise.is_some());
        outset.snaps &= !outset.takes_off;
        if outset.belt != Vector::ZERO && state.is_standing() && !outset.is_driven {
            let (probe, own) = (Probe::new(scope, *rules, feet), state.level_velocity());
            let own = own * slope.pace + outset.stride;
            outset.belt = along_border(&probe, own, outset.belt, config.riding.keep_velocity, dt)?;
        }

        let falls = !state.free && outset.climbs != Climbs::Characters;
        let rise = match (seam.gravity.unwrap_or(!outset.is_driven), seam.max_fall_speed) {
            (true, most) if falls => {
                state.fall(config.gravity, most.unwrap_or(config.max_fall_speed), dt)
            }
            (false, Some(most)) if falls => state.fall(0.0, most, dt),
            _ => state.rise,
        };
        let rise = slope.rise.unwrap_or(rise);
        let velocity = state.level_velocity() * slope.pace + outset.belt + state.up * rise;
        let translation = velocity * dt + rules.in_plane(seam.root_motion);
        outset.translation = rules.check_move(translation, "velocity × dt")?;
        let slides = matches!(state.support, Support::Steep(_)) && rise <= 0.0;
        if slides && !state.free && !outset.is_driven {
            outset.sliding = (state.slide + state.up * rise) * dt;
        }
        Ok(outset)
    }

    /// Our jump acts on any velocity, and our running on one that the game has left to us.
    #[inline]
    fn run_and_jump(
        &self,
        state: &mut CharacterState,
        rules: &Rules,
        scope: &Scope<'_>,
        intent: &Intent,
        seam: &Seam,
        outset: &mut Outset,
    ) {
        let (config, ground) = (&self.setup.config, state.support.ground());
        let surface =
            ground.map(|it| scope.response_to(it.collider, it.subshape)).unwrap_or_default();
        if let Some(speed) = seam.jump_speed {
            state.start_jump(speed, intent.jump, intent.jump);
            outset.jumped = true;
        } else if intent.drop_through && surface.solidity == Solidity::OneWay {
            state.jump = Jump { held: intent.jump, ..Jump::default() };
        } else {
            outset.jumped = state.jump(config, intent.jump, scope.dt);
        }
        if outset.jumped {
            outset.kick = state.rise;
        }
        if !outset.is_driven {
            state.run(config, outset.wish, surface.traction, scope.dt);
            if state.leave_heads(rules, scope, outset.wish) {
                outset.climbs = Climbs::Characters;
            }
        }
        outset.belt = belt_of(&surface, rules);
    }
}

impl Outset {
    #[inline]
    fn new(state: &CharacterState, wish: Vector) -> Self {
        Self {
            translation: Vector::ZERO,
            wish,
            belt: Vector::ZERO,
            stride: Vector::ZERO,
            sliding: Vector::ZERO,
            pace: 1.0,
            climbs: Climbs::None,
            snaps: true,
            takes_off: false,
            sink: 0.0,
            hold: None,
            jumped: false,
            kick: 0.0,
            was_grounded: state.is_grounded(),
            is_driven: false,
            is_plain: true,
            made_up: Vector::ZERO,
        }
    }

    /// Takes on what the game has set.
    fn take_over(
        &mut self,
        state: &mut CharacterState,
        rules: &Rules,
        scope: &Scope<'_>,
        seam: &Seam,
        gravity: Real,
    ) {
        let level = |it: Vector| rules.in_plane(it.reject_from_normalized(rules.up));
        if let Some(velocity) = seam.velocity {
            let before = state.rise.max(0.0);
            state.set_velocity(rules.in_plane(velocity));
            let falls = seam.gravity == Some(true) && !state.free;
            if state.is_grounded() && falls && (0.0..=gravity * scope.dt).contains(&state.rise) {
                // That is no jump. On a planet, the velocity of the last tick leans up so.
                state.rise = 0.0;
            } else if state.is_grounded() && state.rise > before {
                // It has jumped by the game's own means, and has no coyote time for one of ours.
                (self.kick, state.jump.since_ground) = (state.rise - before, None);
            }
            (self.wish, self.is_driven, self.is_plain) = (level(velocity), true, false);
        }
        if seam.root_motion != Vector::ZERO {
            let stride = seam.root_motion / scope.dt;
            self.stride = if state.free { rules.in_plane(stride) } else { level(stride) };
            self.is_plain = false;
        }
        self.snaps = !seam.leaves_ground;
        self.hold = seam.hold.filter(|collider| {
            let source = scope.source(collider.into_raw_parts().0);
            source.is_some_and(|(it, _)| {
                it.collider == *collider && it.mobility != Mobility::Character
            })
        });
    }
}
