//! Hides each character's body from two of bevy_rapier's systems. They would take the smoothed `Transform` for an
//! order to move the body, and write the body's pose over it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierRigidBodyHandle;
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;

/// The handle that [`show`] puts back.
#[derive(Component)]
pub(crate) struct Unmasked(pub RigidBodyHandle);

pub(crate) fn hide(mut bodies: Query<(&mut RapierRigidBodyHandle, &mut Unmasked)>) {
    for (mut handle, mut unmasked) in &mut bodies {
        unmasked.0 =
            std::mem::replace(&mut handle.bypass_change_detection().0, RigidBodyHandle::invalid());
    }
}

pub(crate) fn show(mut bodies: Query<(&mut RapierRigidBodyHandle, &Unmasked)>) {
    for (mut handle, unmasked) in &mut bodies {
        handle.bypass_change_detection().0 = unmasked.0;
    }
}
