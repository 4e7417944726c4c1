//! A few ticks of a trial, written out in full: colliders, config, start and input.
//!
//! A seed stops showing its fault as soon as the generator or the controller changes. A scene does not
//! depend on the generator, and starts right at the place where things went wrong.

mod cut;
mod shape;

use super::script::Cue;
use super::subject::{Start, Subject};
use super::{Coverage, Fault, Play, Site};
use crate::Level;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use shape::{Figure, Place, Triple};
use std::fmt;
use std::str::FromStr;
use surefoot::{CharacterConfig, MoverConfig, VelocityMode};

/// A scene. As text, it is one line of JSON for its setting, one for each piece and one for each tick.
#[derive(Clone)]
pub struct Scene {
    setting: Setting,
    pieces: Vec<Piece>,
    cues: Vec<Cue>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Setting(Setting),
    Piece(Piece),
    Tick(Cue),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Setting {
    start: Start,
    /// The length of a metre, and where the level's own frame stands.
    scale: Real,
    frame: Place,
    height: Real,
    radius: Real,
    up: Triple,
    skin: Real,
    slope_limit: Real,
    step_height: Real,
    snap_distance: Real,
    plane_lock: Option<Triple>,
    gravity: Real,
    jump_height: Real,
    ground_acceleration: Option<Real>,
    air_acceleration: Option<Real>,
    velocity_from_move: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Piece {
    figure: Figure,
    motion: Motion,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Motion {
    Fixed(Place),
    /// Where it is at the start, and after each tick's step.
    Driven(Vec<Place>),
    Loose {
        place: Place,
        velocity: Triple,
        spin: Triple,
        mass: Real,
    },
}

impl Setting {
    fn new(site: &Site, start: Start, config: &CharacterConfig) -> Self {
        let mover = config.mover;
        Self {
            start,
            scale: site.scale,
            frame: site.frame.into(),
            height: mover.height,
            radius: mover.radius,
            up: mover.up.into(),
            skin: mover.skin,
            slope_limit: mover.slope_limit,
            step_height: mover.step_height,
            snap_distance: mover.snap_distance,
            plane_lock: mover.plane_lock.map(Triple::from),
            gravity: config.gravity,
            jump_height: config.jump_height,
            ground_acceleration: config.ground_acceleration,
            air_acceleration: config.air_acceleration,
            velocity_from_move: config.velocity_mode == VelocityMode::FromMove,
        }
    }

    fn config(&self) -> CharacterConfig {
        let mut mover = MoverConfig::default()
            .with_height(self.height)
            .with_radius(self.radius)
            .with_up(self.up)
            .with_skin(self.skin)
            .with_slope_limit(self.slope_limit)
            .with_step_height(self.step_height)
            .with_snap_distance(self.snap_distance);
        mover.plane_lock = self.plane_lock.map(Vector::from);
        let modes = [VelocityMode::Clipped, VelocityMode::FromMove];
        CharacterConfig::default()
            .scaled(self.scale)
            .with_mover(mover)
            .with_gravity(self.gravity)
            .with_jump_height(self.jump_height)
            .with_ground_acceleration(self.ground_acceleration)
            .with_air_acceleration(self.air_acceleration)
            .with_velocity_mode(modes[usize::from(self.velocity_from_move)])
    }
}

impl Scene {
    /// Plays it, with every check of the soak.
    ///
    /// # Errors
    /// The first fault found.
    pub fn play(&self) -> Result<Coverage, Fault> {
        let Setting { start, scale, frame, .. } = self.setting;
        let site = Site::new(self.level(), frame.into(), scale, None);
        let spawn = |world: &mut PhysicsWorld| Subject::new(world, self.setting.config(), start);
        // The step that shows the level to queries is too short to move anything.
        let mut play = Play::new(&site, Real::EPSILON, spawn);
        self.cues.iter().try_for_each(|cue| play.tick(&[*cue]).map(drop))?;
        Ok(play.coverage())
    }

    fn level(&self) -> Level {
        let middle = |time: &mut Real, cue: &Cue| {
            *time += cue.dt;
            Some(*time - 0.5 * cue.dt)
        };
        let middles: Vec<Real> = self.cues.iter().scan(0.0, middle).collect();
        self.pieces.iter().fold(Level::default(), |level, piece| {
            let Some(collider) = piece.figure.shape().map(ColliderBuilder::new) else {
                return level;
            };
            match piece.motion.clone() {
                Motion::Fixed(place) => level.with(collider.position(place.into())),
                Motion::Driven(places) => {
                    let middles = middles.clone();
                    let ticks = move |time: Real| middles.partition_point(|middle| *middle < time);
                    level.with_machine(collider, move |time| places[ticks(time)].into())
                }
                Motion::Loose { place, velocity, spin, mass } => {
                    let body = RigidBodyBuilder::dynamic().pose(place.into());
                    level.with_body(
                        body.linvel(velocity.into()).angvel(spin.into()),
                        collider.mass(mass),
                    )
                }
            }
        })
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = self.pieces.iter().cloned().map(Line::Piece);
        let ticks = self.cues.iter().copied().map(Line::Tick);
        [Line::Setting(self.setting)].into_iter().chain(pieces).chain(ticks).try_for_each(|line| {
            writeln!(f, "{}", serde_json::to_string(&line).map_err(|_| fmt::Error)?)
        })
    }
}

impl FromStr for Scene {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut setting, mut pieces, mut cues) = (None, Vec::new(), Vec::new());
        for (number, line) in (1..).zip(text.lines()) {
            match serde_json::from_str(line).map_err(|error| format!("line {number}: {error}"))? {
                Line::Setting(new) => setting = Some(new),
                Line::Piece(piece) if piece.figure.shape().is_some() => pieces.push(piece),
                Line::Piece(_) => return Err(format!("line {number}: that makes no shape")),
                Line::Tick(cue) => cues.push(cue),
            }
        }
        let is_short = |piece: &Piece| matches!(&piece.motion, Motion::Driven(places) if places.len() <= cues.len());
        if cues.is_empty() || pieces.iter().any(is_short) {
            return Err(
                "it needs ticks, and each machine a place for its start and each tick".into()
            );
        }
        Ok(Self { setting: setting.ok_or("it has no setting")?, pieces, cues })
    }
}
