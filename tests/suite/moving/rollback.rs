use crate::harness::*;
use arena::stage::copy_of;
use surefoot::CharacterState;

fn intent(tick: usize) -> Intent {
    let time = tick as Real * DT;
    Intent::velocity([1.5, 0.0, 1.0 + 2.0 * (2.0 * time).sin()])
        .jump(tick % 70 > 55)
        .crouch(tick % 200 > 170)
}

#[test]
fn rollback_replay() {
    let places = (0..220u8)
        .map(|i| v(2.0 * Real::from(i / 20), 0.5 + Real::from(i % 5), 1.0 + Real::from(i / 5 % 4)));
    let level = places.fold(Level::floor(), |level, place| {
        level.with_body(
            RigidBodyBuilder::dynamic().translation(place),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5),
        )
    });
    let Game { stage: Stage { mut world, .. }, mut hero, .. } =
        Game::standing(&level, CharacterConfig::default());
    // Debug prints a float with all the digits that it takes to tell it from any other.
    let play = |world: &mut PhysicsWorld, hero: &mut Character, ticks: std::ops::Range<usize>| {
        let tick = |tick| {
            world.step();
            let report = hero.update(world, intent(tick)).unwrap();
            let velocities: Vec<_> =
                world.bodies.iter().map(|(_, body)| (body.linvel(), body.angvel())).collect();
            format!("{report:?} {:?} {velocities:?}", hero.state())
        };
        ticks.map(tick).collect::<Vec<_>>()
    };
    for start in (0..600).step_by(10) {
        play(&mut world, &mut hero, start..start + 2);
        let (saved_world, saved) = (copy_of(&world), hero.state().clone());
        let first = play(&mut world, &mut hero, start + 2..start + 10);
        world = saved_world;
        hero.restore(&mut world, &saved).unwrap();
        assert!(
            first == play(&mut world, &mut hero, start + 2..start + 10),
            "the replay from tick {start} differs"
        );
    }
    let knocked =
        level.pieces[1..].iter().zip(world.bodies.iter()).filter(|(piece, (_, now))| match &piece
            .motion
        {
            arena::level::Motion::Free { body, .. } => {
                body.translation().distance(now.translation()) > 0.1
            }
            _ => false,
        });
    assert!(knocked.count() > 3, "it did push the boxes");
}

fn in_town() -> Game {
    Game::standing(&arena::levels::tilted_boxes(30.0), CharacterConfig::default())
}

#[test]
fn in_a_still_world_the_state_alone_replays_the_same() {
    let mut game = in_town();
    let play = |game: &mut Game, from: usize| -> Vec<(Report, CharacterState)> {
        (from..from + 50).map(|tick| (game.tick(intent(tick)), game.hero.state().clone())).collect()
    };
    for start in (0..1500).step_by(50) {
        let saved = game.hero.state().clone();
        let first = play(&mut game, start);
        game.hero.set_up([0.3, 1.0, 0.0]).unwrap();
        game.hero.restore(&mut game.stage.world, &saved).unwrap();
        assert_eq!(game.stage.world.bodies[game.hero.body()].translation(), game.hero.feet());
        assert_eq!(first, play(&mut game, start));
    }
}

#[test]
fn a_loaded_world_gives_its_body_to_a_new_character() {
    let mut game = in_town();
    game.play(intent(60), 10);
    let (mut loaded, saved) = (copy_of(&game.stage.world), game.hero.state().clone());
    let mut twin =
        Character::from_body(&mut loaded, CharacterConfig::default(), game.hero.body()).unwrap();
    twin.restore(&mut loaded, &saved).unwrap();
    for tick in 0..100 {
        loaded.step();
        assert_eq!(twin.update(&mut loaded, intent(tick)).unwrap(), game.tick(intent(tick)));
    }
    let (stranger, _) = loaded
        .insert(RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::capsule_y(0.5, 0.3));
    assert_eq!(
        Character::from_body(&mut loaded, CharacterConfig::default(), stranger).unwrap_err(),
        surefoot::Error::MissingBody
    );
}

#[test]
fn a_state_without_handles_stays_put_in_a_level_built_in_another_order() {
    let level = |places: [Real; 2]| {
        places.into_iter().fold(Level::default(), |level, x| {
            level.with_machine(ColliderBuilder::cuboid(0.7, 0.1, 0.7), move |_| {
                Pose::translation(x, -0.1, 0.0)
            })
        })
    };
    let saved = Game::standing(&level([0.0, 1.5]), CharacterConfig::default()).hero.state().clone();
    let mut game = Game::new(&level([1.5, 0.0]), CharacterConfig::default(), Vector::Y);
    game.hero.restore(&mut game.stage.world, &saved.without_handles()).unwrap();
    game.play(Intent::idle(), 3);
    assert_at(game.hero.feet(), saved.feet(), 1e-5);
    assert!(game.hero.is_grounded());
}

#[cfg(feature = "serde-serialize")]
mod stored {
    use super::*;

    #[test]
    fn a_state_survives_text_and_binary_formats_bit_for_bit() {
        let deck = ColliderBuilder::cuboid(30.0, 0.5, 30.0).translation(Vector::Y * -0.5);
        let level = Level::default()
            .with_machine(deck, |time| Pose::rotation(Vector::Y * time))
            .with(ColliderBuilder::ball(2.0).sensor(true));
        let mut game = Game::standing(&level, CharacterConfig::default());
        for tick in 0..300 {
            game.tick(intent(tick));
            let state = game.hero.state();
            let json = serde_json::to_string(state).unwrap();
            assert!(json.starts_with(r#"{"format_1":"#));
            assert_eq!(&serde_json::from_str::<CharacterState>(&json).unwrap(), state);
            let bytes = postcard::to_allocvec(state).unwrap();
            assert!(bytes.len() < 256);
            assert_eq!(&postcard::from_bytes::<CharacterState>(&bytes).unwrap(), state);
        }
    }

    #[test]
    fn a_later_format_is_refused_by_name() {
        let json =
            serde_json::to_string(in_town().hero.state()).unwrap().replace("format_1", "format_9");
        assert!(
            serde_json::from_str::<CharacterState>(&json)
                .unwrap_err()
                .to_string()
                .contains("format_9")
        );
    }
}
