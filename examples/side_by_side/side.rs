//! One world, its hero, its crowd and its camera.

use crate::app::DT;
use arena::playground::{self, Tag};
use arena::{Command, Driver, Level, Spec, Stage, Walker};
use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};
use std::time::{Duration, Instant};
use surefoot::moves::{Move, Moves};
use surefoot::rapier3d::prelude::*;
use surefoot::{
    Action, CameraConfig, CameraTarget, Character, CharacterConfig, CharacterEvent, Error,
    FollowCamera, Input, Movement, Response, SmoothEye, SmoothPose, Steering, Support,
    UpdateOptions,
};

const TRAIL_TICKS: usize = 420;

pub enum Hero {
    Ours {
        character: Box<Character>,
        last: Option<Box<Movement>>,
        eye: Box<SmoothEye>,
    },
    /// rapier's controller only moves a shape, so the viewer turns and crouches it.
    Rapier {
        walker: Walker,
        yaw: Real,
        jump_held: bool,
    },
}

/// What the last ticks measured.
#[derive(Default)]
pub struct Readout {
    pub state: &'static str,
    pub speed: Real,
    pub microseconds: f64,
    pub coins: u32,
}

pub struct Side {
    pub stage: Stage,
    pub hero: Hero,
    pub crowd: Vec<Walker>,
    pub camera: FollowCamera,
    /// Where to draw the hero this frame.
    pub drawn: Pose,
    /// Where to draw each of the level's pieces this frame.
    pub drawn_pieces: Vec<Pose>,
    /// The feet, and whether they were on the ground.
    pub trail: VecDeque<(Vector, bool)>,
    pub readout: Readout,
    /// Below this, it has fallen off the level.
    pub lowest: Real,
    smooth: SmoothPose,
    smooth_pieces: Vec<SmoothPose>,
    bank: Real,
}

fn respond(_: ColliderHandle, collider: &Collider) -> Response {
    match Tag::of(collider) {
        Tag::OneWay => Response::ONE_WAY,
        Tag::Ladder => Response::LADDER,
        Tag::Water => Response::WATER,
        _ => Response::SOLID,
    }
}

/// What the readout calls each move. The first that it is in is shown.
const MOVES: [(Move, &str); 11] = [
    (Move::Mantle, "mantle"),
    (Move::Hang, "hanging"),
    (Move::Dash, "dash"),
    (Move::Ladder, "ladder"),
    (Move::Swim, "swimming"),
    (Move::WallJump, "wall jump"),
    (Move::AirJump, "air jump"),
    (Move::WallSlide, "wall slide"),
    (Move::CrouchJump, "tucked"),
    (Move::LedgeGuard, "held back"),
    (Move::FlatFoot, "on an edge"),
];

impl Side {
    pub fn new(
        level: &Level,
        driver: Driver,
        feet: Vector,
        crowd: &[Vector],
    ) -> Result<Self, Error> {
        let (mut stage, spec) = (Stage::new(level, DT), Spec::default());
        // A spawn is on the floor, and rapier's controller does not get out of an overlap on the move.
        let feet = feet + Vector::Y * 0.1;
        let world = &mut stage.world;
        let hero = match driver {
            Driver::Character => {
                let character =
                    Box::new(Character::spawn(world, CharacterConfig::default(), feet)?);
                Hero::Ours { eye: Box::new(SmoothEye::new(&character)), character, last: None }
            }
            _ => Hero::Rapier {
                walker: Walker::spawn(world, driver, spec, feet),
                yaw: 0.0,
                jump_held: false,
            },
        };
        let crowd = crowd.iter().map(|feet| Walker::spawn(world, driver, spec, *feet)).collect();
        stage.step();
        let mut camera =
            FollowCamera::new(CameraConfig::default().with_distance(7.0).with_thin_width(0.35))?;
        camera.set_angles(0.35, 0.38)?;
        let drawn_pieces: Vec<Pose> = stage
            .colliders
            .iter()
            .map(|handle| *stage.world.colliders[*handle].position())
            .collect();
        let drawn = Pose::from_translation(feet);
        Ok(Self {
            stage,
            hero,
            crowd,
            camera,
            drawn,
            smooth_pieces: drawn_pieces.iter().copied().map(SmoothPose::new).collect(),
            drawn_pieces,
            trail: VecDeque::new(),
            readout: Readout::default(),
            lowest: level.bounds().mins.y - 10.0,
            smooth: SmoothPose::new(drawn),
            bank: 0.0,
        })
    }

    pub fn feet(&self) -> Vector {
        match &self.hero {
            Hero::Ours { character, .. } => character.feet(),
            Hero::Rapier { walker, .. } => walker.feet(),
        }
    }

    pub fn yaw(&self) -> Real {
        match &self.hero {
            Hero::Ours { character, .. } => character.yaw(),
            Hero::Rapier { yaw, .. } => *yaw,
        }
    }

    pub fn height(&self) -> Real {
        match &self.hero {
            Hero::Ours { character, .. } => character.height(),
            Hero::Rapier { walker, .. } => walker.spec.mover.height,
        }
    }

    /// Turns every built-in move on, or off. rapier's controller has none.
    pub fn switch_moves(&mut self) -> Result<(), Error> {
        let Hero::Ours { character, .. } = &mut self.hero else { return Ok(()) };
        let are_on = *character.moves() != Moves::default();
        character.set_moves(if are_on { Moves::default() } else { Moves::all() })
    }

    pub fn tick(&mut self, steering: &Steering, input: &Input) -> Result<(), Error> {
        self.stage.step();
        let (from, time) = (self.feet(), self.stage.time());
        let world = &mut self.stage.world;
        for (number, walker) in self.crowd.iter_mut().enumerate() {
            walker.tick(world, Command::go(playground::crowd_velocity(number, time)));
        }
        let outcome = match &mut self.hero {
            Hero::Ours { character, last, eye } => {
                tick_ours(world, character, last, eye, steering)?
            }
            Hero::Rapier { walker, yaw, jump_held } => {
                let pressed = !std::mem::replace(jump_held, input.is_held(Action::Jump));
                tick_rapier(
                    world,
                    walker,
                    yaw,
                    steering,
                    pressed && *jump_held,
                    input.is_held(Action::Crouch),
                )
            }
        };
        for sensor in outcome.sensors {
            if Tag::of(&world.colliders[sensor]) == Tag::Coin {
                world.colliders[sensor].set_enabled(false);
                self.readout.coins += 1;
            }
        }

        let feet = self.feet();
        let readout = &mut self.readout;
        (readout.state, readout.speed) = (outcome.state, (feet - from).with_y(0.0).length() / DT);
        // The mean of the last half second or so.
        let weight = (1.0 / (self.trail.len() + 1) as f64).max(1.0 / 30.0);
        readout.microseconds += (outcome.time.as_secs_f64() * 1e6 - readout.microseconds) * weight;
        self.trail.push_front((feet, outcome.grounded));
        self.trail.truncate(TRAIL_TICKS);
        self.bank += (steering.bank - self.bank) * 0.15;
        let rotation = Rotation::from_rotation_y(self.yaw());
        self.smooth.push(Pose::from_parts(feet, rotation), outcome.stepped, DT)?;
        let mut pieces = self.smooth_pieces.iter_mut().zip(&self.stage.colliders);
        pieces.try_for_each(|(smooth, handle)| {
            smooth.push(*self.stage.world.colliders[*handle].position(), 0.0, DT)
        })
    }

    pub fn frame(&mut self, alpha: Real, seconds: Real) -> Result<(), Error> {
        self.drawn =
            self.smooth.at(alpha) * Pose::from_rotation(Rotation::from_rotation_z(self.bank));
        self.drawn_pieces = self.smooth_pieces.iter().map(|smooth| smooth.at(alpha)).collect();
        let target = match &self.hero {
            Hero::Ours { character, eye, .. } if self.camera.config().first_person => {
                eye.target(character, alpha)
            }
            Hero::Ours { character, .. } => {
                CameraTarget::from(&**character).with_feet(self.drawn.translation)
            }
            Hero::Rapier { yaw, .. } => {
                CameraTarget::new(self.drawn.translation, self.height()).with_yaw(*yaw)
            }
        };
        let queries = self.stage.world.query_pipeline_with_filter(QueryFilter::only_fixed());
        self.camera.update_with(&queries, target, seconds, &respond).map(drop)
    }
}

struct Outcome {
    state: &'static str,
    grounded: bool,
    stepped: Real,
    time: Duration,
    sensors: Vec<ColliderHandle>,
}

fn tick_ours(
    world: &mut PhysicsWorld,
    character: &mut Character,
    last: &mut Option<Box<Movement>>,
    eye: &mut SmoothEye,
    steering: &Steering,
) -> Result<Outcome, Error> {
    let started = Instant::now();
    let report = character.update_with(
        world,
        steering.intent,
        UpdateOptions::default().with_hooks(&respond),
    )?;
    let time = started.elapsed();
    eye.push(character, &report, DT)?;
    let entered = |event: &CharacterEvent| {
        if let CharacterEvent::SensorEntered { collider, .. } = event {
            Some(*collider)
        } else {
            None
        }
    };
    let sensors = report.events().iter().filter_map(entered).collect();
    let movement = last.insert(Box::new(report.movement));
    let state = match movement.support {
        _ if movement.crushed => "crushed",
        Support::Ground(_) => "grounded",
        Support::Steep(_) => "sliding",
        Support::Air => "in the air",
    };
    let doing = MOVES.into_iter().find(|(kind, _)| character.is_doing(*kind));
    Ok(Outcome {
        state: doing.map_or(state, |(_, name)| name),
        grounded: movement.is_grounded(),
        stepped: movement.stepped,
        time,
        sensors,
    })
}

fn tick_rapier(
    world: &mut PhysicsWorld,
    walker: &mut Walker,
    yaw: &mut Real,
    steering: &Steering,
    jump: bool,
    crouch: bool,
) -> Outcome {
    let config = CharacterConfig::default();
    let direction = steering.direction;
    if let Some(goal) =
        steering.face.or((direction != Vector::ZERO).then(|| (-direction.x).atan2(-direction.z)))
    {
        *yaw += ((goal - *yaw + PI).rem_euclid(TAU) - PI)
            .clamp(-config.turn_rate * DT, config.turn_rate * DT);
    }
    walker.try_height(world, if crouch { config.crouch_height } else { config.mover.height });
    // It does better without gravity in its request, but needs it to ride or to press on a body.
    let below = Ray::new(walker.feet(), Vector::NEG_Y);
    let ground = world.cast_ray(
        &below,
        config.mover.step_height,
        true,
        QueryFilter::exclude_fixed().exclude_rigid_body(walker.body()),
    );
    walker.driver = if ground.is_some() { Driver::Rapier } else { Driver::RapierLight };
    let crouched = walker.spec.mover.height < config.mover.height;
    let speed = config.speed * if crouched { config.crouch_speed_factor } else { 1.0 };
    let tick = walker.tick(world, Command::go(direction * speed).jumping(jump));
    let (queries, shape) = (
        world.query_pipeline_with_filter(QueryFilter::new().exclude_solids()),
        walker.spec.shape(),
    );
    let sensors = queries
        .intersect_shape(walker.spec.pose(tick.to), &*shape.0)
        .filter(|(_, sensor)| sensor.is_enabled());
    Outcome {
        state: if tick.grounded { "grounded" } else { "in the air" },
        grounded: tick.grounded,
        stepped: 0.0,
        time: tick.time,
        sensors: sensors.map(|(handle, _)| handle).collect(),
    }
}
