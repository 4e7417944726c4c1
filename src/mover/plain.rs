//! The short cut for most moves: through empty air, or across one face with nothing else in reach.
//!
//! It gives what the whole journey would, to the last bit, or else changes nothing and declines.

use super::ground::{Form, Ground};
use super::motion::Motion;
use super::trial::Stance;
use super::{Movement, Support};
use crate::math::level;
use crate::nearby::{Contact, InReach};
use crate::shortcuts::Shortcut;
use rapier3d::math::{Real, Vector};

/// Share of the longest piece. A shorter move is one piece, however that is rounded.
const ONE_PIECE: Real = 0.999;

impl Motion<'_> {
    /// Returns where the move ends, and fills in what it touches and stands on there.
    #[inline(always)]
    pub fn go_plainly(
        &self,
        movement: &mut Movement,
        from: &Stance,
        translation: Vector,
    ) -> Option<Vector> {
        let (rules, capsule) = (self.rules, self.capsule.at(from.base));
        let stride = ONE_PIECE * rules.max_stride();
        if level(translation).length_squared() >= stride * stride || !Shortcut::PlainMove.is_on() {
            return None;
        }
        match self.touched(*from) {
            [] if translation.y.abs() < ONE_PIECE * rules.height => {
                let margin = rules.skin + self.touch_reach.max(rules.cling());
                let is_clear = self.nearby.in_reach(&capsule, translation, margin);
                matches!(is_clear, InReach::Nothing).then(|| {
                    movement.support = Support::Air;
                    movement.floor = self.nearby.frame.to_world(Vector::Y);
                    let is_lost = self.is_negligible(translation, translation);
                    Shortcut::PlainMove.taken(if is_lost {
                        from.base
                    } else {
                        from.base + translation
                    })
                })
            }
            [floor] if translation.y <= 0.0 && !self.free && rules.snap > 0.0 => {
                let (end, contact) = self.cross_lone_face(from, floor, level(translation))?;
                let ground = Ground { contact, surface: contact.normal, form: Form::Face };
                let fall = (translation.y < 0.0).then_some(Vector::Y * translation.y);
                self.report_ground(&mut movement.touches, &ground, end, fall);
                movement.support = Support::Ground(self.footing(&contact, contact.normal));
                Some(Shortcut::PlainMove.taken(end))
            }
            _ => None,
        }
    }

    /// The end of a walk that rests on `floor` from start to end, and the contact there.
    #[inline(always)]
    fn cross_lone_face(
        &self,
        from: &Stance,
        floor: &Contact,
        wanted: Vector,
    ) -> Option<(Vector, Contact)> {
        let rules = self.rules;
        let bears = |it: &Contact| it.on_face && it.gap > 0.0 && self.rests_on_floor(it);
        if !bears(floor) || floor.normal.y < rules.grip || floor.source.one_way {
            return None;
        }
        let delta = self.plane(floor, rules.skin)?.lift(wanted);
        if wanted == Vector::ZERO {
            return Some((from.base, *floor));
        }
        // As a sweep reckons it, the face itself is not in the way.
        if floor.gap + floor.normal.dot(delta) < rules.skin.min(floor.gap) - rules.slop {
            return None;
        }
        let (capsule, margin) = (self.capsule.at(from.base), rules.skin + self.touch_reach);
        let InReach::One(face) = self.nearby.in_reach(&capsule, delta, margin) else { return None };
        let end = face.contact_after(&capsule, delta, [rules.skin - rules.slop, margin])?;
        (bears(&end) && end.gap <= margin && end.is_twin_of(floor))
            .then_some((from.base + delta, end))
    }
}
