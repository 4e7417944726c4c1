//! A game's use of the controller, and the effect of each field, as both controllers show it.

use super::control::{
    CharacterAutostep, CharacterCollision, CharacterLength, EffectiveCharacterMovement,
    KinematicCharacterController,
};
use crate::harness::*;

const OFFSET: Real = 0.02;

fn controller() -> KinematicCharacterController {
    KinematicCharacterController { offset: CharacterLength::Absolute(OFFSET), ..Default::default() }
}

struct Player {
    stage: Stage,
    shape: SharedShape,
    pose: Pose,
    collisions: Vec<CharacterCollision>,
}

impl Player {
    /// A 1.6 m capsule, standing with its feet at `x`, `y`.
    fn new(level: Level, x: Real, y: Real) -> Self {
        let pose = Pose::translation(x, y + 0.8 + OFFSET, 0.0);
        Self {
            stage: Stage::ready(&level),
            shape: SharedShape::capsule_y(0.5, 0.3),
            pose,
            collisions: Vec::new(),
        }
    }

    fn feet(&self) -> Vector {
        self.pose.translation - Vector::Y * 0.8
    }

    fn go(
        &mut self,
        controller: KinematicCharacterController,
        request: Vector,
        ticks: usize,
    ) -> Vec<EffectiveCharacterMovement> {
        let queries = self.stage.world.query_pipeline();
        let tick = |_| {
            let movement =
                controller.move_shape(DT, &queries, &*self.shape.0, &self.pose, request, |hit| {
                    self.collisions.push(hit)
                });
            self.pose.translation += movement.translation;
            movement
        };
        (0..ticks).map(tick).collect()
    }
}

fn floor_with(block: Block) -> Level {
    Level::default()
        .with(Block::new([0.0, -0.5, 0.0], [20.0, 1.0, 20.0]).cuboid())
        .with(block.cuboid())
}

#[test]
fn the_fields_and_defaults_are_rapiers() {
    let ours = KinematicCharacterController::default();
    assert_eq!(
        format!("{ours:?}"),
        format!("{:?}", surefoot::rapier3d::control::KinematicCharacterController::default())
    );
    let KinematicCharacterController {
        up,
        offset: _,
        slide,
        autostep: _,
        max_slope_climb_angle: _,
        min_slope_slide_angle: _,
        snap_to_ground: _,
        normal_nudge_factor: _,
    } = ours;
    assert!(slide && up == Vector::Y);
}

#[test]
fn up_says_which_surface_is_ground() {
    let grounded = |up| {
        let mut player =
            Player::new(floor_with(Block::new([0.0, 3.5, 0.0], [9.0, 1.0, 9.0])), 0.0, 1.0);
        player.go(KinematicCharacterController { up, ..controller() }, v(0.0, 0.1, 0.0), 9)[8]
            .grounded
    };
    assert_eq!([Vector::Y, Vector::NEG_Y].map(grounded), [false, true]);
}

#[test]
fn offset_is_the_gap_and_a_relative_one_scales_with_the_height() {
    for (offset, gap) in
        [(CharacterLength::Absolute(0.1), 0.1), (CharacterLength::Relative(0.1), 0.16)]
    {
        let mut player = Player::new(floor_with(Block::wall(3.0)), -3.0, 1.0);
        player.go(KinematicCharacterController { offset, ..controller() }, v(0.0, -2.0, 0.0), 1);
        assert_near(player.feet().y, gap, 1e-3);
    }
}

#[test]
fn slide_goes_on_along_a_wall() {
    for (slide, z) in [(true, 2.0), (false, 0.68)] {
        let mut player = Player::new(floor_with(Block::wall(9.0)), -1.0, 2.0);
        player.go(KinematicCharacterController { slide, ..controller() }, v(2.0, 0.0, 2.0), 1);
        assert_at(player.feet(), v(-0.32, 2.02, z), 0.01);
    }
}

fn climbs(level: Level, autostep: Option<CharacterAutostep>) -> bool {
    let mut player = Player::new(level, -1.0, 0.0);
    player.go(KinematicCharacterController { autostep, ..controller() }, v(0.05, 0.0, 0.0), 27);
    player.feet().y > 0.3
}

fn autostep(
    max_height: Real,
    min_width: Real,
    include_dynamic_bodies: bool,
) -> Option<CharacterAutostep> {
    let [max_height, min_width] = [max_height, min_width].map(CharacterLength::Absolute);
    Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies })
}

#[test]
fn autostep_climbs_up_to_its_max_height() {
    let steps = [None, autostep(0.1, 0.2, true), autostep(0.4, 0.2, true)];
    assert_eq!(steps.map(|step| climbs(floor_with(Block::wall(0.35)), step)), [false, false, true]);
}

#[test]
fn autostep_needs_its_min_width() {
    let shelf =
        || floor_with(Block::wall(0.35)).with(Block::wall(3.0).moved([0.6, 0.0, 0.0]).cuboid());
    assert_eq!([0.4, 0.8].map(|width| climbs(shelf(), autostep(0.4, width, true))), [true, false]);
}

#[test]
fn autostep_can_leave_out_dynamic_bodies() {
    let pallet = Block::wall(0.35).cuboid();
    let level = || {
        floor_with(Block::wall(3.0).moved([9.0, 0.0, 0.0]))
            .with_body(RigidBodyBuilder::dynamic().locked_axes(LockedAxes::all()), pallet.clone())
    };
    assert_eq!(
        [true, false].map(|include| climbs(level(), autostep(0.4, 0.2, include))),
        [true, false]
    );
}

#[test]
fn max_slope_climb_angle_limits_what_is_walked_up() {
    let climbs = |limit: Real| {
        let mut player = Player::new(floor_with(Block::slope(30.0, 9.0)), -1.0, 0.0);
        player.go(
            KinematicCharacterController {
                max_slope_climb_angle: limit.to_radians(),
                ..controller()
            },
            v(0.05, -0.002, 0.0),
            80,
        );
        player.feet().y > 0.5
    };
    assert_eq!([20.0, 40.0].map(climbs), [false, true]);
}

#[test]
fn min_slope_slide_angle_says_what_is_slid_down() {
    for (slope, angle, slides) in
        [(30.0, 20.0, true), (30.0, 40.0, false), (55.0, 45.0, true), (55.0, 60.0, false)]
    {
        let mut player =
            Player::new(Level::of(Build::Cuboids, [Block::slope(slope, 9.0)]), 0.0, 0.3);
        let moves = player.go(
            KinematicCharacterController {
                min_slope_slide_angle: Real::to_radians(angle),
                ..controller()
            },
            v(0.0, -0.05, 0.0),
            40,
        );
        assert_eq!(
            (player.feet().x < -0.3, moves[39].is_sliding_down_slope),
            (slides, slides),
            "{slope}° with {angle}°"
        );
    }
}

#[test]
fn snap_to_ground_follows_a_drop_within_its_distance() {
    let height = |snap: Option<Real>| {
        let mut player = Player::new(floor_with(Block::wall(0.25)), 0.5, 0.25);
        let snap_to_ground = snap.map(CharacterLength::Absolute);
        player.go(
            KinematicCharacterController { snap_to_ground, ..controller() },
            v(-0.15, 0.0, 0.0),
            12,
        );
        player.feet().y
    };
    assert_eq!([None, Some(0.02), Some(0.4)].map(|snap| height(snap) < 0.03), [false, false, true]);
}

#[test]
fn a_collision_has_the_obstacle_in_world_space_and_the_character_in_its_own() {
    let mut player = Player::new(floor_with(Block::wall(9.0)), -1.0, 2.0);
    player.pose.rotation = Rotation::from_rotation_y(1.0);
    let start = player.pose.translation;
    player.go(controller(), v(0.75, 0.0, 0.0), 1);
    let CharacterCollision {
        handle,
        character_pos,
        translation_applied,
        translation_remaining,
        hit,
    } = player.collisions[0];
    assert_eq!(handle, player.stage.colliders[1]);
    assert_at(translation_applied, v(0.68, 0.0, 0.0), 0.011);
    assert_at(translation_applied + translation_remaining, v(0.75, 0.0, 0.0), 1e-4);
    assert_at(character_pos.translation, start + translation_applied, 1e-5);
    assert_at(hit.normal1, Vector::NEG_X, 1e-2);
    assert_at(character_pos.rotation * hit.normal2, Vector::X, 1e-2);
    assert_near(hit.witness1.x, 0.0, 1e-3);
    assert_near((character_pos * hit.witness2).x, -OFFSET, 0.011);
    assert_near(hit.time_of_impact, translation_applied.length(), 1e-4);
}

#[test]
fn every_shape_lands_on_the_floor() {
    let offset_capsule = SharedShape::capsule(v(0.2, 0.0, 0.0), v(0.2, 1.0, 0.0), 0.25);
    for (shape, rest) in [
        (SharedShape::ball(0.5), 0.5),
        (offset_capsule, 0.25),
        (SharedShape::capsule_x(0.5, 0.3), 0.3),
        (SharedShape::cuboid(0.3, 0.6, 0.3), 0.6),
    ] {
        let mut player = Player { shape, ..Player::new(floor_with(Block::wall(1.0)), -3.0, 1.0) };
        assert!(player.go(controller(), v(0.0, -3.0, 0.0), 1)[0].grounded);
        assert_near(player.pose.translation.y, rest + OFFSET, 1e-3);
    }
}

#[test]
fn collision_impulses_push_a_dynamic_body_away() {
    let level = Level::default().with_body(
        RigidBodyBuilder::dynamic().gravity_scale(0.0).translation(v(0.85, 0.82, 0.0)),
        ColliderBuilder::ball(0.5).mass(20.0),
    );
    let mut player = Player::new(level, 0.0, 0.0);
    player.go(controller(), v(0.1, 0.0, 0.0), 1);
    let world = &mut player.stage.world;
    let mut queries = world.broad_phase.as_query_pipeline_mut(
        world.narrow_phase.query_dispatcher(),
        &mut world.bodies,
        &mut world.colliders,
        QueryFilter::new(),
    );
    controller().solve_character_collision_impulses(
        DT,
        &mut queries,
        &*player.shape.0,
        80.0,
        &player.collisions,
    );
    // What is left of the move, 0.06 to 0.07 m in a tick, shared between 80 and 20 kg.
    assert_at(player.stage.body(0).linvel(), v(3.12, 0.0, 0.0), 0.26);
}
