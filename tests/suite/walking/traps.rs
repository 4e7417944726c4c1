//! Places that are easier to walk into than out of.

use crate::harness::*;

#[test]
fn a_bottomless_crevice_narrower_than_the_capsule_is_walked_across() {
    let roof = |west: Real, east: Real| Block::between([west, -9.0, -9.0], [east, 0.0, 9.0]);
    for case in cases() {
        for speed in [0.5, 4.0] {
            let roofs = [roof(-9.0, 0.0), roof(0.56, 9.0)];
            let mut run = case.among(roofs, v(-1.0, case.skin(), 0.0)).noting(speed);
            let ticks = run.walk(Vector::X * speed, 2.5 / speed);
            assert_every(&ticks, "grounded", |tick| tick.grounded);
            assert!(run.feet().x > 1.3 && lowest(&ticks) < -0.05, "{}", run.feet());
        }
    }
}

#[test]
fn a_gap_that_leaves_most_of_the_skin_is_crossed_from_a_standstill() {
    // At faster rates no tick gets to the narrowest place, so the gap is closed both ways.
    for case in unbuilt_cases().filter(|case| case.spec.dt >= DT) {
        let apart = 0.1 + case.reach() - 0.2 * case.skin();
        let post = |z| ColliderBuilder::capsule_y(2.0, 0.1).translation(Vector::Z * z);
        let level = Level::floor().with(post(apart)).with(post(-apart));
        let mut run = case.within(level, v(-0.2, case.skin(), 0.0));
        run.walk(Vector::X * 0.5, 1.0);
        assert!(run.feet().x < 0.0);
        let ticks = run.walk(Vector::X * 4.0, 0.5);
        assert!(run.feet().x > 1.5 && run.least_gap(&ticks) > 0.49 * case.skin());
    }
}

#[test]
fn a_lip_over_the_step_height_is_a_wall_though_it_is_met_at_a_walkable_angle() {
    let stage = Stage::ready(&Level::floor().with(Block::wall(0.06).cuboid()));
    let mover = Mover::new(MoverConfig::default().with_step_height(0.03)).unwrap();
    let movement = mover
        .move_by(&stage.world.query_pipeline(), v(-0.3, 0.01, 0.0), v(0.15, 0.0, 0.0))
        .unwrap();
    assert!(movement.touched(surefoot::TouchKind::Wall));
    assert_at(movement.clip_velocity(v(1.0, 0.0, 1.0)), Vector::Z, 1e-4);
}

/// Two faces of a mesh that are a few degrees apart are one touch.
#[test]
fn of_two_faces_in_reach_the_nearer_stops_a_velocity() {
    let (config, tilt) = (MoverConfig::default(), 6.0);
    for (near, far) in [(0.0, tilt), (tilt, 0.0)] {
        let face = |degrees: Real, gap: Real| {
            Block::wall(4.0).moved([config.radius + gap, 0.0, 0.0]).turned(Vector::Y, degrees)
        };
        let faces = [face(near, config.skin), face(far, config.skin + 0.0005)];
        let stage = Stage::ready(&Level::default().with_blocks(Build::Mesh, faces));
        let inward = Rotation::from_rotation_y(near.to_radians()) * Vector::X;
        let mover = Mover::new(config).unwrap();
        let movement =
            mover.move_by(&stage.world.query_pipeline(), Vector::Y, 0.1 * inward).unwrap();
        assert_at(movement.clip_velocity(inward), Vector::ZERO, 1e-4);
    }
}

/// As after a spawn in a corridor that is a little too tight.
#[test]
fn a_slot_that_takes_some_of_the_skin_is_walked_both_ways() {
    for case in cases() {
        let half = case.reach() - 0.4 * case.skin();
        let wall = |side: Real| {
            Block::new([0.0, 1.5, side * (half + 0.1)], [8.0, 3.0, 0.2])
                .turned(Vector::Y, 0.03 * side)
        };
        for way in [1.0, -1.0] {
            let mut run = case.on_floor([wall(1.0), wall(-1.0)], 0.0, 0.0);
            assert!(run.feet().x.abs() < 0.01, "it is not pushed along the slot: {}", run.feet());
            let ticks = run.walk(Vector::X * (2.0 * way), 1.0);
            assert!(run.feet().x * way > 1.9 && run.least_gap(&ticks) > 0.0, "{}", run.feet());
        }
    }
}

/// Walls that lean by so little count as upright everywhere else.
#[test]
fn a_shaft_that_narrows_by_a_trace_is_stood_in_and_jumped_out_of() {
    for case in cases() {
        for degrees in [0.02, 0.05, 0.2] {
            let wall = |side: Real| {
                Block::new([0.0, 0.0, side * (case.reach() + 0.1)], [8.0, 12.0, 0.2])
                    .turned(Vector::X, degrees * side)
            };
            let mut run = case.among([wall(1.0), wall(-1.0)], Vector::Y).noting(degrees);
            run.wait(1.0);
            let wedged = run.feet();
            assert_every(&run.wait(0.2), "it stands", |tick| tick.grounded && tick.to == wedged);
            let jump = run.jump(Vector::ZERO, 1.0);
            assert_near(highest(&jump) - wedged.y, case.jump_height(), 0.1);
        }
    }
}
