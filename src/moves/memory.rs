//! What the moves carry from one tick to the next.

use super::Situation;
use crate::{CharacterEvent, Intent};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};

/// Seconds. After it lets go of a ledge or a ladder, it takes hold of none for this long: time to get clear.
const REGRAB: Real = 0.3;
/// The bit which says that a move has kept its activity going in this tick.
const GOES_ON: u16 = 1 << 15;

/// A built-in move, in an event or for [`Character::is_doing`](crate::Character::is_doing).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// It rises from a jump in the air.
    AirJump,
    /// It dashes.
    Dash,
    /// It slides down a wall.
    WallSlide,
    /// It has jumped off a wall, and cannot steer yet.
    WallJump,
    /// It has pulled its feet up in the air.
    CrouchJump,
    /// It climbs onto a ledge.
    Mantle,
    /// It hangs from a ledge.
    Hang,
    /// It is on a ladder.
    Ladder,
    /// It swims.
    Swim,
    /// It is being held back from a drop.
    LedgeGuard,
    /// It stands on an edge, with its axis over a drop of more than a step.
    FlatFoot,
}

impl Move {
    /// In the order of their bits, which is stored.
    pub(crate) const ALL: [Self; 11] = {
        use Move::*;
        [
            AirJump, Dash, WallSlide, WallJump, CrouchJump, Mantle, Hang, Ladder, Swim, LedgeGuard,
            FlatFoot,
        ]
    };

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// What the move that has the character needs in the next tick. In world space, and in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Activity {
    #[default]
    None,
    Dash {
        way: Vector,
        left: Real,
    },
    WallJump {
        left: Real,
    },
    /// `goal` is in the collider's space.
    Mantle {
        collider: ColliderHandle,
        goal: Vector,
        left: Real,
    },
    Hang {
        normal: Vector,
    },
    Ladder {
        out: Vector,
    },
    /// Off a ladder. Until it may take hold again, the stick does not steer it back.
    Leap,
    Swim,
    /// It rises out of the water in a jump.
    Breach,
    AirJump,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    /// A bit for each [`Move`] that it is in.
    pub doing: u16,
    /// Within a tick: a bit for each that began anew, though it may have been in it before, and [`GOES_ON`].
    pub begun: u16,
    pub activity: Activity,
    /// How many it has made since it last stood or held on.
    pub air_jumps: u8,
    pub air_dashes: u8,
    pub dash_held: bool,
    pub crouch_held: bool,
    /// The times until it can dash, and take hold, again.
    pub dash_wait: Real,
    pub grab_wait: Real,
    /// How much further it would have turned, had the stick been held.
    pub turn_left: Real,
    /// How far it has pulled its feet up.
    pub tuck: Real,
    /// How far its flat foot is above the place where the round one would stand.
    pub perch: Real,
}

impl Memory {
    pub fn is_doing(&self, kind: Move) -> bool {
        self.doing & kind.bit() != 0
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.doing != 0 || self.activity != Activity::None || self.perch != 0.0
    }

    /// Says that it is in a move in this tick. Each must be said again in the next.
    pub(super) fn does(&mut self, kind: Move) {
        self.doing |= kind.bit();
    }

    /// The same, for the move that has the character.
    pub(super) fn goes_on(&mut self, activity: Activity) {
        (self.activity, self.begun) = (activity, self.begun | GOES_ON);
        self.doing |= activity.kind().map_or(0, Move::bit);
    }

    /// The same, with an event even if it was in that move already.
    pub(super) fn begins(&mut self, activity: Activity) {
        self.goes_on(activity);
        self.begun |= activity.kind().map_or(0, Move::bit);
    }

    pub(super) fn begin_tick(&mut self, now: &Situation<'_>) {
        (self.doing, self.begun) = (0, 0);
        self.dash_wait = (self.dash_wait - now.dt).max(0.0);
        // One that stands has left what it held. It may need to take hold at once, past the top of a ladder.
        self.grab_wait =
            if now.ground.is_some() { 0.0 } else { (self.grab_wait - now.dt).max(0.0) };
        if now.is_crushed || now.intent.has_own_jump() {
            self.let_go();
        }
        let holds_on = matches!(
            self.activity,
            Activity::Hang { .. } | Activity::Ladder { .. } | Activity::Swim
        );
        if holds_on || now.ground.is_some() {
            self.refill();
        }
    }

    pub fn refill(&mut self) {
        (self.air_jumps, self.air_dashes) = (0, 0);
    }

    /// `intent` is the one that won.
    pub(super) fn end_steering(&mut self, intent: &Intent) {
        self.crouch_held = intent.crouch;
        if self.begun & GOES_ON == 0 {
            self.activity = Activity::None;
        }
    }

    /// Ends a dash, or its hold on a ledge or a ladder.
    pub fn let_go(&mut self) {
        match self.activity {
            Activity::Mantle { .. } | Activity::Hang { .. } | Activity::Ladder { .. } => {
                self.grab_wait = REGRAB
            }
            Activity::Dash { .. } | Activity::WallJump { .. } | Activity::Leap => {}
            Activity::None | Activity::Swim | Activity::Breach | Activity::AirJump => return,
        }
        self.activity = Activity::None;
    }

    /// What it was doing is kept, so that the next update reports its end.
    pub fn teleported(&self) -> Self {
        Self { doing: self.doing, dash_held: self.dash_held, ..Self::default() }
    }

    /// The collider that a mantle climbs onto.
    pub fn ledge(&self) -> Option<ColliderHandle> {
        if let Activity::Mantle { collider, .. } = self.activity { Some(collider) } else { None }
    }

    pub fn without_handles(mut self) -> Self {
        if let Activity::Mantle { .. } = self.activity {
            self.activity = Activity::None;
        }
        self
    }

    /// Sends the events of the tick that began with `before`.
    pub fn note_changes(
        &mut self,
        before: &Self,
        fall_speed: Real,
        mut send: impl FnMut(CharacterEvent),
    ) {
        let kept = before.doing & self.doing & !std::mem::take(&mut self.begun);
        let changed =
            |doing: u16| Move::ALL.into_iter().filter(move |it| doing & !kept & it.bit() != 0);
        if before.doing | self.doing != kept {
            changed(before.doing).for_each(|kind| send(CharacterEvent::MoveEnded { kind }));
            changed(self.doing)
                .for_each(|kind| send(CharacterEvent::MoveBegan { kind, fall_speed }));
        }
    }
}

impl Activity {
    fn kind(&self) -> Option<Move> {
        Some(match self {
            Self::None | Self::Leap | Self::Breach => return None,
            Self::Dash { .. } => Move::Dash,
            Self::WallJump { .. } => Move::WallJump,
            Self::Mantle { .. } => Move::Mantle,
            Self::Hang { .. } => Move::Hang,
            Self::Ladder { .. } => Move::Ladder,
            Self::Swim => Move::Swim,
            Self::AirJump => Move::AirJump,
        })
    }
}
