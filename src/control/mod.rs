//! A stand-in for rapier's character controller: change one `use` line.
//!
//! ```
//! use surefoot::control::{CharacterAutostep, KinematicCharacterController};
//! use surefoot::rapier3d::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! world.insert_collider(ColliderBuilder::cuboid(10.0, 1.0, 10.0), None);
//! world.step();
//!
//! let controller = KinematicCharacterController {
//!     autostep: Some(CharacterAutostep::default()),
//!     ..Default::default()
//! };
//! let movement = controller.move_shape(
//!     1.0 / 60.0,
//!     &world.query_pipeline(),
//!     &Capsule::new_y(0.5, 0.3),
//!     &Pose::translation(0.0, 2.0, 0.0),
//!     Vector::new(0.1, -0.5, 0.0),
//!     |_collision| {},
//! );
//! assert!(movement.grounded);
//! ```
//!
//! Balls, and capsules whose axis is along `up`, are moved by surefoot. **Any other shape is handed
//! to rapier's controller**, and behaves and costs as it does there.

mod impulses;
mod upright;

pub use rapier3d::control::{
    CharacterAutostep, CharacterCollision, CharacterLength, EffectiveCharacterMovement,
};

use crate::error::{self, Error};
use crate::math::turned;
use crate::mover::{Movement, Request, Support, TouchKind, travel_into};
use crate::nearby::Scope;
use rapier3d::control::KinematicCharacterController as Rapier;
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::query::{ShapeCastHit, ShapeCastStatus};
use rapier3d::parry::shape::Shape;
use rapier3d::pipeline::{QueryPipeline, QueryPipelineMut};
use upright::Upright;

/// rapier's controller's fields, defaults and methods, on surefoot's movement.
///
/// A [`CharacterLength::Relative`] is a share of the shape's height, but for an autostep's
/// `min_width`, which is a share of the level diagonal of the shape's box.
#[cfg_attr(feature = "serde-serialize", derive(serde::Serialize, serde::Deserialize))]
#[derive(Copy, Clone, Debug)]
pub struct KinematicCharacterController {
    /// The direction against gravity.
    pub up: Vector,
    /// The gap kept around the shape. It is held between a ten-thousandth of the height and the
    /// radius.
    pub offset: CharacterLength,
    /// Whether a move goes on along a wall, a ceiling or a steep slope that it hits. Walkable
    /// ground is followed either way.
    pub slide: bool,
    /// Which ledges are climbed. With none, the round foot still rolls over an edge that it meets
    /// at a walkable angle.
    pub autostep: Option<CharacterAutostep>,
    /// The steepest slope, in radians, that is climbed and that counts as ground.
    pub max_slope_climb_angle: Real,
    /// On a slope steeper than this, in radians, a downward move slides downhill.
    pub min_slope_slide_angle: Real,
    /// How far a grounded character that is not asked to rise is pulled down to stay grounded.
    pub snap_to_ground: Option<CharacterLength>,
    /// Ignored, but for shapes that go to rapier's controller: nothing here sticks without it.
    pub normal_nudge_factor: Real,
}

/// Copies every field between the two controllers.
macro_rules! convert {
    ($from:expr => $to:ident) => {
        $to {
            up: $from.up,
            offset: $from.offset,
            slide: $from.slide,
            autostep: $from.autostep,
            max_slope_climb_angle: $from.max_slope_climb_angle,
            min_slope_slide_angle: $from.min_slope_slide_angle,
            snap_to_ground: $from.snap_to_ground,
            normal_nudge_factor: $from.normal_nudge_factor,
        }
    };
}

impl From<Rapier> for KinematicCharacterController {
    fn from(rapier: Rapier) -> Self {
        convert!(rapier => Self)
    }
}

impl From<KinematicCharacterController> for Rapier {
    fn from(ours: KinematicCharacterController) -> Self {
        convert!(ours => Self)
    }
}

impl Default for KinematicCharacterController {
    fn default() -> Self {
        Rapier::default().into()
    }
}

const NO_MOVEMENT: EffectiveCharacterMovement = EffectiveCharacterMovement {
    translation: Vector::ZERO,
    grounded: false,
    is_sliding_down_slope: false,
};

impl KinematicCharacterController {
    /// Works out how much of `desired_translation` the shape can make from `character_pos`, and
    /// calls `events` once for each surface that the move runs into.
    ///
    /// Call it once after each step: a moving body that the shape stood on during the step carries
    /// it.
    ///
    /// `grounded` means walkable support. Sensors never block. An argument or a field that is not
    /// finite, a negative `dt` or length, or anything past the [limits](crate#limits) gives no
    /// movement. A `dt` of zero is a pause: it gives no translation, but still says whether the shape is grounded.
    pub fn move_shape(
        &self,
        dt: Real,
        queries: &QueryPipeline,
        character_shape: &dyn Shape,
        character_pos: &Pose,
        desired_translation: Vector,
        mut events: impl FnMut(CharacterCollision),
    ) -> EffectiveCharacterMovement {
        self.try_move(dt, queries, character_shape, character_pos, desired_translation, &mut events)
            .unwrap_or(NO_MOVEMENT)
    }

    /// [`move_shape`](Self::move_shape), with the reason for a move that it refuses.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range, and [`Error::InvalidInput`] an argument.
    pub fn try_move_shape(
        &self,
        dt: Real,
        queries: &QueryPipeline,
        character_shape: &dyn Shape,
        character_pos: &Pose,
        desired_translation: Vector,
        mut events: impl FnMut(CharacterCollision),
    ) -> Result<EffectiveCharacterMovement, Error> {
        self.try_move(dt, queries, character_shape, character_pos, desired_translation, &mut events)
    }

    /// Whether surefoot moves the shape in this pose: a ball, or a capsule along `up`. If not, rapier's
    /// controller does.
    pub fn takes_shape(&self, character_shape: &dyn Shape, character_pos: &Pose) -> bool {
        Upright::of(character_shape, character_pos, self.up).is_some()
    }

    /// Pushes the dynamic bodies that `collisions` ran into, as a body of `character_mass` would.
    ///
    /// Does nothing if `dt` or the mass is not finite and above zero.
    ///
    /// ```
    /// # use surefoot::{control::KinematicCharacterController, rapier3d::prelude::*};
    /// # let mut world = PhysicsWorld::new();
    /// let (prop, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    /// world.step();
    /// let (controller, dt) = (KinematicCharacterController::default(), 1.0 / 60.0);
    /// let (shape, pose, mut hits) = (Ball::new(0.5), Pose::translation(-1.05, 0.0, 0.0), Vec::new());
    /// controller.move_shape(dt, &world.query_pipeline(), &shape, &pose, Vector::X * 0.1, |hit| hits.push(hit));
    ///
    /// let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut world;
    /// let dispatcher = narrow_phase.query_dispatcher();
    /// let mut queries = broad_phase.as_query_pipeline_mut(dispatcher, bodies, colliders, QueryFilter::new());
    /// controller.solve_character_collision_impulses(dt, &mut queries, &shape, 80.0, &hits);
    /// assert!(world.bodies[prop].linvel().x > 0.0);
    /// ```
    pub fn solve_character_collision_impulses<'a>(
        &self,
        dt: Real,
        queries: &mut QueryPipelineMut,
        character_shape: &dyn Shape,
        character_mass: Real,
        collisions: impl IntoIterator<Item = &'a CharacterCollision>,
    ) {
        if error::positive(dt, "dt")
            .and(error::positive(character_mass, "character_mass"))
            .and(self.check())
            .is_err()
        {
            return;
        }
        for collision in collisions {
            let pose = &collision.character_pos;
            if !(pose.translation.is_finite()
                && pose.rotation.is_finite()
                && collision.translation_remaining.is_finite())
            {
                continue;
            }
            if self.takes_shape(character_shape, pose) {
                impulses::push(dt, queries, character_mass, collision);
            } else {
                Rapier::from(*self).solve_character_collision_impulses(
                    dt,
                    queries,
                    character_shape,
                    character_mass,
                    [collision],
                );
            }
        }
    }

    /// Refuses what would make either controller panic or loop.
    #[inline]
    fn check(&self) -> Result<(), Error> {
        let length = |(CharacterLength::Absolute(value) | CharacterLength::Relative(value)),
                      field| error::not_negative(value, field);
        error::direction(self.up, "up")?;
        length(self.offset, "offset")?;
        if let Some(autostep) = self.autostep {
            length(autostep.max_height, "max_height")?;
            length(autostep.min_width, "min_width")?;
        }
        self.snap_to_ground.map_or(Ok(()), |snap| length(snap, "snap_to_ground"))?;
        let angles =
            self.max_slope_climb_angle.is_finite() && self.min_slope_slide_angle.is_finite();
        error::config(angles, "max_slope_climb_angle", "finite")
    }

    fn try_move(
        &self,
        dt: Real,
        queries: &QueryPipeline,
        shape: &dyn Shape,
        pose: &Pose,
        translation: Vector,
        events: &mut dyn FnMut(CharacterCollision),
    ) -> Result<EffectiveCharacterMovement, Error> {
        error::finite(pose.translation, "character_pos")?;
        error::input(pose.rotation.is_finite(), "character_pos", "finite")?;
        error::finite(translation, "desired_translation")?;
        let dt = error::time_step(dt)?;
        let unless_paused = |translation| if dt == 0.0 { Vector::ZERO } else { translation };
        let translation = unless_paused(translation);

        let Some(upright) = Upright::of(shape, pose, self.up) else {
            self.check()?;
            error::finite(shape.compute_local_aabb().extents(), "character_shape")?;
            let made =
                Rapier::from(*self).move_shape(dt, queries, shape, pose, translation, events);
            return Ok(EffectiveCharacterMovement {
                translation: unless_paused(made.translation),
                ..made
            });
        };
        upright.with_rules(self, |rules| {
            let request = Request {
                feet_height: -0.5 * rules.height,
                follows_step: true,
                ..Request::new(
                    rules.check_position(upright.centre, "character_pos")?,
                    rules.check_move(translation, "desired_translation")?,
                )
            };
            let mut movement = Movement::still(Support::Air, rules.up);
            travel_into(&mut movement, rules, &Scope::new(queries, dt), &request);
            report_collisions(&movement, pose, events);
            Ok(EffectiveCharacterMovement {
                translation: unless_paused(movement.translation),
                grounded: movement.is_grounded(),
                is_sliding_down_slope: movement.slid,
            })
        })
    }
}

#[inline]
fn report_collisions(movement: &Movement, pose: &Pose, events: &mut dyn FnMut(CharacterCollision)) {
    let (mut before, back) = (Vector::ZERO, pose.rotation.inverse());
    for touch in movement.touches().iter().filter(|touch| touch.blocked) {
        let character_pos = Pose::from_parts(pose.translation + touch.travelled, pose.rotation);
        let on_capsule = touch.point + touch.normal * touch.gap;
        events(CharacterCollision {
            handle: touch.collider,
            character_pos,
            translation_applied: touch.travelled,
            // The ground's velocity is taken off it again for the impulse.
            translation_remaining: touch.remaining
                + if touch.kind == TouchKind::Floor { movement.carried } else { Vector::ZERO },
            hit: ShapeCastHit {
                time_of_impact: touch.travelled.distance(before),
                witness1: touch.point,
                witness2: turned(back, on_capsule - character_pos.translation),
                normal1: touch.normal,
                normal2: turned(back, -touch.normal),
                status: if touch.gap < 0.0 {
                    ShapeCastStatus::PenetratingOrWithinTargetDist
                } else {
                    ShapeCastStatus::Converged
                },
                subshape1: touch.subshape,
                // A capsule has no parts.
                subshape2: 0,
            },
        });
        before = touch.travelled;
    }
}
