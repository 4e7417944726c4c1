//! Going from one conveyor to another. On the ground, a character's velocity leaves out that of the surface.

use super::limits::{BORDER_HALVINGS, SLIDING_ON, WAYS_BACK};
use super::state::CharacterState;
use crate::error::Error;
use crate::mover::{Footing, Rules};
use crate::nearby::Scope;
use crate::probe::Probe;
use crate::response::Response;
use rapier3d::math::{Real, Vector};

/// The velocity at which a surface carries what stands on it.
#[inline]
pub(super) fn belt_of(surface: &Response, rules: &Rules) -> Vector {
    rules.in_plane(surface.surface_velocity.reject_from_normalized(rules.up))
}

/// The `belt` under a character that goes at its `own` velocity. If it would come back from the next surface, it gets so much
/// of each that it keeps to their border. One that `keeps_velocity` slides onto ice instead.
#[cold]
pub(super) fn along_border(
    probe: &Probe<'_>,
    own: Vector,
    belt: Vector,
    keeps_velocity: bool,
    dt: Real,
) -> Result<Vector, Error> {
    let Rules { up, skin, radius, steepness, .. } = probe.rules;
    let surface_at = |shift: Vector| -> Result<Option<Response>, Error> {
        let lift = (shift.length() * steepness).min(radius) + skin;
        let ground = probe.moved(shift + up * lift).sweep(up * (-2.0 * lift))?;
        Ok(ground.map(|it| it.response))
    };
    let belt_at = |shift| Ok::<_, Error>(surface_at(shift)?.map(|it| belt_of(&it, &probe.rules)));
    let way = probe.rules.check_move((own + belt) * dt, "velocity × dt")?;
    // Right on the border, the move may stand on either.
    let margin = way.normalize_or_zero() * probe.rules.touch_reach(probe.feet());
    let slides_onto = |it: &Response| {
        keeps_velocity && it.traction.is_some_and(|it| it * SLIDING_ON * dt < way.length())
    };
    let next = surface_at(way + margin)?.filter(|it| !slides_onto(it));
    let Some(next) = next.map(|it| belt_of(&it, &probe.rules)).filter(|it| *it != belt) else {
        return Ok(belt);
    };
    // The way back may be slow, or slant along the border.
    let back = (own + next).normalize_or_zero() * way.length();
    let mut returns = false;
    for back in WAYS_BACK.map(|times| back * times) {
        // If that way leads on to the next surface from here too, a like conveyor at its end is another one.
        if returns || belt_at(back)? == Some(next) {
            break;
        }
        returns = belt_at(way + back)? == Some(belt);
    }
    if !returns {
        return Ok(belt);
    }
    let (mut stays, mut crosses) = (next, belt);
    for _ in 0..BORDER_HALVINGS {
        let middle = stays.midpoint(crosses);
        let is_over = belt_at((own + middle) * dt + margin)? == Some(next);
        *(if is_over { &mut crosses } else { &mut stays }) = middle;
    }
    Ok(stays)
}

impl CharacterState {
    /// That of its ground.
    #[inline]
    pub(super) fn belt(&self, rules: &Rules, scope: &Scope<'_>) -> Vector {
        let moves = |it: &&Footing| it.velocity != Vector::ZERO || self.ride.anchor.is_some();
        let ground = self.support.ground().filter(|it| moves(it) && !self.free);
        ground
            .map_or(Vector::ZERO, |it| belt_of(&scope.response_to(it.collider, it.subshape), rules))
    }
}
