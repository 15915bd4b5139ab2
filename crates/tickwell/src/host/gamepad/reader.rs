//! The thread that carries gilrs's events to the mailbox.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::SystemTime;

use gilrs::{Axis, EventType, Gamepad};
use tickwell_core::{Clock, RealInstant, SendError};

use super::adapter::{Adapter, Triggers, stamp};
use super::source::{Source, is_plug};
use super::{Rumblers, lock};
use crate::{Sender, SystemClock};

/// Reads until the loop has ended. If gilrs panics, its pads are unplugged and the game goes on.
pub fn run(mut source: Source, sender: &Sender, rumblers: &Rumblers) {
    let mut adapter = Adapter::default();
    let _ = catch_unwind(AssertUnwindSafe(|| read(&mut source, &mut adapter, sender, rumblers)));
    lock(rumblers).clear();
    let now = SystemClock::new().now();
    let _ = adapter.unplug_all().try_for_each(|event| sender.pad_event(now, event));
}

fn read(
    source: &mut Source,
    adapter: &mut Adapter,
    sender: &Sender,
    rumblers: &Rumblers,
) -> Result<(), SendError> {
    let clock = SystemClock::new();
    let mut pass = |source: &Source, at: RealInstant, event: gilrs::Event| {
        let triggers = triggers(&source.gilrs.gamepad(event.id));
        let ours = adapter.translate(event.id.into(), triggers, event.event);
        // This comes first, so that a game can greet a new pad with a rumble.
        if is_plug(&event) {
            let able = source.rumblers().into_iter();
            *lock(rumblers) = able
                .filter_map(|(id, identity)| Some((adapter.pad(id.into())?, identity)))
                .collect();
        }
        ours.map_or(Ok(()), |ours| sender.pad_event(at, ours))
    };
    for (id, _) in source.gilrs.gamepads() {
        pass(source, clock.now(), gilrs::Event::new(id, EventType::Connected))?;
    }
    loop {
        let event = source.wait();
        pass(source, stamp(event.time, SystemTime::now(), clock.now()), event)?;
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
