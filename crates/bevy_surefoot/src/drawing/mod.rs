//! Writes each character's `Transform`, smoothed between ticks and over steps.

pub(crate) mod writes;

use crate::clock::Clocks;
use crate::hierarchy::{Hierarchy, Place};
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBodyDisabled;
use bevy_rapier3d::rapier::math::Pose;
use surefoot::{CameraTarget, Character, Error, Report, SmoothEye, SmoothPose};

/// How a character's `Transform` follows it. A character without this component has the default.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct Smoothing {
    /// In `FixedUpdate` and with `TimestepMode::Interpolated`, it glides from the tick before the last to the last.
    /// Default on.
    pub between_ticks: bool,
    /// How fast its height catches up after a step, as a rate per second. With none, it does at once. Default 15.
    pub step_rate: Option<f32>,
}

impl Smoothing {
    /// The `Transform` is where the last tick left the character: for a server, or for the game's own smoothing.
    pub const NONE: Self = Self { between_ticks: false, step_rate: None };
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { between_ticks: true, step_rate: Some(15.0) }
    }
}

/// How a character is drawn.
#[derive(Component, Clone)]
pub(crate) struct Drawn {
    pub context: Entity,
    /// How often it has been put somewhere at once. A camera then jumps too.
    pub restarts: u32,
    smoothing: Smoothing,
    pose: SmoothPose,
    /// Only once a camera has looked through it.
    eye: Option<Box<SmoothEye>>,
    /// What the plugin last wrote or took on. Any other place is the game's doing.
    place: Place,
}

impl Drawn {
    pub fn new(character: &Character, context: Entity, place: Place) -> Self {
        let pose = SmoothPose::new(character.pose());
        Self { context, restarts: 0, smoothing: Smoothing::default(), pose, eye: None, place }
    }

    pub fn in_context(&self, context: Entity) -> Self {
        Self { context, ..self.clone() }
    }

    pub fn set_smoothing(&mut self, smoothing: Smoothing) -> Result<(), Error> {
        if let Some(rate) = smoothing.step_rate {
            self.pose.set_step_rate(rate)?;
            self.eye.iter_mut().try_for_each(|eye| eye.set_rate(rate))?;
        }
        self.smoothing = smoothing;
        Ok(())
    }

    pub fn restart(&mut self, character: &Character) {
        self.rest_at(character.pose());
        self.restarts = self.restarts.wrapping_add(1);
    }

    fn rest_at(&mut self, pose: Pose) {
        (self.pose, self.eye) = (SmoothPose::new(pose), None);
        self.renew_rate();
    }

    fn renew_rate(&mut self) {
        let renewed = self.set_smoothing(self.smoothing);
        debug_assert_eq!(renewed, Ok(()), "it was taken before");
    }

    pub fn push(&mut self, character: &Character, report: &Report, dt: f32) {
        let stepped = self.smoothing.step_rate.map_or(0.0, |_| report.movement.stepped);
        let pushed = (self.pose.push(character.pose(), stepped, dt))
            .and_then(|()| self.eye.iter_mut().try_for_each(|eye| eye.push(character, report, dt)));
        debug_assert_eq!(pushed, Ok(()), "an update leaves all finite");
    }

    /// For a tick that the character took no part in.
    pub fn hold(&mut self) {
        self.rest_at(self.pose.at(1.0));
    }

    fn alpha(&self, of_clock: f32) -> f32 {
        if self.smoothing.between_ticks { of_clock } else { 1.0 }
    }

    /// For a camera, after the draw.
    pub fn target(
        &mut self,
        character: &Character,
        alpha: f32,
        is_first_person: bool,
    ) -> CameraTarget {
        if is_first_person && self.eye.is_none() {
            self.eye = Some(Box::new(SmoothEye::new(character)));
            self.renew_rate();
        }
        match self.eye.as_ref().filter(|_| is_first_person) {
            Some(eye) => eye.target(character, self.alpha(alpha)),
            None => CameraTarget::from(character).with_feet(self.place.in_world().translation),
        }
    }
}

/// Just after the game's [writes](writes::follow) are taken on, which also finds each parent's place.
pub(crate) fn draw(
    clocks: Res<Clocks>,
    mut characters: Query<(Entity, &mut Drawn, Option<&ChildOf>, Has<RigidBodyDisabled>)>,
    mut transforms: ParamSet<(Query<&mut Transform>, Hierarchy)>,
) {
    let (mut last, mut nested, mut unnested) =
        ((Entity::PLACEHOLDER, 0.0), Vec::new(), transforms.p0());
    for (entity, mut drawn, _, is_disabled) in &mut characters {
        if is_disabled {
            drawn.hold();
            continue;
        }
        if last.0 != drawn.context {
            last = (drawn.context, clocks.of(drawn.context).alpha);
        }
        let pose = drawn.pose.at(drawn.alpha(last.1));
        match drawn.place.parent.map_or(0, |parent| parent.characters) {
            0 => unnested.get_mut(entity).iter_mut().for_each(|it| drawn.place.go_to(pose, it)),
            depth => nested.push((depth, entity, pose)),
        }
    }

    // The child of a character waits until its parent is drawn.
    nested.sort_unstable_by_key(|(depth, ..)| *depth);
    for (_, entity, pose) in nested {
        let Ok((_, mut drawn, child_of, _)) = characters.get_mut(entity) else { continue };
        drawn.place.parent = child_of.map(|child_of| transforms.p1().parent(child_of));
        transforms.p0().get_mut(entity).iter_mut().for_each(|it| drawn.place.go_to(pose, it));
    }
}
