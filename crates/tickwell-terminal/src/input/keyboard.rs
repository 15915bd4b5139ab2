//! Tracks which keys are down. It uses the terminal's release events if there are any, and
//! otherwise infers releases from timing.
//!
//! Without releases, a held key is one stroke, a delay, and then a stream of the same stroke. Only
//! the key that was pressed last repeats.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tickwell::{Event, Key, RealInstant};

use super::keys::key_of;
use crate::os::HAS_NATIVE_RELEASES;

/// No keyboard begins to repeat this soon, so a second stroke within it is a second tap.
const MIN_REPEAT_DELAY: Duration = Duration::from_millis(150);
/// Every keyboard has begun to repeat within this time. X11's default of 660 ms is the longest.
const MAX_REPEAT_DELAY: Duration = Duration::from_millis(750);
/// Two keys that are struck within this time are taken to be held together.
const CHORD_WINDOW: Duration = Duration::from_millis(50);

const MODIFIERS: [(KeyModifiers, [Key; 2]); 4] = [
    (KeyModifiers::SHIFT, [Key::ShiftLeft, Key::ShiftRight]),
    (KeyModifiers::CONTROL, [Key::ControlLeft, Key::ControlRight]),
    (KeyModifiers::ALT, [Key::AltLeft, Key::AltRight]),
    (KeyModifiers::SUPER, [Key::MetaLeft, Key::MetaRight]),
];

/// A callback that receives each event with its timestamp.
pub trait Emit: FnMut(RealInstant, Event) {}
impl<F: FnMut(RealInstant, Event)> Emit for F {}

#[derive(Clone, Copy, Debug, PartialEq)]
enum HeldUntil {
    Released,
    Moment(RealInstant),
    /// A modifier that is known only from another key's report goes up with the last such key.
    OthersAreUp,
}

/// Consecutive strokes of one key, with no other key between them.
#[derive(Clone, Copy, Debug)]
struct Streak {
    key: Key,
    began: RealInstant,
    latest: RealInstant,
    /// Another key that was struck within `CHORD_WINDOW` before the first stroke.
    chord_key: Option<Key>,
}

#[derive(Debug)]
pub struct Keyboard {
    /// How long a key stays down after a stroke, when no release will be reported.
    hold: Duration,
    reports_releases: bool,
    is_typing: bool,
    down: Vec<(Key, HeldUntil)>,
    streak: Option<Streak>,
}

impl Keyboard {
    pub fn new(hold: Duration) -> Self {
        Self { hold, reports_releases: false, is_typing: false, down: Vec::new(), streak: None }
    }

    pub fn expect_releases(&mut self, reports_releases: bool) {
        self.reports_releases = reports_releases;
    }

    pub fn set_typing(&mut self, is_typing: bool) {
        self.is_typing = is_typing;
    }

    pub fn handle_key(&mut self, at: RealInstant, report: KeyEvent, emit: &mut impl Emit) {
        let Some(key) = key_of(&report) else { return };
        self.reports_releases |= report.kind != KeyEventKind::Press;
        if report.kind == KeyEventKind::Release {
            return self.release(at, key, emit);
        }
        // Not every terminal or multiplexer says when focus comes back.
        emit(at, Event::Focused(true));
        let expects_release = self.reports_releases && (HAS_NATIVE_RELEASES || !self.is_typing);
        let is_repeat = report.kind == KeyEventKind::Repeat || HAS_NATIVE_RELEASES;
        if expects_release && is_repeat && self.is_down(key) {
            self.hold(at, key, HeldUntil::Released, emit);
            emit(at, Event::Repeated(key));
        } else if expects_release || self.is_typing {
            self.release(at, key, emit);
            self.imply_modifiers(at, key, report.modifiers, emit);
            self.hold(
                at,
                key,
                if expects_release { HeldUntil::Released } else { HeldUntil::Moment(at) },
                emit,
            );
        } else {
            self.press_with_timeout(at, key, report.modifiers, emit);
        }
        // Windows reports AltGr as Ctrl with Alt.
        let [control, alt, meta] = [1, 2, 3].map(|it| report.modifiers.contains(MODIFIERS[it].0));
        if let (KeyCode::Char(character), true) = (report.code, control == alt && !meta) {
            emit(at, Event::Text(character));
        }
    }

    /// When the next inferred release is due.
    pub fn next_release(&self) -> Option<RealInstant> {
        self.next_timeout().map(|(moment, _)| moment)
    }

    /// Releases the keys whose time is up, each at its own moment.
    pub fn expire(&mut self, now: RealInstant, emit: &mut impl Emit) {
        while let Some((moment, key)) = self.next_timeout().filter(|(moment, _)| *moment <= now) {
            self.release(moment, key, emit);
        }
    }

    pub fn release_all(&mut self, at: RealInstant, emit: &mut impl Emit) {
        self.streak = None;
        self.down.drain(..).rev().for_each(|(key, _)| emit(at, Event::release(key)));
    }

    /// Handles a stroke for which no release will come: it presses the key or extends its hold.
    fn press_with_timeout(
        &mut self,
        at: RealInstant,
        key: Key,
        modifiers: KeyModifiers,
        emit: &mut impl Emit,
    ) {
        let streak = match self.streak {
            Some(streak) if streak.key == key && at - streak.latest <= MAX_REPEAT_DELAY => streak,
            before => {
                let chord_key = before.filter(|it| at - it.began <= CHORD_WINDOW).map(|it| it.key);
                Streak { key, began: at, latest: at, chord_key }
            }
        };
        self.streak = Some(Streak { latest: at, ..streak });
        let is_repeat = at - streak.began >= MIN_REPEAT_DELAY && self.is_down(key);
        if !is_repeat {
            // Only the last key repeats, so earlier keys will send nothing more. Releasing them now
            // makes a change of direction take effect at once.
            let is_superseded = |it: &Key| !it.is_modifier() && Some(*it) != streak.chord_key;
            while let Some(superseded) = self.down.iter().map(|it| it.0).find(is_superseded) {
                self.release(at, superseded, emit);
            }
        }
        self.imply_modifiers(at, key, modifiers, emit);
        for key in [Some(key), streak.chord_key.filter(|_| is_repeat)].into_iter().flatten() {
            self.hold(at, key, HeldUntil::Moment(at + self.hold), emit);
        }
    }

    /// Makes the modifiers that are down agree with a key's report.
    fn imply_modifiers(
        &mut self,
        at: RealInstant,
        key: Key,
        on: KeyModifiers,
        emit: &mut impl Emit,
    ) {
        for (flag, sides) in MODIFIERS.into_iter().filter(|_| !key.is_modifier()) {
            if !on.contains(flag) {
                sides.into_iter().for_each(|side| self.release_one(at, side, emit));
            } else if !sides.into_iter().any(|side| self.is_down(side)) {
                self.hold(at, sides[0], HeldUntil::OthersAreUp, emit);
            }
        }
    }

    fn hold(&mut self, at: RealInstant, key: Key, until: HeldUntil, emit: &mut impl Emit) {
        match self.down.iter_mut().find(|it| it.0 == key) {
            Some(held) => held.1 = until,
            None => {
                self.down.push((key, until));
                emit(at, Event::press(key));
            }
        }
    }

    /// Releases a key, and the implied modifiers too if only modifiers are still down.
    fn release(&mut self, at: RealInstant, key: Key, emit: &mut impl Emit) {
        self.release_one(at, key, emit);
        if self.down.iter().all(|it| it.0.is_modifier()) {
            let implied = self.down.extract_if(.., |it| it.1 == HeldUntil::OthersAreUp);
            implied.for_each(|(key, _)| emit(at, Event::release(key)));
        }
    }

    fn release_one(&mut self, at: RealInstant, key: Key, emit: &mut impl Emit) {
        if let Some(place) = self.down.iter().position(|it| it.0 == key) {
            emit(at, Event::release(self.down.remove(place).0));
        }
    }

    fn is_down(&self, key: Key) -> bool {
        self.down.iter().any(|it| it.0 == key)
    }

    fn next_timeout(&self) -> Option<(RealInstant, Key)> {
        let timed = self.down.iter().filter_map(|&(key, until)| match until {
            HeldUntil::Moment(moment) => Some((moment, key)),
            _ => None,
        });
        timed.min()
    }
}
