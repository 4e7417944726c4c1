//! Probes, against the geometry of small scenes.

use super::{Setting, plateau, settings};
use crate::harness::*;
use surefoot::{Error, Ledge, UpdateOptions};

fn before(setting: &Setting, blocks: impl IntoIterator<Item = Block>, x: Real) -> Game {
    setting.game(&setting.level(blocks), CharacterConfig::default(), v(x, 0.01, 0.0))
}

#[test]
fn a_tried_move_ends_where_the_real_one_does_and_changes_nothing() {
    let level = arena::levels::tilted_boxes(30.0);
    let mut game = Game::standing(&level, CharacterConfig::default());
    let (mut wanderer, mut blocked) = (arena::wander::Wanderer::new(3, DT), 0);
    for _ in 0..3000 {
        let velocity = wanderer.command().velocity - Vector::Y;
        game.stage.step();
        let saved = game.hero.state().clone();
        let tried = game.hero.probe(&game.stage.world).unwrap().try_move(velocity * DT).unwrap();
        assert_eq!(game.hero.state(), &saved);
        let was_grounded = game.hero.is_grounded();
        let made =
            game.hero.update(&mut game.stage.world, Intent::velocity(velocity)).unwrap().movement;
        if was_grounded && made.is_grounded() {
            assert_at(tried.translation, made.translation, 1e-4);
            assert_eq!(tried.touched(TouchKind::Wall), made.touched(TouchKind::Wall));
            blocked += usize::from(made.touched(TouchKind::Wall));
        }
    }
    assert!(blocked > 50, "{blocked}");
}

#[test]
fn a_sweep_stops_a_skin_from_the_wall_and_at_no_seam() {
    let tiles = (1..9u8)
        .map(|i| Block::between([-Real::from(i), 0.0, -1.0], [1.0 - Real::from(i), 1.0, 1.0]));
    for setting in settings() {
        let level = setting.level(tiles.clone().chain([plateau(3.0)]));
        let game = setting.game(&level, CharacterConfig::default(), v(-7.0, 1.01, 0.0));
        let probe = game.hero.probe(&game.stage.world).unwrap();
        let wall = probe.sweep(setting.east(20.0)).unwrap().unwrap();
        assert_near(wall.distance, 7.0 - 0.36, 1e-3);
        assert_at(wall.normal, setting.east(-1.0), 1e-4);
        assert_eq!((wall.kind, probe.sweep(setting.east(6.0))), (TouchKind::Wall, Ok(None)));
    }
}

#[test]
fn it_fits_by_its_height_and_finds_the_nearest_room() {
    let roof = Block::between([0.0, 1.3, -9.0], [9.0, 2.5, 9.0]);
    for setting in settings() {
        let game = before(&setting, [roof], -2.0);
        let probe = game.hero.probe(&game.stage.world).unwrap();
        assert_eq!(probe.nearest_fit(0.0), Ok(Some(probe.feet())));
        for x in [-0.2, 0.3, 1.0] {
            let under = probe.at(setting.east(x) + Vector::Y * 0.01).unwrap();
            assert!(!under.fits() && under.with_height(1.25).unwrap().fits());
            let room = under.nearest_fit(1.6).unwrap().unwrap();
            assert!(probe.at(room).unwrap().fits());
            assert_at(setting.back(room), v(-0.36, 0.01, 0.0), 0.03);
            assert_eq!(under.nearest_fit(x + 0.3), Ok(None));
        }
        let sunk = probe.at(setting.turn() * v(-3.0, -0.2, 0.0)).unwrap();
        assert_at(setting.back(sunk.nearest_fit(1.0).unwrap().unwrap()), v(-3.0, 0.01, 0.0), 1e-3);
    }
}

#[test]
fn room_is_found_from_any_burial_or_not_at_all() {
    let mut found = 0;
    for arena::burials::Burial { name, level, feet } in arena::burials::burials() {
        let mut stage = Stage::ready(&level);
        let hero = Character::spawn(&mut stage.world, Default::default(), feet).unwrap();
        let probe = hero.probe(&stage.world).unwrap();
        if let Some(room) = probe.nearest_fit(100.0).unwrap() {
            assert!(probe.at(room).unwrap().fits(), "{name}");
            found += 1;
        }
    }
    assert!(found > 2);
}

#[test]
fn the_ground_below_a_point_is_at_its_distance() {
    for (setting, degrees) in
        settings().flat_map(|it| [0.0, 30.0, 60.0].map(|degrees: Real| (it, degrees)))
    {
        let game = before(&setting, [Block::slope(degrees, 5.0).moved([0.0, 9.0, 0.0])], -20.0);
        let (probe, point) =
            (game.hero.probe(&game.stage.world).unwrap(), setting.turn() * v(1.0, 14.0, 0.5));
        let ground = probe.ground_below(point, 6.0).unwrap().unwrap();
        assert_near(ground.distance, 5.0 - degrees.to_radians().tan(), 1e-4);
        assert_at(ground.point, point - Vector::Y * ground.distance, 1e-4);
        assert_eq!(ground.kind == TouchKind::Floor, degrees < 46.0);
        assert_eq!(probe.ground_below(point, ground.distance - 0.002), Ok(None));
        assert_near(probe.ground_below(ground.point, 0.1).unwrap().unwrap().distance, 0.0, 1e-4);
    }
}

#[test]
fn the_wall_beside_it_is_the_nearest_and_no_stair() {
    for setting in settings() {
        let game = before(&setting, [plateau(3.0), plateau(3.0).moved([-11.5, 0.0, 0.0])], -0.55);
        let probe = game.hero.probe(&game.stage.world).unwrap();
        let wall = probe.wall_beside(1.0).unwrap().unwrap();
        assert_near(wall.distance, 0.2, 1e-4);
        assert_at(wall.normal, setting.east(-1.0), 1e-4);
        assert_eq!(probe.wall_beside(0.19), Ok(None));
        let game = before(&setting, [plateau(0.18)], -0.4);
        assert_eq!(game.hero.probe(&game.stage.world).unwrap().wall_beside(0.1), Ok(None));
    }
}

fn ledge(
    setting: &Setting,
    blocks: impl IntoIterator<Item = Block>,
    x: Real,
    height: Real,
) -> Option<Ledge> {
    let game = before(setting, blocks, x);
    let probe = game.hero.probe(&game.stage.world).unwrap().with_height(height).unwrap();
    // At 25° to head-on.
    probe.ledge_ahead(setting.turn() * toward(25.0), 0.5, 0.2..=2.5).unwrap()
}

#[test]
fn a_ledge_has_its_edge_its_height_and_room_on_top() {
    for (setting, top) in settings().flat_map(|it| [0.5, 1.0, 1.75, 2.4].map(|top| (it, top))) {
        let shapes = [
            plateau(top),
            Block::between([0.0, top - 0.02, -9.0], [2.0, top, 9.0]), // A shelf.
            Block::between([0.0, 0.0, -9.0], [0.05, top, 9.0]),       // A fence.
        ];
        for (block, x) in shapes.into_iter().flat_map(|it| [-0.36, -0.5, -0.75].map(|x| (it, x))) {
            let found =
                ledge(&setting, [block], x, 1.8).unwrap_or_else(|| panic!("{top} {x} {block:?}"));
            assert_near(found.height, top - 0.01, 1e-3);
            assert_at(setting.back(found.edge).with_z(0.0), v(0.0, top, 0.0), 2e-3);
            assert_near(found.top.distance, -x - 0.35, 1e-3);
            assert_at(found.normal, setting.east(-1.0), 1e-3);
            assert_at(
                setting.back(found.room.unwrap_or_else(|| panic!("{x} {block:?} {found:?}"))),
                v(0.175, top + 0.01, 0.0),
                2e-3,
            );
        }
    }
}

#[test]
fn a_sill_has_room_only_for_what_fits_under_the_lintel() {
    for setting in settings() {
        let window = [plateau(1.0), plateau(3.0).moved([0.0, 2.2, 0.0])];
        assert_eq!(ledge(&setting, window, -0.4, 1.8).unwrap().room, None);
        assert!(ledge(&setting, window, -0.4, 1.1).unwrap().room.is_some());
        let rail = ledge(&setting, [plateau(2.0), plateau(6.0).moved([0.1, 0.0, 0.0])], -0.4, 1.8)
            .unwrap();
        assert!((rail.height - 1.99).abs() < 1e-3 && rail.room.is_none());
    }
}

#[test]
fn walls_stairs_ramps_and_steep_tops_are_no_ledges() {
    for setting in settings() {
        let pitched = Block::slope(60.0, 1.0).moved([0.5, 2.0, 0.0]);
        for (what, blocks) in [
            ("too high", vec![plateau(2.6)]),
            ("too far", vec![plateau(1.0).moved([0.5, 0.0, 0.0])]),
            ("stacked", vec![plateau(1.0), plateau(3.0).moved([0.0, 1.0, 0.0])]),
            ("stairs", Block::stairs(9, 0.25, 0.25, 9.0).collect()),
            ("a ramp", vec![Block::slope(40.0, 9.0)]),
            ("a steep roof", vec![plateau(1.1), pitched]),
            ("behind", vec![plateau(1.0).moved([-10.8, 0.0, 0.0])]),
        ] {
            assert_eq!(ledge(&setting, blocks, -0.4, 1.8), None, "{what}");
        }
    }
}

#[test]
fn a_rounded_ledge_is_found() {
    let round = ColliderBuilder::round_cuboid(0.9, 0.65, 2.0, 0.1).translation(v(1.4, 0.75, 0.0));
    let game = Game::standing(&Level::floor().with(round), CharacterConfig::default());
    let ledge = game.hero.probe(&game.stage.world).unwrap().ledge_ahead(Vector::X, 0.3, 0.5..=2.0);
    assert_near(ledge.unwrap().unwrap().room.unwrap().y, 1.52, 0.03);
}

#[test]
fn probes_honour_the_filter_the_hooks_and_the_groups() {
    let level = Level::floor().with(
        plateau(1.0)
            .moved([0.5, 0.0, 0.0])
            .cuboid()
            .collision_groups(InteractionGroups::all().with_memberships(Group::GROUP_2)),
    );
    let sees = |config, options: UpdateOptions<'_>| {
        let game = Game::new(&level, config, Vector::Y * 0.01);
        let Game { mut stage, hero, .. } = game;
        stage.step();
        let probe = hero.probe_with(&stage.world, options).unwrap();
        assert!(probe.fits(), "its own body is left out");
        let answers = [
            probe.sweep(Vector::X).unwrap().is_some(),
            probe.wall_beside(0.3).unwrap().is_some(),
            probe.ledge_ahead(Vector::X, 0.3, 0.5..=1.5).unwrap().is_some(),
            probe.try_move(Vector::X).unwrap().touched(TouchKind::Wall),
            !probe.at(Vector::X).unwrap().fits(),
            probe.ground_below([1.0, 2.0, 0.0], 1.5).unwrap().is_some(),
        ];
        assert!(answers.iter().all(|it| *it == answers[0]), "{answers:?}");
        answers[0]
    };
    let (config, plain) = (CharacterConfig::default(), UpdateOptions::default());
    let is_floor = |_, it: &Collider| it.translation().y < 0.0;
    let hooks = |handle, it: &Collider| {
        if is_floor(handle, it) { Response::SOLID } else { Response::IGNORED }
    };
    assert!(sees(config, plain));
    assert!(!sees(config, plain.with_hooks(&hooks)));
    assert!(!sees(config, plain.with_filter(QueryFilter::new().predicate(&is_floor))));
    assert!(!sees(
        config.with_collision_groups(InteractionGroups::all().with_filter(Group::GROUP_1)),
        plain
    ));
}

#[test]
fn on_a_ship_a_probe_starts_from_where_the_step_took_it() {
    let hull = Build::Compound
        .colliders(&[Block::floor(), plateau(9.0).moved([0.55, 0.0, 0.0])])
        .remove(0);
    let level = Level::default()
        .with_machine(hull, |time| Pose::from_translation(v(30.0, 2.0, 9.0) * time));
    let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01);
    game.stage.step();
    game.hero.teleport(&mut game.stage.world, v(30.0, 2.0, 9.0) * DT + Vector::Y * 0.01).unwrap();
    for tick in 0..90 {
        let gap = |game: &Game| {
            game.hero.probe(&game.stage.world).unwrap().wall_beside(1.0).unwrap().unwrap().distance
        };
        game.hero.update(&mut game.stage.world, Intent::idle().jump(tick > 20)).unwrap();
        assert_near(gap(&game), 0.2, 1e-3);
        game.stage.step();
        assert_near(gap(&game), 0.2, 1e-3);
    }
}

#[test]
fn depth_is_measured_to_the_top_of_a_sensor() {
    let pool = Block::between([-5.0, 0.0, -5.0], [5.0, 1.2, 5.0]).cuboid().sensor(true);
    let game = Game::standing(&Level::floor().with(pool), CharacterConfig::default());
    let (probe, pool) = (game.hero.probe(&game.stage.world).unwrap(), game.stage.colliders[1]);
    assert_near(probe.depth_in(pool).unwrap(), 1.19, 1e-4);
    let above = probe.at(Vector::Y * 1.5).unwrap();
    assert_eq!((above.depth_in(pool), above.nearest_sensor(0.2, |_| true)), (None, Ok(None)));
    assert_near(
        above.nearest_sensor(0.4, |it| it.collider == pool).unwrap().unwrap().distance,
        0.3,
        1e-4,
    );
}

#[test]
fn bad_questions_are_refused_by_name() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let probe = game.hero.probe(&game.stage.world).unwrap();
    for bad in [Real::NAN, Real::INFINITY, -Real::INFINITY, 1e12, -1e12] {
        let far = Vector::X * bad;
        for (name, error) in [
            ("feet", probe.at(far).err()),
            ("height", probe.with_height(bad).err()),
            ("translation", probe.try_move(far).err()),
            ("translation", probe.sweep(far).err()),
            ("within", probe.nearest_fit(bad).err()),
            ("point", probe.ground_below(far, 1.0).err()),
            ("depth", probe.ground_below(Vector::Y, bad).err()),
            ("reach", probe.wall_beside(bad).err()),
            ("reach", probe.nearest_sensor(bad, |_| true).err()),
            ("reach", probe.ledge_ahead(Vector::X, bad, 0.0..=1.0).err()),
            ("heights", probe.ledge_ahead(Vector::X, 1.0, 0.0..=bad).err()),
            ("heights", probe.ledge_ahead(Vector::X, 1.0, bad..=1.0).err()),
            ("direction", probe.ledge_ahead(Vector::Y * bad, 1.0, 0.0..=1.0).err()),
        ] {
            assert!(
                matches!(error, Some(Error::InvalidInput { argument, .. }) if argument == name),
                "{name}: {bad}"
            );
        }
    }
    game.stage.world.remove_body(game.hero.body());
    assert_eq!(game.hero.probe(&game.stage.world).err(), Some(Error::MissingBody));
}

#[test]
fn after_a_launch_from_a_spawn_on_a_deck_a_probe_starts_where_the_update_does() {
    let mut world = PhysicsWorld::new();
    let deck = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 3.0);
    world.insert(deck, Block::floor().cuboid());
    world.step();
    let mut hero =
        Character::spawn(&mut world, CharacterConfig::default(), v(0.0, 0.1, 0.0)).unwrap();
    hero.launch(Vector::Y).unwrap();
    world.step();
    let probed = hero.probe(&world).unwrap().feet();
    hero.update(&mut world, Intent::driven(Vector::ZERO)).unwrap();
    assert_at(probed, hero.feet(), 1e-5);
}
