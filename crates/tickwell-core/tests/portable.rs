//! The core's tests that could go another way on another system: those of stored recordings and
//! saves, and of checksums. `cargo xtask wine` runs these, since all of `core` takes too long to build.

// The other tests use the rest of the helpers.
#![allow(dead_code)]

#[path = "core/busy_game.rs"]
mod busy_game;
#[path = "core/checksums.rs"]
mod checksums;
#[path = "core/ledger.rs"]
mod ledger;
#[path = "core/player.rs"]
mod player;
#[path = "core/random_games/mod.rs"]
mod random_games;
#[path = "core/recording.rs"]
mod recording;
#[path = "core/replay.rs"]
mod replay;
#[path = "core/rig.rs"]
mod rig;
#[path = "core/saving.rs"]
mod saving;
