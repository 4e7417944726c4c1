//! Finds a ledge to climb or hang from.
//!
//! 1. Lift a ball as wide as the capsule along its axis, and push it a little ahead.
//! 2. Drop it. The first thing that it meets is the highest edge in reach, at the point nearest the axis.
//! 3. Feel with a small ball for walkable ground behind that edge, with no wall right behind, and for a drop
//!    in front of it.
//! 4. Sweep the capsule up and over, to see whether there is room.
//!
//! Where a wall stops the ball, it tries again lower down, for a sill or a shelf.

use super::{Probe, Surface};
use crate::contact::Capsule;
use crate::error::{self, Error};
use crate::math::level;
use crate::mover::{Rules, TouchKind};
use crate::nearby::{Contact, Frame, Guard, Hit, Nearby, Sweep};
use crate::tolerances::{AXIS, FACING, LEDGE_INSET, LEDGE_PACE, NARROWEST_LEDGE, OVER_EDGE, TRACE};
use rapier3d::math::{Real, Vector};
use std::ops::RangeInclusive;

/// Walkable ground with a drop of more than a step in front of it, and no wall within 0.15 radii
/// behind its edge. In world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge {
    /// The point of its edge where hands would go: the nearest to the capsule, if that faces it squarely.
    pub edge: Vector,
    /// The level direction out from the edge.
    pub normal: Vector,
    /// How far the edge is above the feet.
    pub height: Real,
    /// The ground just behind the edge. Its distance is from the capsule's side to the edge, seen from above.
    pub top: Surface,
    /// Where the feet would be after climbing it, just over the ground: straight up, and then straight
    /// ahead. It is none if the capsule has no room there, or on the way.
    pub room: Option<Vector>,
}

impl Probe<'_> {
    /// The highest ledge that faces `direction` within 60°, is within `reach` of the capsule's side, and has its
    /// edge within `heights` above the feet.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// world.insert_collider(ColliderBuilder::cuboid(1.0, 1.5, 1.0), None);
    /// let hero = Character::spawn(&mut world, CharacterConfig::default(), [0.0, 0.0, 1.5])?;
    /// world.step();
    /// let ledge = hero.probe(&world)?.ledge_ahead(hero.forward(), 0.3, 0.5..=2.0)?.unwrap();
    /// assert!((ledge.height - 1.5).abs() < 1e-3 && ledge.room.is_some());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `direction` is not finite or has no level part, or if `reach` or the span of
    /// `heights` is not from 0 to 100 radii.
    pub fn ledge_ahead(
        &self,
        direction: impl Into<Vector>,
        reach: Real,
        heights: RangeInclusive<Real>,
    ) -> Result<Option<Ledge>, Error> {
        let (frame, (lowest, highest)) =
            (Frame::new(self.feet, self.rules.up), heights.into_inner());
        let direction = frame.to_frame(error::finite(direction.into(), "direction")?);
        let has_level_part = level(direction).length() > TRACE * direction.length();
        error::input(has_level_part, "direction", "not zero and not along up")?;
        self.rules.check_move(Vector::Y * highest, "heights")?;
        let is_span = (0.0..=self.furthest()).contains(&(highest - lowest));
        error::input(is_span, "heights", "a rising range of at most 100 times the radius")?;
        let (ahead, reach) = (level(direction).normalize(), self.check_reach(reach, "reach")?);

        let found =
            self.look(frame, self.rules.capsule(), reach.min(self.rules.radius), |nearby| {
                Feeler { nearby, rules: &self.rules, ahead, reach, lowest, highest }.find()
            });
        let Some(Rim { edge, out, top }) = found else { return Ok(None) };
        let top = self.describe(&top.in_world(frame), -edge.dot(out) - self.rules.radius);
        let (normal, height, edge) = (frame.to_world(out), edge.y, frame.point_to_world(edge));
        let ledge = Ledge { edge, normal, height, top, room: None };
        Ok(Some(Ledge { room: self.room_on(&ledge)?, ..ledge }))
    }

    /// Whether an `edge` that the capsule has met, with this `tread` behind it, is only a seam in a wall.
    pub(crate) fn is_seam(&self, edge: &Surface, tread: &Surface) -> bool {
        let frame = Frame::new(edge.point, self.rules.up);
        let out = level(frame.to_frame(edge.normal)).normalize_or_zero();
        let around = Capsule::ball(Vector::ZERO, LEDGE_INSET * self.rules.radius);
        self.look(frame, around, 0.0, |nearby| {
            is_seam(nearby, &self.rules, Vector::ZERO, out, frame.to_frame(tread.normal))
        })
    }

    /// See [`Ledge::room`].
    pub(crate) fn room_on(&self, ledge: &Ledge) -> Result<Option<Vector>, Error> {
        let (Rules { up, radius, skin, .. }, tilt) = (self.rules, ledge.top.normal);
        let inward = self.rules.in_plane(-ledge.normal).normalize_or_zero();
        let to_edge = (ledge.edge - self.feet).dot(ledge.normal) / inward.dot(ledge.normal);
        let across = inward * (to_edge + LEDGE_INSET * radius);
        // Where the round foot rests on the top's plane, or on the edge if that is higher.
        let plane =
            ((ledge.top.point - self.feet - across).dot(tilt) + radius + skin) / tilt.dot(up);
        // A trace further up and out, so that the edge is passed and not grazed.
        let trace = 0.5 * self.rules.touch_reach(self.feet);
        let rise = up * ((plane - radius).max(ledge.height + skin) + trace);
        if !(rise + across).is_finite() || self.moved(-inward * trace).sweep(rise)?.is_some() {
            return Ok(None);
        }
        let across = self.moved(rise).free_part(across)?;
        let over = self.moved(rise + across);
        let is_past = across.dot(inward) >= to_edge;
        let lands =
            is_past && over.sweep(-up * radius)?.is_some_and(|it| it.kind == TouchKind::Floor);
        Ok(lands.then_some(over.feet))
    }
}

/// Whether a wall stands so near behind an `edge` that it is a seam. A capsule has touched that from `out`, and
/// the ground behind it has the normal `top`.
fn is_seam(nearby: &mut Nearby<'_>, rules: &Rules, edge: Vector, out: Vector, top: Vector) -> bool {
    let (width, size) = (NARROWEST_LEDGE * rules.radius, AXIS * rules.radius);
    // From inside where the capsule was, and high enough to pass over rough ground.
    let ball = Capsule::ball(edge + (out + Vector::Y) * width, size);
    let rise = (out.dot(top) / top.y).max(0.0) * width;
    let way = Vector::Y * rise - out * (2.0 * width - size);
    nearby.sweep(&Sweep::bare(ball, way, rules.slop)).is_some()
}

/// A ledge, in the frame of the feet.
struct Rim {
    edge: Vector,
    out: Vector,
    top: Contact,
}

struct Feeler<'a, 'b> {
    nearby: &'a mut Nearby<'b>,
    rules: &'a Rules,
    ahead: Vector,
    reach: Real,
    lowest: Real,
    highest: Real,
}

impl Feeler<'_, '_> {
    fn find(&mut self) -> Option<Rim> {
        let Rules { radius, height, skin, .. } = *self.rules;
        let head = Vector::Y * (height - radius);
        let lift = Vector::Y * (self.highest + radius + skin - head.y);
        let (mut start, roof) =
            if lift.y > 0.0 { self.push(head, lift, radius) } else { (head + lift, None) };
        // A round head slips under a thin ledge, or a wall that leans over it. The ball then backs out first.
        if roof.is_some_and(|it| !it.on_face || it.normal.dot(self.ahead) < -TRACE) {
            let back = self.push(head, -self.ahead * (radius + skin), radius).0;
            start =
                Some(self.push(back, lift, radius).0).filter(|it| it.y > start.y).unwrap_or(start);
        }
        let reach = self.reach - start.dot(self.ahead);
        let tries = ((start.y - self.lowest) / radius).ceil() as u32;
        for from in (0..tries).map(|i| start - Vector::Y * (radius * i as Real)) {
            // The ball's side must get over an edge that is at the very end of the reach.
            let (end, wall) = self.push(from, self.ahead * (reach + LEDGE_PACE * radius), radius);
            let (most, pace) = ((end - from).length(), LEDGE_PACE * radius);
            let mut is_covered = wall.is_some();
            for i in 1..=(most / pace).ceil() as u32 {
                let spot = from + self.ahead * most.min(pace * i as Real);
                let (centre, Some(met)) =
                    self.push(spot, Vector::Y * (self.lowest - spot.y), radius)
                else {
                    continue;
                };
                match self.rim_at(centre, &met) {
                    Some(rim) if self.is_wanted(&rim) => return Some(rim),
                    _ => is_covered |= met.point.y > self.lowest,
                }
            }
            if !is_covered {
                break;
            }
        }
        None
    }

    fn is_wanted(&self, Rim { edge, out, .. }: &Rim) -> bool {
        let slack = self.rules.resting();
        (self.lowest - slack..=self.highest + slack).contains(&edge.y)
            && (-slack..=self.rules.radius + self.reach + slack).contains(&-edge.dot(*out))
            && out.dot(self.ahead) <= -FACING
    }

    /// The ledge that the wide ball `met`, with its centre at `centre`.
    fn rim_at(&mut self, centre: Vector, met: &Contact) -> Option<Rim> {
        let Rules { radius, walkable, step, .. } = *self.rules;
        let out = Some(level(met.normal)).filter(|it| it.length() > TRACE)?.normalize();
        let (size, from) = (AXIS * radius, centre + Vector::Y * (OVER_EDGE * radius));
        let is_floor = |it: &Contact| it.source.walkable && it.normal.y >= walkable;
        // The flattest place, which is past a bevel or a rounded edge.
        let mut top = None::<Contact>;
        for inset in [4.0 * size, 0.5 * LEDGE_INSET * radius, LEDGE_INSET * radius] {
            let flattest = top.map_or(0.0, |it| it.normal.y + TRACE);
            if flattest < 1.0 {
                let spot = self.push(from, level(met.point - out * inset - from), size).0;
                let found = self.push(spot, Vector::Y * (met.point.y - inset - spot.y), size).1;
                top = found.filter(|it| is_floor(it) && it.normal.y > flattest).or(top);
            }
        }
        let top = top?;
        let rise = (top.point - met.point).dot(top.normal) / top.normal.y;
        let mut edge = met.point + Vector::Y * rise.max(0.0);
        // The ball meets an edge that slopes uphill of its centre, and its normal leans downhill.
        let along = top.normal.cross(met.normal);
        let out = along
            .cross(Vector::Y)
            .try_normalize()
            .filter(|_| along.length() > TRACE)
            .unwrap_or(out);
        if along.y.abs() > TRACE {
            edge += along * (level(centre - edge).dot(along) / level(along).length_squared());
        }
        let front = (edge + out * (LEDGE_PACE * radius)).with_y(centre.y.max(edge.y + size));
        let deep = edge.y - step.max(LEDGE_INSET * radius) - self.rules.resting() + 0.5 * size;
        let below = self.push(front, Vector::Y * (deep - front.y), size).1;
        // Well above what the ball met, the top may be that of the next course.
        let brink = if rise > NARROWEST_LEDGE * radius { top.point } else { edge };
        let is_ledge = below.is_none_or(|it| it.normal.y < walkable)
            && !is_seam(self.nearby, self.rules, brink, out, top.normal);
        is_ledge.then_some(Rim { edge, out, top })
    }

    /// Where a ball's centre stops on its way by `delta`, and what stopped it.
    fn push(&mut self, from: Vector, delta: Vector, radius: Real) -> (Vector, Option<Contact>) {
        // Going ahead it stops short of a wall, or its fall would catch on the seams in that.
        let gap = if delta.y == 0.0 && radius == self.rules.radius { self.rules.skin } else { 0.0 };
        let sweep = Sweep::bare(Capsule::ball(from, radius), delta, self.rules.slop);
        match self.nearby.sweep(&Sweep { guard: Guard::at(gap), ..sweep }) {
            Some(Hit { fraction, contact }) => (from + delta * fraction, Some(contact)),
            None => (from + delta, None),
        }
    }
}
