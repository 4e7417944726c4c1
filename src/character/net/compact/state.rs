//! The compact form of a character's state.

use super::floats::{is_same, is_same_vector};
use super::wire::{Coded, Wire, no_collider};
use crate::badge::{Badge, Drive};
use crate::character::net::Ids;
use crate::character::state::{
    Anchor, Burden, CharacterState, Jump, Presence, Press, Ride, Striker,
};
use crate::error::Error;
use crate::mover::survey::Colliders;
use crate::mover::{Footing, Support};
use crate::moves::{Activity, Memory, Move};
use rapier3d::math::{Real, Rotation, Vector};

impl CharacterState {
    /// Adds its compact form to `out`, with the game's `ids` in place of handles. The form is exact.
    /// [The manual](crate::net#sizes) has its sizes.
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

fn is_zero(vector: Vector) -> bool {
    is_same_vector(vector, Vector::ZERO)
}

impl Wire<'_> {
    /// The fields are coded in the order in which they are written here, which is therefore the format.
    fn state(&mut self, it: &CharacterState) -> Coded<CharacterState> {
        if self.bits(FORMAT, FORMAT_BITS)? != FORMAT {
            return Err(Error::Damaged { field: "format" });
        }
        let feet = self.vector(it.feet)?;
        let up = self.direction(it.up, Vector::Y)?;
        let support = self.support(&it.support, feet, up)?;
        let walk = self.mostly_still(it.walk)?;
        Ok(CharacterState {
            feet,
            up,
            support,
            walk,
            made: self.made(it.made, walk, &support)?,
            frame: self.rotation(it.frame)?,
            yaw: self.real(it.yaw)?,
            pivot: self.optional(it.pivot, Vector::ZERO, Self::vector)?,
            skid: self.mostly_still(it.skid)?,
            slide: self.mostly_still(it.slide)?,
            rise: self.mostly_zero(it.rise)?,
            jump: self.jump(it.jump)?,
            ride: self.ride(&it.ride)?,
            strain: self.mostly_zero(it.strain)?,
            load: self.mostly_zero(it.load)?,
            leaning: self.optional(it.leaning, 0.0, Self::real)?,
            struck_by: self.striker(it.struck_by)?,
            presses: [self.press(it.presses[0])?, self.press(it.presses[1])?],
            presence: self.presence(&it.presence)?,
            crouched: self.flag(it.crouched)?,
            free: self.flag(it.free)?,
            crushed: self.flag(it.crushed)?,
            wedged: self.flag(it.wedged)?,
            drop_left: self.mostly_zero(it.drop_left)?,
            ascent: self.mostly_zero(it.ascent)?,
            moves: self.memory(&it.moves)?,
            touching: self.colliders(&it.touching, "touching")?,
            sensors: self.colliders(&it.sensors, "sensors")?,
        })
    }

    fn support(&mut self, support: &Support, feet: Vector, up: Vector) -> Coded<Support> {
        let (is_ground, it) = match *support {
            Support::Ground(footing) => (true, Some(footing)),
            Support::Steep(footing) => (false, Some(footing)),
            Support::Air => (false, None),
        };
        let [point, normal, surface_normal, velocity] = [Vector::ZERO; 4];
        let blank =
            Footing { collider: no_collider(), subshape: 0, point, normal, surface_normal, velocity };
        let code = |wire: &mut Self, it| wire.footing(it, feet, up);
        Ok(match self.optional(it, blank, code)? {
            Some(footing) if self.flag(is_ground)? => Support::Ground(footing),
            Some(footing) => Support::Steep(footing),
            None => Support::Air,
        })
    }

    fn footing(&mut self, it: Footing, feet: Vector, up: Vector) -> Coded<Footing> {
        let collider = self.collider(it.collider)?;
        let subshape = self.number(it.subshape.into(), 4, "subshape")?;
        let subshape = subshape.try_into().map_err(|_| Error::Damaged { field: "subshape" })?;
        let normal = self.direction(it.normal, up)?;
        // Seen from above, the point is straight back along the normal from the feet.
        let [most, least] = if normal.x.abs() >= normal.z.abs() { [0, 2] } else { [2, 0] };
        let mut point = Vector::ZERO;
        point[most] = self.near(it.point[most], feet[most])?;
        let back = if normal[most] == 0.0 { 0.0 } else { (point - feet)[most] / normal[most] };
        point[least] = self.near(it.point[least], feet[least] + back * normal[least])?;
        point.y = self.near(it.point.y, feet.y)?;
        let surface_normal = self.unless(is_same_vector(it.surface_normal, normal), normal, |wire| {
            wire.direction(it.surface_normal, up)
        })?;
        let velocity = self.mostly_still(it.velocity)?;
        Ok(Footing { collider, subshape, point, normal, surface_normal, velocity })
    }

    /// Mostly its walk, along the ground.
    fn made(&mut self, made: Vector, walk: Vector, support: &Support) -> Coded<Vector> {
        self.unless(is_zero(made), Vector::ZERO, |wire| {
            let (x, z) = (wire.near(made.x, walk.x)?, wire.near(made.z, walk.z)?);
            let normal = support.ground().map_or(Vector::Y, |it| it.normal);
            let y = wire.near(made.y, -(x * normal.x + z * normal.z) / normal.y)?;
            Ok(Vector::new(x, y, z))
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
        let blank =
            Anchor { collider: no_collider(), local: Vector::ZERO, rotation: Rotation::IDENTITY };
        let anchor = |wire: &mut Self, it: Anchor| {
            Ok(Anchor {
                collider: wire.collider(it.collider)?,
                local: wire.vector(it.local)?,
                rotation: wire.rotation(it.rotation)?,
            })
        };
        let settling = if let Burden::Settling(time) = it.burden { Some(time) } else { None };
        Ok(Ride {
            anchor: self.optional(it.anchor, blank, anchor)?,
            velocity: self.mostly_still(it.velocity)?,
            owed: self.mostly_still(it.owed)?,
            sink: self.mostly_zero(it.sink)?,
            lift: self.mostly_zero(it.lift)?,
            burden: match self.optional(settling, 0.0, Self::mostly_zero)? {
                Some(time) => Burden::Settling(time),
                None if self.flag(it.burden == Burden::Borne)? => Burden::Borne,
                None => Burden::Needed,
            },
        })
    }

    fn striker(&mut self, striker: Option<Striker>) -> Coded<Option<Striker>> {
        let blank = Striker { collider: no_collider(), velocity: Vector::ZERO };
        self.optional(striker, blank, |wire, it| {
            Ok(Striker { collider: wire.collider(it.collider)?, velocity: wire.vector(it.velocity)? })
        })
    }

    fn press(&mut self, press: Option<Press>) -> Coded<Option<Press>> {
        let blank = Press { collider: no_collider(), outside: Vector::ZERO };
        self.optional(press, blank, |wire, it| {
            Ok(Press { collider: wire.collider(it.collider)?, outside: wire.vector(it.outside)? })
        })
    }

    fn presence(&mut self, it: &Presence) -> Coded<Presence> {
        let Presence { badge, drive: Drive { velocity: [x, z], heft }, .. } = *it;
        let is_usual = *it == Presence::default()
            && is_zero(it.velocity)
            && is_zero(Vector::new(x, heft, z));
        self.unless(is_usual, Presence::default(), |wire| {
            Ok(Presence {
                velocity: wire.mostly_still(it.velocity)?,
                yields: wire.flag(it.yields)?,
                badge: Badge {
                    pushed: wire.count(badge.pushed)?,
                    crushed: wire.flag(badge.crushed)?,
                    shoves: wire.flag(badge.shoves)?,
                    gives_way: wire.flag(badge.gives_way)?,
                },
                drive: Drive {
                    velocity: [wire.mostly_zero(x)?, wire.mostly_zero(z)?],
                    heft: wire.mostly_zero(heft)?,
                },
            })
        })
    }

    fn count(&mut self, count: u8) -> Coded<u8> {
        self.unless(count == 0, 0, |wire| Ok(wire.bits(count.into(), u8::BITS)? as u8))
    }

    fn memory(&mut self, it: &Memory) -> Coded<Memory> {
        let numbers = [it.dash_wait, it.grab_wait, it.turn_left, it.tuck, it.perch];
        let is_usual = *it == Memory::default() && numbers.into_iter().all(|it| is_same(it, 0.0));
        let doing = |wire: &mut Self| Ok(wire.bits(it.doing.into(), Move::ALL.len() as u32)? as u16);
        self.unless(is_usual, Memory::default(), |wire| {
            Ok(Memory {
                doing: wire.unless(it.doing == 0, 0, doing)?,
                begun: 0,
                activity: wire.unless(it.activity == Activity::None, Activity::None, |wire| {
                    wire.activity(it.activity)
                })?,
                air_jumps: wire.count(it.air_jumps)?,
                air_dashes: wire.count(it.air_dashes)?,
                dash_held: wire.flag(it.dash_held)?,
                crouch_held: wire.flag(it.crouch_held)?,
                dash_wait: wire.mostly_zero(it.dash_wait)?,
                grab_wait: wire.mostly_zero(it.grab_wait)?,
                turn_left: wire.mostly_zero(it.turn_left)?,
                tuck: wire.mostly_zero(it.tuck)?,
                perch: wire.mostly_zero(it.perch)?,
            })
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
    fn colliders(&mut self, written: &Colliders, field: &'static str) -> Coded<Colliders> {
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
