//! Every key, in one table that both the input and the on-screen help read.

use kiss3d::event::Key;
use surefoot::Action;

/// What a press does, for a key that is not held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Scheme,
    FirstPerson,
    Shoulder,
    Moves,
    Colliders,
    Reset,
    Next,
    Previous,
    Tour,
    Station(usize),
}

#[derive(Clone, Copy)]
enum Effect {
    Hold(Action),
    Press(Order),
}

use Effect::{Hold, Press};

/// Each entry is one item of the help: what it does, and its keys.
const TABLE: &[(&str, &[(Key, Effect)])] = &[
    (
        "move",
        &[
            (Key::W, Hold(Action::Forward)),
            (Key::A, Hold(Action::Left)),
            (Key::S, Hold(Action::Back)),
            (Key::D, Hold(Action::Right)),
        ],
    ),
    (
        "move",
        &[
            (Key::Up, Hold(Action::Forward)),
            (Key::Left, Hold(Action::Left)),
            (Key::Down, Hold(Action::Back)),
            (Key::Right, Hold(Action::Right)),
        ],
    ),
    ("jump", &[(Key::Space, Hold(Action::Jump))]),
    ("crouch", &[(Key::C, Hold(Action::Crouch))]),
    ("sprint", &[(Key::LShift, Hold(Action::Sprint)), (Key::RShift, Hold(Action::Sprint))]),
    ("drop", &[(Key::Q, Hold(Action::Drop))]),
    ("dash", &[(Key::E, Hold(Action::Dash))]),
    ("next/previous", &[(Key::N, Press(Order::Next)), (Key::B, Press(Order::Previous))]),
    ("reset", &[(Key::R, Press(Order::Reset))]),
    ("tour", &[(Key::T, Press(Order::Tour))]),
    ("scheme", &[(Key::M, Press(Order::Scheme))]),
    ("first person", &[(Key::F, Press(Order::FirstPerson))]),
    ("shoulder", &[(Key::H, Press(Order::Shoulder))]),
    ("moves", &[(Key::G, Press(Order::Moves))]),
    ("colliders", &[(Key::V, Press(Order::Colliders))]),
];

const DIGITS: [Key; 10] = [
    Key::Key1,
    Key::Key2,
    Key::Key3,
    Key::Key4,
    Key::Key5,
    Key::Key6,
    Key::Key7,
    Key::Key8,
    Key::Key9,
    Key::Key0,
];

fn effects() -> impl Iterator<Item = (Key, Effect)> {
    let stations =
        DIGITS.into_iter().enumerate().map(|(number, key)| (key, Press(Order::Station(number))));
    TABLE.iter().flat_map(|(_, keys)| keys.iter().copied()).chain(stations)
}

pub fn bindings() -> impl Iterator<Item = (Key, Action)> {
    effects().filter_map(
        |(key, effect)| if let Hold(action) = effect { Some((key, action)) } else { None },
    )
}

pub fn order(pressed: Key) -> Option<Order> {
    effects().find_map(|(key, effect)| match effect {
        Press(order) if key == pressed => Some(order),
        _ => None,
    })
}

/// Two lines: what is held, and what is pressed.
pub fn help() -> [String; 2] {
    let line = |held: bool| {
        let entries = TABLE.iter().filter(|(_, keys)| matches!(keys[0].1, Hold(_)) == held).map(
            |(what, keys)| {
                let mut names: Vec<String> = keys
                    .iter()
                    .map(|(key, _)| {
                        format!("{key:?}").replace("LShift", "Shift").replace("RShift", "Shift")
                    })
                    .collect();
                names.dedup();
                format!("{}: {what}", names.join("/"))
            },
        );
        entries.collect::<Vec<_>>().join("    ")
    };
    [
        line(true) + "    drag: look    wheel: zoom",
        format!("1-9/0: station    {}    Esc: quit", line(false)),
    ]
}
