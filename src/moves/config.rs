//! Which moves are on.

use super::{
    AirJump, CrouchJump, Dash, FlatFoot, Hang, Ladder, LedgeGuard, Mantle, Swim, WallJump,
    WallSlide,
};
use crate::error::Error;
use rapier3d::math::Real;

/// Writes [`Moves`], with a field and a setter for each `setter => field: Config`.
macro_rules! moves {
    ($($setter:ident => $field:ident: $config:ident,)*) => {
        /// The built-in moves that a character has, for [`Character::set_moves`](crate::Character::set_moves).
        /// By default, none.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Moves {$(
            #[doc = concat!("See [`", stringify!($config), "`].")]
            pub $field: Option<$config>,
        )*}

        impl Moves {
            pub(crate) const NONE: Self = Self { $($field: None,)* };

            /// Each of today's moves, with its defaults. A later release's moves will not be among them.
            pub fn all() -> Self {
                Self { $($field: Some($config::default()),)* }
            }

            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), "), to a config or to `None`.")]
                #[must_use]
                pub fn $setter(mut self, config: impl Into<Option<$config>>) -> Self {
                    self.$field = config.into();
                    self
                }
            )*

            /// Multiplies every length and speed by `factor`: 100 for a game in centimetres.
            #[must_use]
            pub fn scaled(self, factor: Real) -> Self {
                Self { $($field: self.$field.map(|config| config.scaled(factor)),)* }
            }

            pub(crate) fn check(&self) -> Result<(), Error> {
                $(self.$field.iter().try_for_each($config::check)?;)*
                Ok(())
            }
        }
    };
}

moves! {
    with_air_jump => air_jump: AirJump,
    with_dash => dash: Dash,
    with_wall_slide => wall_slide: WallSlide,
    with_wall_jump => wall_jump: WallJump,
    with_crouch_jump => crouch_jump: CrouchJump,
    with_mantle => mantle: Mantle,
    with_hang => hang: Hang,
    with_ladder => ladder: Ladder,
    with_swim => swim: Swim,
    with_ledge_guard => ledge_guard: LedgeGuard,
    with_flat_foot => flat_foot: FlatFoot,
}
