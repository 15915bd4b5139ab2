//! Entering a name for the best times.

use std::time::Duration;

use moby_dick::{BestTime, BestTimes, Screen};
use tickwell::{Event, Key, Pad, PadButton, Preedit};

use crate::session::Session;

/// The name that is entered after `typing`.
fn signed(typing: impl FnOnce(&mut Session)) -> String {
    let mut play = Session::just_won();
    play.keys(&[Key::Enter]);
    assert!(play.game.wishes().text_entry);
    typing(&mut play);
    play.keys(&[Key::Enter]);
    assert!(play.screen() == Screen::BestTimes && !play.game.wishes().text_entry);
    play.game.game().best_times().entries()[0].name.clone()
}

#[test]
fn a_name_takes_any_script_and_sixteen_characters_at_most() {
    assert_eq!(signed(|play| play.write("Ахав 白鯨 é")), "Ахав 白鯨 é");
    assert_eq!(signed(|play| play.write(&"e\u{301}".repeat(16))), "e\u{301}".repeat(16));
    assert_eq!(signed(|play| play.write(&"я".repeat(99))), "я".repeat(16));
    assert_eq!(signed(|play| play.write("  ")), "Ishmael");
}

#[test]
fn backspace_repeats_and_takes_a_letter_with_its_accent() {
    let name = signed(|play| {
        play.write("Pipxe\u{301}y");
        play.press(Key::Backspace);
        (0..2).for_each(|_| play.game.event(Event::Repeated(Key::Backspace)));
    });
    assert_eq!(name, "Pip");
}

#[test]
fn keys_belong_to_the_input_method_while_it_composes() {
    let name = signed(|play| {
        play.write("白");
        play.game.event(Event::Preedit(Preedit { text: "くじら".into(), cursor: None }));
        play.keys(&[Key::Backspace, Key::Enter, Key::Escape]);
        play.game.event(Event::Preedit(Preedit::default()));
        play.write("鯨");
        play.keys(&[Key::Space, Key::ArrowRight]);
    });
    assert_eq!(name, "白鯨");
}

#[test]
fn a_dpad_spells_a_name() {
    use PadButton::*;
    let buttons = [DpadRight, DpadUp, DpadRight, DpadRight, DpadLeft].map(|it| Pad(0).button(it));
    assert_eq!(signed(|play| play.keys(&buttons)), "BA");
}

#[test]
fn the_ten_quickest_are_kept_and_a_tie_goes_behind() {
    let mut times = BestTimes::default();
    for seconds in (1..=12).rev() {
        times.enter(BestTime { name: "Flask".into(), milliseconds: seconds * 1000, moves: 9 });
    }
    let place = |seconds| times.place_for(Duration::from_secs(seconds));
    assert_eq!(
        (times.entries().len(), place(1), place(9), place(10)),
        (10, Some(1), Some(9), None)
    );
}
