//! The three ways into the controller, behind one call.

use super::life::Materials;
use super::script::{Cue, Heroics, Script, Use};
use crate::{Spec, handles};
use oracle::{Capsule, wide};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use std::f32::consts::SQRT_2;
use surefoot::control::KinematicCharacterController;
use surefoot::net::History;
use surefoot::{
    Batch, BatchOptions, Character, CharacterConfig, CharacterEvent, Intent, MoveOptions, Movement,
    Mover, MoverConfig, Report, UpdateOptions, VelocityMode,
};

/// What one tick did.
#[derive(Clone, Debug)]
pub struct Deed {
    pub cue: Cue,
    /// With the capsule's height at the end of the tick.
    pub config: MoverConfig,
    pub from: Vector,
    pub to: Vector,
    /// The centre of its lower sphere before a turn of up, from where a `Character` starts.
    pub pivot: Option<Vector>,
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
    /// Made again or predicted from the same state, the move was not the same. Or the compact form changed a state.
    pub differs: bool,
    pub bodily: Option<Bodily>,
}

/// What only a `Character` has.
#[derive(Clone, Debug)]
pub struct Bodily {
    /// See [`Subject::pace`].
    pub pace: Real,
    /// The speed that its body had in the step, by which others saw it move.
    pub shown: Real,
    /// In the world, after the tick.
    pub speed: Real,
    /// How far off the wall may have been that it jumped from, and whose speed it took. Zero in any other tick.
    pub grasp: Real,
    pub shoves: bool,
    pub events: Vec<CharacterEvent>,
    pub sensors: Vec<ColliderHandle>,
}

impl Deed {
    pub fn capsule(&self, feet: Vector) -> Capsule {
        let MoverConfig { up, height, radius, .. } = self.config;
        Capsule::standing(wide(feet), wide(up), height.into(), radius.into())
    }

    /// The step between positions where it ends.
    pub fn rounding(&self) -> Real {
        self.to.abs().max_element() * Real::EPSILON
    }

    /// Whether it reports an overlap.
    pub fn is_in_trouble(&self) -> bool {
        self.movement.as_ref().is_some_and(|it| it.crushed || it.stuck)
    }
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
    /// With the fastest that its walk can be.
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
        // `control` reports no crush, and has no lock and no hooks.
        let is_calm = !script.site.survey.has_motion() && !script.is_lively;
        let suits_control = is_calm && config.mover.plane_lock.is_none();
        let through = if script.random.bool() || script.is_lively && script.random.bool() {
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
        .with_moves(script)
    }

    /// One of the hero's company.
    pub fn companion(world: &mut PhysicsWorld, script: &mut Script<'_>) -> Self {
        let (through, feet) = (Entry::Character, script.spawn().into());
        Self::new(world, script.config, Start { through, feet, flight: [0.0; 3], grounded: false })
            .with_moves(script)
    }

    fn with_moves(mut self, script: &Script<'_>) -> Self {
        if let Self::Character(hero, _) = &mut self {
            hero.set_moves(script.moves).expect("valid moves");
        }
        self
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

    pub fn character(&self) -> Option<&Character> {
        if let Self::Character(hero, _) = self { Some(hero) } else { None }
    }

    pub fn middle(&self) -> Vector {
        let (start, CharacterConfig { mover, .. }) = self.now();
        Vector::from(start.feet) + mover.up * (0.5 * mover.height)
    }

    /// The most speed that it can have in the world after this cue, if it meets nothing.
    pub fn pace(&self, world: &PhysicsWorld, cue: &Cue) -> Real {
        let Self::Character(hero, last_speed) = self else { return 0.0 };
        let knock = cue.knock.map_or(0.0, Vector::length);
        // Its velocity is the sum of its frame's, its walk and what it was given, which may cancel.
        let frame = world.bodies[hero.body()].linvel().length();
        let ground = hero.support().ground().map_or(Vector::ZERO, |it| it.velocity);
        // The velocity of its last move may be less than the one that it has, as after a knock.
        let now = (hero.velocity() + ground).length().max(speed_in_world(hero));
        // A turn of up takes its walk along but not its fall, which may have cancelled some of that.
        let level = hero.relative_velocity().reject_from_normalized(hero.up()).length();
        let turn = cue.up.map_or(0.0, |up| level * up.normalize().distance(hero.up()));
        let own = now + knock + turn + last_speed + cue.velocity.length();
        own * slope_gain(hero) + frame + launch(hero, cue)
    }

    pub fn act(&mut self, world: &mut PhysicsWorld, cue: &Cue, hooks: &Materials) -> Deed {
        if let Self::Bodiless(bodiless) = self {
            return bodiless.act(world, cue, hooks).expect("valid input");
        }
        let (hero, outset) = self.set_out(world, cue);
        let options = UpdateOptions::default().with_hooks(hooks);
        let update = |hero: &mut Character, world: &mut PhysicsWorld| {
            hero.update_with(world, outset.intent, options).expect("valid input")
        };
        // A push on a body would be given twice.
        let repeats = cue.repeat && world.bodies.iter().all(|(_, body)| !body.is_dynamic());
        let mut first = None;
        if repeats {
            let saved = hero.state().clone();
            first = Some((update(hero, world), hero.state().clone()));
            hero.restore(world, &saved).expect("its own state");
        }
        let past = cue.repeat.then(|| {
            let mut history = History::new(1).expect("that is in range");
            // A replay is exact only within the reach, which the default leaves too short for the fastest cues.
            let way = cue.velocity.length() * cue.dt;
            history.set_reach(4.0 * hero.config().mover.height + way).expect("that is in range");
            history.record(0, hero, &*world).expect("it has its body");
            (history, hero.clone())
        });
        let report = update(hero, world);
        // The update has pushed bodies since, and placed its own.
        let predicted = past.map(|(history, mut ghost)| {
            let then = history.at(0, &*world).expect("it was recorded");
            let report = ghost.predict_with(then, outset.intent, options).expect("valid input");
            (report, ghost.state().clone())
        });
        let is_other = |(first, state): (Report, _)| (&first, &state) != (&report, hero.state());
        let differs = first.is_some_and(is_other)
            || predicted.is_some_and(is_other)
            || !handles::survives(hero.state());
        Deed { differs, ..outset.deed(hero, &report) }
    }

    /// Tells a `Character` all of its cue but the intent.
    fn set_out(&mut self, world: &mut PhysicsWorld, cue: &Cue) -> (&mut Character, Outset) {
        let pace = self.pace(world, cue);
        let shown = self.character().map_or(0.0, |it| world.bodies[it.body()].linvel().length());
        let Self::Character(hero, speed) = self else { panic!("it has no body") };
        let (last_speed, asked) = (*speed, cue.velocity.length());
        let kept =
            if hero.is_grounded() && hero.velocity() == Vector::ZERO { 0.0 } else { last_speed };
        let pivot = hero.feet() + hero.up() * hero.config().mover.radius;
        let pivot = cue.up.filter(|_| cue.teleport.is_none()).map(|_| pivot);
        let mut tell = || {
            cue.up.map(|up| hero.set_up(up)).transpose()?;
            cue.teleport.map(|feet| hero.teleport(world, feet)).transpose()?;
            cue.knock.map(|velocity| hero.knock_back(velocity)).transpose()
        };
        tell().expect("valid input");
        // Only now is it known whether it starts on the ground: a teleport takes it off.
        let config = hero.config();
        let rate = if hero.is_grounded() && !cue.free {
            config.ground_acceleration
        } else {
            config.air_acceleration
        };
        *speed = rate.map_or(asked, |rate| kept.max(asked.min(kept + rate * cue.dt)));
        let Heroics { dash, climb, leaves_ground, velocity_as } = cue.heroics;
        let intent = match velocity_as {
            Use::Wish => Intent::velocity(cue.velocity),
            Use::Goal => {
                let now = hero.relative_velocity();
                let change = 0.5 * (cue.velocity - now).reject_from_normalized(hero.up());
                Intent::velocity(cue.velocity).drive(now + change).gravity(true)
            }
            Use::RootMotion => Intent::idle().root_motion(cue.velocity * cue.dt),
        };
        let intent = intent.jump(cue.jump).crouch(cue.crouch).dash(dash).climb(climb);
        let intent = if leaves_ground { intent.leave_ground(true) } else { intent };
        let intent = if cue.free { intent.free(0.0) } else { intent };

        // What it is asked, the velocity that it has beside its last walk, and a jump or a fall. Bodies
        // can add any more, and with an acceleration the last walk is not known.
        let fastest = cue.velocity.length()
            + SQRT_2 * hero.velocity().length()
            + last_speed
            + launch(hero, cue);
        let is_known = config.velocity_mode == VelocityMode::Clipped
            && config.ground_acceleration.or(config.air_acceleration).is_none()
            && world.bodies.len() == 1;
        let longest = if is_known { fastest * cue.dt } else { Real::INFINITY };
        let (from, was_grounded) = (hero.feet(), hero.is_grounded());
        (hero, Outset { cue: *cue, intent, from, pivot, was_grounded, longest, pace, shown })
    }
}

/// The speed that a jump, a fall or a move can add in one tick.
fn launch(hero: &Character, cue: &Cue) -> Real {
    let CharacterConfig { gravity, jump_height, .. } = hero.config();
    (2.0 * gravity * jump_height).sqrt() + gravity * cue.dt + super::moves::speed(hero)
}

/// A walk that keeps its level speed on a slope is this many times as fast, and takes that off a lip.
fn slope_gain(hero: &Character) -> Real {
    let CharacterConfig { momentum, mover, .. } = hero.config();
    let ground = hero.support().ground().filter(|_| momentum.off_lips && !momentum.along_slopes);
    ground.map_or(1.0, |it| 1.0 / it.normal.dot(hero.up()).max(mover.slope_limit.cos()))
}

/// Not by its ground's velocity: it may stand on debris that is flying off, and not ride that.
fn speed_in_world(hero: &Character) -> Real {
    (hero.relative_velocity() + hero.ride_velocity()).length()
}

/// A `Character` just before its update.
#[derive(Clone, Copy)]
struct Outset {
    cue: Cue,
    intent: Intent,
    from: Vector,
    pivot: Option<Vector>,
    was_grounded: bool,
    longest: Real,
    pace: Real,
    shown: Real,
}

impl Outset {
    fn deed(&self, hero: &Character, report: &Report) -> Deed {
        let (Self { cue, from, pivot, was_grounded, longest, pace, shown, .. }, movement) =
            (*self, &report.movement);
        let speed = speed_in_world(hero);
        let (events, sensors) = (report.events().to_vec(), hero.sensors().to_vec());
        Deed {
            cue,
            config: hero.config().mover.with_height(hero.height()),
            from,
            to: hero.feet(),
            pivot,
            request: None,
            longest,
            was_grounded,
            grounded: movement.is_grounded(),
            blocked: movement.touches().iter().any(|touch| touch.blocked),
            movement: Some(movement.clone()),
            differs: false,
            bodily: Some(Bodily {
                pace,
                shown,
                speed,
                grasp: super::moves::grasp(hero, &events, pace),
                shoves: hero.config().shoving,
                events,
                sensors,
            }),
        }
    }
}

/// Updates a cast of `Character`s through a batch.
pub fn act_at_once(
    batch: &mut Batch,
    cast: &mut [Subject],
    world: &mut PhysicsWorld,
    cues: &[Cue],
    hooks: &Materials,
) -> Vec<Deed> {
    let (mut characters, outsets): (Vec<_>, Vec<_>) =
        cast.iter_mut().zip(cues).map(|(member, cue)| member.set_out(world, cue)).unzip();
    let intents: Vec<Intent> = outsets.iter().map(|it| it.intent).collect();
    let options = BatchOptions::default().with_hooks(hooks);
    let reports =
        batch.update_with(world, &mut characters, &intents, options).expect("one intent each");
    let reports = reports.map(|report| report.expect("valid input"));
    outsets
        .iter()
        .zip(&characters)
        .zip(reports)
        .map(|((it, hero), report)| it.deed(hero, report))
        .collect()
}

impl Bodiless {
    fn act(
        &mut self,
        world: &PhysicsWorld,
        cue: &Cue,
        hooks: &Materials,
    ) -> Result<Deed, surefoot::Error> {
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
            pivot: None,
            request: Some(request),
            longest: request.reject_from(config.up).length()
                + request.project_onto(config.up).length(),
            was_grounded: self.grounded,
            grounded: false,
            blocked: false,
            movement: None,
            differs: false,
            bodily: None,
        };
        if self.through_control {
            let spec = Spec { mover: config, ..Spec::default() };
            let controller = KinematicCharacterController::from(spec.controller());
            let (shape, pose) = (spec.shape(), spec.pose(from));
            let made = controller
                .move_shape(cue.dt, &queries, &*shape.0, &pose, request, |_| deed.blocked = true);
            (deed.to, deed.grounded) = (from + made.translation, made.grounded);
        } else {
            let options = MoveOptions::new(cue.dt).with_free_movement(free).with_hooks(hooks);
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
