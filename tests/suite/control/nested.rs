//! A move that is made from the callback of another.

use crate::harness::*;
use surefoot::control::{CharacterLength, KinematicCharacterController};

#[test]
fn a_move_from_a_callback_with_other_settings_disturbs_neither() {
    let stage = Stage::ready(&Level::floor());
    let (queries, pose) = (stage.world.query_pipeline(), Pose::translation(0.0, 1.0, 0.0));
    let drop = |offset: Real, on_hit: &mut dyn FnMut()| {
        let offset = CharacterLength::Absolute(offset);
        let controller = KinematicCharacterController { offset, ..Default::default() };
        let request = v(0.1, -1.0, 0.0);
        controller
            .move_shape(DT, &queries, &Ball::new(0.5), &pose, request, |_| on_hit())
            .translation
    };
    let [thin, thick] = [0.01, 0.2].map(|offset| drop(offset, &mut || {}));
    assert!((thick.y - thin.y - 0.19).abs() < 1e-3);

    // The outer settings are new in the first round, and those of the last call in the second.
    for _ in 0..2 {
        let mut inner = Vec::new();
        assert_eq!(drop(0.01, &mut || inner.push(drop(0.2, &mut || {}))), thin);
        assert_eq!(inner, [thick]);
        assert_eq!(drop(0.01, &mut || {}), thin);
    }
}
