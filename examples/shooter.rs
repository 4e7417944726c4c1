//! A shooter's movement with no display. The game owns the velocity, and runs and strafes by Quake's rules.
//!
//! A script shows a strafe jump, a rocket jump, a surf ramp, a crouch jump and a lift. Run it with
//! `cargo run --example shooter`.

use surefoot::moves::{CrouchJump, Moves};
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, Error, Intent, Support};

const DT: Real = 1.0 / 60.0;
const GRAVITY: Real = 20.0;
const RUN: Real = 8.0;
const JUMP: Real = 7.0;

/// The keys that are held. `way` is of unit length, or zero.
#[derive(Clone, Copy, Default)]
struct Keys {
    way: Vector,
    jump: bool,
    crouch: bool,
}

/// All of the game's own movement.
fn intent(hero: &Character, keys: Keys) -> Intent {
    let mut velocity = hero.relative_velocity();
    let stands = hero.is_grounded() && velocity.y <= 0.0;
    if stands && keys.jump {
        velocity.y = JUMP; // With no friction in this tick, so a hop keeps its speed.
    } else if stands {
        let speed = velocity.length();
        velocity = velocity.clamp_length_max((speed - 6.0 * speed.max(2.5) * DT).max(0.0));
    }
    // Only the speed along the keys' way is capped. In the air that cap is low, and turning adds speed.
    let cap = if stands && !keys.jump { RUN } else { 0.75 };
    velocity += keys.way * (cap - velocity.dot(keys.way)).clamp(0.0, 10.0 * RUN * DT);
    Intent::driven(velocity).gravity(true).crouch(keys.crouch)
}

struct Game {
    world: PhysicsWorld,
    hero: Character,
}

impl Game {
    fn start_at(&mut self, feet: [Real; 3]) -> Result<(), Error> {
        self.hero.teleport(&mut self.world, feet)?;
        self.play(DT, |_| Keys::default()).map(drop)
    }

    /// Returns the feet after each tick.
    fn play(
        &mut self,
        seconds: Real,
        keys: impl Fn(&Character) -> Keys,
    ) -> Result<Vec<Vector>, Error> {
        let tick = |_| {
            self.world.step();
            let intent = intent(&self.hero, keys(&self.hero));
            self.hero.update(&mut self.world, intent).map(|_| self.hero.feet())
        };
        (0..(seconds / DT).round() as u32).map(tick).collect()
    }

    fn speed(&self) -> Real {
        self.hero.relative_velocity().with_y(0.0).length()
    }
}

fn highest(path: &[Vector]) -> Real {
    path.iter().map(|feet| feet.y).fold(Real::MIN, Real::max)
}

fn main() -> Result<(), Error> {
    let mut world = PhysicsWorld::new();
    let mut add = |half: [Real; 3], centre: [Real; 3], tilt: Real| {
        let block = ColliderBuilder::cuboid(half[0], half[1], half[2]).translation(centre.into());
        world.insert_collider(block.rotation(Vector::Z * tilt.to_radians()), None)
    };
    add([500.0, 0.5, 500.0], [0.0, -0.5, 0.0], 0.0);
    add([3.0, 0.9, 3.0], [103.0, 0.9, 0.0], 0.0); // A crate, 1.8 high.
    add([12.0, 0.5, 100.0], [200.0, 30.0, 0.0], 55.0); // The surf ramp.
    let lift = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X * 300.0);
    let (lift, _) = world.insert(lift, ColliderBuilder::cuboid(3.0, 0.1, 3.0));

    let mut hero = Character::spawn(
        &mut world,
        CharacterConfig::default().with_gravity(GRAVITY),
        Vector::ZERO,
    )?;
    hero.set_moves(Moves::default().with_crouch_jump(CrouchJump::default()))?;
    let mut game = Game { world, hero };
    let (idle, east) = (Keys::default(), Keys { way: Vector::X, ..Keys::default() });
    let (hop, jump_height) = (Keys { jump: true, ..idle }, JUMP * JUMP / (2.0 * GRAVITY));

    game.start_at([0.0, 0.01, 0.0])?;
    game.play(1.0, |_| east)?;
    println!("It runs at {:.1} m/s.", game.speed());
    assert!((game.speed() - RUN).abs() < 0.01);
    let sideways = |hero: &Character| Vector::Y.cross(hero.relative_velocity()).normalize();
    game.play(4.0, |hero| Keys { way: sideways(hero), ..hop })?;
    println!("Four seconds of strafe jumps make that {:.1} m/s.", game.speed());
    assert!((game.speed() - (RUN * RUN + 240.0 * 0.75 * 0.75).sqrt()).abs() < 0.01);
    game.play(1.5, |_| idle)?;
    assert_eq!(game.speed(), 0.0, "friction stops it");

    game.start_at([0.0, 0.01, 0.0])?;
    game.play(DT, |_| hop)?;
    game.hero.knock_back([0.0, 12.0, 0.0])?;
    let height = highest(&game.play(2.0, |_| idle)?);
    println!("A rocket at its feet takes a jump of {jump_height:.1} m to {height:.1} m.");
    assert!((height - (JUMP + 12.0).powi(2) / (2.0 * GRAVITY)).abs() < 0.25);

    game.start_at([198.5, 30.0, 80.0])?;
    game.hero.launch([8.0, 0.0, -20.0])?;
    let path = game.play(4.0, |_| east)?;
    println!(
        "It surfs {:.0} m along the ramp, at {:.1} m/s.",
        80.0 - game.hero.feet().z,
        game.speed()
    );
    assert!(matches!(game.hero.support(), Support::Steep(_)) && game.speed() >= 20.0);
    assert!(path.iter().all(|feet| feet.y > 29.0));

    for crouch in [false, true] {
        game.start_at([97.5, 0.01, 0.0])?;
        game.play(0.9, |hero| {
            let jump = hero.feet().x > 98.0 && hero.feet().x < 99.0;
            Keys { jump, crouch: crouch && !hero.is_grounded(), ..east }
        })?;
        assert_eq!(game.hero.feet().y > 1.8, crouch);
    }
    println!("Only a crouch jump gets it onto the crate.");

    game.start_at([300.0, 0.11, 0.0])?;
    game.world.bodies[lift].set_linvel(Vector::new(3.0, 6.0, 0.0), true);
    game.play(1.0, |_| idle)?;
    game.play(DT, |_| hop)?;
    game.play(0.35 - DT, |_| idle)?;
    let above = game.hero.feet() - game.world.bodies[lift].translation() - Vector::Y * 0.11;
    println!(
        "On a lift that goes up at 6 m/s, its jump is {:.2} m high, as on the floor.",
        above.y
    );
    assert!(above.distance(Vector::Y * jump_height) < 0.01);
    Ok(())
}

#[test]
fn the_script_shows_what_it_says() {
    main().unwrap();
}
