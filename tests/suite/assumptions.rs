//! What surefoot relies on in rapier, so that a release which changes it is noticed.

use crate::harness::*;
use arena::driver::Controller;
use surefoot::UpdateOptions;
use surefoot::rapier3d::control::KinematicCharacterController as Settings;

fn loose(x: Real, y: Real) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(v(x, y, 0.0))
}

fn cube() -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 0.5, 0.5)
}

/// Its top is level with its body.
fn deck() -> ColliderBuilder {
    Block::new([0.0, -0.1, 0.0], [8.0, 0.2, 8.0]).cuboid()
}

fn standing(level: &Level) -> Game {
    Game::standing(level, CharacterConfig::default())
}

/// What surefoot's and rapier's controllers make of one move by a ball of radius 0.5.
fn both(world: &PhysicsWorld, filter: QueryFilter<'_>, at: Vector, by: Vector) -> [Vector; 2] {
    let (queries, pose) = (world.query_pipeline_with_filter(filter), Pose::from_translation(at));
    [Controller::Ours(Default::default()), Controller::Rapier(Settings::default())].map(|either| {
        either.move_shape(DT, &queries, &Ball::new(0.5), &pose, by, |_| {}).translation
    })
}

/// Whether each controller gets through a cube at the origin.
fn passes(world: &PhysicsWorld, filter: QueryFilter<'_>) -> [bool; 2] {
    both(world, filter, v(-2.0, 0.0, 0.0), Vector::X * 4.0).map(|moved| moved.x > 3.9)
}

/// What rapier's own ray meets on its way down to the origin.
fn seen_from_above(world: &PhysicsWorld) -> Option<ColliderHandle> {
    let ray = Ray::new(Vector::Y * 9.0, Vector::NEG_Y);
    world.cast_ray(&ray, 8.5, true, QueryFilter::new()).map(|(handle, _)| handle)
}

#[test]
fn every_set_of_filter_flags_leaves_out_what_it_does_for_rapier() {
    use RigidBodyType::*;
    for kind in [Fixed, Dynamic, KinematicPositionBased, KinematicVelocityBased] {
        let body = RigidBodyBuilder::new(kind).gravity_scale(0.0);
        let stage = Stage::ready(&Level::default().with_body(body, cube()));
        for flags in (0..=QueryFilterFlags::all().bits()).map(QueryFilterFlags::from_bits_truncate)
        {
            let [ours, rapier] = passes(&stage.world, flags.into());
            assert_eq!(ours, rapier, "{kind:?} under {flags:?}");
        }
        assert_eq!(passes(&stage.world, QueryFilter::new()), [false; 2]);
        let without = QueryFilter::new().exclude_rigid_body(stage.body_handle(0));
        assert_eq!(passes(&stage.world, without), [true; 2]);
    }
}

#[test]
fn a_one_sided_match_of_groups_blocks_only_if_both_sides_test_with_or() {
    use InteractionTestMode::{And, Or};
    for (ours, theirs) in [(And, And), (And, Or), (Or, And), (Or, Or)] {
        let groups = InteractionGroups::new(Group::GROUP_2, Group::GROUP_3, theirs);
        let wall = Block::wall(3.0).moved([1.0, 0.0, 0.0]).cuboid().collision_groups(groups);
        let config = CharacterConfig::default().with_collision_groups(InteractionGroups::new(
            Group::GROUP_1,
            Group::GROUP_2,
            ours,
        ));
        let mut game = Game::standing(&Level::floor().with(wall), config);
        assert_eq!(game.play(east(3.0), 60)[59].x < 1.0, (ours, theirs) == (Or, Or));
    }
}

#[test]
fn solver_groups_and_contact_skin_mean_nothing_to_a_move() {
    let ghost = cube().solver_groups(InteractionGroups::none()).contact_skin(0.2);
    let stage = Stage::ready(&Level::default().with(ghost));
    for moved in both(&stage.world, QueryFilter::new(), v(-2.0, 0.0, 0.0), Vector::X * 4.0) {
        assert_near(moved.x, 0.99, 2e-3);
    }
}

#[test]
fn the_solver_still_meets_a_body_that_only_the_filter_leaves_out() {
    let level = Level::floor().with_body(loose(2.0, 0.5), cube().mass(5000.0));
    let Game { mut stage, mut hero, .. } = standing(&level);
    let options = UpdateOptions::default().with_filter(QueryFilter::exclude_dynamic());
    for _ in 0..120 {
        stage.step();
        hero.update_with(&mut stage.world, east(1.0), options).unwrap();
    }
    assert_near(hero.feet().x, 2.0, 1e-3);
    assert!(stage.body(1).translation().x > 2.2);
}

#[test]
fn a_body_with_a_contact_skin_is_no_easier_to_push() {
    for skin in [0.0, 0.02, 0.05] {
        let heavy = cube().mass(5000.0).contact_skin(skin);
        let mut game = standing(&Level::floor().with_body(loose(2.0, 0.5 + skin), heavy));
        game.play(east(3.0), 300);
        assert_near(game.stage.body(1).translation().x, 2.0, 0.02);
    }
}

#[test]
fn a_kinematic_body_whose_first_collider_is_a_trigger_capsule_is_solid() {
    let trigger =
        ColliderBuilder::capsule_y(1.0, 1.0).sensor(true).solver_groups(InteractionGroups::none());
    let level = Level::default().with_body(RigidBodyBuilder::kinematic_position_based(), trigger);
    let mut stage = Stage::new(&level, DT);
    stage.world.insert_collider(cube(), Some(stage.body_handle(0)));
    stage.step();
    assert_eq!(passes(&stage.world, QueryFilter::new().exclude_sensors()), [false; 2]);
}

#[test]
fn a_body_is_gone_once_disabled_and_back_a_step_after_it_is_enabled() {
    let mut stage = Stage::ready(&Level::default().with_body(RigidBodyBuilder::fixed(), cube()));
    let handle = stage.body_handle(0);
    for (enabled, before_the_step) in [(false, [true, false]), (true, [true, true])] {
        stage.world.bodies[handle].set_enabled(enabled);
        assert_eq!(passes(&stage.world, QueryFilter::new()), before_the_step);
        stage.step();
        assert_eq!(passes(&stage.world, QueryFilter::new()), [!enabled; 2]);
    }
}

#[test]
fn a_character_whose_body_is_disabled_stays_out_of_rapiers_queries() {
    let mut game = standing(&Level::floor());
    game.stage.world.bodies[game.hero.body()].set_enabled(false);
    game.play(east(0.1), 10);
    assert_eq!(seen_from_above(&game.stage.world), None);
}

#[test]
fn a_character_in_the_slots_of_a_removed_one_is_seen_before_and_after_the_step() {
    let Game { mut stage, mut hero, .. } = standing(&Level::floor());
    hero.teleport(&mut stage.world, [50.0, 0.01, 0.0]).unwrap();
    for _ in 0..4 {
        hero.despawn(&mut stage.world).unwrap();
        hero = Character::spawn(&mut stage.world, Default::default(), [0.0, 0.01, 0.0]).unwrap();
        assert!(hero.collider().into_raw_parts().0 <= 2, "a slot is used again");
        assert_eq!(seen_from_above(&stage.world), Some(hero.collider()));
        stage.step();
        assert_eq!(seen_from_above(&stage.world), Some(hero.collider()));
    }
}

#[test]
fn a_collider_in_the_slot_of_the_ridden_one_is_new_ground() {
    let platform = RigidBodyBuilder::kinematic_position_based;
    let mut game = standing(&Level::default().with_body(platform(), deck()));
    let (old, body) = (game.stage.colliders[0], game.stage.body_handle(0));
    game.stage.world.remove_body(body);
    let (_, new) = game.stage.world.insert(platform().translation(Vector::X), deck());
    assert_eq!(old.into_raw_parts().0, new.into_raw_parts().0);
    let report = game.hero.update(&mut game.stage.world, Intent::idle()).unwrap();
    assert_eq!(report.movement.support.ground().unwrap().collider, new);
    assert_eq!(report.movement.carried, Vector::ZERO);
}

#[test]
fn an_idle_character_sleeps_and_what_slept_on_its_head_falls_when_it_leaves() {
    for teleports in [false, true] {
        let hat = loose(0.0, 2.4).locked_axes(LockedAxes::ROTATION_LOCKED);
        let mut game = standing(&Level::floor().with_body(hat, cube()));
        game.play(Intent::idle(), 400);
        let hat = game.stage.body(1);
        assert!(hat.is_sleeping() && hat.translation().y > 2.2, "{}", hat.translation());
        assert!(game.stage.world.bodies[game.hero.body()].is_sleeping());
        if teleports {
            game.hero.teleport(&mut game.stage.world, [9.0, 0.01, 0.0]).unwrap();
        }
        game.play(east(5.0), 120);
        assert_near(game.stage.body(1).translation().y, 0.5, 0.02);
    }
}

#[test]
fn a_sleeping_platform_carries_from_the_step_in_which_it_wakes() {
    for driver in DRIVERS {
        let level =
            Level::default().with_body(RigidBodyBuilder::kinematic_velocity_based(), deck());
        let mut run = Case::plain(driver, scene_spec()).start(level, Vector::Y * 0.01);
        run.wait(5.0);
        assert!(run.stage.body(0).is_sleeping());
        let handle = run.stage.body_handle(0);
        run.stage.world.bodies[handle].set_linvel(v(2.0, 1.0, 0.0), true);
        run.wait(0.5);
        assert_at(run.feet(), v(1.0, 0.51, 0.0), 1e-3);
    }
}

#[test]
fn a_platform_that_sleeps_on_with_a_velocity_carries_no_one() {
    let body = RigidBodyBuilder::kinematic_velocity_based().sleeping(true);
    let mut stage = Stage::ready(&Level::default().with_body(body, deck()));
    let handle = stage.body_handle(0);
    (0..300).for_each(|_| stage.step());
    stage.world.bodies[handle].set_linvel(Vector::X * 3.0, false);
    stage.step();
    assert_eq!(stage.body(0).translation(), Vector::ZERO);
    let [ours, _] = both(&stage.world, QueryFilter::new(), Vector::Y * 0.51, Vector::ZERO);
    assert_at(ours, Vector::ZERO, 1e-4);
}

#[test]
fn a_character_rides_through_a_step_that_ccd_splits() {
    let bullet = loose(-9.0, 1.0).linvel(Vector::X * 100.0);
    let level = Level::default()
        .with_machine(deck(), |time| Pose::translation(3.0 * time, 0.0, 0.0))
        .with(Block::wall(9.0).moved([9.0, 0.0, 20.0]).cuboid())
        .with_body(
            bullet.ccd_enabled(true),
            ColliderBuilder::ball(0.1).translation(Vector::Z * 20.0),
        );
    let mut run = Case::plain(Driver::Character, scene_spec()).start(level, Vector::Y * 0.01);
    run.stage.world.integration_parameters.max_ccd_substeps = 4;
    run.wait(2.0 * DT);
    let place = run.feet() - run.stage.body(0).translation();
    run.wait(0.5);
    assert_at(run.feet() - run.stage.body(0).translation(), place, 1e-3);
}

#[test]
fn mass_counts_the_same_from_a_body_as_from_its_collider() {
    let floating = || loose(2.0, 0.9).gravity_scale(0.0);
    for (body, collider) in [
        (floating(), cube().mass(240.0)),
        (floating().additional_mass(240.0), cube().density(0.0)),
        (floating().additional_mass(200.0), cube().mass(40.0)),
    ] {
        let config = CharacterConfig::default().with_gravity(0.0);
        let mut game = Game::new(&Level::default().with_body(body, collider), config, Vector::ZERO);
        game.hero.knock_back([4.0, 0.0, 0.0]).unwrap();
        game.play(Intent::idle(), 30);
        assert_at(game.stage.body(0).linvel(), Vector::X, 0.01);
    }
}

#[test]
fn a_dynamic_body_with_no_mass_is_a_wall_and_a_floor() {
    for driver in DRIVERS {
        let level = Level::default()
            .with_body(loose(0.0, 0.0), deck().density(0.0))
            .with_body(loose(2.0, 0.6), cube().density(0.0));
        let mut run = Case::plain(driver, scene_spec()).start(level, Vector::Y * 0.5);
        run.walk(Vector::X * 3.0, 2.0);
        assert_at(run.feet(), v(1.19, 0.01, 0.0), 6e-3);
        assert!(!run.stage.body(0).is_moving() && !run.stage.body(1).is_moving());
    }
}

#[test]
fn a_body_of_any_dominance_rests_on_a_character() {
    for dominance in [-1, 0, 1, i8::MAX] {
        let hat =
            loose(0.0, 2.4).locked_axes(LockedAxes::ROTATION_LOCKED).dominance_group(dominance);
        let mut game = standing(&Level::floor().with_body(hat, cube()));
        game.play(Intent::idle(), 240);
        let height = game.stage.body(1).translation().y;
        assert!(height > 2.2, "{height} at dominance {dominance}");
    }
}

#[test]
fn a_body_on_an_impulse_joint_is_pushed_but_a_link_of_a_multibody_takes_no_impulse() {
    for multibody in [false, true] {
        let mut game = standing(&Level::floor().with_body(loose(2.0, 0.9), cube().mass(10.0)));
        let (link, world) = (game.stage.body_handle(1), &mut game.stage.world);
        let post = world.insert_body(RigidBodyBuilder::fixed().translation(v(2.0, 0.9, 0.0)));
        let rail = PrismaticJointBuilder::new(Vector::X);
        if multibody {
            world.multibody_joints.insert(post, link, rail, true);
        } else {
            world.insert_impulse_joint(post, link, rail);
        }
        game.play(east(3.0), 120);
        let slid = game.stage.body(1).translation().x - 2.0;
        assert!(
            if multibody { slid.abs() < 1e-3 } else { slid > 2.0 },
            "{slid} with multibody: {multibody}"
        );
    }
}

#[test]
fn a_rider_presses_on_a_dynamic_lift_no_harder_for_its_speed() {
    let [still, rising] = [0.0, 4.0].map(|speed| {
        let lift = loose(0.0, 0.0).gravity_scale(0.0).linvel(Vector::Y * speed);
        let mut stage = Stage::ready(&Level::default().with_body(lift, deck().mass(720.0)));
        let (world, ball, mut hits) = (&mut stage.world, Ball::new(0.5), Vec::new());
        let controller = surefoot::control::KinematicCharacterController::default();
        let (pose, weight) = (Pose::translation(0.0, 0.51, 0.0), v(0.0, -0.003, 0.0));
        controller.move_shape(DT, &world.query_pipeline(), &ball, &pose, weight, |hit| {
            hits.push(hit);
        });
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            QueryFilter::new(),
        );
        controller.solve_character_collision_impulses(DT, &mut queries, &ball, 80.0, &hits);
        speed - stage.body(0).linvel().y
    });
    assert_near(still, 0.018, 1e-3);
    assert_near(rising, still, 1e-3);
}

#[test]
fn a_relative_length_is_of_the_true_height_where_rapiers_is_of_the_unturned_box() {
    let stage = Stage::ready(&Level::floor());
    let pose = Pose::new(Vector::Y * 2.0, Vector::X * std::f32::consts::FRAC_PI_2);
    let settings = Settings::default();
    let gaps = [Controller::Ours(settings.into()), Controller::Rapier(settings)].map(|either| {
        let (queries, shape) = (stage.world.query_pipeline(), Capsule::new_z(0.7, 0.3));
        1.0 + either.move_shape(DT, &queries, &shape, &pose, Vector::Y * -3.0, |_| {}).translation.y
    });
    assert_near(gaps[0], 0.02, 1e-3);
    assert_near(gaps[1], 0.006, 1e-3);
}

#[test]
fn a_rotation_that_changes_its_sign_gives_a_false_spin() {
    use std::f32::consts::{FRAC_PI_4, TAU};
    for (is_capped, turn) in [(true, FRAC_PI_4), (false, TAU - 0.01)] {
        let mut world = PhysicsWorld::new();
        let posed = RigidBodyBuilder::kinematic_position_based().allow_fast_rotation(!is_capped);
        let (body, _) = world.insert(posed, deck());
        world.bodies[body].set_next_kinematic_rotation(-Rotation::from_rotation_y(0.01));
        world.step();
        assert_at(world.bodies[body].angvel() * DT, Vector::NEG_Y * turn, 1e-4);
    }
}

/// The soak abandons a trial that meets this, and should stop once rapier does.
#[test]
#[should_panic = "stale ContactRef"]
fn a_ball_on_voxels_makes_rapier_panic_with_no_character() {
    let floor = (-4..4).flat_map(|x| (-4..4).map(move |z| IVector::new(x, -1, z)));
    let cells: Vec<_> = floor.chain((-4..4).map(|z| IVector::new(2, 0, z))).collect();
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::voxels(Vector::splat(0.5), &cells), None);
    world.insert(loose(0.0, 0.6).linvel(v(2.0, 0.0, 1.0)), ColliderBuilder::ball(0.4));
    (0..200).for_each(|_| world.step());
}
