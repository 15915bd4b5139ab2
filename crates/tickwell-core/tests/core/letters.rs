//! A binding by letter follows the player's layout.

use tickwell_core::Key::*;
use tickwell_core::*;

use crate::player::*;

type Layout = &'static [(Key, char)];

const GERMAN: Layout = &[(KeyY, 'z'), (KeyZ, 'y'), (KeyQ, 'q'), (Semicolon, 'ö')];
const RUSSIAN: Layout = &[(KeyY, 'н'), (KeyZ, 'я'), (KeyQ, 'й')];
const GREEK: Layout = &[(KeyZ, 'ζ'), (KeyQ, ';')];
const DVORAK: Layout = &[(KeyZ, ';'), (Slash, 'z')];

fn labels(layout: Layout) -> impl Iterator<Item = Event> {
    layout.iter().map(|&(key, printed)| Event::Label(key, Label::Character(printed)))
}

fn follow_with(bindings: Bindings<Act>, story: impl Iterator<Item = Event>) -> Vec<Actions<Act>> {
    follow(Actions::new(bindings), &one_a_tick(story))
}

/// The keys that, with Ctrl, fire a binding of Ctrl and this letter.
fn keys_for(letter: char, layout: Layout) -> Vec<Key> {
    let fires = |key: &Key| {
        let bindings = Bindings::new().with(Act::Save, Binding::letter(letter).ctrl());
        let story = labels(layout).chain([down(ControlLeft), down(*key)]);
        fired(&follow_with(bindings, story)) == [Act::Save]
    };
    [KeyY, KeyZ, KeyQ, Semicolon, Slash].into_iter().filter(fires).collect()
}

#[test]
fn a_letter_is_the_key_that_prints_it() {
    assert_eq!(keys_for('z', GERMAN), [KeyY]);
    assert_eq!(keys_for('Y', GERMAN), [KeyZ]);
    assert_eq!(keys_for('Ö', GERMAN), [Semicolon]);
    assert_eq!(keys_for('z', DVORAK), [Slash]);
    assert_eq!(keys_for('я', RUSSIAN), [KeyZ]);
}

#[test]
fn a_letter_that_the_layout_lacks_is_its_place() {
    assert_eq!(keys_for('z', RUSSIAN), [KeyZ]);
    assert_eq!(keys_for('q', GREEK), [KeyQ]);
    assert_eq!(keys_for('z', &[]), [KeyZ]);
    assert_eq!(keys_for('ö', RUSSIAN), []);
}

#[test]
fn a_layout_that_is_told_key_by_key_fires_no_wrong_letter() {
    assert_eq!(keys_for('z', &GERMAN[1..2]), []);
    assert_eq!(keys_for('z', &DVORAK[..1]), []);
    assert_eq!(keys_for('z', &[(KeyZ, 'à')]), []);
}

#[test]
fn a_chord_by_letter_wins_over_the_plain_key_and_places_stay_places() {
    let bindings = || {
        let by_letter = Bindings::new().with(Act::Save, Binding::letter('z').ctrl());
        by_letter.with(Act::Up, KeyY).with(Act::Dash, Binding::from(KeyZ).ctrl())
    };
    for (keys, act) in [
        ([ControlLeft, KeyY], Act::Save),
        ([ShiftLeft, KeyY], Act::Up),
        ([ControlLeft, KeyZ], Act::Dash),
    ] {
        assert_eq!(fired(&follow_with(bindings(), labels(GERMAN).chain(keys.map(down)))), [act]);
    }
}

#[test]
fn a_letter_can_be_the_held_key_of_a_chord() {
    let bindings =
        Bindings::new().with(Act::Dash, Binding::from(Space).holding(Control::Letter('Z')));
    let story = labels(GERMAN).chain([down(KeyY), down(Space)]);
    assert_eq!(fired(&follow_with(bindings, story)), [Act::Dash]);
}

#[test]
fn a_held_letter_is_released_with_its_key_after_a_change_of_layout() {
    let story = labels(GERMAN).chain([down(KeyY)]).chain(labels(RUSSIAN)).chain([up(KeyY)]);
    let ticks = follow_with(Bindings::new().with(Act::Up, Binding::letter('z')), story);
    assert_eq!(ticks.iter().filter(|tick| tick.held(Act::Up)).count(), 1 + RUSSIAN.len());
}

#[test]
fn a_letter_is_shown_as_its_key_is_marked() {
    for (layout, shown) in [(GERMAN, "Ctrl+z"), (RUSSIAN, "Ctrl+я"), (&[], "Ctrl+Z")] {
        let input = one_a_tick(labels(layout)).pop().unwrap();
        assert_eq!(Binding::letter('z').ctrl().label(&input).to_string(), shown);
    }
}

#[test]
fn with_no_layout_to_ask_a_letter_counts_as_its_place() {
    let bindings = Bindings::new().with(Act::Zoom, Binding::letter('z')).with(Act::Up, KeyZ);
    assert_eq!(bindings.pressed_by(&down(KeyZ)), Some(Act::Zoom));
    assert_eq!(
        bindings.conflicts().map(|it| it.actions).collect::<Vec<_>>(),
        [[Act::Zoom, Act::Up]]
    );
}
