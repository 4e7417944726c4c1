//! Going from one conveyor to another. On the ground, a character's velocity leaves out that of the surface.

use super::CharacterConfig;
use super::limits::{BORDER_HALVINGS, WAYS_BACK};
use super::seam::Outset;
use super::state::CharacterState;
use crate::error::Error;
use crate::mover::Rules;
use crate::nearby::Scope;
use crate::probe::Probe;
use crate::response::Response;
use rapier3d::math::{Real, Vector};

/// The velocity at which a surface carries what stands on it.
#[inline]
pub(super) fn belt_of(surface: &Response, rules: &Rules) -> Vector {
    rules.in_plane(surface.surface_velocity.reject_from_normalized(rules.up))
}

/// The `belt` under a character that goes at its `own` velocity. If the next one would send it back, it gets so much
/// of each that it keeps to their border.
#[cold]
pub(super) fn along_border(
    probe: &Probe<'_>,
    own: Vector,
    belt: Vector,
    dt: Real,
) -> Result<Vector, Error> {
    let Rules { up, skin, radius, steepness, .. } = probe.rules;
    let belt_at = |shift: Vector| -> Result<Option<Vector>, Error> {
        let lift = (shift.length() * steepness).min(radius) + skin;
        let ground = probe.moved(shift + up * lift).sweep(up * (-2.0 * lift))?;
        Ok(ground.map(|it| belt_of(&it.response, &probe.rules)))
    };
    let way = (own + belt) * dt;
    let Some(next) = belt_at(way)?.filter(|it| *it != belt && *it != Vector::ZERO) else {
        return Ok(belt);
    };
    // The way back may be slow, or slant along the border.
    let back = (own + next).normalize_or_zero() * way.length();
    let [near, far] = WAYS_BACK.map(|times| way + back * times);
    if belt_at(near)? != Some(belt) && belt_at(far)? != Some(belt) {
        return Ok(belt);
    }
    let (mut stays, mut crosses) = (next, belt);
    for _ in 0..BORDER_HALVINGS {
        let middle = stays.midpoint(crosses);
        *(if belt_at((own + middle) * dt)? == Some(next) { &mut crosses } else { &mut stays }) =
            middle;
    }
    Ok(stays)
}

impl CharacterState {
    /// Where it keeps its momentum, a conveyor that it has come to stand on must not add to that.
    #[inline]
    pub(super) fn board_conveyor(
        &mut self,
        config: &CharacterConfig,
        rules: &Rules,
        scope: &Scope<'_>,
        outset: &Outset,
    ) {
        let keeps = (outset.is_driven || config.momentum.along_slopes) && !self.free;
        let Some(ground) = self.support.ground().filter(|_| keeps) else { return };
        let gain =
            belt_of(&scope.response_to(ground.collider, ground.subshape), rules) - outset.belt;
        if gain != Vector::ZERO {
            if outset.is_driven { self.keep_driven(gain) } else { self.spend_on(gain) }
        }
    }
}
