//! The way by which a capsule walked to where it is, and whether it can walk out again.

use crate::soak::subject::Deed;
use rapier3d::prelude::*;
use surefoot::{Movement, Mover, MoverConfig};

/// Radii. The mover walks a longer move in pieces.
const STRIDE: Real = 0.5;
/// Radii. In a move this short, the steepest slope goes down by less than any step that matters.
const CREEP: Real = 0.002;
/// Radii. The stride with which it tries to walk out.
const WAY_OUT: Real = 0.45;

/// One move on foot.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub from: Vector,
    pub request: Vector,
}

/// Where it has walked since it last jumped, fell, went down a step or was pushed out of something.
#[derive(Debug, Default)]
pub struct Trail {
    legs: Vec<Leg>,
    /// The point that it stood on.
    foothold: Option<Vector>,
}

/// What came of trying to leave a dead end.
pub enum WayOut {
    Found,
    /// It did not walk there, so it need not be able to walk out.
    NotOwed,
    /// With the places that it came by.
    Missing(Vec<Vector>),
}

impl Trail {
    /// It was not on foot, and now stands as `made` says.
    pub fn restart(&mut self, made: Option<&Movement>) {
        self.legs.clear();
        self.foothold = made.and_then(foothold_of);
    }

    /// Takes in a move on foot.
    pub fn follow(
        &mut self,
        config: &MoverConfig,
        leg: Leg,
        to: Vector,
        made: &Movement,
        tolerance: Real,
    ) {
        let moved = to - leg.from;
        let footholds = [std::mem::replace(&mut self.foothold, foothold_of(made)), self.foothold];
        let slope = slope(config, moved, tolerance);
        if made.stepped < 0.0
            || made.pushed_out.length() > 2.0 * config.skin
            || -moved.dot(config.up) > slope
            || is_too_deep(config, footholds, slope)
        {
            self.legs.clear();
        } else if moved.reject_from(config.up).length() > tolerance {
            self.legs.push(leg);
        }
    }

    /// Tries to walk out from where `deed` ended, if it came from a radius away or more.
    pub fn leave(&mut self, world: &PhysicsWorld, deed: &Deed, tolerance: Real) -> WayOut {
        let walker = Walker { world, config: deed.config, end: deed.to };
        let Some(legs) = walker.last_radius(&self.legs).map(<[Leg]>::to_vec) else {
            return WayOut::NotOwed;
        };
        self.legs.clear();
        if walker.can_walk_out(&legs) {
            return WayOut::Found;
        }
        match walker.last_radius(&walker.in_strides(&legs, tolerance).legs) {
            Some(strides) if walker.can_walk_out(strides) => WayOut::Found,
            // It was put in a gap that no walk can enter, and has left that.
            Some([first, ..]) if walker.lacks_skin(first.from) && walker.has_room(deed.to) => {
                WayOut::NotOwed
            }
            Some(strides) => WayOut::Missing(strides.iter().map(|it| it.from).collect()),
            None => WayOut::NotOwed,
        }
    }
}

fn foothold_of(made: &Movement) -> Option<Vector> {
    made.support.ground().map(|ground| ground.point)
}

/// The most that a walkable slope goes down in a move.
fn slope(config: &MoverConfig, moved: Vector, tolerance: Real) -> Real {
    moved.reject_from(config.up).length() * config.slope_limit.tan() + tolerance
}

/// Whether the foothold fell by more than a step, beside what the `slope` explains.
fn is_too_deep(config: &MoverConfig, [before, after]: [Option<Vector>; 2], slope: Real) -> bool {
    let drop = before.zip(after).map(|(before, after)| (before - after).dot(config.up));
    drop.is_some_and(|drop| drop > config.step_height + slope)
}

struct Walker<'a> {
    world: &'a PhysicsWorld,
    config: MoverConfig,
    /// The dead end.
    end: Vector,
}

impl Walker<'_> {
    fn level(&self, v: Vector) -> Vector {
        v.reject_from(self.config.up)
    }

    fn go(&self, feet: Vector, request: Vector) -> Movement {
        let mover = Mover::new(self.config).expect("it has moved");
        mover.move_by(&self.world.query_pipeline(), feet, request).expect("it was asked before")
    }

    /// Whether a stride falls, drops off a ledge or slips down a steep stretch, as a creep shows: a longer move allows
    /// so much for the slope that it can hide any of them.
    fn goes_down(&self, stride: Leg, tolerance: Real) -> bool {
        let way = self.level(stride.request);
        let count = (way.length() / (CREEP * self.config.radius)).ceil().max(1.0);
        let request = way / count;
        // A fall that only follows a walkable slope is none.
        let snap = self.config.snap_distance.max(way.length() * self.config.slope_limit.tan());
        let creeper = Self { config: self.config.with_snap_distance(snap), ..*self };
        let (mut feet, mut foothold) = (stride.from, None);
        (0..count as u32).any(|_| {
            let made = creeper.go(feet, request);
            let footholds = [std::mem::replace(&mut foothold, foothold_of(&made)), foothold];
            feet += made.translation;
            // The snap goes round what is too steep to stand on, and so further than was asked.
            let slips = self.level(made.translation).length() > request.length() + tolerance
                && -made.translation.dot(self.config.up)
                    > slope(&self.config, made.translation, 0.0);
            // A ledge that is too high for a step holds it only while it goes down.
            !(made.is_grounded() && creeper.go(feet, Vector::ZERO).is_grounded())
                || made.stepped < -tolerance
                || slips
                || is_too_deep(
                    &self.config,
                    footholds,
                    slope(&self.config, made.translation, tolerance),
                )
        })
    }

    fn lacks_skin(&self, feet: Vector) -> bool {
        let (made, trace) = (self.go(feet, Vector::ZERO), 0.02 * self.config.skin);
        made.pushed_out.length() > trace
            || made.touches().iter().any(|it| it.gap < self.config.skin - trace)
    }

    /// Whether it has its skin, or gets it back by standing still.
    fn has_room(&self, feet: Vector) -> bool {
        !self.lacks_skin(feet + self.go(feet, Vector::ZERO).translation)
    }

    fn last_radius<'l>(&self, legs: &'l [Leg]) -> Option<&'l [Leg]> {
        let is_far = |leg: &Leg| self.level(leg.from - self.end).length() > self.config.radius;
        legs.iter().rposition(is_far).map(|start| &legs[start..])
    }

    /// The same walk, stride by stride. A move that begins and ends on the ground may have fallen in between,
    /// or gone up one step and down another.
    fn in_strides(&self, legs: &[Leg], tolerance: Real) -> Trail {
        let mut trail = Trail::default();
        let ends = legs[1..].iter().map(|leg| leg.from).chain([self.end]);
        for (leg, end) in legs.iter().zip(ends) {
            let count = (self.level(leg.request).length() / (STRIDE * self.config.radius)) as u32;
            let (request, mut feet) = (leg.request / (count + 1) as Real, leg.from);
            for _ in 0..=count {
                let (stride, made) = (Leg { from: feet, request }, self.go(feet, request));
                feet += made.translation;
                match self.goes_down(stride, tolerance) {
                    true => trail.restart(Some(&made)),
                    false => trail.follow(&self.config, stride, feet, &made, tolerance),
                }
            }
            // Another way than the one that it took excuses nothing.
            if feet.distance(end) > 0.1 * self.config.radius {
                return Trail { legs: legs.to_vec(), foothold: None };
            }
        }
        trail
    }

    /// One stride along `way`, and the whole of any fall that follows.
    fn stride(&self, feet: Vector, way: Vector) -> Vector {
        let MoverConfig { up, radius, height, .. } = self.config;
        let way = self.level(way).clamp_length_max(WAY_OUT * radius);
        let made = self.go(feet, way - up * (0.1 * way.length()));
        let feet = feet + made.translation;
        if made.is_grounded() { feet } else { feet + self.go(feet, up * -height).translation }
    }

    /// Tries to go straight for each place that it came by, then along sixteen headings, and then back by its trail.
    fn can_walk_out(&self, legs: &[Leg]) -> bool {
        let MoverConfig { up, radius, .. } = self.config;
        let is_out = |feet: Vector| self.level(feet - self.end).length() > 0.5 * radius;
        let gets_out = |way: Vector| {
            let way = self.level(way).normalize_or_zero() * radius;
            is_out((0..6).fold(self.end, |feet, _| self.stride(feet, way)))
        };
        let heading = |i: u8| {
            Rotation::from_axis_angle(up, Real::from(i) * std::f32::consts::FRAC_PI_8)
                * up.any_orthonormal_vector()
        };
        let make_for =
            |feet, leg: &Leg| (0..6).fold(feet, |feet, _| self.stride(feet, leg.from - feet));
        legs.iter().map(|leg| leg.from - self.end).chain((0..16).map(heading)).any(gets_out)
            || is_out(legs.iter().rev().fold(self.end, make_for))
    }
}
