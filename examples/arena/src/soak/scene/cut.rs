//! Cuts a scene out of a trial, and shrinks it to what its fault needs.

use super::shape::Figure;
use super::{Motion, Piece, Scene, Setting};
use crate::level;
use crate::soak::script::Cue;
use crate::soak::{Fault, FaultKind, Play, Site};
use rapier3d::prelude::*;
use std::ops::Range;

/// How things stood before one tick of a trial.
struct Moment {
    setting: Setting,
    /// The body of each piece that has one.
    bodies: Vec<Option<RigidBody>>,
}

impl Site {
    /// The shortest and smallest scene found that shows the same kind of fault as this trial. There may
    /// be none: a scene has no shell and nothing lively, and a character that starts afresh may go another way.
    pub fn scene(&self, seed: u64, fault: &Fault) -> Option<Scene> {
        let (mut play, mut scripts) = Play::trial(self, seed);
        if play.is_lively() || fault.tick >= self.ticks {
            return None;
        }
        let (mut moments, mut cues) = (Vec::new(), Vec::<Cue>::new());
        loop {
            let (start, config) = play.cast[0].now();
            let body = |(i, piece): (usize, &level::Piece)| {
                (!matches!(piece.motion, level::Motion::Fixed)).then(|| play.stage.body(i).clone())
            };
            let bodies = self.level.pieces.iter().enumerate().map(body).collect();
            moments.push(Moment { setting: Setting::new(self, start, &config), bodies });
            if cues.len() > fault.tick as usize {
                break;
            }
            let cue = play.cues(&mut scripts);
            drop(play.tick(&cue));
            cues.extend(cue);
        }
        let whole = |first: usize| Scene {
            setting: moments[first].setting,
            pieces: (0..self.level.pieces.len())
                .map(|i| self.piece(i, &moments[first..]))
                .collect(),
            cues: cues[first..].to_vec(),
        };
        // Every length at first, and then longer and longer ones.
        let lengths = std::iter::successors(Some(1), |length| Some(length + 1 + length / 16));
        let firsts = lengths.map_while(|length| cues.len().checked_sub(length)).chain([0]);
        let mut scene = firsts.map(whole).find(|scene| scene.shows(fault.kind))?;
        scene.shrink(fault.kind);
        Some(scene)
    }

    fn piece(&self, index: usize, moments: &[Moment]) -> Piece {
        let level::Piece { collider, motion } = &self.level.pieces[index];
        let mut bodies = moments.iter().filter_map(|moment| moment.bodies[index].as_ref());
        let place = |body: &RigidBody| (body.position() * collider.position()).into();
        let motion = match motion {
            level::Motion::Driven(_) => Motion::Driven(bodies.map(place).collect()),
            _ => bodies.next().map_or(Motion::Fixed((*collider.position()).into()), |body| {
                Motion::Loose {
                    place: place(body),
                    velocity: body.linvel().into(),
                    spin: body.angvel().into(),
                    mass: collider.mass(),
                }
            }),
        };
        Piece { figure: Figure::of(collider.shape()), motion }
    }
}

impl Scene {
    fn shows(&self, kind: FaultKind) -> bool {
        self.play().is_err_and(|fault| fault.kind == kind)
    }

    fn shrink(&mut self, kind: FaultKind) {
        self.thin(kind, self.pieces.len(), |scene, range| drop(scene.pieces.drain(range)));
        for i in 0..self.pieces.len() {
            if let Some(mesh) = self.pieces[i].figure.as_mesh() {
                self.try_change(kind, |scene| scene.pieces[i].figure = mesh);
            }
            let parts = self.pieces[i].figure.parts().unwrap_or(0);
            self.thin(kind, parts, |scene, range| scene.pieces[i].figure.remove(range));
        }
        self.pieces.retain(|piece| piece.figure.shape().is_some());
        if let Err(fault) = self.play() {
            self.cues.truncate(fault.tick as usize + 1);
        }
    }

    /// Takes away what it can of `count` things, in shorter and shorter runs.
    fn thin(
        &mut self,
        kind: FaultKind,
        mut count: usize,
        remove: impl Fn(&mut Self, Range<usize>),
    ) {
        let mut run = count.next_power_of_two();
        while run > 0 {
            let mut first = 0;
            while first < count {
                let range = first..count.min(first + run);
                if self.try_change(kind, |scene| remove(scene, range.clone())) {
                    count -= range.len();
                } else {
                    first = range.end;
                }
            }
            run /= 2;
        }
    }

    /// Keeps a change if the fault outlasts it.
    fn try_change(&mut self, kind: FaultKind, change: impl FnOnce(&mut Self)) -> bool {
        let mut changed = self.clone();
        change(&mut changed);
        changed.shows(kind).then(|| *self = changed).is_some()
    }
}
