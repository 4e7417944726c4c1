//! What the things in the way of a move take from a velocity.

use super::{Movement, Touch, TouchKind};
use crate::planes::{Plane, Planes};
use crate::tolerances::{OVERHANG, TRACE};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

/// The surfaces that blocked a move. One that draws away leaves as much speed as it has itself.
pub(crate) struct Obstacles<'a> {
    movement: &'a Movement,
    planes: Planes,
    /// A corner may have more sides, and more floors, than are reported. So what the walk found shut stays shut.
    dead_end: Option<Plane>,
}

impl Movement {
    /// Leaves out the colliders that `spared` picks. On foot, floors are followed and take nothing.
    #[inline]
    pub(crate) fn obstacles(&self, spared: impl Fn(ColliderHandle) -> bool) -> Obstacles<'_> {
        let blocks =
            |touch: &&Touch| touch.blocked && (touch.kind != TouchKind::Floor || self.free);
        let counts = |touch: &&Touch| blocks(touch) && !spared(touch.collider);
        let plane = |touch: &Touch| match self.lock {
            Some(lock) => Plane::scaled(touch.normal.reject_from_normalized(lock), touch.speed),
            None => Some(Plane { normal: touch.normal, offset: touch.speed }),
        };
        let mut planes: Planes = self.touches.iter().filter(counts).filter_map(plane).collect();
        let is_firm = |touch: &Touch| touch.speed == 0.0 && !spared(touch.collider);
        let shut = self.dead_end.filter(|_| self.touches.iter().filter(blocks).all(is_firm));
        let mut dead_end = shut.map(|way| Plane::facing(-way));
        // In free movement it has any direction, as the other planes do.
        if let Some(plane) = dead_end.take_if(|_| self.free) {
            planes.add(plane);
        }
        Obstacles { movement: self, planes, dead_end }
    }
}

impl Obstacles<'_> {
    /// See [`Movement::clip_velocity`].
    pub fn clip(&self, velocity: Vector) -> Vector {
        let Movement { up, free, .. } = *self.movement;
        if free {
            return self.planes.clip(velocity);
        }
        let rise = velocity.dot(up);
        let level = self.clip_level(velocity - up * rise);
        let stands = self.movement.is_grounded() && rise <= 0.0;
        if stands { level } else { self.planes.clip(level + up * rise) }
    }

    /// A velocity, less only what goes into a surface.
    pub fn slide(&self, velocity: Vector) -> Vector {
        self.planes.clip(velocity)
    }

    /// A velocity whose level part and rise are clipped apart, so that neither becomes the other. A fall down a steep
    /// face is kept whole, as is a rise along a wall that overhangs, and each move turns it along the face.
    pub fn clip_apart(&self, velocity: Vector) -> Vector {
        let rise = velocity.project_onto_normalized(self.movement.up);
        let left = self.planes.clip(rise).project_onto_normalized(self.movement.up);
        let least =
            if rise.dot(self.movement.up) < 0.0 { TRACE } else { 1.0 - OVERHANG * OVERHANG };
        let slides = left.length() > least * rise.length();
        self.clip_level(velocity - rise) + if slides { rise } else { left }
    }

    /// The normals of the walls, where they meet the floor, and how far each wall faces up.
    pub fn walls(&self) -> impl Iterator<Item = (Vector, Real)> {
        let Movement { up, floor, .. } = *self.movement;
        let wall = move |it: &Plane| Some((it.line_on(floor, up)?.normal, it.normal.dot(up)));
        self.planes.iter().filter_map(wall)
    }

    /// A level velocity, turned as the walk was: along the lines where the walls meet the floor.
    #[inline]
    pub fn clip_level(&self, level: Vector) -> Vector {
        if self.planes.is_empty() { level } else { self.clip_by_lines(level) }
    }

    fn clip_by_lines(&self, level: Vector) -> Vector {
        let Movement { up, floor, .. } = *self.movement;
        let lines = self.planes.iter().filter_map(|wall| wall.line_on(floor, up));
        lines.chain(self.dead_end).collect::<Planes>().clip(level)
    }
}
