//! What the things in the way of a move take from a velocity.

use super::{Movement, Touch, TouchKind};
use crate::planes::{self, Plane, Planes};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::Vector;

/// The surfaces that blocked a move, less the colliders that `spared` picks.
pub(crate) struct Obstacles<'a, F> {
    movement: &'a Movement,
    spared: F,
}

impl Movement {
    pub(crate) fn obstacles<F: Fn(ColliderHandle) -> bool>(&self, spared: F) -> Obstacles<'_, F> {
        Obstacles { movement: self, spared }
    }
}

impl<F: Fn(ColliderHandle) -> bool> Obstacles<'_, F> {
    /// On foot, floors are followed and take nothing.
    fn normals(&self) -> impl Iterator<Item = Vector> {
        let counts = |touch: &&Touch| {
            touch.blocked
                && (self.movement.free || touch.kind != TouchKind::Floor)
                && !(self.spared)(touch.collider)
        };
        let in_plane = |touch: &Touch| match self.movement.lock {
            Some(lock) => Plane::scaled(touch.normal.reject_from_normalized(lock), 0.0)
                .map(|plane| plane.normal),
            None => Some(touch.normal),
        };
        self.movement.touches.iter().filter(counts).filter_map(in_plane)
    }

    /// See [`Movement::clip_velocity`].
    pub fn clip(&self, velocity: Vector) -> Vector {
        let Movement { up, free, .. } = *self.movement;
        if free {
            return clip(velocity, self.normals());
        }
        let rise = velocity.dot(up);
        let level = self.clip_level(velocity - up * rise);
        if self.movement.is_grounded() && rise <= 0.0 {
            return level;
        }
        clip(level + up * rise, self.normals())
    }

    /// A level velocity, clipped as if every wall in the way were upright.
    pub fn clip_level(&self, level: Vector) -> Vector {
        let upright =
            |normal: Vector| Plane::scaled(normal.reject_from_normalized(self.movement.up), 0.0);
        clip(level, self.normals().filter_map(upright).map(|wall| wall.normal))
    }
}

#[inline]
fn clip(velocity: Vector, normals: impl Iterator<Item = Vector>) -> Vector {
    let mut normals = normals.peekable();
    if velocity == Vector::ZERO || normals.peek().is_none() {
        return velocity;
    }
    let mut planes = Planes::new();
    normals.for_each(|normal| planes.add(Plane::through(Vector::ZERO, normal), Vector::ZERO));
    planes::nearest(velocity, &planes, velocity.length() * 1e-5).unwrap_or(Vector::ZERO)
}
