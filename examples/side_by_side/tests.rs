//! Keys and the mouse, through the viewer's own input path and its camera's projection.

use crate::app::{App, DT};
use crate::lens::Lens;
use crate::view::View;
use arena::Level;
use arena::playground::{MOVES, STATIONS};
use kiss3d::camera::Camera3d;
use kiss3d::event::{Action, Key, Modifiers, MouseButton, WindowEvent};
use kiss3d::glamx::{Vec2, Vec3};

/// How far to drag the view first, in pixels.
const ANGLES: [(f64, f64); 5] =
    [(0.0, 0.0), (200.0, -30.0), (-450.0, 100.0), (700.0, 40.0), (1000.0, 160.0)];

fn key(app: &mut App, key: Key, action: Action) {
    app.handle(&WindowEvent::Key(key, action, Modifiers::empty())).unwrap();
}

fn tap(app: &mut App, tapped: Key) {
    key(app, tapped, Action::Press);
    key(app, tapped, Action::Release);
}

fn wait(app: &mut App, seconds: f32) {
    (0..(seconds / DT).round() as u32).for_each(|_| app.frame(DT).unwrap());
}

fn hold(app: &mut App, keys: &[Key], seconds: f32) {
    keys.iter().for_each(|held| key(app, *held, Action::Press));
    wait(app, seconds);
    keys.iter().for_each(|held| key(app, *held, Action::Release));
}

fn drag(app: &mut App, (right, down): (f64, f64)) {
    let none = Modifiers::empty();
    let button = |action| WindowEvent::MouseButton(MouseButton::Button1, action, none);
    let events = [
        WindowEvent::CursorPos(5.0, 5.0, none),
        button(Action::Press),
        WindowEvent::CursorPos(5.0 + right, 5.0 + down, none),
        button(Action::Release),
    ];
    events.iter().for_each(|event| app.handle(event).unwrap());
    app.frame(0.0).unwrap();
}

/// On an open floor, after pressing the scheme key so many times and dragging the view.
fn start(scheme_presses: usize, angle: (f64, f64)) -> App {
    let mut app = App::in_level(Level::floor().with_spawn(Vec3::ZERO)).unwrap();
    tap(&mut app, Key::T);
    drag(&mut app, angle);
    // Walk off that way, so that the character faces away from the camera.
    hold(&mut app, &[Key::W], 0.5);
    (0..scheme_presses).for_each(|_| tap(&mut app, Key::M));
    wait(&mut app, 1.0);
    app
}

/// Each side's view as it is now: from a point to its place on screen, with right and up positive.
fn screens(app: &App) -> [impl Fn(Vec3) -> Vec2 + use<>; 2] {
    app.sides.each_ref().map(|side| {
        let lens = Lens { eye: side.camera.pose(), aspect: 1.0 };
        move |point| lens.project(point, Vec2::splat(1000.0))
    })
}

/// How each side's feet, and its nose, move on the screen as it was, when `keys` are held for half a
/// second.
fn screen_motion(app: &mut App, keys: &[Key]) -> [(Vec2, Vec2); 2] {
    let (screens, before) =
        (screens(app), app.sides.each_ref().map(|side| (side.feet(), side.yaw())));
    hold(app, keys, 0.5);
    std::array::from_fn(|i| {
        let ((feet, yaw), side, screen) = (before[i], &app.sides[i], &screens[i]);
        let nose = |yaw| screen(feet + surefoot::forward(yaw));
        (screen(side.feet()) - screen(feet), nose(side.yaw()) - nose(yaw))
    })
}

#[track_caller]
fn assert_goes(app: &mut App, pressed: Key, way: Vec2) {
    for (moved, _) in screen_motion(app, &[pressed]) {
        let right = if way == Vec2::ZERO {
            moved.length() < 1.0
        } else {
            moved.length() > 30.0 && moved.normalize().dot(way) > 0.999
        };
        assert!(right, "{pressed:?} moved {moved} on screen, not toward {way}");
    }
}

const FORWARD: [Key; 2] = [Key::W, Key::Up];
const BACK: [Key; 2] = [Key::S, Key::Down];
const LEFT: [Key; 2] = [Key::A, Key::Left];
const RIGHT: [Key; 2] = [Key::D, Key::Right];

fn assert_scheme(scheme_presses: usize, ways: [([Key; 2], Vec2); 4]) {
    for angle in ANGLES {
        for (keys, way) in ways {
            keys.into_iter()
                .for_each(|pressed| assert_goes(&mut start(scheme_presses, angle), pressed, way));
        }
    }
}

#[test]
fn strafe_moves_as_seen_on_screen() {
    assert_scheme(
        0,
        [(FORWARD, Vec2::Y), (BACK, Vec2::NEG_Y), (LEFT, Vec2::NEG_X), (RIGHT, Vec2::X)],
    );
}

#[test]
fn side_on_moves_only_across_the_screen() {
    assert_scheme(
        2,
        [(FORWARD, Vec2::ZERO), (BACK, Vec2::ZERO), (LEFT, Vec2::NEG_X), (RIGHT, Vec2::X)],
    );
}

#[test]
fn steer_turns_and_leans_as_seen_on_screen_and_reverses_as_a_car() {
    assert_scheme(
        1,
        [(FORWARD, Vec2::Y), (BACK, Vec2::NEG_Y), (LEFT, Vec2::ZERO), (RIGHT, Vec2::ZERO)],
    );
    for angle in ANGLES {
        for (pressed, right) in
            [(Key::A, -1.0), (Key::Left, -1.0), (Key::D, 1.0), (Key::Right, 1.0)]
        {
            // In reverse the tail goes the way of the wheel, and the nose swings the other way.
            for (throttle, nose_way) in
                [(None, right), (Some(Key::W), right), (Some(Key::S), -right)]
            {
                let mut app = start(1, angle);
                let keys: Vec<Key> = throttle.into_iter().chain([pressed]).collect();
                for (moved, nose) in screen_motion(&mut app, &keys) {
                    assert!(nose.x * nose_way > 30.0, "{keys:?} swung the nose by {nose}");
                    assert!(
                        throttle.is_none() || moved.x * right > 30.0,
                        "{keys:?} moved by {moved}"
                    );
                }
                let (screen, drawn) = (&screens(&app)[0], app.sides[0].drawn);
                assert!(
                    (screen(drawn * Vec3::Y) - screen(drawn.translation + Vec3::Y)).x * right > 5.0,
                    "{keys:?} leans the wrong way"
                );
            }
        }
    }
}

#[test]
fn the_mouse_looks_right_and_up_in_both_views() {
    for (angle, first_person) in
        ANGLES.into_iter().flat_map(|angle| [(angle, false), (angle, true)])
    {
        for (pixels, scenery) in [((40.0, 0.0), Vec2::NEG_X), ((0.0, -40.0), Vec2::NEG_Y)] {
            let mut app = start(0, angle);
            if first_person {
                tap(&mut app, Key::F);
                app.frame(0.0).unwrap();
            }
            let far =
                app.sides.each_ref().map(|side| side.camera.pose() * Vec3::new(0.0, 0.0, -500.0));
            drag(&mut app, pixels);
            // Looking right sends the scenery to the left.
            for (screen, far) in screens(&app).iter().zip(far) {
                let moved = screen(far) - Vec2::splat(500.0);
                assert!(
                    moved.length() > 30.0 && moved.normalize().dot(scenery) > 0.98,
                    "{pixels:?} moved the scenery by {moved}"
                );
            }
        }
    }
}

#[test]
fn in_first_person_the_pitch_does_not_affect_walking() {
    let [level, up, down] = [0.0, -900.0, 900.0].map(|pitch| {
        let mut app = start(0, (100.0, 0.0));
        tap(&mut app, Key::F);
        drag(&mut app, (0.0, pitch));
        hold(&mut app, &[Key::W], 0.5);
        app.sides[0].feet()
    });
    assert!(level == up && level == down);
}

#[test]
fn taps_sprint_crouch_zoom_and_focus_loss_reach_both_sides() {
    let mut app = start(0, (0.0, 0.0));
    tap(&mut app, Key::Space);
    wait(&mut app, 0.1);
    assert!(app.sides.iter().all(|side| side.feet().y > 0.2));
    wait(&mut app, 1.0);
    hold(&mut app, &[Key::W, Key::LShift], 0.5);
    assert!(app.sides.iter().all(|side| (side.readout.speed - 8.0).abs() < 0.1));
    hold(&mut app, &[Key::C], 0.1);
    assert!(app.sides.iter().all(|side| side.height() == 1.1));
    app.handle(&WindowEvent::Scroll(0.0, 1.0, Modifiers::empty())).unwrap();
    assert!(app.sides.iter().all(|side| side.camera.config().distance < 7.0));
    key(&mut app, Key::W, Action::Press);
    app.handle(&WindowEvent::Focus(false)).unwrap();
    wait(&mut app, 0.1);
    assert!(app.sides.iter().all(|side| side.readout.speed < 0.01 && side.height() == 1.8));
}

#[test]
fn the_tour_visits_every_station_and_keys_go_to_each() {
    let mut app = App::in_playground(0).unwrap();
    let mut visited = vec![0];
    while visited.len() <= STATIONS.len() {
        app.frame(DT).unwrap();
        assert!(
            app.sides[0].readout.state != "crushed" && app.sides[0].feet().y > 0.0,
            "at {}",
            STATIONS[app.station].name
        );
        if visited.last() != Some(&app.station) {
            visited.push(app.station);
        }
    }
    assert_eq!(visited, (0..STATIONS.len()).chain([0]).collect::<Vec<_>>());
    for (pressed, station) in
        [(Key::Key0, 9), (Key::N, 10), (Key::Key1, 0), (Key::B, 13), (Key::R, 13)]
    {
        hold(&mut app, &[Key::W], 0.3);
        tap(&mut app, pressed);
        assert!(
            app.sides.iter().all(|side| side.feet().distance(app.level.spawns[station]) < 0.11),
            "{pressed:?}"
        );
    }
}

#[test]
fn on_the_train_a_jump_lands_where_it_began_and_the_cargo_can_be_pushed() {
    let number = STATIONS.iter().position(|station| station.name == "train").unwrap();
    let mut app = App::in_playground(number).unwrap();
    let pieces = app.level.pieces.len();
    let aboard = |app: &App| {
        let (side, deck) = (&app.sides[0], app.sides[0].stage.body(pieces - 10));
        [side.feet(), side.stage.body(pieces - 5).translation()].map(|it| it - deck.translation())
    };
    // The view starts at an angle to the track.
    for _ in 0..200 {
        let ahead = app.sides[0].camera.pose().rotation * Vec3::NEG_Z;
        drag(&mut app, (-f64::from(ahead.x.signum()), 0.0));
    }
    hold(&mut app, &[Key::W], 0.8);
    wait(&mut app, 14.4);
    let [feet, cargo] = aboard(&app);
    assert!(app.sides[0].readout.speed > 29.0, "{}", app.sides[0].readout.speed);
    hold(&mut app, &[Key::Space], 0.4);
    assert!(aboard(&app)[0].y > feet.y + 1.0);
    wait(&mut app, 0.6);
    assert!(aboard(&app)[0].distance(feet) < 0.05, "{feet} {}", aboard(&app)[0]);
    assert!(app.sides[0].camera.pose().translation.distance(app.sides[0].feet()) < 8.5);
    hold(&mut app, &[Key::W], 1.0);
    assert!((1.0..5.0).contains(&(cargo.z - aboard(&app)[1].z)), "{cargo} {}", aboard(&app)[1]);
}

#[test]
fn the_tour_of_the_moves_makes_them_and_a_key_turns_them_on_anywhere() {
    let (mut app, mut seen) = (App::in_playground(MOVES).unwrap(), Vec::new());
    while app.station == MOVES {
        seen.push(app.sides[0].readout.state);
        app.frame(DT).unwrap();
    }
    let mut rest = seen.iter();
    for name in [
        "mantle",
        "hanging",
        "mantle",
        "ladder",
        "held back",
        "air jump",
        "dash",
        "swimming",
        "mantle",
    ] {
        assert!(
            rest.any(|it| *it == name),
            "no {name} in {:?}",
            seen.chunk_by(PartialEq::eq).map(|it| (it[0], it.len())).collect::<Vec<_>>()
        );
    }

    let mut app = start(0, (0.0, 0.0));
    for distance in [0.0, 4.0] {
        let from = app.sides[0].feet();
        hold(&mut app, &[Key::E], 0.5);
        assert!((app.sides[0].feet().distance(from) - distance).abs() < 0.01);
        tap(&mut app, Key::G);
    }
    for side in [1.0, -1.0] {
        tap(&mut app, Key::H);
        wait(&mut app, 1.0);
        assert!((500.0 - screens(&app)[0](app.sides[0].feet()).x) * side > 50.0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_frame_shows_both_heroes_the_sky_and_the_text() {
    let (mut view, mut app) = (View::headless([800, 450]).unwrap(), App::in_playground(0).unwrap());
    wait(&mut app, 0.3);
    pollster::block_on(view.draw(&app));
    let image = view.window.snap_image();
    let count = |xs: std::ops::Range<u32>, ys: std::ops::Range<u32>, is: fn([i32; 3]) -> bool| {
        image
            .enumerate_pixels()
            .filter(|(x, y, pixel)| xs.contains(x) && ys.contains(y) && is(pixel.0.map(i32::from)))
            .count()
    };
    let green = |[red, green, blue]: [i32; 3]| green > red + 70 && green > blue + 15;
    let orange = |[red, green, blue]: [i32; 3]| red > green + 40 && green > blue + 40;
    let middle = 150..290;
    assert!(
        count(170..230, middle.clone(), green) > 600 && count(570..630, middle.clone(), green) == 0
    );
    assert!(count(570..630, middle.clone(), orange) > 600 && count(170..230, middle, orange) == 0);
    // The sky's own colour, neither washed out nor black, and at the top.
    let sky = |[red, green, blue]: [i32; 3]| {
        (red - 155).abs() + (green - 191).abs() + (blue - 231).abs() < 15
    };
    assert!(
        count(0..400, 36..70, sky) > 3000
            && count(400..800, 36..70, sky) > 3000
            && count(0..800, 300..450, sky) == 0
    );
    let ink = |[red, green, blue]: [i32; 3]| red + green + blue > 300;
    assert!(count(0..800, 0..34, ink) > 200 && count(0..800, 400..450, ink) > 500);
}
