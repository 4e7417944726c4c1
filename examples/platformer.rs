//! A platformer with no display: a course from west to east, each leg of which grants the built-in move that it
//! needs. Some of it moves.
//!
//! A script plays it through, and then shows that it fails with any one move withheld. Run it with
//! `cargo run --example platformer`.

use surefoot::moves::*;
use surefoot::rapier3d::prelude::*;
use surefoot::{
    Character, CharacterConfig, CharacterEvent, Error, Intent, Response, UpdateOptions,
};

const LADDER: u128 = 1;
const WATER: u128 = 2;

fn response(_: ColliderHandle, collider: &Collider) -> Response {
    match collider.user_data {
        LADDER => Response::LADDER,
        WATER => Response::WATER,
        _ => Response::SOLID,
    }
}

fn slab(
    [west, east]: [Real; 2],
    [bottom, top]: [Real; 2],
    [north, south]: [Real; 2],
) -> ColliderBuilder {
    let (low, high) = (Vector::new(west, bottom, north), Vector::new(east, top, south));
    let half = (high - low) / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(low + half)
}

fn block(x: [Real; 2], y: [Real; 2]) -> ColliderBuilder {
    slab(x, y, [-4.0, 4.0])
}

/// Returns the bodies that sway, each with its way.
fn build(world: &mut PhysicsWorld) -> [(RigidBodyHandle, Vector); 2] {
    let fixed = [
        block([-2.0, 4.0], [-1.0, 0.0]),
        block([10.5, 14.0], [-1.0, 0.0]),
        block([13.0, 19.5], [1.9, 9.0]), // Too low to jump under.
        block([17.7, 22.0], [-1.0, 0.0]),
        block([22.0, 26.0], [-1.0, 1.8]),
        block([26.0, 30.0], [-1.0, 4.0]),
        block([36.0, 38.0], [11.0, 11.8]),
        slab([38.0, 42.0], [11.0, 11.8], [-0.3, 0.3]), // A beam.
        block([42.0, 44.0], [11.0, 11.8]),
        slab([44.0, 48.0], [11.0, 11.8], [0.3, 0.4]), // A sill of 6 cm, on the next wall.
        slab([44.0, 48.0], [11.0, 15.0], [0.36, 1.0]),
        block([48.0, 51.0], [11.0, 11.8]),
        block([52.2, 53.0], [6.0, 15.0]), // A shaft, too deep to drop down.
        block([50.0, 60.0], [3.0, 3.8]),
        block([64.0, 70.0], [4.0, 5.0]),
        block([64.0, 70.0], [5.0, 9.4]).sensor(true).user_data(WATER),
        block([70.0, 76.0], [4.0, 9.8]),
    ];
    let tower = [
        block([30.0, 34.0], [-1.0, 6.8]),
        block([34.0, 36.0], [-1.0, 11.8]),
        block([33.95, 34.0], [6.8, 11.8]).user_data(LADDER),
    ];
    let chimney = [block([57.5, 58.0], [6.0, 13.0]), block([60.0, 64.0], [3.0, 9.8])];
    fixed.into_iter().for_each(|piece| _ = world.insert_collider(piece, None));
    [(&tower[..], Vector::Y * 0.2), (&chimney[..], Vector::Z)].map(|(pieces, way)| {
        let body = world.insert_body(RigidBodyBuilder::kinematic_position_based());
        pieces.iter().for_each(|piece| _ = world.insert_collider(piece.clone(), Some(body)));
        (body, way)
    })
}

/// Grants a move, and says where its leg ends.
fn grant(moves: Moves, kind: Move) -> (Moves, Real) {
    match kind {
        Move::AirJump => (moves.with_air_jump(AirJump::default()), 11.0),
        Move::Dash => (moves.with_dash(Dash::default()), 20.0),
        Move::CrouchJump => (moves.with_crouch_jump(CrouchJump::default()), 23.0),
        Move::Mantle => (moves.with_mantle(Mantle::default()), 27.0),
        Move::Hang => (moves.with_hang(Hang::default()), 31.0),
        Move::Ladder => (moves.with_ladder(Ladder::default()), 37.0),
        Move::LedgeGuard => (moves.with_ledge_guard(LedgeGuard::default()), 42.5),
        Move::FlatFoot => (moves.with_flat_foot(FlatFoot::default()), 49.0),
        Move::WallSlide => (moves.with_wall_slide(WallSlide::default()), 55.0),
        Move::WallJump => (moves.with_wall_jump(WallJump::default()), 61.0),
        _ => (moves.with_swim(Swim::default()), 71.0),
    }
}

/// What a player does on the leg for a move.
fn script(kind: Move, hero: &Character, world: &PhysicsWorld) -> Result<Intent, Error> {
    let (feet, velocity, stands) = (hero.feet(), hero.relative_velocity(), hero.is_grounded());
    let stick = |east: Real, south: Real| Intent::camera_relative([east, -south], 0.0);
    let (east, rises) = (stick(1.0, -2.0 * feet.z), velocity.y > 0.0);
    Ok(match kind {
        Move::AirJump => east.jump(rises || (3.7..9.0).contains(&feet.x) && feet.y < 0.8),
        Move::Dash => east.dash(feet.x > 13.9),
        Move::CrouchJump => east.jump(feet.x > 21.0).crouch(!stands),
        Move::Mantle => east.jump(feet.x > 25.2),
        Move::Hang => east.jump(feet.x > 29.2).climb(1.0),
        Move::LedgeGuard if feet.x > 38.2 => stick(1.0, 0.6).crouch(true), // Sneaking, and astray.
        Move::FlatFoot => east.speed_factor(0.4),
        Move::WallJump if !stands => {
            let at_wall = hero.probe(world)?.wall_beside(0.1)?.is_some();
            let is_eastward =
                if at_wall { feet.x > 59.0 } else { velocity.x >= 0.0 || feet.y > 9.0 };
            stick(if is_eastward { 1.0 } else { -1.0 }, 0.0)
                .jump(rises || at_wall && hero.is_doing(Move::WallSlide))
        }
        Move::WallJump => east.jump((59.5..60.0).contains(&feet.x)),
        _ => east,
    })
}

const COURSE: [Move; 11] = {
    use Move::*;
    [
        AirJump, Dash, CrouchJump, Mantle, Hang, Ladder, LedgeGuard, FlatFoot, WallSlide, WallJump,
        Swim,
    ]
};

/// Returns the leg that it fails on, if any.
fn play(withheld: Option<Move>) -> Result<Option<Move>, Error> {
    let (mut world, mut time) = (PhysicsWorld::new(), 0.0);
    let swaying = build(&mut world);
    let mut hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::ZERO)?;
    for kind in COURSE {
        let ((moves, goal), deadline, mut began) = (grant(*hero.moves(), kind), time + 10.0, 0);
        if withheld != Some(kind) {
            hero.set_moves(moves)?;
        }
        while hero.feet().x < goal || !hero.is_grounded() {
            time += world.integration_parameters.dt;
            for (body, way) in swaying {
                world.bodies[body].set_next_kinematic_translation(way * Real::sin(2.0 * time));
            }
            world.step();
            let intent = script(kind, &hero, &world)?;
            for event in hero
                .update_with(&mut world, intent, UpdateOptions::default().with_hooks(&response))?
                .events()
            {
                match *event {
                    CharacterEvent::MoveBegan { kind: begun, .. } if begun == kind => began += 1,
                    CharacterEvent::Landed { speed, .. } if speed > 12.0 => return Ok(Some(kind)),
                    _ => {}
                }
            }
            if time > deadline {
                return Ok(Some(kind));
            }
        }
        if withheld.is_none() {
            println!("{time:4.1} s: {kind:?} × {began}, and on to {:.1}", hero.feet());
            assert!(began > 0);
        }
    }
    Ok(None)
}

fn main() -> Result<(), Error> {
    assert_eq!(play(None)?, None, "it gets to the end");
    for kind in COURSE {
        assert_eq!(play(Some(kind))?, Some(kind), "the leg needs its move");
    }
    println!("With any one move withheld, it fails on that move's leg.");
    Ok(())
}

#[test]
fn the_script_wins_with_every_move_and_no_fewer() {
    main().unwrap();
}
