//! The stand-in for rapier's controller. `game.rs` is built twice, and only its `use` line differs.

#![expect(clippy::duplicate_mod, reason = "one file is built against both controllers")]

#[path = "."]
mod on_rapier {
    use surefoot::rapier3d::control;
    mod game;
}

#[path = "."]
mod on_surefoot {
    use surefoot::control;
    mod game;
}

mod differences;
mod nested;
mod restated;
