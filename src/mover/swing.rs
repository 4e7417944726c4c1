//! A move that the same push would take back.
//!
//! Each stage of a move is right for the contacts that it starts from. Yet planes are straight, so a hard push along
//! something round can overshoot, and a walk can end where a fall sends it back. The capsule would go to and fro for
//! ever. Whatever the cause, it shows in the next few moves. So those are made too, and if they come back, it stays.

use super::choose::advances;
use super::motion::Motion;
use super::report::Touches;
use super::travel::{Request, travel_once};
use super::trial::Trial;
use super::{Movement, Rules, Support, Touch, TouchKind, touches};
use crate::nearby::{Contact, Scope};
use crate::tolerances::{
    BLOCKED, CLOSED_SWING, LONGEST_SWING, RETURN, SHORTER_STRIDES, SKIN_LOST, TRACE,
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

impl Motion<'_> {
    /// The start, in place of an `end` behind it, for a walk that a corner stops. Else the skin or the snap would
    /// take back what a gentler push gained, and a character that speeds up anew after each stop would shake.
    #[inline]
    pub fn stays_in_corner(
        &mut self,
        end: &Trial,
        pushed: Vector,
        wanted: Vector,
    ) -> Option<Trial> {
        let (moved, skin) = (end.stance.base - self.capsule.base, self.rules.skin);
        if moved.dot(wanted) >= 0.0 || end.ground.is_none() || end.stance.contacts.len() < 3 {
            return None;
        }
        let walked = moved - self.nearby.frame.to_frame(pushed);
        let start = self.stance(self.capsule.base);
        let is_bearable = |it: &Contact| it.is_still() && it.gap >= SKIN_LOST * skin;
        if advances(walked, wanted) || !self.touched(start).iter().all(is_bearable) {
            return None;
        }
        self.ground(start).map(|ground| Trial { ground: Some(ground), ..Trial::at(start) })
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
            (made.is_grounded() && advances(made.translation, wanted * *share)).then_some(made)
        };
        let may_shorten = stands && advances(movement.translation, wanted);
        let kept = SHORTER_STRIDES.iter().filter(|_| may_shorten).find_map(shorter);
        // Where only the push holds it up, the fall alone would start the same swing.
        let out = movement.translation;
        let is_other = |it: &Movement| it.translation.distance(out) > CLOSED_SWING * out.length();
        let fallen = || Some(self.after(Vector::ZERO, fall, Vector::ZERO)).filter(is_other);
        let stay = || self.after(Vector::ZERO, Vector::ZERO, Vector::ZERO);
        // In a corner that takes some of its skin, both of those go back. Only a push holds it there.
        let held = || {
            let leant = stands.then(|| self.after(Vector::ZERO, wanted * TRACE, Vector::ZERO));
            leant.filter(|it| it.translation == Vector::ZERO)
        };
        let kept = kept.or_else(held).or_else(fallen).unwrap_or_else(stay);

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

    fn comes_back(self, first: &Movement) -> bool {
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
            let goes_on = moves == 2 && then.translation.dot(out) >= 0.0;
            if is_still(&then) || goes_on || gone.dot(wanted) > furthest {
                return false;
            } else if gone.length() < CLOSED_SWING * out.length() {
                return true;
            }
            // A guess of too fast a fall takes it back past its start.
            let (way, length) = then.translation.normalize_and_length();
            let nearest = gone - way * gone.dot(way).clamp(0.0, length);
            has_returned |= nearest.length() < RETURN * out.length();
        }
        has_returned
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
