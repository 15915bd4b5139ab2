//! The input of the recent ticks: the confirmed ones, and then the predicted ones.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::controls::Inputs;

/// So many confirmed ticks are remembered, which is more than two machines can be apart.
const REMEMBERED: u64 = 128;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Log {
    /// How many ticks lie before the first that it holds.
    start: u64,
    inputs: VecDeque<Inputs>,
    /// Up to which tick the input is certain.
    pub confirmed: u64,
    /// The fewest ticks that it has been cut back to, since the game last followed it.
    #[serde(skip)]
    pub cut_to: Option<u64>,
}

impl Log {
    /// The number of its last tick.
    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.inputs.len() as u64)
    }

    /// The input of a tick. The first is 1.
    pub fn get(&self, tick: u64) -> Option<&Inputs> {
        self.inputs.get(usize::try_from(tick.checked_sub(self.start)?.checked_sub(1)?).ok()?)
    }

    pub fn push(&mut self, inputs: Inputs) {
        self.inputs.push_back(inputs);
    }

    pub fn cut(&mut self, end: u64) {
        if end < self.end() {
            self.inputs.truncate(end.saturating_sub(self.start) as usize);
            self.confirmed = self.confirmed.min(end);
            self.cut_to = Some(self.cut_to.map_or(end, |it| it.min(end)));
        }
    }

    /// Forgets what lies long before `tick`.
    pub fn trim(&mut self, tick: u64) {
        let count = tick.saturating_sub(REMEMBERED).saturating_sub(self.start);
        self.inputs.drain(..count as usize);
        self.start += count;
    }

    pub fn confirmed_part(&self) -> Self {
        let mut part = self.clone();
        part.cut(self.confirmed);
        part
    }

    /// Ends where another machine's confirmed input does. It fails if that leaves a gap.
    pub fn adopt(&mut self, other: &Self) -> Option<()> {
        self.cut(self.confirmed.min(other.end()));
        while self.end() < other.end() {
            self.push(*other.get(self.end() + 1)?);
        }
        self.confirmed = self.end();
        Some(())
    }
}
