//! The threads that carry gilrs's events to the mailbox.
//!
//! gilrs lets its built-in layouts replace any that it is given. So the pads that a mapping file
//! lists are read through a second instance, which has only the layouts from files.

use std::collections::BTreeMap;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::SystemTime;

use gilrs::{Axis, EventType, Gamepad};
use tickwell_core::{Clock, Event, RealInstant, SendError};

use super::adapter::{Adapter, Triggers, stamp};
use super::identity::describe;
use super::instance::{Renumbering, is_plug};
use super::layout::Layout;
use super::mappings::Mappings;
use super::source::{self, News, Source};
use super::{Rumblers, lock};
use crate::{Sender, SystemClock};

const THREAD: &str = "tickwell-pads";

pub fn start(sender: Sender, rumblers: Arc<Rumblers>, mapping_files: Vec<PathBuf>) {
    source::spawn(THREAD, move || {
        let mappings = Arc::new(Mappings::load(mapping_files));
        let seats = Arc::default();
        let reader = |takes_listed| Reader {
            adapter: Adapter::new(Arc::clone(&seats)),
            sender: sender.clone(),
            rumblers: Arc::clone(&rumblers),
            mappings: Arc::clone(&mappings),
            takes_listed,
            layouts: BTreeMap::new(),
        };
        if !mappings.is_empty() {
            let (mut listed, (has_greeted, greeted)) = (reader(true), mpsc::channel::<()>());
            source::spawn(THREAD, move || {
                let source = Source::with_mappings(listed.mappings.to_lines())?;
                listed.greet(&source).ok()?;
                drop(has_greeted);
                listed.run(source);
                Some(())
            });
            // The listed pads get their numbers first, since the others may be pedals or a keyboard.
            let _ = greeted.recv();
        }
        let (mut others, source) = (reader(false), Source::built_in()?);
        others.greet(&source).ok()?;
        others.run(source);
        Some(())
    });
}

struct Reader {
    adapter: Adapter,
    sender: Sender,
    rumblers: Arc<Rumblers>,
    mappings: Arc<Mappings>,
    /// Whether it reads the pads that the mappings list, or all the others.
    takes_listed: bool,
    /// The layout of each listed device, by gilrs's number for that.
    layouts: BTreeMap<usize, Layout>,
}

impl Reader {
    /// Tells of the pads that gilrs found when it was opened, unless the game knows them.
    fn greet(&mut self, source: &Source) -> Result<(), SendError> {
        let now = SystemClock::new().now();
        let mut ids = source.instance.gilrs.gamepads().map(|(id, _)| id);
        ids.try_for_each(|id| self.pass(source, now, gilrs::Event::new(id, EventType::Connected)))
    }

    /// Reads until the loop has ended. If gilrs panics, its pads are unplugged and the game goes on.
    fn run(mut self, mut source: Source) {
        let clock = SystemClock::new();
        let read = || -> Result<(), SendError> {
            loop {
                match source.wait() {
                    News::Event(event) => {
                        let at = stamp(event.time, SystemTime::now(), clock.now());
                        self.pass(&source, at, event)?;
                    }
                    News::Reopened(renumbering) => {
                        self.renumber(&renumbering)?;
                        self.greet(&source)?;
                    }
                }
            }
        };
        let _ = catch_unwind(AssertUnwindSafe(read));
        let _ = self.renumber(&Renumbering::new());
    }

    /// Keeps the devices that have a new number, and unplugs the others.
    fn renumber(&mut self, renumbering: &Renumbering) -> Result<(), SendError> {
        let layouts = mem::take(&mut self.layouts).into_iter();
        self.layouts =
            layouts.filter_map(|(old, it)| Some((*renumbering.get(&old)?, it))).collect();
        let mut rumblers = lock(&self.rumblers);
        for event in self.adapter.renumber(renumbering) {
            if let Event::PadDisconnected(pad) = event {
                rumblers.remove(&pad);
            }
            self.sender.pad_event(SystemClock::new().now(), event)?;
        }
        Ok(())
    }

    fn pass(
        &mut self,
        source: &Source,
        at: RealInstant,
        event: gilrs::Event,
    ) -> Result<(), SendError> {
        let (device, gamepad) = (event.id.into(), source.instance.gilrs.gamepad(event.id));
        let send = |ours| self.sender.pad_event(at, ours);
        let triggers = if self.takes_listed { Triggers::Named } else { triggers(&gamepad) };
        if !is_plug(&event) {
            let listed = self.layouts.get_mut(&device).zip(self.adapter.pad(device));
            return match listed.and_then(|(layout, pad)| layout.translate(pad, event.event)) {
                Some(events) => events.into_iter().try_for_each(send),
                None => self.adapter.translate(device, triggers, event.event).map_or(Ok(()), send),
            };
        }
        // The lock keeps the other reader from giving a number away before the game has been told
        // that it is free.
        let mut rumblers = lock(&self.rumblers);
        let layout = self.mappings.layout_of(gamepad.uuid());
        let is_ours = layout.is_some() == self.takes_listed;
        let events: Vec<Event> = if event.event == EventType::Connected && is_ours {
            let Some(events) = self.adapter.connect(device, describe(&gamepad)) else {
                return Ok(());
            };
            self.layouts.extend(layout.map(|layout| (device, layout.clone())));
            events.into()
        } else {
            self.adapter.pad(device).inspect(|pad| _ = rumblers.remove(pad));
            self.adapter.translate(device, triggers, event.event).into_iter().collect()
        };
        // This comes before the events, so that a game can greet a new pad with a rumble.
        let able = source.instance.rumblers().into_iter();
        rumblers.extend(able.filter_map(|(id, it)| Some((self.adapter.pad(id.into())?, it))));
        events.into_iter().try_for_each(send)
    }
}

/// On a pad that gilrs has no table for, the Z axes are the triggers, unless they are needed as the
/// right stick.
fn triggers(pad: &Gamepad<'_>) -> Triggers {
    let has = |axis: Axis| pad.axis_code(axis).is_some();
    if has(Axis::LeftZ) && has(Axis::RightZ) && has(Axis::RightStickX) {
        Triggers::ZAxes
    } else {
        Triggers::Named
    }
}
