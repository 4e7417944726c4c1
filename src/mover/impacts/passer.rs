//! Colliders that moved as one during the last step.

use super::{Planes, plane_at};
use crate::contact::Capsule;
use crate::mover::Rules;
use crate::mover::survey::look;
use crate::nearby::{Among, Contact, Frame, Guard, Layer, Mobility, Nearby, Region, Scope};
use crate::nearby::{Hit, Search, Sweep};
use crate::tolerances::{DEEP, FURTHEST_PIVOT, IMPACT_GAP, LOOK_BACK, ROUNDS, TELEPORT};
use crate::{planes, rigid};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Passer {
    pub among: Among,
    /// Around all of it that is near, in world space.
    pub bounds: Aabb,
    /// Where the capsule would be had it gone with this, from where its frame took it.
    pub start: Vector,
    /// If it has the capsule in a press, where that last was clear of it.
    pub outside: Option<Vector>,
    /// How far this moved against the frame.
    pub travel: Real,
    /// The firmer of two passers wins. It is a dynamic body's mass; see the constants for the rest.
    pub firmness: Real,
    /// The share of an overlap by which the capsule gives way.
    pub share: Real,
    /// The gap at which it stops the capsule, in skins.
    pub gap: Real,
    pub is_character: bool,
    /// It pushes the capsule out of an overlap even if it has not moved.
    pub insists: bool,
    /// Its place in the list, before that is sorted.
    pub number: u32,
}

pub(crate) type Passers = SmallVec<[Passer; 16]>;

impl Passer {
    const FIXED: Real = Real::INFINITY;
    const IN_FRAME: Real = Real::MAX;
    const DRIVEN: Real = 0.5 * Real::MAX;
    pub const FIRMEST_LOOSE: Real = 0.25 * Real::MAX;

    fn firm(among: Among, start: Vector, firmness: Real) -> Self {
        let (travel, share) = (start.length(), 1.0);
        let gap = if start == Vector::ZERO { 1.0 } else { IMPACT_GAP };
        let bounds = Aabb::new(Vector::MIN, Vector::MAX);
        Self {
            among,
            bounds,
            start,
            outside: None,
            travel,
            firmness,
            share,
            gap,
            is_character: false,
            insists: false,
            number: 0,
        }
    }

    /// What is at rest in the world, and what is at rest in a frame that moved by `carry`.
    pub fn still(carry: Vector) -> impl Iterator<Item = Self> {
        [
            Self::firm(Among::Those(Mobility::Fixed), -carry, Self::FIXED),
            Self::firm(Among::Those(Mobility::InFrame), Vector::ZERO, Self::IN_FRAME),
        ]
        .into_iter()
    }

    /// The other characters, taken to be at rest in the frame. They only keep what is lighter than `mass`
    /// from pushing the capsule into them: a firmer push is passed on.
    pub fn bystanders(mass: Real) -> Self {
        let firmness = mass.next_down();
        let still = Self::firm(Among::Those(Mobility::Character), Vector::ZERO, firmness);
        Self { is_character: true, ..still }
    }

    /// A body that nothing stops, by its motion at the capsule that was at `feet`. None if it was
    /// teleported.
    pub fn body(
        rules: &Rules,
        scope: Scope<'_>,
        feet: Vector,
        handle: RigidBodyHandle,
    ) -> Option<Self> {
        let (body, dt) = (scope.queries.body(handle)?, scope.dt);
        let carry = scope.drift.velocity * dt;
        let at = |start| Self::firm(Among::Body(handle), start, Self::DRIVEN);
        let is_exact = |velocity: &Vector| scope.drift.matches(*velocity) || !body.is_moving();
        if let Some(velocity) = scope.drift.velocity_of(handle).filter(is_exact) {
            return Some(at(velocity * dt - carry));
        }
        let mut start = rigid::step_shift(body, dt) - carry;
        // Of a turn, only the part along the normal counts: a ball that spins comes no nearer.
        if rigid::has_spun(body, dt) {
            // A long body's turn is taken about a point nearby, whose own move is known exactly.
            let arm = body.center_of_mass() - (start + carry) - feet;
            let pivot = feet + arm.clamp_length_max(FURTHEST_PIVOT * rules.height);
            let shift = rigid::step_displacement(body, pivot, dt);
            start = shift - carry;
            let spin_at = |point: Vector| body.angvel().cross(point - pivot - shift) * dt;
            let margin = start.length() + spin_at(feet).length() + LOOK_BACK * rules.height;
            let (frame, margin) =
                (Frame::new(feet + carry, rules.up), margin.min(TELEPORT * rules.height));
            let ask = |nearby: &mut Nearby<'_>, capsule| nearby.nearest(&capsule, margin, 0.0);
            if let Some(near) = at(start).look(rules, scope, frame, [Vector::ZERO; 2], margin, ask)
            {
                let spin = spin_at(frame.point_to_world(near.point));
                start += spin.project_onto_normalized(frame.to_world(near.normal));
            }
        }
        // A frame that is thrown past it does not make it a teleport.
        (start.length().min((start + carry).length()) <= TELEPORT * rules.height).then(|| at(start))
    }

    /// Whether it may be in the way of the capsule, between two places of its feet in world space.
    pub(super) fn may_meet(&self, rules: &Rules, [from, to]: [Vector; 2]) -> bool {
        rules.region([from, to], rules.skin).meets(&self.bounds)
    }

    /// Where the capsule is swept from.
    pub(super) fn origin(&self) -> Vector {
        self.outside.unwrap_or(self.start)
    }

    pub fn handle(&self) -> Option<RigidBodyHandle> {
        if let Among::Body(body) = self.among { Some(body) } else { None }
    }

    /// Breaks a tie in firmness.
    pub(super) fn order(&self) -> (bool, u32) {
        (self.handle().is_some(), self.number)
    }

    /// Gathers its parts within `margin` of a way, and gives `ask` the capsule at the way's start.
    fn look<T>(
        &self,
        rules: &Rules,
        scope: Scope<'_>,
        frame: Frame,
        [from, to]: [Vector; 2],
        margin: Real,
        ask: impl FnOnce(&mut Nearby<'_>, Capsule) -> T,
    ) -> T {
        let capsule = rules.capsule();
        let capsule = capsule.at(capsule.base + from);
        let search = Search { among: self.among, ..rules.search(Layer::Solid) };
        let region = Region::around(&capsule, to - from, margin);
        look(scope, search, frame, capsule, region, |nearby| ask(nearby, capsule))
    }

    /// Its first part in the way that `counts`, and where the capsule stops. What the capsule is deep in has no
    /// side to keep to, and is left to depenetration.
    pub(super) fn hit(
        &self,
        rules: &Rules,
        scope: Scope<'_>,
        frame: Frame,
        way @ [from, to]: [Vector; 2],
        counts: impl Fn(&Contact, Vector) -> bool,
    ) -> Option<(Contact, Vector)> {
        let guard = Guard::at(self.gap * rules.skin);
        self.look(rules, scope, frame, way, rules.skin, |nearby, capsule| {
            let sweep = Sweep { guard, ..Sweep::bare(capsule, to - from, rules.slop) };
            let mut first = None::<Hit>;
            nearby.each_hit(&sweep, |hit| {
                let is_first = first.is_none_or(|first| hit.fraction < first.fraction);
                let place = from.lerp(to, hit.fraction);
                if is_first && hit.contact.gap > -DEEP * rules.radius && counts(&hit.contact, place)
                {
                    first = Some(hit);
                }
            });
            first.map(|hit| (hit.contact, from.lerp(to, hit.fraction)))
        })
    }

    /// Whether it was within `margin` of the capsule before the step. `feet` is where the frame took that.
    pub fn was_within(&self, rules: &Rules, scope: Scope<'_>, feet: Vector, margin: Real) -> bool {
        let frame = Frame::new(feet, rules.up);
        let ask = |nearby: &mut Nearby<'_>, capsule| nearby.any_within(&capsule, margin);
        self.look(rules, scope, frame, [frame.to_frame(self.start); 2], margin, ask)
    }

    /// An overlap at `start`, as a hit at the place to which one tick's parting takes the capsule.
    pub(super) fn overlap(
        &self,
        rules: &Rules,
        scope: Scope<'_>,
        frame: Frame,
        start: Vector,
    ) -> Option<(Contact, Vector)> {
        let ask = |nearby: &mut Nearby<'_>, capsule| nearby.nearest(&capsule, 0.0, 0.0);
        let contact = self.look(rules, scope, frame, [start; 2], 0.0, ask)?;
        let out = contact.normal * (-contact.gap).min(rules.parting_speed() * scope.dt);
        Some((contact.after(out), start + out))
    }

    /// Starts from `outside` instead, where the capsule last was clear of a body that has it in a
    /// press. It first slides from there toward its usual start, and so comes round an edge.
    pub fn pressing(
        mut self,
        rules: &Rules,
        scope: Scope<'_>,
        feet: Vector,
        outside: Vector,
    ) -> Self {
        let frame = Frame::new(feet, rules.up);
        let (goal, mut place) = (frame.to_frame(self.start), frame.to_frame(outside - feet));
        let (mut planes, mut aim) = (Planes::new(), goal);
        for _ in 0..2 * ROUNDS {
            if let Some((contact, stop)) = self.hit(rules, scope, frame, [place, aim], |_, _| true)
            {
                planes.extend(plane_at(rules, frame, &contact, stop));
                (place, aim) = (stop, planes::nearest(goal, &planes, rules.slop).unwrap_or(stop));
            } else if aim == goal || aim.distance(place) <= rules.resting() {
                place = aim;
                break;
            } else {
                (place, aim) = (aim, goal);
                planes.clear();
            }
        }
        self.outside = Some(frame.to_world(place));
        self
    }
}
