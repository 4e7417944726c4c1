//! A trial or a scene, under way.

use super::checks::{self, Evidence, Examiner, Verdict};
use super::life::{Life, Materials, Scenery};
use super::script::{Cue, Script};
use super::subject::{self, Deed, Subject};
use super::witness::Witness;
use super::{Coverage, Fault, Focus, Site};
use crate::Stage;
use fastrand::Rng;
use rapier3d::prelude::*;
use surefoot::Batch;

pub struct Play<'a> {
    pub site: &'a Site,
    pub stage: Stage,
    /// The first is the hero.
    pub cast: Vec<Subject>,
    examiners: Vec<Examiner<'a>>,
    pub witness: Witness,
    pub materials: Materials,
    life: Option<Life<'a>>,
    /// If the cast is updated at once.
    batch: Option<Batch>,
    /// The gap between each two of the cast.
    gaps: Vec<f64>,
    pub ticks: u32,
}

impl<'a> Play<'a> {
    /// Steps the world by `dt`, and then calls `spawn`.
    pub fn new(site: &'a Site, dt: Real, spawn: impl FnOnce(&mut PhysicsWorld) -> Subject) -> Self {
        let mut stage = Stage::new(&site.level, dt);
        stage.world.gravity = site.frame.rotation * Vector::new(0.0, -9.81 * site.scale, 0.0);
        stage.world.integration_parameters.length_unit = site.scale;
        stage.step();
        Self {
            site,
            cast: vec![spawn(&mut stage.world)],
            examiners: vec![Examiner::new(site, !site.survey.has_motion())],
            witness: Witness::new(&site.survey, &stage),
            stage,
            materials: Materials::default(),
            life: None,
            batch: None,
            gaps: Vec::new(),
            ticks: 0,
        }
    }

    /// The trial of a seed, and a script for each of its cast. One in three is lively.
    pub fn trial(site: &'a Site, seed: u64) -> (Self, Vec<Script<'a>>) {
        let mut random = Rng::with_seed(seed.rotate_left(32));
        let mut scripts = vec![Script::new(site, seed)];
        let is_lively = site.focus.map_or(seed.is_multiple_of(3), |it| it != Focus::Walking);
        if is_lively {
            scripts[0].enliven();
        }
        let mut play = Self::new(site, scripts[0].dt, |it| Subject::spawn(it, &mut scripts[0]));
        if !is_lively {
            return (play, scripts);
        }
        let others = play.cast[0].character().map_or(0, |_| random.u8(..4));
        for _ in 0..others {
            let mut script = Script::new(site, random.u64(..));
            script.enliven();
            play.cast.push(Subject::companion(&mut play.stage.world, &mut script));
            scripts.push(script);
        }
        play.examiners = play.cast.iter().map(|_| Examiner::new(site, false)).collect();
        play.batch = (others > 0 && random.bool()).then(Batch::new);
        let mut life = Life::new(site, random);
        play.materials = life.paint(&mut play.stage);
        play.life = Some(life);
        (play, scripts)
    }

    pub fn is_lively(&self) -> bool {
        self.life.is_some()
    }

    /// Whether each of the cast has to be put back.
    pub fn lost(&self) -> impl Iterator<Item = bool> {
        self.examiners.iter().map(Examiner::is_lost)
    }

    /// The hero's.
    pub fn coverage(&self) -> Coverage {
        self.examiners[0].coverage
    }

    /// The next cue of each script.
    pub fn cues(&self, scripts: &mut [Script<'_>]) -> Vec<Cue> {
        let mut cues: Vec<Cue> =
            scripts.iter_mut().zip(self.lost()).map(|(it, lost)| it.cue(lost)).collect();
        let dt = cues[0].dt;
        cues.iter_mut().for_each(|cue| cue.dt = dt);
        cues
    }

    /// Lets the game change the world.
    pub fn live(&mut self, change: impl FnOnce(&mut Life<'a>, &mut Scenery<'_>)) {
        let Some(life) = &mut self.life else { return };
        let member = &self.cast[life.random.usize(..self.cast.len())];
        let (target, wearer) = (member.middle(), self.cast[0].character().map(|it| it.body()));
        let wearer = wearer.filter(|_| self.cast.len() == 1);
        change(
            life,
            &mut Scenery { stage: &mut self.stage, witness: &mut self.witness, target, wearer },
        );
    }

    /// Steps the world, gives each of the cast its cue, and checks what they did.
    pub fn tick(&mut self, cues: &[Cue]) -> Result<Vec<Deed>, Fault> {
        self.stage.world.integration_parameters.dt = cues[0].dt;
        if self.cast[0].character().is_some() || self.site.survey.has_motion() || self.is_lively() {
            self.witness.step(&mut self.stage);
        }
        let (tick, mut deeds) = (self.ticks, Vec::new());
        self.ticks += 1;
        self.act(cues, &mut deeds).map_err(|(kind, what)| Fault::new(kind, tick, what))?;
        Ok(deeds)
    }

    fn act(&mut self, cues: &[Cue], deeds: &mut Vec<Deed>) -> Verdict {
        let Self { stage, cast, examiners, witness, materials, .. } = self;
        let loose = checks::loose_velocities(witness, &stage.world);
        let hooks = materials.fastest();
        let pace =
            cast.iter().zip(cues).map(|(it, cue)| it.pace(&stage.world, cue)).fold(0.0, Real::max);
        let others = if cast.len() > 1 { pace } else { 0.0 };
        if let Some(batch) = &mut self.batch {
            *deeds = subject::act_at_once(batch, cast, &mut stage.world, cues, materials);
        }
        for (i, examiner) in examiners.iter_mut().enumerate() {
            if self.batch.is_none() {
                deeds.push(cast[i].act(&mut stage.world, &cues[i], materials));
            }
            let evidence = Evidence {
                world: &stage.world,
                witness,
                hooks,
                others,
                is_batch: self.batch.is_some(),
            };
            let note = |(kind, what)| (kind, format!("character {i}: {what}\n{:?}", deeds[i]));
            examiner.examine(&evidence, &deeds[i]).map_err(note)?;
        }
        checks::check_pairs(deeds, &mut self.gaps, self.site.scale)?;
        checks::check_flings(&stage.world, &loose, pace + hooks, self.site.scale)
    }
}
