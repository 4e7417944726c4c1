//! States and intents in few bytes, exactly. The form is that of format 2, and never changes once released.

mod floats;
mod intent;
mod state;
mod support;
mod vectors;
mod wire;
