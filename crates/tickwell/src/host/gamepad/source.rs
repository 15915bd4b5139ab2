//! Opens gilrs, waits for its events, and opens it anew if it may have missed a pad.
//!
//! On Linux gilrs has two blind spots. It lists the pads before it starts to listen for new ones. And
//! of several pads that come or go while it is busy, it reports only the first, and stays behind from
//! then on. So what it reports is compared with the system's own list.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Button, Event, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use super::Identity;
use super::census::Census;

/// gilrs ends a wait with nothing after each batch. This many in a row is a broken device or
/// backend that will not block, and it gets a rest between tries.
const MOST_EMPTY_WAITS: u32 = 64;
const REST: Duration = Duration::from_millis(4);

/// gilrs starts a thread that listens for new pads, and does not say when that is ready. It is given
/// this long.
const TIME_TO_LISTEN: Duration = Duration::from_millis(500);

pub struct Source {
    pub gilrs: Gilrs,
    builder: Box<dyn Fn() -> GilrsBuilder>,
    /// The devices that gilrs is known to have heard of, where the system lists them.
    census: Option<Census>,
    /// When to look for pads that came or went before gilrs was listening.
    first_check: Option<Instant>,
}

pub enum News {
    Event(Event),
    /// gilrs has been opened anew, so its pads may be others and have other numbers.
    Reopened(Renumbering),
}

/// gilrs's new number for each device that has stayed, by its old one.
pub type Renumbering = BTreeMap<usize, usize>;

/// Runs `work` on a new thread, if one can be had. The work gives `None` if it cannot go on.
pub fn spawn(name: &str, work: impl FnOnce() -> Option<()> + Send + 'static) {
    let _ = thread::Builder::new().name(name.into()).spawn(work);
}

impl Source {
    /// Has gilrs's built-in layouts.
    pub fn built_in() -> Option<Self> {
        Self::open(|| GilrsBuilder::new().with_force_feedback(false))
    }

    /// Has the layouts in these lines, and none of the built-in ones, which would replace them.
    pub fn with_mappings(lines: String) -> Option<Self> {
        Self::open(move || {
            let builder = GilrsBuilder::new().add_included_mappings(false).add_env_mappings(false);
            builder.add_mappings(&lines).with_force_feedback(false)
        })
    }

    pub fn open(builder: impl Fn() -> GilrsBuilder + 'static) -> Option<Self> {
        let census = Census::take();
        let gilrs = build(builder())?;
        let first_check = census.is_some().then(|| Instant::now() + TIME_TO_LISTEN);
        Some(Self { gilrs, builder: Box::new(builder), census, first_check })
    }

    /// Waits for news. A hat's motion is made into the buttons of the cross.
    pub fn wait(&mut self) -> News {
        let mut empty_waits = 0;
        loop {
            if self.first_check.take_if(|at| *at <= Instant::now()).is_some()
                && let Some(renumbering) = self.catch_up(0)
            {
                return News::Reopened(renumbering);
            }
            let timeout = self.first_check.map(|at| at.saturating_duration_since(Instant::now()));
            let event = self.gilrs.next_event_blocking(timeout);
            if let Some(event) = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
                self.gilrs.update(&event);
                let reopened = is_plug(&event).then(|| self.catch_up(1)).flatten();
                return reopened.map_or(News::Event(event), News::Reopened);
            } else if empty_waits < MOST_EMPTY_WAITS {
                empty_waits += 1;
            } else {
                thread::sleep(REST);
            }
        }
    }

    /// Opens gilrs anew, unless the `reported` number of plugs are all that there have been.
    fn catch_up(&mut self, reported: usize) -> Option<Renumbering> {
        let changes = self.census.as_mut()?.update()?;
        let has = |identity: &Identity| identities(&self.gilrs).any(|it| it.1 == *identity);
        if changes.len() == reported && changes.iter().all(|it| has(&it.identity) == it.has_come) {
            return None;
        }
        let old = mem::replace(&mut self.gilrs, build((self.builder)())?);
        self.first_check = Some(Instant::now() + TIME_TO_LISTEN);
        let has_gone =
            |pad: &Identity| changes.iter().any(|it| !it.has_come && it.identity == *pad);
        let mut stayed = Vec::new();
        for (old_id, identity) in identities(&old).filter(|it| !has_gone(&it.1)) {
            let found = identities(&self.gilrs).find(|it| it.1 == identity);
            stayed.extend(found.map(|(new_id, _)| (old_id, new_id)));
        }
        self.take_over(old, &stayed);
        Some(stayed.into_iter().map(|(old_id, new_id)| (old_id.into(), new_id.into())).collect())
    }

    /// Takes from the old instance which buttons are down, and the events that it has not given out.
    fn take_over(&mut self, mut old: Gilrs, stayed: &[(GamepadId, GamepadId)]) {
        for &(old_id, new_id) in stayed {
            for (code, _) in old.gamepad(old_id).state().buttons().filter(|it| it.1.is_pressed()) {
                let press = EventType::ButtonPressed(Button::Unknown, code);
                self.gilrs.update(&Event::new(new_id, press));
            }
        }
        let mut next = || old.next_event().inspect(|event| old.update(event));
        // The first batch may be only the rest of one that was begun earlier.
        let mut unread: Vec<Event> = iter::from_fn(&mut next).collect();
        unread.extend(iter::from_fn(next));
        for mut event in unread.into_iter().filter(|event| !is_plug(event)) {
            if let Some(&(_, new_id)) = stayed.iter().find(|it| it.0 == event.id) {
                event.id = new_id;
                self.gilrs.insert_event(event);
            }
        }
    }

    /// The connected pads that have motors.
    pub fn rumblers(&self) -> Vec<(GamepadId, Identity)> {
        identities(&self.gilrs).filter(|it| self.gilrs.gamepad(it.0).is_ff_supported()).collect()
    }
}

fn build(builder: GilrsBuilder) -> Option<Gilrs> {
    // gilrs's filters are off, because the core applies dead zones. `wait` runs the one filter that we
    // need, and then updates the state.
    builder.with_default_filters(false).set_update_state(false).build().ok()
}

fn identities(gilrs: &Gilrs) -> impl Iterator<Item = (GamepadId, Identity)> {
    gilrs.gamepads().map(|(id, pad)| (id, Identity::of(&pad, gilrs)))
}

/// Whether a pad came or went.
pub fn is_plug(event: &Event) -> bool {
    matches!(event.event, EventType::Connected | EventType::Disconnected)
}
