//! Gives GGRS the input of the players at this machine, so that no press is dropped or doubled.

use std::collections::VecDeque;

use ggrs::{Frame, GgrsError, GgrsRequest, P2PSession, PlayerHandle};

use super::types::{Totals, Types};
use crate::controls::{Controls, Pending};

/// Once it has been set, the delay changes by one tick at a time, with so many frames in between. GGRS
/// miscounts a change that comes before the last has taken effect.
const BETWEEN_CHANGES: Frame = 20;

pub(super) struct Playing {
    pub ggrs: P2PSession<Types>,
    /// Each local player's handle, and the running totals that GGRS has been given.
    local: Vec<(PlayerHandle, Totals)>,
    delay: Frame,
    next_change: Frame,
    /// The frame in which GGRS was last given input. It ignores any more while it waits there.
    last_asked: Option<Frame>,
    /// The first frame that has no local input yet.
    next_free: Frame,
    /// The input that has been given and is not confirmed, each with its frame and its place in `local`.
    under_way: VecDeque<(Frame, usize, Controls)>,
}

impl Playing {
    /// `ggrs` must have no delay. Its second frame sets that, since GGRS cannot decode the packets of a
    /// session that begins with one until a round trip has passed.
    pub fn new(ggrs: P2PSession<Types>, actions: u8) -> Self {
        let mut handles = ggrs.local_player_handles();
        handles.sort_unstable();
        Self {
            ggrs,
            local: handles
                .into_iter()
                .map(|it| (it, Totals { actions, ..Totals::default() }))
                .collect(),
            delay: 0,
            next_change: 1,
            last_asked: None,
            next_free: 0,
            under_way: VecDeque::new(),
        }
    }

    pub fn advance(
        &mut self,
        pending: &mut [Pending],
        wanted_delay: u32,
    ) -> Result<Vec<GgrsRequest<Types>>, GgrsError> {
        let frame = self.ggrs.current_frame();
        let is_new = self.last_asked.replace(frame) != Some(frame);
        if is_new && frame >= self.next_change && wanted_delay as Frame != self.delay {
            let change = wanted_delay as Frame - self.delay;
            self.change_delay(if frame == 1 { change } else { change.signum() })?;
        }
        // After the delay has shrunk, GGRS drops one input.
        if is_new && frame + self.delay >= self.next_free {
            for (place, ((_, totals), pending)) in self.local.iter_mut().zip(pending).enumerate() {
                let controls = pending.take();
                totals.controls = controls.added_to(&totals.controls);
                self.under_way.push_back((frame + self.delay, place, controls));
            }
            self.next_free = frame + self.delay + 1;
        }
        for (handle, totals) in &self.local {
            self.ggrs.add_local_input(*handle, *totals)?;
        }
        let requests = self.ggrs.advance_frame()?;
        self.ggrs.events().for_each(drop);
        let confirmed = self.confirmed_frames();
        while self.under_way.front().is_some_and(|it| (it.0 as u64) < confirmed) {
            self.under_way.pop_front();
        }
        Ok(requests)
    }

    /// How many frames have run with input that is certain.
    pub fn confirmed_frames(&self) -> u64 {
        self.ggrs.current_frame().min(self.ggrs.confirmed_frame() + 1) as u64
    }

    pub fn given_frames(&self) -> u64 {
        self.next_free as u64
    }

    pub fn give_back(&self, from_frame: u64, pending: &mut [Pending]) {
        for (_, place, controls) in self.under_way.iter().filter(|it| it.0 as u64 >= from_frame) {
            pending[*place].give_back(controls);
        }
    }

    /// Whether the others' input must wait, so that it cannot keep the delay from being set.
    pub fn is_starting(&self) -> bool {
        self.ggrs.current_frame() <= 1
    }

    fn change_delay(&mut self, by: Frame) -> Result<(), GgrsError> {
        // GGRS fills the gap with the last input, but stores that only with the next. It panics if it
        // comes to pass the gap on to a spectator first, which it does if the others' input is there already.
        self.ggrs.poll_remote_clients();
        let is_there_already = self.ggrs.confirmed_frame() + 1 >= self.next_free;
        if by > 0 && is_there_already && self.ggrs.num_spectators() > 0 {
            return Ok(());
        }
        self.delay += by;
        self.next_free += by.max(0);
        self.next_change = self.ggrs.current_frame() + BETWEEN_CHANGES;
        self.local.iter().try_for_each(|it| self.ggrs.set_input_delay(it.0, self.delay as usize))
    }

    pub fn delay(&self) -> u32 {
        self.delay as u32
    }
}
