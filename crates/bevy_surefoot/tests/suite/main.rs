//! Headless apps, through the public API. One binary, since each takes seconds to link.

mod camera;
mod character;
mod collisions;
mod faults;
mod harness;
mod lifecycle;
mod parity;
mod reflection;
mod responses;
mod swap;
mod timing;
mod transforms;
mod upheaval;
