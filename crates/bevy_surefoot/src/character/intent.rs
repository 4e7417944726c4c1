//! What the player or the AI wants.

use crate::clock::Clocks;
use crate::drawing::Drawn;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextColliders, RigidBodyDisabled};
use surefoot::Intent;

/// What a character wants to do. Write it from any schedule: it holds until it is written again, but for
/// [`root_motion`](Self::root_motion) and [`jump_at`](Self::jump_at), which a tick uses up, and a pause drops. A button that is held only in
/// frames with no tick still counts for one.
///
/// Each field is the method of that name on [`Intent`], which has the details. With a value that is not finite,
/// the character stands idle.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct CharacterIntent {
    /// Where it goes.
    pub way: Way,
    /// Multiplies the speed, to sprint or to sneak. Default 1.
    pub speed_factor: f32,
    /// A yaw to turn toward, in place of the way that it goes. Yaw 0 faces −Z, and positive yaw turns left.
    pub face: Option<f32>,
    /// The jump button is held. Hold it while rising for the full height.
    pub jump: bool,
    /// It wants to crouch. It stands up again only where there is room.
    pub crouch: bool,
    /// The button for the [dash](surefoot::moves::Dash) is held.
    pub dash: bool,
    /// It drops through one-way platforms.
    pub drop_through: bool,
    /// From −1 to 1, the share of its speed that goes up on a ladder or in water.
    pub climb: f32,
    /// It flies, and this share of its speed, from −1 to 1, goes up.
    pub free: Option<f32>,
    /// The game's own velocity, in place of the character's running, braking and gravity. It is relative to what the
    /// character rides, as its [`relative_velocity`](surefoot::Character::relative_velocity) is.
    pub drive: Option<Vec3>,
    /// Whether the config's gravity acts. With none, it does unless there is a [`drive`](Self::drive).
    pub gravity: Option<bool>,
    /// An animation's move, in world space. Add to it in each frame: the next tick takes it all.
    pub root_motion: Vec3,
    /// A jump at this speed in the next tick, from anywhere.
    pub jump_at: Option<f32>,
    /// A top falling speed in place of the config's: for a glider.
    pub max_fall_speed: Option<f32>,
    /// It lets the ground fall away, and is not snapped down to it.
    pub leave_ground: bool,
    /// A collider to ride while off the ground: a rope, or the wall of a wall run.
    #[entities]
    pub hold: Option<Entity>,
    /// While it flies, it keeps the velocity of what it last rode.
    pub keep_ride_velocity: bool,
}

/// Where a character wants to go.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Way {
    /// Where a stick points, at a share of the config's speed. One longer than 1, as two keys give, is no faster.
    Stick {
        /// Right, and forward.
        stick: Vec2,
        /// The [yaw](crate::FollowCamera::yaw) that is forward.
        camera_yaw: f32,
    },
    /// At a velocity in world space, whatever the config's speed: for AI.
    Velocity(Vec3),
}

impl Default for CharacterIntent {
    fn default() -> Self {
        Self::velocity(Vec3::ZERO)
    }
}

impl CharacterIntent {
    /// Follows a [stick](Way::Stick), with no button held.
    pub const fn camera_relative(stick: Vec2, camera_yaw: f32) -> Self {
        Self::going(Way::Stick { stick, camera_yaw })
    }

    /// Goes at a [velocity](Way::Velocity), with no button held.
    pub const fn velocity(velocity: Vec3) -> Self {
        Self::going(Way::Velocity(velocity))
    }

    /// Faces along the game's own velocity, and is [driven](Self::drive) by it.
    pub const fn driven(velocity: Vec3) -> Self {
        Self { drive: Some(velocity), ..Self::velocity(velocity) }
    }

    const fn going(way: Way) -> Self {
        Self {
            way,
            speed_factor: 1.0,
            face: None,
            jump: false,
            crouch: false,
            dash: false,
            drop_through: false,
            climb: 0.0,
            free: None,
            drive: None,
            gravity: None,
            root_motion: Vec3::ZERO,
            jump_at: None,
            max_fall_speed: None,
            leave_ground: false,
            hold: None,
            keep_ride_velocity: false,
        }
    }

    fn buttons(&self) -> Buttons {
        [self.jump, self.crouch, self.dash, self.drop_through]
    }

    /// For a pause: what would add up, or go off when it ends.
    pub(super) fn discard(&mut self, presses: &mut Presses) {
        (self.root_motion, self.jump_at) = (Vec3::ZERO, None);
        presses.flipped = Buttons::default();
    }

    /// One tick's intent.
    pub(super) fn take(
        &mut self,
        presses: &mut Presses,
        colliders: &RapierContextColliders,
    ) -> Intent {
        let [jump, crouch, dash, drop_through] = presses.take(self.buttons());
        let mut intent = match self.way {
            Way::Stick { stick, camera_yaw } => Intent::camera_relative(stick, camera_yaw),
            Way::Velocity(velocity) => Intent::velocity(velocity),
        };
        intent = (intent.jump(jump).crouch(crouch).dash(dash).drop_through(drop_through))
            .speed_factor(self.speed_factor)
            .climb(self.climb);

        // An intent with none of these takes a shorter path.
        fn add<T>(intent: &mut Intent, value: Option<T>, method: impl FnOnce(Intent, T) -> Intent) {
            if let Some(value) = value {
                *intent = method(*intent, value);
            }
        }
        let root_motion =
            Some(std::mem::take(&mut self.root_motion)).filter(|it| *it != Vec3::ZERO);
        let hold = self.hold.and_then(|entity| colliders.entity2collider().get(&entity).copied());
        add(&mut intent, self.face, Intent::face);
        add(&mut intent, self.free, Intent::free);
        add(&mut intent, self.drive, Intent::drive);
        add(&mut intent, self.gravity, Intent::gravity);
        add(&mut intent, root_motion, Intent::root_motion);
        add(&mut intent, self.jump_at.take(), Intent::jump_at);
        add(&mut intent, self.max_fall_speed, Intent::max_fall_speed);
        add(&mut intent, self.leave_ground.then_some(true), Intent::leave_ground);
        add(&mut intent, hold, Intent::hold);
        add(&mut intent, self.keep_ride_velocity.then_some(true), Intent::keep_ride_velocity);
        intent
    }
}

type Buttons = [bool; 4];

/// Carries a press from a frame with no tick to the next tick.
#[derive(Component, Default)]
pub(crate) struct Presses {
    /// As the last tick had them.
    given: Buttons,
    /// Those that have differed from that in a frame since.
    flipped: Buttons,
}

impl Presses {
    fn take(&mut self, held: Buttons) -> Buttons {
        let flipped = std::mem::take(&mut self.flipped);
        self.given = std::array::from_fn(|i| if flipped[i] { !self.given[i] } else { held[i] });
        self.given
    }
}

/// Once a frame. A press in a pause is not kept.
pub(crate) fn keep_presses(
    clocks: Res<Clocks>,
    mut characters: Query<(&CharacterIntent, &Drawn, &mut Presses), Without<RigidBodyDisabled>>,
) {
    for (intent, drawn, mut presses) in &mut characters {
        let (held, given, flipped) = (intent.buttons(), presses.given, presses.flipped);
        if held != given || flipped != Buttons::default() {
            let is_running = clocks.of(drawn.context).is_running;
            presses.flipped =
                std::array::from_fn(|i| is_running && (flipped[i] || held[i] != given[i]));
        }
    }
}
