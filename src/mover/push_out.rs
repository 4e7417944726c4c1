//! Restores the skin at the start of a move.

use super::motion::Motion;
use crate::nearby::{Contact, Mobility};
use crate::planes::{self, Plane, Planes};
use crate::yaw;
use rapier3d::math::{Real, Vector};

const PASSES: usize = 8;

/// When there is no room for every skin, the earlier of these keep theirs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    StillFloor,
    Still,
    Driven,
    GivesWay,
}

impl Motion<'_> {
    /// Anything shallower than the touch tolerance is left to the move itself.
    #[inline]
    pub fn push_out(&mut self, carried: Vector) {
        if self.is_cramped() {
            // Characters that overlap part calmly. And a fellow rider may not have been carried yet.
            let parting = self.rules.parting_speed() * self.nearby.scope.dt;
            let characters = self
                .contacts
                .iter()
                .filter(|contact| contact.source.mobility == Mobility::Character);
            self.slack = characters
                .map(|contact| self.rules.skin - contact.gap - parting)
                .fold(carried.length(), Real::max);
            self.ease();
            let from = self.capsule.base;
            self.push();
            if self.is_crushed()
                && let Some(free) = self.escape()
            {
                self.place(free);
                self.push();
            }
            self.come_back(from);
            self.squeezed = self.is_cramped();
        }
    }

    /// Planes reach further than their parts, and the escape takes long strides. So after a long push,
    /// it comes back toward `from` as far as there is room.
    fn come_back(&mut self, from: Vector) {
        let back = from - self.capsule.base;
        if back.length() > 0.25 * self.rules.radius
            && self.is_clear()
            && let Some(hit) = self.cast(back, self.rules.skin, |_| false)
        {
            self.place(self.capsule.base + back * hit.fraction);
        }
    }

    #[inline]
    fn is_cramped(&self) -> bool {
        let least = self.rules.skin - self.touch.min(0.25 * self.rules.skin);
        self.contacts.iter().any(|contact| contact.gap < least)
    }

    /// Whether something that does not give way is inside the skin.
    fn is_pressed(&self) -> bool {
        let least = self.rules.skin - 4.0 * self.rules.slop;
        self.contacts.iter().any(|contact| contact.gap < least && !contact.source.gives_way())
    }

    fn push(&mut self) {
        for _ in 0..PASSES {
            let goal = self.way_out();
            if self.is_negligible(goal, 0.0) {
                break;
            }
            // The planes speak for what is overlapped already, and loose things can give way. A
            // character is made to only by what cannot.
            let least = self.rules.least_gap();
            let forced = self
                .contacts
                .iter()
                .any(|contact| contact.gap < least && !contact.source.gives_way());
            let ignores: fn(&Contact) -> bool = if forced {
                |contact| contact.gap < 0.0 || contact.source.gives_way()
            } else {
                |contact| contact.gap < 0.0 || contact.source.mobility == Mobility::Dynamic
            };
            self.advance_within(goal, 0.8 * least, ignores);
            if !self.is_pressed() {
                break;
            }
        }
    }

    /// Characters spawned in one place would part along one line, and jam in it. Each leans its own
    /// way, by the golden angle.
    fn scatter(&self) -> Vector {
        let (rules, scope) = (self.rules, &self.nearby.scope);
        let deep = |contact: &Contact| {
            contact.source.mobility == Mobility::Character && contact.eased > rules.radius
        };
        let Some(body) = scope.own_body.filter(|_| self.contacts.iter().any(deep)) else {
            return Vector::ZERO;
        };
        let way = yaw::forward(2.4 * (body.into_raw_parts().0 % 1024) as Real);
        self.in_plane(way * (0.5 * rules.parting_speed() * scope.dt).min(rules.radius))
    }

    fn claim(&self, contact: &Contact) -> Claim {
        match contact.source.mobility {
            Mobility::Still if self.is_walkable(contact) => Claim::StillFloor,
            Mobility::Still => Claim::Still,
            Mobility::Driven => Claim::Driven,
            Mobility::Dynamic | Mobility::Character => Claim::GivesWay,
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
        let target = base + Vector::Y * lift + self.scatter();

        // Between nearly parallel surfaces the way out may lie further than they reach. And
        // what gives way must not squirt the capsule out from under it.
        let reach =
            lift + if self.is_pressed() { 4.0 * deepest + rules.radius } else { 2.0 * deepest };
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
                Claim::GivesWay => -deepest - rules.height,
                _ => contact.gap.min(rules.least_gap()),
            };
        }
        let mut goal = base;
        for claim in [Claim::StillFloor, Claim::Still, Claim::Driven, Claim::GivesWay] {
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
