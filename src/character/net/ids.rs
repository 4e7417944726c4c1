//! The names that colliders have on every machine.

use crate::error::{self, Error};
use rapier3d::geometry::ColliderHandle;
use std::collections::HashMap;

/// The game's own ids for its colliders, the same on every machine, which handles are not. Implement it over
/// the game's network ids, or use an [`IdMap`].
///
/// Small ids take fewer bytes. A state names whatever the character has touched, ridden, been in or
/// seen fly close by, other characters' [colliders](crate::Character::collider) included, so give each of those an id.
pub trait Ids {
    /// The id of a collider, if it has one.
    fn id_of(&self, collider: ColliderHandle) -> Option<u64>;

    /// The collider that has this id here, if one does.
    fn collider_of(&self, id: u64) -> Option<ColliderHandle>;
}

/// Ready-made [`Ids`], with one collider for each id.
///
/// ```
/// # use surefoot::{net::*, rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// let floor = world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0), None);
/// let mut ids = IdMap::new();
/// ids.insert(7, floor)?;
/// assert_eq!((ids.id_of(floor), ids.collider_of(7)), (Some(7), Some(floor)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IdMap {
    ids: HashMap<ColliderHandle, u64>,
    colliders: HashMap<u64, ColliderHandle>,
}

impl IdMap {
    /// With no ids.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a collider its id.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if another collider has that id, or this one has another.
    pub fn insert(&mut self, id: u64, collider: ColliderHandle) -> Result<(), Error> {
        let is_free = self.collider_of(id).is_none_or(|it| it == collider);
        error::input(is_free, "id", "no other collider's")?;
        let is_new = self.id_of(collider).is_none_or(|it| it == id);
        error::input(is_new, "collider", "one that has no other id")?;
        self.ids.insert(collider, id);
        self.colliders.insert(id, collider);
        Ok(())
    }

    /// Forgets an id, and returns its collider. A state can name a collider for one update after its removal,
    /// and is then on its way for some more: keep the id until then.
    pub fn remove(&mut self, id: u64) -> Option<ColliderHandle> {
        self.colliders.remove(&id).inspect(|collider| _ = self.ids.remove(collider))
    }
}

impl Ids for IdMap {
    fn id_of(&self, collider: ColliderHandle) -> Option<u64> {
        self.ids.get(&collider).copied()
    }

    fn collider_of(&self, id: u64) -> Option<ColliderHandle> {
        self.colliders.get(&id).copied()
    }
}
