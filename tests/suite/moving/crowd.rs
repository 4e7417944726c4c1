//! Several characters in a level.

use crate::harness::*;
use surefoot::Batch;

/// The ways to update them all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Forward,
    Backward,
    Batch,
}

pub const ORDERS: [Order; 3] = [Order::Forward, Order::Backward, Order::Batch];

pub struct Crowd {
    pub stage: Stage,
    pub members: Vec<Character>,
    order: Order,
    batch: Batch,
}

impl Crowd {
    pub fn new(
        level: &Level,
        members: impl IntoIterator<Item = (CharacterConfig, Vector)>,
    ) -> Self {
        Self::at_rate(60.0, Order::Forward, level, members)
    }

    pub fn at_rate(
        hz: Real,
        order: Order,
        level: &Level,
        members: impl IntoIterator<Item = (CharacterConfig, Vector)>,
    ) -> Self {
        let mut stage = Stage::new(level, 1.0 / hz);
        let members = members
            .into_iter()
            .map(|(config, feet)| Character::spawn(&mut stage.world, config, feet).unwrap())
            .collect();
        Self { stage, members, order, batch: Batch::new() }
    }

    pub fn at(level: &Level, places: impl IntoIterator<Item = Vector>) -> Self {
        Self::new(level, places.into_iter().map(|feet| (scene_spec().character(), feet)))
    }

    pub fn tick(&mut self, mut intent: impl FnMut(usize, &Character) -> Intent) -> Vec<Report> {
        self.stage.step();
        let (world, members) = (&mut self.stage.world, &mut self.members);
        let intents: Vec<Intent> =
            members.iter().enumerate().map(|(i, it)| intent(i, it)).collect();
        if self.order == Order::Batch {
            let reports = self.batch.update(world, members, &intents).unwrap();
            return reports.map(|report| report.unwrap().clone()).collect();
        }
        let updates = members.iter_mut().zip(intents);
        let updates = updates.map(|(member, intent)| member.update(world, intent).unwrap());
        match self.order {
            Order::Backward => updates.rev().collect::<Vec<_>>().into_iter().rev().collect(),
            _ => updates.collect(),
        }
    }

    pub fn feet(&self) -> Vec<Vector> {
        self.members.iter().map(Character::feet).collect()
    }

    /// The least distance between two axes of the [scenes'](scene_spec) size, standing.
    pub fn closest_in_space(&self) -> Real {
        let feet = self.feet();
        let ways = (0..feet.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
        let ways = ways.map(|[i, j]| feet[i] - feet[j]);
        ways.map(|way| way.with_y((way.y.abs() - 1.2).max(0.0)).length()).fold(Real::MAX, Real::min)
    }

    /// The least level distance between two axes.
    pub fn closest(&self) -> Real {
        let pairs = self.members.iter().enumerate().flat_map(|(i, a)| {
            self.members[..i].iter().map(move |b| level_part(a.feet() - b.feet()).length())
        });
        pairs.fold(Real::MAX, Real::min)
    }
}
