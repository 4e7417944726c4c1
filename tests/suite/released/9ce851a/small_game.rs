//! A whole small game with no display: a lift, a crate, a coin, a crouch tunnel, a save and a restore.
//!
//! A script plays it, from west to east. Run it with `cargo run --example small_game`.

use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, CharacterEvent, Error, Intent};

const COIN: u128 = 1;

struct Game {
    world: PhysicsWorld,
    hero: Character,
    lift: RigidBodyHandle,
    coins: u32,
}

/// A box 4 m deep, from `west` to `east` and from `bottom` to `top`.
fn block([west, east]: [Real; 2], [bottom, top]: [Real; 2]) -> ColliderBuilder {
    let centre = Vector::new(west + east, bottom + top, 0.0) / 2.0;
    ColliderBuilder::cuboid((east - west) / 2.0, (top - bottom) / 2.0, 2.0).translation(centre)
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = PhysicsWorld::new();
        world.insert_collider(block([-2.0, 4.0], [-1.0, 0.0]), None);
        let (lift, _) = world
            .insert(RigidBodyBuilder::kinematic_velocity_based(), block([4.0, 7.0], [-0.2, 0.0]));
        world.insert_collider(block([7.0, 22.0], [2.0, 3.0]), None);
        world.insert_collider(block([9.0, 12.0], [4.2, 6.0]), None); // The tunnel's roof.
        world.insert_collider(
            ColliderBuilder::ball(0.3)
                .translation(Vector::new(14.0, 4.0, 0.0))
                .sensor(true)
                .user_data(COIN),
            None,
        );
        let crate_body = RigidBodyBuilder::dynamic().translation(Vector::new(17.0, 3.5, 0.0));
        world.insert(crate_body, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(20.0));
        let hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
        Ok(Self { world, hero, lift, coins: 0 })
    }

    fn tick(&mut self, intent: Intent) -> Result<(), Error> {
        // The lift rises while the hero stands near its middle.
        let underfoot = self
            .hero
            .support()
            .ground()
            .and_then(|ground| self.world.colliders[ground.collider].parent());
        let lift = &mut self.world.bodies[self.lift];
        let rising =
            underfoot == Some(self.lift) && self.hero.feet().x > 5.0 && lift.translation().y < 3.0;
        lift.set_linvel(Vector::Y * if rising { 2.0 } else { 0.0 }, true);

        self.world.step();
        for event in self.hero.update(&mut self.world, intent)?.events() {
            match *event {
                CharacterEvent::SensorEntered { collider, .. }
                    if self.world.colliders[collider].user_data == COIN =>
                {
                    self.world.remove_collider(collider);
                    self.coins += 1;
                    println!("  picked up a coin");
                }
                CharacterEvent::Landed { speed, .. } if speed > 1.0 => {
                    println!("  landed at {speed:.1} m/s")
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn play(&mut self, story: &str, intent: Intent, seconds: Real) -> Result<(), Error> {
        println!("{story}");
        for _ in 0..(seconds * 60.0) as u32 {
            self.tick(intent)?;
        }
        println!("  now at {:.2}", self.hero.feet());
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    let east = Intent::camera_relative([1.0, 0.0], 0.0);
    game.play("Walk onto the lift.", east, 1.1)?;
    game.play("Ride it up.", Intent::idle(), 2.0)?;
    game.play("Walk into the tunnel's roof.", east, 1.0)?;
    game.play("Crouch, and go in.", east.crouch(true), 0.6)?;
    game.play("Let go: there is no room to stand.", Intent::idle(), 0.5)?;
    assert!(game.hero.is_crouched());
    game.play("Come out, and take the coin.", east, 1.0)?;

    println!("Save.");
    let saved = game.hero.state().clone();
    game.play("Push the crate off the edge, and fall after it.", east, 3.0)?;
    assert!(game.hero.feet().y < 0.0);
    game.hero.restore(&mut game.world, &saved)?;
    game.play("Restore, and jump for joy.", Intent::idle().jump(true), 1.0)?;
    assert!(game.hero.is_grounded() && game.coins == 1);
    Ok(())
}

#[test]
fn the_script_wins() {
    main().unwrap();
}
