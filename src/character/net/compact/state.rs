//! The compact form of a character's state.

use super::floats::Scale;
use super::vectors::{greatest_of, is_same_vector, other_axes};
use super::wire::{Coded, Wire, no_collider};
use crate::badge::{Badge, Drive};
use crate::character::net::Ids;
use crate::character::rough::Rough;
use crate::character::state::{
    Anchor, Burden, CharacterState, Jump, Lull, Presence, Ride, Sensors, Striker,
};
use crate::character::watch::{Press, Sighting, Watch};
use crate::error::Error;
use crate::mover::survey::Colliders;
use crate::moves::{Activity, Memory, Move};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Rotation, Vector};

impl CharacterState {
    /// Adds its compact form to `out`, with the game's `ids` in place of handles. The form is exact, and
    /// takes 30 to 40 bytes for most of a walk on still ground. A platform, a move or a prop adds to that.
    ///
    /// ```
    /// # use surefoot::{net::*, rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// # let hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    /// # let ids = IdMap::new();
    /// let mut packet = Vec::new();
    /// hero.state().encode(&ids, &mut packet)?;
    /// assert_eq!(&CharacterState::decode(&ids, &mut packet.as_slice())?, hero.state());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoId`] if it names a collider that has none. See [`keeping`](Self::keeping).
    pub fn encode(&self, ids: &dyn Ids, out: &mut Vec<u8>) -> Result<(), Error> {
        Wire::write(out, ids, |wire| wire.state(self))
    }

    /// Takes one [encoded](Self::encode) state from the front of `bytes`. Whatever they are, it gives an error
    /// or a state that is safe to play from, in time and memory that grow only with their length.
    ///
    /// # Errors
    /// [`Error::UnknownId`], [`Error::CutShort`] or [`Error::Damaged`].
    pub fn decode(ids: &dyn Ids, bytes: &mut &[u8]) -> Result<Self, Error> {
        Wire::read(bytes, ids, |wire| {
            let mut state = wire.state(&Self::new(Vector::ZERO, Vector::Y))?;
            // An update lists them by their handles, which are others here.
            state.sensors.sort_unstable_by_key(|it| it.into_raw_parts());
            state.check().map(|()| state).map_err(|field| Error::Damaged { field })
        })
    }
}

/// The first bits of a state: format 2, in this width of float.
const FORMAT: u64 = if size_of::<Real>() == 4 { 2 } else { 3 };
const FORMAT_BITS: u32 = 3;

impl Wire<'_> {
    /// The fields are coded in the order in which they are written here, which is therefore the format.
    fn state(&mut self, it: &CharacterState) -> Coded<CharacterState> {
        if self.bits(FORMAT, FORMAT_BITS)? != FORMAT {
            return Err(Error::Damaged { field: "format" });
        }
        let (up, frame) = self.group(|wire| {
            let other = |wire: &mut Self| wire.direction(it.up, Vector::Z);
            let up = wire.unless(is_same_vector(it.up, Vector::Y), Vector::Y, other)?;
            Ok((up, wire.frame(it.frame, up)?))
        })?;
        let upward = greatest_of(up.to_array());
        let rare = self.group(|wire| wire.rarities(it))?;
        let feet = self.vector_about(it.feet, Scale::PLACE)?;
        let state = CharacterState {
            up,
            frame,
            feet,
            yaw: self.about(it.yaw, Scale::ANGLE)?,
            support: self.support(&it.support, feet, up)?,
            walk: self.level(it.walk, upward)?,
            skid: self.level(it.skid, upward)?,
            rise: self.mostly_zero(it.rise)?,
            jump: self.jump(it.jump)?,
            ride: self.group(|wire| wire.ride(&it.ride))?,
            presence: self.group(|wire| wire.presence(&it.presence))?,
            crouched: self.flag(it.crouched)?,
            ascent: self.zero_or_about(it.ascent, Scale::SMALL)?,
            moves: self.group(|wire| wire.memory(&it.moves))?,
            touching: self.colliders(&it.touching, "touching")?,
            sensors: Sensors::from_slice(&self.colliders(&it.sensors, "sensors")?),
            ..rare
        };
        Ok(CharacterState { made: self.made(it.made, &state, upward)?, ..state })
    }

    /// What a walk does not change. Every field is named, so that a new one cannot be forgotten.
    fn rarities(&mut self, it: &CharacterState) -> Coded<CharacterState> {
        let CharacterState { feet, yaw, support, walk, rise, made, jump, ride, .. } = *it;
        let CharacterState { up, frame, skid, presence, crouched, ascent, moves, .. } = *it;
        Ok(CharacterState {
            pivot: self.optional(it.pivot, Vector::ZERO, Self::vector)?,
            slide: self.mostly_still(it.slide)?,
            strain: self.mostly_zero(it.strain)?,
            load: self.mostly_zero(it.load)?,
            leaning: self.optional(it.leaning, 0.0, Self::real)?,
            lull: self.optional(it.lull, Lull::from_parts(0.0, Vector::ZERO), Self::lull)?,
            struck_by: self.striker(it.struck_by)?,
            watch: self.watch(it.watch)?,
            free: self.flag(it.free)?,
            crushed: self.flag(it.crushed)?,
            wedged: self.flag(it.wedged)?,
            drop_left: self.mostly_zero(it.drop_left)?,
            up,
            frame,
            feet,
            yaw,
            support,
            walk,
            skid,
            rise,
            made,
            jump,
            ride,
            presence,
            crouched,
            ascent,
            moves,
            touching: Colliders::new(),
            sensors: Sensors::new(),
        })
    }

    /// Mostly its velocity, and else near that along the ground.
    fn made(&mut self, made: Vector, state: &CharacterState, upward: usize) -> Coded<Vector> {
        let velocity = state.velocity();
        let by_guess = |wire: &mut Wire<'_>| {
            let (mut coded, [a, b]) = (velocity, other_axes(upward));
            coded[a] = wire.near(made[a], velocity[a], Scale::SPEED)?;
            coded[b] = wire.near(made[b], velocity[b], Scale::SPEED)?;
            let climb = |normal: Vector| {
                0.0 - (coded[a] * normal[a] + coded[b] * normal[b]) / normal[upward]
            };
            let guess = state.support.ground().map_or(velocity[upward], |it| climb(it.normal));
            coded[upward] = wire.near(made[upward], guess, Scale::SPEED)?;
            Ok(coded)
        };
        self.unless(is_same_vector(made, velocity), velocity, |wire| {
            wire.either(by_guess, |wire| wire.vector_about(made, Scale::SPEED))
        })
    }

    fn jump(&mut self, it: Jump) -> Coded<Jump> {
        Ok(Jump {
            held: self.flag(it.held)?,
            rising: self.flag(it.rising)?,
            since_press: self.optional(it.since_press, 0.0, Self::time)?,
            since_ground: self.optional(it.since_ground, 0.0, Self::time)?,
        })
    }

    fn ride(&mut self, it: &Ride) -> Coded<Ride> {
        let blank = Anchor::new(no_collider(), Vector::ZERO, Rotation::IDENTITY);
        let anchor = |wire: &mut Self, it: Anchor| {
            Ok(Anchor::new(
                wire.collider(it.collider)?,
                wire.vector(it.local)?,
                wire.rotation(it.rotation())?,
            ))
        };
        let settling = if let Burden::Settling(time) = it.burden { Some(time) } else { None };
        Ok(Ride {
            anchor: self.optional(it.anchor, blank, anchor)?,
            velocity: self.mostly_still(it.velocity)?,
            owed: self.mostly_still(it.owed)?,
            sink: self.mostly_zero(it.sink)?,
            lift: self.mostly_zero(it.lift)?,
            burden: match self.flag(settling.is_none())? {
                false => Burden::Settling(self.mostly_zero(settling.unwrap_or(0.0))?),
                true if self.flag(it.burden == Burden::Borne)? => Burden::Borne,
                true => Burden::Needed,
            },
        })
    }

    fn lull(&mut self, it: Lull) -> Coded<Lull> {
        let (time, place) = it.parts();
        Ok(Lull::from_parts(self.real(time)?, self.vector(place)?))
    }

    fn collider_and_vector(
        &mut self,
        it: Option<(ColliderHandle, Vector)>,
    ) -> Coded<Option<(ColliderHandle, Vector)>> {
        self.optional(it, (no_collider(), Vector::ZERO), |wire, (collider, vector)| {
            Ok((wire.collider(collider)?, wire.vector(vector)?))
        })
    }

    fn striker(&mut self, striker: Option<Striker>) -> Coded<Option<Striker>> {
        let coded = self.collider_and_vector(striker.map(|it| (it.collider, it.velocity)))?;
        Ok(coded.map(|(collider, velocity)| Striker { collider, velocity }))
    }

    fn watch(&mut self, it: Watch) -> Coded<Watch> {
        let (presses, sightings) = (it.presses(), it.sightings());
        let presses = [self.press(presses[0])?, self.press(presses[1])?];
        Ok(Watch::new(presses, [self.sighting(sightings[0])?, self.sighting(sightings[1])?]))
    }

    fn press(&mut self, press: Option<Press>) -> Coded<Option<Press>> {
        let coded = self.collider_and_vector(press.map(|it| (it.collider, it.outside)))?;
        Ok(coded.map(|(collider, outside)| Press { collider, outside }))
    }

    fn sighting(&mut self, sighting: Option<Sighting>) -> Coded<Option<Sighting>> {
        let coded = self.collider_and_vector(sighting.map(|it| (it.collider, it.place)))?;
        let Some((collider, place)) = coded else { return Ok(None) };
        let velocity = sighting.map_or(0, |it| u32::from_le_bytes(it.velocity.to_bytes()));
        let velocity = self.bits(velocity.into(), u32::BITS)? as u32;
        Ok(Some(Sighting { collider, place, velocity: Rough::from_bytes(velocity.to_le_bytes()) }))
    }

    fn presence(&mut self, it: &Presence) -> Coded<Presence> {
        let Presence { badge, drive: Drive { velocity: [x, z], heft }, .. } = *it;
        Ok(Presence {
            velocity: self.mostly_still(it.velocity)?,
            yields: self.flag(it.yields)?,
            badge: Badge {
                pushed: self.count(badge.pushed)?,
                crushed: self.flag(badge.crushed)?,
                shoves: self.flag(badge.shoves)?,
                gives_way: self.flag(badge.gives_way)?,
            },
            drive: Drive {
                velocity: [
                    self.zero_or_about(x, Scale::SPEED)?,
                    self.zero_or_about(z, Scale::SPEED)?,
                ],
                heft: self.mostly_whole(heft)?,
            },
        })
    }

    fn count(&mut self, count: u8) -> Coded<u8> {
        self.unless(count == 0, 0, |wire| Ok(wire.bits(count.into(), u8::BITS)? as u8))
    }

    fn memory(&mut self, it: &Memory) -> Coded<Memory> {
        let doing = |wire: &mut Self| {
            Ok(match wire.flag(it.doing.is_power_of_two())? {
                true => 1 << wire.bits(it.doing.trailing_zeros().into(), u16::BITS.ilog2())?,
                false => wire.bits(it.doing.into(), Move::ALL.len() as u32)? as u16,
            })
        };
        let activity = |wire: &mut Self| wire.activity(it.activity);
        let busy = self.group(|wire| {
            Ok(Memory {
                activity: wire.unless(it.activity == Activity::None, Activity::None, activity)?,
                air_jumps: wire.count(it.air_jumps)?,
                air_dashes: wire.count(it.air_dashes)?,
                dash_held: wire.flag(it.dash_held)?,
                crouch_held: wire.flag(it.crouch_held)?,
                dash_wait: wire.zero_or_about(it.dash_wait, Scale::SMALL)?,
                grab_wait: wire.zero_or_about(it.grab_wait, Scale::SMALL)?,
                tuck: wire.mostly_zero(it.tuck)?,
                doing: 0,
                begun: 0,
                turn_left: 0.0,
                perch: 0.0,
            })
        })?;
        Ok(Memory {
            doing: self.unless(it.doing == 0, 0, doing)?,
            turn_left: self.zero_or_about(it.turn_left, Scale::ANGLE)?,
            perch: self.zero_or_about(it.perch, Scale::SMALL)?,
            ..busy
        })
    }

    fn activity(&mut self, activity: Activity) -> Coded<Activity> {
        let (none, zero) = (no_collider(), Vector::ZERO);
        let (kind, collider, vector, left) = match activity {
            Activity::None => (0, none, zero, 0.0),
            Activity::Dash { way, left } => (1, none, way, left),
            Activity::WallJump { left } => (2, none, zero, left),
            Activity::Mantle { collider, goal, left } => (3, collider, goal, left),
            Activity::Hang { normal } => (4, none, normal, 0.0),
            Activity::Ladder { out } => (5, none, out, 0.0),
            Activity::Leap => (6, none, zero, 0.0),
            Activity::Swim => (7, none, zero, 0.0),
            Activity::Breach => (8, none, zero, 0.0),
            Activity::AirJump => (9, none, zero, 0.0),
        };
        Ok(match self.bits(kind, 4)? {
            1 => Activity::Dash { way: self.vector(vector)?, left: self.real(left)? },
            2 => Activity::WallJump { left: self.real(left)? },
            3 => Activity::Mantle {
                collider: self.collider(collider)?,
                goal: self.vector(vector)?,
                left: self.real(left)?,
            },
            4 => Activity::Hang { normal: self.vector(vector)? },
            5 => Activity::Ladder { out: self.vector(vector)? },
            6 => Activity::Leap,
            7 => Activity::Swim,
            8 => Activity::Breach,
            9 => Activity::AirJump,
            _ => return Err(Error::Damaged { field: "activity" }),
        })
    }

    /// Each has a bit before it, so that no count can ask for memory. None may come twice.
    fn colliders(&mut self, written: &[ColliderHandle], field: &'static str) -> Coded<Colliders> {
        let mut list = Colliders::new();
        while let Some(collider) =
            self.optional(written.get(list.len()).copied(), no_collider(), Self::collider)?
        {
            list.push(collider);
        }
        let mut sorted = list.clone();
        sorted.sort_unstable_by_key(|it| it.into_raw_parts());
        sorted.dedup();
        if sorted.len() == list.len() { Ok(list) } else { Err(Error::Damaged { field }) }
    }
}
