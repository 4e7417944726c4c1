//! Each check, shown a tick that breaks it.

use super::*;
use crate::soak::script::Cue;
use crate::soak::subject::Bodily;
use crate::{Block, Level, Stage};
use surefoot::{Mover, MoverConfig};

fn at(x: Real) -> Vector {
    Vector::new(x, 0.01, 0.0)
}

/// A walk along X, on a floor with a wall whose face is at 0.
fn walk(from: Real, to: Real, asked: Real) -> Deed {
    Deed {
        cue: Cue { velocity: Vector::X * asked, dt: 1.0, ..Cue::default() },
        config: MoverConfig::default(),
        from: at(from),
        to: at(to),
        request: Some(Vector::X * asked),
        longest: asked.abs(),
        was_grounded: true,
        grounded: true,
        blocked: false,
        movement: None,
        pivot: None,
        differs: false,
        bodily: None,
    }
}

/// With no crush and no step.
fn plain_report() -> Option<surefoot::Movement> {
    let (stage, mover) = (Stage::ready(&Level::floor()), Mover::new(MoverConfig::default()).ok()?);
    mover.move_by(&stage.world.query_pipeline(), at(0.0), Vector::ZERO).ok()
}

fn first_fault(level: Level, deeds: &[Deed]) -> Option<FaultKind> {
    let level = level.with(Block::wall(3.0).cuboid());
    let stage = Stage::ready(&level);
    let site = Site::new(level, Pose::IDENTITY, 1.0, Some(Vector::splat(9.0)));
    let (mut examiner, witness) = (Examiner::new(&site, true), Witness::new(&site.survey, &stage));
    let evidence = Evidence {
        world: &stage.world,
        witness: &witness,
        hooks: 0.0,
        others: 0.0,
        is_batch: false,
    };
    deeds.iter().find_map(|deed| examiner.examine(&evidence, deed).err()).map(|(kind, _)| kind)
}

#[test]
fn each_kind_of_fault_is_seen() {
    let flight = Deed {
        was_grounded: false,
        grounded: false,
        from: at(-1.0) + Vector::Y,
        to: at(2.0) + Vector::Y,
        ..walk(-1.0, 2.0, 3.0)
    };
    let locked = MoverConfig::default().with_plane_lock(Vector::X);
    for (deeds, kind) in [
        (vec![walk(-2.0, -1.0, 1.0), walk(-1.0, -0.36, 1.0), walk(-0.36, -0.36, 1.0)], None),
        (vec![walk(-1.0, Real::NAN, 1.0)], Some(FaultKind::NotFinite)),
        (vec![walk(-1.0, -0.34, 1.0)], Some(FaultKind::Entered)),
        (
            vec![Deed { movement: plain_report(), ..walk(-0.3, -0.3, 1.0) }],
            Some(FaultKind::Overlap),
        ),
        (vec![flight], Some(FaultKind::PassedThrough)),
        (vec![walk(-8.0, -10.0, -2.0)], Some(FaultKind::PassedThrough)),
        (vec![walk(-3.0, -2.0, 0.9)], Some(FaultKind::TooFar)),
        (vec![Deed { config: locked, ..walk(-3.0, -2.0, 1.0) }], Some(FaultKind::OffPlane)),
        (vec![walk(-3.0, -2.99, 1.0)], Some(FaultKind::Stall)),
        (vec![walk(-3.0, -2.999, 0.0); 5], Some(FaultKind::Restless)),
        (vec![Deed { differs: true, ..walk(-2.0, -1.0, 1.0) }], Some(FaultKind::Replay)),
    ] {
        assert_eq!(first_fault(Level::floor(), &deeds), kind, "{deeds:?}");
    }
}

#[test]
fn a_cell_that_it_cannot_leave_is_a_trap() {
    let side = Block::between([0.37, 0.0, -0.5], [0.4, 3.0, 0.5]);
    let sides = [90.0, 180.0, 270.0].map(|yaw| side.turned(Vector::Y, yaw).moved(at(-0.36)));
    let deeds = [walk(-2.0, -0.36, 2.0), walk(-0.36, -0.36, 1.0)]
        .map(|deed| Deed { movement: plain_report(), ..deed });
    let level = Level::floor().with_blocks(crate::Build::Cuboids, sides);
    assert_eq!(first_fault(level, &deeds), Some(FaultKind::Trapped));
}

#[test]
fn going_to_and_fro_is_a_shake() {
    let swing = [walk(-0.36, -0.37, 1.0), walk(-0.37, -0.36, 1.0)];
    let swings = |count: usize| swing.iter().cycle().take(count).cloned().collect::<Vec<_>>();
    assert_eq!(first_fault(Level::floor(), &swings(8)), None);
    assert_eq!(first_fault(Level::floor(), &swings(9)), Some(FaultKind::Shake));
}

/// The hero stands at `at(-2.0)`, for one step of a second with a thing of this nature.
fn fault_with(nature: Nature, body: RigidBodyBuilder, deed: &Deed) -> Option<FaultKind> {
    let site = Site::new(Level::floor(), Pose::IDENTITY, 1.0, None);
    let mut stage = Stage::new(&site.level, 1.0);
    let mut witness = Witness::new(&site.survey, &stage);
    let sheet = ColliderBuilder::cuboid(0.01, 3.0, 3.0).sensor(true);
    let collider = stage.world.insert(body, sheet).1;
    witness.watch(&stage.world, collider, nature);
    (0..2).for_each(|_| witness.step(&mut stage));
    let evidence = Evidence {
        world: &stage.world,
        witness: &witness,
        hooks: 0.0,
        others: 0.0,
        is_batch: false,
    };
    Examiner::new(&site, false).examine(&evidence, deed).err().map(|(kind, _)| kind)
}

#[test]
fn faults_with_moving_things_are_seen() {
    // It goes from `x` to 2 further east, in the step that counts.
    let sheet = |x: Real| {
        RigidBodyBuilder::kinematic_velocity_based()
            .translation(at(x - 2.0))
            .linvel(Vector::X * 2.0)
    };
    let stands = |speed: Real| Deed {
        movement: plain_report(),
        bodily: Some(Bodily {
            pace: 1.0,
            shown: 0.0,
            speed,
            grasp: 0.0,
            shoves: false,
            events: Vec::new(),
            sensors: Vec::new(),
        }),
        ..walk(-2.0, -2.0, 0.0)
    };
    for (nature, x, speed, kind) in [
        (Nature::Machine, -4.5, 5.0, None),
        (Nature::Machine, -4.5, 6.0, Some(FaultKind::Thrown)),
        (Nature::Machine, -19.0, 2.0, Some(FaultKind::Thrown)),
        (Nature::Machine, -3.0, 0.0, Some(FaultKind::Crossed)),
        (Nature::Loose, -4.3, 0.0, Some(FaultKind::Overlap)),
        (Nature::Sensor, -4.5, 0.0, None),
        (Nature::Sensor, -4.3, 0.0, Some(FaultKind::Misread)),
    ] {
        assert_eq!(fault_with(nature, sheet(x), &stands(speed)), kind, "{nature:?} from {x}");
    }
}

#[test]
fn two_characters_in_one_place_are_merged() {
    let fault = |x: Real| {
        let pair = [0.0, x].map(|x| Deed { movement: plain_report(), ..walk(x, x, 0.0) });
        check_pairs(&pair, &mut Vec::new(), 1.0).err().map(|(kind, _)| kind)
    };
    assert_eq!([fault(0.7), fault(0.69)], [None, Some(FaultKind::Merged)]);
}

#[test]
fn a_body_that_gains_too_much_is_flung() {
    let level = Level::default().with_body(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    let mut stage = Stage::ready(&level);
    let witness = Witness::new(&Site::of(level).survey, &stage);
    let (before, body) = (loose_velocities(&witness, &stage.world), stage.body_handle(0));
    let mut fault = |speed: Real| {
        stage.world.bodies[body].set_linvel(Vector::X * speed, true);
        check_flings(&stage.world, &before, 5.0, 1.0).err().map(|(kind, _)| kind)
    };
    assert_eq!([fault(10.0), fault(13.0)], [None, Some(FaultKind::Flung)]);
}
