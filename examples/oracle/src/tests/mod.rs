//! Closed-form answers, and random cases in which two ways to one answer must agree.

mod agreement;
mod planes;
mod queries;
mod shapes;

use crate::{Capsule, Geometry, V};
use rapier3d::prelude::{ColliderBuilder, ColliderSet, Vector};

fn v(x: f64, y: f64, z: f64) -> V {
    V::new(x, y, z)
}

fn f(x: f32, y: f32, z: f32) -> Vector {
    Vector::new(x, y, z)
}

fn level(colliders: impl IntoIterator<Item = ColliderBuilder>) -> Geometry {
    let mut set = ColliderSet::new();
    for collider in colliders {
        set.insert(collider);
    }
    Geometry::new(set.iter())
}

fn capsule(a: V, b: V, radius: f64) -> Capsule {
    Capsule { a, b, radius }
}

fn ball(centre: V, radius: f64) -> Capsule {
    capsule(centre, centre, radius)
}

fn box_corners(half: Vector) -> Vec<Vector> {
    let sign = |i: u32, bit: u32| if i & bit == 0 { -1.0 } else { 1.0 };
    (0..8).map(|i| half * f(sign(i, 1), sign(i, 2), sign(i, 4))).collect()
}

#[track_caller]
fn close(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-8, "got {got}, want {want}");
}

#[track_caller]
fn close_vector(got: V, want: V) {
    assert!((got - want).norm() < 1e-6, "got {got:?}, want {want:?}");
}
