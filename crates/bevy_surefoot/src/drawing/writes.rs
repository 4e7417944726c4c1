//! Takes a `Transform` that the game has written for a teleport or a turn.

use super::Drawn;
use crate::context::{Context, ContextItem};
use crate::fault::Fault;
use crate::hierarchy::{Hierarchy, Parent, Place};
use crate::{CharacterBody, CharacterStatus};
use bevy::ecs::query::QueryData;
use bevy::math::ops;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBodyDisabled;
use surefoot::{Character, Error};

/// Of a quaternion's components, after a few products.
const TURN_ROUNDING: f32 = 8.0 * f32::EPSILON;

/// Takes the yaw of a rotation. A character stands along its up, whatever else the rotation does.
pub(crate) fn face(character: &mut Character, rotation: Quat) -> Result<(), Error> {
    character.set_yaw(yaw_of((character.frame().inverse() * rotation).normalize()))
}

/// By its right hand, which a look straight down still has.
pub(crate) fn yaw_of(rotation: Quat) -> f32 {
    let right = rotation * Vec3::X;
    // A negation would make a yaw of −0.
    ops::atan2(0.0 - right.z, right.x)
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Written {
    entity: Entity,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    drawn: &'static mut Drawn,
    body: &'static mut CharacterBody,
    status: Option<&'static mut CharacterStatus>,
    is_disabled: Has<RigidBodyDisabled>,
}

/// Before each step, and before each draw, which would write over it.
pub(crate) fn follow(
    mut commands: Commands,
    mut contexts: Query<Context>,
    hierarchy: Hierarchy,
    mut characters: Query<Written>,
) {
    let mut last_parent: Option<Parent> = None;
    for mut it in &mut characters {
        let parent = it.child_of.map(|child_of| match last_parent {
            Some(last) if last.entity == child_of.parent() => last,
            _ => *last_parent.insert(hierarchy.parent(child_of)),
        });
        if !it.body.is_changed() && it.drawn.place.is(it.transform, &parent) {
            continue;
        }
        let Ok(mut context) = contexts.get_mut(it.drawn.context) else { continue };
        let now = Place::new(it.transform, parent);
        match it.take_on(now, &mut context) {
            Ok(()) => {}
            // The next run of the physics makes a new body.
            Err(Error::MissingBody) => continue,
            Err(_) if !now.in_world().is_finite() => {
                Fault::TransformNotFinite.log(it.entity, &mut commands);
            }
            Err(error) => Fault::Refused("Transform", error).log(it.entity, &mut commands),
        }
        it.drawn.place = now;
        it.body.bypass_change_detection().orders = default();
    }
}

impl WrittenItem<'_, '_> {
    fn take_on(&mut self, now: Place, context: &mut ContextItem<'_, '_>) -> Result<(), Error> {
        let mut was = self.drawn.place;
        // The physics moves a character on a body, and the hierarchy would move it twice.
        let is_riding = was.parent.zip(now.parent).is_some_and(|(was, now)| {
            was.entity == now.entity && now.is_mobile && !self.is_disabled
        });
        if is_riding {
            was.parent = now.parent;
        }
        let (from, to) = (was.in_world(), now.in_world());
        let is_there = to.translation.distance(from.translation) <= was.rounding() + now.rounding();
        let is_unturned = [to.rotation, -to.rotation]
            .iter()
            .any(|it| it.abs_diff_eq(from.rotation, TURN_ROUNDING));

        let body = self.body.bypass_change_detection();
        let mut turned = Ok(());
        if body.orders.is_restored {
            body.follow_restored_state(context, self.status.as_mut())?;
        } else {
            if !is_there {
                body.place(context, |character, context| {
                    character.teleport(context, to.translation)
                })?;
                body.orders
                    .thrown
                    .map_or(Ok(()), |velocity| body.character.knock_back(velocity))?;
            }
            if !is_unturned {
                turned = face(&mut body.character, to.rotation);
            }
        }

        if body.orders.is_restored || !is_there {
            self.drawn.restart(body);
            if let Some(status) = &mut self.status {
                CharacterStatus::update(status, body, &context.colliders.colliders, None);
            }
        } else if !is_unturned {
            self.drawn.pose.set_rotation(body.pose().rotation)?;
            self.status.iter_mut().for_each(|status| status.yaw = body.yaw());
        }
        turned
    }
}
