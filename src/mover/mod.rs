//! Geometry alone: moves a capsule through a world and says what it met.
//!
//! Start at `travel`, which outlines a move, and `choose`, which has the rule for walking. The
//! numbers are all in `crate::tolerances`.

mod carry;
mod choose;
mod clip;
mod config;
mod depenetrate;
mod escape;
mod fly;
mod ground;
pub(crate) mod impacts;
mod ledge;
mod motion;
mod options;
mod plain;
mod report;
pub(crate) mod room;
mod rules;
mod scratch;
mod slide;
mod snap;
mod soft;
mod squeeze;
pub(crate) mod survey;
mod swing;
mod touches;
mod travel;
mod trial;
mod turn;
mod walk;

pub(crate) use clip::Obstacles;
pub use config::MoverConfig;
pub use options::MoveOptions;
pub use report::{Footing, Movement, Support, Touch, TouchKind};
pub(crate) use rules::{Rules, slope};
pub(crate) use travel::{Climbs, Request, travel, travel_into};
pub(crate) use turn::Pivot;

use crate::error::{self, Error};
use crate::nearby::Scope;
use motion::Motion;
use rapier3d::math::{Real, Vector};
use rapier3d::pipeline::QueryPipeline;

/// The short form has no `dt`. Only the parting of overlapping characters needs one.
const USUAL_DT: Real = 1.0 / 60.0;

/// Moves an upright capsule through a world: it slides along walls, walks slopes, climbs steps and
/// keeps to the ground.
///
/// It has no body, no gravity and no memory, and needs only a [`QueryPipeline`], whose filter it
/// honours. If the capsule has a collider in the world, exclude it in that filter. For a whole
/// character, see [`Character`](crate::Character).
///
/// ```
/// use surefoot::rapier3d::prelude::*;
/// use surefoot::{Mover, MoverConfig};
///
/// let mut world = PhysicsWorld::new();
/// world.insert_collider(ColliderBuilder::cuboid(10.0, 1.0, 10.0), None);
/// world.step(); // Queries see a new collider only after a step.
///
/// let mover = Mover::new(MoverConfig::default())?;
/// let mut feet = Vector::new(0.0, 1.5, 0.0);
/// let movement = mover.move_by(&world.query_pipeline(), feet, [2.0, -1.0, 0.0])?;
/// feet += movement.translation;
///
/// assert!(movement.is_grounded());
/// assert!(feet.abs_diff_eq(Vector::new(2.0, 1.01, 0.0), 1e-4));
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    config: MoverConfig,
    rules: Rules,
}

impl Mover {
    /// Checks the config. This is cheap: make a new mover whenever up or the height changes.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names the first field that is out of range.
    pub fn new(config: MoverConfig) -> Result<Self, Error> {
        let rules = Rules::new(&config)?;
        Ok(Self { config, rules })
    }

    /// The config that it was made with.
    pub fn config(&self) -> &MoverConfig {
        &self.config
    }

    /// Moves the capsule whose lowest point is at `feet` by as much of `translation` as it can.
    ///
    /// On the ground, the level part of the move is walked at full length, and the downward part is
    /// ignored. An upward part leaves the ground. Platforms do not carry it: for that, see
    /// [`move_with`](Self::move_with).
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if an argument is not finite, or past the [limits](crate#limits).
    pub fn move_by(
        &self,
        queries: &QueryPipeline<'_>,
        feet: impl Into<Vector>,
        translation: impl Into<Vector>,
    ) -> Result<Movement, Error> {
        self.move_with(queries, feet, translation, MoveOptions::new(USUAL_DT).with_riding(false))
    }

    /// [`move_by`](Self::move_by), with rides on platforms, hooks, and the other [`MoveOptions`].
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let (world, mover) = (PhysicsWorld::new(), Mover::new(MoverConfig::default())?);
    /// let swimming = MoveOptions::new(1.0 / 60.0).with_free_movement(true).with_riding(false);
    /// let movement = mover.move_with(&world.query_pipeline(), Vector::ZERO, Vector::Y, swimming)?;
    /// assert!(movement.translation.abs_diff_eq(Vector::Y, 1e-6));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`move_by`](Self::move_by), and if `dt` is negative or not finite.
    pub fn move_with(
        &self,
        queries: &QueryPipeline<'_>,
        feet: impl Into<Vector>,
        translation: impl Into<Vector>,
        options: MoveOptions<'_>,
    ) -> Result<Movement, Error> {
        let mut request = Request::new(
            self.rules.check_position(feet.into(), "feet")?,
            self.rules.check_move(translation.into(), "translation")?,
        );
        let scope = Scope {
            hooks: options.hooks,
            dropping: options.drop_through,
            ..Scope::new(queries, error::time_step(options.dt)?)
        };
        if scope.dt == 0.0 {
            let paused = travel(&self.rules, scope, &Request::new(request.origin, Vector::ZERO));
            return Ok(Movement::still(paused.support, self.rules.up));
        }
        request.free = options.free;
        request.follows_step = options.riding;
        Ok(travel(&self.rules, scope, &request))
    }

    /// What the capsule would touch or overlap with its lowest point at `feet`, nearest first.
    /// All is solid to it but sensors: leave one-way and soft colliders out by the queries' filter.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let (mut world, mover) = (PhysicsWorld::new(), Mover::new(MoverConfig::default())?);
    /// let floor = world.insert_collider(ColliderBuilder::cuboid(10.0, 1.0, 10.0), None);
    /// world.step();
    /// let touches = mover.touches_at(&world.query_pipeline(), [0.0, 0.9, 0.0])?;
    /// assert!(touches[0].collider == floor && touches[0].gap < 0.0);
    /// assert!(mover.fits_at(&world.query_pipeline(), [0.0, 1.0, 0.0])?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `feet` is not finite, or past the [limits](crate#limits).
    pub fn touches_at(
        &self,
        queries: &QueryPipeline<'_>,
        feet: impl Into<Vector>,
    ) -> Result<Vec<Touch>, Error> {
        let request = Request::new(self.rules.check_position(feet.into(), "feet")?, Vector::ZERO);
        Ok(Motion::run(&self.rules, &Scope::new(queries, 0.0), &request, |motion| motion.survey()))
    }

    /// Whether the capsule would overlap nothing with its lowest point at `feet`: a spawn check.
    /// Feet exactly on a flat floor fit.
    ///
    /// Meshes are hollow, so a capsule wholly inside one fits.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `feet` is not finite, or past the [limits](crate#limits).
    pub fn fits_at(
        &self,
        queries: &QueryPipeline<'_>,
        feet: impl Into<Vector>,
    ) -> Result<bool, Error> {
        let feet = feet.into();
        let touches = self.touches_at(queries, feet)?;
        Ok(touches.iter().all(|touch| touch.gap >= -self.rules.touch_reach(feet)))
    }
}
