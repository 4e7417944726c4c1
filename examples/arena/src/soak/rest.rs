//! The end of each trial: the machines stop, nothing is asked, and everything must come to rest.

use super::play::Play;
use super::script::Cue;
use super::subject::{Deed, Subject};
use super::{Fault, FaultKind};
use crate::judge::ALLOWED_OVERLAP;
use crate::stage::copy_of;
use rapier3d::prelude::*;
use std::collections::{HashMap, HashSet};
use surefoot::moves::Move;
use surefoot::{CharacterEvent, Movement};

/// Seconds since a character, or what one touches, last came down by [`DESCENT`] metres.
const PATIENCE: Real = 20.0;
const DESCENT: Real = 0.01;
/// Seconds. A copy of the world with no characters has this long to fall asleep.
const CONTROL: Real = 2.0;
/// It waits no more than this many times as long in all.
const MOST_PATIENCE: u32 = 6;
/// Per second. With none, a ball would roll for ever.
const DAMPING: Real = 3.0;
/// Metres: twice the overlap that rapier leaves alone.
const JAMMED: Real = 0.01;

#[derive(PartialEq, Eq, Hash)]
enum Thing {
    Member(usize),
    /// Its height counts downward, since it floats up to its place of rest.
    Swimmer(usize),
    Touched(ColliderHandle),
}

fn stirs(body: &RigidBody) -> bool {
    body.is_dynamic() && !body.is_sleeping()
}

/// Whether the last `length` values are clearly less than as many before them.
fn dies_down(values: &[Real], length: usize) -> bool {
    let mut sums = values.rchunks_exact(length).map(|it| it.iter().sum::<Real>());
    sums.next().zip(sums.next()).is_some_and(|(last, before)| last > 0.0 && last < 0.85 * before)
}

/// A pool with an open side is an engine: a swimmer can float up in it, and fall back outside it.
#[derive(Default)]
struct Laps {
    /// The height at which each of the cast last left the water.
    exits: HashMap<usize, Real>,
    count: u32,
}

impl Laps {
    /// Whether swimmers keep coming back into the water over a radius below where they left it.
    fn go_on(&mut self, deeds: &[Deed]) -> bool {
        for (i, deed) in deeds.iter().enumerate() {
            let height = deed.to.dot(deed.config.up);
            for event in deed.bodily.iter().flat_map(|it| &it.events) {
                match event {
                    CharacterEvent::MoveEnded { kind: Move::Swim, .. } => {
                        self.exits.insert(i, height);
                    }
                    CharacterEvent::MoveBegan { kind: Move::Swim, .. } => {
                        let is_lower = |exit: &Real| height < exit - deed.config.radius;
                        self.count += u32::from(self.exits.get(&i).is_some_and(is_lower));
                    }
                    _ => {}
                }
            }
        }
        self.count > 3
    }
}

impl Play<'_> {
    /// Returns whether the rest could be judged.
    pub fn come_to_rest(&mut self, dt: Real) -> Result<bool, Fault> {
        self.halt();
        let cues = vec![Cue { dt, ..Cue::default() }; self.cast.len()];
        let (ticks, least) =
            ((PATIENCE / dt) as u32, 0.05 * ALLOWED_OVERLAP as Real * self.site.scale);
        let control = (CONTROL / dt) as u32;
        let (mut still, mut deeds, mut left) = (0, Vec::new(), ticks);
        let (mut lowest, mut rides, mut jams) = (HashMap::new(), Vec::new(), 0);
        let (mut is_controlled, mut laps, mut met) = (false, Laps::default(), HashSet::new());
        let mut joined = HashSet::new();
        for _ in 0..MOST_PATIENCE * ticks {
            deeds = self.tick(&cues)?;
            // What is still going downhill is on its way to rest: a log that a weight rolls, or a
            // lamp that slides round the capsule.
            for (thing, height) in self.heights(&deeds) {
                let lowest = lowest.entry(thing).or_insert(height);
                if height < *lowest - DESCENT * self.site.scale {
                    (*lowest, left) = (height, ticks);
                }
            }
            // A body that rolls up by itself wakes them, once.
            let before = joined.len();
            joined.extend(self.islands_of_the_cast());
            if joined.len() > before {
                left = ticks;
            }
            // A rider that is still slowing down is on its way too. Only the body under it is damped, which may be far lighter.
            rides.push(deeds.iter().map(|it| self.ride_on_a_prop(it)).sum());
            if left == 1 && dies_down(&rides, ticks as usize / 4) {
                left = ticks;
            }
            jams = if left == ticks { 0 } else { jams } + u32::from(self.has_jammed_joint());
            left = left.saturating_sub(1);
            if left < ticks / 2 {
                met.extend(self.islands_of_the_cast());
            }
            if laps.go_on(&deeds)
                || self.lost().any(|lost| lost)
                || deeds.iter().flat_map(|it| &it.movement).any(|it| self.is_jammed(it))
            {
                return Ok(false);
            }
            let stand = deeds.iter().all(|deed| deed.from.distance(deed.to) <= least);
            still = if stand && self.awake().is_empty() { still + 1 } else { 0 };
            if still == 10 {
                return Ok(true);
            } else if left == 0 && still == 0 {
                if is_controlled {
                    break;
                } else if !self.sleeps_without_the_cast(control) {
                    return Ok(false);
                }
                // The cast gets as long as the control did. If it sleeps, what goes on apart may yet come and wake it.
                let sleeps = !self.awake().iter().any(|it| self.is_of_the_cast(*it));
                (is_controlled, left) = (true, if sleeps { ticks } else { control });
            }
        }
        if left > 0 {
            // It is still on its way down a long slope.
            return Ok(false);
        }
        let awake = self.awake();
        if 2 * jams > ticks && !awake.is_empty() {
            return Ok(false);
        }
        // The control slept by luck, if a body that has had nothing to do with the cast still goes on.
        let goes_on = |it: &RigidBody| it.activation().time_since_can_sleep == 0.0;
        if awake.iter().any(|it| !met.contains(it) && goes_on(&self.stage.world.bodies[*it])) {
            return Ok(false);
        }
        let is_restless = |(it, deed): &(&Subject, Deed)| {
            let touches = deed.movement.as_ref().map_or(&[][..], |it| it.touches());
            let mut touched =
                touches.iter().filter_map(|it| self.stage.world.colliders[it.collider].parent());
            // Far out, the last move to its place of rest can be too short for a position to hold.
            let rounding = deed.rounding();
            let speed = deed.bodily.as_ref().map_or(0.0, |it| it.speed);
            let is_lost =
                rounding > least && deed.from.distance(deed.to).max(speed * dt) < rounding;
            !is_lost
                && match it.character() {
                    Some(it) => touched.chain([it.body()]).any(|it| awake.contains(&it)),
                    // A `Mover` must go with a body that trembles, and cannot be the cause.
                    None => !touched.any(|it| stirs(&self.stage.world.bodies[it])),
                }
        };
        let restless = self.cast.iter().zip(deeds).filter(is_restless);
        let restless: String = restless.map(|(_, deed)| format!("\n{deed:?}")).collect();
        let what = format!("awake: {awake:?}{restless}");
        match restless.is_empty() {
            true => Ok(false),
            false => Err(Fault::new(FaultKind::Sleepless, self.ticks, what)),
        }
    }

    /// Whether it is crushed, or inside another character, which it never stops trying to leave.
    fn is_jammed(&self, movement: &Movement) -> bool {
        let is_member = |collider| {
            self.cast.iter().filter_map(Subject::character).any(|it| it.collider() == collider)
        };
        movement.crushed
            || movement.stuck
                && movement.touches().iter().any(|it| it.gap < 0.0 && is_member(it.collider))
    }

    /// Whether the level holds a body where its joint cannot let it be. rapier then shakes it, until it happens to come free.
    fn has_jammed_joint(&self) -> bool {
        let world = &self.stage.world;
        let is_level = |it: ColliderHandle| {
            let parent = world.colliders.get(it).and_then(Collider::parent);
            parent.is_none_or(|body| {
                !self.is_of_the_cast(body)
                    && world.bodies.get(body).is_some_and(|it| !it.is_dynamic())
            })
        };
        let is_jam = |pair: &ContactPair| {
            (is_level(pair.collider1) || is_level(pair.collider2))
                && pair
                    .find_deepest_contact()
                    .is_some_and(|it| it.1.dist < -JAMMED * self.site.scale)
        };
        let jointed = world.impulse_joints.iter().map(|(_, it)| &world.bodies[it.body2()]);
        let colliders = jointed.filter(|it| stirs(it)).flat_map(RigidBody::colliders);
        colliders.flat_map(|it| world.contact_pairs_with(*it)).any(is_jam)
    }

    /// How far a dynamic body carried it in this tick.
    fn ride_on_a_prop(&self, deed: &Deed) -> Real {
        let world = &self.stage.world;
        let is_on_one = |it: &&Movement| {
            let body = it.support.ground().and_then(|it| world.colliders[it.collider].parent());
            body.is_some_and(|it| stirs(&world.bodies[it]))
        };
        deed.movement.as_ref().filter(is_on_one).map_or(0.0, |it| it.carried.length())
    }

    /// The cast's bodies, and all that sleeps only together with one.
    fn islands_of_the_cast(&self) -> impl Iterator<Item = RigidBodyHandle> {
        let world = &self.stage.world;
        let island = |it| world.islands.persistent_island_of(&world.bodies, it);
        let cast = self.cast.iter().filter_map(Subject::character);
        let theirs: Vec<_> = cast.map(|it| island(it.body())).collect();
        world.bodies.iter().map(|(it, _)| it).filter(move |it| theirs.contains(&island(*it)))
    }

    fn is_of_the_cast(&self, body: RigidBodyHandle) -> bool {
        self.cast.iter().filter_map(Subject::character).any(|it| it.body() == body)
    }

    /// How high each character is by its own up, and what each touches by the world's.
    fn heights(&self, deeds: &[Deed]) -> Vec<(Thing, Real)> {
        let (world, up) = (&self.stage.world, -self.stage.world.gravity.normalize());
        let own =
            deeds.iter().enumerate().map(|(i, it)| (Thing::Member(i), it.to.dot(it.config.up)));
        let swims = |i: &usize| self.cast[*i].character().is_some_and(|it| it.is_doing(Move::Swim));
        let depth = |i: usize| (Thing::Swimmer(i), -deeds[i].to.dot(deeds[i].config.up));
        let own = own.chain((0..deeds.len()).filter(swims).map(depth));
        let touches = deeds.iter().flat_map(|it| &it.movement).flat_map(|it| it.touches());
        let height = |it| (Thing::Touched(it), world.colliders[it].translation().dot(up));
        own.chain(touches.map(|it| height(it.collider))).collect()
    }

    fn halt(&mut self) {
        self.live(|life, scenery| life.calm(scenery));
        self.materials.calm();
        self.stage.halt();
        for (_, body) in self.stage.world.bodies.iter_mut().filter(|(_, it)| it.is_dynamic()) {
            body.set_linear_damping(DAMPING);
            body.set_angular_damping(DAMPING);
        }
    }

    fn awake(&self) -> Vec<RigidBodyHandle> {
        let bodies =
            self.stage.world.bodies.iter().filter(|(_, it)| it.is_enabled() && !it.is_sleeping());
        // A `Mover` touches no body.
        let counts = self.cast.first().is_none_or(|it| it.character().is_some());
        bodies
            .filter(|(handle, it)| counts && it.is_dynamic() || self.is_of_the_cast(*handle))
            .map(|(handle, _)| handle)
            .collect()
    }

    /// The control: a prop that is jammed in the level, or falls out of it, never sleeps.
    fn sleeps_without_the_cast(&self, ticks: u32) -> bool {
        let mut world = copy_of(&self.stage.world);
        for character in self.cast.iter().filter_map(Subject::character) {
            world.remove_body(character.body());
        }
        (0..ticks).any(|_| {
            world.step();
            !world.bodies.iter().any(|(_, it)| it.is_enabled() && stirs(it))
        })
    }
}
