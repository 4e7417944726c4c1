//! Seeded input that walks, turns, pauses and jumps.

use crate::{Command, Level, Spec, Stage, Tick, Walker};
use rapier3d::prelude::*;

/// Input that depends on the seed alone, so every contender gets the same.
pub struct Wanderer {
    random: fastrand::Rng,
    dt: Real,
    heading: Real,
    turn_rate: Real,
    speed: Real,
    left: Real,
}

impl Wanderer {
    /// For ticks of `dt`.
    pub fn new(seed: u64, dt: Real) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            dt,
            heading: 0.0,
            turn_rate: 0.0,
            speed: 0.0,
            left: 0.0,
        }
    }

    /// The next tick's input: legs of 0.5 to 3 s, half of them curved and one in twelve a pause,
    /// and a jump every 5 s or so.
    pub fn command(&mut self) -> Command {
        if self.left <= 0.0 {
            let random = &mut self.random;
            self.left = 0.5 + 2.5 * random.f32();
            self.heading = std::f32::consts::TAU * random.f32();
            self.turn_rate = if random.bool() { 0.0 } else { 3.0 * (random.f32() - 0.5) };
            self.speed = if random.u8(..12) == 0 { 0.0 } else { 1.0 + 7.0 * random.f32() };
        }
        self.left -= self.dt;
        self.heading += self.turn_rate * self.dt;
        Command::go(surefoot::forward(self.heading) * self.speed)
            .jumping(self.random.f32() < self.dt / 5.0)
    }
}

/// Puts a walker back on a level when it falls off, and on to the next spawn every 100 s, so that
/// one pit cannot hold it for the whole run.
pub struct Keeper {
    spawns: Vec<Vector>,
    lowest: Real,
    next: usize,
    ticks: usize,
}

impl Keeper {
    /// The level must have a spawn.
    pub fn new(level: &Level) -> Self {
        Self {
            spawns: level.spawns.clone(),
            lowest: level.bounds().mins.y - 1.0,
            next: 0,
            ticks: 0,
        }
    }

    /// The next spawn, lifted clear of a sloping floor.
    pub fn spawn(&mut self, spec: &Spec) -> Vector {
        (self.next, self.ticks) = (self.next + 1, 0);
        self.spawns[(self.next - 1) % self.spawns.len()] + Vector::Y * (0.5 * spec.mover.radius)
    }

    /// Call after each tick.
    pub fn tend(&mut self, stage: &mut Stage, walker: &mut Walker, tick: &Tick) {
        self.ticks += 1;
        if tick.to.y < self.lowest || self.ticks >= walker.spec.ticks(100.0) {
            let feet = self.spawn(&walker.spec);
            walker.teleport(&mut stage.world, feet);
        }
    }
}

/// Every tick of one walker's wandering.
pub fn wander(
    level: &Level,
    driver: crate::Driver,
    spec: Spec,
    seed: u64,
) -> impl Iterator<Item = Tick> + use<> {
    let (mut stage, mut keeper) = (Stage::new(level, spec.dt), Keeper::new(level));
    let mut walker = Walker::spawn(&mut stage.world, driver, spec, keeper.spawn(&spec));
    let mut wanderer = Wanderer::new(seed, spec.dt);
    std::iter::repeat_with(move || {
        stage.step();
        let tick = walker.tick(&mut stage.world, wanderer.command());
        keeper.tend(&mut stage, &mut walker, &tick);
        tick
    })
}
