//! A flat foot.
//!
//! The move is the round foot's. After it, the feet are lifted to the level of the edge that they have sunk
//! beside, and the next move starts from where the round foot was. So stairs and slopes are walked as ever.

use super::{Arrival, Memory, Move, Stance};
use crate::character::is_light_collider;
use crate::error::{self, Error};
use crate::mover::Rules;
use crate::tolerances::{AXIS, TRACE};
use crate::{Probe, Surface, TouchKind};
use rapier3d::math::{Real, Vector};

/// Radii. A lesser drop is roughness, which the round foot rolls over.
const LEAST_DROP: Real = 0.15;
/// Radii. The rim of a flat foot is no further from the round one.
const CORNER: Real = 0.42;

struct Edge {
    /// Its distance and its kind are those of what the round foot would sink onto.
    edge: Surface,
    /// The ground behind it.
    tread: Surface,
    /// How far the feet must rise to stand level on it.
    level: Real,
}

/// It stands level on an edge for as long as its foot reaches that, where the round foot would sink and slip
/// off. On stairs it is always level with a tread, and [`Movement::stepped`](crate::Movement::stepped) has
/// each rise. On a body that is lighter than the character, the foot stays round. So it does on an edge with a
/// wall less than 0.15 radii behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlatFoot {
    /// The foot's radius, as a share of the capsule's, from 0 to 1. Default 1.
    pub size: Real,
}

impl Default for FlatFoot {
    fn default() -> Self {
        Self { size: 1.0 }
    }
}

impl FlatFoot {
    setters! {
        with_size => size: Real,
    }

    pub(super) fn scaled(self, _: Real) -> Self {
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::config((0.0..=1.0).contains(&self.size), "flat_foot.size", "from 0 to 1")
    }

    pub(super) fn settle(
        &self,
        memory: &mut Memory,
        end: &Arrival<'_>,
    ) -> Result<Option<Stance>, Error> {
        let (probe, rules, is_grounded) =
            (&end.probe, end.probe.rules, end.support.ground().is_some());
        let is_on_face = end.support.ground().is_some_and(|it| it.normal == it.surface_normal);
        let lifted = |lift: Real| Ok::<_, Error>(probe.free_part(rules.up * lift)?.dot(rules.up));
        if !is_on_face
            && !end.is_rising
            && let Some(Edge { edge, tread, level }) = self.edge(end)?
        {
            // From the air, it comes down on the edge, and is not plucked up from beside it.
            let comes_down =
                (-rules.touch_reach(probe.feet())..=rules.skin - end.gain).contains(&level);
            if is_grounded || end.was_grounded || comes_down {
                let lift = lifted(level)?;
                // After a landing, the round foot has yet to come down on the edge of a step.
                let rests = || probe.moved(-rules.up * edge.distance).try_move(Vector::ZERO);
                let rolls = is_grounded || edge.kind == TouchKind::Floor || rests()?.is_grounded();
                memory.perch = if rolls { (lift + edge.distance).max(0.0) } else { 0.0 };
                // A drop of just one step is a step, however it is rounded.
                let step = rules.step + rules.skin + rules.touch_reach(probe.feet());
                if probe.ground_below(probe.feet(), (step - lift).max(0.0))?.is_none() {
                    memory.does(Move::FlatFoot);
                }
                let floor = Some(Surface { point: edge.point, ..tread });
                return Ok(Some(Stance { lift, is_crouched: end.is_crouched, floor }));
            }
        }
        // It has walked off, which it does level.
        let lift = if is_grounded || end.sink == 0.0 { return Ok(None) } else { lifted(end.sink)? };
        Ok(Some(Stance { lift, is_crouched: end.is_crouched, floor: None }))
    }

    /// The edge under its foot.
    fn edge(&self, end: &Arrival<'_>) -> Result<Option<Edge>, Error> {
        let (probe, Rules { up, radius, skin, .. }) = (&end.probe, end.probe.rules);
        let Some(first) = probe.sweep(-up * radius)? else { return Ok(None) };
        let edge = self.as_edge(end, first)?;
        if edge.is_some() || first.kind == TouchKind::Floor {
            return Ok(edge);
        }
        // A steep bank may stop the round foot just short of an edge that the flat one reaches.
        let is_other = |it: &Surface| {
            it.normal.dot(up) > 0.0
                && it.normal.distance(first.normal) > TRACE
                && self.reaches(probe, it)
        };
        let other = probe.moved(-up * first.distance).nearest(skin + CORNER * radius, is_other)?;
        let Some(other) = other else { return Ok(None) };
        let edge =
            self.as_edge(end, Surface { distance: first.distance, kind: first.kind, ..other })?;
        // It keeps to that edge, and is not lifted onto it.
        let levels = -first.distance - probe.rules.touch_reach(probe.feet())..=skin - end.gain;
        Ok(edge.filter(|it| levels.contains(&it.level)))
    }

    fn reaches(&self, probe: &Probe<'_>, surface: &Surface) -> bool {
        let Rules { up, radius, .. } = probe.rules;
        let overhang = (surface.point - probe.feet()).reject_from_normalized(up).length();
        (TRACE * radius..=self.size * radius).contains(&overhang)
    }

    fn as_edge(&self, end: &Arrival<'_>, edge: Surface) -> Result<Option<Edge>, Error> {
        let (probe, feet, Rules { up, radius, skin, .. }) =
            (&end.probe, end.probe.feet(), end.probe.rules);
        if !self.reaches(probe, &edge)
            || is_light_collider(&probe.scope(), end.config, edge.collider)
        {
            return Ok(None);
        }
        let is_floor = |it: &Surface| it.kind == TouchKind::Floor;
        let tread = probe.tread_behind(&edge, 2.0 * AXIS * radius)?;
        // Over a crest between two slopes there is no drop, and the round foot is right.
        let is_crest = |below: Surface| {
            is_floor(&below) && (edge.point - below.point).dot(below.normal) <= LEAST_DROP * radius
        };
        let is_edge = |tread: &Surface| tread.normal.distance(edge.normal) > TRACE;
        let Some(tread) = tread.filter(is_edge) else { return Ok(None) };
        if probe.ground_below(feet, radius)?.is_some_and(is_crest) || probe.is_seam(&edge, &tread) {
            return Ok(None);
        }
        let on_plane =
            ((edge.point - feet).dot(tread.normal) + radius + skin) / tread.normal.dot(up) - radius;
        Ok(Some(Edge { edge, tread, level: on_plane.min((edge.point - feet).dot(up) + skin) }))
    }
}
