//! Decides which of X11's key events go to the input method, and tracks what it has not answered.
//!
//! An input method takes each key. It sends back those that it has no use for, with their original
//! times, and it sends finished text as a press with no key code.

/// An event that is older than this cannot be one that the input method is sending back.
const LONGEST_ROUND_TRIP_MS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyKind {
    Letter,
    OtherKey,
    /// A release, or the press of a modifier. Neither begins or ends a composition.
    Passive,
    FinishedText,
}

#[derive(Debug, Default)]
pub struct KeyRouting {
    is_suspended: bool,
    /// The time of the last event that the input method took.
    last_taken: Option<u32>,
    /// The last press that it took, and its time, if that may be part of an unfinished composition.
    unanswered: Option<(KeyKind, u32)>,
}

impl KeyRouting {
    pub fn resume(&mut self) {
        self.is_suspended = false;
    }

    /// Returns false if the input method may hold half-typed text, which must not stay on the screen
    /// or turn up in the next text box.
    pub fn suspend(&mut self) -> bool {
        self.is_suspended = true;
        self.unanswered.take().is_none()
    }

    /// Xlib must see what comes back from the input method even after text entry has ended. Otherwise
    /// it would mistake the first key of the next text for that event.
    pub fn is_for_input_method(&self, kind: KeyKind, time: u32) -> bool {
        let is_coming_back = |taken: u32| taken.wrapping_sub(time) < LONGEST_ROUND_TRIP_MS;
        !self.is_suspended
            || kind == KeyKind::FinishedText
            || self.last_taken.is_some_and(is_coming_back)
    }

    /// Notes what the input method has done with an event.
    pub fn note(&mut self, kind: KeyKind, time: u32, is_taken: bool) {
        if is_taken && kind != KeyKind::FinishedText {
            self.last_taken = Some(time);
        }
        match kind {
            KeyKind::Passive => {}
            // In Hangul, the letter that finishes one syllable also begins the next.
            KeyKind::FinishedText => _ = self.unanswered.take_if(|it| it.0 != KeyKind::Letter),
            _ if is_taken => self.unanswered = Some((kind, time)),
            _ => {
                let is_not_older = |taken: u32| time.wrapping_sub(taken).cast_signed() >= 0;
                self.unanswered.take_if(|it| is_not_older(it.1));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use KeyKind::*;

    use super::*;

    fn after(events: &[(KeyKind, u32, bool)]) -> KeyRouting {
        let mut routing = KeyRouting::default();
        events.iter().for_each(|&(kind, time, is_taken)| routing.note(kind, time, is_taken));
        routing
    }

    #[test]
    fn after_enter_new_keys_are_the_games_and_a_release_on_its_way_back_is_not() {
        let enter = [(OtherKey, 200, true), (Passive, 205, true), (OtherKey, 200, false)];
        let mut routing = after(&enter);
        assert!(routing.suspend());
        assert!(routing.is_for_input_method(Passive, 205));
        assert!(!routing.is_for_input_method(Letter, 206));
        routing.resume();
        assert!(routing.is_for_input_method(Letter, 206));
    }

    #[test]
    fn the_session_is_kept_only_if_nothing_is_half_typed() {
        let (letter, text) = ((Letter, 100, true), (FinishedText, 0, false));
        assert!(after(&[]).suspend());
        assert!(after(&[letter, (Letter, 100, false)]).suspend(), "a Latin letter");
        assert!(after(&[letter, (OtherKey, 200, true), text]).suspend(), "a chosen candidate");
        assert!(!after(&[letter, (Passive, 150, false)]).suspend(), "half a word");
        assert!(!after(&[letter, text]).suspend(), "the start of the next syllable");
        assert!(!after(&[letter, (OtherKey, 90, false)]).suspend(), "a letter right after Enter");
    }
}
