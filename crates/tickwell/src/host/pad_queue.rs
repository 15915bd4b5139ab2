//! Holds gamepads' events, within a bound, until the loop takes them.

use tickwell_core::{Event, RealInstant};

#[derive(Debug, Default)]
pub struct PadQueue(Vec<(RealInstant, Event)>);

impl PadQueue {
    /// Up to this many events are kept unmerged. That is several seconds of a moving stick, while the
    /// loop is stalled.
    pub const EXACT: usize = 4096;

    /// Past the bound, an event replaces an earlier one of its kind. So at most two more wait for
    /// each control, and its last state always arrives, be that a release or a disconnect.
    pub fn push(&mut self, at: RealInstant, event: Event) {
        if let Some(excess) = self.0.get(Self::EXACT..)
            && let Some(place) = excess.iter().position(|(_, it)| are_alike(it, &event))
        {
            self.0.remove(Self::EXACT + place);
        }
        self.0.push((at, event));
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (RealInstant, Event)> {
        self.0.drain(..)
    }
}

fn are_alike(one: &Event, other: &Event) -> bool {
    match (one, other) {
        // Coming to rest is a trigger's release, so other motion does not replace it.
        (Event::PadMoved(pad, axis, value), Event::PadMoved(its_pad, its_axis, its_value)) => {
            (pad, axis, *value == 0.0) == (its_pad, its_axis, *its_value == 0.0)
        }
        _ => one == other,
    }
}
