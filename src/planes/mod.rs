//! The nearest point that satisfies a set of planes. Knows nothing of colliders.

use crate::tolerances::{CLIP, PARALLEL, SAME_NORMAL, TRACE};
use rapier3d::math::{Real, Vector};

/// The half of space where `normal · x >= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: Vector,
    pub offset: Real,
}

impl Plane {
    #[inline]
    pub fn through(point: Vector, normal: Vector) -> Self {
        let offset = normal.dot(point);
        Self { normal, offset }
    }

    /// Through the origin.
    #[inline]
    pub fn facing(normal: Vector) -> Self {
        Self { normal, offset: 0.0 }
    }

    /// How far `point` lies on the wrong side.
    #[inline]
    pub fn depth(&self, point: Vector) -> Real {
        self.offset - self.normal.dot(point)
    }

    /// The point of the plane straight above or below `point`.
    #[inline]
    pub fn lift(&self, point: Vector) -> Vector {
        point + Vector::Y * (self.depth(point) / self.normal.y)
    }

    /// The upright plane through the line where this one cuts a floor through the origin.
    #[inline]
    pub fn line_on(&self, floor: Vector, up: Vector) -> Option<Self> {
        let across = self.normal - floor * (self.normal.dot(up) / floor.dot(up));
        Self::scaled(across.reject_from_normalized(up), self.offset)
    }

    /// Whether the two face the same way.
    #[inline]
    pub fn is_parallel(&self, other: &Self) -> bool {
        is_same_normal(self.normal, other.normal)
    }

    /// The plane `normal · x >= offset` for a normal of any length; none if the normal is so short
    /// that its direction is noise.
    #[inline]
    pub fn scaled(normal: Vector, offset: Real) -> Option<Self> {
        let length = normal.length();
        (length > TRACE).then(|| Self { normal: normal / length, offset: offset / length })
    }
}

#[inline]
pub(crate) fn is_same_normal(a: Vector, b: Vector) -> bool {
    a.distance_squared(b) < SAME_NORMAL * SAME_NORMAL
}

/// The point nearest to `target` that is behind no plane by more than `slop`, if there is one.
///
/// When the answer so far breaks the next plane, the new answer lies on that plane. The same holds
/// within the plane and then within a crease, so three nested loops are exact.
pub(crate) fn nearest(target: Vector, planes: &[Plane], slop: Real) -> Option<Vector> {
    let mut point = target;
    for (i, plane) in planes.iter().enumerate() {
        if plane.depth(point) > slop {
            point = nearest_on_plane(target, plane, &planes[..i], slop)?;
        }
    }
    Some(point)
}

fn nearest_on_plane(target: Vector, on: &Plane, planes: &[Plane], slop: Real) -> Option<Vector> {
    let projected = target + on.normal * on.depth(target);
    let mut point = projected;
    for (i, plane) in planes.iter().enumerate() {
        if plane.depth(point) > slop {
            let crease = on.normal.cross(plane.normal);
            let sine = crease.length();
            if sine < PARALLEL {
                return None;
            }
            let crease = crease / sine;
            let start = projected + crease.cross(on.normal) * (plane.depth(projected) / sine);
            point = nearest_on_crease(start, crease, &planes[..i], slop)?;
        }
    }
    Some(point)
}

fn nearest_on_crease(start: Vector, along: Vector, planes: &[Plane], slop: Real) -> Option<Vector> {
    let mut point = start;
    for plane in planes {
        let depth = plane.depth(point);
        if depth > slop {
            point += along * (depth / plane.normal.dot(along));
        }
    }
    // A plane parallel to the crease sends the point to infinity.
    (point.is_finite() && planes.iter().all(|plane| plane.depth(point) <= slop)).then_some(point)
}

/// A plane that pushes only so far.
pub(crate) struct SoftPlane {
    pub plane: Plane,
    pub limit: Real,
    /// How far it has pushed.
    pub push: Real,
}

/// How far the planes together push `target`. With limits there is no closed form, so each plane in
/// turn corrects its push. That creeps into a sharp wedge, which a soft plane may.
pub(crate) fn soft_push(target: Vector, planes: &mut [SoftPlane]) -> Vector {
    let mut total = Vector::ZERO;
    for _ in 0..8 {
        for soft in planes.iter_mut() {
            let push = (soft.push + soft.plane.depth(target + total)).max(0.0).min(soft.limit);
            total += soft.plane.normal * (push - soft.push);
            soft.push = push;
        }
    }
    total
}

/// The planes that limit a move from the origin. None of them forbids the origin itself, so they can
/// always be met. Small enough to live on the stack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planes {
    planes: [Plane; Self::CAPACITY],
    added: usize,
}

impl Planes {
    /// Forgetting a plane is safe: the sweep still guards its surface, and finds it again.
    pub const CAPACITY: usize = 8;

    #[inline]
    pub fn new() -> Self {
        let planes = [Plane::through(Vector::ZERO, Vector::ZERO); Self::CAPACITY];
        Self { planes, added: 0 }
    }

    /// Adds a plane, moved back to the origin if it forbids that, and in place of the oldest if there
    /// is no room. Of two parallel planes, keeps the nearer.
    #[inline]
    pub fn add(&mut self, plane: Plane) {
        let plane = Plane { offset: plane.offset.min(0.0), ..plane };
        let len = self.len();
        match self.planes[..len].iter_mut().find(|old| old.is_parallel(&plane)) {
            Some(old) if old.offset < plane.offset => *old = plane,
            Some(_) => {}
            None => {
                self.planes[self.added % Self::CAPACITY] = plane;
                self.added += 1;
            }
        }
    }

    /// The same planes, with the origin `moved`.
    #[inline]
    pub fn after(mut self, moved: Vector) -> Self {
        let len = self.len();
        for plane in &mut self.planes[..len] {
            plane.offset = plane.depth(moved).min(0.0);
        }
        self
    }

    /// The move nearest to `wanted` that they allow.
    #[inline]
    pub fn clip(&self, wanted: Vector) -> Vector {
        if self.is_empty() {
            return wanted;
        }
        // Three planes that share a line meet, by rounding, anywhere on it. The nearest point is never
        // further from `wanted` than the origin is.
        let is_nearer = |it: &Vector| it.length_squared() <= 2.0 * it.dot(wanted);
        nearest(wanted, self, CLIP * wanted.length()).filter(is_nearer).unwrap_or(Vector::ZERO)
    }
}

impl FromIterator<Plane> for Planes {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Plane>>(all: I) -> Self {
        let mut planes = Self::new();
        for plane in all {
            planes.add(plane);
        }
        planes
    }
}

impl std::ops::Deref for Planes {
    type Target = [Plane];

    #[inline]
    fn deref(&self) -> &[Plane] {
        &self.planes[..self.added.min(Self::CAPACITY)]
    }
}

#[cfg(test)]
mod tests;
