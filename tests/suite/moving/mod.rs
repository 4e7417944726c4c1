//! A world that moves: platforms, props, other characters, and what a game adds to them.

mod crowds;
mod events;
mod modes;
mod platforms;
mod props;
mod responses;
mod rollback;
