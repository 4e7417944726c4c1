//! Ladders.

use super::{Activity, Answer, Memory, Situation};
use crate::error::{self, Error};
use crate::{Solidity, Surface, TouchKind};
use rapier3d::math::{Real, Vector};

/// Skins. A sensor this near is entered, so that one which ends level with a floor reaches what stands there.
const TOUCHING: Real = 3.0;
/// Radii. A solid ladder this near is within reach.
const REACH: Real = 0.25;
/// Radii. A wall this near is what a sensor ladder hangs on.
const BACKING: Real = 1.0;
/// Share of its speed, sideways.
const SIDLE: Real = 0.5;

/// It climbs what the hooks call a [ladder](crate::Response::LADDER): a solid, a part of one, or a sensor.
///
/// The stick toward the ladder takes hold and climbs, and away from it descends. One that walks off the top
/// takes hold too. Jump leaps off, backward. A sensor with no wall behind it, such as a rope or a
/// side-scroller's ladder, is climbed by [`Intent::climb`](crate::Intent::climb), and through one-way floors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ladder {
    /// The speed up and down. Sideways it is half of that. Default 3.
    pub speed: Real,
    /// The speed away from the ladder in a jump. Default 4.
    pub leap_speed: Real,
}

impl Default for Ladder {
    fn default() -> Self {
        Self { speed: 3.0, leap_speed: 4.0 }
    }
}

/// A ladder within reach, and the face that it is climbed along, if it has one.
struct Rungs {
    ladder: Surface,
    face: Option<Surface>,
}

impl Ladder {
    setters! {
        with_speed => speed: Real,
        with_leap_speed => leap_speed: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        Self { speed: self.speed * factor, leap_speed: self.leap_speed * factor }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        error::positive(self.speed, "ladder.speed")?;
        error::not_negative(self.leap_speed, "ladder.leap_speed")
    }

    pub(super) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        if let Activity::Leap { velocity } = memory.activity
            && memory.grab_wait > 0.0
            && now.ground.is_none()
            && !now.is_jump_new
        {
            return Ok(Some(now.intent.going(velocity)));
        }
        let is_on = memory.activity == Activity::Ladder;
        let is_asked = now.push != Vector::ZERO || now.intent.climb != 0.0;
        let looks = is_on || memory.grab_wait == 0.0 && (is_asked || now.ground.is_none());
        let rungs = if looks { rungs(now, Vector::ZERO)? } else { None };
        let Some(Rungs { ladder, face }) = rungs else { return Ok(None) };
        let out = face.map_or(Vector::ZERO, |it| now.level(it.normal).normalize_or_zero());
        let wish = now.wish(self.speed);
        let climb = (now.wish_up(self.speed) - wish.dot(out)).clamp(-self.speed, self.speed);

        // It passes a one-way floor only if the ladder goes on under that.
        let below = -now.up * (now.probe.rules.height + 2.0 * REACH * now.probe.rules.radius);
        let drops = climb < 0.0 && face.is_none() && rungs_at(now, below)?;
        let leaves_ground = |ground: &crate::Footing| {
            let solidity = now.probe.scope().response_to(ground.collider, ground.subshape).solidity;
            climb > 0.0 || drops && solidity == Solidity::OneWay
        };
        let walks_off =
            face.is_some() && now.can_jump && now.ground.is_none() && now.is_spent(now.rise());
        let takes_hold = now.pushes_at(out) || now.wish_up(self.speed) != 0.0 || walks_off;
        if !(is_on || takes_hold) || !now.ground.as_ref().is_none_or(leaves_ground) {
            return Ok(None);
        } else if is_on && now.is_jump_new {
            memory.let_go();
            let away =
                if face.is_some() { out * self.leap_speed } else { now.wish(self.leap_speed) };

            memory.activity = Activity::Leap { velocity: away };
            let intent = now.intent.going(away).drive(away).gravity(true);
            return Ok(Some(intent.jump_at(now.config.jump_speed())));
        }

        let (probe, rules) = (&now.probe, now.probe.rules);
        let pull = face.map_or(Vector::ZERO, |it| {
            -it.normal * (it.distance - rules.skin).min(self.speed * now.dt)
        });
        let pull = now.unless_rounding(probe.free_part(pull)?);
        // From the ground it looks further, so that it does not set out on the last of a ladder.
        let least = if now.ground.is_some() { BACKING * rules.radius } else { 0.0 };
        let ahead = (climb * now.dt).clamp(least, rules.height);
        // Along the face and so over its top edge, unless a wall goes on above that.
        let along =
            face.map_or(now.up, |it| now.up.reject_from_normalized(it.normal).normalize_or_zero());
        let along =
            if along != now.up && probe.sweep(along * ahead)?.is_some() { now.up } else { along };
        let next = along * ahead + pull;
        let is_at_end = climb > 0.0 && !rungs_at(now, next)?;
        if is_at_end && now.ground.is_some() {
            return Ok(None);
        }
        memory.goes_on(Activity::Ladder);
        let is_floor = |it: Surface| it.kind == TouchKind::Floor;
        let tops_out =
            is_at_end && probe.moved(next).sweep(-now.up * rules.radius)?.is_some_and(is_floor);
        if tops_out {
            memory.let_go();
        }
        let climb = if is_at_end && !tops_out { 0.0 } else { climb };
        let velocity = along * climb + wish.reject_from_normalized(out) * SIDLE;
        let intent = now.floating(velocity).root_motion(pull).crouch(false).drop_through(drops);
        let intent = if face.is_some() { now.facing(intent, -out) } else { intent };
        Ok(Some(now.holding(intent, ladder.collider)))
    }
}

fn rungs_at(now: &Situation<'_>, shift: Vector) -> Result<bool, Error> {
    Ok(rungs(now, shift)?.is_some())
}

/// What the capsule could climb from `shift` away.
fn rungs(now: &Situation<'_>, shift: Vector) -> Result<Option<Rungs>, Error> {
    let (probe, rules) = (now.probe.moved(shift), now.probe.rules);
    let is_ladder = |it: &Surface| it.response.ladder && now.is_firm(it);
    let is_face =
        |it: &Surface| it.kind == TouchKind::Wall && it.normal.dot(now.up) < rules.walkable;
    if let Some(ladder) =
        probe.nearest(rules.skin + REACH * rules.radius, |it| is_face(it) && is_ladder(it))?
    {
        return Ok(Some(Rungs { ladder, face: Some(ladder) }));
    }
    let Some(ladder) = probe.nearest_sensor(TOUCHING * rules.skin, is_ladder)? else {
        return Ok(None);
    };
    let is_backing =
        |it: &Surface| is_face(it) && it.response.walkable && !now.is_light(it.collider);
    Ok(Some(Rungs {
        ladder,
        face: probe.nearest(rules.skin + BACKING * rules.radius, is_backing)?,
    }))
}
