//! Finds room for a capsule that cannot be pushed out: one buried among many parts, each of which
//! sends it into another.
//!
//! Every question here gathers for itself, and stops at the first part that answers it. So the work
//! does not depend on how much there is around the capsule.

use super::motion::Motion;
use super::survey::look;
use super::trial::Stance;
use crate::contact::Capsule;
use crate::nearby::{Among, Contact, Layer, Mobility, Nearby, Region, Search, Sweep};
use crate::store::List;
use crate::tolerances::{
    AXIS, CROWDED, DEPENETRATION_BUDGET, DETOUR, GLANCE, LONGEST_MOVE, SEARCH_GROWTH,
};
use rapier3d::math::{Real, Vector};

/// Up first, since that is where a level's air mostly is.
#[rustfmt::skip]
const DIRECTIONS: [[i8; 3]; 14] = [
    [0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [1, 0, 1], [-1, 0, 1], [1, 0, -1],
    [-1, 0, -1], [1, 1, 0], [-1, 1, 0], [0, 1, 1], [0, 1, -1], [0, -1, 0],
];

const LEVEL: Among = Among::Those(Mobility::Fixed);

/// How a search for room ends.
enum Found {
    /// There is room at the greater of two distances along a direction, and none at the lesser.
    Room(Vector, [Real; 2]),
    /// The work was spent, and the search had come to this distance.
    NotYet(Real),
    Nothing,
}

/// What the axis may go through on its way to room, besides what it is buried in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Crosses {
    Nothing,
    WhatMoves,
    /// Anything, if no other room is about as near.
    AsLastResort,
    /// The same, but for the fixed world.
    AllButTheLevel,
}

/// The questions of one search, and their cost so far.
struct Searcher<'a, 'b> {
    motion: &'a Motion<'b>,
    from: Capsule,
    spent: usize,
}

impl Motion<'_> {
    /// Whether the capsule's very axis is in something.
    pub fn is_buried(&self, base: Vector) -> bool {
        let axis = Capsule { radius: AXIS * self.rules.radius, ..self.capsule.at(base) };
        Searcher::new(self, axis).is_blocked(Vector::ZERO, 0.0)
    }

    /// Whether the axis can go from `base` by `delta` and enter nothing new.
    pub fn axis_can_pass(&self, base: Vector, delta: Vector) -> bool {
        Searcher::new(self, self.capsule.at(base)).axis_can_pass(delta, Crosses::Nothing)
    }

    /// The shift from `base` to the first room found, in a search that goes a little past `range`.
    pub fn room_within(&self, base: Vector, range: Real) -> Option<Vector> {
        let mut searcher = Searcher::new(self, self.capsule.at(base));
        let range = range + (SEARCH_GROWTH * range).max(self.rules.max_stride());
        let crosses = if self.is_buried(base) { Crosses::AsLastResort } else { Crosses::WhatMoves };
        match searcher.search(range, crosses) {
            Found::Room(direction, between) => {
                Some(direction * searcher.close_in(direction, between))
            }
            Found::NotYet(_) | Found::Nothing => None,
        }
    }

    /// Whether it is fixed, and not only a machine that stands still.
    fn is_of_level(&self, contact: &Contact) -> bool {
        let queries = self.nearby.scope.queries;
        let parent = || queries.parent(queries.known_collider(contact.source.collider));
        contact.source.mobility == Mobility::Fixed && parent().is_none_or(|it| !it.1.is_kinematic())
    }

    /// Goes from `start` to the nearest room found. With none, it stays where it was `pushed` to.
    /// Also returns whether it is stuck.
    #[cold]
    pub fn escape(&mut self, start: Stance, pushed: Stance) -> (Stance, bool) {
        let touched = || self.touched(start).iter().chain(self.touched(pushed));
        let is_by_fixed = touched().any(|it| it.source.mobility == Mobility::Fixed);
        let moves = |it: &Contact| match it.source.mobility {
            Mobility::InFrame => is_by_fixed,
            mobility => mobility != Mobility::Fixed,
        };
        let press = touched().find(|it| moves(it) && self.is_crushing(it));
        let buried = self.is_buried(start.base);
        let body = |it: &Contact| self.nearby.scope.body_of(it.source.collider);
        // Between a body that moves and anything else, it is crushed and must not get away.
        if let Some(press) = press
            && !(buried && touched().all(|it| body(it) == body(press)))
        {
            return (pushed, self.nearby.partial);
        }
        // A machine that stands still does not crush it, but must not put it through anything else.
        let machine = touched().find(|it| self.is_crushing(it) && !self.is_of_level(it));
        let is_cornered = machine.is_some_and(|machine| {
            touched().any(|it| body(it) != body(machine) && !self.is_crushing(it))
        });
        let mut searcher = Searcher::new(self, self.capsule.at(start.base));
        let is_in_level = touched().any(|it| self.is_of_level(it))
            || self.nearby.partial && searcher.meets_level();
        let crosses = match buried && press.is_none() {
            true if is_cornered => Crosses::Nothing,
            true if is_in_level => Crosses::AsLastResort,
            true => Crosses::AllButTheLevel,
            // A prop that was put inside it does not send it through the next.
            false if press.is_some_and(|it| it.source.gives_way()) => Crosses::Nothing,
            false => Crosses::WhatMoves,
        };
        let range = if buried { LONGEST_MOVE * self.rules.radius } else { self.rules.height };
        match searcher.search(range, crosses) {
            Found::Room(direction, between) => {
                let base = start.base + direction * searcher.close_in(direction, between);
                let base = self.recentre(base, Vector::ZERO).base;
                self.nearby.complete();
                (self.stance(base), false)
            }
            // The next move goes on from higher up.
            Found::NotYet(height) if searcher.may_go_through(Vector::Y * height, crosses) => {
                (Stance { base: start.base + Vector::Y * height, contacts: List::EMPTY }, true)
            }
            _ => (pushed, self.nearby.partial),
        }
    }
}

impl<'a, 'b> Searcher<'a, 'b> {
    fn new(motion: &'a Motion<'b>, from: Capsule) -> Self {
        Self { motion, from, spent: 0 }
    }

    /// Looks further and further off for a place that the axis can reach.
    fn search(&mut self, mut range: Real, crosses: Crosses) -> Found {
        let rules = self.motion.rules;
        let (mut before, mut distance, mut through) = (0.0, rules.max_stride(), None);
        while distance <= range {
            for direction in DIRECTIONS.map(|way| Vector::from(way.map(Real::from)).normalize()) {
                let direction = self.motion.in_plane(direction);
                if self.spent > DEPENETRATION_BUDGET {
                    return through.unwrap_or(Found::NotYet(distance));
                } else if self.is_blocked(direction * distance, 0.0) {
                    continue;
                }
                let room = Found::Room(direction, [before, distance]);
                if self.axis_can_pass(direction * distance, crosses) {
                    return room;
                }
                // Under a floor there is nothing to stand on.
                if direction.y >= 0.0
                    && through.is_none()
                    && self.may_go_through(direction * distance, crosses)
                {
                    (through, range) = (Some(room), range.min(DETOUR * distance + rules.height));
                }
            }
            before = distance;
            distance += (SEARCH_GROWTH * distance).max(rules.max_stride());
        }
        through.unwrap_or(Found::Nothing)
    }

    fn may_go_through(&mut self, delta: Vector, crosses: Crosses) -> bool {
        match crosses {
            Crosses::Nothing | Crosses::WhatMoves => false,
            Crosses::AsLastResort => true,
            Crosses::AllButTheLevel => {
                let (motion, sweep) = (self.motion, self.axis_sweep(delta));
                self.ask(Region::around(&sweep.capsule, delta, 0.0), (LEVEL, CROWDED), |nearby| {
                    let mut is_free = !nearby.partial;
                    if is_free {
                        nearby.each_hit(&sweep, |hit| is_free &= !motion.is_of_level(&hit.contact));
                    }
                    is_free
                })
            }
        }
    }

    /// The least distance along `direction` at which the capsule has its skin, by halves. This has a
    /// budget of its own.
    fn close_in(&mut self, direction: Vector, [mut blocked, mut free]: [Real; 2]) -> Real {
        self.spent = 0;
        let enough = self.motion.touch_reach + (free.next_up() - free);
        while free - blocked > enough && self.spent <= DEPENETRATION_BUDGET {
            let middle = blocked.midpoint(free);
            let is_blocked = self.is_blocked(direction * middle, self.motion.rules.skin);
            *(if is_blocked { &mut blocked } else { &mut free }) = middle;
        }
        free
    }

    /// Whether any part is within `margin` of the capsule, when that is moved by `offset`.
    fn is_blocked(&mut self, offset: Vector, margin: Real) -> bool {
        let capsule = self.from.at(self.from.base + offset);
        let region = Region::at(&capsule, margin);
        let answer = |nearby: &mut Nearby<'_>| {
            let is_blocked = nearby.any_within(&capsule, margin);
            (is_blocked || !nearby.partial).then_some(is_blocked)
        };
        let limits = [GLANCE, CROWDED, usize::MAX];
        limits.into_iter().find_map(|limit| self.ask(region, (Among::All, limit), answer))
            == Some(true)
    }

    /// Whether the capsule touches the fixed world, or has too much of it around to tell.
    fn meets_level(&mut self) -> bool {
        let (capsule, skin) = (self.from, self.motion.rules.skin);
        let answer = |nearby: &mut Nearby<'_>| nearby.partial || nearby.any_within(&capsule, skin);
        self.ask(Region::at(&capsule, skin), (LEVEL, CROWDED), answer)
    }

    /// False among too many parts to tell. The axis may always leave what it is buried in.
    fn axis_can_pass(&mut self, delta: Vector, crosses: Crosses) -> bool {
        match crosses {
            Crosses::WhatMoves => self.axis_is_free(delta, |it| it.gap < 0.0 || !it.is_still()),
            _ => self.axis_is_free(delta, |it| it.gap < 0.0),
        }
    }

    fn axis_sweep(&self, delta: Vector) -> Sweep<'static> {
        let axis = Capsule { radius: AXIS * self.from.radius, ..self.from };
        Sweep::bare(axis, delta, self.motion.rules.slop)
    }

    fn axis_is_free(&mut self, delta: Vector, ignores: fn(&Contact) -> bool) -> bool {
        let mut sweep = self.axis_sweep(delta);
        sweep.guard.ignores = ignores;
        let region = Region::around(&sweep.capsule, delta, 0.0);
        self.ask(region, (Among::All, CROWDED), |nearby| {
            !nearby.partial && nearby.sweep(&sweep).is_none()
        })
    }

    fn ask<T>(
        &mut self,
        region: Region,
        (among, limit): (Among, usize),
        ask: impl Fn(&mut Nearby<'_>) -> T,
    ) -> T {
        let search = Search { among, limit, ..self.motion.rules.search(Layer::Solid) };
        let Nearby { scope, frame, .. } = self.motion.nearby;
        look(*scope, search, frame, self.from, region, |nearby| {
            self.spent += nearby.cost();
            ask(nearby)
        })
    }
}
