//! Rebinding, and choosing priorities.

use moby_dick::{Choice, MobyDick, Priorities, Priority, PriorityTarget, Screen, Steer};
use tickwell::{Headless, Host, Key, Pad, PadButton, ProcessClass, ThreadPriority};

use crate::session::Session;

fn in_settings() -> Session {
    let mut play = Session::at_title();
    play.choose(Choice::Open(Screen::Settings));
    play
}

fn ask_for(play: &mut Session, priority: Priority) {
    play.choose(Choice::Open(Screen::Levels(priority.target())));
    play.choose(Choice::Set(priority));
}

#[test]
fn a_new_key_replaces_the_old_keys_and_leaves_the_gamepad() {
    let mut play = in_settings();
    play.keys(&[Key::Enter, Key::KeyW, Key::Escape, Key::KeyW]);
    assert_eq!(play.ship(), (2, 4));
    play.keys(&[Key::ArrowUp.into(), Pad(0).button(PadButton::DpadUp)]);
    play.wait(1000);
    assert_eq!(play.ship(), (2, 3));
}

#[test]
fn a_conflict_is_allowed_until_the_reset() {
    let mut play = in_settings();
    play.keys(&[Key::Enter, Key::ArrowDown]);
    let conflict = play.game.game().bindings().conflicts().next().unwrap();
    assert_eq!(conflict.actions, [Steer::North, Steer::South]);
    play.choose(Choice::ResetBindings);
    assert_eq!(*play.game.game().bindings(), Steer::default_bindings());
}

#[test]
fn a_starving_priority_waits_for_a_confirmation_whose_default_is_no() {
    let mut play = in_settings();
    let real_time = Priority::Process(ProcessClass::RealTime);
    ask_for(&mut play, real_time);
    assert_eq!(play.screen(), Screen::Confirm(real_time));
    play.keys(&[Key::Enter]);
    assert_eq!((play.screen(), ProcessClass::current()), (Screen::Settings, ProcessClass::Normal));
}

#[test]
fn a_refusal_is_shown_and_the_game_goes_on() {
    let mut play = in_settings();
    ask_for(&mut play, Priority::CloudThread(ThreadPriority::Highest));
    assert!(play.notices().contains("no thread"), "{}", play.notices());
    assert_eq!(play.game.game().priorities(), Priorities::default());
    play.keys(&[Key::Escape, Key::ArrowUp]);
    assert_eq!(play.ship(), (2, 4));
    play.assert_replays_on(MobyDick::for_player());
}

#[test]
fn a_granted_priority_replays_without_the_thread_that_got_it() {
    let host = Headless::new();
    let lowest = Priority::CloudThread(ThreadPriority::Lowest);
    let game = MobyDick::for_player().with_cloud_thread(host.sender());
    let mut play = Session::new(game, MobyDick::settings());
    play.choose(Choice::Open(Screen::Settings));
    ask_for(&mut play, lowest);
    assert_eq!(play.game.game().priorities().of(PriorityTarget::CloudThread), lowest);
    play.assert_replays_on(MobyDick::for_player());
}
