use crate::harness::*;

fn cube(mass: Real) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass)
}

fn loose(x: Real, y: Real, z: Real) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(v(x, y, z))
}

fn with_crate(mass: Real) -> Level {
    Level::floor().with_body(loose(2.0, 0.5, 0.0), cube(mass))
}

#[test]
fn offset_collider_push() {
    let spec = Spec {
        mover: scene_spec().mover.with_radius(0.5).with_height(1.0),
        gravity: 1e-9,
        ..scene_spec()
    };
    for driver in DRIVERS {
        let [plain, offset] = [(3.0, 0.0), (0.0, 3.0)].map(|(body, collider)| {
            let post = ColliderBuilder::cuboid(0.5, 3.5, 0.5).translation(Vector::Y * collider);
            let mut run = Case::plain(driver, spec).start(
                Level::default().with_body(loose(0.0, body, 0.0).gravity_scale(0.0), post),
                v(-1.2, -0.5, 0.0),
            );
            run.request(Vector::X * 0.5, 1);
            (run.stage.body(0).linvel(), run.stage.body(0).angvel())
        });
        assert!(plain.0.x > 0.1 && plain.1.z > 0.01);
        assert_at(offset.0, plain.0, 1e-5 * plain.0.length());
        assert_at(offset.1, plain.1, 1e-5 * plain.1.length());
    }
}

#[test]
fn knock_back() {
    for (hz, start) in
        [30.0, 60.0, 240.0].into_iter().flat_map(|hz| [-3.0, -3.03, -3.06].map(|start| (hz, start)))
    {
        let level = Level::default().with_body(
            loose(start, 0.9, 0.0).gravity_scale(0.0).linvel(Vector::X * 5.0),
            cube(500.0),
        );
        let mut game =
            Game::at_rate(hz, &level, CharacterConfig::default().with_gravity(0.0), Vector::ZERO);
        game.play(Intent::idle(), hz as usize);
        let shared = Vector::X * 5.0 * 500.0 / 580.0;
        assert_at(game.hero.velocity(), shared, 0.01);
        assert_at(game.stage.body(0).linvel(), shared, 0.01);
    }
}

#[test]
fn a_character_that_flies_into_a_body_conserves_momentum() {
    for mass in [1.0, 80.0, 2000.0] {
        let level = Level::default().with_body(loose(2.0, 0.9, 0.3).gravity_scale(0.0), cube(mass));
        let mut game =
            Game::new(&level, CharacterConfig::default().with_gravity(0.0), Vector::ZERO);
        game.hero.knock_back([4.0, 0.0, 0.0]).unwrap();
        game.play(Intent::idle(), 30);
        assert!(game.stage.body(0).linvel().x > 0.1);
        assert_at(
            game.hero.velocity() * 80.0 + game.stage.body(0).linvel() * mass,
            Vector::X * 320.0,
            3.2,
        );
    }
}

#[test]
fn a_heavy_body_knocks_a_standing_character_back_and_a_light_one_does_not() {
    let moved = |mass| {
        let ball = ColliderBuilder::ball(0.5).mass(mass).friction(0.0);
        let mut game = Game::standing(
            &Level::floor().with_body(loose(-2.0, 0.5, 0.0).linvel(Vector::X * 5.0), ball),
            CharacterConfig::default(),
        );
        game.play(Intent::idle(), 240)[239].x
    };
    assert!(moved(500.0) > 1.0 && moved(1.0) < 0.005, "{} and {}", moved(500.0), moved(1.0));
}

#[test]
fn a_body_that_leans_on_it_does_not_shove_it_along() {
    let mut game = Game::standing(
        &Level::floor().with_body(loose(-0.9, 0.5, 0.0), ColliderBuilder::ball(0.5).mass(1.0)),
        CharacterConfig::default(),
    );
    game.stage.world.gravity = v(3.0, -9.81, 0.0);
    assert_near(game.play(Intent::idle(), 600)[599].x, 0.0, 0.01);
}

#[test]
fn push_panic() {
    let halves = [0.25, -0.25]
        .map(|y| (Pose::translation(0.0, y, 0.0), SharedShape::cuboid(0.5, 0.25, 0.5)));
    for (driver, shape) in DRIVERS.into_iter().flat_map(|driver| {
        [cube(1.0), ColliderBuilder::compound(halves.to_vec())].map(|shape| (driver, shape))
    }) {
        let level = Level::floor()
            .with_body(loose(0.8, 0.5, 0.0), shape.clone())
            .with_body(loose(-0.3, 0.5, 0.8), shape);
        let mut run = Case::plain(driver, scene_spec()).start(level, Vector::ZERO);
        run.walker.tick(&mut run.stage.world, Command::go([4.0, 0.0, 0.0]));
        run.walk(Vector::X * 4.0, 0.2);
        assert!(
            run.stage.body(1).linvel().x > 1.0
                && run.stage.body(1).linvel().is_finite()
                && run.stage.body(2).linvel().length() < 0.5
        );
    }

    let mut stage = Stage::ready(&with_crate(1.0));
    let (controller, ball) =
        (surefoot::control::KinematicCharacterController::default(), Ball::new(0.4));
    let mut hits = Vec::new();
    controller.move_shape(
        DT,
        &stage.world.query_pipeline(),
        &ball,
        &Pose::translation(0.0, 0.5, 0.0),
        Vector::X * 2.0,
        |hit| hits.push(hit),
    );
    assert_eq!(hits[0].handle, stage.colliders[1]);
    let (handle, world) = (stage.body_handle(1), &mut stage.world);
    world.remove_body(handle);
    let (other, _) = world.insert(loose(2.0, 0.5, 0.0), cube(1.0));
    let mut queries = world.broad_phase.as_query_pipeline_mut(
        world.narrow_phase.query_dispatcher(),
        &mut world.bodies,
        &mut world.colliders,
        QueryFilter::new(),
    );
    controller.solve_character_collision_impulses(DT, &mut queries, &ball, 80.0, &hits);
    assert_eq!(world.bodies[other].linvel(), Vector::ZERO);
}

/// The crate's top speed and its lowest corner, and the character's greatest height, over a run.
fn watch(game: &mut Game, intent: Intent, ticks: usize) -> (Real, Real, Real) {
    let (mut speed, mut lowest, mut highest): (Real, Real, Real) = (0.0, 0.0, 0.0);
    for _ in 0..ticks {
        game.tick(intent);
        speed = speed.max(game.stage.body(1).linvel().length());
        lowest =
            lowest.min(game.stage.world.colliders[game.stage.colliders[1]].compute_aabb().mins.y);
        highest = highest.max(game.hero.feet().y);
    }
    (speed, lowest, highest)
}

#[test]
fn crate_explodes() {
    let config = CharacterConfig::default();
    let mut pushed = Vec::new();
    for mass in [1.0, 20.0, 500.0] {
        let mut game = Game::standing(&with_crate(mass), config);
        let (speed, lowest, highest) = watch(&mut game, east(4.0), 180);
        assert!(
            speed <= 4.8 && lowest > -0.01 && highest < 0.02,
            "pushing {mass} kg: {speed}, {lowest}, {highest}"
        );
        pushed.push(game.stage.body(1).translation().x - 2.0);

        let mut game = Game::new(&with_crate(mass), config, v(1.52, 2.0, 0.48));
        let (speed, lowest, highest) = watch(&mut game, Intent::idle(), 180);
        assert!(
            speed <= 1.2 * Real::sqrt(30.0) && lowest > -0.01 && highest <= 2.0,
            "landing on {mass} kg: {speed}, {lowest}, {highest}"
        );

        let mut game = Game::new(&with_crate(mass), config, v(2.1, 1.01, 0.1));
        let (_, lowest, highest) = watch(&mut game, Intent::idle(), 600);
        assert!(lowest > -0.01 && highest < 1.02, "standing on {mass} kg: {lowest}, {highest}");
        assert_at(game.hero.feet(), v(2.1, 1.01, 0.1), 0.01);

        let mut game = Game::standing(
            &with_crate(mass).with(Block::wall(3.0).moved([2.5, 0.0, 0.0]).cuboid()),
            config,
        );
        let (speed, lowest, _) = watch(&mut game, east(4.0), 180);
        assert!(speed <= 4.8 && lowest > -0.01, "pinning {mass} kg: {speed}, {lowest}");
        assert_at(game.stage.body(1).translation(), v(2.0, 0.5, 0.0), 0.02);
    }
    assert!(pushed[0] > pushed[1] && pushed[1] > 9.0 && pushed[2] < 0.05, "{pushed:?}");
}

#[test]
fn the_push_force_says_what_can_be_moved() {
    let speed = |force| {
        let mut game =
            Game::standing(&with_crate(200.0), CharacterConfig::default().with_push_force(force));
        game.play(east(2.0), 240);
        game.stage.body(1).linvel().x
    };
    assert_near(speed(400.0), 0.0, 0.05);
    assert_near(speed(2000.0), 2.0, 0.1);
}

#[test]
fn sleeping_bodies_wake_and_locked_axes_hold() {
    let body = loose(2.0, 0.5, 0.0)
        .sleeping(true)
        .locked_axes(LockedAxes::ROTATION_LOCKED | LockedAxes::TRANSLATION_LOCKED_Z);
    let mut game = Game::new(
        &Level::floor().with_body(body, ColliderBuilder::cylinder(0.5, 0.5).mass(10.0)),
        CharacterConfig::default(),
        v(0.0, 0.0, 0.1),
    );
    game.play(east(3.0), 60);
    let body = game.stage.body(1);
    assert!(
        body.translation().x > 2.2
            && body.translation().z == 0.0
            && *body.rotation() == Rotation::IDENTITY
    );

    let mut game = Game::standing(
        &Level::floor().with_body(loose(2.0, 0.5, 0.0).locked_axes(LockedAxes::all()), cube(1.0)),
        CharacterConfig::default(),
    );
    assert_near(game.play(east(3.0), 60)[59].x, 1.14, 0.006);
}

#[test]
fn a_soft_body_is_walked_on_and_into() {
    for driver in DRIVERS {
        let mut run = Case::plain(driver, scene_spec()).start(Level::floor(), v(-2.0, 0.01, 0.0));
        run.stage.world.insert_soft_body(SoftBodyBuilder::cloth(
            v(-1.0, 0.3, -1.0),
            Vector::X * 0.25,
            Vector::Z * 0.25,
            9,
            9,
        ));
        run.stage.world.insert_soft_body(SoftBodyBuilder::cloth(
            v(3.0, 0.1, -1.0),
            Vector::Y * 0.25,
            Vector::Z * 0.25,
            9,
            9,
        ));
        let ticks = run.walk(Vector::X * 2.0, 4.0);
        assert!(run.least_gap(&ticks) > 0.0 && run.feet().x > -1.5 && highest(&ticks) < 3.0);
    }
}

#[test]
fn groups_ignored() {
    let groups =
        InteractionGroups::all().with_memberships(Group::GROUP_1).with_filter(Group::GROUP_2);
    let (config, other) =
        (CharacterConfig::default().with_collision_groups(groups), |collider: ColliderBuilder| {
            collider.collision_groups(groups)
        });
    let level = Level::floor()
        .with_body(loose(3.0, 0.5, 0.0), other(cube(1.0)))
        .with(other(Block::between([5.0, 0.0, -1.0], [6.0, 0.2, 1.0]).cuboid()))
        .with_machine(other(Block::between([6.0, 0.0, -9.0], [7.0, 0.05, 9.0]).cuboid()), |time| {
            Pose::translation(0.0, 0.0, time)
        });
    let mut game = Game::standing(&level, config);
    Character::spawn(&mut game.stage.world, config, [1.0, 0.01, 0.0]).unwrap();
    assert_eq!(
        game.play(east(4.0), 120),
        Game::standing(&Level::floor(), config).play(east(4.0), 120)
    );
    assert_at(game.stage.body(1).translation(), v(3.0, 0.5, 0.0), 5e-3);
}

/// One that stands makes no move of a trace, but to leave an overlap.
#[test]
fn it_says_so_if_it_stays_in_a_body() {
    let MoverConfig { radius, skin, .. } = MoverConfig::default();
    for depth in (0..40u8).map(|i| 0.0009 + 0.00002 * Real::from(i)) {
        let place = v(radius + 0.5 - depth, 1.0, 0.0);
        let body = RigidBodyBuilder::dynamic().translation(place).gravity_scale(0.0);
        let level = Level::floor().with_body(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
        let mut stage = Stage::ready(&level);
        let body = stage.body_handle(1);
        stage.world.bodies[body].set_linvel(Vector::X * (0.0008 / DT), true);
        let (mover, options) =
            (Mover::new(MoverConfig::default()).unwrap(), surefoot::MoveOptions::new(DT));
        let queries = stage.world.query_pipeline();
        let made = mover.move_with(&queries, Vector::Y * skin, Vector::Y * -0.01, options).unwrap();
        assert!(made.stuck || depth + made.translation.x < 0.00105, "{depth}: {made:?}");
    }
}
