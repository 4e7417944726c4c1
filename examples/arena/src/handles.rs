//! Ids for states that stay on one machine.

use rapier3d::geometry::ColliderHandle;
use surefoot::CharacterState;
use surefoot::net::Ids;

/// Each collider's id is its handle, whether or not it is still there.
pub struct Handles;

impl Ids for Handles {
    fn id_of(&self, collider: ColliderHandle) -> Option<u64> {
        let (index, generation) = collider.into_raw_parts();
        Some(u64::from(generation) << 32 | u64::from(index))
    }

    fn collider_of(&self, id: u64) -> Option<ColliderHandle> {
        Some(ColliderHandle::from_raw_parts(id as u32, (id >> 32) as u32))
    }
}

/// Whether a state is the same after its compact form.
pub fn survives(state: &CharacterState) -> bool {
    let mut packet = Vec::with_capacity(128);
    state.encode(&Handles, &mut packet).is_ok()
        && CharacterState::decode(&Handles, &mut packet.as_slice()).as_ref() == Ok(state)
}
