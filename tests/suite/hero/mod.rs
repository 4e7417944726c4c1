//! What a game's hero needs: its own velocity, probes, surfaces by part, and the built-in moves.

mod surfaces;
