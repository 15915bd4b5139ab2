//! Follows the desktop's remapping of keys that type nothing, such as Caps Lock made into Ctrl.

use tickwell_core::Key;

/// Each key that is down, with the key that it went down as. The layout may change in between.
#[derive(Debug, Default)]
pub(super) struct Remapping(Vec<(Key, Key)>);

impl Remapping {
    /// The key that a press or a repeat at `place` counts as, if the layout gives it this `meaning`.
    pub fn press(&mut self, place: Key, meaning: Option<Key>) -> Key {
        if let Some(&(_, key)) = self.0.iter().find(|(down, _)| *down == place) {
            return key;
        }
        let key = meaning.filter(|_| can_be_remapped(place)).unwrap_or(place);
        self.0.push((place, key));
        key
    }

    /// The key that a release at `place` lets go of, unless another place still holds it.
    pub fn release(&mut self, place: Key) -> Option<Key> {
        let index = self.0.iter().position(|(down, _)| *down == place);
        let key = index.map_or(place, |index| self.0.remove(index).1);
        self.0.iter().all(|(_, other)| *other != key).then_some(key)
    }

    pub fn lose_focus(&mut self) {
        self.0.clear();
    }
}

/// Letters and digits keep their places, so that WASD keeps its shape. So does the keypad, whose
/// keys mean arrows when Num Lock is off.
fn can_be_remapped(place: Key) -> bool {
    !(Key::KeyA..=Key::Digit9).contains(&place)
        && !(Key::Numpad0..=Key::NumpadEnter).contains(&place)
}

#[cfg(test)]
mod tests {
    use Key::*;

    use super::*;

    #[test]
    fn a_key_with_two_places_is_released_with_the_last() {
        let mut keys = Remapping::default();
        assert_eq!(keys.press(CapsLock, Some(ControlLeft)), ControlLeft);
        assert_eq!(keys.press(ControlLeft, Some(ControlLeft)), ControlLeft);
        assert_eq!([keys.release(ControlLeft), keys.release(CapsLock)], [None, Some(ControlLeft)]);
    }

    #[test]
    fn a_key_stays_what_it_went_down_as_and_the_keypad_keeps_its_places() {
        let mut keys = Remapping::default();
        assert_eq!([Some(Escape), None].map(|it| keys.press(CapsLock, it)), [Escape; 2]);
        assert_eq!(keys.press(Numpad8, Some(ArrowUp)), Numpad8);
    }
}
