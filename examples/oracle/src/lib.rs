//! Plain `f64` geometry that judges a character controller.
//!
//! It reads shape data from rapier but calls none of its queries, so a fault in those, or in the
//! controller, cannot hide by being repeated here.
//!
//! Every collider is flattened into convex parts. A part only has to say how far a *point* is from
//! it. One search along a line turns that into the distance to a capsule's axis, and the same
//! search, nested, into the least distance over a translation.

mod bounds;
mod capsule;
mod convert;
mod flatten;
mod geometry;
mod hull;
mod part;
mod planes;
mod search;
mod solid;
#[cfg(test)]
mod tests;
mod tree;
mod triangle;

pub use capsule::Capsule;
pub use convert::wide;
pub use geometry::Geometry;
pub use part::Nearest;
pub use planes::nearest_in_planes;

/// A point or a direction.
pub type V = nalgebra::Vector3<f64>;
