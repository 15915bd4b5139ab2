//! Reads the other machines' packets, and writes this one's.

use super::parcel::{Order, Parcel};
use super::{Play, Stage, Ticks};
use crate::packet::{Packet, Progress, Topic};
use crate::wire::Received;

/// Nothing answers the word that a machine leaves, so it is sent this many times.
const FAREWELLS: usize = 5;

impl Play {
    /// Asks each of the other players for its parcel on this topic.
    pub(super) fn order_from_players(&mut self, topic: Topic) {
        for player in self.remotes.iter_mut().filter(|it| it.is_player()) {
            player.order = Some(Order::new(topic));
        }
    }

    pub(super) fn receive(&mut self) {
        let Some(wire) = &mut self.wire else { return };
        for (peer, received) in wire.receive() {
            let Received::Packet(id, packet) = received else { continue };
            let place = self.remotes.iter().position(|it| (it.peer, it.id) == (peer, id));
            match (*packet, place, &mut self.wire) {
                (Packet::Hello(_), None, Some(wire)) if !self.own.is_empty() => {
                    wire.send(peer, &Packet::Begun(id));
                }
                (Packet::Progress(it), Some(place), _) if it.match_id == self.match_id => {
                    self.take_progress(place, it);
                }
                (Packet::Chunk(chunk), Some(place), _) => {
                    self.remotes[place].order.iter_mut().for_each(|order| order.take(&chunk));
                }
                _ => {}
            }
        }
    }

    fn take_progress(&mut self, place: usize, progress: Progress) {
        let remote = &mut self.remotes[place];
        if progress.absent.all.meets(self.own)
            || !remote.timing.hear(progress.pulse, self.now, self.log.end())
        {
            return;
        }
        remote.comparison.theirs = progress.checksums;
        remote.absent = progress.absent;
        remote.wants = progress.wants;
        remote.knows_of_desync = progress.desync.is_some();
        remote.leaves_after = progress.leaves_after;
        if progress.absent.all == self.session_is_for {
            self.session.deliver(remote.peer, &progress.letters);
        }
        if remote.is_player() {
            progress.desync.into_iter().for_each(|tick| self.note_desync(tick));
        }
    }

    pub(super) fn send(&mut self, game: &mut dyn Ticks) {
        for place in 0..self.remotes.len() {
            let (peer, wants) = (self.remotes[place].peer, self.remotes[place].wants);
            if let Some((topic @ Topic::Fields(tick), _)) = wants
                && self.parcel(topic).is_none()
                && !self.may_yet_confirm(tick, game.confirmed_ticks())
            {
                let is_confirmed = tick <= game.confirmed_ticks();
                let text = is_confirmed
                    .then(|| game.fields_after(tick))
                    .flatten()
                    .map(|it| it.to_string());
                self.own_fields = Some(Parcel::new(topic, &text));
            }
            let chunks =
                wants.and_then(|(topic, first)| Some(self.parcel(topic)?.chunks_from(first)));
            let chunks: Vec<_> = chunks.into_iter().flatten().map(Packet::Chunk).collect();
            let progress = self.progress_for(place, None);
            if let Some(wire) = &mut self.wire {
                [progress].iter().chain(&chunks).for_each(|packet| wire.send(peer, packet));
            }
        }
    }

    fn parcel(&self, topic: Topic) -> Option<&Parcel> {
        self.own_inputs.iter().chain(&self.own_fields).find(|it| it.topic == topic)
    }

    fn progress_for(&self, place: usize, leaves_after: Option<u64>) -> Packet {
        let remote = &self.remotes[place];
        Packet::Progress(Progress {
            match_id: self.match_id,
            pulse: remote.timing.pulse(self.now, self.log.end()),
            absent: self.absent,
            letters: if self.has_session() {
                self.session.letters_for(remote.peer)
            } else {
                Default::default()
            },
            checksums: remote.comparison.to_send(&self.checksums),
            wants: remote.order.as_ref().and_then(|it| it.wants()),
            desync: if let Stage::Desynced { tick, .. } = self.stage { Some(tick) } else { None },
            leaves_after,
        })
    }
}

/// Tells the others that this machine leaves, also after a panic.
impl Drop for Play {
    fn drop(&mut self) {
        self.now = self.now.saturating_add(1);
        let last = if self.has_session() { self.session.last_given() } else { 0 };
        for place in 0..self.remotes.len() {
            let farewell = self.progress_for(place, Some(last));
            if let Some(wire) = &mut self.wire {
                (0..FAREWELLS).for_each(|_| wire.send(self.remotes[place].peer, &farewell));
            }
        }
    }
}
