//! GGRS's session among the players who are present. It fills the log of inputs, which the game follows.
//!
//! When a player goes, the others begin a new session from an agreed tick. GGRS can drop a player by
//! itself, but with three machines or more its survivors need not agree on that player's last tick.

mod log;
mod mailbox;
mod playing;
mod types;

use std::time::Duration;

use ggrs::{GgrsError, GgrsRequest, InputStatus, PlayerType, SessionBuilder, SpectatorSession};

pub(crate) use self::log::Log;
use self::mailbox::Mailbox;
use self::playing::Playing;
use self::types::{Totals, Types};
use crate::controls::{Controls, Inputs, MAX_PLAYERS, Pending};
use crate::packet::{Letter, Seats};
use crate::transport::Peer;

/// The match notices a silent machine by its own clock, so GGRS must not.
const NEVER: Duration = Duration::from_secs(1 << 24);
/// GGRS's limit on how far a spectator may be behind what it has received.
const SPECTATOR_BUFFER: usize = 60;
/// More than the frames that GGRS can go back.
const KEPT_TOTALS: usize = 64;

/// Who takes part in a session.
pub(crate) struct Members {
    pub own: Seats,
    /// The other machines. A spectator has no seats.
    pub others: Vec<(Peer, Seats)>,
    /// How many ticks may be predicted.
    pub window: u32,
    /// How many actions the game has.
    pub actions: u8,
}

pub(crate) struct Session {
    side: Side,
    mailbox: Mailbox,
    requests: Requests,
}

enum Side {
    Playing(Box<Playing>),
    Watching(Box<SpectatorSession<Types>>),
}

impl Session {
    /// A session that goes on from the end of `log`. The lowest player's machine serves the spectators.
    pub fn new(members: &Members, log: &Log) -> Result<Self, GgrsError> {
        let all = members.others.iter().fold(members.own, |all, (_, seats)| all.with(*seats));
        let players: Vec<usize> = all.iter().collect();
        let machine_of = |player| members.others.iter().find(|it| it.1.meets(Seats::one(player)));
        let host = players.first().and_then(|first| machine_of(*first)).map(|it| it.0);
        let mut builder = SessionBuilder::<Types>::new()
            .with_num_players(players.len())?
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER);
        let mailbox = Mailbox::default();
        let side = match host {
            Some(host) if members.own.is_empty() => {
                // This says for how long a lost acknowledgement can be made up for.
                let builder = builder.with_max_prediction_window(SPECTATOR_BUFFER);
                Side::Watching(Box::new(builder.start_spectator_session(host, mailbox.clone())))
            }
            _ => {
                let kind = |player| {
                    machine_of(player).map_or(PlayerType::Local, |it| PlayerType::Remote(it.0))
                };
                let spectators =
                    members.others.iter().filter(|it| host.is_none() && it.1.is_empty());
                let spectators = spectators.map(|it| PlayerType::Spectator(it.0));
                for (handle, kind) in
                    players.iter().map(|it| kind(*it)).chain(spectators).enumerate()
                {
                    builder = builder.add_player(kind, handle)?;
                }
                let ggrs = builder
                    .with_max_prediction_window(members.window as usize)
                    .start_p2p_session(mailbox.clone())?;
                Side::Playing(Box::new(Playing::new(ggrs, members.actions)))
            }
        };
        let totals = vec![Inputs::default(); KEPT_TOTALS];
        let mut this =
            Self { side, mailbox, requests: Requests { base: log.end(), players, totals } };
        this.poll();
        while !this.mailbox.is_empty() {
            this.poll();
        }
        Ok(this)
    }

    pub fn deliver(&self, from: Peer, letters: &[Letter]) {
        if !matches!(&self.side, Side::Playing(playing) if playing.is_starting()) {
            letters.iter().for_each(|letter| self.mailbox.deliver(from, letter));
        }
    }

    pub fn letters_for(&self, peer: Peer) -> [Letter; 2] {
        self.mailbox.letters_for(peer)
    }

    /// Lets GGRS read what has been delivered.
    fn poll(&mut self) {
        match &mut self.side {
            Side::Playing(playing) => playing.ggrs.poll_remote_clients(),
            Side::Watching(ggrs) => ggrs.poll_remote_clients(),
        }
    }

    /// Corrects the log. A player's machine then adds a tick unless it must wait, with the `pending` input
    /// of its players. A spectator's adds all the ticks that have come.
    pub fn advance(
        &mut self,
        log: &mut Log,
        pending: &mut [Pending],
        input_delay: u32,
    ) -> Result<(), GgrsError> {
        match &mut self.side {
            Side::Playing(playing) => {
                self.requests.serve(playing.advance(pending, input_delay)?, log);
                log.confirmed = self.requests.base + playing.confirmed_frames();
            }
            Side::Watching(ggrs) => loop {
                match ggrs.advance_frame() {
                    Err(GgrsError::PredictionThreshold) => break log.confirmed = log.end(),
                    requests => self.requests.serve(requests?, log),
                }
            },
        }
        Ok(())
    }

    pub fn input_delay(&self) -> u32 {
        match &self.side {
            Side::Playing(playing) => playing.delay(),
            Side::Watching(_) => 0,
        }
    }

    /// The last tick for which this machine has given input.
    pub fn last_given(&self) -> u64 {
        match &self.side {
            Side::Playing(playing) => self.requests.base + playing.given_frames(),
            Side::Watching(_) => 0,
        }
    }

    /// Takes back the presses that were given for the ticks after `tick`, which this session will never run.
    pub fn give_back(&self, tick: u64, pending: &mut [Pending]) {
        if let Side::Playing(playing) = &self.side {
            playing.give_back(tick.saturating_sub(self.requests.base), pending);
        }
    }
}

/// Does to the log what GGRS asks to have done to the game.
struct Requests {
    /// How many ticks lie before GGRS's frame 0.
    base: u64,
    /// The player that each of GGRS's handles stands for.
    players: Vec<usize>,
    /// The running totals before each recent frame, by the frame's number modulo the length.
    totals: Vec<Inputs>,
}

impl Requests {
    fn serve(&mut self, requests: Vec<GgrsRequest<Types>>, log: &mut Log) {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => log.cut(self.base + frame as u64),
                GgrsRequest::AdvanceFrame { inputs } => self.add_tick(&inputs, log),
            }
        }
    }

    fn add_tick(&mut self, inputs: &[(Totals, InputStatus)], log: &mut Log) {
        let frame = (log.end() - self.base) as usize;
        let mut tick = [Controls::of_absent_player(); MAX_PLAYERS];
        for ((Totals { controls: totals, .. }, _), &player) in inputs.iter().zip(&self.players) {
            tick[player] = totals.since(&self.totals[frame % KEPT_TOTALS][player]);
            self.totals[(frame + 1) % KEPT_TOTALS][player] = *totals;
        }
        log.push(tick);
    }
}
