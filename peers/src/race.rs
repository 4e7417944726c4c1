//! Every contender on one level.

use crate::box3d::Box3d;
use crate::contender::{Contender, Driven, Gravity, Slider};
use crate::course::{Conduct, Course, WALKERS};
use crate::in_rapier::{Characters, Shapes};
use crate::jolt::Jolt;
use arena::{Driver, Level, Spec};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Entrant {
    Control,
    Character,
    Rapier,
    Jolt,
    Box3d,
}

impl Entrant {
    pub const ALL: [Self; 5] =
        [Self::Control, Self::Character, Self::Rapier, Self::Jolt, Self::Box3d];

    /// The peers are tried with and without gravity on the ground. `control` has it, as in most games.
    pub fn tunings(self, level: &Level, spec: Spec) -> Vec<Box<dyn Contender>> {
        fn driven(it: impl Slider + 'static, spec: Spec, gravity: Gravity) -> Box<dyn Contender> {
            Box::new(Driven::new(it, spec, gravity, WALKERS))
        }
        let both = [Gravity::Always, Gravity::InTheAir];
        let shapes = |driver| Shapes::new(level, spec, driver);
        match self {
            Self::Control => vec![driven(shapes(Driver::Control), spec, Gravity::Always)],
            Self::Character => vec![Box::new(Characters::new(level, spec, WALKERS))],
            Self::Rapier => both.map(|it| driven(shapes(Driver::Rapier), spec, it)).into(),
            Self::Jolt => {
                let jolt = |rounding| Jolt::new(level, spec, WALKERS, rounding);
                let tunings = |rounding| both.map(|it| driven(jolt(rounding), spec, it));
                Jolt::ROUNDINGS.into_iter().flat_map(tunings).collect()
            }
            Self::Box3d => both.map(|it| driven(Box3d::new(level, spec), spec, it)).into(),
        }
    }
}

/// One entrant's figures, with its fastest tuning. Times are in microseconds a move.
#[derive(Clone, Copy)]
pub struct Figures {
    pub warm: f64,
    pub cold: Option<f64>,
    pub conduct: Conduct,
}

fn mean(times: &[Duration]) -> f64 {
    times.iter().sum::<Duration>().as_secs_f64() * 1e6 / times.len() as f64
}

/// Each item's least time over several passes, which leaves out the machine's interruptions.
fn keep_least(least: &mut Vec<Duration>, pass: Vec<Duration>) {
    least.resize(pass.len(), Duration::MAX);
    least.iter_mut().zip(pass).for_each(|(least, time)| *least = time.min(*least));
}

/// The entrants take turns, since a shared machine's speed drifts from second to second.
pub fn run(
    level: &Level,
    entrants: &[Entrant],
    ticks: usize,
    [warm_passes, cold_passes]: [usize; 2],
) -> Vec<Figures> {
    let spec = Spec::default();
    let course = Course::new(level, &spec, ticks);
    let timed = |entrant: &Entrant| {
        entrant.tunings(level, spec).into_iter().map(|it| (it, Vec::new())).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = entrants.iter().map(timed).collect();
    for _ in 0..warm_passes {
        for (contender, least) in all.iter_mut().flatten() {
            keep_least(least, course.warm(&mut **contender));
        }
    }
    let mut fastest: Vec<_> = all
        .into_iter()
        .filter_map(|tunings| tunings.into_iter().min_by(|a, b| mean(&a.1).total_cmp(&mean(&b.1))))
        .map(|(contender, warm)| (contender, warm, Vec::new()))
        .collect();
    for _ in 0..cold_passes {
        for (contender, _, least) in &mut fastest {
            keep_least(least, course.cold(&mut **contender));
        }
    }
    let figures = |(mut contender, warm, cold): (Box<dyn Contender>, Vec<_>, Vec<_>)| Figures {
        warm: mean(&warm) / WALKERS as f64,
        cold: (!cold.is_empty()).then(|| mean(&cold)),
        conduct: course.conduct(&mut *contender, &spec),
    };
    fastest.into_iter().map(figures).collect()
}

/// A contender that was given another level than the rest would be timed on that.
#[test]
fn every_contender_comes_to_stand_on_the_same_ground() {
    use arena::level::{height_mesh, heightfield};
    use arena::{Block, Build, Command};
    use surefoot::rapier3d::prelude::*;

    // Each way it slopes differently, so that a level which is mirrored or turned shows.
    let slab = Block::new([0.0, -0.5, 0.0], [30.0, 1.0, 30.0]);
    let slab = slab.turned(Vector::Z, 8.0).turned(Vector::X, 3.0).moved([1.0, 0.5, 2.0]);
    let height = |x: Real, z: Real| 0.15 * x - 0.05 * z;
    let fields = [heightfield(20.0, 20, height), height_mesh(20.0, 20, height)];
    let solids = [Build::Cuboids, Build::Hulls].map(|build| Level::of(build, [slab]));
    let spec = Spec::default();
    for level in solids.into_iter().chain(fields.map(|it| Level::default().with(it))) {
        let stage = arena::Stage::ready(&level);
        for entrant in Entrant::ALL {
            for mut contender in entrant.tunings(&level, spec) {
                let start = Vector::new(5.0, 3.0, -3.0);
                contender.place(0, start);
                let tick = |_| {
                    contender.step();
                    contender.tick(0, Command::default())
                };
                let feet = (0..60).map(tick).find(|it| it.grounded).expect("it lands").feet;
                let down = Ray::new(feet + Vector::Y, Vector::NEG_Y);
                let hit = stage.world.query_pipeline().cast_ray(&down, 9.0, true);
                let gap = hit.expect("there is ground").1 - 1.0;
                assert!(gap.abs() < 0.05, "{entrant:?} is {gap} above the ground");
            }
        }
    }
}
