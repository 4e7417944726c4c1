//! The stored form of a character's state.
//!
//! A format never changes once released. A new one is a new variant of [`Stored`], and the old ones
//! stay, so that the version reads the same in formats with and without field names.

mod moves;

use super::state::{Anchor, Burden, CharacterState, Jump, Presence, Press, Ride, Striker};
use crate::badge::{Badge, Drive};
use crate::error::LARGEST;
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
        let footing = match self.support {
            Support::Ground(footing) | Support::Steep(footing) => Some(footing),
            Support::Air => None,
        };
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
                (anchor.collider.into_raw_parts(), anchor.local.into(), anchor.rotation.into())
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
        let Presence { badge, drive, .. } = self.presence;
        let more = Additions {
            pivot: self.pivot.map(Triple::from),
            owed: self.ride.owed.into(),
            lift: self.ride.lift,
            load: self.load,
            leaning: self.leaning,
            struck_by: self.struck_by.map(|it| (it.collider.into_raw_parts(), it.velocity.into())),
            presses: self.presses.map(|slot| slot.map(press)),
            body_velocity: self.presence.velocity.into(),
            yields: self.presence.yields,
            pushed: badge.pushed,
            pinned: badge.crushed,
            wedged: self.wedged,
            drive: badge.shoves.then_some((drive.velocity, drive.heft, badge.gives_way)),
            subshape: footing.map_or(0, |it| it.subshape),
            ascent: self.ascent,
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
        stored.open().map_err(damaged)
    }
}

/// The value, or the name of its field.
type Checked<T> = Result<T, &'static str>;

fn within(value: Real, low: Real, high: Real, field: &'static str) -> Checked<Real> {
    if (low..=high).contains(&value) { Ok(value) } else { Err(field) }
}

fn vector(triple: Triple, field: &'static str) -> Checked<Vector> {
    crate::error::finite(triple.into(), field).map_err(|_| field)
}

fn unit(triple: Triple, field: &'static str) -> Checked<Vector> {
    within(Vector::from(triple).length(), 0.999, 1.001, field).map(|_| triple.into())
}

fn rotation(parts: [Real; 4], field: &'static str) -> Checked<Rotation> {
    let rotation = Rotation::from_array(parts);
    within(rotation.length(), 0.99, 1.01, field).map(|_| rotation)
}

fn handle((index, generation): Handle) -> ColliderHandle {
    ColliderHandle::from_raw_parts(index, generation)
}

impl FormatTwo {
    fn open(self) -> Checked<CharacterState> {
        let (mut state, more) = (self.state.open()?, self.more);
        if let Support::Ground(footing) | Support::Steep(footing) = &mut state.support {
            footing.subshape = more.subshape;
        }
        let press = |(collider, outside)| -> Checked<Press> {
            Ok(Press { collider: handle(collider), outside: vector(outside, "presses")? })
        };
        let striker = |(collider, velocity)| -> Checked<Striker> {
            Ok(Striker { collider: handle(collider), velocity: vector(velocity, "struck_by")? })
        };
        let [first, second] = more.presses.map(|slot| slot.map(press).transpose());
        let ([x, z], heft, gives_way) = more.drive.unwrap_or_default();
        vector([x, 0.0, z], "drive")?;
        Ok(CharacterState {
            pivot: more.pivot.map(|pivot| vector(pivot, "pivot")).transpose()?,
            ride: Ride {
                owed: vector(more.owed, "owed")?,
                lift: within(more.lift, -LARGEST, LARGEST, "lift")?,
                ..state.ride
            },
            load: within(more.load, 0.0, LARGEST, "load")?,
            leaning: more
                .leaning
                .map(|it| within(it, Real::MIN, Real::MAX, "leaning"))
                .transpose()?,
            struck_by: more.struck_by.map(striker).transpose()?,
            presses: [first?, second?],
            wedged: more.wedged,
            ascent: within(more.ascent, -LARGEST, LARGEST, "ascent")?,
            moves: more.moves.map(StoredMoves::open).transpose()?.unwrap_or_default(),
            presence: Presence {
                velocity: vector(more.body_velocity, "body_velocity")?,
                yields: more.yields,
                badge: Badge {
                    pushed: more.pushed,
                    crushed: more.pinned,
                    shoves: more.drive.is_some(),
                    gives_way,
                },
                drive: Drive { velocity: [x, z], heft: within(heft, 0.0, Real::MAX, "drive")? },
            },
            ..state
        })
    }
}

impl FormatOne {
    fn open(self) -> Checked<CharacterState> {
        let time = |time: Option<Real>, field| {
            time.map(|time| within(time, 0.0, Real::MAX, field)).transpose()
        };
        let footing =
            |(collider, [point, normal, surface_normal, velocity]): (Handle, [Triple; 4])| {
                Ok(Footing {
                    collider: handle(collider),
                    subshape: 0,
                    point: vector(point, "footing")?,
                    normal: unit(normal, "footing")?,
                    surface_normal: unit(surface_normal, "footing")?,
                    velocity: vector(velocity, "footing")?,
                })
            };
        let anchor = |(collider, local, turn)| -> Checked<Anchor> {
            Ok(Anchor {
                collider: handle(collider),
                local: vector(local, "anchor")?,
                rotation: rotation(turn, "anchor")?,
            })
        };
        let (up, frame) = (unit(self.up, "up")?, rotation(self.frame, "frame")?);
        within(up.distance(frame * Vector::Y), 0.0, 1e-3, "frame")?;
        Ok(CharacterState {
            feet: vector(self.feet, "feet")?,
            up,
            frame,
            pivot: None,
            wedged: false,
            ascent: 0.0,
            moves: Memory::default(),
            load: 0.0,
            leaning: None,
            struck_by: None,
            presses: [None; 2],
            presence: Presence::default(),
            yaw: within(self.yaw, -PI, PI, "yaw")?,
            walk: vector(self.walk, "walk")?,
            skid: vector(self.skid, "skid")?,
            slide: vector(self.slide, "slide")?,
            rise: within(self.rise, -LARGEST, LARGEST, "rise")?,
            made: vector(self.made, "made")?,
            support: match (self.footing.map(footing).transpose()?, self.grounded) {
                (Some(footing), true) => Support::Ground(footing),
                (Some(footing), false) => Support::Steep(footing),
                (None, false) => Support::Air,
                (None, true) => return Err("footing"),
            },
            jump: Jump {
                held: self.jump_held,
                rising: self.jump_rising,
                since_press: time(self.since_press, "since_press")?,
                since_ground: time(self.since_ground, "since_ground")?,
            },
            ride: Ride {
                anchor: self.anchor.map(anchor).transpose()?,
                velocity: vector(self.ride_velocity, "ride_velocity")?,
                owed: Vector::ZERO,
                lift: 0.0,
                sink: within(self.sink, -LARGEST, LARGEST, "sink")?,
                burden: match time(self.settling, "settling")? {
                    Some(time) => Burden::Settling(time),
                    None if self.borne => Burden::Borne,
                    None => Burden::Needed,
                },
            },
            crouched: self.crouched,
            free: self.free,
            crushed: self.crushed,
            strain: within(self.strain, 0.0, Real::MAX, "strain")?,
            drop_left: within(self.drop_left, 0.0, Real::MAX, "drop_left")?,
            touching: self.touching.into_iter().map(handle).collect(),
            sensors: self.sensors.into_iter().map(handle).collect(),
        })
    }
}
