//! The choices that a program makes before a match.

use std::path::PathBuf;
use std::time::Duration;

use crate::transport::{Transport, Udp};

/// How this machine takes part in a match. [`play`](Self::play) makes the game for a host to run.
///
/// Every machine must be able to reach every other. The match begins once all the game's players have
/// come. It has the seed and the tick rate of the machine of player 0.
#[must_use]
pub struct Online {
    pub(crate) transport: Box<dyn Transport>,
    pub(crate) choices: Choices,
}

pub(crate) struct Choices {
    /// The number of each player at this machine, if that has been chosen. A spectator has no players.
    pub players: LocalPlayers,
    pub spectators: usize,
    pub input_delay: Option<u32>,
    pub timeout: Duration,
    pub longest_wait: Duration,
    pub ticks: Option<u64>,
    /// A test has none, and writes no file.
    pub desync_folder: Option<PathBuf>,
}

pub(crate) enum LocalPlayers {
    These(Vec<usize>),
    Any(usize),
}

impl Online {
    /// A match on any transport, with one player at this machine.
    pub fn new(transport: impl Transport + 'static) -> Self {
        let choices = Choices {
            players: LocalPlayers::Any(1),
            spectators: 0,
            input_delay: None,
            timeout: Duration::from_secs(5),
            longest_wait: Duration::from_secs(300),
            ticks: None,
            desync_folder: Some("desyncs".into()),
        };
        Self { transport: Box::new(transport), choices }
    }

    /// A match over plain UDP on this `port`, with the machines at these addresses, such as
    /// `192.168.1.20:7000`. List the spectators too. Packets from any other address are dropped.
    ///
    /// Plain UDP is not encrypted, and is no proof against cheating or against a forged packet. The port
    /// is open from the start of the wait until the last other machine has gone.
    pub fn udp(port: u16, peers: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::new(Udp::new(port, peers.into_iter().map(|it| it.to_string()).collect()))
    }

    /// Makes this machine the player with this number, counted from 0. Call it again for each further
    /// player at this machine. Otherwise the numbers are given out by lot.
    pub fn player(mut self, number: usize) -> Self {
        match &mut self.choices.players {
            LocalPlayers::These(numbers) => numbers.push(number),
            any => *any = LocalPlayers::These(vec![number]),
        }
        self
    }

    /// Says how many players are at this machine, whose numbers are given out by lot. With none, this
    /// machine is a spectator.
    ///
    /// A spectator sees only confirmed ticks, about a tenth of a second late, and holds nobody up. It must
    /// be there when the match begins, and it ends with an error if its connection fails for a second.
    pub fn local_players(mut self, count: usize) -> Self {
        self.choices.players = LocalPlayers::Any(count);
        self
    }

    /// Waits for so many spectators to enter a room. Over UDP the match waits for every address anyway.
    pub fn spectators(mut self, count: usize) -> Self {
        self.choices.spectators = count;
        self
    }

    /// Delays this machine's input by so many ticks, up to 16, which spares the others rollbacks.
    /// Otherwise the delay is a third of the ping, up to 150 ms, and follows it during the match.
    pub fn input_delay(mut self, ticks: u32) -> Self {
        self.choices.input_delay = Some(ticks);
        self
    }

    /// Plays on without a machine that has been silent for this long, in place of five seconds. It is
    /// never less than one second.
    pub fn timeout(mut self, silence: Duration) -> Self {
        self.choices.timeout = silence.max(Duration::from_secs(1));
        self
    }

    /// Gives up if the match has not begun after this long, in place of five minutes.
    pub fn longest_wait(mut self, length: Duration) -> Self {
        self.choices.longest_wait = length;
        self
    }

    /// Ends the match once so many ticks are confirmed, and have been compared with the other machines.
    pub fn ticks(mut self, count: u64) -> Self {
        self.choices.ticks = Some(count);
        self
    }

    /// Writes the recording of a desync to this folder, in place of `desyncs`. A browser downloads it.
    pub fn desync_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        if let Some(chosen) = &mut self.choices.desync_folder {
            *chosen = folder.into();
        }
        self
    }
}
