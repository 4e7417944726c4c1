//! A character's config, and what follows from it. Those that are spawned alike, one after another, share it.

use super::CharacterConfig;
use crate::error::Error;
use crate::mover::Rules;
use crate::moves::Moves;
use std::cell::Cell;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub config: CharacterConfig,
    pub rules: Rules,
    /// Most characters have none, and are then no larger for them.
    pub moves: Option<Box<Moves>>,
}

impl Setup {
    /// With no built-in moves.
    pub fn shared(config: CharacterConfig) -> Result<Arc<Self>, Error> {
        thread_local! {
            static LAST: Cell<Option<Arc<Setup>>> = const { Cell::new(None) };
        }
        let rules = rules(&config)?;
        let last = LAST.try_with(Cell::take).ok().flatten().filter(|it| it.is_of(&config));
        let setup = last.unwrap_or_else(|| Arc::new(Self { config, rules, moves: None }));
        let _ = LAST.try_with(|last| last.set(Some(setup.clone())));
        Ok(setup)
    }

    /// Zeros of two signs are equal, but an up that has the other would give other bits.
    fn is_of(&self, config: &CharacterConfig) -> bool {
        let signs = |it: &CharacterConfig| {
            let ways = [it.mover.up, it.mover.plane_lock.unwrap_or_default()];
            ways.map(|way| way.is_negative_bitmask())
        };
        self.config == *config && signs(&self.config) == signs(config)
    }
}

pub(super) fn rules(config: &CharacterConfig) -> Result<Rules, Error> {
    let rules = Rules::new(&config.mover)?;
    config.check_locomotion().map(|()| rules)
}
