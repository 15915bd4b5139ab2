//! One instance of gilrs, and how another takes its place with no event lost or repeated.

use std::collections::{BTreeMap, VecDeque};
use std::iter;
use std::time::{Duration, SystemTime};

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Button, Event, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use super::Identity;

/// gilrs's new number for each device that has stayed, by its old one.
pub type Renumbering = BTreeMap<usize, usize>;

pub struct Instance {
    pub gilrs: Gilrs,
    /// The last events of the instance before this one, which are still to be given out.
    inherited: VecDeque<Event>,
    /// The pads and times of those events. The system may have given this instance copies of them.
    repeats: Vec<(GamepadId, SystemTime)>,
}

impl Instance {
    pub fn open(builder: GilrsBuilder) -> Option<Self> {
        // gilrs's filters are off, because the core applies dead zones. `read` runs the one filter
        // that we need, and then updates the state.
        let gilrs = builder.with_default_filters(false).set_update_state(false).build().ok()?;
        Some(Self { gilrs, inherited: VecDeque::new(), repeats: Vec::new() })
    }

    /// The next event, with a hat's motion made into the buttons of the cross. gilrs also gives `None`
    /// after each batch of events.
    pub fn read(&mut self, timeout: Option<Duration>) -> Option<Event> {
        self.inherited.pop_front().or_else(|| {
            let event = self.gilrs.next_event_blocking(timeout)?;
            if self.repeats.contains(&(event.id, event.time)) {
                return Some(event.drop());
            }
            let event = Some(event).filter_ev(&axis_dpad_to_button, &mut self.gilrs)?;
            self.gilrs.update(&event);
            Some(event)
        })
    }

    /// The connected pads.
    pub fn pads(&self) -> impl Iterator<Item = (GamepadId, Identity)> {
        self.gilrs.gamepads().map(|(id, pad)| (id, Identity::of(&pad, &self.gilrs)))
    }

    pub fn find(&self, identity: &Identity) -> Option<GamepadId> {
        self.pads().find(|it| it.1 == *identity).map(|it| it.0)
    }

    /// For each pad that has stayed, takes the events that `old` has not given out, and which buttons
    /// are down after them.
    pub fn take_over(
        &mut self,
        old: &mut Self,
        has_stayed: impl Fn(&Identity) -> bool,
    ) -> Renumbering {
        let stayed = old.pads().filter(|it| has_stayed(&it.1));
        let ids: Vec<_> = stayed.filter_map(|(id, it)| Some((id, self.find(&it)?))).collect();
        let mut next = || old.read(Some(Duration::ZERO));
        // The first batch may be only the rest of one that was begun earlier.
        let mut unread: Vec<Event> = iter::from_fn(&mut next).collect();
        unread.extend(iter::from_fn(next));
        for mut event in unread.into_iter().filter(|event| !is_plug(event)) {
            let Some(&(_, new_id)) = ids.iter().find(|it| it.0 == event.id) else { continue };
            event.id = new_id;
            self.inherited.push_back(event);
            // An event with no time cannot be told from a later one.
            self.repeats
                .extend((event.time > SystemTime::UNIX_EPOCH).then_some((new_id, event.time)));
        }
        self.repeats.dedup();
        for &(old_id, new_id) in &ids {
            let pad = old.gilrs.gamepad(old_id);
            for (code, _) in pad.state().buttons().filter(|it| it.1.is_pressed()) {
                let press = EventType::ButtonPressed(Button::Unknown, code);
                self.gilrs.update(&Event::new(new_id, press));
            }
        }
        ids.into_iter().map(|(old_id, new_id)| (old_id.into(), new_id.into())).collect()
    }

    /// The connected pads that may have motors. On Linux that is all of them, because gilrs also asks
    /// for periodic effects there, which a pad that rumbles may lack.
    pub fn rumblers(&self) -> Vec<(GamepadId, Identity)> {
        let may_rumble = |id| cfg!(target_os = "linux") || self.gilrs.gamepad(id).is_ff_supported();
        self.pads().filter(|it| may_rumble(it.0)).collect()
    }
}

/// Whether a pad came or went.
pub fn is_plug(event: &Event) -> bool {
    matches!(event.event, EventType::Connected | EventType::Disconnected)
}
