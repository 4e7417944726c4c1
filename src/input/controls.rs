//! Which actions are held.

use crate::error::{self, Error};
use rapier3d::math::{Real, Vector};

/// What a key or a button can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Pushes the stick forward.
    Forward,
    /// Pushes it back.
    Back,
    /// Pushes it left.
    Left,
    /// Pushes it right.
    Right,
    /// Jumps.
    Jump,
    /// Crouches.
    Crouch,
    /// Goes faster.
    Sprint,
    /// Drops through a one-way platform.
    Drop,
    /// Dashes, if that [move](crate::moves::Dash) is on.
    Dash,
}

impl Action {
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// One tick's input, from [`Controls::take`], or made by hand for a replay or an AI.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    stick: [Real; 2],
    held: u32,
}

impl Input {
    /// With an action held.
    #[must_use]
    pub fn with(mut self, action: Action) -> Self {
        self.held |= action.bit();
        self
    }

    /// With the stick at `[right, forward]`.
    #[must_use]
    pub fn with_stick(mut self, stick: impl Into<[Real; 2]>) -> Self {
        self.stick = stick.into();
        self
    }

    /// Whether the action is held, or was tapped since the last tick.
    pub fn is_held(&self, action: Action) -> bool {
        self.held & action.bit() != 0
    }

    /// `[right, forward]` from the stick and the four directions together, each from −1 to 1.
    pub fn stick(&self) -> [Real; 2] {
        let key = |action| Real::from(u8::from(self.is_held(action)));
        let [x, y] = self.stick;
        [x + key(Action::Right) - key(Action::Left), y + key(Action::Forward) - key(Action::Back)]
            .map(|axis| axis.clamp(-1.0, 1.0))
    }
}

/// Keeps track of what is held, from the events of any window or gamepad library. `K` is its type
/// for a key or a button.
///
/// ```
/// use surefoot::{Action, Controls};
///
/// let mut controls = Controls::new([('w', Action::Forward), (' ', Action::Jump)]);
/// controls.set_key(&'w', true);
/// controls.set_key(&' ', true);
/// controls.set_key(&' ', false); // A tap between two ticks is not lost.
///
/// let input = controls.take();
/// assert_eq!(input.stick(), [0.0, 1.0]);
/// assert!(input.is_held(Action::Jump));
/// assert!(!controls.take().is_held(Action::Jump));
/// ```
#[derive(Clone, Debug)]
pub struct Controls<K> {
    bindings: Vec<Binding<K>>,
    stick: [Real; 2],
    dead_zone: Real,
    /// The actions pressed since the last tick.
    pressed: u32,
    /// The actions that the last tick saw held.
    reported: u32,
}

#[derive(Clone, Debug)]
struct Binding<K> {
    key: K,
    action: Action,
    down: bool,
}

impl<K: PartialEq> Controls<K> {
    /// Several keys may share an action, which is then held while any of them is.
    pub fn new(bindings: impl IntoIterator<Item = (K, Action)>) -> Self {
        let bindings = bindings
            .into_iter()
            .map(|(key, action)| Binding { key, action, down: false })
            .collect();
        Self { bindings, stick: [0.0; 2], dead_zone: 0.15, pressed: 0, reported: 0 }
    }

    /// How far the stick may stray from its centre and still count as let go. Default 0.15.
    ///
    /// # Errors
    /// [`Error::InvalidConfig`] unless it is at least 0 and below 1.
    pub fn set_dead_zone(&mut self, dead_zone: Real) -> Result<(), Error> {
        error::config((0.0..1.0).contains(&dead_zone), "dead_zone", "at least 0 and below 1")?;
        self.dead_zone = dead_zone;
        Ok(())
    }

    fn held(&self) -> u32 {
        self.bindings
            .iter()
            .filter(|binding| binding.down)
            .fold(0, |all, binding| all | binding.action.bit())
    }

    /// Takes a press or a release. Auto-repeat does no harm. Returns whether the key is bound.
    pub fn set_key(&mut self, key: &K, down: bool) -> bool {
        let (before, mut bound) = (self.held(), false);
        for binding in self.bindings.iter_mut().filter(|binding| binding.key == *key) {
            (binding.down, bound) = (down, true);
        }
        self.pressed |= self.held() & !before;
        bound
    }

    /// Takes a stick's position, `[right, forward]`. Past the dead zone it grows from zero, with no
    /// jump.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if it is not finite.
    pub fn set_stick(&mut self, stick: impl Into<[Real; 2]>) -> Result<(), Error> {
        let [x, y] = stick.into();
        let (direction, length) =
            error::finite(Vector::new(x, y, 0.0), "stick")?.normalize_and_length();
        let live = direction * ((length - self.dead_zone) / (1.0 - self.dead_zone)).clamp(0.0, 1.0);
        self.stick = [live.x, live.y];
        Ok(())
    }

    /// Lets go of everything. Call it when the window loses focus, since the releases go elsewhere.
    pub fn clear(&mut self) {
        self.bindings.iter_mut().for_each(|binding| binding.down = false);
        (self.stick, self.pressed) = ([0.0; 2], 0);
    }

    /// The input for one tick. Call it once a tick, not once a frame.
    pub fn take(&mut self) -> Input {
        // Let go and pressed again since the last tick: show the release now, and the press next.
        let again = self.pressed & self.reported;
        self.reported = (self.held() | self.pressed) & !again;
        self.pressed = again;
        Input { stick: self.stick, held: self.reported }
    }
}
