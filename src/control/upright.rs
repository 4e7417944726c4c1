//! Reads rapier's shape and settings as a capsule and its rules.

use super::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use crate::error::Error;
use crate::math::{PI, turned};
use crate::mover::{MoverConfig, Rules, slope};
use crate::shortcuts::Shortcut;
use crate::tolerances::{LEAST_SKIN, LONGEST_REACH};
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::shape::{Shape, TypedShape};
use std::cell::RefCell;

/// All that rules depend on.
type Settings =
    (Vector, CharacterLength, bool, Option<CharacterAutostep>, Option<CharacterLength>, [Real; 4]);

/// A ball, or a capsule along up.
pub(super) struct Upright {
    pub centre: Vector,
    radius: Real,
    height: Real,
}

impl Upright {
    #[inline(always)]
    pub fn of(shape: &dyn Shape, pose: &Pose, up: Vector) -> Option<Self> {
        let (middle, axis, radius) = match shape.as_typed_shape() {
            TypedShape::Ball(ball) => (Vector::ZERO, Vector::ZERO, ball.radius),
            TypedShape::Capsule(capsule) => {
                (capsule.center(), capsule.segment.scaled_direction(), capsule.radius)
            }
            _ => return None,
        };
        // A lean that moves the ends by a thousandth of the radius is rounding.
        let lean = turned(pose.rotation, axis).cross(up).length_squared();
        if lean > (2e-3 * radius).powi(2) * up.length_squared() {
            return None;
        }
        Some(Self {
            centre: pose.translation + turned(pose.rotation, middle),
            radius,
            height: axis.length() + 2.0 * radius,
        })
    }

    /// A game asks with the same settings call after call, and checking them is a tenth of a move.
    #[inline(always)]
    pub fn with_rules<T>(
        &self,
        controller: &KinematicCharacterController,
        work: impl FnOnce(&Rules) -> Result<T, Error>,
    ) -> Result<T, Error> {
        thread_local! {
            static LAST: RefCell<Option<(Settings, Rules)>> = const { RefCell::new(None) };
        }
        let KinematicCharacterController { up, offset, slide, autostep, snap_to_ground, .. } =
            *controller;
        let numbers = [
            self.radius,
            self.height,
            controller.max_slope_climb_angle,
            controller.min_slope_slide_angle,
        ];
        let settings = (up, offset, slide, autostep, snap_to_ground, numbers);
        LAST.with(|last| {
            let is_known =
                |it: &Option<(Settings, _)>| it.as_ref().is_some_and(|it| it.0 == settings);
            let known =
                Some(last.borrow()).filter(|it| is_known(it) && Shortcut::LastRules.is_on());
            let new;
            let rules = match known.as_deref() {
                Some(Some((_, rules))) => Shortcut::LastRules.taken(rules),
                _ => {
                    new = self.new_rules(controller)?;
                    // A move that a callback makes leaves the rules of its caller alone.
                    if let Ok(mut last) = last.try_borrow_mut() {
                        *last = Some((settings, new));
                    }
                    &new
                }
            };
            work(rules)
        })
    }

    #[cold]
    fn new_rules(&self, controller: &KinematicCharacterController) -> Result<Rules, Error> {
        controller.check()?;
        let measure = |length: CharacterLength, whole: Real| match length {
            CharacterLength::Absolute(length) => length,
            CharacterLength::Relative(share) => share * whole,
        };
        let of_height = |length| measure(length, self.height);
        let autostep = controller.autostep;
        let mut rules = Rules::new(&MoverConfig {
            height: self.height,
            radius: self.radius,
            up: controller.up,
            skin: of_height(controller.offset).max(LEAST_SKIN * self.height).min(self.radius),
            slope_limit: controller.max_slope_climb_angle.clamp(0.0, 0.5 * PI),
            step_height: autostep.map_or(0.0, |step| of_height(step.max_height)),
            plane_lock: None,
            snap_distance: controller.snap_to_ground.map_or(0.0, of_height),
        })?;
        rules.slides = controller.slide;
        if controller.min_slope_slide_angle != controller.max_slope_climb_angle {
            (_, rules.grip) = slope(controller.min_slope_slide_angle);
        }
        match autostep {
            Some(step) => {
                let diagonal = self.radius * 2.0 * std::f64::consts::SQRT_2 as Real;
                rules.step_room =
                    measure(step.min_width, diagonal).min(LONGEST_REACH * self.height);
                rules.steps_on_dynamic = step.include_dynamic_bodies;
            }
            None => rules.lip = Real::MAX,
        }
        Ok(rules)
    }
}
