//! A world that moves: platforms, props, other characters, and what a game adds to them.

mod boarding;
mod cargo;
mod conveyors;
mod crowd;
mod crowds;
mod debris;
mod events;
mod frames;
mod impacts;
mod loads;
mod modes;
mod platforms;
mod props;
mod responses;
mod rollback;
mod shots;
mod shoving;
mod teleports;
mod throngs;
