//! The nearest point that satisfies a set of planes. Knows nothing of colliders.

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

    /// The plane `normal · x >= offset` for a normal of any length; none if the normal is so short
    /// that its direction is noise.
    #[inline]
    pub fn scaled(normal: Vector, offset: Real) -> Option<Self> {
        let length = normal.length();
        (length > 1e-3).then(|| Self { normal: normal / length, offset: offset / length })
    }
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
            if sine < 1e-6 {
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

/// The planes met during one slide. Small enough to live on the stack.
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

    /// Adds a plane, in place of the oldest if there is no room. Of two parallel planes, keeps the
    /// one that leaves less room at `near`.
    #[inline]
    pub fn add(&mut self, plane: Plane, near: Vector) {
        let len = self.added.min(Self::CAPACITY);
        let twin = self.planes[..len]
            .iter_mut()
            .find(|old| old.normal.distance_squared(plane.normal) < 1e-9);
        match twin {
            Some(old) if old.depth(near) < plane.depth(near) => *old = plane,
            Some(_) => {}
            None => {
                self.planes[self.added % Self::CAPACITY] = plane;
                self.added += 1;
            }
        }
    }

    /// The same planes, each moved back as far as it takes to admit `point`.
    pub fn admitting(mut self, point: Vector) -> Self {
        for plane in &mut self.planes {
            plane.offset = plane.offset.min(plane.normal.dot(point));
        }
        self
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
