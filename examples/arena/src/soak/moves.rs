//! Random built-in moves, and the most speed that they can give.

use crate::levels::between;
use fastrand::Rng;
use rapier3d::prelude::*;
use surefoot::moves::*;
use surefoot::{Character, CharacterEvent};

/// In metres. Each is on in two of three.
pub fn random(random: &mut Rng) -> Moves {
    let mut some = random.fork();
    let mut is_on = || some.u8(..3) > 0;
    let mut upto = |high: Real| between(random, 0.05 * high, high);
    let dash = Dash::default().with_distance(upto(8.0)).with_duration(0.05 + upto(0.4));
    let wall_jump = WallJump::default().with_height(upto(2.5)).with_speed(upto(8.0));
    let mantle = Mantle::default().with_height(upto(2.5)).with_reach(upto(0.5));
    let hang = Hang::default().with_hands(0.5 + upto(1.0)).with_reach(upto(0.5));
    let swim = Swim::default().with_drag(0.5 + upto(10.0)).with_draft(0.1 + upto(0.9));
    let guard = LedgeGuard::default().with_drop(upto(1.5)).with_only_crouched(is_on());
    Moves::default()
        .with_air_jump(is_on().then_some(AirJump::default().with_height(upto(2.5))))
        .with_dash(is_on().then_some(dash))
        .with_wall_slide(is_on().then_some(WallSlide::default().with_speed(upto(4.0))))
        .with_wall_jump(is_on().then_some(wall_jump.with_reach(upto(0.5))))
        .with_crouch_jump(is_on().then_some(CrouchJump::default().with_share(upto(1.0))))
        .with_mantle(is_on().then_some(mantle.with_speed(0.5 + upto(8.0))))
        .with_hang(is_on().then_some(hang))
        .with_ladder(is_on().then_some(Ladder::default().with_speed(upto(6.0))))
        .with_swim(is_on().then_some(swim.with_buoyancy(upto(3.0))))
        .with_ledge_guard(is_on().then_some(guard))
        .with_flat_foot(is_on().then_some(FlatFoot::default().with_size(upto(1.0))))
}

/// The most speed that a character's moves can add in one tick.
pub fn speed(hero: &Character) -> Real {
    let (moves, config) = (hero.moves(), hero.config());
    let rise = |height: Real| (2.0 * config.gravity * height).sqrt();
    let pull = 3.0 * config.mover.height;
    [
        moves.air_jump.map(|it| rise(it.height)),
        moves.dash.map(|it| it.distance / it.duration),
        moves.wall_jump.map(|it| rise(it.height) + it.speed),
        moves.mantle.map(|it| it.speed),
        moves.hang.map(|it| it.shimmy_speed + pull),
        moves.ladder.map(|it| 2.0 * it.speed + it.leap_speed + rise(it.leap_height)),
        moves.swim.map(|it| 2.0 * it.speed + it.buoyancy + pull),
    ]
    .into_iter()
    .flatten()
    .fold(0.0, Real::max)
}

/// The reach of a wall jump that these events begin, for a character that leaves the wall at `speed`.
pub fn grasp(hero: &Character, events: &[CharacterEvent], speed: Real) -> Real {
    let begins = |it: &_| matches!(it, CharacterEvent::MoveBegan { kind: Move::WallJump, .. });
    let jump = hero.moves().wall_jump.filter(|_| events.iter().any(begins));
    jump.map_or(0.0, |it| it.reach + speed * hero.config().coyote_time)
}
