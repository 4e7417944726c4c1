//! The tests that go through the public API. One binary, since each takes seconds to link.

mod assumptions;
mod bad_input;
mod binding;
mod box3d;
mod camera;
mod character;
mod control;
mod files;
mod harness;
mod hero;
mod jolt;
mod laws;
mod limits;
mod manual;
mod mover;
mod moving;
mod net;
mod oracles;
mod released;
mod rests;
mod shapes;
mod soak;
mod walking;
mod wandering;
