//! Second tries for a walk that got nowhere, in places that would be traps.

use super::ground::Ground;
use super::motion::{Leash, Motion};
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::Planes;
use rapier3d::math::{Real, Vector};

/// The cosine between the two sides of a gap that one stride can cross.
const PINCHED: Real = -0.8;

impl Motion<'_> {
    /// Whether it has made a tenth of `step` since `from`.
    #[inline]
    pub fn got_on(&self, from: Vector, step: Vector) -> bool {
        level(self.capsule.base - from).dot(step) >= 0.1 * step.length_squared()
    }

    /// Tries `step` again. Returns the ground that it ends on, which is `ground` if it stays.
    pub fn work_free(&mut self, ground: &Ground, step: Vector) -> Option<Ground> {
        let from = self.capsule.base;
        if self.contacts.iter().all(|contact| contact.normal.dot(step) >= 0.0) {
            // The floor runs down into a pocket between steep faces, but the way over them is free.
            self.advance(from + step, |_| false);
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
            if applies
                && self.rules.slides
                && let Some(end) = self.wriggle(step, gap)
            {
                return Some(end);
            }
        }
        Some(*ground)
    }

    /// Slides by `step` in any direction, `gap` from the walls, if that is a walk that gets on.
    fn wriggle(&mut self, step: Vector, gap: Real) -> Option<Ground> {
        let (from, rules) = (self.capsule.base, self.rules);
        let mut planes = Planes::new();
        for contact in self.contacts.iter() {
            let gap = if self.is_walkable(contact) { rules.skin } else { gap };
            planes.add(self.plane_at(contact, gap.min(contact.gap)), from);
        }
        let goal =
            self.solve(from, from + step, &planes, Leash { start: from, length: step.length() });
        let way = goal - from;
        if way.dot(step) < 0.1 * step.length_squared()
            || way.y > level(way).length() * rules.steepness
        {
            return None;
        }
        self.advance(goal, |_| false);
        // Past the narrowest place, the sides open toward the way that it goes.
        let is_past = self.is_clear()
            || self.contacts.iter().all(|contact| contact.normal.dot(way) > -rules.slop);
        let end = if is_past && self.got_on(from, step) { self.settle(from, step) } else { None };
        if end.is_none() {
            self.place(from);
        }
        end
    }
}
