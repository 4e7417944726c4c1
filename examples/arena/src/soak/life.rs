//! What a game does to its world in a lively trial: it gives surfaces responses, and adds, moves,
//! reshapes, switches and removes things, some of them right on top of the character.

use super::witness::{Nature, Witness};
use super::{Focus, Site};
use crate::Stage;
use crate::levels::between;
use crate::shapes::{HALF_SPACE, KINDS, point, rotation, shape};
use fastrand::Rng;
use rapier3d::prelude::*;
use surefoot::{Hooks, Response, Solidity};

/// The most things that it keeps at once.
const MOST: usize = 8;
/// Those in a hail.
const MOST_SHOTS: usize = 3;
/// The mean number of ticks between two changes.
const PACE: u8 = 40;
/// The same in a trial with a focus.
const FOCUSED_PACE: u8 = 6;

/// The responses, by a collider's `user_data`.
#[derive(Default)]
pub struct Materials(Vec<Response>);

impl Hooks for Materials {
    fn response(&self, _: ColliderHandle, collider: &Collider) -> Response {
        self.0.get(collider.user_data as usize).copied().unwrap_or_default()
    }
}

impl Materials {
    const LADDER: u128 = 4;
    const ONE_WAY: u128 = 5;
    const SOFT: u128 = 6;
    const IGNORED: u128 = 7;
    const WATER: u128 = 8;

    /// Those below `ONE_WAY` are solid.
    fn new(random: &mut Rng, scale: Real) -> Self {
        Self(vec![
            Response::SOLID,
            Response::SOLID.with_traction(Some(between(random, 0.0, 5.0) * scale)),
            Response::SOLID.with_surface_velocity(point(random, 3.0 * scale)),
            Response::SOLID.with_walkable(false),
            Response::LADDER,
            Response::ONE_WAY,
            Response::soft(between(random, 0.5, 4.0) * scale),
            Response::IGNORED,
            Response::WATER,
        ])
    }

    /// The speed of the fastest belt or soft push.
    pub fn fastest(&self) -> Real {
        let speed = |it: &Response| match it.solidity {
            Solidity::Soft { push_speed, .. } => push_speed,
            _ => it.surface_velocity.length(),
        };
        self.0.iter().map(speed).fold(0.0, Real::max)
    }

    /// Makes all that is solid plain. On ice and on what is not walkable, nothing brakes a slide.
    pub fn calm(&mut self) {
        self.0.iter_mut().take(Self::ONE_WAY as usize).for_each(|it| *it = Response::SOLID);
    }
}

/// Something that was added in mid-play.
#[derive(Clone, Copy)]
struct Guest {
    collider: ColliderHandle,
    nature: Nature,
    /// What is thrown is taken away again after this many ticks.
    ticks_left: u32,
}

pub struct Life<'a> {
    site: &'a Site,
    pub random: Rng,
    guests: Vec<Guest>,
}

/// What a change works on.
pub struct Scenery<'a> {
    pub stage: &'a mut Stage,
    pub witness: &'a mut Witness,
    /// The middle of a character.
    pub target: Vector,
    /// That character's body, if it has one.
    pub wearer: Option<RigidBodyHandle>,
}

impl<'a> Life<'a> {
    pub fn new(site: &'a Site, random: Rng) -> Self {
        Self { site, random, guests: Vec::new() }
    }

    /// Gives a response to each of the level's pieces.
    pub fn paint(&mut self, stage: &mut Stage) -> Materials {
        for collider in &stage.colliders {
            stage.world.colliders[*collider].user_data = self.material();
        }
        Materials::new(&mut self.random, self.site.scale)
    }

    fn material(&mut self) -> u128 {
        if self.random.u8(..4) == 0 { self.random.u128(..Materials::ONE_WAY) } else { 0 }
    }

    /// Perhaps makes one change, before a step.
    pub fn stir(&mut self, scenery: &mut Scenery<'_>) {
        self.guests.iter_mut().for_each(|guest| guest.ticks_left -= 1);
        while let Some(i) = self.guests.iter().position(|guest| guest.ticks_left == 0) {
            self.remove(scenery, i);
        }
        if self.site.focus == Some(Focus::Shots) {
            if self.random.u8(..3) == 0 && self.guests.len() < MOST_SHOTS {
                self.add(scenery);
            }
            return;
        }
        if self.random.u8(..self.site.focus.map_or(PACE, |_| FOCUSED_PACE)) != 0 {
            return;
        }
        let chosen = self.random.usize(..MOST);
        if chosen >= self.guests.len() {
            return self.add(scenery);
        }
        let Guest { collider: handle, nature, .. } = self.guests[chosen];
        let collider = &mut scenery.stage.world.colliders[handle];
        match self.random.u8(..6) {
            0 => collider.set_enabled(!collider.is_enabled()),
            1 if collider.parent().is_none() => {
                collider.set_position(self.pose(scenery.target, 2.0))
            }
            2 => {
                let shape = self.shape(nature);
                // rapier 0.36.1 keeps the contacts of the many parts, and its solver can crash on them.
                if collider.shape().is_convex() || !shape.is_convex() {
                    collider.set_shape(shape);
                }
            }
            3 => return self.switch_a_body(scenery.stage),
            _ => return self.remove(scenery, chosen),
        }
        scenery.witness.watch(&scenery.stage.world, handle, nature);
    }

    /// Takes away what is thrown and what is soft, which would never stop pushing.
    pub fn calm(&mut self, scenery: &mut Scenery<'_>) {
        let pushes = |it: &Guest| it.ticks_left < super::focus::TICKS || it.nature == Nature::Soft;
        while let Some(i) = self.guests.iter().position(pushes) {
            self.remove(scenery, i);
        }
    }

    fn switch_a_body(&mut self, stage: &mut Stage) {
        let bodies = stage.colliders.iter().filter_map(|it| stage.world.colliders[*it].parent());
        if let Some(body) = self.random.choice(bodies.collect::<Vec<_>>()) {
            let body = &mut stage.world.bodies[body];
            body.set_enabled(!body.is_enabled());
        }
    }

    fn remove(&mut self, scenery: &mut Scenery<'_>, index: usize) {
        let (collider, world) = (self.guests.swap_remove(index).collider, &mut scenery.stage.world);
        scenery.witness.forget(collider);
        match world.colliders[collider].parent() {
            Some(body) => drop(world.remove_body(body)),
            None => drop(world.remove_collider(collider)),
        }
    }

    fn pose(&mut self, around: Vector, metres: Real) -> Pose {
        let place = around + point(&mut self.random, metres * self.site.scale);
        Pose::from_parts(place, rotation(&mut self.random))
    }

    fn shape(&mut self, nature: Nature) -> SharedShape {
        let kind = match nature {
            Nature::Loose | Nature::Absent => [0, 0, 2, 3, 7, 11][self.random.usize(..6)],
            Nature::Sensor | Nature::Soft => self.random.u8(..HALF_SPACE),
            _ => Some(self.random.u8(..KINDS)).filter(|kind| *kind != HALF_SPACE).unwrap_or(0),
        };
        // A sensor may be a pool.
        let largest = if nature == Nature::Sensor { 3.0 } else { 1.0 };
        let size = between(&mut self.random, 0.2, largest) * self.site.scale;
        shape(&mut self.random, kind, size)
    }

    fn add(&mut self, scenery: &mut Scenery<'_>) {
        let stays = self.site.focus == Some(Focus::Rest) && self.random.u8(..4) != 0;
        let is_shot = self.site.focus == Some(Focus::Shots);
        let (nature, material) = match self.random.u8(..12) {
            _ if stays || is_shot => (Nature::Loose, self.material()),
            0 | 1 => (Nature::Fixed, self.material()),
            2 | 3 => (Nature::Machine, self.material()),
            4..=6 => (Nature::Loose, self.material()),
            7 | 8 => {
                (Nature::Sensor, [0, Materials::LADDER, Materials::WATER][self.random.usize(..3)])
            }
            9 => (Nature::OneWay, Materials::ONE_WAY),
            10 => (Nature::Soft, Materials::SOFT),
            _ => (Nature::Absent, Materials::IGNORED),
        };
        let (scale, target, world) = (self.site.scale, scenery.target, &mut scenery.stage.world);
        let mass = Real::powf(10.0, between(&mut self.random, -2.0, 5.0));
        let mut collider = ColliderBuilder::new(self.shape(nature))
            .user_data(material)
            .sensor(nature == Nature::Sensor)
            .mass(mass)
            .restitution(between(&mut self.random, -1.0, 0.9).max(0.0));
        let reach = between(&mut self.random, 0.5, 2.0);
        let mut pose = self.pose(target, reach);
        let aim = (target - pose.translation).normalize_or_zero();
        let speed = Real::powf(40.0, self.random.f32()) * scale;
        let spin = point(&mut self.random, 2.0) * Real::from(self.random.bool());
        let mut ticks_left = u32::MAX;

        let body = match (nature, self.random.bool() && !stays || is_shot, scenery.wearer) {
            (Nature::Machine, ..) | (Nature::Sensor, true, _) => {
                ticks_left = self.random.u32(5..100);
                pose.translation -= aim * (2.0 * scale);
                let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
                Some(world.insert_body(body.linvel(aim * speed).angvel(spin)))
            }
            (Nature::Loose, true, _) => {
                ticks_left = self.random.u32(if is_shot { 5..14 } else { 20..400 });
                let speed =
                    if is_shot { between(&mut self.random, 6.0, 40.0) * scale } else { speed };
                let body = RigidBodyBuilder::dynamic().pose(pose).ccd_enabled(self.random.bool());
                Some(world.insert_body(body.linvel(aim * speed).angvel(spin)))
            }
            // A door, or a lamp on a chain.
            (Nature::Loose, false, _) => {
                let post = world.insert_body(RigidBodyBuilder::fixed().pose(pose));
                let arm = Vector::X * (0.8 * scale);
                let body = RigidBodyBuilder::dynamic().pose(pose * Pose::from_translation(-arm));
                let body = world.insert_body(body);
                let joint: GenericJoint = match self.random.bool() {
                    true => RevoluteJointBuilder::new(Vector::Y).local_anchor2(arm).into(),
                    false => SphericalJointBuilder::new().local_anchor2(arm).into(),
                };
                world.insert_impulse_joint(post, body, joint);
                Some(body)
            }
            // A backpack, which only its joint keeps out of the way.
            (Nature::Absent, true, Some(wearer)) => {
                ticks_left = self.random.u32(20..400);
                collider = collider.user_data(0).mass(5.0).solver_groups(InteractionGroups::none());
                let body = world.insert_body(RigidBodyBuilder::dynamic().translation(target));
                let joint = FixedJointBuilder::new().local_anchor1(Vector::Y * scale);
                world.insert_impulse_joint(wearer, body, joint.contacts_enabled(false));
                Some(body)
            }
            _ => {
                collider = collider.position(pose);
                None
            }
        };
        let collider = world.insert_collider(collider, body);
        scenery.witness.watch(world, collider, nature);
        self.guests.push(Guest { collider, nature, ticks_left });
    }
}
