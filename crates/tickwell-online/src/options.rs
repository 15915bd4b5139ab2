//! The command-line options of a match.

use std::time::Duration;

use crate::online::Online;

/// The options of a match, to flatten into a game's own.
///
/// ```no_run
/// # use clap::Parser;
/// #[derive(Parser)]
/// struct Arguments {
///     #[command(flatten)]
///     online: tickwell_online::OnlineOptions,
/// }
///
/// let is_on_the_couch = Arguments::parse().online.to_online().is_none();
/// ```
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Online options")]
#[command(group = clap::ArgGroup::new("online").args(["peer", "room"]))]
#[non_exhaustive]
pub struct OnlineOptions {
    /// Play over UDP with the machine at this address. Give it once for each other machine
    #[arg(long, value_name = "HOST:PORT", requires = "port")]
    pub peer: Vec<String>,
    /// This machine's own UDP port
    #[arg(long, value_name = "PORT", requires = "peer", value_parser = clap::value_parser!(u16).range(1..))]
    pub port: Option<u16>,
    /// Play through a room of a matchbox server, such as ws://127.0.0.1:3536/ours
    #[arg(long, value_name = "URL", value_parser = room, conflicts_with = "port")]
    pub room: Option<String>,
    /// A STUN server, with which a room gets through routers, such as stun:HOST:3478
    #[arg(long, value_name = "URL", requires = "room", conflicts_with = "peer")]
    pub ice_server: Vec<String>,
    /// Be this player, counted from 0. Give it once for each player at this machine
    #[arg(long, value_name = "N", requires = "online", value_parser = clap::value_parser!(u8).range(0..4))]
    pub player: Vec<u8>,
    /// Only watch the match
    #[arg(long, requires = "online", conflicts_with = "player")]
    pub spectate: bool,
    /// Wait for this many spectators to enter the room
    #[arg(long, value_name = "N", requires = "online")]
    pub spectators: Option<usize>,
    /// Delay the input by this many ticks. Otherwise the delay follows the ping
    #[arg(long, value_name = "TICKS", requires = "online", value_parser = clap::value_parser!(u32).range(0..=16))]
    pub input_delay: Option<u32>,
    /// Give up if the match has not begun after this many seconds [default: 300]
    #[arg(long, value_name = "S", requires = "online")]
    pub wait: Option<u32>,
    /// End the match once this many ticks are confirmed
    #[arg(long, value_name = "N", requires = "online")]
    pub ticks: Option<u64>,
}

impl OnlineOptions {
    /// The match that they ask for, or `None` if the game is to be played on the couch.
    pub fn to_online(&self) -> Option<Online> {
        let online = self.port.map(|port| Online::udp(port, &self.peer));
        #[cfg(feature = "room")]
        let online = online.or_else(|| {
            let room = crate::transport::Room::new(self.room.as_ref()?);
            Some(Online::new(self.ice_server.iter().fold(room, crate::transport::Room::ice_server)))
        });
        let online = self.player.iter().map(|it| usize::from(*it)).fold(online?, Online::player);
        let online = if self.spectate { online.local_players(0) } else { online };
        let online = self.spectators.into_iter().fold(online, Online::spectators);
        let online = self.input_delay.into_iter().fold(online, Online::input_delay);
        let wait = self.wait.map(|seconds| Duration::from_secs(seconds.into()));
        let online = wait.into_iter().fold(online, Online::longest_wait);
        Some(self.ticks.into_iter().fold(online, Online::ticks))
    }
}

fn room(url: &str) -> Result<String, &'static str> {
    match cfg!(feature = "room") {
        true => Ok(url.into()),
        false => Err("this build has no rooms: build the game with `--features room`"),
    }
}
