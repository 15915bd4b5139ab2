//! Sends each rumble straight to the pad's device file. A driver may take its time to answer, so that
//! is done on a thread.
//!
//! gilrs does not serve here. It can miss a pad that is plugged in, and an instance that has force
//! feedback cannot be replaced, because its thread never ends.

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tickwell_core::Rumble;

use super::{THREAD, is_felt};
use crate::host::gamepad::{Identity, source};
use crate::os::force_feedback::Effect;

/// A long rumble is sent again this often, since a DualShock 4 stops by itself after about five seconds.
const RENEWAL: Duration = Duration::from_secs(2);

/// Dropping it stops every motor.
pub struct Motors(mpsc::Sender<(Identity, Rumble)>);

/// One pad's strong and weak motor, while its device is open.
struct Pair {
    effect: Effect,
    /// When to renew a long rumble, and what is left of it then.
    rest: Option<(Instant, Rumble)>,
}

impl Motors {
    pub fn start() -> Self {
        let (sender, requests) = mpsc::channel();
        source::spawn(THREAD, move || serve(&requests));
        Self(sender)
    }

    pub fn play(&self, identity: Identity, rumble: Rumble) {
        let _ = self.0.send((identity, rumble));
    }
}

/// Plays what is asked for, until the loop has ended.
fn serve(requests: &Receiver<(Identity, Rumble)>) -> Option<()> {
    let mut pairs = BTreeMap::<Identity, Pair>::new();
    loop {
        let renewal = pairs.values().filter_map(|pair| Some(pair.rest?.0)).min();
        let wait = renewal.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let first = match requests.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return None,
            received => received.ok(),
        };
        // Only each pad's latest rumble is played, so that a slow driver does not fall behind.
        let mut latest = BTreeMap::new();
        latest.extend(first.into_iter().chain(requests.try_iter()));
        for (identity, rumble) in latest {
            // A pad that has been plugged in again must be opened again.
            let has_gone = |error: io::Error| error.raw_os_error() == Some(libc::ENODEV);
            if pairs.get_mut(&identity).is_none_or(|pair| pair.play(rumble).is_err_and(has_gone))
                && let Ok(effect) = Effect::open(identity.path())
            {
                let mut pair = Pair { effect, rest: None };
                let _ = pair.play(rumble);
                pairs.insert(identity, pair);
            }
        }
        for pair in pairs.values_mut() {
            if let Some((_, rest)) = pair.rest.filter(|rest| rest.0 <= Instant::now()) {
                let _ = pair.play(rest);
            }
        }
    }
}

impl Pair {
    fn play(&mut self, rumble: Rumble) -> io::Result<()> {
        self.rest = None;
        if !is_felt(rumble) {
            return self.effect.stop();
        }
        let magnitudes = [rumble.strong, rumble.weak].map(|it| (it * f32::from(u16::MAX)) as u16);
        self.effect.play(magnitudes, rumble.length)?;
        let length = rumble.length.saturating_sub(RENEWAL);
        let rest = Some(Rumble { length, ..rumble }).filter(|rest| is_felt(*rest));
        self.rest = rest.map(|rest| (Instant::now() + RENEWAL, rest));
        Ok(())
    }
}
