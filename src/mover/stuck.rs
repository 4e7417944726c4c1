//! What becomes of a walk that got nowhere: it must neither shake nor be trapped.

use super::ground::Ground;
use super::motion::{Leash, Motion};
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::Planes;
use rapier3d::math::{Real, Vector};

/// Three surfaces can close a gap between them, and then two of them face each other at least this much.
const PINCHED: Real = -0.1;

impl Motion<'_> {
    /// Whether it has made a tenth of `step` since `from`.
    #[inline]
    pub fn got_on(&self, from: Vector, step: Vector) -> bool {
        level(self.capsule.base - from).dot(step) >= 0.1 * step.length_squared()
    }

    /// Whether a walk from `from` lost ground, or only edged onto a slope that will send it back. To
    /// keep either would make the capsule go to and fro under a steady push.
    pub fn was_in_vain(&self, from: Vector, step: Vector, grounded: bool) -> bool {
        let moved = self.capsule.base - from;
        if grounded {
            return moved.dot(step) < 0.0;
        }
        let opposed = self
            .contacts
            .iter()
            .any(|contact| contact.normal.y > 0.0 && contact.normal.dot(step) < 0.0);
        opposed && moved.y >= 0.0 && level(moved).length() < 0.25 * step.length()
    }

    /// Tries `step` again. Returns the ground that it ends on, which is `ground` if it stays.
    pub fn work_free(&mut self, ground: &Ground, step: Vector) -> Option<Ground> {
        let from = self.capsule.base;
        if self.contacts.iter().all(|contact| contact.normal.dot(step) >= 0.0) {
            // The floor runs down into a pocket between steep faces, but the way over them is free.
            self.advance(from + step);
            return self.settle(from, step);
        }
        let opposed = |a: &Contact| self.contacts.iter().any(|b| a.normal.dot(b.normal) < PINCHED);
        let pinched = self.contacts.iter().any(opposed);
        let in_pit = !self.is_walkable(&ground.contact) && self.contacts.len() > 2;
        let tries = [
            // Where troughs meet, the one to leave by is not the one stood in.
            (in_pit, self.rules.skin),
            // A gap too narrow for the skin, but wide enough for the sweep, is crossed by a walk that
            // starts clear of it. So it must be from a standstill too.
            (pinched, self.rules.sweep_clearance()),
        ];
        for (applies, gap) in tries {
            if applies && self.rules.slides && self.wriggle(step, gap) {
                // It may walk off the ground, but not up into the air.
                let rose = self.capsule.base.y > from.y + self.rules.slop;
                let end = self.settle(from, step);
                if (end.is_some() || !rose) && self.got_on(from, step) {
                    return end;
                }
                self.place(from);
            }
        }
        Some(*ground)
    }

    /// The planes that keep each contact at its `gap`.
    fn planes(&self, gap: impl Fn(&Contact) -> Real) -> Planes {
        let mut planes = Planes::new();
        for contact in self.contacts.iter() {
            planes.add(self.plane_at(contact, gap(contact)), self.capsule.base);
        }
        planes
    }

    /// Slides by `step` in any direction, `gap` from the walls, if that is a walk that gets on.
    fn wriggle(&mut self, step: Vector, gap: Real) -> bool {
        let (from, rules) = (self.capsule.base, self.rules);
        let leash = Leash { start: from, length: step.length() };
        let goal = self.solve(
            from,
            from + step,
            &self.planes(|contact| {
                contact.gap.min(if self.is_walkable(contact) || contact.source.gives_way() {
                    rules.skin
                } else {
                    gap
                })
            }),
            leash,
        );
        let way = goal - from;
        if way.dot(step) < 0.1 * step.length_squared()
            || way.y > level(way).length() * rules.steepness
        {
            return false;
        }
        self.advance(goal);
        if !self.is_clear() {
            let here = self.capsule.base;
            self.advance(self.solve(here, here, &self.planes(|_| rules.skin), leash));
        }
        // Past the narrowest place, the sides open toward the way that it goes.
        let is_past = self.is_clear()
            || self.contacts.iter().all(|contact| contact.normal.dot(way) > -rules.slop);
        let is_through = is_past && self.got_on(from, step);
        if !is_through {
            self.place(from);
        }
        is_through
    }
}
