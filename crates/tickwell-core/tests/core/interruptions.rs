//! What is still down after an interruption, and files that are dropped during one.

use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

const SPACE: Button = Button::Key(Key::Space);

#[test]
fn a_key_that_is_found_down_holds_its_action_and_is_no_press() {
    let ticks = play([(14, Event::Held(SPACE)), (35, up(SPACE))]);
    assert_eq!([0, 1, 2, 3].map(|n| ticks[n].held_for(SPACE)), [0, 6, 10, 5].map(ms));
    assert_eq!(total(&ticks, |tick| tick.presses(SPACE)), 0);
    let acts = acts(&ticks);
    assert_eq!([0, 1, 2, 3].map(|n| acts[n].held(Act::Jump)), [false, true, true, false]);
    assert_eq!(fired(&acts), []);
}

#[test]
fn a_key_that_is_found_down_in_a_pause_is_held_after_it_unless_it_was_let_go() {
    let found = [PAUSE, Event::Held(SPACE), Event::Held(Key::KeyD.into()), up(Key::KeyD), RESUME];
    let ticks = one_a_tick(found);
    assert_eq!(ticks.last().unwrap().all_held(), [SPACE]);
    assert_eq!(total(&ticks, |tick| tick.releases(Key::KeyD)), 0);
}

#[test]
fn a_pads_buttons_and_triggers_are_held_again_when_focus_returns() {
    let [south, east] = [PadButton::South, PadButton::East].map(|it| ONE.button(it));
    let away = [Event::Focused(false), up(east), Event::Focused(true)];
    let ticks = one_a_tick([down(south), down(east), trigger(1.0)].into_iter().chain(away));
    assert_eq!(ticks.last().unwrap().all_held(), [ONE.button(PadButton::RightTrigger), south]);
    assert_eq!(total(&ticks, |tick| tick.presses(south)), 1);
}

#[test]
fn files_that_are_dropped_in_a_pause_reach_a_tick_after_it() {
    let [one, two] = ["one", "two"].map(|path| Event::FileDropped(path.into()));
    let ticks = one_a_tick([PAUSE, one, two, RESUME]);
    assert_eq!(ticks.iter().flat_map(Input::dropped_files).collect::<Vec<_>>(), ["one", "two"]);
}
