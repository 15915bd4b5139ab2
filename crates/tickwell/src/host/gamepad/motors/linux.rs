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

use super::{THREAD, clamped, is_felt};
use crate::host::gamepad::{Identity, source};
use crate::os::force_feedback::{Effect, LONGEST_EFFECT};

/// A rumble that is too long for one effect is played again after this long, before it runs out.
const RENEWAL: Duration = Duration::from_secs(30);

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
        let _ = self.0.send((identity, clamped(rumble)));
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
            // A pad that has been plugged in again refuses, and must be opened again.
            if pairs.get_mut(&identity).is_none_or(|pair| pair.play(rumble).is_err())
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
        self.rest = rest_of(rumble).map(|rest| (Instant::now() + RENEWAL, rest));
        Ok(())
    }
}

/// What is left of a rumble at its renewal, if it needs one.
fn rest_of(rumble: Rumble) -> Option<Rumble> {
    let is_long = rumble.length > LONGEST_EFFECT;
    is_long.then(|| Rumble { length: rumble.length - RENEWAL, ..rumble })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rumble_of_any_length_is_played_to_its_end_with_no_gap() {
        for millis in [1, 30_000, 32_767, 32_768, 65_536, 90_000, 3_600_001] {
            let length = Duration::from_millis(millis);
            let whole = Rumble { strong: 1.0, weak: 0.0, length };
            let parts: Vec<_> = std::iter::successors(Some(whole), |it| rest_of(*it)).collect();
            let (last, renewed) = parts.split_last().unwrap();
            assert!(renewed.iter().all(|it| it.length.min(LONGEST_EFFECT) > RENEWAL));
            assert_eq!(RENEWAL * renewed.len() as u32 + last.length.min(LONGEST_EFFECT), length);
        }
    }
}
