//! Hanging from a ledge.

use super::{Activity, Answer, Mantle, Memory, Situation};
use crate::error::{self, Error};
use crate::math::cosine;
use crate::{Intent, Ledge};
use rapier3d::math::{Real, Vector};

/// Radii. An edge this far from its hands is still caught and held.
const GRIP: Real = 0.5;
/// Cosine. It lets go when the stick is within 40° of straight back, so that a shimmy may stray.
const AWAY: Real = 0.77;
/// Cosine, of 45°. A shimmy round a corner stops here, before the same stick would let go.
const ROUND: Real = 0.7;
/// Cosine. A stick within 25° of the wall is not a shimmy.
const SQUARE: Real = 0.9;
/// Heights a second. It pulls itself into place at this speed.
const PULL: Real = 2.0;

/// On its way down, it catches a ledge that it pushes at as that passes its hands. It then goes with the
/// ledge, and the stick shimmies along it.
///
/// Jump [climbs](super::Mantle) it, or jumps straight up if there is no room. Crouch, drop, or the stick away
/// from the wall lets go; a jump within the coyote time then leaps off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hang {
    /// How far its hands are above its feet, as a share of its standing height, from 0.5 to 1.5. Default 1.
    pub hands: Real,
    /// How far off the edge may be, beside what a wall that leans back by up to 15° adds. Default 0.2.
    pub reach: Real,
    /// The speed along the ledge. Default 1.5.
    pub shimmy_speed: Real,
}

impl Default for Hang {
    fn default() -> Self {
        Self { hands: 1.0, reach: 0.2, shimmy_speed: 1.5 }
    }
}

/// A hang, and the climb that ends it.
pub(super) struct Hanging(Hang, Mantle);

impl Hang {
    setters! {
        with_hands => hands: Real,
        with_reach => reach: Real,
        with_shimmy_speed => shimmy_speed: Real,
    }

    pub(super) fn scaled(self, factor: Real) -> Self {
        Self { reach: self.reach * factor, shimmy_speed: self.shimmy_speed * factor, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        error::config((0.5..=1.5).contains(&self.hands), "hang.hands", "from 0.5 to 1.5")?;
        error::not_negative(self.reach, "hang.reach")?;
        error::not_negative(self.shimmy_speed, "hang.shimmy_speed")
    }

    pub(super) fn with(self, climb: Mantle) -> Hanging {
        Hanging(self, climb)
    }

    fn hand_height(&self, now: &Situation<'_>) -> Real {
        self.hands * now.config.mover.height
    }

    /// The ledge within its grip from `shift` away, or one that is up to `fall` lower.
    fn ledge(
        &self,
        now: &Situation<'_>,
        shift: Vector,
        way: Vector,
        fall: Real,
    ) -> Result<Option<Ledge>, Error> {
        let (hands, grip) = (self.hand_height(now), GRIP * now.probe.rules.radius);
        // A wall that leans back keeps its feet off, and so the edge.
        let lean = now.wall_against(way)?.map_or(0.0, |it| it.normal.dot(now.up).max(0.0));
        now.ledge(
            shift,
            way,
            self.reach + now.probe.rules.skin + lean * hands,
            hands - grip - fall..=hands + grip,
        )
    }

    pub(super) fn start(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let lets_go = now.lets_go() || now.is_crouched || now.intent.climb < 0.0;
        let is_ready = now.ground.is_none() && memory.grab_wait == 0.0 && !lets_go;
        let Some(way) = now.heading().filter(|_| is_ready) else { return Ok(None) };
        let fall = |rise: Real| (now.config.gravity * now.dt - rise) * now.dt;
        let passes = |it: &Ledge| {
            let rise = now.rise_past(&it.top);
            now.is_spent(rise) && it.height + fall(rise) >= self.hand_height(now)
        };
        let ledge = self.ledge(now, Vector::ZERO, way, fall(now.rise()).max(0.0))?;
        let Some(ledge) = ledge.filter(passes) else { return Ok(None) };
        let pull = self.pull(now, &ledge)?;
        Ok(Some(Self::hang(memory, now, &ledge, pull, Vector::ZERO)))
    }

    /// How far it is from its place under `ledge`, up and inward.
    fn offset(&self, now: &Situation<'_>, ledge: &Ledge) -> [Real; 2] {
        [ledge.height - self.hand_height(now), ledge.top.distance - now.probe.rules.skin]
    }

    /// This tick's share of the way into its place.
    fn pull(&self, now: &Situation<'_>, ledge: &Ledge) -> Result<Vector, Error> {
        let most = PULL * now.config.mover.height * now.dt;
        let [rise, inward] = self.offset(now, ledge).map(|it| it.min(most));
        // Along a wall that leans into its way.
        let wall = now.probe.sweep(now.up * rise)?.filter(|it| now.probe.is_upright(it));
        let along = wall.map_or(now.up, |it| now.up.reject_from_normalized(it.normal));
        let mut pull = Vector::ZERO;
        for part in [-ledge.normal * inward, along * rise].map(|it| now.probe.rules.in_plane(it)) {
            pull += now.unless_rounding(now.probe.free_part(part)?);
        }
        Ok(pull)
    }

    /// On a broken edge, the ledge that is found after a `pull` may send it back again.
    fn gains(&self, now: &Situation<'_>, ledge: &Ledge, pull: Vector) -> Result<bool, Error> {
        let off = |ledge: &Ledge| self.offset(now, ledge).map(Real::abs).iter().sum::<Real>();
        let next = self.ledge(now, pull, -ledge.normal, 0.0)?;
        Ok(next.is_some_and(|next| off(&next) < off(ledge)))
    }

    fn hang(
        memory: &mut Memory,
        now: &Situation<'_>,
        ledge: &Ledge,
        pull: Vector,
        shimmy: Vector,
    ) -> Intent {
        memory.goes_on(Activity::Hang { normal: ledge.normal });
        let intent = now.floating(shimmy / now.dt).root_motion(pull).crouch(false);
        now.holding(now.facing(intent, -ledge.normal), ledge.top.collider)
    }
}

impl Hanging {
    pub(super) fn go_on(&self, memory: &mut Memory, now: &Situation<'_>) -> Answer {
        let (Self(hang, climb), Activity::Hang { normal }) = (self, memory.activity) else {
            return Ok(None);
        };
        let pulls_away = now.heading().is_some_and(|way| cosine(way, normal) > AWAY);
        let lets_go =
            pulls_away || now.lets_go() || now.intent.climb < -0.5 || now.ground.is_some();
        let ledge = if lets_go { None } else { hang.ledge(now, Vector::ZERO, -normal, 0.0)? };
        let Some(ledge) = ledge else {
            memory.let_go();
            return Ok(None);
        };
        if now.is_jump_new || now.intent.climb > 0.5 {
            let climbing = climb.climb(memory, now, &ledge)?;
            if climbing.is_some() {
                return Ok(climbing);
            } else if now.is_jump_new {
                memory.let_go();
                return Ok(Some(now.intent.jump_at(now.config.jump_speed())));
            }
        }
        let shimmy = now.wish(hang.shimmy_speed).reject_from_normalized(ledge.normal) * now.dt;
        let shimmy =
            now.probe.rules.in_plane(shimmy).clamp_length_max(GRIP * now.probe.rules.radius);
        let is_asked = now.heading().is_some_and(|way| cosine(way, ledge.normal) > -SQUARE)
            && shimmy.length() > now.probe.rules.slop;
        let is_held =
            |next: Ledge| now.heading().is_some_and(|way| cosine(way, next.normal) < ROUND);
        let goes_on = is_asked && hang.ledge(now, shimmy, -ledge.normal, 0.0)?.is_some_and(is_held);
        let pull = hang.pull(now, &ledge)?;
        if goes_on {
            return Ok(Some(Hang::hang(memory, now, &ledge, pull, shimmy)));
        } else if pull != Vector::ZERO && hang.gains(now, &ledge, pull)? {
            return Ok(Some(Hang::hang(memory, now, &ledge, pull, Vector::ZERO)));
        }
        // At rest it goes on looking one way, and so finds the same ledge to the last bit, and can sleep.
        let normal = if ledge.top.velocity == Vector::ZERO { normal } else { ledge.normal };
        Ok(Some(Hang::hang(memory, now, &Ledge { normal, ..ledge }, Vector::ZERO, Vector::ZERO)))
    }
}
