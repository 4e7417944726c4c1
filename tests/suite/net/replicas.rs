//! Other players, shown from their states.

use super::*;
use surefoot::net::Replica;

/// Ticks. How far behind the client's world a replica is shown.
const BEHIND: u64 = 18;

/// Plays on the server, sends every third state, and shows it on a client whose level is in the present.
struct Watched {
    server: Game,
    client: Stage,
    ids: [IdMap; 2],
    replica: Replica,
    /// The server's character and its first piece, after each tick.
    truth: Vec<(Character, Pose)>,
    /// The ticks whose states never come.
    lost: std::ops::Range<u64>,
}

impl Watched {
    fn new(level: &Level, feet: Vector) -> Self {
        let [(server, server_ids), (mut client, client_ids)] = [0, 1].map(|it| built(level, it));
        let config = CharacterConfig::default();
        let replica =
            Replica::new(Character::spawn(&mut client.world, config, Vector::Y * 99.0).unwrap());
        let (server, ids) = (Game::on(server, config, feet), [server_ids, client_ids]);
        Self { server, client, ids, replica, truth: Vec::new(), lost: 0..0 }
    }

    fn first_piece(&self) -> Pose {
        *self.server.stage.world.colliders[self.server.stage.colliders[0]].position()
    }

    /// Returns the tick shown.
    fn tick(&mut self, intent: Intent) -> usize {
        let tick = self.truth.len() as u64;
        self.server.tick(intent);
        self.truth.push((self.server.hero.clone(), self.first_piece()));
        if tick.is_multiple_of(3) && !self.lost.contains(&tick) {
            let packet = encoded(self.server.hero.state(), &self.ids[0]);
            self.replica.receive(tick, &decoded(&packet, &self.ids[1]));
        }
        self.client.step();
        self.replica.update(&mut self.client.world, tick.saturating_sub(BEHIND)).unwrap();
        tick.saturating_sub(BEHIND) as usize
    }
}

#[test]
fn it_is_shown_where_it_was_on_its_ride() {
    let ferry =
        ship(|time| Pose::new(v(12.0 * time, 0.3 * time.sin(), 0.0), Vector::Y * 0.5 * time));
    for level in [ferry, Level::floor()] {
        let mut watched = Watched::new(&level, Vector::Y * 0.01);
        for tick in 0..400 {
            let shown = watched.tick(restless(tick));
            let (replica, (truth, deck)) = (watched.replica.character(), &watched.truth[shown]);
            let [seen, true_pose] = [(watched.first_piece(), replica), (*deck, truth)]
                .map(|(deck, it)| deck.inverse() * it.pose());
            if tick > 80 {
                // A take-off between two states is cut short.
                assert_at(seen.translation, true_pose.translation, 0.08);
                assert!(seen.rotation.angle_between(true_pose.rotation) < 0.02);
                assert_eq!(replica.is_crouched(), watched.truth[shown / 3 * 3].0.is_crouched());
                assert_eq!(
                    watched.client.world.bodies[replica.body()].translation(),
                    replica.feet()
                );
            }
        }
    }
}

#[test]
fn it_waits_aboard_for_as_long_as_no_state_comes() {
    let courses: [fn(Real) -> Vector; 2] =
        [|time| Vector::X * 10.0 * time, |time| v(time.sin(), 0.0, time.cos() - 1.0) * 10.0];
    for course in courses {
        let level = ship(move |time| Pose::from_translation(course(time)));
        let mut watched = Watched { lost: 100..600, ..Watched::new(&level, Vector::Y * 0.01) };
        for tick in 0..700 {
            watched.tick(Intent::idle());
            if tick > 80 {
                assert_at(watched.replica.character().feet(), watched.server.hero.feet(), 0.01);
            }
        }
    }
}

#[test]
fn it_blocks_the_local_player_on_a_ship() {
    let mut watched =
        Watched::new(&ship(|time| Pose::translation(12.0 * time, 0.0, 0.0)), Vector::Y * 0.01);
    (0..60).for_each(|_| _ = watched.tick(Intent::idle()));
    let behind = watched.replica.character().feet() - Vector::X * 2.0;
    let mut hero = Character::spawn(&mut watched.client.world, Default::default(), behind).unwrap();
    for _ in 0..60 {
        watched.tick(Intent::idle());
        hero.update(&mut watched.client.world, east(3.0)).unwrap();
    }
    assert_at(watched.replica.character().feet() - hero.feet(), Vector::X * 0.71, 0.01);
}

#[test]
fn it_leaves_a_ship_without_a_jolt() {
    let level = ship(|time| Pose::translation(12.0 * time, 0.0, 0.0))
        .with(Block::between([-99.0, -1.0, 10.1], [99.0, 0.0, 30.0]).cuboid());
    let (mut watched, mut path) = (Watched::new(&level, v(0.0, 0.01, 5.0)), Vec::new());
    let mut shown = 0;
    for _ in 0..200 {
        shown = watched.tick(Intent::velocity(Vector::Z * 4.0));
        path.push(watched.replica.character().feet());
    }
    // The ship has gone 3.6 m since the state that is shown.
    let fastest = path[30..].windows(2).map(|it| it[0].distance(it[1])).fold(0.0, Real::max);
    assert!(fastest < 0.55, "{fastest}");
    assert_at(path[199], watched.truth[shown].0.feet(), 1e-3);
}

/// The platform runs in a loop, and is put back at its start just after the player has left it.
#[test]
fn it_is_not_teleported_with_a_platform_that_it_has_left() {
    for (speed, jumps) in [2.0, 8.0].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let reset = if jumps { 1.5 } else { 1.9 };
        let way = move |time: Real| speed * time - 8.0 * Real::from(time > reset);
        let deck = Block::between([-2.0, -1.0, -1.0], [2.0, 0.0, 1.0]).cuboid();
        let level = Level::default()
            .with_machine(deck, move |time| Pose::translation(way(time), 0.0, 0.0))
            .with(Block::between([-99.0, -1.0, 1.05], [99.0, 0.0, 30.0]).cuboid());
        let mut watched = Watched::new(&level, Vector::Y * 0.01);
        for tick in 0..240 {
            let leaves = Intent::velocity(Vector::Z * 3.0).jump(jumps);
            let shown = watched.tick(if tick > 80 { leaves } else { Intent::idle() });
            let off = watched.replica.character().feet().distance(watched.truth[shown].0.feet());
            assert!(
                off < speed * (BEHIND + 4) as Real * DT + 0.1,
                "{speed} m/s, tick {tick}: {off}"
            );
        }
    }
}

#[test]
fn a_teleport_is_not_slid_through() {
    let (mut watched, mut teleports) = (Watched::new(&Level::floor(), Vector::ZERO), Vec::new());
    for tick in 0..80 {
        if tick == 40 {
            watched
                .server
                .hero
                .teleport(&mut watched.server.stage.world, Vector::X * 30.0)
                .unwrap();
        }
        let shown = watched.tick(Intent::idle());
        assert_eq!(watched.replica.character().feet().x, if shown < 42 { 0.0 } else { 30.0 });
        teleports.extend(watched.replica.has_teleported().then_some(shown));
    }
    assert_eq!(teleports, [0, 42]);
}

#[test]
fn states_may_come_in_any_order_twice_or_not_at_all() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let state = |_| {
        game.tick(east(6.0));
        game.hero.state().clone()
    };
    let states: Vec<CharacterState> = (0..200).map(state).collect();
    let (mut replica, world) = (Replica::new(game.hero), &mut game.stage.world);
    replica.update(world, 5).unwrap();
    assert_eq!(replica.character().feet(), states[199].feet(), "it waits for a state");
    let mut x_at = |replica: &mut Replica, tick| {
        replica.update(world, tick).unwrap();
        replica.character().feet().x - 0.1
    };
    [30, 10, 20, 10].into_iter().for_each(|tick| replica.receive(tick, &states[tick as usize]));
    for (tick, x) in [(0, 1.0), (14, 1.4), (25, 2.5), (50, 3.0), (0, 3.0)] {
        assert_near(x_at(&mut replica, tick), x, 1e-4);
        replica.receive(5, &states[5]);
    }
    let mut replica = Replica::new(replica.into_character());
    (0..).zip(&states).for_each(|(tick, state)| replica.receive(tick, state));
    assert_near(x_at(&mut replica, 1), 13.6, 1e-3);
    assert_near(x_at(&mut replica, 150), 15.0, 1e-3);
    assert_near(x_at(&mut replica, u64::MAX), 19.9, 1e-3);
    replica.clone().into_character().despawn(world).unwrap();
    assert_eq!(replica.update(world, 150), Err(Error::MissingBody));
}

/// For each tick from the 60th: where it is shown, where the server had it, and the first piece's present pose.
fn paths(
    level: &Level,
    config: CharacterConfig,
    feet: Vector,
    intent: impl Fn(u64) -> Intent,
) -> Vec<(Vector, Character, Pose)> {
    let mut watched = Watched::new(level, feet);
    watched.server.hero.set_config(config).unwrap();
    let tick = |tick| {
        let shown = watched.tick(intent(tick));
        (watched.replica.character().feet(), watched.truth[shown].0.clone(), watched.first_piece())
    };
    (0..260).map(tick).collect::<Vec<_>>().split_off(60)
}

/// How much faster than the server's character it is ever shown, in metres a second.
fn excess_speed(paths: &[(Vector, Character, Pose)]) -> Real {
    let fastest = |place: fn(&(Vector, Character, Pose)) -> Vector| {
        paths.windows(2).map(|it| place(&it[0]).distance(place(&it[1])) / DT).fold(0.0, Real::max)
    };
    fastest(|it| it.0) - fastest(|it| it.1.feet())
}

fn pad(path: impl Fn(Real) -> Pose + Send + Sync + 'static, floor: Real) -> Level {
    let pad = ColliderBuilder::cuboid(2.0, 0.1, 2.0).translation(Vector::Y * -0.1);
    Level::default().with_machine(pad, path).with(Block::floor().moved(Vector::Y * floor).cuboid())
}

fn jumps_off(tick: u64) -> Intent {
    Intent::velocity(Vector::Z * if tick < 90 { 0.0 } else { 5.0 }).jump(tick >= 100)
}

#[test]
fn in_the_air_it_is_free_of_the_platform_that_it_left() {
    let reset = pad(
        |time| Pose::translation(2.0 * time - if time > 2.3 { 40.0 } else { 0.0 }, 0.0, 0.0),
        -3.0,
    );
    let roundabout = pad(|time| Pose::rotation(Vector::Y * 2.0 * time), -3.0);
    let sinking = pad(|time| Pose::translation(0.0, -2.0 * time, 0.0), -6.0);
    for (level, floor) in [(reset, -3.0), (roundabout, -3.0), (sinking, -6.0)] {
        let paths = paths(&level, CharacterConfig::default(), Vector::Y * 0.01, jumps_off);
        // The most that a capsule on a pad's corner has gone since the state that is shown.
        let lead = 2.0 * 3.2 * BEHIND as Real * DT;
        let furthest = paths.iter().map(|it| it.0.distance(it.1.feet())).fold(0.0, Real::max);
        assert!(paths.iter().all(|it| it.0.y > floor));
        assert!(
            furthest < lead && excess_speed(&paths) < 8.0,
            "{furthest} {}",
            excess_speed(&paths)
        );
        assert_at(paths[199].0, paths[199].1.feet(), 0.01);
    }
}

#[test]
fn it_does_not_sink_into_a_lift_that_it_boards() {
    let lift = pad(|time| Pose::translation(0.0, 2.0 * time - 8.0, 0.0), -50.0);
    let config = CharacterConfig::default().with_gravity(4.0);
    let paths = paths(&lift, config, Vector::ZERO, |_| Intent::idle());
    assert!(!paths[0].1.is_grounded() && paths[199].1.is_grounded());
    assert!(paths.iter().all(|(shown, _, deck)| shown.y > deck.translation.y));
    assert!(excess_speed(&paths) < 0.5);
}

#[test]
fn it_is_on_the_deck_as_soon_as_it_has_stepped_onto_a_rising_lift() {
    let lift = pad(|time| Pose::translation(0.0, 3.0 * time - 6.3, 0.0), -50.0)
        .with(Block::between([2.0, -1.0, -2.0], [30.0, 0.0, 2.0]).cuboid());
    let paths = paths(&lift, CharacterConfig::default(), v(12.0, 0.01, 0.0), |tick| {
        east(if tick < 140 { -5.0 } else { 0.0 })
    });
    let aboard: Vec<_> = paths.iter().filter(|it| it.1.ride_velocity().y > 2.9).skip(3).collect();
    assert!(
        aboard.len() > 50
            && aboard.iter().all(|(shown, _, deck)| shown.y > deck.translation.y - 0.1)
    );
}

#[test]
fn it_is_eased_onto_a_rising_rope_that_it_takes_hold_of() {
    let rope = ColliderBuilder::cuboid(0.05, 30.0, 0.05).sensor(true);
    let level = Level::default()
        .with_machine(rope, |time| Pose::translation(0.0, 2.0 * time, 0.0))
        .with(Block::floor().cuboid());
    let mut watched = Watched::new(&level, Vector::Y * 0.01);
    let hold = Intent::idle().free(0.0).hold(watched.server.stage.colliders[0]);
    let height = |tick| {
        watched.tick(if tick < 80 { Intent::idle().jump(tick > 60) } else { hold });
        watched.replica.character().feet().y
    };
    let heights: Vec<Real> = (0..200).map(height).collect();
    assert!(heights[30..].windows(2).all(|it| it[1] - it[0] < 0.15), "{heights:?}");
    assert_near(heights[199], watched.server.hero.feet().y, 0.05);
}

#[test]
fn it_goes_steadily_from_car_to_car_and_through_a_jump_that_keeps_no_velocity() {
    let car = |z: Real| move |time: Real| Pose::translation(12.0 * time, 0.0, z);
    let deck = || ColliderBuilder::cuboid(30.0, 0.5, 5.0).translation(Vector::Y * -0.5);
    let train = Level::default().with_machine(deck(), car(0.0)).with_machine(deck(), car(10.0));
    let config = CharacterConfig::default();
    let config = config.with_riding(config.riding.with_keep_velocity(false));
    let intent = |tick| Intent::velocity(Vector::Z * 3.0).jump(tick > 150);
    let paths = paths(&train, config, Vector::Y * 0.01, intent);
    for (shown, truth, _) in &paths {
        assert_near(shown.x - truth.feet().x, 12.0 * BEHIND as Real * DT, 0.2);
    }
}

#[test]
fn it_eases_over_a_gap_in_its_states_and_starts_anew_with_the_clock() {
    let mut game = Game::standing(&Level::floor(), CharacterConfig::default());
    let state = |_| {
        game.tick(east(3.0));
        game.hero.state().clone()
    };
    let states: Vec<CharacterState> = (0..200).map(state).collect();
    let (mut replica, world) = (Replica::new(game.hero), &mut game.stage.world);
    for start in [5000, 0] {
        let mut path = Vec::new();
        for (tick, state) in (start..).zip(&states) {
            if !(50..90).contains(&(tick - start)) {
                replica.receive(tick + 6, state);
            }
            replica.update(world, tick).unwrap();
            path.push(replica.character().feet().x);
            if tick - start > 6 {
                assert_eq!(replica.is_waiting(), (56..90).contains(&(tick - start)), "{tick}");
            }
        }
        assert!(path[10..].windows(2).all(|it| (0.0..0.3).contains(&(it[1] - it[0]))), "{path:?}");
        assert_near(path[199], states[193].feet().x, 1e-4);
    }
}

/// A replica in an empty world, and the state of one that stands at any place along X.
fn unseen() -> (PhysicsWorld, Replica, impl Fn(Real) -> CharacterState) {
    let spawn = |world: &mut PhysicsWorld, x| {
        Character::spawn(world, CharacterConfig::default(), Vector::X * x).unwrap()
    };
    let mut world = PhysicsWorld::new();
    let replica = Replica::new(spawn(&mut world, 0.0));
    (world, replica, move |x| spawn(&mut PhysicsWorld::new(), x).state().clone())
}

/// As when the newest state comes first on joining, or one of the last round comes after the clock's restart.
#[test]
fn a_state_from_far_ahead_keeps_no_earlier_one_out() {
    let (mut world, mut replica, at) = unseen();
    replica.receive(5000, &at(50.0));
    replica.update(&mut world, 0).unwrap();
    for tick in 1..200 {
        replica.receive(tick + 6, &at(0.01 * (tick + 6) as Real));
        replica.update(&mut world, tick).unwrap();
        assert_eq!(replica.has_teleported(), tick == 1);
        assert_near(replica.character().feet().x, 0.01 * tick.max(7) as Real, 1e-4);
    }
}

#[test]
fn a_leap_over_a_stall_is_a_teleport() {
    let [walks, respawns]: [fn(u64) -> Real; 2] =
        [|tick| 0.1 * tick as Real, |tick| if tick < 3 { 0.0 } else { 100.0 }];
    for (x, stall) in [(walks, 60), (walks, 200), (respawns, 60), (respawns, 200)] {
        let (mut world, mut replica, at) = unseen();
        replica.receive(0, &at(0.0));
        replica.update(&mut world, 0).unwrap();
        (1..=stall).for_each(|tick| replica.receive(tick, &at(x(tick))));
        for tick in stall - 5..stall {
            replica.update(&mut world, tick).unwrap();
            assert_eq!(replica.has_teleported(), tick == stall - 5);
            assert_near(replica.character().feet().x, x(tick), 1e-4);
        }
    }
}
