//! The three ways into the controller, behind one call.

use super::script::{Cue, Script};
use crate::Spec;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use std::f32::consts::SQRT_2;
use surefoot::control::KinematicCharacterController;
use surefoot::{
    Character, CharacterConfig, Intent, MoveOptions, Movement, Mover, MoverConfig, VelocityMode,
};

/// What one tick did.
#[derive(Clone, Debug)]
pub struct Deed {
    pub cue: Cue,
    /// With the capsule's height at the end of the tick.
    pub config: MoverConfig,
    pub from: Vector,
    pub to: Vector,
    /// The request, but for a `Character`, which makes its own.
    pub request: Option<Vector>,
    /// The furthest that it may go, seen from above: its walk, and then a slide down by its fall.
    pub longest: Real,
    pub was_grounded: bool,
    pub grounded: bool,
    /// Whether it ran into anything.
    pub blocked: bool,
    /// `control` gives none.
    pub movement: Option<Movement>,
    /// Made again from the same state, the move was not the same.
    pub differs: bool,
}

/// Which way in, and how it stands at the start.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Start {
    through: Entry,
    feet: [Real; 3],
    /// What falls, jumps and knocks have given it.
    flight: [Real; 3],
    grounded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Character,
    Mover,
    Control,
}

pub enum Subject {
    /// With the speed that it was last asked for.
    Character(Box<Character>, Real),
    Bodiless(Bodiless),
}

/// A game's side of `Mover` or of `control`.
pub struct Bodiless {
    config: CharacterConfig,
    through_control: bool,
    feet: Vector,
    /// What falls, jumps and knocks have given it.
    flight: Vector,
    grounded: bool,
}

impl Subject {
    pub fn spawn(world: &mut PhysicsWorld, script: &mut Script<'_>) -> Self {
        let (config, feet) = (script.config, script.spawn());
        // `control` reports no crush, and has no lock.
        let suits_control = !script.site.witness.has_motion() && config.mover.plane_lock.is_none();
        let through = if script.random.bool() {
            Entry::Character
        } else if script.random.u8(..3) == 0 && suits_control {
            Entry::Control
        } else {
            Entry::Mover
        };
        Self::new(
            world,
            config,
            Start { through, feet: feet.into(), flight: [0.0; 3], grounded: false },
        )
    }

    pub fn new(world: &mut PhysicsWorld, config: CharacterConfig, start: Start) -> Self {
        let (feet, flight, grounded) = (start.feet.into(), start.flight.into(), start.grounded);
        if start.through == Entry::Character {
            let mut hero = Character::spawn(world, config, feet).expect("a valid config");
            hero.launch(flight).expect("a valid speed");
            return Self::Character(Box::new(hero), 0.0);
        }
        let through_control = start.through == Entry::Control;
        Self::Bodiless(Bodiless { config, through_control, feet, flight, grounded })
    }

    /// What would start it again from here. Of a `Character`'s state, that keeps only a part.
    pub fn now(&self) -> (Start, CharacterConfig) {
        let (through, feet, flight, grounded, config) = match self {
            Self::Character(hero, _) => {
                let flight =
                    hero.velocity().project_onto(hero.up()) * Real::from(!hero.is_grounded());
                (Entry::Character, hero.feet(), flight, hero.is_grounded(), *hero.config())
            }
            Self::Bodiless(it) => {
                let through = if it.through_control { Entry::Control } else { Entry::Mover };
                (through, it.feet, it.flight, it.grounded, it.config)
            }
        };
        (Start { through, feet: feet.into(), flight: flight.into(), grounded }, config)
    }

    pub fn needs_steps(&self) -> bool {
        matches!(self, Self::Character(..))
    }

    pub fn act(&mut self, world: &mut PhysicsWorld, cue: &Cue) -> Deed {
        match self {
            Self::Character(hero, speed) => {
                let last_speed = std::mem::replace(speed, cue.velocity.length());
                play(hero, world, cue, last_speed).expect("valid input")
            }
            Self::Bodiless(bodiless) => bodiless.act(world, cue).expect("valid input"),
        }
    }
}

fn play(
    hero: &mut Character,
    world: &mut PhysicsWorld,
    cue: &Cue,
    last_speed: Real,
) -> Result<Deed, surefoot::Error> {
    cue.up.map(|up| hero.set_up(up)).transpose()?;
    cue.teleport.map(|feet| hero.teleport(world, feet)).transpose()?;
    cue.knock.map(|velocity| hero.knock_back(velocity)).transpose()?;
    let intent = Intent::velocity(cue.velocity).jump(cue.jump).crouch(cue.crouch);
    let intent = if cue.free { intent.free(0.0) } else { intent };
    let (from, was_grounded, config) = (hero.feet(), hero.is_grounded(), *hero.config());

    // What it is asked, the velocity that it has beside its last walk, and a jump or a fall. Bodies
    // can add any more, and with an acceleration the last walk is not known.
    let launch = (2.0 * config.gravity * config.jump_height).sqrt() + config.gravity * cue.dt;
    let fastest = cue.velocity.length() + SQRT_2 * hero.velocity().length() + last_speed + launch;
    let is_known = config.velocity_mode == VelocityMode::Clipped
        && config.ground_acceleration.or(config.air_acceleration).is_none()
        && world.bodies.len() == 1;

    // A push on a body would be given twice.
    let repeats = cue.repeat && world.bodies.iter().all(|(_, body)| !body.is_dynamic());
    let mut first = None;
    if repeats {
        let saved = hero.state().clone();
        first = Some((hero.update(world, intent)?, hero.state().clone()));
        hero.restore(world, &saved)?;
    }
    let report = hero.update(world, intent)?;
    let differs = first.is_some_and(|first| (&first.0, &first.1) != (&report, hero.state()));
    let movement = report.movement;
    Ok(Deed {
        cue: *cue,
        config: config.mover.with_height(hero.height()),
        from,
        to: hero.feet(),
        request: None,
        longest: if is_known { fastest * cue.dt } else { Real::INFINITY },
        was_grounded,
        grounded: movement.is_grounded(),
        blocked: movement.touches().iter().any(|touch| touch.blocked),
        movement: Some(movement),
        differs,
    })
}

impl Bodiless {
    fn act(&mut self, world: &PhysicsWorld, cue: &Cue) -> Result<Deed, surefoot::Error> {
        self.config.mover.up = cue.up.unwrap_or(self.config.mover.up);
        if let Some(feet) = cue.teleport {
            (self.feet, self.flight, self.grounded) = (feet, Vector::ZERO, false);
        }
        let CharacterConfig { mover: config, gravity, jump_height, max_fall_speed, .. } =
            self.config;
        let free = cue.free && !self.through_control;
        if self.grounded || free {
            let jumps = cue.jump && !free;
            self.flight =
                config.up * if jumps { (2.0 * gravity * jump_height).sqrt() } else { 0.0 };
        }
        self.flight += cue.knock.unwrap_or_default();
        self.flight =
            (self.flight - config.up * (gravity * cue.dt)).clamp_length_max(max_fall_speed);
        let velocity =
            if free { cue.velocity } else { cue.velocity.reject_from(config.up) + self.flight };
        let (request, from, queries) = (velocity * cue.dt, self.feet, world.query_pipeline());

        let mut deed = Deed {
            cue: Cue { free, ..*cue },
            config,
            from,
            to: from,
            request: Some(request),
            longest: request.reject_from(config.up).length()
                + request.project_onto(config.up).length(),
            was_grounded: self.grounded,
            grounded: false,
            blocked: false,
            movement: None,
            differs: false,
        };
        if self.through_control {
            let spec = Spec { mover: config, ..Spec::default() };
            let controller = KinematicCharacterController::from(spec.controller());
            let (shape, pose) = (spec.shape(), spec.pose(from));
            let made = controller
                .move_shape(cue.dt, &queries, &*shape.0, &pose, request, |_| deed.blocked = true);
            (deed.to, deed.grounded) = (from + made.translation, made.grounded);
        } else {
            let options = MoveOptions::new(cue.dt).with_free_movement(free);
            let make = || Mover::new(config)?.move_with(&queries, from, request, options);
            let made = make()?;
            deed.differs = cue.repeat && make()? != made;
            self.flight = made.clip_velocity(self.flight);
            (deed.to, deed.grounded) = (from + made.translation, made.is_grounded());
            deed.blocked = made.touches().iter().any(|touch| touch.blocked);
            deed.movement = Some(made);
        }
        (self.feet, self.grounded) = (deed.to, deed.grounded);
        Ok(deed)
    }
}
