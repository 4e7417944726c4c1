//! All that a character carries from one tick to the next.

use super::limits::{COAXING, DROWSY, LULL};
use super::watch::Watch;
use crate::badge::{Badge, Drive};
use crate::error::{self, Error};
use crate::math::arc;
use crate::mover::survey::Colliders;
use crate::mover::{Footing, Rules, Support};
use crate::moves::{Activity, Memory};
use crate::tolerances::TRACE;
use crate::yaw;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Pose, Real, Rotation, Vector};
use smallvec::{Array, SmallVec};

/// All that a [`Character`](crate::Character) carries from one tick to the next, for rollback and
/// saved games. Its config and its body's handles are not part of it.
///
/// With the world as it was, a character [restored](crate::Character::restore) to a state replays
/// bit for bit. With the `serde-serialize` feature it can be stored, in any serde format; a stored
/// state has a format version, and opens in every later release.
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
/// let saved = hero.state().clone();
/// hero.update(&mut world, Intent::velocity(Vector::X))?;
/// assert_ne!(hero.state(), &saved);
/// hero.restore(&mut world, &saved)?;
/// assert_eq!(hero.feet(), Vector::ZERO);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct CharacterState {
    pub(super) feet: Vector,
    pub(super) up: Vector,
    /// Turns +Y to `up`. Yaw is measured in it.
    pub(super) frame: Rotation,
    pub(super) yaw: Real,
    /// Where the centre of its lower sphere was before a turn of up that no move has followed yet.
    /// The move starts from there, so the turn takes it through nothing.
    pub(super) pivot: Option<Vector>,
    /// The velocity that the character makes itself. Like the others, it is along the world's axes,
    /// and relative to the [ride](Ride::velocity).
    pub(super) walk: Vector,
    /// The level velocity that knocks have given it.
    pub(super) skid: Vector,
    /// The level velocity that it has from sliding down a steep slope. Landing ends it.
    pub(super) slide: Vector,
    /// Its speed along up.
    pub(super) rise: Real,
    /// The velocity of its last move, less the ride and depenetration.
    pub(super) made: Vector,
    pub(super) support: Support,
    pub(super) jump: Jump,
    pub(super) ride: Ride,
    /// For how long it has pushed a body that does not move.
    pub(super) strain: Real,
    /// The blows that it has taken with no room to give way, as a speed. Its legs work that off.
    pub(super) load: Real,
    /// The speed away from it that the update left to a body whose leaning has strained its legs.
    pub(super) leaning: Option<Real>,
    /// The loose collider that came furthest into it in the last step, or a shot that it has dealt with.
    pub(super) struck_by: Option<Striker>,
    pub(super) lull: Option<Lull>,
    pub(super) watch: Watch,
    pub(super) presence: Presence,
    pub(super) crouched: bool,
    pub(super) free: bool,
    pub(super) crushed: bool,
    /// Since it last stood on the ground, it has been wedged on top of other characters.
    pub(super) wedged: bool,
    /// How much further it falls before one-way platforms hold it again.
    pub(super) drop_left: Real,
    /// The height that it has gained on the present slope, or lost if negative.
    pub(super) ascent: Real,
    pub(super) moves: Memory,
    pub(super) touching: Colliders,
    pub(super) sensors: Sensors,
}

/// Fewer are usual than of touches, and each place is a part of every character.
pub(super) type Sensors = SmallVec<[ColliderHandle; 5]>;

impl Clone for CharacterState {
    /// Each tick makes one, and a derived clone would copy the lists an item at a time.
    #[inline(always)]
    fn clone(&self) -> CharacterState {
        fn copy<A: Array<Item = ColliderHandle>>(list: &[ColliderHandle]) -> SmallVec<A> {
            if list.is_empty() { SmallVec::new() } else { SmallVec::from_slice(list) }
        }
        Self { touching: copy(&self.touching), sensors: copy(&self.sensors), ..*self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ride {
    /// On the platform that it rides, or last rode.
    pub anchor: Option<Anchor>,
    /// The velocity of its frame: the platform's, which it keeps in the air until new ground gives
    /// another.
    pub velocity: Vector,
    /// On a dynamic body, the level velocity that its mass has yet to share with that body.
    pub owed: Vector,
    /// On a dynamic body, the speed along up at which its mass would go on without that body.
    pub sink: Real,
    pub burden: Burden,
    /// How far that body has lifted it since it began to settle.
    pub lift: Real,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Striker {
    pub collider: ColliderHandle,
    /// That of its body, as the update left it.
    pub velocity: Vector,
}

/// It is idle among bodies, and neither has gone anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lull {
    /// They have been awake for this `time`. `mean` is the sum of its place and theirs, as a running mean,
    /// give or take any number of [periods](super::limits::MEAN_PERIOD).
    Waiting { time: Real, mean: Vector },
    /// They sleep or are marked, and it leaves them alone, and its own `body` where that is.
    Dozing { body: Vector, is_last_try: bool },
}

impl Lull {
    /// Seconds. No wait is as long.
    pub const LONGEST: Real = LULL + COAXING;
    /// Seconds. Marks that are made sooner, and fail, are made again from here.
    pub const LAST_TRY: Real = LULL + 0.5 * COAXING;
    /// The times that stand for a doze and for its last try, where it is stored. They belong to format 2.
    const STORED_DOZE: Real = 2.5;
    const STORED_LAST_DOZE: Real = 5.0;

    /// As it is stored.
    pub fn parts(self) -> (Real, Vector) {
        const { assert!(Self::LONGEST <= Self::STORED_DOZE, "a wait would open as a doze") };
        match self {
            Self::Waiting { time, mean } => (time, mean),
            Self::Dozing { body, is_last_try: false } => (Self::STORED_DOZE, body),
            Self::Dozing { body, is_last_try: true } => (Self::STORED_LAST_DOZE, body),
        }
    }

    pub fn from_parts(time: Real, place: Vector) -> Self {
        let is_last_try = time == Self::STORED_LAST_DOZE;
        match time == Self::STORED_DOZE || is_last_try {
            true => Self::Dozing { body: place, is_last_try },
            false => Self::Waiting { time, mean: place },
        }
    }

    /// Whether it waits, and would doze if the bodies slept.
    pub fn is_drowsy(self) -> bool {
        matches!(self, Self::Waiting { time, .. } if time >= DROWSY)
    }
}

/// What its body is to the next step, and to other characters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Presence {
    /// The body's velocity, less the ride's.
    pub velocity: Vector,
    /// The core is out of the solver.
    pub yields: bool,
    pub badge: Badge,
    pub drive: Drive,
}

/// What its weight does to the dynamic body under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Burden {
    /// The body has not moved under it for this long.
    Settling(Real),
    /// Nothing: the body is held up by something else.
    Borne,
    /// It holds the body down.
    Needed,
}

impl Default for Burden {
    fn default() -> Self {
        Self::Settling(0.0)
    }
}

/// Where the capsule is on a platform. Kept in the platform's own frame, it cannot drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Anchor {
    pub collider: ColliderHandle,
    /// The centre of the lower sphere, which keeps its gap however the platform tilts.
    pub local: Vector,
    /// As an array, which needs no alignment, and so saves a character 32 bytes.
    rotation: [Real; 4],
}

impl Anchor {
    pub fn new(collider: ColliderHandle, local: Vector, rotation: Rotation) -> Self {
        Self { collider, local, rotation: rotation.to_array() }
    }

    /// The collider's rotation at the last update.
    pub fn rotation(&self) -> Rotation {
        Rotation::from_array(self.rotation)
    }

    pub fn with_rotation(self, rotation: Rotation) -> Self {
        Self::new(self.collider, self.local, rotation)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Jump {
    pub held: bool,
    /// Rising from a jump whose button is still held.
    pub rising: bool,
    /// The time since a press that has not been used yet.
    pub since_press: Option<Real>,
    /// The time since it was on the ground, unless it left by jumping.
    pub since_ground: Option<Real>,
}

impl CharacterState {
    /// Where its feet are.
    pub fn feet(&self) -> Vector {
        self.feet
    }

    /// Each collider that it names, some of them more than once.
    pub(crate) fn colliders(&self) -> impl Iterator<Item = ColliderHandle> + '_ {
        let [first, second] = self.watch.colliders();
        let single = [
            self.footing().map(|it| it.collider),
            self.ride.anchor.map(|it| it.collider),
            self.struck_by.map(|it| it.collider),
            self.moves.ledge(),
            first,
            second,
        ];
        single.into_iter().flatten().chain(self.touching.iter().chain(&self.sensors).copied())
    }

    /// The same state, in which `name` has chosen each collider anew.
    pub(super) fn renamed(&self, name: impl Fn(ColliderHandle) -> ColliderHandle) -> Self {
        let mut state = self.clone();
        let Self { support, ride, struck_by, watch, moves, touching, sensors, .. } = &mut state;
        if let Support::Ground(footing) | Support::Steep(footing) = support {
            footing.collider = name(footing.collider);
        }
        if let Activity::Mantle { collider, .. } = &mut moves.activity {
            *collider = name(*collider);
        }
        let others = (ride.anchor.iter_mut().map(|it| &mut it.collider))
            .chain(struck_by.iter_mut().map(|it| &mut it.collider))
            .chain(watch.colliders_mut().into_iter().flatten());
        others.chain(touching).chain(sensors).for_each(|it| *it = name(*it));
        state
    }

    pub(super) fn footing(&self) -> Option<&Footing> {
        match &self.support {
            Support::Ground(footing) | Support::Steep(footing) => Some(footing),
            Support::Air => None,
        }
    }

    /// The same state with no memory of any collider: for a level that was built anew, in which the
    /// old handles name other things. The next update finds the ground and the sensors again, and
    /// reports them as new.
    #[must_use]
    pub fn without_handles(&self) -> Self {
        let ride = Ride { velocity: self.ride.velocity, ..Ride::default() };
        Self { ride, ..self.keeping(|_| false) }
    }

    /// The same state with a memory of only the colliders that it `keeps`: to leave out, before
    /// [encoding](Self::encode), triggers and debris that only this machine has.
    #[must_use]
    pub fn keeping(&self, keeps: impl Fn(ColliderHandle) -> bool) -> Self {
        let stands = self.footing().is_some_and(|it| keeps(it.collider));
        let rides = self.ride.anchor.is_none_or(|it| keeps(it.collider));
        let climbs = self.moves.ledge().is_none_or(&keeps);
        Self {
            support: if stands { self.support } else { Support::Air },
            ride: match rides {
                true => self.ride,
                false => Ride { velocity: self.ride.velocity, ..Ride::default() },
            },
            struck_by: self.struck_by.filter(|it| keeps(it.collider)),
            watch: self.watch.keeping(&keeps),
            moves: if climbs { self.moves } else { self.moves.without_handles() },
            touching: self.touching.iter().copied().filter(|it| keeps(*it)).collect(),
            sensors: self.sensors.iter().copied().filter(|it| keeps(*it)).collect(),
            ..*self
        }
    }

    /// The same state in a world whose every position is greater by `offset`: for another shard with an
    /// origin of its own, or after moving the whole level back to the origin. Unlike a
    /// [teleport](crate::Character::teleport), it keeps its velocity, its ground and the move that it is in.
    ///
    /// ```
    /// # use surefoot::{rapier3d::prelude::*, *};
    /// # let mut world = PhysicsWorld::new();
    /// let mut hero = Character::spawn(&mut world, CharacterConfig::default(), [4097.0, 0.0, 0.0])?;
    /// hero.restore(&mut world, &hero.state().shifted([-4096.0, 0.0, 0.0])?)?;
    /// assert_eq!(hero.feet(), Vector::X);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `offset` is not finite, or takes it further than any character can be.
    pub fn shifted(&self, offset: impl Into<Vector>) -> Result<Self, Error> {
        let (mut state, offset) = (self.clone(), offset.into());
        (state.feet, state.lull) = (self.feet + offset, None);
        state.pivot = self.pivot.map(|pivot| pivot + offset);
        if let Support::Ground(footing) | Support::Steep(footing) = &mut state.support {
            footing.point += offset;
        }
        error::input(
            state.check().is_ok(),
            "offset",
            "finite, and within the limits of a position",
        )?;
        Ok(state)
    }

    pub(super) fn new(feet: Vector, up: Vector) -> Self {
        Self {
            feet,
            up,
            frame: arc(Vector::Y, up),
            yaw: 0.0,
            pivot: None,
            walk: Vector::ZERO,
            skid: Vector::ZERO,
            slide: Vector::ZERO,
            rise: 0.0,
            made: Vector::ZERO,
            support: Support::Air,
            jump: Jump::default(),
            ride: Ride::default(),
            strain: 0.0,
            load: 0.0,
            leaning: None,
            struck_by: None,
            lull: None,
            watch: Watch::NONE,
            presence: Presence::default(),
            crouched: false,
            free: false,
            crushed: false,
            wedged: false,
            drop_left: 0.0,
            ascent: 0.0,
            moves: Memory::default(),
            touching: Colliders::new(),
            sensors: Sensors::new(),
        }
    }

    /// At rest in the air at `feet`. What it touched is kept, so that the next update reports its end.
    pub(super) fn teleport(&mut self, feet: Vector) {
        let Self { up, frame, yaw, jump, crouched, .. } = *self;
        let jump = Jump { held: jump.held, ..Jump::default() };
        let (touching, sensors) =
            (std::mem::take(&mut self.touching), std::mem::take(&mut self.sensors));
        let moves = self.moves.teleported();
        *self =
            Self { frame, yaw, jump, crouched, moves, touching, sensors, ..Self::new(feet, up) };
    }

    pub(super) fn pose(&self) -> Pose {
        Pose::from_parts(self.feet, self.frame * yaw::rotation(self.yaw))
    }

    /// Within its frame.
    pub(super) fn velocity(&self) -> Vector {
        self.walk + self.velocity_given()
    }

    /// The same without its rise. In free movement, its walk may rise too.
    pub(super) fn level_velocity(&self) -> Vector {
        self.walk + self.skid + self.slide
    }

    /// All of its velocity that is not its own doing.
    pub(super) fn velocity_given(&self) -> Vector {
        self.skid + self.slide + self.up * self.rise
    }

    pub(super) fn set_velocity_given(&mut self, velocity: Vector) {
        (self.skid, self.slide, self.rise) = (Vector::ZERO, Vector::ZERO, 0.0);
        self.add_velocity(velocity);
    }

    /// Sets all of its velocity. As much of it as it had been given is still that: so a knock that a game
    /// reads and gives back keeps its momentum, and the rest is its own doing.
    pub(super) fn set_velocity(&mut self, velocity: Vector) {
        let (way, had) =
            self.velocity_given().reject_from_normalized(self.up).normalize_and_length();
        let own = if self.free { velocity } else { velocity.reject_from_normalized(self.up) };
        self.skid = if had > 0.0 { way * own.dot(way).clamp(0.0, had) } else { Vector::ZERO };
        // A trace of a walk would have its legs push what it meets.
        if own.distance(self.skid) <= TRACE * own.length() && !self.free {
            self.skid = own;
        }
        self.rise = if self.free { 0.0 } else { self.rise_of(velocity) };
        (self.walk, self.slide) = (own - self.skid, Vector::ZERO);
    }

    /// Adds a velocity that is not the character's own doing.
    pub(super) fn add_velocity(&mut self, velocity: Vector) {
        let rise = velocity.dot(self.up);
        self.skid += velocity - self.up * rise;
        self.rise += self.rise_of(velocity);
    }

    /// The part along up, without the trace that a level velocity has when up is not along an axis.
    pub(super) fn rise_of(&self, velocity: Vector) -> Real {
        Some(velocity.dot(self.up))
            .filter(|rise| rise.abs() > 1e-4 * velocity.length())
            .unwrap_or(0.0)
    }

    pub(super) fn is_grounded(&self) -> bool {
        self.support.ground().is_some()
    }

    /// Where it has left its body, if it dozes.
    #[inline]
    pub(super) fn body_left(&self) -> Option<Vector> {
        if let Some(Lull::Dozing { body, .. }) = self.lull { Some(body) } else { None }
    }

    /// It does not fall, and so goes with its ride.
    pub(super) fn is_held_up(&self) -> bool {
        self.is_grounded() || self.free
    }

    /// Turns the capsule about its feet, and lifts it by what would otherwise swing below them. A
    /// small turn keeps its gap to the ground, and a half turn leaves the capsule where it was.
    pub(super) fn turn_up(&mut self, up: Vector, capsule: &Rules) {
        if up == self.up {
            return;
        }
        let (old_up, cos, Rules { radius, height, .. }) = (self.up, self.up.dot(up), *capsule);
        self.pivot.get_or_insert(self.feet + old_up * radius);
        let mut lift = old_up * (radius - (radius * cos).min((height - radius) * cos));
        if let Support::Ground(Footing { normal, .. }) = self.support {
            // The lower sphere swings sideways, which on a slope must be along it.
            lift -= ((up - old_up * cos) * radius).project_onto_normalized(normal);
        }
        self.feet += lift;

        // From the frame's own up, so that rounding does not pile up over many turns.
        self.frame = (arc(self.frame * Vector::Y, up) * self.frame).normalize();
        let (turn, flight) = (arc(self.up, up), self.velocity_given());
        self.up = up;
        // The next ride would undo the turn.
        self.shift_anchor(up * capsule.radius + lift - old_up * capsule.radius);
        self.walk = turn * self.walk;
        if self.is_grounded() {
            self.skid = turn * self.skid;
        } else {
            // What was level before keeps apart, since only the slide ends on landing.
            self.skid = self.skid.reject_from_normalized(up);
            self.rise = flight.dot(up);
            self.slide = flight - up * self.rise - self.skid;
        }
    }
}
