//! Keys with and without releases, on a clock of the test's own.

use std::time::Duration;

use crossterm::event::KeyCode::{self, BackTab, Char, Left, Right, Up};
use crossterm::event::{KeyEvent, KeyEventKind, KeyModifiers};
use tickwell::{Event, RealInstant};

use super::Keyboard;

fn plain() -> Keyboard {
    Keyboard::new(Duration::from_millis(120))
}

/// The events that the game gets for key reports at these milliseconds, written as `+Key@0`,
/// `-Key@120` and `'a'`.
fn events_from(
    mut keyboard: Keyboard,
    reports: impl IntoIterator<Item = (u64, KeyEvent)>,
) -> String {
    let start = RealInstant::default();
    let mut events = Vec::new();
    let mut emit = |at: RealInstant, event| match (event, (at - start).as_millis()) {
        (Event::Pressed(key), at) => events.push(format!("+{key}@{at}")),
        (Event::Released(key), at) => events.push(format!("-{key}@{at}")),
        (Event::Text(character), _) => events.push(format!("{character:?}")),
        _ => {}
    };
    for (millis, report) in reports {
        let at = start + Duration::from_millis(millis);
        keyboard.expire(at, &mut emit);
        keyboard.handle_key(at, report, &mut emit);
    }
    keyboard.expire(start + Duration::from_secs(60), &mut emit);
    events.join(" ")
}

/// A key that is held from `from` to `to`, with a delay of 500 ms and 25 repeats a second.
fn held(code: KeyCode, from: u64, to: u64) -> impl Iterator<Item = (u64, KeyEvent)> {
    [from].into_iter().chain((from + 500..=to).step_by(40)).map(move |at| (at, code.into()))
}

fn released(code: KeyCode) -> KeyEvent {
    KeyEvent::new_with_kind(code, KeyModifiers::NONE, KeyEventKind::Release)
}

#[test]
fn without_releases_a_tap_is_short() {
    assert_eq!(events_from(plain(), [(0, Up.into())]), "+ArrowUp@0 -ArrowUp@120");
}

#[test]
fn two_taps_that_arrive_together_count_as_two() {
    let taps = [(0, Char('w').into()), (0, Char('w').into())];
    assert_eq!(events_from(plain(), taps), "+KeyW@0 'w' -KeyW@0 +KeyW@0 'w' -KeyW@120");
}

#[test]
fn a_held_key_lapses_once_and_is_then_down_while_it_repeats() {
    let expected = "+ArrowUp@0 -ArrowUp@120 +ArrowUp@500 -ArrowUp@2220";
    assert_eq!(events_from(plain(), held(Up, 0, 2100)), expected);
}

#[test]
fn a_long_hold_bridges_the_delay_and_still_turns_at_once() {
    let keyboard = Keyboard::new(Duration::from_millis(700));
    let strokes = held(Left, 0, 900).chain([(1000, Right.into())]);
    let expected = "+ArrowLeft@0 -ArrowLeft@1000 +ArrowRight@1000 -ArrowRight@1700";
    assert_eq!(events_from(keyboard, strokes), expected);
}

#[test]
fn two_keys_struck_together_are_both_held_while_the_second_repeats() {
    let strokes = [(0, Up.into())].into_iter().chain(held(Left, 20, 1000));
    let expected = "+ArrowUp@0 +ArrowLeft@20 -ArrowUp@120 -ArrowLeft@140 \
                    +ArrowLeft@520 +ArrowUp@560 -ArrowUp@1120 -ArrowLeft@1120";
    assert_eq!(events_from(plain(), strokes), expected);
}

#[test]
fn a_modifier_is_down_around_its_key() {
    let strokes = [(0, KeyEvent::new(BackTab, KeyModifiers::SHIFT))];
    assert_eq!(events_from(plain(), strokes), "+ShiftLeft@0 +Tab@0 -Tab@120 -ShiftLeft@120");
}

#[test]
fn with_releases_a_key_is_down_until_its_own() {
    let mut keyboard = plain();
    keyboard.expect_releases(true);
    let strokes = [(0, Up.into()), (300, Left.into()), (5000, released(Up))];
    assert_eq!(events_from(keyboard, strokes), "+ArrowUp@0 +ArrowLeft@300 -ArrowUp@5000");
}

#[test]
fn one_release_shows_that_they_come() {
    let strokes = [(0, Up.into()), (50, released(Up)), (100, Up.into()), (900, released(Up))];
    assert_eq!(events_from(plain(), strokes), "+ArrowUp@0 -ArrowUp@50 +ArrowUp@100 -ArrowUp@900");
}

#[test]
fn in_typing_each_stroke_is_a_press_and_a_shortcut_is_no_text() {
    let mut keyboard = plain();
    keyboard.set_typing(true);
    let shortcut = KeyEvent::new(Char('a'), KeyModifiers::CONTROL);
    let strokes = [(0, Char('1').into()), (200, Char('1').into()), (230, shortcut)];
    let expected = "+Digit1@0 '1' -Digit1@0 +Digit1@200 '1' -Digit1@200 \
                    +ControlLeft@230 +KeyA@230 -KeyA@230 -ControlLeft@230";
    assert_eq!(events_from(keyboard, strokes), expected);
}
