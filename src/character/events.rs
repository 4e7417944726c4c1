//! What an update reports.

use super::state::{CharacterState, Sensors};
use crate::mover::survey::Colliders;
use crate::mover::{Footing, Movement, TouchKind};
use crate::moves::Move;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::Real;
use smallvec::SmallVec;

/// What happened in one update.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// for event in hero.update(&mut world, Intent::idle())?.events() {
///     match event {
///         CharacterEvent::Landed { speed, .. } if *speed > 15.0 => println!("ouch"),
///         CharacterEvent::SensorEntered { collider, .. } => println!("picked up {collider:?}"),
///         _ => {}
///     }
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The move made, and what it met.
    pub movement: Movement,
    /// How far the platform underfoot turned about up, in radians, whether or not the character
    /// turned with it. To keep the view steady on a turntable, add it to the camera's yaw: in shares, over the
    /// frames that draw this tick.
    pub platform_turn: Real,
    pub(super) events: Events,
}

impl Report {
    /// Of a tick that leaves `state` as it is.
    #[inline(always)]
    pub(super) fn still(state: &CharacterState) -> Self {
        let movement = Movement::still(state.support, state.up);
        Self { movement, platform_turn: 0.0, events: Events::new() }
    }

    /// The same in place, which writes less memory.
    #[inline(always)]
    pub(super) fn make_still(&mut self, state: &CharacterState) {
        self.movement.make_still(state.support, state.up);
        self.platform_turn = 0.0;
        self.events.clear();
    }

    /// What began or ended in this update, in this order: a jump; a landing, a leaving or a step; a ceiling;
    /// built-in moves that ended, and then those that began; a crush; touches; sensors.
    pub fn events(&self) -> &[CharacterEvent] {
        &self.events
    }
}

pub(super) type Events = SmallVec<[CharacterEvent; 12]>;

/// Something that began or ended in an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CharacterEvent {
    /// It came to stand on the ground. So it does in the first update after a spawn or a teleport, with no
    /// [`LeftGround`](Self::LeftGround) before it.
    #[non_exhaustive]
    Landed {
        /// What it landed on.
        collider: ColliderHandle,
        /// How fast it was falling, relative to that.
        speed: Real,
    },
    /// It left the ground, by a jump or otherwise.
    LeftGround,
    /// It jumped: from the ground, by [`Intent::jump_at`](crate::Intent::jump_at), or in a built-in move.
    Jumped,
    /// Its foot came onto a step, once for each. For smoothing, see [`Movement::stepped`].
    #[non_exhaustive]
    Stepped {
        /// The step's height; negative on the way down.
        height: Real,
    },
    /// It rose into a ceiling.
    #[non_exhaustive]
    HitCeiling {
        /// The ceiling.
        collider: ColliderHandle,
    },
    /// It began to be squeezed with no way out. [`Movement::crushed`] says so for as long as it is.
    /// It is not sent for one that is only [stuck](Movement::stuck) on its way out of a burial.
    Crushed,
    /// It began a [built-in move](crate::moves).
    #[non_exhaustive]
    MoveBegan {
        /// Which.
        kind: Move,
        /// How fast it was falling until then, within its frame: for a splash, or the hurt of a catch.
        fall_speed: Real,
    },
    /// It ended one.
    #[non_exhaustive]
    MoveEnded {
        /// Which.
        kind: Move,
    },
    /// It began to touch a collider, the ground included.
    #[non_exhaustive]
    TouchBegan {
        /// The collider.
        collider: ColliderHandle,
    },
    /// It ceased to touch a collider.
    #[non_exhaustive]
    TouchEnded {
        /// The collider, which may have been removed.
        collider: ColliderHandle,
    },
    /// It entered a sensor. One that it crossed within the tick is entered and then left.
    #[non_exhaustive]
    SensorEntered {
        /// The sensor.
        collider: ColliderHandle,
    },
    /// It left a sensor.
    #[non_exhaustive]
    SensorLeft {
        /// The sensor, which may have been removed.
        collider: ColliderHandle,
    },
}

/// The members of `these` that are not among `those`.
fn not_in<'a>(
    these: &'a [ColliderHandle],
    those: &'a [ColliderHandle],
) -> impl Iterator<Item = ColliderHandle> + 'a {
    these.iter().copied().filter(|collider| !those.contains(collider))
}

/// From the edge of one surface to another that lies the same way. The last of the drop may be too
/// small to count as stepped.
fn is_tread_to_tread(before: &Footing, now: &Footing) -> bool {
    before.normal != before.surface_normal
        && before.surface_normal.abs_diff_eq(now.surface_normal, 1e-3)
}

impl CharacterState {
    /// The events of a move that began on `ground`, with the speed `rise` along up in a frame that had
    /// the speed `frame_rise`.
    pub(super) fn note_move(
        &self,
        events: &mut Events,
        movement: &Movement,
        ground: Option<Footing>,
        [rise, frame_rise]: [Real; 2],
        skin: Real,
    ) {
        match (ground, movement.support.ground()) {
            (None, Some(now)) => {
                let speed = (now.velocity.dot(self.up) - frame_rise - rise).max(0.0);
                events.push(CharacterEvent::Landed { collider: now.collider, speed });
            }
            (Some(_), None) => events.push(CharacterEvent::LeftGround),
            (Some(before), Some(now))
                if movement.stepped != 0.0 || is_tread_to_tread(&before, now) =>
            {
                let height =
                    (now.point - before.point - movement.carried).dot(before.surface_normal);
                if height.abs() > skin {
                    events.push(CharacterEvent::Stepped { height });
                }
            }
            _ => {}
        }
        let ceiling = movement
            .touches()
            .iter()
            .find(|touch| touch.blocked && touch.kind == TouchKind::Ceiling);
        // Free movement can go on pressing against it.
        let pressing = |collider| self.free && self.touching.contains(collider);
        if let Some(ceiling) = ceiling.filter(|ceiling| rise > 0.0 && !pressing(&ceiling.collider))
        {
            events.push(CharacterEvent::HitCeiling { collider: ceiling.collider });
        }
    }

    pub(super) fn note_crush(&mut self, events: &mut Events, movement: &Movement) {
        let crushed = movement.crushed && !movement.stuck;
        if crushed && !self.crushed {
            let is_of_move = |event: &CharacterEvent| {
                use CharacterEvent::*;
                !matches!(
                    event,
                    TouchBegan { .. }
                        | TouchEnded { .. }
                        | SensorEntered { .. }
                        | SensorLeft { .. }
                )
            };
            events.insert(events.partition_point(is_of_move), CharacterEvent::Crushed);
        }
        self.crushed = crushed;
    }

    pub(super) fn note_touches(
        &mut self,
        events: &mut Events,
        touched: impl Iterator<Item = ColliderHandle> + Clone,
    ) {
        if touched.clone().eq(self.touching.iter().copied()) {
            return;
        }
        let mut now = Colliders::new();
        for collider in touched {
            if !now.contains(&collider) {
                now.push(collider);
            }
        }
        if now != self.touching {
            events.extend(
                not_in(&self.touching, &now)
                    .map(|collider| CharacterEvent::TouchEnded { collider }),
            );
            events.extend(
                not_in(&now, &self.touching)
                    .map(|collider| CharacterEvent::TouchBegan { collider }),
            );
            self.touching = now;
        }
    }

    /// The events that take a game which was told of this state to `other`, in the order of a report's.
    pub(super) fn events_toward(&self, other: &Self, fall_speed: Real) -> Events {
        let (mut told, mut events) = (self.clone(), Events::new());
        match (self.support.ground(), other.support.ground()) {
            (None, Some(&Footing { collider, .. })) => {
                events.push(CharacterEvent::Landed { collider, speed: fall_speed })
            }
            (Some(_), None) => events.push(CharacterEvent::LeftGround),
            _ => {}
        }
        let mut moves = other.moves;
        moves.note_changes(&self.moves, fall_speed, |event| events.push(event));
        events.extend((other.crushed && !self.crushed).then_some(CharacterEvent::Crushed));
        told.note_touches(&mut events, other.touching.iter().copied());
        told.note_sensors(&mut events, Colliders::from_slice(&other.sensors), &[]);
        events
    }

    pub(super) fn note_sensors(
        &mut self,
        events: &mut Events,
        inside: Colliders,
        crossed: &[ColliderHandle],
    ) {
        events.extend(
            not_in(&self.sensors, &inside).map(|collider| CharacterEvent::SensorLeft { collider }),
        );
        for collider in not_in(crossed, &self.sensors) {
            events.extend([
                CharacterEvent::SensorEntered { collider },
                CharacterEvent::SensorLeft { collider },
            ]);
        }
        events.extend(
            not_in(&inside, &self.sensors)
                .map(|collider| CharacterEvent::SensorEntered { collider }),
        );
        self.sensors = Sensors::from_slice(&inside);
    }
}
