//! Each check, shown a tick that breaks it.

use super::*;
use crate::soak::script::Cue;
use crate::{Block, Level};
use surefoot::MoverConfig;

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
        differs: false,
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
    let mut examiner = Examiner::new(&site);
    deeds.iter().find_map(|deed| examiner.examine(&stage, deed).err()).map(|(kind, _)| kind)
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
