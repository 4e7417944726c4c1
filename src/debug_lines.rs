//! A move, drawn as plain lines for any renderer.

use crate::math::{PI, arc, sin_cos};
use crate::{Character, Movement, Mover, Support, TouchKind};
use rapier3d::math::{Pose, Real, Vector};

/// A line to draw, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end.
    pub from: Vector,
    /// The other.
    pub to: Vector,
    /// What it shows.
    pub kind: DebugLineKind,
    /// A suggested colour, in sRGB.
    pub color: [u8; 3],
}

/// What a [`DebugLine`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugLineKind {
    /// The capsule: green on the ground, orange on a steep slope, white in the air, red if crushed.
    Capsule,
    /// A cross at a point of contact: green on a floor, orange on a wall, violet on a ceiling.
    Contact,
    /// The normal there.
    Normal,
    /// A ring on the supporting surface, and that surface's normal, in cyan.
    Ground,
    /// The height stepped in this move, under the feet, in yellow.
    Step,
}

const GREEN: [u8; 3] = [60, 220, 90];
const ORANGE: [u8; 3] = [255, 150, 40];

impl Character {
    /// Draws its capsule, and what `movement`, its last, touched and stood on.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// let report = hero.update(&mut world, Intent::idle())?;
    /// let mut lines = Vec::new();
    /// hero.debug_lines(&report.movement, |line| lines.push((line.from, line.to, line.color)));
    /// # assert!(!lines.is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn debug_lines(&self, movement: &Movement, mut draw: impl FnMut(DebugLine)) {
        Pen(&mut draw).all(self.feet(), self.height(), self.config().mover.radius, movement);
    }
}

impl Mover {
    /// Draws the capsule with its lowest point at `feet`, and what `movement`, which ended there,
    /// touched and stood on.
    pub fn debug_lines(
        &self,
        feet: impl Into<Vector>,
        movement: &Movement,
        mut draw: impl FnMut(DebugLine),
    ) {
        Pen(&mut draw).all(feet.into(), self.config().height, self.config().radius, movement);
    }
}

struct Pen<'a>(&'a mut dyn FnMut(DebugLine));

type Style = (DebugLineKind, [u8; 3]);

impl Pen<'_> {
    fn all(&mut self, feet: Vector, height: Real, radius: Real, movement: &Movement) {
        let color = match movement.support {
            _ if movement.crushed => [255, 40, 40],
            Support::Ground(_) => GREEN,
            Support::Steep(_) => ORANGE,
            Support::Air => [255; 3],
        };
        self.capsule(
            &Pose::from_parts(feet, arc(Vector::Y, movement.up)),
            height,
            radius,
            (DebugLineKind::Capsule, color),
        );
        for touch in movement.touches() {
            let color = match touch.kind {
                TouchKind::Floor => GREEN,
                TouchKind::Wall => ORANGE,
                TouchKind::Ceiling => [200, 110, 255],
            };
            for arm in Vector::AXES.map(|axis| axis * (0.2 * radius)) {
                self.line(touch.point - arm, touch.point + arm, (DebugLineKind::Contact, color));
            }
            self.line(
                touch.point,
                touch.point + touch.normal * (3.0 * radius),
                (DebugLineKind::Normal, color),
            );
        }
        if let Support::Ground(footing) | Support::Steep(footing) = movement.support {
            let (normal, style) = (footing.surface_normal, (DebugLineKind::Ground, [40, 220, 255]));
            let (a, b) = normal.any_orthonormal_pair();
            self.arc(
                footing.point + normal * (0.02 * radius),
                a * (1.3 * radius),
                b * (1.3 * radius),
                16,
                style,
            );
            self.line(footing.point, footing.point + normal * (2.0 * radius), style);
        }
        if movement.stepped != 0.0 {
            self.line(
                feet - movement.up * movement.stepped,
                feet,
                (DebugLineKind::Step, [255, 235, 40]),
            );
        }
    }

    fn capsule(&mut self, pose: &Pose, height: Real, radius: Real, style: Style) {
        let [x, y, z] = Vector::AXES.map(|axis| pose.rotation * axis * radius);
        let [low, high] =
            [radius, height - radius].map(|level| pose.transform_point(Vector::Y * level));
        for (centre, outward) in [(low, -y), (high, y)] {
            self.arc(centre, x, z, 16, style);
            self.arc(centre, x, outward, 8, style);
            self.arc(centre, z, outward, 8, style);
        }
        for side in [x, z, -x, -z] {
            self.line(low + side, high + side, style);
        }
    }

    /// So many sixteenths of a circle, from `a` toward `b`.
    fn arc(&mut self, centre: Vector, a: Vector, b: Vector, sixteenths: u8, style: Style) {
        let point = |i: u8| {
            let (sin, cos) = sin_cos(Real::from(i) * PI / 8.0);
            centre + a * cos + b * sin
        };
        (0..sixteenths).for_each(|i| self.line(point(i), point(i + 1), style));
    }

    fn line(&mut self, from: Vector, to: Vector, (kind, color): Style) {
        (self.0)(DebugLine { from, to, kind, color });
    }
}
