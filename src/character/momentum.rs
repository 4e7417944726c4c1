//! Speed that is kept along slopes, and off their lips.
//!
//! On the ground a velocity stays level, so that a game can steer it as if the ground were flat. It is
//! tilted to the slope for the move, and for good when the character leaves the ground.

use super::CharacterConfig;
use super::limits::{BUMP, FACETS, GENTLE_BEND, LEAST_HOP, LIP_HALVINGS, STEPPED};
use super::state::CharacterState;
use crate::error::Error;
use crate::mover::{Movement, Rules, TouchKind};
use crate::probe::Probe;
use crate::tolerances::TRACE;
use rapier3d::math::{Real, Vector};

/// What a slope does to one tick's move.
pub(super) struct Slope {
    /// The share of its level velocity that it makes.
    pub pace: Real,
    /// Its speed along up, if it takes off.
    pub rise: Option<Real>,
}

impl Slope {
    pub const NONE: Self = Self { pace: 1.0, rise: None };
}

/// How it leaves a ramp within a tick.
struct Launch {
    /// See [`CharacterState::along`].
    pace: Real,
    climb: Real,
    /// How much of the tick is left by then.
    aloft: Real,
    /// The height that it gains in the whole tick.
    gain: Real,
}

impl CharacterState {
    /// On ground of this normal: the share of its level velocity that it makes, and how fast it climbs.
    fn along(&self, config: &CharacterConfig, rules: &Rules, normal: Vector) -> (Real, Real) {
        let (velocity, upward) = (self.level_velocity(), normal.dot(self.up));
        // A game's friction can leave a velocity too small to have a length.
        let speed = velocity.length();
        if speed == 0.0 || upward < rules.walkable {
            return (1.0, 0.0);
        }
        let climb = -velocity.dot(normal) / upward;
        let steepness = climb / speed;
        let pace = if config.momentum.along_slopes {
            1.0 / (1.0 + steepness * steepness).sqrt()
        } else {
            1.0
        };
        (pace, climb * pace)
    }

    fn tilt(&mut self, pace: Real, climb: Real) {
        (self.walk, self.skid, self.slide) =
            (self.walk * pace, self.skid * pace, self.slide * pace);
        self.rise += climb;
    }

    /// Before a move from the ground. One that `leaves` it on purpose takes any slope's line.
    pub(super) fn use_slope(
        &mut self,
        config: &CharacterConfig,
        probe: &Probe<'_>,
        leaves: bool,
        dt: Real,
    ) -> Result<Slope, Error> {
        let Some(ground) = self.support.ground().copied() else { return Ok(Slope::NONE) };
        let is_ramp = config.momentum.off_lips && self.ascent.abs() >= BUMP * probe.rules.radius;
        // At the lip the round foot is on the edge, where only the contact still lies as the ramp did.
        let (pace, climb) = self.along(
            config,
            &probe.rules,
            if is_ramp { ground.normal } else { ground.surface_normal },
        );
        if self.is_rising() {
            // On the way down, the slope would only take from a jump.
            if is_ramp && climb > 0.0 {
                self.tilt(pace, climb);
            }
            return Ok(Slope::NONE);
        } else if is_ramp
            && climb * self.ascent > 0.0
            && let Some(launch) = self.launch(config, probe, ground.normal, leaves, dt)?
        {
            self.rise = 0.0;
            // Gravity is about to act for the whole tick.
            self.tilt(launch.pace, launch.climb + config.gravity * (dt - launch.aloft));
            return Ok(Slope { pace: 1.0, rise: Some(launch.gain / dt) });
        }
        Ok(Slope { pace, rise: None })
    }

    /// Follows a ramp through one tick, facet by facet from one of this `normal`, to a lip or to where it grows too steep.
    fn launch(
        &self,
        config: &CharacterConfig,
        probe: &Probe<'_>,
        mut normal: Vector,
        leaves: bool,
        dt: Real,
    ) -> Result<Option<Launch>, Error> {
        let (mut probe, mut left, mut gained) = (*probe, dt, 0.0);
        for _ in 0..FACETS {
            let (pace, climb) = self.along(config, &probe.rules, normal);
            // A trace over the ramp's line, so that rounding never lands it.
            let rise = climb + TRACE * climb.abs();
            let line = self.level_velocity() * pace + self.up * rise;
            let launch = |aloft| Launch { pace, climb, aloft, gain: gained + rise * left };
            let Some(next) = probe.sweep(line * left)? else {
                return Ok(time_past_lip(&probe, line, config.gravity, leaves, left)?.map(launch));
            };
            if climb < 0.0 || next.normal.dot(normal) < GENTLE_BEND || !next.response.walkable {
                break;
            }
            let time = (next.distance / line.length()).min(left);
            if next.kind != TouchKind::Floor {
                return Ok(Some(launch(left - time)));
            }
            (probe, normal) = (probe.moved(line * time), next.normal);
            (left, gained) = (left - time, gained + rise * time);
        }
        Ok(None)
    }

    /// Adds a move to its ascent. A step, a flat or a flight starts that anew.
    pub(super) fn follow_slope(&mut self, rules: &Rules, was_grounded: bool, movement: &Movement) {
        let own = movement.translation - movement.carried - movement.pushed_out;
        let gain = own.dot(self.up);
        let is_step = movement.stepped.abs() > STEPPED * gain.abs();
        let is_walk = was_grounded && self.is_grounded() && !self.free && !is_step;
        let goes_on = is_walk && gain.abs() > TRACE * own.length();
        self.ascent = match gain * self.ascent >= 0.0 {
            _ if !goes_on => 0.0,
            true => (self.ascent + gain).clamp(-rules.radius, rules.radius),
            false => gain,
        };
    }

    /// Turns the part of its flight that goes along the ground into speed there. `given` is what the walls
    /// have left of that flight's level part.
    pub(super) fn land_with_momentum(&mut self, given: Vector) {
        let Some(ground) = self.support.ground() else { return };
        // Each apart: as one, what the slope took from its walk would be left as a skid backward.
        let along = |flight: Vector| {
            let along = flight.reject_from_normalized(ground.surface_normal);
            let speed = Some(along.length()).filter(|it| *it > TRACE * flight.length());
            along.reject_from_normalized(self.up).normalize_or_zero() * speed.unwrap_or(0.0)
        };
        let flight = given.reject_from_normalized(self.up) + self.up * self.rise;
        (self.walk, self.skid) = (along(self.walk), along(flight));
        self.slide = Vector::ZERO;
    }
}

/// How much of this tick is left when the ground falls away from a straight `line`, if it does, and by enough
/// for a hop. Nothing may be in the way of that line within the tick.
fn time_past_lip(
    probe: &Probe<'_>,
    line: Vector,
    gravity: Real,
    is_forced: bool,
    dt: Real,
) -> Result<Option<Real>, Error> {
    let Rules { up, radius, .. } = probe.rules;
    let is_aloft = |shift: Vector, by: Real| -> Result<bool, Error> {
        let gap = by
            + probe.rules.resting()
            + probe.rules.rounding(probe.feet())
            + TRACE * shift.dot(up).abs();
        Ok(probe.moved(shift).sweep(-up * gap)?.is_none())
    };
    let is_clear = |shift: Vector, by: Real| -> Result<bool, Error> {
        Ok(probe.sweep(shift)?.is_none() && is_aloft(shift, by)?)
    };
    if !is_aloft(line * dt, 0.0)? {
        return Ok(None);
    }
    // A flight that clears the ground by that much is at its highest over it no sooner than this.
    let hop = LEAST_HOP * radius;
    let soon = (2.0 * hop / gravity).sqrt().min(1.0);
    if !is_forced && !is_clear(line * (dt + soon), 2.0 * hop)? {
        return Ok(None);
    }
    let (mut on, mut off) = (0.0, dt);
    for _ in 0..LIP_HALVINGS {
        let middle = Real::midpoint(on, off);
        *(if is_clear(line * middle, 0.0)? { &mut off } else { &mut on }) = middle;
    }
    Ok(Some(dt - on))
}
