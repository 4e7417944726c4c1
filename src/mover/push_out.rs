//! Restores the skin at the start of a move.

use super::motion::Motion;
use crate::nearby::{Contact, Mobility};
use crate::planes::{self, Plane, Planes};
use rapier3d::math::{Real, Vector};

const PASSES: usize = 8;

/// When there is no room for every skin, the earlier of these keep theirs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    StillFloor,
    Still,
    Driven,
    Dynamic,
}

impl Motion<'_> {
    /// Anything shallower than the touch tolerance is left to the move itself.
    #[inline]
    pub fn push_out(&mut self) {
        if self.is_cramped() {
            self.push();
            if self.overlaps() && self.escape() {
                self.push();
            }
            self.squeezed = self.is_cramped();
        }
    }

    #[inline]
    fn is_cramped(&self) -> bool {
        let least = self.rules.skin - self.touch.min(0.25 * self.rules.skin);
        self.contacts.iter().any(|contact| contact.gap < least)
    }

    fn push(&mut self) {
        for _ in 0..PASSES {
            let goal = self.way_out();
            if self.is_negligible(goal, 0.0) {
                break;
            }
            // The planes speak for what is overlapped already, and loose things can give way.
            self.advance(goal, |contact| {
                contact.gap < 0.0 || contact.source.mobility == Mobility::Dynamic
            });
            if self.is_clear() {
                break;
            }
        }
    }

    fn claim(&self, contact: &Contact) -> Claim {
        match contact.source.mobility {
            Mobility::Still if self.is_walkable(contact) => Claim::StillFloor,
            Mobility::Still => Claim::Still,
            Mobility::Driven => Claim::Driven,
            Mobility::Dynamic => Claim::Dynamic,
        }
    }

    /// The nearest place that gives each contact as much of its skin as there is room for.
    fn way_out(&self) -> Vector {
        let (rules, base) = (self.rules, self.capsule.base);
        let contacts = &self.contacts[..self.contacts.len().min(Planes::CAPACITY)];
        let deepest = contacts.iter().map(|contact| rules.skin - contact.gap).fold(0.0, Real::max);
        // Straight up out of a floor, or the capsule would creep down every slope.
        let floors = contacts.iter().filter(|contact| self.is_walkable(contact));
        let lift =
            floors.map(|floor| (rules.skin - floor.gap) / floor.normal.y).fold(0.0, Real::max);
        let target = base + Vector::Y * lift;

        // Between nearly parallel surfaces the way out may lie further than they reach.
        let reach = lift + 4.0 * deepest + rules.radius;
        let solve = |gaps: &[Real; Planes::CAPACITY]| {
            let mut planes = [Plane::through(base, Vector::ZERO); Planes::CAPACITY];
            for ((plane, contact), gap) in planes.iter_mut().zip(contacts).zip(gaps) {
                *plane = self.plane_at(contact, *gap);
            }
            planes::nearest(target, &planes[..contacts.len()], rules.slop)
                .filter(|goal| goal.distance(base) <= reach)
        };
        if let Some(goal) = solve(&[rules.skin; Planes::CAPACITY]) {
            return goal;
        }

        // Start from "no deeper than now", which the present place meets, and grant each claim in turn.
        let mut gaps = [0.0; Planes::CAPACITY];
        for (gap, contact) in gaps.iter_mut().zip(contacts) {
            *gap = match self.claim(contact) {
                Claim::Dynamic => -deepest - rules.height,
                _ => contact.gap.min(0.25 * rules.skin),
            };
        }
        let mut goal = base;
        for claim in [Claim::StillFloor, Claim::Still, Claim::Driven, Claim::Dynamic] {
            let granting = |gaps: &[Real; Planes::CAPACITY], gap: Real| {
                std::array::from_fn(|i| match contacts.get(i) {
                    Some(contact) if self.claim(contact) == claim => gaps[i].max(gap),
                    _ => gaps[i],
                })
            };
            if !contacts.iter().any(|contact| self.claim(contact) == claim) {
                continue;
            }
            let (mut met, mut unmet) = (-deepest - rules.height, rules.skin);
            let mut gap = unmet;
            while unmet - met > 2.0 * rules.slop.max(deepest * 1e-5) {
                match solve(&granting(&gaps, gap)) {
                    Some(place) => (goal, met) = (place, gap),
                    None => unmet = gap,
                }
                gap = 0.5 * (met + unmet);
            }
            gaps = granting(&gaps, met);
        }
        goal
    }
}
