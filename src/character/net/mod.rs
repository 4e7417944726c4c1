//! Multiplayer: predicting a client's own character, showing other players, and what crosses the wire.
//!
//! | On | | |
//! |---|---|---|
//! | A client | [`Predictor`] | Plays its own character at once, and replays it when the server corrects it |
//! | | [`SmoothPose::hide`](crate::SmoothPose::hide) | Spreads a [`Correction`] over the next frames |
//! | | [`Replica`] | Shows another player from its states |
//! | A server | [`IntentLimits`] | Caps what a client asks for |
//! | Both | [`CharacterState::encode`](crate::CharacterState::encode), [`Intent::encode`](crate::Intent::encode) | The compact forms |
//! | | [`Ids`], [`IdMap`] | The game's own ids, in place of handles |
//!
//! For netcode of your own, [`Character::predict`](crate::Character::predict) and [`History`] are what the
//! predictor is made of. The sockets and the clock are the game's. `docs/networking.md` is the manual, and
//! `examples/netplay.rs` a whole server with two clients.

mod compact;
mod correction;
mod history;
mod ids;
mod limits;
mod predictor;
mod replica;
mod showing;

pub use correction::Correction;
pub use history::History;
pub use ids::{IdMap, Ids};
pub use limits::IntentLimits;
pub use predictor::Predictor;
pub use replica::Replica;

pub(super) use history::Moment;
