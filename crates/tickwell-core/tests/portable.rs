//! The core's tests that could go another way on another system: those of stored recordings and
//! saves, and of checksums. `cargo xtask wine` runs these, since all of `core` takes too long to build.

// The other tests use the rest of the helpers.
#![allow(dead_code)]

#[path = "core"]
mod tests {
    pub mod busy_game;
    pub mod checksums;
    pub mod ledger;
    pub mod player;
    pub mod random_games;
    pub mod recording;
    pub mod replay;
    pub mod rig;
    pub mod saving;
}

use tests::*;
