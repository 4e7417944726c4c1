//! A piece of a move on foot.
//!
//! On foot the problem is flat: walls limit the level position, and the ground sets the height. So
//! level speed and heading survive any walkable slope, no steep face can lift the capsule, and no
//! ceiling can press it into the floor.

use super::ground::{Ground, UPRIGHT};
use super::motion::{Leash, Motion, ROUNDS};
use crate::math::level;
use crate::nearby::{Contact, Hit};
use crate::planes::{Plane, Planes};
use rapier3d::math::{Real, Vector};

/// The planes that one walk has met.
struct Course {
    floors: Planes,
    walls: Planes,
    /// Seen from above.
    leash: Leash,
}

impl Course {
    #[inline]
    fn new(leash: Leash) -> Self {
        let (floors, walls) = (Planes::new(), Planes::new());
        Self { floors, walls, leash }
    }

    /// The highest floor at `point`.
    #[inline]
    fn floor_at(&self, point: Vector) -> Plane {
        let higher = |a: Plane, b: Plane| if b.lift(point).y > a.lift(point).y { b } else { a };
        let floor = self.floors.iter().copied().reduce(higher);
        floor.unwrap_or(Plane::through(point, Vector::Y))
    }
}

impl Motion<'_> {
    /// Walks the level part of `piece`, and falls by its downward part if the ground runs out.
    pub fn stride(&mut self, ground: &Ground, piece: Vector) -> Option<Ground> {
        let mut step = level(piece);
        if ground.surface.y < self.rules.grip && piece.y < 0.0 && self.rules.slides {
            step -= level(ground.surface) * (piece.y * ground.surface.y);
            self.slid = true;
        }
        let from = self.capsule.base;
        let recorded = self.touches.len();
        let rested = self.is_clear() && ground.contact.gap <= self.rules.skin + self.touch;
        let climbed_at = self.walk(ground, step, true);
        let mut end = self.settle(from, step);
        let moved = level(self.capsule.base - from).length_squared() > 1e-4 * step.length_squared();
        let slid_back =
            |at: Vector| (at - self.capsule.base).dot(step.normalize_or_zero()) > self.rules.skin;
        if climbed_at.is_some_and(|at| end.is_none() || !moved || slid_back(at)) {
            self.touches.truncate(recorded);
            self.place(from);
            self.walk(ground, step, false);
            end = self.settle(from, step);
        }
        if !self.got_on(from, step) {
            if rested && self.was_in_vain(from, step, end.is_some()) {
                self.place(from);
                end = Some(*ground);
            }
            let left = step.length() - level(self.capsule.base - from).length();
            end = end.and_then(|end| self.work_free(&end, step.clamp_length_max(left.max(0.0))));
        }
        match end {
            Some(end) => self.count_step(self.capsule.base - from, ground, &end),
            None if piece.y < 0.0 => return self.fall(Vector::Y * piece.y, step, self.rules.grip),
            None => {}
        }
        end
    }

    /// Any change of height between what the two surfaces' slopes give is no step.
    #[inline]
    fn count_step(&mut self, moved: Vector, from: &Ground, to: &Ground) {
        let [a, b] = [from, to].map(|ground| -level(ground.surface).dot(moved) / ground.surface.y);
        let extra = moved.y - moved.y.max(a.min(b)).min(a.max(b));
        let on_edge = from.guide.is_some() || to.guide.is_some();
        if extra.abs() > if on_edge { self.rules.slop } else { self.touch } {
            self.stepped += extra;
        }
    }

    /// Goes by the level `step` along the ground. Returns where it first rose for a ledge.
    pub fn walk(&mut self, ground: &Ground, step: Vector, may_climb: bool) -> Option<Vector> {
        let mut target = self.capsule.base + step;
        let mut course =
            Course::new(Leash { start: level(self.capsule.base), length: step.length() });
        // With the snap off, the ground is not followed downhill either.
        if let Some(guide) = ground.guide.or((self.rules.snap == 0.0).then_some(Vector::Y)) {
            course.floors.add(Plane::through(self.capsule.base, guide), target);
        }
        let mut climbed_at = None;
        let mut rounds = ROUNDS;
        while rounds > 0 {
            rounds -= 1;
            self.add_planes(&mut course, ground, target);
            let mut goal = self.goal(&course, &course.walls, target);
            if level(goal) != level(target) {
                let at = self.capsule.base;
                if may_climb && self.climb(&course, target) {
                    rounds += usize::from(climbed_at.is_none()) * 2;
                    climbed_at.get_or_insert(at);
                    course = Course::new(course.leash);
                    course.floors.add(Plane::through(self.capsule.base, Vector::Y), target);
                    continue;
                }
                if course.leash.length > 0.0 {
                    let is_wall = |motion: &Self, contact: &Contact| {
                        course.walls.iter().any(|wall| is_along(wall, &motion.plane(contact)))
                    };
                    let lifted = course.floor_at(target).lift(target);
                    self.record_obstacles(lifted, goal, level(target - self.capsule.base), is_wall);
                }
                if !self.rules.slides {
                    target = self.capsule.base;
                    goal = self.goal(&course, &course.walls, target);
                }
            }
            if self.is_negligible(goal, course.leash.length)
                || (self.advance(goal) == 1.0 && self.is_clear())
            {
                break;
            }
        }
        climbed_at
    }

    #[inline]
    fn add_planes(&mut self, course: &mut Course, ground: &Ground, target: Vector) {
        for i in 0..self.contacts.len() {
            let contact = self.contacts[i];
            let plane = self.plane(&contact);
            if self.is_walkable(&contact) && !self.is_high_lip(&contact, ground) {
                course.floors.add(plane, target);
            } else {
                course.walls.add(plane, target);
            }
        }
    }

    /// A wide foot meets a low edge at a walkable angle, even when the edge is above the step height.
    #[inline]
    fn is_high_lip(&mut self, contact: &Contact, ground: &Ground) -> bool {
        let limit = self.rules.lip;
        !contact.on_face
            && contact.point.y - ground.contact.point.y > limit + self.touch
            && self.ledge(contact, limit).is_none()
    }

    /// The point on the floor that `walls` allow and that is nearest to `target`, seen from above.
    #[inline]
    fn goal(&self, course: &Course, walls: &Planes, target: Vector) -> Vector {
        let floor = course.floor_at(target);
        if walls.is_empty() {
            return floor.lift(target);
        }
        let goal = self.goal_on(&floor, course, walls, target);
        let other = course.floor_at(goal);
        if other.depth(goal) <= self.rules.slop {
            return goal;
        }
        let goal = self.goal_on(&other, course, walls, target);
        course.floor_at(goal).lift(goal)
    }

    /// Each wall stands where its plane cuts the floor's. What overhangs must clear every floor, since
    /// the highest will lift the capsule.
    fn goal_on(&self, floor: &Plane, course: &Course, walls: &Planes, target: Vector) -> Vector {
        let from = level(self.capsule.base);
        let mut lines = Planes::new();
        for wall in walls.iter() {
            let overhangs = wall.normal.y < -UPRIGHT && !course.floors.is_empty();
            for floor in if overhangs { &course.floors } else { std::slice::from_ref(floor) } {
                let share = wall.normal.y / floor.normal.y;
                let normal = level(wall.normal - floor.normal * share);
                if let Some(line) = Plane::scaled(normal, wall.offset - floor.offset * share) {
                    lines.add(line, from);
                }
            }
        }
        floor.lift(self.solve(from, level(target), &lines, course.leash))
    }

    /// If a step is what holds the capsule back, rises to its top, or as far as the ceiling allows.
    fn climb(&mut self, course: &Course, target: Vector) -> bool {
        let rules = self.rules;
        let feet = self.capsule.base.y - rules.radius - rules.skin;
        let mut rise: Real = 0.0;
        for i in 0..self.contacts.len() {
            let contact = self.contacts[i];
            let limit = self.step_limit(&contact);
            if self.may_be_ledge(&contact, limit)
                && self.holds_back(&contact, course, target)
                && let Some(ledge) = self.ledge(&contact, limit)
                && self.has_room_past(&contact, &ledge)
            {
                rise = rise.max(ledge.top - feet);
            }
        }
        if rise <= rules.slop {
            return false;
        }
        // Swept further than needed by what the sweep leaves of the skin.
        let length = rise + rules.skin;
        if let Some(Hit { fraction, contact }) =
            self.cast(Vector::Y * length, rules.sweep_clearance(), |_| false)
        {
            let back = (rules.skin - contact.gap) / (-contact.normal.y).max(0.1);
            rise = rise.min(length * fraction - back);
        }
        if rise > self.touch {
            self.place(self.capsule.base + Vector::Y * rise);
        }
        rise > self.touch
    }

    /// Whether the capsule would go into this wall if only the others were there.
    fn holds_back(&self, contact: &Contact, course: &Course, target: Vector) -> bool {
        let (own, mut others) = (self.plane(contact), Planes::new());
        for wall in course.walls.iter().filter(|wall| !is_along(wall, &own)) {
            others.add(*wall, target);
        }
        others.len() < course.walls.len() && own.depth(self.goal(course, &others, target)) > 0.0
    }

    /// Brings the capsule down to the ground after a walk that began at `from`: back from any rise,
    /// and then by the snap. Where there is no ground, it stays.
    #[inline]
    pub fn settle(&mut self, from: Vector, step: Vector) -> Option<Ground> {
        let rules = self.rules;
        let resting = |contact: &Contact| {
            self.is_walkable(contact) && contact.gap <= rules.skin + 4.0 * rules.slop
        };
        if self.contacts.iter().any(resting) {
            return self.ground(step);
        }
        let hover = self.capsule.base;
        let fall = Vector::NEG_Y * (rules.snap + (hover.y - from.y).max(0.0) + self.touch);
        // To the full skin, so that an edge which the capsule has only just reached holds it.
        let Some(hit) = self.cast(fall, rules.skin, |_| false) else {
            return self.ground(step);
        };
        if hit.fraction > 0.0 {
            self.place(hover + fall * hit.fraction);
        }
        if let Some(ground) = self.ground(step) {
            return Some(ground);
        }

        // A leaning wall may stand between the capsule and the ground. Go round it, if the capsule
        // then ends where a slide along a wall could have taken it: no further, and not back.
        let (recorded, slid) = (self.touches.len(), self.slid);
        let ground = self.slip_down(fall * (1.0 - hit.fraction), step);
        self.touches.truncate(recorded);
        self.slid = slid;
        let moved = level(self.capsule.base - from);
        let is_slide = moved.length() <= step.length() + 4.0 * rules.slop
            && moved.dot(moved - step) <= rules.skin * rules.skin;
        if ground.is_some() && is_slide {
            return ground;
        }
        self.place(hover);
        None
    }
}

#[inline]
fn is_along(wall: &Plane, other: &Plane) -> bool {
    wall.normal.distance_squared(other.normal) < 1e-6
}
