//! Opens gilrs, and waits for its events with no timeout.

use std::thread;
use std::time::Duration;

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Event, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use super::Identity;

/// gilrs ends a wait with nothing after each batch. This many in a row is a broken device or
/// backend that will not block, and it gets a rest between tries.
const MOST_EMPTY_WAITS: u32 = 64;
const REST: Duration = Duration::from_millis(4);

pub struct Source {
    pub gilrs: Gilrs,
}

/// Runs `work` on a new thread, if one can be had. The work gives `None` if gilrs cannot be opened.
pub fn spawn(name: &str, work: impl FnOnce() -> Option<()> + Send + 'static) {
    let _ = thread::Builder::new().name(name.into()).spawn(work);
}

impl Source {
    /// Has gilrs's built-in layouts.
    pub fn built_in() -> Option<Self> {
        Self::open(GilrsBuilder::new().with_force_feedback(false))
    }

    /// Has the layouts in these lines, and none of the built-in ones, which would replace them.
    pub fn with_mappings(lines: &str) -> Option<Self> {
        let builder = GilrsBuilder::new().add_included_mappings(false).add_env_mappings(false);
        Self::open(builder.add_mappings(lines).with_force_feedback(false))
    }

    pub fn for_rumble() -> Option<Self> {
        Self::open(GilrsBuilder::new().with_force_feedback(true))
    }

    fn open(builder: GilrsBuilder) -> Option<Self> {
        // gilrs's filters are off, because the core applies dead zones. `wait` runs the one filter
        // that we need, and then updates the state.
        let gilrs = builder.with_default_filters(false).set_update_state(false).build().ok()?;
        Some(Self { gilrs })
    }

    /// The next event, with a hat's motion made into the buttons of the cross.
    pub fn wait(&mut self) -> Event {
        let mut empty_waits = 0;
        loop {
            let event = self.gilrs.next_event_blocking(None);
            if let Some(event) = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
                self.gilrs.update(&event);
                return event;
            } else if empty_waits < MOST_EMPTY_WAITS {
                empty_waits += 1;
            } else {
                thread::sleep(REST);
            }
        }
    }

    /// The connected pads that have motors.
    pub fn rumblers(&self) -> Vec<(GamepadId, Identity)> {
        let able = self.gilrs.gamepads().filter(|(_, pad)| pad.is_ff_supported());
        able.map(|(id, pad)| (id, Identity::of(&pad, &self.gilrs))).collect()
    }
}

/// Whether a pad came or went.
pub fn is_plug(event: &Event) -> bool {
    matches!(event.event, EventType::Connected | EventType::Disconnected)
}
