use crate::harness::*;

/// Events without their details, and without those of touching unless asked for.
fn names(events: &[CharacterEvent], touches: bool) -> Vec<String> {
    let name = |event: &CharacterEvent| format!("{event:?}").split(' ').next().unwrap().to_owned();
    events.iter().map(name).filter(|name| touches || !name.starts_with("Touch")).collect()
}

#[test]
fn a_jump_and_a_fall_report_leaving_and_landing() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let events = game.events(Intent::idle().jump(true), 60);
    assert_eq!(
        names(&events, true),
        ["Jumped", "LeftGround", "TouchEnded", "Landed", "TouchBegan"]
    );
    assert!(
        matches!(events[3], CharacterEvent::Landed { collider, speed, .. } if collider == game.stage.colliders[0] && (speed - 6.0).abs() < 0.26)
    );

    let mut game = Game::new(
        &Level::floor().with(Block::wall(5.0).cuboid()),
        CharacterConfig::default(),
        v(0.5, 5.0, 0.0),
    );
    let events = game.events(east(4.0), 90);
    assert_eq!(names(&events, false), ["Landed", "LeftGround", "Landed"]);
    assert!(events.iter().any(|event| matches!(event, CharacterEvent::Landed { speed, .. } if (speed - Real::sqrt(150.0)).abs() < 0.4)));
}

#[test]
fn each_step_is_reported_once_with_its_height() {
    for (rise, speed) in [(0.05, 1.0), (0.2, 1.0), (0.2, 5.0), (0.38, 0.5), (0.38, 5.0)] {
        let level = Level::floor().with_blocks(
            Build::Mesh,
            Block::stairs(3, rise, 0.5, 9.0).map(|step| step.moved([1.0, 0.0, 0.0])),
        );
        let mut game = Game::standing(&level, CharacterConfig::default());
        for way in [1.0, -1.0] {
            let heights = game
                .events(east(speed * way), (180.0 / speed) as usize)
                .into_iter()
                .filter_map(|event| match event {
                    CharacterEvent::Stepped { height, .. } => Some((height / rise * 100.0).round()),
                    _ => None,
                });
            assert_eq!(heights.collect::<Vec<_>>(), [100.0 * way; 3], "{rise} m at {speed} m/s");
        }
    }
}

#[test]
fn a_ceiling_and_a_wall_are_reported_once() {
    let level = Level::floor()
        .with(Block::new([0.0, 2.8, 0.0], [9.0, 1.0, 9.0]).cuboid())
        .with(Block::wall(2.0).moved([1.0, 0.0, 0.0]).cuboid());
    let mut game = Game::standing(&level, CharacterConfig::default());
    assert_eq!(
        names(&game.events(Intent::idle().jump(true), 60), false),
        ["Jumped", "LeftGround", "HitCeiling", "Landed"]
    );
    let wall = game.stage.colliders[2];
    assert!(
        matches!(game.events(east(4.0), 60)[..], [CharacterEvent::TouchBegan { collider, .. }] if collider == wall)
    );
    assert_eq!(game.events(Intent::idle(), 60), []);
    assert!(
        matches!(game.events(east(-1.0), 60)[..], [CharacterEvent::TouchEnded { collider, .. }] if collider == wall)
    );
}

#[test]
fn sensors_block() {
    let ground = Level::of(Build::Cuboids, [Block::between([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])]);
    let cube = Block::new([4.1, 0.5, 0.0], [1.0; 3]).cuboid().sensor(true);
    let level = ground
        .clone()
        .with(cube)
        .with(Block::between([9.0, -0.1, -9.0], [200.0, 0.0, 9.0]).cuboid().sensor(true));
    for speed in [4.0, 100.0, 400.0] {
        for driver in DRIVERS {
            let [with, without] = [&level, &ground].map(|level| {
                Case::plain(driver, scene_spec())
                    .start(level.clone(), Vector::ZERO)
                    .walk(Vector::X * speed, 3.0)
            });
            assert!(
                with.iter().zip(&without).all(|(a, b)| (a.to, a.grounded) == (b.to, b.grounded))
                    && lowest(&with) < -1.0
            );
        }
        let mut game = Game::standing(&level, CharacterConfig::default());
        let events = game.events(east(speed), (390.0 / speed).ceil() as usize);
        assert_eq!(names(&events, true), ["SensorEntered", "SensorLeft"], "at {speed} m/s");
        assert!(
            matches!(events[0], CharacterEvent::SensorEntered { collider, .. } if collider == game.stage.colliders[1])
        );
    }
}

#[test]
fn a_sensor_is_left_by_a_teleport_or_its_removal() {
    let mut game = Game::standing(
        &Level::floor().with(ColliderBuilder::ball(1.0).sensor(true)),
        CharacterConfig::default(),
    );
    assert_eq!(game.hero.sensors(), [game.stage.colliders[1]]);
    for (x, event) in [(30.0, "SensorLeft"), (0.0, "SensorEntered")] {
        game.hero.teleport(&mut game.stage.world, [x, 0.01, 0.0]).unwrap();
        assert_eq!(names(&game.events(Intent::idle(), 2), false), ["Landed", event]);
    }
    game.stage.world.remove_collider(game.stage.colliders[1]);
    assert_eq!(names(&game.events(Intent::idle(), 2), false), ["SensorLeft"]);
}

#[test]
fn rapiers_own_events_and_rays_see_the_body() {
    let types = ActiveCollisionTypes::default() | ActiveCollisionTypes::KINEMATIC_FIXED;
    let sensor = Block::between([2.0, 0.0, -1.0], [3.0, 0.1, 1.0])
        .cuboid()
        .sensor(true)
        .active_collision_types(types);
    let ball = ColliderBuilder::ball(0.2).active_events(ActiveEvents::COLLISION_EVENTS);
    let level = Level::floor()
        .with(sensor.active_events(ActiveEvents::COLLISION_EVENTS))
        .with_body(RigidBodyBuilder::dynamic().translation(v(0.1, 3.0, 0.0)), ball);
    let Game { mut stage, mut hero, .. } = Game::standing(&level, CharacterConfig::default());
    let (sender, receiver) = std::sync::mpsc::channel();
    let collector = ChannelEventCollector::new(
        sender,
        std::sync::mpsc::channel().0,
        std::sync::mpsc::channel().0,
    );
    for tick in 0..120 {
        stage.world.step_with_events(&(), &collector);
        hero.update(&mut stage.world, east(if tick < 60 { 0.0 } else { 5.0 })).unwrap();
        let ray = Ray::new(hero.feet() + v(0.0, 0.1, 5.0), Vector::NEG_Z);
        assert_eq!(
            stage.world.cast_ray(&ray, 9.0, true, QueryFilter::only_kinematic()).unwrap().0,
            hero.collider()
        );
    }
    let events: Vec<CollisionEvent> = receiver
        .try_iter()
        .filter(|event| [event.collider1(), event.collider2()].contains(&hero.collider()))
        .collect();
    let started = |piece: usize| -> Vec<bool> {
        events
            .iter()
            .filter(|event| {
                [event.collider1(), event.collider2()].contains(&stage.colliders[piece])
            })
            .map(|event| event.started())
            .collect()
    };
    assert_eq!(started(1), [true, false]);
    assert_eq!(started(2).first(), Some(&true));
}
