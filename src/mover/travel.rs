//! One whole move.
//!
//! 1. Gather the parts that the move is likely to reach.
//! 2. Follow the last step: ride the platform, and give way to what moved against the capsule. A
//!    `Character` has done that already, and may have a turn of up to follow.
//! 3. Depenetrate: get out of whatever is nearer than the skin.
//! 4. Let soft colliders bend the request.
//! 5. Cut the move into short pieces. Walk each one if the capsule is on the ground and was not
//!    asked to rise; otherwise fly it.
//! 6. Report what the capsule ends on.
//! 7. If the same push would take it back from there, stay at the start.

use super::choose::{Stride, advances};
use super::ground::Ground;
use super::motion::Motion;
use super::swing::{Outset, Swing};
use super::trial::{Stance, Trial};
use super::{Movement, Pivot, Rules, Support, survey};
use crate::math::level;
use crate::nearby::{Contact, Region, Scope};
use crate::shortcuts::Shortcut;
use crate::store::List;
use crate::tolerances::{KEPT, SKIN_LOST, STILL, TRACE};
use rapier3d::math::{Real, Vector};

/// A move whose values have been checked.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// A point on the line of the capsule's axis: the position that the game stores.
    pub origin: Vector,
    /// How far the feet are above `origin`.
    pub feet_height: Real,
    pub translation: Vector,
    /// The part of the translation that is a slide down a steep face. It is made last and ends at the
    /// ground, so pushing into the face cannot cancel it.
    pub sliding: Vector,
    /// It is the first move after a step, and works out from velocities what that did to the capsule.
    pub follows_step: bool,
    /// If up has turned since the last move.
    pub pivot: Option<Pivot>,
    pub free: bool,
    pub climbs: Climbs,
}

/// The steep faces that a push through the air may carry the capsule up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Climbs {
    None,
    Characters,
    All,
}

impl Request {
    pub fn new(feet: Vector, translation: Vector) -> Self {
        Self {
            origin: feet,
            feet_height: 0.0,
            translation,
            sliding: Vector::ZERO,
            follows_step: false,
            pivot: None,
            free: false,
            climbs: Climbs::None,
        }
    }
}

pub(crate) fn travel(rules: &Rules, scope: Scope<'_>, request: &Request) -> Movement {
    let mut movement = Movement::still(Support::Air, rules.up);
    travel_into(&mut movement, rules, &scope, request);
    movement
}

/// Fills in a [still](Movement::still) movement, which is large enough for a copy to cost time.
pub(crate) fn travel_into(
    movement: &mut Movement,
    rules: &Rules,
    scope: &Scope<'_>,
    request: &Request,
) {
    if let Some(outset) = travel_once(movement, rules, scope, request) {
        Swing { rules, scope, request, outset }.damp(movement);
    }
}

/// Says where it began, if it may be the start of a [`Swing`].
pub(super) fn travel_once(
    movement: &mut Movement,
    rules: &Rules,
    scope: &Scope<'_>,
    request: &Request,
) -> Option<Outset> {
    (movement.free, movement.lock) = (request.free, rules.lock);
    let (mut moved, mut swing) = (None, None);
    Motion::run(rules, scope, request, |motion| {
        if !motion.nearby.movers.is_empty() {
            moved = motion.follow_step();
        }
        if moved.is_none() {
            swing = motion.make(movement, request);
        }
    });
    if let Some((drift, passage)) = &moved {
        let drift = *drift;
        let scope = Scope { drift, held_back: &passage.held_back, ..*scope };
        let (start, origin) = (request.origin, request.origin + passage.shift());
        let translation = passage.rest_of(request.translation);
        let request = Request { origin, translation, follows_step: false, ..*request };
        travel_into(movement, rules, &scope, &request);
        passage.report(movement, rules);
        if !passage.held_back.is_empty() {
            let feet = start + rules.up * request.feet_height + movement.translation;
            survey::own_up(movement, rules, Scope { held_back: &[], ..scope }, feet);
        }
    }
    swing
}

impl Motion<'_> {
    /// Whether it has met anything still that is new or round. Along flat faces the next move goes the same way.
    fn meets_new(&self, from: Stance, to: Stance) -> bool {
        let is_known = |now: &Contact| self.touched(from).iter().any(|was| now.is_twin_of(was));
        self.touched(to).iter().any(|it| it.is_still() && !is_known(it))
    }

    #[inline(always)]
    fn make(&mut self, movement: &mut Movement, request: &Request) -> Option<Outset> {
        let base = self.capsule.base;
        let reach = Region::at(&self.capsule, self.rules.skin + self.touch_reach);
        let mut stance = match self.nearby.is_empty(&reach) && Shortcut::PlainMove.is_on() {
            true => Stance { base, contacts: List::EMPTY },
            false => self.stance(base),
        };
        if let Some(pivot) = request.pivot {
            stance = self.turn(stance, pivot);
            movement.folded = self.capsule.length < self.rules.capsule().length;
        }
        let mut stuck = false;
        if self.is_thronged() || !self.has_skin(stance) {
            (stance, stuck) = self.depenetrate(stance);
        }
        movement.pushed_out = self.nearby.frame.to_world(stance.base - self.capsule.base);

        let mut translation = self.in_plane(self.nearby.frame.to_frame(request.translation));
        if self.nearby.saw_soft {
            translation = self.soften(&mut movement.touches, stance.base, translation);
        }
        let is_usual = !(stuck || movement.folded || self.is_thronged());
        let plain = (is_usual && request.sliding == Vector::ZERO)
            .then(|| self.go_plainly(movement, &stance, translation));
        let Arrival { end, was_grounded, may_swing } = match plain.flatten() {
            Some(end) => Arrival { end, was_grounded: movement.is_grounded(), may_swing: false },
            None => self.journey(movement, request, (stance, stuck), translation),
        };

        let moved = end - self.capsule.base;
        // A position rounds along each axis apart, so one that stands, or floats under a roof, would creep or tremble by what is left.
        let falls = level(translation).length() <= -TRACE * translation.y;
        let floats = self.free && level(translation).length() < TRACE * translation.y;
        if falls && self.stands_still(movement, moved, was_grounded)
            || floats && !advances(moved, translation) && self.is_trace(movement, moved)
        {
            movement.pushed_out = Vector::ZERO;
        } else {
            movement.translation = self.nearby.frame.to_world(moved);
        }
        may_swing.then_some(if was_grounded { Outset::Ground } else { Outset::Air })
    }

    #[inline]
    fn is_trace(&self, movement: &Movement, moved: Vector) -> bool {
        let still = match movement.touches.iter().all(|it| it.gap >= 0.0) {
            true => (STILL * self.rules.slop).min(SKIN_LOST * self.rules.skin),
            false => self.rules.slop,
        };
        moved.length() <= self.rounding.max(still)
    }

    /// Whether a fall has `moved` it by only a trace, on the ground or in a wedge.
    #[inline]
    fn stands_still(&mut self, movement: &Movement, moved: Vector, was_grounded: bool) -> bool {
        self.is_trace(movement, moved)
            && match movement.support {
                Support::Ground(_) if was_grounded || self.free => true,
                Support::Ground(_) | Support::Steep(_) => {
                    let start = self.stance(self.capsule.base);
                    self.planes(start).clip(Vector::NEG_Y).length() <= TRACE
                }
                Support::Air => false,
            }
    }

    /// Fills in all that happened on the way.
    #[inline(never)]
    fn journey(
        &mut self,
        movement: &mut Movement,
        request: &Request,
        (start, stuck): (Stance, bool),
        translation: Vector,
    ) -> Arrival {
        let sliding = self.in_plane(self.nearby.frame.to_frame(request.sliding));
        // A level move picks up a trace of rise when up is not along an axis.
        let rising = translation.y > TRACE * level(translation).length();
        let (is_slide, share, ahead) = (false, 1.0, Vector::ZERO);
        let (was_grounded, meets_new) = (false, start.base != self.capsule.base);
        let mut journey = Journey {
            motion: self,
            movement,
            rising,
            is_slide,
            share,
            ahead,
            was_grounded,
            meets_new,
        };
        let mut end =
            if stuck { Trial::at(start) } else { journey.go(start, translation - sliding) };
        if sliding != Vector::ZERO && !stuck && (end.ground.is_none() || rising) {
            journey.is_slide = true;
            end = journey.go(end.stance, sliding);
        }
        let Journey { was_grounded, meets_new, .. } = journey;
        let wanted = level(translation - sliding);
        // The push-out may have lifted it off its ground.
        if (was_grounded || movement.pushed_out != Vector::ZERO && !(rising || self.free))
            && request.pivot.is_none()
            && let Some(stay) = self.stays_in_corner(&end, movement.pushed_out, wanted)
        {
            (end, movement.pushed_out, movement.stepped) = (stay, Vector::ZERO, 0.0);
        }
        movement.support = self.report_end(&mut movement.touches, &end, translation);
        movement.crushed = stuck || movement.folded || self.is_crushed(end.stance);
        movement.stuck = stuck || !movement.crushed && self.is_parting(end.stance);

        let moved = end.stance.base - self.capsule.base;
        let is_blocked = !advances(moved, wanted);
        // The next move's push may give it its skin back at the cost of this one's way.
        let is_squeezed = || {
            let least = self.rules.skin - self.touch_reach;
            let lacks = |it: &Contact| it.gap < least && it.is_still() && !it.source.gives_way();
            moved.dot(wanted) < KEPT * wanted.length_squared()
                && self.touched(end.stance).iter().any(lacks)
        };
        let is_suspect = match (was_grounded, movement.support) {
            (true, Support::Steep(_)) => true,
            (true, Support::Air) => is_blocked,
            // A swing should end on the ground.
            (false, Support::Ground(_)) => false,
            // No swing is whole without a move that goes back.
            (true, Support::Ground(_)) => {
                is_blocked && meets_new || moved.dot(wanted) < 0.0 || is_squeezed()
            }
            (false, _) => is_blocked && meets_new,
        };
        let is_pushed = wanted.length() > TRACE * translation.y.abs();
        let is_usual =
            !(self.free || movement.crushed || movement.stuck || request.pivot.is_some());
        let may_swing = is_suspect && is_pushed && is_usual && moved.length() > self.touch_reach;
        Arrival { end: end.stance.base, was_grounded, may_swing }
    }
}

/// Where a move ends.
struct Arrival {
    end: Vector,
    /// It set out on foot.
    was_grounded: bool,
    may_swing: bool,
}

/// The pieces of a move, one after another. This is the one place where trials take effect.
struct Journey<'a, 'b> {
    motion: &'a mut Motion<'b>,
    movement: &'a mut Movement,
    rising: bool,
    /// It makes the request's [slide](Request::sliding), and so does not walk.
    is_slide: bool,
    /// The share of the move that one piece is.
    share: Real,
    /// The pieces after the present one.
    ahead: Vector,
    was_grounded: bool,
    /// It has been pushed out, or has met something still that is new or round.
    meets_new: bool,
}

impl Journey<'_, '_> {
    fn go(&mut self, start: Stance, translation: Vector) -> Trial {
        let (rules, run) = (self.motion.rules, level(translation).length());
        let walks = !(self.rising || self.is_slide || self.motion.free);
        let ground = if walks { self.motion.first_ground(start) } else { None };
        let mut now = Trial { ground, ..Trial::at(start) };
        self.was_grounded |= ground.is_some();

        let fall = if ground.is_some() { 0.0 } else { translation.y.abs() };
        let pieces = (run / rules.max_stride()).max(fall / rules.height) as u32 + 1;
        let piece = translation / pieces as Real;
        self.share = 1.0 / pieces as Real;
        for left in (0..pieces).rev() {
            let from = now.stance;
            self.ahead = piece * left as Real;
            now = match now.ground {
                Some(ground) if walks => self.on_foot(from, ground, piece),
                _ => self.in_the_air(from, piece),
            };
            self.meets_new = self.meets_new || self.motion.meets_new(from, now.stance);
            // Every later piece would be stopped in the same way, or would take the skin that is left for all it needs.
            if left == 0 || now.stance.base == from.base || now.owes_skin {
                break;
            }
            now.stance.contacts = self.motion.contacts.clear_but(now.stance.contacts);
            if now.stance.base.abs().max_element() > rules.height {
                now.stance = self.motion.recentre(now.stance.base, self.ahead);
                now.ground = now.ground.and_then(|_| self.motion.ground(now.stance));
            }
        }
        now
    }

    /// Walks the level part of `piece`, and falls by its downward part if the ground runs out.
    #[inline(always)]
    fn on_foot(&mut self, from: Stance, ground: Ground, piece: Vector) -> Trial {
        let (motion, mut wanted) = (&mut *self.motion, level(piece));
        // `control` can ask for ground that is walkable, and yet slides.
        if ground.surface.y < motion.rules.grip && piece.y < 0.0 && motion.rules.slides {
            wanted -= level(ground.surface) * (piece.y * ground.surface.y);
            self.movement.slid = true;
        }
        let spare = motion.rules.skin * self.share;
        let stride = Stride { from, ground, wanted, fall: -piece.y, spare, foreseen: 0 };
        let mut trial = match motion.cross_face(&stride) {
            Some(trial) if trial.ground.is_some() => return trial,
            walked => motion.choose(&stride, walked),
        };
        if let Some(end) = &trial.ground {
            let moved = trial.stance.base - from.base;
            self.movement.stepped += motion.height_stepped(moved, &ground, end);
        } else {
            trial = motion.fall(trial, &stride);
        }
        self.keep(&trial);
        trial
    }

    /// Flies `piece`, and walks the rest of the way after a landing.
    fn in_the_air(&mut self, from: Stance, piece: Vector) -> Trial {
        let motion = &mut *self.motion;
        let mut trial = match motion.free {
            true => motion.slide(from, piece, motion.skin()),
            false => motion.fly(Trial::at(from), piece),
        };
        // What is brushed on the way up is not stood on.
        let rose = self.rising && trial.stance.base.y - from.base.y > motion.touch_reach;
        if trial.landed.is_some() || !rose {
            trial.ground = motion.ground(trial.stance);
        }
        self.keep(&trial);
        let Some(ground) = trial.ground.filter(|_| !self.motion.free) else { return trial };
        let rest = piece * trial.landed.unwrap_or(0.0);
        let (touches, base) = (&mut self.movement.touches, trial.stance.base);
        self.motion.report_ground(touches, &ground, base, Some(rest + self.ahead));
        let walks_on = trial.landed.is_some() && !self.is_slide;
        // Where the snap is too short to follow a slope down, the rest of the fall must, or it would never land.
        let Rules { snap, steepness, .. } = *self.motion.rules;
        let rest = if snap < level(rest).length() * steepness { rest } else { level(rest) };
        if walks_on { self.on_foot(trial.stance, ground, rest) } else { trial }
    }

    fn keep(&mut self, trial: &Trial) {
        self.motion.report_collisions(&mut self.movement.touches, trial, self.ahead);
        self.movement.slid |= trial.slid;
        self.movement.dead_end = trial.dead_end.map(|way| self.motion.nearby.frame.to_world(way));
        self.movement.floor = self.motion.nearby.frame.to_world(trial.floor);
    }
}
