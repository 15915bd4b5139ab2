//! Plays a Tickwell game online, for two to four players and their spectators.
//!
//! A game reads its input through [`Players`], on the couch as well. [`Online`] then makes a [`Match`] of
//! it, which any host can run. [GGRS](https://docs.rs/ggrs) exchanges the input, predicts it and decides
//! on each rollback. An [`OnlineHarness`] plays a match in a test, with no network.
//!
//! ```no_run
//! use serde::{Deserialize, Serialize};
//! use tickwell::prelude::*;
//! use tickwell_online::{Online, Players};
//!
//! #[derive(Clone, PartialEq, Serialize, Deserialize)]
//! enum Act { Pull }
//!
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Tug { players: Players<Act>, rope: i32 }
//!
//! impl Tug {
//!     fn new() -> Self {
//!         let keys = [Key::KeyA, Key::KeyL].map(|key| Bindings::new().with(Act::Pull, key));
//!         Self { players: Players::new(keys), rope: 0 }
//!     }
//! }
//!
//! impl Game for Tug {
//!     const STATE: State<Self> = State::whole();
//!
//!     fn tick(&mut self, tick: &mut Tick<Self>) {
//!         self.players.update(tick);
//!         self.rope -= i32::from(self.players[0].pressed(Act::Pull));
//!         self.rope += i32::from(self.players[1].pressed(Act::Pull));
//!     }
//! }
//!
//! let online = Online::udp(7000, ["192.168.1.20:7000"]);
//! Headless::new().run(online.play(Tug::new, |tug| &mut tug.players))?;
//! # Ok::<(), tickwell::Error>(())
//! ```
//!
//! | feature | what it adds |
//! |---|---|
//! | `room` | `Room`: WebRTC through a matchbox signalling server, also in a browser |
//! | `clap` | `OnlineOptions`: `--port`, `--peer`, `--room`, `--player` and the rest |

mod controls;
mod error;
mod game;
mod lobby;
mod online;
#[cfg(feature = "clap")]
mod options;
mod packet;
mod play;
mod players;
mod session;
mod testing;
mod transport;
mod wire;

pub use error::{Desync, OnlineError};
pub use game::Match;
pub use online::Online;
#[cfg(feature = "clap")]
pub use options::OnlineOptions;
pub use players::{Connection, Player, Players};
pub use testing::{Link, Machine, OnlineHarness};
#[cfg(feature = "room")]
pub use transport::Room;
pub use transport::{Peer, Transport};
