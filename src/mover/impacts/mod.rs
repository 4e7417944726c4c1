//! What the last step did to the capsule: the ride, and all that moved against it.
//!
//! Everything is already where the step left it. So for each *passer*, a set of colliders that moved
//! as one, the capsule is swept to where its frame took it, from where it would be had it gone with
//! that passer. That is the passer's motion against the capsule, whichever of the two moved.
//!
//! 1. Sweep against each passer. A hit gives a plane.
//! 2. Go to the nearest place in front of all planes. If there is none, the firmer passers win.
//! 3. Repeat, since that push may have run into something else.
//! 4. A passer that has lost is *held back*: the move sees it where it first touches the capsule. So
//!    however deep a press goes, the capsule stays on its side.

mod passage;
mod passer;

pub(crate) use passage::{Impact, Passage};
pub(crate) use passer::{Passer, Passers};

use super::Rules;
use crate::nearby::{Among, Contact, Frame, HeldBack, Mobility, Scope};
use crate::planes::{self, Plane};
use crate::tolerances::{FIRM_PUSH, ROUNDS};
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// A hit on a passer. Positions are moves from where the frame took the capsule, with up along Y.
#[derive(Clone, Copy)]
struct Wall {
    passer: usize,
    contact: Contact,
    /// Where the capsule was at the hit.
    place: Vector,
    plane: Plane,
}

type Planes = SmallVec<[Plane; 16]>;

struct Solver<'a> {
    rules: &'a Rules,
    scope: Scope<'a>,
    frame: Frame,
    passers: &'a [Passer],
    walls: SmallVec<[Wall; 16]>,
}

/// Takes the capsule at `feet` through a step in which its frame moved by `carry`.
pub(crate) fn pass(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    carry: Vector,
    passers: &mut [Passer],
) -> Passage {
    let tolerance = scope.drift.tolerance * scope.dt;
    let stirs = |passer: &Passer| passer.insists || passer.origin().length() > tolerance;
    let mut passage = Passage::carried(carry);
    if !passers.iter().any(stirs) {
        return passage;
    }
    passers.iter_mut().zip(0..).for_each(|(passer, number)| passer.number = number);
    passers
        .sort_unstable_by(|a, b| b.firmness.total_cmp(&a.firmness).then(a.order().cmp(&b.order())));
    let frame = Frame::new(feet + carry, rules.up);
    let mut solver = Solver { rules, scope, frame, passers, walls: SmallVec::new() };
    let (mut push, mut is_settled) = (Vector::ZERO, false);
    for round in 0..ROUNDS {
        let known = solver.walls.len();
        for (index, passer) in passers.iter().enumerate() {
            if push != Vector::ZERO || stirs(passer) {
                solver.sweep(index, push);
            }
        }
        // The last round's push would not be swept.
        is_settled = solver.walls.len() == known;
        if is_settled || round == ROUNDS - 1 {
            break;
        }
        push = solver.best_push();
    }
    let push = solver.within_level(push);
    solver.conclude(&mut passage, if is_settled { push } else { solver.short_of_level(push) });
    passage
}

impl Solver<'_> {
    fn walls_of(&self, passer: usize) -> impl Iterator<Item = &Wall> {
        self.walls.iter().filter(move |wall| wall.passer == passer)
    }

    /// The place nearest to `push` that one passer allows.
    fn outside(&self, passer: usize, push: Vector) -> Vector {
        let planes: Planes = self.walls_of(passer).map(|wall| wall.plane).collect();
        planes::nearest(push, &planes, self.rules.slop)
            .unwrap_or_else(|| self.frame.to_frame(self.passers[passer].origin()))
    }

    fn sweep(&mut self, index: usize, push: Vector) {
        let (passer, goal) = (&self.passers[index], self.outside(index, push));
        let start = self.frame.to_frame(passer.origin());
        if !passer.may_meet(self.rules, [start, goal].map(|it| self.frame.point_to_world(it))) {
            return;
        }
        let is_first = self.walls_of(index).next().is_none();
        let overlap = (is_first && passer.insists)
            .then(|| passer.overlap(self.rules, self.scope, self.frame, start))
            .flatten();
        let new_plane = |contact: &Contact, place: Vector| {
            plane_at(self.rules, self.frame, contact, place).filter(|plane| {
                let least = plane.offset - self.rules.slop;
                !self
                    .walls_of(index)
                    .any(|it| it.plane.is_parallel(plane) && it.plane.offset >= least)
            })
        };
        // A long push along a known wall can graze it, which must not hide what lies beyond.
        let is_new = |contact: &Contact, place| new_plane(contact, place).is_some();
        let hit = overlap
            .or_else(|| passer.hit(self.rules, self.scope, self.frame, [start, goal], is_new));
        if let Some((contact, place)) = hit
            && let Some(plane) = new_plane(&contact, place)
        {
            self.walls.push(Wall { passer: index, contact, place, plane });
        }
    }

    /// The plane up to which the capsule gives way, and not the passer. A character that is still in it
    /// has had no room to give way.
    fn claim(&self, wall: &Wall) -> Plane {
        let (Plane { normal, offset }, passer) = (wall.plane, &self.passers[wall.passer]);
        let is_in = passer.is_character && wall.contact.gap < -self.rules.skin;
        Plane { normal, offset: if is_in { offset } else { offset.min(offset * passer.share) } }
    }

    /// The same, once firmer passers have made `push`. [Bystanders](Passer::bystanders) undo none of that.
    fn claim_after(&self, wall: &Wall, push: Vector) -> Plane {
        let Plane { normal, offset } = self.claim(wall);
        let stands_by = self.passers[wall.passer].among == Among::Those(Mobility::Character);
        Plane { normal, offset: if stands_by { offset.min(normal.dot(push)) } else { offset } }
    }

    /// Grants the passers their claims, from the firmest down, as far as there is room.
    fn best_push(&self) -> Vector {
        let (rules, slop) = (self.rules, self.rules.slop);
        // A wedge may squeeze it out only so much faster than it closes.
        let fastest =
            self.walls.iter().map(|wall| &self.passers[wall.passer]).map(|it| it.travel * it.share);
        let reach =
            FIRM_PUSH * fastest.fold(0.0, Real::max) + rules.parting_speed() * self.scope.dt;
        let (mut granted, mut push, mut first) = (Planes::new(), Vector::ZERO, 0);
        for peers in self.passers.chunk_by(|a, b| a.firmness == b.firmness) {
            let (had, range) = (granted.len(), first..first + peers.len());
            first = range.end;
            let walls = self.walls.iter().filter(|wall| range.contains(&wall.passer));
            granted.extend(walls.map(|wall| self.claim_after(wall, push)));
            if granted.len() == had {
                continue;
            }
            let whole = planes::nearest(Vector::ZERO, &granted, slop);
            if let Some(whole) = whole.filter(|whole| whole.length() <= reach) {
                push = whole;
                continue;
            }
            // Each pushes along its normal, and the firmer ones stop that.
            let (firmer, own) = granted.split_at_mut(had);
            let pushes = own.iter().map(|plane| plane.normal * plane.depth(push).max(0.0));
            let wanted = push + pushes.sum::<Vector>() / own.len() as Real;
            let allowed = planes::nearest(wanted, firmer, slop).unwrap_or(push);
            push += (allowed - push).clamp_length_max(reach);
            own.iter_mut().for_each(|it| it.offset = it.offset.min(it.normal.dot(push)));
        }
        push
    }

    /// A push that the rounds did not settle ends where it met the fixed world.
    fn within_level(&self, push: Vector) -> Vector {
        let is_fixed = |it: &&Wall| self.passers[it.passer].among == Among::Those(Mobility::Fixed);
        let mut walls = self.walls.iter().filter(is_fixed);
        walls.rfind(|it| it.plane.depth(push) > self.rules.resting()).map_or(push, |it| it.place)
    }

    /// The same for what the rounds have not got to: something round can take them all.
    fn short_of_level(&self, push: Vector) -> Vector {
        let fixed = self.passers.iter().find(|it| it.among == Among::Those(Mobility::Fixed));
        let hit = fixed.and_then(|it| {
            let way = [self.frame.to_frame(it.origin()), push];
            Passer { gap: 0.0, ..*it }.hit(self.rules, self.scope, self.frame, way, |_, _| true)
        });
        hit.map_or(push, |(_, place)| place)
    }

    fn conclude(&self, passage: &mut Passage, push: Vector) {
        let (rules, frame) = (self.rules, self.frame);
        // A surface that all but lies in the locked plane gives a plane whose normal is far from exact.
        passage.push = rules.in_plane(frame.to_world(push));
        for (index, passer) in self.passers.iter().enumerate() {
            let inside = push - self.outside(index, push);
            let is_met = |wall: &&Wall| wall.plane.depth(push) >= -rules.resting();
            for wall in self.walls_of(index).filter(is_met) {
                let (Wall { contact, place, plane, .. }, normal) = (*wall, wall.contact.normal);
                let braced = self.claim(wall).depth(push) > rules.resting();
                passage.impacts.push(Impact {
                    source: contact.source,
                    body: passer.handle(),
                    kind: super::touches::kind_of(&contact, rules),
                    point: frame.point_to_world(contact.point),
                    normal: frame.to_world(normal),
                    gap: contact.gap + normal.dot(push - place),
                    depth: plane.offset,
                    start: passer.start,
                    share: passer.share,
                    braced,
                    pinned: braced && (passer.insists || !passer.is_character),
                });
            }
            let body = match passer.among {
                Among::Those(Mobility::InFrame) => self
                    .walls_of(index)
                    .next()
                    .and_then(|wall| self.scope.body_of(wall.contact.source.collider)),
                _ => passer.handle().filter(|_| !passer.is_character),
            };
            if let Some(body) = body.filter(|_| inside.length() > rules.resting()) {
                // A platform that has it in a press is two passers, and the press knows its side.
                let held = HeldBack::shifted(body, frame.to_world(inside));
                match passage.held_back.iter_mut().find(|it| it.body == body) {
                    Some(known) => *known = held,
                    None => passage.held_back.push(held),
                }
            }
        }
    }
}

/// The plane of the moves that go no further into a contact than `place`. Under a lock, only the part
/// of the normal in the locked plane counts, and there may be none.
fn plane_at(rules: &Rules, frame: Frame, contact: &Contact, place: Vector) -> Option<Plane> {
    let normal = frame.to_frame(rules.in_plane(frame.to_world(contact.normal)));
    Plane::scaled(normal, contact.normal.dot(place))
}
