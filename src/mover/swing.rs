//! A move that the same push would take back.
//!
//! Each stage of a move is right for the contacts that it starts from. Yet planes are straight, so a hard push along
//! something round can overshoot, and a walk can end where a fall sends it back. The capsule would go to and fro for
//! ever. Whatever the cause, it shows in the next few moves. So those are made too, and if they come back, it stays.

use super::choose::advances;
use super::motion::Motion;
use super::report::Touches;
use super::travel::{Request, travel_once};
use super::trial::{Stance, Trial};
use super::{Movement, Rules, Support, Touch, TouchKind, touches};
use crate::nearby::{Contact, Scope};
use crate::tolerances::{
    ALIKE, BLOCKED, CLOSED_SWING, LONGEST_SWING, RETURN, SHORTER_STRIDES, SKIN_LOST, SLACK_PUSHES,
};
use rapier3d::math::{Real, Vector};

/// A move that may be the start of a swing.
#[derive(Clone, Copy)]
pub(super) struct Swing<'a> {
    pub rules: &'a Rules,
    pub scope: &'a Scope<'a>,
    pub request: &'a Request,
    pub outset: Outset,
}

/// Where such a move began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outset {
    Ground,
    Air,
}

/// What the next few moves make of one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    Back,
    Away,
    /// It rests, or gets nowhere.
    Neither,
}

impl Motion<'_> {
    /// The start, in place of an `end` behind it, for a walk that a corner stops or that slips back in its crease. Else
    /// the skin or the snap would take back what a gentler push gained, and a character that speeds up anew after each
    /// stop would shake.
    #[inline]
    pub fn stays_in_corner(
        &mut self,
        end: &Trial,
        pushed: Vector,
        wanted: Vector,
    ) -> Option<Trial> {
        let (moved, skin) = (end.stance.base - self.capsule.base, self.rules.skin);
        if moved.dot(wanted) >= 0.0 || end.ground.is_none() || end.stance.contacts.len() < 2 {
            return None;
        }
        let walked = moved - self.nearby.frame.to_frame(pushed);
        let start = self.stance(self.capsule.base);
        // Between two new things it has given up ground to get somewhere, as off the side of a ramp.
        let is_stopped = end.stance.contacts.len() > 2 || self.touches_alike(start, end.stance);
        let is_bearable = |it: &Contact| it.is_still() && it.gap >= SKIN_LOST * skin;
        if !is_stopped || advances(walked, wanted) || !self.touched(start).iter().all(is_bearable) {
            return None;
        }
        self.ground(start).map(|ground| Trial { ground: Some(ground), ..Trial::at(start) })
    }

    /// Whether it ends against the same surfaces as it began, flat or round.
    fn touches_alike(&self, from: Stance, to: Stance) -> bool {
        let (before, after) = (self.touched(from), self.touched(to));
        let is_known = |now: &Contact| before.iter().any(|was| was.normal.dot(now.normal) > ALIKE);
        before.len() == after.len() && after.iter().all(is_known)
    }

    /// The start just as it is, with whatever skin it has, unless something there must be got out of.
    fn hold(&mut self, request: &Request) -> Option<Movement> {
        let start = self.stance(self.capsule.base);
        let is_bearable = |it: &Contact| it.is_still() && !it.overlaps(self.touch_reach);
        if !self.has_skin(start) && !self.touched(start).iter().all(is_bearable) {
            return None;
        }
        let mut held = Movement::still(Support::Air, self.rules.up);
        if self.nearby.saw_soft {
            self.soften(&mut held.touches, start.base, Vector::ZERO);
        }
        let end = Trial { ground: self.first_ground(start), ..Trial::at(start) };
        let wanted = self.nearby.frame.to_frame(request.translation);
        held.support = self.report_end(&mut held.touches, &end, wanted);
        Some(Movement { lock: self.rules.lock, ..held })
    }
}

impl Swing<'_> {
    /// Takes back `movement` if later ones would, or all but a part that keeps to the ground.
    #[cold]
    pub fn damp(self, movement: &mut Movement) {
        if !self.comes_back(movement) {
            return;
        }
        let (wanted, stands) = (self.wanted(), self.outset == Outset::Ground);
        let fall = if stands { self.fall() } else { Vector::ZERO };
        let shorter = |share: &Real| {
            let made = self.after(Vector::ZERO, wanted * *share + fall, Vector::ZERO);
            let goes_on = made.is_grounded() && advances(made.translation, wanted * *share);
            (goes_on && !self.comes_back(&made)).then_some(made)
        };
        let may_shorten = stands && advances(movement.translation, wanted);
        let kept = SHORTER_STRIDES.iter().filter(|_| may_shorten).find_map(shorter);
        let held = || Motion::run(self.rules, self.scope, self.request, |it| it.hold(self.request));
        let freed = || self.after(Vector::ZERO, Vector::ZERO, Vector::ZERO);
        let kept = kept.or_else(held).unwrap_or_else(freed);

        // What turned the move back was still in its way.
        let walls =
            movement.touches().iter().filter(|it| it.blocked && it.kind != TouchKind::Floor);
        let mut touches: Touches =
            walls.map(|it| Touch { travelled: kept.translation, ..*it }).collect();
        kept.touches().iter().for_each(|touch| touches::add(&mut touches, *touch));
        *movement =
            Movement { touches, floor: movement.floor, dead_end: movement.dead_end, ..kept };
    }

    /// The level push.
    fn wanted(self) -> Vector {
        (self.request.translation - self.request.sliding).reject_from_normalized(self.rules.up)
    }

    fn fall(self) -> Vector {
        self.rules.up * self.request.translation.dot(self.rules.up).min(0.0)
    }

    /// A push that gets nowhere mostly slackens, as its velocity is clipped. So if it has left the ground for a steep
    /// face, weaker ones are tried too.
    fn comes_back(self, first: &Movement) -> bool {
        let leans = self.outset == Outset::Ground && matches!(first.support, Support::Steep(_));
        let returns_under = |share: &Real| {
            let translation = self.wanted() * *share + self.fall();
            let request = Request { translation, sliding: Vector::ZERO, ..*self.request };
            Swing { request: &request, ..self }.sequel(first, false) == Sequel::Back
        };
        match self.sequel(first, leans) {
            Sequel::Back => true,
            Sequel::Away => false,
            Sequel::Neither => leans && SLACK_PUSHES.iter().any(returns_under),
        }
    }

    /// If `first` `leans` on a steep face, to go on up that is not yet to get away.
    fn sequel(self, first: &Movement, leans: bool) -> Sequel {
        let Request { translation, sliding, .. } = *self.request;
        let (out, wanted) = (first.translation, self.wanted());
        let furthest = out.dot(wanted).max(0.0) + BLOCKED * wanted.length_squared();
        let reach = self.rules.touch_reach(self.request.origin);
        let (mut gone, mut support, mut has_returned) = (out, first.support, false);
        for moves in 2..=LONGEST_SWING {
            // A fall gathers speed.
            let falls = self.outset == Outset::Ground && support.ground().is_none();
            let faster = if falls { self.fall() } else { Vector::ZERO };
            let slides = matches!(support, Support::Steep(_));
            let mut then =
                self.after(gone, translation + faster, if slides { sliding } else { Vector::ZERO });
            let is_still = |it: &Movement| it.translation.length() <= reach;
            // The push may hold it on a steep face, but not if its slide is made apart.
            if falls && slides && is_still(&then) {
                then = self.after(gone, translation + faster, self.fall() + faster);
            }
            (gone, support) = (gone + then.translation, then.support);
            let goes_on = moves == 2 && then.translation.dot(out) >= 0.0 && !leans;
            // The height of a second swing is no way gained.
            let swings_again = has_returned && matches!(support, Support::Steep(_));
            if goes_on || gone.dot(wanted) > furthest && !swings_again {
                return Sequel::Away;
            } else if is_still(&then) {
                return Sequel::Neither;
            } else if gone.length() < CLOSED_SWING * out.length() {
                return Sequel::Back;
            }
            // A guess of too fast a fall takes it back past its start.
            let (way, length) = then.translation.normalize_and_length();
            let nearest = gone - way * gone.dot(way).clamp(0.0, length);
            has_returned |= nearest.length() < RETURN * out.length();
        }
        if has_returned { Sequel::Back } else { Sequel::Neither }
    }

    /// Another move, from `gone` past the start.
    fn after(self, gone: Vector, translation: Vector, sliding: Vector) -> Movement {
        let origin = self.request.origin + gone;
        let request =
            Request { origin, translation, sliding, follows_step: false, ..*self.request };
        let mut movement = Movement::still(Support::Air, self.rules.up);
        travel_once(&mut movement, self.rules, self.scope, &request);
        movement
    }
}
