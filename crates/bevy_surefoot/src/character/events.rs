//! A character's events, as messages that name entities.

use super::CharacterStatus;
use crate::context::entity_at;
use crate::reflect;
use bevy::prelude::*;
use bevy_rapier3d::rapier::geometry::{ColliderHandle, ColliderSet};
use surefoot::moves::Move;

/// Something that began or ended for a character. Read it with a `MessageReader`.
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The character's entity.
    pub character: Entity,
    /// What happened.
    pub kind: CharacterEventKind,
}

/// [`surefoot::CharacterEvent`], with each collider's entity. Match a variant that has fields with `..`.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CharacterEventKind {
    /// It came to stand on the ground, as it also does after a spawn or a teleport.
    #[non_exhaustive]
    Landed {
        /// What it landed on.
        collider: Entity,
        /// How fast it was falling, relative to that.
        speed: f32,
    },
    /// It left the ground, by a jump or otherwise.
    LeftGround,
    /// It jumped.
    Jumped,
    /// Its foot came onto a step.
    #[non_exhaustive]
    Stepped {
        /// The step's height; negative on the way down.
        height: f32,
    },
    /// It rose into a ceiling.
    #[non_exhaustive]
    HitCeiling {
        /// The ceiling.
        collider: Entity,
    },
    /// It began to be squeezed with no way out.
    Crushed,
    /// It began a built-in move.
    #[non_exhaustive]
    MoveBegan {
        /// Which.
        #[reflect(remote = reflect::MoveName)]
        kind: Move,
        /// How fast it was falling until then.
        fall_speed: f32,
    },
    /// It ended one.
    #[non_exhaustive]
    MoveEnded {
        /// Which.
        #[reflect(remote = reflect::MoveName)]
        kind: Move,
    },
    /// It began to touch a collider, the ground included.
    #[non_exhaustive]
    TouchBegan {
        /// The collider.
        collider: Entity,
    },
    /// It ceased to touch a collider.
    #[non_exhaustive]
    TouchEnded {
        /// The collider, which may have been despawned.
        collider: Entity,
    },
    /// It entered a sensor. One that it crossed within the tick is entered and then left.
    #[non_exhaustive]
    SensorEntered {
        /// The sensor.
        collider: Entity,
    },
    /// It left a sensor.
    #[non_exhaustive]
    SensorLeft {
        /// The sensor, which may have been despawned.
        collider: Entity,
    },
}

/// The entities that a character touches or is in. A collider that is gone can no longer say whose it was.
#[derive(Debug, Default)]
pub(super) struct Met {
    touched: Vec<(ColliderHandle, Entity)>,
    sensors: Vec<(ColliderHandle, Entity)>,
}

fn begin(
    list: &mut Vec<(ColliderHandle, Entity)>,
    handle: ColliderHandle,
    set: &ColliderSet,
) -> Entity {
    let entity = entity_at(set, handle);
    list.retain(|(known, _)| *known != handle);
    list.push((handle, entity));
    entity
}

fn end(
    list: &mut Vec<(ColliderHandle, Entity)>,
    handle: ColliderHandle,
    set: &ColliderSet,
) -> Entity {
    match list.iter().position(|(known, _)| *known == handle) {
        Some(place) => list.remove(place).1,
        None => entity_at(set, handle),
    }
}

impl Met {
    pub fn translate(
        &mut self,
        event: &surefoot::CharacterEvent,
        set: &ColliderSet,
    ) -> Option<CharacterEventKind> {
        use CharacterEventKind as Kind;
        use surefoot::CharacterEvent::*;
        Some(match *event {
            Landed { collider, speed, .. } => {
                Kind::Landed { collider: entity_at(set, collider), speed }
            }
            LeftGround => Kind::LeftGround,
            Jumped => Kind::Jumped,
            Stepped { height, .. } => Kind::Stepped { height },
            HitCeiling { collider, .. } => Kind::HitCeiling { collider: entity_at(set, collider) },
            Crushed => Kind::Crushed,
            MoveBegan { kind, fall_speed, .. } => Kind::MoveBegan { kind, fall_speed },
            MoveEnded { kind, .. } => Kind::MoveEnded { kind },
            TouchBegan { collider, .. } => {
                Kind::TouchBegan { collider: begin(&mut self.touched, collider, set) }
            }
            TouchEnded { collider, .. } => {
                Kind::TouchEnded { collider: end(&mut self.touched, collider, set) }
            }
            SensorEntered { collider, .. } => {
                Kind::SensorEntered { collider: begin(&mut self.sensors, collider, set) }
            }
            SensorLeft { collider, .. } => {
                Kind::SensorLeft { collider: end(&mut self.sensors, collider, set) }
            }
            _ => return None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.touched.is_empty() && self.sensors.is_empty()
    }

    /// Lists the sensors that the character is in.
    pub fn show_sensors(&self, status: &mut Mut<CharacterStatus>) {
        let sensors = self.sensors.iter().map(|(_, entity)| *entity);
        if !sensors.clone().eq(status.sensors.iter().copied()) {
            status.sensors = sensors.collect();
        }
    }

    /// Follows a state that was restored, which sends no events.
    pub fn recall_sensors(&mut self, sensors: &[ColliderHandle], set: &ColliderSet) {
        self.sensors = sensors.iter().map(|it| (*it, entity_at(set, *it))).collect();
    }

    /// The events of a character that is disabled, or goes to another context.
    pub fn part_from_all(
        &mut self,
        character: Entity,
        status: Option<&mut Mut<CharacterStatus>>,
    ) -> impl Iterator<Item = CharacterEvent> + use<> {
        let Self { touched, sensors } = std::mem::take(self);
        status.into_iter().for_each(|status| self.show_sensors(status));
        let touched =
            touched.into_iter().map(|(_, collider)| CharacterEventKind::TouchEnded { collider });
        let sensors =
            sensors.into_iter().map(|(_, collider)| CharacterEventKind::SensorLeft { collider });
        touched.chain(sensors).map(move |kind| CharacterEvent { character, kind })
    }
}
