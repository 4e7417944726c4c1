//! Logs what is wrong with an entity, once.

use bevy::prelude::*;
use std::fmt;
use surefoot::Error;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    /// With the entity that it is linked to, if any.
    NoContext(Option<Entity>),
    /// With the component's name.
    Refused(&'static str, Error),
    TransformNotFinite,
}

/// The faults that have been logged.
#[derive(Component, Default)]
pub(crate) struct Logged(Vec<Fault>);

impl Fault {
    pub fn log(self, entity: Entity, commands: &mut Commands) {
        commands.queue(move |world: &mut World| {
            let Ok(mut faulty) = world.get_entity_mut(entity) else { return };
            if faulty.get::<Logged>().is_some_and(|logged| logged.0.contains(&self)) {
                return;
            }
            faulty.entry::<Logged>().or_default().get_mut().0.push(self);
            match faulty.get::<Name>() {
                Some(name) => log::error!("Entity {entity} (\"{name}\"): {self}"),
                None => log::error!("Entity {entity}: {self}"),
            }
        });
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoContext(Some(link)) => {
                write!(f, "its `RapierContextEntityLink` names {link}, which is no physics context")
            }
            Self::NoContext(None) => f.write_str(
                "it has no physics context: give it a `RapierContextEntityLink`, \
                 or have exactly one `DefaultRapierContext`",
            ),
            Self::Refused(component, error) => write!(f, "its `{component}` was refused: {error}"),
            Self::TransformNotFinite => f.write_str("its `Transform` or a parent's is not finite"),
        }
    }
}
