//! The oracle's copy of a level, moving pieces and all.

use crate::Stage;
use crate::level::{Level, Motion};
use oracle::{Capsule, Geometry, V, wide};
use rapier3d::prelude::*;

pub struct Witness {
    pub fixed: Geometry,
    moving: Vec<Moving>,
}

/// A piece that moves, in its body's frame.
struct Moving {
    piece: usize,
    geometry: Geometry,
    loose: bool,
}

impl Witness {
    pub fn new(level: &Level) -> Self {
        let pieces = level.pieces.iter().enumerate();
        let (fixed, moving): (Vec<_>, Vec<_>) =
            pieces.partition(|(_, piece)| matches!(piece.motion, Motion::Fixed));
        let nameless = ColliderHandle::invalid();
        let moving = moving.into_iter().map(|(index, piece)| Moving {
            piece: index,
            geometry: Geometry::new([(nameless, &piece.collider)]),
            loose: matches!(piece.motion, Motion::Free { .. }),
        });
        Self {
            fixed: Geometry::new(fixed.iter().map(|(_, piece)| (nameless, &piece.collider))),
            moving: moving.collect(),
        }
    }

    pub fn has_motion(&self) -> bool {
        !self.moving.is_empty()
    }

    /// The least gap to the loose pieces or to the machines, or `margin` if none is nearer.
    pub fn moving_gap(&self, stage: &Stage, capsule: Capsule, loose: bool, margin: f64) -> f64 {
        let gap = |moving: &Moving| {
            let pose = stage.body(moving.piece).position();
            let back = pose.rotation.as_dquat().normalize().inverse();
            let local = |point: V| {
                let arm: [f64; 3] = (point - wide(pose.translation)).into();
                V::from(back.mul_vec3(arm.into()).to_array())
            };
            moving
                .geometry
                .gap(Capsule { a: local(capsule.a), b: local(capsule.b), ..capsule }, margin)
        };
        self.moving.iter().filter(|moving| moving.loose == loose).map(gap).fold(margin, f64::min)
    }
}
