//! Random configs and input.

use super::{Focus, Site};
use crate::levels::between;
use crate::shapes::point;
use fastrand::Rng;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::moves::Moves;
use surefoot::{CharacterConfig, MomentumConfig, MoverConfig, VelocityMode};

/// What the subject is told in one tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "WrittenCue", into = "WrittenCue")]
pub struct Cue {
    pub dt: Real,
    /// Level, but in free movement.
    pub velocity: Vector,
    pub jump: bool,
    pub crouch: bool,
    pub free: bool,
    pub knock: Option<Vector>,
    pub teleport: Option<Vector>,
    pub up: Option<Vector>,
    /// Make the move twice, and compare.
    pub repeat: bool,
    /// Only a lively trial has these, so no scene does.
    pub heroics: Heroics,
}

/// What a `Character` is told beyond its walk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heroics {
    pub dash: bool,
    pub climb: Real,
    pub leaves_ground: bool,
    pub velocity_as: Use,
}

/// What a cue's velocity is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Use {
    #[default]
    Wish,
    /// The game owns the velocity, and brings it halfway to this.
    Goal,
    RootMotion,
}

/// A cue in a scene, without what it does not ask.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenCue {
    dt: Real,
    velocity: [Real; 3],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    jump: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    crouch: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    free: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    knock: Option<[Real; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    teleport: Option<[Real; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    up: Option<[Real; 3]>,
}

impl From<Cue> for WrittenCue {
    fn from(Cue { dt, velocity, jump, crouch, free, knock, teleport, up, .. }: Cue) -> Self {
        let [knock, teleport, up] = [knock, teleport, up].map(|it| it.map(Into::into));
        Self { dt, velocity: velocity.into(), jump, crouch, free, knock, teleport, up }
    }
}

impl From<WrittenCue> for Cue {
    fn from(
        WrittenCue { dt, velocity, jump, crouch, free, knock, teleport, up }: WrittenCue,
    ) -> Self {
        let [knock, teleport, up] = [knock, teleport, up].map(|it| it.map(Into::into));
        Self {
            dt,
            velocity: velocity.into(),
            jump,
            crouch,
            free,
            knock,
            teleport,
            up,
            repeat: true,
            heroics: Heroics::default(),
        }
    }
}

pub struct Script<'a> {
    pub site: &'a Site,
    pub random: Rng,
    pub config: CharacterConfig,
    pub moves: Moves,
    /// It has moves, momentum and [`Heroics`].
    is_hero: bool,
    pub dt: Real,
    /// By how many times `dt` may be longer or shorter from tick to tick.
    jitter: Real,
    /// How far up may lean from the level's.
    sway: Real,
    /// Up turns about this in every tick, in radians a second.
    tumble: Vector,
    up: Vector,
    pub is_lively: bool,
    leg: Cue,
    turn_rate: Real,
    ticks_left: u32,
}

impl<'a> Script<'a> {
    pub fn new(site: &'a Site, seed: u64) -> Self {
        let mut random = Rng::with_seed(!seed);
        let config =
            if random.u8(..4) == 0 { CharacterConfig::default() } else { config(&mut random) };
        let mut config = config.scaled(site.scale);
        config.mover.up = site.frame.rotation * Vector::Y;
        if random.u8(..16) == 0 {
            config.mover.plane_lock = Some(site.frame.rotation * surefoot::forward(random.f32()));
        }
        Self {
            site,
            config,
            moves: Moves::default(),
            is_hero: false,
            dt: 1.0 / [20.0, 30.0, 60.0, 60.0, 144.0, 240.0][random.usize(..6)],
            jitter: if random.u8(..3) == 0 { 3.0 } else { 1.0 },
            sway: if random.u8(..12) == 0 { 0.4 } else { 0.0 },
            tumble: Vector::ZERO,
            up: config.mover.up,
            is_lively: false,
            leg: Cue::default(),
            turn_rate: 0.0,
            ticks_left: 0,
            random,
        }
    }

    /// Adds masses, shoving, turns of up to any direction and, for one in two, built-in moves.
    pub fn enliven(&mut self) {
        let random = &mut self.random;
        self.is_lively = true;
        self.config.shoving = random.bool();
        self.config.mass = Real::powf(10.0, between(random, 0.0, 3.0));
        self.is_hero = random.bool();
        if self.is_hero {
            self.moves = super::moves::random(random).scaled(self.site.scale);
            self.config.momentum = MomentumConfig::default()
                .with_along_slopes(random.bool())
                .with_off_lips(random.bool());
            // A draw of its own would change every kept seed.
            self.config.surfing = !self.config.mass.to_bits().is_multiple_of(4);
        }
        match random.u8(..8) {
            _ if self.config.mover.plane_lock.is_some() => {}
            0 => self.sway = 3.0,
            1 => self.tumble = point(random, 1.0),
            _ => {}
        }
    }

    pub fn spawn(&mut self) -> Vector {
        let spawns = &self.site.level.spawns;
        spawns[self.random.usize(..spawns.len())]
    }

    /// A subject that `is_lost` is put back.
    pub fn cue(&mut self, is_lost: bool) -> Cue {
        let (spawn, scale) = (self.spawn(), self.site.scale);
        let up = self.site.frame.rotation * Vector::Y;
        let mut new_up = None;
        if self.ticks_left == 0 {
            self.start_leg();
            let lean = point(&mut self.random, self.sway);
            new_up = (self.sway > 0.0).then(|| (up + lean).normalize());
        }
        self.ticks_left -= 1;
        let random = &mut self.random;
        let dt = self.dt * self.jitter.powf(between(random, -1.0, 1.0));
        self.up = new_up.unwrap_or(self.up);
        if self.tumble != Vector::ZERO {
            self.up = (Rotation::from_scaled_axis(self.tumble * dt) * self.up).normalize();
            new_up = Some(self.up);
        }
        self.leg.velocity = Rotation::from_axis_angle(up, self.turn_rate * dt) * self.leg.velocity;
        Cue {
            dt,
            jump: self.leg.jump && random.u8(..8) != 0,
            knock: (random.u16(..600) == 0).then(|| point(random, 20.0 * scale)),
            teleport: (random.u16(..500) == 0 || is_lost).then_some(spawn),
            up: new_up,
            repeat: random.u8(..32) == 0,
            ..self.leg
        }
    }

    /// Mostly a walk or a run; sometimes a pause, a crawl, or a few ticks at up to 1000 m/s.
    fn start_leg(&mut self) {
        let random = &mut self.random;
        let (speed, ticks) = match random.u8(..16) {
            0 | 1 => (0.0, 30),
            2 => (between(random, 0.05, 0.5), 40),
            3 => (Real::powf(10.0, between(random, 1.0, 3.0)), 4),
            _ => (between(random, 0.5, 10.0), 90),
        };
        let free = random.u8(..16) == 0;
        // Square to the level, where ties are.
        let yaw = match random.u8(..4) {
            0 => Real::from(random.u8(..8)) * std::f32::consts::FRAC_PI_4,
            _ => between(random, 0.0, std::f32::consts::TAU),
        };
        let way = if free { point(random, 1.0) } else { surefoot::forward(yaw) };
        self.leg = Cue {
            velocity: self.site.frame.rotation * way * (speed * self.site.scale),
            jump: random.u8(..6) == 0,
            crouch: random.u8(..8) == 0,
            free,
            ..Cue::default()
        };
        if self.is_hero {
            self.leg.jump |= random.u8(..4) == 0;
            self.leg.heroics = Heroics {
                dash: random.u8(..6) == 0,
                climb: if random.u8(..4) == 0 { between(random, -1.5, 1.5) } else { 0.0 },
                leaves_ground: random.u8(..10) == 0,
                velocity_as: [Use::Goal, Use::RootMotion]
                    .get(random.usize(..8))
                    .copied()
                    .unwrap_or_default(),
            };
        }
        self.turn_rate = if random.bool() { 0.0 } else { between(random, -2.0, 2.0) };
        self.ticks_left = random.u32(1..=ticks);
        // Only a steady push on foot is judged, and it shows all that it will soon after it is stopped.
        if self.site.focus == Some(Focus::Walking) && random.u8(..8) != 0 {
            let Cue { velocity, .. } = self.leg;
            let ticks = between(random, 0.5, 2.0) * self.site.scale / (velocity.length() * self.dt);
            (self.leg, self.turn_rate) = (Cue { velocity, ..Cue::default() }, 0.0);
            self.ticks_left = 10 + (ticks as u32).min(20);
        }
    }
}

/// In metres.
fn config(random: &mut Rng) -> CharacterConfig {
    let radius = between(random, 0.15, 0.6);
    let mut or_none =
        |high: Real| if random.u8(..6) == 0 { 0.0 } else { between(random, 0.0, high) };
    let (trunk, step, snap, air) = (or_none(1.5), or_none(0.7), or_none(0.7), or_none(40.0));
    let mover = MoverConfig::default()
        .with_radius(radius)
        .with_height(2.0 * radius + trunk)
        .with_skin(Real::powf(10.0, between(random, -2.7, -1.2)))
        .with_slope_limit(between(random, 15.0, 75.0).to_radians())
        .with_step_height(step)
        .with_snap_distance(snap);
    CharacterConfig::default()
        .with_mover(mover)
        .with_jump(between(random, 0.3, 2.5), between(random, 0.25, 0.6))
        .with_ground_acceleration(random.bool().then_some(between(random, 10.0, 80.0)))
        .with_air_acceleration(random.bool().then_some(air))
        .with_velocity_mode([VelocityMode::Clipped, VelocityMode::FromMove][random.usize(..2)])
}
