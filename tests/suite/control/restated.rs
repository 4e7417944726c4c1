//! The scenes by which rapier tests its own controller, with the same figures, on the stand-in.
//!
//! The push on a collider that is offset from its body is `offset_collider_push`, among the props.

use crate::harness::*;
use std::f32::consts::FRAC_PI_4;
use surefoot::control::{
    CharacterCollision, EffectiveCharacterMovement, KinematicCharacterController,
};

/// A shape on a kinematic body, which follows each move at the next step.
struct Pawn {
    controller: KinematicCharacterController,
    shape: SharedShape,
    body: RigidBodyHandle,
    hits: Vec<CharacterCollision>,
}

impl Pawn {
    fn new(stage: &mut Stage, shape: SharedShape, centre: Vector) -> Self {
        let (body, _) = stage.world.insert(
            RigidBodyBuilder::kinematic_position_based().translation(centre),
            ColliderBuilder::new(shape.clone()),
        );
        Self { controller: Default::default(), shape, body, hits: Vec::new() }
    }

    fn ball(stage: &mut Stage, centre: Vector) -> Self {
        Self::new(stage, SharedShape::ball(0.5), centre)
    }

    fn filter(&self) -> QueryFilter<'static> {
        QueryFilter::new().exclude_rigid_body(self.body)
    }

    fn centre(&self, stage: &Stage) -> Vector {
        stage.world.bodies[self.body].next_position().translation
    }

    fn go(&mut self, stage: &mut Stage, request: Vector) -> EffectiveCharacterMovement {
        let pose = *stage.world.bodies[self.body].position();
        let queries = stage.world.query_pipeline_with_filter(self.filter());
        let movement =
            self.controller.move_shape(DT, &queries, &*self.shape.0, &pose, request, |hit| {
                self.hits.push(hit)
            });
        stage.world.bodies[self.body]
            .set_next_kinematic_translation(pose.translation + movement.translation);
        movement
    }
}

fn slab(centre: Vector, half: Vector) -> ColliderBuilder {
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(centre)
}

/// Two balls go up a gentle ramp to a steep one, with limits `margin` to each side of its angle.
fn assert_only_one_climbs(margin: Real, slide_angle: Real) {
    let steep: Real = 0.6;
    let level = Level::default()
        .with(slab(v(0.0, -0.1, 0.0), v(100.0, 0.1, 100.0)))
        .with(slab(v(2.1, 0.3, 0.0), v(2.0, 0.1, 2.0)).rotation(Vector::Z * 0.2))
        .with(
            slab(v(7.2, 1.6 + 2.0 * steep.sin(), 0.0), v(4.0, 0.1, 100.0))
                .rotation(Vector::Z * steep),
        );
    let mut stage = Stage::new(&level, DT);
    let mut pawns = [-1.0, 1.0].map(|side: Real| {
        let mut pawn = Pawn::ball(&mut stage, v(0.6 * side, 0.5, 0.0));
        pawn.controller.max_slope_climb_angle = steep + margin * side;
        pawn.controller.min_slope_slide_angle = slide_angle;
        pawn
    });
    for tick in 0..200 {
        stage.step();
        for pawn in &mut pawns {
            // Nothing slows the climber, so it would be over the crest in half the time.
            let run = if pawn.centre(&stage).x < 9.0 { 0.1 } else { 0.0 };
            let grounded = pawn.go(&mut stage, v(run, -0.1, 0.0)).grounded;
            assert!(grounded, "tick {tick}, at {}", pawn.centre(&stage));
        }
    }
    let [held, climber] = pawns.map(|pawn| pawn.centre(&stage));
    assert!((3.5..4.5).contains(&held.x) && held.y < 2.0, "{held}");
    assert!(climber.x > 9.0 && climber.y > 3.0, "{climber}");
}

#[test]
fn the_slope_limit_decides_who_climbs() {
    assert_only_one_climbs(0.003, 0.597);
}

#[test]
fn a_slope_that_is_neither_climbed_nor_slid_down_lifts_no_one_off_the_ground() {
    assert_only_one_climbs(0.003, FRAC_PI_4);
}

#[test]
fn a_thousandth_of_a_radian_decides_who_climbs() {
    assert_only_one_climbs(0.001, FRAC_PI_4);
}

#[test]
fn a_kilometre_of_floor_is_ground_throughout_with_or_without_the_snap() {
    // Its top is at 0.5, so both balls start sunk to their centres.
    let floor = slab(v(0.0, -0.5, 0.0), v(1001.0, 1.0, 1001.0));
    let mut stage = Stage::new(&Level::default().with(floor), DT);
    let starts = [v(-0.6, 0.5, 0.0), v(0.6, 0.5, 0.0)];
    let mut pawns = starts.map(|start| Pawn::ball(&mut stage, start));
    pawns[0].controller.snap_to_ground = None;
    for tick in 0..10_000 {
        stage.step();
        for pawn in &mut pawns {
            let grounded = pawn.go(&mut stage, v(0.1, -0.1, 0.1)).grounded;
            assert!(grounded, "tick {tick}, at {}", pawn.centre(&stage));
        }
    }
    // rapier's test asks for 930 and 960 m. Only the rounding of the sum is allowed here.
    for (pawn, start) in pawns.iter().zip(starts) {
        assert_at(pawn.centre(&stage), start + v(1000.0, 0.51, 1000.0), 0.2);
        assert_near(pawn.centre(&stage).y, 1.01, 1e-3);
    }
}

#[test]
fn with_up_along_minus_y_a_slab_overhead_is_ground() {
    let level = Level::default().with(slab(v(0.0, 0.6, 0.0), v(10.0, 0.1, 10.0)));
    let mut stage = Stage::new(&level, DT);
    let mut pawn = Pawn::ball(&mut stage, Vector::ZERO);
    pawn.controller.up = Vector::NEG_Y;
    stage.step();
    let movement = pawn.go(&mut stage, v(0.1, 0.0, 0.0));
    assert!(movement.grounded);
    assert_at(movement.translation, v(0.1, -0.01, 0.0), 1e-4);
}

#[test]
fn of_two_boxes_in_touch_only_the_one_ahead_is_pushed() {
    let halves = [-0.25, 0.25]
        .map(|y| (Pose::translation(0.0, y, 0.0), SharedShape::cuboid(0.5, 0.25, 0.5)));
    // The compound goes to rapier's controller, and the ball does not.
    for shape in [SharedShape::compound(halves.to_vec()), SharedShape::ball(0.5)] {
        let floor = Level::default().with(slab(v(0.0, -0.6, 0.0), v(10.0, 0.1, 10.0)));
        let level = [Vector::X, Vector::Z].into_iter().fold(floor, |level, centre| {
            let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5);
            level.with_body(RigidBodyBuilder::dynamic().translation(centre), cube)
        });
        let mut stage = Stage::new(&level, DT);
        stage.world.gravity = Vector::ZERO;
        let mut pawn = Pawn::new(&mut stage, shape, Vector::ZERO);
        stage.step();
        pawn.go(&mut stage, v(0.1, 0.0, 0.0));
        assert!(pawn.hits.iter().any(|hit| hit.handle == stage.colliders[1]));

        let world = &mut stage.world;
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            pawn.filter(),
        );
        let Pawn { controller, shape, hits, .. } = &pawn;
        controller.solve_character_collision_impulses(DT, &mut queries, &*shape.0, 1.0, hits);
        assert!(stage.body(1).linvel().x > 0.0);
        assert_eq!(stage.body(2).linvel(), Vector::ZERO);
    }
}

#[test]
fn a_moving_wall_sweeps_an_idle_ball_along_in_mid_air() {
    let wall = ColliderBuilder::cuboid(0.5, 2.0, 2.0);
    let level =
        Level::default().with_machine(wall, |time| Pose::translation(2.0 * time - 3.0, 0.0, 0.0));
    let mut stage = Stage::new(&level, DT);
    let mut pawn = Pawn::ball(&mut stage, Vector::ZERO);
    for _ in 0..240 {
        stage.step();
        pawn.go(&mut stage, Vector::ZERO);
        assert!(pawn.centre(&stage).x - stage.body(0).translation().x >= 1.0);
    }
    assert_at(pawn.centre(&stage), v(6.01, 0.0, 0.0), 1e-3);
}

#[test]
fn a_ball_inside_a_box_leaves_by_the_nearest_face_in_one_idle_move() {
    let mut stage = Stage::new(&Level::default().with(slab(Vector::ZERO, Vector::ONE)), DT);
    let mut pawn = Pawn::ball(&mut stage, v(0.8, 0.3, 0.0));
    for _ in 0..20 {
        stage.step();
        pawn.go(&mut stage, Vector::ZERO);
        assert_at(pawn.centre(&stage), v(1.51, 0.3, 0.0), 1e-3);
    }
}
