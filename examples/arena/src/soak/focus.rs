//! What trials dwell on.

/// The length of a trial that has no focus.
pub const TICKS: u32 = 2000;

/// Trials with a focus are short and mostly cramped, and meet its kind of fault in fewer ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Focus {
    /// Walking among clutter, where nothing moves
    Walking,
    /// Machines, props and what is thrown
    Bodies,
    /// Coming to rest on, under and between props
    Rest,
    /// Coming to rest in the worlds that have no focus, which are not cramped
    Stops,
    /// A hail of fast loose bodies in those worlds, and no rest after it
    Shots,
}

impl Focus {
    /// The length of a trial.
    pub fn ticks(focus: Option<Self>) -> u32 {
        match focus {
            None => TICKS,
            Some(Self::Walking) => 1000,
            Some(Self::Bodies) => 400,
            Some(Self::Rest) => 100,
            Some(Self::Stops | Self::Shots) => 150,
        }
    }

    /// The focus that the world is made for.
    pub(super) fn cramping(focus: Option<Self>) -> Option<Self> {
        Self::shaping(focus).filter(|it| *it != Self::Shots)
    }

    /// The focus that the play is made for.
    pub(super) fn shaping(focus: Option<Self>) -> Option<Self> {
        focus.filter(|it| *it != Self::Stops)
    }
}
