//! The follow camera, as a component.

use crate::clock::Clocks;
use crate::context::{ContextReadOnly, ContextReadOnlyItem, entity_of};
use crate::drawing::{Drawn, writes::yaw_of};
use crate::fault::Fault;
use crate::hierarchy::{Hierarchy, Place};
use crate::response::Responses;
use crate::{CharacterBody, reflect};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierColliderHandle, RapierContextEntityLink};
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle};
use bevy_rapier3d::rapier::pipeline::QueryFilter;
use surefoot::{CameraConfig, CameraTarget, Error};

/// Moves its entity to orbit a character, chase it, or see from its eyes. Put it beside a `Camera3d`.
///
/// Whatever is solid to the character, but other characters, pulls it in at once, and it eases back out. It jumps with a teleport.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Transform, Rig)]
pub struct FollowCamera {
    /// A character, or any other entity with a `Collider`. While it is neither, the camera stays where it is.
    #[entities]
    pub target: Entity,
    /// Its distance, shoulder, first person and rates.
    #[reflect(remote = reflect::Camera)]
    pub config: CameraConfig,
    /// The yaw that it looks along, for [`Way::Stick`](crate::Way::Stick). 0 is −Z, and positive yaw turns left.
    pub yaw: f32,
    /// How far it looks down, in radians. It is held within the config's limit.
    pub elevation: f32,
}

impl FollowCamera {
    /// At yaw 0, a little above the target.
    pub fn new(target: Entity) -> Self {
        Self { target, config: CameraConfig::default(), yaw: 0.0, elevation: 0.3 }
    }

    /// Turns the view to the right and upward, by these many radians.
    pub fn look(&mut self, right: f32, up: f32) {
        self.yaw -= right;
        self.elevation -= up;
    }
}

/// What a camera carries from frame to frame.
#[derive(Component, Default)]
pub(crate) struct Rig {
    camera: Option<surefoot::FollowCamera>,
    /// The target, and its count of [restarts](Drawn::restarts).
    followed: Option<(Entity, u32)>,
}

impl Rig {
    /// What is refused leaves the last good value in effect.
    fn take_on(&mut self, settings: &FollowCamera) -> Result<(), Error> {
        let camera = match &mut self.camera {
            Some(camera) => camera,
            slot => slot.insert(surefoot::FollowCamera::new(settings.config)?),
        };
        camera.set_config(settings.config).and(camera.set_angles(settings.yaw, settings.elevation))
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Followed {
    link: &'static RapierContextEntityLink,
    collider: &'static RapierColliderHandle,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    character: Option<(&'static CharacterBody, &'static mut Drawn)>,
}

type Cameras<'a> =
    (Entity, &'a mut FollowCamera, &'a mut Rig, &'a mut Transform, Option<&'a ChildOf>);

pub(crate) fn follow(
    mut commands: Commands,
    mut cameras: Query<Cameras<'_>>,
    mut targets: Query<Followed, Without<FollowCamera>>,
    contexts: Query<ContextReadOnly>,
    hierarchy: Hierarchy<Without<FollowCamera>>,
    responses: Responses,
    (clocks, time): (Res<Clocks>, Res<Time>),
) {
    for (entity, mut settings, mut rig, mut transform, child_of) in &mut cameras {
        if let Err(error) = rig.take_on(&settings) {
            Fault::Refused("FollowCamera", error).log(entity, &mut commands);
        }
        let Rig { camera: Some(camera), followed } = &mut *rig else { continue };
        if let Ok(mut it) = targets.get_mut(settings.target)
            && let Ok(context) = contexts.get(it.link.0)
            && let Some(collider) = context.colliders.colliders.get(it.collider.0)
        {
            let (target, restarts) = match &mut it.character {
                Some((body, drawn)) => {
                    let alpha = clocks.of(drawn.context).alpha;
                    (drawn.target(body, alpha, camera.config().first_person), drawn.restarts)
                }
                None => (box_of(collider, &hierarchy.place(it.transform, it.child_of)), 0),
            };
            if followed.replace((settings.target, restarts)) != *followed {
                camera.reset();
            }
            let is_in_view = |_: ColliderHandle, other: &RawCollider| {
                entity_of(other) != settings.target && !is_worn(other, collider, &context)
            };
            let filter = QueryFilter::new().groups(collider.collision_groups());
            let queries = context.queries(filter.predicate(&is_in_view));
            match camera.update_with(&queries, target, time.delta_secs(), &responses) {
                Ok(pose) => hierarchy.place(&transform, child_of).go_to(pose, &mut transform),
                Err(error) => Fault::Refused("FollowCamera", error).log(entity, &mut commands),
            }
        }
        if (settings.yaw, settings.elevation) != (camera.yaw(), camera.elevation()) {
            (settings.yaw, settings.elevation) = (camera.yaw(), camera.elevation());
        }
    }
}

/// For what is no character: the upright box of its collider, where that is drawn.
fn box_of(collider: &RawCollider, place: &Place) -> CameraTarget {
    let pose = place.in_world();
    let bounds = collider.shape().compute_aabb(&pose);
    CameraTarget::new(bounds.center().with_y(bounds.mins.y), bounds.extents().y)
        .with_yaw(yaw_of(pose.rotation))
}

/// It is on the target's body, or joined to that with contacts off, as a backpack is.
fn is_worn(
    other: &RawCollider,
    target: &RawCollider,
    context: &ContextReadOnlyItem<'_, '_>,
) -> bool {
    other.parent().zip(target.parent()).is_some_and(|(other, target)| {
        let mut joints = context.joints.impulse_joints.joints_between(other, target);
        other == target || joints.any(|(_, joint)| !joint.data.contacts_enabled)
    })
}
