//! A whole character: body, gravity, jumping and turning, over the mover.

mod airborne;
mod batch;
mod boarding;
mod body;
mod company;
mod config;
mod conveyors;
mod crowd;
mod dropping;
mod events;
mod heads;
mod intent;
mod leeway;
mod limits;
mod locomotion;
mod momentum;
mod moving;
pub mod net;
mod options;
mod passing;
mod plan;
mod predicting;
mod presses;
mod probing;
mod props;
mod rest;
mod riding;
mod rough;
mod seam;
mod setup;
mod shoving;
mod soundness;
mod state;
#[cfg(feature = "serde-serialize")]
mod stored;
mod update;
mod watch;
mod world;

pub use batch::{Batch, Reports};
pub use config::{CharacterConfig, MomentumConfig, RidingConfig, VelocityMode};
pub use events::{CharacterEvent, Report};
pub use intent::Intent;
pub use options::{BatchOptions, UpdateOptions};
pub use state::CharacterState;
pub use world::{AsWorldView, WorldRef, WorldView};

pub(crate) use props::is_light_collider;

use crate::error::{self, Error};
use crate::math::wrap;
use crate::mover::{Rules, Support};
use crate::yaw;
use body::{Body, Build, Placing};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Pose, Real, Rotation, Vector};
use rapier3d::pipeline::{PhysicsWorld, QueryFilter};
use rest::Kept;
use setup::{Setup, rules};
use std::sync::Arc;

/// A character that lives in a rapier world as a kinematic body, and runs, jumps and falls.
///
/// Each tick, step the world and then [`update`](Self::update) the character. Its position is its
/// feet, and so is its body's. Move it with [`teleport`](Self::teleport), not through the body.
///
/// ```
/// use surefoot::rapier3d::prelude::*;
/// use surefoot::{Character, CharacterConfig, Intent};
///
/// let mut world = PhysicsWorld::new();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0), None);
/// let mut hero = Character::spawn(&mut world, CharacterConfig::default(), [0.0, 1.0, 0.0])?;
/// for _ in 0..60 {
///     world.step();
///     hero.update(&mut world, Intent::camera_relative([0.0, 1.0], 0.0))?;
/// }
/// assert!(hero.is_grounded());
/// assert!((hero.feet().z + 5.0).abs() < 1e-3);
/// # Ok::<(), surefoot::Error>(())
/// ```
///
/// A clone drives the same body, which suits a snapshot taken together with the world's.
#[derive(Clone, Debug)]
pub struct Character {
    setup: Arc<Setup>,
    body: Body,
    state: Kept,
}

impl Character {
    /// Adds the character's body to the world, with its lowest point at `feet`. If it overlaps
    /// something there, the first update pushes it out.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range; [`Error::InvalidInput`] means
    /// that `feet` is not finite, or past the [limits](crate#limits).
    pub fn spawn(
        world: &mut impl AsWorldView,
        config: CharacterConfig,
        feet: impl Into<Vector>,
    ) -> Result<Self, Error> {
        Self::start(&mut world.as_world_view(), config, feet.into(), None)
    }

    /// As [`spawn`](Self::spawn), for an engine that makes its own bodies and must know each of them.
    ///
    /// `collider` becomes the capsule and its parent the character's body, whatever their shape, type and place
    /// were. The body keeps its other colliders, and gains the [solver's](Self::solver_collider), which has the
    /// capsule's `user_data`.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// let (body, collider) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    /// let hero = Character::adopt(&mut world, CharacterConfig::default(), collider, [0.0, 1.0, 0.0])?;
    /// assert_eq!(hero.body(), body);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn), and [`Error::InvalidInput`] if `collider` has no rigid body, or is a character's.
    pub fn adopt(
        world: &mut impl AsWorldView,
        config: CharacterConfig,
        collider: ColliderHandle,
        feet: impl Into<Vector>,
    ) -> Result<Self, Error> {
        Self::start(&mut world.as_world_view(), config, feet.into(), Some(collider))
    }

    fn start(
        world: &mut WorldView<'_>,
        config: CharacterConfig,
        feet: Vector,
        adopted: Option<ColliderHandle>,
    ) -> Result<Self, Error> {
        let setup = Setup::shared(config)?;
        let rules = setup.rules;
        let mut state = CharacterState::new(rules.check_position(feet, "feet")?, rules.up);
        let queries = world.queries(QueryFilter::new());
        let view = WorldRef::from(&*world);
        state.note_arrival(&config, &rules, &view.scope(&queries, view.time_step_or_zero()));
        let body = match adopted {
            Some(collider) => Body::adopt(world, &build(&config, &rules), collider, state.pose())?,
            None => Body::spawn(world, &build(&config, &rules), state.pose()),
        };
        let character = Self { setup, body, state: state.into() };
        character.place(world);
        Ok(character)
    }

    /// Takes over the body of an earlier character, as in a world loaded from a saved game. Follow it
    /// with [`restore`](Self::restore).
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range; [`Error::MissingBody`] means
    /// that `body` is no character's body in this world.
    pub fn from_body(
        world: &mut impl AsWorldView,
        config: CharacterConfig,
        body: RigidBodyHandle,
    ) -> Result<Self, Error> {
        let (world, setup) = (world.as_world_view(), Setup::shared(config)?);
        let rules = setup.rules;
        let body = Body::find(world.bodies, world.colliders, body)?;
        let feet = rules.check_position(world.bodies[body.handle].translation(), "body")?;
        Ok(Self { setup, body, state: CharacterState::new(feet, rules.up).into() })
    }

    /// Removes the body. A game with loose sets removes [`body`](Self::body) itself, and drops the
    /// character.
    ///
    /// # Errors
    /// [`Error::MissingBody`] if it is gone already.
    pub fn despawn(self, world: &mut PhysicsWorld) -> Result<(), Error> {
        self.body.check(&world.bodies, &world.colliders)?;
        self.marks().take_off(&mut world.as_world_view());
        world.remove_body(self.body.handle);
        Ok(())
    }

    /// Puts the character and its body at `feet` at once, at rest. Within its snap distance above a
    /// moving deck, that is at rest on the deck, as it is for a spawn.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), [0.0, -99.0, 0.0])?;
    /// if hero.feet().y < -50.0 {
    ///     hero.teleport(&mut world, [0.0, 1.0, 0.0])?;
    /// }
    /// assert_eq!(world.bodies[hero.body()].translation(), Vector::Y);
    /// hero.despawn(&mut world)?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `feet` is not finite or past the [limits](crate#limits), or
    /// [`Error::MissingBody`].
    pub fn teleport(
        &mut self,
        world: &mut impl AsWorldView,
        feet: impl Into<Vector>,
    ) -> Result<(), Error> {
        let mut world = world.as_world_view();
        let marks = self.marks();
        self.predict_teleport(&world, feet)?;
        marks.take_off(&mut world);
        self.place(&mut world);
        Ok(())
    }

    /// All that it carries from one tick to the next.
    pub fn state(&self) -> &CharacterState {
        &self.state
    }

    /// Goes back to a state, and puts its body there at once. The config's up follows the state's.
    ///
    /// The world must be as it was, platforms included. If it was built anew, restore the state
    /// [without its handles](CharacterState::without_handles).
    ///
    /// # Errors
    /// [`Error::MissingBody`], or [`Error::InvalidConfig`] if the state's up lies along the config's
    /// plane lock.
    pub fn restore(
        &mut self,
        world: &mut impl AsWorldView,
        state: &CharacterState,
    ) -> Result<(), Error> {
        let mut world = world.as_world_view();
        self.body.check(world.bodies, world.colliders)?;
        self.set_state(state)?;
        self.place(&mut world);
        Ok(())
    }

    /// As [`restore`](Self::restore), but its body stays where it is until the next update: to
    /// [`predict`](Self::predict) from a state.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] if the state's up lies along the config's plane lock.
    pub fn set_state(&mut self, state: &CharacterState) -> Result<(), Error> {
        if state.up != self.setup.rules.up {
            self.set_up(state.up)?;
            // Making a unit vector unit again may change its last bit.
            Arc::make_mut(&mut self.setup).rules.up = state.up;
        }
        *self.state = state.clone();
        Ok(())
    }

    /// Adds to its velocity, on top of its own running. An upward part leaves the ground; the level
    /// part lasts until the ground has [braked](CharacterConfig::skid_deceleration) it. It ends a dash, and
    /// knocks it off a ledge or a ladder.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// hero.knock_back([3.0, 2.0, 0.0])?; // A blast.
    /// hero.launch([0.0, 10.0, 0.0])?; // A jump pad.
    /// assert_eq!(hero.velocity(), Vector::Y * 10.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `velocity` is not finite, or would take the character past
    /// 200,000 radii a second.
    pub fn knock_back(&mut self, velocity: impl Into<Vector>) -> Result<(), Error> {
        self.throw(velocity.into(), true)
    }

    /// As [`knock_back`](Self::knock_back), but in place of its fall, its jump and earlier knocks: for
    /// jump pads. It keeps the velocity of the platform that it rides or left.
    ///
    /// # Errors
    /// As for [`knock_back`](Self::knock_back).
    pub fn launch(&mut self, velocity: impl Into<Vector>) -> Result<(), Error> {
        self.throw(velocity.into(), false)
    }

    fn throw(&mut self, velocity: Vector, adds: bool) -> Result<(), Error> {
        let velocity = error::finite(velocity, "velocity")?;
        let kept = if adds { self.state.velocity() } else { self.state.walk };
        let slow_enough = (kept + velocity).length() <= 2e5 * self.setup.rules.radius;
        error::input(slow_enough, "velocity", "at most 200,000 times the radius a second")?;
        // A velocity that the game gives after a teleport comes in place of the deck's.
        if self.state.arrival_velocity().is_some() {
            self.state.presence.velocity = Vector::ZERO;
        }
        if !adds {
            self.state.set_velocity_given(Vector::ZERO);
        }
        self.state.add_velocity(self.setup.rules.in_plane(velocity));
        self.state.jump.rising = false;
        if velocity != Vector::ZERO {
            self.state.moves.let_go();
        }
        if self.state.is_rising() {
            self.state.jump.since_ground = None;
        }
        Ok(())
    }

    /// Its present config.
    pub fn config(&self) -> &CharacterConfig {
        &self.setup.config
    }

    /// Changes the config, up included. The body follows at the next update.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// hero.set_config(hero.config().with_speed(8.0))?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] names a field that is out of range.
    pub fn set_config(&mut self, config: CharacterConfig) -> Result<(), Error> {
        let mut rules = rules(&config)?;
        if config.mover.up == self.setup.config.mover.up {
            rules.up = self.setup.rules.up;
        }
        // Its feet stay, so the centre of its lower sphere moves.
        let shift = self.state.up * (rules.radius - self.setup.rules.radius);
        self.state.shift_anchor(shift);
        let setup = Arc::make_mut(&mut self.setup);
        (setup.rules, setup.config) = (rules, config);
        let capsule = self.shaped(self.state.crouched);
        self.state.turn_up(rules.up, &capsule);
        Ok(())
    }

    /// Changes which way is up, as often as every tick. The [frame](Self::frame) turns with it by
    /// the shortest arc. If the turn swings the capsule into a surface, the next update pushes it back
    /// to its own side.
    ///
    /// It turns about its feet, and lifts them by what would swing below them: a half turn leaves the
    /// capsule where it was, and the feet at its other end. So to respawn, set up first and then
    /// [teleport](Self::teleport). Its walk turns with it; in the air, its fall does not.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] if `up` is zero or not finite.
    pub fn set_up(&mut self, up: impl Into<Vector>) -> Result<(), Error> {
        self.set_config(self.setup.config.with_mover(self.setup.config.mover.with_up(up)))
    }

    /// Faces `yaw` at once. The body follows at the next update.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `yaw` is not finite.
    pub fn set_yaw(&mut self, yaw: Real) -> Result<(), Error> {
        error::input(yaw.is_finite(), "yaw", "finite")?;
        (self.state.yaw, self.state.moves.turn_left) = (wrap(yaw), 0.0);
        Ok(())
    }

    /// The capsule's lowest point. At rest it is one skin above the ground.
    pub fn feet(&self) -> Vector {
        self.state.feet
    }

    /// The feet and the facing, for drawing a model whose front is −Z.
    pub fn pose(&self) -> Pose {
        self.state.pose()
    }

    /// The way it faces, within ±π, in its [frame](Self::frame).
    pub fn yaw(&self) -> Real {
        self.state.yaw
    }

    /// The way it faces, in world space.
    pub fn forward(&self) -> Vector {
        self.state.frame * yaw::forward(self.state.yaw)
    }

    /// Its up, of unit length.
    pub fn up(&self) -> Vector {
        self.state.up
    }

    /// The rotation that turns +Y to its up, in which yaws are measured. While up is +Y and has
    /// never changed, it is the identity.
    pub fn frame(&self) -> Rotation {
        self.state.frame
    }

    /// Its velocity in world space, as the config's [`VelocityMode`] says. On the ground it leaves
    /// out the [ground's own](crate::Footing::velocity), and so suits a walk animation. In the air it
    /// includes what it kept from a platform.
    pub fn velocity(&self) -> Vector {
        let own = match self.setup.config.velocity_mode {
            VelocityMode::Clipped => self.state.velocity(),
            VelocityMode::FromMove => self.state.made,
        };
        if self.is_grounded() { own } else { own + self.state.ride.velocity }
    }

    /// The velocity that the last move left, with any knock since. It is along the world's axes, and relative
    /// to its [ride](Self::ride_velocity), in the air too. So it can be given back to
    /// [`Intent::driven`], and nothing counts twice.
    ///
    /// On the ground it is level, and leaves out a conveyor. With
    /// [`along_slopes`](MomentumConfig::along_slopes), its length there is the speed along the ground.
    pub fn relative_velocity(&self) -> Vector {
        self.state.velocity()
    }

    /// The velocity of what it rides. In the air, that is what it has kept from the last thing that it rode.
    pub fn ride_velocity(&self) -> Vector {
        self.state.ride.velocity
    }

    /// Whether it is crouched, by choice or for lack of room.
    pub fn is_crouched(&self) -> bool {
        self.state.crouched
    }

    /// Its present height.
    pub fn height(&self) -> Real {
        self.shaped(self.state.crouched).height
    }

    /// The sensors that it was in after the last update.
    pub fn sensors(&self) -> &[ColliderHandle] {
        &self.state.sensors
    }

    /// What was under it after the last update.
    pub fn support(&self) -> &Support {
        &self.state.support
    }

    /// Whether it stood on walkable ground after the last update.
    pub fn is_grounded(&self) -> bool {
        self.state.is_grounded()
    }

    /// Its kinematic body. The body's `user_data` is the game's.
    pub fn body(&self) -> RigidBodyHandle {
        self.body.handle
    }

    /// The collider of its whole capsule, which queries, sensors and other characters meet.
    pub fn collider(&self) -> ColliderHandle {
        self.body.collider
    }

    /// Its body's second collider, just inside the first, which dynamic bodies bounce off and rest on. rapier's
    /// own events and queries name this one too.
    pub fn solver_collider(&self) -> ColliderHandle {
        self.body.core
    }

    /// The velocity of its frame, and that of its last move within the frame.
    pub(crate) fn last_velocities(&self) -> [Vector; 2] {
        [self.state.ride.velocity, self.state.made]
    }

    /// The rules for its capsule, standing or crouched.
    #[inline]
    fn shaped(&self, crouched: bool) -> Rules {
        let Rules { height, radius, .. } = self.setup.rules;
        Rules {
            height: if crouched {
                self.setup.config.crouch_height.clamp(2.0 * radius, height)
            } else {
                height
            },
            ..self.setup.rules
        }
    }

    #[inline]
    fn placing(&self, world: &WorldView<'_>, state: &CharacterState) -> Option<Placing> {
        self.body.placing(world, build(&self.setup.config, &self.shaped(state.crouched)), state)
    }

    fn place(&self, world: &mut WorldView<'_>) {
        if let Some(placing) = self.placing(world, &self.state) {
            placing.carry_out(world);
        }
    }
}

fn build(config: &CharacterConfig, rules: &Rules) -> Build {
    Build {
        height: rules.height,
        radius: rules.radius,
        skin: rules.skin,
        mass: config.mass,
        groups: config.collision_groups,
    }
}
