//! Ladders.

use super::{Activity, Answer, Memory, Situation, Swim};
use crate::error::{self, Error};
use crate::{Footing, Solidity, Surface, TouchKind};
use rapier3d::math::{Real, Vector};

/// Skins. A sensor this near is entered, so that one which ends level with a floor reaches what stands there.
const TOUCHING: Real = 3.0;
/// Radii. A solid ladder this near is within reach.
const REACH: Real = 0.25;
/// Radii. One that it is on is kept this far off, and a wall this near is what a sensor hangs on.
const HELD: Real = 0.75;
/// Upward part of a normal. With more, the capsule is over a top edge, and not beside a face.
const OVER: Real = 0.2;
/// Share of its speed, sideways.
const SIDLE: Real = 0.5;

/// It climbs what the hooks call a [ladder](crate::Response::LADDER): a solid, a part of one, or a sensor.
///
/// The stick toward the ladder takes hold and climbs, and away from it descends; one that points more along
/// it than at it goes sideways. One that walks off the top takes hold too. Jump leaps off backward, and crouch or
/// [drop](crate::Intent::drop_through) lets go. It ducks under a roof by itself.
///
/// [`Intent::climb`](crate::Intent::climb) overrides the stick. A sensor with no wall behind it, such as a rope or a
/// side-scroller's ladder, is climbed by that alone, and through one-way floors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ladder {
    /// The speed up and down. Sideways it is half of that. Default 3.
    pub speed: Real,
    /// The speed away from the ladder in a leap. Default 4.
    pub leap_speed: Real,
    /// How high the feet rise in a leap, under the config's gravity. Default 1.2.
    pub leap_height: Real,
}

impl Default for Ladder {
    fn default() -> Self {
        Self { speed: 3.0, leap_speed: 4.0, leap_height: 1.2 }
    }
}

/// A ladder, and the swim that may take over at its foot.
pub(super) struct Climbing(Ladder, Option<Swim>);

/// A ladder within reach, and the face that it is climbed along, if it has one.
struct Rungs {
    ladder: Surface,
    face: Option<Surface>,
}

impl Ladder {
    setters! {
        with_speed => speed: Real,
        with_leap_speed => leap_speed: Real,
        with_leap_height => leap_height: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        let [speed, leap_speed, leap_height] =
            [self.speed, self.leap_speed, self.leap_height].map(|it| it * factor);
        Self { speed, leap_speed, leap_height }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::positive(self.speed, "ladder.speed")?;
        error::not_negative(self.leap_speed, "ladder.leap_speed")?;
        error::not_negative(self.leap_height, "ladder.leap_height")
    }

    pub(super) fn with(self, swim: Option<Swim>) -> Climbing {
        Climbing(self, swim)
    }

    /// After a leap, the stick does not steer it back until it may take hold again.
    pub(super) fn leap_on(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let leaps =
            memory.activity == Activity::Leap && memory.grab_wait > 0.0 && now.ground.is_none();
        Ok(leaps.then(|| {
            memory.goes_on(Activity::Leap);
            now.coasting()
        }))
    }

    fn take_hold(&self, now: &Situation<'_>) -> Result<Option<Rungs>, Error> {
        if now.has_walked_off {
            let behind = now.probe.rules.radius + now.level(now.velocity).length() * now.dt;
            let is_top = |it: &Rungs| {
                it.face.is_some_and(|face| face.normal.dot(now.up) > OVER)
                    && now.pushes_at(-it.out(now))
            };
            if let Some(rungs) =
                Rungs::near(now, Vector::ZERO, Some(behind), Vector::ZERO)?.filter(is_top)
            {
                return Ok(Some(rungs));
            }
        }
        let climbs = now.wish_up(self.speed) != 0.0;
        if !climbs && now.heading().is_none() {
            return Ok(None);
        }
        Ok(Rungs::near(now, Vector::ZERO, None, Vector::ZERO)?
            .filter(|it| climbs || now.pushes_at(it.out(now))))
    }

    /// Goes up at the speed `climb`, and across at `side`.
    fn climb(
        &self,
        memory: &mut Memory,
        now: &Situation<'_>,
        rungs: &Rungs,
        climb: Real,
        side: Vector,
    ) -> Answer {
        let (probe, rules, face) = (&now.probe, now.probe.rules, rungs.face);
        let goes_on =
            |shift: Vector| Rungs::near(now, shift, None, rungs.out(now)).map(|it| it.is_some());
        // It passes a one-way floor only if the ladder goes on under that.
        let drops = climb < 0.0
            && face.is_none()
            && goes_on(-now.up * (rules.height + HELD * rules.radius))?;
        let is_one_way = |it: Footing| {
            probe.scope().response_to(it.collider, it.subshape).solidity == Solidity::OneWay
        };
        if now.ground.is_some_and(|ground| climb <= 0.0 && !(drops && is_one_way(ground))) {
            return Ok(None);
        }
        // One that has run past the top comes back as fast.
        let most = self.speed.max(now.level(now.velocity).length()) * now.dt;
        let pull = face.map_or(Vector::ZERO, |Surface { normal, distance, .. }| {
            // On the way down, to touch the top edge would be to stand on it again. So it only gets in line.
            let is_leaving = climb < 0.0 && normal.dot(now.up) >= 0.9 * rules.walkable;
            let (way, lean) =
                if is_leaving { now.level(normal) } else { normal }.normalize_and_length();
            let gap = (distance + rules.radius) * lean - rules.radius - rules.skin;
            -way * gap.clamp(if is_leaving { 0.0 } else { -most }, most)
        });
        let pull = now.unless_rounding(probe.free_part(pull)?);
        // From the ground it looks further, so that it does not set out on the last of a ladder.
        let least = if now.ground.is_some() { rules.radius } else { 0.0 };
        let ahead = (climb * now.dt).clamp(least, rules.height);
        // Along the face and so over its top edge, unless a wall goes on above that.
        let along =
            face.map_or(now.up, |it| now.up.reject_from_normalized(it.normal).normalize_or_zero());
        let along =
            if along != now.up && probe.sweep(along * ahead)?.is_some() { now.up } else { along };
        let next = along * ahead + pull;
        let is_at_end = climb > 0.0 && !goes_on(next)?;
        if is_at_end && now.ground.is_some() {
            return Ok(None);
        }
        memory.goes_on(Activity::Ladder { out: rungs.out(now) });
        let is_floor = |it: Surface| it.kind == TouchKind::Floor;
        let tops_out =
            is_at_end && probe.moved(next).sweep(-now.up * rules.radius)?.is_some_and(is_floor);
        if tops_out {
            memory.let_go();
        }
        let velocity = along * if is_at_end && !tops_out { 0.0 } else { climb } + side;
        let is_roof = |it: Surface| it.kind == TouchKind::Ceiling;
        let ducks = climb > 0.0 && probe.sweep(now.up * (ahead + rules.skin))?.is_some_and(is_roof);
        let intent = now.floating(velocity).root_motion(pull).crouch(ducks).drop_through(drops);
        let intent = if face.is_some() { now.facing(intent, -rungs.out(now)) } else { intent };
        Ok(Some(now.holding(intent, rungs.ladder.collider)))
    }
}

impl Climbing {
    pub(super) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let (Self(ladder, swim), is_on) =
            (self, matches!(memory.activity, Activity::Ladder { .. }));
        let rungs = match memory.activity {
            _ if now.lets_go() => None,
            Activity::Ladder { out } => {
                Rungs::near(now, Vector::ZERO, Some(HELD * now.probe.rules.radius), out)?
            }
            _ if memory.grab_wait > 0.0 => None,
            _ => ladder.take_hold(now)?,
        };
        // With the stick away from it, a swimmer swims off, and does not climb down to the bottom.
        let floats = |it: &Rungs| match swim
            .filter(|_| now.pushes_at(-it.out(now)) && now.intent.climb == 0.0)
        {
            Some(swim) => swim.floats(now),
            None => Ok(false),
        };
        let swims_off = rungs.as_ref().map_or(Ok(false), floats)?;
        let Some(rungs) = rungs.filter(|_| !swims_off) else {
            if is_on {
                memory.let_go();
            }
            return Ok(None);
        };
        let (out, wish) = (rungs.out(now), now.wish(ladder.speed));
        if is_on && now.is_jump_new {
            let velocity = if rungs.face.is_some() {
                out * ladder.leap_speed
            } else {
                now.wish(ladder.leap_speed)
            };
            memory.let_go();
            memory.goes_on(Activity::Leap);
            return Ok(Some(
                now.flying(velocity).jump_at(now.config.speed_to_rise(ladder.leap_height)),
            ));
        }
        let climb =
            Some(now.wish_up(ladder.speed)).filter(|it| *it != 0.0).unwrap_or(-wish.dot(out));
        let side = wish.reject_from_normalized(out);
        let side = side.clamp_length_max((side.length() - climb.abs()).max(0.0)) * SIDLE;
        ladder.climb(memory, now, &rungs, climb, side)
    }
}

impl Rungs {
    /// What the capsule could climb from `shift` away. One that has hold already `keeps` it from further off.
    /// A face that is turned against `out` is another ladder's, across from its own.
    fn near(
        now: &Situation<'_>,
        shift: Vector,
        keeps: Option<Real>,
        out: Vector,
    ) -> Result<Option<Self>, Error> {
        let (probe, rules) = (now.probe.moved(shift), now.probe.rules);
        let keeps = keeps.map(|it| (it + rules.skin).min(probe.furthest()));
        // Well past the slope limit, so that there is no doubt of the floor where the ladder ends.
        let flattest = rules.walkable.midpoint(1.0);
        let is_ladder = |it: &Surface| it.response.ladder && now.is_firm(it);
        let is_face = |it: &Surface| {
            it.kind != TouchKind::Ceiling
                && it.normal.dot(now.up) < flattest
                && it.normal.dot(out) >= 0.0
        };
        let reach = keeps.unwrap_or(rules.skin + REACH * rules.radius);
        if let Some(ladder) = probe.nearest(reach, |it| is_face(it) && is_ladder(it))? {
            return Ok(Some(Self { ladder, face: Some(ladder) }));
        }
        let touching = TOUCHING * rules.skin;
        let Some(ladder) =
            probe.nearest_sensor(keeps.map_or(touching, |it| it.max(touching)), is_ladder)?
        else {
            return Ok(None);
        };
        let is_backing =
            |it: &Surface| is_face(it) && it.response.walkable && !now.is_light(it.collider);
        let face = probe.nearest(reach.max(rules.skin + HELD * rules.radius), is_backing)?;
        // Further off, only the top of a wall shows that it is still on its way down to the sensor.
        let is_over = face.is_some_and(|it| it.normal.dot(now.up) > OVER);
        Ok((is_over || ladder.distance <= touching).then_some(Self { ladder, face }))
    }

    /// The level way out from its face, or zero.
    fn out(&self, now: &Situation<'_>) -> Vector {
        self.face.map_or(Vector::ZERO, |it| now.level(it.normal).normalize_or_zero())
    }
}
