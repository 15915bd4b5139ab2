//! The thread that reads XInput, which has no events to wait for.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use tickwell_core::host::Sleeper;
use tickwell_core::{Clock, Pad, RealInstant, Rumble};

use super::slots::{Reading, Slots};
use crate::os::xinput;
use crate::{Sender, SystemClock};

/// Wired pads report at this interval.
const POLL_PERIOD: Duration = Duration::from_millis(4);
/// Asking for an empty slot is slow, since Windows then searches for devices.
const SEARCH_PERIOD: Duration = Duration::from_secs(1);

/// The loop's end of the gamepads. The thread ends when this is dropped.
pub struct Gamepads(mpsc::Sender<(Pad, Rumble)>);

impl Gamepads {
    /// Starts to listen. Where that fails, there are simply no pads.
    pub fn start(sender: Sender, _: Vec<std::path::PathBuf>) -> Self {
        let (rumbles, requests) = mpsc::channel();
        let thread = std::thread::Builder::new().name("tickwell-pads".into());
        let _ = thread.spawn(move || poll(&sender, &requests));
        Self(rumbles)
    }

    pub fn rumble(&mut self, pad: Pad, rumble: Rumble) {
        let _ = self.0.send((pad, rumble));
    }
}

fn poll(sender: &Sender, rumbles: &Receiver<(Pad, Rumble)>) {
    let mut clock = SystemClock::new();
    let mut slots = Slots::default();
    let mut rumble_ends = [None; Slots::COUNT];
    let mut search_at = RealInstant::ZERO;
    loop {
        let now = clock.now();
        let is_searching = now >= search_at;
        if is_searching {
            search_at = now + SEARCH_PERIOD;
        }
        for (slot, rumble_end) in rumble_ends.iter_mut().enumerate() {
            if is_searching || slots.pad(slot).is_some() {
                slots.update(slot, read(slot), |event| _ = sender.pad_event(now, event));
            }
            if rumble_end.take_if(|end| now >= *end).is_some() {
                xinput::set_motors(slot, 0.0, 0.0);
            }
        }
        let has_pads = (0..Slots::COUNT).any(|slot| slots.pad(slot).is_some());
        // A channel's timeout has steps of 15.6 ms, so it would poll four times too slowly.
        let request = rumbles.recv_timeout(if has_pads { Duration::ZERO } else { SEARCH_PERIOD });
        match request {
            Ok((pad, rumble)) => {
                if let Some(slot) = (0..Slots::COUNT).find(|slot| slots.pad(*slot) == Some(pad)) {
                    xinput::set_motors(slot, rumble.strong, rumble.weak);
                    rumble_ends[slot] = Some(clock.now() + rumble.length);
                }
            }
            Err(RecvTimeoutError::Timeout) if has_pads => clock.sleep(POLL_PERIOD),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    for slot in (0..Slots::COUNT).filter(|slot| rumble_ends[*slot].is_some()) {
        xinput::set_motors(slot, 0.0, 0.0);
    }
}

fn read(slot: usize) -> Option<Reading> {
    xinput::state(slot).map(|pad| Reading {
        buttons: pad.wButtons,
        sticks: [[pad.sThumbLX, pad.sThumbLY], [pad.sThumbRX, pad.sThumbRY]],
        triggers: [pad.bLeftTrigger, pad.bRightTrigger],
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::mailbox::Mailbox;

    #[test]
    fn the_thread_survives_a_rumble_for_a_missing_pad_and_ends_with_the_loop() {
        let mailbox = Mailbox::default();
        let sender = mailbox.sender();
        let (rumbles, requests) = mpsc::channel();
        let thread = std::thread::spawn(move || poll(&sender, &requests));
        rumbles.send((Pad(9), Rumble::default())).unwrap();
        drop(rumbles);
        assert!(thread.join().is_ok());
    }
}
