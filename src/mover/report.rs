//! What a move reports.

use crate::tolerances::TRACE;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::SubShapeId;
use smallvec::SmallVec;

/// The outcome of one move. Points and directions are in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// What to add to the position. It includes the next two, so it is no velocity.
    pub translation: Vector,
    /// The part of the translation by which a platform carried the capsule. A
    /// [`Character`](crate::Character) that has left one is carried on by its velocity.
    pub carried: Vector,
    /// The part by which it was pushed: by what moved against it, and out of what it overlapped.
    pub pushed_out: Vector,
    /// What is under the capsule after the move.
    pub support: Support,
    /// The height gained on steps, or lost on them if negative, beyond what following a slope
    /// accounts for. This is what a camera should smooth.
    pub stepped: Real,
    /// The capsule overlaps something, and this move found no way out.
    pub crushed: bool,
    /// The capsule overlaps something, and is on its way out. From another character or a loose body, it
    /// parts calmly as it goes on. Buried among more parts than one move may look at, it makes none of
    /// the move asked for, and [`crushed`](Self::crushed) is set too.
    pub stuck: bool,
    /// After a turn of up, there was no room for the capsule's whole length.
    pub(crate) folded: bool,
    pub(crate) touches: Touches,
    /// A downward move was turned into a slide along a slope.
    pub(crate) slid: bool,
    pub(crate) free: bool,
    pub(crate) lock: Option<Vector>,
    pub(crate) up: Vector,
    /// The normal of the floor on which walls turned the move.
    pub(crate) floor: Vector,
    /// The direction in which it was stopped dead at the end. It is level, but in free movement.
    pub(crate) dead_end: Option<Vector>,
}

pub(crate) type Touches = SmallVec<[Touch; 8]>;

/// What is under the capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    /// It can stand here, and jump.
    Ground(Footing),
    /// It leans on something too steep, or not allowed, to be stood on.
    Steep(Footing),
    /// Nothing.
    Air,
}

/// The place where the capsule is supported.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// The supporting collider.
    pub collider: ColliderHandle,
    /// Its triangle, segment, child or voxel, as parry numbers them: see `TriMesh::triangle`,
    /// `HeightField::triangle_at_id`, `Compound::shapes` and `Voxels::voxel_at_flat_id`. It is 0 in a
    /// shape with no parts, and all that is in a child has the child's number.
    pub subshape: SubShapeId,
    /// The point of contact, on the collider.
    pub point: Vector,
    /// From the point to the capsule. On an edge it leans, though the surface may be flat.
    pub normal: Vector,
    /// The normal of the surface itself: on the edge of a step, that of the tread.
    pub surface_normal: Vector,
    /// How fast the surface moves at the point, a conveyor's included.
    pub velocity: Vector,
}

/// A surface that the capsule touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The collider touched.
    pub collider: ColliderHandle,
    /// The point of contact, on the collider.
    pub point: Vector,
    /// From the point to the capsule.
    pub normal: Vector,
    /// The distance between the two: about the skin at rest, and negative in an overlap.
    pub gap: Real,
    /// What the surface is to the character.
    pub kind: TouchKind,
    /// The move ran into the surface, and did not merely pass or rest beside it.
    pub blocked: bool,
    /// The [part](Footing::subshape) of the collider.
    pub subshape: SubShapeId,
    /// How fast the surface moves along its normal, in the character's frame.
    pub(crate) speed: Real,
    /// The translation so far, and the part still to go, at the moment of the touch.
    pub(crate) travelled: Vector,
    pub(crate) remaining: Vector,
}

/// What a surface is to the character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TouchKind {
    /// It can be stood on.
    Floor,
    /// Too steep or not allowed to be stood on, upright, or overhanging by up to 45°.
    Wall,
    /// It faces down, within 45°.
    Ceiling,
}

impl Support {
    /// The footing, if the capsule stands on the ground.
    pub fn ground(&self) -> Option<&Footing> {
        match self {
            Self::Ground(footing) => Some(footing),
            Self::Steep(_) | Self::Air => None,
        }
    }
}

impl Movement {
    /// Reports ground that the move itself did not find, as touched at `gap`.
    pub(crate) fn stand_on(&mut self, footing: Footing, gap: Real) {
        let Footing { collider, subshape, point, normal, .. } = footing;
        let (kind, travelled, remaining) = (TouchKind::Floor, self.translation, Vector::ZERO);
        // The round foot may have met the edge as a wall.
        self.touches.retain(|it| it.collider != collider || it.normal.dot(self.up) <= TRACE);
        self.touches.push(Touch {
            collider,
            point,
            normal,
            gap,
            kind,
            blocked: true,
            subshape,
            speed: 0.0,
            travelled,
            remaining,
        });
        self.support = Support::Ground(footing);
    }

    /// Reports a crush that the move itself did not see. That is no calm parting.
    pub(crate) fn crush(&mut self) {
        self.stuck &= self.crushed;
        self.crushed = true;
    }

    #[inline(always)]
    pub(crate) fn still(support: Support, up: Vector) -> Self {
        Self {
            translation: Vector::ZERO,
            carried: Vector::ZERO,
            pushed_out: Vector::ZERO,
            free: false,
            lock: None,
            support,
            stepped: 0.0,
            crushed: false,
            stuck: false,
            folded: false,
            touches: Touches::new(),
            slid: false,
            up,
            floor: up,
            dead_end: None,
        }
    }

    /// The same in place, which leaves the memory of the touches alone.
    #[inline(always)]
    pub(crate) fn make_still(&mut self, new_support: Support, new_up: Vector) {
        let Self {
            translation,
            carried,
            pushed_out,
            support,
            stepped,
            crushed,
            stuck,
            folded,
            touches,
            slid,
            free,
            lock,
            up,
            floor,
            dead_end,
        } = self;
        [*translation, *carried, *pushed_out] = [Vector::ZERO; 3];
        *dead_end = None;
        [*crushed, *stuck, *folded, *slid, *free] = [false; 5];
        (*support, *stepped, *lock, *up, *floor) = (new_support, 0.0, None, new_up, new_up);
        touches.clear();
    }

    /// Whether the capsule ends on walkable ground.
    pub fn is_grounded(&self) -> bool {
        self.support.ground().is_some()
    }

    /// Every surface that the move ran into or ends against, in the order met.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Whether any of [`touches`](Self::touches) is of this kind.
    pub fn touched(&self, kind: TouchKind) -> bool {
        self.touches.iter().any(|touch| touch.kind == kind)
    }

    /// `velocity` without the part that the walls and ceilings in the way took from it and, on the
    /// ground, without its downward part. Running into a steep slope gives no upward speed.
    ///
    /// For games that keep their own velocity: call it after each move. On a steep slope a fall gains a level part,
    /// and a game that overwrites that hangs on the slope.
    pub fn clip_velocity(&self, velocity: impl Into<Vector>) -> Vector {
        self.obstacles(|_| false).clip(velocity.into())
    }
}
