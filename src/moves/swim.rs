//! Swimming.

use super::{Activity, Answer, Mantle, Memory, Situation};
use crate::error::{self, Error};
use crate::math::{decay, mean_decay, rounding};
use crate::tolerances::{SAME_MOVE, TRACE};
use crate::{Intent, Ledge, Surface, TouchKind};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

/// Per second. It closes on the depth at which it floats at this rate, and so never bobs.
const CALMING: Real = 4.0;
/// Share of the depth at which it floats. With less of it in the water, it is still falling or flying.
const WET: Real = 0.25;
/// Radii. A swimmer this near to floating can reach a bank, and a bank this near is within reach.
const NEAR: Real = 0.5;
/// Radii. The most by which it floats too high or too low, far from the origin.
const THERE: Real = 0.05;
/// Sine, of 6°. Under a roof that slopes less, a swimmer that floats up stays where it is.
const GRIP: Real = 0.1;

/// It swims in a sensor that the hooks call [water](crate::Response::WATER), where that is too deep to stand
/// in. Drag brings it to the speed that it asks for, and it floats up to a calm surface. It goes with the water's
/// body and its current, though a jump or a dash leaves the current behind.
///
/// Jump and crouch swim up and down, as [`Intent::climb`](crate::Intent::climb) does. Crouch makes it short
/// too, for a tunnel. At the surface, [`Intent::jump_at`](crate::Intent::jump_at)
/// jumps out. It walks out up a beach or steps, and
/// climbs a bank that it pushes at, which is reported as a [`Mantle`](super::Mantle).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swim {
    /// Its speed through the water. Default 3.
    pub speed: Real,
    /// The rate, per second, at which the water takes away any other speed. A dive goes at most its speed
    /// over this deep. Default 4.
    pub drag: Real,
    /// The speed at which it floats up, unless it swims down. At 0 it stays where it is. Default 1.
    pub buoyancy: Real,
    /// How much of its standing height is under water when it floats, from 0.1 to 1. Default 0.7.
    pub draft: Real,
    /// The highest bank that it climbs, above the water. Default 0.6.
    pub bank_height: Real,
    /// How high the feet rise when jump is pressed at the surface. Default 0: it does not jump.
    pub jump_height: Real,
}

impl Default for Swim {
    fn default() -> Self {
        Self {
            speed: 3.0,
            drag: 4.0,
            buoyancy: 1.0,
            draft: 0.7,
            bank_height: 0.6,
            jump_height: 0.0,
        }
    }
}

/// A swim, and the climb that ends it.
pub(super) struct Swimming(Swim, Mantle);

impl Swim {
    setters! {
        with_speed => speed: Real,
        with_drag => drag: Real,
        with_buoyancy => buoyancy: Real,
        with_draft => draft: Real,
        with_bank_height => bank_height: Real,
        with_jump_height => jump_height: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        let [speed, buoyancy, bank_height] =
            [self.speed, self.buoyancy, self.bank_height].map(|it| it * factor);
        Self { speed, buoyancy, bank_height, jump_height: self.jump_height * factor, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::not_negative(self.speed, "swim.speed")?;
        error::positive(self.drag, "swim.drag")?;
        error::not_negative(self.buoyancy, "swim.buoyancy")?;
        error::config((0.1..=1.0).contains(&self.draft), "swim.draft", "from 0.1 to 1")?;
        error::not_negative(self.bank_height, "swim.bank_height")?;
        error::not_negative(self.jump_height, "swim.jump_height")
    }

    pub(super) fn with(self, climb: Mantle) -> Swimming {
        Swimming(self, climb)
    }

    /// Whether it is deep enough in water to float.
    pub(super) fn floats(&self, now: &Situation<'_>) -> Result<bool, Error> {
        Ok(deepest(now)?.is_some_and(|(_, depth)| depth >= self.draft * now.config.mover.height))
    }

    /// Another move's `intent`. In water that is free movement, so that no move of the air follows it.
    pub(super) fn bear(&self, now: &Situation<'_>, intent: Intent) -> Result<Intent, Error> {
        let water = self.wet(now)?.filter(|_| now.ground.is_none());
        Ok(water.map_or(intent, |(water, _)| intent.free(0.0).hold(water.collider)))
    }

    /// The water that it is well into, and its depth there.
    fn wet(&self, now: &Situation<'_>) -> Result<Option<(Surface, Real)>, Error> {
        Ok(deepest(now)?.filter(|(_, depth)| *depth > WET * (self.draft * now.config.mover.height)))
    }

    /// The speed along up that drag brings it to. It is `under` that far below where it floats.
    fn rise(&self, now: &Situation<'_>, under: Real) -> Real {
        let buttons = Real::from(i8::from(now.intent.jump) - i8::from(now.intent.crouch));
        let asked = (now.wish_up(self.speed) + buttons * self.speed).clamp(-self.speed, self.speed);
        match under {
            _ if under < 0.0 => asked.min(0.0) + under * CALMING,
            _ if asked < 0.0 => asked,
            _ => asked.max(self.buoyancy),
        }
    }

    /// Its velocity after this tick, and the way that it goes in it.
    fn stroke(&self, now: &Situation<'_>, current: Vector, under: Real) -> (Vector, Vector) {
        // Exact for a steady goal, so that a dive is as deep at any tick rate.
        let dragged = |before: Vector, goal: Vector| {
            // Drag alone would never quite bring it to rest.
            let lag = now.unless_rounding((before - goal) / CALMING) * CALMING;
            [decay, mean_decay].map(|share| goal + lag * share(self.drag, now.dt))
        };
        let (upwelling, course) = (current.dot(now.up), now.wish(self.speed) + now.level(current));
        let (lift, speed) = (self.rise(now, under) + upwelling, now.velocity.length());
        // It would drift for ever along a roof that is all but level.
        let is_held = course == Vector::ZERO && speed < GRIP * lift && now.rise() < GRIP * speed;
        let before = if is_held { now.up * now.rise() } else { now.velocity };
        // As one, or a slow start along a sloping roof would be taken for rounding in each tick.
        let whole = dragged(before, course + now.up * lift);
        // Where up is along no axis, rounding leaves a level part of what only rises.
        let is_noise = |it: Vector| now.level(it).length() <= SAME_MOVE * rounding(it);
        let level = whole.map(|it| if is_noise(it) { Vector::ZERO } else { now.level(it) });
        let mut rise = whole.map(|it| it.project_onto_normalized(now.up));
        // Only what is thrown faster than it swims breaks the surface.
        let fastest = self.speed.max(self.buoyancy) + upwelling.max(0.0);
        let calm = under.max(0.0) * CALMING * mean_decay(CALMING, now.dt);
        if rise[1].dot(now.up) > calm && rise[0].dot(now.up) <= (1.0 + TRACE) * fastest {
            rise = [now.up * calm; 2];
        }
        (level[0] + rise[0], (level[1] + rise[1]) * now.dt)
    }
}

impl Swimming {
    pub(super) fn steer(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let (Self(swim, climb), rules) = (self, now.probe.rules);
        let (draft, was_swimming) =
            (swim.draft * now.config.mover.height, memory.activity == Activity::Swim);
        let Some((water, depth)) = swim.wet(now)? else {
            // It keeps the speed at which it came out.
            return Ok(was_swimming.then(|| now.intent.drive(now.velocity).gravity(true)));
        };
        // So near, the rounding of its position would swallow a tick's way or turn it aside, and it would never arrive.
        let lost = 2.0 * rules.rounding(now.probe.feet()) / (CALMING * now.dt);
        let is_there = (depth - draft).abs() <= lost.min(THERE * rules.radius);
        let under =
            if is_there { 0.0 } else { now.unless_rounding(now.up * (depth - draft)).dot(now.up) };
        // A skin either way, so that it does not flicker where it can only just stand.
        let spare = if was_swimming { -rules.skin } else { rules.skin } - under;
        // The edge of a step is ground too, and would stop a swim before it lifted it by that.
        let is_on_step =
            now.ground.is_some() && under <= if was_swimming { 0.5 } else { 1.0 } * rules.skin;
        if is_on_step
            || spare > 0.0
                && now.probe.sweep(-now.up * spare)?.is_some_and(|it| it.kind == TouchKind::Floor)
        {
            return Ok(None);
        }
        let is_afloat = under.abs() <= NEAR * rules.radius;
        let jumps = was_swimming && is_afloat && now.is_jump_new && swim.jump_height > 0.0;
        let rises = memory.activity == Activity::Breach && !now.is_spent(now.rise());
        if jumps || rises || is_afloat && now.intent.has_own_jump() {
            memory.goes_on(Activity::Breach);
            let speed = now.config.speed_to_rise(swim.jump_height);
            return Ok(Some(if jumps { now.intent.jump_at(speed) } else { now.intent }));
        }
        if let Some(way) = now.heading().filter(|_| is_afloat && memory.grab_wait == 0.0)
            && let Some(bank) = bank_ahead(now, way, depth + swim.bank_height)?
            && let Some(climbing) = climb.climb(memory, now, &bank)?
        {
            return Ok(Some(climbing));
        }

        let (velocity, way) = swim.stroke(now, water.response.surface_velocity, under);
        memory.goes_on(Activity::Swim);
        let intent = now.floating(velocity).root_motion(way - velocity * now.dt);
        Ok(Some(intent.hold(water.collider)))
    }
}

/// The top of a bank, up to `height` above its feet. Those meet a sloping one far from its top.
fn bank_ahead(now: &Situation<'_>, way: Vector, height: Real) -> Result<Option<Ledge>, Error> {
    let near = NEAR * now.probe.rules.radius;
    let face = now.probe.sweep(way * near)?.filter(|it| it.kind == TouchKind::Wall);
    let lean = face.map_or(0.0, |it| it.normal.dot(now.up) / now.level(it.normal).length());
    // A face that is flatter than 45° is out of reach, whatever the slope limit.
    now.ledge(Vector::ZERO, way, near + lean.clamp(0.0, 1.0) * height, 0.0..=height)
}

/// The water that it is deepest in, and that depth.
fn deepest(now: &Situation<'_>) -> Result<Option<(Surface, Real)>, Error> {
    let mut deepest = None::<(Surface, Real)>;
    for sensor in now.sensors {
        if let Some(depth) =
            now.probe.depth_in(*sensor).filter(|it| deepest.is_none_or(|(_, most)| *it > most))
            && let Some(water) = water_of(now, *sensor)?
        {
            deepest = Some((water, depth));
        }
    }
    // Water that is stacked on that has the true surface.
    let Some((water, depth)) = deepest else { return Ok(None) };
    let (above, mut more) = (now.probe.moved(now.up * depth), 0.0);
    for sensor in now.sensors.iter().filter(|it| **it != water.collider) {
        if let Some(depth) = above.depth_in(*sensor).filter(|it| *it > more)
            && water_of(now, *sensor)?.is_some()
        {
            more = depth;
        }
    }
    Ok(Some((water, depth + more)))
}

fn water_of(now: &Situation<'_>, sensor: ColliderHandle) -> Result<Option<Surface>, Error> {
    now.probe.nearest_sensor(0.0, |it| it.collider == sensor && it.response.water)
}
