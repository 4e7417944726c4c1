//! One random game, in which characters often stand still, and the world is edited around them.

use super::world::{Site, between, within};
use crate::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use crate::moves::Moves;
use crate::{Batch, BatchOptions, Character, CharacterConfig, Intent, UpdateOptions, forward};
use fastrand::Rng;
use rapier3d::prelude::*;

const TICKS: usize = 300;
/// A batch of no more is planned on the thread that calls it, which has the switches.
const CHARACTERS: usize = 4;

fn config(random: &mut Rng, site: &Pose) -> CharacterConfig {
    let mut config = CharacterConfig::default().with_shoving(random.u8(..4) == 0);
    config.collision_groups.filter = Group::GROUP_1;
    config.mover.up = site.rotation * Vector::Y;
    config.mover.plane_lock = (random.u8(..8) == 0).then_some(site.rotation * Vector::Z);
    config.mover.snap_distance *= [1.0, 1.0, 1.0, 0.0][random.usize(..4)];
    config.mover.skin *= [1.0, 1.0, 0.1, 5.0][random.usize(..4)];
    config.momentum.off_lips = random.u8(..4) == 0;
    config
}

fn intent(random: &mut Rng, site: &Pose) -> Intent {
    let way = site.rotation * forward(between(random, -3.0, 3.0)) * between(random, 0.0, 12.0);
    match random.u8(..16) {
        0..4 => Intent::velocity(way).jump(random.u8(..3) == 0),
        4 => Intent::driven(way),
        5 => Intent::idle().crouch(true),
        6 => Intent::idle().face(between(random, -3.0, 3.0)),
        7 => Intent::idle().jump(true),
        _ => Intent::idle(),
    }
}

/// What a game does to a character between updates.
fn meddle(random: &mut Rng, site: &mut Site, character: &mut Character) {
    let done = match random.u8(..6) {
        0 => character.knock_back(within(random, 2.0)),
        1 => character.set_yaw(between(random, -3.0, 3.0)),
        2 => character.set_config(config(random, &site.site)),
        3 => character.set_moves(if random.bool() { Moves::all() } else { Moves::default() }),
        4 => {
            let body = &mut site.world.bodies[character.body()];
            return body.set_translation(body.translation() + within(random, 0.5), true);
        }
        _ => character.teleport(&mut site.world, site.site * within(random, 3.0).with_y(1.0)),
    };
    done.expect("valid input");
}

/// A move of `control` from about where a character stands.
fn control_move(random: &mut Rng, world: &PhysicsWorld, character: &Character) -> String {
    let mover = character.config().mover;
    let controller = KinematicCharacterController {
        up: mover.up,
        offset: CharacterLength::Absolute(mover.skin),
        autostep: (random.u8(..8) > 0).then(CharacterAutostep::default),
        slide: random.u8(..16) > 0,
        ..Default::default()
    };
    let shape = Capsule::new_y(0.5 * mover.height - mover.radius, mover.radius);
    let pose = character.pose() * Pose::from_translation(Vector::Y * (0.5 * mover.height));
    let request =
        character.frame() * within(random, 0.1) * [0.0, 1e-5, 1.0, 1.0, 3.0][random.usize(..5)];
    let filter = QueryFilter::new().exclude_rigid_body(character.body());
    let (queries, mut hits) = (world.query_pipeline_with_filter(filter), Vec::new());
    let made = controller.move_shape(0.02, &queries, &shape, &pose, request, |it| hits.push(it));
    format!("{made:?} {hits:?}")
}

/// All that came of it, a line at a time. A float's debug form tells every bit.
pub fn play(seed: u64) -> Vec<String> {
    let random = &mut Rng::with_seed(seed);
    let mut site = Site::new(random);
    let (place, is_batch, is_hooked) = (site.site, random.u8(..3) == 0, random.bool());
    let spawn = |_| {
        let feet = place * within(random, 2.0).with_y(1.5);
        Character::spawn(&mut site.world, config(random, &place), feet).expect("valid input")
    };
    let mut characters: [Character; CHARACTERS] = std::array::from_fn(spawn);
    let (mut intents, mut batch, mut lines) =
        ([Intent::idle(); CHARACTERS], Batch::new(), Vec::new());
    let mut filter = QueryFilter::new();
    for _ in 0..TICKS {
        let (one, is_early) = (random.usize(..CHARACTERS), random.bool());
        // An edit after the step is one that the broad phase does not know of.
        if !is_early {
            site.world.step();
        }
        let character = &mut characters[one];
        match random.u8(..120) {
            0..8 => {
                let touched: Vec<_> = character.state().colliders().collect();
                site.edit(random, character.feet(), &touched);
            }
            8..18 => intents[one] = intent(random, &place),
            18 | 19 => meddle(random, &mut site, character),
            20 => site.world.integration_parameters.dt = [0.01, 0.02][random.usize(..2)],
            21 => filter.flags.toggle(QueryFilterFlags::EXCLUDE_SENSORS),
            22..26 => site.mend_floor(),
            _ if (character.feet() - place.translation).length() > 9.0 => {
                character.teleport(&mut site.world, place * Vector::Y).expect("valid input");
            }
            _ => {}
        }
        if is_early {
            site.world.step();
        }

        let Site { world, responses, .. } = &mut site;
        lines.push(control_move(random, world, &characters[one]));
        if is_batch {
            let options = BatchOptions::default();
            let options = if is_hooked { options.with_hooks(responses) } else { options };
            let reports = batch.update_with(world, &mut characters, &intents, options);
            lines.extend(reports.expect("an intent each").map(|it| format!("{it:?}")));
        } else {
            let options = UpdateOptions::default().with_filter(filter);
            let options = if is_hooked { options.with_hooks(responses) } else { options };
            for (character, intent) in characters.iter_mut().zip(intents) {
                lines.push(format!("{:?}", character.update_with(world, intent, options)));
            }
        }
        for character in &characters {
            let body = world.bodies[character.body()].position();
            lines.push(format!("{:?} {body:?}", character.state()));
        }
    }
    lines
}
