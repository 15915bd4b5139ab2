//! A match under way: in each tick it reads the others' packets, moves the game on, and answers them.

mod comparison;
mod ending;
mod exchange;
mod pace;
mod parcel;
mod regrouping;
mod remote;
mod timing;

use std::time::Duration;

use ggrs::GgrsError;
use tickwell::{Failure, Fields, Rate};

use self::comparison::OwnChecksums;
pub(crate) use self::pace::MOST_DELAY_TICKS;
use self::parcel::Parcel;
use self::remote::Remote;
use crate::controls::{Controls, Inputs, Pending};
use crate::error::OnlineError;
use crate::lobby::Roster;
use crate::online::Choices;
use crate::packet::{Absent, Seats};
use crate::session::{Log, Session};
use crate::wire::Wire;

/// A desync that is found later than this is told without its fields.
const MOST_KEPT_FOR_PLAYERS: u64 = 256;
const MOST_KEPT_FOR_SPECTATORS: u64 = 64;
/// A spectator with more ticks than this in hand runs two at a time.
const HURRIES_ABOVE: u64 = 30;

/// The game of a match, without its type. These are the calls of a [`Rollback`](tickwell::host::Rollback).
pub(crate) trait Ticks {
    fn ticks(&self) -> u64;
    fn confirmed_ticks(&self) -> u64;
    fn has_exited(&self) -> bool;
    fn tick(&mut self, input: Option<&[Controls]>) -> Result<(), Failure>;
    fn wait(&mut self);
    fn roll_back(&mut self, tick: u64) -> Result<(), Failure>;
    fn confirm(&mut self) -> Result<u64, Failure>;
    fn fields_after(&mut self, tick: u64) -> Option<Fields>;
    fn forget_before(&mut self, tick: u64);
}

pub(crate) struct Play {
    /// It is closed once no other machine is left.
    wire: Option<Wire>,
    match_id: u64,
    players: usize,
    actions: u8,
    pub own: Seats,
    /// The input of each player at this machine.
    pub pending: Vec<Pending>,
    /// The machines that are still in the match.
    remotes: Vec<Remote>,
    absent: Absent,
    stage: Stage,
    session: Session,
    /// The players who were absent when that session began.
    session_is_for: Seats,
    log: Log,
    checksums: OwnChecksums,
    /// The others may ask for these two: the input at the latest regrouping, and the fields at a desync.
    own_inputs: Option<Parcel>,
    own_fields: Option<Parcel>,
    /// How many ticks have been due. This is the match's clock, which stands still during a stall of its own.
    now: u32,
    /// When the game last ran a tick.
    moved_at: u32,
    /// When this machine last stood still for about as long as the timeout or longer, if that was just now.
    stalled_at: Option<u32>,
    waits: u64,
    rate: Rate,
    fixed_delay: Option<u32>,
    timeout: Duration,
    last_tick: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Running,
    /// A player has gone, and the others are agreeing on the tick from which to go on.
    Regrouping,
    /// The last tick is confirmed, and its checksum is being compared.
    Finishing,
    /// This tick differs, and the machines are exchanging their states. Then they linger until `ends_at`.
    Desynced {
        tick: u64,
        found_at: u32,
        ends_at: Option<u32>,
    },
}

impl Play {
    pub fn new(
        wire: Wire,
        roster: Roster,
        actions: u8,
        choices: &Choices,
    ) -> Result<Self, Failure> {
        let Roster { match_id, players, own, others, tick_rate: rate } = roster;
        let others = others.into_iter().map(Remote::new);
        let remotes: Vec<_> = others.filter(|it| it.is_player() || !own.is_empty()).collect();
        let log = Log::default();
        let members = regrouping::members(own, &remotes, rate, actions);
        Ok(Self {
            wire: Some(wire),
            match_id,
            players,
            actions,
            own,
            pending: own.iter().map(|_| Pending::default()).collect(),
            remotes,
            absent: Absent::default(),
            stage: Stage::Running,
            session: Session::new(&members, &log)?,
            session_is_for: Seats::NONE,
            log,
            checksums: OwnChecksums::default(),
            own_inputs: None,
            own_fields: None,
            now: 0,
            moved_at: 0,
            stalled_at: None,
            waits: 0,
            rate,
            fixed_delay: choices.input_delay,
            timeout: choices.timeout,
            last_tick: choices.ticks.unwrap_or(u64::MAX),
        })
    }

    /// Runs for each tick that is due. It says whether the match has ended.
    pub fn tick(&mut self, game: &mut dyn Ticks, rate: Rate) -> Result<bool, Failure> {
        (self.now, self.rate) = (self.now.saturating_add(1), rate);
        let before = game.ticks();
        self.receive();
        self.check_own_place()?;
        self.look_for_departures();
        if self.stage == Stage::Regrouping {
            self.regroup(game)?;
        }
        // The others may need more input to come to the last tick, so this goes on when the game has stopped.
        if self.has_session() {
            self.advance(game)?;
        }
        if game.ticks() > before {
            self.moved_at = self.now;
        } else {
            let is_held_up = matches!(self.stage, Stage::Running | Stage::Regrouping);
            self.waits += u64::from(is_held_up && (1..self.last_tick).contains(&before));
            game.wait();
        }
        self.compare(game);
        self.send(game);
        Ok(self.has_ended(game.confirmed_ticks())?)
    }

    fn advance(&mut self, game: &mut dyn Ticks) -> Result<(), Failure> {
        let delay = self.wanted_delay();
        match self.session.advance(&mut self.log, &mut self.pending, delay) {
            Err(GgrsError::SpectatorTooFarBehind) => Err(OnlineError::LostTheMatch(game.ticks()))?,
            advanced => advanced?,
        }
        if let Some(tick) = self.log.cut_to.take() {
            game.roll_back(tick)?;
        }
        let in_hand = self.log.end().saturating_sub(game.ticks());
        let steps =
            if self.own.is_empty() { 1 + u64::from(in_hand > HURRIES_ABOVE) } else { in_hand };
        let end = (game.ticks() + steps).min(self.log.end()).min(self.last_tick);
        while game.ticks() < end && !game.has_exited() {
            game.tick(self.news_of(game.ticks() + 1))?;
        }
        while game.confirmed_ticks() < self.log.confirmed.min(game.ticks()) {
            self.checksums.push(game.confirm()?);
        }
        let confirmed = game.confirmed_ticks();
        self.log.trim(confirmed);
        let is_last =
            confirmed == game.ticks() && (game.has_exited() || confirmed >= self.last_tick);
        if is_last && self.stage == Stage::Running {
            self.stage = Stage::Finishing;
        }
        Ok(())
    }

    /// The input of a tick, unless it follows from that of the tick before.
    fn news_of(&self, tick: u64) -> Option<&[Controls]> {
        let inputs = &self.log.get(tick)?[..self.players];
        let follows =
            |last: &Inputs| inputs.iter().zip(last).all(|(it, last)| *it == last.settled());
        (!self.log.get(tick - 1).is_some_and(follows)).then_some(inputs)
    }

    /// Compares the checksums, and lets the game forget the states that no desync can need.
    fn compare(&mut self, game: &mut dyn Ticks) {
        let confirmed = game.confirmed_ticks();
        let (mut needed, mut desync) = (confirmed, None);
        for remote in &mut self.remotes {
            let differs = remote.comparison.go_on(&self.checksums);
            let (agreed, most) = match remote.is_player() {
                true => (remote.comparison.agreed, MOST_KEPT_FOR_PLAYERS),
                // A spectator that differs is alone in that, and ends alone.
                false => (remote.comparison.theirs.agreed, MOST_KEPT_FOR_SPECTATORS),
            };
            desync = desync.into_iter().chain(differs.filter(|_| remote.is_player())).min();
            needed = needed.min(agreed.max(confirmed.saturating_sub(most)));
        }
        game.forget_before(needed);
        desync.into_iter().for_each(|tick| self.note_desync(tick));
    }

    /// Whether the session is among the players who are present now.
    fn has_session(&self) -> bool {
        self.session_is_for == self.absent.all
    }

    /// How many ticks are due in `span`.
    fn ticks_in(&self, span: Duration) -> u32 {
        (span.as_secs_f64() * self.rate.as_hz()).round() as u32
    }
}
