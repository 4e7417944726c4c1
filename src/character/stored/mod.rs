//! The stored form of a character's state.
//!
//! A format never changes once released. A new one is a new variant of [`Stored`], and the old ones
//! stay, so that the version reads the same in formats with and without field names.

mod intent;
mod moves;

use super::rough::Rough;
use super::state::{Anchor, Burden, CharacterState, Jump, Lull, Presence, Ride, Striker};
use super::watch::{Press, Sighting, Watch};
use crate::badge::{Badge, Drive};
use crate::math::PI;
use crate::mover::{Footing, Support};
use crate::moves::Memory;
use moves::StoredMoves;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Rotation, Vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

type Triple = [Real; 3];
/// Index and generation.
type Handle = (u32, u32);
/// Collider, place and [rough](Rough) velocity.
type StoredSighting = (Handle, Triple, [u8; 4]);

#[derive(Serialize, Deserialize)]
#[serde(rename = "CharacterState")]
#[allow(clippy::large_enum_variant, reason = "it lives for one call, and a box would allocate")]
enum Stored {
    #[serde(rename = "format_1")]
    One(FormatOne),
    #[serde(rename = "format_2")]
    Two(FormatTwo),
}

/// Written only for a state that format 1 cannot hold.
#[derive(Serialize, Deserialize)]
struct FormatTwo {
    state: FormatOne,
    more: Additions,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Additions {
    pivot: Option<Triple>,
    owed: Triple,
    lift: Real,
    load: Real,
    leaning: Option<Real>,
    /// Collider and velocity.
    struck_by: Option<(Handle, Triple)>,
    /// Collider and outside.
    presses: [Option<(Handle, Triple)>; 2],
    body_velocity: Triple,
    yields: bool,
    pushed: u8,
    pinned: bool,
    wedged: bool,
    /// Velocity, heft, and whether it gives way.
    drive: Option<([Real; 2], Real, bool)>,
    /// Of the footing.
    subshape: u32,
    ascent: Real,
    moves: Option<StoredMoves>,
    /// Time and mark.
    lull: Option<(Real, Triple)>,
    sightings: [Option<StoredSighting>; 2],
}

#[derive(Serialize, Deserialize)]
struct FormatOne {
    feet: Triple,
    up: Triple,
    frame: [Real; 4],
    yaw: Real,
    walk: Triple,
    skid: Triple,
    slide: Triple,
    rise: Real,
    made: Triple,
    grounded: bool,
    /// Collider, point, normal, surface normal and velocity.
    footing: Option<(Handle, [Triple; 4])>,
    jump_held: bool,
    jump_rising: bool,
    since_press: Option<Real>,
    since_ground: Option<Real>,
    /// Collider, local point and rotation.
    anchor: Option<(Handle, Triple, [Real; 4])>,
    ride_velocity: Triple,
    sink: Real,
    /// With no settling time, the weight is either borne or needed.
    settling: Option<Real>,
    borne: bool,
    strain: Real,
    crouched: bool,
    free: bool,
    crushed: bool,
    drop_left: Real,
    touching: Vec<Handle>,
    sensors: Vec<Handle>,
}

impl Serialize for CharacterState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let handles = |handles: &[ColliderHandle]| {
            handles.iter().map(|handle| handle.into_raw_parts()).collect()
        };
        let footing = self.footing().copied();
        let state = FormatOne {
            feet: self.feet.into(),
            up: self.up.into(),
            frame: self.frame.into(),
            yaw: self.yaw,
            walk: self.walk.into(),
            skid: self.skid.into(),
            slide: self.slide.into(),
            rise: self.rise,
            made: self.made.into(),
            grounded: self.is_grounded(),
            footing: footing.map(
                |Footing { collider, point, normal, surface_normal, velocity, .. }| {
                    (
                        collider.into_raw_parts(),
                        [point, normal, surface_normal, velocity].map(Triple::from),
                    )
                },
            ),
            jump_held: self.jump.held,
            jump_rising: self.jump.rising,
            since_press: self.jump.since_press,
            since_ground: self.jump.since_ground,
            anchor: self.ride.anchor.map(|anchor| {
                (anchor.collider.into_raw_parts(), anchor.local.into(), anchor.rotation().into())
            }),
            ride_velocity: self.ride.velocity.into(),
            sink: self.ride.sink,
            settling: if let Burden::Settling(time) = self.ride.burden { Some(time) } else { None },
            borne: self.ride.burden == Burden::Borne,
            strain: self.strain,
            crouched: self.crouched,
            free: self.free,
            crushed: self.crushed,
            drop_left: self.drop_left,
            touching: handles(&self.touching),
            sensors: handles(&self.sensors),
        };
        let press = |press: Press| (press.collider.into_raw_parts(), press.outside.into());
        let sighting =
            |it: Sighting| (it.collider.into_raw_parts(), it.place.into(), it.velocity.to_bytes());
        let Presence { badge, drive, .. } = self.presence;
        let more = Additions {
            pivot: self.pivot.map(Triple::from),
            owed: self.ride.owed.into(),
            lift: self.ride.lift,
            load: self.load,
            leaning: self.leaning,
            struck_by: self.struck_by.map(|it| (it.collider.into_raw_parts(), it.velocity.into())),
            presses: self.watch.presses().map(|slot| slot.map(press)),
            sightings: self.watch.sightings().map(|slot| slot.map(sighting)),
            body_velocity: self.presence.velocity.into(),
            yields: self.presence.yields,
            pushed: badge.pushed,
            pinned: badge.crushed,
            wedged: self.wedged,
            drive: badge.shoves.then_some((drive.velocity, drive.heft, badge.gives_way)),
            subshape: footing.map_or(0, |it| it.subshape),
            ascent: self.ascent,
            lull: self.lull.map(Lull::parts).map(|(time, place)| (time, place.into())),
            moves: (self.moves != Memory::default()).then(|| StoredMoves::of(&self.moves)),
        };
        match more == Additions::default() {
            true => Stored::One(state),
            false => Stored::Two(FormatTwo { state, more }),
        }
        .serialize(serializer)
    }
}

/// Refuses a state that no character could have been in.
impl<'de> Deserialize<'de> for CharacterState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = match Stored::deserialize(deserializer)? {
            Stored::One(state) => FormatTwo { state, more: Additions::default() },
            Stored::Two(stored) => stored,
        };
        let damaged = |field| {
            serde::de::Error::custom(format_args!(
                "damaged character state: `{field}` is out of range"
            ))
        };
        let state = stored.open().ok_or("footing").map_err(damaged)?;
        state.check().map(|()| state).map_err(damaged)
    }
}

/// Radians. A yaw of π that a format has rounded may be this much over.
const ROUNDED_YAW: Real = 0.01;

fn handle((index, generation): Handle) -> ColliderHandle {
    ColliderHandle::from_raw_parts(index, generation)
}

impl FormatTwo {
    /// None if it is grounded with no footing.
    fn open(self) -> Option<CharacterState> {
        let Self { state, more } = self;
        let footing = state.footing.map(|(collider, vectors)| {
            let [point, normal, surface_normal, velocity] = vectors.map(Vector::from);
            let (collider, subshape) = (handle(collider), more.subshape);
            Footing { collider, subshape, point, normal, surface_normal, velocity }
        });
        let anchor = |(collider, local, rotation): (Handle, Triple, [Real; 4])| {
            Anchor::new(handle(collider), local.into(), Rotation::from_array(rotation))
        };
        let press = |(collider, outside): (Handle, Triple)| Press {
            collider: handle(collider),
            outside: outside.into(),
        };
        let striker = |(collider, velocity): (Handle, Triple)| Striker {
            collider: handle(collider),
            velocity: velocity.into(),
        };
        let sighting = |(collider, place, velocity): StoredSighting| Sighting {
            collider: handle(collider),
            place: place.into(),
            velocity: Rough::from_bytes(velocity),
        };
        let (velocity, heft, gives_way) = more.drive.unwrap_or_default();
        let is_rounded = state.yaw.abs() <= PI + ROUNDED_YAW;
        Some(CharacterState {
            feet: state.feet.into(),
            up: state.up.into(),
            frame: Rotation::from_array(state.frame),
            yaw: if is_rounded { state.yaw.clamp(-PI, PI) } else { state.yaw },
            pivot: more.pivot.map(Vector::from),
            walk: state.walk.into(),
            skid: state.skid.into(),
            slide: state.slide.into(),
            rise: state.rise,
            made: state.made.into(),
            support: match state.grounded {
                true => Support::Ground(footing?),
                false => footing.map_or(Support::Air, Support::Steep),
            },
            jump: Jump {
                held: state.jump_held,
                rising: state.jump_rising,
                since_press: state.since_press,
                since_ground: state.since_ground,
            },
            ride: Ride {
                anchor: state.anchor.map(anchor),
                velocity: state.ride_velocity.into(),
                owed: more.owed.into(),
                sink: state.sink,
                burden: match state.settling {
                    Some(time) => Burden::Settling(time),
                    None if state.borne => Burden::Borne,
                    None => Burden::Needed,
                },
                lift: more.lift,
            },
            strain: state.strain,
            load: more.load,
            leaning: more.leaning,
            struck_by: more.struck_by.map(striker),
            watch: Watch::new(
                more.presses.map(|slot| slot.map(press)),
                more.sightings.map(|slot| slot.map(sighting)),
            ),
            presence: Presence {
                velocity: more.body_velocity.into(),
                yields: more.yields,
                badge: Badge {
                    pushed: more.pushed,
                    crushed: more.pinned,
                    shoves: more.drive.is_some(),
                    gives_way,
                },
                drive: Drive { velocity, heft },
            },
            crouched: state.crouched,
            free: state.free,
            crushed: state.crushed,
            wedged: more.wedged,
            drop_left: state.drop_left,
            ascent: more.ascent,
            lull: more.lull.map(|(time, place)| Lull::from_parts(time, place.into())),
            moves: more.moves.map(StoredMoves::open).unwrap_or_default(),
            touching: state.touching.into_iter().map(handle).collect(),
            sensors: state.sensors.into_iter().map(handle).collect(),
        })
    }
}
