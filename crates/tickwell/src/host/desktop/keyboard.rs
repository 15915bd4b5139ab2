//! Irons out what systems do to key events, so that nothing sticks and nothing is invented.

use tickwell_core::{Event, Key};

use crate::host::focus_keys::may_have_brought_focus;
use crate::os::desktop::Quirks;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KeyAction {
    Down,
    Repeat,
    /// It was found to be down when focus came.
    Inherited,
    Up,
}

#[derive(Debug, Default)]
pub(super) struct Keyboard {
    quirks: Quirks,
    down: Vec<Key>,
    /// Keys that were down when focus came. Their presses were meant for another window,
    /// and X11 sends their repeats as new presses.
    inherited: Vec<Key>,
    /// Those of them that have yet to be passed on as held.
    found: Vec<Key>,
    /// Keys that the game held when focus went.
    interrupted: Vec<Key>,
    /// A release of Shift that is held back until the next event shows whether it was real.
    doubtful_shift: Option<Key>,
    /// A Shift that Windows has lifted for as long as this keypad key is down.
    lifted_shift: Option<(Key, Key)>,
}

impl Keyboard {
    pub fn new(quirks: Quirks) -> Self {
        Self { quirks, ..Self::default() }
    }

    /// Passes on what a key event really means, and says whether its text should be typed.
    pub fn key_event(&mut self, key: Key, action: KeyAction, emit: &mut impl FnMut(Event)) -> bool {
        if action != KeyAction::Inherited {
            self.hold_found(emit);
        }
        match self.doubtful_shift.take() {
            Some(shift) if action != KeyAction::Up && is_shifted_by_num_lock(key) => {
                self.lifted_shift = Some((shift, key));
            }
            Some(shift)
                if action == KeyAction::Down && key == shift && self.lifted_shift.is_some() =>
            {
                self.lifted_shift = None;
            }
            Some(shift) => self.release(shift, emit),
            None => {}
        }
        match action {
            KeyAction::Up => self.lift(key, emit),
            _ if self.inherited.contains(&key) => {}
            KeyAction::Inherited if self.down.contains(&key) => {}
            KeyAction::Inherited => self.inherit(key),
            // This is the only sign that macOS gives of a key that was down when focus came.
            KeyAction::Repeat if !self.down.contains(&key) => self.inherit(key),
            KeyAction::Down if !self.down.contains(&key) => {
                self.down.push(key);
                emit(Event::press(key));
                return true;
            }
            KeyAction::Down | KeyAction::Repeat => {
                if !key.is_modifier() {
                    emit(Event::Repeated(key));
                }
                return true;
            }
        }
        false
    }

    /// Ends a batch of events. Windows sends a false Shift together with its keypad key.
    pub fn flush(&mut self, emit: &mut impl FnMut(Event)) {
        if let Some(shift) = self.doubtful_shift.take() {
            self.release(shift, emit);
        }
    }

    /// Releases the modifiers that the system says are up, although it has sent no release. `is_up`
    /// is asked only about those that are held.
    pub fn release_lost_modifiers(
        &mut self,
        mut is_up: impl FnMut(Key) -> bool,
        emit: &mut impl FnMut(Event),
    ) {
        // The system also says that a Shift is up while it has only lifted it for a keypad key.
        let lifted = [self.doubtful_shift, self.lifted_shift.map(|(shift, _)| shift)];
        let mut is_lost =
            |key: Key| key.is_modifier() && !lifted.contains(&Some(key)) && is_up(key);
        self.inherited.retain(|key| !is_lost(*key));
        self.found.retain(|key| !is_lost(*key));
        self.down.extract_if(.., |key| is_lost(*key)).map(Event::release).for_each(emit);
    }

    /// Passes on the keys that were found down, with modifiers first so that chords match.
    ///
    /// Keys that may have brought focus, such as the Tab of Alt+Tab or the Enter that started the
    /// game, stay silent unless they were held before.
    pub fn hold_found(&mut self, emit: &mut impl FnMut(Event)) {
        use Key::{AltLeft, AltRight, MetaLeft, MetaRight};
        let in_chord =
            self.found.iter().any(|key| matches!(key, AltLeft | AltRight | MetaLeft | MetaRight));
        self.found.sort_by_key(|key| !key.is_modifier());
        for key in self.found.drain(..) {
            let may_be_shortcut = may_have_brought_focus(key) || (in_chord && !key.is_modifier());
            if !may_be_shortcut || self.interrupted.contains(&key) {
                self.down.push(key);
                emit(Event::Held(key.into()));
            }
        }
    }

    /// Forgets what is down. The loop releases what is held when it hears of the loss of focus.
    pub fn lose_focus(&mut self) {
        let mut interrupted = std::mem::take(&mut self.down);
        // Focus can come and go again before the keys that were found have been passed on.
        interrupted.extend(self.found.iter().filter(|key| self.interrupted.contains(key)));
        *self = Self { interrupted, ..Self::new(self.quirks) };
    }

    fn inherit(&mut self, key: Key) {
        self.inherited.push(key);
        self.found.push(key);
    }

    fn lift(&mut self, key: Key, emit: &mut impl FnMut(Event)) {
        self.inherited.retain(|inherited| *inherited != key);
        if self.quirks.keypad_lifts_shift && matches!(key, Key::ShiftLeft | Key::ShiftRight) {
            self.doubtful_shift = Some(key);
            self.lifted_shift = None;
            return;
        }
        self.release(key, emit);
        // If the player still holds Shift, Windows now presses it again. Otherwise it is up.
        self.doubtful_shift =
            self.lifted_shift.filter(|(_, by)| *by == key).map(|(shift, _)| shift);
    }

    fn release(&mut self, key: Key, emit: &mut impl FnMut(Event)) {
        self.lifted_shift.take_if(|(shift, _)| *shift == key);
        if let Some(place) = self.down.iter().position(|down| *down == key) {
            emit(Event::release(self.down.remove(place)));
        }
    }
}

fn is_shifted_by_num_lock(key: Key) -> bool {
    (Key::Numpad0..=Key::Numpad9).contains(&key) || key == Key::NumpadDecimal
}

#[cfg(test)]
mod tests {
    use Key::*;
    use KeyAction::*;

    use super::*;

    const WINDOWS: Quirks = Quirks { keypad_lifts_shift: true, ..Quirks::NONE };

    /// What the game hears of batches of actions, as `+Key`, `-Key`, and `=Key` if it is only held.
    fn heard(quirks: Quirks, batches: &[&[(Key, KeyAction)]]) -> String {
        let mut keyboard = Keyboard::new(quirks);
        let mut heard = Vec::new();
        let mut emit = |event| match event {
            Event::Pressed(button) => heard.push(format!("+{button}")),
            Event::Released(button) => heard.push(format!("-{button}")),
            Event::Held(button) => heard.push(format!("={button}")),
            _ => {}
        };
        for batch in batches {
            batch.iter().for_each(|&(key, action)| _ = keyboard.key_event(key, action, &mut emit));
            keyboard.hold_found(&mut emit);
            keyboard.flush(&mut emit);
        }
        heard.join(" ")
    }

    #[test]
    fn a_false_shift_around_a_keypad_key_is_not_heard() {
        let batches: [&[_]; 4] = [
            &[(ShiftLeft, Down)],
            &[(ShiftLeft, Up), (Numpad8, Down)],
            &[(Numpad8, Up), (ShiftLeft, Down)],
            &[(ShiftLeft, Up)],
        ];
        assert_eq!(heard(WINDOWS, &batches), "+ShiftLeft +Numpad8 -Numpad8 -ShiftLeft");
    }

    #[test]
    fn a_real_release_of_shift_that_looked_false_does_not_stick() {
        let batches: [&[_]; 3] =
            [&[(ShiftLeft, Down)], &[(ShiftLeft, Up), (Numpad8, Down)], &[(Numpad8, Up)]];
        assert_eq!(heard(WINDOWS, &batches), "+ShiftLeft +Numpad8 -Numpad8 -ShiftLeft");
    }

    #[test]
    fn two_quick_taps_of_shift_are_two() {
        let taps = [(ShiftLeft, Down), (ShiftLeft, Up), (ShiftLeft, Down), (ShiftLeft, Up)];
        assert_eq!(heard(WINDOWS, &[&taps]), "+ShiftLeft -ShiftLeft +ShiftLeft -ShiftLeft");
    }

    /// What the game hears when the system says that only `held` is down, after these actions.
    fn lost(keyboard: &mut Keyboard, actions: &[(Key, KeyAction)], held: &[Key]) -> Vec<Event> {
        actions.iter().for_each(|&(key, action)| _ = keyboard.key_event(key, action, &mut drop));
        let mut events = Vec::new();
        keyboard.release_lost_modifiers(|key| !held.contains(&key), &mut |it| events.push(it));
        events
    }

    #[test]
    fn the_first_of_two_shifts_is_released_although_windows_sends_no_release() {
        let keyboard = &mut Keyboard::new(WINDOWS);
        let both = [(ShiftLeft, Down), (ShiftRight, Down)];
        assert_eq!(lost(keyboard, &both, &[ShiftLeft, ShiftRight]), []);
        assert_eq!(lost(keyboard, &[(ShiftRight, Up)], &[]), [Event::release(ShiftLeft)]);
    }

    #[test]
    fn a_modifier_whose_release_a_shortcut_swallowed_is_released_once_and_can_be_pressed_again() {
        for action in [Down, Inherited] {
            let keyboard = &mut Keyboard::default();
            let actions = [(MetaLeft, action), (KeyW, Down)];
            assert_eq!(lost(keyboard, &actions, &[]), [Event::release(MetaLeft)]);
            assert_eq!(lost(keyboard, &[], &[]), []);
            let mut events = Vec::new();
            keyboard.key_event(MetaLeft, Down, &mut |event| events.push(event));
            assert_eq!(events, [Event::press(MetaLeft)]);
        }
    }

    #[test]
    fn a_shift_that_is_lifted_for_a_keypad_key_is_not_lost() {
        let keyboard = &mut Keyboard::new(WINDOWS);
        assert_eq!(lost(keyboard, &[(ShiftLeft, Down), (ShiftLeft, Up)], &[]), []);
        assert_eq!(lost(keyboard, &[(Numpad8, Down)], &[]), []);
    }

    #[test]
    fn a_tap_of_command_lets_go_of_no_other_key() {
        let actions = [(MetaLeft, Down), (KeyA, Down), (MetaLeft, Up)];
        assert_eq!(heard(Quirks::NONE, &[&actions]), "+MetaLeft +KeyA -MetaLeft");
    }

    #[test]
    fn shift_pressed_in_the_middle_of_a_key_leaves_nothing_held() {
        let actions = [(KeyW, Down), (ShiftLeft, Down), (KeyW, Up), (ShiftLeft, Up)];
        for quirks in [Quirks::NONE, WINDOWS] {
            assert_eq!(heard(quirks, &[&actions]), "+KeyW +ShiftLeft -KeyW -ShiftLeft");
        }
    }

    #[test]
    fn keys_that_were_down_before_focus_are_held_with_no_press() {
        let found = [(KeyW, Inherited), (ShiftLeft, Inherited), (KeyW, Down), (KeyW, Up)];
        assert_eq!(heard(Quirks::NONE, &[&found]), "=ShiftLeft =KeyW -KeyW");
        assert_eq!(heard(Quirks::NONE, &[&[(KeyW, Repeat)], &[(KeyW, Up)]]), "=KeyW -KeyW");
    }

    #[test]
    fn the_key_of_a_desktops_shortcut_is_held_again_only_if_the_game_held_it_before() {
        assert_eq!(heard(WINDOWS, &[&[(Digit1, Inherited), (MetaLeft, Inherited)]]), "=MetaLeft");
        let mut keyboard = Keyboard::default();
        let mut events = Vec::new();
        keyboard.key_event(Tab, Down, &mut drop);
        for _ in 0..2 {
            keyboard.lose_focus();
            keyboard.key_event(Tab, Inherited, &mut drop);
        }
        keyboard.hold_found(&mut |event| events.push(event));
        assert_eq!(events, [Event::Held(Tab.into())]);
    }

    #[test]
    fn a_key_that_may_have_brought_focus_is_silent_until_pressed_anew() {
        for key in [Tab, Enter, NumpadEnter, Escape] {
            let actions = [Inherited, Down, Repeat, Up, Down].map(|action| (key, action));
            assert_eq!(heard(Quirks::NONE, &[&actions]), format!("+{key}"));
        }
    }
}
