//! Keeps a walk from going over a drop.

use super::{Memory, Move};
use crate::error::{self, Error};
use crate::mover::Rules;
use crate::tolerances::{ROUNDS, TRACE};
use crate::{Probe, TouchKind};
use rapier3d::math::{Real, Vector};

/// Share of the way past an edge at which the round foot slips off. The guard stops the axis there.
const OVERHANG: Real = 0.6;
/// Radii. The ground behind an edge is looked for this far in: clear of that edge, even where it slopes.
const TREAD: Real = 0.15;

/// Its walk stops at the edge of a drop, and goes along that as it would along a wall. A jump, a dash, a knock
/// or a push still takes it over, but [momentum](crate::MomentumConfig::off_lips) does not.
///
/// It tries each move before it makes it, and so doubles the cost of a walk.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LedgeGuard {
    /// The deepest drop that it walks off. Default 0.5.
    pub drop: Real,
    /// It guards only while crouch is held, as for a sneaking hero. Turn this off for an NPC.
    /// Default on.
    pub only_crouched: bool,
}

impl Default for LedgeGuard {
    fn default() -> Self {
        Self { drop: 0.5, only_crouched: true }
    }
}

impl LedgeGuard {
    setters! {
        with_drop => drop: Real,
        with_only_crouched => only_crouched: bool,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        self.with_drop(self.drop * factor)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::not_negative(self.drop, "ledge_guard.drop")
    }

    /// What to add to a walk by `wanted`. It is tried in pieces that are too short to lose touch with an edge.
    pub(super) fn restrain(
        &self,
        memory: &mut Memory,
        probe: &Probe<'_>,
        wanted: Vector,
    ) -> Result<Vector, Error> {
        let pieces = (wanted.length() / probe.rules.max_stride()) as u32 + 1;
        let (mut probe, mut made, mut is_held) = (*probe, Vector::ZERO, false);
        for _ in 0..pieces {
            let (mut piece, mut end) = (wanted / pieces as Real, None);
            // On a rounded edge, each way back falls short by a share. So each round takes back more.
            for round in 1..=ROUNDS {
                let there = probe.moved(probe.try_move(piece)?.translation);
                let moved = (there.feet() - probe.feet()).reject_from_normalized(probe.rules.up);
                let Some(back) = self.way_back(&probe, &there, moved, round as Real)? else {
                    // Between an edge and a wall, it stays rather than go backward and shake.
                    end = Some(there).filter(|_| !is_held || moved.dot(wanted) >= 0.0);
                    break;
                };
                (piece, is_held) = ((moved + back).clamp_length_max(piece.length()), true);
            }
            let Some(end) = end else { break };
            (probe, made) = (end, made + piece);
        }
        if is_held {
            memory.does(Move::LedgeGuard);
        }
        Ok(if is_held { made - wanted } else { Vector::ZERO })
    }

    /// What to take back of a `piece` that went `from` one place `to` another, if that is too near a drop. It is
    /// `times` what a sharp edge would need, and no more than the piece has gone toward the drop.
    fn way_back(
        &self,
        from: &Probe<'_>,
        to: &Probe<'_>,
        piece: Vector,
        times: Real,
    ) -> Result<Option<Vector>, Error> {
        let Rules { up, radius, skin, walkable, steepness, .. } = to.rules;
        let reach = to.rules.touch_reach(to.feet());
        // How far a place is below the first, beyond what a slope accounts for.
        let descent = |place: Vector| {
            (from.feet() - place).dot(up)
                - (place - from.feet()).reject_from_normalized(up).length() * steepness
        };
        let Some(under) =
            to.sweep(-up * radius)?.filter(|_| descent(to.feet()) <= self.drop + radius)
        else {
            return Ok((piece.length() > to.rules.slop).then_some(-0.5 * piece));
        };
        // On an edge, the contact leans away from the ground behind that edge.
        let is_floor = under.kind == TouchKind::Floor;
        let tread = if is_floor { to.tread_behind(&under, TREAD * radius)? } else { None };
        let tread = tread.map_or(up, |it| it.normal);
        let (along, lean) = tread.cross(under.normal).normalize_and_length();
        let out = along.cross(up).normalize_or_zero();
        let sine = |cosine: Real| (1.0 - cosine * cosine).max(0.0).sqrt();
        let slips_at = sine(walkable) * tread.dot(up) - walkable * sine(tread.dot(up));
        let excess = ((lean - OVERHANG * slips_at) * (radius + skin) * times).min(piece.dot(out));
        if lean <= TRACE || excess <= 0.0 {
            return Ok(None);
        }
        // Where would it come down, if it went on until it was clear of the edge?
        let overhang = (to.feet() - under.point).dot(out);
        let past = to.moved(to.try_move(out * (radius + 2.0 * skin - overhang))?.translation);
        let landing = past.sweep(-up * (self.drop + radius).min(to.furthest()))?;
        let is_safe = match landing {
            Some(landing) => {
                let rests = past.moved(-up * landing.distance);
                let is_ground =
                    landing.kind == TouchKind::Floor || rests.try_move(Vector::ZERO)?.is_grounded();
                let slope = (landing.point - under.point).dot(landing.normal).abs() <= skin;
                is_ground && (slope || (under.point - landing.point).dot(up) <= self.drop + reach)
            }
            None => false,
        };
        Ok((!is_safe).then_some(-out * (excess + to.rules.slop)))
    }
}
