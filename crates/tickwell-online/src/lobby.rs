//! The wait before a match: the machines find each other, share out the players, and compare their games.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwell::{Failure, Rate, Settings};

use crate::error::OnlineError;
use crate::packet::{Hello, MachineId, Packet, Ready, Role, Seats};
use crate::transport::Peer;
use crate::wire::{Received, Wire};

/// A machine that refuses a match says hello for this much longer, so that the others find the same cause.
const LINGER: Duration = Duration::from_millis(500);

pub(crate) struct Lobby {
    own: Hello,
    others: BTreeMap<Peer, Other>,
    spectators: usize,
    waited: Duration,
    longest_wait: Duration,
    /// Why there will be no match, and when that was found.
    refusal: Option<(OnlineError, Duration)>,
}

struct Other {
    id: MachineId,
    hello: Hello,
}

/// Who takes part in a match.
pub(crate) struct Roster {
    pub match_id: u64,
    pub players: usize,
    pub own: Seats,
    /// A spectator has no seats.
    pub others: Vec<(Peer, MachineId, Seats)>,
    pub tick_rate: Rate,
}

/// Starts the game anew with these settings, and returns its checksum.
pub(crate) type Start<'a> = &'a mut dyn FnMut(Settings) -> Result<u64, Failure>;

impl Lobby {
    pub fn new(own: Hello, spectators: usize, longest_wait: Duration) -> Self {
        let (others, waited) = Default::default();
        Self { own, others, spectators, waited, longest_wait, refusal: None }
    }

    /// Lets one tick pass, and returns the roster once the match can begin.
    pub fn tick(
        &mut self,
        wire: &mut Wire,
        delta: Duration,
        start: Start,
    ) -> Result<Option<Roster>, Failure> {
        self.waited += delta;
        let peers = wire.transport.peers().map_err(OnlineError::Transport)?;
        let mut roster = None;
        if self.refusal.is_none() {
            match self.listen(wire, &peers).and_then(|()| self.share_out(wire.id)) {
                Ok(Some((found, leader))) => {
                    roster = self.get_ready(found, &leader, &peers, start)?
                }
                Ok(None) => self.own.ready = None,
                Err(error) => self.refusal = Some((error, self.waited)),
            }
        }
        for &peer in &peers {
            wire.send(peer, &Packet::Hello(self.own.clone()));
        }
        match self.refusal.take_if(|(_, found_at)| self.waited >= *found_at + LINGER) {
            Some((error, _)) => Err(error.into()),
            None if roster.is_none()
                && self.refusal.is_none()
                && self.waited >= self.longest_wait =>
            {
                Err(OnlineError::NobodyCame(self.longest_wait, self.what_is_missing(wire, &peers))
                    .into())
            }
            None => Ok(roster),
        }
    }

    fn what_is_missing(&self, wire: &Wire, peers: &[Peer]) -> String {
        let roles = || self.others.values().map(|it| it.hello.role).chain([self.own.role]);
        let players_of = |role| match role {
            Role::These(seats) => seats.iter().count(),
            Role::Any(count) => count.into(),
            Role::Spectator => 0,
        };
        let (found, players) = (roles().map(players_of).sum::<usize>(), self.own.players);
        match peers.iter().find(|it| !self.others.contains_key(it)) {
            Some(silent) => format!(
                "nothing came from {}; start the game there, with this machine's address",
                wire.transport.name(*silent)
            ),
            None if found < players => format!("only {found} of the game's {players} are here"),
            None if self.own.ready.is_none() => {
                format!("fewer than {} spectators are here", self.spectators)
            }
            None => {
                "another machine cannot reach them all; give each the address of every other".into()
            }
        }
    }

    fn listen(&mut self, wire: &mut Wire, peers: &[Peer]) -> Result<(), OnlineError> {
        for (peer, received) in wire.receive() {
            let Received::Packet(id, packet) = received else {
                return Err(OnlineError::OtherProtocol);
            };
            let known = self.others.get_mut(&peer).filter(|it| it.id == id);
            match (*packet, known) {
                _ if id == wire.id => {}
                (Packet::Hello(hello), _) => {
                    self.compare(&hello)?;
                    self.others.insert(peer, Other { id, hello });
                }
                (Packet::Begun(late), _) if late == wire.id => return Err(OnlineError::Begun),
                // That machine has found this one ready, and its own word of being ready has been lost.
                (Packet::Progress(progress), Some(other))
                    if self.own.ready.is_some_and(|it| it.match_id == progress.match_id) =>
                {
                    other.hello.ready = self.own.ready;
                }
                _ => {}
            }
        }
        self.others.retain(|peer, _| peers.contains(peer));
        Ok(())
    }

    fn compare(&self, theirs: &Hello) -> Result<(), OnlineError> {
        let ours = &self.own;
        let starts_differ = |(ours, theirs): (Ready, Ready)| {
            ours.match_id == theirs.match_id && ours.start != theirs.start
        };
        if ours.game != theirs.game {
            Err(OnlineError::OtherGame { ours: ours.game.clone(), theirs: theirs.game.clone() })
        } else if ours.version != theirs.version {
            let [ours, theirs] = [ours, theirs].map(|it| it.version.clone());
            Err(OnlineError::OtherVersion { ours, theirs })
        } else if ours.players != theirs.players
            || ours.ready.zip(theirs.ready).is_some_and(starts_differ)
        {
            Err(OnlineError::OtherStart)
        } else {
            Ok(())
        }
    }

    /// Gives each machine its players, if all have come. With the roster comes the hello of player 0.
    fn share_out(&self, own_id: MachineId) -> Result<Option<(Roster, Hello)>, OnlineError> {
        let others = self.others.iter().map(|(peer, it)| (it.id, Some(*peer), &it.hello));
        let mut machines: Vec<_> = others.chain([(own_id, None, &self.own)]).collect();
        machines.sort_by_key(|(id, _, hello)| (!matches!(hello.role, Role::These(_)), *id));
        let players = self.own.players;
        let (mut taken, mut own, mut leader) = (Seats::NONE, Seats::NONE, &self.own);
        let (mut others, mut playing) = (Vec::new(), Vec::new());
        for (id, peer, hello) in machines {
            let seats = match hello.role {
                Role::Spectator => Seats::NONE,
                Role::These(seats) => match seats.iter().find(|it| taken.meets(Seats::one(*it))) {
                    Some(player) => return Err(OnlineError::SamePlayer(player)),
                    None => seats,
                },
                Role::Any(count) => {
                    let free = (0..players).map(Seats::one).filter(|it| !taken.meets(*it));
                    let seats = free.take(count.into()).fold(Seats::NONE, Seats::with);
                    if seats.iter().count() < count.into() {
                        return Err(OnlineError::TooManyPlayers(players));
                    }
                    seats
                }
            };
            taken = taken.with(seats);
            playing.extend((!seats.is_empty()).then_some(id));
            leader = if seats.meets(Seats::one(0)) { hello } else { leader };
            match peer {
                Some(peer) => others.push((peer, id, seats)),
                None => own = seats,
            }
        }
        let match_id = tickwell::checksum(&playing).unwrap_or_default();
        let roster = Roster { match_id, players, own, others, tick_rate: leader.tick_rate };
        Ok(taken.iter().eq(0..players).then(|| (roster, leader.clone())))
    }

    /// Starts the game for this roster, and hands that back if all the others have done the same.
    fn get_ready(
        &mut self,
        roster: Roster,
        leader: &Hello,
        peers: &[Peer],
        start: Start,
    ) -> Result<Option<Roster>, Failure> {
        let is_spectator = |it: &&Other| it.hello.role == Role::Spectator;
        let spectators = self.others.values().filter(is_spectator).count();
        // A machine that says it is ready lets the others begin, so a player says so only once all have come.
        let have_all_come = self.own.role == Role::Spectator
            || (spectators >= self.spectators
                && peers.iter().all(|it| self.others.contains_key(it)));
        if self.own.ready.is_none_or(|it| it.match_id != roster.match_id) {
            let settings = Settings::new().seed(leader.seed).tick_rate(leader.tick_rate);
            let start = have_all_come.then(|| start(settings)).transpose()?;
            self.own.ready = start.map(|start| Ready { match_id: roster.match_id, start });
        }
        // Spectators need not know of each other.
        let mut awaited =
            self.others.values().filter(|it| !is_spectator(it) || !roster.own.is_empty());
        let are_ready =
            self.own.ready.is_some() && awaited.all(|it| it.hello.ready == self.own.ready);
        Ok(are_ready.then_some(roster))
    }
}
