//! Multiplayer.

mod compact;
mod history;
mod ids;
mod limits;
mod predictor;
mod replica;

pub use history::History;
pub use ids::{IdMap, Ids};
pub use limits::IntentLimits;
pub use predictor::{Correction, Predictor};
pub use replica::Replica;

pub(super) use history::Moment;
