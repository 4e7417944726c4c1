//! The oracle's copy of a world, moving pieces and all.

use crate::Stage;
use crate::level::{Level, Motion};
use oracle::{Capsule, Geometry, V, wide};
use rapier3d::prelude::*;
use std::sync::Arc;

/// What a collider is to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// It has no body. The game may still put it elsewhere.
    Fixed,
    Machine,
    Loose,
    Sensor,
    OneWay,
    Soft,
    /// It is ignored, or worn.
    Absent,
}

/// A level's shapes, worked out once for all of its trials.
pub struct Survey {
    pub fixed: Geometry,
    /// By the piece's number.
    moving: Vec<(usize, Arc<Geometry>, Nature)>,
}

fn about_its_origin(collider: &Collider) -> Arc<Geometry> {
    let bare = ColliderBuilder::new(collider.shared_shape().clone()).build();
    Arc::new(Geometry::new([(ColliderHandle::invalid(), &bare)]))
}

impl Survey {
    pub fn new(level: &Level) -> Self {
        let pieces = level.pieces.iter().enumerate();
        let (fixed, moving): (Vec<_>, Vec<_>) =
            pieces.partition(|(_, piece)| matches!(piece.motion, Motion::Fixed));
        let moving = moving.into_iter().map(|(index, piece)| {
            let is_loose = matches!(piece.motion, Motion::Free { .. });
            let nature = if is_loose { Nature::Loose } else { Nature::Machine };
            (index, about_its_origin(&piece.collider), nature)
        });
        let nameless = ColliderHandle::invalid();
        Self {
            fixed: Geometry::new(fixed.iter().map(|(_, piece)| (nameless, &piece.collider))),
            moving: moving.collect(),
        }
    }

    pub fn has_motion(&self) -> bool {
        !self.moving.is_empty()
    }
}

/// A collider that is not part of the fixed level.
pub struct Watched {
    pub collider: ColliderHandle,
    pub nature: Nature,
    geometry: Arc<Geometry>,
    /// Where it was before the step, unless it is new since the last tick.
    pub before: Option<Pose>,
    /// Where the step left it.
    stepped: Vector,
    /// The greatest speed of any point of it, after the last step and the one before.
    speeds: [Real; 2],
    is_new: bool,
}

impl Watched {
    /// A capsule, in the space of this collider when it is at `pose`.
    pub fn local(pose: &Pose, capsule: Capsule) -> Capsule {
        let back = pose.rotation.as_dquat().normalize().inverse();
        let local = |point: V| {
            let arm: [f64; 3] = (point - wide(pose.translation)).into();
            V::from(back.mul_vec3(arm.into()).to_array())
        };
        Capsule { a: local(capsule.a), b: local(capsule.b), ..capsule }
    }

    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Its gap to a capsule, or `margin` if that is less.
    pub fn gap(&self, world: &PhysicsWorld, capsule: Capsule, margin: f64) -> f64 {
        self.geometry.gap(Self::local(world.colliders[self.collider].position(), capsule), margin)
    }

    /// Whether a character has moved it since the step.
    pub fn is_put_back(&self, world: &PhysicsWorld) -> bool {
        world.colliders[self.collider].translation() != self.stepped
    }

    pub fn speed(&self) -> Real {
        self.speeds[0].max(self.speeds[1])
    }
}

/// All that is watched in one play.
pub struct Witness {
    watched: Vec<Watched>,
}

impl Witness {
    pub fn new(survey: &Survey, stage: &Stage) -> Self {
        let mut witness = Self { watched: Vec::new() };
        for (piece, geometry, nature) in &survey.moving {
            witness.add(stage.colliders[*piece], geometry.clone(), *nature);
        }
        witness
    }

    fn add(&mut self, collider: ColliderHandle, geometry: Arc<Geometry>, nature: Nature) {
        self.forget(collider);
        let (before, stepped, speeds) = (None, Vector::ZERO, [0.0; 2]);
        self.watched.push(Watched {
            collider,
            nature,
            geometry,
            before,
            stepped,
            speeds,
            is_new: true,
        });
    }

    /// Takes note of a collider that is new, or that the game has changed.
    pub fn watch(&mut self, world: &PhysicsWorld, collider: ColliderHandle, nature: Nature) {
        self.add(collider, about_its_origin(&world.colliders[collider]), nature);
    }

    pub fn forget(&mut self, collider: ColliderHandle) {
        self.watched.retain(|it| it.collider != collider);
    }

    pub fn step(&mut self, stage: &mut Stage) {
        for it in &mut self.watched {
            let collider = &stage.world.colliders[it.collider];
            let is_new = std::mem::replace(&mut it.is_new, !is_there(&stage.world, collider));
            it.before = (!is_new).then(|| *collider.position());
        }
        stage.step();
        for it in &mut self.watched {
            let collider = &stage.world.colliders[it.collider];
            it.stepped = collider.translation();
            let Some(body) = collider.parent().map(|body| &stage.world.bodies[body]) else {
                continue;
            };
            let ball = collider.shape().compute_bounding_sphere(collider.position());
            // A rider goes round with it, up to a radius further out.
            let rider = 0.6 * stage.world.integration_parameters.length_unit;
            let reach = ball.radius + ball.center.distance(body.center_of_mass()) + rider;
            it.speeds = [body.linvel().length() + body.angvel().length() * reach, it.speeds[0]];
        }
    }

    /// Those of these natures that are switched on.
    pub fn each<'a>(
        &'a self,
        world: &'a PhysicsWorld,
        natures: &'a [Nature],
    ) -> impl Iterator<Item = &'a Watched> {
        let counts = |it: &&Watched| {
            natures.contains(&it.nature) && is_there(world, &world.colliders[it.collider])
        };
        self.watched.iter().filter(counts)
    }

    /// The least gap to those of one nature, or `margin` if none is nearer.
    pub fn gap(&self, world: &PhysicsWorld, nature: Nature, capsule: Capsule, margin: f64) -> f64 {
        self.each(world, &[nature]).map(|it| it.gap(world, capsule, margin)).fold(margin, f64::min)
    }
}

fn is_there(world: &PhysicsWorld, collider: &Collider) -> bool {
    collider.is_enabled() && collider.parent().is_none_or(|body| world.bodies[body].is_enabled())
}
