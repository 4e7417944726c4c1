//! Random games, in which all that a game may do to an entity is done in any order.
//! `SUREFOOT_GAMES=500` plays more of them.

use crate::harness::*;
use bevy::ecs::entity_disabling::Disabled;
use fastrand::Rng;
use std::collections::BTreeSet;

struct Play {
    game: Game,
    random: Rng,
    contexts: [Entity; 2],
    heroes: Vec<Entity>,
    others: Vec<Entity>,
    /// The pairs with a trigger in them that have started and not stopped.
    started: BTreeSet<[Entity; 2]>,
    triggers: Vec<Entity>,
}

impl Play {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut game = Game::empty(random.choice(Pace::all()).unwrap());
        game.frame();
        let second = (RapierContextSimulation::default(), RapierConfiguration::new(1.0));
        let contexts = [game.context(), game.spawn(second)];
        let mut triggers = Vec::new();
        for link in contexts.map(RapierContextEntityLink) {
            game.spawn((floor(), link));
            triggers.push(game.spawn((trigger([0.0, 1.2, 0.0], [1.0; 3]), link)));
        }
        let (heroes, others, started) = default();
        Self { game, random, contexts, heroes, others, started, triggers }
    }

    fn place(&mut self) -> Vec3 {
        Vec3::new(6.0 * self.random.f32() - 3.0, self.random.f32(), 6.0 * self.random.f32() - 3.0)
    }

    fn toggle<C: Component>(&mut self, entity: Entity, component: C) {
        match self.game.has::<C>(entity) {
            true => self.game.remove::<C>(entity),
            false => self.game.insert(entity, component),
        }
    }

    fn act(&mut self) {
        let (place, link) =
            (self.place(), RapierContextEntityLink(self.contexts[self.random.usize(..2)]));
        let hero = self.random.choice(self.heroes.clone()).filter(|_| self.random.u8(..8) > 0);
        let Some(hero) = hero else {
            return self.heroes.push(self.game.spawn((hero_at(place), link)));
        };
        let (jump, crouch) = (self.random.bool(), self.random.bool());
        match self.random.u8(..18) {
            0 => {
                self.game.world().despawn(hero);
                self.heroes.retain(|it| *it != hero);
            }
            1 => self.toggle(hero, CharacterController::default()),
            2 => self.toggle(hero, RigidBodyDisabled),
            3 => self.toggle(hero, ColliderDisabled),
            4 => self.toggle(hero, Disabled),
            5 => self.toggle(hero, ActiveEvents::all()),
            6 => self.game.insert(hero, link),
            7 => self.game.insert(hero, Transform::from_translation(place)),
            8 => self.toggle(hero, CharacterController(CharacterConfig::default().scaled(0.6))),
            9 => {
                let prop = (block((place + Vec3::Y).into(), [0.3; 3]), RigidBody::Dynamic);
                self.others.push(self.game.spawn((prop, link, ActiveEvents::COLLISION_EVENTS)));
            }
            10 => self.others.pop().into_iter().for_each(|it| _ = self.game.world().despawn(it)),
            11 => {
                self.game.edit::<RapierConfiguration>(link.0).physics_pipeline_active =
                    jump || crouch
            }
            12 => self.game.remove::<RigidBody>(hero),
            _ => {
                let intent = CharacterIntent { jump, crouch, ..CharacterIntent::velocity(place) };
                self.game.insert(hero, intent);
            }
        }
    }

    fn frame(&mut self) {
        self.game.frame();
        for event in self.game.take::<CollisionEvent>() {
            let (CollisionEvent::Started(a, b, _) | CollisionEvent::Stopped(a, b, _)) = event;
            let pair = [a.min(b), a.max(b)];
            if pair.iter().any(|it| self.triggers.contains(it)) {
                let is_news = match event {
                    CollisionEvent::Started(..) => self.started.insert(pair),
                    CollisionEvent::Stopped(..) => self.started.remove(&pair),
                };
                assert!(is_news, "{event:?} came twice");
            }
        }
    }

    fn play(mut self) {
        self.frame();
        for _ in 0..150 {
            (0..self.random.u8(..4)).for_each(|_| self.act());
            self.frame();
        }

        // Each that is let be is whole again.
        for context in self.contexts {
            self.game.edit::<RapierConfiguration>(context).physics_pipeline_active = true;
        }
        self.others.drain(..).for_each(|it| _ = self.game.world().despawn(it));
        for (number, hero) in self.heroes.clone().into_iter().enumerate() {
            self.game.remove::<(RigidBodyDisabled, ColliderDisabled, Disabled)>(hero);
            self.game.insert(
                hero,
                (
                    hero_at(Vec3::new(9.0, 0.1, 2.0 * number as f32)),
                    CharacterIntent::velocity(Vec3::X),
                ),
            );
        }
        (0..(0.5 / self.game.pace.frame()) as usize).for_each(|_| self.frame());
        for hero in &self.heroes {
            let (feet, link) =
                (self.game.feet(*hero), self.game.get::<RapierContextEntityLink>(*hero));
            assert!((feet.x - 9.5).abs() < 0.1 && self.game.status(*hero).is_grounded(), "{feet}");
            assert_eq!(self.game.get::<CharacterBody>(*hero).context(), link.0);
            assert_eq!(self.game.status(*hero).sensors, []);
        }
        assert_eq!(self.started, BTreeSet::new());

        self.heroes.drain(..).for_each(|it| _ = self.game.world().despawn(it));
        (0..8).for_each(|_| self.frame());
        assert_eq!(self.contexts.map(|it| self.game.population(it)), [[0, 2]; 2]);
    }
}

#[test]
fn no_order_of_changes_panics_repeats_an_event_or_leaves_anything_behind() {
    let games = std::env::var("SUREFOOT_GAMES").map_or(30, |it| it.parse().unwrap());
    let has_failed = |seed: &u64| std::panic::catch_unwind(|| Play::new(*seed).play()).is_err();
    assert_eq!((0..games).filter(has_failed).collect::<Vec<_>>(), [0; 0]);
}
